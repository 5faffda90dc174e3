//! A report: one HTML file with the findings, the plots and the settings.
//!
//! Invariant: every text reaches the page through [`escaped`], and the page's policy allows no script.

use crate::app::overview::has_direction;
use crate::app::scores::{self, Grid};
use crate::app::{Shared, Source, Work, wording};
use crate::directions::Directions;
use crate::formula::{self, Math};
use crate::reason::{Boundary, Statements};
use crate::search::{Findings, Member, SearchOptions};
use crate::slopes::Method;
use crate::table::wording::{counted, grouped};
use serde_json::Value;

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.5 system-ui, sans-serif; color: #1c2226; overflow-wrap: break-word }
h2 { margin-top: 2.5rem; border-bottom: 2px solid #0a6b66 }
table { width: 100%; margin: 1rem 0; border-collapse: collapse; font-size: 0.9rem }
th, td { padding: 0.3rem 0.8rem 0.3rem 0; border-bottom: 1px solid #dcdfdd; text-align: left; vertical-align: top }
td:first-child { overflow-wrap: anywhere }
math { margin: 1rem 0; overflow-x: auto; font-size: 1.3rem }
img { width: 100%; margin: 1rem 0; break-inside: avoid }
</style>
"#;

/// What a report shows beside the work: things that the canvases and the workers have made of it.
#[derive(Default)]
pub struct Extras {
    /// Each is a title and a PNG as a data URL.
    pub plots: Vec<(String, String)>,
    /// The formula on show with its scores, and what it means.
    pub member: Option<Member>,
    pub rule: Option<Shared<Boundary>>,
    pub statements: Option<Shared<Statements>>,
}

pub fn write(work: &Work, extras: &Extras) -> String {
    let title = format!("{}: {}", work.name(), work.settings.target);
    let mut page = HEAD.to_owned() + &element("title", &title) + "<main>" + &element("h1", &title);
    if let Some(table) = &work.table {
        let (rows, columns) = (counted(table.rows(), "row"), counted(table.columns().len(), "column"));
        page += &element("p", &format!("{rows} and {columns}. Inputs: {}.", work.inputs().join(", ")));
    }
    page += &list(work.origin.remarks.iter().flat_map(|remarks| remarks.notes.clone()));
    page.extend(work.directions.output.as_deref().map(directions));
    page.extend(work.formulas.output.as_deref().map(|found| formulas(work, found, extras)));
    if !work.settings.kept.items.is_empty() {
        page += &element("h2", "Kept");
        page += &list(work.settings.kept.items.iter().map(|item| item.text.clone()));
    }
    if !extras.plots.is_empty() {
        page += &element("h2", "Plots");
    }
    for (title, image) in &extras.plots {
        page += &format!("<img alt=\"{}\" src=\"{}\">\n", escaped(title), escaped(image));
    }
    page += &settings(work);
    page + &element("p", concat!("Made with Slopewise ", env!("CARGO_PKG_VERSION"), ".")) + "</main>\n"
}

fn directions(found: &Directions) -> String {
    let mut part = element("h2", "Directions");
    let (telling, others): (Vec<_>, Vec<_>) = found.inputs.iter().partition(|input| has_direction(input));
    for input in telling {
        part += &(element("h3", &input.input) + &element("p", &input.summary));
        // A lone rule would only repeat the summary.
        let rules = input.model.iter().filter(|model| model.rules.len() > 1).flat_map(|model| &model.rules);
        let rows =
            rules.map(|rule| vec![rule.text.clone(), grouped(rule.rows), wording::percent(rule.purity)]);
        part += &table(&["Rule", "Rows", "Agreeing"], rows.collect());
    }
    if !others.is_empty() {
        part += &element("h3", "Without a direction");
        part += &list(others.iter().map(|input| input.summary.clone()));
    }
    let left_out = found
        .left_out
        .iter()
        .map(|left| format!("Left out {} because {}.", counted(left.rows, "row"), left.reason));
    part + &list(left_out.chain(found.notes.clone()))
}

/// The formula on show: what it says, and how often it errs.
fn chosen_formula(work: &Work, found: &Findings, extras: &Extras) -> Option<String> {
    let text = work.formula()?;
    let meaning = match work.positive() {
        Some(class) => format!("{} is \"{class}\" where this is above 0:", work.settings.target),
        None => format!("{} is estimated by:", work.settings.target),
    };
    let typeset = formula::parse(text).map(|formula| Math::Group("mrow", formula.typeset()));
    let typeset = typeset.map_or(escaped(text), |math| mathml(&math));
    let mut part = format!("{}<math display=\"block\">{typeset}</math>\n", element("p", &meaning));
    if let Some(rule) = &extras.rule {
        part += &(element("h3", "As a rule") + &element("p", &rule.text));
        part += &list(rule.notes.iter().chain([&rule.scope]).cloned());
    }
    if let Some(implied) = extras.statements.as_ref().filter(|implied| !implied.statements.is_empty()) {
        part += &element("h3", "What it implies");
        part += &list(implied.statements.iter().map(|statement| statement.text.clone()));
        part += &element("p", &implied.scope);
    }
    for Grid { caption, mut rows } in extras.member.iter().flat_map(|member| scores::errors(found, member)) {
        let headings = rows.remove(0);
        part += &element("h3", &caption);
        part += &table(&headings.iter().map(String::as_str).collect::<Vec<_>>(), rows);
    }
    Some(part)
}

fn formulas(work: &Work, found: &Findings, extras: &Extras) -> String {
    let mut part = element("h2", "Formulas");
    part.extend(chosen_formula(work, found, extras));
    let score = |score| wording::score(found.metric, score);
    let scores = |train, test: Option<f64>| [score(train), test.map_or("–".into(), score)];
    let front = |members: &[Member], suggested: usize| {
        let row = |(index, member): (usize, &Member)| {
            let text = member.text.clone() + if index == suggested { " (suggested)" } else { "" };
            [[text, member.size.to_string()], scores(member.train_score, member.test_score)].concat()
        };
        table(&["Formula", "Size", "Training", "Test"], members.iter().enumerate().map(row).collect())
    };
    match &found.by_class {
        None => {
            part += &(element("h3", "The best formula of each size") + &front(&found.front, found.suggested))
        }
        Some(classes) => part.extend(classes.iter().map(|(class, found)| {
            element("h3", &format!("{class} against the rest")) + &front(&found.front, found.suggested)
        })),
    }
    let ([train, test], rows) = (scores(found.baseline.train_score, found.baseline.test_score), found.rows);
    let mut facts = vec![
        format!(
            "Score: {}. A constant answer gets {train} in training and {test} in the test.",
            wording::metric(found.metric)
        ),
        format!("Trained on {} and tested on {}.", counted(rows.train, "row"), grouped(rows.test)),
    ];
    facts.extend(found.combination.as_ref().map(|all| {
        let [train, test] = scores(all.train_score, all.test_score);
        format!("Together, the classes' formulas get {train} in training and {test} in the test.")
    }));
    part + &list(facts.into_iter().chain(found.notes.clone()))
}

/// Lists each option under its name in the API, so that the run can be repeated there too.
fn settings(work: &Work) -> String {
    let mut part = element("h2", "Settings");
    let mut add = |title, options: Result<Value, _>| {
        let mut rows = Vec::new();
        flatten("", &options.unwrap_or_default(), &mut rows);
        part += &(element("h3", title) + &table(&["Option", "Value"], rows));
    };
    if let Source::Function(sampling) = &work.settings.source {
        add("Sample", serde_json::to_value(sampling));
    }
    if let Some(options) = work.directions.asked.as_deref() {
        let mut options = serde_json::to_value(options);
        if let Ok(Value::Object(fields)) = &mut options
            && work.settings.directions.method != Method::Tube
        {
            fields.remove("tube");
        }
        add("Directions", options);
    }
    if let (Some(asked), Some(found)) = (work.formulas.asked.as_deref(), &work.formulas.output) {
        let replay = SearchOptions { seconds: None, evaluations: Some(found.evaluations), ..asked.clone() };
        add("Formula search", serde_json::to_value(replay));
    }
    part
}

fn flatten(name: &str, value: &Value, rows: &mut Vec<Vec<String>>) {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let text = match value {
        Value::Null => return,
        Value::Array(items) if items.is_empty() => return,
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        Value::Object(fields) => {
            let dot = if name.is_empty() { "" } else { "." };
            return fields.iter().for_each(|(key, value)| flatten(&format!("{name}{dot}{key}"), value, rows));
        }
        value => plain(value),
    };
    rows.push(vec![name.into(), text]);
}

fn mathml(math: &Math) -> String {
    match math {
        Math::Text(tag, text) => element(tag, text),
        // Without a math font, browsers draw a root with no sign at all.
        Math::Group("msqrt", parts) => {
            format!(
                "<mrow><mtext>√</mtext><mo>(</mo>{}<mo>)</mo></mrow>",
                parts.iter().map(mathml).collect::<String>()
            )
        }
        Math::Group(tag, parts) => format!("<{tag}>{}</{tag}>", parts.iter().map(mathml).collect::<String>()),
    }
}

fn table(headings: &[&str], rows: Vec<Vec<String>>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let mut table = "<table><tr>".to_owned();
    table.extend(headings.iter().map(|heading| element("th", heading)));
    for row in rows {
        table += "\n<tr>";
        table.extend(row.iter().map(|cell| element("td", cell)));
    }
    table + "</table>\n"
}

fn list(items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| element("li", &item)).collect();
    if items.is_empty() { items } else { format!("<ul>{items}</ul>\n") }
}

fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>", escaped(text))
}

pub(crate) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
