//! LaTeX for math mode. It needs `amsmath`.

use crate::formula::{Expr, Node, Op, number_text};

/// The small letters from α to ω in Unicode's order. Omicron has no command.
const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma \
                     sigma tau upsilon phi chi psi omega";

const COMMANDS: [&str; 7] = ["sin", "cos", "tanh", "exp", "log", "min", "max"];

pub(super) fn latex(expr: &Expr) -> String {
    let text = expr.text(Node::precedence_on_paper, Op::bare_operands_on_paper, |node, a, b| match node {
        Node::Constant(value) => match number_text(*value).split_once('e') {
            Some((digits, power)) => format!("{digits} \\times 10^{{{power}}}"),
            None => number_text(*value),
        },
        Node::Input(input) => match &input.label {
            Some(label) => format!("\\left[{} = {}\\right]", name(&input.column), escaped(label)),
            None => name(&input.column),
        },
        Node::Apply(op) => match op {
            Op::Add | Op::Sub => format!("{a} {} {b}", op.name()),
            Op::Mul => format!("{a} \\cdot {b}"),
            Op::Div => format!("\\frac{{{a}}}{{{b}}}"),
            Op::Neg => format!("-{a}"),
            Op::Square => format!("{a}^{{2}}"),
            Op::Pow => format!("{a}^{{{b}}}"),
            Op::Sqrt => format!("\\sqrt{{{a}}}"),
            Op::Abs => format!("\\left|{a}\\right|"),
            // LaTeX has commands for only a few functions.
            _ if COMMANDS.contains(&op.name()) => format!("\\{}({})", op.name(), operands(*op, [a, b])),
            _ => format!("\\operatorname{{{}}}({})", op.name(), operands(*op, [a, b])),
        },
    });
    text.replace('(', "\\left(").replace(')', "\\right)").replace(OPEN, "(").replace(CLOSE, ")")
}

fn operands(op: Op, texts: [String; 2]) -> String {
    texts[..op.arity()].join(", ")
}

/// These stand for a name's own round brackets until the formula's have been made to stretch.
const OPEN: char = '\u{1}';
const CLOSE: char = '\u{2}';

fn greek(letter: char) -> Option<String> {
    let command = GREEK.split(' ').nth(u32::from(letter).checked_sub('α'.into())? as usize)?;
    Some(if command == "o" { command.into() } else { format!("\\{command}") })
}

fn name(column: &str) -> String {
    match column.chars().collect::<Vec<_>>()[..] {
        [letter] if letter.is_ascii_alphabetic() => letter.into(),
        [letter] => greek(letter).unwrap_or_else(|| escaped(column)),
        _ => escaped(column),
    }
}

fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        '(' => OPEN.into(),
        ')' => CLOSE.into(),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '{' | '}' | '$' | '&' | '#' | '_' | '%' => format!("\\{letter}"),
        '<' | '>' | '|' => format!("${letter}$"),
        _ if letter.is_control() => " ".into(),
        _ => greek(letter).map_or(letter.into(), |command| format!("${command}$")),
    };
    format!("\\text{{{}}}", text.chars().map(escape).collect::<String>())
}
