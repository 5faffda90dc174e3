//! Stores a formula as a flat list of nodes in postfix order.
//!
//! Invariant: operands precede their operator, so each subtree is one contiguous slice. The nodes are
//! those of the printed text: constants are finite, `-2` is one constant, and `x^2` is a square.

use super::{
    Op,
    real::{Real, arithmetic},
};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    nodes: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Constant(f64),
    Input(Input),
    Apply(Op),
}

/// A column of numbers or, with a label, the indicator that is 1 where a column has that label.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Input {
    pub column: Arc<str>,
    pub label: Option<Arc<str>>,
}

/// The top of a formula, for matching on.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Constant(f64),
    Input(Input),
    Unary(Op, Expr),
    Binary(Op, Expr, Expr),
}

impl Input {
    pub fn number(column: &str) -> Self {
        Self { column: column.into(), label: None }
    }

    pub fn indicator(column: &str, label: &str) -> Self {
        Self { column: column.into(), label: Some(label.into()) }
    }

    /// Whether this is the numeric column of that name.
    pub fn is(&self, column: &str) -> bool {
        self.label.is_none() && *self.column == *column
    }
}

impl Node {
    pub fn arity(&self) -> usize {
        if let Self::Apply(op) = self { op.arity() } else { 0 }
    }
}

impl From<Input> for Expr {
    fn from(input: Input) -> Self {
        Self { nodes: vec![Node::Input(input)] }
    }
}

impl Expr {
    /// # Panics
    /// Unless the nodes make exactly one formula.
    pub fn from_postfix(nodes: impl IntoIterator<Item = Node>) -> Self {
        let mut expr = Self { nodes: Vec::new() };
        let mut waiting = 0_usize;
        for node in nodes {
            waiting = waiting.checked_sub(node.arity()).expect("operands precede their operator") + 1;
            expr.push(node);
        }
        assert_eq!(waiting, 1, "the nodes make one formula");
        expr
    }

    fn push(&mut self, node: Node) {
        match (&node, self.nodes.last_mut()) {
            (&Node::Constant(value), _) if !value.is_finite() => {
                let numerator = if value.is_nan() { 0.0 } else { value.signum() };
                self.nodes.extend([Node::Constant(numerator), Node::Constant(0.0), Node::Apply(Op::Div)]);
            }
            (Node::Apply(Op::Neg), Some(Node::Constant(value))) => *value = -*value,
            (Node::Apply(Op::Pow), Some(last @ Node::Constant(2.0))) => *last = Node::Apply(Op::Square),
            _ => self.nodes.push(node),
        }
    }

    pub fn constant(value: f64) -> Self {
        Self::from_postfix([Node::Constant(value)])
    }

    pub fn column(name: &str) -> Self {
        Input::number(name).into()
    }

    pub fn unary(op: Op, mut operand: Self) -> Self {
        assert_eq!(op.arity(), 1);
        operand.push(Node::Apply(op));
        operand
    }

