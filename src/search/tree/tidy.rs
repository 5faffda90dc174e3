//! Rewrites a tree into the form with the fewest constants.
//!
//! Invariant: values stay the same, up to rounding, wherever the tree was defined.

use super::{Kind, Tree, is_unit};
use crate::formula::Op;
use std::f64::consts::FRAC_PI_2;

impl Tree {
    pub fn tidy(self) -> Tree {
        let mut parts = self.parts;
        for (part, _) in &mut parts {
            if !part.parts.is_empty() {
                *part = std::mem::replace(part, Tree::input(0)).tidy();
            }
        }
        match self.kind {
            Kind::Input(_) => Tree { kind: self.kind, parts },
            Kind::Sum { offset } => sum(parts, offset),
            Kind::Product => product(parts),
            Kind::Call(op) => call(op, parts),
        }
    }

    /// Splits a tidy tree into a factor and a rest that has one constant fewer, if there is such a split.
    pub fn factored(mut self) -> (f64, Tree) {
        let Kind::Sum { offset } = self.kind else { return (1.0, self) };
        if self.parts.is_empty() {
            return (offset, Tree::constant(1.0));
        }
        if self.parts.len() == 1 && offset == 0.0 {
            let (term, weight) = self.parts.remove(0);
            return (weight, term);
        }
        // The weight of a reciprocal is its numerator, which is printed even when it is 1.
        let weights = self.parts.iter().filter(|(term, _)| !term.is_reciprocal()).map(|&(_, weight)| weight);
        let factor = match weights.clone().any(is_unit) {
            true if self.is_all_negative() => -1.0,
            true => 1.0,
            false => weights.clone().next().unwrap_or(1.0),
        };
        (factor, self.divided(factor))
    }

    /// The tree with the same sign and as few constants as that allows.
    pub fn boundary(self) -> Tree {
        let (factor, rest) = self.factored();
        if factor < 0.0 { sum(vec![(rest, -1.0)], 0.0) } else { rest }
    }

    /// Divides a sum's weights and offset.
    fn divided(mut self, factor: f64) -> Tree {
        self.parts.iter_mut().for_each(|(_, weight)| *weight /= factor);
        Tree { kind: Kind::Sum { offset: self.offset().unwrap_or(0.0) / factor }, ..self }
    }

    pub(super) fn is_reciprocal(&self) -> bool {
        self.kind == Kind::Product && self.parts.iter().all(|&(_, power)| power < 0.0)
    }

    fn is_all_negative(&self) -> bool {
        self.offset().is_some_and(|offset| offset <= 0.0)
            && self.parts.iter().all(|&(_, weight)| weight < 0.0)
    }

    /// Orders the parts of sums and products, so that equal trees are stored alike.
    fn rank(&self) -> (u32, u32) {
        match (self.kind, self.parts.first()) {
            (Kind::Input(feature), _) => (0, feature),
            (_, None) => (0, 0),
            (kind, Some((first, _))) => {
                let (depth, feature) = first.rank();
                (depth + if let Kind::Call(op) = kind { 4 + op as u32 } else { 1 }, feature)
            }
        }
    }
}

/// Adds a part in its place, or adds its weight or power to an equal part.
fn merge(parts: &mut Vec<(Tree, f64)>, part: Tree, amount: f64) {
    if let Some(same) = parts.iter_mut().find(|(other, _)| *other == part) {
        same.1 += amount;
    } else {
        let rank = part.rank();
        let at = parts.iter().position(|(other, _)| other.rank() > rank).unwrap_or(parts.len());
        parts.insert(at, (part, amount));
    }
}

fn sum(parts: Vec<(Tree, f64)>, mut offset: f64) -> Tree {
    let mut terms = Vec::with_capacity(parts.len() + 2);
    for (part, weight) in parts {
        add_term(&mut terms, &mut offset, part, weight);
    }
    terms.retain(|&(_, weight)| weight != 0.0);
    group_equal_weights(&mut terms);
    if let ([(term, weight)], 0.0) = (terms.as_mut_slice(), offset) {
        if *weight < 0.0 && absorb_sign(term) {
            *weight = -*weight;
        }
        if *weight == 1.0 {
            return terms.remove(0).0;
        }
    }
    Tree::sum(terms, offset)
}

