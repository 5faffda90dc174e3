//! Decides which rows and columns a search uses, and what it is to explain.
//!
//! Invariant: no decision here looks at a held-out row.

use super::order::order;
use super::{Direction, Error, Metric, RowCounts, SearchOptions, held_out};
use crate::crew::Crew;
use crate::formula::Interval;
use crate::table::{Column, Table, Values, wording::quoted};

const MOST_CLASSES: usize = 50;
/// The positive class may be any of this many of a numeric target's lowest values.
const MOST_LEVELS: usize = 10_000;
/// Inputs that the user didn't name are dropped, sparsest first, until this share of the rows is whole.
const LEAST_WHOLE: f64 = 0.7;

/// A table as a search sees it.
pub struct Rows<'a> {
    pub table: &'a Table,
    pub target: &'a Column,
    pub inputs: Vec<&'a Column>,
    /// The rows that have the target and every input.
    pub train: Vec<u32>,
    pub test: Vec<u32>,
    /// One, or one for each of three or more classes.
    pub goals: Vec<Goal>,
    pub metric: Metric,
    pub counts: RowCounts,
    pub notes: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub enum Goal {
    Number,
    /// The rows where the target's number or category code is `level`, against the rest.
    Class {
        level: f64,
        positive: String,
        negative: String,
    },
}

impl<'a> Rows<'a> {
    pub async fn new(table: &'a Table, options: &SearchOptions, crew: Crew<'_>) -> Result<Self, Error> {
        options.check()?;
        let roles = table.roles(&options.target, options.inputs.as_deref())?;
        let target = &table.columns()[roles.target];
        let is_free =
            |column: &&Column| options.knowledge.directions.get(&column.name) != Some(&Direction::Steady);
        let inputs = roles.inputs.iter().map(|&index| &table.columns()[index]).filter(is_free).collect();
        let held = held_out(target, options.holdout);
        crew.breathe().await;
        let known = (0..table.rows() as u32).filter(|&row| !target.is_missing(row as usize));
        let (test, train): (Vec<_>, Vec<_>) = known.partition(|&row| held[row as usize]);
        let labeled = train.len() + test.len();
        let counts = RowCounts { missing_target: table.rows() - labeled, ..RowCounts::default() };
        let (goals, mut notes) = (Vec::new(), Vec::new());
        for (index, column) in table.columns().iter().enumerate().filter(|_| options.inputs.is_none()) {
            let skipped = index != roles.target && !roles.inputs.contains(&index);
            if let Some(fault) = skipped.then(|| column.unusable()).flatten() {
                notes.push(format!("\"{}\" was left out, as it {}.", column.name, fault.reason()));
            }
        }
        let mut rows =
            Self { table, target, inputs, train, test, goals, metric: options.metric, counts, notes };
        rows.keep_whole(options.inputs.is_none(), crew).await;
        rows.check_enough()?;
        rows.goals = rows.find_goals(options.positive.as_deref())?;
        rows.metric = match (&rows.goals[0], options.metric) {
            (Goal::Number, _) => Metric::R2,
            (_, Metric::R2) => Metric::Accuracy,
            (_, metric) => metric,
        };
        Ok(rows)
    }

    /// The target on a row: the number, or +1 for the positive class and −1 for the rest.
    pub fn value(&self, goal: &Goal, row: u32) -> f64 {
        match goal {
            Goal::Number => self.level(row),
            Goal::Class { level, .. } if self.level(row) == *level => 1.0,
            Goal::Class { .. } => -1.0,
        }
    }

    /// The range of a column's values on the training rows.
    pub fn range_of(&self, values: &[f64]) -> Interval {
        let widen = |(low, high): (f64, f64), &row: &u32| {
            let value = values[row as usize];
            (if value < low { value } else { low }, if value > high { value } else { high })
        };
        let (low, high) = self.train.iter().fold((f64::INFINITY, f64::NEG_INFINITY), widen);
        Interval::new(low, high)
    }

    /// The mean of [`Rows::value`] over the training rows.
    pub(super) fn mean(&self, goal: &Goal) -> f64 {
        self.train.iter().map(|&row| self.value(goal, row)).sum::<f64>() / self.train.len() as f64
    }

    /// Refuses training rows that are too few to fit to.
    pub(super) fn check_enough(&self) -> Result<(), Error> {
        if self.train.len() < 3 { Err(Error::TooFewRows(self.train.len())) } else { Ok(()) }
    }

