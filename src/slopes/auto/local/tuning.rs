//! Chooses the inputs and the size of the local fits by leave-one-out error, or finds that none would help.

use super::monomials::Monomials;
use super::patch::Fitter;
use super::sites::{Field, Metric, Sites};
use crate::crew::Crew;
use crate::slopes::batch::{self, Batch};
use crate::table::order::quantile;
use std::ops::Range;

const STAGE: &str = "Choosing the neighborhoods";
/// Past this, no table has enough rows for neighbors to be near.
pub const MOST_DIMS: usize = 8;
const ROWS_FOR_CHOOSING_INPUTS: usize = 4000;
const ROWS_SCORED: usize = 400;
const FEWEST_PATCHES_SCORED: usize = 12;
const SITES_PER_PATCH_SCORED: usize = 2000;
const LARGEST_SIZE: usize = 3000;
/// The tiniest patches are no help in more dimensions, or with more sites.
const MOST_DIMS_FOR_TINY: usize = 3;
const MOST_SITES_FOR_TINY: usize = 500;
/// The gain, in log squared error, that earns a change of metric.
const BETTER: f64 = 0.04;

/// What a gain on the trend must clear: so many of its standard errors, and so much in log squared error.
#[derive(Clone, Copy)]
struct Bar(f64, f64);

impl Bar {
    const ANY: Self = Self(0.3, 0.002);
    const LIKELY: Self = Self(1.0, 0.0);
    const REAL: Self = Self(2.0, 0.0);
    const USEFUL: Self = Self(2.0, 0.03);
    const SURE: Self = Self(3.0, 0.05);
    const PLAIN: Self = Self(2.5, 0.15);
    const CLEAR: Self = Self(3.0, 0.15);
    const LARGE: Self = Self(3.0, 0.25);
    const DECISIVE: Self = Self(3.0, 0.5);
}

/// How patches of one size did on rows that they hadn't seen.
pub struct Trial {
    pub size: usize,
    /// Whether it takes the tiniest patches, beside these, to do so well.
    pub needs_tiny: bool,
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
    /// The trend left out its waves for being mostly noise. Patches must show that it wasn't noise at all.
    Unwanted,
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
        self.independence > 0.8 && self.helps(Bar::DECISIVE)
    }

    fn lead_over(&self, other: &Self) -> f64 {
        let tolerance = self.tolerance.min(other.tolerance);
        self.gain(tolerance).0 - other.gain(tolerance).0
    }

    fn helps(&self, Bar(errors, least): Bar) -> bool {
        let (gain, error) = self.gain(self.tolerance);
        gain > errors * error && gain > least
    }
}

