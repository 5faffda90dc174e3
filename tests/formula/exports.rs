//! Runs exported formulas in the real Python, R, Node and LibreOffice, which `./dev test` installs.

use crate::support::*;
use proptest::{prelude::*, sample::select, strategy::ValueTree, test_runner::TestRunner};
use slopewise::{
    crew,
    formula::{ExcelError, Expr, Input, Language},
    table::{Column, Table, Values},
};
use std::{fs, path::PathBuf, process::Command};

const HOSTILE_LABEL: &str = "a\"); stop('x') \\ </script>";

fn table() -> Table {
    let points = [-2.0, -0.5, 0.0, 0.1, 1.0, 3.0, 800.0, f64::NAN];
    let (x, y): (Vec<_>, Vec<_>) = points.iter().flat_map(|&x| points.map(|y| (x, y))).unzip();
    let kinds = [Some("male"), Some("Male"), None, Some(HOSTILE_LABEL), Some("θ")];
    let mut columns = vec![Column::number("x", x.clone()), Column::number("y", y)];
    columns.push(Column::category("kind", kinds.into_iter().cycle().take(x.len())));
    columns.push(Column::category("grade", [Some("1"), Some("2"), None].into_iter().cycle().take(x.len())));
    for (index, name) in AWKWARD_NAMES.into_iter().enumerate() {
        columns.push(Column::number(
            name,
            (0..x.len()).map(|row| ((row * (index + 2)) % 7) as f64 - 3.0).collect(),
        ));
    }
    Table::new(columns).unwrap()
}

fn examples() -> Vec<Expr> {
    let mut examples: Vec<_> = [
        "x - 71/y - 41.35",
        "-x^2 + y - -2",
        "1/(x*y) + 1/-x",
        "1/x - 1/y",
        "0*(1/x)",
        "1/(1/x) + 1/(1 + exp(-y))",
        "exp(x)*y - exp(y)^2",
        "log(x) + sqrt(y)",
        "x^y",
        "x^-1 + y^0.5 + x^3",
        "(-8)^(x/3)",
        "min(x, 1/y) - max(y, 0)",
        "tanh(1/x) + sin(1/y)",
        "3*x - 0.3",
        "1/min(y, -y)",
        "exp(-x/2)^2 - y",
        "2^2000 - x",
        "1.5",
        "x + 0/0",
        "[kind = \"male\"] - [kind = \"θ\"] + x*[grade = \"2\"] - [x = 1]",
    ]
    .map(formula)
    .into();
    examples.push(Input::indicator("kind", HOSTILE_LABEL).into());
    examples.push(AWKWARD_NAMES.map(Expr::column).into_iter().reduce(|sum, name| name - sum).unwrap());
    examples.push(formula(&(0..55).fold("x".to_string(), |inner, _| format!("cos({inner} + y)"))));
    let leaves = prop_oneof![
        2 => select(&["x", "y"][..]).prop_map(Expr::column),
        1 => select(&[-3.0, -0.5, 0.0, 1.0, 2.0][..]).prop_map(Expr::constant),
    ];
    let (random, mut runner) = (formulas_of(leaves), TestRunner::new(cases(0)));
    let drawn = std::iter::repeat_with(|| random.new_tree(&mut runner).unwrap().current());
    examples.extend(drawn.filter(|expr| (4..14).contains(&expr.size())).take(150));
    examples
}

fn export(expr: &Expr, table: &Table, language: Language) -> Result<String, ExcelError> {
    crew::run(1, async |crew| expr.export(table, language, &Default::default(), crew).await)
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// The header and the rows as CSV, with an empty cell for a missing value.
fn lines(table: &Table) -> Vec<String> {
    let cell = |column: &Column, row: usize| match &column.values {
        _ if column.is_missing(row) => String::new(),
        Values::Number(values) => values[row].to_string(),
        Values::Category { labels, codes } => quoted(&labels[codes[row] as usize]),
    };
    let line =
        |cell: &dyn Fn(&Column) -> String| table.columns().iter().map(cell).collect::<Vec<_>>().join(",");
    let rows = (0..table.rows()).map(|row| line(&|column| cell(column, row)));
    [line(&|column| quoted(&column.name))].into_iter().chain(rows).collect()
}

fn folder(language: Language) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("export-{language:?}"));
    fs::create_dir_all(&folder).unwrap();
    folder
}

