//! The map of directions: rows by their sign, the rules' regions, slopes as arrows, and one row's reasons.

use super::choice::Credit;
use super::plane::{FAINT, FLAGGED, VARIANTS};
use super::stage::Sketch;
use super::{
    Answers, Axis, Held, Ink, Layer, Mark, Plane, Region, Scale, Scene, Shape, Signs, Stage, Swatch, Topic,
    ViewKind, rounded,
};
use crate::app::{self, Shared};
use crate::directions::{DirectionOptions, Directions, ExplainOptions, InputDirections, Model, Rule};
use crate::slopes::{Explanation, Method, Sign};
use crate::survey::{LearningOptions, Span, TruthOptions};
use crate::table::Table;
use crate::table::wording::grouped;
use crate::tree::{Condition, Test};

/// In the order of [`Sign::ALL`].
pub(super) const SIGN_MARKS: [Mark; 4] = [
    Mark::new(Shape::Plus, Ink::Rise),
    Mark::new(Shape::Minus, Ink::Fall),
    Mark::new(Shape::Ring, Ink::Steady),
    Mark::new(Shape::Question, Ink::Unknown),
];
pub const SIGN_WORDS: [&str; 4] = ["rises", "falls", "steady", "unknown"];
/// Arrows are thinned to fit the screen anyway, and a wide fit has too many rows to ring.
const MOST_ARROWS: usize = 10_000;
pub(super) const MOST_DISCS: usize = 400;
const FEW_DISCS: usize = 50;

impl Signs {
    pub(super) fn input(&self) -> Option<&InputDirections> {
        self.found.as_ref()?.input(&self.by)
    }

    /// The tree on show. Rule lists have none of their own, so they borrow the input's.
    pub(super) fn tree(&self) -> Option<&Model> {
        match self.model {
            app::Model::Joint => self.found.as_ref()?.joint.as_ref(),
            _ => self.input()?.model.as_ref(),
        }
    }

    fn rules(&self) -> &[Rule] {
        let rules = match self.model {
            app::Model::RuleLists => self.input().map(|input| &input.rule_list),
            _ => self.tree().map(|model| &model.rules),
        };
        rules.map_or(&[], Vec::as_slice)
    }

    /// Whether a rule on show tests this column.
    pub(super) fn tests(&self, name: &str) -> bool {
        self.rules().iter().flat_map(|rule| &rule.when).any(|condition| condition.column == name)
    }

    /// What a rule says about the input on show.
    pub(super) fn sign_of(&self, rule: &Rule) -> Sign {
        let place = self
            .found
            .as_ref()
            .and_then(|found| found.inputs.iter().position(|input| input.input == self.by));
        place.and_then(|place| rule.signs.get(place)).copied().unwrap_or(rule.sign())
    }

    pub(super) fn label_of(&self, rule: &Rule) -> String {
        let sign = rule.sign() as usize;
        if self.model == app::Model::Joint {
            rule.notation.clone()
        } else {
            format!("{} {}", rule.sign().symbol(), SIGN_WORDS[sign])
        }
    }

    /// The input on show matters most, then those that its rules test, then those with any effect.
    pub(super) fn weigh_inputs(&self, credit: Credit) {
        credit(&self.by, f64::INFINITY);
        for rule in self.rules() {
            rule.when.iter().for_each(|condition| credit(&condition.column, rule.rows as f64));
        }
        for input in self.found.iter().flat_map(|found| &found.inputs) {
            credit(&input.input, (input.counts[0] + input.counts[1]) as f64 / input.marks.len() as f64);
        }
    }

