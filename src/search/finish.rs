//! Turns a tree into the formula that is shown: fully fitted, with constants as short as the score allows.

use super::fitting::{Effort, Fitter, ONES, Pin, Sample};
use super::random::Random;
use super::rules::Rules;
use super::tree::{Kind, Tree, loose};
use crate::formula::{Expr, Node, Op, significant};

/// The nats that rounding one constant may cost. The data can't tell such a difference.
const ROUNDING_NATS: f64 = 0.15;
/// Single precision can tell no more.
const MOST_DIGITS: usize = 8;
/// The digits that arithmetic in double precision leaves sound.
const SOUND_DIGITS: usize = 13;
const CHECKED_ROWS: usize = 16;

/// Nothing, if no version of the tree is allowed. A tree that is `tuned` for its errors isn't refitted.
pub fn finish(tree: &Tree, tuned: bool, rules: &Rules, sample: &Sample, fitter: &mut Fitter) -> Option<Expr> {
    let mut fitted = tree.clone();
    if sample.classes && tree.as_constant().is_none() {
        let (scale, _) = fitted.clone().factored();
        fitted = fitted.boundary().affine(loose(scale.abs()), 0.0);
    }
    fitter.load(&fitted, sample);
    if !tuned {
        fitter.fit(&mut fitted, sample, Effort::THOROUGH);
    }
    let mut rounded = fitted.clone();
    round(&mut rounded, sample, fitter, rules.grammar.has(Op::Div));
    if sample.classes {
        rounded.parts.iter_mut().for_each(|(_, scale)| *scale = scale.signum());
    }
    let is_allowed = |expr: &Expr| {
        let allowed = |node: &Node| !matches!(node, Node::Apply(op) if !rules.grammar.has(*op));
        expr.nodes().iter().all(allowed)
            && rules.grammar.cost_of(expr) <= rules.max_cost
            && rules.constraints.as_ref().is_none_or(|constraints| constraints.permit(expr))
    };
    // Rounding or fitting may break a constraint that the tree only just met.
    [&rounded, &fitted, tree].into_iter().find_map(|tree| {
        let expr = denoised(&rules.write(tree));
        let is_short =
            rules.units.leave_alone(tree) && expr == expr.map_constants(|it| significant(it, MOST_DIGITS));
        let shortened = (!is_short).then(|| rounded_again(&expr, rules, sample));
        shortened.into_iter().chain([expr]).find(is_allowed)
    })
}

/// A typed formula with its constants fitted, and in its own form unless its units had to be changed.
pub fn refit(expr: &Expr, rules: &Rules, sample: &Sample) -> Option<Expr> {
    let mut fitter = Fitter::default();
    let mut tree = Tree::read(expr, &rules.inputs)?;
    if !rules.units.leave_alone(&tree) {
        let tree = rules.units.inward(tree).affine(loose(1.0), 0.0).tidy();
        return finish(&tree, false, rules, sample, &mut fitter);
    }
    // A whole power stays as it is: any other would be undefined for a negative base.
    tree.edit(&mut |node| {
        let power = node.parts.get(1).and_then(|(power, _)| power.as_constant());
        if let (Kind::Call(Op::Pow), Some(power)) = (node.kind, power)
            && power.fract() == 0.0
            && (1.0..=64.0).contains(&power.abs())
        {
            *node = node.parts.remove(0).0.power(power);
        }
    });
    let mut count = 0.0;
    tree.edit(&mut |node| {
        count += 1.0;
        if let Some(value) = node.as_constant() {
            // Equal constants would be fitted as one.
            *node = Tree::constant(loose(value) * (1.0 + 1e-12 * count));
        }
    });
    let mut tree = tree.affine(if sample.classes { loose(1.0) } else { 1.0 }, 0.0);
    fitter.load(&tree, sample);
    fitter.fit(&mut tree, sample, Effort::THOROUGH);
    if sample.classes {
        fitter.sharpen(&mut tree, sample, 30, &mut Random::new(0));
    }
    round(&mut tree, sample, &mut fitter, false);
    let (inner, scale) = tree.parts.remove(0);
    let inner = if scale < 0.0 { inner.call(Op::Neg) } else { inner };
    Some(denoised(&rules.grammar.write(&inner, &rules.inputs)))
}

