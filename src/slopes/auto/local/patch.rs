//! One local polynomial, fitted to the sites nearest an anchor.
//!
//! The monomials are in order of degree, so one factorization gives the fit of every degree, and the
//! leave-one-out error that chooses between them.

use super::monomials::Monomials;
use super::sites::{Metric, Site, Sites};
use crate::slopes::auto::algebra::{Cholesky, add_mix, add_scaled, dot, product};
use crate::slopes::auto::trend::ROUNDING;
use crate::slopes::batch::write_numbers;
use crate::slopes::neighbors::Search;

/// A monomial is passed over if the simpler ones leave less than this share of its square.
const DEPENDENT: f64 = 1e-7;
/// A degree is tried only with this many sites for each coefficient.
const SITES_PER_COEFFICIENT: f64 = 1.5;
/// The farthest member weighs (1 − this)² as much as the anchor.
const TAPER: f64 = 0.7;
/// A member with less slack than this, which is 1 less its leverage, alone fixes a coefficient.
const NO_SLACK: f64 = 1e-6;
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

const BASES: [Base; 2] = [Base::Nothing, Base::Trend];

pub struct Patch {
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

impl Patch {
    pub fn write(&self, bytes: &mut Vec<u8>) {
        let Self { radius, trend_share, coefficients, error, slope_errors } = self;
        let [count, dims] = [coefficients.len(), slope_errors.len()].map(|length| length as f64);
        for numbers in
            [&[*radius, *trend_share, *error, count, dims], &coefficients[..], slope_errors.as_flattened()]
        {
            write_numbers(bytes, numbers);
        }
    }

    pub fn read(numbers: &mut dyn Iterator<Item = f64>) -> Self {
        let mut next = || numbers.next().expect("a whole patch was written");
        let [radius, trend_share, error, count, dims] = [(); 5].map(|()| next());
        let coefficients = (0..count as usize).map(|_| next()).collect();
        let slope_errors = (0..dims as usize).map(|_| [next(), next()]).collect();
        Self { radius, trend_share, coefficients, error, slope_errors }
    }
}

/// One way to fit a patch.
struct Candidate {
    base: Base,
    coefficients: usize,
    /// The weighted sum of the squared errors of the members, each left out in turn.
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
    /// The first is the trend alone.
    candidates: Vec<Candidate>,
    /// For one candidate after another, its error at each member when that is left out.
    misses: Vec<f64>,
    /// The weighted monomials, made orthonormal.
    columns: Vec<Vec<f64>>,
}

impl<'a> Fitter<'a> {
    pub fn new(sites: &'a Sites, monomials: &'a Monomials, size: usize) -> Self {
        let (members, weights, candidates, misses) = Default::default();
        let (search, columns) = (sites.index.search(size), vec![Vec::new(); monomials.len()]);
        Self { sites, monomials, search, members, weights, candidates, misses, columns }
    }

    /// Roughly how long a patch takes to fit.
    pub fn nanoseconds(monomials: &Monomials, size: usize) -> f64 {
        let coefficients = monomials.len().min(size) as f64;
        3000.0 + size as f64 * (100.0 + coefficients * coefficients / 5.0)
    }