fn run(language: Language, program: &str, arguments: &[&str]) -> String {
    let output =
        Command::new(program).args(arguments).current_dir(folder(language)).env("LC_ALL", "C.UTF-8").output();
    let output = output.unwrap_or_else(|error| panic!("{program} didn't start: {error}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Lists the rows where the class differs, or the value by more than libraries do.
fn differences<'a>(expr: &Expr, table: &Table, found: impl Iterator<Item = &'a str>) -> Option<String> {
    let read = |text: &str| {
        text.parse().map_or(f64::NAN, |x: f64| if x.abs() >= 1e300 { x * f64::INFINITY } else { x })
    };
    let found: Vec<_> = found.map(read).collect();
    assert_eq!(found.len(), table.rows(), "{expr}");
    let agree = |a: f64, b: f64| {
        a == b
            || (a.is_nan() && b.is_nan())
            || ((a > 0.0) == (b > 0.0) && (a - b).abs() <= 1e-6 * a.abs().min(b.abs()))
    };
    let expected = expr.evaluate(table).unwrap();
    let row = (0..found.len()).find(|&row| !agree(read(&expected[row].to_string()), found[row]))?;
    Some(format!("{expr} is {:e}, not {:e}, on {}", found[row], expected[row], &lines(table)[row + 1][..12]))
}

/// `driver` prints `passes` lines of values for each file from `f0` on.
fn check_code(language: Language, program: &str, driver: &str, passes: usize) {
    let (table, examples, folder) = (table(), examples(), folder(language));
    fs::write(folder.join("table.csv"), lines(&table).join("\n") + "\n").unwrap();
    let cell = |column: &Column, row: usize| match &column.values {
        _ if column.is_missing(row) => serde_json::Value::Null,
        Values::Number(values) => values[row].into(),
        Values::Category { labels, codes } => labels[codes[row] as usize].clone().into(),
    };
    let row = |row| table.columns().iter().map(|column| (column.name.clone(), cell(column, row))).collect();
    let rows: Vec<serde_json::Map<_, _>> = (0..table.rows()).map(row).collect();
    fs::write(folder.join("table.json"), serde_json::to_string(&rows).unwrap()).unwrap();
    for (index, expr) in examples.iter().enumerate() {
        fs::write(folder.join(format!("f{index}")), export(expr, &table, language).unwrap()).unwrap();
    }
    fs::write(folder.join("driver.cjs"), driver.replace("COUNT", &examples.len().to_string())).unwrap();
    let output = run(language, program, &["driver.cjs"]);
    assert_eq!(output.lines().count(), passes * examples.len());
    let results = output.lines().enumerate();
    let wrong: Vec<_> = results
        .filter_map(|(line, values)| differences(&examples[line / passes], &table, values.split_whitespace()))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn python_agrees_on_rows_and_data_frames() {
    let driver = r#"
import json, warnings, pandas
warnings.simplefilter("error")
frame, rows = pandas.read_csv("table.csv"), json.load(open("table.json"))
for index in range(COUNT):
    scope = {}
    exec(open(f"f{index}").read(), scope)
    print(*scope["f"](frame))
    print(*map(scope["f"], rows))
"#;
    check_code(Language::Python, "python3", driver, 2);
}

#[test]
fn r_agrees_on_rows_and_data_frames() {
    let driver = r#"
options(warn = 2)
frame <- read.csv("table.csv", check.names = FALSE)
rows <- lapply(seq_len(nrow(frame)), function(row) as.list(frame[row, ]))
invisible(compiler::enableJIT(0))
for (index in seq_len(COUNT) - 1) {
  scope <- new.env()
  source(paste0("f", index), local = scope)
  cat(sprintf("%.17g", scope$f(frame)), "\n")
  cat(sprintf("%.17g", vapply(rows, scope$f, 0)), "\n")
}
"#;
    check_code(Language::R, "Rscript", driver, 2);
}

#[test]
fn javascript_agrees() {
    let driver = r#"
const rows = require("./table.json");
for (let index = 0; index < COUNT; index++) {
  const f = new Function(require("node:fs").readFileSync(`f${index}`, "utf8") + "return f;")();
  console.log(rows.map(f).join(" "));
}
"#;
    check_code(Language::JavaScript, "node", driver, 1);
}

/// Moves the formula's references from row 2 to another, as filling down does.
fn filled_down(formula: &str, row: usize) -> String {
    ('A'..='Z').fold(formula.into(), |text: String, column| {
        text.replace(&format!("{column}2"), &format!("{column}{row}"))
    })
}

#[test]
fn libreoffice_agrees_wherever_excel_is_not_refused() {
    let (table, examples, folder) = (table(), examples(), folder(Language::Excel));
    let cells: Vec<_> = examples
        .iter()
        .filter_map(|expr| Some((expr, export(expr, &table, Language::Excel).ok()?)))
        .collect();
    assert!(
        cells.len() * 100 >= examples.len() * 93,
        "only {} of {} were exported",
        cells.len(),
        examples.len()
    );
    let with_formulas = |(index, line): (usize, String)| {
        let formulas =
            cells.iter().filter(|_| index > 0).map(|(_, text)| quoted(&filled_down(text, index + 1)));
        [line].into_iter().chain(formulas).collect::<Vec<_>>().join(",")
    };
    let sheet: Vec<_> = lines(&table).into_iter().enumerate().map(with_formulas).collect();
    fs::write(folder.join("sheet.csv"), sheet.join("\n")).unwrap();
    let profile = format!("-env:UserInstallation=file://{}/profile", folder.display());
    let (read, write) = (
        "--infilter=CSV:44,34,76,1,,1033,false,false,,,,,true",
        "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,false",
    );
    run(
        Language::Excel,
        "soffice",
        &[&profile, "--headless", read, "--convert-to", write, "--outdir", "out", "sheet.csv"],
    );
    let rows: Vec<_> = csv::Reader::from_path(folder.join("out/sheet.csv"))
        .unwrap()
        .into_records()
        .map(Result::unwrap)
        .collect();
    let wrong = cells
        .iter()
        .zip(table.columns().len()..)
        .filter_map(|((expr, _), column)| differences(expr, &table, rows.iter().map(|row| &row[column])));
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn excel_guards_only_what_needs_it_and_refuses_what_it_cannot_match() {
    let table = numbers(&[("x", &[1.0, 2e9]), ("y", &[0.0, 3.0])]);
    let cell = |text: &str| export(&formula(text), &table, Language::Excel);
    assert_eq!(cell("-y^2 + 1").unwrap(), "=IF(AND(ISNUMBER(B2)),-(B2^2)+1,NA())");
    assert_eq!(cell("2 - 71/y").unwrap(), "=IF(AND(ISNUMBER(B2)),2-IF(B2=0,1E+300,71/B2),NA())");
    assert_eq!(cell("sin(x)"), Err(ExcelError::OutOfRange(1)));
    assert_eq!(
        cell(&(0..70).fold("y".to_string(), |inner, _| format!("sin({inner})"))),
        Err(ExcelError::TooLong)
    );
}

#[test]
fn latex_keeps_names_as_text() {
    let expr = formula("(`mass (kg)` - θ)^2/sqrt(x) - 2e-9*sin([`a_b` = \"50% \\\\end\"])");
    assert_eq!(
        export(&expr, &table(), Language::Latex).unwrap(),
        r"\frac{\left(\text{mass (kg)} - \theta\right)^{2}}{\sqrt{x}} - 2 \times 10^{-9} \cdot \sin\left(\left[\text{a\_b} = \text{50\% \textbackslash{}end}\right]\right)"
    );
}
