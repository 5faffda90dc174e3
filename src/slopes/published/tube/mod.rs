//! Tube Regression: a weighted line through a site, fitted to the rows nearest to the line that runs
//! through it along an input.
//!
//! An input adds at most 1 to a squared distance: a number adds its scaled difference squared, a different
//! category adds 1, and so does a value that only one of the two rows has. Of the rows right on the line,
//! the nearest are taken first. The site's own rows say nothing about its slope and are never members.

mod fit;
mod significance;

use super::sites::{ABSENT, Axis, Sites};
use super::{Error, STAGE, unknown, visited};
use crate::crew::Crew;
use crate::slopes::neighbors::{LineSearch, Neighbor, Neighbors};
use crate::slopes::{Cloud, Doubt, Estimates, Explanation, TubeOptions, cloud};
use fit::Fit;
use std::ops::Range;

pub const MAX_SIZE: usize = 10_000;
/// No input adds more than this to a squared distance.
const CAP: f32 = 1.0;
/// Squared distances that differ by less than this ratio are tied.
const TIED: f32 = 1.0001;

pub struct Tubes<'a> {
    sites: Sites<'a>,
    options: TubeOptions,
    cloud: &'a Cloud<'a>,
}

/// Finds the tubes along one dimension, for the sites that have a value in it.
struct Finder {
    /// The sites, in the order that is fastest to ask in.
    order: Vec<u32>,
    /// `None` if the sites are simply sorted by their one other coordinate.
    index: Option<Index>,
}

/// A tree in which distance along the tube counts for next to nothing.
struct Index {
    tree: Neighbors,
    points: Vec<f64>,
    /// The site for each of the tree's rows.
    sites: Vec<u32>,
}

/// Receives a site and the members of its tube, among which the site itself may be.
type Visitor<'a> = &'a mut dyn FnMut(usize, &[u32]);

impl<'a> Tubes<'a> {
    pub async fn new(crew: Crew<'_>, cloud: &'a Cloud<'a>, options: &TubeOptions) -> Result<Self, Error> {
        let is_share = |value: f64| value > 0.0 && value <= 1.0;
        if !(2..=MAX_SIZE).contains(&options.size) {
            return Err(Error::TubeSize(options.size));
        } else if !is_share(options.farthest_weight) {
            return Err(Error::FarthestWeight(options.farthest_weight));
        } else if !is_share(options.threshold) {
            return Err(Error::Threshold(options.threshold));
        }
        let axes = Axis::all(crew, cloud).await;
        let sites = Sites::new(crew, cloud, axes, |_| true, usize::MAX).await.expect("there is no limit");
        Ok(Self { sites, options: *options, cloud })
    }

    pub async fn estimate(&self, crew: Crew<'_>, by: &[usize]) -> Vec<Estimates> {
        let dims: Vec<_> =
            (0..self.sites.dims()).filter(|&dim| by.contains(&self.sites.axes[dim].input)).collect();
        let mut by_site = Vec::new();
        if self.takes_one_pass() && !dims.is_empty() {
            by_site = self.along_all(crew, &dims).await;
        } else {
            for &dim in &dims {
                by_site.extend(self.along_one(crew, dim, by_site.len(), dims.len()).await);
            }
        }
        let mut by_row = Vec::new();
        for &input in by {
            by_row.push(match self.sites.dim_of(input) {
                Some(dim) => self.sites.by_row(dim, &by_site[dims.partition_point(|&other| other < dim)]),
                None => unknown(self.cloud, Doubt::ConstantInput),
            });
            crew.breathe().await;
        }
        by_row
    }

    pub async fn explain(&self, crew: Crew<'_>, input: usize, row: usize) -> Explanation {
        let dim = self.sites.dim_of(input).ok_or(Doubt::ConstantInput);
        let (dim, site) = match dim.and_then(|dim| Ok((dim, self.sites.site_of(dim, row)?))) {
            Ok(found) => found,
            Err(doubt) => return Explanation::unknown(doubt),
        };
        let mut members = Vec::new();
        if self.takes_one_pass() {
            let (tree, admits) = (self.tree(crew, &self.sites.points).await, |dim, site| self.has(dim, site));
            let mut search = tree.line_search(self.options.size + 1, &[dim], &admits);
            self.visit_lines(&mut search, site, &mut |_, tube| members = tube.to_vec());
        } else {
            let finder = self.finder(crew, dim).await;
            let place = finder.order.iter().position(|&other| other as usize == site).unwrap_or_default();
            self.visit(&finder, dim, place..place + 1, &mut |_, tube| members = tube.to_vec());
        }
        let mut fit = Fit::new(&self.sites, &self.options);
        let slope = fit.slope(dim, site, &members);
        let mut weighted: Vec<_> = members.iter().map(|&member| member as usize).zip(fit.weights()).collect();
        weighted.retain(|&(member, _)| member != site);
        self.sites.explanation(dim, site, slope, &weighted, &[])
    }

    /// Whether a tree for each dimension would prune too little to pay. The two ways were measured to be
    /// level at 3,000 sites in 7 dimensions and at 35,000 in 9.
    fn takes_one_pass(&self) -> bool {
        (self.sites.len() as f64) < 0.7 * libm::pow(3.3, self.sites.dims() as f64)
    }

    fn has(&self, dim: usize, site: usize) -> bool {
        self.sites.coordinate(site, dim) != ABSENT
    }

    async fn tree(&self, crew: Crew<'_>, points: &[f64]) -> Neighbors {
        Neighbors::build_capped(crew, points, self.sites.dims(), CAP).await
    }

    /// Roughly the nanoseconds that a site takes if it has so many tubes.
    fn cost(&self, tubes: usize) -> f64 {
        let dims = self.sites.dims();
        visited(self.sites.len(), dims) * dims as f64 + (40 * tubes * self.options.size) as f64
    }

