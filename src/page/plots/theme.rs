//! The colors and type that the page's style sheet gives to plots.

use slopewise::app::picture::{Ink, Rgb, ramp};
use web_sys::HtmlElement;

/// In the order of [`Theme::rgb`], followed by the classes.
const VARIABLES: [&str; 9] =
    ["surface", "ink", "muted", "line", "accent", "rise", "fall", "steady", "unknown"];
const CLASSES: usize = 8;

#[derive(Clone)]
pub struct Theme {
    colors: Vec<Rgb>,
    pub family: String,
    /// The type's size in pixels. Every length in a plot is a multiple of it.
    pub em: f64,
}

impl Theme {
    /// Reads each variable through the element's color, which the browser resolves to plain numbers.
    pub fn of(element: &HtmlElement) -> Option<Self> {
        let computed = leptos::prelude::window().get_computed_style(element).ok()??;
        let names = VARIABLES.map(String::from).into_iter().chain((0..CLASSES).map(|n| format!("class-{n}")));
        let mut colors = Vec::new();
        for name in names {
            element.style().set_property("color", &format!("var(--{name})")).ok()?;
            let color = computed.get_property_value("color").ok()?;
            let mut parts = color.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse().ok());
            colors.push([parts.next()?, parts.next()?, parts.next()?]);
        }
        let em = js_sys::parse_float(&computed.get_property_value("font-size").ok()?);
        Some(Self { colors, family: computed.get_property_value("font-family").ok()?, em })
    }

    /// The paper or the text, whichever is lighter.
    pub fn lightest(&self) -> Ink {
        if self.rgb(Ink::Paper) > self.rgb(Ink::Text) { Ink::Paper } else { Ink::Text }
    }

    pub fn rgb(&self, ink: Ink) -> Rgb {
        self.colors[match ink {
            Ink::Paper => 0,
            Ink::Text => 1,
            Ink::Muted => 2,
            Ink::Rule => 3,
            Ink::Accent => 4,
            Ink::Rise => 5,
            Ink::Fall => 6,
            Ink::Steady => 7,
            Ink::Unknown => 8,
            Ink::Class(class) => VARIABLES.len() + class % CLASSES,
            Ink::Ramp(level) => return ramp(level),
        }]
    }
}
