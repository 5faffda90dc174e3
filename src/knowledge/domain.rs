//! The two stores: items that belong to one table, and domains that outlive it.
//!
//! Invariant: a domain's directions and formulas are all about one target and one positive class.

use super::{Error, add_new};
use crate::search::{Direction, Knowledge};
use serde::{Deserialize, Serialize};

/// A piece of object knowledge: something that was kept from the work on one table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub kind: ItemKind,
    pub text: String,
    /// The column that a formula or a statement explains.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// The class where that formula is above 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub positive: Option<String>,
    /// The formula that a statement was derived from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub formula: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ItemKind {
    Formula,
    Term,
    Statement,
    Note,
}

/// Named knowledge that any table with matching columns can use. Its fields are named as a search's are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Domain {
    pub name: String,
    /// What the directions and formulas are about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub positive: Option<String>,
    pub knowledge: Knowledge,
    /// The inputs that a way out leaves alone.
    pub fixed: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operators: Option<Vec<String>>,
    pub notes: Vec<String>,
}

impl Item {
    pub fn new(kind: ItemKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), target: None, positive: None, formula: None }
    }
}

impl From<&Item> for Domain {
    fn from(item: &Item) -> Self {
        let mut domain =
            Self { target: item.target.clone(), positive: item.positive.clone(), ..Self::default() };
        let list = match item.kind {
            ItemKind::Formula => &mut domain.knowledge.formulas,
            ItemKind::Term => &mut domain.knowledge.terms,
            ItemKind::Statement | ItemKind::Note => &mut domain.notes,
        };
        // Away from its formula, a statement would read as a fact about the world.
        let source = item.formula.as_ref().map(|formula| format!(" (From the formula {formula}.)"));
        list.push(item.text.clone() + &source.unwrap_or_default());
        domain
    }
}

impl Domain {
    /// Takes in more knowledge. Where the two disagree the new wins, and a returned sentence says so.
    pub fn absorb(&mut self, new: Domain) -> Result<Vec<String>, Error> {
        if new.needs_subject() {
            let differ = |a: &Option<String>, b: &Option<String>| a.is_some() && b.is_some() && a != b;
            if !self.needs_subject() {
                (self.target, self.positive) = (new.target.clone(), new.positive.clone());
            } else if differ(&self.target, &new.target) || differ(&self.positive, &new.positive) {
                return Err(Error::OtherSubject { known: self.subject(), new: new.subject() });
            }
            self.target = self.target.take().or(new.target);
            self.positive = self.positive.take().or(new.positive);
        }
        let (known, mut changes) = (&mut self.knowledge, Vec::new());
        known.observed.retain(|column| !new.knowledge.directions.contains_key(column));
        known.observed.extend(new.knowledge.observed);
        for (column, direction) in new.knowledge.directions {
            if let Some(old) =
                known.directions.insert(column.clone(), direction).filter(|&old| old != direction)
            {
                let [old, new] = [old, direction].map(verb);
                changes.push(format!("The direction of \"{column}\" was \"{old}\" and is now \"{new}\"."));
            }
        }
        for (column, range) in new.knowledge.ranges {
            if let Some(old) = known.ranges.insert(column.clone(), range).filter(|&old| old != range) {
                let [old, new] = [old, range].map(range_text);
                changes.push(format!("The range of \"{column}\" was {old} and is now {new}."));
            }
        }
        add_new(&mut known.formulas, new.knowledge.formulas);
        add_new(&mut known.terms, new.knowledge.terms);
        add_new(&mut self.fixed, new.fixed);
        add_new(&mut self.notes, new.notes);
        if let Some(new) = new.operators
            && let Some(old) = self.operators.replace(new.clone()).filter(|old| *old != new)
        {
            changes.push(format!("The operators were {} and are now {}.", old.join(" "), new.join(" ")));
        }
        Ok(changes)
    }

    /// Each thing that the domain knows, in words.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        self.clone().retain(&mut |line| {
            lines.push(line);
            true
        });
        lines
    }

    /// Removes what one of the [`Domain::lines`] says.
    pub fn forget(&mut self, line: &str) {
        self.retain(&mut |other| other != line);
    }

    fn retain(&mut self, keep: &mut dyn FnMut(String) -> bool) {
        let target = self.target.as_deref().unwrap_or("The target");
        let subject =
            self.positive.as_ref().map_or(target.into(), |class| format!("\"{target} is {class}\""));
        let Knowledge { directions, observed, ranges, formulas, terms } = &mut self.knowledge;
        directions.retain(|column, direction| {
            let extent = if observed.contains(column) { ", over the observed range" } else { "" };
            keep(format!("{subject} {} with {column}{extent}.", verb(*direction)))
        });
        observed.retain(|column| directions.contains_key(column));
        ranges.retain(|column, range| keep(format!("{column} is {}.", range_text(*range))));
        self.fixed.retain(|column| keep(format!("{column} is fixed.")));
        self.operators.take_if(|names| !keep(format!("Operators: {}", names.join(" "))));
        terms.retain(|term| keep(format!("Term: {term}")));
        formulas.retain(|formula| keep(format!("Formula for {subject}: {formula}")));
        self.notes.retain(|note| keep(format!("Note: {note}")));
    }

    /// Whether anything here is true only of one target.
    pub(super) fn needs_subject(&self) -> bool {
        let known = &self.knowledge;
        !(known.directions.is_empty() && known.formulas.is_empty()) || self.target_range().is_some()
    }

    pub(super) fn target_range(&self) -> Option<(Option<f64>, Option<f64>)> {
        self.knowledge.ranges.get(self.target.as_ref()?).copied()
    }

    fn subject(&self) -> String {
        let target = self.target.as_deref().unwrap_or("the target");
        match &self.positive {
            Some(class) => format!("whether \"{target}\" is \"{class}\""),
            None => format!("\"{target}\""),
        }
    }
}

pub(super) fn verb(direction: Direction) -> &'static str {
    match direction {
        Direction::Rises => "rises",
        Direction::Falls => "falls",
        Direction::Steady => "is steady",
    }
}

/// "0 to 5", or "0 or more".
pub(super) fn range_text((low, high): (Option<f64>, Option<f64>)) -> String {
    match [low, high].map(|end| end.map(crate::formula::number_text)) {
        [Some(low), Some(high)] => format!("{low} to {high}"),
        [Some(low), None] => format!("{low} or more"),
        [None, Some(high)] => format!("{high} or less"),
        [None, None] => "any number".into(),
    }
}
