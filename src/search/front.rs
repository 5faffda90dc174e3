//! The best tree found so far at each cost.
//!
//! Invariant: entries rise in cost and fall in value, so none is dominated.

use super::tree::Tree;
use serde::{Deserialize, Serialize};

/// A smaller improvement than this is noise.
const MARGIN: f64 = 1e-3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub tree: Tree,
    pub cost: usize,
    /// Lower is better.
    pub value: f64,
    /// The part of the value that is owed to the loss alone.
    pub misfit: f64,
    /// How often this island has tried to improve it.
    #[serde(skip)]
    pub tries: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Front {
    entries: Vec<Entry>,
}

/// What the islands share.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fronts {
    /// By nats of loss, plus those of the formula's improbability.
    pub smooth: Front,
    /// For classes: by errors, with constants that are tuned to lower that count.
    pub sharp: Front,
}

impl Entry {
    /// Lower is better, if each unit of cost must be paid for with `price` of value.
    pub fn merit(&self, price: f64) -> f64 {
        self.value + price * self.cost as f64
    }
}

impl Front {
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The value that a tree of this cost has to beat.
    pub fn bar(&self, cost: usize) -> f64 {
        self.entries
            .iter()
            .rfind(|entry| entry.cost <= cost)
            .map_or(f64::INFINITY, |entry| entry.value - MARGIN)
    }

    pub fn offer(&mut self, tree: &Tree, cost: usize, value: f64, misfit: f64) -> bool {
        let taken = value < self.bar(cost);
        if taken {
            self.entries
                .retain(|entry| entry.cost < cost || entry.value < value - MARGIN && entry.cost > cost);
            let at = self.entries.partition_point(|entry| entry.cost < cost);
            self.entries.insert(at, Entry { tree: tree.clone(), cost, value, misfit, tries: 0 });
        }
        taken
    }

    pub fn merge(&mut self, other: &Front) {
        for entry in &other.entries {
            self.offer(&entry.tree, entry.cost, entry.value, entry.misfit);
        }
    }

    /// Of the entry with the lowest value, or infinite if there is none.
    pub fn misfit(&self) -> f64 {
        self.entries.last().map_or(f64::INFINITY, |entry| entry.misfit)
    }

    pub fn best(&self, price: f64) -> Option<&Entry> {
        self.entries.get(self.best_index(price))
    }

    pub fn best_index(&self, price: f64) -> usize {
        let merit = |&at: &usize| self.entries[at].merit(price);
        (0..self.entries.len()).min_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(0)
    }

    /// Counts a try at an entry, and returns a copy of its tree.
    pub fn take_turn(&mut self, index: usize) -> Tree {
        self.entries[index].tries += 1;
        self.entries[index].tree.clone()
    }

    /// The entries that `known` would take.
    pub fn beyond(&self, known: &Front) -> Front {
        Front {
            entries: self
                .entries
                .iter()
                .filter(|entry| entry.value < known.bar(entry.cost))
                .cloned()
                .collect(),
        }
    }
}

impl Fronts {
    pub fn merge(&mut self, other: &Fronts) {
        self.smooth.merge(&other.smooth);
        self.sharp.merge(&other.sharp);
    }
}
