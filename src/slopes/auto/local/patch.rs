//! One local polynomial, fitted to the sites nearest an anchor.
//!
//! The monomials are in order of degree, so one factorization gives the fit of every degree, and the
//! leave-one-out error that chooses between them.

use super::sites::{Metric, Sites};
use crate::slopes::auto::algebra::{Cholesky, add_scaled, dot};
use crate::slopes::auto::trend::ROUNDING;
use crate::slopes::neighbors::Search;
use serde::{Deserialize, Serialize};

/// A monomial is passed over if the simpler ones leave less than this share of its square.
const DEPENDENT: f64 = 1e-7;
/// A degree is tried only with this many sites for each coefficient.
const SITES_PER_COEFFICIENT: f64 = 1.5;

/// What a coefficient costs beyond its leave-one-out error, in sites.
const COEFFICIENT_COST: f64 = 0.2;
/// A candidate that is behind the best by this much χ² gets no share.
const TEMPER: f64 = 24.0;

/// What a patch's polynomial is added to.
#[derive(Clone, Copy, PartialEq)]
pub enum Base {
    Nothing,
    Trend,
}

#[derive(Serialize, Deserialize)]
pub struct Patch {
    pub anchor: usize,
    pub radius: f64,
    /// How much of the trend the polynomial is added to, from 0 to 1.
    pub trend_share: f64,
    /// Of the first monomials, in the offset from the anchor over the radius.
    pub coefficients: Vec<f64>,
    /// The mean squared leave-one-out error.
    pub error: f64,
    /// By coordinate, the standard error of the slope at the anchor: the patch's own, and the share of the
    /// trend's that it inherits where it leaves the slope to the trend.
    pub slope_errors: Vec<[f64; 2]>,
}

pub struct Monomials {
    /// Each monomial after the constant is an earlier one times a coordinate.
    steps: Vec<(usize, usize)>,
    /// How many there are up to each degree.
    pub counts: Vec<usize>,
}

impl Monomials {
    pub fn new(dims: usize, degree: usize) -> Self {
        let (mut steps, mut counts, mut from) = (vec![(0, 0)], vec![1], 0);
        for _ in 0..degree {
            let until = steps.len();
            for parent in from..until {
                steps.extend((steps[parent].1..dims).map(|dim| (parent, dim)));
            }
            from = until;
            counts.push(steps.len());
        }
        Self { steps, counts }
    }

    /// Returns the value of a polynomial, and writes its gradient.
    pub fn evaluate(
        &self,
        coefficients: &[f64],
        offset: &[f64],
        gradient: &mut [f64],
        room: &mut Vec<f64>,
    ) -> f64 {
        // Horner's rule on the tree of monomials: each one gathers all that it is a factor of.
        let count = coefficients.len();
        room.clear();
        room.extend_from_slice(coefficients);
        room.resize(2 * count + 1, 1.0);
        let (gathered, values) = room.split_at_mut(count);
        for (index, &(parent, dim)) in self.steps[..count].iter().enumerate().skip(1) {
            values[index] = values[parent] * offset[dim];
        }
        gradient.fill(0.0);
        for (index, &(parent, dim)) in self.steps[..count].iter().enumerate().skip(1).rev() {
            gradient[dim] += gathered[index] * values[parent];
            gathered[parent] += gathered[index] * offset[dim];
        }
        gathered.first().copied().unwrap_or(0.0)
    }
}

/// One way to fit a patch, and how well it predicts each member that is left out.
struct Candidate {
    base: Base,
    coefficients: usize,
    misses: Vec<f64>,
    /// The weighted sum of the squared errors.
    total: f64,
}

/// Fits patches of one size.
pub struct Fitter<'a> {
    sites: &'a Sites,
    monomials: &'a Monomials,
    search: Search<'a>,
    /// The rest describe the last patch. Members are nearest first.
    pub members: Vec<usize>,
    pub weights: Vec<f64>,
    candidates: Vec<Candidate>,
    columns: Vec<Vec<f64>>,
}

