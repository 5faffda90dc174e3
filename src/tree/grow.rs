//! Grows a tree greedily, then prunes it until every split has paid its price.

use super::cut::Cut;
use super::subset::{Subset, keep_higher};
use super::votes::{Tally, Votes};
use super::{Branch, Condition, Covered, Learner, Node, Tree};
use crate::crew::Crew;
use futures::{FutureExt, future::LocalBoxFuture};

/// A cut that explains less of the impurity than this may be blind to a checkerboard.
const WEAK_CUT: f32 = 0.1;
/// Looking ahead costs the square of the number of columns.
const MOST_COLUMNS_TO_LOOK_AHEAD: usize = 6;

enum Draft {
    Leaf(Vec<usize>),
    Split(Cut, Box<[Draft; 2]>),
}

impl Learner<'_> {
    /// Learns a tree, and says what each of its leaves covers among all the rows.
    pub async fn tree(&self, crew: Crew<'_>, votes: &Votes, price: f32) -> (Tree, Vec<Covered>) {
        let grower = Grower { learner: self, crew, votes, price };
        let (mut draft, _) = grower.grow(&self.sample, self.options.max_depth, None).await;
        // Purity is a good guide to the column, but once the leaves are known a threshold can do better.
        for _ in 0..2 {
            (draft, _) = grower.grow(&self.sample, self.options.max_depth, Some(draft)).await;
        }

        let columns = self.columns;
        let (mut nodes, mut leaves) = (vec![Node::Leaf(0)], Vec::new());
        let mut pending = vec![(0, draft, Vec::<Condition>::new(), self.rows.clone())];
        while let Some((node, draft, when, rows)) = pending.pop() {
            crew.breathe().await;
            match draft {
                Draft::Leaf(labels) => {
                    nodes[node] = Node::Leaf(leaves.len());
                    leaves.push(Covered { when: Condition::tightest(when), labels, rows });
                }
                Draft::Split(cut, children) => {
                    let cut = cut.shortened();
                    let branches = [0, 1].map(|side| Branch {
                        when: cut.condition(self, side == 0, &rows),
                        node: nodes.len() + side,
                    });
                    let (left, right) = rows.into_iter().partition(|&row| cut.goes_left(columns, row));
                    for ((branch, child), rows) in branches.iter().zip(*children).zip([left, right]).rev() {
                        let when = when.iter().chain([&branch.when]).cloned().collect();
                        pending.push((branch.node, child, when, rows));
                    }
                    nodes[node] = Node::Split(branches);
                    nodes.extend([Node::Leaf(0), Node::Leaf(0)]);
                }
            }
        }
        (Tree { nodes }, leaves)
    }
}

struct Grower<'a> {
    learner: &'a Learner<'a>,
    crew: Crew<'a>,
    votes: &'a Votes,
    /// What a split must add to the score.
    price: f32,
}