/// The fewest sites that can show whether they lie in a plane.
pub fn tiny_size(dims: usize) -> usize {
    2 * dims + 1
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
            if best.as_ref().is_none_or(|(_, best)| trial.lead_over(best) > BETTER && trial.helps(Bar::REAL))
            {
                best = Some((metric, trial));
            }
        }
        let (mut metric, mut trial) = best?;
        // Without a clear gain, any choice between inputs would be luck.
        if !trial.helps(Bar::CLEAR) {
            let hopeless =
                !matches!(self.outlook, Outlook::Hopeful | Outlook::Needed) && !trial.helps(Bar::LIKELY);
            return (!hopeless).then_some(metric);
        }
        let inputs: Vec<_> = all.inputs().collect();
        for (done, &input) in inputs.iter().rev().enumerate() {
            self.crew.report(STAGE, done as f64 / inputs.len() as f64);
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
        if narrow.helps(Bar::DECISIVE) {
            return narrow;
        }
        if let Some(tiny) = self.tiny_trial(&sites, &monomials, &narrow).await {
            return tiny;
        }
        let wide = self.trial(&sites, &monomials, 3 * size).await;
        if wide.lead_over(&narrow) > 0.0 { wide } else { narrow }
    }

    /// The best size, if patches of that size are clearly better than the trend alone.
    pub async fn choose_size(&self, sites: &Sites, monomials: &Monomials) -> Option<Trial> {
        let dims = sites.metric.numbers.len();
        let full_degree = 2 * monomials.len();
        let mut size = (3 * monomials.counts[2]).min(full_degree).min(sites.sites.len());
        let mut best = self.trial(sites, monomials, size).await;
        if self.outlook == Outlook::Needed {
            return Some(best);
        }
        if let Some(tiny) = self.tiny_trial(sites, monomials, &best).await {
            return Some(Trial { size, needs_tiny: true, ..tiny });
        }
        // Narrow patches that gain little are mostly following noise.
        if !best.helps(Bar::LARGE) {
            size = (4 * full_degree).min(sites.sites.len());
            best = self.trial(sites, monomials, size).await;
        }
        while size < LARGEST_SIZE.min(sites.sites.len() / 2) && (size < 3 * best.size || size < full_degree) {
            self.crew.report(STAGE, size as f64 / LARGEST_SIZE as f64);
            size = if best.helps(Bar::LIKELY) { size * 8 / 5 } else { (size * 5 / 2).min(LARGEST_SIZE) };
            let trial = self.trial(sites, monomials, size).await;
            // Slopes suffer more from noise than values do, so a tie goes to the wider fit.
            if trial.lead_over(&best) > -0.003 {
                best = trial;
            }
        }
        let bar = match self.outlook {
            Outlook::Unwanted => Bar::DECISIVE,
            // Here the patches would be the only evidence that an input matters.
            _ if sites.metric.inputs().any(|input| !self.matters[input]) => Bar::SURE,
            Outlook::Doubtful if dims > 2 => Bar::LARGE,
            Outlook::Hopeful => Bar::ANY,
            _ => Bar::USEFUL,
        };
        best.helps(bar).then_some(best)
    }

    /// Planes through a handful of rows, if they beat both the trend and `wider`. Where jumps are close together
    /// beside the spacing of the rows, nothing larger fits between them.
    async fn tiny_trial(&self, sites: &Sites, monomials: &Monomials, wider: &Trial) -> Option<Trial> {
        let dims = sites.metric.numbers.len();
        if dims > MOST_DIMS_FOR_TINY || sites.sites.len() > MOST_SITES_FOR_TINY {
            return None;
        }
        let tiny = self.trial(sites, monomials, tiny_size(dims)).await;
        (tiny.helps(Bar::PLAIN) && tiny.lead_over(wider) > 0.0).then_some(tiny)
    }

    async fn trial(&self, sites: &Sites, monomials: &Monomials, size: usize) -> Trial {
        let scored = size.div_ceil(5);
        let count = sites.sites.len();
        let anchors = (ROWS_SCORED + 5 * size).min(count) / scored;
        let anchors =
            sites.spread_out(anchors.max(FEWEST_PATCHES_SCORED).max(count / SITES_PER_PATCH_SCORED));
        let mut fitter = Fitter::new(sites, monomials, size);
        // A piece gives its errors, and then the shares of the trend that its patches did without.
        let mut work = |piece: Range<usize>, bytes: &mut Vec<u8>| {
            let mut independent = 0.0;
            for &anchor in &anchors[piece] {
                independent += 1.0 - fitter.fit(anchor).trend_share;
                for member in 0..scored.min(fitter.members.len()) {
                    batch::write_numbers(bytes, &fitter.held_out_errors(member));
                }
            }
            batch::write_numbers(bytes, &[independent]);
        };
        let (mut errors, mut independent) = (Vec::new(), 0.0);
        let mut take = |_, bytes: &[u8]| {
            errors.extend(batch::read_numbers(bytes));
            independent += errors.pop().unwrap_or_default();
        };
        let nanoseconds = Fitter::nanoseconds(monomials, size);
        let batch = Batch { stage: None, items: anchors.len(), nanoseconds };
        batch.run(self.crew, &mut work, &mut take).await;
        let errors: Vec<[f64; 2]> = errors.as_chunks().0.to_vec();
        let tolerance = (4.0 * quantile(&errors.iter().map(|[own, _]| *own).collect::<Vec<_>>(), 0.5))
            .max(self.resolution);
        Trial { size, needs_tiny: false, errors, tolerance, independence: independent / anchors.len() as f64 }
    }
}
