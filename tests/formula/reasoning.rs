use crate::support::*;
use proptest::prelude::*;
use slopewise::{
    crew,
    reason::{self, *},
    table::{Column, Table},
};
use std::f64::consts::PI;

fn haberman() -> Table {
    let mut columns =
        numbers(&[("age", &[30.0, 45.0, 52.0, 83.0]), ("nodes", &[0.0, 3.0, 52.0, 1.0])]).columns().to_vec();
    columns.push(Column::category("sex", ["f", "m", "f", "f"].map(Some)));
    columns.push(Column::category("status", ["survived", "survived", "died", "survived"].map(Some)));
    Table::new(columns).unwrap()
}

fn patient(formula: &str) -> Subject {
    let (target, positive) = (Some("status".into()), Some("died".into()));
    Subject { target, positive, ranges: [("nodes".into(), (Some(0.0), None))].into(), ..about(formula) }
}

/// `x` and `y` each run from -5 to 5 with the same spread, and the first row is (1, 0.5).
fn square() -> Table {
    numbers(&[("x", &[1.0, 0.5, -5.0, 5.0, -2.3]), ("y", &[0.5, 1.0, 5.0, -5.0, -2.3])])
}

fn about(formula: &str) -> Subject {
    Subject { formula: formula.into(), ..Subject::default() }
}

fn solve(table: &Table, subject: Subject, input: &str) -> Boundary {
    let options = BoundaryOptions { subject, input: Some(input.into()) };
    crew::run(1, async |crew| reason::boundary(crew, table, &options).await.unwrap())
}

fn derive(table: &Table, subject: Subject) -> Vec<Statement> {
    crew::run(1, async |crew| reason::statements(crew, table, &subject).await.unwrap().statements)
}

fn describe(formula: &str) -> Region {
    let options = RegionOptions { subject: about(formula), x: Some("x".into()), y: None };
    crew::run(1, async |crew| reason::region(crew, &square(), &options).await.unwrap())
}

fn escape(table: &Table, subject: Subject, row: usize, fixed: &[&str]) -> Result<WayOut, String> {
    let options = WayOutOptions { subject, row, fixed: fixed.iter().map(|name| name.to_string()).collect() };
    crew::run(1, async |crew| reason::way_out(crew, table, &options).await.map_err(|error| error.to_string()))
}

fn cases_of(boundary: &Boundary) -> String {
    let case =
        |case: &Vec<Condition>| case.iter().map(|part| part.text.as_str()).collect::<Vec<_>>().join(", ");
    boundary.cases.iter().map(case).collect::<Vec<_>>().join(" | ")
}

const PAPER: &str = "age - 71/nodes - 41.35";

#[test]
fn the_papers_formula_reads_as_a_rule_and_a_statement() {
    let boundary = solve(&haberman(), patient(PAPER), "age");
    assert_eq!(boundary.equations[0].text, "age = 71/nodes + 41.35");
    assert_eq!(
        boundary.text,
        "The class is died where age > 71/nodes + 41.35. Elsewhere the class is survived."
    );
    assert_eq!(
        cases_of(&solve(&haberman(), patient(PAPER), "nodes")),
        "age > 41.35, nodes > 71/(age - 41.35)"
    );
    let statements = derive(&haberman(), patient(PAPER));
    assert_eq!(statements[0].text, "Where age is under 41.35, the class is survived, whatever nodes is.");
    assert_eq!((statements.len(), statements[1].under), (2, Some(1.7)));

    let unbounded = Subject { ranges: [("nodes".into(), (None, None))].into(), ..patient(PAPER) };
    assert!(derive(&haberman(), unbounded).iter().all(|statement| statement.input.as_deref() != Some("age")));
}

#[test]
fn labels_split_rules_and_make_statements() {
    let subject = patient("age - 60*[sex = \"m\"] - 40");
    assert_eq!(cases_of(&solve(&haberman(), subject.clone(), "age")), "sex is f, age > 40");
    let texts: Vec<_> = derive(&haberman(), subject).into_iter().map(|statement| statement.text).collect();
    assert_eq!(texts[1], "Where sex is m, the class is survived, whatever age is.");
}

