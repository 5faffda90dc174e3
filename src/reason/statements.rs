//! Derives statements such as "where age is under 41.35, the class is survived, whatever nodes is".
//!
//! Invariant: each is proved by interval arithmetic for all values of the other inputs in their ranges.

use super::{
    Error, Subject,
    function::Gaps,
    subject::{Study, side_of},
    wording::{listed, roundest, sentence, stretch},
};
use crate::formula::{Interval, Verdict};
use crate::{crew::Crew, table::Table};
use serde::{Deserialize, Serialize};

/// An input's range is first tried in this many equal cells.
const CELLS: usize = 48;
/// The end of a stretch is then found by halving a cell this often.
const HALVINGS: usize = 48;
const MOST_FOR_AN_INPUT: usize = 4;
const MOST_LABELS: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StatementOptions {
    pub subject: Subject,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statements {
    pub statements: Vec<Statement>,
    /// The ranges that they hold for, as a sentence.
    pub scope: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    /// `None` if the statement holds throughout the ranges.
    pub input: Option<String>,
    /// The input is above this.
    pub over: Option<f64>,
    /// The input is below this.
    pub under: Option<f64>,
    /// The input has this label.
    pub label: Option<String>,
    pub positive: bool,
    pub class: String,
    pub text: String,
}

pub async fn statements(crew: Crew<'_>, table: &Table, subject: &Subject) -> Result<Statements, Error> {
    let study = subject.check(table, crew).await?;
    let scope = study.space.scope(|axis| axis.range);
    let ranges = study.space.ranges();
    let holds = |&positive: &bool| study.keeps_side(positive, &ranges);
    if let Some(positive) = [false, true].into_iter().find(holds) {
        let text = sentence(&format!("{} throughout the ranges", study.sides.clause(positive)));
        let statement =
            Statement { positive, class: study.sides.name(positive), text, ..Statement::default() };
        return Ok(Statements { statements: vec![statement], scope });
    }
    let (prover, mut statements) = (Prover::new(&study, crew).await, Vec::new());
    for (along, axis) in study.space.axes.iter().enumerate() {
        crew.report("Proving statements", along as f64 / ranges.len() as f64);
        for (code, label) in axis.labels.iter().flatten().enumerate().take(MOST_LABELS) {
            if let Some(positive) = prover.side(along, Interval::point(code as f64)) {
                let statement = study.statement(along, &format!("{} is {label}", axis.name), positive);
                statements.push(Statement { label: Some(label.clone()), ..statement });
            }
            crew.breathe().await;
        }
        if axis.is_numeric() {
            for (part, positive) in prover.stretches(along).await {
                statements.push(Statement {
                    over: Some(part.low).filter(|low| *low > axis.range.low),
                    under: Some(part.high).filter(|high| *high < axis.range.high),
                    ..study.statement(along, &stretch(&axis.name, part, axis.range), positive)
                });
            }
        }
    }
    Ok(Statements { statements, scope })
}

impl Study {
    fn statement(&self, along: usize, condition: &str, positive: bool) -> Statement {
        let mut others: Vec<_> = self.space.axes.iter().map(|axis| axis.name.clone()).collect();
        let input = others.remove(along);
        let whatever = match others.len() {
            0 => String::new(),
            1 => format!(", whatever {} is", others[0]),
            2 | 3 => format!(", whatever {} are", listed(&others)),
            _ => ", whatever the other inputs are".into(),
        };
        let text = format!("Where {condition}, {}{whatever}.", self.sides.clause(positive));
        Statement {
            input: Some(input),
            positive,
            class: self.sides.name(positive),
            text,
            ..Statement::default()
        }
    }

    fn keeps_side(&self, positive: bool, sides: &[Interval]) -> bool {
        self.function.keeps_side(positive, Gaps::Count, &self.space, sides) == Verdict::Holds
    }
}

/// Proves claims about slabs: the box of all ranges, with one narrowed to a part.
struct Prover<'a> {
    study: &'a Study,
    /// A point where the formula is high, and one where it is low. Moved into a slab, they refute most false
    /// claims of the negative and the positive side at once, which a proof would spend all its work on.
    witnesses: [Vec<f64>; 2],
    crew: Crew<'a>,
}

