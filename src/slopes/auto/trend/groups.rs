//! Proposes terms in three or more inputs that no smaller group of them would lead to.

use super::factor::{Factor, Feature, Shape};
use super::propose::{MOST_INPUTS_IN_GROUPS, Market, Proposal};
use crate::slopes::auto::algebra::{dot, product};

const SIZES: std::ops::RangeInclusive<usize> = 3..=6;
const MOST_INPUTS_IN_DIAGONALS: usize = 7;
const MOST_ROWS: usize = 1500;

impl Market<'_> {
    /// How many diagonals the inputs have, if they are worth trying. A wave across many inputs averages out
    /// along any few.
    pub fn diagonals(&self) -> usize {
        let inputs = self.pursuit().sample.numbers().count();
        if (3..=MOST_INPUTS_IN_DIAGONALS).contains(&inputs) { 1 << (inputs - 1) } else { 0 }
    }

    /// The best factor along the diagonal that has a bit of `flips` for each input that it goes against.
    pub fn along_diagonal(&self, flips: usize) -> Option<Proposal> {
        let weight = |(at, column): (usize, usize)| (Feature::Input(column), [1.0, -1.0][flips >> at & 1]);
        self.along(self.pursuit().sample.numbers().enumerate().map(weight).collect())
    }

    /// The product that is most like the residuals, if there are few enough inputs to try them all.
    pub async fn in_groups(&self) -> Option<Proposal> {
        let pursuit = self.pursuit();
        let sample = pursuit.sample;
        let numbers: Vec<_> = sample.numbers().collect();
        if numbers.len() > MOST_INPUTS_IN_GROUPS {
            return None;
        }
        let rows = sample.len().min(MOST_ROWS);
        let mut best = (0.0, Vec::new());
        let mut pending = vec![(Vec::new(), pursuit.roots[..rows].to_vec())];
        while let Some((group, values)) = pending.pop() {
            if SIZES.contains(&group.len()) {
                let gain = dot(&values, &pursuit.regression.residuals).powi(2) / dot(&values, &values);
                if gain > best.0 {
                    best = (gain, group.clone());
                }
            } else {
                pursuit.crew.breathe().await;
            }
            let later =
                numbers.iter().filter(|&column| group.len() < *SIZES.end() && group.last() < Some(column));
            for &column in later {
                pending.push((
                    [&group[..], &[column]].concat(),
                    product(&values, &sample.columns[column].values),
                ));
            }
        }
        let factors: Vec<_> =
            best.1.into_iter().map(|column| Factor::on(column, Shape::Polynomial(1))).collect();
        (!factors.is_empty()).then(|| self.proposal(factors, best.0 * sample.len() as f64 / rows as f64))
    }
}
