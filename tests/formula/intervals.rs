use crate::support::*;
use proptest::{prelude::*, sample::select};
use slopewise::formula::{Interval, Ranges, Trend};

fn ranges(x: (f64, f64), y: (f64, f64)) -> Ranges {
    [("x".into(), Interval::new(x.0, x.1)), ("y".into(), Interval::new(y.0, y.1))].into()
}

#[test]
fn trends_are_proved_only_where_they_hold() {
    use Trend::{NeverFalls, NeverRises};
    for (text, x, expected) in [
        ("1/(x - 2)", (0.0, 5.0), None),
        ("1/(x - 2)", (2.5, 5.0), Some(NeverRises)),
        ("sqrt(x)*y", (0.0, f64::INFINITY), Some(NeverFalls)),
        ("sqrt(x)", (-1.0, 1.0), None),
        ("log(x)", (0.0, 1.0), None),
        ("x + log(y - 1.5)", (0.0, 1.0), None),
        ("x/(1 + x)", (0.0, 5.0), Some(NeverFalls)),
        ("x^3", (-2.0, 2.0), Some(NeverFalls)),
        ("x^2", (-0.001, 2.0), None),
        ("x + sin(x)", (-50.0, 50.0), Some(NeverFalls)),
        ("cos(x)", (0.1, 3.0), Some(NeverRises)),
        ("max(x, y) + abs(x)", (0.0, 3.0), Some(NeverFalls)),
        ("x*([g = \"a\"] - 0.5)", (0.0, 1.0), None),
    ] {
        let proves = |trend: &Trend| formula(text).proves_trend("x", *trend, &ranges(x, (1.0, 2.0)), 200);
        assert_eq!([NeverFalls, NeverRises].into_iter().find(proves), expected, "{text} on {x:?}");
    }
}

#[test]
fn a_pole_at_the_end_of_a_range_keeps_its_side() {
    let bounds = formula("71/x").value(|_| Interval::new(0.0, 71.0));
    assert_eq!(bounds, Interval { low: 1.0, high: f64::INFINITY, defined: false });
}

fn sides() -> impl Strategy<Value = (f64, f64)> {
    let end = || prop_oneof![-4.0..4.0, select(&[-2.0, -1.0, 0.0, 1.0, 2.0, 800.0][..])];
    (end(), end()).prop_map(|(a, b): (f64, f64)| (a.min(b), a.max(b)))
}

fn samples((low, high): (f64, f64)) -> Vec<f64> {
    let mut points: Vec<_> = (0..8).map(|step| low + (high - low) * f64::from(step) / 8.0).collect();
    points.extend([high, -1.0, 0.0, 1.0, 2.0].into_iter().filter(|point| (low..=high).contains(point)));
    points.sort_by(f64::total_cmp);
    points
}

proptest! {
    #![proptest_config(cases(5000))]

    #[test]
    fn intervals_contain_every_sampled_value(expr in formulas(), x in sides(), y in sides()) {
        let bounds = expr.value(|input| input.range(&ranges(x, y)));
        for (x, y) in samples(x).into_iter().flat_map(|x| samples(y).into_iter().map(move |y| (x, y))) {
            let value = at(&expr, x, y);
            let may_overflow = x.max(y) > 4.0 || !bounds.width().is_finite();
            let allowed = if value.is_nan() { !bounds.defined || may_overflow } else { bounds.contains(value) };
            prop_assert!(allowed, "{expr} is {value} at ({x}, {y}), outside {bounds:?}");
        }
    }

    #[test]
    fn a_proved_rise_never_falls(expr in formulas(), x in sides(), y in sides()) {
        if expr.proves_trend("x", Trend::NeverFalls, &ranges(x, y), 32) {
            for y in samples(y) {
                let values: Vec<_> = samples(x).into_iter().map(|x| at(&expr, x, y)).collect();
                let falls = values.windows(2).any(|pair| pair[1] < pair[0] - 1e-9 * (1.0 + pair[0].abs()));
                prop_assert!(!falls, "{expr} gives {values:?}");
            }
        }
    }
}
