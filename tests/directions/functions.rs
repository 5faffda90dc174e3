//! Functions whose true directions are known.

use crate::jobs::{Dice, Mistakes, mistakes, signs_only, table_of};
use nalgebra::{Complex, ComplexField};
use slopewise::slopes::Method;
use std::f64::consts::PI;

pub struct Function {
    pub name: &'static str,
    pub inputs: usize,
    /// Each input is uniform within this of zero.
    pub radius: f64,
    /// The noise's standard deviation.
    pub noise: f64,
    pub f: fn(&[f64]) -> f64,
}

impl Function {
    /// None if the method refuses the table.
    pub fn mistakes(&self, method: Method, rows: usize, seed: u64) -> Option<Mistakes> {
        let mut dice = Dice::new(seed);
        let points = dice.points(rows, self.inputs, self.radius);
        let table = table_of(&points, |x| (self.f)(x) + self.noise * dice.normal());
        signs_only(&table, method).ok().map(|found| mistakes(&found, &points, self.f))
    }
}

pub const fn function(
    name: &'static str,
    inputs: usize,
    radius: f64,
    noise: f64,
    f: fn(&[f64]) -> f64,
) -> Function {
    Function { name, inputs, radius, noise, f }
}

pub const TABLE_3: [Function; 5] = [
    function("x² − y²", 2, 10.0, 0.0, |x| x[0] * x[0] - x[1] * x[1]),
    function("xy", 2, 10.0, 0.0, |x| x[0] * x[1]),
    function("sin x sin y", 2, 7.0, 0.0, |x| x[0].sin() * x[1].sin()),
    function("Im arcsin z⁴", 2, 2.0, 0.0, |x| Complex::new(x[0], x[1]).powi(4).asin().im),
    function("Im arctanh z³", 2, 2.0, 0.0, |x| Complex::new(x[0], x[1]).powi(3).atanh().im),
];

fn square(x: &[f64]) -> f64 {
    x.iter().map(|x| x * x).sum()
}

fn step(x: f64) -> f64 {
    f64::from(x > 0.0)
}

fn friedman(x: &[f64]) -> f64 {
    let x: Vec<_> = x.iter().map(|x| x + 0.5).collect();
    10.0 * (PI * x[0] * x[1]).sin() + 20.0 * (x[2] - 0.5).powi(2) + 10.0 * x[3] + 5.0 * x[4]
}

fn peaks(x: &[f64]) -> f64 {
    let (x, y) = (x[0], x[1]);
    3.0 * (1.0 - x).powi(2) * (-square(&[x, y + 1.0])).exp()
        - 10.0 * (x / 5.0 - x.powi(3) - y.powi(5)) * (-square(&[x, y])).exp()
        - (-square(&[x + 1.0, y])).exp() / 3.0
}

pub const OTHERS: [Function; 40] =
    [
        // Smooth.
        function("ripple", 2, 6.0, 0.0, |x| square(x).sqrt().sin()),
        function("peaks", 2, 3.0, 0.0, peaks),
        function("sin xy", 2, 3.0, 0.0, |x| (x[0] * x[1]).sin()),
        function("Runge", 2, 1.0, 0.0, |x| 1.0 / (1.0 + 25.0 * square(x))),
        function("x exp(−r²)", 2, 2.5, 0.0, |x| x[0] * (-square(x)).exp()),
        function("Rosenbrock", 2, 2.0, 0.0, |x| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2)),
        function("Ishigami", 3, PI, 0.0, |x| {
            x[0].sin() * (1.0 + 0.1 * x[2].powi(4)) + 7.0 * x[1].sin().powi(2)
        }),
        function("sin(x + yz)", 3, 2.0, 0.0, |x| (x[0] + x[1] * x[2]).sin()),
        function("distance", 4, 2.0, 0.0, |x| (x[0] - x[1]).hypot(x[2] - x[3])),
        function("cos r", 4, 2.0, 0.0, |x| (1.5 * square(x).sqrt()).cos()),
        function("sin of a sum", 5, 2.0, 0.0, |x| x.iter().sum::<f64>().sin()),
        function("product of five", 5, 1.0, 0.0, |x| x.iter().product()),
        function("ratio", 6, 1.0, 0.0, |x| (x[0] * x[1] + x[2]) / (1.0 + square(&x[3..]))),
        function("bell", 8, 1.0, 0.0, |x| (-square(x)).exp() - 0.1),
        function("chain of waves", 12, 1.5, 0.0, |x| x.windows(2).map(|x| (x[0] + x[1]).sin()).sum()),
        function("sin xy among 12", 12, 2.0, 0.0, |x| (x[3] * x[7]).sin() + x[0] * x[0] / 4.0),
        // Broken.
        function("|x| − |y|", 2, 1.0, 0.0, |x| x[0].abs() - x[1].abs()),
        function("sawtooth", 2, 2.0, 0.0, |x| x[0] - x[0].floor() + x[1] * x[1] / 4.0),
        function("slanted cliff", 2, 1.0, 0.0, |x| x[0] * x[1] + 3.0 * step(x[0] + 0.6 * x[1] - 0.2)),
        function("crater", 2, 1.0, 0.0, |x| if square(x) < 0.5 { 2.0 - x[0] + x[1] } else { x[0] - x[1] }),
        function("angle", 2, 1.0, 0.0, |x| x[1].atan2(x[0])),
        function("x / y", 2, 1.0, 0.0, |x| x[0] / x[1]),
        function("creases", 3, 1.0, 0.0, |x| (x[0] - x[1]).abs() + (x[2] + 0.5 * x[0]).abs()),
        function("ball", 3, 1.0, 0.0, |x| x[0] * x[1] - x[2] + 3.0 * step(0.6 - square(x))),
        function("switch", 4, 1.0, 0.0, |x| {
            if x[0] > 0.2 { x[1] - x[2] * x[3] + x[0] } else { 2.0 - x[1] + x[2] }
        }),
        function("largest", 5, 1.0, 0.0, |x| x.iter().fold(0.0, |most, x| x.abs().max(most))),
        function("cliffs among 8", 8, 1.0, 0.0, |x| {
            x[0].abs() - x[1] + 4.0 * step(x[1]) + x[2] * (x[3] + x[4]).signum()
        }),
        // Noisy.
        function("noisy saddle", 2, 10.0, 11.5, |x| x[0] * x[0] - x[1] * x[1]),
        function("noisy waves", 2, 4.0, 0.2, |x| x[0].sin() * x[1].cos()),
        function("noisy peaks", 2, 2.0, 0.4, peaks),
        function("noisy hill", 2, 2.0, 0.05, |x| (-square(x)).exp()),
        function("noisy ripple", 2, 5.0, 0.25, |x| square(x).sqrt().sin()),
        function("noisy cliff", 2, 1.0, 0.1, |x| x[0].abs() - x[1] + 2.0 * step(x[1])),
        function("noisy slide", 2, 2.0, 0.1, |x| (2.0 * x[0] - x[1]).tanh()),
        function("drowned wave", 2, 3.0, 1.5, |x| (2.0 * x[0]).sin() + x[1] / 3.0),
        function("noisy xyz", 3, 1.0, 0.1, |x| x[0] * x[1] * x[2]),
        function("noisy sin(x + yz)", 3, 2.0, 0.2, |x| (x[0] + x[1] * x[2]).sin()),
        function("noisy cone", 6, 1.0, 0.1, |x| square(x).sqrt()),
        function("Friedman", 10, 0.5, 1.0, friedman),
        function("noisy pairs", 12, 1.0, 0.3, |x| x.chunks(2).map(|x| x[0] * x[1]).sum()),
    ];