impl<'a> Prover<'a> {
    async fn new(study: &'a Study, crew: Crew<'a>) -> Self {
        let mut witnesses = [Vec::new(), Vec::new()];
        for (witness, sign) in witnesses.iter_mut().zip([1.0, -1.0]) {
            *witness = study.space.axes.iter().map(|axis| axis.middle(axis.span)).collect();
            for (along, axis) in study.space.axes.iter().enumerate() {
                let places = [witness[along], axis.span.low, axis.span.high];
                let heights = places.map(|place| {
                    witness[along] = place;
                    sign * study.function.at(witness)
                });
                witness[along] =
                    places[(0..3).fold(0, |best, at| if heights[at] > heights[best] { at } else { best })];
                crew.breathe().await;
            }
        }
        Self { study, witnesses, crew }
    }

    fn proves(&self, positive: bool, along: usize, part: Interval) -> bool {
        let Study { function, space, .. } = self.study;
        let (mut witness, mut sides) = (self.witnesses[usize::from(positive)].clone(), space.ranges());
        (witness[along], sides[along]) = (space.axes[along].middle(part), part);
        side_of(function.at(&witness)) != Some(!positive) && self.study.keeps_side(positive, &sides)
    }

    fn side(&self, along: usize, part: Interval) -> Option<bool> {
        [false, true].into_iter().find(|&positive| self.proves(positive, along, part))
    }

    async fn stretches(&self, along: usize) -> Vec<(Interval, bool)> {
        let axis = &self.study.space.axes[along];
        let (span, range) = (axis.span, axis.range);
        let inner = (1..CELLS).map(|cell| span.low + span.width() * cell as f64 / CELLS as f64);
        let outer = [0.0, 1.0, 10.0, 1e3, 1e6].map(|times| times * axis.scale());
        let outer = outer.into_iter().flat_map(|far| [span.low - far, span.high + far]);
        let mut edges: Vec<_> =
            inner.chain(outer).chain([range.low, range.high]).filter(|x| range.contains(*x)).collect();
        edges.sort_unstable_by(f64::total_cmp);
        edges.dedup();
        // A cell of no width at each end catches a stretch there that is narrower than a cell.
        edges.splice(0..0, Some(range.low).filter(|end| end.is_finite()));
        edges.extend(Some(range.high).filter(|end| end.is_finite()));

        let mut runs: Vec<(usize, usize, bool)> = Vec::new();
        for (cell, ends) in edges.windows(2).enumerate() {
            match (self.side(along, Interval::new(ends[0], ends[1])), runs.last_mut()) {
                (Some(positive), Some(run)) if (run.1, run.2) == (cell, positive) => run.1 += 1,
                (Some(positive), _) => runs.push((cell, cell + 1, positive)),
                (None, _) => {}
            }
            self.crew.breathe().await;
        }
        while runs.len() > MOST_FOR_AN_INPUT {
            let shortest = (0..runs.len()).rev().min_by_key(|&run| runs[run].1 - runs[run].0);
            runs.remove(shortest.expect("there are runs"));
        }
        let mut stretches = Vec::new();
        for (first, last, positive) in runs {
            let low = self.limit(along, positive, edges[first], edges[first.saturating_sub(1)]).await;
            let high = self.limit(along, positive, edges[last], edges[(last + 1).min(edges.len() - 1)]).await;
            stretches.extend((low < high).then_some((Interval::new(low, high), positive)));
        }
        stretches
    }

    /// How far a side that is proved up to `sure` still holds toward `beyond`, as a short number.
    async fn limit(&self, along: usize, positive: bool, mut sure: f64, mut beyond: f64) -> f64 {
        if sure == beyond {
            return sure;
        }
        let inward = (sure - beyond).signum();
        let between = |a: f64, b: f64| Interval::new(a.min(b), a.max(b));
        for _ in 0..HALVINGS {
            let middle = between(sure, beyond).middle();
            *if self.proves(positive, along, between(sure, middle)) { &mut sure } else { &mut beyond } =
                middle;
            self.crew.breathe().await;
        }
        // A limit that is a short number but for rounding is that number. Any other is rounded to the safe side.
        let scale = self.study.space.axes[along].scale();
        let rounding = 1e-14 * scale.max(sure.abs());
        let nearest = roundest(between(sure - rounding, sure + rounding));
        if nearest == roundest(between(sure - 1e3 * rounding, sure + 1e3 * rounding)) {
            nearest
        } else {
            roundest(between(sure, sure + inward * 2e-4 * scale))
        }
    }
}
