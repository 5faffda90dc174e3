//! The form of a sampled function.

use crate::ui::{self, Field, live};
use crate::{App, Derived};
use leptos::prelude::*;
use slopewise::app::{Example, Source};
use slopewise::sample::{DEFAULT_RANGE, Domain, Sampling};
use slopewise::table::limits::{MAX_COLUMNS, MAX_ROWS};

const ANY: std::ops::RangeInclusive<f64> = f64::NEG_INFINITY..=f64::INFINITY;

#[derive(Clone, Copy)]
struct Form {
    app: App,
    sampling: Derived<Option<Sampling>>,
}

impl Form {
    fn get(self) -> Sampling {
        self.sampling.get().unwrap_or_default()
    }

    fn set(self, change: impl FnOnce(&mut Sampling)) {
        self.app.set(|settings| {
            if let Source::Function(sampling) = &mut settings.source {
                change(sampling);
            }
        });
    }
}

/// Empty for other sources.
pub fn form(app: App) -> AnyView {
    let sampling = app.select(|state| match &state.settings.source {
        Source::Function(sampling) => Some(Sampling::clone(sampling)),
        _ => None,
    });
    let form = Form { app, sampling };
    let opened = app.select(move |state| sampling.read().is_some().then_some(state.origin.serial));
    live(move || {
        // A lesson or an example isn't about its function, so there the form starts folded.
        let open = app.peek(|state| {
            let is_fresh = state.settings.source == Source::Function(Box::default());
            state.lesson.is_none() && (is_fresh || Example::behind(&state.settings).is_none())
        });
        opened.get().map(|_| ui::fold("Function", open, move || fields(form))).into_any()
    })
}

fn fields(form: Form) -> AnyView {
    let function = Field::new("Function to sample")
        .hint("Such as sin(x) * y. Each name becomes an input, and [kind = \"a\"] a category.")
        .text(move || form.get().function, move |text| form.set(|sampling| sampling.function = text));
    let names = Derived::new(move |_| {
        let inputs = form.get().inputs().unwrap_or_default().into_iter();
        inputs
            .filter(|(_, domain)| matches!(domain, Domain::Range(_)))
            .map(|(name, _)| name)
            .collect::<Vec<_>>()
    });
    let rows = Field::new("Rows").integer(
        1.0..=MAX_ROWS as f64,
        move || form.get().rows as f64,
        move |rows| form.set(|sampling| sampling.rows = rows as usize),
    );
    let noise = Field::new("Noise (±)").number(
        0.0..=f64::INFINITY,
        move || form.get().noise,
        move |noise| form.set(|sampling| sampling.noise = noise),
    );
    let irrelevant = Field::new("Irrelevant inputs").integer(
        0.0..=(MAX_COLUMNS / 10) as f64,
        move || form.get().irrelevant as f64,
        move |count| form.set(|sampling| sampling.irrelevant = count as usize),
    );
    let seed = Field::new("Sample seed").integer(
        0.0..=f64::from(u32::MAX),
        move || form.get().seed as f64,
        move |seed| form.set(|sampling| sampling.seed = seed as u64),
    );
    let classes = Field::new("Two classes, by the sign")
        .checkbox(move || form.get().classes, move |on| form.set(|sampling| sampling.classes = on));
    view! {
        {function}
        {live(move || names.get().into_iter().map(|name| range(form, name)).collect::<Vec<_>>().into_any())}
        <div class="pair">{rows}{noise}{irrelevant}{seed}</div>
        {classes}
    }
    .into_any()
}

fn range(form: Form, name: String) -> AnyView {
    let end = |end: usize, word| {
        let (to_get, to_set) = (name.clone(), name.clone());
        Field::new(format!("{name} {word}")).number(
            ANY,
            move || form.get().ranges.get(&to_get).unwrap_or(&DEFAULT_RANGE)[end],
            move |value| {
                form.set(|sampling| {
                    sampling.ranges.entry(to_set.clone()).or_insert(DEFAULT_RANGE)[end] = value
                })
            },
        )
    };
    view! { <div class="pair">{end(0, "from")}{end(1, "to")}</div> }.into_any()
}
