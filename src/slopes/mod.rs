//! Estimates the slope of the target along an input at every row, and the sign of that slope.
//!
//! Invariant: estimators learn from the rows in the order of a [`Cloud`], which is fixed by its values, so no result depends
//! on the order of a table's rows.

pub mod auto;
mod batch;
mod cloud;
mod mark;
pub mod neighbors;
pub mod published;

pub use cloud::Cloud;
pub use mark::{Census, Doubt, Mark, Sign, packed_marks};
use serde::{Deserialize, Serialize};

/// The main stage's name in progress reports.
const STAGE: &str = "Estimating slopes";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Method {
    #[default]
    Auto,
    Triangle,
    Star,
    Tube,
}

impl Method {
    pub const ALL: [Self; 4] = [Self::Auto, Self::Triangle, Self::Star, Self::Tube];

    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "Auto",
            Self::Triangle => "First Triangle",
            Self::Star => "Star Regression",
            Self::Tube => "Tube Regression",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TubeOptions {
    /// How many rows a tube holds.
    pub size: usize,
    /// The weight of the row farthest along the tube.
    pub farthest_weight: f64,
    /// A slope gets a sign where its t-test's p is below this, and is steady elsewhere.
    pub threshold: f64,
}

impl Default for TubeOptions {
    fn default() -> Self {
        Self { size: 30, farthest_weight: 0.001, threshold: 0.7 }
    }
}

/// The slopes along one input, in the table's units, and what they say: one of each per row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Estimates {
    /// NaN where there is none.
    pub slopes: Vec<f64>,
    pub marks: Vec<Mark>,
}

impl Estimates {
    pub fn with_capacity(rows: usize) -> Self {
        Self { slopes: Vec::with_capacity(rows), marks: Vec::with_capacity(rows) }
    }

    pub fn unknown(rows: usize, doubt: Doubt) -> Self {
        Self { slopes: vec![f64::NAN; rows], marks: vec![doubt.into(); rows] }
    }

    #[inline]
    fn push(&mut self, slope: Slope) {
        self.slopes.push(slope.value);
        self.marks.push(slope.mark);
    }
}

/// One slope, and what it says.
#[derive(Clone, Copy)]
struct Slope {
    value: f64,
    mark: Mark,
}

impl Slope {
    const BYTES: usize = size_of::<f64>() + 1;

    #[inline]
    fn write(self, bytes: &mut Vec<u8>) {
        let [a, b, c, d, e, f, g, h] = self.value.to_le_bytes();
        bytes.extend_from_slice(&[a, b, c, d, e, f, g, h, self.mark.0]);
    }

    #[inline]
    fn read([value @ .., mark]: [u8; Self::BYTES]) -> Self {
        Self { value: f64::from_le_bytes(value), mark: Mark(mark) }
    }
}

impl From<Doubt> for Slope {
    fn from(doubt: Doubt) -> Self {
        Self { value: f64::NAN, mark: doubt.into() }
    }
}

/// How one row got its slope along one input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    pub slope: Option<f64>,
    pub mark: Mark,
    /// The rows that the slope was fitted to.
    pub members: Vec<Member>,
    /// The corners of the row's simplex, or of each simplex of its star.
    pub simplices: Vec<Vec<usize>>,
    /// The fitted curve as `[run, rise]` points, if it is more than a line of that slope through `[0, 0]`.
    pub curve: Vec<[f64; 2]>,
}

impl Explanation {
    pub fn unknown(doubt: Doubt) -> Self {
        Self { slope: None, mark: doubt.into(), members: vec![], simplices: vec![], curve: vec![] }
    }
}

/// A row that took part in another's slope, and its place on a side plot of rise against run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub row: usize,
    /// From 0 to 1.
    pub weight: f64,
    /// Its input, less that of the explained row.
    pub run: f64,
    /// Its target, less that of the explained row and less what the method credits to other inputs.
    pub rise: f64,
}
