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
    pub fn new(rows: usize, questions: usize, score: &dyn Fn(usize, usize) -> [f32; 4]) -> Self {
        let mut scores = Vec::with_capacity(rows * questions);
        for row in 0..rows {
            scores.extend((0..questions).map(|question| f32x4::from(score(row, question))));
        }
        Self { questions, scores }
    }

    pub(super) fn of(&self, row: u32) -> &[f32x4] {
        &self.scores[row as usize * self.questions..][..self.questions]
    }

    pub(super) fn tally(&self, rows: &[u32]) -> Tally {
        let mut tally = Tally { sums: vec![f32x4::ZERO; self.questions], rows: 0 };
        self.add(rows, &mut tally);
        tally
    }

    #[inline(never)]
    pub(super) fn add(&self, rows: &[u32], tally: &mut Tally) {
        if let [sum] = &mut tally.sums[..] {
            *sum = rows.iter().fold(*sum, |sum, &row| sum + self.scores[row as usize]);
        } else {
            for &row in rows {
                tally.sums.iter_mut().zip(self.of(row)).for_each(|(sum, &score)| *sum += score);
            }
        }
        tally.rows += rows.len();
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
    pub fn join(&mut self, other: &Self) {
        self.sums.iter_mut().zip(&other.sums).for_each(|(sum, &other)| *sum += other);
        self.rows += other.rows;
    }

    /// Four for each question.
    pub fn labels_scored(&self) -> usize {
        4 * self.sums.len()
    }

    pub fn mean(&self, label: usize) -> f64 {
        f64::from(self.sums[label / 4].as_array()[label % 4]) / self.rows as f64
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
        let excess = self.sums.iter().zip(&all.sums).map(|(&part, &whole)| part - whole * share);
        total(excess.fold(f32x4::ZERO, |sum, excess| sum + excess * excess))
            / (self.rows as f32 * (1.0 - share))
    }
}

#[inline]
pub(super) fn highest(scores: f32x4) -> f32 {
    let [a, b, c, d] = scores.to_array();
    a.max(b).max(c.max(d))
}

#[inline]
fn square(scores: f32x4) -> f32 {
    total(scores * scores)
}

#[inline]
fn total(scores: f32x4) -> f32 {
    let [a, b, c, d] = scores.to_array();
    (a + b) + (c + d)
}
