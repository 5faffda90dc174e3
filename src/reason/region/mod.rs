//! Describes the region where a formula is positive: its figure, its share of the ranges, and its pieces.

mod conic;
mod pieces;

use super::{
    Cell, Error, Subject,
    space::Axis,
    subject::{Sides, Study},
    wording::{sentence, with_held},
};
use crate::table::{Table, wording::counted};
use crate::{crew::Crew, formula::Interval};
pub use conic::{Curve, Figure};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};

/// How many nodes are evaluated to bound the share, and again to estimate it.
const SHARE_WORK: usize = 1_500_000;
const MOST_BOXES: usize = 60_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RegionOptions {
    pub subject: Subject,
    /// The plane's axes. Default: the formula's first two numeric inputs.
    pub x: Option<String>,
    pub y: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Region {
    pub x: String,
    /// `None` if the formula has only one numeric input.
    pub y: Option<String>,
    /// Where the other inputs are held for the figure and the pieces.
    pub held: BTreeMap<String, Cell>,
    /// The boundary in the plane, if it is a line or a conic.
    pub figure: Option<Figure>,
    /// The positive side's share of the box of all the inputs' ranges.
    pub share: Share,
    /// Of the positive side, in the plane and inside the ranges.
    pub pieces: usize,
    pub negative_pieces: usize,
    pub sentences: Vec<String>,
    /// The ranges that were measured, as a sentence.
    pub scope: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    /// Proved, as is `high`.
    pub low: f64,
    pub high: f64,
    /// From random points.
    pub estimate: f64,
}

pub async fn region(crew: Crew<'_>, table: &Table, options: &RegionOptions) -> Result<Region, Error> {
    let study = options.subject.check(table, crew).await?;
    let space = &study.space;
    let named_y = options.y.as_deref().map(|name| space.numeric_axis(Some(name), None)).transpose()?;
    let x = space.numeric_axis(options.x.as_deref(), named_y)?;
    let y = named_y.or(space.numeric_axis(None, Some(x)).ok());
    if y == Some(x) {
        return Err(Error::SameAxes(space.axes[x].name.clone()));
    }
    let free: Vec<_> = [x].into_iter().chain(y).collect();
    let held_at = |axis: usize| (!free.contains(&axis)).then_some(space.axes[axis].held);
    let in_plane = space.holding(&study.function.expr, held_at);
    let figure = y.and_then(|y| conic::figure_of(&in_plane, [&space.axes[x], &space.axes[y]]));
    let plane: Vec<_> = (0..space.axes.len())
        .map(|axis| held_at(axis).map_or(space.axes[axis].span, Interval::point))
        .collect();
    crew.report("Counting pieces", 0.0);
    let [negative_pieces, pieces] = pieces::count(&study.function, &plane, &free, crew).await;
    crew.report("Measuring the region", 0.5);
    let share = study.share(crew).await;

    let mut region = Region {
        x: space.axes[x].name.clone(),
        y: y.map(|y| space.axes[y].name.clone()),
        held: space.held_cells(&free),
        figure,
        share,
        pieces,
        negative_pieces,
        sentences: Vec::new(),
        scope: space.scope(|axis| axis.span),
    };
    region.sentences = region.in_words(&study.sides);
    Ok(region)
}

impl Region {
    fn in_words(&self, sides: &Sides) -> Vec<String> {
        let (Self { x, y, figure, share, .. }, held) = (self, with_held(&self.held));
        let place = y.as_ref().map_or(format!("along {x}"), |y| format!("in the plane of {x} and {y}"));
        let mut sentences = Vec::new();
        if let Some(figure) = figure {
            sentences.push(sentence(&format!("{held}the boundary {place} is {}", figure.phrase(x))));
            sentences.extend(figure.positive_inside.map(|side| format!("Inside it {}.", sides.clause(side))));
        }
        let opening = if figure.is_some() { "within the ranges, " } else { &held };
        let (positive, negative) = (sides.clause(true), sides.name(false));
        let [pieces, others] = [self.pieces, self.negative_pieces].map(|count| counted(count, "piece"));
        sentences
            .push(sentence(&format!("{opening}{positive} in {pieces} {place}, and {negative} in {others}")));
        let percent = |share: f64, round: fn(f64) -> f64| format!("{:.1}%", round(1000.0 * share) / 10.0);
        sentences.push(sentence(&format!(
            "{positive} in about {} of the ranges, and provably in {} to {}",
            percent(share.estimate, f64::round),
            percent(share.low, f64::floor),
            percent(share.high, f64::ceil),
        )));
        sentences
    }
}

impl Study {
    /// Halves the box, largest parts first, and samples the parts that intervals leave open.
    async fn share(&self, crew: Crew<'_>) -> Share {
        let axes = &self.space.axes;
        let effort = self.function.within(SHARE_WORK).min(MOST_BOXES);
        let mut open = VecDeque::from([(axes.iter().map(|axis| axis.span).collect::<Vec<_>>(), 1.0)]);
        let mut low = 0.0;
        for _ in 0..effort.min(SHARE_WORK / axes.len() / 4) {
            let Some((sides, volume)) = open.pop_front() else { break };
            let (bounds, has_gaps) = self.function.over(&sides);
            let wide = |axis: &usize| sides[*axis].width() / axes[*axis].scale();
            let widest =
                (0..axes.len()).max_by(|a, b| wide(a).total_cmp(&wide(b))).filter(|axis| wide(axis) > 0.0);
            match widest {
                _ if bounds.low > 0.0 && !has_gaps => low += volume,
                Some(axis) if bounds.high > 0.0 => open.extend(axes[axis].halves(sides[axis]).map(|half| {
                    let part = [&sides[..axis], &[half], &sides[axis + 1..]].concat();
                    (part, volume * axes[axis].measure(half) / axes[axis].measure(sides[axis]))
                })),
                _ => {}
            }
            crew.breathe().await;
        }
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let draws = (effort / open.len().max(1)).max(1);
        let (mut high, mut estimate) = (low, low);
        for (sides, volume) in &open {
            for _ in 0..draws {
                let draw = |(axis, side): (&Axis, &Interval)| {
                    let x = side.low + axis.measure(*side) * random.random::<f64>();
                    if axis.is_numeric() { x } else { x.floor() }
                };
                let point: Vec<_> = axes.iter().zip(sides).map(draw).collect();
                estimate += f64::from(self.function.at(&point) > 0.0) * volume / draws as f64;
            }
            high += volume;
            crew.breathe().await;
        }
        let high = f64::min(high, 1.0);
        Share { low: f64::min(low, high), high, estimate: f64::min(estimate, high) }
    }
}
