//! Shows what Auto did: for the whole table in a few notes, and for one row as a side plot.

use super::surface::Surface;
use super::trend::{Kind, Scratch};
use super::verdict::Judge;
use crate::crew::Crew;
use crate::slopes::{Cloud, Doubt, Explanation, Member, Slope};
use crate::table::{order::sorted_by, wording::grouped};

const MOST_MEMBERS: usize = 300;
/// Members lighter than this share of the heaviest aren't shown.
const LIGHTEST: f64 = 0.01;
const CURVE_POINTS: usize = 60;

/// The rows behind one row's slope along `input`. Each one's rise is its residual from the surface, placed
/// on the surface's cut through the explained row, so that the other inputs are held fixed.
pub async fn explain(crew: Crew<'_>, cloud: &Cloud<'_>, input: usize, row: usize) -> Explanation {
    let surface = Surface::fit(crew, cloud).await;
    let mut judge = Judge::new(&surface);
    let mut verdicts = Vec::new();
    judge.judge(row, &[input], &mut verdicts);
    // Calibrating would fit many more patches.
    if surface.patchwork.is_none() || !verdicts[0].is_beyond_doubt() {
        judge.calibrate(crew).await;
        judge.judge(row, &[input], &mut verdicts);
    }
    let Slope { value: slope, mark } = verdicts[0].slope;
    let (Some(scale), Some(values), false) =
        (surface.axes[input].scale(), cloud.inputs[input].numbers(), slope.is_nan())
    else {
        return Explanation { mark, ..Explanation::unknown(Doubt::Noise) };
    };

    let mut weighted = weigh_rows(&mut judge, input);
    weighted.retain(|&(other, _)| values[other].is_finite());
    let (center, link, mut scratch) = (judge.point.clone(), surface.trend.link, Scratch::default());
    let mut predict = |point: &[f64]| {
        let trend = surface.trend.predict(point, &mut scratch);
        judge.blender.as_mut().map_or(trend, |blender| blender.extend_to(point, trend))
    };
    let moved_to = |value: f64| {
        let mut point = center.clone();
        point[input] = scale.place(value);
        point
    };
    let rise = |response: f64| link.target(response) - cloud.target[row];
    let mut point = Vec::new();
    let member = |(other, weight): (usize, f64)| {
        surface.locate(other, &mut point);
        let residual = link.response(cloud.target[other]) - predict(&point);
        let rise = rise(predict(&moved_to(values[other])) + residual);
        rise.is_finite().then_some(Member { row: other, weight, run: values[other] - values[row], rise })
    };
    let members: Vec<_> = weighted.into_iter().filter_map(member).collect();
    let (low, high) =
        members.iter().fold((0.0, 0.0), |(low, high), member| (member.run.min(low), member.run.max(high)));
    let runs = (0..=CURVE_POINTS).map(|step| low + (high - low) * step as f64 / CURVE_POINTS as f64);
    let curve = runs.map(|run| [run, rise(predict(&moved_to(values[row] + run)))]).collect();
    Explanation { slope: Some(slope), mark, members, simplices: Vec::new(), curve }
}

/// The rows that count most at the judge's last row, the heaviest with weight 1. The trend counts all rows
/// alike, so for it these are the rows most like that one in the other inputs.
fn weigh_rows(judge: &mut Judge, input: usize) -> Vec<(usize, f64)> {
    let surface = judge.surface;
    let is_local =
        surface.patchwork.as_ref().is_some_and(|patchwork| patchwork.metric().inputs().any(|at| at == input));
    let members = judge.blender.as_mut().map(|blender| blender.members()).unwrap_or_default();
    let mut weighted: Vec<_> =
        members.into_iter().map(|(at, weight)| (surface.field_rows[at], weight)).collect();
    weighted = sorted_by(weighted, |&(_, weight)| -weight);
    if let Some(&(_, heaviest)) = weighted.first() {
        weighted.iter_mut().for_each(|(_, weight)| *weight /= heaviest);
        weighted.retain(|&(_, weight)| weight >= LIGHTEST || !is_local);
    } else {
        let mut point = Vec::new();
        let mut distance = |row: usize| {
            surface.locate(row, &mut point);
            let others = (0..surface.axes.len()).filter(|&other| other != input && surface.matters[other]);
            others.map(|other| (point[other] - judge.point[other]).abs().min(1.0)).sum::<f64>()
        };
        weighted = sorted_by(surface.trend_rows.clone(), |&row| distance(row))
            .into_iter()
            .map(|row| (row, 1.0))
            .collect();
    }
    weighted.truncate(MOST_MEMBERS);
    weighted
}

pub fn notes(surface: &Surface) -> Vec<String> {
    let Surface { cloud, trend, trend_rows, patchwork, matters, .. } = surface;
    let scale = match trend.link.kind {
        Kind::Plain => "",
        Kind::Log => ", on a log scale",
        Kind::Odds => ", on the scale of log odds",
    };
    let rows = match trend_rows.len() {
        fitted if fitted == cloud.rows() => "all the rows".into(),
        fitted => format!("{} of the {} rows", grouped(fitted), grouped(cloud.rows())),
    };
    let mending = patchwork
        .as_ref()
        .map(|patchwork| format!(", and mended it with local fits of {} rows each", patchwork.size()));
    let mut notes = vec![format!("Auto fitted a trend to {rows}{scale}{}.", mending.unwrap_or_default())];
    for input in trend.straightened.iter().filter_map(|&input| cloud.inputs.get(input)) {
        notes.push(format!(
            "The scatter is large, so only the overall trend along {} is given. The rows also rise and fall \
             around that trend, which another input, such as a category, may explain.",
            input.name
        ));
    }
    if !matters.contains(&true) {
        notes.push("No input goes with the target more closely than chance would allow.".into());
    }
    notes
}
