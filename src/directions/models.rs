//! Learns the qualitative models from the rows' signs, and words their rules.

use super::question::Question;
use super::signs::Signs;
use super::{Model, Rule, wording};
use crate::crew::Crew;
use crate::slopes::{Census, Sign};
use crate::tree::{CheckedTreeOptions, Covered, Learner, Node, Tree, Votes};

/// The models are learned from as many rows as make this many cells, of columns or of votes, within the
/// limits below.
const SAMPLE_CELLS: usize = 400_000;
const SAMPLE_ROWS: (usize, usize) = (1000, 20_000);

/// A tree and a rule list for each input, and the joint tree.
pub async fn learn(
    crew: Crew<'_>,
    question: &Question<'_>,
    signs: &Signs,
    options: CheckedTreeOptions,
) -> (Vec<(Model, Vec<Rule>)>, Option<Model>) {
    let Question { cloud, by, .. } = question;
    let columns: Vec<_> = signs.columns.iter().map(|&input| cloud.inputs[input]).collect();
    let wanted = (SAMPLE_CELLS / columns.len().max(by.len())).clamp(SAMPLE_ROWS.0, SAMPLE_ROWS.1);
    let sample = &cloud.order[..wanted.min(cloud.rows())];
    let sampled: Vec<_> = columns.iter().map(|column| column.take(sample)).collect();
    let sampled: Vec<_> = sampled.iter().collect();
    let rows = (0..cloud.table_rows()).filter(|&row| cloud.has(row)).map(|row| row as u32).collect();
    let learner = Learner::new(&columns, rows, &sampled, &question.dates, options);
    let teacher = Teacher { crew, question, signs, sample, learner };

    let tasks: Vec<_> = (0..by.len()).map(Task::Tree).collect();
    let model = |(nodes, rules)| Model { tree: Tree { nodes }, rules };
    let trees: Vec<_> = teacher.share("Growing trees", &tasks).await.into_iter().map(model).collect();

    let constant = |tree: &Model| (tree.rules.len() == 1).then(|| tree.rules[0].sign());
    let mut tasks = vec![Task::Joint(trees.iter().map(constant).collect())];
    tasks.extend((0..by.len()).map(Task::List));
    let mut learned = teacher.share("Learning rules", &tasks).await.into_iter();
    let joint = learned.next().map(model);
    (trees.into_iter().zip(learned.map(|(_, list)| list)).collect(), joint)
}

/// A model to learn. Inputs are numbered as in [`Question::by`].
enum Task {
    Tree(usize),
    List(usize),
    /// With the direction of each input that has one everywhere, which it keeps in every leaf.
    Joint(Vec<Option<Sign>>),
}

struct Teacher<'a> {
    crew: Crew<'a>,
    question: &'a Question<'a>,
    signs: &'a Signs,
    /// The rows that vote.
    sample: &'a [usize],
    learner: Learner<'a>,
}

impl Teacher<'_> {
    async fn share(&self, stage: &str, tasks: &[Task]) -> Vec<(Vec<Node>, Vec<Rule>)> {
        let learn = async |at: usize| {
            self.crew.report(stage, at as f64 / tasks.len() as f64);
            self.learn(&tasks[at]).await
        };
        self.crew.map_uneven(&tasks.iter().map(|task| self.cost(task)).collect::<Vec<_>>(), learn).await
    }

    /// Roughly how long a task takes beside the others.
    fn cost(&self, task: &Task) -> usize {
        let of_input = |matters: bool| if matters { 5 } else { 1 };
        match task {
            Task::Tree(index) | Task::List(index) => {
                of_input(self.signs.columns.contains(&self.question.by[*index]))
            }
            Task::Joint(constants) => constants.iter().map(|constant| of_input(constant.is_none())).sum(),
        }
    }

    /// A list has no nodes.
    async fn learn(&self, task: &Task) -> (Vec<Node>, Vec<Rule>) {
        let (about, constants): (Vec<_>, &[_]) = match task {
            Task::Tree(index) | Task::List(index) => (vec![*index], &[None]),
            Task::Joint(constants) => ((0..constants.len()).collect(), constants),
        };
        let open: Vec<_> =
            (0..about.len()).filter(|&at| constants[at].is_none()).map(|at| about[at]).collect();
        let scores = |row: usize, at: usize| self.signs.scores(open[at], self.sample[row]);
        let votes = Votes::new(self.sample.len(), open.len(), &scores);
        // More inputs offer more small gains.
        let price = self.signs.price(self.sample.len()) * (open.len() as f32).sqrt();
        let is_list = matches!(task, Task::List(_));
        let (Tree { nodes }, parts) = match is_list {
            true => (Tree { nodes: vec![] }, self.learner.rule_list(self.crew, &votes, price).await),
            false => self.learner.tree(self.crew, &votes, price).await,
        };
        let mut rules = Vec::new();
        for part in parts {
            let mut learned = part.labels.iter().map(|&label| Sign::ALL[label]);
            let signs = constants.iter().filter_map(|constant| constant.or_else(|| learned.next())).collect();
            rules.push(self.rule(&about, signs, part, is_list && !rules.is_empty()).await);
        }
        (nodes, rules)
    }

    async fn rule(&self, about: &[usize], mut signs: Vec<Sign>, covered: Covered, otherwise: bool) -> Rule {
        let Question { cloud, by, subject, .. } = self.question;
        let Covered { when, rows, .. } = covered;
        let (mut agreeing, mut why_unknown) = (rows.clone(), None);
        for (&index, sign) in about.iter().zip(&mut signs) {
            self.crew.breathe().await;
            let marks = &self.signs.estimates[index].marks;
            if *sign == Sign::Unknown {
                // The votes tell a sign from none. The rows' own marks say whether none is steady or unknown.
                let census = Census::of(rows.iter().map(|&row| marks[row as usize]));
                if 3 * census.signs()[Sign::Steady as usize] > 2 * rows.len() {
                    *sign = Sign::Steady;
                } else if about.len() == 1 {
                    why_unknown = Some(wording::why_unknown(&census));
                }
            }
            agreeing.retain(|&row| marks[row as usize].sign() == *sign);
        }
        let names: Vec<_> = about.iter().map(|&index| cloud.inputs[by[index]].name.as_str()).collect();
        Rule {
            text: wording::rule(subject, &when, otherwise, &names, &signs, why_unknown.as_deref()),
            notation: wording::notation(&names, &signs),
            when,
            signs,
            rows: rows.len(),
            purity: agreeing.len() as f64 / rows.len().max(1) as f64,
        }
    }
}
