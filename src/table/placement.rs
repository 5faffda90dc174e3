//! Where a table stands in a sheet, for a formula that is to be pasted beside it.

use serde::{Deserialize, Serialize};

/// The rows and columns of a sheet in Excel and LibreOffice.
const SHEET_ROWS: usize = 1 << 20;
const SHEET_COLUMNS: usize = 1 << 14;

/// By default, the header is in row 1 and the columns begin at A.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// The line of the first row of data, from 1.
    pub line: usize,
    /// Which column of the sheet each of the table's is, from 0. Any further ones follow the last.
    pub columns: Vec<usize>,
}

impl Default for Placement {
    fn default() -> Self {
        Self { line: 2, columns: vec![0] }
    }
}

impl Placement {
    /// The cell, such as `B5`, with the first value of the table's column `index`.
    pub fn cell(&self, index: usize) -> String {
        let listed = index.min(self.columns.len().saturating_sub(1));
        let column = self.columns.get(listed).unwrap_or(&0).saturating_add(index - listed);
        format!("{}{}", letters(column), self.line)
    }

    /// The same arrangement with its first value in `cell`, if that names one.
    pub fn moved_to(&self, cell: &str) -> Option<Self> {
        let cell = cell.trim().replace('$', "").to_ascii_uppercase();
        let (name, line) = cell.split_at(cell.find(|character: char| character.is_ascii_digit())?);
        let line = line.parse().ok().filter(|line| (1..=SHEET_ROWS).contains(line))?;
        let first = (0..SHEET_COLUMNS).find(|&column| letters(column) == name)?;
        let moved = |column: &usize| column.saturating_sub(self.columns[0]).saturating_add(first);
        Some(Self { line, columns: self.columns.iter().map(moved).collect() })
    }
}

/// 0 is A and 26 is AA.
fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letters(column / 26 - 1)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_keep_their_gaps_when_the_table_is_moved() {
        let cells = |placement: &Placement| [0, 1, 2].map(|index| placement.cell(index)).join(" ");
        let placement = Placement { line: 5, columns: vec![1, 3] };
        assert_eq!(cells(&Placement::default()), "A2 B2 C2");
        assert_eq!(cells(&placement), "B5 D5 E5");
        assert_eq!(cells(&placement.moved_to(" $z$10").unwrap()), "Z10 AB10 AC10");
        for text in ["", "B", "5", "B0", "5B", "B5:C6", "ZZZ1"] {
            assert_eq!(placement.moved_to(text), None, "{text}");
        }
    }
}
