//! Chooses the inputs and the size of the local fits by leave-one-out error, or finds that none would help.

use super::patch::{Fitter, Monomials};
use super::sites::{Field, Metric, Sites};
use crate::crew::Crew;
use crate::table::order::quantile;

/// Past this, no table has enough rows for neighbors to be near.
pub const MOST_DIMS: usize = 8;
const ROWS_FOR_CHOOSING_INPUTS: usize = 4000;
const ROWS_SCORED: usize = 400;
const LARGEST_SIZE: usize = 3000;
/// The gain, in log squared error, that earns a change of metric.
const BETTER: f64 = 0.04;

/// How patches of one size did on rows that they hadn't seen.
pub struct Trial {
    pub size: usize,
    /// Each row's squared error, and the trend's at that row.
    errors: Vec<[f64; 2]>,
    /// Errors count in full up to about this size, and by their log beyond. A few rows at a jump then
    /// can't outvote all the rest.
    tolerance: f64,
    /// The share of patches that did best without the trend.
    independence: f64,
}

pub struct Tuner<'a> {
    pub crew: Crew<'a>,
    pub field: &'a Field,
    /// The least squared error that is worth telling from none.
    pub resolution: f64,
    pub outlook: Outlook,
    /// By input, whether the trend found that it matters.
    pub matters: &'a [bool],
}

/// What is expected of patches before they are tried.
#[derive(Clone, Copy, PartialEq)]
pub enum Outlook {
    /// Many rows repeat their values, so a small gain may come from near copies and say nothing of slopes.
    Doubtful,
    Plain,
    /// The trend is elaborate, or saw only some of the rows. Its errors and the patches' partly cancel.
    Hopeful,
    /// The trend is exact but for a few rows, whose slopes only patches can mend.
    Needed,
}

impl Trial {
    /// The mean gain on the trend in log squared error, and its standard error.
    fn gain(&self, tolerance: f64) -> (f64, f64) {
        let gains = self.errors.iter().map(|[own, trend]| libm::log((trend + tolerance) / (own + tolerance)));
        let (sum, squares) =
            gains.fold((0.0, 0.0), |(sum, squares), gain| (sum + gain, squares + gain * gain));
        let count = self.errors.len() as f64;
        (sum / count, (squares - sum * sum / count).max(0.0).sqrt() / count)
    }

    pub fn replaces_trend(&self) -> bool {
        self.independence > 0.8 && self.helps(3.0, 0.5)
    }

    fn lead_over(&self, other: &Self) -> f64 {
        let tolerance = self.tolerance.min(other.tolerance);
        self.gain(tolerance).0 - other.gain(tolerance).0
    }

    /// Whether the gain is clear of its error by `errors`, and is `least` or more.
    fn helps(&self, errors: f64, least: f64) -> bool {
        let (gain, error) = self.gain(self.tolerance);
        gain > errors * error && gain > least
    }
}

/// The highest degree that is affordable.
pub fn monomials(dims: usize) -> Monomials {
    Monomials::new(dims, [4, 4, 4, 4, 3, 3].get(dims).copied().unwrap_or(2))
}

