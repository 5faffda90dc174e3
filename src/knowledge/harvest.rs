//! Repeats a search and gathers what recurs, and runs the whole loop: search, harvest, search again.
//!
//! Invariant: every run holds out the same rows, and no test score has a say in what is carried on.

use super::leg::Leg;
use super::{
    Error, Front, LearnOptions, RankOptions, Ranking, Recurrence, add_new, check_count, is_used, learn, uses,
};
use crate::crew::Crew;
use crate::search::{self, ClassFront, Direction, Findings, Knowledge, Member, Rows, SearchOptions};
use crate::table::Table;
use serde::{Deserialize, Serialize};

/// The budgets of a harvest and of the whole loop, if they state none.
const HARVEST_SECONDS: f64 = 5.0;
const REFINE_SECONDS: f64 = 8.0;
/// The share of the loop's budget that its last search gets.
const LAST_SHARE: f64 = 0.4;
/// More terms than this thin out the attention that each gets.
const MOST_TERMS: usize = 6;
/// Fitting noise doesn't cut the error to this share.
const FAR_BETTER: f64 = 0.8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HarvestOptions {
    /// Its budget is shared between the runs.
    pub search: SearchOptions,
    pub runs: usize,
}

impl Default for HarvestOptions {
    fn default() -> Self {
        Self { search: SearchOptions::default(), runs: 5 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Harvest {
    pub ranking: Ranking,
    /// The inputs that the suggested formulas do as well without.
    pub unused: Vec<String>,
    /// For the next search: what was known, the recurring terms, the best formulas, and no unused input.
    pub knowledge: Knowledge,
    pub evaluations: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RefineOptions {
    /// Its budget is that of the whole loop.
    pub search: SearchOptions,
    pub runs: usize,
    /// How many harvests come before the last search.
    pub rounds: usize,
    /// Starts by learning the directions that hold everywhere.
    pub learn_directions: bool,
}

impl Default for RefineOptions {
    fn default() -> Self {
        let HarvestOptions { search, runs } = HarvestOptions::default();
        Self { search, runs, rounds: 1, learn_directions: false }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refined {
    /// Of the last search.
    pub findings: Findings,
    /// The last harvest, whose knowledge that search had.
    pub harvest: Harvest,
}

pub async fn harvest(crew: Crew<'_>, table: &Table, options: &HarvestOptions) -> Result<Harvest, Error> {
    let &HarvestOptions { ref search, runs } = options;
    check_count("runs", runs, 2, 50)?;
    let rows = Rows::new(table, search, crew).await?;
    let (found, evaluations) = repeat(crew, table, search, runs).await?;

    let mut knowledge = search.knowledge.clone();
    let is_unused = |name: &String| !is_used(&knowledge, name) && !is_needed(name, &found);
    let mut unused: Vec<_> = rows.inputs.iter().map(|column| column.name.clone()).filter(is_unused).collect();
    if unused.len() == rows.inputs.len() {
        // Runs that found nothing are no reason to give up on every input.
        unused.clear();
    }
    let texts = |class: &ClassFront| class.front.iter().map(|member| member.text.clone()).collect();
    let fronts =
        found.iter().flatten().map(|class| Front { formulas: texts(class), suggested: class.suggested });
    let fronts: Vec<_> = fronts.collect();
    let mut ranking = RankOptions { fronts }.rank_on(crew, &rows.inputs, &rows.train).await?;
    for column in &rows.inputs {
        if ranking.inputs.iter().all(|input| input.text != column.name) {
            ranking.inputs.push(Recurrence { text: column.name.clone(), size: 1, ..Recurrence::default() });
        }
    }

    let recurring = ranking.terms.iter().filter(|term| term.suggested > 0 && term.fronts > 1);
    let is_usable = |text: &String| !unused.iter().any(|name| uses(text, name));
    add_new(&mut knowledge.terms, recurring.map(|term| term.text.clone()).filter(is_usable).take(MOST_TERMS));
    add_new(&mut knowledge.formulas, best_of(&found).filter(is_usable));
    knowledge.drop_inputs(&unused);
    Ok(Harvest { ranking, unused, knowledge, evaluations })
}

/// Each run's fronts by class, and the evaluations of all.
async fn repeat(
    crew: Crew<'_>,
    table: &Table,
    search: &SearchOptions,
    runs: usize,
) -> Result<(Vec<Vec<ClassFront>>, u64), Error> {
    let (mut found, mut evaluations) = (Vec::new(), 0);
    for run in 0..runs {
        let share = 1.0 / runs as f64;
        let leg = Leg::new(crew, "Repeating the search", run as f64 * share..(run + 1) as f64 * share);
        let options = part_of(search, HARVEST_SECONDS, share, run);
        let findings = search::find_formulas(table, &options, leg.crew(), &|_| {}).await?;
        evaluations += findings.evaluations;
        let Findings { by_class, front, suggested, baseline, .. } = findings;
        found.push(match by_class {
            Some(classes) => classes.into_values().collect(),
            None => vec![ClassFront { front, suggested, baseline }],
        });
    }
    Ok((found, evaluations))
}

/// Whether, for some class, half of the runs suggest a formula with the input, or one does far better with
/// it than any does without. `runs` holds each run's fronts by class.
fn is_needed(input: &str, runs: &[Vec<ClassFront>]) -> bool {
    (0..runs[0].len()).any(|class| {
        let (with, without): (Vec<_>, Vec<_>) =
            suggested(runs, class).partition(|member| uses(&member.text, input));
        let least_error =
            |members: &[&Member]| members.iter().map(|it| 1.0 - it.train_score).fold(f64::INFINITY, f64::min);
        with.len() >= without.len() || least_error(&with) < FAR_BETTER * least_error(&without)
    })
}

/// The suggested formulas, but for those that another run beat without a larger formula.
fn best_of(runs: &[Vec<ClassFront>]) -> impl Iterator<Item = String> {
    (0..runs[0].len()).flat_map(move |class| {
        let is_beaten = move |member: &Member| {
            suggested(runs, class)
                .any(|other| other.cost <= member.cost && other.train_score > member.train_score)
        };
        suggested(runs, class).filter(move |member| !is_beaten(member)).map(|member| member.text.clone())
    })
}

fn suggested(runs: &[Vec<ClassFront>], class: usize) -> impl Iterator<Item = &Member> {
    runs.iter().filter_map(move |run| run[class].front.get(run[class].suggested))
}

impl Knowledge {
    /// Keeps the search from some inputs. A direction that the user stated for one of them stays.
    pub fn drop_inputs(&mut self, inputs: &[String]) {
        for input in inputs {
            if !self.directions.contains_key(input) || self.observed.contains(input) {
                self.directions.insert(input.clone(), Direction::Steady);
                add_new(&mut self.observed, [input.clone()]);
            }
        }
    }
}

/// Searches, harvests, and searches again with the harvest.
pub async fn refine(crew: Crew<'_>, table: &Table, options: &RefineOptions) -> Result<Refined, Error> {
    let &RefineOptions { runs, rounds, learn_directions, .. } = options;
    check_count("rounds", rounds, 1, 20)?;
    let mut search = options.search.clone();
    if learn_directions {
        let options = LearnOptions { search: search.clone(), ..LearnOptions::default() };
        search.knowledge = learn(crew, table, &options).await?.knowledge;
    }
    let (share, mut last, mut evaluations) = ((1.0 - LAST_SHARE) / rounds as f64, Harvest::default(), 0);
    for round in 0..rounds {
        let leg =
            Leg::new(crew, "Searching and harvesting", round as f64 * share..(round + 1) as f64 * share);
        let options = HarvestOptions { search: part_of(&search, REFINE_SECONDS, share, round * runs), runs };
        last = harvest(leg.crew(), table, &options).await?;
        search.knowledge = last.knowledge.clone();
        evaluations += last.evaluations;
    }
    let leg = Leg::new(crew, "Searching again", 1.0 - LAST_SHARE..1.0);
    let options = part_of(&search, REFINE_SECONDS, LAST_SHARE, rounds * runs);
    let findings = super::search(table, &options, leg.crew(), &|_| {}).await?;
    Ok(Refined { findings, harvest: Harvest { evaluations, ..last } })
}

/// A search with a share of the budget, and a seed of its own.
fn part_of(whole: &SearchOptions, default_seconds: f64, share: f64, run: usize) -> SearchOptions {
    let seconds = whole.seconds.or(whole.evaluations.is_none().then_some(default_seconds));
    SearchOptions {
        seconds: seconds.map(|seconds| seconds * share),
        evaluations: whole.evaluations.map(|count| (count as f64 * share).ceil() as u64),
        seed: whole.seed.wrapping_add(run as u64),
        ..whole.clone()
    }
}
