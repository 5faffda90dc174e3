//! Source text in Python, R and JavaScript that defines `f(row)`.

use super::Language;
use crate::formula::{Expr, Input, Node, Notation, Op, Precedence};

/// A longer part gets a line of its own, which also keeps within R's and Python's limits on nesting.
const LONGEST_PART: usize = 90;

const PYTHON_INDICATOR: &str = r#"def indicator(values, label):
    def one(value):
        if isinstance(value, str):
            return float(value == label) if value else np.nan
        # A label such as 1 or TRUE may have been read as a number or a truth value.
        text = str(value).lower().removesuffix(".0")
        return np.nan if text in ("none", "nan", "<na>") else float(text == label.lower())

    return np.vectorize(one, otypes=[float])(values)
"#;

const PYTHON_POWER: &str = "def power(a, b):
    return np.where(np.isnan(a) | np.isnan(b), np.nan, np.power(a, b))
";

const R_INDICATOR: &str = r#"indicator <- function(values, label) {
  # A label such as true or 01 may have been read as a truth value or a number.
  if (is.logical(values) || is.numeric(values)) label <- as.vector(label, mode(values))
  ifelse(is.na(values) | values == "", NA_real_, as.numeric(values == label))
}
"#;

const R_POWER: &str = "power <- function(a, b) {
  undefined <- is.na(a) | is.na(b) | (is.finite(a) & a < 0 & b != round(b))
  negative <- (a < 0 | 1 / a < 0) & is.finite(b) & b - 2 * floor(b / 2) == 1
  ifelse(undefined, NaN, ifelse(negative, -1, 1) * abs(a)^b)
}
";

const JAVASCRIPT_MISSING: &str = r#"const isMissing = (value) => value === null || value === undefined || value === "" || Number.isNaN(value);"#;
const JAVASCRIPT_NUMBER: &str = "const number = (value) => (isMissing(value) ? NaN : Number(value));";
const JAVASCRIPT_INDICATOR: &str =
    "const indicator = (value, label) => (isMissing(value) ? NaN : Number(String(value) === label));";
const JAVASCRIPT_POWER: &str = "const power = (a, b) => (Number.isNaN(a) ? a : Math.abs(a) === 1 && Math.abs(b) === Infinity ? 1 : a ** b);";

pub(super) fn python(expr: &Expr) -> String {
    let program = Program::new(expr, Language::Python);
    let mut parts = vec!["import numpy as np\n".to_string()];
    parts.extend(program.helpers(PYTHON_INDICATOR, PYTHON_POWER));
    let mut lines = program.lines(|cell, label| match label {
        Some(label) => format!("indicator(row[{cell}], {label})"),
        None => format!("np.asarray(row[{cell}], dtype=float)"),
    });
    if expr.inputs().is_empty() {
        let value = &mut lines.last_mut().expect("the last line is the value").1;
        *value = format!("np.full(len(row) if hasattr(row, \"columns\") else (), {value})");
    }
    let body: String = lines.iter().map(|(name, value)| format!("    {name} = {value}\n")).collect();
    parts
        .push(format!("@np.errstate(all=\"ignore\")\ndef f(row):\n{body}    return np.asarray(value)[()]\n"));
    parts.join("\n\n")
}

pub(super) fn r(expr: &Expr) -> String {
    let program = Program::new(expr, Language::R);
    let mut parts: Vec<_> = program.helpers(R_INDICATOR, R_POWER).collect();
    let lines = program.lines(|cell, label| match label {
        Some(label) => format!("indicator(row[[{cell}]], {label})"),
        None => format!("as.numeric(row[[{cell}]])"),
    });
    let body: String = lines.iter().map(|(name, value)| format!("  {name} <- {value}\n")).collect();
    let result = if expr.inputs().is_empty() {
        "rep(value, if (is.data.frame(row)) nrow(row) else 1)"
    } else {
        "value"
    };
    parts.push(format!("f <- function(row) suppressWarnings({{\n{body}  {result}\n}})\n"));
    parts.join("\n")
}

