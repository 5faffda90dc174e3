//! Noisy functions, many with plateaus, that Auto was not tuned on. Once one has guided a change, it belongs
//! with the tests' functions.

use crate::functions::{Function, function};

fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

fn bell(x: f64) -> f64 {
    (-x * x).exp()
}

pub const UNTUNED: [Function; 23] = [
    function("two gates", 2, 2.0, 0.1, |x| logistic(4.0 * x[0]) * (1.0 + logistic(3.0 * x[1])) + 0.1 * x[1]),
    function("Hill curve", 3, 1.0, 0.05, |x| {
        (x[1] / 2.0).exp() / (1.0 + 0.3 / (x[0] + 1.0).powi(2)) - x[2] * x[2]
    }),
    function("terraces", 2, 3.0, 0.1, |x| (x[0] - 1.0).tanh() + (2.0 * x[0] + 3.0).tanh() + 0.4 * x[1]),
    function("slide and window", 4, 1.0, 0.05, |x| (3.0 * (x[0] - x[1])).tanh() + bell(2.0 * x[2]) * x[3]),
    function("cusp", 2, 2.0, 0.05, |x| x[0].abs().sqrt() * (2.0 * x[1]).tanh()),
    function("gated ramp", 3, 2.0, 0.1, |x| (3.0 * x[0]).exp().ln_1p() * logistic(2.0 * x[1]) + x[2] / 3.0),
    function("rippled saddle", 2, 2.0, 0.2, |x| x[0] * x[1] + (2.0 * x[0]).sin()),
    function("medley", 5, 1.0, 0.1, |x| (2.0 * x[0] + x[1]).sin() + x[2] * x[3] - x[4].abs()),
    function("hill on a slope", 2, 2.0, 0.03, |x| bell(x[0] - 0.5).powi(2) * bell(x[1] + 0.3) + 0.2 * x[0]),
    function("two steps", 2, 1.0, 0.1, |x| x[0].signum() + (x[0] - 0.5).signum() + x[0] + x[1] * x[1]),
    function("best of three", 3, 1.0, 0.05, |x| x[0].max(x[1]).max(x[2]) + 0.1 * x.iter().sum::<f64>()),
    function("damped waves", 2, 2.0, 0.05, |x| (2.0 * x[0]).sin() * x[1].sin() * bell(x[0] / 2.0)),
    function("resistors", 3, 1.0, 0.02, |x| 1.0 / x.iter().map(|x| 1.0 / (x + 1.1)).sum::<f64>()),
    function("soft switch", 2, 2.0, 0.15, |x| (4.0 * x[0]).tanh() * x[1] + x[0]),
    function("two products", 4, 2.0, 0.2, |x| x[0] * x[0] * x[1].tanh() + x[2].cos() * x[3]),
    function("clipped bowl", 2, 2.0, 0.1, |x| {
        (x[0] * x[0]).min(1.0) + 0.05 * x[0] * x[0] + (2.0 * x[1]).tanh()
    }),
    function("two slides", 6, 1.0, 0.05, |x| {
        (2.0 * (x[0] + x[1] + x[2])).tanh() - (2.0 * (x[3] - x[4] + x[5])).tanh()
    }),
    function("chirp", 1, 3.0, 0.1, |x| (x[0] * x[0]).sin()),
    function("scaled hill", 3, 2.0, 0.1, |x| bell(x[0]) * bell(x[1]) * (2.0 + x[2])),
    function("soft checkers", 2, 2.0, 0.1, |x| (2.0 * x[0]).tanh() * (2.0 * x[1]).tanh()),
    function("Cobb–Douglas", 2, 1.0, 0.05, |x| (x[0] + 1.05).powf(0.3) * (x[1] + 1.05).powf(0.6)),
    function("fan and wave", 3, 2.0, 0.3, |x| x[0] + 0.3 * x[1] * x[1] * x[0] + (3.0 * x[2]).sin()),
    function("trough", 2, 2.0, 0.1, |x| (x[0] - x[1]).abs().powf(1.5) - x[0]),
];
