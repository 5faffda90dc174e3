//! Learns the qualitative models from the rows' signs.
//!
//! Nearby rows share their noise, so a hundred of them that agree are not a hundred witnesses. Two
//! things keep that noise out of the models. A row votes for a sign only as far as its own slope stands
//! clear of its error, so no number of weak signs adds up to a rule. And a split must put right more rows
//! than one neighborhood holds.

use super::question::Question;
use super::{DirectionOptions, Model, Rule, wording};
use crate::crew::Crew;
use crate::slopes::{Cloud, Doubt, Estimates, Mark, Method, Sign, auto};
use crate::tree::{CheckedTreeOptions, Covered, Learner, Votes};

/// The most cells, of columns or of votes, that the models are learned from.
const MOST_CELLS: usize = 400_000;
/// The share of the rows that a split must put right.
const SPLIT_SHARE: f32 = 0.01;
const FEWEST_ROWS_FOR_A_SPLIT: usize = 3;
/// A row starts to vote for its sign at this many standard errors, and votes fully one later.
const CONVINCING: f32 = 2.0;
/// What an unconvinced row holds against either sign. It is small so that the narrow band in which a
/// slope crosses zero isn't worth a leaf.
const RESERVATION: f32 = 0.15;
/// What "unknown" scores on a row that has a sign. It wins where under 60% of the signs agree.
const MIXED: f32 = 0.2;
/// Settles between steady and unknown, and is too small to buy a split.
const LEANING: f32 = 0.01;

/// The signs along each input asked for, in the cloud's order.
pub struct Signs {
    pub estimates: Vec<Estimates>,
    /// The strengths of the first rows' slopes, if the method knows them. See [`auto::Found`].
    strengths: Option<Vec<Vec<f32>>>,
    /// The inputs that models may split on.
    columns: Vec<usize>,
    /// About how many rows share one stroke of luck, beyond what the strengths allow for.
    shared_rows: usize,
}

impl Signs {
    pub fn weighed(found: auto::Found) -> Self {
        let columns = if found.relevant.is_empty() { vec![0] } else { found.relevant };
        let shared_rows = FEWEST_ROWS_FOR_A_SPLIT;
        Self { estimates: found.estimates, strengths: Some(found.strengths), columns, shared_rows }
    }

    pub fn plain(cloud: &Cloud, estimates: Vec<Estimates>, options: &DirectionOptions) -> Self {
        let inputs = cloud.inputs.len();
        let neighborhood = if options.method == Method::Tube { options.tube.size } else { 6 * inputs };
        let shared_rows = neighborhood.min(cloud.rows() / 10).max(FEWEST_ROWS_FOR_A_SPLIT);
        Self { estimates, strengths: None, columns: (0..inputs).collect(), shared_rows }
    }

    /// A tree and a rule list for each input, and the joint tree.
    pub async fn learn(
        &self,
        crew: Crew<'_>,
        question: &Question,
        options: CheckedTreeOptions,
    ) -> (Vec<(Model, Vec<Rule>)>, Option<Model>) {
        let count = self.estimates.len();
        let columns: Vec<_> = self.columns.iter().map(|&input| &question.cloud.inputs[input]).collect();
        let rows = (MOST_CELLS / columns.len().max(count)).clamp(1000, auto::ROWS_WITH_STRENGTHS);
        let rows = rows.min(question.cloud.rows());
        let learner = Learner::new(&columns, rows, options);
        // Putting one row right turns its score from −1 to 1.
        let price = 2.0 * (SPLIT_SHARE * rows as f32).max(self.shared_rows as f32);
        let votes = |asked: &[usize]| Votes::new(rows, asked.len(), |row, at| self.scores(asked[at], row));

        let mut mine = Vec::new();
        for index in (crew.rank()..count).step_by(crew.size()) {
            crew.report("Learning rules", index as f64 / count as f64);
            let votes = votes(&[index]);
            let (tree, leaves) = learner.tree(crew, &votes, price).await;
            let list = learner.rule_list(crew, &votes, price).await;
            let rules = |covered: Vec<Covered>, ordered: bool| {
                let rule = |(at, covered): (usize, Covered)| {
                    let signs = vec![Sign::ALL[covered.labels[0]]];
                    self.rule(question, &[index], covered, signs, ordered && at > 0)
                };
                covered.into_iter().enumerate().map(rule).collect::<Vec<_>>()
            };
            mine.push((Model { tree, rules: rules(leaves, false) }, rules(list, true)));
        }
        let mut shares: Vec<_> = crew.gather(mine).await.into_iter().map(Vec::into_iter).collect();
        let models: Vec<(Model, Vec<Rule>)> =
            (0..count).filter_map(|index| shares[index % crew.size()].next()).collect();

        // An input with one direction everywhere keeps it in every leaf of the joint tree.
        let varying: Vec<_> = (0..count).filter(|&index| models[index].0.rules.len() > 1).collect();
        let joint_price = price * (varying.len() as f32).sqrt(); // More inputs offer more small gains.
        let (tree, leaves) = learner.tree(crew, &votes(&varying), joint_price).await;
        let (all, mut rules) = ((0..count).collect::<Vec<_>>(), Vec::new());
        for leaf in leaves {
            crew.breathe().await;
            let mut signs: Vec<_> = models.iter().map(|(model, _)| model.rules[0].sign()).collect();
            varying.iter().zip(&leaf.labels).for_each(|(&index, &label)| signs[index] = Sign::ALL[label]);
            rules.push(self.rule(question, &all, leaf, signs, false));
        }
        (models, Some(Model { tree, rules }))
    }

