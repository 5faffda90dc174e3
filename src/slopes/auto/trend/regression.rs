//! Least squares on columns that come and go.

use crate::slopes::auto::algebra::{Cholesky, DEPENDENT, add_mix, dot};
use std::rc::Rc;

/// Cheap to clone, so a change is tried on a copy.
#[derive(Clone)]
pub struct Regression {
    response: Rc<[f64]>,
    pub columns: Vec<Rc<[f64]>>,
    /// Each column's products with the earlier ones and itself.
    gram: Vec<Vec<f64>>,
    /// Each column's product with the response.
    moments: Vec<f64>,
    pub factor: Cholesky,
    /// These three are up to date after [`Self::solve`].
    pub coefficients: Vec<f64>,
    pub residuals: Rc<[f64]>,
    pub squares: f64,
}

/// A column that might be added, and what it would bring.
pub struct Offer {
    column: Rc<[f64]>,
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
        let response: Rc<[f64]> = response.into();
        let (columns, gram, moments, factor, coefficients) = Default::default();
        let (residuals, squares) = (response.clone(), dot(&response, &response));
        Self { response, columns, gram, moments, factor, coefficients, residuals, squares }
    }

    /// The rows that are left over to measure the noise with.
    pub fn spare_rows(&self) -> usize {
        let independent = (0..self.columns.len()).filter(|&column| !self.factor.is_dependent(column));
        self.response.len().saturating_sub(independent.count())
    }

    pub fn offer(&self, column: Vec<f64>) -> Offer {
        let products: Vec<_> = self.columns.iter().map(|other| dot(other, &column)).collect();
        let mut coordinates = products.clone();
        self.factor.forward(&mut coordinates);
        let (square, pull) = (dot(&column, &column), dot(&column, &self.residuals));
        Offer { column: column.into(), products, square, coordinates, pull }
    }

    /// Adds a column, and brings the offers that remain up to date.
    pub fn accept<'a>(&mut self, offer: Offer, others: impl Iterator<Item = &'a mut Offer>) {
        self.squares = (self.squares - offer.gain()).max(0.0);
        let Offer { column, mut products, square, coordinates, pull } = offer;
        products.push(square);
        self.factor.push(&products, DEPENDENT);
        let scale = self.factor.scale(self.columns.len());
        for other in others {
            let product = dot(&other.column, &column);
            let coordinate = (product - dot(&other.coordinates, &coordinates)) * scale;
            other.products.push(product);
            other.coordinates.push(coordinate);
            other.pull -= coordinate * pull * scale;
        }
        self.gram.push(products);
        self.moments.push(dot(&column, &self.response));
        self.columns.push(column);
    }

    pub fn push(&mut self, column: Vec<f64>) {
        self.accept(self.offer(column), [].iter_mut());
    }

    pub fn remove(&mut self, index: usize) {
        self.columns.remove(index);
        self.moments.remove(index);
        self.gram.remove(index);
        self.gram[index..].iter_mut().for_each(|products| _ = products.remove(index));
        self.refactor();
    }

    pub fn replace(&mut self, changes: Vec<(usize, Vec<f64>)>) {
        for (index, column) in changes {
            self.columns[index] = column.into();
            self.moments[index] = dot(&self.columns[index], &self.response);
            for (other, column) in self.columns.iter().enumerate() {
                self.gram[index.max(other)][index.min(other)] = dot(column, &self.columns[index]);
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
