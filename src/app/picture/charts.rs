//! The small charts: the Pareto front, one row's slope, and the learning curves.

use super::axis::MOST_NINES;
use super::signs::{MOST_DISCS, SIGN_MARKS};
use super::{Axis, Body, Chart, Ink, Layer, Mark, Marks, Scale, Scene, Shape, Stroke, Swatch, rounded};
use crate::app::wording::{self, percent};
use crate::search::{Member, Metric};
use crate::slopes::{Explanation, Method};
use crate::survey::{LearningCurves, ROW_COUNTS, Span};
use crate::table::wording::counted;
use std::sync::Arc;

/// Score against size. Item `i` is the member `i % front.len()`.
pub fn pareto_scene(front: &[Member], shown: Option<&str>, metric: Metric, baseline: f64) -> Scene {
    const TRAIN: Mark = Mark::new(Shape::Circle, Ink::Accent);
    const TEST: Mark = Mark { hollow: true, ..Mark::new(Shape::Diamond, Ink::Class(1)) };
    let title = "Score against size";
    if front.is_empty() {
        return Scene::blank(title, "The formulas appear here as they are found.");
    }
    let (name, write) = (wording::metric(metric), |score| wording::score(metric, score));
    let (scale, height) = score_scale(front, metric);
    let point = |member: &Member, score: f64| [member.size as f64, height(score)];
    let train: Vec<_> = front.iter().map(|member| point(member, member.train_score)).collect();
    let test: Vec<_> = front.iter().filter_map(|member| Some(point(member, member.test_score?))).collect();
    let points = [&train[..], &test[..]].concat();
    let sizes = Span { low: 0.0, high: Span::of_axis(&points, 0).high.max(8.0) };
    let scores = Span::of_axis(&[&points[..], &[[0.0, height(baseline)]]].concat(), 1).padded(0.05);

    let guess = Stroke::dashed(Ink::Muted, 1.2);
    let stairs = train.windows(2).flat_map(|pair| [pair[0], [pair[1][0], pair[0][1]], pair[1]]).collect();
    let mut legend = vec![Swatch::Mark(TRAIN).key("training")];
    legend.extend((!test.is_empty()).then(|| Swatch::Mark(TEST).key("test")));
    legend.push(Swatch::Line(guess).key("baseline"));
    let lines: Vec<_> = front
        .iter()
        .map(|member| {
            let test = member.test_score.map(|score| format!(", test {}", write(score))).unwrap_or_default();
            format!("Size {}: training {}{test}", member.size, write(member.train_score))
        })
        .collect();
    let description =
        format!("{name} of each formula, with a baseline of {}. {}.", write(baseline), lines.join(". "));
    let tips: Vec<_> =
        front.iter().zip(lines).map(|(member, line)| format!("{line}\n{}", member.text)).collect();
    let halo =
        front.iter().position(|member| Some(&*member.text) == shown).map(|index| Layer::Halo(train[index]));
    let marks = Marks {
        kinds: (0..points.len()).map(|index| u16::from(index < train.len())).collect(),
        points: points.into(),
        marks: vec![TEST, TRAIN],
        describe: Some(Arc::new(move |item| tips[item % tips.len()].clone())),
    };
    let mut layers = vec![
        Layer::Line([-1.0, 2.0].map(|far| [sizes.at(far), height(baseline)]).into(), guess),
        Layer::Line(test, Stroke::solid(TEST.ink, 1.2).faded(0.6)),
        Layer::Line(stairs, Stroke::solid(TRAIN.ink, 1.8)),
        Layer::Marks(marks),
    ];
    layers.extend(halo);
    let axes = [Axis::around("Size", sizes, Scale::Count), Axis::around(name, scores, scale)];
    Scene {
        title: title.into(),
        description,
        legend,
        body: Body::Chart(Chart { axes, layers, lens: None }),
        ..Scene::default()
    }
}

/// How scores are drawn, and the height of each.
fn score_scale(front: &[Member], metric: Metric) -> (Scale, fn(f64) -> f64) {
    // One wild score would flatten all the others, so it is drawn at the foot.
    const LOWEST: f64 = -0.25;
    /// On an even scale, the scores above this look alike.
    const CLOSE_FIT: f64 = 0.99;
    match metric {
        Metric::R2 if front.iter().filter(|member| member.train_score > CLOSE_FIT).count() > 1 => {
            (Scale::Nines, |score| -libm::log10(1.0 - score.clamp(LOWEST, 1.0)).max(-MOST_NINES))
        }
        Metric::R2 => (Scale::Number, |score| score.max(LOWEST)),
        Metric::Accuracy | Metric::BalancedAccuracy => (Scale::Percent, |score| score),
    }
}

