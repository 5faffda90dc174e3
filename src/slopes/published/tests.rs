//! Checks the methods against slow references that follow the definitions, and on awkward tables.

use super::{Error, estimate, explain};
use crate::crew;
use crate::slopes::{Cloud, Doubt, Estimates, Mark, Method, Sign, TubeOptions};
use crate::table::Column;
use nalgebra::{DMatrix, DVector};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::borrow::Cow;

const METHODS: [Method; 3] = [Method::Triangle, Method::Star, Method::Tube];

type Rows = Vec<Vec<f64>>;

#[derive(Clone)]
struct Case {
    inputs: Vec<Column>,
    target: Column,
    tube: TubeOptions,
    workers: usize,
}

impl Case {
    fn new(rows: &Rows, target: impl Fn(&[f64]) -> f64) -> Self {
        let column = |dim: usize| Column::number(dim.to_string(), rows.iter().map(|row| row[dim]).collect());
        let target = Column::number("y", rows.iter().map(|row| target(row)).collect());
        Self {
            inputs: (0..rows[0].len()).map(column).collect(),
            target,
            tube: TubeOptions::default(),
            workers: 1,
        }
    }

    fn cloud(&self) -> Cloud<'_> {
        crew::run(1, async |crew| {
            Cloud::new(crew, self.inputs.iter().collect(), Cow::Borrowed(&self.target)).await
        })
    }

    fn try_slopes(&self, method: Method) -> Result<Vec<Estimates>, Error> {
        let cloud = self.cloud();
        let by: Vec<_> =
            (0..self.inputs.len()).filter(|&input| self.inputs[input].numbers().is_some()).collect();
        crew::run(self.workers, async |crew| estimate(crew, &cloud, method, &self.tube, &by).await)
    }

    fn slopes(&self, method: Method) -> Vec<Estimates> {
        self.try_slopes(method).unwrap()
    }
}

fn uniform(rows: usize, dims: usize) -> Rows {
    let mut random = Xoshiro256PlusPlus::seed_from_u64((rows + dims) as u64);
    (0..rows).map(|_| (0..dims).map(|_| random.random()).collect()).collect()
}

/// Every column spans exactly 0 to 1, so that the references needn't scale.
fn unit_cube(rows: usize, dims: usize) -> Rows {
    let mut points = uniform(rows, dims);
    for dim in 0..dims {
        (points[dim][dim], points[dim + 1][dim]) = (0.0, 1.0);
    }
    points
}

fn grid(side: usize, dims: usize) -> Rows {
    let point =
        |index: usize| (0..dims as u32).map(|dim| (index / side.pow(dim) % side) as f64 * 0.1).collect();
    (0..side.pow(dims as u32)).map(point).collect()
}

fn mapped(rows: Rows, change: impl Fn(&[f64]) -> Vec<f64>) -> Rows {
    rows.iter().map(|row| change(row)).collect()
}

fn wavy(row: &[f64]) -> f64 {
    row.iter().zip(1..).map(|(x, k)| libm::sin(3.0 * x + f64::from(k)) * (row[0] + 1.0)).sum()
}

fn plane(row: &[f64]) -> f64 {
    row.iter().zip(1..).map(|(x, k)| f64::from(k) * x).sum()
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    let close = (found - expected).abs() <= 1e-6 * expected.abs().max(1e-3);
    assert!(close || (found.is_nan() && expected.is_nan()), "{found} is not {expected}");
}

fn edges(rows: &Rows, from: usize, to: &[usize]) -> DMatrix<f64> {
    DMatrix::from_fn(to.len(), to.len(), |edge, dim| rows[to[edge]][dim] - rows[from][dim])
}

