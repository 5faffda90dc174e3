//! Turns the surface's slopes into signs.
//!
//! A sign needs evidence twice: that the input matters at all, and that this row's slope is clear of its
//! error. ○ needs the effect to be negligible beside the target's variation nearby. The rest is unknown.

use super::Reading;
use super::local::Blender;
use super::overlap::DUPLICATE;
use super::surface::Surface;
use super::trend::{Kind, Scratch};
use crate::crew::Crew;
use crate::slopes::{Doubt, Mark, Slope};
use crate::table::order::quantile;

/// An effect below this share of the variation nearby is negligible, however sure it is.
const NEGLIGIBLE: f64 = 0.001;
/// An effect that can't be told from none is negligible if it is surely below this share.
const SMALL: f64 = 0.16;
/// An error this small, in standard units, is rounding.
const EXACT: f64 = 1e-5;
/// The share of an input's signs that may be expected to be luck.
const FALSE_SIGNS: f64 = 0.03;
/// The standard errors that a sign may be asked for. The first is odds of about three to one.
const THRESHOLDS: [f64; 7] = [0.6, 0.9, 1.2, 1.5, 1.8, 2.1, STRICTEST];
const STRICTEST: f64 = 2.5;
/// An input goes one way if this share of the rows say so beyond doubt, and none says otherwise.
const ONE_WAY: f64 = 0.25;
const ROWS_FOR_THRESHOLDS: usize = 300;
/// A gap is filled with the values of this many other rows in turn.
const DONORS: usize = 7;

#[derive(Clone, Copy)]
pub(super) struct Verdict {
    /// In the table's units.
    pub slope: Slope,
    /// See [`super::Strength`].
    pub strength: f64,
}

impl Verdict {
    pub fn is_beyond_doubt(&self) -> bool {
        self.strength.abs() >= STRICTEST && self.slope.mark != Mark::STEADY
    }
}

impl From<Doubt> for Verdict {
    fn from(doubt: Doubt) -> Self {
        Self { slope: doubt.into(), strength: 0.0 }
    }
}

pub(super) struct Judge<'a> {
    pub surface: &'a Surface<'a>,
    pub blender: Option<Blender<'a>>,
    /// The last row's place, with any gaps filled.
    pub point: Vec<f64>,
    reading: Reading,
    scratch: Scratch,
    /// By input.
    standards: Vec<Standard>,
    donations: Vec<Vec<f64>>,
}

/// What the slopes along one input, taken together, say about each.
#[derive(Clone, Copy)]
struct Standard {
    /// The standard errors that a sign needs.
    threshold: f64,
    /// 1 or −1 if the target is only ever seen to go that way, and 0 otherwise.
    one_way: f64,
}

impl<'a> Judge<'a> {
    /// Until it is calibrated, its verdicts are final only if they come from patches and are beyond doubt.
    pub fn new(surface: &'a Surface<'a>) -> Self {
        let inputs = surface.axes.len();
        let donations = surface.axes.iter().zip(&surface.cloud.inputs).map(|(axis, input)| {
            let places =
                surface.cloud.order.iter().map(|&row| axis.place(input, row)).filter(|place| !place.is_nan());
            let places: Vec<_> = places.take(ROWS_FOR_THRESHOLDS).collect();
            (0..DONORS).map(|donor| quantile(&places, (donor as f64 + 0.3) / (DONORS as f64 - 0.4))).collect()
        });
        Self {
            surface,
            blender: surface.patchwork.as_ref().map(|patchwork| patchwork.blender()),
            point: Vec::new(),
            reading: Reading::new(inputs),
            scratch: Scratch::default(),
            standards: vec![Standard { threshold: STRICTEST, one_way: 0.0 }; inputs],
            donations: donations.collect(),
        }
    }

    /// Sets each input's standard from a sample of the rows.
    pub async fn calibrate(&mut self, crew: Crew<'_>) {
        let mut samples = vec![Vec::new(); self.standards.len()];
        for &row in self.surface.trend_rows.iter().take(ROWS_FOR_THRESHOLDS) {
            self.read(row, DONORS / 2);
            for (input, sample) in samples.iter_mut().enumerate() {
                sample.push(self.reading.strength(input));
            }
            crew.breathe().await;
        }
        self.standards = samples.iter().map(|sample| Standard::new(sample)).collect();
    }

    /// Replaces `verdicts` by the row's along each of the numeric inputs `by`.
    #[inline(never)]
    pub fn judge(&mut self, row: usize, by: &[usize], verdicts: &mut Vec<Verdict>) {
        verdicts.clear();
        if !self.surface.cloud.has(row) {
            return verdicts.resize(by.len(), Doubt::MissingTarget.into());
        }
        let has_gap = self.read(row, 0);
        self.push_verdicts(row, by, verdicts);
        // A gap in another input matters only if what fills it changes the answer.
        for donor in (1..DONORS).filter(|_| has_gap) {
            self.read(row, donor);
            self.push_verdicts(row, by, verdicts);
            let (kept, others) = verdicts.split_at_mut(by.len());
            for (kept, other) in kept.iter_mut().zip(others) {
                kept.slope.value += (other.slope.value - kept.slope.value) / (donor + 1) as f64;
                kept.strength =
                    if other.strength.abs() < kept.strength.abs() { other.strength } else { kept.strength };
                if kept.slope.mark != other.slope.mark {
                    *kept = Doubt::MissingOtherInput.into();
                }
            }
            verdicts.truncate(by.len());
        }
    }

