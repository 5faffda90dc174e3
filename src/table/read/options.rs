//! What a caller may say about a file, and what reading it gives back.

use crate::table::{Kind, Placement, Table};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Whatever is left unsaid is worked out from the file, or asked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ReadOptions {
    /// One character. A space stands for any run of spaces and tabs.
    pub separator: Option<char>,
    pub header: Option<bool>,
    pub decimal: Option<Decimal>,
    pub date_order: Option<DateOrder>,
    /// A label of the Encoding Standard, such as `windows-1252`. A byte-order mark overrides it.
    pub encoding: Option<String>,
    pub sheet: Option<String>,
    /// The spellings of "missing", in place of the usual ones. An empty cell is always missing.
    pub missing: Option<Vec<String>>,
    /// Keeps apart labels that differ only in case.
    pub match_case: bool,
    pub kinds: BTreeMap<String, Kind>,
}

/// The decimal mark of numbers such as `1,234` and `1.234`, which can be read both ways.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Decimal {
    #[default]
    #[serde(rename = ".")]
    Point,
    #[serde(rename = ",")]
    Comma,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum DateOrder {
    #[default]
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Read(Reading),
    Ask(Question),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub table: Table,
    pub remarks: Remarks,
}

impl From<Table> for Reading {
    fn from(table: Table) -> Self {
        Self { table, remarks: Remarks::default() }
    }
}

/// What the table itself doesn't say about its file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Remarks {
    /// Everything that was left out or interpreted, as sentences.
    pub notes: Vec<String>,
    /// The first few of each column.
    pub bad_cells: Vec<BadCell>,
    /// The columns that hold dates, as days since 1899-12-30.
    pub dates: Vec<String>,
    /// A workbook's sheets, and the one that was read.
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    /// Where the table stands in the file.
    #[serde(default)]
    pub placement: Option<Placement>,
}

/// A cell that doesn't fit its numeric column, and so counts as missing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BadCell {
    pub column: String,
    /// The row of the table, from 0.
    pub row: usize,
    /// The line of the file, from 1.
    pub line: usize,
    pub text: String,
}

/// Something that the file leaves open. Reading again with a choice's answer settles it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub text: String,
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub label: String,
    pub answer: Answer,
}

/// Serializes as the option that it sets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Answer {
    Decimal(Decimal),
    DateOrder(DateOrder),
    Encoding(String),
}

impl ReadOptions {
    pub fn accept(&mut self, answer: Answer) {
        match answer {
            Answer::Decimal(decimal) => self.decimal = Some(decimal),
            Answer::DateOrder(order) => self.date_order = Some(order),
            Answer::Encoding(encoding) => self.encoding = Some(encoding),
        }
    }
}