    async fn along_all(&self, crew: Crew<'_>, dims: &[usize]) -> Vec<Estimates> {
        let (tree, admits) = (self.tree(crew, &self.sites.points).await, |dim, site| self.has(dim, site));
        let mut fit = Fit::new(&self.sites, &self.options);
        let mut work = |places: Range<usize>, bytes: &mut Vec<u8>| {
            let mut search = tree.line_search(self.options.size + 1, dims, &admits);
            for site in tree.order()[places].iter().map(|&site| site as usize) {
                self.visit_lines(&mut search, site, &mut |dim, tube| fit.slope(dim, site, tube).write(bytes));
            }
        };
        self.sites
            .estimate(crew, STAGE, tree.order(), dims.len(), self.cost(dims.len()) / 16.0, &mut work)
            .await
    }

    /// Calls `visitor` with each dimension of the search and the tube of `site` along it.
    fn visit_lines(&self, search: &mut LineSearch, site: usize, visitor: &mut dyn FnMut(usize, &[u32])) {
        let mut members = Vec::new();
        search.nearest(self.sites.point(site), &mut |dim, nearest| {
            self.choose(site, nearest, |row| row as u32, &mut members);
            visitor(dim, &members);
        });
    }

    /// The slopes along `dim`, which is number `turn` of `turns`.
    async fn along_one(&self, crew: Crew<'_>, dim: usize, turn: usize, turns: usize) -> Vec<Estimates> {
        let finder = self.finder(crew, dim).await;
        let mut fit = Fit::new(&self.sites, &self.options);
        let mut work = |places: Range<usize>, bytes: &mut Vec<u8>| {
            self.visit(&finder, dim, places, &mut |site, tube| fit.slope(dim, site, tube).write(bytes));
        };
        let stage = format!("{STAGE} ({} of {turns})", turn + 1);
        self.sites.estimate(crew, &stage, &finder.order, 1, self.cost(1) / 4.0, &mut work).await
    }

    async fn finder(&self, crew: Crew<'_>, dim: usize) -> Finder {
        let dims = self.sites.dims();
        let mut sites: Vec<_> = (0..self.sites.len() as u32).collect();
        sites.retain(|&site| self.has(dim, site as usize));
        if dims == 2 && self.sites.axes[1 - dim].scale.is_some() && !self.sites.has_repeats() {
            let row_of = |&site: &u32| (0, self.sites.first_row(site as usize) as u32);
            let mut sorted: Vec<_> = sites.iter().map(row_of).collect();
            if !cloud::sort(crew, &mut sorted, &[self.cloud.inputs[self.sites.axes[1 - dim].input]]).await {
                let order = sorted.iter().filter_map(|&(_, row)| self.sites.site_of(dim, row as usize).ok());
                return Finder { order: order.map(|site| site as u32).collect(), index: None };
            }
        }
        let mut points = Vec::with_capacity(sites.len() * dims);
        for &site in &sites {
            let start = points.len();
            points.extend_from_slice(self.sites.point(site as usize));
            points[start + dim] *= f64::from(Neighbors::ALONG_LINE);
        }
        let tree = self.tree(crew, &points).await;
        let order = tree.order().iter().map(|&row| sites[row as usize]).collect();
        Finder { order, index: Some(Index { tree, points, sites }) }
    }

    /// Visits the sites at `places` in the finder's order.
    fn visit(&self, finder: &Finder, dim: usize, places: Range<usize>, visitor: Visitor) {
        let width = finder.order.len().min(self.options.size + 1);
        if let Some(Index { tree, points, sites }) = &finder.index {
            let (mut search, mut members, dims) = (tree.search(width), Vec::new(), self.sites.dims());
            for row in tree.order()[places].iter().map(|&row| row as usize) {
                let nearest = search.nearest_unsorted(&points[row * dims..][..dims]);
                self.choose(sites[row] as usize, nearest, |row| sites[row], &mut members);
                visitor(sites[row] as usize, &members);
            }
            return;
        }
        let across = |place: usize| self.sites.coordinate(finder.order[place] as usize, 1 - dim);
        let mut start = (places.start + 1).saturating_sub(width);
        // These sites lie all over memory. Read together, they reach the cache in a fraction of the time.
        let touch =
            |&site: &u32| self.sites.coordinate(site as usize, 0) + self.sites.targets[site as usize].mean;
        std::hint::black_box(finder.order[places.clone()].iter().map(touch).sum::<f64>());
        for place in places {
            let here = across(place);
            while start + width < finder.order.len() && across(start + width) - here < here - across(start) {
                start += 1;
            }
            visitor(finder.order[place] as usize, &finder.order[start..][..width]);
        }
    }

    /// Takes the nearest other sites until they hold enough rows. Where rows repeat, a few sites can be
    /// enough, so sites tied with the last come too, lest the tube lie all to one side.
    fn choose(
        &self,
        site: usize,
        nearest: &mut [Neighbor],
        site_of: impl Fn(usize) -> u32,
        members: &mut Vec<u32>,
    ) {
        members.clear();
        if !self.sites.has_repeats() {
            members.extend(nearest.iter().map(|neighbor| site_of(neighbor.row())));
            return;
        }
        nearest.sort_unstable();
        let (mut rows, mut radius) = (0.0, 0.0);
        for neighbor in nearest.iter().filter(|neighbor| site_of(neighbor.row()) as usize != site) {
            if rows < self.options.size as f64 {
                radius = neighbor.distance_squared();
            } else if neighbor.distance_squared() > TIED * radius || members.len() == self.options.size {
                break;
            }
            members.push(site_of(neighbor.row()));
            rows += self.sites.targets[site_of(neighbor.row()) as usize].count;
        }
    }
}