impl Grower<'_> {
    /// The best tree found for the rows and its score after prices. Given a draft, it keeps that shape.
    fn grow<'a>(
        &'a self,
        subset: &'a Subset<'_>,
        depth: usize,
        draft: Option<Draft>,
    ) -> LocalBoxFuture<'a, (Draft, f32)> {
        async move {
            self.crew.breathe().await;
            let tally = self.votes.tally(subset.rows());
            let leaf = (Draft::Leaf(tally.labels()), tally.score());
            if depth == 0 || self.votes.headroom(subset.rows()) <= self.price {
                return leaf;
            }
            let (cut, [left, right]) = match draft {
                Some(Draft::Leaf(_)) => return leaf,
                Some(Draft::Split(cut, children)) => {
                    (self.move_threshold(subset, &cut, &children), (*children).map(Some))
                }
                None => (self.choose_cut(subset, &tally, depth).await, [None, None]),
            };
            let Some(cut) = cut else { return leaf };
            let (left, left_score) = self.grow(&subset.side(&cut, true), depth - 1, left).await;
            let (right, right_score) = self.grow(&subset.side(&cut, false), depth - 1, right).await;
            let split_score = left_score + right_score - self.price;
            let children = [left, right];

            // A subtree that does as well on all the rows makes this cut needless.
            let alone = children.each_ref().map(|child| self.score_after_prices(child, subset));
            let better = usize::from(alone[1] > alone[0]);
            if leaf.1 >= split_score.max(alone[better]) {
                leaf
            } else if alone[better] >= split_score {
                (children.into_iter().nth(better).expect("there are two"), alone[better])
            } else {
                (Draft::Split(cut, Box::new(children)), split_score)
            }
        }
        .boxed_local()
    }

    async fn choose_cut(&self, subset: &Subset<'_>, all: &Tally, depth: usize) -> Option<Cut> {
        let (gain, greedy) = self.purest_cut(subset, all).await?;
        let columns = subset.columns.len();
        let weak = gain < WEAK_CUT * self.votes.impurity(subset.rows());
        if !weak || depth < 2 || columns > MOST_COLUMNS_TO_LOOK_AHEAD {
            return Some(greedy);
        }
        let evenness = |left: &Tally| left.rows.min(all.rows - left.rows) as f32;
        let halvings = (0..columns).filter_map(|column| self.best_cut(subset, column, self.votes, &evenness));
        let mut best = None;
        for cut in [greedy].into_iter().chain(halvings.map(|(_, cut)| cut)) {
            let mut gain = 0.0;
            for left_side in [true, false] {
                let side = subset.side(&cut, left_side);
                let tally = self.votes.tally(side.rows());
                gain += tally.separation(all) / 2.0;
                gain += self.purest_cut(&side, &tally).await.map_or(0.0, |(gain, _)| gain);
            }
            keep_higher(&mut best, Some((gain, cut)));
        }
        best.map(|(_, cut)| cut)
    }

    async fn purest_cut(&self, subset: &Subset<'_>, all: &Tally) -> Option<(f32, Cut)> {
        let mut best = None;
        for column in 0..subset.columns.len() {
            keep_higher(&mut best, self.best_cut(subset, column, self.votes, &|left| left.separation(all)));
            self.crew.breathe().await;
        }
        best
    }

    /// Sends each row, as far as a cut on the same column can, to the subtree that suits it better.
    fn move_threshold(&self, subset: &Subset<'_>, cut: &Cut, children: &[Draft; 2]) -> Option<Cut> {
        let mut advantages = vec![0.0; self.learner.sample.rows().len()];
        for &row in subset.rows() {
            advantages[row as usize] = self.row_score(&children[0], row) - self.row_score(&children[1], row);
        }
        let votes = Votes::new(advantages.len(), 1, &|row, _| [advantages[row]; 4]);
        self.best_cut(subset, cut.column, &votes, &Tally::score).map(|(_, cut)| cut)
    }

    fn best_cut(
        &self,
        subset: &Subset<'_>,
        column: usize,
        votes: &Votes,
        merit: &dyn Fn(&Tally) -> f32,
    ) -> Option<(f32, Cut)> {
        subset.best_cut(column, votes, self.learner.options.min_leaf_rows, merit)
    }

    fn score_after_prices(&self, draft: &Draft, subset: &Subset<'_>) -> f32 {
        match draft.splits() {
            0 => f32::NEG_INFINITY, // The rows' own leaf is at least as good.
            splits => {
                let score: f32 = subset.rows().iter().map(|&row| self.row_score(draft, row)).sum();
                score - splits as f32 * self.price
            }
        }
    }

    fn row_score(&self, draft: &Draft, row: u32) -> f32 {
        match draft {
            Draft::Leaf(labels) => {
                self.votes.of(row).iter().zip(labels).map(|(scores, &label)| scores.as_array()[label]).sum()
            }
            Draft::Split(cut, children) => {
                let side = usize::from(!cut.goes_left(self.learner.sample.columns, row));
                self.row_score(&children[side], row)
            }
        }
    }
}

impl Draft {
    fn splits(&self) -> usize {
        match self {
            Self::Leaf(_) => 0,
            Self::Split(_, children) => 1 + children[0].splits() + children[1].splits(),
        }
    }
}
