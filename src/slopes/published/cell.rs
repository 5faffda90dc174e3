//! Finds the Delaunay simplex that lies in a given direction from a site, without triangulating.
//!
//! Put the site at the origin. A sphere through it with center `c` is empty if `q·c ≤ 1` for every other
//! site `t`, where `q = 2t/|t|²`. These walls enclose the site's Voronoi cell, whose vertices are the
//! centers of its simplices. The simplex in direction `e` belongs to the vertex that maximizes `e·c`: a
//! linear program, whose dual solution writes `e` as a mix of the simplex's edges with no negative share.
//!
//! The dual simplex method solves it, starting from made-up walls very far away. It looks at the nearest
//! sites only, and then asks the tree whether any other site is in the sphere.

use super::sites::Sites;
use super::space::Space;
use crate::slopes::neighbors::{Search, SphereSearch};
use wide::f64x4;

/// How far away the made-up walls are, where the sites span 1.
const FAR: f64 = 1e9;
/// A cell that reaches this far in a direction counts as open that way: its simplex is a mere sliver.
pub const OPEN: f64 = 1e6;
/// A sum is taken for zero when it is this small beside its terms.
const ROUNDING: f64 = 1e-11;
/// Sites closer than this squared distance differ only by rounding.
const SAME_PLACE: f64 = 1e-30;

/// The Voronoi cell of one site at a time.
pub struct Cell<'a> {
    sites: &'a Sites<'a>,
    nearest: Search<'a>,
    spheres: SphereSearch<'a>,
    site: usize,
    /// The sites whose walls are known.
    walls: Vec<usize>,
    /// Their `q`, four at a time: one vector for each dimension.
    normals: Vec<f64x4>,
    /// All sites within this squared distance are among the walls.
    known_within: f64,
    /// The walls that meet at the current vertex, by site. Made-up walls are `None`.
    basis: Vec<Option<usize>>,
    /// Row `j` has a dot product of 1 with the `q` of `basis[j]`, and of 0 with the others.
    inverse: Vec<f64>,
    /// The direction as a mix of the basis's `q`.
    shares: Vec<f64>,
    vertex: Vec<f64>,
    /// The `q` that is entering the basis, and that `q` as a mix of the basis's.
    entering: Vec<f64>,
    mix: Vec<f64>,
}

impl<'a> Cell<'a> {
    pub fn new(space: &'a Space<'a>) -> Self {
        let dims = space.sites.dims();
        Self {
            sites: &space.sites,
            nearest: space.tree().search(8 * dims - 3),
            spheres: space.tree().sphere_search(),
            site: 0,
            walls: Vec::new(),
            normals: Vec::new(),
            known_within: 0.0,
            basis: vec![None; dims],
            inverse: vec![0.0; dims * dims],
            shares: vec![0.0; dims],
            vertex: vec![0.0; dims],
            entering: vec![0.0; dims],
            mix: vec![0.0; dims],
        }
    }

    pub fn move_to(&mut self, site: usize) {
        self.site = site;
        self.walls.clear();
        self.normals.clear();
        let nearest = self.nearest.nearest(self.sites.point(site));
        self.known_within = nearest.last().map_or(0.0, |last| last.distance_squared().into());
        for neighbor in nearest {
            add_wall(self.sites, site, neighbor.row(), &mut self.walls, &mut self.normals);
        }
    }

    /// Looks for the simplex that a step in `direction` enters. There is none if the step leaves the hull.
    pub fn find_simplex(&mut self, direction: &[f64]) -> bool {
        // Loops of a known length are unrolled, which is most of the speed in few dimensions.
        match direction.len() {
            2 => self.solve(direction, 0.0, 2),
            3 => self.solve(direction, 0.0, 3),
            4 => self.solve(direction, 0.0, 4),
            _ => self.solve_in_general(direction, 0.0),
        }
    }

