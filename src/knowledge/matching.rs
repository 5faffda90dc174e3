//! Restates a domain in the columns of a table.
//!
//! Invariant: nothing is left out without a note, and nothing is matched by guesswork: names must agree
//! but for case and punctuation, so that `mass (g)` never takes the range of `mass (kg)`.

use super::{Domain, Error, add_new};
use crate::formula::{Expr, Input, parse};
use crate::search::Direction;
use crate::table::{Table, Values, wording::quoted};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ApplyOptions {
    pub domain: Domain,
    /// The table's target. Default: the column that matches the domain's.
    pub target: Option<String>,
    /// The table's column for some of the domain's, or `None` to leave one out. The rest match by name.
    pub columns: BTreeMap<String, Option<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Applied {
    /// In the table's names, without what the table can't use.
    pub domain: Domain,
    pub columns: Vec<ColumnMatch>,
    /// What was left out or assumed.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnMatch {
    /// In the domain.
    pub name: String,
    /// In the table.
    pub column: Option<String>,
}

impl ApplyOptions {
    pub fn apply(&self, table: &Table) -> Result<Applied, Error> {
        let source = &self.domain;
        let namesake = source.target.as_deref().and_then(|name| similar(table, name));
        let target = self.target.clone().or(namesake.clone());
        target.as_deref().map(|name| table.column(name)).transpose()?;
        let columns = self.match_columns(table, target.as_deref())?;
        let mut matcher = Matcher { table, columns: &columns, notes: Vec::new() };
        let unmatched = columns.iter().filter(|found| found.column.is_none());
        let unmatched = quoted(unmatched.map(|found| found.name.as_str()), 12);
        if !unmatched.is_empty() {
            matcher.notes.push(format!("No input matches {unmatched}, so all that needs one is left out."));
        }

        let mut domain = Domain { target, positive: None, knowledge: Default::default(), ..source.clone() };
        let (known, knowledge) = (&source.knowledge, &mut domain.knowledge);
        if source.needs_subject() && matcher.is_same_subject(source, namesake, domain.target.as_deref()) {
            domain.positive = source.positive.clone();
            for (name, &direction) in &known.directions {
                let column = match direction {
                    Direction::Steady => matcher.column(name),
                    _ => matcher.numbers(name, "direction"),
                };
                knowledge.observed.extend(column.clone().filter(|_| known.observed.contains(name)));
                knowledge.directions.extend(column.map(|column| (column, direction)));
            }
            knowledge.formulas = matcher.formulas(&known.formulas);
            knowledge.ranges.extend(domain.target.clone().zip(source.target_range()));
        }
        knowledge.terms = matcher.formulas(&known.terms);
        for (name, &range) in &known.ranges {
            knowledge.ranges.extend(matcher.numbers(name, "range").map(|column| (column, range)));
        }
        domain.fixed = source.fixed.iter().filter_map(|name| matcher.column(name)).collect();
        let notes = matcher.notes;
        Ok(Applied { domain, columns, notes })
    }

    fn match_columns(&self, table: &Table, target: Option<&str>) -> Result<Vec<ColumnMatch>, Error> {
        let mut taken: Vec<String> = Vec::new();
        for column in self.columns.values().flatten() {
            table.column(column)?;
            if Some(column.as_str()) == target {
                return Err(crate::table::Error::TargetAsInput(column.clone()).into());
            }
            if taken.contains(column) {
                return Err(Error::MatchedTwice(column.clone()));
            }
            taken.push(column.clone());
        }
        let names = self.domain.columns();
        let matched = |name: &String| {
            // A column is not lent to a near namesake if the domain has its very name.
            let is_free = |column: &String| {
                Some(column.as_str()) != target
                    && !taken.contains(column)
                    && (column == name || !names.contains(column))
            };
            let chosen = self.columns.get(name).cloned();
            let column = chosen.unwrap_or_else(|| similar(table, name).filter(is_free));
            taken.extend(column.clone());
            ColumnMatch { name: name.clone(), column }
        };
        Ok(names.iter().map(matched).collect())
    }
}

impl Domain {
    /// The inputs that the domain speaks of.
    pub fn columns(&self) -> Vec<String> {
        let (known, mut names) = (&self.knowledge, Vec::new());
        add_new(&mut names, known.directions.keys().chain(known.ranges.keys()).chain(&self.fixed).cloned());
        for expr in known.texts().filter_map(|(text, _)| parse(text).ok()) {
            add_new(&mut names, expr.inputs().iter().map(|input| input.column.to_string()));
        }
        names.retain(|name| Some(name) != self.target.as_ref());
        names
    }
}

/// The column of this name, or else the only one whose name differs just in case and punctuation.
fn similar(table: &Table, name: &str) -> Option<String> {
    let plain = |name: &str| name.to_lowercase().replace([' ', '_', '-', '(', ')', '[', ']'], "");
    let names = table.columns().iter().map(|column| &column.name);
    let alike: Vec<_> = names.filter(|other| plain(other) == plain(name)).collect();
    alike.iter().find(|other| **other == name || alike.len() == 1).map(|other| other.to_string())
}

struct Matcher<'a> {
    table: &'a Table,
    columns: &'a [ColumnMatch],
    notes: Vec<String>,
}

