//! Numbers and outcomes in the user's words.

use super::{Progress, Status};
use crate::search::{Ending, Findings, Metric};
pub use crate::table::wording::{counted, grouped as count};

/// Only a whole share reads as 100%.
pub fn percent(share: f64) -> String {
    if share >= 1.0 { "100%".into() } else { format!("{:.1}%", (100.0 * share).min(99.9)) }
}

pub fn score(metric: Metric, score: f64) -> String {
    match metric {
        _ if score.is_nan() => "undefined".into(),
        Metric::Accuracy | Metric::BalancedAccuracy => percent(score),
        Metric::R2 if score < -99.0 => "below −99".into(),
        Metric::R2 if (0.9995..1.0 - 1e-12).contains(&score) => format!("{:.6}", score.min(0.999_999)),
        Metric::R2 if score.abs() < 0.0005 => "0.000".into(),
        Metric::R2 => format!("{score:.3}").replace('-', "−"),
    }
}

pub fn metric(metric: Metric) -> &'static str {
    match metric {
        Metric::Accuracy => "Accuracy",
        Metric::BalancedAccuracy => "Balanced accuracy",
        Metric::R2 => "R²",
    }
}

/// To three significant digits, or to the unit.
pub fn quantity(value: f64) -> String {
    let text = match value.abs() {
        size if !size.is_finite() => "undefined".into(),
        0.0 => "0".into(),
        size @ 1e-3..1e6 => format!("{value:.*}", (2.0 - libm::floor(libm::log10(size))).max(0.0) as usize),
        _ => format!("{value:.2e}"),
    };
    text.replace('-', "−")
}

/// What a job is doing, or why it isn't. `done` is what to say once it has ended by itself.
pub fn status(status: &Status, progress: &Progress, done: impl FnOnce() -> String) -> String {
    match status {
        Status::Due => "Waiting for data".into(),
        Status::Running | Status::Stepping if progress.stage.is_empty() => "Starting…".into(),
        Status::Running | Status::Stepping => format!("{}…", progress.stage),
        Status::Paused => "Paused".into(),
        Status::Stopped => "Stopped".into(),
        Status::Failed(_) => "No result".into(),
        Status::Done => done(),
    }
}

pub fn wait(seconds: f64) -> String {
    match seconds {
        ..90.0 => format!("about {:.0} s left", seconds.ceil().max(1.0)),
        ..5400.0 => format!("about {:.0} min left", seconds / 60.0),
        _ => format!("about {:.0} h left", seconds / 3600.0),
    }
}

pub fn ending(findings: &Findings) -> String {
    let why = match findings.ended {
        Some(Ending::Exact) => ": no error is left",
        Some(Ending::Quality) => ": the score was reached",
        _ => "",
    };
    format!("Done in {:.1} s{why}", findings.seconds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well_at_their_extremes() {
        for (text, expected) in [
            (percent(0.99999), "99.9%"),
            (percent(1.0), "100%"),
            (score(Metric::R2, -1e-9), "0.000"),
            (score(Metric::R2, -0.25), "−0.250"),
            (score(Metric::R2, 0.999_999_9), "0.999999"),
            (score(Metric::R2, 1.0), "1.000"),
            (score(Metric::R2, f64::NEG_INFINITY), "below −99"),
            (score(Metric::Accuracy, f64::NAN), "undefined"),
            (quantity(-0.012345), "−0.0123"),
            (quantity(12345.6), "12346"),
            (quantity(1.5e-9), "1.50e−9"),
            (wait(0.01), "about 1 s left"),
            (wait(600.0), "about 10 min left"),
        ] {
            assert_eq!(text, expected);
        }
    }
}
