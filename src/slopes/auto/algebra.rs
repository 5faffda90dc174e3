//! Sums over vectors, and a Cholesky factor that grows a row at a time and passes over dependent columns.
//!
//! Libraries factor a whole matrix and give up at the first dependent column. Here columns are tried one by
//! one, and tied or collinear rows are ordinary input.

use wide::f64x2;

/// A column is dependent if the earlier ones leave less than this share of its square.
pub const DEPENDENT: f64 = 1e-9;

#[derive(Clone, Default)]
pub struct Cholesky {
    /// The rows below the diagonal, end to end.
    lower: Vec<f64>,
    /// One over each diagonal entry, or 0 for a dependent column, which then gets no coefficient.
    scales: Vec<f64>,
    /// Room for the next row.
    spare: Vec<f64>,
}

impl Cholesky {
    fn len(&self) -> usize {
        self.scales.len()
    }

    pub fn is_dependent(&self, column: usize) -> bool {
        self.scales[column] == 0.0
    }

    /// Adds a column, given its products with the earlier ones and then with itself.
    pub fn push(&mut self, products: &[f64], tolerance: f64) {
        let (&square, crosses) = products.split_last().expect("a column has a square");
        let mut row = std::mem::take(&mut self.spare);
        crosses.clone_into(&mut row);
        self.forward(&mut row);
        let left = square - dot(&row, &row);
        self.scales.push(if left > tolerance * square { 1.0 / left.sqrt() } else { 0.0 });
        self.lower.extend(&row);
        self.spare = row;
    }

    /// The part of a row that is below the diagonal.
    fn row(&self, row: usize) -> &[f64] {
        &self.lower[row * row.saturating_sub(1) / 2..][..row]
    }

    pub fn scale(&self, row: usize) -> f64 {
        self.scales[row]
    }

    /// Turns products with the first columns into coordinates along their orthonormal basis.
    pub fn forward(&self, values: &mut [f64]) {
        for row in 0..values.len() {
            values[row] = (values[row] - dot(self.row(row), &values[..row])) * self.scales[row];
        }
    }

    /// Turns coordinates along the orthonormal basis into coefficients of the first columns.
    pub fn backward(&self, values: &mut [f64]) {
        for row in (0..values.len()).rev() {
            values[row] *= self.scales[row];
            let (earlier, rest) = values.split_at_mut(row);
            add_scaled(earlier, -rest[0], self.row(row));
        }
    }

    /// One column of the inverse of the factor. Its square is a diagonal entry of the matrix's inverse.
    pub fn inverse_root(&self, column: usize) -> Vec<f64> {
        let mut values = vec![0.0; self.len()];
        values[column] = self.scales[column];
        for row in column + 1..self.len() {
            values[row] = -dot(&self.row(row)[column..], &values[column..row]) * self.scales[row];
        }
        values
    }

    /// Replaces the first columns by their orthonormal basis.
    pub fn orthonormalize(&self, columns: &mut [Vec<f64>], column: usize) {
        let (earlier, rest) = columns.split_at_mut(column);
        add_mix(&mut rest[0], -1.0, self.row(column), &|index| &earlier[index]);
        rest[0].iter_mut().for_each(|value| *value *= self.scales[column]);
    }
}

/// Adds in a fixed order, so that every machine gets the same bits.
#[inline(never)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<8>(), b[..a.len()].as_chunks::<8>());
    let mut sums = [f64x2::ZERO; 4];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        for (at, sum) in sums.iter_mut().enumerate() {
            *sum +=
                f64x2::from_array([a[2 * at], a[2 * at + 1]]) * f64x2::from_array([b[2 * at], b[2 * at + 1]]);
        }
    }
    let [even, odd] = ((sums[0] + sums[1]) + (sums[2] + sums[3])).to_array();
    a_rest.iter().zip(b_rest).fold(even + odd, |sum, (a, b)| sum + a * b)
}