/// Rounds the loaded tree's constants one by one, while the others make up for it.
fn round(tree: &mut Tree, sample: &Sample, fitter: &mut Fitter, divides: bool) {
    let Some(mut bowl) = fitter.bowl() else { return };
    let tolerance = match sample.classes {
        true => 2.0 * ROUNDING_NATS,
        false if fitter.loss < sample.floor => fitter.loss.max(0.003 * sample.floor),
        false => fitter.loss * (2.0 * ROUNDING_NATS / sample.count as f64),
    };
    let errors = |fitter: &Fitter| if sample.classes { sample.errors(fitter.program.result()) } else { 0.0 };
    let (mut loss, mut least_errors) = (fitter.loss, errors(fitter));
    // The scale of a boundary isn't printed.
    let is_printed = |&index: &usize| {
        let weight = fitter.program.constant(index);
        !sample.classes || weight.sum != fitter.program.root() || weight.term == ONES
    };
    let mut waiting: Vec<_> = (0..bowl.constants.len()).filter(is_printed).collect();
    for digits in 1..MOST_DIGITS {
        waiting.retain(|&constant| {
            let value = bowl.constants[constant];
            let is_weight = fitter.program.constant(constant).term != ONES;
            let fraction = (digits == 2 && divides && is_weight && (0.02..0.4).contains(&value.abs()))
                .then(|| 1.0 / (1.0 / value).round());
            for value in [significant(value, digits)].into_iter().chain(fraction) {
                let pin = Pin { constant, value, times: None };
                if bowl.price(pin) > tolerance {
                    continue;
                }
                let mut pinned = bowl.clone();
                pinned.impose(pin);
                fitter.program.set_constants(&pinned.constants);
                fitter.update(sample);
                if fitter.loss <= loss + 2.0 * tolerance && errors(fitter) <= least_errors {
                    (bowl, loss, least_errors) = (pinned, fitter.loss, errors(fitter));
                    return false;
                }
            }
            true
        });
    }
    waiting
        .into_iter()
        .for_each(|index| bowl.constants[index] = significant(bowl.constants[index], MOST_DIGITS));
    fitter.program.set_constants(&bowl.constants);
    fitter.program.store(tree);
}

/// A change of units or of phase can lengthen a constant. This shortens it, so long as the values hardly move.
fn rounded_again(expr: &Expr, rules: &Rules, sample: &Sample) -> Expr {
    let rows = || (0..sample.count).step_by(sample.count.div_ceil(CHECKED_ROWS));
    let value = |expr: &Expr, row: usize| {
        expr.value(|input| {
            let feature = rules.inputs.iter().position(|other| other == input).expect("it is a feature");
            rules.units.features[feature].outward(sample.features[feature][row].into())
        })
    };
    let values: Vec<_> = rows().map(|row| value(expr, row)).collect();
    let target =
        |row: usize| if sample.classes { 0.0 } else { rules.units.target.outward(sample.target[row].into()) };
    let gaps = rows().zip(&values).map(|(row, value)| (target(row) - value).abs());
    let tolerance = gaps.sum::<f64>() / values.len() as f64 * if sample.classes { 1e-4 } else { 0.02 };
    let mut nodes = expr.nodes().to_vec();
    for at in 0..nodes.len() {
        let Node::Constant(constant) = nodes[at] else { continue };
        for shorter in (2..=SOUND_DIGITS).map(|digits| significant(constant, digits)) {
            nodes[at] = Node::Constant(shorter);
            let trial = Expr::from_postfix(nodes.clone());
            if shorter == constant
                || rows().zip(&values).all(|(row, old)| (value(&trial, row) - old).abs() <= tolerance)
            {
                break;
            }
        }
    }
    Expr::from_postfix(nodes)
}

/// Without the last digits that arithmetic on rounded constants leaves behind, as in 0.30000000000000004.
fn denoised(expr: &Expr) -> Expr {
    expr.map_constants(|value| significant(value, SOUND_DIGITS))
}