fn add_term(terms: &mut Vec<(Tree, f64)>, offset: &mut f64, part: Tree, weight: f64) {
    match part.kind {
        Kind::Sum { offset: inner } => {
            *offset += weight * inner;
            for (term, inner) in part.parts {
                add_term(terms, offset, term, weight * inner);
            }
        }
        _ => merge(terms, part, weight),
    }
}

/// 2a − 2b becomes 2(a − b), which has one constant.
fn group_equal_weights(terms: &mut Vec<(Tree, f64)>) {
    let mut at = 0;
    while at < terms.len() {
        let weight = terms[at].1;
        let alike = |&(_, other): &(Tree, f64)| other.abs() == weight.abs();
        if !is_unit(weight) && terms[at + 1..].iter().any(alike) {
            let group = terms.extract_if(at.., |term| alike(term)).collect();
            terms.insert(at, (Tree::sum(group, 0.0).divided(weight), weight));
        }
        at += 1;
    }
}

/// Negates a product at no cost, by turning a difference in it around, if it has one.
fn absorb_sign(tree: &mut Tree) -> bool {
    let turns = |(factor, power): &&mut (Tree, f64)| {
        let differs = |offset: f64| offset < 0.0 || factor.parts.iter().any(|&(_, weight)| weight < 0.0);
        power.abs() == 1.0 && factor.offset().is_some_and(differs)
    };
    let found = if tree.kind == Kind::Product { tree.parts.iter_mut().find(turns) } else { None };
    found.map(|(factor, _)| *factor = factor.clone().divided(-1.0)).is_some()
}

fn product(parts: Vec<(Tree, f64)>) -> Tree {
    let mut factors = Vec::with_capacity(parts.len() + 2);
    let mut scale = 1.0;
    for (part, power) in parts {
        let (weight, rest) = part.factored();
        if weight != 1.0 {
            scale *= libm::pow(weight, power);
        }
        if rest.kind == Kind::Product {
            rest.parts.into_iter().for_each(|(factor, inner)| merge(&mut factors, factor, inner * power));
        } else if rest.as_constant().is_none() {
            merge(&mut factors, rest, power);
        }
    }
    factors.retain(|&(_, power)| power != 0.0);
    let whole = if let Some(merged) = merge_calls(&mut factors) {
        factors.push(merged);
        product(factors)
    } else {
        match factors.as_slice() {
            [] => Tree::constant(1.0),
            [(_, 1.0)] => factors.remove(0).0,
            _ => Tree::product(factors),
        }
    };
    if scale == 1.0 { whole } else { sum(vec![(whole, scale)], 0.0) }
}

/// Takes out factors that can be written as one, and returns that one.
fn merge_calls(factors: &mut Vec<(Tree, f64)>) -> Option<(Tree, f64)> {
    let is_root = |factor: &Tree| factor.kind == Kind::Call(Op::Sqrt);
    if let Some(at) = factors.iter().position(|(factor, power)| is_root(factor) && power % 2.0 == 0.0) {
        let (mut root, power) = factors.remove(at);
        return Some((root.parts.remove(0).0, power / 2.0));
    }
    for op in [Op::Exp, Op::Sqrt] {
        let is_call = |(factor, power): &(Tree, f64)| {
            factor.kind == Kind::Call(op) && (op == Op::Exp || is_unit(*power))
        };
        if factors.iter().filter(|factor| is_call(factor)).count() > 1 {
            let calls = factors.extract_if(.., |factor| is_call(factor));
            let inside = calls.map(|(mut call, power)| (call.parts.remove(0).0, power)).collect();
            let inside = if op == Op::Exp { sum(inside, 0.0) } else { product(inside) };
            return Some((call(op, vec![(inside, 1.0)]), 1.0));
        }
    }
    None
}

