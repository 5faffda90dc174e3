//! Lays a formula out as MathML elements. They are plain data, so names stay text wherever they are shown.

use super::{Expr, Input, Node, Op, Precedence, Shape, number_text};

#[derive(Clone, Debug, PartialEq)]
pub enum Math {
    /// A token element such as `mi`, `mn` or `mo`.
    Text(&'static str, String),
    /// A layout element such as `mrow` or `mfrac`.
    Group(&'static str, Vec<Math>),
}

fn symbol(text: &str) -> Math {
    Math::Text("mo", text.into())
}

fn row(parts: impl Into<Vec<Math>>) -> Math {
    Math::Group("mrow", parts.into())
}

fn fenced(open: &str, inner: Math, close: &str) -> Math {
    row([symbol(open), inner, symbol(close)])
}

fn number(value: f64) -> Math {
    let signed = |text: &str| Math::Text("mn", text.replace('-', "−"));
    match number_text(value).split_once('e') {
        Some((digits, power)) => {
            row([signed(digits), symbol("×"), Math::Group("msup", vec![signed("10"), signed(power)])])
        }
        None => signed(&number_text(value)),
    }
}

fn name(input: &Input) -> Math {
    let column = Math::Text("mi", input.column.to_string());
    match &input.label {
        Some(label) => fenced("[", row([column, symbol("="), Math::Text("mtext", label.to_string())]), "]"),
        None => column,
    }
}

impl Op {
    /// As [`Op::bare_operands`], on paper: a fraction bar or an exponent's height stands in for brackets.
    pub(super) fn bare_operands_on_paper(self) -> [Precedence; 2] {
        use Precedence::{Atom, Product, Sum};
        match self {
            Self::Div => [Sum, Sum],
            Self::Pow => [Atom, Sum],
            Self::Mul => [Product, Precedence::Power],
            _ => self.bare_operands(),
        }
    }
}

impl Node {
    /// As [`Node::precedence`], on paper: 2 × 10⁹ is a product, and only a power of a fraction needs brackets.
    pub(super) fn precedence_on_paper(&self) -> Precedence {
        match self {
            Self::Constant(value) if number_text(*value).contains('e') => Precedence::Product,
            Self::Apply(Op::Div) => Precedence::Power,
            _ => self.precedence(),
        }
    }
}

impl Expr {
    /// One element for each term of the outermost sum, so that a line can break between them.
    pub fn typeset(&self) -> Vec<Math> {
        let mut terms = Vec::new();
        let mut rest = self.clone();
        while let Shape::Binary(op @ (Op::Add | Op::Sub), left, right) = rest.shape() {
            let sign = symbol(if op == Op::Add { "+" } else { "−" });
            // The empty element makes the sign an infix one, with space on both sides.
            terms.push(row([row([]), sign, bracketed(right.laid_out(), Precedence::Product)]));
            rest = left;
        }
        terms.push(rest.laid_out().0);
        terms.reverse();
        terms
    }

    fn laid_out(&self) -> (Math, Precedence) {
        self.fold(|node, a, b| {
            let math = match node {
                Node::Constant(value) => number(*value),
                Node::Input(input) => name(input),
                Node::Apply(op) => {
                    let operands = [a, b].into_iter().flatten().zip(op.bare_operands_on_paper());
                    operation(*op, operands.map(|(operand, loosest)| bracketed(operand, loosest)).collect())
                }
            };
            (math, node.precedence_on_paper())
        })
    }
}

fn bracketed((math, precedence): (Math, Precedence), loosest: Precedence) -> Math {
    if precedence < loosest { fenced("(", math, ")") } else { math }
}

fn operation(op: Op, mut operands: Vec<Math>) -> Math {
    let mut between = |sign| {
        operands.insert(operands.len() - 1, symbol(sign));
        row(std::mem::take(&mut operands))
    };
    match op {
        Op::Add => between("+"),
        Op::Sub | Op::Neg => between("−"),
        Op::Mul => between("⋅"),
        Op::Min | Op::Max => row([Math::Text("mi", op.name().into()), fenced("(", between(","), ")")]),
        Op::Div => Math::Group("mfrac", operands),
        Op::Pow => Math::Group("msup", operands),
        Op::Square => Math::Group("msup", [operands, vec![number(2.0)]].concat()),
        Op::Sqrt => Math::Group("msqrt", operands),
        Op::Abs => fenced("|", row(operands), "|"),
        _ => row([Math::Text("mi", op.name().into()), fenced("(", row(operands), ")")]),
    }
}