impl Matcher<'_> {
    fn column(&self, name: &str) -> Option<String> {
        self.columns.iter().find(|found| found.name == name)?.column.clone()
    }

    fn numbers(&mut self, name: &str, what: &str) -> Option<String> {
        let column = self.column(name)?;
        if self.table.column(&column).ok()?.numbers().is_none() {
            self.notes
                .push(format!("\"{column}\" holds categories, so the {what} of \"{name}\" is left out."));
            return None;
        }
        Some(column)
    }

    fn formulas(&mut self, texts: &[String]) -> Vec<String> {
        texts.iter().filter_map(|text| self.formula(text)).collect()
    }

    fn formula(&mut self, text: &str) -> Option<String> {
        let renamed = match parse(text) {
            Ok(expr) => self.renamed(&expr)?.to_string(),
            Err(_) => text.into(),
        };
        let refusal = Expr::parse_for(&renamed, self.table).err();
        self.notes.extend(refusal.as_ref().map(|cause| format!("{text} is left out. {cause}")));
        refusal.is_none().then_some(renamed)
    }

    fn renamed(&self, expr: &Expr) -> Option<Expr> {
        let rename = |input: &Input| {
            Some(Input { column: self.column(&input.column)?.into(), label: input.label.clone() }.into())
        };
        expr.inputs().into_iter().all(|input| rename(input).is_some()).then(|| expr.substitute(rename))
    }

    /// Whether the domain's directions and formulas can be taken to be about `target`.
    fn is_same_subject(&mut self, domain: &Domain, namesake: Option<String>, target: Option<&str>) -> bool {
        let Some(target) = target.and_then(|name| self.table.column(name).ok()) else { return true };
        let name = &target.name;
        let fault = match (namesake, &domain.positive, &target.values) {
            (Some(other), ..) if other != *name => Some(format!("\"{other}\", and the target is \"{name}\"")),
            (_, Some(class), Values::Category { labels, .. }) if !labels.contains(class) => {
                Some(format!("the class \"{class}\", which \"{name}\" lacks"))
            }
            (_, Some(class), Values::Number(_)) if class.parse::<f64>().is_err() => {
                Some(format!("the class \"{class}\", and \"{name}\" holds numbers"))
            }
            (.., Values::Category { .. }) if domain.target_range().is_some() => {
                Some(format!("a number, and \"{name}\" holds categories"))
            }
            (None, ..) => {
                let assumption =
                    |old| format!("What is known about \"{old}\" is taken to hold for \"{name}\".");
                self.notes.extend(domain.target.as_ref().map(assumption));
                None
            }
            _ => None,
        };
        let note = |fault| format!("The directions and formulas are left out: they are about {fault}.");
        self.notes.extend(fault.as_ref().map(note));
        fault.is_none()
    }
}
