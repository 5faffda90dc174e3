//! Decides how each column is to be read, from what its own cells and the other columns show.

use super::tally::{Clues, Content, Convention, Tally};
use super::{Answer, Choice, DateOrder, Decimal, Question, ReadOptions, date, number};
use crate::table::wording::shortened;
use crate::table::{Kind, write::number_text};

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub content: Content,
    pub decimal: Decimal,
    pub date_order: DateOrder,
}

impl Plan {
    pub fn of(content: Content) -> Self {
        Self { content, decimal: Decimal::default(), date_order: DateOrder::default() }
    }

    /// Whether cells with this tally come out the same by either plan.
    pub fn reads_like(&self, other: &Self, tally: &Tally) -> bool {
        let is_sure =
            |ambiguous: &[Option<_>; 2]| self.content == Content::Labels || ambiguous == &[None, None];
        self.content == other.content
            && (self.decimal == other.decimal || is_sure(&tally.decimal.ambiguous))
            && (self.date_order == other.date_order || is_sure(&tally.date_order.ambiguous))
    }
}

/// Gives a plan for each column, and the first question on which one of them had to guess.
pub fn decide(
    names: &[String],
    tallies: &[&Tally],
    options: &ReadOptions,
    separator: Option<u8>,
) -> (Vec<Plan>, Option<Question>) {
    let contents: Vec<_> = (names.iter().zip(tallies))
        .map(|(name, tally)| match options.kinds.get(name) {
            Some(Kind::Category) => Content::Labels,
            Some(Kind::Number) => tally.values(),
            None => tally.content(),
        })
        .collect();
    let numeric = || tallies.iter().zip(&contents).filter(|(_, content)| **content != Content::Labels);
    let file_decimal = agreed(numeric().map(|(tally, _)| &tally.decimal));
    let file_order = agreed(numeric().map(|(tally, _)| &tally.date_order));
    let mut question = None;
    let mut plans = Vec::new();
    for ((name, tally), content) in names.iter().zip(tallies).zip(contents) {
        let mut plan = Plan::of(content);
        match plan.content {
            Content::Numbers { .. } => {
                let known = tally.decimal.shown().or(options.decimal);
                let decimal = known.or_else(|| likely_decimal(tally, file_decimal, separator));
                plan.decimal = decimal.unwrap_or_default();
                let [point, comma] = &tally.decimal.ambiguous;
                if let (None, Some(place)) = (decimal, comma.as_ref().or(point.as_ref())) {
                    question.get_or_insert_with(|| decimal_question(name, place));
                }
            }
            Content::Dates => {
                let is_mixed = tally.date_order.shows_both();
                let shown = if is_mixed { None } else { tally.date_order.shown() };
                let order = shown.or(options.date_order).or(file_order.filter(|_| !is_mixed));
                plan.date_order = order.unwrap_or_default();
                if let (None, Some(place)) = (order, tally.date_order.ambiguous.iter().flatten().next()) {
                    question.get_or_insert_with(|| date_question(name, place));
                }
            }
            Content::Labels => {}
        }
        plans.push(plan);
    }
    (plans, question)
}

/// The convention of all the columns that show one.
fn agreed<'a, C: Convention + 'a>(columns: impl Iterator<Item = &'a Clues<C>>) -> Option<C> {
    let mut shown = columns.filter_map(Clues::shown);
    shown.next().filter(|&first| shown.all(|other| other == first))
}

/// For a column whose own cells don't tell.
fn likely_decimal(tally: &Tally, in_file: Option<Decimal>, separator: Option<u8>) -> Option<Decimal> {
    let has_commas = tally.decimal.ambiguous[1].is_some();
    match (in_file, separator) {
        // Where commas separate the cells, a stray `2,5` elsewhere isn't enough to make `1.234` a thousand.
        (Some(Decimal::Comma), Some(b',')) if !has_commas => None,
        (Some(decimal), _) => Some(decimal),
        // Semicolons are the separator of the countries that write a thousand as `1.000`.
        (None, Some(b';')) => None,
        (None, Some(b'\t') | None) if tally.has_bare_hundreds => None,
        (None, _) => (!has_commas).then_some(Decimal::Point),
    }
}

fn question(what: &str, column: &str, (line, text): &(usize, String), choices: [Choice; 2]) -> Question {
    let (column, [one, other]) = (shortened(column), &choices);
    let text = format!(
        "The {what} \"{text}\" on line {line} of column \"{column}\" is ambiguous: it can be {} or {}.",
        one.label, other.label
    );
    Question { text, choices: choices.into() }
}

fn decimal_question(column: &str, place: &(usize, String)) -> Question {
    let choice = |decimal| {
        let value = number::parse(&place.1, decimal).map_or(f64::NAN, |number| number.value);
        let reason = match (decimal, place.1.contains(',')) {
            (Decimal::Point, true) => "a comma between thousands",
            (Decimal::Point, false) => "a decimal point",
            (Decimal::Comma, true) => "a decimal comma",
            (Decimal::Comma, false) => "a point between thousands",
        };
        Choice { label: format!("{} ({reason})", number_text(value)), answer: Answer::Decimal(decimal) }
    };
    question("number", column, place, Decimal::BOTH.map(choice))
}

fn date_question(column: &str, place: &(usize, String)) -> Question {
    let choice = |order| {
        let days = date::parse(&place.1, order).map_or(f64::NAN, |date| date.days);
        let first = if order == DateOrder::DayFirst { "day" } else { "month" };
        Choice {
            label: format!("{} ({first} first)", date::date_text(days)),
            answer: Answer::DateOrder(order),
        }
    };
    question("date", column, place, DateOrder::BOTH.map(choice))
}
