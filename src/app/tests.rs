//! Whole sequences of events.

use super::lesson::{Error, Lesson, Place, Span, spans};
use super::*;
use crate::search::{Findings, Member};
use crate::table::{Column, Table, read};

fn table() -> Table {
    let column = |name: &str| Column::number(name, vec![0.5, 2.25, 1.75]);
    Table::new(vec![column("x"), column("y"), column("z")]).unwrap()
}

fn own_work(job: Job) -> Event {
    let settings = Settings { source: Source::Own("mine".into()), job, ..Settings::default() };
    Event::Opened(Box::new(Work::new(settings, View::default(), Some(Shared::new(table())))))
}

fn set(state: &mut State, change: impl FnOnce(&mut Settings)) -> Vec<Effect> {
    let mut settings = state.settings.clone();
    change(&mut settings);
    update(state, Event::SettingsChanged(Box::new(settings)))
}

fn ticket(effects: &[Effect]) -> Ticket {
    match effects.last() {
        Some(
            Effect::Load(ticket, _) | Effect::FindDirections(ticket, ..) | Effect::FindFormulas(ticket, ..),
        ) => *ticket,
        _ => panic!("nothing was started: {effects:?}"),
    }
}

fn found(text: &str) -> Findings {
    Findings { front: vec![Member { text: text.into(), ..Member::default() }], ..Findings::default() }
}

fn hear(state: &mut State, ticket: Ticket, news: News<Findings>) {
    assert_eq!(update(state, Event::Formulas(ticket, Box::new(news))), []);
}

/// A state whose search has ended with the formula `x`.
fn searched() -> State {
    let mut state = State::default();
    let first = ticket(&update(&mut state, own_work(Job::Formulas)));
    hear(&mut state, first, News::Done(found("x")));
    state
}

#[test]
fn an_example_is_loaded_and_then_answered() {
    let mut state = State::default();
    let load = ticket(&update(&mut state, Event::Opened(Box::new(EXAMPLES[0].work()))));
    let effects = update(&mut state, Event::TableLoaded(load, Ok(table())));
    assert!(matches!(effects[..], [Effect::FindDirections(..)]));
    assert_eq!(state.settings.target, "z", "a target that the table lacks gives way to its last column");
}

#[test]
fn a_late_table_never_replaces_a_newer_one() {
    let mut state = State::default();
    let load = ticket(&update(&mut state, Event::Opened(Box::new(EXAMPLES[0].work()))));
    update(&mut state, own_work(Job::Directions));
    let mine = state.table.clone();
    assert_eq!(update(&mut state, Event::TableLoaded(load, Ok(table()))), []);
    assert_eq!(state.table, mine);
}

#[test]
fn a_late_result_never_appears_under_newer_data_or_settings() {
    let changes: [fn(&mut State) -> Vec<Effect>; 4] = [
        |state| set(state, |settings| settings.choose_target("x".into())),
        |state| update(state, own_work(Job::Formulas)),
        |state| update(state, Event::TableEdited(Source::Painted, Shared::new(table()))),
        |state| update(state, Event::Commanded(Command::Run)),
    ];
    for change in changes {
        let mut state = State::default();
        let old = ticket(&update(&mut state, own_work(Job::Formulas)));
        hear(&mut state, old, News::Partial(found("x")));
        let effects = change(&mut state);
        assert_eq!(effects[0], Effect::Tell(Job::Formulas, Command::Stop));
        hear(&mut state, old, News::Done(found("x")));
        assert_eq!((state.formula(), state.status()), (None, &Status::Running));
        hear(&mut state, ticket(&effects), News::Done(found("y")));
        assert_eq!(state.formula(), Some("y"));
    }
}

#[test]
fn a_change_recomputes_only_the_job_that_it_affects() {
    let mut state = searched();
    assert_eq!(set(&mut state, |settings| settings.directions.rules = false), []);
    assert!(matches!(
        set(&mut state, |settings| settings.job = Job::Directions)[..],
        [Effect::FindDirections(..)]
    ));
    assert_eq!(set(&mut state, |settings| settings.job = Job::Formulas), []);
    assert_eq!(state.formula(), Some("x"));
}

#[test]
fn undo_brings_back_a_result_without_recomputing_it() {
    let mut state = searched();
    set(&mut state, |settings| settings.search.seed = 7);
    assert_eq!(update(&mut state, Event::Undo), [Effect::Tell(Job::Formulas, Command::Stop)]);
    assert_eq!((state.settings.search.seed, state.formula()), (1, Some("x")));
    assert!(matches!(update(&mut state, Event::Redo)[..], [Effect::FindFormulas(..)]));
    assert_eq!(state.settings.search.seed, 7);
}

#[test]
fn undo_keeps_a_bounded_number_of_steps() {
    let mut state = searched();
    for seed in 2..500 {
        set(&mut state, |settings| settings.search.seed = seed);
    }
    assert_eq!(state.past.len(), 100);

    let first = state.origin.serial;
    for opened in 1..=101 {
        update(&mut state, own_work(Job::Formulas));
        assert_eq!(state.can_return_to(first), opened <= 100);
    }
}

