//! A Delaunay triangulation in 2 to 6 dimensions, grown one point at a time (Bowyer and Watson).
//!
//! A simplex keeps its sphere as the function `α|z|² + β·z + γ`, which is negative inside. A corner at
//! infinity closes the mesh: its simplices have `α = 0`, and their "spheres" are the hull's planes. A new
//! point replaces the simplices whose spheres hold it. Each new sphere is the blend of the two that met at
//! its base which passes through the point, so no determinant is ever needed.
//!
//! A wall is inserted like a point, as it too is a linear test of `α`, `β` and `γ`. It replaces the simplices
//! whose centers lie beyond it, and none is ever made there again.
//!
//! Invariant: a point on a sphere, to within rounding, counts as outside it. Grids therefore need no
//! jitter, and the flat simplices that arise on their hull have `α = 0` exactly.

const INFINITY: u32 = u32::MAX;
const WALL: u32 = INFINITY - 1;
/// A sphere's coefficients add up to 1 in size, and a value this small beside the point's is zero.
const ROUNDING: f64 = 1e-12;
/// Heights within this ratio count as level.
const LEVEL: f64 = 1.0 + 1e-7;

/// Hides the dimension, so that only the inner loops are compiled for each.
pub trait Mesh {
    /// Adds a point, searching for its place from `slot`, unless rounding can't tell it from another or
    /// all its simplices would be beyond the wall.
    /// Returns the number of simplices that were searched or made.
    fn insert(&mut self, id: u32, point: &[f64], slot: Option<usize>) -> usize;
    /// Keeps only simplices whose centers `z` have `normal · z ≤ offset`. It comes before any insertion.
    fn put_up_wall(&mut self, normal: &[f64], offset: f64);
    fn slots(&self) -> usize;
    fn bytes(&self) -> usize;
    fn simplex(&self, slot: usize) -> SimplexView<'_>;
    /// Whether the slot has been given a new simplex since this was last asked.
    fn take_new(&mut self, slot: usize) -> bool;
}

pub struct SimplexView<'a> {
    pub corners: &'a [u32],
    /// The slot of the simplex beyond the facet opposite each corner.
    pub across: &'a [u32],
    /// `β` followed by `α`, which is 0 in a free slot.
    pub sphere: &'a [f64],
}

impl SimplexView<'_> {
    /// Whether this is a true simplex: not a free slot, not flat, not infinite and not on the wall.
    pub fn is_solid(&self) -> bool {
        self.sphere.last() > Some(&0.0) && self.corners.iter().all(|&corner| corner < WALL)
    }
}

/// A little more than the mesh of so many random points has.
pub fn simplices_for(points: usize, dims: usize) -> usize {
    points * [3, 9, 40, 170, 850][dims - 2]
}

/// Starts from one simplex: its corners' ids and points, and their barycentric functions. Room is made
/// for about `sites` points, as moving a large mesh takes long and leaves a hole in a browser's memory.
pub fn start(ids: &[u32], points: &[Vec<f64>], barycentric: &[Vec<f64>], sites: usize) -> Box<dyn Mesh> {
    match ids.len() {
        3 => Box::new(Simplices::<3>::new(ids, points, barycentric, sites)),
        4 => Box::new(Simplices::<4>::new(ids, points, barycentric, sites)),
        5 => Box::new(Simplices::<5>::new(ids, points, barycentric, sites)),
        6 => Box::new(Simplices::<6>::new(ids, points, barycentric, sites)),
        _ => Box::new(Simplices::<7>::new(ids, points, barycentric, sites)),
    }
}

/// A simplex with `N` corners.
#[derive(Clone, Copy)]
#[repr(C)] // What a search reads comes first, to share a cache line.
struct Simplex<const N: usize> {
    /// The insertion during which `power` was measured.
    stamp: u32,
    is_new: bool,
    power: f64,
    /// `γ`, and then `β` and `α`.
    constant: f64,
    sphere: [f64; N],
    corners: [u32; N],
    across: [u32; N],
}

struct Simplices<const N: usize> {
    all: Vec<Simplex<N>>,
    free: Vec<u32>,
    newest: u32,
    /// The number of the current insertion, its `z` followed by `|z|²`, and its share of rounding.
    stamp: u32,
    lifted: [f64; N],
    rounding: f64,
    /// The simplices that the point replaces, and the facets around them as (simplex, opposite corner).
    cavity: Vec<u32>,
    rim: Vec<(u32, u32)>,
    ridges: Vec<Ridge>,
}

/// A new simplex's facet that is waiting for its twin. The key is a hash of the corners.
#[derive(Clone, Copy, Default)]
struct Ridge {
    key: u64,
    simplex: u32,
    corner: u32,
}

const VACANT: u64 = 0;
const PAIRED: u64 = 2;

