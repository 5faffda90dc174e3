//! Arithmetic on columns whose length is a multiple of [`LANES`].
//!
//! Invariant: sums are taken in a fixed order, so every machine gets the same bits.

use wide::f32x8;

pub const LANES: usize = 8;

fn lanes(column: &[f32]) -> impl Iterator<Item = f32x8> {
    column.as_chunks().0.iter().map(|&chunk: &[f32; LANES]| f32x8::from(chunk))
}

fn total(lanes: f32x8) -> f32 {
    let [a, b, c, d, e, f, g, h] = lanes.to_array();
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    total(lanes(a).zip(lanes(b)).fold(f32x8::ZERO, |sum, (a, b)| sum + a * b))
}

/// The dot products of `a` with as many of the `columns`, laid end to end, as `out` has room for.
pub fn dots(a: &[f32], columns: &[f32], out: &mut [f32]) {
    let rows = a.len();
    let column = |index: usize| &columns[index * rows..][..rows];
    let (blocks, rest) = out.as_chunks_mut::<3>();
    // Three at a time share their loads of `a` and keep the adders busy.
    for (block, out) in blocks.iter_mut().enumerate() {
        let [b, c, d] = [0, 1, 2].map(|index| lanes(column(3 * block + index)));
        let mut sums = [f32x8::ZERO; 3];
        for (((a, b), c), d) in lanes(a).zip(b).zip(c).zip(d) {
            sums = [sums[0] + a * b, sums[1] + a * c, sums[2] + a * d];
        }
        *out = sums.map(total);
    }
    for (index, out) in rest.iter_mut().enumerate() {
        *out = dot(a, column(3 * blocks.len() + index));
    }
}

/// Sets each value of `out` from itself and the same row of `a` and `b`.
#[inline(always)]
pub fn update(out: &mut [f32], a: &[f32], b: &[f32], value: impl Fn(f32x8, f32x8, f32x8) -> f32x8) {
    for ((out, a), b) in out.as_chunks_mut::<LANES>().0.iter_mut().zip(lanes(a)).zip(lanes(b)) {
        *out = value(f32x8::from(*out), a, b).to_array();
    }
}

pub fn multiply(out: &mut [f32], a: &[f32], b: &[f32]) {
    update(out, a, b, |_, a, b| a * b);
}

pub fn add_scaled(out: &mut [f32], scale: f32, a: &[f32]) {
    let scale = f32x8::splat(scale);
    update(out, a, a, |out, a, _| out + scale * a);
}

pub fn affine(out: &mut [f32], scale: f32, a: &[f32], offset: f32) {
    let (scale, offset) = (f32x8::splat(scale), f32x8::splat(offset));
    update(out, a, a, |_, a, _| scale * a + offset);
}

pub fn scale(out: &mut [f32], scale: f32) {
    out.iter_mut().for_each(|value| *value *= scale);
}

/// Where a column's values lie. It is all NaN or infinite if any value is.
#[derive(Clone, Copy)]
pub struct Spread {
    pub low: f32,
    pub high: f32,
    pub mean: f32,
    pub deviation: f32,
}

impl Spread {
    pub fn of(column: &[f32]) -> Self {
        let first = f32x8::splat(column[0]);
        let (mut low, mut high, mut sum, mut squares) = (first, first, f32x8::ZERO, f32x8::ZERO);
        for values in lanes(column) {
            let shifted = values - first;
            (low, high) = (low.fast_min(values), high.fast_max(values));
            (sum, squares) = (sum + shifted, squares + shifted * shifted);
        }
        let count = column.len() as f32;
        let shift = total(sum) / count;
        let deviation = (total(squares) / count - shift * shift).abs().sqrt();
        let poison = 0.0 * deviation;
        Self {
            low: low.to_array().into_iter().fold(column[0], f32::min) + poison,
            high: high.to_array().into_iter().fold(column[0], f32::max) + poison,
            mean: column[0] + shift,
            deviation,
        }
    }

    pub fn width(&self) -> f32 {
        self.high - self.low
    }

    pub fn varies(&self) -> bool {
        self.deviation.is_finite() && self.deviation > 1e-5 * self.mean.abs() && self.deviation > 1e-15
    }
}

/// Columns of one length, laid end to end in a buffer that is reused.
#[derive(Clone, Default)]
pub struct Columns {
    rows: usize,
    count: usize,
    values: Vec<f32>,
}

impl Columns {
    pub fn with_capacity(cells: usize) -> Self {
        Self { values: Vec::with_capacity(cells), ..Self::default() }
    }

    /// Makes room for `count` columns, whose values are left over from earlier use.
    pub fn reset(&mut self, rows: usize, count: usize) {
        (self.rows, self.count) = (rows, count);
        if self.values.len() < rows * count {
            self.values.resize(rows * count, 0.0);
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn truncate(&mut self, count: usize) {
        self.count = count;
    }

    /// Adds a column to be filled in, and returns it after the earlier ones.
    pub fn push(&mut self) -> (Earlier<'_>, &mut [f32]) {
        self.reset(self.rows, self.count + 1);
        self.split(self.count - 1)
    }

    pub fn split(&mut self, index: usize) -> (Earlier<'_>, &mut [f32]) {
        let (values, rest) = self.values.split_at_mut(index * self.rows);
        (Earlier { rows: self.rows, values }, &mut rest[..self.rows])
    }

    /// An earlier column to write, and a later one to read.
    pub fn pair(&mut self, earlier: usize, later: usize) -> (&mut [f32], &[f32]) {
        let (values, rest) = self.values.split_at_mut(later * self.rows);
        (&mut values[earlier * self.rows..][..self.rows], &rest[..self.rows])
    }

    /// The columns from `first` on, for [`dots`].
    pub fn from(&self, first: usize) -> &[f32] {
        &self.values[first * self.rows..self.count * self.rows]
    }
}

impl std::ops::Index<usize> for Columns {
    type Output = [f32];

    fn index(&self, index: usize) -> &[f32] {
        &self.values[index * self.rows..][..self.rows]
    }
}

impl std::ops::IndexMut<usize> for Columns {
    fn index_mut(&mut self, index: usize) -> &mut [f32] {
        &mut self.values[index * self.rows..][..self.rows]
    }
}

/// The columns before one that is being written.
#[derive(Clone, Copy)]
pub struct Earlier<'a> {
    rows: usize,
    pub values: &'a [f32],
}

impl std::ops::Index<usize> for Earlier<'_> {
    type Output = [f32];

    fn index(&self, index: usize) -> &[f32] {
        &self.values[index * self.rows..][..self.rows]
    }
}