    /// What a row gives to each label, in the order of [`Sign::ALL`].
    fn scores(&self, index: usize, row: usize) -> [f32; 4] {
        let mark = self.estimates[index].marks[row];
        let strength = match (&self.strengths, mark.sign()) {
            (Some(strengths), _) => strengths[index][row],
            (None, Sign::Rises) => f32::INFINITY,
            (None, Sign::Falls) => f32::NEG_INFINITY,
            // The tube calls steady whatever fails its test, which is no evidence of steadiness.
            (None, Sign::Steady) => return [-0.5, -0.5, 0.5, 0.0],
            (None, Sign::Unknown) => return [0.0, 0.0, 0.0, LEANING],
        };
        let conviction = (strength.abs() - CONVINCING).clamp(0.0, 1.0);
        let support = |strength: f32| match strength {
            ..0.0 => (strength / CONVINCING - RESERVATION).max(-1.0),
            _ => (strength - CONVINCING).clamp(-RESERVATION, 1.0),
        };
        match (mark, mark.doubt()) {
            (_, Some(Doubt::MissingInput | Doubt::MissingOtherInput)) => [0.0, 0.0, 0.0, LEANING],
            (Mark::STEADY, _) if strength.is_infinite() => [
                support(strength).min(0.0),
                support(-strength).min(0.0),
                2.0 * RESERVATION,
                -2.0 * RESERVATION,
            ],
            (Mark::STEADY, _) => [support(strength), support(-strength), LEANING, 0.0],
            _ => [support(strength), support(-strength), -conviction / 2.0, LEANING.max(MIXED * conviction)],
        }
    }

    fn rule(
        &self,
        question: &Question,
        about: &[usize],
        covered: Covered,
        mut signs: Vec<Sign>,
        otherwise: bool,
    ) -> Rule {
        let Covered { when, rows, .. } = covered;
        let marks = |index: usize| rows.iter().map(move |&row| self.estimates[index].marks[row as usize]);
        // The votes tell a sign from none. Whether none is steady or unknown is for the rows' own marks to say.
        for (&index, sign) in about.iter().zip(&mut signs).filter(|(_, sign)| **sign == Sign::Unknown) {
            if 3 * marks(index).filter(|&mark| mark == Mark::STEADY).count() > 2 * rows.len() {
                *sign = Sign::Steady;
            }
        }
        let agrees = |&&row: &&u32| {
            let own = |index: usize| self.estimates[index].marks[row as usize].sign();
            about.iter().zip(&signs).all(|(&index, &sign)| own(index) == sign)
        };
        let purity = rows.iter().filter(agrees).count() as f64 / rows.len().max(1) as f64;
        let name = |&index: &usize| question.cloud.inputs[question.by[index]].name.as_str();
        let names: Vec<_> = about.iter().map(name).collect();
        let why =
            (signs == [Sign::Unknown]).then(|| wording::why_unknown(&marks(about[0]).collect::<Vec<_>>()));
        Rule {
            text: wording::rule(&question.subject, &when, otherwise, &names, &signs, why.as_deref()),
            notation: wording::notation(&names, &signs),
            when,
            signs,
            rows: rows.len(),
            purity,
        }
    }
}
