//! Numbers texts in the order in which they first appear.
//!
//! Each type of hash table adds kilobytes to the download, so this one serves wherever texts are told apart.

use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Dictionary {
    numbers: FxHashMap<Box<str>, usize>,
}

impl Dictionary {
    /// How many different texts there are.
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    #[inline(never)]
    pub fn find(&self, text: &str) -> Option<usize> {
        self.numbers.get(text).copied()
    }

    /// The text's number. A new text gets the next one.
    #[inline(never)]
    pub fn number(&mut self, text: &str) -> usize {
        self.find(text).unwrap_or_else(|| {
            let number = self.len();
            self.numbers.insert(text.into(), number);
            number
        })
    }
}
