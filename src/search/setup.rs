//! Makes the search's features, rules and samples from the training rows and the user's knowledge.

use super::constraints::Constraints;
use super::fitting::Sample;
use super::order::order;
use super::prior::{Extent, Prior};
use super::random::Random;
use super::rows::{Goal, Rows};
use super::rules::Rules;
use super::tree::{Grammar, Tree};
use super::units::{Unit, Units};
use super::{Direction, Error, Knowledge, Metric, Role, SearchOptions};
use crate::crew::Crew;
use crate::formula::{Expr, Input, Interval};
use crate::table::{Column, Values};

/// Formulas are fitted to at most this many rows, and then scored on all.
const MOST_ROWS: usize = 4096;
/// Bounds the cells of all the goals' samples together, unless that leaves one too few rows.
const MOST_CELLS: usize = 1 << 24;
const LEAST_ROWS: usize = 256;
const LEAST_CLASS_SHARE: f64 = 0.25;
/// Only the commonest labels of a category get an indicator.
const MOST_LABELS: usize = 32;

pub struct Setup<'a> {
    pub rules: Rules,
    features: Vec<Feature<'a>>,
    /// The starting formulas that the rules allow.
    pub starts: Vec<Expr>,
    pub start_trees: Vec<Tree>,
    pub terms: Vec<Tree>,
    pub notes: Vec<String>,
}

struct Feature<'a> {
    column: &'a Column,
    input: Input,
    /// The category code that an indicator stands for.
    code: u32,
    /// Over the training rows.
    range: Interval,
}

impl Feature<'_> {
    fn value(&self, row: u32) -> f64 {
        match &self.column.values {
            Values::Number(values) => values[row as usize],
            Values::Category { codes, .. } => f64::from(codes[row as usize] == self.code),
        }
    }

    fn extent(&self, unit: Unit, knowledge: &Knowledge) -> Extent {
        let name = &self.column.name;
        let inward = |range: Interval| Interval::new(unit.inward(range.low), unit.inward(range.high));
        Extent {
            observed: inward(self.range),
            known: knowledge.range(name).map(inward),
            zero: unit.inward(0.0),
            is_indicator: self.input.label.is_some(),
            matters: knowledge.directions.contains_key(name),
        }
    }
}

impl<'a> Setup<'a> {
    pub async fn new(
        rows: &Rows<'a>,
        options: &SearchOptions,
        grammar: Grammar,
        crew: Crew<'_>,
    ) -> Result<Self, Error> {
        let (mut features, mut notes) = (Vec::new(), Vec::new());
        for column in &rows.inputs {
            add_features(column, rows, &mut features, &mut notes);
            crew.breathe().await;
        }
        if features.is_empty() {
            return Err(Error::NoUsableInputs);
        }
        let classes = rows.goals[0] != Goal::Number;
        let unit = |range: Interval| Unit::for_range(range.low, range.high);
        let target = rows.target.numbers().filter(|_| !classes);
        let units = Units {
            features: features.iter().map(|feature| unit(feature.range)).collect(),
            target: target.map_or(Unit::SAME, |values| unit(rows.range_of(values))),
        };
        let knowledge = &options.knowledge;
        let observed = features.iter().map(|feature| (feature.column.name.clone(), feature.range));
        let constraints = Constraints::new(rows, knowledge, observed.collect())?;
        notes.extend(constraints.iter().flat_map(Constraints::contradictions));
        let extents = features.iter().zip(&units.features).map(|(it, &unit)| it.extent(unit, knowledge));
        let rules = Rules {
            grammar,
            max_cost: options.max_size,
            classes,
            inputs: features.iter().map(|feature| feature.input.clone()).collect(),
            prior: Prior::new(&extents.collect::<Vec<_>>(), classes),
            units,
            constraints,
        };
        let (starts, start_trees, terms) = Default::default();
        let mut setup = Self { rules, features, starts, start_trees, terms, notes };
        for (text, role) in knowledge.texts() {
            let expr = Expr::parse_for(text, rows.table)
                .map_err(|cause| Error::KnownFormula { text: text.clone(), cause })?;
            match setup.fault(&expr, role, rows, knowledge) {
                Some(fault) => setup.notes.push(format!("The {} {text} was left out: {fault}.", role.name())),
                None => setup.take_in(expr, role),
            }
            crew.breathe().await;
        }
        Ok(setup)
    }

