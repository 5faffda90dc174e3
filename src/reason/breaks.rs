//! Finds every place along one axis where a formula can change sides: its zeros, its poles, and the edges
//! of where it is defined.
//!
//! Invariant: a pole is never reported as a zero, although the sign changes at both.

use super::{function::Function, space::Space, subject::side_of, wording::roundest};
use crate::crew::Crew;
use crate::formula::Interval;

const MOST_BREAKS: usize = 12;
const MOST_BOXES: usize = 5000;
/// Places are found to this share of the axis's scale.
const PRECISION: f64 = 1e-10;
/// An unbounded range is searched this many times as far as the table reaches.
const FARTHEST: f64 = 1e6;

pub(super) struct Breaks {
    pub zeros: Vec<f64>,
    /// The stretches between breaks, each with its side, where neighbors on the same side are joined.
    pub stretches: Vec<(Interval, Option<bool>)>,
    /// Where the search stopped, if there were too many breaks to reach the end of the range.
    pub stopped_at: Option<f64>,
}

/// The other axes are held.
pub(super) async fn breaks(function: &Function, space: &Space, along: usize, crew: Crew<'_>) -> Breaks {
    let axis = &space.axes[along];
    let reach = FARTHEST * axis.scale();
    let whole =
        Interval::new(axis.range.low.max(axis.span.low - reach), axis.range.high.min(axis.span.high + reach));
    let mut point = space.held();
    let mut sides: Vec<_> = point.iter().copied().map(Interval::point).collect();
    let mut value_at = |x| {
        point[along] = x;
        function.at(&point)
    };
    // Each break is a tiny interval, with whether the formula is zero in it.
    let mut found: Vec<(Interval, bool)> = Vec::new();
    let mut open = vec![whole];
    for _ in 0..MOST_BOXES {
        let Some(part) = open.pop_if(|_| found.len() <= MOST_BREAKS) else { break };
        crew.breathe().await;
        sides[along] = part;
        let (bounds, _) = function.over(&sides);
        // The mean value theorem bounds a narrow part much more tightly.
        let middle = Interval::point(part.middle());
        let near =
            Interval::point(value_at(middle.low)) + function.slope_over(&axis.name, &sides) * (part - middle);
        let is_clear = |bounds: Interval| !bounds.contains(0.0) || bounds.width() == 0.0;
        if bounds.is_empty() || (bounds.defined && (is_clear(bounds) || (!near.is_empty() && is_clear(near))))
        {
            continue;
        }
        let tiny = (PRECISION * axis.scale()).max(1e-14 * part.low.abs());
        if part.width() > tiny {
            open.extend(part.halves().into_iter().rev());
            continue;
        }
        let is_zero =
            bounds.contains(0.0) && bounds.width().is_finite() && (bounds.defined || bounds.width() < 1e-3);
        match found.last_mut().filter(|(last, _)| part.low - last.high < 1e3 * tiny) {
            Some(last) => *last = (last.0.hull(part), last.1 && is_zero),
            None => found.push((part, is_zero)),
        }
    }
    let places: Vec<_> = found.iter().map(|(part, _)| pinpoint(*part, axis.scale(), &mut value_at)).collect();
    let stopped_at = open.last().map(|next| places.last().copied().unwrap_or(next.low));
    let ends = [&[axis.range.low], &places[..], &[stopped_at.unwrap_or(axis.range.high)]].concat();
    let mut stretches: Vec<(Interval, Option<bool>)> = Vec::new();
    for part in ends.windows(2).map(|pair| Interval::new(pair[0], pair[1])) {
        let side = side_of(value_at(part.middle()));
        match stretches.last_mut() {
            _ if part.width() == 0.0 && whole.width() > 0.0 => {}
            Some(last) if last.1 == side => last.0.high = part.high,
            _ => stretches.push((part, side)),
        }
    }
    let zeros = places.into_iter().zip(found).filter(|(_, (_, is_zero))| *is_zero).map(|(x, _)| x).collect();
    Breaks { zeros, stretches, stopped_at }
}

/// The place in a tiny interval where the sign changes or, if it doesn't, the roundest number there.
fn pinpoint(mut part: Interval, scale: f64, value_at: &mut dyn FnMut(f64) -> f64) -> f64 {
    let first = side_of(value_at(part.low));
    if first == side_of(value_at(part.high)) {
        return roundest(part);
    }
    for _ in 0..40 {
        part = part.halves()[usize::from(side_of(value_at(part.middle())) == first)];
    }
    let rounding = 1e-15 * scale.max(part.low.abs());
    roundest(Interval::new(part.low - rounding, part.high + rounding))
}