/// Tries every set of corners, and keeps those whose sphere is empty.
fn delaunay(rows: &Rows) -> Vec<Vec<usize>> {
    let mut sets = vec![vec![]];
    for _ in 0..=rows[0].len() {
        let longer = |set: Vec<usize>| {
            (set.last().map_or(0, |last| last + 1)..rows.len()).map(move |next| [&set[..], &[next]].concat())
        };
        sets = sets.into_iter().flat_map(longer).collect();
    }
    sets.retain(|set| {
        let edges = edges(rows, set[0], &set[1..]);
        let heights = DVector::from_iterator(edges.nrows(), edges.row_iter().map(|edge| edge.norm_squared()));
        let Some(doubled_center) = edges.lu().solve(&heights) else { return false };
        (0..rows.len()).filter(|row| !set.contains(row)).all(|row| {
            let offsets = rows[row].iter().zip(&rows[set[0]]).map(|(x, origin)| x - origin);
            offsets.zip(&doubled_center).map(|(t, c)| t * (t - c)).sum::<f64>() > 0.0
        })
    });
    sets
}

fn reference_triangle(rows: &Rows, simplices: &[Vec<usize>], row: usize, dim: usize) -> f64 {
    for step in [1.0, -1.0] {
        for simplex in simplices.iter().filter(|simplex| simplex.contains(&row)) {
            let others: Vec<_> = simplex.iter().copied().filter(|&corner| corner != row).collect();
            let inverse = edges(rows, row, &others).try_inverse().unwrap();
            if inverse.row(dim).iter().all(|part| part * step > 0.0) {
                let rises = others.iter().map(|&corner| wavy(&rows[corner]) - wavy(&rows[row]));
                return inverse.row(dim).iter().zip(rises).map(|(part, rise)| part * rise).sum();
            }
        }
    }
    f64::NAN
}

/// The weighted line through `row`, and the p-value of its slope.
fn reference_line(
    rows: &Rows,
    row: usize,
    dim: usize,
    members: &[usize],
    farthest_weight: f64,
) -> (f64, f64) {
    let run = |member: usize| rows[member][dim] - rows[row][dim];
    let rise = |member: usize| wavy(&rows[member]) - wavy(&rows[row]);
    let farthest = members.iter().map(|&member| run(member).abs()).fold(0.0, f64::max);
    let weight = |member| farthest_weight.powf((run(member) / farthest).powi(2));
    let sum = |term: &dyn Fn(usize) -> f64| {
        members.iter().map(|&member| weight(member) * term(member)).sum::<f64>()
    };
    let slope = sum(&|member| run(member) * rise(member)) / sum(&|member| run(member).powi(2));
    let freedom = sum(&|_| 1.0).powi(2) / sum(&weight) - 1.0;
    let variance =
        sum(&|member| (rise(member) - slope * run(member)).powi(2)) / sum(&|member| run(member).powi(2));
    (slope, puruspe::betai(freedom.max(1e-9) / 2.0, 0.5, variance / (variance + slope * slope)))
}

#[test]
fn triangles_and_stars_are_those_of_the_delaunay_triangulation() {
    for (count, dims) in [(40, 1), (60, 2), (32, 3), (22, 4), (18, 5), (16, 6), (16, 7)] {
        let rows = unit_cube(count, dims);
        let (case, simplices) = (Case::new(&rows, wavy), delaunay(&rows));
        let (triangles, stars) = (case.slopes(Method::Triangle), case.slopes(Method::Star));
        for row in 0..count {
            let shares_simplex =
                |other| simplices.iter().any(|set| set.contains(&row) && set.contains(&other));
            let star: Vec<_> = (0..count).filter(|&other| other != row && shares_simplex(other)).collect();
            for dim in 0..dims {
                let expected = reference_triangle(&rows, &simplices, row, dim);
                assert_close(triangles[dim].slopes[row], expected);
                assert_eq!(triangles[dim].marks[row], Mark::of(expected, Doubt::NoSimplex));
                assert_close(stars[dim].slopes[row], reference_line(&rows, row, dim, &star, 1.0).0);
            }
        }
    }
}

