//! Prints a formula with as few brackets as its tree needs.
//!
//! Invariant: parsing the text gives back the same nodes, bit for bit.

use super::{Expr, Input, Node, Notation, Op, Precedence, token};
use std::fmt::{self, Display, Formatter};

/// The shortest text that reads back as this number.
pub fn number_text(value: f64) -> String {
    if value == 0.0 || (1e-4..1e9).contains(&value.abs()) { format!("{value}") } else { format!("{value:e}") }
}

/// The value rounded to this many significant digits, which is at least one.
pub fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// A column's name as a formula spells it: in backticks, unless it is a plain word.
pub fn quoted_name(name: &str) -> String {
    if token::is_plain(name) { name.into() } else { format!("`{}`", name.replace('`', "``")) }
}

impl Display for Input {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let name = quoted_name(&self.column);
        match &self.label {
            None => out.write_str(&name),
            Some(label) => write!(out, "[{name} = \"{}\"]", label.replace('\\', "\\\\").replace('"', "\\\"")),
        }
    }
}

impl Node {
    pub(super) fn precedence(&self) -> Precedence {
        match self {
            Self::Constant(value) if value.is_sign_negative() => Precedence::Minus,
            Self::Constant(_) | Self::Input(_) => Precedence::Atom,
            Self::Apply(op) => match op.notation() {
                Notation::Infix(precedence) => precedence,
                Notation::Minus => Precedence::Minus,
                Notation::Squared => Precedence::Power,
                Notation::Call => Precedence::Atom,
            },
        }
    }
}

impl Op {
    /// The loosest first and second operand that can stand without brackets.
    pub(super) fn bare_operands(self) -> [Precedence; 2] {
        use Precedence::{Atom, Minus, Power, Product, Sum};
        match self.notation() {
            Notation::Infix(Sum) => [Sum, Product],
            Notation::Infix(Product) => [Product, Minus],
            Notation::Infix(_) | Notation::Squared => [Atom, Minus],
            Notation::Minus => [Power; 2],
            Notation::Call => [Sum; 2],
        }
    }
}

impl Expr {
    /// Writes the formula from the leaves up. `write` gets each node with its operands' text, which is in
    /// brackets where `bare` says that the operator needs them.
    pub(super) fn text(
        &self,
        precedence: fn(&Node) -> Precedence,
        bare: fn(Op) -> [Precedence; 2],
        mut write: impl FnMut(&Node, String, String) -> String,
    ) -> String {
        let written = self.fold(|node, a: Option<(String, Precedence)>, b| {
            let loosest = if let Node::Apply(op) = node { bare(*op) } else { [Precedence::Sum; 2] };
            let [a, b] = [(a, loosest[0]), (b, loosest[1])].map(|(operand, loosest)| match operand {
                Some((text, precedence)) if precedence < loosest => format!("({text})"),
                Some((text, _)) => text,
                None => String::new(),
            });
            (write(node, a, b), precedence(node))
        });
        written.0
    }
}

impl Display for Expr {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.text(Node::precedence, Op::bare_operands, |node, a, b| match node {
            Node::Constant(value) => number_text(*value),
            Node::Input(input) => input.to_string(),
            Node::Apply(op) => match (op.notation(), op.name()) {
                (Notation::Infix(Precedence::Sum), name) => format!("{a} {name} {b}"),
                (Notation::Infix(Precedence::Product), name) => format!("{a}{name}{b}"),
                (Notation::Infix(_), _) => format!("{a}^{b}"),
                (Notation::Minus, _) => format!("-{a}"),
                (Notation::Squared, _) => format!("{a}^2"),
                (Notation::Call, name) if op.arity() == 1 => format!("{name}({a})"),
                (Notation::Call, name) => format!("{name}({a}, {b})"),
            },
        }))
    }
}
