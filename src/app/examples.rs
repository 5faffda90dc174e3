//! The worked examples in the picker. Each is a row of `examples.json`.

use super::{Settings, View, Work};
use serde::Deserialize;
use std::sync::LazyLock;

/// The page opens on the first.
pub static EXAMPLES: LazyLock<Vec<Example>> = LazyLock::new(|| {
    let rows = serde_json::from_str(include_str!("examples.json")).and_then(serde_json::from_value);
    rows.expect("a test reads the examples")
});

#[derive(Debug, Deserialize)]
pub struct Example {
    /// What lessons and embeds call it.
    pub id: String,
    pub title: String,
    /// What the rows are, and where they come from.
    pub about: String,
    pub settings: Settings,
    #[serde(default)]
    pub view: View,
}

impl Example {
    pub fn named(id: &str) -> Option<&'static Self> {
        EXAMPLES.iter().find(|example| example.id == id)
    }

    /// The example that these settings take their data from.
    pub fn behind(settings: &Settings) -> Option<&'static Self> {
        EXAMPLES.iter().find(|example| example.settings.source == settings.source)
    }

    pub fn work(&self) -> Work {
        Work::new(self.settings.clone(), self.view.clone(), None)
    }
}
