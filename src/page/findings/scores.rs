//! How well a formula does, beside what no formula at all would do.

use crate::ui;
use leptos::prelude::*;
use slopewise::app::State;
use slopewise::app::wording::{self, count, quantity};
use slopewise::search::{Details, Findings, Member, Metric, Residuals};

pub fn summary(state: &State, member: &Member) -> AnyView {
    let Some(found) = &state.formulas.output else { return ().into_any() };
    let by_class = state.positive().and_then(|class| found.by_class.as_ref()?.get(class));
    let baseline = by_class.map_or(&found.baseline, |class| &class.baseline);
    let score = |score| wording::score(found.metric, score);
    let tile = |name: &'static str, value: String| view! { <div><dt>{name}</dt><dd>{value}</dd></div> };
    let meaning = match found.metric {
        Metric::R2 => "R², where 1 is a perfect fit. The baseline always answers the mean.",
        Metric::Accuracy => {
            "The share of rows classed right. The baseline always answers the commonest class."
        }
        Metric::BalancedAccuracy => "Balanced accuracy. The baseline always answers one class.",
    };
    view! {
        <dl class="scores">
            {tile("Training", score(member.train_score))}
            {member.test_score.map(|test| tile("Test", score(test)))}
            {tile("Baseline", score(baseline.test_score.unwrap_or(baseline.train_score)))}
            {tile("Size", member.size.to_string())}
        </dl>
        {ui::hint(meaning)}
    }
    .into_any()
}

/// The confusion matrices and AUC, or the residuals.
pub fn errors(found: &Findings, member: &Member) -> AnyView {
    let parts: Vec<_> = [("Training", Some(&member.train)), ("Test", member.test.as_ref())]
        .into_iter()
        .filter_map(|(name, details)| Some((name, details?)))
        .collect();
    let line = |name: &str, cell: &dyn Fn(&Details) -> Option<String>| {
        let cells: Vec<_> = parts.iter().map(|(_, details)| cell(details)).collect();
        let known = cells.iter().any(Option::is_some);
        known.then(|| headed(name, cells.into_iter().map(|cell| cell.unwrap_or("–".into()))))
    };
    let residual =
        |name, part: fn(Residuals) -> f64| line(name, &|details| details.residuals.map(part).map(quantity));
    let lines = [
        Some(headed("", parts.iter().map(|(name, _)| name.to_string()))),
        line("Rows", &|details| Some(count(details.rows))),
        line("Rows where it is undefined", &|details| Some(count(details.undefined))),
        line("AUC", &|details| details.auc.map(|auc| format!("{auc:.3}"))),
        residual("Root mean square error", |residuals| residuals.root_mean_square),
        residual("Mean absolute error", |residuals| residuals.mean_absolute),
        residual("Largest error", |residuals| residuals.largest_absolute),
        residual("Mean residual", |residuals| residuals.mean),
    ];
    let classes = match (&found.positive, &found.negative, &found.by_class) {
        (Some(positive), Some(negative), None) => [positive.clone(), negative.clone()],
        _ => ["this class".into(), "another".into()],
    };
    let matrices = parts.iter().filter_map(|(name, details)| {
        let counts = details.confusion?;
        let rows = [
            vec![counts.true_positives, counts.false_negatives],
            vec![counts.false_positives, counts.true_negatives],
        ];
        Some(confusion(name, &classes, &rows))
    });
    matrices
        .chain([ui::table("Measures", lines.into_iter().flatten().collect())])
        .collect::<Vec<_>>()
        .into_any()
}

/// How the classes' formulas do when each row takes the class whose formula is largest.
pub fn combination(found: &Findings) -> AnyView {
    let Some(all) = &found.combination else { return ().into_any() };
    let score = |score| wording::score(found.metric, score);
    let test =
        all.test_score.map(|test| format!(" and {} on the test rows", score(test))).unwrap_or_default();
    let sentence = format!(
        "Each row takes the class whose suggested formula is surest. {} is {} on the training rows{test}; the baseline has {}.",
        wording::metric(found.metric),
        score(all.train_score),
        score(all.baseline.test_score.unwrap_or(all.baseline.train_score)),
    );
    view! {
        <p>{sentence}</p>
        {confusion("Training", &all.classes, &all.train_confusion)}
        {all.test_confusion.as_ref().map(|counts| confusion("Test", &all.classes, counts))}
    }
    .into_any()
}

fn confusion(rows: &str, classes: &[String], counts: &[Vec<usize>]) -> AnyView {
    let head = headed("", classes.iter().map(|class| format!("Called {class}")));
    let lines = classes
        .iter()
        .zip(counts)
        .map(|(class, counts)| headed(&format!("Truly {class}"), counts.iter().map(|&rows| count(rows))));
    ui::table(&format!("{rows} rows by class"), [head].into_iter().chain(lines).collect())
}

fn headed(heading: &str, cells: impl Iterator<Item = String>) -> Vec<String> {
    [heading.to_owned()].into_iter().chain(cells).collect()
}
