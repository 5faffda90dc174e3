use super::*;
use crate::app::{EXAMPLES, Event, Job, Run, Source, State, update};
use crate::knowledge::{Item, ItemKind};
use crate::search::{self, Findings, SearchOptions};
use crate::table::Remarks;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

const PROJECTS: [&str; 2] = [
    include_str!("../../../tests/fixtures/format-1-table.slopewise"),
    include_str!("../../../tests/fixtures/format-1-function.slopewise"),
];
const LINK: &str = include_str!("../../../tests/fixtures/format-1-link.txt");
const HOSTILE: &str = "<img src=x onerror=\"alert(1)\">";

fn find(work: &Work) -> Findings {
    let (table, options) = (work.table.as_ref().unwrap(), work.settings.search_options());
    crate::crew::run(1, async |crew| search::find_formulas(table, &options, crew, &|_| {}).await.unwrap())
}

/// A table of the user's, searched for a time and not for a number of evaluations.
fn searched() -> Work {
    let x: Vec<_> = (0..40).map(|row| f64::from(row * 7 % 40) / 8.0).collect();
    let y = x.iter().enumerate().map(|(row, x)| x * x + (row % 5) as f64).collect();
    let table = Table::new(vec![Column::number(HOSTILE, x), Column::number("y", y)]).unwrap();
    let mut work = Work::of_own_table("mine.csv".into(), table.into(), Job::Formulas);
    work.settings.search.evaluations = Some(5000);
    let found = Shared::new(find(&work));
    work.settings.search = SearchOptions { evaluations: None, seconds: Some(1.0), ..work.settings.search };
    work.formulas = Run::finished(work.settings.search_options(), found);
    work.origin.remarks = Some(Shared::new(Remarks { notes: vec![HOSTILE.into()], ..Remarks::default() }));
    work
}

/// Whether `whole` has every value of `part`. It may have fields that were added since.
fn holds(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(whole), Value::Object(part)) => {
            part.iter().all(|(key, part)| whole.get(key).is_some_and(|whole| holds(whole, part)))
        }
        (Value::Array(whole), Value::Array(part)) => {
            whole.len() == part.len() && whole.iter().zip(part).all(|(whole, part)| holds(whole, part))
        }
        _ => whole == part,
    }
}

#[test]
fn every_stored_format_opens_whole() {
    for project in PROJECTS {
        let again = write(&read(project.as_bytes()).unwrap(), Contents::ALL);
        assert_eq!(again.lines().count(), project.lines().count());
        for (again, stored) in again.lines().zip(project.lines()) {
            let mut stored: Value = serde_json::from_str(stored).unwrap();
            stored.as_object_mut().unwrap().remove("directions");
            assert!(
                holds(&serde_json::from_str(again).unwrap(), &stored),
                "{again}\nlacks some of\n{stored}"
            );
        }
    }
    let (linked, filed) = (link::read(LINK.trim()).unwrap().unwrap(), read(PROJECTS[0].as_bytes()).unwrap());
    assert_eq!(linked.table.unwrap().to_csv(), filed.table.unwrap().to_csv());
    assert_eq!(
        (linked.view, linked.settings.search.knowledge),
        (filed.view, filed.settings.search.knowledge)
    );
}

#[test]
fn results_come_back_even_with_undefined_scores() {
    let mut work = searched();
    let mut found = Findings::clone(work.formulas.output.as_ref().unwrap());
    found.baseline.train_score = f64::NAN;
    work.formulas.output = Some(Shared::new(found.clone()));
    let opened = read(write(&work, Contents::ALL).as_bytes()).unwrap();
    assert_eq!(format!("{:?}", opened.formulas.output.as_deref().unwrap()), format!("{found:?}"));
    assert_eq!(update(&mut State::default(), Event::Opened(Box::new(opened))), []);
}

#[test]
fn a_link_replays_the_run_and_leaves_the_remarks_behind() {
    let work = searched();
    let opened = link::read(&link::write(&work).unwrap()).unwrap().unwrap();
    assert_eq!(find(&opened).front, work.formulas.output.unwrap().front);
    assert_eq!(opened.origin.remarks, None);
}

