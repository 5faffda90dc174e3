//! Least squares on columns that come and go.

use crate::crew::Crew;
use crate::slopes::auto::algebra::{Cholesky, DEPENDENT, add_mix, dot, dots};
use crate::slopes::batch::if_worth_sharing;
use std::{ops::Range, rc::Rc};

const NANOSECONDS_PER_PRODUCT: f64 = 0.25;

/// Cheap to clone, so a change is tried on a copy.
#[derive(Clone)]
pub struct Regression {
    response: Rc<Vec<f64>>,
    pub columns: Vec<Rc<Vec<f64>>>,
    /// Each column's products with the earlier ones and itself.
    gram: Vec<Vec<f64>>,
    /// Each column's product with the response.
    moments: Vec<f64>,
    pub factor: Cholesky,
    /// These three are up to date after [`Self::solve`].
    pub coefficients: Vec<f64>,
    pub residuals: Rc<Vec<f64>>,
    pub squares: f64,
}

/// A column that might be added, and what it would bring.
pub struct Offer {
    column: Vec<f64>,
    products: Vec<f64>,
    square: f64,
    /// Along the orthonormal basis of the columns already in.
    coordinates: Vec<f64>,
    /// Its product with the residuals.
    pull: f64,
}

impl Offer {
    fn novelty(&self) -> f64 {
        self.square - dot(&self.coordinates, &self.coordinates)
    }

    /// The fall in the sum of squares.
    pub fn gain(&self) -> f64 {
        let novelty = self.novelty();
        if novelty > 10.0 * DEPENDENT * self.square { self.pull * self.pull / novelty } else { 0.0 }
    }
}

impl Regression {
    pub fn new(response: Vec<f64>) -> Self {
        let response = Rc::new(response);
        let (columns, gram, moments, factor, coefficients) = Default::default();
        let (residuals, squares) = (response.clone(), dot(&response, &response));
        Self { response, columns, gram, moments, factor, coefficients, residuals, squares }
    }

    /// The rows that are left over to measure the noise with.
    pub fn spare_rows(&self) -> usize {
        let independent = (0..self.columns.len()).filter(|&column| !self.factor.is_dependent(column));
        self.response.len().saturating_sub(independent.count())
    }

    /// The crew shares the work, which is most of the search for a trend.
    pub async fn offers(&self, crew: Crew<'_>, columns: Vec<Vec<f64>>) -> Vec<Offer> {
        let count = self.columns.len();
        let cells = columns.len() as f64 * (count * self.response.len()) as f64;
        let crew = if_worth_sharing(crew, cells * NANOSECONDS_PER_PRODUCT);
        let mine =
            self.products_with(&columns.iter().map(Vec::as_slice).collect::<Vec<_>>(), crew.share_of(count));
        crew.breathe().await;
        let mut all_products = vec![Vec::with_capacity(count + 1); columns.len()];
        for share in crew.gather(mine).await {
            all_products.iter_mut().zip(share).for_each(|(products, more)| products.extend(more));
        }
        let offer = |(column, products): (Vec<f64>, Vec<f64>)| {
            let mut coordinates = products.clone();
            self.factor.forward(&mut coordinates);
            let (square, pull) = (dot(&column, &column), dot(&column, &self.residuals));
            Offer { column, products, square, coordinates, pull }
        };
        columns.into_iter().zip(all_products).map(offer).collect()
    }

    fn products_with(&self, others: &[&[f64]], columns: Range<usize>) -> Vec<Vec<f64>> {
        dots(others, &self.columns[columns].iter().map(|column| column.as_slice()).collect::<Vec<_>>())
    }

    /// Adds one of the offers, and brings those that remain up to date.
    pub fn accept(&mut self, offers: &mut Vec<Offer>, index: usize) {
        let offer = offers.remove(index);
        self.squares = (self.squares - offer.gain()).max(0.0);
        let Offer { column, mut products, square, coordinates, pull } = offer;
        products.push(square);
        self.factor.push(&products, DEPENDENT);
        let scale = self.factor.scale(self.columns.len());
        for other in offers {
            let product = dot(&other.column, &column);
            let coordinate = (product - dot(&other.coordinates, &coordinates)) * scale;
            other.products.push(product);
            other.coordinates.push(coordinate);
            other.pull -= coordinate * pull * scale;
        }
        self.gram.push(products);
        self.moments.push(dot(&column, &self.response));
        self.columns.push(column.into());
    }

    pub async fn extend(&mut self, crew: Crew<'_>, columns: Vec<Vec<f64>>) {
        let mut offers = self.offers(crew, columns).await;
        while !offers.is_empty() {
            self.accept(&mut offers, 0);
        }
    }

    pub fn remove(&mut self, index: usize) {
        self.columns.remove(index);
        self.moments.remove(index);
        self.gram.remove(index);
        self.gram[index..].iter_mut().for_each(|products| _ = products.remove(index));
        self.refactor();
    }

    pub fn replace(&mut self, changes: Vec<(usize, Vec<f64>)>) {
        let changed: Vec<_> = changes.iter().map(|&(index, _)| index).collect();
        changes.into_iter().for_each(|(index, column)| self.columns[index] = column.into());
        let columns: Vec<_> = changed.iter().map(|&index| self.columns[index].as_slice()).collect();
        for (index, products) in changed.into_iter().zip(self.products_with(&columns, 0..self.columns.len()))
        {
            self.moments[index] = dot(&self.columns[index], &self.response);
            for (other, product) in products.into_iter().enumerate() {
                self.gram[index.max(other)][index.min(other)] = product;
            }
        }
        self.refactor();
    }

    fn refactor(&mut self) {
        self.factor = Cholesky::default();
        self.gram.iter().for_each(|products| self.factor.push(products, DEPENDENT));
    }

    pub fn find_coefficients(&mut self) {
        self.coefficients.clone_from(&self.moments);
        self.factor.forward(&mut self.coefficients);
        self.factor.backward(&mut self.coefficients);
    }

    pub fn solve(&mut self) {
        self.find_coefficients();
        let mut residuals = self.response.to_vec();
        add_mix(&mut residuals, -1.0, &self.coefficients, &|index| &self.columns[index]);
        self.squares = dot(&residuals, &residuals);
        self.residuals = residuals.into();
    }

    /// The rise in the sum of squares if each column alone were removed.
    pub fn losses(&self) -> Vec<f64> {
        let loss = |(index, coefficient): (usize, &f64)| {
            let root = self.factor.inverse_root(index);
            coefficient * coefficient / dot(&root, &root).max(f64::MIN_POSITIVE)
        };
        self.coefficients.iter().enumerate().map(loss).collect()
    }
}
