//! Shares many small items of work between the members of a crew, and gives each member all the results.
//!
//! Unlike [`Crew::map`], it hands the results over in waves, so that little memory holds copies in transit.
//! What a slow member didn't reach in one wave is dealt out again in the next, so the others needn't wait for
//! it. Results travel as bytes, so one copy of this code serves every caller.
//!
//! Invariant: the items are cut into the same pieces for any crew, and the pieces are taken in order.

use crate::crew::Crew;
use serde_bytes::ByteBuf;
use std::ops::Range;

const PIECE_NANOSECONDS: f64 = 5e5;
/// Short work is cut finer, so that it can be dealt out evenly.
const FEWEST_PIECES: usize = 16;
const MOST_PIECE_ITEMS: usize = 1024;
/// Work is shared only if each member then gets this much, as the messages grow with the crew.
const LEAST_SHARE_NANOSECONDS: f64 = 5e5;
/// A member ends a wave after so long, or once it has so much to send.
const WAVE_SECONDS: f64 = 0.06;
const WAVE_BYTES: usize = 8_000_000;

pub struct Batch<'a> {
    /// Its name in progress reports, if it is long enough to have its own.
    pub stage: Option<&'a str>,
    pub items: usize,
    /// Roughly what one item takes.
    pub nanoseconds: f64,
}

/// Writes the results of a piece of the items.
pub type Work<'a> = &'a mut dyn FnMut(Range<usize>, &mut Vec<u8>);
/// Reads what was written for a piece.
pub type Take<'a> = &'a mut dyn FnMut(Range<usize>, &[u8]);

impl Batch<'_> {
    pub async fn run(self, crew: Crew<'_>, work: Work<'_>, take: Take<'_>) {
        let crew = if_worth_sharing(crew, self.items as f64 * self.nanoseconds);
        let most = MOST_PIECE_ITEMS.min(self.items / FEWEST_PIECES + 1);
        let size = ((PIECE_NANOSECONDS / self.nanoseconds) as usize).clamp(1, most);
        let items_of = |piece: usize| piece * size..self.items.min((piece + 1) * size);
        let pieces = self.items.div_ceil(size);
        // Those before `taken` are finished with. Later ones are here if they wait for an earlier one.
        let (mut results, mut taken) = (vec![None; pieces], 0);
        let mut deadline = crew.seconds() + WAVE_SECONDS;
        while taken < pieces {
            let (mut mine, mut held) = (Vec::new(), 0);
            let open = (taken..pieces).filter(|&piece| results[piece].is_none());
            for piece in open.skip(crew.rank()).step_by(crew.size()) {
                if let Some(stage) = self.stage {
                    crew.report(stage, piece as f64 / pieces as f64);
                }
                let mut bytes = Vec::new();
                work(items_of(piece), &mut bytes);
                held += bytes.len();
                mine.push((piece, ByteBuf::from(bytes)));
                crew.breathe().await;
                if crew.size() == 1 || held > WAVE_BYTES || crew.seconds() > deadline {
                    break;
                }
            }
            for (piece, bytes) in crew.gather(mine).await.into_iter().flatten() {
                results[piece] = Some(bytes);
            }
            deadline = crew.seconds() + WAVE_SECONDS;
            while let Some(bytes) = results.get_mut(taken).and_then(Option::take) {
                take(items_of(taken), &bytes);
                taken += 1;
            }
        }
    }
}

/// The crew, or each member by itself for work that takes less time than a few messages do.
pub fn if_worth_sharing(crew: Crew<'_>, nanoseconds: f64) -> Crew<'_> {
    if nanoseconds < LEAST_SHARE_NANOSECONDS * crew.size() as f64 { crew.alone() } else { crew }
}

/// Every member's rows, one member after another.
pub async fn join(crew: Crew<'_>, mine: Vec<u32>) -> Vec<u32> {
    if crew.size() == 1 {
        return mine;
    }
    let shares = crew.gather(ByteBuf::from(bytemuck::cast_slice(&mine))).await;
    shares.iter().flat_map(|share| share.as_chunks().0).map(|&row| u32::from_ne_bytes(row)).collect()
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
                let batch = Batch { stage: None, items: 1000, nanoseconds: 1e5 };
                let mut work = |items: Range<usize>, bytes: &mut Vec<u8>| {
                    // A slow member leaves pieces for the others.
                    if crew.rank() == 1 {
                        std::thread::sleep(std::time::Duration::from_millis(10));
                    }
                    items.filter(|item| item % 30 < 7).for_each(|item| write_numbers(bytes, &[item as f64]));
                };
                batch.run(crew, &mut work, &mut |_, bytes| taken.extend(read_numbers(bytes))).await;
                taken
            });
            assert!(taken.into_iter().eq((0..1000).filter(|item| item % 30 < 7).map(f64::from)));
        }
    }
}
