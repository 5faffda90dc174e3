//! Finds a few columns, among tens of thousands, whose combination matches a target.
//!
//! Each try adds the column that helps most until it has too many, then drops those that help least. A
//! wrong early choice is thus undone once the right columns are in. The next try starts from part of the
//! best set so far.

use crate::search::fitting::lanes::{self, Columns};
use crate::search::fitting::{Bowl, Pin};
use crate::search::random::Random;
use nalgebra::{DMatrix, DVector};

/// The share of the target's square at which a match is exact in single precision.
const EXACT: f64 = 1e-11;
const MOST_TERMS: usize = 16;

/// A column, from the first list or from the second.
#[derive(Clone, Copy, PartialEq)]
pub struct Pick {
    pub list: usize,
    pub column: usize,
}

/// The first columns of the dictionary, each multiplied by the same row factors.
#[derive(Clone)]
struct List {
    factors: Vec<f32>,
    /// By column: its square, and what the basis leaves of that.
    squares: Vec<f32>,
    left: Vec<f32>,
}

/// An orthonormal basis of the columns in use, and what it leaves of the target.
#[derive(Clone)]
struct State {
    lists: Vec<List>,
    basis: Vec<DVector<f64>>,
    residual: DVector<f64>,
    picks: Vec<Pick>,
}

pub struct Pursuit {
    /// Columns that are always used, and cost nothing.
    given: Vec<DVector<f64>>,
    target: DVector<f64>,
    start: State,
    pub best: Match,
    products: Vec<f32>,
}

#[derive(Clone)]
pub struct Match {
    pub given_weights: Vec<f64>,
    pub picks: Vec<(Pick, f64)>,
    pub exact: bool,
    /// In nats, with the picks' complexity.
    pub merit: f64,
}

/// The columns, and the nats that each costs to use. Those never fall along the list.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    pub columns: &'a Columns,
    pub prices: &'a [f32],
}

fn vector(column: &[f32], factors: &[f32]) -> DVector<f64> {
    DVector::from_fn(column.len(), |row, _| f64::from(column[row]) * f64::from(factors[row]))
}

impl Pursuit {
    /// Rows count in proportion to `scales`. Each list is its row factors and its length.
    pub fn new(
        offer: Offer,
        target: &[f32],
        scales: &[f32],
        given: &[Vec<f32>],
        lists: &[(&[f32], usize)],
        work: &mut u64,
    ) -> Self {
        let list = |&(factors, length): &(&[f32], usize)| {
            let (factors, mut scaled): (Vec<_>, _) =
                (factors.iter().zip(scales).map(|(a, b)| a * b).collect(), scales.to_vec());
            let square = |column| {
                lanes::multiply(&mut scaled, &offer.columns[column], &factors);
                lanes::dot(&scaled, &scaled)
            };
            let squares: Vec<_> = (0..length.min(offer.prices.len())).map(square).collect();
            *work += (squares.len() * 2 * scales.len()) as u64;
            List { factors, left: squares.clone(), squares }
        };
        let target = vector(target, scales);
        let start = State {
            lists: lists.iter().map(list).collect(),
            basis: Vec::new(),
            residual: target.clone(),
            picks: Vec::new(),
        };
        let given: Vec<_> = given.iter().map(|column| vector(column, scales)).collect();
        let best = Match { given_weights: Vec::new(), picks: Vec::new(), exact: false, merit: f64::INFINITY };
        let mut pursuit = Self { given, target, start, best, products: Vec::new() };
        for column in &pursuit.given {
            pursuit.start.include(column.clone(), offer, &mut pursuit.products, work);
        }
        pursuit
    }

    /// Makes one try, and keeps the result if it is the best so far.
    pub fn attempt(&mut self, offer: Offer, random: &mut Random, work: &mut u64) {
        let mut state = self.start.clone();
        let mut kept: Vec<_> = self.best.picks.iter().map(|&(pick, _)| pick).collect();
        let count = random.below(kept.len().max(1));
        random.keep(&mut kept, count);
        for pick in kept {
            state.take(pick, offer, &mut self.products, work);
        }
        let first = self.best.merit == f64::INFINITY;
        let most = if first { 13 } else { (count + random.pick(&[2, 3, 4, 6, 12])).min(MOST_TERMS) };
        let thrift = if first { 1.0 } else { random.log_between(0.3, 3.0) };
        for turn in count..most {
            if state.residual.norm_squared() < EXACT * self.target.norm_squared() {
                break;
            }
            let leaders = state.leaders(offer, thrift, &mut self.products, work);
            if leaders.is_empty() {
                break;
            }
            let rank = if turn == count && !first { random.below(leaders.len()) } else { 0 };
            state.take(leaders[rank].1, offer, &mut self.products, work);
        }
        *work += 30_000 + 600 * state.basis.len().pow(2) as u64;
        if let Some(found) = self.thin(&state, offer).filter(|found| found.merit < self.best.merit) {
            self.best = found;
        }
    }