impl<const N: usize> Simplices<N> {
    fn new(ids: &[u32], points: &[Vec<f64>], barycentric: &[Vec<f64>], sites: usize) -> Self {
        use std::array::from_fn;
        // Simplex `i` is beyond the facet opposite corner `i` of the real one, which is simplex `N`.
        let simplex = |index: usize, function: &[f64], alpha: f64| {
            let sphere = from_fn(|term| function.get(term + 1).copied().unwrap_or(alpha));
            let corners = from_fn(|corner| if corner == index { INFINITY } else { ids[corner] });
            let across = from_fn(|corner| if corner == index { N } else { corner } as u32);
            let mut simplex = Simplex { is_new: true, corners, across, ..Simplex::FREE };
            simplex.set_sphere(function[0], sphere);
            simplex
        };
        let mut all = Vec::with_capacity(simplices_for(sites, N - 1));
        all.extend((0..N).map(|index| simplex(index, &barycentric[index], 0.0)));
        let mut plane = [0.0; N];
        for (function, point) in barycentric.iter().zip(points) {
            let height: f64 = point.iter().map(|z| z * z).sum();
            plane.iter_mut().zip(function).for_each(|(sum, term)| *sum -= height * term);
        }
        all.push(simplex(N, &plane, 1.0));
        let (free, cavity, rim, ridges) = Default::default();
        Self { all, free, newest: N as u32, stamp: 0, lifted: [0.0; N], rounding: 0.0, cavity, rim, ridges }
    }

    /// The value of a simplex's sphere at the point.
    #[inline(always)]
    fn measure(&mut self, slot: u32) -> f64 {
        let simplex = &mut self.all[slot as usize];
        let power = simplex.sphere.iter().zip(&self.lifted).fold(simplex.constant, |sum, (a, z)| sum + a * z);
        let rounding = self.rounding + ROUNDING * simplex.sphere[N - 1] * self.lifted[N - 1];
        simplex.power = if power.abs() > rounding { power } else { 0.0 };
        simplex.stamp = self.stamp;
        simplex.power
    }

    /// Walks to a simplex whose sphere holds the point. Heights (power over `α`) fall toward the point,
    /// but are level among simplices that share a sphere, so level ground is searched in full.
    fn locate(&mut self, start: u32, steps: &mut usize) -> Option<u32> {
        let height = |simplex: &Simplex<N>| (simplex.power + f64::MIN_POSITIVE) / simplex.sphere[N - 1];
        if self.measure(start) < 0.0 {
            return Some(start);
        }
        let mut lowest = height(&self.all[start as usize]);
        self.cavity.clear();
        self.cavity.push(start);
        while let Some(slot) = self.cavity.pop() {
            *steps += 1;
            for next in self.all[slot as usize].across {
                if self.all[next as usize].stamp == self.stamp {
                    continue;
                }
                if self.measure(next) < 0.0 {
                    return Some(next);
                }
                let height = height(&self.all[next as usize]);
                if height * LEVEL < lowest {
                    // If the point is turned away, the next is still best sought from here.
                    (lowest, self.newest) = (height, next);
                    self.cavity.clear();
                }
                if height <= lowest * LEVEL {
                    self.cavity.push(next);
                }
            }
        }
        None
    }

    fn dig_cavity(&mut self, first: u32) {
        self.cavity.clear();
        self.cavity.push(first);
        self.rim.clear();
        let mut explored = 0;
        while let Some(&slot) = self.cavity.get(explored) {
            explored += 1;
            for (corner, next) in (0..).zip(self.all[slot as usize].across) {
                if self.all[next as usize].stamp != self.stamp && self.measure(next) < 0.0 {
                    self.cavity.push(next);
                } else if self.all[next as usize].power >= 0.0 {
                    self.rim.push((slot, corner));
                }
            }
        }
    }

    /// Joins the point to every facet of the rim.
    fn fill_cavity(&mut self, id: u32) {
        self.ridges.clear();
        self.ridges.resize((self.rim.len() * N).next_power_of_two(), Ridge::default());
        for index in 0..self.rim.len() {
            let (old, apex) = (self.rim[index].0, self.rim[index].1 as usize);
            let slot = self.free.pop().unwrap_or_else(|| self.grow());
            let beyond = self.all[old as usize].across[apex];
            let indices = [slot, old, beyond].map(|slot| slot as usize);
            let Ok([new, inner, outer]) = self.all.get_disjoint_mut(indices) else { continue };
            for across in &mut outer.across {
                *across = if *across == old { slot } else { *across };
            }
            // Copying field by field keeps to registers. A whole simplex would go through a slow call.
            let blend = |of_inner: f64, of_outer: f64| outer.power * of_inner - inner.power * of_outer;
            let mut sphere = inner.sphere;
            sphere.iter_mut().zip(&outer.sphere).for_each(|(term, &other)| *term = blend(*term, other));
            new.set_sphere(blend(inner.constant, outer.constant), sphere);
            (new.corners, new.across, new.is_new) = (inner.corners, inner.across, true);
            new.corners[apex] = id;
            let mut hashes = [0; N];
            hashes.iter_mut().zip(&inner.corners).for_each(|(hash, &corner)| *hash = mix(corner));
            let base = hashes.iter().fold(hashes[apex], |all, hash| all ^ hash);
            for corner in (1..N).map(|step| (apex + step) % N) {
                self.pair(Ridge { key: (base ^ hashes[corner]) | 1, simplex: slot, corner: corner as u32 });
            }
            self.newest = slot;
        }
        for &slot in &self.cavity {
            let simplex = &mut self.all[slot as usize];
            (simplex.sphere[N - 1], simplex.is_new) = (0.0, false);
        }
        self.free.extend(&self.cavity);
    }

