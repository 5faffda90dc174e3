//! Recognizes the columns that would only mislead a job, and so aren't inputs unless they are asked for.

use super::{Column, Values, order::ranking};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Unusable {
    Empty,
    Constant,
    /// It names or numbers the rows.
    Identifier,
    /// Its name says that it holds remarks on the rows.
    Notes,
    /// Using it would leave out most rows.
    MostlyMissing,
}

/// Fewer rows than this may all have different labels by chance.
const FEWEST_NAMES: usize = 5;
/// Up to this many labels are categories, however few rows each has.
const MOST_THIN_CATEGORIES: usize = 20;
const NOTES_WORDS: [&str; 5] = ["notes", "comment", "comments", "remark", "remarks"];
/// As the last word of a name, these make any column of whole numbers an identifier.
const IDENTIFIER_ENDINGS: [&str; 4] = ["id", "uid", "uuid", "guid"];
/// These do so only if the numbers are all different. Any other name may be that of a real quantity, such
/// as a day or a dose, however much its values look like row numbers.
const COUNTER_WORDS: [&str; 22] = [
    "",
    "id",
    "index",
    "idx",
    "row",
    "rowid",
    "rownames",
    "record",
    "run",
    "obs",
    "observation",
    "case",
    "subject",
    "patient",
    "participant",
    "respondent",
    "sample",
    "serial",
    "key",
    "nr",
    "no",
    "unnamed",
];

impl Unusable {
    /// Completes "This column …".
    pub fn reason(self) -> &'static str {
        match self {
            Self::Empty => "is empty",
            Self::Constant => "has one value",
            Self::Identifier => "identifies the rows",
            Self::Notes => "holds notes",
            Self::MostlyMissing => "is mostly missing",
        }
    }
}

impl Column {
    pub fn unusable(&self) -> Option<Unusable> {
        let (present, varies, identifies) = match &self.values {
            Values::Number(values) => {
                let mut present = values.iter().filter(|value| value.is_finite());
                let count = present.clone().count();
                let varies = present.next().is_some_and(|first| present.any(|value| value != first));
                (count, varies, numbers_identify(&self.name, values))
            }
            Values::Category { .. } => {
                let counts = self.label_counts();
                let present: usize = counts.iter().sum();
                let used = counts.iter().filter(|&&count| count > 0).count();
                let are_all_different = used == present && used >= FEWEST_NAMES;
                (present, used > 1, are_all_different || used > (present / 2).max(MOST_THIN_CATEGORIES))
            }
        };
        match present {
            0 => Some(Unusable::Empty),
            _ if !varies => Some(Unusable::Constant),
            _ if identifies => Some(Unusable::Identifier),
            _ if self.holds_notes(present) => Some(Unusable::Notes),
            _ => (2 * present < self.rows()).then_some(Unusable::MostlyMissing),
        }
    }

    /// Notes are written for some rows only. A full column of that name may be one of pitches or grades.
    fn holds_notes(&self, present: usize) -> bool {
        let is_named = |word: &String| NOTES_WORDS.contains(&word.as_str());
        self.numbers().is_none() && present < self.rows() && words(&self.name).last().is_some_and(is_named)
    }
}

fn numbers_identify(name: &str, values: &[f64]) -> bool {
    let words = words(name);
    let present = || values.iter().copied().filter(|value| value.is_finite());
    let is_whole = || present().all(|value| value.fract() == 0.0);
    if words.last().is_some_and(|last| IDENTIFIER_ENDINGS.contains(&last.as_str())) {
        return is_whole();
    }
    let is_filler = |word: &str| matches!(word, "number" | "num" | "code") || word.parse::<u32>().is_ok();
    let is_counter = |word: &String| COUNTER_WORDS.contains(&word.as_str());
    if !(words.iter().any(is_counter)
        && words.iter().all(|word| is_counter(word) || is_filler(word))
        && is_whole())
    {
        return false;
    }
    let values: Vec<_> = present().collect();
    ranking(&values).windows(2).all(|pair| values[pair[0]] != values[pair[1]])
}

/// Splits `PassengerId`, `patient_no` and `Row #` alike. A name without letters or digits is one empty word.
fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut previous = 'A';
    for character in name.chars() {
        if character.is_alphanumeric() {
            let begins_word =
                !previous.is_alphanumeric() || (previous.is_lowercase() && character.is_uppercase());
            if begins_word {
                words.push(String::new());
            }
            words.last_mut().expect("there is a word").push(character.to_ascii_lowercase());
        }
        previous = character;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_identify_rows_only_under_a_name_that_says_so() {
        let counting: Vec<_> = (1..=30).map(f64::from).collect();
        for name in ["id", "PassengerId", "patient_no", "Row #", "#", "Unnamed: 0", "Sample code number"] {
            assert_eq!(
                Column::number(name, counting.clone()).unusable(),
                Some(Unusable::Identifier),
                "{name}"
            );
        }
        for name in ["x", "day", "acid", "number", "sample size", "number of rooms", "body mass index"] {
            assert_eq!(Column::number(name, counting.clone()).unusable(), None, "{name}");
        }
        assert_eq!(Column::number("index", vec![1.33, 1.5, 2.42]).unusable(), None);
    }

    #[test]
    fn columns_that_tell_nothing_are_unusable() {
        let nan = f64::NAN;
        let labels = |text: &str| Column::category("c", text.split(' ').map(Some));
        let cases = [
            (Column::number("x", vec![nan, nan]), Some(Unusable::Empty)),
            (Column::number("x", vec![2.0, nan, 2.0]), Some(Unusable::Constant)),
            (Column::number("x", vec![1.0, 2.0, nan, nan, nan]), Some(Unusable::MostlyMissing)),
            (labels("a a a"), Some(Unusable::Constant)),
            (labels("Ana Bo Cy Di Ed"), Some(Unusable::Identifier)),
            (labels("a b a b c"), None),
            (
                Column::category("Lab notes", [Some("ok"), Some("redo"), Some("ok"), None]),
                Some(Unusable::Notes),
            ),
            (Column::category("notes", ["C", "D", "C"].map(Some)), None),
        ];
        for (column, expected) in cases {
            assert_eq!(column.unusable(), expected, "{column:?}");
        }
    }
}
