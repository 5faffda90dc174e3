use crate::support::*;
use proptest::{prelude::*, sample::select};
use slopewise::{
    formula::{Expr, Input, Math, parse},
    table::{Column, Table},
};

fn patients() -> Table {
    Table::new(vec![
        Column::number("x", vec![2.0, 0.0, f64::NAN]),
        Column::number("mass (kg)", vec![60.0, 70.0, 80.0]),
        Column::number("pi", vec![1.0, 2.0, 3.0]),
        Column::category("sex", [Some("male"), None, Some("female")]),
    ])
    .unwrap()
}

#[test]
fn what_people_type_is_understood() {
    for (typed, printed) in [
        ("2 × x − y ÷ 3", "2*x - y/3"),
        ("x² + y³ + x⁻¹", "x^2 + y^3 + x^-1"),
        ("x**2 + pow(x, y) + square(y)", "x^2 + x^y + y^2"),
        ("2x + 3(y + 1) + (x)(y)", "2*x + 3*(y + 1) + x*y"),
        ("LN(x) + √y + |x - |y||", "log(x) + sqrt(y) + abs(x - abs(y))"),
        ("2pi", "2*3.141592653589793"),
        ("-2^2 + (-2)^2 + x^y^2", "-2^2 + (-2)^2 + x^y^2"),
        ("((x - (y - 1))) / (x * y)", "(x - (y - 1))/(x*y)"),
        ("max(x, y, 0)", "max(max(x, y), 0)"),
        ("1E-7 + .5 + 2.5e12 + 2exp(x)", "1e-7 + 0.5 + 2.5e12 + 2*exp(x)"),
        ("[sex == 'male'] * `a``b` * `E`", "[sex = \"male\"]*`a``b`*E"),
    ] {
        assert_eq!(formula(typed).to_string(), printed);
    }
}

#[test]
fn size_counts_printed_nodes() {
    let sizes = [
        ("-2", 1),
        ("[a = \"b\"]", 1),
        ("-x", 2),
        ("x^2", 2),
        ("2*x", 3),
        ("x^3", 3),
        ("age - 71/nodes - 41.35", 7),
    ];
    for (text, size) in sizes {
        assert_eq!(formula(text).size(), size, "{text}");
    }
}

#[test]
fn errors_point_at_their_cause() {
    let (deep, long) = ("(".repeat(5000) + "x", "x+".repeat(1500) + "x");
    for (text, fault, words) in [
        (" ", " ", "empty"),
        ("x + ", "", "is missing"),
        ("x * (1 + x", "(", "never closed"),
        ("x + 1)", ")", "doesn't belong"),
        ("x − weight", "weight", "no column named"),
        ("2*mass (kg)", "mass (kg)", "write `mass (kg)`"),
        ("tan(x)", "tan", "no function"),
        ("sin x", "sin", "write sin(x)"),
        ("min(x)", "min(x)", "two values"),
        ("x > 2", ">", "write a - b"),
        ("1/2x", "x", "operator"),
        ("sex + 1", "sex", "[sex = \"female\"]"),
        ("[x = \"a\"]", "[x = \"a\"]", "holds numbers"),
        ("[sex", "[sex", "indicator"),
        ("`x", "`x", "never closed"),
        ("1e999", "1e999", "too large"),
        (&deep, "(", "nested"),
        (&long, &long, "too long"),
    ] {
        let error = Expr::parse_for(text, &patients()).unwrap_err();
        assert_eq!(&text[error.span.clone()], fault, "{error}");
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn evaluation_is_unprotected_and_missing_values_spread() {
    let (nan, infinity) = (f64::NAN, f64::INFINITY);
    for (text, expected) in [
        ("-1/x", [-0.5, -infinity, nan]),
        ("sqrt(x - 1)", [1.0, nan, nan]),
        ("x^0 + min(x, 1)", [2.0, 1.0, nan]),
        ("[sex = \"male\"] + [sex = \"other\"]", [1.0, nan, 0.0]),
        ("[x = 2]", [1.0, 0.0, nan]),
        ("pi*log(e)", [1.0, 2.0, 3.0]),
    ] {
        let values = Expr::parse_for(text, &patients()).unwrap().evaluate(&patients()).unwrap();
        assert_eq!(format!("{values:?}"), format!("{expected:?}"), "{text}");
    }
}

#[test]
fn typesetting_breaks_at_terms_and_drops_needless_brackets() {
    fn outline(math: &Math) -> String {
        match math {
            Math::Text(_, text) => text.clone(),
            Math::Group("mrow", parts) => parts.iter().map(outline).collect(),
            Math::Group(tag, parts) => {
                format!("{tag}<{}>", parts.iter().map(outline).collect::<Vec<_>>().join(";"))
            }
        }
    }
    let terms = formula("(x + 1)/(2*y) - (x/y)^(x - 1) - (y - 2e-9)").typeset();
    let expected = ["mfrac<x+1;2⋅y>", "−msup<(mfrac<x;y>);x−1>", "−(y−2×msup<10;−9>)"];
    assert_eq!(terms.iter().map(outline).collect::<Vec<_>>(), expected);
}

fn awkward_leaves() -> impl Strategy<Value = Expr> {
    prop_oneof![
        any::<f64>().prop_map(Expr::constant),
        select(&[2.0, -0.0, f64::INFINITY][..]).prop_map(Expr::constant),
        select(&AWKWARD_NAMES[..]).prop_map(Expr::column),
        (any::<String>(), any::<String>())
            .prop_map(|(column, label)| Input::indicator(&column, &label).into()),
    ]
}

proptest! {
    #![proptest_config(cases(1000))]

    #[test]
    fn printing_round_trips(expr in formulas_of(awkward_leaves())) {
        prop_assert_eq!(format!("{:?}", parse(&expr.to_string())?), format!("{expr:?}"));
    }

    #[test]
    fn any_text_is_read_or_refused_with_a_span(text in "[-+*/^()\\[\\]=|,.`\"'\\\\ 0-2xe²⁻√π]{0,12}") {
        if let Err(error) = Expr::parse_for(&text, &patients()) {
            prop_assert!(text.get(error.span).is_some());
        }
    }

    #[test]
    fn blocks_agree_with_single_rows(expr in formulas()) {
        let x: Vec<_> = (0..300).map(|row| f64::from(row - 150) / 10.0).collect();
        let values = expr.evaluate(&numbers(&[("x", &x), ("y", &[0.5; 300])]))?;
        for (value, x) in values.into_iter().zip(x) {
            let single = at(&expr, x, 0.5);
            prop_assert!(value == single || (value.is_nan() && single.is_nan()));
        }
    }
}
