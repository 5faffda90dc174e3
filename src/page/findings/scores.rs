//! How well a formula does, beside what no formula at all would do.

use crate::ui;
use leptos::prelude::*;
use slopewise::app::State;
use slopewise::app::scores::{self, Grid, confusion};
use slopewise::app::wording;
use slopewise::search::{Findings, Member, Metric};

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
    scores::errors(found, member).into_iter().map(table).collect::<Vec<_>>().into_any()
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
        {table(confusion("Training", &all.classes, &all.train_confusion))}
        {all.test_confusion.as_ref().map(|counts| table(confusion("Test", &all.classes, counts)))}
    }
    .into_any()
}

fn table(Grid { caption, rows }: Grid) -> AnyView {
    ui::table(&caption, rows)
}