    pub fn binary(op: Op, mut left: Self, right: Self) -> Self {
        assert_eq!(op.arity(), 2);
        left.nodes.extend(right.nodes);
        left.push(Node::Apply(op));
        left
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The node count of the formula as printed.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn as_constant(&self) -> Option<f64> {
        if let [Node::Constant(value)] = self.nodes[..] { Some(value) } else { None }
    }

    /// The inputs, each once, in the order they first appear.
    pub fn inputs(&self) -> Vec<&Input> {
        let mut inputs = Vec::new();
        for node in &self.nodes {
            if let Node::Input(input) = node
                && !inputs.contains(&input)
            {
                inputs.push(input);
            }
        }
        inputs
    }

    /// Whether the column appears, as a number or in an indicator.
    pub fn uses(&self, column: &str) -> bool {
        self.nodes.iter().any(|node| matches!(node, Node::Input(input) if *input.column == *column))
    }

    /// The part of the formula whose top is the node at `root`.
    pub fn subtree(&self, root: usize) -> Self {
        let (mut start, mut wanted) = (root + 1, 1);
        while wanted > 0 {
            start -= 1;
            wanted = wanted + self.nodes[start].arity() - 1;
        }
        Self { nodes: self.nodes[start..=root].to_vec() }
    }

    pub fn shape(&self) -> Shape {
        let root = self.size() - 1;
        match &self.nodes[root] {
            Node::Constant(value) => Shape::Constant(*value),
            Node::Input(input) => Shape::Input(input.clone()),
            Node::Apply(op) if op.arity() == 1 => Shape::Unary(*op, self.subtree(root - 1)),
            Node::Apply(op) => {
                let right = self.subtree(root - 1);
                Shape::Binary(*op, self.subtree(root - 1 - right.size()), right)
            }
        }
    }

    /// Replaces each input for which `replacement` has a formula.
    pub fn substitute(&self, replacement: impl Fn(&Input) -> Option<Self>) -> Self {
        Self::from_postfix(self.nodes.iter().flat_map(|node| {
            let replaced = if let Node::Input(input) = node { replacement(input) } else { None };
            replaced.map_or_else(|| vec![node.clone()], |expr| expr.nodes)
        }))
    }

    pub fn map_constants(&self, change: impl Fn(f64) -> f64) -> Self {
        Self::from_postfix(self.nodes.iter().map(|node| match node {
            Node::Constant(value) => Node::Constant(change(*value)),
            other => other.clone(),
        }))
    }

    /// Computes a result from the leaves up. `visit` gets each node with its operands' results.
    pub fn fold<T>(&self, mut visit: impl FnMut(&Node, Option<T>, Option<T>) -> T) -> T {
        let mut stack = Vec::with_capacity(8);
        for node in &self.nodes {
            let second = if node.arity() == 2 { stack.pop() } else { None };
            let first = if node.arity() >= 1 { stack.pop() } else { None };
            stack.push(visit(node, first, second));
        }
        stack.pop().expect("a formula has a node")
    }

    /// The formula's value, as a number or an [`Interval`](super::Interval), given its inputs' values.
    pub fn value<T: Real + Copy>(&self, mut input: impl FnMut(&Input) -> T) -> T {
        self.fold(|node, a, b| match (node, a) {
            (Node::Constant(value), _) => T::constant(*value),
            (Node::Input(name), _) => input(name),
            (Node::Apply(op), Some(a)) => op.value(a, b.unwrap_or(a)),
            (Node::Apply(_), None) => unreachable!("an operator has an operand"),
        })
    }
}

arithmetic!(Expr, |a, b|
    Add::add => Self::binary(Op::Add, a, b),
    Sub::sub => Self::binary(Op::Sub, a, b),
    Mul::mul => Self::binary(Op::Mul, a, b),
    Div::div => Self::binary(Op::Div, a, b),
);

impl std::ops::Neg for Expr {
    type Output = Self;

    fn neg(self) -> Self {
        Self::unary(Op::Neg, self)
    }
}

macro_rules! functions {
    ($($method:ident => $op:ident),*) => {
        $(fn $method(self) -> Self {
            Self::unary(Op::$op, self)
        })*
    };
}

impl Real for Expr {
    functions!(square => Square, sqrt => Sqrt, exp => Exp, log => Log, sin => Sin, cos => Cos, tanh => Tanh, abs => Abs);

    fn constant(value: f64) -> Self {
        Self::constant(value)
    }

    fn pow(self, exponent: Self) -> Self {
        Self::binary(Op::Pow, self, exponent)
    }

    fn least(self, other: Self) -> Self {
        Self::binary(Op::Min, self, other)
    }

    fn greatest(self, other: Self) -> Self {
        Self::binary(Op::Max, self, other)
    }

    /// Undefined at zero, where there is no slope.
    fn sign(self) -> Self {
        self.clone() / self.abs()
    }
}