#[test]
fn tubes_hold_the_rows_nearest_to_the_line_and_are_judged_by_a_t_test() {
    let custom = TubeOptions { size: 9, farthest_weight: 0.2, threshold: 0.05 };
    for (count, dims) in [(90, 1), (12, 2), (200, 2), (200, 3), (150, 8)] {
        for tube in [TubeOptions::default(), custom] {
            let rows = unit_cube(count, dims);
            let found = Case { tube, ..Case::new(&rows, wavy) }.slopes(Method::Tube);
            for (row, dim) in (0..count).flat_map(|row| (0..dims).map(move |dim| (row, dim))) {
                let distances = |other: usize| {
                    let gap = |dim: usize| (rows[other][dim] - rows[row][dim]).powi(2);
                    ((0..dims).filter(|&across| across != dim).map(gap).sum::<f64>(), gap(dim))
                };
                let mut members: Vec<_> = (0..count).filter(|&other| other != row).collect();
                members.sort_by(|&a, &b| distances(a).partial_cmp(&distances(b)).unwrap());
                members.truncate(tube.size);
                let (slope, p) = reference_line(&rows, row, dim, &members, tube.farthest_weight);
                assert_close(found[dim].slopes[row], slope);
                let sign = if p < tube.threshold { Sign::of(slope) } else { Sign::Steady };
                assert_eq!(found[dim].marks[row].sign(), sign);
            }
        }
    }
}

#[test]
fn stars_do_not_depend_on_where_the_blocks_meet() {
    for rows in [uniform(40_000, 2), uniform(40_000, 3)] {
        let case = Case::new(&rows, wavy);
        // Mirroring the table moves the seams between blocks, but leaves the stars as they are.
        let mirrored = mapped(rows, |row| row.iter().map(|x| -x).collect());
        let mirrored = Case { target: case.target.clone(), workers: 2, ..Case::new(&mirrored, wavy) };
        let (found, expected) = (mirrored.slopes(Method::Star), case.slopes(Method::Star));
        found[0]
            .slopes
            .iter()
            .zip(&expected[0].slopes)
            .for_each(|(found, &expected)| assert_close(-found, expected));
    }
}

fn awkward_tables() -> Vec<Rows> {
    let round = |levels: f64| move |row: &[f64]| row.iter().map(|x| (x * levels).floor()).collect();
    vec![
        grid(12, 2),
        grid(6, 3),
        grid(2, 6),
        grid(2, 7),
        uniform(1, 2),
        uniform(2, 1),
        uniform(3, 5),
        vec![vec![1.0, 2.0]; 50],
        mapped(uniform(300, 1), round(5.0)),
        mapped(uniform(600, 3), round(4.0)),
        mapped(uniform(300, 6), round(3.0)),
        mapped(uniform(99, 1), |row| vec![row[0], 3.0 * row[0] + 1.0]),
        mapped(uniform(99, 1), |row| vec![libm::sin(7.0 * row[0]), libm::cos(7.0 * row[0])]),
        mapped(uniform(99, 2), |row| vec![row[0], 5.0, f64::NAN, row[1]]),
        mapped(uniform(99, 3), |row| row.iter().map(|&x| if x < 0.2 { f64::NAN } else { x }).collect()),
        mapped(uniform(99, 6), |row| row.iter().map(|&x| if x < 0.1 { f64::NAN } else { x }).collect()),
        mapped(uniform(200, 2), |row| row.iter().map(|x| libm::exp(60.0 * x)).collect()),
        mapped(uniform(200, 3), |row| vec![(3.0 * row[0]).floor() + 1e-15 * row[2], (3.0 * row[1]).floor()]),
        mapped(uniform(99, 2), |row| vec![f64::MAX * (2.0 * row[0] - 1.0), 1e-300 * row[1]]),
    ]
}