/// The rows behind one slope, as changes from the chosen row, and the line fitted to them.
pub fn slope_scene(fit: &Explanation, row: usize, input: &str, target: &str) -> Scene {
    let title = format!("The slope of {target} along {input} at row {}", row + 1);
    if fit.members.is_empty() {
        return Scene::blank(&title, "No rows were fitted.");
    }
    let mut points: Vec<_> = fit.members.iter().map(|member| [member.run, member.rise]).collect();
    let mut layers = vec![if points.len() <= MOST_DISCS {
        Layer::Discs(fit.members.iter().map(|member| ([member.run, member.rise], member.weight)).collect())
    } else {
        Layer::Marks(Marks::alike(points.clone().into(), Mark::new(Shape::Circle, Ink::Accent)))
    }];
    points.push([0.0, 0.0]);
    let axis = |index, name| {
        Axis::around(&format!("Δ {name}"), Span::of_axis(&points, index).padded(0.07), Scale::Number)
    };
    let axes = [axis(0, input), axis(1, target)];
    let mut legend = vec![Swatch::Disc.key("weight")];
    let mut description = format!("{title}, shown with {}", counted(fit.members.len(), "row"));
    if let Some(slope) = fit.slope {
        let stroke = Stroke::solid(SIGN_MARKS[fit.mark.sign() as usize].ink, 2.5);
        let tangent = [-1.0, 2.0].map(|far| [axes[0].span.at(far), slope * axes[0].span.at(far)]);
        layers.extend([
            Layer::Line(fit.curve.clone(), Stroke::solid(Ink::Muted, 1.5)),
            Layer::Line(tangent.into(), stroke),
        ]);
        legend.insert(0, Swatch::Line(stroke).key(format!("slope {}", rounded(slope))));
        description += &format!(", is {}", rounded(slope));
    }
    layers.push(Layer::Halo([0.0, 0.0]));
    Scene {
        title,
        description: description + ".",
        legend,
        body: Body::Chart(Chart { axes, layers, lens: None }),
        ..Scene::default()
    }
}

pub fn learning_scene(curves: &LearningCurves, input: &str) -> Scene {
    let (methods, shares) = (Method::ALL.len(), curves.shares.clone());
    let points: Vec<_> = (0..shares.len() * methods)
        .map(|item| [(item / methods) as f64, shares[item / methods][item % methods]])
        .collect();
    let lowest = Span::of_axis(&points, 1).low.min(0.5);
    let (mut layers, mut legend, mut description) = (Vec::new(), Vec::new(), String::new());
    for (index, method) in Method::ALL.into_iter().enumerate() {
        let (mark, line) = (Mark::of_class(index), points.iter().skip(index).step_by(methods).copied());
        layers.push(Layer::Line(line.collect(), Stroke::solid(mark.ink, 2.6)));
        legend.push(Swatch::Mark(mark).key(method.name()));
        let known = shares.iter().zip(ROW_COUNTS).filter(|(shares, _)| !shares[index].is_nan());
        let figures: Vec<_> = known
            .map(|(shares, rows)| format!("{} at {}", percent(shares[index]), counted(rows, "row")))
            .collect();
        description += &format!(
            "{}: {}. ",
            method.name(),
            if figures.is_empty() { "no result".into() } else { figures.join(", ") }
        );
    }
    let describe = move |item: usize| {
        let (count, method) = (item / methods, item % methods);
        format!(
            "{}\n{} right at {}",
            Method::ALL[method].name(),
            percent(shares[count][method]),
            counted(ROW_COUNTS[count], "row")
        )
    };
    layers.push(Layer::Marks(Marks {
        kinds: (0..points.len()).map(|item| (item % methods) as u16).collect(),
        points: points.into(),
        marks: (0..methods).map(Mark::of_class).collect(),
        describe: Some(Arc::new(describe)),
    }));
    let axes = [
        Axis::of_labels("rows", ROW_COUNTS.map(|rows| rows.to_string()).into()),
        Axis::around("right signs", Span { low: lowest, high: 1.0 }, Scale::Percent),
    ];
    let note = if curves.shares.len() < ROW_COUNTS.len() {
        "Still sampling…"
    } else {
        "Means over fresh samples. An unknown sign doesn't count as right."
    };
    let title = format!("Right signs along {input}, by the number of rows");
    Scene {
        title,
        note: note.into(),
        description,
        legend,
        body: Body::Chart(Chart { axes, layers, lens: None }),
        takes_paint: false,
    }
}
