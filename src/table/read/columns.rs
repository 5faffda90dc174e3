//! Turns the rows of a source into columns.
//!
//! The first rows suggest a plan for each column, and one pass reads everything by those plans. Only a
//! column whose later cells overturn its plan is read again.

use super::cell::Spelling;
use super::labels::Labels;
use super::layout::{self, Layout};
use super::numeric::Numeric;
use super::plan::{self, Plan};
use super::record::{Record, Source, head};
use super::rows::Rows;
use super::tally::{Content, Tally};
use super::{ReadError, ReadOptions, Reading, Remarks, names};
use crate::crew::Crew;
use crate::table::limits::{MAX_CELLS, MAX_ROWS};
use crate::table::{Error, Table};

/// How many cells suggest the plans, and how many are read between breaths.
const BATCH: usize = 30_000;

pub async fn read(
    source: &mut dyn Source,
    options: &ReadOptions,
    crew: Crew<'_>,
) -> Result<Reading, ReadError> {
    let separator = source.separator();
    let layout = layout::find(&head(&mut *source.open()?)?, options.header, separator)?;
    let mut notes = layout.notes.clone();
    let names = names::unique(&layout, &mut notes);
    if let Some(name) = options.kinds.keys().find(|name| !names.contains(name)) {
        return Err(Error::unknown_column(name, names.iter().map(String::as_str)).into());
    }
    let decide = |builders: &[Builder]| {
        let tallies: Vec<_> = builders.iter().map(|builder| &builder.tally).collect();
        plan::decide(&names, &tallies, options, separator)
    };
    let start = |plan| Builder::new(plan, options);

    let plain = Plan::of(Content::Numbers { unit: String::new() });
    let mut builders: Vec<_> = names.iter().map(|_| start(plain.clone())).collect();
    fill(source, &layout, &mut builders, BATCH, crew).await?;
    builders = decide(&builders).0.into_iter().map(start).collect();
    notes.extend(fill(source, &layout, &mut builders, usize::MAX, crew).await?);

    let (plans, question) = decide(&builders);
    if let Some(question) = question {
        return Err(ReadError::Ambiguous(question));
    }
    for (builder, plan) in builders.iter_mut().zip(plans) {
        if !plan.reads_like(&builder.plan, &builder.tally) {
            *builder = start(plan);
        }
    }
    if builders.iter().any(|builder| !builder.is_full) {
        fill(source, &layout, &mut builders, usize::MAX, crew).await?;
    }

    let mut remarks = Remarks { notes, ..Remarks::default() };
    let mut columns = Vec::new();
    for (index, (Builder { cells, spelling, .. }, name)) in builders.into_iter().zip(&names).enumerate() {
        let is_unnamed = names::given(&layout, index).is_empty();
        let may_be_index =
            is_unnamed && layout.header.is_some() && columns.is_empty() && index + 1 < names.len();
        match cells {
            Cells::Numeric(cells) if is_unnamed && cells.is_empty() => {}
            Cells::Numeric(cells) if may_be_index && cells.counts_rows() => {
                remarks.notes.push("Left out the unnamed first column, which only counts the rows.".into());
            }
            Cells::Numeric(cells) => columns.push(cells.finish(name, &mut remarks)),
            Cells::Labels(cells) => {
                columns
                    .push(cells.finish(name, &spelling, options.match_case, &mut remarks.notes, crew).await);
            }
        }
        crew.breathe().await;
    }
    if columns.is_empty() {
        return Err(ReadError::Empty);
    }
    Ok(Reading { table: Table::new(columns)?, remarks })
}

struct Builder<'a> {
    plan: Plan,
    spelling: Spelling<'a>,
    tally: Tally,
    cells: Cells,
    is_full: bool,
}

enum Cells {
    Numeric(Numeric),
    Labels(Labels),
}

impl<'a> Builder<'a> {
    fn new(plan: Plan, options: &'a ReadOptions) -> Self {
        let Plan { decimal, date_order, ref content } = plan;
        let cells = match content {
            Content::Labels => Cells::Labels(Labels::default()),
            content => Cells::Numeric(Numeric::new(content)),
        };
        let spelling = Spelling { decimal, date_order, missing: options.missing.as_deref() };
        Self { plan, spelling, tally: Tally::default(), cells, is_full: false }
    }

    fn reserve(&mut self, rows: usize) {
        match &mut self.cells {
            Cells::Numeric(cells) => cells.reserve(rows),
            Cells::Labels(cells) => cells.reserve(rows),
        }
    }
}

/// Fills the builders that aren't full from about `most_cells` cells. If that was all of them, says what
/// was left out.
async fn fill(
    source: &mut dyn Source,
    layout: &Layout,
    builders: &mut [Builder<'_>],
    most_cells: usize,
    crew: Crew<'_>,
) -> Result<Vec<String>, ReadError> {
    let separator = source.separator();
    let mut rows = Rows::new(source.open()?, layout, separator);
    let mut cells = 0;
    while fill_batch(&mut rows, builders)? {
        cells += BATCH;
        if cells >= most_cells {
            return Ok(Vec::new());
        }
        if cells == BATCH {
            // Growing a worker's memory step by step is slow.
            let expected = (1.05 * BATCH.div_ceil(builders.len()) as f64 / rows.fraction()) as usize;
            let expected = expected.min(MAX_ROWS).min(MAX_CELLS / builders.len());
            builders
                .iter_mut()
                .filter(|builder| !builder.is_full)
                .for_each(|builder| builder.reserve(expected));
        }
        crew.report("Reading the table", rows.fraction());
        crew.breathe().await;
    }
    for builder in builders.iter_mut().filter(|builder| !builder.is_full) {
        if let Cells::Labels(labels) = &builder.cells {
            builder.tally = labels.tally(&builder.spelling, crew).await;
        }
        builder.is_full = true;
    }
    rows.notes()
}

/// Returns whether there may be more rows.
fn fill_batch(rows: &mut Rows, builders: &mut [Builder]) -> Result<bool, ReadError> {
    let mut record = Record::default();
    for _ in 0..BATCH.div_ceil(builders.len()) {
        if !rows.next(&mut record)? {
            return Ok(false);
        }
        for (column, builder) in builders.iter_mut().enumerate().filter(|(_, builder)| !builder.is_full) {
            let field = record.field(column);
            match &mut builder.cells {
                Cells::Numeric(cells) => {
                    cells.push(field, record.line, &builder.spelling, &mut builder.tally)
                }
                Cells::Labels(cells) => cells.push(field, record.line),
            }
        }
    }
    Ok(true)
}
