//! Derives statements such as "where age is under 41.35, the class is survived, whatever nodes is".
//!
//! Invariant: each is proved by interval arithmetic for all values of the other inputs in their ranges.

use super::{
    Error, Subject,
    function::{Gaps, Verdict},
    subject::Study,
    wording::{listed, roundest, sentence, stretch},
};
use crate::{crew::Crew, formula::Interval, table::Table};
use serde::{Deserialize, Serialize};

/// An input's range is first tried in this many equal cells.
const CELLS: usize = 48;
const MOST_FOR_AN_INPUT: usize = 4;
const MOST_LABELS: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StatementOptions {
    pub subject: Subject,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statements {
    pub statements: Vec<Statement>,
    /// The ranges that they hold for, as a sentence.
    pub scope: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    /// `None` if the statement holds throughout the ranges.
    pub input: Option<String>,
    /// The input is above this.
    pub over: Option<f64>,
    /// The input is below this.
    pub under: Option<f64>,
    /// The input has this label.
    pub label: Option<String>,
    pub positive: bool,
    pub class: String,
    pub text: String,
}

pub async fn statements(crew: Crew<'_>, table: &Table, subject: &Subject) -> Result<Statements, Error> {
    let study = subject.check(table, crew).await?;
    let scope = study.space.scope(|axis| axis.range);
    let ranges = study.space.ranges();
    if let Some(positive) = study.proved_side(&ranges) {
        let text = sentence(&format!("{} throughout the ranges", study.sides.clause(positive)));
        let statement =
            Statement { positive, class: study.sides.name(positive), text, ..Statement::default() };
        return Ok(Statements { statements: vec![statement], scope });
    }
    let mut statements = Vec::new();
    for (along, axis) in study.space.axes.iter().enumerate() {
        crew.report("Proving statements", along as f64 / ranges.len() as f64);
        for (code, label) in axis.labels.iter().flatten().enumerate().take(MOST_LABELS) {
            if let Some(positive) = study.proved_side(&study.slab(along, Interval::point(code as f64))) {
                let statement = study.statement(along, &format!("{} is {label}", axis.name), positive);
                statements.push(Statement { label: Some(label.clone()), ..statement });
            }
            crew.breathe().await;
        }
        if axis.is_numeric() {
            for (part, positive) in study.proved_stretches(along, crew).await {
                statements.push(Statement {
                    over: Some(part.low).filter(|low| *low > axis.range.low),
                    under: Some(part.high).filter(|high| *high < axis.range.high),
                    ..study.statement(along, &stretch(&axis.name, part, axis.range), positive)
                });
            }
        }
    }
    Ok(Statements { statements, scope })
}

impl Study {
    fn statement(&self, along: usize, condition: &str, positive: bool) -> Statement {
        let mut others: Vec<_> = self.space.axes.iter().map(|axis| axis.name.clone()).collect();
        let input = others.remove(along);
        let whatever = match others.len() {
            0 => String::new(),
            1 => format!(", whatever {} is", others[0]),
            2 | 3 => format!(", whatever {} are", listed(&others)),
            _ => ", whatever the other inputs are".into(),
        };
        let text = format!("Where {condition}, {}{whatever}.", self.sides.clause(positive));
        Statement {
            input: Some(input),
            positive,
            class: self.sides.name(positive),
            text,
            ..Statement::default()
        }
    }

    /// The box of all ranges, with one narrowed.
    fn slab(&self, along: usize, part: Interval) -> Vec<Interval> {
        let mut sides = self.space.ranges();
        sides[along] = part;
        sides
    }

    fn proves(&self, positive: bool, sides: &[Interval]) -> bool {
        self.function.keeps_side(positive, Gaps::Count, &self.space, sides) == Verdict::Holds
    }

    fn proved_side(&self, sides: &[Interval]) -> Option<bool> {
        [false, true].into_iter().find(|&positive| self.proves(positive, sides))
    }

    async fn proved_stretches(&self, along: usize, crew: Crew<'_>) -> Vec<(Interval, bool)> {
        let axis = &self.space.axes[along];
        let (span, range) = (axis.span, axis.range);
        let inner = (1..CELLS).map(|cell| span.low + span.width() * cell as f64 / CELLS as f64);
        let outer = [0.0, 1.0, 10.0, 1e3, 1e6].map(|times| times * axis.scale());
        let outer = outer.into_iter().flat_map(|far| [span.low - far, span.high + far]);
        let mut edges: Vec<_> =
            inner.chain(outer).chain([range.low, range.high]).filter(|x| range.contains(*x)).collect();
        edges.sort_unstable_by(f64::total_cmp);
        edges.dedup();
        // A cell of no width at each end catches a stretch there that is narrower than a cell.
        edges.splice(0..0, Some(range.low).filter(|end| end.is_finite()));
        edges.extend(Some(range.high).filter(|end| end.is_finite()));

        let mut runs: Vec<(usize, usize, bool)> = Vec::new();
        for (cell, ends) in edges.windows(2).enumerate() {
            match (self.proved_side(&self.slab(along, Interval::new(ends[0], ends[1]))), runs.last_mut()) {
                (Some(positive), Some(run)) if (run.1, run.2) == (cell, positive) => run.1 += 1,
                (Some(positive), _) => runs.push((cell, cell + 1, positive)),
                (None, _) => {}
            }
            crew.breathe().await;
        }
        while runs.len() > MOST_FOR_AN_INPUT {
            let shortest = (0..runs.len()).rev().min_by_key(|&run| runs[run].1 - runs[run].0);
            runs.remove(shortest.expect("there are runs"));
        }
        let mut stretches = Vec::new();
        for (first, last, positive) in runs {
            let low = self.limit(along, positive, edges[first], edges[first.saturating_sub(1)], crew).await;
            let high =
                self.limit(along, positive, edges[last], edges[(last + 1).min(edges.len() - 1)], crew).await;
            stretches.extend((low < high).then_some((Interval::new(low, high), positive)));
        }
        stretches
    }

    /// How far a side that is proved up to `sure` still holds toward `beyond`, as a short number.
    async fn limit(
        &self,
        along: usize,
        positive: bool,
        mut sure: f64,
        mut beyond: f64,
        crew: Crew<'_>,
    ) -> f64 {
        if sure == beyond {
            return sure;
        }
        let inward = (sure - beyond).signum();
        let between = |a: f64, b: f64| Interval::new(a.min(b), a.max(b));
        for _ in 0..48 {
            let middle = between(sure, beyond).middle();
            *if self.proves(positive, &self.slab(along, between(sure, middle))) {
                &mut sure
            } else {
                &mut beyond
            } = middle;
            crew.breathe().await;
        }
        // A limit that is a short number but for rounding is that number. Any other is rounded to the safe side.
        let scale = self.space.axes[along].scale();
        let rounding = 1e-14 * scale.max(sure.abs());
        let nearest = roundest(between(sure - rounding, sure + rounding));
        if nearest == roundest(between(sure - 1e3 * rounding, sure + 1e3 * rounding)) {
            nearest
        } else {
            roundest(between(sure, sure + inward * 2e-4 * scale))
        }
    }
}