#[test]
fn awkward_tables_get_the_same_answers_in_any_row_order_from_any_crew() {
    for rows in awkward_tables() {
        let mut case = Case::new(&rows, plane);
        case.target = Column::number("y", uniform(rows.len(), 1).concat());
        let backward: Vec<_> = (0..rows.len()).rev().collect();
        let inputs = case.inputs.iter().map(|input| input.take(&backward)).collect();
        let reversed = Case { inputs, target: case.target.take(&backward), workers: 3, ..case };
        for method in METHODS {
            for (found, other) in case.slopes(method).iter().zip(reversed.slopes(method)) {
                assert!(found.marks.iter().eq(other.marks.iter().rev()));
                let bits = |slope: &f64| if slope.is_nan() { 0 } else { slope.to_bits() };
                assert!(found.slopes.iter().map(bits).eq(other.slopes.iter().rev().map(bits)));
                assert!(
                    found
                        .slopes
                        .iter()
                        .zip(&found.marks)
                        .all(|(b, mark)| !b.is_nan() || mark.doubt().is_some())
                );
            }
        }
    }
}

#[test]
fn an_explanation_reproduces_its_rows_slope() {
    for rows in awkward_tables().into_iter().chain([uniform(200, 2), uniform(99, 4)]) {
        let case =
            Case { target: Column::number("y", uniform(rows.len(), 1).concat()), ..Case::new(&rows, plane) };
        let cloud = case.cloud();
        for method in METHODS {
            let found = &case.slopes(method)[0];
            for row in (0..rows.len()).step_by(rows.len() / 4 + 1) {
                let why = crew::run(1, async |crew| explain(crew, &cloud, method, &case.tube, 0, row).await)
                    .unwrap();
                assert_eq!(why.mark, found.marks[row]);
                assert_close(why.slope.unwrap_or(f64::NAN), found.slopes[row]);
                let products: f64 = why.members.iter().map(|m| m.weight * m.run * m.rise).sum();
                let runs: f64 = why.members.iter().map(|m| m.weight * m.run * m.run).sum();
                if runs.is_normal() {
                    assert_close(products / runs, found.slopes[row]);
                }
                assert!(why.simplices.iter().all(|simplex| simplex.len() > 1));
            }
        }
    }
}

#[test]
fn every_row_of_a_grid_gets_its_forward_difference() {
    for rows in [grid(30, 2), grid(7, 3), grid(4, 4), grid(3, 6)] {
        let top = rows[rows.len() - 1][0];
        let found = Case::new(&rows, |row| row[0] * row[0] + row[1]).slopes(Method::Triangle);
        for (row, &slope) in rows.iter().zip(&found[0].slopes) {
            assert_close(slope, 2.0 * row[0] + if row[0] < top { 0.1 } else { -0.1 });
        }
    }
}

#[test]
fn a_star_on_a_grid_holds_only_adjacent_rows() {
    for rows in [grid(150, 2), grid(9, 3), grid(5, 4), grid(10, 4), grid(3, 5), grid(3, 6)] {
        let step_height = |row: &[f64]| libm::exp(row[0]);
        for (row, slope) in rows.iter().zip(&Case::new(&rows, step_height).slopes(Method::Star)[0].slopes) {
            let share = slope / step_height(row);
            assert!((0.951..1.052).contains(&share), "{share} at {row:?}");
        }
    }
}

#[test]
fn units_change_slopes_only_by_their_ratio() {
    let friendly = Case::new(&uniform(300, 2), wavy);
    let rows = mapped(uniform(300, 2), |row| vec![1.8e9 + 1e6 * row[0], 1e-9 * row[1]]);
    let awkward = Case { target: friendly.target.clone(), ..Case::new(&rows, plane) };
    for method in METHODS {
        for ((found, expected), unit) in
            awkward.slopes(method).iter().zip(friendly.slopes(method)).zip([1e6, 1e-9])
        {
            assert_eq!(found.marks, expected.marks);
            found
                .slopes
                .iter()
                .zip(expected.slopes)
                .for_each(|(slope, expected)| assert_close(slope * unit, expected));
        }
    }
}

