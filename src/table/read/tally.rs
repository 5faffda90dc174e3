//! Counts what a column's cells hold, and judges from that what the column holds.

use super::cell::{Cell, Clue};
use super::{DateOrder, Decimal};

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Numbers { unit: String },
    Dates,
    Labels,
}

/// A column with no more different numbers than this may be a set of codes.
const FEW: usize = 12;
/// With this many good cells to each bad one, the bad ones are slips even among codes.
const GOOD_TO_A_SLIP: usize = 19;
/// A convention is the column's if it has more than this many cells to each of the other's.
const MAJORITY: usize = 4;

#[derive(Default)]
pub struct Tally {
    texts: usize,
    dates: usize,
    plain_numbers: usize,
    units: Vec<(String, usize)>,
    /// Up to one more than [`FEW`].
    distinct: Vec<f64>,
    /// Whether there is a number such as `950`, beside which `1.200` may well be a larger one.
    pub has_bare_hundreds: bool,
    pub decimal: Clues<Decimal>,
    pub date_order: Clues<DateOrder>,
}

/// What the cells show of which of two conventions they follow. The default one is counted first.
#[derive(Default)]
pub struct Clues<Convention> {
    shown: [usize; 2],
    /// The line and text of the first cell that can be read both ways, by what it looks like.
    pub ambiguous: [Option<(usize, String)>; 2],
    convention: std::marker::PhantomData<Convention>,
}

pub trait Convention: Copy + PartialEq {
    const BOTH: [Self; 2];
}

impl Convention for Decimal {
    const BOTH: [Self; 2] = [Self::Point, Self::Comma];
}

impl Convention for DateOrder {
    const BOTH: [Self; 2] = [Self::DayFirst, Self::MonthFirst];
}

impl<C: Convention> Clues<C> {
    #[inline]
    fn add(&mut self, clue: Clue<C>, times: usize, place: impl FnOnce() -> (usize, String)) {
        let index = |convention| usize::from(convention != C::BOTH[0]);
        match clue {
            Clue::None => {}
            Clue::Shows(convention) => self.shown[index(convention)] += times,
            Clue::Ambiguous(convention) => drop(self.ambiguous[index(convention)].get_or_insert_with(place)),
        }
    }

    /// The convention of nearly all the cells that show one.
    pub fn shown(&self) -> Option<C> {
        (0..2).find(|&one| self.shown[one] > MAJORITY * self.shown[1 - one]).map(|one| C::BOTH[one])
    }

    pub fn shows_both(&self) -> bool {
        self.shown.iter().all(|&times| times > 0)
    }
}

impl Tally {
    /// `place` gives the cell's line and text.
    #[inline(always)]
    pub fn add(&mut self, cell: &Cell, times: usize, place: impl FnOnce() -> (usize, String)) {
        match cell {
            Cell::Missing => {}
            Cell::Text => self.texts += times,
            Cell::Date(date) => {
                self.dates += times;
                self.date_order.add(date.clue, times, place);
            }
            Cell::Number(number) => {
                self.decimal.add(number.clue, times, place);
                self.has_bare_hundreds |=
                    number.clue == Clue::None && (100.0..1000.0).contains(&number.value);
                if self.distinct.len() <= FEW && !self.distinct.contains(&number.value) {
                    self.distinct.push(number.value);
                }
                if number.unit.is_empty() {
                    self.plain_numbers += times;
                } else {
                    self.add_unit(number.unit, times);
                }
            }
        }
    }

    fn add_unit(&mut self, unit: &str, times: usize) {
        let has_room = self.units.len() < FEW;
        match self.units.iter_mut().find(|(known, _)| known == unit) {
            Some((_, count)) => *count += times,
            None if has_room => self.units.push((unit.into(), times)),
            None => self.texts += times,
        }
    }

    /// Whether most cells are dates, and if not, the unit of the numbers. Also gives how many cells fit.
    fn likeliest_values(&self) -> (Content, usize) {
        let commonest = self.units.iter().max_by_key(|(_, count)| *count);
        let (unit, with_unit) = match commonest {
            // A sum of money needn't have its sign every time, but one "12abc" among numbers is a slip.
            Some((unit, count)) if *count > self.plain_numbers || super::number::is_currency(unit) => {
                (unit.clone(), *count)
            }
            _ => (String::new(), 0),
        };
        let numbers = self.plain_numbers + with_unit;
        if self.dates > numbers { (Content::Dates, self.dates) } else { (Content::Numbers { unit }, numbers) }
    }

    pub fn is_mostly_text(&self, rows: usize) -> bool {
        2 * self.texts > rows
    }

    /// What the column holds if it must be numeric.
    pub fn values(&self) -> Content {
        self.likeliest_values().0
    }

    pub fn content(&self) -> Content {
        let (values, good) = self.likeliest_values();
        let with_units: usize = self.units.iter().map(|(_, count)| count).sum();
        let bad = self.texts + self.dates + self.plain_numbers + with_units - good;
        // Among a few codes, as in "0, 1, 2, 3+", a text that recurs is one more code.
        let is_varied = self.distinct.len() > FEW || values == Content::Dates;
        let are_rare = bad == 1 || good >= GOOD_TO_A_SLIP * bad;
        let are_few_for_the_codes = bad <= 3 && self.distinct.len() >= 2 * bad;
        let bad_are_slips = is_varied || are_rare || are_few_for_the_codes;
        if bad == 0 || (good > bad && bad_are_slips) { values } else { Content::Labels }
    }
}
