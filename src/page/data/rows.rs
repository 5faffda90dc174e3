//! The rows of the table. Only those in view exist on the page, so a million cost no more than twenty.

use crate::ui::{Field, live};
use crate::{App, Derived};
use leptos::{html::Div, prelude::*};
use slopewise::app::Work;
use slopewise::table::wording::{grouped, shortened};
use slopewise::table::{Column, Values, date_text, number_text};
use std::ops::Range;

const ROWS_IN_VIEW: usize = 12;
const PIXELS_A_ROW: usize = 28;
/// Browsers can't scroll much further. Past this, a row takes less scrolling.
const MOST_PIXELS: usize = 8_000_000;

pub fn grid(app: App, shown: Derived<Range<usize>>) -> AnyView {
    let table = app.select(|state| (state.table.clone(), state.view.row));
    let rows = Derived::new(move |_| table.read().0.as_ref().map_or(0, |table| table.rows()));
    let last_top = move || rows.get().saturating_sub(ROWS_IN_VIEW);
    let travel = move || (last_top() * PIXELS_A_ROW).min(MOST_PIXELS);
    let scroller = NodeRef::<Div>::new();
    let top = RwSignal::new(0);
    let extent = |element: &web_sys::HtmlDivElement| {
        f64::from(element.scroll_height() - element.client_height()).max(1.0)
    };
    let scrolled = move |event| {
        let element: web_sys::HtmlDivElement = event_target(&event);
        top.set((f64::from(element.scroll_top()) / extent(&element) * last_top() as f64).round() as usize);
    };
    let go_to = move |row: usize| {
        if let Some(element) = scroller.get_untracked() {
            let share = row.saturating_sub(2) as f64 / untrack(last_top).max(1) as f64;
            element.set_scroll_top((share.min(1.0) * extent(&element)).round() as i32);
        }
    };
    scroller.on_load(move |_| {
        request_animation_frame(move || app.peek(|state| state.view.row).into_iter().for_each(go_to))
    });
    let body = move || {
        table.track();
        let (top, shown) = (top.get().min(last_top()), shown.get());
        app.peek(|state| window_of(app, state, top, shown))
    };
    let row_field = move || {
        Field::new("Go to row").class("inline go-to").optional(
            1.0..=rows.get() as f64,
            true,
            move || table.read().1.map(|row| row as f64 + 1.0),
            move |number| {
                let row = number.map(|number| number as usize - 1);
                app.look(|view| view.choose_row(row));
                row.into_iter().for_each(go_to);
            },
        )
    };
    view! {
        <div class="grid" node_ref=scroller tabindex="0" role="group" aria-label="Rows" on:scroll=scrolled>
            <table aria-rowcount=move || rows.get() + 1>{live(body)}</table>
            <div style:height=move || format!("{}px", travel())></div>
        </div>
        {live(row_field)}
    }
    .into_any()
}

fn window_of(app: App, work: &Work, top: usize, shown: Range<usize>) -> AnyView {
    let Some(table) = &work.table else { return ().into_any() };
    let columns = table.columns().get(shown).unwrap_or_default();
    let heading =
        |column: &Column| view! { <th scope="col" title=column.name.clone()>{column.name.clone()}</th> };
    let line = |row: usize| {
        view! {
            <tr aria-rowindex=row + 2 class:chosen=work.view.row == Some(row) on:click=move |_| app.look(|view| view.choose_row(Some(row)))>
                <th scope="row">{grouped(row + 1)}</th>
                {columns.iter().map(|column| cell(work, column, row)).collect::<Vec<_>>()}
            </tr>
        }
    };
    view! {
        <thead><tr aria-rowindex="1"><th scope="col">"Row"</th>{columns.iter().map(heading).collect::<Vec<_>>()}</tr></thead>
        <tbody>{(top..table.rows().min(top + ROWS_IN_VIEW)).map(line).collect::<Vec<_>>()}</tbody>
    }
    .into_any()
}

fn cell(work: &Work, column: &Column, row: usize) -> AnyView {
    let (class, text) = match &column.values {
        Values::Number(values) if values[row].is_nan() => {
            let mut bad_cells = work.origin.remarks.iter().flat_map(|remarks| &remarks.bad_cells);
            let bad = bad_cells.find(|cell| cell.row == row && cell.column == column.name);
            bad.map_or(("missing", "missing".into()), |cell| ("bad", format!("⚠ {}", cell.text)))
        }
        Values::Number(values) if work.holds_dates(&column.name) => ("", date_text(values[row])),
        // Ten digits hide the noise that arithmetic leaves in the last few.
        Values::Number(values) => {
            ("", number_text(format!("{:.9e}", values[row]).parse().unwrap_or(values[row])))
        }
        Values::Category { labels, codes } => labels
            .get(codes[row] as usize)
            .map_or(("missing", "missing".into()), |label| ("", shortened(label))),
    };
    view! { <td class=class title=text.clone()>{text.clone()}</td> }.into_any()
}