fn call(op: Op, mut arguments: Vec<(Tree, f64)>) -> Tree {
    let constant = |at: usize| arguments[at].0.as_constant();
    if let (Some(a), Some(b)) = (constant(0), constant(arguments.len() - 1)) {
        return Tree::constant(op.value(a, b));
    }
    if arguments.len() == 2 {
        return match (op, constant(1)) {
            (Op::Pow, Some(power)) if is_small_half(power) => half_power(arguments.remove(0).0, power),
            _ => Tree { kind: Kind::Call(op), parts: arguments },
        };
    }
    let mut inside = arguments.remove(0).0;
    match (op, inside.kind) {
        (Op::Log, Kind::Call(Op::Exp)) => inside.parts.remove(0).0,
        (Op::Exp, _) => exponential(inside),
        (Op::Sin | Op::Cos, Kind::Sum { offset }) => wave(op, inside, offset),
        (Op::Sqrt | Op::Abs | Op::Log, Kind::Sum { .. }) => {
            let (factor, rest) = inside.factored();
            let rest = if factor < 0.0 && op != Op::Abs { sum(vec![(rest, -1.0)], 0.0) } else { rest };
            let outside = op.value(factor.abs(), 0.0);
            let (weight, offset) = if op == Op::Log { (1.0, outside) } else { (outside, 0.0) };
            sum(vec![(rest.call(op), weight)], offset)
        }
        _ => inside.call(op),
    }
}

fn is_small_half(power: f64) -> bool {
    (2.0 * power).fract() == 0.0 && power.abs() <= 12.0
}

fn half_power(base: Tree, power: f64) -> Tree {
    if power.fract() == 0.0 {
        return product(vec![(base, power)]);
    }
    let root = call(Op::Sqrt, vec![(base.clone(), 1.0)]);
    product(vec![(base, power.trunc()), (root, power.signum())])
}

/// exp(2 log a + b + 3) becomes e³ a² exp(b).
fn exponential(inside: Tree) -> Tree {
    let (mut terms, mut offset) = (Vec::new(), 0.0);
    add_term(&mut terms, &mut offset, inside, 1.0);
    let logs =
        terms.extract_if(.., |(term, weight)| term.kind == Kind::Call(Op::Log) && is_small_half(*weight));
    let mut factors: Vec<_> =
        logs.map(|(mut log, power)| (half_power(log.parts.remove(0).0, power), 1.0)).collect();
    // A large offset stays inside, where it keeps the value within the range of f32.
    let outside = if offset.abs() < 20.0 || terms.is_empty() { offset } else { 0.0 };
    if !terms.is_empty() {
        let rest = sum(terms, offset - outside).call(Op::Exp);
        if factors.is_empty() {
            return sum(vec![(rest, libm::exp(outside))], 0.0);
        }
        factors.push((rest, 1.0));
    }
    sum(vec![(product(factors), libm::exp(outside))], 0.0)
}

/// Makes the leading weight positive and the phase as small as a choice of sine or cosine allows.
fn wave(op: Op, inside: Tree, phase: f64) -> Tree {
    let sign = inside.parts[0].1.signum();
    let (terms, phase) = (inside.divided(sign).parts, phase * sign);
    // A phase that was just rounded a little past an eighth of a turn stays round.
    let quarters = if phase.abs() <= 1.0 { 0.0 } else { (phase / FRAC_PI_2).round() };
    let rest = phase - quarters * FRAC_PI_2;
    let turn = (quarters + f64::from(op == Op::Cos)).rem_euclid(4.0);
    let weight = if op == Op::Sin { sign } else { 1.0 } * if turn < 2.0 { 1.0 } else { -1.0 };
    let op = if turn % 2.0 == 0.0 { Op::Sin } else { Op::Cos };
    sum(vec![(sum(terms, rest).call(op), weight)], 0.0)
}