    fn level(&self, row: u32) -> f64 {
        match &self.target.values {
            Values::Number(values) => values[row as usize],
            Values::Category { codes, .. } => codes[row as usize].into(),
        }
    }

    /// Leaves out the rows that lack an input or, if it `may_drop` them, the inputs that cost too many rows.
    async fn keep_whole(&mut self, may_drop: bool, crew: Crew<'_>) {
        let labeled = self.train.len() + self.test.len();
        let mut gappy = Vec::new();
        for &column in &self.inputs {
            let gaps = |rows: &[u32]| rows.iter().filter(|&&row| column.is_missing(row as usize)).count();
            let (in_train, in_test) = (gaps(&self.train), gaps(&self.test));
            if in_train + in_test > 0 {
                gappy.push((in_train, in_train + in_test, column));
            }
            crew.breathe().await;
        }

        let (enough, mut causes) = (LEAST_WHOLE * self.train.len() as f64, Vec::new());
        for (_, gaps, column) in order(gappy.len(), |at| gappy[at].0 as f32).into_iter().map(|at| gappy[at]) {
            let is_whole = |row: &u32| !column.is_missing(*row as usize);
            let left = self.train.iter().copied().filter(is_whole).count();
            if may_drop && (left as f64) < enough && self.inputs.len() > 1 {
                self.inputs.retain(|other| other.name != column.name);
                self.notes.push(format!(
                    "\"{}\" was left out, as it is missing in {gaps} of {labeled} rows. Name it as an input to use it without those rows.",
                    column.name
                ));
            } else {
                self.train.retain(is_whole);
                self.test.retain(is_whole);
                causes.push(format!("\"{}\" in {gaps}", column.name));
            }
            crew.breathe().await;
        }
        let (train, test) = (self.train.len(), self.test.len());
        self.counts = RowCounts { train, test, missing_input: labeled - train - test, ..self.counts };
        let RowCounts { missing_target, missing_input, .. } = self.counts;
        let all = self.table.rows();
        if missing_target > 0 {
            self.notes.push(format!("Left out for a missing target: {missing_target} of {all} rows."));
        }
        if missing_input > 0 {
            let worst: Vec<_> = causes.into_iter().rev().take(5).collect();
            self.notes.push(format!(
                "Left out for a missing input: {missing_input} of {all} rows ({}).",
                worst.join(", ")
            ));
        }
    }

    fn find_goals(&self, positive: Option<&str>) -> Result<Vec<Goal>, Error> {
        let column = self.target.name.clone();
        let varies = self.train.iter().any(|&row| self.level(row) != self.level(self.train[0]));
        let classes = match (&self.target.values, positive) {
            (Values::Number(_), None) if varies => return Ok(vec![Goal::Number]),
            (Values::Number(_), None) => return Err(Error::ConstantTarget(column)),
            _ if !varies => return Err(Error::SingleClass(column)),
            (Values::Number(_), Some(_)) => {
                let mut levels: Vec<_> = self.train.iter().map(|&row| self.level(row) + 0.0).collect();
                levels.sort_unstable_by(f64::total_cmp);
                levels.dedup();
                levels.into_iter().take(MOST_LEVELS).map(|level| (level, level.to_string())).collect()
            }
            (Values::Category { labels, codes }, _) => {
                let mut present = vec![false; labels.len()];
                self.train.iter().for_each(|&row| present[codes[row as usize] as usize] = true);
                let labels = labels.iter().enumerate().filter(|&(code, _)| present[code]);
                labels.map(|(code, label)| (code as f64, label.clone())).collect::<Vec<_>>()
            }
        };
        let goal = |at: usize| {
            let (level, positive) = classes[at].clone();
            let negative =
                if classes.len() == 2 { classes[1 - at].1.clone() } else { format!("not {positive}") };
            Goal::Class { level, positive, negative }
        };
        match positive {
            Some(positive) => match classes.iter().position(|(_, label)| label == positive) {
                Some(at) => Ok(vec![goal(at)]),
                None => {
                    let known = quoted(classes.iter().map(|(_, label)| label.as_str()), 12);
                    Err(Error::UnknownClass { column, positive: positive.into(), known })
                }
            },
            None if classes.len() == 2 => Ok(vec![goal(1)]),
            None if classes.len() <= MOST_CLASSES => Ok((0..classes.len()).map(goal).collect()),
            None => Err(Error::TooManyClasses { column, classes: classes.len(), most: MOST_CLASSES }),
        }
    }
}