#[test]
fn a_step_pauses_at_the_next_result_and_stop_keeps_it() {
    let mut state = searched();
    let effects = update(&mut state, Event::Commanded(Command::Step));
    assert_eq!(effects[1], Effect::Tell(Job::Formulas, Command::Step));
    hear(&mut state, ticket(&effects[..1]), News::Partial(found("y")));
    assert_eq!(state.status(), &Status::Paused);
    update(&mut state, Event::Commanded(Command::Stop));
    assert_eq!((state.status(), state.formula()), (&Status::Stopped, Some("y")));
}

#[test]
fn continuing_starts_from_the_front_with_a_new_seed() {
    let mut state = searched();
    let effects = update(&mut state, Event::Commanded(Command::Continue));
    let [Effect::FindFormulas(_, options, _)] = &effects[..] else { panic!("{effects:?}") };
    assert_eq!((options.seed, &options.knowledge.formulas[..]), (2, &["x".to_owned()][..]));
    assert_eq!(state.formula(), Some("x"));
}

#[test]
fn the_first_target_is_neither_notes_nor_a_date() {
    let text = "dose,effect,checked,Notes\n1,2.5,2026-01-01,\n2,4,2026-01-02,redo\n3,7,2026-01-04,\n4,9,2026-01-09,ok\n5,9,,";
    let reading = crate::crew::run(1, async |crew| read(text.as_bytes(), &Default::default(), crew).await);
    let work = Work::of_own_table("lab.csv".into(), reading.unwrap(), Job::Directions);
    assert_eq!((work.settings.target.as_str(), work.settings.job), ("effect", Job::Directions));
    assert!(work.holds_dates("checked"));
}

#[test]
fn a_harvest_lasts_as_long_as_its_target_and_its_training_rows() {
    type Change = fn(&mut Settings);
    let changes: [(Change, bool); 4] = [
        (|settings| settings.search.seed = 5, true),
        (|settings| settings.search.holdout = 0.5, false),
        (|settings| settings.choose_target("x".into()), false),
        (|settings| settings.source = Source::Example("iris".into()), false),
    ];
    for (change, lasts) in changes {
        let mut state = searched();
        let harvested = Harvested { ranking: Default::default(), unused: vec!["y".into()], holdout: 0.25 };
        set(&mut state, |settings| settings.kept.harvested = Some(harvested));
        set(&mut state, change);
        assert_eq!(state.settings.harvested().is_some(), lasts);
    }
}

fn lesson(steps: &str) -> Result<Lesson, Error> {
    let steps = steps.replace('(', r#"{"title": "", "text": "","#).replace(')', "}");
    Lesson::read(Some("mine".into()), &format!(r#"{{"title": "Mine", "steps": [{steps}]}}"#))
}

#[test]
fn a_step_inherits_what_it_does_not_name() {
    let steps = r#"("example": "pendulum", "view": {"row": 3}),
        ("settings": {"directions": {"method": "tube"}}, "view": {"row": null})"#;
    let [first, second] = &lesson(steps).unwrap().steps[..] else { panic!() };
    assert_eq!((first.view.row, second.view.row), (Some(3), None));
    assert_eq!(second.settings.source, first.settings.source);
    assert_eq!(second.settings.directions.method, crate::slopes::Method::Tube);
}

#[test]
fn a_faulty_lesson_is_refused_with_its_cause() {
    for (steps, cause) in [
        ("", "no steps"),
        ("{", "isn't a lesson file"),
        (r#"("exampel": "pendulum")"#, "unknown field `exampel`"),
        (r#"("example": "pendel")"#, "\"pendel\""),
        (r#"("settings": {})"#, "Step 1 of this lesson has no data"),
        (
            r#"("example": "pendulum"), ("settings": {"search": {"sead": 2}})"#,
            "Step 2 of this lesson sets \"sead\"",
        ),
        (r#"("example": "pendulum", "view": {"row": "first"})"#, "wrong kind"),
    ] {
        let message = lesson(steps).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_template_of_any_example_is_a_lesson_that_shows_it() {
    for example in &EXAMPLES {
        let Work { settings, view, .. } = &example.work();
        let lesson = Lesson::read(None, &Lesson::template(settings, view)).unwrap();
        assert_eq!((&lesson.steps[0].settings, &lesson.steps[0].view), (settings, view));
    }
}

#[test]
fn every_listed_lesson_reads_and_each_step_has_a_link() {
    let read = |name: &str| {
        std::fs::read_to_string(format!("{}/www/lessons/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
    };
    for id in read("index.txt").split_whitespace() {
        let lesson = Lesson::read(Some(id.into()), &read(&format!("{id}.json")));
        let lesson = Shared::new(lesson.unwrap_or_else(|error| panic!("{id}: {error}")));
        for step in 0..lesson.steps.len() {
            let link = Place::new(lesson.clone(), step).link().unwrap();
            assert_eq!(Place::from_link(&format!("#{link}")), Some((id, step)));
        }
    }
}

#[test]
fn marks_in_a_step_become_spans() {
    use Span::*;
    assert_eq!(spans("a $x$, **b** $5"), [Plain("a "), Formula("x"), Plain(", "), Strong("b"), Plain(" $5")]);
}
