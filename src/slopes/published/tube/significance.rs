//! The two-sided t-test of a regression slope.
//!
//! With `u` the share of the sum of squares that the line leaves unexplained and `ν` degrees of freedom,
//! `t² = ν(1 − u)/u` and `p` is the incomplete beta function `I(u; ν/2, ½)`. That costs more than the fit,
//! so critical values at whole `ν` settle all but the close cases.

use puruspe::{betai, invbetai};

/// Critical values are kept for fewer degrees of freedom than this.
const KEPT: usize = 256;

pub struct TTest {
    threshold: f64,
    /// By degrees of freedom, the `u` at which `p` equals the threshold. It rises with them.
    critical: Vec<Option<f64>>,
}

impl TTest {
    pub fn new(threshold: f64) -> Self {
        Self { threshold, critical: vec![None; KEPT] }
    }

    /// Whether `p` is below the threshold. `freedom` is positive.
    pub fn is_significant(&mut self, unexplained: f64, freedom: f64) -> bool {
        let whole = freedom as usize;
        if whole >= 1 && unexplained < self.critical(whole.min(KEPT - 1)) {
            return true;
        }
        if whole + 1 < KEPT && unexplained > self.critical(whole + 1) {
            return false;
        }
        !unexplained.is_nan() && betai(freedom / 2.0, 0.5, unexplained.clamp(0.0, 1.0)) < self.threshold
    }

    fn critical(&mut self, freedom: usize) -> f64 {
        *self.critical[freedom].get_or_insert_with(|| invbetai(self.threshold, freedom as f64 / 2.0, 0.5))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_verdict_flips_at_the_tabulated_t() {
        for (threshold, freedom, t) in
            [(0.05, 1.0, 12.706), (0.05, 10.0, 2.228), (0.01, 30.0, 2.75), (0.05, 1000.0, 1.962)]
        {
            let verdict = |t: f64| TTest::new(threshold).is_significant(freedom / (freedom + t * t), freedom);
            assert!(verdict(1.001 * t) && !verdict(0.999 * t), "{threshold} {freedom}");
        }
    }

    #[test]
    fn critical_values_agree_with_the_p_value() {
        for threshold in [1e-12, 0.001, 0.05, 0.7, 0.999, 1.0] {
            let mut test = TTest::new(threshold);
            for freedom in [0.3, 1.0, 1.7, 2.5, 14.2, 29.9, 254.5, 700.0] {
                for unexplained in (1..200).map(|step| 1.0 - libm::pow(f64::from(step) / 200.0, 3.0)) {
                    let expected = betai(freedom / 2.0, 0.5, unexplained) < threshold;
                    assert_eq!(test.is_significant(unexplained, freedom), expected, "{threshold} {freedom}");
                }
            }
        }
    }
}
