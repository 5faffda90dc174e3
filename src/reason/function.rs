//! A formula as a function on a [`Space`]'s points and boxes, and the proof that it keeps to one side.

use super::{space::Space, subject::side_of};
use crate::formula::{Expr, Input, Interval, Node, Op, Real, Verdict};

/// How many nodes one proof may evaluate, which is about a millisecond's work.
const PROOF_WORK: usize = 20_000;

pub(super) struct Function {
    pub expr: Expr,
    /// For each input node in turn, its axis and, for an indicator, the coordinate where it is 1.
    places: Vec<(usize, Option<f64>)>,
}

/// Whether a point where the formula is NaN counts against a claim.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gaps {
    Count,
    Ignore,
}

impl Function {
    pub fn new(expr: Expr, place: impl Fn(&Input) -> (usize, Option<f64>)) -> Self {
        let inputs = expr
            .nodes()
            .iter()
            .filter_map(|node| if let Node::Input(input) = node { Some(input) } else { None });
        Self { places: inputs.map(place).collect(), expr }
    }

    /// How many evaluations fit in a budget of nodes.
    pub fn within(&self, work: usize) -> usize {
        (work / self.expr.size()).max(4)
    }

    /// How often the formula mentions an axis.
    pub fn mentions(&self, axis: usize) -> usize {
        self.places.iter().filter(|place| place.0 == axis).count()
    }

    fn numbers(&self, point: &[f64]) -> impl FnMut(&Input) -> f64 {
        let mut places = self.places.iter();
        move |_| match *places.next().expect("each input has a place") {
            (axis, Some(level)) if !point[axis].is_nan() => f64::from(point[axis] == level),
            (axis, _) => point[axis],
        }
    }

    fn intervals(&self, sides: &[Interval]) -> impl FnMut(&Input) -> Interval {
        let mut places = self.places.iter();
        move |_| match *places.next().expect("each input has a place") {
            (axis, None) => sides[axis],
            (axis, Some(level)) if !sides[axis].contains(level) => Interval::point(0.0),
            (axis, Some(_)) => Interval::new(f64::from(sides[axis].width() == 0.0), 1.0),
        }
    }

    pub fn at(&self, point: &[f64]) -> f64 {
        self.expr.value(self.numbers(point))
    }

    pub fn slope_at(&self, column: &str, point: &[f64]) -> f64 {
        self.expr.value_and_slope(column, self.numbers(point)).1.unwrap_or(0.0)
    }

    pub fn slope_over(&self, column: &str, sides: &[Interval]) -> Interval {
        self.expr.value_and_slope(column, self.intervals(sides)).1.unwrap_or(Interval::point(0.0))
    }

    /// Bounds on the values in a box, and whether the formula may be NaN there.
    pub fn over(&self, sides: &[Interval]) -> (Interval, bool) {
        let (mut input, mut has_gaps) = (self.intervals(sides), false);
        let bounds = self.expr.fold(|node, a: Option<Interval>, b| match (node, a) {
            (Node::Apply(op), Some(a)) => {
                has_gaps |= may_make_nan(*op, a, b.unwrap_or(a));
                op.value(a, b.unwrap_or(a))
            }
            (Node::Input(name), _) => input(name),
            (Node::Constant(value), _) => Interval::point(*value),
            (Node::Apply(_), None) => unreachable!("an operator has an operand"),
        });
        (bounds, has_gaps)
    }

    /// Whether the formula is proved continuous along one column. Parts without that column may have poles.
    pub fn is_continuous_in(&self, column: &str, sides: &[Interval]) -> bool {
        let mut input = self.intervals(sides);
        let (bounds, _) = self.expr.fold(|node, a: Option<(Interval, bool)>, b| match (node, a) {
            (Node::Apply(op), Some(a)) => {
                let b = b.unwrap_or(a);
                let (bounds, varies) = (op.value(a.0, b.0), a.1 || b.1);
                (Interval { defined: bounds.defined || !varies, ..bounds }, varies)
            }
            (Node::Input(name), _) => (input(name), *name.column == *column),
            (Node::Constant(value), _) => (Interval::point(*value), false),
            (Node::Apply(_), None) => unreachable!("an operator has an operand"),
        });
        bounds.defined && !self.over(sides).1
    }

