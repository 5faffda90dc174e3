//! A test of one column, by name, so that it applies to any table that has the column.

use crate::table::{Column, Values, date_text, number_text};
use serde::{Deserialize, Serialize};
use std::{fmt, mem::discriminant};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Condition {
    pub column: String,
    pub test: Test,
    /// Whether a row that lacks the column passes.
    pub or_missing: bool,
    /// Whether a threshold reads as a date.
    #[serde(default)]
    pub is_date: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Test {
    #[serde(rename = "<=")]
    AtMost(f64),
    #[serde(rename = ">")]
    Above(f64),
    #[serde(rename = "in")]
    In(Vec<String>),
}

impl Condition {
    pub fn holds(&self, column: &Column, row: usize) -> bool {
        match (&self.test, &column.values) {
            _ if column.is_missing(row) => self.or_missing,
            (Test::AtMost(limit), Values::Number(values)) => values[row] <= *limit,
            (Test::Above(limit), Values::Number(values)) => values[row] > *limit,
            (Test::In(wanted), Values::Category { labels, codes }) => {
                wanted.contains(&labels[codes[row] as usize])
            }
            _ => false,
        }
    }

    /// "≤ 0", "> 2026-03-14", or "is Adelie or Gentoo".
    pub fn test_text(&self) -> String {
        match &self.test {
            Test::AtMost(limit) => format!("≤ {}", self.limit_text(*limit)),
            Test::Above(limit) => format!("> {}", self.limit_text(*limit)),
            Test::In(labels) => format!("is {}", labels.join(" or ")),
        }
    }

    pub fn limit_text(&self, limit: f64) -> String {
        if self.is_date { date_text(limit) } else { signed_text(limit) }
    }

    /// The same conjunction with at most one test of each kind on a column.
    pub(super) fn tightest(conditions: Vec<Self>) -> Vec<Self> {
        let mut merged: Vec<Self> = Vec::new();
        for next in conditions {
            let alike = |earlier: &&mut Self| {
                earlier.column == next.column && discriminant(&earlier.test) == discriminant(&next.test)
            };
            let Some(earlier) = merged.iter_mut().find(alike) else {
                merged.push(next);
                continue;
            };
            earlier.or_missing &= next.or_missing;
            match (&mut earlier.test, next.test) {
                (Test::AtMost(limit), Test::AtMost(other)) => *limit = limit.min(other),
                (Test::Above(limit), Test::Above(other)) => *limit = limit.max(other),
                (Test::In(labels), Test::In(others)) => labels.retain(|label| others.contains(label)),
                _ => unreachable!("the tests are of one kind"),
            }
        }
        merged
    }
}

/// "angle ≤ 0", or "species is Adelie or Gentoo".
impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.column, self.test_text())?;
        if self.or_missing { write!(out, " or missing") } else { Ok(()) }
    }
}

/// A number for a sentence, with a true minus sign.
pub fn signed_text(value: f64) -> String {
    number_text(value).replace('-', "−")
}

/// A number with so many significant digits, which is at least one.
pub fn rounded(value: f64, digits: usize) -> f64 {
    // The reader of tables parses numbers this way too, so the download holds only one parser.
    fast_float2::parse(format!("{value:.*e}", digits - 1)).unwrap_or(value)
}
