//! One or more formulas as a predictor that can say "unknown".

use super::reach::Reach;
use crate::formula::Expr;
use crate::reason::Error;
use crate::table::{self, Column, MISSING, Table, Values};
use crate::{crew::Crew, search::Findings};
use serde::{Deserialize, Serialize};

/// The reasons for "unknown", in the order of their codes.
const DOUBTS: [&str; 3] = ["beyond the data", "formulas disagree", "undefined"];
const BEYOND: u32 = 0;
const DISAGREE: u32 = 1;
const UNDEFINED: u32 = 2;
const BLOCK: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Method {
    /// One formula's own value.
    #[default]
    Single,
    /// The majority class, or the median number.
    Voting,
    /// A weighted sum of the formulas' values, with all weights fitted together.
    Stacking,
    /// A weighted sum that grows by whichever formula best mends the errors so far.
    Boosting,
    /// One formula for each class, where the largest weighted value wins.
    Largest,
}

/// Plain data, so that it can be stored and used on another table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Model {
    pub method: Method,
    pub formulas: Vec<String>,
    /// By formula.
    pub weights: Vec<f64>,
    /// By formula. Stacking for classes takes tanh(value / scale), so that no outlier decides alone.
    pub scales: Vec<f64>,
    pub offset: f64,
    /// The negative and the positive class, or one for each formula with [`Method::Largest`], or none
    /// for a numeric target.
    pub classes: Vec<String>,
    /// For classes, the least share of the formulas that must agree with the answer.
    pub agreement: f64,
    /// For numbers, how far apart the formulas may be.
    pub tolerance: Option<f64>,
    pub reach: Option<Reach>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Predictions {
    /// For two classes, above zero where the class is the positive one.
    #[serde(with = "crate::packed")]
    pub values: Vec<f64>,
    pub classes: Option<Column>,
    /// Why a row's answer isn't to be trusted. It is missing where there is no such reason.
    pub unknown: Column,
}

impl Predictions {
    /// The table with the predictions for `target`, and the reasons for "unknown", as its last columns.
    pub fn added_to(self, table: &Table, target: &str) -> Result<Table, table::Error> {
        let answers = self.classes.map_or(Values::Number(self.values), |classes| classes.values);
        let mut columns = table.columns().to_vec();
        for (mut name, values) in
            [(format!("predicted {target}"), answers), (self.unknown.name, self.unknown.values)]
        {
            while table.index_of(&name).is_ok() {
                name += " (new)";
            }
            columns.push(Column { name, values });
        }
        Table::new(columns)
    }
}

impl Model {
    /// The suggested formulas of a search with three or more classes, as one classifier.
    pub fn of_classes(findings: &Findings) -> Option<Self> {
        let (combination, fronts) = (findings.combination.as_ref()?, findings.by_class.as_ref()?);
        let suggested =
            |class| fronts.get(class).and_then(|of| Some(of.front.get(of.suggested)?.text.clone()));
        Some(Self {
            method: Method::Largest,
            formulas: combination.classes.iter().map(suggested).collect::<Option<_>>()?,
            weights: combination.weights.clone(),
            classes: combination.classes.clone(),
            ..Self::default()
        })
    }

