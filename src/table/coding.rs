//! Turns texts into sorted labels and a code for each text, in steps short enough to breathe between.
//!
//! Comparing texts would wait on memory at every comparison. So they are sorted by a few bytes at a time,
//! held as a whole number, and only those that tie are looked at again.

use super::{MISSING, Values};
use std::ops::Range;

/// How many bytes of a text a key holds. Its last byte says how many are left, or one more than this.
const KEY_BYTES: usize = 7;
/// About how many texts are handled in one call of [`Coding::advance`].
const BATCH: usize = 1 << 16;

pub struct Coding<'a> {
    texts: &'a [Option<&'a str>],
    /// A key and the index of its text.
    keyed: Vec<(u64, u32)>,
    /// The last is next. They take `keyed` from left to right, so labels are made in order.
    steps: Vec<Step>,
    labels: Vec<String>,
    codes: Vec<u32>,
}

/// Something to do to a part of `keyed`, whose texts agree in their first `depth` bytes.
enum Step {
    Key { part: Range<usize>, depth: usize },
    Sort { part: Range<usize> },
    Label { part: Range<usize>, depth: usize },
}

impl<'a> Coding<'a> {
    pub fn new(texts: &'a [Option<&'a str>]) -> Self {
        let mut keyed = Vec::with_capacity(texts.len());
        keyed.extend((0..).zip(texts).filter(|(_, text)| text.is_some()).map(|(index, _)| (0, index)));
        let steps = vec![Step::Key { part: 0..keyed.len(), depth: 0 }];
        Self { texts, keyed, steps, labels: Vec::new(), codes: vec![MISSING; texts.len()] }
    }

    /// Does a few milliseconds of the work, and says whether any is left.
    pub fn advance(&mut self) -> bool {
        let mut handled = 0;
        while handled < BATCH
            && let Some(step) = self.steps.pop()
        {
            handled += match step {
                Step::Key { part, depth } => self.key(part, depth),
                Step::Sort { part } => self.sort(part),
                Step::Label { part, depth } => self.label(part, depth),
            };
        }
        !self.steps.is_empty()
    }

    /// The labels, and a code for each text.
    pub fn finish(mut self) -> (Vec<String>, Vec<u32>) {
        while self.advance() {}
        (self.labels, self.codes)
    }

    fn key(&mut self, part: Range<usize>, depth: usize) -> usize {
        for (key, index) in &mut self.keyed[part.clone()] {
            let rest = &self.texts[*index as usize].unwrap_or_default().as_bytes()[depth..];
            let bytes = (0..KEY_BYTES).fold(0, |key, at| key << 8 | u64::from(*rest.get(at).unwrap_or(&0)));
            *key = bytes << 8 | rest.len().min(KEY_BYTES + 1) as u64;
        }
        self.steps.push(Step::Label { part: part.clone(), depth });
        self.steps.push(Step::Sort { part: part.clone() });
        part.len()
    }

    /// A long part is only split, into its lower and its upper half.
    fn sort(&mut self, part: Range<usize>) -> usize {
        let keyed = &mut self.keyed[part.clone()];
        if keyed.len() <= BATCH {
            keyed.sort_unstable();
        } else if !keyed.is_sorted() {
            let half = keyed.len() / 2;
            keyed.select_nth_unstable(half);
            self.steps.push(Step::Sort { part: part.start + half..part.end });
            self.steps.push(Step::Sort { part: part.start..part.start + half });
        }
        part.len()
    }

    /// Takes the first run of equal keys: as one label, or to be sorted by its next bytes.
    fn label(&mut self, part: Range<usize>, depth: usize) -> usize {
        let Some(run) = self.keyed[part.clone()].chunk_by(|a, b| a.0 == b.0).next() else { return 0 };
        let (key, first) = run[0];
        let end = part.start + run.len();
        self.steps.push(Step::Label { part: end..part.end, depth });
        if run.len() > 1 && usize::from(key as u8) > KEY_BYTES {
            self.steps.push(Step::Key { part: part.start..end, depth: depth + KEY_BYTES });
        } else {
            run.iter().for_each(|&(_, index)| self.codes[index as usize] = self.labels.len() as u32);
            self.labels.push(self.texts[first as usize].unwrap_or_default().into());
        }
        run.len()
    }

    /// The values of a column whose `rows` each hold the index of a text, or [`MISSING`].
    pub fn values(self, mut rows: Vec<u32>) -> Values {
        let (labels, codes) = self.finish();
        rows.iter_mut().for_each(|row| *row = codes.get(*row as usize).copied().unwrap_or(MISSING));
        Values::Category { labels, codes: rows }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn labels_are_the_texts_in_order() {
        let endings = ["", "\0", "é", "a longer ending", "a longer ending\0"];
        let text =
            |at: usize| format!("{}{}", at.wrapping_mul(7919) % 30_011, endings[at % 7 % endings.len()]);
        for count in [0, 1, 100, 3 * BATCH] {
            let owned: Vec<_> = (0..count).map(|at| (at % 11 != 3).then(|| text(at))).collect();
            let texts: Vec<_> = owned.iter().map(Option::as_deref).collect();
            let (labels, codes) = Coding::new(&texts).finish();
            assert!(labels.iter().eq(owned.iter().flatten().collect::<BTreeSet<_>>()));
            assert!(codes.iter().map(|&code| labels.get(code as usize)).eq(owned.iter().map(Option::as_ref)));
        }
    }
}
