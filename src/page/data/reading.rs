//! The options by which the open file can be read again.

use super::intake::Intake;
use crate::Derived;
use crate::ui::{self, Field, choices, live};
use leptos::prelude::*;
use slopewise::table::{DateOrder, Decimal, ReadOptions};

pub fn sheet_picker(intake: Intake) -> AnyView {
    let remarks = intake.app.select(|state| state.origin.remarks.clone());
    let has_file = Derived::new(move |_| intake.file().is_some());
    live(move || {
        let Some(remarks) = remarks.get().filter(|remarks| remarks.sheets.len() > 1 && has_file.get()) else {
            return ().into_any();
        };
        Field::new("Sheet").class("inline").select(
            ui::named(&remarks.sheets),
            move || remarks.sheet.clone().unwrap_or_default(),
            move |sheet| intake.read_again(|options| options.sheet = Some(sheet)),
        )
    })
}

pub fn options(intake: Intake) -> AnyView {
    let get = move || intake.file().map(|file| file.options).unwrap_or_default();
    let separators = [(',', "Comma"), (';', "Semicolon"), ('\t', "Tab"), (' ', "Spaces"), ('|', "Bar")];
    let decimals = [(Decimal::Point, "Point: 1,234.5"), (Decimal::Comma, "Comma: 1.234,5")];
    let orders = [(DateOrder::DayFirst, "Day first"), (DateOrder::MonthFirst, "Month first")];
    let missing = Field::new("Spellings of missing").placeholder("NA, n/a, ? and so on").text(
        move || get().missing.unwrap_or_default().join(", "),
        move |text| {
            let spellings = text.split(',').map(|spelling| spelling.trim().to_owned()).collect();
            intake.read_again(|options| options.missing = (!text.trim().is_empty()).then_some(spellings));
        },
    );
    let case = Field::new("Labels that differ in case").select(
        choices(&[("", "Are the same"), ("apart", "Stay apart")]),
        move || if get().match_case { "apart" } else { "" }.into(),
        move |choice| intake.read_again(|options| options.match_case = !choice.is_empty()),
    );
    view! {
        <div class="reading-options">
            {option(intake, "Separator", &separators, |options| &mut options.separator)}
            {option(intake, "Header", &[(true, "Names the columns"), (false, "None")], |options| &mut options.header)}
            {option(intake, "Decimal mark", &decimals, |options| &mut options.decimal)}
            {option(intake, "Dates", &orders, |options| &mut options.date_order)}
            {missing}
            {case}
        </div>
        {ui::hint("A change reads the file again, without the columns that you have changed or added.")}
    }
    .into_any()
}

fn option<T: Copy + PartialEq + Send + Sync + 'static>(
    intake: Intake,
    label: &str,
    named: &[(T, &'static str)],
    field: fn(&mut ReadOptions) -> &mut Option<T>,
) -> AnyView {
    let names = ["Automatic"].into_iter().chain(named.iter().map(|(_, name)| *name));
    let (to_get, to_set) = (named.to_vec(), named.to_vec());
    Field::new(label).select(
        ui::named(names),
        move || {
            let chosen = intake.file().and_then(|mut file| *field(&mut file.options));
            to_get
                .iter()
                .find(|(value, _)| Some(*value) == chosen)
                .map_or("Automatic", |(_, name)| name)
                .into()
        },
        move |chosen| {
            let value = to_set.iter().find(|(_, name)| *name == chosen).map(|(value, _)| *value);
            intake.read_again(|options| *field(options) = value);
        },
    )
}
