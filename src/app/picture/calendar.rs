//! Ticks and readings for an axis of dates, which are held as days since 1899-12-30.

use crate::survey::Span;
use crate::table::{date_text, days_of};

const MINUTE: f64 = 1.0 / 1440.0;
const HOUR: f64 = 1.0 / 24.0;
const SECOND: f64 = MINUTE / 60.0;
const DAYS_A_MONTH: f64 = 365.2425 / 12.0;
/// The steps that are always equally long, as a unit in days and its usual multiples.
const EVEN_STEPS: [(f64, [f64; 4]); 4] = [
    (SECOND, [1.0, 5.0, 15.0, 30.0]),
    (MINUTE, [1.0, 5.0, 15.0, 30.0]),
    (HOUR, [1.0, 3.0, 6.0, 12.0]),
    (1.0, [1.0, 2.0, 7.0, 14.0]),
];
/// On an axis of more days than this, the time of day can't be seen.
const MOST_DAYS_WITH_TIMES: f64 = 20.0;

/// Cuts `span` into at most about `parts`, at round times or at the starts of months or years.
pub fn ticks(span: Span, parts: f64) -> Vec<(f64, String)> {
    let mut steps = EVEN_STEPS.iter().flat_map(|(unit, counts)| counts.map(|count| count * unit));
    let Some(step) = steps.find(|&step| step >= span.length() / parts) else {
        return month_ticks(span, parts);
    };
    let tick = |days| {
        let text = date_text(days);
        (days, text.strip_suffix(":00").filter(|_| step >= MINUTE).unwrap_or(&text).to_owned())
    };
    span.multiples(step).into_iter().map(tick).collect()
}

fn month_ticks(span: Span, parts: f64) -> Vec<(f64, String)> {
    // Counted from the year 0, and only to within a month.
    let month = |days: f64| 1900.0 * 12.0 + days / DAYS_A_MONTH;
    let years = Span { low: month(span.low) / 12.0, high: month(span.high) / 12.0 };
    let months = [1.0, 2.0, 3.0, 6.0].into_iter().find(|&step| step >= 12.0 * years.length() / parts);
    let step = months.unwrap_or_else(|| 12.0 * years.round_step(parts).max(1.0));
    let length = if months.is_some() { "2026-01".len() } else { "2026".len() };
    let tick = |month: f64| {
        let days = days_of((month / 12.0) as i16, (month % 12.0) as i8 + 1, 1)?;
        (month >= 0.0 && span.contains(days)).then(|| (days, date_text(days).chars().take(length).collect()))
    };
    let near = Span { low: month(span.low) - 1.0, high: month(span.high) + 1.0 };
    near.multiples(step).into_iter().filter_map(tick).collect()
}

/// A moment, as finely as an axis over `span` shows it.
pub fn read(days: f64, span: Span) -> String {
    let unit = if span.length() > MOST_DAYS_WITH_TIMES { 1.0 } else { SECOND };
    date_text(((days + SECOND / 2.0) / unit).floor() * unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_fall_on_round_dates() {
        let new_year = days_of(2026, 1, 1).unwrap();
        let cases = [
            (0.45, 0.55, "2026-01-01 11:00|2026-01-01 12:00|2026-01-01 13:00"),
            (-0.5, 2.4, "2026-01-01|2026-01-02|2026-01-03"),
            (-5.0, 80.0, "2026-01|2026-02|2026-03"),
            (-200.0, 900.0, "2026|2027|2028"),
            (-9000.0, 10_000.0, "2020|2040"),
        ];
        for (low, high, expected) in cases {
            let ticks = ticks(Span { low: new_year + low, high: new_year + high }, 3.1);
            assert_eq!(ticks.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join("|"), expected);
        }
        assert!(ticks(Span { low: -1e300, high: 1e300 }, 5.0).len() <= 1);
    }
}
