//! Copies part of a table, for a job that mustn't or needn't see the rest.

use crate::crew::Crew;
use crate::directions::DirectionOptions;
use crate::search::{Goal, Rows};
use crate::table::{Column, Table};

/// At most `most` of the rows, spread over them all but without a fixed stride, which a grid's rows
/// would fall in with.
pub fn spread(rows: &[u32], most: usize) -> Vec<usize> {
    let (total, count) = (rows.len() as u64, rows.len().min(most) as u64);
    let pick = |at: u64| {
        let (start, end) = (at * total / count, (at + 1) * total / count);
        start + (at.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) % (end - start)
    };
    (0..count).map(|at| rows[pick(at) as usize] as usize).collect()
}

pub async fn take(crew: Crew<'_>, columns: &[&Column], rows: &[usize]) -> Table {
    let mut taken = Vec::new();
    for column in columns {
        taken.push(column.take(rows));
        crew.breathe().await;
    }
    Table::new(taken).expect("the columns come from one table")
}

/// Some of a search's rows, and the options that ask for the directions of what the search explains.
pub async fn for_directions(
    crew: Crew<'_>,
    rows: &Rows<'_>,
    chosen: &[usize],
    options: &DirectionOptions,
) -> (Table, DirectionOptions) {
    let columns: Vec<_> = rows.inputs.iter().copied().chain([rows.target]).collect();
    let options = DirectionOptions {
        target: rows.target.name.clone(),
        inputs: Some(rows.inputs.iter().map(|column| column.name.clone()).collect()),
        positive: match &rows.goals[..] {
            [Goal::Class { positive, .. }] => Some(positive.clone()),
            _ => None,
        },
        by: None,
        rules: true,
        ..options.clone()
    };
    (take(crew, &columns, chosen).await, options)
}