impl Tuner<'_> {
    /// Improves on the best of `starts` by dropping, adding and shrinking one input at a time. `all` has
    /// every input that may be added.
    pub async fn choose_metric(&self, starts: Vec<Metric>, all: &Metric) -> Option<Metric> {
        let mut best: Option<(Metric, Trial)> = None;
        for metric in starts {
            let trial = self.quick_trial(metric.clone()).await;
            if best.as_ref().is_none_or(|(_, best)| trial.lead_over(best) > BETTER && trial.helps(2.0, 0.0)) {
                best = Some((metric, trial));
            }
        }
        let (mut metric, mut trial) = best?;
        // Without a clear gain, any choice between inputs would be luck.
        if !trial.helps(3.0, 0.15) {
            let hopeless =
                matches!(self.outlook, Outlook::Doubtful | Outlook::Plain) && !trial.helps(1.0, 0.0);
            return (!hopeless).then_some(metric);
        }
        let inputs: Vec<_> = all.inputs().collect();
        for (done, &input) in inputs.iter().rev().enumerate() {
            self.crew.report("Choosing the neighborhoods", done as f64 / inputs.len() as f64);
            let mut changes = Vec::new();
            let mut other = metric.clone();
            if metric.inputs().any(|used| used == input) {
                other.numbers.retain(|&(used, _)| used != input);
                other.categories.retain(|&used| used != input);
                changes.push((other, if self.matters[input] { BETTER / 2.0 } else { -BETTER }));
                if let Some(at) = metric.numbers.iter().position(|&(used, _)| used == input) {
                    let mut shrunk = metric.clone();
                    shrunk.numbers[at].1 *= 0.45;
                    changes.extend((metric.numbers.len() > 1).then_some((shrunk, 3.0 * BETTER)));
                }
            } else {
                other.numbers.extend(all.numbers.iter().filter(|&&(used, _)| used == input));
                other.categories.extend(all.categories.iter().filter(|&&used| used == input));
                changes.push((other, 4.0 * BETTER));
            }
            for (other, margin) in changes {
                if (1..=MOST_DIMS).contains(&other.numbers.len()) {
                    let other_trial = self.quick_trial(other.clone()).await;
                    if other_trial.lead_over(&trial) > margin {
                        (metric, trial) = (other, other_trial);
                        break;
                    }
                }
            }
        }
        Some(metric)
    }

    async fn quick_trial(&self, metric: Metric) -> Trial {
        let monomials = Monomials::new(metric.numbers.len(), 2);
        let sites = Sites::new(self.crew, self.field, ROWS_FOR_CHOOSING_INPUTS, metric).await;
        let size = 8 + 2 * monomials.counts[2];
        let narrow = self.trial(&sites, &monomials, size).await;
        if narrow.helps(3.0, 0.5) {
            return narrow;
        }
        let wide = self.trial(&sites, &monomials, 3 * size).await;
        if wide.lead_over(&narrow) > 0.0 { wide } else { narrow }
    }

    /// The best size, if patches of that size are clearly better than the trend alone.
    pub async fn choose_size(&self, sites: &Sites, monomials: &Monomials) -> Option<Trial> {
        let dims = sites.metric.numbers.len();
        let full_degree = 2 * monomials.counts[monomials.counts.len() - 1];
        let mut size = (3 * monomials.counts[2]).min(full_degree).min(sites.sites.len());
        let mut best = self.trial(sites, monomials, size).await;
        if self.outlook == Outlook::Needed {
            return Some(best);
        }
        // Narrow patches that gain little are mostly following noise.
        if !best.helps(3.0, 0.25) {
            size = (4 * full_degree).min(sites.sites.len());
            best = self.trial(sites, monomials, size).await;
        }
        while size < LARGEST_SIZE.min(sites.sites.len() / 2) && (size < 3 * best.size || size < full_degree) {
            size = size * 8 / 5;
            let trial = self.trial(sites, monomials, size).await;
            // Slopes suffer more from noise than values do, so a tie goes to the wider fit.
            if trial.lead_over(&best) > -0.003 {
                best = trial;
            }
        }
        let (errors, least) = match self.outlook {
            // Here the patches would be the only evidence that an input matters.
            _ if sites.metric.inputs().any(|input| !self.matters[input]) => (3.0, 0.05),
            Outlook::Doubtful if dims > 2 => (3.0, 0.25),
            Outlook::Hopeful => (0.3, 0.002),
            _ => (2.0, 0.03),
        };
        best.helps(errors, least).then_some(best)
    }

    async fn trial(&self, sites: &Sites, monomials: &Monomials, size: usize) -> Trial {
        let scored = size.div_ceil(5);
        let mut fitter = Fitter::new(sites, monomials, size);
        let (mut errors, mut independent) = (Vec::new(), 0.0);
        let anchors = sites.spread_out(
            ((ROWS_SCORED + 5 * size).min(sites.sites.len()) / scored).max(12).max(sites.sites.len() / 2000),
        );
        for &anchor in &anchors {
            self.crew.breathe().await;
            independent += 1.0 - fitter.fit(anchor).trend_share;
            errors.extend((0..scored.min(fitter.members.len())).map(|member| fitter.held_out_errors(member)));
        }
        let tolerance = (4.0 * quantile(&errors.iter().map(|[own, _]| *own).collect::<Vec<_>>(), 0.5))
            .max(self.resolution);
        Trial { size, errors, tolerance, independence: independent / anchors.len() as f64 }
    }
}
