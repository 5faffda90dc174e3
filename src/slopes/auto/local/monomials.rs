//! The monomials of a few coordinates, in order of degree.

use rustc_hash::FxHashMap;

/// Enough for each of eight coordinates to have a power of up to 255.
const BITS_PER_POWER: usize = 8;

pub struct Monomials {
    /// Each monomial after the constant is an earlier one times a coordinate.
    pub steps: Vec<(usize, usize)>,
    /// How many there are up to each degree.
    pub counts: Vec<usize>,
    /// For each monomial times each one up to itself, the first such pair that has the same product. Most
    /// sums of products then needn't be computed.
    pub first_alike: Vec<usize>,
}

impl Monomials {
    pub fn new(dims: usize, degree: usize) -> Self {
        let (mut steps, mut powers, mut counts, mut from) = (vec![(0, 0)], vec![0_u64], vec![1], 0);
        for _ in 0..degree {
            let until = steps.len();
            for parent in from..until {
                for dim in steps[parent].1..dims {
                    steps.push((parent, dim));
                    powers.push(powers[parent] + (1 << (BITS_PER_POWER * dim)));
                }
            }
            from = until;
            counts.push(steps.len());
        }
        let (mut firsts, mut first_alike) = (FxHashMap::default(), Vec::new());
        for (index, power) in powers.iter().enumerate() {
            for other in &powers[..=index] {
                first_alike.push(*firsts.entry(power + other).or_insert(first_alike.len()));
            }
        }
        Self { steps, counts, first_alike }
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Returns the value of a polynomial, and writes its gradient. `room` holds two numbers for each monomial.
    pub fn evaluate(
        &self,
        coefficients: &[f64],
        offset: &[f64],
        gradient: &mut [f64],
        room: &mut [f64],
    ) -> f64 {
        // Horner's rule on the tree of monomials: each one gathers all that it is a factor of.
        let steps = self.steps[..coefficients.len()].iter().enumerate().skip(1);
        let (gathered, values) = room.split_at_mut(coefficients.len());
        gathered.copy_from_slice(coefficients);
        values[0] = 1.0;
        for (index, &(parent, dim)) in steps.clone() {
            values[index] = values[parent] * offset[dim];
        }
        gradient.fill(0.0);
        for (index, &(parent, dim)) in steps.rev() {
            gradient[dim] += gathered[index] * values[parent];
            gathered[parent] += gathered[index] * offset[dim];
        }
        gathered.first().copied().unwrap_or(0.0)
    }
}
