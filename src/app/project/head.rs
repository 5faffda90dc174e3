//! The first line of a project: everything but the table's cells.

use super::lenient::Lenient;
use super::{Error, SIGNATURE, VERSION, damaged};
use crate::app::{Run, Settings, Shared, Status, View, Work};
use crate::directions::Directions;
use crate::search::{Findings, SearchOptions};
use crate::table::Remarks;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What goes in beside the settings and the view.
#[derive(Clone, Copy, Debug)]
pub struct Contents {
    pub table: bool,
    pub formulas: bool,
    pub directions: bool,
}

impl Contents {
    pub const ALL: Self = Self { table: true, formulas: true, directions: true };
}

#[derive(Serialize)]
struct Head<'a> {
    format: &'static str,
    version: u64,
    /// How many lines follow.
    columns: usize,
    settings: &'a Settings,
    view: &'a View,
    #[serde(skip_serializing_if = "Option::is_none")]
    remarks: Option<&'a Remarks>,
    #[serde(skip_serializing_if = "Option::is_none")]
    formulas: Option<Search<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    directions: Vec<InputRules<'a>>,
}

#[derive(Serialize)]
struct Search<'a> {
    asked: &'a SearchOptions,
    found: &'a Findings,
}

/// For readers of the file. The signs of each row follow from the table and the settings, and are far larger,
/// so opening a project computes them again.
#[derive(Serialize)]
struct InputRules<'a> {
    input: &'a str,
    summary: &'a str,
    rules: Vec<&'a str>,
}

fn rules(directions: &Directions) -> Vec<InputRules<'_>> {
    let inputs = directions.inputs.iter().map(|found| InputRules {
        input: &found.input,
        summary: &found.summary,
        rules: found.model.iter().flat_map(|model| &model.rules).map(|rule| rule.text.as_str()).collect(),
    });
    inputs.collect()
}

pub fn head_line(work: &Work, contents: Contents) -> String {
    let search = work.formulas.asked.as_deref().zip(work.formulas.output.as_deref());
    let head = Head {
        format: "slopewise",
        version: VERSION,
        columns: work.table.as_ref().filter(|_| contents.table).map_or(0, |table| table.columns().len()),
        settings: &work.settings,
        view: &work.view,
        remarks: work.origin.remarks.as_deref().filter(|_| contents.table),
        formulas: search.filter(|_| contents.formulas).map(|(asked, found)| Search { asked, found }),
        directions: work
            .directions
            .output
            .as_deref()
            .filter(|_| contents.directions)
            .map(rules)
            .unwrap_or_default(),
    };
    serde_json::to_string(&head).expect("the work is plain data") + "\n"
}

/// Gives the work without its table, and the number of columns to come.
pub fn read(line: &[u8]) -> Result<(Work, usize), Error> {
    if !line.starts_with(SIGNATURE.as_bytes()) {
        return Err(Error::NotAProject);
    }
    let text = str::from_utf8(line).map_err(damaged)?;
    let mut head: Value = serde_json::from_str(text).map_err(|_| damaged("its first line can't be read"))?;
    let mut part = |path| head.pointer_mut(path).map(Value::take).unwrap_or_default();
    match part("/version").as_u64() {
        Some(VERSION) => {}
        Some(version) if version > VERSION => return Err(Error::Newer(version)),
        _ => return Err(damaged("it has no version")),
    }
    let columns = serde_json::from_value(part("/columns")).map_err(damaged)?;
    let settings = serde_json::from_value(part("/settings")).map_err(damaged)?;
    let mut work = Work::new(settings, serde_json::from_value(part("/view")).map_err(damaged)?, None);
    work.origin.remarks =
        serde_json::from_value::<Option<_>>(part("/remarks")).map_err(damaged)?.map(Shared::new);
    let asked = part("/formulas/asked");
    if !asked.is_null() {
        let found = Findings::deserialize(Lenient(&part("/formulas/found"))).map_err(damaged)?;
        if !is_consistent(&found) {
            return Err(damaged("its formulas don't add up"));
        }
        let status = if found.ended.is_some() { Status::Done } else { Status::Stopped };
        work.formulas = Run::finished(serde_json::from_value(asked).map_err(damaged)?, Shared::new(found));
        work.formulas.status = status;
    }
    Ok((work, columns))
}

/// Whether the indices and lengths that the page relies on agree.
fn is_consistent(found: &Findings) -> bool {
    let by_class = found.by_class.iter().flat_map(|classes| classes.values());
    let mut fronts =
        by_class.map(|class| (&class.front, class.suggested)).chain([(&found.front, found.suggested)]);
    fronts.all(|(front, suggested)| suggested < front.len().max(1))
        && found.combination.as_ref().is_none_or(|combination| {
            let classes = combination.classes.len();
            let is_square = |counts: &Vec<Vec<usize>>| {
                counts.len() == classes && counts.iter().all(|row| row.len() == classes)
            };
            combination.weights.len() == classes
                && is_square(&combination.train_confusion)
                && combination.test_confusion.as_ref().is_none_or(is_square)
        })
}