    /// Sets back the rows that the chosen rule doesn't cover.
    fn fade_others(&self, table: &Table, kinds: &mut [u16]) {
        let rules = self.rules();
        let Some(leaf) = self.leaf.filter(|&leaf| leaf < rules.len()) else { return };
        // In a list, a row belongs to the first rule that it meets.
        let first = if self.model == app::Model::RuleLists { 0 } else { leaf };
        for (index, rule) in rules.iter().enumerate().take(leaf + 1).skip(first) {
            let tests: Vec<_> =
                rule.when.iter().filter_map(|when| Some((when, table.column(&when.column).ok()?))).collect();
            for (row, kind) in kinds.iter_mut().enumerate() {
                if *kind & FAINT == 0
                    && tests.iter().all(|(when, column)| when.holds(column, row)) != (index == leaf)
                {
                    *kind |= FAINT;
                }
            }
        }
    }
}

impl Stage {
    pub fn signs(&self) -> Option<&Signs> {
        match &self.topic {
            Topic::Signs(signs) => Some(signs),
            Topic::Fits(_) => None,
        }
    }

    /// The map of one method's signs, for comparing the methods.
    pub fn by_method(&self, method: Method, found: Option<Shared<Directions>>) -> Self {
        let mut stage = self.clone();
        if let Topic::Signs(signs) = &mut stage.topic {
            let options = DirectionOptions {
                method,
                by: Some(vec![signs.by.clone()]),
                rules: false,
                ..signs.options.clone()
            };
            *signs = Signs { options, found, by: signs.by.clone(), model: app::Model::Trees, leaf: None };
        }
        stage
    }

    /// The title and the legend that the methods' maps share.
    pub fn comparison_heading(&self) -> Option<Scene> {
        let signs = self.signs()?;
        let subject = signs.found.as_ref().map_or(self.name(self.target), |found| &found.subject);
        let legend = SIGN_MARKS.into_iter().zip(SIGN_WORDS).map(|(mark, word)| Swatch::Mark(mark).key(word));
        let title = format!("How {subject} changes with {}, by four methods", signs.by);
        Some(Scene { title, legend: legend.collect(), ..Scene::default() })
    }

    fn shows_signs(&self) -> Option<&Signs> {
        self.signs().filter(|signs| {
            !signs.by.is_empty() && matches!(self.view.kind, ViewKind::Map | ViewKind::Compare)
        })
    }

    pub fn truth_options(&self) -> Option<TruthOptions> {
        Some(TruthOptions {
            function: self.sampling.as_ref()?.function.clone(),
            input: self.shows_signs()?.by.clone(),
        })
    }

    pub fn explain_options(&self) -> Option<ExplainOptions> {
        let signs = self.shows_signs()?;
        Some(ExplainOptions { directions: signs.options.clone(), input: signs.by.clone(), row: self.row? })
    }

    pub fn learning_options(&self) -> Option<LearningOptions> {
        let signs = self.signs()?;
        let directions = DirectionOptions { method: Method::Auto, ..signs.options.clone() };
        Some(LearningOptions { sampling: self.sampling.clone()?, directions, input: signs.by.clone() })
    }