    /// The best set met while dropping the picks one by one.
    fn thin(&self, state: &State, offer: Offer) -> Option<Match> {
        let picked = state.picks.iter().map(|&pick| state.column(pick, offer));
        let design = DMatrix::from_columns(&self.given.iter().cloned().chain(picked).collect::<Vec<_>>());
        let mut gram = design.tr_mul(&design);
        (0..gram.nrows())
            .for_each(|index| gram[(index, index)] = gram[(index, index)] * (1.0 + 1e-14) + 1e-60);
        let gram = gram.cholesky()?;
        let weights = gram.solve(&design.tr_mul(&self.target));
        let mut loss = (&self.target - &design * &weights).norm_squared();
        let mut bowl = Bowl::new(weights.as_slice().to_vec(), gram.inverse());
        let (floor, given) = (EXACT * self.target.norm_squared(), self.given.len());
        let nats = |loss: f64| (self.target.len() - given) as f64 / 2.0 * libm::log(loss.max(floor));
        let price = |index: usize| f64::from(offer.prices[state.picks[index].column]);
        let pin = |index: usize| Pin { constant: given + index, value: 0.0, times: None };
        let (mut kept, mut best): (Vec<_>, Option<Match>) = ((0..state.picks.len()).collect(), None);
        loop {
            // A long sum of any columns fits well, so each further one has to earn more.
            let merit = nats(loss)
                + kept.iter().map(|&index| price(index)).sum::<f64>()
                + 4.0 * kept.len().pow(2) as f64;
            let merit = merit - if loss <= floor { 1e3 } else { 0.0 };
            if best.as_ref().is_none_or(|best| merit < best.merit) {
                let picks =
                    kept.iter().map(|&index| (state.picks[index], bowl.constants[given + index])).collect();
                best = Some(Match {
                    given_weights: bowl.constants[..given].to_vec(),
                    picks,
                    exact: loss <= floor,
                    merit,
                });
            }
            let harm = |&at: &usize| nats(loss + bowl.price(pin(kept[at]))) - price(kept[at]);
            let Some(at) = (0..kept.len()).min_by(|a, b| harm(a).total_cmp(&harm(b))) else { return best };
            let pin = pin(kept.remove(at));
            loss += bowl.price(pin);
            bowl.impose(pin);
        }
    }
}

impl List {
    /// Fills `products` with the dot product of each column with `vector`.
    fn project(&self, vector: &DVector<f64>, offer: Offer, products: &mut Vec<f32>, work: &mut u64) {
        let scaled: Vec<_> =
            vector.iter().zip(&self.factors).map(|(&value, factor)| value as f32 * factor).collect();
        products.resize(self.left.len(), 0.0);
        lanes::dots(&scaled, offer.columns.from(0), products);
        *work += 1000 + (products.len() * scaled.len()) as u64;
    }
}

impl State {
    fn column(&self, pick: Pick, offer: Offer) -> DVector<f64> {
        vector(&offer.columns[pick.column], &self.lists[pick.list].factors)
    }

    fn take(&mut self, pick: Pick, offer: Offer, products: &mut Vec<f32>, work: &mut u64) {
        if self.include(self.column(pick, offer), offer, products, work) {
            self.picks.push(pick);
        }
        self.lists[pick.list].left[pick.column] = 0.0;
    }

    /// Returns whether the column added anything to the basis.
    fn include(
        &mut self,
        mut column: DVector<f64>,
        offer: Offer,
        products: &mut Vec<f32>,
        work: &mut u64,
    ) -> bool {
        let square = column.norm_squared();
        self.basis.iter().for_each(|other| column.axpy(-other.dot(&column), other, 1.0));
        *work += 500 * self.basis.len() as u64;
        let independent = column.norm_squared() > 1e-9 * square;
        if independent {
            column /= column.norm();
            self.residual.axpy(-column.dot(&self.residual), &column, 1.0);
            for list in &mut self.lists {
                list.project(&column, offer, products, work);
                list.left.iter_mut().zip(&*products).for_each(|(left, part)| *left -= part * part);
            }
            self.basis.push(column);
        }
        independent
    }

    /// The columns that would help most for their price, best first.
    fn leaders(
        &self,
        offer: Offer,
        thrift: f32,
        products: &mut Vec<f32>,
        work: &mut u64,
    ) -> Vec<(f32, Pick)> {
        const KEPT: usize = 8;
        let direction = &self.residual / self.residual.norm();
        let half_rows = (direction.len() - self.basis.len()) as f32 / 2.0;
        let mut leaders: Vec<(f32, Pick)> = Vec::with_capacity(KEPT + 1);
        for (index, list) in self.lists.iter().enumerate() {
            list.project(&direction, offer, products, work);
            // The share of the residual that a column has to explain to become a leader.
            let mut needed = 0.0;
            for (column, ((&along, &left), &square)) in
                products.iter().zip(&list.left).zip(&list.squares).enumerate()
            {
                let room = left + 3e-7 * square;
                if along * along > needed * room && left > 1e-6 * square {
                    let price = thrift * offer.prices[column];
                    let merit = half_rows * libm::logf((1.0 - along * along / room).max(1e-5)) + price;
                    leaders.insert(
                        leaders.partition_point(|leader| leader.0 <= merit),
                        (merit, Pick { list: index, column }),
                    );
                    leaders.truncate(KEPT);
                    if let Some(&(worst, _)) = leaders.get(KEPT - 1) {
                        needed = 1.0 - libm::expf((worst - price) / half_rows);
                    }
                    *work += 200;
                }
            }
        }
        leaders
    }
}
