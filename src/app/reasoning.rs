//! What the reasoning tools ask about, read off the page's state.

use super::{Job, Shared, Work, picture::Stage};
use crate::formula::{Expr, Input, Node, parse};
use crate::reason::{Cell, Change, RegionOptions, Subject};
use crate::search::{self, Member};
use crate::table::{Table, Values};
use std::ops::Range;

/// How many formulas are combined until the user chooses.
const LIKELY_MEMBERS: usize = 5;

/// Why a typed formula can't be used, and the bytes at fault.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub message: String,
    pub span: Range<usize>,
}

impl Work {
    /// The formula on show, unless it still changes as a search runs.
    pub fn settled_formula(&self) -> Option<&str> {
        let is_settled = self.view.formula.is_some() || !self.formulas.status.is_live();
        self.formula().filter(|_| is_settled && self.settings.job == Job::Formulas)
    }

    pub fn subject(&self) -> Option<Subject> {
        Some(Subject {
            level: self.view.level,
            ..Subject::new(self.settled_formula()?, &self.scoring_options())
        })
    }

    /// The subject in the plane of the plot, with the other inputs where the plot holds them.
    pub fn subject_in_plane(&self) -> Option<RegionOptions> {
        let (mut subject, stage) = (self.subject()?, Stage::of(self, Shared::new(Vec::new()))?);
        let expr = Expr::parse_for(&subject.formula, &stage.table).ok()?;
        for held in stage.held() {
            let cell = match &stage.table.column(&held.axis.name).ok()?.values {
                Values::Number(_) => Cell::Number(held.value),
                Values::Category { labels, .. } => Cell::Label(labels.get(held.value as usize)?.clone()),
            };
            subject.held.insert(held.axis.name, cell);
        }
        let [x, y] = stage.axes.map(|axis| {
            let name = &stage.table.columns()[axis].name;
            expr.nodes().contains(&Node::Input(Input::number(name))).then(|| name.clone())
        });
        Some(RegionOptions { subject, x, y })
    }

    /// A typed formula in its printed form.
    pub fn read_formula(&self, text: &str) -> Result<String, Fault> {
        let (empty, target) = (Table::default(), &self.settings.target);
        let expr = Expr::parse_for(text, self.table.as_deref().unwrap_or(&empty))
            .map_err(|error| Fault { message: error.problem.to_string(), span: error.span })?;
        if expr.uses(target) {
            let span = text.find(target).map_or(0..text.len(), |start| start..start + target.len());
            return Err(Fault { message: search::Error::UsesTarget(target.clone()).to_string(), span });
        }
        Ok(expr.to_string())
    }

    /// Whether the target is a number, and not a class.
    pub fn has_numeric_target(&self) -> bool {
        let column = self.table.as_ref().and_then(|table| table.column(&self.settings.target).ok());
        column.is_some_and(|column| column.numbers().is_some()) && self.settings.search.positive.is_none()
    }

    /// The formulas that can be combined, each with its label: the front, those `picked` from an earlier
    /// one, and the one on show.
    pub fn combinable(&self, picked: &[String]) -> Vec<(String, String)> {
        let front = self.front().0.iter();
        let mut offered: Vec<_> =
            front.map(|member| (member.text.clone(), member.size.to_string())).collect();
        for text in picked.iter().chain(&self.view.formula) {
            if offered.iter().all(|(other, _)| other != text) {
                let label = match parse(text) {
                    Ok(expr) if Some(text) != self.view.formula.as_ref() => {
                        format!("{}, earlier", expr.size())
                    }
                    _ => "yours".into(),
                };
                offered.push((text.clone(), label));
            }
        }
        offered
    }

    /// The suggested formula and its neighbors on the front, without the much weaker ones.
    pub fn likely_members(&self) -> Vec<String> {
        let (front, suggested) = self.front();
        let (Some(first), Some(chosen)) = (front.first(), front.get(suggested)) else { return Vec::new() };
        let is_strong =
            |member: &&Member| member.train_score >= first.train_score.midpoint(chosen.train_score);
        let start =
            suggested.saturating_sub(LIKELY_MEMBERS / 2).min(front.len().saturating_sub(LIKELY_MEMBERS));
        front[start..]
            .iter()
            .filter(is_strong)
            .take(LIKELY_MEMBERS)
            .map(|member| member.text.clone())
            .collect()
    }
}

/// Where a change ends on a plot's axis.
pub fn place_of(change: &Change, table: &Table) -> Option<(String, f64)> {
    let place = match (&change.to, &table.column(&change.column).ok()?.values) {
        (Cell::Label(label), Values::Category { labels, .. }) => {
            labels.iter().position(|other| other == label)? as f64
        }
        (Cell::Number(value), _) => *value,
        (Cell::Label(_), Values::Number(_)) => return None,
    };
    Some((change.column.clone(), place))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::{Settings, View};

    fn work() -> Work {
        let table = Table::from_csv("x,y,z,class\n1,2,3,a\n2,5,4,b\n3,3,8,a\n").unwrap();
        let settings = Settings { job: Job::Formulas, target: "class".into(), ..Settings::default() };
        Work::new(settings, View::default(), Some(Shared::new(table)))
    }

    #[test]
    fn a_typed_formula_is_printed_or_its_fault_pointed_at() {
        assert_eq!(work().read_formula("2x − y²"), Ok("2*x - y^2".into()));
        assert_eq!(work().read_formula("x + w").unwrap_err().span, 4..5);
        assert_eq!(work().read_formula("x*[class = \"a\"]").unwrap_err().span, 3..8);
    }

    #[test]
    fn a_picked_formula_stays_on_offer_once_the_front_has_replaced_it() {
        let mut work = work();
        let front = vec![Member { text: "x - z".into(), size: 3, ..Member::default() }];
        work.formulas.output = Some(Shared::new(search::Findings { front, ..Default::default() }));
        work.view.formula = Some("z".into());
        let offered = work.combinable(&["x - y".into(), "x - z".into()]);
        let offered: Vec<_> = offered.iter().map(|(text, label)| format!("{text}: {label}")).collect();
        assert_eq!(offered, ["x - z: 3", "x - y: 3, earlier", "z: yours"]);
    }

    #[test]
    fn the_region_is_asked_for_in_the_plots_plane() {
        let mut work = work();
        work.view.formula = Some("x + y + z".into());
        (work.view.stage.x, work.view.stage.y) = (Some("z".into()), Some("x".into()));
        work.view.stage.held.insert("y".into(), 4.0);
        let RegionOptions { subject, x, y } = work.subject_in_plane().unwrap();
        assert_eq!((x.as_deref(), y.as_deref()), (Some("z"), Some("x")));
        assert_eq!(subject.held, [("y".into(), Cell::Number(4.0))].into());
    }
}
