//! Writes a tree with the operators that the user allows, and reads one back.
//!
//! Invariant: a tree's cost is counted on the very nodes that would be printed.

use super::{Kind, Tree, is_unit};
use crate::formula::{Expr, Input, Node, Op};
use std::f64::consts::FRAC_PI_2;

/// The operators in use, and their costs.
#[derive(Clone)]
pub struct Grammar {
    pub costs: [usize; Op::ALL.len()],
    pub allowed: [bool; Op::ALL.len()],
}

#[derive(Clone, Copy)]
pub enum Token {
    Constant(f64),
    Input(u32),
    Apply(Op),
}

impl Grammar {
    pub fn has(&self, op: Op) -> bool {
        self.allowed[op as usize]
    }

    /// Whether the operator can be written, if need be by means of others.
    pub fn can_write(&self, op: Op) -> bool {
        match op {
            Op::Add | Op::Sub => self.has(Op::Add) || self.has(Op::Sub),
            Op::Square => self.has(op) || self.has(Op::Mul) || self.has(Op::Pow),
            Op::Sin | Op::Cos => self.has(Op::Sin) || self.has(Op::Cos),
            _ => self.has(op),
        }
    }

    pub fn cost_of(&self, expr: &Expr) -> usize {
        let cost = |node: &Node| if let Node::Apply(op) = node { self.costs[*op as usize] } else { 1 };
        expr.nodes().iter().map(cost).sum()
    }

    /// Passes on the printed nodes in postfix order. They may include operators that aren't allowed.
    pub fn spell(&self, tree: &Tree, out: &mut dyn FnMut(Token)) {
        Speller { grammar: self, out }.tree(tree);
    }

    pub fn write(&self, tree: &Tree, inputs: &[Input]) -> Expr {
        let mut nodes = Vec::new();
        self.spell(tree, &mut |token| {
            nodes.push(match token {
                Token::Constant(value) => Node::Constant(value),
                Token::Input(feature) => Node::Input(inputs[feature as usize].clone()),
                Token::Apply(op) => Node::Apply(op),
            });
        });
        Expr::from_postfix(nodes)
    }
}

impl Tree {
    /// The tree of a formula, untidied, unless it has an input that isn't listed.
    pub fn read(expr: &Expr, inputs: &[Input]) -> Option<Tree> {
        expr.fold(|node, a: Option<Option<Tree>>, b| match (node, b) {
            (Node::Constant(value), _) => Some(Tree::constant(*value)),
            (Node::Input(input), _) => inputs.iter().position(|other| other == input).map(Tree::input),
            (Node::Apply(op), None) => Some(a??.call(*op)),
            (Node::Apply(op), Some(b)) => Some(a??.join(*op, b?)),
        })
    }
}

struct Speller<'a> {
    grammar: &'a Grammar,
    out: &'a mut dyn FnMut(Token),
}

/// The factors of a product above or below the line, each with its power divided by `divisor`.
#[derive(Clone, Copy)]
struct Side<'a> {
    factors: &'a [(Tree, f64)],
    divisor: i32,
}

impl<'a> Side<'a> {
    fn powers(self) -> impl Iterator<Item = (&'a Tree, i32)> {
        let powers = self.factors.iter().map(move |(factor, power)| (factor, *power as i32 / self.divisor));
        powers.filter(|&(_, power)| power > 0)
    }

    fn is_empty(self) -> bool {
        self.powers().next().is_none()
    }
}

