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
use super::rows::{Next, Rows};
use super::tally::{Content, Tally};
use super::{Question, ReadError, ReadOptions, Reading, Remarks, names};
use crate::crew::Crew;
use crate::table::limits::{MAX_CELLS, MAX_ROWS};
use crate::table::{Error, Placement, Table};

/// How many cells suggest the plans, and how many are read between breaths.
const BATCH: usize = 30_000;
/// Room is made for this many times the rows that the first batch promises.
const HEADROOM: f64 = 1.05;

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
    let mut columns = Columns::new(&layout, names, options, separator);

    columns.fill_batch(&mut Rows::new(source.open()?, &layout, separator))?;
    columns.builders = columns.decide().0.into_iter().map(|plan| Builder::new(plan, options)).collect();
    notes.extend(columns.fill(source, crew).await?);
    if columns.restart_overturned()? {
        columns.fill(source, crew).await?;
    }
    columns.finish(notes, crew).await
}

struct Columns<'a> {
    layout: &'a Layout,
    names: Vec<String>,
    options: &'a ReadOptions,
    separator: Option<u8>,
    builders: Vec<Builder<'a>>,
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

impl<'a> Columns<'a> {
    /// At first, every column is tried as plain numbers.
    fn new(layout: &'a Layout, names: Vec<String>, options: &'a ReadOptions, separator: Option<u8>) -> Self {
        let plain = |_| Builder::new(Plan::of(Content::Numbers { unit: String::new() }), options);
        Self { builders: names.iter().map(plain).collect(), layout, names, options, separator }
    }

    fn decide(&self) -> (Vec<Plan>, Option<Question>) {
        let tallies: Vec<_> = self.builders.iter().map(|builder| &builder.tally).collect();
        plan::decide(&self.names, &tallies, self.options, self.separator)
    }

    /// Empties the columns that were read by the wrong plan, and says whether there were any.
    fn restart_overturned(&mut self) -> Result<bool, ReadError> {
        let (plans, question) = self.decide();
        if let Some(question) = question {
            return Err(ReadError::Ambiguous(question));
        }
        for (builder, plan) in self.builders.iter_mut().zip(plans) {
            if !plan.reads_like(&builder.plan, &builder.tally) {
                *builder = Builder::new(plan, self.options);
            }
        }
        Ok(self.unfilled().next().is_some())
    }

    fn unfilled(&mut self) -> impl Iterator<Item = &mut Builder<'a>> {
        self.builders.iter_mut().filter(|builder| !builder.is_full)
    }

    /// Reads all rows into the columns that aren't full, and says what was left out.
    async fn fill(&mut self, source: &mut dyn Source, crew: Crew<'_>) -> Result<Vec<String>, ReadError> {
        let mut rows = Rows::new(source.open()?, self.layout, self.separator);
        let mut has_room = false;
        while self.fill_batch(&mut rows)? {
            if !std::mem::replace(&mut has_room, true) {
                self.make_room((HEADROOM * rows.count() as f64 / rows.fraction()) as usize);
            }
            crew.report("Reading the table", rows.fraction());
            crew.breathe().await;
        }
        for builder in self.unfilled() {
            if let Cells::Labels(labels) = &builder.cells {
                builder.tally = labels.tally(&builder.spelling, crew).await;
                crew.breathe().await;
            }
            builder.is_full = true;
        }
        rows.notes()
    }

    /// Growing a worker's memory step by step is slow.
    fn make_room(&mut self, rows: usize) {
        let rows = rows.min(MAX_ROWS).min(MAX_CELLS / self.names.len());
        for builder in self.unfilled() {
            match &mut builder.cells {
                Cells::Numeric(cells) => cells.reserve(rows),
                Cells::Labels(cells) => cells.reserve(rows),
            }
        }
    }

    /// Returns whether there may be more rows. A browser switches to a function's optimized code only
    /// between calls, so this one stays out of the loop that calls it.
    #[inline(never)]
    fn fill_batch(&mut self, rows: &mut Rows) -> Result<bool, ReadError> {
        let mut record = Record::default();
        for _ in 0..BATCH.div_ceil(self.builders.len()) {
            match rows.next(&mut record)? {
                Next::Row => {}
                Next::Other => continue,
                Next::End => return Ok(false),
            }
            let builders = self.builders.iter_mut().enumerate();
            for (column, builder) in builders.filter(|(_, builder)| !builder.is_full) {
                let (field, line) = (record.field(column), record.line);
                match &mut builder.cells {
                    Cells::Numeric(cells) => cells.push(field, line, &builder.spelling, &mut builder.tally),
                    Cells::Labels(cells) => cells.push(field, line),
                }
            }
        }
        Ok(true)
    }

    async fn finish(self, notes: Vec<String>, crew: Crew<'_>) -> Result<Reading, ReadError> {
        let Self { layout, names, options, builders, .. } = self;
        let mut remarks = Remarks { notes, ..Remarks::default() };
        let mut placement = Placement { line: layout.first_line, columns: Vec::new() };
        let mut columns = Vec::new();
        for (index, (Builder { cells, spelling, .. }, name)) in builders.into_iter().zip(&names).enumerate() {
            let is_unnamed = names::given(layout, index).is_empty();
            let may_be_index =
                is_unnamed && layout.header.is_some() && columns.is_empty() && index + 1 < names.len();
            columns.push(match cells {
                Cells::Numeric(cells) if is_unnamed && cells.is_empty() => continue,
                Cells::Numeric(cells) if may_be_index && cells.counts_rows() => {
                    remarks
                        .notes
                        .push("Left out the unnamed first column, which only counts the rows.".into());
                    continue;
                }
                Cells::Numeric(cells) => cells.finish(name, &mut remarks),
                Cells::Labels(cells) => {
                    cells.finish(name, &spelling, options.match_case, &mut remarks.notes, crew).await
                }
            });
            placement.columns.push(index);
            crew.breathe().await;
        }
        if columns.is_empty() {
            return Err(ReadError::Empty);
        }
        remarks.placement = Some(placement);
        Ok(Reading { table: Table::new(columns)?, remarks })
    }
}

impl<'a> Builder<'a> {
    #[inline(never)]
    fn new(plan: Plan, options: &'a ReadOptions) -> Self {
        let Plan { decimal, date_order, ref content } = plan;
        let cells = match content {
            Content::Labels => Cells::Labels(Labels::default()),
            content => Cells::Numeric(Numeric::new(content)),
        };
        let spelling = Spelling { decimal, date_order, missing: options.missing.as_deref() };
        Self { plan, spelling, tally: Tally::default(), cells, is_full: false }
    }
}
