use super::{Neighbor, Neighbors};
use crate::crew;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Rows, dimensions, and the levels that a coordinate can take. Few levels make many ties. All the
/// distances are whole numbers that single precision holds exactly.
const CASES: [(usize, usize, u32); 8] = [
    (1, 1, 9),
    (17, 2, 99),
    (300, 1, 999),
    (900, 2, 4),
    (900, 3, 999),
    (257, 7, 99),
    (90, 40, 9),
    (500, 2, 1),
];

fn each_case(cap: f32, check: impl Fn(&Neighbors, &[&[f64]])) {
    for (rows, dims, levels) in CASES {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let points: Vec<_> =
            (0..rows * dims).map(|_| 1e9 + f64::from(random.random_range(0..levels))).collect();
        let tree = crew::run(1, async |crew| Neighbors::build_capped(crew, &points, dims, cap).await);
        check(&tree, &points.chunks(dims).collect::<Vec<_>>());
    }
}

/// Every point by its distance, to which each dimension adds `part(dimension, squared gap)`.
fn ranked(points: &[&[f64]], place: &[f64], part: impl Fn(usize, f32) -> f32) -> Vec<Neighbor> {
    let gaps = |point: &[f64]| -> f32 {
        point.iter().zip(place).enumerate().map(|(dim, (a, b))| part(dim, ((a - b) * (a - b)) as f32)).sum()
    };
    let mut all: Vec<_> =
        points.iter().zip(0..).map(|(point, row)| Neighbor::new(gaps(point), row)).collect();
    all.sort();
    all
}

#[test]
fn the_nearest_points_are_those_of_a_full_sort() {
    for (cap, count) in [(f32::INFINITY, 1), (f32::INFINITY, 31), (1.0, 12)] {
        each_case(cap, |tree, points| {
            let mut search = tree.search(count);
            for place in points {
                let expected = ranked(points, place, |_, part| part.min(cap));
                assert_eq!(search.nearest(place), &expected[..count.min(points.len())]);
            }
        });
    }
}

#[test]
fn the_admitted_points_nearest_to_each_line_are_those_of_a_full_sort() {
    each_case(f32::INFINITY, |tree, points| {
        let axes: Vec<_> = (0..points[0].len()).step_by(2).collect();
        let admits = |axis: usize, row: usize| !(axis + row).is_multiple_of(5);
        let mut search = tree.line_search(9, &axes, &admits);
        for place in points.iter().take(60) {
            let mut answered = Vec::new();
            search.nearest(place, &mut |axis, found| {
                let along = Neighbors::ALONG_LINE * Neighbors::ALONG_LINE;
                let mut expected =
                    ranked(points, place, |dim, part| if dim == axis { part * along } else { part });
                expected.retain(|neighbor| admits(axis, neighbor.row()));
                expected.truncate(9);
                found.sort();
                assert_eq!(found, expected);
                answered.push(axis);
            });
            assert_eq!(answered, axes);
        }
    });
}

#[test]
fn the_last_point_found_in_a_sphere_is_the_deepest() {
    each_case(f32::INFINITY, |tree, points| {
        let mut search = tree.sphere_search();
        for place in points.iter().take(60) {
            let to_center = vec![20.0; place.len()];
            let power = |point: &[f64]| point.iter().zip(*place).map(|(a, b)| (a - b) * (a - b - 40.0)).sum();
            let deepest = points.iter().map(|point| power(point)).fold(0.0, f64::min);
            let found = search.inside(place, &to_center).last();
            assert_eq!(found.map_or(0.0, |&row| power(points[row as usize])), deepest);
        }
    });
}