    pub(super) fn sign_map(&self, signs: &Signs, plane: &Plane, answers: &Answers) -> Scene {
        let Some((found, input)) = signs.found.as_ref().zip(signs.input()) else {
            return self.bare_map(plane, answers);
        };
        let mut sketch = Sketch::default();
        if self.view.regions {
            sketch.layers.push(Layer::Regions(self.regions(signs, plane, &self.held())));
        }
        let mut kinds: Vec<_> = input.marks.iter().map(|mark| mark.sign() as u16 * VARIANTS).collect();
        let mut counts = Vec::new();
        for (sign, &count) in input.counts.iter().enumerate().filter(|(_, count)| **count > 0) {
            sketch.legend.push(Swatch::Mark(SIGN_MARKS[sign]).key(SIGN_WORDS[sign]));
            counts.push(format!("{} {}", SIGN_WORDS[sign], grouped(count)));
        }
        if let Some(truth) = answers.truth.as_ref().filter(|_| self.view.errors) {
            let wrong = (0..kinds.len()).filter(|&row| truth.contradicts(row, input.marks[row].sign()));
            let wrong = wrong.map(|row| kinds[row] |= FLAGGED).count();
            let mark = Mark { flagged: true, ..Mark::new(Shape::Minus, Ink::Muted) };
            sketch.legend.push(Swatch::Mark(mark).key(format!("{} wrong", grouped(wrong))));
            counts.push(format!("wrong against the true derivative {}", grouped(wrong)));
        }
        signs.fade_others(&self.table, &mut kinds);
        if let Some((explanation, row)) = answers.explanation.as_ref().zip(self.row) {
            sketch.add_neighborhood(&explanation.fit, row, plane, &mut kinds);
            kinds[row] &= !FAINT;
        }
        let lit = kinds.iter().filter(|&&kind| kind & FAINT == 0).count();
        if lit < kinds.len() {
            counts.push(format!("highlighted {}", grouped(lit)));
        }
        sketch.layers.push(Layer::Marks(plane.marks(&SIGN_MARKS, kinds, self.sign_describer(signs))));
        if self.view.arrows && self.view.kind == ViewKind::Map {
            self.add_arrows(&mut sketch, found, plane);
        }
        let title = format!("How {} changes with {}", found.subject, signs.by);
        let summary = format!("{} Rows by sign: {}.", input.summary, counts.join("; "));
        if self.view.kind == ViewKind::Compare {
            // The four plots share one legend of the signs.
            let method = signs.options.method.name();
            sketch.legend.retain(|key| matches!(key.swatch, Swatch::Mark(mark) if mark.flagged));
            sketch.legend.insert(0, Swatch::None.key(method));
            return self.finish(format!("{method}: {title}"), &summary, sketch, plane, answers);
        }
        sketch.legend.insert(0, Swatch::None.key(format!("With {}:", signs.by)));
        self.finish(title, &summary, sketch, plane, answers)
    }

    /// The rows alone, until there are findings.
    pub(super) fn bare_map(&self, plane: &Plane, answers: &Answers) -> Scene {
        let mut sketch = Sketch::default();
        let (plain, kinds) = self.target_kinds(&mut sketch, self.is_painted);
        let stage = self.clone();
        sketch.layers.push(Layer::Marks(plane.marks(&plain, kinds, move |row| stage.describe_row(row))));
        self.finish(
            format!("The rows, by {} and {}", plane.axes[0].name, plane.axes[1].name),
            "",
            sketch,
            plane,
            answers,
        )
    }

    fn sign_describer(&self, signs: &Signs) -> impl Fn(usize) -> String + Send + Sync + 'static {
        let (stage, signs) = (self.clone(), signs.clone());
        move |row| {
            let finding = signs.input().map(|input| match input.marks[row].doubt() {
                Some(doubt) => format!("Unknown, because {}", doubt.reason()),
                None => format!(
                    "Slope: {} ({})",
                    rounded(input.slopes[row]),
                    SIGN_WORDS[input.marks[row].sign() as usize]
                ),
            });
            format!("{}\n{}", stage.describe_row(row), finding.unwrap_or_default())
        }
    }

    fn regions(&self, signs: &Signs, plane: &Plane, held: &[Held]) -> Vec<Region> {
        let mut regions = Vec::new();
        for (index, rule) in signs.rules().iter().enumerate() {
            let lit = signs.leaf == Some(index);
            let is_in_slice = held.iter().all(|held| {
                spans(&rule.when, &held.axis)
                    .iter()
                    .any(|span| span.low < held.value && held.value <= span.high)
            });
            // A list's rules overlap, so only the chosen one is drawn.
            if is_in_slice && (lit || signs.model != app::Model::RuleLists) {
                let (ink, label) = (SIGN_MARKS[signs.sign_of(rule) as usize].ink, signs.label_of(rule));
                for across in spans(&rule.when, &plane.axes[0]) {
                    let ups = spans(&rule.when, &plane.axes[1]).into_iter();
                    regions.extend(ups.map(|up| Region {
                        window: [across, up],
                        ink,
                        label: label.clone(),
                        lit,
                    }));
                }
            }
        }
        regions
    }

    fn add_arrows(&self, sketch: &mut Sketch, found: &Directions, plane: &Plane) {
        let slopes = self.axes.map(|axis| found.input(self.name(axis)).map(|input| &input.slopes));
        let slope = |axis: usize, row: usize| slopes[axis].map_or(0.0, |slopes| slopes[row]);
        let rows = (0..plane.points.len()).step_by(plane.points.len() / MOST_ARROWS + 1);
        if self.is_curve() && slopes[0].is_some() {
            sketch
                .layers
                .push(Layer::Tangents(rows.map(|row| [plane.points[row], [1.0, slope(0, row)]]).collect()));
            sketch.legend.push(Swatch::Arrow(Ink::Text).key("slope"));
        } else {
            sketch.layers.push(Layer::Gradients(
                rows.map(|row| [plane.points[row], [slope(0, row), slope(1, row)]]).collect(),
            ));
            sketch.legend.push(Swatch::Arrow(Ink::Text).key("uphill"));
        }
    }
}

