//! Makes the search's features, rules and samples from the training rows and the user's knowledge.

use super::fitting::Sample;
use super::order::order;
use super::random::Random;
use super::rows::{Goal, Rows};
use super::rules::Rules;
use super::tree::{Grammar, Tree};
use super::units::{Unit, Units};
use super::{Direction, Error, Knowledge, Metric, SearchOptions, interval};
use crate::crew::Crew;
use crate::formula::{Expr, Input, Interval, Ranges, Trend};
use crate::table::{Column, Values};

/// Formulas are fitted to at most this many rows, and then scored on all.
const MOST_ROWS: usize = 4096;
/// Bounds the cells of all the goals' samples together.
const MOST_CELLS: usize = 1 << 24;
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

    /// The range with a margin for new rows, which doesn't cross zero if the range doesn't.
    fn reach(&self, unit: Unit) -> Interval {
        let Interval { low, high, .. } = self.range;
        let margin = if self.input.label.is_some() { 0.0 } else { 0.1 * (high - low) };
        let low = if low >= 0.0 { (low - margin).max(low / 2.0) } else { low - margin };
        let high = if high <= 0.0 { (high + margin).min(high / 2.0) } else { high + margin };
        Interval::new(unit.inward(low), unit.inward(high))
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
            add_features(column, &rows.train, &mut features, &mut notes);
            crew.breathe().await;
        }
        if features.is_empty() {
            return Err(Error::NoUsableInputs);
        }
        let classes = rows.goals[0] != Goal::Number;
        let unit = |range: Interval| Unit::for_range(range.low, range.high);
        let units = Units {
            features: features.iter().map(|feature| unit(feature.range)).collect(),
            target: rows
                .target
                .numbers()
                .filter(|_| !classes)
                .map_or(Unit::SAME, |y| unit(range_of(y, &rows.train))),
        };
        let rules = Rules {
            grammar,
            max_cost: options.max_size,
            classes,
            inputs: features.iter().map(|feature| feature.input.clone()).collect(),
            reach: features.iter().zip(&units.features).map(|(feature, &unit)| feature.reach(unit)).collect(),
            units,
            ranges: None,
            trends: Vec::new(),
            observed: Default::default(),
            bounds: None,
        };
        let (starts, start_trees, terms) = Default::default();
        let mut setup = Self { rules, features, starts, start_trees, terms, notes };
        setup.bind(rows, &options.knowledge)?;
        setup.read_formulas(rows, &options.knowledge)?;
        Ok(setup)
    }

    /// Makes rules of the known directions and ranges.
    fn bind(&mut self, rows: &Rows, knowledge: &Knowledge) -> Result<(), Error> {
        let trend = |(column, direction): (&String, &Direction)| match direction {
            Direction::Rises => Some((column.clone(), Trend::NeverFalls)),
            Direction::Falls => Some((column.clone(), Trend::NeverRises)),
            Direction::Steady => None,
        };
        self.rules.trends = knowledge.directions.iter().filter_map(trend).collect();
        for column in knowledge.directions.keys() {
            rows.table.column(column)?;
        }
        for column in self.rules.trends.iter().map(|(column, _)| column).chain(knowledge.ranges.keys()) {
            rows.table.column(column)?.numbers().ok_or_else(|| Error::KnowledgeOfCategory(column.clone()))?;
        }
        if self.rules.trends.is_empty() && knowledge.ranges.is_empty() {
            return Ok(());
        }
        let mut ranges = Ranges::new();
        for Feature { column, range: seen, .. } in &self.features {
            let (low, high) =
                knowledge.ranges.get(&column.name).copied().unwrap_or((Some(seen.low), Some(seen.high)));
            let range = Interval::new(low.unwrap_or(f64::NEG_INFINITY), high.unwrap_or(f64::INFINITY));
            if !range.contains(seen.low) || !range.contains(seen.high) {
                self.notes.push(format!(
                    "The data contradict the known range of \"{}\": its values run from {} to {}.",
                    column.name, seen.low, seen.high
                ));
            }
            ranges.insert(column.name.clone(), range);
            self.rules.observed.0.insert(column.name.clone(), *seen);
        }
        self.rules.observed.1 = knowledge.observed.clone();
        let bounds = knowledge.ranges.get(&rows.target.name).filter(|_| !self.rules.classes);
        self.rules.bounds = bounds.map(|&range| interval(range));
        // Every front grows from the constant that is the mean.
        let sum = || rows.train.iter().map(|&row| rows.value(&Goal::Number, row)).sum::<f64>();
        if self.rules.bounds.is_some_and(|bounds| !bounds.contains(sum() / rows.train.len() as f64)) {
            return Err(Error::TargetOutOfRange(rows.target.name.clone()));
        }
        self.rules.ranges = Some(ranges);
        Ok(())
    }

    fn read_formulas(&mut self, rows: &Rows, knowledge: &Knowledge) -> Result<(), Error> {
        let starts = knowledge.formulas.iter().map(|text| (text, true));
        for (text, is_start) in starts.chain(knowledge.terms.iter().map(|text| (text, false))) {
            let expr = Expr::parse_for(text, rows.table)
                .map_err(|cause| Error::KnownFormula { text: text.clone(), cause })?;
            let is_input = |input: &&Input| rows.inputs.iter().any(|column| *column.name == *input.column);
            let fault = if let Some(stray) = expr.inputs().into_iter().find(|input| !is_input(input)) {
                let steady = knowledge.directions.get(&*stray.column) == Some(&Direction::Steady);
                let role = if steady { "is known to have no effect" } else { "is not an input" };
                Some(format!("it uses \"{}\", which {role}", stray.column))
            } else {
                let broken = self.rules.broken_trend(&expr).filter(|_| is_start);
                broken.map(|column| {
                    format!(
                        "it contradicts, or can't be proved to follow, the known direction of \"{column}\""
                    )
                })
            };
            if let Some(fault) = fault {
                let kind = if is_start { "starting formula" } else { "term" };
                self.notes.push(format!("The {kind} {text} was left out: {fault}."));
            } else if is_start {
                self.start_trees.extend(self.rules.read(&expr));
                self.starts.push(expr);
            } else {
                self.terms.extend(self.rules.read(&expr).map(|tree| tree.factored().1));
            }
        }
        Ok(())
    }

    /// The columns that formulas can use.
    pub fn columns(&self) -> Vec<String> {
        let mut names: Vec<_> = self.features.iter().map(|feature| feature.column.name.clone()).collect();
        names.dedup();
        names
    }

    /// The rows to fit to. A rare class is sampled more densely, and weighted down to make up for it.
    pub fn sample(&self, rows: &Rows, goal: &Goal) -> Sample {
        let room = (MOST_CELLS / (self.features.len() * rows.goals.len())).clamp(256, MOST_ROWS);
        let is_positive = |&row: &u32| self.rules.classes && rows.value(goal, row) > 0.0;
        let (positives, others): (Vec<_>, Vec<_>) = rows.train.iter().copied().partition(is_positive);
        let (mut chosen, mut weights, mut random) = (Vec::new(), Vec::new(), Random::new(0));
        let total = rows.train.len();
        for mut group in [positives, others] {
            let size = group.len();
            let share = (size as f64 / total as f64).max(0.25);
            random.keep(&mut group, (room as f64 * share).ceil() as usize);
            let stands_for = if rows.metric == Metric::BalancedAccuracy { total } else { size };
            weights.extend(group.iter().map(|_| stands_for as f32 / group.len() as f32));
            chosen.extend(group);
        }
        let units = &self.rules.units;
        let value =
            |at: usize, row: usize| units.features[at].inward(self.features[at].value(chosen[row])) as f32;
        let target = chosen.iter().map(|&row| units.target.inward(rows.value(goal, row)) as f32).collect();
        Sample::new(
            Sample::columns(self.features.len(), chosen.len(), value),
            target,
            weights,
            self.rules.classes,
        )
    }
}

fn range_of(values: &[f64], rows: &[u32]) -> Interval {
    let widen = |(low, high): (f64, f64), &row: &u32| {
        let value = values[row as usize];
        (if value < low { value } else { low }, if value > high { value } else { high })
    };
    let (low, high) = rows.iter().fold((f64::INFINITY, f64::NEG_INFINITY), widen);
    Interval::new(low, high)
}

fn add_features<'a>(
    column: &'a Column,
    rows: &[u32],
    features: &mut Vec<Feature<'a>>,
    notes: &mut Vec<String>,
) {
    let (name, before) = (&column.name, features.len());
    match &column.values {
        Values::Number(values) => {
            let range = range_of(values, rows);
            features.extend((range.width() > 0.0).then(|| Feature {
                column,
                input: Input::number(name),
                code: 0,
                range,
            }));
        }
        Values::Category { labels, codes } => {
            let mut counts = vec![0; labels.len()];
            rows.iter().for_each(|&row| counts[codes[row as usize] as usize] += 1);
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