pub(super) fn javascript(expr: &Expr) -> String {
    let program = Program::new(expr, Language::JavaScript);
    let has_numbers = program.inputs.iter().any(|input| input.label.is_none());
    let common = [(!program.inputs.is_empty(), JAVASCRIPT_MISSING), (has_numbers, JAVASCRIPT_NUMBER)];
    let helpers = common.into_iter().filter(|(needed, _)| *needed).map(|(_, text)| text.to_string());
    let helpers = helpers.chain(program.helpers(JAVASCRIPT_INDICATOR, JAVASCRIPT_POWER));
    let lines = program.lines(|cell, label| match label {
        Some(label) => format!("indicator(row[{cell}], {label})"),
        None => format!("number(row[{cell}])"),
    });
    let lines = helpers.chain(lines.iter().map(|(name, value)| format!("const {name} = {value};")));
    let body: String = lines.map(|line| format!("  {line}\n")).collect();
    format!("function f(row) {{\n{body}  return value;\n}}\n")
}

struct Program<'a> {
    expr: &'a Expr,
    inputs: Vec<&'a Input>,
    language: Language,
}

impl<'a> Program<'a> {
    fn new(expr: &'a Expr, language: Language) -> Self {
        Self { expr, inputs: expr.inputs(), language }
    }

    fn helpers(&self, indicator: &str, power: &str) -> impl Iterator<Item = String> {
        let has_indicator = self.inputs.iter().any(|input| input.label.is_some());
        let has_power = self.expr.nodes().contains(&Node::Apply(Op::Pow));
        [has_indicator.then(|| indicator.into()), has_power.then(|| power.into())].into_iter().flatten()
    }

    /// The prefix keeps a name clear of keywords and of the helpers.
    fn variable(&self, input: &Input) -> String {
        let is_simple = input.column.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        match self.inputs.iter().position(|other| *other == input) {
            Some(index) if !is_simple || input.label.is_some() => format!("x{}", index + 1),
            _ => format!("x_{}", input.column),
        }
    }

    /// Assignments that end with one to `value`. `read` gets a column's name and label as string literals.
    fn lines(&self, read: fn(String, Option<String>) -> String) -> Vec<(String, String)> {
        let assignment = |input: &&Input| {
            (self.variable(input), read(literal(&input.column), input.label.as_deref().map(literal)))
        };
        let mut lines: Vec<_> = self.inputs.iter().map(assignment).collect();
        let value = self.expr.text(Node::precedence, bare_operands, |node, a, b| {
            let [a, b] = [a, b].map(|part| {
                if part.len() <= LONGEST_PART {
                    return part;
                }
                let name = format!("part{}", lines.len() + 1 - self.inputs.len());
                lines.push((name.clone(), part));
                name
            });
            match node {
                Node::Constant(value) => format!("{value:?}"),
                Node::Input(input) => self.variable(input),
                // Python refuses to divide one bare number by a zero.
                Node::Apply(Op::Div) if self.language == Language::Python && b == "0.0" => {
                    format!("np.divide({a}, {b})")
                }
                Node::Apply(op) => applied(*op, self.language, &a, &b),
            }
        });
        lines.push(("value".into(), value));
        lines
    }
}

/// JavaScript refuses `-x ** 2` and Excel reads it as `(-x)^2`, so a minus sign brackets all but an atom.
pub(super) fn bare_operands(op: Op) -> [Precedence; 2] {
    match op {
        Op::Neg => [Precedence::Atom; 2],
        Op::Pow => [Precedence::Sum; 2],
        _ => op.bare_operands(),
    }
}

pub(super) fn applied(op: Op, language: Language, a: &str, b: &str) -> String {
    let name = op.spellings()[language as usize];
    let space = if language == Language::Excel { "" } else { " " };
    match op.notation() {
        Notation::Infix(Precedence::Sum | Precedence::Product) => format!("{a}{space}{name}{space}{b}"),
        Notation::Minus => format!("{name}{a}"),
        Notation::Squared => format!("{a}{name}"),
        _ if op.arity() == 1 => format!("{name}({a})"),
        _ => format!("{name}({a},{space}{b})"),
    }
}

/// A string literal that all three languages read alike. Characters that could end a line, end a
/// `<script>` or reorder the text on screen are escaped.
fn literal(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        '\0'..' ' | '<' | '\u{7f}'..='\u{a0}' | '\u{2000}'..='\u{206f}' | '\u{feff}' => {
            format!("\\u{:04x}", u32::from(letter))
        }
        _ => letter.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
