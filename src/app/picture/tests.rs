//! Whole scenes, from a table and the workers' answers to what would be drawn.

use super::*;
use crate::app::{Event, Job, Run, Settings, Shared, Source, State, Work, update};
use crate::crew::run;
use crate::directions;
use crate::survey::Span;
use crate::table::{Column, Table};

/// A grid of 400 rows, where `height` is |x| + y, and `side` says whether x + y is positive.
fn work(job: Job, target: &str, inputs: &[&str]) -> Work {
    let column = |name, value: fn(f64, f64) -> f64| {
        Column::number(
            name,
            (0..400).map(|row| value(f64::from(row % 20) - 9.5, f64::from(row / 20) - 9.25)).collect(),
        )
    };
    let sum = column("sum", |x, y| x + y);
    let sides = sum.numbers().unwrap().iter().map(|&sum| Some(if sum > 0.0 { "over" } else { "under" }));
    let columns = vec![
        column("x", |x, _| x),
        column("y", |_, y| y),
        column("z", |x, y| (x * 7.0 + y * 3.0).rem_euclid(5.0)),
        column("height", |x, y| x.abs() + y),
        Column::category("side", sides),
    ];
    let inputs = Some(inputs.iter().map(|&name| name.into()).collect());
    let source = Source::Own("grid".into());
    let settings = Settings { source, job, target: target.into(), inputs, ..Settings::default() };
    let table = Shared::new(Table::new(columns).unwrap());
    let mut state = State::default();
    update(&mut state, Event::Opened(Work::new(settings, Default::default(), Some(table.clone())).into()));
    let mut work = state.work;
    if job == Job::Directions {
        let options = work.settings.direction_options();
        let found = run(1, async |crew| directions::find(crew, &table, &options).await.unwrap());
        work.directions = Run::finished(options, Shared::new(found));
    }
    work
}

fn stage(work: &Work) -> Stage {
    Stage::of(work, Shared::default()).unwrap()
}

/// The main scene, once the workers have answered.
fn scene(work: &Work, overlays: Vec<Overlay>) -> Scene {
    let stage = Stage::of(work, Shared::new(overlays)).unwrap();
    let (plane, table) = (stage.plane(), &stage.table);
    let answers = Answers {
        sheet: stage
            .sheet_options(&plane, None)
            .map(|options| Shared::new(run(1, async |crew| options.survey(crew, table).await.unwrap()))),
        assessment: stage
            .assess_options()
            .map(|options| Shared::new(run(1, async |crew| options.assess(crew, table).await.unwrap()))),
        explanation: stage.explain_options().map(|options| {
            Shared::new(run(1, async |crew| directions::explain(crew, table, &options).await.unwrap()))
        }),
        ..Answers::default()
    };
    stage.scene(&plane, &answers)
}

fn chart(scene: &Scene) -> &Chart {
    let Body::Chart(chart) = &scene.body else { panic!("{} is no chart", scene.title) };
    chart
}

fn rows_marked(scene: &Scene, test: fn(&Mark) -> bool) -> Vec<usize> {
    let marks = chart(scene).items().unwrap();
    (0..marks.kinds.len()).filter(|&row| test(&marks.marks[usize::from(marks.kinds[row])])).collect()
}

#[test]
fn a_leaf_lights_its_rows_and_its_region() {
    let mut work = work(Job::Directions, "height", &["x", "y"]);
    work.view.choose_leaf(Some(0));
    let scene = scene(&work, vec![]);
    assert_eq!(
        rows_marked(&scene, |mark| !mark.faint),
        (0..400).filter(|row| row % 20 < 10).collect::<Vec<_>>()
    );
    let Layer::Regions(regions) = &chart(&scene).layers[0] else { panic!("regions lie at the back") };
    let lit = &regions[0];
    assert!(lit.lit && lit.ink == Ink::Fall && lit.window[0].high.abs() < 0.5 && lit.window[1] == Span::ALL);
}

#[test]
fn a_row_lights_its_path() {
    let mut work = work(Job::Directions, "height", &["x", "y"]);
    work.view.choose_row(Some(19));
    let Body::Diagram(diagram) = stage(&work).tree_scene().body else { panic!("no diagram") };
    let lit: Vec<_> = diagram.nodes.iter().filter(|node| node.lit).map(|node| &node.label).collect();
    assert_eq!(lit, ["x", "+ rises"]);
}

#[test]
fn regions_follow_an_input_that_is_held() {
    let mut work = work(Job::Directions, "height", &["x", "y", "z"]);
    (work.view.stage.x, work.view.stage.y) = (Some("y".into()), Some("z".into()));
    for (x, ink, note) in [(-3.0, Ink::Fall, "at x = −3."), (3.0, Ink::Rise, "at x = 3.")] {
        work.view.stage.held.insert("x".into(), x);
        let scene = scene(&work, vec![]);
        let Layer::Regions(regions) = &chart(&scene).layers[0] else { panic!("regions lie at the back") };
        assert_eq!(regions.iter().map(|region| region.ink).collect::<Vec<_>>(), [ink]);
        assert!(scene.note.ends_with(note), "{}", scene.note);
    }
}