    /// Reads the surface at a row, and says whether gaps had to be filled.
    fn read(&mut self, row: usize, donor: usize) -> bool {
        let Surface { cloud, axes, trend, false_turns, .. } = self.surface;
        self.surface.locate(row, &mut self.point);
        let mut gaps = 0;
        for (place, donations) in
            self.point.iter_mut().zip(&self.donations).filter(|(place, _)| place.is_nan())
        {
            gaps += 1;
            // Each gap goes through the values in its own order.
            *place = donations[(donor * gaps + gaps - 1) % DONORS];
        }
        trend.read(axes, &self.point, &mut self.reading, &mut self.scratch);
        for &(input, way) in false_turns {
            if way * self.reading.slopes[input] < 0.0 {
                self.reading.slopes[input] = self.reading.turned_back(input);
            }
        }
        if let Some(blender) = &mut self.blender {
            let response = (gaps == 0).then(|| trend.link.response(cloud.target[row]));
            blender.correct(&self.point, response, &mut self.reading);
        }
        gaps > 0
    }

    fn push_verdicts(&self, row: usize, by: &[usize], verdicts: &mut Vec<Verdict>) {
        let trend = &self.surface.trend;
        let effects = self.reading.slopes.iter().zip(&trend.inputs).map(|(slope, role)| slope * role.spread);
        let variation = effects.map(|effect| effect * effect).sum::<f64>().sqrt();
        let rate = trend.link.rate(self.reading.level);
        verdicts.extend(by.iter().map(|&input| self.verdict(row, input, variation, rate)));
    }

    fn verdict(&self, row: usize, input: usize, variation: f64, rate: f64) -> Verdict {
        let Surface { cloud, axes, trend, trend_rows, matters, .. } = self.surface;
        let too_few = trend.spare_rows == 0 || (trend_rows.len() < axes.len() + 2 && !matters[input]);
        let role = &trend.inputs[input];
        let value = cloud.inputs[input].numbers().expect("directions are along numbers")[row];
        let scale = match axes[input].scale() {
            _ if !value.is_finite() => return Doubt::MissingInput.into(),
            None => return Doubt::ConstantInput.into(),
            _ if too_few || role.spread < 1e-12 => return Doubt::TooFewRows.into(),
            _ if role.freedom < DUPLICATE => return Doubt::Collinear.into(),
            Some(scale) => scale,
        };
        let Standard { threshold, one_way } = self.standards[input];
        let mut slope = self.reading.slopes[input];
        let effect = slope.abs() * role.spread;
        let error = self.reading.variances[input].sqrt() * role.spread;
        let mut strength = if matters[input] { self.reading.strength(input) } else { 0.0 };
        if one_way * strength < 0.0 && strength.abs() < STRICTEST {
            (slope, strength) = (self.reading.turned_back(input), 0.0);
        }
        let value = slope * rate * scale.rate(value);
        let is_clear = strength.abs() >= threshold;
        let is_exactly_flat = !is_clear && error < EXACT && trend.link.kind != Kind::Odds;
        if is_exactly_flat || effect + error < NEGLIGIBLE * variation {
            // The sign of mere rounding would differ between units.
            let strength = f64::INFINITY.copysign(if is_clear { value } else { 1.0 });
            return Verdict { slope: Slope { value, mark: Mark::STEADY }, strength };
        }
        let mark = if is_clear {
            Mark::of(strength, Doubt::Noise)
        } else if effect + 2.0 * error
            < SMALL * (variation * variation + trend.scatter * trend.scatter).sqrt()
        {
            Mark::STEADY
        } else if role.freedom < 0.05 {
            Doubt::Collinear.into()
        } else if trend.spare_rows < 20 {
            Doubt::TooFewRows.into()
        } else {
            Doubt::Noise.into()
        };
        Verdict { slope: Slope { value, mark }, strength }
    }
}

impl Standard {
    /// From some rows' strengths.
    fn new(sample: &[f64]) -> Self {
        let share = |keep: &dyn Fn(f64) -> bool| {
            sample.iter().filter(|&&strength| keep(strength)).count() as f64 / sample.len() as f64
        };
        // The lowest threshold that keeps lucky signs rare (the false discovery rate of Storey, 2002). It is
        // low where slopes are near zero only as they cross it, and high where a whole region may be flat.
        let beyond = |threshold: f64| libm::erfc(threshold / std::f64::consts::SQRT_2);
        let flat = share(&|strength| strength.abs() < 1.0) / (1.0 - beyond(1.0));
        let is_safe = |&threshold: &f64| {
            flat * beyond(threshold) <= FALSE_SIGNS * share(&|strength| strength.abs() >= threshold)
        };
        let threshold = THRESHOLDS.into_iter().find(is_safe).unwrap_or(STRICTEST);
        let sure = |way: f64| share(&|strength| way * strength >= STRICTEST);
        let one_way = [1.0, -1.0].into_iter().find(|&way| sure(way) >= ONE_WAY && sure(-way) == 0.0);
        Self { threshold, one_way: one_way.unwrap_or(0.0) }
    }
}