impl<'a> Fitter<'a> {
    pub fn new(sites: &'a Sites, monomials: &'a Monomials, size: usize) -> Self {
        let (members, weights, candidates) = Default::default();
        let columns = vec![Vec::new(); monomials.steps.len()];
        Self { sites, monomials, search: sites.index.search(size), members, weights, candidates, columns }
    }

    pub fn fit(&mut self, anchor: usize) -> Patch {
        let radius = self.gather(anchor);
        let (sites, size) = (&self.sites.sites, self.members.len());
        let affordable = self
            .monomials
            .counts
            .iter()
            .filter(|&&count| SITES_PER_COEFFICIENT * count as f64 <= size as f64);
        let count = affordable.max().copied().unwrap_or(0);
        let roots: Vec<_> = self.weights.iter().map(|weight| weight.sqrt()).collect();
        let factor = self.orthonormalize(anchor, radius, &roots, count);

        let dims = self.sites.metric.numbers.len();
        let spans_all = count > dims && (1..=dims).all(|linear| !factor.is_dependent(linear));
        let bases = [Base::Nothing, Base::Trend];
        let weighted = |base| {
            self.members
                .iter()
                .zip(&roots)
                .map(|(&site, root)| root * sites[site].means[base as usize])
                .collect()
        };
        let mut residuals: [Vec<f64>; 2] = bases.map(weighted);
        let mut coordinates = [Vec::new(), Vec::new()];
        let mut leverages = vec![0.0; size];
        self.candidates.clear();
        self.consider(Base::Trend, 0, &residuals[Base::Trend as usize], &roots, &leverages);
        for monomial in 0..count {
            let column = &self.columns[monomial];
            leverages.iter_mut().zip(column).for_each(|(leverage, value)| *leverage += value * value);
            for (residuals, coordinates) in residuals.iter_mut().zip(&mut coordinates) {
                coordinates.push(dot(column, residuals));
                add_scaled(residuals, -coordinates[monomial], column);
            }
            if self.monomials.counts.contains(&(monomial + 1)) {
                // Without the trend, a patch must be able to find every slope itself.
                for base in
                    bases.into_iter().filter(|&base| base == Base::Trend || (spans_all && monomial > 0))
                {
                    self.consider(base, monomial + 1, &residuals[base as usize], &roots, &leverages);
                }
            }
        }

        let mass: f64 = self.weights.iter().sum();
        let inverse_roots: Vec<_> =
            (1..count.min(dims + 1)).map(|linear| factor.inverse_root(linear)).collect();
        let (coefficients, slope_errors) = (Vec::new(), vec![[0.0; 2]; dims]);
        let mut patch =
            Patch { anchor, radius, trend_share: 0.0, coefficients, error: ROUNDING, slope_errors };
        for (candidate, share) in self.shares(|candidate| candidate.total) {
            let (used, error) = (candidate.coefficients, candidate.total / mass + ROUNDING);
            patch.coefficients.resize(patch.coefficients.len().max(used), 0.0);
            add_scaled(&mut patch.coefficients, share, &coordinates[candidate.base as usize][..used]);
            patch.trend_share += share * f64::from(candidate.base == Base::Trend);
            patch.error += share * error;
            for (dim, [own, inherited]) in patch.slope_errors.iter_mut().enumerate() {
                if dim + 1 < used && !factor.is_dependent(dim + 1) {
                    let root = &inverse_roots[dim][..used];
                    *own += share * (error * dot(root, root)).sqrt() / radius;
                } else {
                    *inherited += share;
                }
            }
        }
        factor.backward(&mut patch.coefficients);
        patch
    }

    /// A member's squared error in a patch that was chosen and fitted without it, and in the trend alone.
    pub fn held_out_errors(&self, member: usize) -> [f64; 2] {
        let scatter = |base: Base| self.sites.sites[self.members[member]].scatter[base as usize];
        let error = |candidate: &Candidate| candidate.misses[member].powi(2) + scatter(candidate.base);
        let (mut miss, mut unexplained) = (0.0, 0.0);
        for (candidate, share) in
            self.shares(|candidate| candidate.total - self.weights[member] * error(candidate))
        {
            miss += share * candidate.misses[member];
            unexplained += share * scatter(candidate.base);
        }
        [miss * miss + unexplained, error(&self.candidates[0])]
    }

