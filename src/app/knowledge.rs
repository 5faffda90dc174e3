//! How knowledge moves between the work's settings and the two stores.
//!
//! Invariant: keeping something never changes a search. Only putting it to use does.

use super::Settings;
use crate::knowledge::{Domain, Error, Item, ItemKind, Ranking, add_new};
use crate::search::{Direction, Knowledge};
use crate::table::{Table, Values};
use serde::{Deserialize, Serialize};

/// The object knowledge of the work's table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Notebook {
    pub items: Vec<Item>,
    /// The share of test rows when the search was first given something learned from this table.
    pub learned_at: Option<f64>,
    pub harvested: Option<Harvested>,
}

/// What recurred when the search for the present target was last repeated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Harvested {
    pub ranking: Ranking,
    /// The inputs that the suggested formulas did as well without.
    pub unused: Vec<String>,
    /// The share of test rows at the time.
    pub holdout: f64,
}

impl Settings {
    /// Gives the search knowledge that was learned from its present training rows.
    pub fn learn(&mut self, change: impl FnOnce(&mut Knowledge)) {
        if !self.has_seen_test_rows() {
            self.kept.learned_at = Some(self.search.holdout);
        }
        change(&mut self.search.knowledge);
    }

    /// Whether the search was given knowledge from rows that it now holds out.
    pub fn has_seen_test_rows(&self) -> bool {
        let Knowledge { observed, formulas, terms, .. } = &self.search.knowledge;
        let has_learned = !(observed.is_empty() && formulas.is_empty() && terms.is_empty());
        let holdout = self.search.holdout;
        has_learned && holdout > 0.0 && self.kept.learned_at.is_some_and(|then| then != holdout)
    }

    /// The last harvest, unless it has seen rows that are now held out.
    pub fn harvested(&self) -> Option<&Harvested> {
        self.kept.harvested.as_ref().filter(|harvested| harvested.holdout == self.search.holdout)
    }

    /// Whether the search could start from a kept item, and doesn't yet.
    pub fn can_use(&self, item: &Item) -> bool {
        let known = &self.search.knowledge;
        match item.kind {
            ItemKind::Term => !known.terms.contains(&item.text),
            ItemKind::Formula => {
                let same_class = self.search.positive.is_none() || self.search.positive == item.positive;
                item.target.as_ref() == Some(&self.target)
                    && same_class
                    && !known.formulas.contains(&item.text)
            }
            ItemKind::Statement | ItemKind::Note => false,
        }
    }

    pub fn use_item(&mut self, item: &Item) {
        if self.can_use(item) {
            self.learn(|known| match item.kind {
                ItemKind::Term => known.terms.push(item.text.clone()),
                _ => known.formulas.push(item.text.clone()),
            });
        }
    }

    pub fn keep(&mut self, item: Item) {
        add_new(&mut self.kept.items, [item]);
    }

    /// A direction that the user states holds over the whole known range.
    pub fn state_direction(&mut self, column: &str, direction: Option<Direction>) {
        let known = &mut self.search.knowledge;
        known.observed.retain(|other| other != column);
        known.directions.remove(column);
        known.directions.extend(direction.map(|direction| (column.into(), direction)));
    }

    pub fn state_range(&mut self, column: &str, range: (Option<f64>, Option<f64>)) {
        let ranges = &mut self.search.knowledge.ranges;
        ranges.remove(column);
        ranges.extend((range != (None, None)).then(|| (column.into(), range)));
    }

    /// All that is in force, as a domain without a name.
    pub fn as_domain(&self, table: &Table) -> Domain {
        Domain {
            target: Some(self.target.clone()),
            positive: self.search.positive.clone().or_else(|| second_of_two(table, &self.target)),
            knowledge: self.search.knowledge.clone(),
            fixed: self.fixed.clone(),
            operators: Some(self.search.operators.clone()),
            ..Domain::default()
        }
    }

    /// Puts in force a domain that is stated in the table's columns. Returns what it overruled.
    pub fn apply_domain(&mut self, table: &Table, applied: Domain) -> Result<Vec<String>, Error> {
        let mut domain = self.as_domain(table);
        let positive = domain.positive.clone();
        let changes = domain.absorb(applied)?;
        if domain.positive.is_some() && domain.positive != positive {
            self.search.positive = domain.positive;
        }
        (self.search.knowledge, self.fixed) = (domain.knowledge, domain.fixed);
        self.search.operators = domain.operators.unwrap_or_default();
        add_new(&mut self.kept.items, domain.notes.into_iter().map(|note| Item::new(ItemKind::Note, note)));
        Ok(changes)
    }
}

/// The class that a search takes as positive unless it is told otherwise.
fn second_of_two(table: &Table, target: &str) -> Option<String> {
    match &table.column(target).ok()?.values {
        Values::Category { labels, .. } if labels.len() == 2 => Some(labels[1].clone()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn about(target: &str) -> Settings {
        Settings { target: target.into(), ..Settings::default() }
    }

    fn formula(text: &str, target: &str) -> Item {
        Item { target: Some(target.into()), ..Item::new(ItemKind::Formula, text) }
    }

    #[test]
    fn keeping_leaves_the_search_alone_and_only_fitting_items_are_used() {
        let mut settings = about("y");
        let items = [formula("2*x", "y"), formula("y/2", "x"), Item::new(ItemKind::Term, "x^2")];
        items.iter().chain(&items).for_each(|item| settings.keep(item.clone()));
        assert_eq!((settings.kept.items.len(), settings.search_options()), (3, about("y").search_options()));
        items.iter().for_each(|item| settings.use_item(item));
        assert_eq!(settings.search.knowledge.formulas, ["2*x"]);
        assert_eq!(settings.search.knowledge.terms, ["x^2"]);
    }

    #[test]
    fn changing_the_test_rows_after_learning_is_noticed_until_the_knowledge_goes() {
        let mut settings = about("y");
        settings.use_item(&formula("2*x", "y"));
        assert!(!settings.has_seen_test_rows());
        settings.search.holdout = 0.5;
        settings.use_item(&formula("3*x", "y"));
        assert!(settings.has_seen_test_rows());
        settings.search.knowledge = Knowledge::default();
        settings.use_item(&formula("3*x", "y"));
        assert!(!settings.has_seen_test_rows());
    }

    #[test]
    fn a_domain_brings_its_class_unless_the_other_one_is_already_described() {
        let table = Table::from_csv("x,y\n1,no\n2,yes\n3,no").unwrap();
        let mut source = about("y");
        source.search.positive = Some("no".into());
        source.state_direction("x", Some(Direction::Falls));
        let mut settings = about("y");
        settings.apply_domain(&table, source.as_domain(&table)).unwrap();
        assert_eq!(settings, source);

        let mut opposite = about("y");
        opposite.state_direction("x", Some(Direction::Rises));
        let before = opposite.clone();
        assert!(opposite.apply_domain(&table, source.as_domain(&table)).is_err());
        assert_eq!(opposite, before);
    }
}
