//! Axes and their ticks.
//!
//! Invariant: no two ticks of an axis read the same, whatever the units.

use super::calendar;
use crate::survey::Span;

/// The share of an axis's span that is added at each end, so that no mark is cut.
const ROOM: f64 = 0.04;
/// The top of a scale of nines, where a perfect score is drawn too.
pub(super) const MOST_NINES: f64 = 6.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub name: String,
    /// What is in view before any zooming.
    pub span: Span,
    pub scale: Scale,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    Number,
    /// Ticks fall on whole numbers.
    Count,
    /// Shares from 0 to 1.
    Percent,
    /// Shares, each placed at its number of nines: 0.9 at 1 and 0.99 at 2.
    Nines,
    /// Days since 1899-12-30.
    Date,
    /// Each label stands at its index.
    Labels(Vec<String>),
}

impl Axis {
    /// An axis with a little room around `span`.
    pub fn around(name: &str, span: Span, scale: Scale) -> Self {
        Self { name: name.into(), span: span.padded(ROOM), scale }
    }

    /// The span that [`Axis::around`] was given.
    pub fn unpadded(&self) -> Span {
        self.span.padded(-ROOM / (1.0 + 2.0 * ROOM))
    }

    pub fn of_labels(name: &str, labels: Vec<String>) -> Self {
        let span = Span { low: -0.5, high: labels.len().max(1) as f64 - 0.5 };
        Self { name: name.into(), span, scale: Scale::Labels(labels) }
    }

    /// The places and texts of ticks that cut `span` into at most about `parts`.
    pub fn ticks(&self, span: Span, parts: f64) -> Vec<(f64, String)> {
        if self.scale == Scale::Date {
            return calendar::ticks(span, parts);
        }
        let step = span.round_step(parts);
        let step = if matches!(self.scale, Scale::Number | Scale::Percent) { step } else { step.max(1.0) };
        let size = span.low.abs().max(span.high.abs());
        let ticks = span.multiples(step).into_iter().map(|value| (value, self.write(value, size, step)));
        ticks.filter(|(_, text)| !text.is_empty()).collect()
    }

    /// A value, as finely as the axis can show it.
    pub fn read(&self, value: f64) -> String {
        let step = if self.scale == Scale::Count { 1.0 } else { self.span.round_step(2000.0) };
        self.write(value, value.abs(), step)
    }

    fn write(&self, value: f64, size: f64, step: f64) -> String {
        match &self.scale {
            Scale::Number | Scale::Count => write_number(value, size, step),
            Scale::Percent if value > 1.000_001 => String::new(),
            Scale::Percent => write_number(value * 100.0, size * 100.0, step * 100.0) + "%",
            Scale::Nines if !(0.0..=MOST_NINES).contains(&value) => String::new(),
            Scale::Nines => format!("{:.*}", value as usize, 1.0 - libm::exp10(-value)),
            Scale::Date => calendar::read(value, self.span),
            Scale::Labels(labels) => {
                labels.get(value.round() as usize).filter(|_| value > -0.5).cloned().unwrap_or_default()
            }
        }
    }
}

/// A number to three or four figures.
pub fn rounded(value: f64) -> String {
    write_number(value, value.abs(), value.abs() / 500.0)
}

/// Writes `value` down to the place of `step`, in the notation that suits numbers as large as `size`.
fn write_number(value: f64, size: f64, step: f64) -> String {
    if !value.is_finite() {
        let infinity = if value > 0.0 { "∞" } else { "−∞" };
        return if value.is_nan() { "undefined" } else { infinity }.into();
    }
    let place = |number: f64| (libm::log10(number) + 1e-9).floor() as i32;
    if value == 0.0 || value.abs() < libm::exp10(place(step).into()) / 2.0 {
        return "0".into();
    }
    let sign = if value < 0.0 { "−" } else { "" };
    let figures = place(size) - place(step);
    if !(1e-4..1e15).contains(&size) || (size >= 1e7 && figures < 4) {
        let text = format!("{:.*e}", (place(value.abs()) - place(step)).clamp(0, 15) as usize, value.abs());
        let (digits, exponent) = text.split_once('e').expect("the format has an exponent");
        return format!("{sign}{}×10{}", trimmed(digits), exponent.chars().map(raised).collect::<String>());
    }
    let mut text = trimmed(&format!("{:.*}", (-place(step)).max(0) as usize, value.abs())).to_owned();
    // Four digits stay together, since they are often a year.
    if size >= 1e4 {
        let whole = text.find('.').unwrap_or(text.len());
        (1..=(whole - 1) / 3).for_each(|group| text.insert(whole - 3 * group, ','));
    }
    format!("{sign}{text}")
}

fn trimmed(digits: &str) -> &str {
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
}

fn raised(character: char) -> char {
    character
        .to_digit(10)
        .map_or('⁻', |digit| ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'][digit as usize])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(low: f64, high: f64, scale: Scale) -> Vec<String> {
        let span = Span { low, high };
        Axis { name: String::new(), span, scale }.ticks(span, 3.0).into_iter().map(|(_, text)| text).collect()
    }

    #[test]
    fn ticks_are_round_in_any_units() {
        let cases = [
            (-1.0, 1.0, Scale::Number, "−1 0 1"),
            (0.05, 0.32, Scale::Number, "0.1 0.2 0.3"),
            (1969.0, 1983.0, Scale::Number, "1970 1975 1980"),
            (1.8e9, 1.8e9 + 120.0, Scale::Number, "1,800,000,000 1,800,000,050 1,800,000,100"),
            (0.0, 2.5e9, Scale::Number, "0 1×10⁹ 2×10⁹"),
            (0.9e-9, 2.1e-9, Scale::Number, "1×10⁻⁹ 1.5×10⁻⁹ 2×10⁻⁹"),
            (-1e-30, 1e-30, Scale::Number, "−1×10⁻³⁰ 0 1×10⁻³⁰"),
            (0.8, 2.1, Scale::Count, "1 2"),
            (0.88, 1.12, Scale::Percent, "90% 100%"),
            (-0.2, 2.5, Scale::Nines, "0 0.9 0.99"),
            (-1.2, 1.6, Scale::Labels(vec!["a".into(), "b".into()]), "a b"),
        ];
        for (low, high, scale, expected) in cases {
            assert_eq!(ticks(low, high, scale).join(" "), expected);
        }
    }

    #[test]
    fn ticks_differ_at_every_zoom() {
        for size in [-250, -9, -4, 0, 3, 7, 14, 15, 200].map(|power| 1.234 * 10f64.powi(power)) {
            for length in (0..12).map(|power| size * 3.0 / 10f64.powi(power)) {
                let texts = ticks(size, size + length, Scale::Number);
                assert!(!texts.is_empty() && texts.windows(2).all(|pair| pair[0] != pair[1]), "{texts:?}");
            }
        }
    }

    #[test]
    fn values_are_rounded_for_reading() {
        let cases =
            [(0.0, "0"), (-2.345_67, "−2.346"), (0.5, "0.5"), (12_345.6, "12,346"), (f64::NAN, "undefined")];
        for (value, expected) in cases {
            assert_eq!(rounded(value), expected);
        }
    }
}