impl Sketch {
    /// Shows the rows that a slope was fitted to, and sets all others back.
    fn add_neighborhood(&mut self, fit: &Explanation, row: usize, plane: &Plane, kinds: &mut [u16]) {
        if fit.members.is_empty() {
            return;
        }
        kinds.iter_mut().for_each(|kind| *kind |= FAINT);
        fit.members.iter().for_each(|member| kinds[member.row] &= !FAINT);
        for simplex in fit.simplices.iter().take(MOST_DISCS) {
            let corners: Vec<_> = simplex.iter().map(|&row| plane.points[row]).collect();
            self.layers.push(Layer::Simplex(corners));
        }
        let places: Vec<_> =
            fit.members.iter().map(|member| member.row).chain([row]).map(|row| plane.points[row]).collect();
        self.lens = Some([0, 1].map(|axis| Span::of_axis(&places, axis)));
        // Equal weights on many rows say nothing that the rows' standing out doesn't.
        let are_equal = fit.members.len() > FEW_DISCS
            && fit.members.iter().all(|member| member.weight == fit.members[0].weight);
        if fit.members.len() <= MOST_DISCS && !are_equal {
            self.legend.push(Swatch::Disc.key("weight in the fit"));
            self.layers.push(Layer::Discs(
                fit.members.iter().map(|member| (plane.points[member.row], member.weight)).collect(),
            ));
        }
    }
}

/// The stretches of an axis where the conditions on its column hold.
fn spans(conditions: &[Condition], axis: &Axis) -> Vec<Span> {
    let tests = || {
        conditions.iter().filter(|condition| condition.column == axis.name).map(|condition| &condition.test)
    };
    let Scale::Labels(labels) = &axis.scale else {
        // The rows of a whole number are spread around it, so a region ends halfway to the next.
        let edge = |limit: f64| if axis.scale == Scale::Count { limit.floor() + 0.5 } else { limit };
        return vec![tests().fold(Span::ALL, |span, test| match *test {
            Test::AtMost(limit) => Span { high: span.high.min(edge(limit)), ..span },
            Test::Above(limit) => Span { low: span.low.max(edge(limit)), ..span },
            Test::In(_) => span,
        })];
    };
    let mut spans: Vec<Span> = Vec::new();
    for (code, label) in labels.iter().enumerate() {
        if tests().all(|test| matches!(test, Test::In(wanted) if wanted.contains(label))) {
            let low = spans
                .pop_if(|last| last.high == code as f64 - 0.5)
                .map_or(code as f64 - 0.5, |last| last.low);
            spans.push(Span { low, high: code as f64 + 0.5 });
        }
    }
    spans
}
