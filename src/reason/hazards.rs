//! Finds where, inside the ranges, a formula divides by zero or is undefined.
//!
//! Invariant: an operation that isn't reported is proved safe throughout the ranges.

use super::{
    Error, Subject,
    breaks::breaks,
    function::Gaps,
    space::Space,
    wording::{figure, listed, readable, stretch},
};
use crate::formula::{Expr, Op, Shape, Verdict};
use crate::{crew::Crew, table::Table};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HazardOptions {
    pub subject: Subject,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hazards {
    pub hazards: Vec<Hazard>,
    /// The ranges that were searched, as a sentence.
    pub scope: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hazard {
    pub kind: HazardKind,
    /// The part of the formula that is zero at a pole, or below zero where the formula is undefined.
    pub part: String,
    /// The values of the part's input at its poles, if it has only one input.
    pub at: Vec<f64>,
    /// False if the hazard could neither be found nor ruled out.
    pub certain: bool,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum HazardKind {
    /// A division by zero, or the logarithm of zero.
    Pole,
    /// A root, logarithm or fractional power of a negative number.
    Undefined,
}

pub async fn hazards(crew: Crew<'_>, table: &Table, subject: &Subject) -> Result<Hazards, Error> {
    let study = subject.check(table, crew).await?;
    let mut hazards = Vec::new();
    for (kind, part) in risks(&study.function.expr) {
        hazards.extend(examine(kind, part, &study.space, crew).await);
        crew.breathe().await;
    }
    Ok(Hazards { hazards, scope: study.space.scope(|axis| axis.range) })
}

/// The parts that must not be zero, and those that must not be negative, each once.
fn risks(expr: &Expr) -> Vec<(HazardKind, Expr)> {
    let mut risks = Vec::new();
    for root in 0..expr.size() {
        let (not_zero, not_negative) = match expr.subtree(root).shape() {
            Shape::Binary(Op::Div, _, divisor) => (Some(divisor), None),
            Shape::Unary(Op::Log, operand) => (Some(operand.clone()), Some(operand)),
            Shape::Unary(Op::Sqrt, operand) => (None, Some(operand)),
            Shape::Binary(Op::Pow, base, exponent) => {
                let exponent = exponent.as_constant();
                let may_divide = exponent.is_none_or(|exponent| exponent < 0.0);
                (
                    may_divide.then(|| base.clone()),
                    exponent.is_none_or(|power| power.fract() != 0.0).then_some(base),
                )
            }
            _ => continue,
        };
        let poles = not_zero.into_iter().flat_map(vanishing_parts).map(|part| (HazardKind::Pole, part));
        for risk in poles.chain(not_negative.map(|part| (HazardKind::Undefined, part))) {
            if !risks.contains(&risk) {
                risks.push(risk);
            }
        }
    }
    risks
}

/// The simplest parts such that the formula is zero where one of them is.
fn vanishing_parts(expr: Expr) -> Vec<Expr> {
    match expr.shape() {
        Shape::Unary(Op::Exp, _) => Vec::new(),
        Shape::Unary(Op::Neg | Op::Square | Op::Sqrt | Op::Abs | Op::Tanh, operand)
        | Shape::Binary(Op::Div, operand, _) => vanishing_parts(operand),
        Shape::Binary(Op::Pow, base, exponent) if exponent.as_constant().is_some_and(|power| power > 0.0) => {
            vanishing_parts(base)
        }
        Shape::Binary(Op::Mul, a, b) => [vanishing_parts(a), vanishing_parts(b)].concat(),
        _ => vec![expr],
    }
}

async fn examine(kind: HazardKind, part: Expr, space: &Space, crew: Crew<'_>) -> Option<Hazard> {
    let (function, opposite) = (space.function(part.clone()), space.function(-part.clone()));
    let ranges = space.ranges();
    let safety = match kind {
        HazardKind::Pole => {
            [&function, &opposite].map(|side| side.keeps_side(true, Gaps::Ignore, space, &ranges))
        }
        HazardKind::Undefined => [opposite.keeps_side(false, Gaps::Ignore, space, &ranges); 2],
    };
    if safety.contains(&Verdict::Holds) {
        return None;
    }
    let used: Vec<_> = (0..ranges.len()).filter(|&axis| function.mentions(axis) > 0).collect();
    let (mut certain, mut at) = (safety == [Verdict::Fails; 2], Vec::new());
    let mut place = format!("{} {} 0", readable(&part), if kind == HazardKind::Pole { "=" } else { "<" });
    if let [along] = used[..]
        && space.axes[along].is_numeric()
    {
        let (axis, found) = (&space.axes[along], breaks(&opposite, space, along, crew).await);
        let negative = found.stretches.iter().filter(|(_, side)| *side == Some(true));
        let negative: Vec<_> = negative.map(|(part, _)| stretch(&axis.name, *part, axis.range)).collect();
        if found.stopped_at.is_none() && kind == HazardKind::Undefined && !negative.is_empty() {
            (place, certain) = (negative.join(" or "), true);
        } else if kind == HazardKind::Pole && !found.zeros.is_empty() {
            let values: Vec<_> =
                found.zeros.iter().map(|zero| format!("{} = {}", axis.name, figure(*zero))).collect();
            place = if found.stopped_at.is_none() {
                listed(&values)
            } else {
                format!("{place}, first at {}", values[0])
            };
            (at, certain) = (found.zeros, true);
        }
    }
    let text = match (kind, certain) {
        (HazardKind::Pole, true) => {
            format!("The formula has a pole where {place}: it is infinite or undefined there.")
        }
        (HazardKind::Undefined, true) => format!("The formula is undefined where {place}."),
        (HazardKind::Pole, false) => {
            format!("The formula may have a pole, since {place} couldn't be ruled out.")
        }
        (HazardKind::Undefined, false) => {
            format!("The formula may be undefined, since {place} couldn't be ruled out.")
        }
    };
    Some(Hazard { kind, part: part.to_string(), at, certain, text })
}
