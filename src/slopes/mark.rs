//! What a slope says: a sign, or the reason that there is none.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Sign {
    #[serde(rename = "+")]
    Rises,
    #[serde(rename = "-")]
    Falls,
    #[serde(rename = "0")]
    Steady,
    #[serde(rename = "?")]
    Unknown,
}

impl Sign {
    /// In the order of `sign as usize`.
    pub const ALL: [Self; 4] = [Self::Rises, Self::Falls, Self::Steady, Self::Unknown];

    pub fn of(slope: f64) -> Self {
        match slope.partial_cmp(&0.0) {
            Some(std::cmp::Ordering::Greater) => Self::Rises,
            Some(std::cmp::Ordering::Less) => Self::Falls,
            Some(std::cmp::Ordering::Equal) => Self::Steady,
            None => Self::Unknown,
        }
    }

    /// As it is shown to people.
    pub fn symbol(self) -> char {
        ['+', '−', '○', '?'][self as usize]
    }

    /// As it is given to programs.
    pub fn ascii(self) -> char {
        ['+', '-', '0', '?'][self as usize]
    }
}

/// Why a row has no sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Doubt {
    MissingTarget,
    MissingInput,
    MissingOtherInput,
    ConstantInput,
    TooFewRows,
    Collinear,
    NoSimplex,
    NoSpread,
    Noise,
}

impl Doubt {
    /// In the order of `doubt as usize`.
    pub const ALL: [Self; 9] = [
        Self::MissingTarget,
        Self::MissingInput,
        Self::MissingOtherInput,
        Self::ConstantInput,
        Self::TooFewRows,
        Self::Collinear,
        Self::NoSimplex,
        Self::NoSpread,
        Self::Noise,
    ];

    /// Completes "The direction is unknown because …".
    pub fn reason(self) -> &'static str {
        match self {
            Self::MissingTarget => "the target is missing",
            Self::MissingInput => "this input is missing",
            Self::MissingOtherInput => "another input is missing",
            Self::ConstantInput => "this input never changes",
            Self::TooFewRows => "there are too few rows",
            Self::Collinear => "this input duplicates other inputs, so their effects can't be told apart",
            Self::NoSimplex => "no simplex lies ahead of the row or behind it",
            Self::NoSpread => "this input doesn't vary among the rows nearby",
            Self::Noise => "any effect is too small to tell from the scatter in the data",
        }
    }
}

/// A sign or a doubt in one byte: 0 is +, 1 is −, 2 is ○, and the doubts follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark(pub(super) u8);

impl Mark {
    pub const RISES: Self = Self(Sign::Rises as u8);
    pub const FALLS: Self = Self(Sign::Falls as u8);
    pub const STEADY: Self = Self(Sign::Steady as u8);

    /// The sign of a slope, or `doubt` if it is NaN.
    pub fn of(slope: f64, doubt: Doubt) -> Self {
        match Sign::of(slope) {
            Sign::Unknown => doubt.into(),
            sign => Self(sign as u8),
        }
    }

    pub fn sign(self) -> Sign {
        Sign::ALL[usize::from(self.0).min(Sign::Unknown as usize)]
    }

    pub fn doubt(self) -> Option<Doubt> {
        Doubt::ALL.get(usize::from(self.0).checked_sub(Sign::Unknown as usize)?).copied()
    }
}

impl From<Doubt> for Mark {
    fn from(doubt: Doubt) -> Self {
        Self(Sign::Unknown as u8 + doubt as u8)
    }
}

/// How many of some rows have each mark.
pub struct Census([usize; Sign::Unknown as usize + Doubt::ALL.len()]);

impl Census {
    pub fn of(marks: impl Iterator<Item = Mark>) -> Self {
        let mut census = Self(Default::default());
        marks.for_each(|mark| census.0[usize::from(mark.0)] += 1);
        census
    }

    /// In the order of [`Sign::ALL`].
    pub fn signs(&self) -> [usize; 4] {
        let [rises, falls, steady, doubts @ ..] = self.0;
        [rises, falls, steady, doubts.iter().sum()]
    }

    pub fn rows_with(&self, doubt: Doubt) -> usize {
        self.0[usize::from(Mark::from(doubt).0)]
    }
}

/// Serializes marks as one run of bytes, as [`crate::packed`] does numbers.
pub mod packed_marks {
    use super::Mark;
    use serde::{Deserializer, Serializer};

    pub fn serialize<S: Serializer>(marks: &[Mark], serializer: S) -> Result<S::Ok, S::Error> {
        crate::packed::serialize(&marks.iter().map(|mark| mark.0).collect::<Vec<_>>(), serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Mark>, D::Error> {
        Ok(crate::packed::deserialize::<u8, D>(deserializer)?.into_iter().map(Mark).collect())
    }
}
