//! What the learners learn from: each row's score for each of four labels, on one or more questions.
//!
//! A plain label is a score of 1 for itself and less for the others. Scores also let a row vote weakly,
//! or abstain.

use wide::f32x4;

pub struct Votes {
    questions: usize,
    /// Row by row.
    scores: Vec<f32x4>,
}

impl Votes {
    pub fn new(rows: usize, questions: usize, score: impl Fn(usize, usize) -> [f32; 4]) -> Self {
        let scores = (0..rows * questions).map(|at| score(at / questions, at % questions).into()).collect();
        Self { questions, scores }
    }

    pub(super) fn of(&self, row: u32) -> &[f32x4] {
        &self.scores[row as usize * self.questions..][..self.questions]
    }

    pub(super) fn tally(&self, rows: &[u32]) -> Tally {
        let mut tally = Tally { sums: vec![f32x4::ZERO; self.questions], rows: 0 };
        rows.iter().for_each(|&row| tally.add(self.of(row)));
        tally
    }

    /// The most that the rows could gain by each having its own labels.
    pub(super) fn headroom(&self, rows: &[u32]) -> f32 {
        let own: f32 = rows.iter().flat_map(|&row| self.of(row)).map(|&scores| highest(scores)).sum();
        own - self.tally(rows).score()
    }

    /// The spread of the scores, which is the most that cuts could explain.
    pub(super) fn impurity(&self, rows: &[u32]) -> f32 {
        let squares: f32 = rows.iter().flat_map(|&row| self.of(row)).map(|&scores| square(scores)).sum();
        squares - self.tally(rows).sums.into_iter().map(square).sum::<f32>() / rows.len() as f32
    }
}

/// The summed votes of some rows.
#[derive(Clone)]
pub(super) struct Tally {
    pub sums: Vec<f32x4>,
    pub rows: usize,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, scores: &[f32x4]) {
        self.sums.iter_mut().zip(scores).for_each(|(sum, &score)| *sum += score);
        self.rows += 1;
    }

    /// The winning label for each question. The last label wins a tie.
    pub fn labels(&self) -> Vec<usize> {
        let winner = |&sums: &f32x4| sums.to_array().iter().rposition(|&sum| sum == highest(sums));
        self.sums.iter().map(|sums| winner(sums).expect("scores are finite")).collect()
    }

    /// What the rows score when all have the winning labels.
    pub fn score(&self) -> f32 {
        self.sums.iter().map(|&sums| highest(sums)).sum()
    }

    /// How much of the spread in the scores of `all` is explained by setting these rows apart. On plain
    /// labels this is the Gini gain.
    #[inline]
    pub fn separation(&self, all: &Self) -> f32 {
        let share = self.rows as f32 / all.rows as f32;
        let excess = self.sums.iter().zip(&all.sums).map(|(&part, &whole)| square(part - whole * share));
        excess.sum::<f32>() / (self.rows as f32 * (1.0 - share))
    }
}

#[inline]
pub(super) fn highest(scores: f32x4) -> f32 {
    let [a, b, c, d] = scores.to_array();
    a.max(b).max(c.max(d))
}

#[inline]
fn square(scores: f32x4) -> f32 {
    let [a, b, c, d] = (scores * scores).to_array();
    (a + b) + (c + d)
}
