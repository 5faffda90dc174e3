use crate::support::{sampled, search, with_spoiled_test_rows};
use slopewise::crew;
use slopewise::knowledge::{self, Error, Front, Harvest, HarvestOptions, RankOptions, RefineOptions};
use slopewise::search::{Direction, SearchOptions};
use slopewise::table::Table;

fn table() -> Table {
    sampled("3*a*b + sin(c)", r#"{"rows": 200, "noise": 0.2, "irrelevant": 2, "ranges": {"c": [-3, 3]}}"#)
}

fn budget(evaluations: u64) -> SearchOptions {
    SearchOptions { evaluations: Some(evaluations), ..search("{}") }
}

fn harvest(table: &Table, runs: usize, workers: usize) -> Result<Harvest, Error> {
    let options = HarvestOptions { search: budget(60_000), runs };
    crew::run(workers, async |crew| knowledge::harvest(crew, table, &options).await)
}

#[test]
fn spellings_of_a_term_count_as_one() {
    let front = |formulas: &[&str]| Front {
        formulas: formulas.iter().map(|&text| text.into()).collect(),
        suggested: 1,
    };
    let fronts = vec![
        front(&["a", "2*a*b + exp(0.5*c)"]),
        front(&["b", "b*(a/7) - exp(0.502*c)"]),
        front(&["c", "1 - b*a", "a*other"]),
    ];
    let table = table();
    let ranking =
        crew::run(1, async |crew| RankOptions { fronts: fronts.clone() }.rank(crew, &table).await.unwrap());
    let counts: Vec<_> = ranking.terms.iter().take(2).map(|term| (term.size, term.fronts)).collect();
    assert_eq!(counts, [(3, 3), (4, 2)], "{:?}", ranking.terms);
    assert!(ranking.terms.iter().all(|term| !term.text.contains("other")));
    assert_eq!((ranking.formulas, &*ranking.inputs[0].text), (7, "a"));
}

#[test]
fn a_harvest_finds_the_terms_and_the_unused_inputs() {
    let found = harvest(&table(), 3, 1).unwrap();
    assert_eq!(found.unused, ["z1", "z2"]);
    assert_eq!(found.knowledge.directions["z1"], Direction::Steady);
    assert_eq!((found.ranking.inputs.len(), found.evaluations), (5, 60_000));
    for spellings in [["a*b", "b*a"], ["sin(c)"; 2]] {
        assert!(
            found.knowledge.terms.iter().any(|term| spellings.contains(&&**term)),
            "{:?}",
            found.knowledge
        );
    }
}

#[test]
fn a_harvest_depends_on_neither_the_test_rows_nor_the_crew() {
    assert_eq!(harvest(&with_spoiled_test_rows(&table()), 3, 2).unwrap(), harvest(&table(), 3, 1).unwrap());
}

#[test]
fn one_run_is_too_few_to_recur() {
    assert_eq!(
        harvest(&table(), 1, 1).unwrap_err().to_string(),
        "\"runs\" must be from 2 to 50, but it is 1."
    );
}

#[test]
fn the_loop_ends_on_the_law_without_the_unused_inputs() {
    let options = RefineOptions { search: budget(150_000), runs: 3, rounds: 2, learn_directions: true };
    let table = table();
    let found = crew::run(1, async |crew| knowledge::refine(crew, &table, &options).await.unwrap()).findings;
    assert_eq!(found.inputs, ["a", "b", "c"]);
    assert!(found.front[found.suggested].text.contains("sin(c)"), "{:?}", found.front[found.suggested].text);
}

#[test]
fn a_harvest_covers_every_class() {
    let table = Table::from_csv(include_str!("../../www/data/iris.csv")).unwrap();
    let target = table.columns()[4].name.clone();
    let options = HarvestOptions { search: SearchOptions { target, ..budget(20_000) }, runs: 2 };
    let found = crew::run(1, async |crew| knowledge::harvest(crew, &table, &options).await.unwrap());
    assert_eq!(found.ranking.fronts, 6);
}
