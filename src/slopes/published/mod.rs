//! The three methods of Žabkar, Možina, Bratko and Demšar, "Learning Predictive Qualitative Models with
//! Padé" (Informatica 35, 2011). Equation numbers refer to that paper.
//!
//! Invariant: rows with the same inputs are merged into one site before any method sees them, and work is
//! cut into the same pieces for any crew, so neither ties nor the crew's size can change an answer.

mod cell;
mod frame;
mod sites;
mod space;
mod star;
mod triangle;
mod tube;

use super::{Cloud, Doubt, Estimates, Explanation, Mark, Method, STAGE, Slope, TubeOptions};
use crate::crew::Crew;
use space::Space;
use tube::Tubes;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("A tube must hold 2 to {max} rows, not {0}. The paper uses 30.", max = tube::MAX_SIZE)]
    TubeSize(usize),
    #[error("The tube's farthest weight must be above 0 and at most 1, not {0}. The paper uses 0.001.")]
    FarthestWeight(f64),
    #[error("The tube's t-test threshold must be above 0 and at most 1, not {0}. The paper uses 0.7.")]
    Threshold(f64),
    #[error(
        "{} is limited to {limit} distinct rows when there are {inputs} numeric inputs, and this table has \
         more. Choose fewer inputs, or use Auto or Tube Regression.",
        method.name()
    )]
    TooManyRows { method: Method, inputs: usize, limit: usize },
    #[error(
        "These rows have a triangulation too large for Star Regression, as happens when they lie along \
         curves. Choose fewer inputs, or use Auto or Tube Regression."
    )]
    TooManySimplices,
}

/// The slopes along each of the numeric inputs `by`, by the table's row. `method` is not Auto.
pub async fn estimate(
    crew: Crew<'_>,
    cloud: &Cloud<'_>,
    method: Method,
    tube: &TubeOptions,
    by: &[usize],
) -> Result<Vec<Estimates>, Error> {
    if method == Method::Tube {
        return Ok(Tubes::new(crew, cloud, tube).await?.estimate(crew, by).await);
    }
    let space = Space::new(crew, cloud, method, row_limit(method)).await?;
    let dims: Vec<_> = by.iter().filter_map(|&input| space.dim_of(input).ok()).collect();
    let by_site = match method {
        _ if dims.is_empty() => Vec::new(),
        Method::Star => star::estimate(crew, &space, &dims).await?,
        _ => triangle::estimate(crew, &space, &dims).await,
    };
    let mut by_site = by_site.iter();
    let mut by_row = Vec::new();
    for &input in by {
        by_row.push(match space.dim_of(input) {
            Ok(dim) => space.sites.by_row(dim, by_site.next().expect("one for each dimension")),
            Err(doubt) => unknown(cloud, doubt),
        });
        crew.breathe().await;
    }
    Ok(by_row)
}

/// The triangle, star or tube from which one of the cloud's rows got its slope along `input`.
pub async fn explain(
    crew: Crew<'_>,
    cloud: &Cloud<'_>,
    method: Method,
    tube: &TubeOptions,
    input: usize,
    row: usize,
) -> Result<Explanation, Error> {
    if method == Method::Tube {
        return Ok(Tubes::new(crew, cloud, tube).await?.explain(crew, input, row).await);
    }
    let space = Space::new(crew, cloud, method, row_limit(method)).await?;
    match space.dim_of(input).and_then(|dim| Ok((dim, space.sites.site_of(dim, row)?))) {
        Ok((dim, site)) if method == Method::Star => star::explain(crew, &space, dim, site).await,
        Ok((dim, site)) => Ok(triangle::explain(&space, dim, site)),
        Err(doubt) => Ok(Explanation::unknown(doubt)),
    }
}

/// The most distinct rows that a triangulating method takes, by the number of numeric inputs.
fn row_limit(method: Method) -> fn(usize) -> usize {
    if method == Method::Star { star::row_limit } else { triangle::row_limit }
}

/// For an input that has no slopes.
fn unknown(cloud: &Cloud, doubt: Doubt) -> Estimates {
    let mark = |row| if cloud.has(row) { doubt } else { Doubt::MissingTarget }.into();
    Estimates {
        slopes: vec![f64::NAN; cloud.table_rows()],
        marks: (0..cloud.table_rows()).map(mark).collect(),
    }
}

impl Slope {
    /// The sum of `terms`, divided by `run`. Terms that cancel to within rounding make a steady slope.
    fn of_sum(terms: impl Iterator<Item = f64>, run: f64) -> Self {
        let (sum, size) = terms.fold((0.0, 0.0), |(sum, size), term| (sum + term, size + term.abs()));
        let value = if sum.abs() > 1e-9 * size { sum } else { 0.0 } / run;
        Self { value, mark: Mark::of(value, Doubt::NoSpread) }
    }
}

/// Roughly how many of `sites` a search in `dims` dimensions looks at.
fn visited(sites: usize, dims: usize) -> f64 {
    libm::ldexp(200.0, dims as i32).min(sites as f64)
}

#[cfg(test)]
mod tests;
