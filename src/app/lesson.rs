//! Lessons: a few steps, each with something to read and the setup that it talks about.
//!
//! In a file, a step names only what differs from the step before. Reading the file resolves each step to
//! a whole setup, so a step is the same whether it is reached by Next or by its link.

use super::{Example, Settings, Shared, View, Work};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

#[derive(Debug, PartialEq)]
pub struct Lesson {
    /// The name of its file on the site. A lesson opened from the user's disk has none.
    pub id: Option<String>,
    pub title: String,
    pub summary: String,
    /// Never empty.
    pub steps: Vec<Step>,
}

#[derive(Debug, PartialEq)]
pub struct Step {
    pub title: String,
    pub text: String,
    /// Something for the reader to do.
    pub task: Option<String>,
    pub settings: Settings,
    pub view: View,
}

/// A lesson, and the step that the reader is at.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub lesson: Shared<Lesson>,
    /// From 0.
    pub step: usize,
}

/// A run of a step's text.
#[derive(Debug, PartialEq)]
pub enum Span<'a> {
    Plain(&'a str),
    /// Between `**` and `**`.
    Strong(&'a str),
    /// Between `$` and `$`.
    Formula(&'a str),
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("This isn't a lesson file: {0}. The teaching guide describes the format.")]
    Malformed(String),
    #[error("This lesson has no steps. Add one to its \"steps\".")]
    NoSteps,
    #[error("Step {0} of this lesson has no data. Give it an \"example\", or a \"source\" in its settings.")]
    NoData(usize),
    #[error("Step {0} of this lesson asks for the example \"{1}\", which doesn't exist. Check its spelling.")]
    UnknownExample(usize, String),
    #[error("Step {0} of this lesson sets \"{1}\", which isn't a setting. Check its spelling.")]
    UnknownSetting(usize, String),
    #[error("Step {0} of this lesson has a setting of the wrong kind: {1}.")]
    WrongSetting(usize, String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LessonFile {
    title: String,
    #[serde(default)]
    summary: String,
    steps: Vec<StepFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StepFile {
    title: String,
    text: String,
    #[serde(rename = "try")]
    task: Option<String>,
    example: Option<String>,
    settings: Option<Value>,
    view: Option<Value>,
}

impl Lesson {
    pub fn read(id: Option<String>, json: &str) -> Result<Self, Error> {
        let file: LessonFile = serde_json::from_str(json)
            .and_then(serde_json::from_value)
            .map_err(|error| Error::Malformed(error.to_string()))?;
        let (mut settings, mut view) = (Settings::default(), View::default());
        let mut steps = Vec::new();
        for (number, step) in (1..).zip(file.steps) {
            if let Some(name) = step.example {
                let example = Example::named(&name).ok_or(Error::UnknownExample(number, name))?;
                Work { settings, view, .. } = example.work();
            }
            settings = patched(settings, step.settings, number)?;
            view = patched(view, step.view, number)?;
            if !settings.source.is_replayable() {
                return Err(Error::NoData(number));
            }
            let (settings, view) = (settings.clone(), view.clone());
            steps.push(Step { title: step.title, text: step.text, task: step.task, settings, view });
        }
        if steps.is_empty() {
            return Err(Error::NoSteps);
        }
        Ok(Self { id, title: file.title, summary: file.summary, steps })
    }

    /// The file of a lesson whose one step shows this setup, for a teacher to write into.
    pub fn template(settings: &Settings, view: &View) -> String {
        let step = json!({
            "title": "The step's title",
            "text": "What to notice. Write **bold** and formulas such as $x^2 - y^2$ like this.",
            "try": "Something for the reader to do.",
            "settings": settings,
            "view": view,
        });
        format!("{:#}\n", json!({ "title": "My lesson", "summary": "What it teaches.", "steps": [step] }))
    }
}

impl Place {
    /// A step past the end is the last.
    pub fn new(lesson: Shared<Lesson>, step: usize) -> Self {
        Self { step: step.min(lesson.steps.len() - 1), lesson }
    }

    pub fn step(&self) -> &Step {
        &self.lesson.steps[self.step]
    }

    /// The URL fragment that leads here, without its `#`.
    pub fn link(&self) -> Option<String> {
        let id = self.lesson.id.as_ref()?;
        Some(if self.step == 0 {
            format!("lesson={id}")
        } else {
            format!("lesson={id}&step={}", self.step + 1)
        })
    }

    /// The lesson's id and the step in a URL fragment, if it is a lesson's link.
    pub fn from_link(fragment: &str) -> Option<(&str, usize)> {
        let rest = fragment.trim_start_matches('#').strip_prefix("lesson=")?;
        let (id, step) = rest.split_once("&step=").unwrap_or((rest, "1"));
        Some((id, step.parse::<usize>().unwrap_or(1).saturating_sub(1)))
    }
}

/// Splits a step's text at its marks. A mark that is never closed is plain text.
pub fn spans(text: &str) -> Vec<Span<'_>> {
    let marked = |mark| {
        let (before, rest) = text.split_once(mark)?;
        let (inside, after) = rest.split_once(mark)?;
        Some((before, if mark == "$" { Span::Formula(inside) } else { Span::Strong(inside) }, after))
    };
    match ["**", "$"].into_iter().filter_map(marked).min_by_key(|(before, ..)| before.len()) {
        Some((before, span, after)) => [Span::Plain(before), span].into_iter().chain(spans(after)).collect(),
        None => vec![Span::Plain(text)],
    }
}

fn patched<T>(base: T, patch: Option<Value>, step: usize) -> Result<T, Error>
where
    T: serde::Serialize + DeserializeOwned,
{
    let Some(patch) = patch else { return Ok(base) };
    let mut merged = json!(base);
    merge(&mut merged, &patch);
    let result =
        serde_json::from_value(merged).map_err(|error| Error::WrongSetting(step, error.to_string()))?;
    match stray_key(&patch, &json!(result)) {
        Some(key) => Err(Error::UnknownSetting(step, key.into())),
        None => Ok(result),
    }
}

/// JSON Merge Patch (RFC 7396), except that a source of another kind replaces the old one.
fn merge(base: &mut Value, patch: &Value) {
    let (Some(fields), Some(changes)) = (base.as_object_mut(), patch.as_object()) else {
        return *base = patch.clone();
    };
    let kind = |source: &Value| source.as_object().and_then(|source| source.keys().next().cloned());
    for (key, change) in changes {
        if change.is_null() || (key == "source" && fields.get(key).and_then(kind) != kind(change)) {
            fields.remove(key);
        }
        if !change.is_null() {
            merge(fields.entry(key).or_insert(Value::Null), change);
        }
    }
}

/// A key of `patch` that had no effect on `result`, which is how a misspelled setting shows.
fn stray_key<'a>(patch: &'a Value, result: &Value) -> Option<&'a str> {
    let mut changes = patch.as_object()?.iter().filter(|(_, change)| !change.is_null());
    changes
        .find_map(|(key, change)| result.get(key).map_or(Some(key.as_str()), |kept| stray_key(change, kept)))
}
