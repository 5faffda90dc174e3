//! Learns an ordered list of rules with CN2 (Clark and Niblett, 1989): a beam search finds the best rule,
//! its rows are set aside, and the search repeats.
//!
//! Rules are ranked by the m-estimate. CN2's significance test assumes independent rows, so in its place
//! each rule and condition must pay a price, as a tree's splits do.

use super::cut::Cut;
use super::subset::Subset;
use super::votes::{Tally, Votes, highest};
use super::{Condition, Covered, Learner};
use crate::crew::Crew;
use crate::table::{Column, order::sorted_by};

const BEAM_WIDTH: usize = 3;
const MOST_CONDITIONS: usize = 4;
const MOST_RULES: usize = 16;
/// The search ends once this many rules in a row have failed to improve the list.
const PATIENCE: usize = 4;
const MOST_ROWS: usize = 5000;
/// The m-estimate's imagined rows, as a share of those not yet covered. More of them favor broader rules.
const IMAGINED_SHARE: f32 = 0.1;

/// Cuts, each with the side that the rule takes.
type Complex = Vec<(Cut, bool)>;

impl Learner<'_> {
    /// Learns a list for one question, and says what each rule covers among all the rows. The last rule
    /// has no conditions.
    pub async fn rule_list(&self, crew: Crew<'_>, votes: &Votes, price: f32) -> Vec<Covered> {
        let sample = self.sample.filter(&|row| (row as usize) < MOST_ROWS);
        let price = price * sample.rows().len() as f32 / self.sample.rows().len() as f32;
        let mut list = Vec::new();
        let mut uncovered = sample.clone();
        // What the rules so far are worth, and the best that the list has been with its length then.
        let (mut earned, mut best) = (0.0, (votes.tally(sample.rows()).score(), 0));
        while list.len() < MOST_RULES.min(best.1 + PATIENCE) && votes.headroom(uncovered.rows()) > price {
            let Some(complex) = self.best_complex(crew, &uncovered, votes).await else { break };
            earned += self.take_worth(&complex, &mut uncovered.rows().to_vec(), votes, price);
            uncovered = uncovered.filter(&|row| !meets(&complex, sample.columns, row));
            list.push(complex);
            let worth = earned + votes.tally(uncovered.rows()).score();
            if worth > best.0 {
                best = (worth, list.len());
            }
        }
        list.truncate(best.1);
        let mut list = self.prune(crew, list, sample.rows(), votes, price).await;
        list.push(Vec::new());

        let mut covered = Vec::new();
        let (mut rows, mut sampled) = (self.rows.clone(), self.sample.rows().to_vec());
        for complex in list {
            crew.breathe().await;
            let complex: Complex = complex.into_iter().map(|(cut, side)| (cut.shortened(), side)).collect();
            let when = complex.iter().map(|(cut, side)| cut.condition(self, *side, &rows)).collect();
            let labels = votes.tally(&take_meeting(&complex, sample.columns, &mut sampled)).labels();
            let rows = take_meeting(&complex, self.columns, &mut rows);
            covered.push(Covered { when: Condition::tightest(when), labels, rows });
        }
        covered
    }

    async fn best_complex(&self, crew: Crew<'_>, uncovered: &Subset<'_>, votes: &Votes) -> Option<Complex> {
        let imagined = IMAGINED_SHARE * uncovered.rows().len() as f32;
        let quality = |sums, rows: usize| highest(sums) / (rows as f32 + imagined);
        let mut best: Option<(f32, Complex)> = None;
        let mut beam = vec![(Complex::new(), uncovered.clone())];
        for _ in 0..MOST_CONDITIONS.min(self.options.max_depth) {
            let mut offers = Vec::new();
            for (parent, (_, subset)) in beam.iter().enumerate() {
                let all = votes.tally(subset.rows());
                let of_left = |left: &Tally| quality(left.sums[0], left.rows);
                let of_right = |left: &Tally| quality(all.sums[0] - left.sums[0], all.rows - left.rows);
                for column in 0..subset.columns.len() {
                    for (left_side, merit) in [(true, &of_left as &dyn Fn(&Tally) -> f32), (false, &of_right)]
                    {
                        let found = subset.best_cut(column, votes, self.options.min_leaf_rows, merit);
                        offers.extend(found.map(|(quality, cut)| (quality, parent, (cut, left_side))));
                    }
                    crew.breathe().await;
                }
            }
            offers = sorted_by(offers, |&(quality, ..)| -f64::from(quality));
            offers.truncate(BEAM_WIDTH);
            let Some(&(top, ..)) = offers.first() else { break };
            if best.as_ref().is_some_and(|(quality, _)| top <= *quality) {
                break;
            }
            let narrowed = offers.into_iter().map(|(_, parent, (cut, left_side))| {
                let (complex, subset) = &beam[parent];
                let subset = subset.side(&cut, left_side);
                (complex.iter().cloned().chain([(cut, left_side)]).collect(), subset)
            });
            beam = narrowed.collect();
            best = Some((top, beam[0].0.clone()));
        }
        best.map(|(_, complex)| complex)
    }

    /// Takes out the rows that meet a rule, and returns their score less the rule's price.
    fn take_worth(&self, complex: &Complex, rows: &mut Vec<u32>, votes: &Votes, price: f32) -> f32 {
        let score = votes.tally(&take_meeting(complex, self.sample.columns, rows)).score();
        score - price * (1 + complex.len()) as f32 / 2.0
    }

    /// Drops each rule and condition that costs more than it adds, the last first.
    async fn prune(
        &self,
        crew: Crew<'_>,
        mut list: Vec<Complex>,
        rows: &[u32],
        votes: &Votes,
        price: f32,
    ) -> Vec<Complex> {
        let worth = |list: &[Complex]| {
            let mut rest = rows.to_vec();
            let earned: f32 =
                list.iter().map(|complex| self.take_worth(complex, &mut rest, votes, price)).sum();
            earned + votes.tally(&rest).score()
        };
        let mut current = worth(&list);
        for rule in (0..list.len()).rev() {
            // The index past the last condition stands for the whole rule.
            for condition in (0..=list[rule].len()).rev() {
                crew.breathe().await;
                let mut shorter = list.clone();
                let whole = condition == list[rule].len();
                if whole {
                    shorter.remove(rule);
                } else if list[rule].len() > 1 {
                    shorter[rule].remove(condition);
                }
                let worth = worth(&shorter);
                if worth > current {
                    (current, list) = (worth, shorter);
                    if whole {
                        break;
                    }
                }
            }
        }
        list
    }
}

fn meets(complex: &Complex, columns: &[&Column], row: u32) -> bool {
    complex.iter().all(|(cut, left_side)| cut.goes_left(columns, row) == *left_side)
}

/// Takes out the rows that meet a rule.
fn take_meeting(complex: &Complex, columns: &[&Column], rows: &mut Vec<u32>) -> Vec<u32> {
    if complex.is_empty() {
        return std::mem::take(rows);
    }
    rows.extract_if(.., |&mut row| meets(complex, columns, row)).collect()
}
