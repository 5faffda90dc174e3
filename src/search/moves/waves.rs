//! Finds the frequency of a sine that would explain the residual, which no descent from a guess could.
//!
//! Rows are binned by the sine's argument, so one periodogram costs the same for any number of rows.

use super::inventor::Inventor;
use crate::formula::Op;
use crate::search::fitting::lanes::{self, Columns};
use crate::search::pool::Term;
use std::f32::consts::TAU;

const BINS: usize = 80;
const FREQUENCIES: usize = 60;

pub struct Waves {
    /// A cosine and a sine over the bins for each frequency.
    table: Columns,
    bins: Vec<u8>,
}

/// Radians over the argument's whole range.
fn frequency(index: usize) -> f32 {
    TAU * (0.7 + 0.3 * index as f32)
}

impl Default for Waves {
    fn default() -> Self {
        let mut table = Columns::default();
        table.reset(BINS, 0);
        for index in 0..FREQUENCIES {
            let angles: Vec<_> =
                (0..BINS).map(|bin| frequency(index) * (bin as f32 + 0.5) / BINS as f32).collect();
            for op in [Op::Cos, Op::Sin] {
                op.values_f32(&angles, &angles, table.push().1);
            }
        }
        Self { table, bins: Vec::new() }
    }
}

impl Waves {
    /// The best wave in a random argument, perhaps times a carrier. `pulls` are the residuals times `gains`.
    pub fn invent(&mut self, inventor: &mut Inventor, pulls: &[f32], gains: &[f32]) -> Option<Term> {
        let (a, b) = (inventor.operand(), inventor.operand());
        let argument = argument(inventor, a, b)?;
        let Inventor { pool, random, .. } = inventor;
        let spread = pool.spread(argument)?;
        let width = spread.width();
        let bin = |&value: &f32| (((value - spread.low) * (BINS as f32 / width)) as u8).min(BINS as u8 - 1);
        self.bins.clear();
        self.bins.extend(pool.values[argument].iter().map(bin));

        let (mut most, mut best, mut scratch) = (0.0, None, vec![0.0; pulls.len()]);
        for carrier in [None, Some(random.pick(&[a, b]))] {
            let carried = |out: &mut [f32], column: &[f32]| match carrier {
                Some(carrier) => lanes::multiply(out, column, &pool.values[carrier]),
                None => out.copy_from_slice(column),
            };
            carried(&mut scratch, gains);
            let square = lanes::dot(&scratch, &scratch);
            carried(&mut scratch, pulls);
            let (mut sums, mut parts) = ([0.0; BINS], [0.0; 2 * FREQUENCIES]);
            self.bins.iter().zip(&scratch).for_each(|(&bin, pull)| sums[usize::from(bin)] += pull);
            lanes::dots(&sums, self.table.from(0), &mut parts);
            for (index, &[cosine, sine]) in parts.as_chunks().0.iter().enumerate() {
                let power = (cosine * cosine + sine * sine) / square;
                if power > most {
                    (most, best) = (power, Some((carrier, index, cosine, sine)));
                }
            }
            pool.spend(15);
            pool.work += (BINS * FREQUENCIES * 2) as u64;
        }
        let (carrier, index, cosine, sine) = best?;
        let rate = frequency(index) / width;
        let angle = pool.affine(argument, rate, libm::atan2f(cosine, sine) - rate * spread.low);
        let wave = pool.call(Op::Sin, angle)?;
        carrier.map_or(Some(wave), |carrier| pool.join(Op::Mul, wave, carrier))
    }
}

fn argument(inventor: &mut Inventor, mut a: Term, mut b: Term) -> Option<Term> {
    match inventor.random.below(15) {
        0..3 => Some(a),
        13 | 14 => {
            for term in [&mut a, &mut b] {
                let center = inventor.pool.values[*term][inventor.random.below(inventor.rows)];
                *term = inventor.pool.affine(*term, 1.0, -center.round());
            }
            inventor.pool.join(Op::Mul, a, b)
        }
        10 => {
            let (product, third) = (inventor.pool.join(Op::Mul, a, b)?, inventor.operand());
            inventor.pool.join(inventor.random.pick(&[Op::Mul, Op::Div, Op::Div]), product, third)
        }
        3..6 => {
            inventor.pool.join(inventor.random.pick(&[Op::Add, Op::Sub, Op::Mul, Op::Mul, Op::Div]), a, b)
        }
        6 | 7 => inventor.blend(a, b),
        8 | 9 => {
            if inventor.random.chance(0.4) {
                for term in [&mut a, &mut b] {
                    let spread = inventor.pool.spread(*term)?;
                    let center = spread.mean + spread.deviation * inventor.random.between(-0.4, 0.4);
                    *term = inventor.pool.affine(*term, 1.0, -center);
                }
            }
            let squared = inventor.squared_distance(a, b)?;
            inventor.pool.call(Op::Sqrt, squared).or(Some(squared))
        }
        _ => inventor.bare(),
    }
}