/// For each of `lefts`, its [`dot`] with each of `rights`, but for rounding. Done eight at a time, on as many
/// rows as stay in the cache, they need fewer loads than one after another.
pub fn dots(lefts: &[&[f64]], rights: &[&[f64]]) -> Vec<Vec<f64>> {
    const STRIP_ROWS: usize = 512;
    if let [left] = lefts {
        return vec![rights.iter().map(|right| dot(left, right)).collect()];
    }
    let mut all = vec![vec![0.0; rights.len()]; lefts.len()];
    let rows = lefts.first().map_or(0, |left| left.len());
    for start in (0..rows).step_by(STRIP_ROWS) {
        let strip = start..rows.min(start + STRIP_ROWS);
        for (lefts, all) in lefts.chunks(2).zip(all.chunks_mut(2)) {
            let two = std::array::from_fn(|at| &lefts[at % lefts.len()][strip.clone()]);
            for (group, rights) in rights.chunks(4).enumerate() {
                let four = std::array::from_fn(|at| &rights[at % rights.len()][strip.clone()]);
                for (sums, more) in all.iter_mut().zip(eight_dots(two, four)) {
                    sums[4 * group..].iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
                }
            }
        }
    }
    all
}

#[inline(never)]
fn eight_dots(lefts: [&[f64]; 2], rights: [&[f64]; 4]) -> [[f64; 4]; 2] {
    let (pairs, last) = (lefts[0].len() / 2, lefts[0].len() - 1);
    let [p, q] = lefts.map(|left| &left.as_chunks::<2>().0[..pairs]);
    let [a, b, c, d] = rights.map(|right| &right.as_chunks::<2>().0[..pairs]);
    let mut sums = [[f64x2::ZERO; 4]; 2];
    for at in 0..pairs {
        let (p, q) = (f64x2::from_array(p[at]), f64x2::from_array(q[at]));
        for (column, right) in [a[at], b[at], c[at], d[at]].into_iter().enumerate() {
            sums[0][column] += p * f64x2::from_array(right);
            sums[1][column] += q * f64x2::from_array(right);
        }
    }
    let odd_row =
        |left: usize, right: usize| if last % 2 == 0 { lefts[left][last] * rights[right][last] } else { 0.0 };
    [0, 1].map(|left| {
        [0, 1, 2, 3].map(|right| {
            sums[left][right].as_array()[0] + sums[left][right].as_array()[1] + odd_row(left, right)
        })
    })
}

#[inline(never)]
pub fn add_scaled(sums: &mut [f64], amount: f64, values: &[f64]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += amount * value);
}

/// Adds `sign` times the sum of each amount times its column. Four columns at a time take half as long.
pub fn add_mix<'a>(sums: &mut [f64], sign: f64, amounts: &[f64], column: &dyn Fn(usize) -> &'a [f64]) {
    let (fours, rest) = amounts.as_chunks::<4>();
    for (four, amounts) in fours.iter().enumerate() {
        let [p, q, r, s] = amounts.map(|amount| sign * amount);
        let [a, b, c, d] = [0, 1, 2, 3].map(|at| &column(4 * four + at)[..sums.len()]);
        for row in 0..sums.len() {
            sums[row] += (p * a[row] + q * b[row]) + (r * c[row] + s * d[row]);
        }
    }
    for (at, amount) in rest.iter().enumerate() {
        add_scaled(sums, sign * amount, column(4 * fours.len() + at));
    }
}

#[inline(never)]
pub fn product(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a * b).collect()
}

#[inline(never)]
pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

#[inline(never)]
pub fn variance(values: &[f64]) -> f64 {
    let center = mean(values);
    values.iter().map(|value| (value - center) * (value - center)).sum::<f64>() / values.len().max(1) as f64
}

pub fn centered(mut values: Vec<f64>) -> Vec<f64> {
    let center = mean(&values);
    values.iter_mut().for_each(|value| *value -= center);
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_dots_are_the_single_ones_for_any_count_of_rows_and_columns() {
        for (rows, lefts, rights) in [(1, 2, 1), (513, 3, 5), (1026, 4, 8), (7, 1, 3), (7, 2, 0), (7, 0, 2)] {
            let column =
                |seed: usize| (0..rows).map(|row| ((seed + 2) * (row + 1) % 11) as f64).collect::<Vec<_>>();
            let columns: Vec<_> = (0..lefts + rights).map(column).collect();
            let columns: Vec<_> = columns.iter().map(Vec::as_slice).collect();
            let (lefts, rights) = columns.split_at(lefts);
            let singly = |left: &&[f64]| rights.iter().map(|right| dot(left, right)).collect::<Vec<_>>();
            assert_eq!(dots(lefts, rights), lefts.iter().map(singly).collect::<Vec<_>>());
        }
    }
}
