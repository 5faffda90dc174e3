//! Shares many small items of work between the members of a crew, and gives each member all the results.
//!
//! Unlike [`Crew::map`], it hands the results over in waves, so that little memory holds copies in transit.
//! They travel as bytes, so one copy of this code serves every caller.
//!
//! Invariant: the items are cut into the same pieces for any crew, and the pieces are taken in order.

use crate::crew::Crew;
use serde_bytes::ByteBuf;
use std::ops::Range;

const PIECE_NANOSECONDS: f64 = 1e6;
const MOST_PIECE_ITEMS: usize = 1024;
/// Less work than this is done sooner by every member than shared.
const LEAST_SHARED_NANOSECONDS: f64 = 4e6;
/// About what one member sends at a time.
const WAVE_BYTES: usize = 2_000_000;

pub struct Batch<'a> {
    /// Its name in progress reports, if it is long enough to have its own.
    pub stage: Option<&'a str>,
    pub items: usize,
    /// Roughly what one item takes, and what it gives.
    pub nanoseconds: f64,
    pub bytes: usize,
}

/// Writes the results of a piece of the items.
pub type Work<'a> = &'a mut dyn FnMut(Range<usize>, &mut Vec<u8>);
/// Reads what was written for a piece.
pub type Take<'a> = &'a mut dyn FnMut(Range<usize>, &[u8]);

impl Batch<'_> {
    pub async fn run(self, crew: Crew<'_>, work: Work<'_>, take: Take<'_>) {
        let crew = if_worth_sharing(crew, self.items as f64 * self.nanoseconds);
        let size = ((PIECE_NANOSECONDS / self.nanoseconds) as usize).clamp(1, MOST_PIECE_ITEMS);
        let items_of = |piece: usize| piece * size..self.items.min((piece + 1) * size);
        let pieces = self.items.div_ceil(size);
        let wave = match crew.size() {
            1 => 1,
            members => members * (WAVE_BYTES / (size * self.bytes + 1) + 1),
        };
        let mut mine = Vec::new();
        for first in (0..pieces).step_by(wave) {
            let wave = first..pieces.min(first + wave);
            mine.clear();
            for piece in wave.clone().skip(crew.rank()).step_by(crew.size()) {
                if let Some(stage) = self.stage {
                    crew.report(stage, piece as f64 / pieces as f64);
                }
                // Each piece follows its length.
                let start = mine.len() + size_of::<u32>();
                mine.resize(start, 0);
                work(items_of(piece), &mut mine);
                let length = (mine.len() - start) as u32;
                mine[start - size_of::<u32>()..start].copy_from_slice(&length.to_le_bytes());
                crew.breathe().await;
            }
            let mut shares = swap(crew, mine).await;
            let mut unread: Vec<_> = shares.iter().map(Vec::as_slice).collect();
            for piece in wave {
                let share = &mut unread[piece % crew.size()];
                let (length, rest) = share.split_first_chunk().expect("members run in step");
                let bytes;
                (bytes, *share) = rest.split_at(u32::from_le_bytes(*length) as usize);
                take(items_of(piece), bytes);
            }
            mine = shares.swap_remove(crew.rank());
        }
    }
}

/// The crew, or each member by itself for work that takes less time than a few messages do.
pub fn if_worth_sharing(crew: Crew<'_>, nanoseconds: f64) -> Crew<'_> {
    if nanoseconds < LEAST_SHARED_NANOSECONDS { crew.alone() } else { crew }
}

/// Every member's bytes, by rank.
pub async fn swap(crew: Crew<'_>, mine: Vec<u8>) -> Vec<Vec<u8>> {
    crew.gather(ByteBuf::from(mine)).await.into_iter().map(ByteBuf::into_vec).collect()
}

pub fn write_numbers(bytes: &mut Vec<u8>, numbers: &[f64]) {
    bytes.extend_from_slice(bytemuck::cast_slice(numbers));
}

pub fn read_numbers(bytes: &[u8]) -> impl Iterator<Item = f64> {
    bytes.as_chunks().0.iter().map(|&number| f64::from_ne_bytes(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_arrive_in_order_over_several_waves_from_any_crew() {
        for workers in [1, 2, 5] {
            let taken = crate::crew::run(workers, async |crew| {
                let mut taken = Vec::new();
                let batch = Batch { stage: None, items: 1000, nanoseconds: 1e5, bytes: 100_000 };
                let mut work = |items: Range<usize>, bytes: &mut Vec<u8>| {
                    items.filter(|item| item % 30 < 7).for_each(|item| write_numbers(bytes, &[item as f64]));
                };
                batch.run(crew, &mut work, &mut |_, bytes| taken.extend(read_numbers(bytes))).await;
                taken
            });
            assert!(taken.into_iter().eq((0..1000).filter(|item| item % 30 < 7).map(f64::from)));
        }
    }
}