    /// Whether the formula is above zero throughout a box or, if not `positive`, at most zero.
    pub fn keeps_side(&self, positive: bool, gaps: Gaps, space: &Space, sides: &[Interval]) -> Verdict {
        // Intervals are exact for an input that is mentioned once, so halving its range gains nothing.
        let loose = |&axis: &usize| self.mentions(axis) > usize::from(space.axes[axis].is_numeric());
        let loose: Vec<_> = (0..sides.len()).filter(loose).collect();
        let mut open = vec![sides.to_vec()];
        for _ in 0..self.within(PROOF_WORK / (2 + loose.len())) {
            let Some(mut sides) = open.pop() else { break };
            let (bounds, has_gaps) = self.over(&sides);
            let is_inside = if positive { bounds.low > 0.0 } else { bounds.high <= 0.0 };
            if is_inside && !(has_gaps && gaps == Gaps::Count) {
                continue;
            }
            let middle: Vec<_> =
                space.axes.iter().zip(&sides).map(|(axis, side)| axis.middle(*side)).collect();
            if side_of(self.at(&middle)).map_or(gaps == Gaps::Count, |side| side != positive) {
                return Verdict::Fails;
            }
            let wide = |axis: &usize| sides[*axis].width() / space.axes[*axis].scale();
            let Some(&widest) =
                loose.iter().filter(|axis| wide(axis) > 0.0).max_by(|a, b| wide(a).total_cmp(&wide(b)))
            else {
                let is_bounded = sides.iter().all(|side| side.width().is_finite());
                return if is_bounded { Verdict::Fails } else { Verdict::Unsure };
            };
            if bounds.defined && self.move_to_worst_ends(positive, space, &loose, &mut sides) {
                open.push(sides);
                continue;
            }
            for half in space.axes[widest].halves(sides[widest]) {
                sides[widest] = half;
                open.push(sides.clone());
            }
        }
        if open.is_empty() { Verdict::Holds } else { Verdict::Unsure }
    }

    /// Along an axis where the formula only rises or only falls, one end of the box decides. Returns whether
    /// any side was narrowed to its end.
    fn move_to_worst_ends(
        &self,
        positive: bool,
        space: &Space,
        axes: &[usize],
        sides: &mut [Interval],
    ) -> bool {
        let mut moved = false;
        for &axis in axes {
            let has_indicator = self.places.iter().any(|place| place.0 == axis && place.1.is_some());
            if has_indicator || sides[axis].width() == 0.0 {
                continue;
            }
            let slope = self.slope_over(&space.axes[axis].name, sides);
            let end = if (slope.low >= 0.0) == positive { sides[axis].low } else { sides[axis].high };
            if (slope.low >= 0.0 || slope.high <= 0.0) && !slope.is_empty() && end.is_finite() {
                (sides[axis], moved) = (Interval::point(end), true);
            }
        }
        moved
    }
}

/// An unbounded end is reached only at a pole: an input's range holds finite numbers alone.
fn may_make_nan(op: Op, a: Interval, b: Interval) -> bool {
    let reaches = |side: Interval, end: f64| !side.defined && side.contains(end);
    let is_infinite = |side: Interval| reaches(side.abs(), f64::INFINITY);
    let opposed = |b: Interval| {
        [f64::INFINITY, f64::NEG_INFINITY].iter().any(|&end| reaches(a, end) && reaches(b, -end))
    };
    match op {
        Op::Add => opposed(b),
        Op::Sub => opposed(-b),
        Op::Mul => (a.contains(0.0) && is_infinite(b)) || (b.contains(0.0) && is_infinite(a)),
        Op::Div => (a.contains(0.0) && b.contains(0.0)) || (is_infinite(a) && is_infinite(b)),
        Op::Log => a.low < 0.0,
        Op::Pow => a.low < 0.0 && (b.width() != 0.0 || b.low.fract() != 0.0),
        Op::Sin | Op::Cos => is_infinite(a),
        Op::Neg | Op::Square | Op::Exp | Op::Tanh | Op::Abs | Op::Min | Op::Max => false,
        // This is right for a root, and safe for any operator.
        _ => !op.value(Interval::new(a.low, a.high), Interval::new(b.low, b.high)).defined,
    }
}
