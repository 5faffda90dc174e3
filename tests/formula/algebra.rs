use crate::support::*;
use proptest::prelude::*;
use slopewise::formula::{Op, TooLong};

/// Reports every wrong row at once.
fn check(cases: &[(&str, &str)], rewrite: impl Fn(&str) -> String) {
    let results = cases.iter().map(|(text, expected)| (text, rewrite(text), expected));
    let wrong: Vec<_> = results.filter(|(_, found, expected)| found != *expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn simplifying_finds_the_short_form() {
    let cases = [
        ("x*1 + sin(y + 0) + 0*x", "x + sin(y)"),
        ("a + -2*x", "a - 2*x"),
        ("x + x + 2*3 - y + 0.1*3*y", "2*x - 0.7*y + 6"),
        ("-x + 1", "1 - x"),
        ("-x - 2*y", "-2*y - x"),
        ("x*x*x/y/y", "x^3/y^2"),
        ("x*y*x*y", "(x*y)^2"),
        ("(x + y)/(y + x)", "1"),
        ("(2*x - 2)/(1 - x)", "-2"),
        ("2*x + 2*y + z", "2*(x + y) + z"),
        ("x*y + x*z", "x*(y + z)"),
        ("-(x - z)*y", "y*(z - x)"),
        ("x/3 + 0", "x/3"),
        ("3*(2*x + 1)^2", "12*(x + 0.5)^2"),
        ("1/(3*x + 1)", "1/(3*x + 1)"),
        ("x^2 + 2*x + 1", "(x + 1)^2"),
        ("(x + 1)*(x - 1) + 1", "x^2"),
        ("sqrt(x^2) + sqrt(y)^2", "abs(x) + y"),
        ("sqrt(x*y)", "sqrt(x*y)"),
        ("exp(x)*exp(y)", "exp(x + y)"),
        ("log(exp(x)) + exp(log(y))", "x + y"),
        ("cos(-x) - sin(-y)", "cos(x) + sin(y)"),
        ("3*sin(x)^2 + 3*cos(x)^2", "3"),
        ("abs(x^2 + exp(y))", "x^2 + exp(y)"),
        ("age - 71/nodes - 41.35", "age - 71/nodes - 41.35"),
        ("x/0 + log(-1)", "x/0 + log(-1)"),
    ];
    check(&cases, |text| formula(text).simplify().to_string());
}

#[test]
fn simplifying_keeps_to_the_chosen_operators() {
    let cases = [("x*x + x*x", "2*x*x"), ("0.125*x + 0", "0.125*x"), ("x*x*x*1", "x*x*x")];
    check(&cases, |text| formula(text).simplify_using(&[Op::Add, Op::Sub, Op::Mul]).to_string());
}

#[test]
fn expanding_multiplies_out() {
    let cases = [
        ("(x + y)^2", "x^2 + 2*x*y + y^2"),
        ("(x + 1)*(x - 1)/y", "x^2/y - 1/y"),
        ("sin(x*(x + 2))", "sin(x^2 + 2*x)"),
    ];
    check(&cases, |text| formula(text).expand().unwrap().to_string());
    assert_eq!(formula("(a + b + c + d + 1)^40").expand(), Err(TooLong));
}

#[test]
fn derivatives_read_as_in_a_textbook() {
    let cases = [
        ("x^2 + x*y", "2*x + y"),
        ("y - 71/x - 41.35", "71/x^2"),
        ("x/(1 + x)", "1/(x + 1)^2"),
        ("sin(x^2)", "2*x*cos(x^2)"),
        ("sqrt(x^2 + y^2)", "x/sqrt(x^2 + y^2)"),
        ("x^3", "3*x^2"),
        ("x*log(x)", "log(x) + 1"),
        ("x/abs(x)", "0"),
        ("y + [x = \"a\"]", "0"),
    ];
    check(&cases, |text| formula(text).derivative("x").unwrap().to_string());
}

#[test]
fn the_largest_formulas_are_rewritten_or_refused() {
    let nested = |layer: &str, depth| (0..depth).fold("x".to_string(), |inner, _| layer.replace('_', &inner));
    for text in [
        nested("1/(2*x + 3*_)", 150),
        nested("sin(_)", 190),
        nested("(_ + y)*x", 190),
        nested("_ + x*y", 490),
    ] {
        let expr = formula(&text);
        assert!(expr.simplify().size() <= expr.size());
        assert!(expr.derivative("x").map_or(true, |slope| slope.size() <= 2000));
    }
}

proptest! {
    #![proptest_config(cases(3000))]

    #[test]
    fn rewriting_keeps_values(expr in formulas(), x in -3.0..3.0, y in -3.0..3.0) {
        let simple = expr.simplify();
        prop_assert!(simple.size() <= expr.size());
        if is_tame(&expr, x, y) {
            let value = at(&expr, x, y);
            for rewritten in [simple, expr.expand().unwrap_or(expr.clone())] {
                let error = (at(&rewritten, x, y) - value).abs();
                prop_assert!(error <= 1e-7 * (1.0 + value.abs()), "{expr} became {rewritten}");
            }
        }
    }

    #[test]
    fn derivatives_match_finite_differences(expr in formulas(), x in -3.0..3.0, y in -3.0..3.0) {
        let difference = |step: f64| (at(&expr, x + step, y) - at(&expr, x, y)) / step;
        let (ahead, behind) = (difference(1e-6), difference(-1e-6));
        let tolerance = 1e-4 * (1.0 + ahead.abs());
        let has_kinks = expr.to_string().contains("min") || expr.to_string().contains("max");
        if is_tame(&expr, x, y) && (ahead - behind).abs() < tolerance {
            let slope = expr.derivative("x")?;
            let found = at(&slope, x, y);
            // Where both operands of min or max are equal, the derivative is left undefined.
            prop_assert!((found - ahead).abs() < tolerance || (has_kinks && found.is_nan()), "{expr} gave {slope}");
        }
    }
}