    #[inline(never)]
    pub fn fit(&mut self, anchor: usize) -> Patch {
        let radius = self.gather(anchor);
        let is_affordable =
            |&&count: &&usize| SITES_PER_COEFFICIENT * count as f64 <= self.members.len() as f64;
        let count = self.monomials.counts.iter().rfind(is_affordable).copied().unwrap_or(0);
        let roots: Vec<_> = self.weights.iter().map(|weight| weight.sqrt()).collect();
        let factor = self.orthonormalize(anchor, radius, &roots, count);
        let dims = self.sites.metric.numbers.len();
        let spans_all = count > dims && (1..=dims).all(|linear| !factor.is_dependent(linear));
        let coordinates = self.try_each_degree(&roots, count, spans_all);

        let mass: f64 = self.weights.iter().sum();
        let inverse_roots: Vec<_> =
            (1..count.min(dims + 1)).map(|linear| factor.inverse_root(linear)).collect();
        let (coefficients, slope_errors) = (Vec::new(), vec![[0.0; 2]; dims]);
        let mut patch = Patch { radius, trend_share: 0.0, coefficients, error: ROUNDING, slope_errors };
        for (index, share) in self.shares(&|index| self.candidates[index].total) {
            let Candidate { base, coefficients: used, total } = self.candidates[index];
            let error = total / mass + ROUNDING;
            patch.coefficients.resize(patch.coefficients.len().max(used), 0.0);
            add_scaled(&mut patch.coefficients, share, &coordinates[base as usize][..used]);
            patch.trend_share += share * f64::from(base == Base::Trend);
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

    /// Lists the candidates of up to `count` coefficients. Returns, for each base, the fit's coordinates along
    /// the columns.
    fn try_each_degree(&mut self, roots: &[f64], count: usize, spans_all: bool) -> [Vec<f64>; 2] {
        let of_members = |value: &dyn Fn(&Site) -> f64| -> Vec<f64> {
            self.members.iter().map(|&site| value(&self.sites.sites[site])).collect()
        };
        let optimism = of_members(&|site| site.optimism);
        let means = BASES.map(|base| of_members(&|site| site.means[base as usize]));
        let scatter = BASES.map(|base| dot(&self.weights, &of_members(&|site| site.scatter[base as usize])));
        let trend_misses = product(&means[Base::Trend as usize], &optimism);
        let mut residuals = means.map(|means| product(&means, roots));
        let mut coordinates = [Vec::new(), Vec::new()];
        let mut slacks = vec![1.0; roots.len()];
        self.candidates.clear();
        self.misses.clear();

        let mut consider = |base: Base, coefficients: usize, misses: &[f64]| {
            let total = dot(&product(misses, &self.weights), misses) + scatter[base as usize];
            self.candidates.push(Candidate { base, coefficients, total });
            self.misses.extend(misses);
        };
        consider(Base::Trend, 0, &trend_misses);
        let mut done = 0;
        for &used in self.monomials.counts.iter().take_while(|&&used| used <= count) {
            let columns = &self.columns[done..used];
            for column in columns {
                slacks.iter_mut().zip(column).for_each(|(slack, value)| *slack -= value * value);
            }
            let inflations: Vec<_> =
                slacks.iter().zip(roots).map(|(slack, root)| 1.0 / (slack * root)).collect();
            for base in BASES {
                let (residuals, coordinates) =
                    (&mut residuals[base as usize], &mut coordinates[base as usize]);
                coordinates.extend(columns.iter().map(|column| dot(column, residuals)));
                add_mix(residuals, -1.0, &coordinates[done..], &|at| &columns[at]);
                // Without the trend, a patch must be able to find every slope itself.
                if base == Base::Nothing && !(spans_all && used > 1) {
                    continue;
                }
                let mut misses = product(residuals, &inflations);
                if base == Base::Trend {
                    misses = product(&misses, &optimism);
                }
                // A member with no slack has no residual, and can't be predicted either.
                for member in (0..slacks.len()).filter(|&member| slacks[member] < NO_SLACK) {
                    misses[member] = trend_misses[member];
                }
                consider(base, used, &misses);
            }
            done = used;
        }
        coordinates
    }

    /// A member's squared error in a patch that was chosen and fitted without it, and in the trend alone.
    pub fn held_out_errors(&self, member: usize) -> [f64; 2] {
        let site = &self.sites.sites[self.members[member]];
        let scatter = |index: usize| site.scatter[self.candidates[index].base as usize];
        let miss = |index: usize| self.misses[index * self.members.len() + member];
        let error = |index: usize| miss(index) * miss(index) + scatter(index);
        let (mut blend, mut unexplained) = (0.0, 0.0);
        let without_it = |index: usize| self.candidates[index].total - self.weights[member] * error(index);
        for (index, share) in self.shares(&without_it) {
            blend += share * miss(index);
            unexplained += share * scatter(index);
        }
        [blend * blend + unexplained, error(0)]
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
            let closeness = 1.0 - TAPER * f64::from(other.distance_squared()) / reach;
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
            let start = products.len();
            for other in &self.columns[..=monomial] {
                let known = products.get(self.monomials.first_alike[products.len()]).copied();
                products.push(known.unwrap_or_else(|| dot(other, &self.columns[monomial])));
            }
            factor.push(&products[start..], DEPENDENT);
        }
        (0..count).for_each(|monomial| factor.orthonormalize(&mut self.columns, monomial));
        factor
    }

    /// Candidates that predict about equally well are averaged, as their errors partly cancel. Among many
    /// one wins by luck, so each coefficient costs a little.
    fn shares(&self, total: &dyn Fn(usize) -> f64) -> Vec<(usize, f64)> {
        let size = self.members.len() as f64;
        let cost = |index: usize| {
            let coefficients = self.candidates[index].coefficients as f64;
            (total(index).max(0.0) + ROUNDING * size) * (size + COEFFICIENT_COST * coefficients)
        };
        let mut shares: Vec<_> = (0..self.candidates.len()).map(|index| (index, cost(index))).collect();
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
