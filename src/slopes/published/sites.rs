//! The distinct combinations of inputs, scaled so that every numeric column spans 1.
//!
//! Invariant: any two sites differ by more than rounding. Inputs of 0.1 + 0.2 and 0.3 make one site, since
//! a slope between them would be nonsense.

use crate::crew::Crew;
use crate::slopes::batch::{Batch, Work};
use crate::slopes::cloud::hashed;
use crate::slopes::{Cloud, Doubt, Estimates, Explanation, Member, Slope};
use crate::table::{Column, Values, order::quantile};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The coordinate of a missing number: more than 1 away from every known one.
pub const ABSENT: f64 = 3.0;
/// How many values are looked at to find the bulk of a column.
const VALUES_SURVEYED: usize = 31;
const NO_SITE: u32 = u32::MAX;
/// So many cells are read between two breaths.
const BREATH_CELLS: usize = 1 << 16;

pub struct Sites<'a> {
    cloud: &'a Cloud<'a>,
    pub axes: Vec<Axis>,
    target_scale: Scale,
    /// One row of coordinates for each site. A category's coordinate is its code.
    pub points: Vec<f64>,
    pub targets: Vec<Target>,
    /// For each of the table's rows.
    site_of_row: Vec<u32>,
    /// For each site, the row that gave it its coordinates.
    first_rows: Vec<u32>,
}

/// An input that serves as a dimension.
#[derive(Clone, Copy)]
pub struct Axis {
    pub input: usize,
    /// `None` for a category.
    pub scale: Option<Scale>,
}

/// The scaled targets of a site's rows.
#[derive(Clone, Copy, Default)]
pub struct Target {
    pub count: f64,
    pub mean: f64,
    /// The sum of squares about the mean.
    pub scatter: f64,
}

/// Maps a column's bulk to near 0, where floating point is finest, and its range to a length of 1. It
/// works on halves, because the range of finite numbers can overflow.
#[derive(Clone, Copy)]
pub struct Scale {
    half_center: f64,
    half_range: f64,
    /// A power of two, a few dozen times the rounding of the largest value.
    grain: f64,
}

impl Scale {
    /// `None` unless there are two different values.
    fn of(cloud: &Cloud, values: &[f64]) -> Option<Self> {
        let (low, high) = cloud.half_range(values);
        (low < high).then(|| Self {
            half_center: quantile(&cloud.first_halves(values, VALUES_SURVEYED), 0.5),
            half_range: high - low,
            grain: libm::ldexp(1.0, (libm::frexp(high.max(-low)).1 - 46).max(-1074)),
        })
    }

    fn apply(self, value: f64) -> f64 {
        (value / 2.0 - self.half_center) / self.half_range
    }
}

impl Axis {
    /// The cloud's categories, and its numeric inputs that vary.
    pub async fn all(crew: Crew<'_>, cloud: &Cloud<'_>) -> Vec<Self> {
        let mut axes = Vec::new();
        for (input, column) in cloud.inputs.iter().enumerate() {
            match column.numbers() {
                Some(values) => {
                    axes.extend(Scale::of(cloud, values).map(|scale| Self { input, scale: Some(scale) }))
                }
                None => axes.push(Self { input, scale: None }),
            }
            crew.breathe().await;
        }
        axes
    }

    fn coordinate(self, column: &Column, row: usize) -> f64 {
        match (&column.values, self.scale) {
            (Values::Category { codes, .. }, _) => codes[row].wrapping_add(1).into(),
            (Values::Number(values), Some(scale)) if values[row].is_finite() => scale.apply(values[row]),
            _ => ABSENT,
        }
    }

    /// The same for cells that differ only by rounding.
    fn key(self, column: &Column, row: usize) -> u64 {
        match (&column.values, self.scale) {
            (Values::Category { codes, .. }, _) => codes[row].into(),
            // From 2⁵² to 2⁵³, floating point has only whole numbers.
            (Values::Number(values), Some(scale)) if values[row].is_finite() => {
                (values[row] / scale.grain + 1.5 / f64::EPSILON).to_bits()
            }
            _ => 0,
        }
    }
}

