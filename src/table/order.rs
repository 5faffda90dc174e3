//! The order of a column's cells.

use super::{Column, Values};

impl Column {
    /// A whole number that sorts as the cell does, with missing cells last.
    pub fn sort_key(&self, row: usize) -> u64 {
        match &self.values {
            _ if self.is_missing(row) => u64::MAX,
            Values::Category { codes, .. } => codes[row].into(),
            Values::Number(values) => {
                let bits = (values[row] + 0.0).to_bits(); // Adding zero turns −0 into 0.
                if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }
            }
        }
    }
}
