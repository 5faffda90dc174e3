//! Proposes a plain product of three or more inputs, which no smaller group of them would lead to.

use super::factor::{Factor, Shape};
use super::propose::{MOST_INPUTS_IN_GROUPS, Market, Proposal};
use crate::slopes::auto::algebra::{dot, product};

const SIZES: std::ops::RangeInclusive<usize> = 3..=6;
const MOST_ROWS: usize = 1500;

impl Market<'_> {
    /// The product that is most like the residuals, if there are few enough inputs to try them all.
    pub async fn in_groups(&self) -> Option<Proposal> {
        let pursuit = self.pursuit();
        let sample = pursuit.sample;
        let numbers: Vec<_> = sample.varying().filter(|&column| sample.columns[column].is_number()).collect();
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