impl<'a> Sites<'a> {
    /// Merges the rows whose coordinates `keeps` accepts. `None` as soon as there are over `limit` sites.
    pub async fn new(
        crew: Crew<'_>,
        cloud: &'a Cloud<'a>,
        axes: Vec<Axis>,
        keeps: fn(&[f64]) -> bool,
        limit: usize,
    ) -> Option<Self> {
        let dims = axes.len();
        let room = cloud.rows().min(limit);
        let half_center = cloud.order.first().map_or(0.0, |&row| cloud.target[row] / 2.0);
        let level = Scale { half_center, half_range: 1.0, grain: 1.0 };
        let mut sites = Self {
            cloud,
            axes,
            target_scale: Scale::of(cloud, &cloud.target).unwrap_or(level),
            points: Vec::with_capacity(room * dims),
            targets: Vec::with_capacity(room),
            site_of_row: vec![NO_SITE; cloud.table_rows()],
            first_rows: Vec::with_capacity(room),
        };
        let mut by_hash = FxHashMap::with_capacity_and_hasher(room, FxBuildHasher);
        for rows in cloud.order.chunks(BREATH_CELLS / (dims + 1) + 1) {
            sites.add(rows, keeps, &mut by_hash);
            if sites.len() > limit {
                return None;
            }
            crew.breathe().await;
        }
        Some(sites)
    }

    /// The rows lie all over memory. Each step has a short loop of its own, so that its reads overlap.
    #[inline(never)]
    fn add(&mut self, rows: &[usize], keeps: fn(&[f64]) -> bool, by_hash: &mut FxHashMap<u32, u32>) {
        let (cloud, dims) = (self.cloud, self.dims());
        let (mut points, mut hashes) = (vec![0.0; rows.len() * dims], vec![0; rows.len()]);
        for (dim, axis) in self.axes.iter().enumerate() {
            let cells = cloud.inputs[axis.input].take(rows);
            for (at, hash) in hashes.iter_mut().enumerate() {
                (points[at * dims + dim], *hash) =
                    (axis.coordinate(&cells, at), hashed(*hash, axis.key(&cells, at)));
            }
        }
        let targets: Vec<_> = rows.iter().map(|&row| cloud.target[row]).collect();
        let find = |at: usize| match &points[at * dims..][..dims] {
            point if keeps(point) => self.site_at(rows[at], point, hashes[at] as u32, by_hash),
            _ => NO_SITE,
        };
        let found: Vec<_> = (0..rows.len()).map(find).collect();
        rows.iter().zip(&found).for_each(|(&row, &site)| self.site_of_row[row] = site);
        for (site, y) in found.into_iter().zip(targets).filter(|&(site, _)| site != NO_SITE) {
            // Welford's update.
            let (y, target) = (self.target_scale.apply(y), &mut self.targets[site as usize]);
            let gap = y - target.mean;
            target.count += 1.0;
            target.mean += gap / target.count;
            target.scatter += gap * (y - target.mean);
        }
    }

    /// The site of a row, which is made if need be.
    #[inline]
    fn site_at(
        &mut self,
        row: usize,
        point: &[f64],
        mut hash: u32,
        by_hash: &mut FxHashMap<u32, u32>,
    ) -> u32 {
        loop {
            let site = *by_hash.entry(hash).or_insert(self.len() as u32);
            if site as usize == self.len() {
                self.points.extend(point.iter().copied());
                self.targets.push(Target::default());
                self.first_rows.push(row as u32);
                return site;
            }
            if self.keys(self.first_row(site as usize)).eq(self.keys(row)) {
                return site;
            }
            hash = hash.wrapping_add(1);
        }
    }

    fn keys(&self, row: usize) -> impl Iterator<Item = u64> {
        self.axes.iter().map(move |axis| axis.key(self.cloud.inputs[axis.input], row))
    }

    /// Gives the sites new numbers: their places in `order`.
    pub async fn renumber(&mut self, crew: Crew<'_>, order: &[u32]) {
        let mut places = vec![0; order.len()];
        let mut points = Vec::with_capacity(self.points.len());
        for (place, &site) in order.iter().enumerate() {
            places[site as usize] = place as u32;
            points.extend(self.point(site as usize).iter().copied());
            if place.is_multiple_of(BREATH_CELLS) {
                crew.breathe().await;
            }
        }
        self.points = points;
        self.targets = order.iter().map(|&site| self.targets[site as usize]).collect();
        crew.breathe().await;
        self.first_rows = order.iter().map(|&site| self.first_rows[site as usize]).collect();
        for site in self.site_of_row.iter_mut().filter(|site| **site != NO_SITE) {
            *site = places[*site as usize];
        }
    }

    pub fn len(&self) -> usize {
        self.targets.len()
    }

    pub fn dims(&self) -> usize {
        self.axes.len()
    }

    pub fn has_repeats(&self) -> bool {
        self.len() < self.cloud.rows()
    }

    #[inline]
    pub fn point(&self, site: usize) -> &[f64] {
        &self.points[site * self.dims()..][..self.dims()]
    }

