//! What a directions job finds.

use crate::slopes::{Census, Doubt, Explanation, Mark, Method, Sign};
use crate::table::{self, Column, Table, order::sorted_by};
use crate::tree::{Condition, Tree};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Directions {
    /// What rises and falls: the target's name, or "the probability that sex is male".
    pub subject: String,
    pub method: Method,
    pub rows_used: usize,
    pub left_out: Vec<LeftOut>,
    pub inputs: Vec<InputDirections>,
    /// One tree for all the inputs. None if rules weren't asked for.
    pub joint: Option<Model>,
    /// Sentences on how the slopes were found, and on what limits them.
    pub notes: Vec<String>,
}

impl Directions {
    pub fn input(&self, name: &str) -> Option<&InputDirections> {
        self.inputs.iter().find(|found| found.input == name)
    }

    /// The table that the job ran on, with a column of slopes and one of signs for each input.
    pub fn added_to(&self, table: &Table) -> Result<Table, table::Error> {
        let mut columns = table.columns().to_vec();
        // Words, as a spreadsheet takes a cell that starts with + or - for a formula.
        let word = |mark: &Mark| Some(["rises", "falls", "steady", "unknown"][mark.sign() as usize]);
        for found in &self.inputs {
            let slopes = Column::number(format!("slope by {}", found.input), found.slopes.clone());
            let signs = Column::category(format!("sign by {}", found.input), found.marks.iter().map(word));
            for mut column in [slopes, signs] {
                while columns.iter().any(|other| other.name == column.name) {
                    column.name.push('′');
                }
                columns.push(column);
            }
        }
        Table::new(columns)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    pub rows: usize,
    /// Completes "… rows were left out because …".
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct InputDirections {
    pub input: String,
    /// One per row of the table; NaN if there is none.
    #[serde(with = "crate::packed")]
    pub slopes: Vec<f64>,
    /// One per row of the table.
    #[serde(with = "crate::slopes::packed_marks")]
    pub marks: Vec<Mark>,
    /// How many rows have each sign, in the order of [`Sign::ALL`].
    pub counts: [usize; 4],
    /// Why rows have no sign, the commonest reason first.
    pub doubts: Vec<DoubtCount>,
    /// One sentence.
    pub summary: String,
    /// None if rules weren't asked for.
    pub model: Option<Model>,
    /// A CN2 list: the first rule that a row meets applies, and the last has no conditions.
    pub rule_list: Vec<Rule>,
}

impl InputDirections {
    /// The direction that holds everywhere: that of a tree of one leaf, unless it is unknown.
    pub fn overall(&self) -> Option<Sign> {
        match self.model.as_ref()?.rules.as_slice() {
            [only] => Some(only.sign()).filter(|&sign| sign != Sign::Unknown),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DoubtCount {
    pub doubt: Doubt,
    pub rows: usize,
    /// Completes "The direction is unknown because …".
    pub reason: String,
}

impl DoubtCount {
    /// The commonest first.
    pub(super) fn among(census: &Census) -> Vec<Self> {
        let found = Doubt::ALL.into_iter().map(|doubt| (doubt, census.rows_with(doubt)));
        let found = found.filter(|&(_, rows)| rows > 0);
        let counts = found.map(|(doubt, rows)| Self { doubt, rows, reason: doubt.reason().into() });
        sorted_by(counts.collect(), |count| -(count.rows as f64))
    }
}

/// A qualitative model: a tree, and each of its leaves as a rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub tree: Tree,
    /// By the leaf's number.
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub when: Vec<Condition>,
    /// One sign, or in the joint tree one for each of [`Directions::inputs`].
    pub signs: Vec<Sign>,
    pub rows: usize,
    /// The share of those rows whose own signs are the rule's.
    pub purity: f64,
    /// "Q(+x, −y)".
    pub notation: String,
    /// "Where angle ≤ 0, period falls with angle."
    pub text: String,
}

impl Rule {
    /// The sign of a rule about one input.
    pub fn sign(&self) -> Sign {
        self.signs[0]
    }
}

/// How one row got its slope. Rows are numbered as in the table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowExplanation {
    pub fit: Explanation,
    /// The same in a sentence or two.
    pub text: String,
}
