//! Puts each input on a scale that doesn't depend on its units.
//!
//! Invariant: every number in the cloud lands between −1 and 1.

use crate::slopes::Cloud;
use crate::table::{Column, MISSING, Values, order::sorted_by};

/// The rows whose values decide an input's scale.
const ROWS_SURVEYED: usize = 5000;
/// The most categories that are told apart. Rarer ones count as one.
const MOST_SLOTS: usize = 64;
/// An input with at most this many values has no slope between them, only differences.
const MOST_LEVELS: usize = 24;

pub enum Axis {
    /// It has under two values.
    Constant,
    Number(Scale),
    /// The slot of each code, and lastly that of a gap. The commonest has slot 0.
    Category(Vec<u8>),
}

pub struct Scale {
    /// Half of the origin and of the unit, since a whole difference could overflow.
    half_origin: f64,
    half_unit: f64,
    /// Whether long tails are drawn in by asinh, lest a few rows take up most of the scale.
    pub compressed: bool,
    /// Of the values after the steps above.
    pub middle: f64,
    pub radius: f64,
    /// The scaled values in order, if there are few and they repeat.
    pub levels: Vec<f64>,
    pub has_gaps: bool,
}

impl Axis {
    pub fn new(cloud: &Cloud, column: &Column) -> Self {
        match &column.values {
            Values::Number(values) => Scale::new(cloud, values).map_or(Self::Constant, Self::Number),
            Values::Category { labels, codes } => {
                let mut counts = vec![0_usize; labels.len() + 1];
                for (row, &code) in codes.iter().enumerate() {
                    counts[(code as usize).min(labels.len())] += usize::from(cloud.has(row));
                }
                let ranked = sorted_by((0..counts.len()).collect(), |&code| -(counts[code] as f64));
                let mut slots = vec![0; counts.len()];
                for (rank, code) in ranked.into_iter().enumerate() {
                    slots[code] = rank.min(MOST_SLOTS - 1) as u8;
                }
                let used = counts.iter().filter(|&&count| count > 0).count();
                if used < 2 { Self::Constant } else { Self::Category(slots) }
            }
        }
    }

    pub fn scale(&self) -> Option<&Scale> {
        if let Self::Number(scale) = self { Some(scale) } else { None }
    }

    /// A number's place on the scale, which is NaN if it is missing, or a category's slot.
    #[inline]
    pub fn place(&self, column: &Column, row: usize) -> f64 {
        match (self, &column.values) {
            (Self::Number(_), Values::Number(values)) if !values[row].is_finite() => f64::NAN,
            (Self::Number(scale), Values::Number(values)) => scale.place(values[row]),
            (Self::Category(slots), Values::Category { codes, .. }) => {
                slots[if codes[row] == MISSING { slots.len() - 1 } else { codes[row] as usize }].into()
            }
            _ => 0.0,
        }
    }
}

impl Scale {
    fn new(cloud: &Cloud, values: &[f64]) -> Option<Self> {
        let (low, high) = cloud.half_range(values);
        // Values that differ only by rounding are one value.
        if high - low <= 4.0 * f64::EPSILON * high.abs().max(low.abs()) || low > high {
            return None;
        }
        let mut sorted = sorted_by(cloud.first_halves(values, ROWS_SURVEYED), |&half| half);
        let surveyed = sorted.len();
        let at = |share: f64| sorted[((surveyed - 1) as f64 * share).round() as usize];
        let (median, bulk) = (at(0.5), at(0.8) - at(0.2));
        let compressed = bulk > 0.0 && (at(0.995) - at(0.005) > 4.5 * bulk || high - low > 10.0 * bulk);
        let (half_origin, half_unit) = match compressed {
            false => (low, high - low),
            true if median - low < 1.5 * bulk => (low, (median - low).max(0.01 * bulk) / 2.0),
            true if high - median < 1.5 * bulk => (high, (high - median).max(0.01 * bulk) / 2.0),
            true => (median, bulk),
        };
        let has_gaps = values.iter().any(|value| !value.is_finite());
        let mut scale =
            Self { half_origin, half_unit, compressed, middle: 0.0, radius: 1.0, levels: vec![], has_gaps };
        let (first, last) = (scale.place(2.0 * low), scale.place(2.0 * high));
        (scale.middle, scale.radius) = ((first + last) / 2.0, (last - first) / 2.0);
        sorted.dedup();
        if sorted.len() <= MOST_LEVELS && 3 * sorted.len() <= surveyed {
            scale.levels = sorted.iter().map(|half| scale.place(2.0 * half)).collect();
        }
        Some(scale)
    }

    #[inline]
    fn standardize(&self, value: f64) -> f64 {
        ((value / 2.0 - self.half_origin) / self.half_unit).clamp(-1e100, 1e100)
    }

    #[inline]
    pub fn place(&self, value: f64) -> f64 {
        let standard = self.standardize(value);
        (if self.compressed { libm::asinh(standard) } else { standard } - self.middle) / self.radius
    }

    /// How far along the scale one of the table's units goes, at `value`.
    #[inline]
    pub fn rate(&self, value: f64) -> f64 {
        let standard = self.standardize(value);
        let squeeze = if self.compressed { (1.0 + standard * standard).sqrt() } else { 1.0 };
        0.5 / self.half_unit / self.radius / squeeze
    }

    /// The levels on either side of a place, or the place itself where it is the first or last.
    pub fn adjacent_levels(&self, place: f64) -> [f64; 2] {
        let below = self.levels.iter().rev().find(|&&level| level < place);
        let above = self.levels.iter().find(|&&level| level > place);
        [below, above].map(|level| level.copied().unwrap_or(place))
    }
}
