//! Solves a formula's boundary for one input, and reads it as a rule with cases.
//!
//! Where algebra fails, as it does for `x + sin(x)`, the other inputs are held and the boundary is found
//! numerically.

mod isolate;

use super::{
    Cell, Error, Subject,
    breaks::breaks,
    subject::{Study, side_of},
    wording::{figure, readable, sentence, with_held},
};
use crate::formula::{Expr, Interval};
use crate::{crew::Crew, table::Table};
use isolate::{Inequality, Solver};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A rule is split by labels only if they combine in at most this many ways.
const MOST_LABELINGS: usize = 12;
/// A larger formula's solution would be too long to read.
const LARGEST_SOLVED: usize = 150;
const MOST_STEPS: usize = 150;
/// How many nodes are evaluated to check the rule against the formula.
const CHECK_WORK: usize = 1_000_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BoundaryOptions {
    pub subject: Subject,
    /// Default: the formula's first numeric input.
    #[serde(default)]
    pub input: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Boundary {
    pub input: String,
    /// Where the formula is at its level. A pole isn't such a place.
    pub equations: Vec<Equation>,
    /// The class is the positive one where all the conditions of some case hold.
    pub cases: Vec<Vec<Condition>>,
    /// "the class is died", for where a case holds.
    pub then: String,
    pub otherwise: String,
    /// The rule as sentences.
    pub text: String,
    /// Where the other inputs are held, if the boundary was found numerically.
    pub held: BTreeMap<String, Cell>,
    pub notes: Vec<String>,
    /// The ranges that the rule holds for, as a sentence.
    pub scope: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Equation {
    /// A formula in the other inputs.
    pub value: String,
    /// The labels that it is for.
    pub when: Vec<Condition>,
    pub text: String,
}

/// Two formulas and one of `<`, `≤`, `>` and `≥`; or a column, `is`, and a label.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub left: String,
    pub op: String,
    pub right: String,
    pub text: String,
}

impl Condition {
    fn comparing(claim: &Inequality) -> Self {
        let op = [["≤", "<"], ["≥", ">"]][usize::from(claim.above)][usize::from(claim.strict)];
        let text = format!("{} {op} {}", readable(&claim.left), readable(&claim.right));
        Self { left: claim.left.to_string(), op: op.into(), right: claim.right.to_string(), text }
    }

    fn label(column: &str, label: Cell) -> Self {
        Self {
            left: column.into(),
            op: "is".into(),
            right: label.to_string(),
            text: format!("{column} is {label}"),
        }
    }
}

fn all_of(conditions: &[Condition]) -> String {
    conditions.iter().map(|condition| condition.text.as_str()).collect::<Vec<_>>().join(" and ")
}

/// The inequalities of one case, with the codes of the labels that it is for, by axis.
struct Case {
    codes: Vec<Option<f64>>,
    claims: Vec<Inequality>,
}

/// The parts of a [`Boundary`] that depend on how it was found.
#[derive(Default)]
struct Solution {
    equations: Vec<Equation>,
    cases: Vec<Vec<Condition>>,
    held: BTreeMap<String, Cell>,
    notes: Vec<String>,
}

impl Solution {
    fn equate(&mut self, column: &Expr, value: &Expr, when: &[Condition]) {
        let place = if when.is_empty() { String::new() } else { format!(" where {}", all_of(when)) };
        let text = format!("{column} = {}{place}", readable(value));
        let equation = Equation { value: value.to_string(), when: when.to_vec(), text };
        if !self.equations.contains(&equation) {
            self.equations.push(equation);
        }
    }
}

pub async fn boundary(crew: Crew<'_>, table: &Table, options: &BoundaryOptions) -> Result<Boundary, Error> {
    let study = options.subject.check(table, crew).await?;
    let along = study.space.numeric_axis(options.input.as_deref(), None)?;
    let input = &study.space.axes[along].name;
    let Solution { equations, cases, held, notes } = match study.solved(input, crew).await {
        Some(solved) => study.solution_by_algebra(input, &solved, table),
        None => study.solution_by_numbers(along, crew).await,
    };
    let (then, mut otherwise) = (study.sides.clause(true), study.sides.clause(false));
    if study.function.over(&study.space.ranges()).1 {
        otherwise += ", unless the formula is undefined";
    }
    let rule = match &cases.iter().map(|case| all_of(case)).collect::<Vec<_>>()[..] {
        [] => format!("throughout the ranges {otherwise}"),
        [only] if only.is_empty() => format!("throughout the ranges {then}"),
        several => format!("{then} where {}. Elsewhere {otherwise}", several.join(", or where ")),
    };
    let (text, scope) = (sentence(&(with_held(&held) + &rule)), study.space.scope(|axis| axis.range));
    Ok(Boundary { input: input.clone(), equations, cases, then, otherwise, text, held, notes, scope })
}

impl Study {
    fn solution_by_algebra(&self, input: &str, solved: &[Case], table: &Table) -> Solution {
        let (column, mut solution) = (Expr::column(input), Solution::default());
        for case in solved {
            let labeled = self.space.axes.iter().zip(&case.codes);
            let when: Vec<_> = labeled
                .filter_map(|(axis, code)| Some(Condition::label(&axis.name, axis.cell((*code)?))))
                .collect();
            for edge in case.claims.iter().filter(|claim| claim.is_boundary && claim.left == column) {
                solution.equate(&column, &edge.right, &when);
            }
            solution
                .cases
                .push(when.into_iter().chain(case.claims.iter().map(Condition::comparing)).collect());
        }
        if self.has_exceptions(solved, table) {
            let note =
                "Some rows lie exactly on the edge of a case, and there the formula differs from the rule.";
            solution.notes.push(note.into());
        }
        solution
    }

    async fn solution_by_numbers(&self, along: usize, crew: Crew<'_>) -> Solution {
        let (input, range) = (&self.space.axes[along].name, self.space.axes[along].range);
        let (column, found) = (Expr::column(input), breaks(&self.function, &self.space, along, crew).await);
        let mut solution = Solution { held: self.space.held_cells(&[along]), ..Solution::default() };
        for &zero in &found.zeros {
            solution.equate(&column, &Expr::constant(zero), &[]);
        }
        let limit = |(end, above)| {
            let claim =
                Inequality { above, right: Expr::constant(end), ..Inequality::positive(column.clone()) };
            Condition::comparing(&claim)
        };
        for (part, _) in found.stretches.iter().filter(|(_, side)| *side == Some(true)) {
            let ends = [(part.low, true), (part.high, false)].into_iter();
            solution
                .cases
                .push(ends.filter(|(end, _)| range.low < *end && *end < range.high).map(limit).collect());
        }
        solution
            .notes
            .push(format!("Algebra couldn't get {input} alone, so the boundary was found numerically."));
        if let Some(end) = found.stopped_at.map(figure) {
            solution.notes.push(format!("The rule stops at {input} = {end}, and more cases may follow."));
        }
        solution
    }

    async fn solved(&self, input: &str, crew: Crew<'_>) -> Option<Vec<Case>> {
        if self.function.expr.size() > LARGEST_SOLVED {
            return None;
        }
        let mut cases = Vec::new();
        for codes in self.labelings() {
            let mut margin = self.space.holding(&self.function.expr, |axis| codes[axis]);
            if margin != self.function.expr {
                margin = margin.simplify();
            }
            let solver = Solver { space: &self.space, steps: MOST_STEPS.into() };
            let mut found: Vec<Vec<Inequality>> = Vec::new();
            for claims in solver.isolate(Inequality::positive(margin), input)? {
                found.extend(self.pruned(&solver, claims).filter(|claims| !found.contains(claims)));
                crew.breathe().await;
            }
            if found.iter().any(Vec::is_empty) {
                found = vec![Vec::new()];
            }
            cases.extend(found.into_iter().map(|claims| Case { codes: codes.clone(), claims }));
        }
        Some(cases)
    }

    /// Each way to give the categories labels, as a code for each axis. With too many ways, none is labeled.
    fn labelings(&self) -> Vec<Vec<Option<f64>>> {
        let unlabeled = vec![vec![None; self.space.axes.len()]];
        let mut ways = unlabeled.clone();
        for (index, axis) in self.space.axes.iter().enumerate() {
            let Some(labels) = &axis.labels else { continue };
            if ways.len() * labels.len() > MOST_LABELINGS {
                return unlabeled;
            }
            let with = |way: &Vec<Option<f64>>, code: usize| {
                [&way[..index], &[Some(code as f64)], &way[index + 1..]].concat()
            };
            ways = ways.iter().flat_map(|way| (0..labels.len()).map(|code| with(way, code))).collect();
        }
        ways
    }

    /// Drops the inequalities that follow from the others, and the whole case if it can't hold.
    fn pruned(&self, solver: &Solver, mut claims: Vec<Inequality>) -> Option<Vec<Inequality>> {
        for index in (0..claims.len()).rev() {
            let claim = claims.remove(index);
            match solver.decide(&claim, &self.ranges_given(&claims)?) {
                Some(false) => return None,
                None if !claims.contains(&claim) => claims.insert(index, claim),
                _ => {}
            }
        }
        Some(claims)
    }

    /// The ranges, narrowed by the claims that compare an input with a number. `None` if nothing is left.
    fn ranges_given(&self, claims: &[Inequality]) -> Option<Vec<Interval>> {
        let mut sides = self.space.ranges();
        for (axis, side) in self.space.axes.iter().zip(&mut sides) {
            for claim in claims.iter().filter(|claim| claim.left == Expr::column(&axis.name)) {
                match (claim.right.as_constant(), claim.above, claim.strict) {
                    (Some(limit), true, true) => side.low = side.low.max(limit.next_up()),
                    (Some(limit), true, false) => side.low = side.low.max(limit),
                    (Some(limit), false, true) => side.high = side.high.min(limit.next_down()),
                    (Some(limit), false, false) => side.high = side.high.min(limit),
                    (None, ..) => {}
                }
            }
        }
        sides.iter().all(|side| !side.is_empty()).then_some(sides)
    }

    /// Whether the rule and the formula disagree on a row inside the ranges.
    fn has_exceptions(&self, cases: &[Case], table: &Table) -> bool {
        let margins =
            |case: &Case| case.claims.iter().map(|claim| self.space.function(claim.margin())).collect();
        let margins: Vec<Vec<_>> = cases.iter().map(margins).collect();
        let work: usize = margins.iter().flatten().map(|margin| margin.expr.size()).sum();
        let holds = |point: &[f64]| {
            cases.iter().zip(&margins).any(|(case, margins)| {
                let mut claims = case.claims.iter().zip(margins.iter().map(|margin| margin.at(point)));
                case.codes.iter().zip(point).all(|(code, x)| code.is_none_or(|code| code == *x))
                    && claims.all(|(claim, margin)| margin > 0.0 || (margin == 0.0 && !claim.strict))
            })
        };
        let is_inside =
            |point: &&Vec<f64>| self.space.axes.iter().zip(*point).all(|(axis, x)| axis.range.contains(*x));
        let points = self.space.points(table, CHECK_WORK / (work + LARGEST_SOLVED));
        points
            .iter()
            .filter(is_inside)
            .any(|point| side_of(self.function.at(point)).is_some_and(|side| side != holds(point)))
    }
}
