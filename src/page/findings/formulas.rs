//! The formulas found: the one on show with its scores, then the whole front.

use super::scores;
use crate::ui::{self, Field, Icon, fold, live, when};
use crate::{App, Derived, knowledge, math, reasoning, stage};
use leptos::prelude::*;
use slopewise::app::wording::{self, count, counted};
use slopewise::app::{Panel, Shared, Tab};
use slopewise::search::{Findings, Member, ScoreOptions};

pub fn findings(app: App) -> AnyView {
    let found = app.select(|state| state.formulas.output.clone());
    let member = member_on_show(app);
    // They go beside the scores, which they may explain.
    let notes = Derived::new(move |_| found.get().map(|found| found.notes.clone()).unwrap_or_default());
    let body = move || {
        let tools = move || app.with(|state| state.shows(Panel::Tools));
        let with_both = move |part: fn(&Findings, &Member) -> AnyView| {
            live(move || match (found.get(), member.get()) {
                (Some(found), Some(member)) => part(&found, &member),
                _ => ().into_any(),
            })
        };
        view! {
            {class_picker(app)}
            {statement(app)}
            {summary(app, member)}
            {live(move || ui::notes(notes.get()))}
            {when(tools, move || next_steps(app))}
            {when(move || app.with(|state| state.shows(Panel::Details)), move || front(app))}
            {fold("Errors in detail", false, move || with_both(scores::errors))}
            {combination(found)}
            {live(move || found.get().map(|found| effort(app, &found)).into_any())}
        }
        .into_any()
    };
    let waiting = move || app.with(|state| state.formula().is_none() && state.status().is_live());
    view! {
        {when(waiting, || ui::hint("The first formulas will appear in a moment."))}
        {when(move || app.with(|state| state.formula().is_some()), body)}
    }
    .into_any()
}

pub fn scores_on_show(app: App) -> AnyView {
    summary(app, member_on_show(app))
}

fn summary(app: App, member: Derived<Option<Member>>) -> AnyView {
    live(move || member.get().map(|member| app.with(|state| scores::summary(state, &member))).into_any())
}

/// The scores of the formula on show. One that isn't on the front is scored by a worker.
pub fn member_on_show(app: App) -> Derived<Option<Member>> {
    let on_front = app.select(|state| {
        state.front().0.iter().find(|member| Some(&*member.text) == state.formula()).cloned()
    });
    let scored = app.ask(move || {
        let (formula, search) =
            app.with(|state| Some((state.view.formula.clone()?, state.scoring_options())))?;
        on_front.read().is_none().then_some(ScoreOptions { formula, refit: false, search })
    });
    Derived::new(move |_| on_front.get().or_else(|| scored.get().as_deref().cloned()))
}

fn class_picker(app: App) -> AnyView {
    let classes = app.select(|state| {
        let by_class = state.formulas.output.as_ref().and_then(|found| found.by_class.as_ref());
        by_class.into_iter().flat_map(|classes| classes.keys().cloned()).collect::<Vec<_>>()
    });
    live(move || {
        let options = ui::named(classes.get());
        if options.is_empty() {
            return ().into_any();
        }
        Field::new("Formula for").class("inline").select(
            options,
            move || app.with(|state| state.positive().unwrap_or_default().into()),
            move |class| app.look(|view| view.class = Some(class)),
        )
    })
}

fn statement(app: App) -> AnyView {
    let formula = app.select(|state| state.formula().unwrap_or_default().to_owned());
    let words = app.select(|state| {
        let target = &state.settings.target;
        let Some(positive) = state.positive() else { return (format!("{target} is about"), String::new()) };
        let found = state.formulas.output.as_ref().filter(|found| found.by_class.is_none());
        let negative = found
            .and_then(|found| Some(format!("“{}”", found.negative.as_ref()?)))
            .unwrap_or("another class".into());
        (format!("{target} is “{positive}” where"), format!("is above 0, and {negative} elsewhere."))
    });
    view! {
        <div class="statement" role="group" aria-label="Formula">
            <h3>{move || words.get().0}</h3>
            <div class="scrolls" tabindex="0" style:font-size=move || math::type_size(&formula.read())>{live(move || math::typeset(&formula.read()))}</div>
            <p>{move || words.get().1}</p>
        </div>
    }
    .into_any()
}

/// The rest of the loop: choose operators, search, interpret, keep, search again.
fn next_steps(app: App) -> AnyView {
    view! {
        <div class="row">
            {ui::button("small", "Interpret this formula", move || app.look(|view| view.tab = Tab::Reasoning))}
            {reasoning::export::button(app)}
            {knowledge::next_steps(app)}
        </div>
    }
    .into_any()
}

fn front(app: App) -> AnyView {
    let members = app.select(|state| state.front().0.to_vec());
    let metric =
        app.select(|state| state.formulas.output.as_ref().map(|found| found.metric).unwrap_or_default());
    let suggested = app.select(|state| {
        let (front, suggested) = state.front();
        front.get(suggested).map(|member| member.text.clone())
    });
    let chosen = app.select(|state| state.formula().map(String::from));
    let row = move |member: Member| {
        let text = StoredValue::new(member.text.clone());
        let is = move |which: Derived<Option<String>>| which.read().as_ref() == Some(&*text.read_value());
        let score = |score| wording::score(metric.get_untracked(), score);
        view! {
            <tr class:chosen=move || is(chosen)>
                <td>{member.size.to_string()}</td>
                <td>
                    <button
                        type="button" aria-pressed=move || is(chosen).to_string() title=member.text.clone()
                        on:click=move |_| app.look(|view| view.formula = Some(text.get_value()))
                    >
                        {when(move || is(suggested), || star("Suggested:"))}
                        {member.text.clone()}
                    </button>
                </td>
                <td>{score(member.train_score)}</td>
                <td>{member.test_score.map_or("–".into(), score)}</td>
            </tr>
        }
        .into_any()
    };
    view! {
        <h3>"The best formula of each size"</h3>
        {stage::pareto_chart(app)}
        <table class="front" aria-label="The front">
            <thead><tr><th>"Size"</th><th>"Formula"</th><th>"Training"</th><th>"Test"</th></tr></thead>
            // Keyed, so that a row can be clicked while the search changes the others.
            <tbody>
                <For each=move || members.get() key=|member| (member.text.clone(), member.train_score.to_bits()) children=row />
            </tbody>
        </table>
        <p class="hint">{star("The formula with a star")}"is suggested, judging by the training rows alone."</p>
    }
    .into_any()
}

/// Drawn, since finding a font that has a star can block the page.
fn star(label: &'static str) -> AnyView {
    view! { <span class="star" role="img" aria-label=label>{Icon::Star.view()}</span> }.into_any()
}

fn combination(found: Derived<Option<Shared<Findings>>>) -> AnyView {
    let exists = move || found.get().is_some_and(|found| found.combination.is_some());
    when(exists, move || {
        fold("All classes together", true, move || {
            live(move || found.get().map(|found| scores::combination(&found)).into_any())
        })
    })
}

fn effort(app: App, found: &Findings) -> AnyView {
    let rows = format!(
        "{} for training and {} for testing.",
        counted(found.rows.train, "row"),
        count(found.rows.test)
    );
    let seed = app.peek(|state| state.formulas.asked.as_ref().map(|asked| asked.seed));
    let work = seed.map(|seed| format!("{} evaluations with seed {seed}.", found.evaluations));
    ui::notes([rows].into_iter().chain(work))
}
