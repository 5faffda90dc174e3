//! One column, as a line of a project.

use super::{Error, damaged};
use crate::table::{Column, MISSING, Values};
use base64::{Engine, engine::general_purpose::STANDARD};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// Longer columns are packed, which is ten times as fast.
const MOST_ROWS_SPELLED_OUT: usize = 2000;
/// A multiple of three, so that the pieces' base64 joins up.
const PIECE_ROWS: usize = 3 << 16;

/// With `labels`, each number is the index of one. Missing is null, or NaN where packed.
#[derive(Default, Serialize, Deserialize)]
struct StoredColumn<'a> {
    name: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    labels: Option<Cow<'a, [String]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    numbers: Option<Vec<Option<f64>>>,
    /// Little-endian doubles in base64.
    #[serde(skip_serializing)]
    packed: Option<String>,
    /// Adler-32 of the packed bytes, since any bytes at all would pass for numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    checksum: Option<u32>,
}

/// The line in pieces, each of which is quick to make.
pub fn column_line(column: &Column) -> impl Iterator<Item = String> {
    let mut stored = StoredColumn { name: column.name.as_str().into(), ..StoredColumn::default() };
    let values: Cow<[f64]> = match &column.values {
        Values::Number(values) => values.into(),
        Values::Category { labels, codes } => {
            stored.labels = Some(labels.into());
            codes.iter().map(|&code| if code == MISSING { f64::NAN } else { code.into() }).collect()
        }
    };
    // JSON has no infinity.
    let is_packed = values.len() > MOST_ROWS_SPELLED_OUT || values.iter().any(|value| value.is_infinite());
    const { assert!(cfg!(target_endian = "little")) };
    if is_packed {
        stored.checksum = Some(checksum(bytemuck::cast_slice(&values)));
    } else {
        stored.numbers = Some(values.iter().copied().map(Some).collect());
    }
    let mut opening = serde_json::to_string(&stored).expect("a column is plain data");
    // Base64 needs no escaping, so it is written straight into the object's last field.
    if is_packed {
        opening.replace_range(opening.len() - 1.., ",\"packed\":\"");
    }
    let starts = (0..if is_packed { values.len() } else { 0 }).step_by(PIECE_ROWS);
    let piece = move |start: usize| {
        STANDARD.encode(bytemuck::cast_slice::<_, u8>(&values[start..values.len().min(start + PIECE_ROWS)]))
    };
    let closing = if is_packed { "\"}\n" } else { "\n" };
    [opening].into_iter().chain(starts.map(piece)).chain([closing.into()])
}

pub fn read(line: &[u8]) -> Result<Column, Error> {
    let stored: StoredColumn = serde_json::from_slice(line).map_err(|_| damaged("a column can't be read"))?;
    let is_damaged = || damaged(format!("in column \"{}\"", stored.name));
    let values: Vec<f64> = match (&stored.numbers, &stored.packed) {
        (Some(numbers), _) => numbers.iter().map(|number| number.unwrap_or(f64::NAN)).collect(),
        (_, packed) => {
            let is_whole =
                |bytes: &Vec<u8>| bytes.len().is_multiple_of(8) && stored.checksum == Some(checksum(bytes));
            let bytes = packed.as_ref().and_then(|packed| STANDARD.decode(packed).ok()).filter(is_whole);
            bytemuck::pod_collect_to_vec(&bytes.ok_or_else(is_damaged)?)
        }
    };
    let values = match stored.labels {
        None => Values::Number(values),
        Some(ref labels) => {
            let is_code = |value: f64| f64::from(value as u32) == value && (value as usize) < labels.len();
            if !values.iter().all(|&value| value.is_nan() || is_code(value)) {
                return Err(is_damaged());
            }
            let codes =
                values.iter().map(|&value| if value.is_nan() { MISSING } else { value as u32 }).collect();
            Values::Category { labels: stored.labels.unwrap_or_default().into_owned(), codes }
        }
    };
    Ok(Column { name: stored.name.into_owned(), values })
}

fn checksum(bytes: &[u8]) -> u32 {
    miniz_oxide::mz_adler32_oxide(miniz_oxide::MZ_ADLER32_INIT, bytes)
}