    /// Finds the members and their weights, and returns the patch's radius.
    pub fn gather(&mut self, anchor: usize) -> f64 {
        let near = self.search.nearest(self.sites.place(anchor));
        let near = &near[..near.partition_point(|other| Metric::is_same_cell(other.distance_squared()))];
        let reach = f64::from(near[near.len() - 1].distance_squared()).max(1e-18);
        self.members.clear();
        self.members.extend(near.iter().map(|other| other.row()));
        self.weights.clear();
        self.weights.extend(near.iter().map(|other| {
            let closeness = 1.0 - 0.7 * f64::from(other.distance_squared()) / reach;
            closeness * closeness * self.sites.sites[other.row()].count
        }));
        reach.sqrt()
    }

    fn orthonormalize(&mut self, anchor: usize, radius: f64, roots: &[f64], count: usize) -> Cholesky {
        let center = self.sites.place(anchor);
        let offset = |dim: usize| {
            self.members.iter().map(|&site| (self.sites.place(site)[dim] - center[dim]) / radius).collect()
        };
        let offsets: Vec<Vec<f64>> = (0..self.sites.metric.numbers.len()).map(offset).collect();
        let (mut factor, mut products) = (Cholesky::default(), Vec::new());
        for (monomial, &(parent, dim)) in self.monomials.steps[..count].iter().enumerate() {
            let (earlier, rest) = self.columns.split_at_mut(monomial);
            rest[0].clear();
            match earlier.get(parent) {
                Some(parent) => {
                    rest[0].extend(parent.iter().zip(&offsets[dim]).map(|(value, offset)| value * offset))
                }
                None => rest[0].extend(roots),
            }
            products.clear();
            products
                .extend(self.columns[..=monomial].iter().map(|other| dot(other, &self.columns[monomial])));
            factor.push(&products, DEPENDENT);
        }
        (0..count).for_each(|monomial| factor.orthonormalize(&mut self.columns, monomial));
        factor
    }

    fn consider(
        &mut self,
        base: Base,
        coefficients: usize,
        residuals: &[f64],
        roots: &[f64],
        leverages: &[f64],
    ) {
        let (mut misses, mut total) = (Vec::with_capacity(residuals.len()), 0.0);
        for (member, &site) in self.members.iter().enumerate() {
            let site = &self.sites.sites[site];
            let miss = match 1.0 - leverages[member] {
                // A member that alone fixes a coefficient has no residual, and can't be predicted either.
                ..1e-6 => site.means[Base::Trend as usize] * site.optimism,
                slack if base == Base::Trend => residuals[member] * site.optimism / (roots[member] * slack),
                slack => residuals[member] / (roots[member] * slack),
            };
            total += self.weights[member] * (miss * miss + site.scatter[base as usize]);
            misses.push(miss);
        }
        self.candidates.push(Candidate { base, coefficients, total, misses });
    }

    /// Candidates that predict about equally well are averaged, as their errors partly cancel. Among many
    /// one wins by luck, so each coefficient costs a little.
    fn shares(&self, total: impl Fn(&Candidate) -> f64) -> Vec<(&Candidate, f64)> {
        let size = self.members.len() as f64;
        let cost = |candidate: &Candidate| {
            (total(candidate).max(0.0) + ROUNDING * size)
                * (size + COEFFICIENT_COST * candidate.coefficients as f64)
        };
        let mut shares: Vec<_> =
            self.candidates.iter().map(|candidate| (candidate, cost(candidate))).collect();
        let least = shares.iter().fold(f64::MAX, |least, &(_, cost)| least.min(cost));

        shares
            .iter_mut()
            .for_each(|(_, share)| *share = (1.0 - (*share / least - 1.0) * size / TEMPER).max(0.0).powi(2));
        shares.retain(|&(_, share)| share > 0.0);
        let sum: f64 = shares.iter().map(|(_, share)| share).sum();
        shares.iter_mut().for_each(|(_, share)| *share /= sum);
        shares
    }
}