impl Speller<'_> {
    fn apply(&mut self, op: Op) {
        (self.out)(Token::Apply(op));
    }

    fn constant(&mut self, value: f64) {
        (self.out)(Token::Constant(value));
    }

    fn tree(&mut self, tree: &Tree) {
        match tree.kind {
            Kind::Input(feature) => (self.out)(Token::Input(feature)),
            Kind::Sum { offset } => self.sum(&tree.parts, offset),
            Kind::Product => self.product(&tree.parts, 1, false),
            Kind::Call(op @ (Op::Sin | Op::Cos)) if !self.grammar.has(op) => {
                let (other, phase) = if op == Op::Sin { (Op::Cos, -FRAC_PI_2) } else { (Op::Sin, FRAC_PI_2) };
                match &tree.parts[0].0 {
                    Tree { kind: Kind::Sum { offset }, parts } => self.sum(parts, offset + phase),
                    _ => self.sum(&tree.parts, phase),
                }
                self.apply(other);
            }
            Kind::Call(op) => {
                tree.parts.iter().for_each(|(argument, _)| self.tree(argument));
                self.apply(op);
            }
        }
    }

    /// Leads with something positive where it can, which saves a minus sign.
    fn sum(&mut self, terms: &[(Tree, f64)], mut offset: f64) {
        let positive = terms.iter().position(|&(_, weight)| weight > 0.0);
        let signed = || terms.iter().position(|(term, weight)| !is_unit(*weight) || term.is_reciprocal());
        let leader = positive.or_else(|| if offset > 0.0 { None } else { signed() });
        let leader = leader.or((offset == 0.0 && !terms.is_empty()).then_some(0));
        match leader {
            Some(at) => self.term(&terms[at].0, terms[at].1),
            None => self.constant(std::mem::take(&mut offset)),
        }
        for (_, (term, weight)) in terms.iter().enumerate().filter(|&(at, _)| Some(at) != leader) {
            let (op, weight) = self.joint(*weight);
            self.term(term, weight);
            self.apply(op);
        }
        if offset != 0.0 {
            let (op, offset) = self.joint(offset);
            self.constant(offset);
            self.apply(op);
        }
    }

    fn joint(&self, amount: f64) -> (Op, f64) {
        let subtracts = self.grammar.has(Op::Sub) && (amount < 0.0 || !self.grammar.has(Op::Add));
        if subtracts { (Op::Sub, -amount) } else { (Op::Add, amount) }
    }

    fn term(&mut self, term: &Tree, weight: f64) {
        if weight == 1.0 {
            self.tree(term);
        } else if weight == -1.0 && self.grammar.has(Op::Neg) && !term.is_reciprocal() {
            self.tree(term);
            self.apply(Op::Neg);
        } else if let Some(divisor) = self.divisor(weight).filter(|_| !term.is_reciprocal()) {
            self.tree(term);
            self.constant(divisor);
            self.apply(Op::Div);
        } else if term.kind == Kind::Product {
            self.constant(weight);
            self.product(&term.parts, 1, true);
        } else {
            self.constant(weight);
            self.tree(term);
            self.apply(Op::Mul);
        }
    }

    /// What to divide by, if the weight can't be a factor or reads better as x/3 than as 0.3333333·x.
    fn divisor(&self, weight: f64) -> Option<f64> {
        let whole = (1.0 / weight).round();
        if 1.0 / whole == weight && 1e9 % whole != 0.0 && whole.abs() < 1e3 && self.grammar.has(Op::Div) {
            return Some(whole);
        }
        (!self.grammar.has(Op::Mul)).then(|| 1.0 / weight)
    }

    /// With `begun`, the factors continue a product that has been written already.
    fn product(&mut self, factors: &[(Tree, f64)], divisor: i32, begun: bool) {
        let (above, below) = (Side { factors, divisor }, Side { factors, divisor: -divisor });
        let all_even = factors.iter().all(|&(_, power)| power as i32 / divisor % 2 == 0);
        if all_even && !above.is_empty() && !below.is_empty() && self.grammar.has(Op::Square) {
            self.product(factors, 2 * divisor, false);
            self.apply(Op::Square);
            return self.close(begun);
        }
        if above.is_empty() && !begun {
            self.constant(1.0);
        }
        self.side(above, begun);
        if !below.is_empty() {
            self.side(below, false);
            self.apply(Op::Div);
        }
    }

    /// Writes a³b² as a(ab)², or with the power operator if there is one.
    fn side(&mut self, side: Side, mut begun: bool) {
        let (squares, raises) = (self.grammar.has(Op::Square), self.grammar.has(Op::Pow));
        for (factor, power) in side.powers() {
            let raised = raises && power > 1;
            let copies = match () {
                () if raised => 1,
                () if squares => power % 2,
                () => power,
            };
            for _ in 0..copies {
                self.tree(factor);
                if raised && power == 2 {
                    self.apply(Op::Square);
                } else if raised {
                    self.constant(power.into());
                    self.apply(Op::Pow);
                }
                self.close(begun);
                begun = true;
            }
        }
        let halved = Side { divisor: 2 * side.divisor, ..side };
        if squares && !raises && !halved.is_empty() {
            self.side(halved, false);
            self.apply(Op::Square);
            self.close(begun);
        }
    }

    fn close(&mut self, begun: bool) {
        if begun {
            self.apply(Op::Mul);
        }
    }
}