    #[inline]
    pub fn coordinate(&self, site: usize, dim: usize) -> f64 {
        self.points[site * self.dims() + dim]
    }

    #[inline]
    pub fn rise(&self, from: usize, to: usize) -> f64 {
        self.targets[to].mean - self.targets[from].mean
    }

    pub fn dim_of(&self, input: usize) -> Option<usize> {
        self.axes.iter().position(|axis| axis.input == input)
    }

    /// The row that gave a site its coordinates.
    pub fn first_row(&self, site: usize) -> usize {
        self.first_rows[site] as usize
    }

    /// The site that gives a row its slope along `dim`.
    #[inline]
    pub fn site_of(&self, dim: usize, row: usize) -> Result<usize, Doubt> {
        match self.site_of_row[row] {
            _ if !self.cloud.has(row) => Err(Doubt::MissingTarget),
            _ if self.cloud.inputs[self.axes[dim].input].is_missing(row) => Err(Doubt::MissingInput),
            NO_SITE => Err(Doubt::MissingOtherInput),
            site => Ok(site as usize),
        }
    }

    /// Turns a slope along `dim` from scaled units into the table's.
    fn unit(&self, dim: usize) -> f64 {
        self.target_scale.half_range / self.axes[dim].scale.map_or(1.0, |scale| scale.half_range)
    }

    /// Shares `work`, which writes `count` slopes for each of the sites at some places in `order`, and takes
    /// about so many nanoseconds for each site. Returns the slopes by site.
    pub async fn estimate(
        &self,
        crew: Crew<'_>,
        stage: &str,
        order: &[u32],
        count: usize,
        nanoseconds: f64,
        work: Work<'_>,
    ) -> Vec<Estimates> {
        let mut by_site = self.blank(count);
        let batch = Batch { stage: Some(stage), items: order.len(), nanoseconds };
        batch.run(crew, work, &mut |places, bytes| file(&mut by_site, &order[places], bytes)).await;
        by_site
    }

    /// Room for `count` slopes of each site.
    pub fn blank(&self, count: usize) -> Vec<Estimates> {
        vec![Estimates::unknown(self.len(), Doubt::MissingInput); count]
    }

    /// Gives each of the table's rows its site's slope, in the table's units.
    pub fn by_row(&self, dim: usize, by_site: &Estimates) -> Estimates {
        let unit = self.unit(dim);
        let mut by_row = Estimates::with_capacity(self.site_of_row.len());
        for row in 0..self.site_of_row.len() {
            let of_site = |site| Slope { value: unit * by_site.slopes[site], mark: by_site.marks[site] };
            by_row.push(self.site_of(dim, row).map_or_else(Slope::from, of_site));
        }
        by_row
    }

    /// Explains the slope of `site` by the rows of `members`, which are other sites with their weights.
    pub fn explanation(
        &self,
        dim: usize,
        site: usize,
        slope: Slope,
        members: &[(usize, f64)],
        simplices: &[Vec<usize>],
    ) -> Explanation {
        let mut weights = vec![None; self.len()];
        members.iter().for_each(|&(member, weight)| weights[member] = Some(weight));
        let along = self.cloud.inputs[self.axes[dim].input].numbers().unwrap_or_default();
        let member = |(row, &member): (usize, &u32)| {
            let weight = (*weights.get(member as usize)?)?;
            let rise = self.target_scale.apply(self.cloud.target[row]) - self.targets[site].mean;
            Some(Member {
                row,
                weight,
                run: along[row] - along[self.first_row(site)],
                rise: self.unscaled(rise),
            })
        };
        let rows_of = |corners: &Vec<usize>| corners.iter().map(|&corner| self.first_row(corner)).collect();
        Explanation {
            slope: Some(self.unit(dim) * slope.value).filter(|slope| !slope.is_nan()),
            mark: slope.mark,
            members: self.site_of_row.iter().enumerate().filter_map(member).collect(),
            simplices: simplices.iter().map(rows_of).collect(),
            curve: Vec::new(),
        }
    }

    /// A difference of targets in the table's units.
    fn unscaled(&self, rise: f64) -> f64 {
        2.0 * rise * self.target_scale.half_range
    }
}

/// Puts in their places the slopes that were written for one of `sites` after another.
pub fn file(by_site: &mut [Estimates], sites: &[u32], bytes: &[u8]) {
    for (&site, slopes) in sites.iter().zip(bytes.as_chunks().0.chunks(by_site.len())) {
        for (estimates, &slope) in by_site.iter_mut().zip(slopes) {
            let Slope { value, mark } = Slope::read(slope);
            (estimates.slopes[site as usize], estimates.marks[site as usize]) = (value, mark);
        }
    }
}