    /// Why a known formula can't be used, if it can't.
    fn fault(&self, expr: &Expr, role: Role, rows: &Rows, knowledge: &Knowledge) -> Option<String> {
        let is_input = |input: &&Input| rows.inputs.iter().any(|column| *column.name == *input.column);
        if let Some(stray) = expr.inputs().into_iter().find(|input| !is_input(input)) {
            let steady = knowledge.directions.get(&*stray.column) == Some(&Direction::Steady);
            let reason = if steady { "is known to have no effect" } else { "is not an input" };
            return Some(format!("it uses \"{}\", which {reason}", stray.column));
        }
        let column = self.rules.constraints.as_ref().filter(|_| role == Role::Start)?.broken_trend(expr)?;
        Some(format!("it contradicts, or can't be proved to follow, the known direction of \"{column}\""))
    }

    fn take_in(&mut self, expr: Expr, role: Role) {
        let tree = self.rules.read(&expr);
        match role {
            Role::Start => {
                self.start_trees.extend(tree);
                self.starts.push(expr);
            }
            Role::Term => self.terms.extend(tree.map(|tree| tree.factored().1)),
        }
    }

    /// The columns that formulas can use.
    pub fn columns(&self) -> Vec<String> {
        let mut names: Vec<_> = self.features.iter().map(|feature| feature.column.name.clone()).collect();
        names.dedup();
        names
    }

    /// The rows to fit to, and their numbers in the table. A rare class is sampled more densely, and weighted
    /// down to make up for it.
    pub fn sample(&self, rows: &Rows, goal: &Goal) -> (Sample, Vec<u32>) {
        let room = (MOST_CELLS / (self.features.len() * rows.goals.len())).clamp(LEAST_ROWS, MOST_ROWS);
        let is_positive = |&row: &u32| self.rules.classes && rows.value(goal, row) > 0.0;
        let (positives, others): (Vec<_>, Vec<_>) = rows.train.iter().copied().partition(is_positive);
        let (mut chosen, mut weights, mut random) = (Vec::new(), Vec::new(), Random::new(0));
        let total = rows.train.len();
        for mut group in [positives, others] {
            let size = group.len();
            let share = (size as f64 / total as f64).max(LEAST_CLASS_SHARE);
            random.keep(&mut group, (room as f64 * share).ceil() as usize);
            let stands_for = if rows.metric == Metric::BalancedAccuracy { total } else { size };
            weights.extend(group.iter().map(|_| stands_for as f32 / group.len() as f32));
            chosen.extend(group);
        }
        let units = &self.rules.units;
        let value =
            |at: usize, row: usize| units.features[at].inward(self.features[at].value(chosen[row])) as f32;
        let target = chosen.iter().map(|&row| units.target.inward(rows.value(goal, row)) as f32).collect();
        let features = Sample::columns(self.features.len(), chosen.len(), value);
        (Sample::new(features, target, weights, self.rules.classes), chosen)
    }
}

fn add_features<'a>(
    column: &'a Column,
    rows: &Rows,
    features: &mut Vec<Feature<'a>>,
    notes: &mut Vec<String>,
) {
    let (name, before) = (&column.name, features.len());
    match &column.values {
        Values::Number(values) => {
            let range = rows.range_of(values);
            features.extend((range.width() > 0.0).then(|| Feature {
                column,
                input: Input::number(name),
                code: 0,
                range,
            }));
        }
        Values::Category { labels, codes } => {
            let mut counts = vec![0; labels.len()];
            rows.train.iter().for_each(|&row| counts[codes[row as usize] as usize] += 1);
            let mut present: Vec<_> = (0..labels.len()).filter(|&code| counts[code] > 0).collect();
            if present.len() > MOST_LABELS {
                present = order(labels.len(), |code| -(counts[code] as f32));
                present.truncate(MOST_LABELS);
                notes.push(format!("Only the {MOST_LABELS} commonest labels of \"{name}\" were tried."));
            }
            // Of two labels, one says all.
            for &code in &present[usize::from(present.len() <= 2)..] {
                let input = Input::indicator(name, &labels[code]);
                features.push(Feature { column, input, code: code as u32, range: Interval::new(0.0, 1.0) });
            }
        }
    }
    if features.len() == before {
        notes.push(format!("\"{name}\" was left out, as it is constant in the training rows."));
    }
}