    /// Whether the cell reaches the wall of `other`. If so, a simplex on their edge has been found.
    pub fn borders(&mut self, other: usize) -> bool {
        let (from, to) = (self.sites.point(self.site), self.sites.point(other));
        let toward: Vec<_> = from.iter().zip(to).map(|(a, b)| b - a).collect();
        self.solve_in_general(&toward, 0.5 * (1.0 - 1e-9) * distance_squared(from, to))
    }

    /// The other corners of the simplex found, each with its part in a unit step: the step is the sum of
    /// those parts times the edges. A step along the hull may find a face, which has fewer corners.
    pub fn corners(&self) -> impl Iterator<Item = (usize, f64)> {
        self.basis.iter().zip(&self.shares).filter_map(|(&corner, share)| {
            let length = distance_squared(self.sites.point(self.site), self.sites.point(corner?));
            Some((corner?, 2.0 * share / length))
        })
    }

    /// The point of the cell at which the last search ended, relative to the site.
    pub fn vertex(&self) -> &[f64] {
        &self.vertex
    }

    #[inline(never)]
    fn solve_in_general(&mut self, direction: &[f64], least_reach: f64) -> bool {
        self.solve(direction, least_reach, direction.len())
    }

    /// The shares add up to `e·c`, which only falls, so the search gives up once that is below `least_reach`.
    #[inline(always)]
    fn solve(&mut self, direction: &[f64], least_reach: f64, dims: usize) -> bool {
        self.start(direction, dims);
        // The simplex method can go in circles among ties. This is far more pivots than it needs otherwise.
        for _ in 0..200 + 20 * dims * dims {
            self.locate_vertex(dims);
            if let Some(wall) = self.most_crossed_wall(dims) {
                if !self.pivot(wall, dims) || self.shares[..dims].iter().sum::<f64>() < least_reach {
                    break;
                }
            } else if !self.learn_walls() {
                return self
                    .basis
                    .iter()
                    .zip(&self.shares)
                    .all(|(wall, &share)| wall.is_some() || share == 0.0);
            }
        }
        self.vertex.fill(0.0);
        false
    }

    /// The made-up walls face along each axis but the direction's main one, and along what is left of it.
    #[inline(always)]
    fn start(&mut self, direction: &[f64], dims: usize) {
        let direction = &direction[..dims];
        let longer =
            |main: usize, dim: usize| if direction[dim].abs() > direction[main].abs() { dim } else { main };
        let main = (1..dims).fold(0, longer);
        let length = direction[main].abs();
        self.basis[..dims].fill(None);
        self.shares[..dims].fill(FAR * length);
        self.inverse[..dims * dims].fill(0.0);
        for (dim, row) in self.inverse[..dims * dims].chunks_exact_mut(dims).enumerate() {
            row[dim] = FAR;
            row[main] = FAR * if dim == main { length } else { length - direction[dim] } / direction[main];
        }
    }

    #[inline(always)]
    fn locate_vertex(&mut self, dims: usize) {
        let vertex = &mut self.vertex[..dims];
        vertex.fill(0.0);
        for row in self.inverse[..dims * dims].chunks_exact(dims) {
            vertex.iter_mut().zip(row).for_each(|(sum, term)| *sum += term);
        }
    }

    /// The first wall met on the way to the vertex, if the vertex is beyond it. Its `q` becomes `entering`.
    #[inline(always)]
    fn most_crossed_wall(&mut self, dims: usize) -> Option<usize> {
        let vertex = &self.vertex[..dims];
        let (mut highest, mut groups, mut group) = (f64x4::ZERO, f64x4::ZERO, f64x4::ZERO);
        for normals in self.normals.chunks_exact(dims) {
            let reach = normals.iter().zip(vertex).fold(f64x4::ZERO, |sum, (&q, &c)| sum + q * c);
            groups = reach.simd_gt(highest).select(group, groups);
            highest = highest.fast_max(reach);
            group += 1.0;
        }
        let (highest, groups) = (highest.to_array(), groups.to_array());
        let lane = (1..4).fold(0, |best, lane| if highest[lane] > highest[best] { lane } else { best });
        if highest[lane] <= 1.0 {
            return None;
        }
        let group = groups[lane] as usize;
        let mut size = 0.0;
        for ((q, normal), c) in self.entering.iter_mut().zip(&self.normals[group * dims..]).zip(vertex) {
            *q = normal.as_array()[lane];
            size += (*q * c).abs();
        }
        let wall = self.walls[4 * group + lane];
        (highest[lane] > 1.0 + ROUNDING * size && !self.basis[..dims].contains(&Some(wall))).then_some(wall)
    }

