//! Chooses the plot's axes: the user's, or else the two inputs that the findings say most about.

use super::{Stage, Topic};
use crate::app::Work;
use crate::formula::parse;

/// Adds to a column's claim to be an axis.
pub(super) type Credit<'a> = &'a mut dyn FnMut(&str, f64);

/// Where nothing else tells two inputs apart, a number comes before a category.
const NUMBER_CREDIT: f64 = 1e-3;
/// The formula that the user chose outweighs the rest of the front.
const CHOSEN_CREDIT: f64 = 10.0;

impl Stage {
    pub(super) fn choose_axes(&self, weigh: &dyn Fn(Credit)) -> [usize; 2] {
        let is_number = |input: usize| self.column(input).numbers().is_some();
        let start = |&input: &usize| (input, if is_number(input) { NUMBER_CREDIT } else { 0.0 });
        let mut interest: Vec<_> = self.inputs.iter().map(start).collect();
        weigh(&mut |name, amount| {
            if let Some((_, sum)) = interest.iter_mut().find(|(input, _)| self.name(*input) == name) {
                *sum += amount;
            }
        });
        let best_but = |taken: Option<usize>| {
            let others = interest.iter().filter(|(input, _)| Some(*input) != taken);
            others.min_by(|a, b| b.1.total_cmp(&a.1)).map(|&(input, _)| input)
        };
        // Bands of a category say less than the target does, unless the findings are about that category.
        let is_telling = |&input: &usize| {
            is_number(input)
                || !self.allows_curve()
                || !self.is_numeric()
                || self.signs().is_some_and(|signs| signs.tests(self.name(input)))
        };

        let [x, y] = self.axes_asked_for();
        let across = x.or(best_but(y)).unwrap_or(self.inputs[0]);
        let up =
            y.filter(|&y| y != across).or(best_but(Some(across)).filter(is_telling)).unwrap_or(self.target);
        let is_free = x.is_none() && y.is_none() && up != self.target;
        let keeps_order = self.is_painted || matches!(self.topic, Topic::Fits(_));
        if is_free && keeps_order { [across.min(up), across.max(up)] } else { [across, up] }
    }

    /// Those of the view's axes that suit the table and the kind of plot.
    fn axes_asked_for(&self) -> [Option<usize>; 2] {
        let index = |name: &Option<String>| self.table.index_of(name.as_ref()?).ok();
        let x = index(&self.view.x).filter(|x| self.inputs.contains(x));
        let y = index(&self.view.y).filter(|&y| {
            Some(y) != x && (self.inputs.contains(&y) || (y == self.target && self.allows_curve()))
        });
        [x, y]
    }
}

/// Short formulas count most, since they change least while a search runs.
pub(super) fn weigh_formulas(work: &Work, credit: Credit) {
    let found = work.front().0.iter().map(|member| (&member.text, 1.0 / member.size as f64));
    for (text, weight) in found.chain(work.view.formula.iter().map(|text| (text, CHOSEN_CREDIT))) {
        let Ok(formula) = parse(text) else { continue };
        formula.inputs().into_iter().for_each(|input| credit(&input.column, weight));
    }
}