#[test]
fn a_link_to_an_example_is_short() {
    for example in &EXAMPLES {
        let fragment = link::write(&example.work()).unwrap();
        assert!(fragment.len() < 1000, "{fragment}");
        assert_eq!(link::read(&fragment), Some(Ok(example.work())));
    }
}

#[test]
fn damaged_and_newer_projects_are_refused() {
    let whole = PROJECTS[0];
    let cases = [
        ("x,y\n1,2".into(), "isn't a Slopewise project"),
        (whole.replace("\"version\":1", "\"version\":2"), "newer"),
        (whole[..100].into(), "damaged"),
        (whole[..whole.len() - 5].into(), "damaged"),
        (whole.lines().take(2).collect::<Vec<_>>().join("\n"), "cut short"),
        (whole.replace("\"checksum\":", "\"checksum\":1,\"was\":"), "damaged"),
        (whole.replace("\"suggested\":", "\"suggested\":99"), "damaged"),
        (whole.replace("\"labels\":[", "\"labels\":[],\"was\":["), "damaged"),
    ];
    for (project, cause) in cases {
        let message = read(project.as_bytes()).map(drop).expect_err(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn damaged_and_oversized_links_are_refused() {
    use base64::Engine;
    let bomb = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; 6_000_000], 6);
    let bomb = format!("work={}", base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(bomb));
    assert_eq!(link::read(&bomb), Some(Err(Error::TooLargeForLink)));
    assert_eq!(link::read(&LINK[..LINK.len() / 2]), Some(Err(Error::DamagedLink)));
    assert_eq!(link::read("#lesson=pendulum"), None);
    let noise = (0..30_000).map(|row| libm::sin(f64::from(row))).collect();
    let large = Work::of_own_table(
        "large".into(),
        Table::new(vec![Column::number("x", noise)]).unwrap().into(),
        Job::Formulas,
    );
    assert_eq!(link::write(&large), Err(Error::TooLargeForLink));
}

#[test]
fn a_report_has_the_findings_and_keeps_text_as_text() {
    let mut work = searched();
    work.settings.source = Source::Own(HOSTILE.into());
    work.settings.keep(Item::new(ItemKind::Note, format!("Mind {HOSTILE}")));
    let plots = vec![(HOSTILE.into(), "data:image/png;base64,AAAA".into())];
    work.view.formula = Some(format!("sqrt(`{HOSTILE}`)"));
    let member = Some(work.front().0[0].clone());
    let page = report::write(&work, &report::Extras { plots, member, ..Default::default() });
    assert!(
        page.contains("<li>Mind &lt;img") && page.contains("Root mean square error") && page.contains('√')
    );
    assert_eq!(page.matches("<img").count(), 1);
    assert!(page.contains("<mi>&lt;img src=x onerror=&quot;") && !page.contains("onerror=\""));
    assert!(page.contains("(suggested)") && page.contains("<td>seed</td><td>1</td>"));
}

fn any_work() -> impl Strategy<Value = Work> {
    let cell = (prop::num::f64::ANY, prop::option::of("\\PC{0,3}|\n"));
    let rows = prop_oneof![9 => 0..20_usize, 1 => Just(2001)]
        .prop_flat_map(move |rows| prop::collection::vec(cell.clone(), rows));
    (rows, ".{0,8}", any::<u32>(), 0.0..0.9).prop_map(|(rows, name, seed, holdout)| {
        let numbers = Column::number(&name, rows.iter().map(|row| row.0).collect());
        let labels = Column::category(format!("{name}\n"), rows.iter().map(|row| row.1.as_deref()));
        let mut work = Work::of_own_table(
            name.clone(),
            Table::new(vec![numbers, labels]).unwrap().into(),
            Job::Directions,
        );
        work.settings.search = SearchOptions { seed: seed.into(), holdout, ..SearchOptions::default() };
        (work.view.formula, work.origin.remarks) = (Some(name), None);
        work
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn projects_and_links_read_back_the_same(work in any_work()) {
        let filed = read(write(&work, Contents::ALL).as_bytes());
        let linked = link::read(&link::write(&work).unwrap()).unwrap();
        for opened in [filed, linked] {
            // Debug text lets NaN equal itself.
            prop_assert_eq!(format!("{:?}", opened.unwrap()), format!("{work:?}"));
        }
    }
}