    /// Takes a wall into the basis in place of the one whose share runs out first.
    #[inline(always)]
    fn pivot(&mut self, wall: usize, dims: usize) -> bool {
        let (entering, mix, shares) =
            (&self.entering[..dims], &mut self.mix[..dims], &mut self.shares[..dims]);
        let inverse = &mut self.inverse[..dims * dims];
        let noise = ROUNDING * entering.iter().map(|q| q.abs()).sum::<f64>();
        let (mut leaving, mut least, mut firmest) = (dims, f64::INFINITY, 0.0);
        for (index, row) in inverse.chunks_exact(dims).enumerate() {
            let (part, size) = row
                .iter()
                .zip(entering)
                .fold((0.0, 0.0), |(sum, size), (w, q)| (sum + w * q, size + w.abs()));
            mix[index] = if part.abs() > noise * size { part } else { 0.0 };
            if mix[index] > 0.0 {
                let ratio = shares[index] / part;
                if ratio < least || (ratio == least && part > firmest) {
                    (leaving, least, firmest) = (index, ratio, part);
                }
            }
        }
        if leaving == dims {
            return false;
        }
        let pivot_row = &mut self.entering[..dims];
        for (term, w) in pivot_row.iter_mut().zip(&inverse[leaving * dims..]) {
            *term = w / firmest;
        }
        for ((row, share), &part) in inverse.chunks_exact_mut(dims).zip(shares.iter_mut()).zip(mix.iter()) {
            row.iter_mut().zip(pivot_row.iter()).for_each(|(w, term)| *w -= part * term);
            let left = *share - least * part;
            *share = if left > ROUNDING * *share { left } else { 0.0 };
        }
        inverse[leaving * dims..][..dims].copy_from_slice(pivot_row);
        shares[leaving] = least;
        self.basis[leaving] = Some(wall);
        true
    }

    /// Adds the walls of sites that are inside the vertex's sphere, and says whether there were any.
    fn learn_walls(&mut self) -> bool {
        if 4.0 * self.vertex.iter().map(|c| c * c).sum::<f64>() < self.known_within {
            return false;
        }
        let known = self.walls.len();
        for &site in self.spheres.inside(self.sites.point(self.site), &self.vertex) {
            if !self.walls.contains(&(site as usize)) {
                add_wall(self.sites, self.site, site as usize, &mut self.walls, &mut self.normals);
            }
        }
        self.walls.len() > known
    }
}

fn add_wall(sites: &Sites, site: usize, other: usize, walls: &mut Vec<usize>, normals: &mut Vec<f64x4>) {
    let (from, to) = (sites.point(site), sites.point(other));
    let length = distance_squared(from, to);
    if length > SAME_PLACE {
        let (group, lane) = (walls.len() / 4, walls.len() % 4);
        normals.resize((group + 1) * from.len(), f64x4::ZERO);
        let inversion = 2.0 / length;
        for ((normal, a), b) in normals[group * from.len()..].iter_mut().zip(from).zip(to) {
            normal.as_mut_array()[lane] = (b - a) * inversion;
        }
        walls.push(other);
    }
}

fn distance_squared(from: &[f64], to: &[f64]) -> f64 {
    from.iter().zip(to).map(|(a, b)| (b - a) * (b - a)).sum()
}