#[test]
fn an_unknown_slope_says_why() {
    let mut rows = mapped(uniform(99, 3), |row| vec![row[0], 7.0, 1.0 - 2.0 * row[0], row[1], row[2]]);
    rows[0][3] = f64::NAN;
    let case = Case::new(&rows, |row| row[4]);
    for method in [Method::Triangle, Method::Star] {
        let found = case.slopes(method);
        let doubts: Vec<_> = found.iter().map(|estimates| estimates.marks[0].doubt().unwrap()).collect();
        use Doubt::{Collinear, ConstantInput, MissingInput, MissingOtherInput};
        assert_eq!(doubts, [Collinear, ConstantInput, Collinear, MissingInput, MissingOtherInput]);
        assert!(found[4].marks.iter().filter(|&&mark| mark == Mark::RISES).count() > 85);
        assert_eq!(Case::new(&uniform(3, 3), plane).slopes(method)[0].marks[0], Doubt::TooFewRows.into());
    }
    let marks: Vec<_> = case.slopes(Method::Tube).iter().map(|estimates| estimates.marks[0]).collect();
    assert_eq!(
        [marks[1], marks[3], marks[4]],
        [Doubt::ConstantInput.into(), Doubt::MissingInput.into(), Mark::RISES]
    );
}

#[test]
fn an_input_that_a_plane_ignores_is_steady_in_every_triangle() {
    let found = Case::new(&uniform(200, 2), |row| 3.0 * row[1]).slopes(Method::Triangle);
    assert!(found[0].marks.iter().all(|&mark| mark == Mark::STEADY || mark == Doubt::NoSimplex.into()));
}

#[test]
fn a_tube_stays_within_its_category() {
    for dims in [2, 3, 7] {
        let rows =
            mapped(uniform(900, dims), |row| [&row[..dims - 1], &[(3.0 * row[dims - 1]).floor()]].concat());
        let gain = |row: &[f64]| [0.1, -10.0, 3.0][row[dims - 1] as usize];
        let mut case = Case::new(&rows, |row| gain(row) * row[0]);
        let labels = rows.iter().map(|row| [Some("a"), Some("b"), None][row[dims - 1] as usize]);
        case.inputs[dims - 1] = Column::category("kind", labels);
        for (row, &slope) in rows.iter().zip(&case.slopes(Method::Tube)[0].slopes) {
            // Seven dimensions are so sparse that a corner's nearest rows can be over 1 away.
            if dims < 7 || row[..dims - 1].iter().all(|x| (0.15..0.85).contains(x)) {
                assert_close(slope, gain(row));
            }
        }
    }
}

#[test]
fn repeated_levels_get_a_central_difference_from_the_tube() {
    let rows = vec![grid(5, 2); 40].concat();
    let found = Case::new(&rows, |row| row[0] * row[0] + 9.0 * row[1]).slopes(Method::Tube);
    for (row, &slope) in rows.iter().zip(&found[0].slopes).filter(|(row, _)| (0.05..0.35).contains(&row[0])) {
        assert_close(slope, 2.0 * row[0]);
    }
}

#[test]
fn bad_options_and_oversized_tables_are_refused() {
    let usual = TubeOptions::default();
    for (tube, expected) in [
        (TubeOptions { size: 1, ..usual }, Error::TubeSize(1)),
        (TubeOptions { farthest_weight: 0.0, ..usual }, Error::FarthestWeight(0.0)),
        (TubeOptions { threshold: 1.5, ..usual }, Error::Threshold(1.5)),
    ] {
        assert_eq!(Case { tube, ..Case::new(&uniform(9, 2), plane) }.try_slopes(Method::Tube), Err(expected));
    }
    for (method, inputs, limit) in
        [(Method::Star, 6, 3000), (Method::Star, 10, 1000), (Method::Triangle, 100, 1000)]
    {
        let refusal = Case::new(&uniform(limit + 1, inputs), plane).try_slopes(method);
        assert_eq!(refusal, Err(Error::TooManyRows { method, inputs, limit }));
    }
}