    /// Adds free slots, and takes one of them.
    #[cold]
    fn grow(&mut self) -> u32 {
        const ADDED: usize = 64;
        let first = self.all.len();
        if first + ADDED > self.all.capacity() {
            self.all.reserve_exact(ADDED + first / 4);
        }
        self.all.resize(first + ADDED, Simplex::FREE);
        self.free.extend((first as u32 + 1..(first + ADDED) as u32).rev());
        first as u32
    }

    /// Links a facet to its twin, or leaves it for the twin to find.
    #[inline(always)]
    fn pair(&mut self, ridge: Ridge) {
        let mask = self.ridges.len() - 1;
        let mut place = (ridge.key >> 32) as usize & mask;
        while self.ridges[place].key != VACANT && self.ridges[place].key != ridge.key {
            place = (place + 1) & mask;
        }
        let twin = &mut self.ridges[place];
        if twin.key == VACANT {
            *twin = ridge;
        } else {
            twin.key = PAIRED;
            self.all[twin.simplex as usize].across[twin.corner as usize] = ridge.simplex;
            self.all[ridge.simplex as usize].across[ridge.corner as usize] = twin.simplex;
        }
    }
}

impl<const N: usize> Simplex<N> {
    const FREE: Self = Self {
        stamp: 0,
        is_new: false,
        power: 0.0,
        constant: 0.0,
        sphere: [0.0; N],
        corners: [0; N],
        across: [0; N],
    };

    #[inline(always)]
    fn set_sphere(&mut self, constant: f64, sphere: [f64; N]) {
        let shrink = 1.0 / sphere.iter().fold(constant.abs(), |size, term| size + term.abs());
        self.sphere.iter_mut().zip(sphere).for_each(|(kept, term)| *kept = term * shrink);
        self.constant = constant * shrink;
    }
}

/// Mixes an id's bits, as SplitMix64 does.
#[inline(always)]
fn mix(id: u32) -> u64 {
    let mixed = (u64::from(id) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

impl<const N: usize> Mesh for Simplices<N> {
    fn insert(&mut self, id: u32, point: &[f64], slot: Option<usize>) -> usize {
        let point = &point[..N - 1];
        self.stamp += 1;
        self.lifted[..N - 1].copy_from_slice(point);
        self.lifted[N - 1] = point.iter().map(|z| z * z).sum();
        self.rounding = ROUNDING * point.iter().fold(1.0, |size, z| size + z.abs());
        let mut steps = 1;
        if let Some(first) = self.locate(slot.map_or(self.newest, |slot| slot as u32), &mut steps) {
            self.dig_cavity(first);
            self.fill_cavity(id);
            steps += self.rim.len();
        }
        steps
    }

    fn put_up_wall(&mut self, normal: &[f64], offset: f64) {
        // The center is `−β / 2α`. These few simplices are all measured, so that no walk is needed.
        for simplex in &mut self.all {
            let test = normal.iter().copied().chain([2.0 * offset]);
            simplex.power = simplex.sphere.iter().zip(test).map(|(a, z)| a * z).sum();
        }
        let is_beyond = |slot: u32| self.all[slot as usize].power < 0.0;
        self.cavity = (0..self.all.len() as u32).filter(|&slot| is_beyond(slot)).collect();
        for &slot in &self.cavity {
            let kept = (0..).zip(self.all[slot as usize].across).filter(|&(_, next)| !is_beyond(next));
            self.rim.extend(kept.map(|(corner, _)| (slot, corner)));
        }
        self.fill_cavity(WALL);
    }

    fn slots(&self) -> usize {
        self.all.len()
    }

    fn bytes(&self) -> usize {
        size_of_val(self.all.as_slice())
    }

    fn simplex(&self, slot: usize) -> SimplexView<'_> {
        let Simplex { corners, across, sphere, .. } = &self.all[slot];
        SimplexView { corners, across, sphere }
    }

    fn take_new(&mut self, slot: usize) -> bool {
        std::mem::take(&mut self.all[slot].is_new)
    }
}
