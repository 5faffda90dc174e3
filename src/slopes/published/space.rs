//! Prepares the cloud for the methods that triangulate it.
//!
//! Invariant: the sites are complete, fill all their dimensions, and are numbered in the tree's order.
//! Categories, constant inputs and inputs that follow from others are left out, so that the remaining
//! inputs still get slopes.

use super::Error;
use super::frame::Frame;
use super::sites::{ABSENT, Axis, Sites};
use crate::crew::Crew;
use crate::slopes::neighbors::Neighbors;
use crate::slopes::{Cloud, Doubt, Method};

pub struct Space<'a> {
    pub sites: Sites<'a>,
    /// `None` if there is nothing to triangulate.
    geometry: Option<(Frame, Neighbors)>,
    /// For each input, why it has no slopes.
    doubts: Vec<Option<Doubt>>,
}

impl<'a> Space<'a> {
    pub async fn new(
        crew: Crew<'_>,
        cloud: &'a Cloud<'a>,
        method: Method,
        row_limit: fn(usize) -> usize,
    ) -> Result<Self, Error> {
        let mut axes = Axis::all(crew, cloud).await;
        axes.retain(|axis| axis.scale.is_some());
        let mut doubts = vec![None; cloud.inputs.len()];
        loop {
            let (inputs, limit) = (axes.len(), row_limit(axes.len()));
            let sites = Sites::new(crew, cloud, axes, |point| !point.contains(&ABSENT), limit).await;
            let mut sites = sites.ok_or(Error::TooManyRows { method, inputs, limit })?;
            if inputs == 0 || sites.len() <= inputs {
                sites.axes.iter().for_each(|axis| doubts[axis.input] = Some(Doubt::TooFewRows));
                return Ok(Self { sites, geometry: None, doubts });
            }
            let mut frame = Frame::new(crew, &sites).await;
            if frame.redundant.is_empty() {
                let mut tree = Neighbors::build(crew, &sites.points, inputs).await;
                let order = tree.renumber();
                sites.renumber(crew, &order).await;
                for corner in &mut frame.corners {
                    *corner = order.iter().position(|&site| site as usize == *corner).expect("a permutation");
                }
                return Ok(Self { sites, geometry: Some((frame, tree)), doubts });
            }
            axes = sites.axes;
            for (dim, sources) in frame.redundant.iter().rev() {
                let doubt = if sources.is_empty() { Doubt::NoSpread } else { Doubt::Collinear };
                sources.iter().chain([dim]).for_each(|&dim| doubts[axes[dim].input] = Some(doubt));
                axes.remove(*dim);
            }
        }
    }

    /// The dimension along which an input's slopes are found. If any input has one, there is a geometry.
    pub fn dim_of(&self, input: usize) -> Result<usize, Doubt> {
        self.doubts[input].map_or_else(|| self.sites.dim_of(input).ok_or(Doubt::ConstantInput), Err)
    }

    pub fn frame(&self) -> &Frame {
        &self.geometry.as_ref().expect("an input has a dimension").0
    }

    pub fn tree(&self) -> &Neighbors {
        &self.geometry.as_ref().expect("an input has a dimension").1
    }
}