#[test]
fn misclassified_and_held_out_rows_are_marked() {
    let mut work = work(Job::Formulas, "side", &["x", "y"]);
    for (formula, wrong) in [("-x - y", 0), ("x + y", 400), ("1 - x - y", 20), ("sqrt(-x - y)", 210)] {
        work.view.formula = Some(formula.into());
        let scene = scene(&work, vec![]);
        assert_eq!(rows_marked(&scene, |mark| mark.flagged).len(), wrong, "{formula}");
        assert_eq!(rows_marked(&scene, |mark| mark.hollow).len(), 100);
    }
}

#[test]
fn the_axes_are_the_inputs_that_a_formula_uses() {
    let mut work = work(Job::Formulas, "height", &["x", "y", "z"]);
    work.view.formula = Some("z*y".into());
    assert_eq!(stage(&work).axes, [1, 2]);
    work.view.stage.x = Some("no such column".into());
    work.view.stage.y = Some("height".into());
    assert_eq!(stage(&work).axes, [1, 3]);
}

#[test]
fn overlays_ring_rows_and_point_the_way_out() {
    let mut work = work(Job::Formulas, "side", &["x", "y", "z"]);
    work.view.formula = Some("x + y".into());
    let way_out = Overlay::WayOut { row: 0, to: vec![("y".into(), 9.5), ("z".into(), 1.0)] };
    let scene = scene(&work, vec![Overlay::Rows { label: "odd".into(), rows: vec![3, 7] }, way_out]);
    assert_eq!(rows_marked(&scene, |mark| mark.flagged), [3, 7]);
    assert!(matches!(chart(&scene).layers.last(), Some(Layer::Arrow([[-9.5, -9.25], [-9.5, 9.5]], _))));
    assert!(scene.note.ends_with("The way out also changes z."));
}

#[test]
fn dates_read_as_dates_and_tied_rows_are_spread() {
    let mut work = work(Job::Formulas, "side", &["x", "y", "z"]);
    let cells = |cell: fn(i32) -> i32| (0..400).map(|row| f64::from(cell(row))).collect();
    let table = work.table.unwrap().with_column(Column::number("x", cells(|row| 46_023 + row))).unwrap();
    work.table = Some(Shared::new(table.with_column(Column::number("y", cells(|row| row % 3))).unwrap()));
    (work.settings.dates, work.view.formula) = (vec!["x".into()], Some("x + y".into()));
    let map = scene(&work, vec![]);
    assert!(map.description.contains("x from 2026-01-01 to 2027-02-04 across, and y from 0 to 2 up"));
    let rows = chart(&map).items().unwrap();
    assert!(rows.describe.as_ref().unwrap()(1).starts_with("Row 2\nx: 2026-01-02\ny: 1\n"));
    assert!(rows.points[0][1] != rows.points[3][1] && rows.points[3][1].round() == 0.0);

    work.view.stage.x = Some("z".into());
    work.view.stage.y = Some("y".into());
    assert!(scene(&work, vec![]).note.contains("at x = 2026-07-20."));
}

#[test]
fn the_input_on_show_is_one_with_a_direction() {
    assert_eq!(work(Job::Directions, "height", &["z", "x", "y"]).by().unwrap(), "x");
}

#[test]
fn every_view_of_every_job_is_titled_and_described() {
    for (job, target) in [
        (Job::Directions, "height"),
        (Job::Directions, "side"),
        (Job::Formulas, "height"),
        (Job::Formulas, "side"),
    ] {
        for inputs in [&["x"][..], &["x", "y", "z"]] {
            let mut work = work(job, target, inputs);
            (work.view.formula, work.view.row, work.view.stage.arrows) = (Some("1/x".into()), Some(5), true);
            for kind in stage(&work).kinds {
                work.view.stage.kind = kind;
                let Scene { title, description, body, .. } = scene(&work, vec![]);
                assert!(!matches!(body, Body::Blank) && !title.is_empty(), "{kind:?} of {target}");
                assert!(description.len() > 20 && !description.contains("NaN"), "{description}");
            }
        }
    }
}

#[test]
fn paint_adds_rows_near_the_brush_and_the_eraser_takes_them_away() {
    let blank = blank_painting(false);
    assert_eq!(chart(&scene(&blank, vec![])).axes[0].unpadded().high.round(), 10.0);
    let left = dab(blank.table.as_ref().unwrap(), [-5.0, 0.0], Brush::Class(0));
    let both = dab(&left, [5.0, 2.0], Brush::Class(2));
    assert_eq!(both.column("class").unwrap().label_counts(), [3, 0, 3]);
    assert_eq!(dab(&both, [5.0, 2.0], Brush::Eraser), left);
}

#[test]
fn titles_get_proper_signs_outside_names() {
    assert_eq!(trees::headline("-2*`a-b` - [c = \"x*y\"]"), "−2·`a-b` − [c = \"x*y\"]");
}
