//! Takes a formula apart into sums and products, whatever their brackets, and puts parts together again.

use crate::formula::{Expr, Node, Op, Shape, significant};

/// With more parts than this, only single parts and all-but-one are combined.
const MOST_COMBINED: usize = 5;

/// A number times some factors. With none, it is the sum's constant.
#[derive(Clone)]
pub struct Summand {
    pub weight: f64,
    pub factors: Vec<Factor>,
}

#[derive(Clone)]
pub struct Factor {
    expr: Expr,
    divides: bool,
}

pub fn summands(expr: &Expr) -> Vec<Summand> {
    let negated = |expr| summands(expr).into_iter().map(|part| Summand { weight: -part.weight, ..part });
    match &expr.shape() {
        Shape::Binary(Op::Add, a, b) => summands(a).into_iter().chain(summands(b)).collect(),
        Shape::Binary(Op::Sub, a, b) => summands(a).into_iter().chain(negated(b)).collect(),
        Shape::Unary(Op::Neg, a) => negated(a).collect(),
        _ => {
            let mut summand = Summand { weight: 1.0, factors: Vec::new() };
            summand.multiply(expr, false);
            vec![summand]
        }
    }
}

impl Summand {
    fn multiply(&mut self, expr: &Expr, divides: bool) {
        match expr.shape() {
            Shape::Constant(value) if divides => self.weight /= value,
            Shape::Constant(value) => self.weight *= value,
            Shape::Unary(Op::Neg, a) => {
                self.weight = -self.weight;
                self.multiply(&a, divides);
            }
            Shape::Binary(op @ (Op::Mul | Op::Div), a, b) => {
                self.multiply(&a, divides);
                self.multiply(&b, divides != (op == Op::Div));
            }
            _ => self.factors.push(Factor { expr: expr.clone(), divides }),
        }
    }

    fn write(&self, weight: f64) -> Expr {
        let side = |divides| self.factors.iter().filter(move |factor| factor.divides == divides);
        let shown = (weight != 1.0).then(|| Expr::constant(weight));
        let above = shown.into_iter().chain(side(false).map(|factor| factor.expr.clone()));
        let above = above.reduce(|a, b| a * b).unwrap_or(Expr::constant(1.0));
        match side(true).map(|factor| factor.expr.clone()).reduce(|a, b| a * b) {
            Some(below) => above / below,
            None => above,
        }
    }
}

/// The sum of some parts, with its weights divided by `scale` and rounded to `digits`.
pub fn sum(parts: &[Summand], scale: f64, digits: usize) -> Expr {
    let weight = |part: &Summand| significant(part.weight / scale, digits);
    let Some((first, rest)) = parts.split_first() else { return Expr::constant(0.0) };
    let start = match weight(first) {
        -1.0 => -first.write(1.0),
        weight => first.write(weight),
    };
    rest.iter().fold(start, |sum, part| match weight(part) {
        weight if weight < 0.0 => sum - part.write(-weight),
        weight => sum + part.write(weight),
    })
}

/// Every term within a formula, without its outer constants: `3*x*y/z + 1` has `x*y`, `x/z`, `y/z` and
/// `x*y/z`. A term may be listed twice.
pub fn terms(expr: &Expr, found: &mut Vec<Expr>) {
    let mut parts = summands(expr);
    parts.retain(|part| !part.factors.is_empty());
    let sums = combinations(&parts).filter(|chosen| chosen.len() > 1);
    found.extend(sums.map(|chosen| sum(&chosen, chosen[0].weight, 6)));
    for part in &parts {
        for mut factors in combinations(&part.factors) {
            if factors.iter().all(|factor| factor.divides) {
                factors.iter_mut().for_each(|factor| factor.divides = false);
            }
            let is_bracket = factors.len() == 1 && is_sum(&factors[0].expr);
            found.extend((!is_bracket).then(|| Summand { weight: 1.0, factors }.write(1.0)));
        }
        for Factor { expr, .. } in &part.factors {
            match expr.shape() {
                _ if is_sum(expr) => terms(expr, found),
                Shape::Unary(_, a) => terms(&a, found),
                Shape::Binary(_, a, b) => [a, b].iter().for_each(|operand| terms(operand, found)),
                Shape::Constant(_) | Shape::Input(_) => {}
            }
        }
    }
}

fn is_sum(expr: &Expr) -> bool {
    matches!(expr.nodes().last(), Some(Node::Apply(Op::Add | Op::Sub)))
}

fn combinations<T: Clone>(parts: &[T]) -> impl Iterator<Item = Vec<T>> {
    let count = parts.len();
    let those = |keep: &dyn Fn(usize) -> bool| {
        (0..count).filter(|&at| keep(at)).map(|at| parts[at].clone()).collect()
    };
    let mut all: Vec<Vec<T>> = Vec::new();
    if count <= MOST_COMBINED {
        all.extend((1..1_u32 << count).map(|mask| those(&|at| mask >> at & 1 == 1)));
    } else {
        all.extend((0..count).map(|only| those(&|at| at == only)));
        all.extend((0..=count).map(|without| those(&|at| at != without)));
    }
    all.into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::parse;

    #[test]
    fn terms_are_found_whatever_the_brackets_and_outer_constants() {
        let cases: [(&str, &[&str]); 4] = [
            ("3*x*y/z + 1", &["x*y", "x/z", "y/z", "x*y/z"]),
            ("2/sqrt(1 - v^2)", &["sqrt(1 - v^2)", "v^2"]),
            ("5 - (2*x - 4*y)", &["x - 2*y"]),
            ("a*(x + 1)", &["a*(x + 1)"]),
        ];
        for (formula, expected) in cases {
            let mut found = Vec::new();
            terms(&parse(formula).unwrap(), &mut found);
            let texts: Vec<_> = found.iter().filter(|term| term.size() > 1).map(Expr::to_string).collect();
            assert_eq!(texts, expected, "{formula}");
        }
    }
}
