//! The worked examples in the picker.

use super::{Job, Settings, Source, View, Work};
use crate::sample::Sampling;
use std::sync::LazyLock;

#[derive(Debug)]
pub struct Example {
    /// What lessons and embeds call it.
    pub id: &'static str,
    pub title: &'static str,
    /// What the rows are, and where they come from.
    pub about: &'static str,
    /// Changes the default settings and view into its own.
    set_up: fn(&mut Settings, &mut View),
}

/// The page opens on the first.
pub static EXAMPLES: [Example; 14] = [
    Example {
        id: "pendulum",
        title: "A pendulum",
        about: "1,000 simulated swings, each with its own mass, length and starting angle.",
        set_up: |settings, view| {
            from_file(settings, "pendulum", "period", Job::Directions);
            by_first_of(view, ["angle", "length"]);
        },
    },
    Example {
        id: "saddle",
        title: "A saddle: x² − y²",
        about: "1,000 random points on a surface whose true slopes are known.",
        set_up: |settings, _| settings.source = Source::Function(function("x^2 - y^2")),
    },
    Example {
        id: "waves",
        title: "Waves: sin x · sin y",
        about: "1,000 random points on a surface that turns every few steps.",
        set_up: |settings, _| settings.source = Source::Function(function("sin(x) * sin(y)")),
    },
    Example {
        id: "switch",
        title: "A switch that turns a slope",
        about: "400 rows. The switch s sets the slope of x, and a third input does nothing.",
        set_up: |settings, _| {
            let mut sampling = function(r#"[s = "on"] * -x/10 + [s = "off"] * 10*x"#);
            (sampling.rows, sampling.irrelevant) = (400, 1);
            settings.source = Source::Function(sampling);
        },
    },
    Example {
        id: "robot",
        title: "A robot and a ball",
        about: "761 simulated camera frames: how many pixels the ball covers, by distance and angle.",
        set_up: |settings, view| {
            from_file(settings, "robot-ball", "area", Job::Directions);
            by_first_of(view, ["angle", "distance"]);
        },
    },
    Example {
        id: "penguins",
        title: "Penguins' bills",
        about: "344 penguins of three species, measured at Palmer Station, Antarctica.",
        set_up: |settings, _| {
            from_file(settings, "penguins", "bill_depth_mm", Job::Directions);
            settings.inputs = Some(names(&["bill_length_mm", "species"]));
        },
    },
    Example {
        id: "cars",
        title: "Cars' fuel economy",
        about: "392 car models of 1970 to 1982, with their miles per gallon.",
        set_up: |settings, _| {
            from_file(settings, "auto-mpg", "mpg", Job::Directions);
            settings.inputs = Some(names(&["weight", "year"]));
        },
    },
    Example {
        id: "concrete",
        title: "The strength of concrete",
        about: "1,030 mixes, tested at different ages. Measured by I-Cheng Yeh.",
        set_up: |settings, view| {
            from_file(settings, "concrete", "compressive_strength", Job::Directions);
            by_first_of(view, ["cement", "water"]);
        },
    },
    Example {
        id: "ellipse",
        title: "An ellipse",
        about: "500 points, inside or outside a tilted ellipse.",
        set_up: |settings, _| {
            from_file(settings, "ellipse", "class", Job::Formulas);
            settings.search.operators = names(&["+", "-", "*"]);
            settings.search.positive = Some("inside".into());
        },
    },
    Example {
        id: "moons",
        title: "Two moons",
        about: "500 noisy points on two crescents that hook into each other.",
        set_up: |settings, _| from_file(settings, "moons", "moon", Job::Formulas),
    },
    Example {
        id: "spirals",
        title: "Two spirals",
        about: "970 points on two spirals that wind three times around each other.",
        set_up: |settings, _| {
            from_file(settings, "spirals", "spiral", Job::Formulas);
            settings.search.seconds = Some(10.0);
        },
    },
    Example {
        id: "haberman",
        title: "Haberman's survival study",
        about: "306 patients who had surgery in 1958 to 1970. A historical data set, not medical advice.",
        set_up: |settings, view| {
            from_file(settings, "haberman", "survival", Job::Formulas);
            settings.search.operators = names(&["+", "-", "*", "/"]);
            settings.search.positive = Some("died".into());
            on_axes(view, ["nodes", "age"]);
        },
    },
    Example {
        id: "iris",
        title: "Three kinds of iris",
        about: "150 flowers, with the sizes of their petals and sepals.",
        set_up: |settings, view| {
            from_file(settings, "iris", "species", Job::Formulas);
            on_axes(view, ["petal_length", "petal_width"]);
        },
    },
    Example {
        id: "gravity",
        title: "A law of attraction",
        about: "200 rows of force between two masses at a distance r, with one input that does nothing.",
        set_up: |settings, _| {
            let mut sampling = function("6.674 * m1 * m2 / r^2");
            for (input, range) in [("m1", [1.0, 5.0]), ("m2", [1.0, 5.0]), ("r", [1.0, 3.0])] {
                sampling.ranges.insert(input.into(), range);
            }
            (sampling.target, sampling.rows, sampling.irrelevant) = ("force".into(), 200, 1);
            (settings.source, settings.job) = (Source::Function(sampling), Job::Formulas);
        },
    },
];

fn from_file(settings: &mut Settings, file: &str, target: &str, job: Job) {
    (settings.source, settings.target, settings.job) = (Source::Example(file.into()), target.into(), job);
}

fn function(text: &str) -> Box<Sampling> {
    Box::new(Sampling { function: text.into(), ..Sampling::default() })
}

fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.into()).collect()
}

fn on_axes(view: &mut View, axes: [&str; 2]) {
    [view.stage.x, view.stage.y] = axes.map(|name| Some(name.into()));
}

/// Shows the direction along the first of the axes.
fn by_first_of(view: &mut View, axes: [&str; 2]) {
    on_axes(view, axes);
    view.by = Some(axes[0].into());
}

impl Example {
    pub fn named(id: &str) -> Option<&'static Self> {
        EXAMPLES.iter().find(|example| example.id == id)
    }

    /// The example that these settings take their data from.
    pub fn behind(settings: &Settings) -> Option<&'static Self> {
        static SOURCES: LazyLock<Vec<Source>> =
            LazyLock::new(|| EXAMPLES.iter().map(|example| example.work().settings.source).collect());
        Some(&EXAMPLES[SOURCES.iter().position(|source| *source == settings.source)?])
    }

    pub fn work(&self) -> Work {
        let mut work = Work::default();
        (self.set_up)(&mut work.settings, &mut work.view);
        work
    }
}