#[test]
fn boundaries_are_solved_with_their_cases() {
    let mut wrong = Vec::new();
    for (text, cases, equations) in [
        ("2*x + y", "x > -0.5*y", 1),
        ("x*y - 1", "y > 0, x > 1/y | y < 0, x < 1/y", 1),
        ("4 - x^2 - y^2", "y > -2, y < 2, x > -sqrt(4 - y^2), x < sqrt(4 - y^2)", 2),
        ("x^2 - x - 2", "x < -1 | x > 2", 2),
        ("log(x) - y", "x > exp(y)", 1),
        ("1/(x - 2)", "x ≥ 2", 0),
        ("x/(x + 9) - 0.1", "x > 1", 1),
        ("x^2 + 1", "", 0),
        ("x + sin(x) - 1", "x > 0.510973", 1),
        ("sin(x)/(x - 1)", "x > -3.14159, x < 0 | x > 1, x < 3.14159", 3),
    ] {
        let boundary = solve(&square(), about(text), "x");
        if (cases_of(&boundary).as_str(), boundary.equations.len()) != (cases, equations) {
            wrong.push((text, cases_of(&boundary), boundary.equations.len()));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn poles_and_undefined_regions_are_found() {
    let mut wrong = Vec::new();
    for (text, expected) in [
        ("1/(x - 2)", &["a pole where x = 2:"][..]),
        ("y/(x^2 - 2*x + 1)", &["a pole where x = 1:"]),
        ("1/(x^2 - 2)", &["a pole where x = -1.41421 and x = 1.41421:"]),
        ("1/(x - y)^2", &["a pole where x - y = 0:"]),
        ("sqrt(1 - x)", &["undefined where x is over 1."]),
        ("log(x)", &["a pole where x = 0:", "undefined where x is under 0."]),
        ("(x*y)^0.5", &["undefined where x*y < 0."]),
        ("1/(x^2 + x + 1) + sqrt(y^2) + 1/(x - 6)", &[]),
    ] {
        let found =
            crew::run(1, async |crew| reason::hazards(crew, &square(), &about(text)).await.unwrap().hazards);
        if found.len() != expected.len()
            || !found.iter().zip(expected).all(|(hazard, words)| hazard.text.contains(words))
        {
            wrong.push((text, found));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn sensitivity_ranks_inputs_and_a_pole_has_no_direction() {
    let measure = |text| {
        crew::run(1, async |crew| reason::sensitivity(crew, &square(), &about(text)).await.unwrap().inputs)
    };
    let inputs = measure("x - 3*y");
    let summary: Vec<_> = inputs.iter().map(|of| (of.input.as_str(), of.mean_slope, of.direction)).collect();
    assert_eq!(summary, [("y", Some(-3.0), Course::Falls), ("x", Some(1.0), Course::Rises)]);
    assert!((inputs[0].share - 0.75).abs() < 1e-9);
    assert_eq!(measure("1/(x - 2)")[0].direction, Course::Unknown);
    assert!(measure("y - 1/x").iter().all(|of| (of.direction == Course::Rises) == (of.input == "y")));
    assert_eq!(measure("x^2")[0].direction, Course::Both);
}

#[test]
fn a_rewrite_that_changes_a_row_is_refused() {
    let simplify = |formula: &str| {
        let options = RewriteOptions { formula: formula.into(), rewrite: Rewrite::Simplify };
        crew::run(1, async |crew| reason::rewrite(crew, &haberman(), &options).await.unwrap())
    };
    assert_eq!(simplify("age*nodes/age").text, "nodes");
    let kept = simplify("age*nodes/nodes");
    assert_eq!((kept.text.as_str(), kept.changed_rows), ("age*nodes/nodes", 1));
}

#[test]
fn an_ellipse_is_measured_exactly() {
    let region = describe("1 - ((x - 1) + (y + 0.5))^2/18 - ((x - 1) - (y + 0.5))^2/2");
    let figure = region.figure.unwrap();
    let [long, short] = figure.semi_axes.unwrap();
    let found = [figure.center[0], figure.center[1], long, short, figure.angle, figure.area.unwrap()];
    assert!(
        found.iter().zip([1.0, -0.5, 3.0, 1.0, 45.0, 3.0 * PI]).all(|(a, b)| (a - b).abs() < 1e-9),
        "{found:?}"
    );
    assert_eq!((figure.curve, figure.positive_inside), (Curve::Ellipse, Some(true)));
    let (Share { low, high, estimate }, share) = (region.share, 3.0 * PI / 100.0);
    assert!(
        low <= share && share <= high && high - low < 0.002 && (estimate - share).abs() < 1e-4,
        "{low} {high}"
    );
}

#[test]
fn a_circle_is_seen_through_the_functions_around_it() {
    for (text, positive_inside) in [
        ("6 - 2*sqrt(x^2 + y^2)", true),
        ("log(x^2 + y^2)/3 - log(9)/3", false),
        ("exp(9 - x^2 - y^2) - 1", true),
    ] {
        let figure = describe(text).figure.unwrap();
        assert_eq!((figure.curve, figure.positive_inside), (Curve::Circle, Some(positive_inside)), "{text}");
        assert!((figure.area.unwrap() - 9.0 * PI).abs() < 1e-9, "{text}");
    }
}

#[test]
fn figures_are_named_and_pieces_counted() {
    let mut wrong = Vec::new();
    for (text, curve, pieces) in [
        ("x + 2*y - 1", Some(Curve::Line), [1, 1]),
        ("x^2 + y^2 - 4", Some(Curve::Circle), [1, 1]),
        ("y - 1/x", Some(Curve::Hyperbola), [2, 2]),
        ("y - x^2", Some(Curve::Parabola), [1, 1]),
        ("x*y - 1", Some(Curve::Hyperbola), [2, 1]),
        ("(x - 0.3)*(y + 0.7)", Some(Curve::CrossingLines), [2, 2]),
        ("(x + y)^2 - 1", Some(Curve::ParallelLines), [2, 1]),
        ("(y - x - 0.3)*(y - 1.3*x)", Some(Curve::CrossingLines), [2, 2]),
        ("x^2 + y^2 + 1", None, [1, 0]),
        ("sin(x)*sin(y)", None, [8, 8]),
        ("cos(x) + cos(2*y) - 1", None, [9, 1]),
        ("cos(2*x)", None, [3, 4]),
    ] {
        let region = describe(text);
        let found = (region.figure.map(|figure| figure.curve), [region.pieces, region.negative_pieces]);
        wrong.extend((found != (curve, pieces)).then_some((text, found)));
    }
    assert!(wrong.is_empty(), "{wrong:?}");
}

fn end_of(way: &WayOut) -> [f64; 2] {
    let to =
        |name: &str| way.changes.iter().find(|change| change.column == name).map(|change| change.to.clone());
    [("x", 1.0), ("y", 0.5)]
        .map(|(name, start)| if let Some(Cell::Number(value)) = to(name) { value } else { start })
}

#[test]
fn the_way_out_is_the_nearest() {
    for (text, fixed, expected) in [
        ("x + y - 3.5", &[][..], [2.0, 1.5]),
        ("x + y - 3.5", &["y"], [3.0, 0.5]),
        ("10*x + y - 53", &[], [5.0, 3.0]),
        ("x^2 + y^2 - 5", &[], [2.0, 1.0]),
        ("min(x - 2, y - 3)", &[], [2.0, 3.0]),
        ("1e-4 - (x + 3.01)^2 - (y - 0.5)^2", &[], [-3.0, 0.5]),
        ("1e-4 - (x + 2.006)^2 - (y - 4.508)^2", &[], [-2.0, 4.5]),
    ] {
        let way = escape(&square(), about(text), 0, fixed).unwrap();
        let end = end_of(&way);
        assert!(way.proved && (end[0] - expected[0]).hypot(end[1] - expected[1]) < 0.02, "{text}: {way:?}");
    }
    let none = escape(&square(), about("x + y - 7"), 0, &["x"]).unwrap();
    assert!(none.changes.is_empty() && none.proved);
}

#[test]
fn the_way_out_of_a_plane_in_many_inputs_follows_its_normal() {
    let columns = (0..20).map(|index| Column::number(format!("x{index}"), vec![0.0, -3.0, 3.0]));
    let table = Table::new(columns.collect()).unwrap();
    let terms: Vec<_> = (0..20).map(|index| format!("{}*x{index}", index + 1)).collect();
    let way = escape(&table, about(&(terms.join(" + ") + " - 100")), 0, &[]).unwrap();
    let exact = 100.0 / 2870_f64.sqrt() / 6_f64.sqrt();
    assert!((way.distance.unwrap() / exact - 1.0).abs() < 0.005, "{way:?}");
}

#[test]
fn a_way_out_is_worded_as_a_fact_and_may_change_a_label() {
    let way = escape(&haberman(), patient("age - 100*[sex = \"m\"]"), 0, &[]).unwrap();
    assert_eq!(
        way.text,
        "By this model, the class is died for this row. It would be survived with sex at m instead of f."
    );
}

#[test]
fn bad_questions_are_refused_with_their_cause() {
    let backward = Subject { ranges: [("age".into(), (Some(2.0), Some(1.0)))].into(), ..about("age") };
    for (subject, row, words) in [
        (backward, 0, "range of \"age\""),
        (about("age"), 4, "no row"),
        (about("nodes/nodes"), 0, "no class"),
        (Subject { positive: Some("lived".into()), ..patient("age") }, 0, "\"died\", \"survived\""),
        (
            Subject { held: [("age".into(), Cell::Label("old".into()))].into(), ..about("age") },
            0,
            "can't be held",
        ),
    ] {
        let message = escape(&haberman(), subject, row, &[]).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}

/// Points of the square that lie on no round number.
fn scattered() -> impl Iterator<Item = (f64, f64)> {
    (1..200).map(|index| {
        [0.754_877_666, 0.569_840_291].map(|step| 10.0 * (step * f64::from(index)).fract() - 5.0).into()
    })
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn a_way_out_flips_the_class(expr in formulas()) {
        if let Ok(way) = escape(&square(), about(&expr.to_string()), 0, &[]) {
            let flips = |x, y| !at(&expr, x, y).is_nan() && (at(&expr, x, y) > 0.0) != (at(&expr, 1.0, 0.5) > 0.0);
            let [x, y] = end_of(&way);
            prop_assert!(way.changes.is_empty() || (flips(x, y) && x.abs() <= 5.0 && y.abs() <= 5.0), "{expr}");
            let length = if way.changes.is_empty() { f64::INFINITY } else { (x - 1.0).hypot(y - 0.5) };
            let nearer = scattered().find(|&(x, y)| flips(x, y) && (x - 1.0).hypot(y - 0.5) < 0.98 * length);
            prop_assert!(nearer.is_none(), "{expr} flips at {nearer:?}");
        }
    }

    #[test]
    fn statements_hold_at_every_sampled_point(expr in formulas()) {
        for statement in derive(&square(), about(&expr.to_string())) {
            for (x, y) in scattered().chain([(0.0, 0.0), (1.0, -1.0), (5.0, 0.0)]) {
                let own = if statement.input.as_deref() == Some("x") { x } else { y };
                if statement.over.is_none_or(|low| own > low) && statement.under.is_none_or(|high| own < high) {
                    let value = at(&expr, x, y);
                    prop_assert!(!value.is_nan() && (value > 0.0) == statement.positive, "{expr}: {}", statement.text);
                }
            }
        }
    }

    #[test]
    fn a_rule_gives_the_formulas_class(expr in formulas()) {
        if expr.uses("x") {
            let boundary = solve(&square(), about(&expr.to_string()), "x");
            let is_whole = boundary.held.is_empty() && boundary.notes.len() < 2;
            for (x, y) in scattered().filter(|&(x, y)| is_whole && is_tame(&expr, x, y)) {
                let holds = |part: &Condition| {
                    let [left, right] = [&part.left, &part.right].map(|side| at(&formula(side), x, y));
                    match part.op.as_str() { ">" => left > right, "≥" => left >= right, "<" => left < right, _ => left <= right }
                };
                let by_rule = boundary.cases.iter().any(|case| case.iter().all(holds));
                prop_assert_eq!(by_rule, at(&expr, x, y) > 0.0, "{} at {:?}: {}", expr, (x, y), boundary.text);
            }
        }
    }
}
