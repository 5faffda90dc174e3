//! The chain rule, for numbers, intervals and formulas alike.

use super::{Expr, Input, Node, Real};

impl Expr {
    /// The value, and the derivative by a numeric column unless the formula doesn't use that column.
    pub fn value_and_slope<T: Real>(
        &self,
        column: &str,
        mut input: impl FnMut(&Input) -> T,
    ) -> (T, Option<T>) {
        self.fold(|node, a: Option<(T, Option<T>)>, b| match (node, a) {
            (Node::Constant(value), _) => (T::constant(*value), None),
            (Node::Input(name), _) => (input(name), name.is(column).then(|| T::constant(1.0))),
            (Node::Apply(op), Some((a, slope_a))) => {
                let (b, slope_b) = b.unwrap_or_else(|| (T::constant(0.0), None));
                if slope_a.is_none() && slope_b.is_none() {
                    return (op.value(a, b), None);
                }
                let value = op.value(a.clone(), b.clone());
                let parts = op.partials(a, b, value.clone()).into_iter().zip([slope_a, slope_b]);
                (value, parts.filter_map(|(partial, slope)| Some(partial * slope?)).reduce(T::add))
            }
            (Node::Apply(_), None) => unreachable!("an operator has an operand"),
        })
    }
}