    /// Each row's value, the index of its class, and the code of its doubt.
    fn answers<'a>(
        &'a self,
        table: &'a Table,
    ) -> Result<impl Iterator<Item = (f64, usize, u32)> + 'a, Error> {
        if !self.is_complete() {
            return Err(Error::BadModel);
        }
        let mut members = Vec::new();
        for text in &self.formulas {
            members.push((Expr::parse_for(text, table)?.bind(table)?, [0.0; BLOCK]));
        }
        let mut reach = self.reach.as_ref().map(|reach| reach.on(table)).transpose()?;
        let mut own = Vec::new();
        Ok((0..table.rows()).map(move |row| {
            if row % BLOCK == 0 {
                let count = BLOCK.min(table.rows() - row);
                members.iter_mut().for_each(|(bound, block)| bound.fill(row, &mut block[..count]));
            }
            own.clear();
            own.extend(members.iter().map(|(_, block)| block[row % BLOCK]));
            let (value, class) = self.answer(&own);
            let doubt = if value.is_nan() || (self.classes.is_empty() && value.is_infinite()) {
                UNDEFINED
            } else if reach.as_mut().is_some_and(|reaches| !reaches(row)) {
                BEYOND
            } else if self.is_disputed(&own, value) {
                DISAGREE
            } else {
                MISSING
            };
            (value, class, doubt)
        }))
    }

    fn is_complete(&self) -> bool {
        let count = self.formulas.len();
        let classes_fit = match self.method {
            Method::Largest => self.classes.len() == count,
            _ => matches!(self.classes.len(), 0 | 2),
        };
        count > 0
            && classes_fit
            && (self.method == Method::Single || self.weights.len() == count)
            && (self.method != Method::Stacking || self.scales.len() == count)
    }

    /// What one formula's value adds to the sum, before its weight. An undefined formula has no say in a class.
    pub(super) fn feature(&self, member: usize, values: &[f64]) -> f64 {
        match values[member] {
            value if self.classes.is_empty() => {
                Some(value).filter(|x| x.is_finite()).unwrap_or_else(|| median(values))
            }
            value if value.is_nan() => 0.0,
            value if self.method == Method::Stacking => libm::tanh(value / self.scales[member]),
            value => 2.0 * f64::from(value > 0.0) - 1.0,
        }
    }

    /// The value on a row, given each formula's, and the index of its class.
    pub(super) fn answer(&self, values: &[f64]) -> (f64, usize) {
        let weighted = |member: usize| self.weights[member] * values[member];
        let value = match self.method {
            Method::Single => values[0],
            _ if values.iter().all(|value| value.is_nan()) => f64::NAN,
            Method::Largest => {
                let defined = (0..values.len()).rev().filter(|&member| !weighted(member).is_nan());
                let best = defined.max_by(|&a, &b| weighted(a).total_cmp(&weighted(b))).unwrap_or(0);
                return (weighted(best), best);
            }
            Method::Voting if self.classes.is_empty() => median(values),
            _ => (0..values.len())
                .fold(self.offset, |sum, member| sum + self.weights[member] * self.feature(member, values)),
        };
        (value, usize::from(value > 0.0))
    }

    fn is_disputed(&self, values: &[f64], answer: f64) -> bool {
        match self.method {
            Method::Single => false,
            Method::Largest => values.iter().filter(|value| **value > 0.0).count() != 1,
            _ if self.classes.is_empty() => {
                self.tolerance.is_some_and(|most| !values.iter().all(|value| (value - answer).abs() <= most))
            }
            _ => {
                let agreeing =
                    values.iter().filter(|value| !value.is_nan() && (**value > 0.0) == (answer > 0.0));
                (agreeing.count() as f64) < self.agreement * values.len() as f64 - 1e-9
            }
        }
    }
}

/// Of the finite values, or NaN.
fn median(values: &[f64]) -> f64 {
    let mut finite: Vec<_> = values.iter().copied().filter(|value| value.is_finite()).collect();
    finite.sort_unstable_by(f64::total_cmp);
    finite.get(finite.len() / 2).map_or(f64::NAN, |upper| upper.midpoint(finite[(finite.len() - 1) / 2]))
}

/// The table needs the formulas' columns and no others.
pub async fn predict(crew: Crew<'_>, table: &Table, model: &Model) -> Result<Predictions, Error> {
    let (mut values, mut codes, mut doubts) = (Vec::new(), Vec::new(), Vec::new());
    for (row, (value, class, doubt)) in model.answers(table)?.enumerate() {
        values.push(value);
        codes.push(if value.is_nan() { MISSING } else { class as u32 });
        doubts.push(doubt);
        if row % BLOCK == 0 {
            crew.report("Predicting", row as f64 / table.rows() as f64);
            crew.breathe().await;
        }
    }
    let classes = (!model.classes.is_empty()).then(|| {
        let mut labels = model.classes.clone();
        labels.sort_unstable();
        let sorted: Vec<_> =
            model.classes.iter().map(|class| labels.partition_point(|other| other < class) as u32).collect();
        codes.iter_mut().filter(|code| **code != MISSING).for_each(|code| *code = sorted[*code as usize]);
        Column { name: "prediction".into(), values: Values::Category { labels, codes } }
    });
    let unknown = Values::Category { labels: DOUBTS.map(String::from).into(), codes: doubts };
    Ok(Predictions { values, classes, unknown: Column { name: "unknown".into(), values: unknown } })
}
