//! Reads dates and times in their usual spellings, as days since 1899-12-30.
//!
//! That is how spreadsheets count, so a formula found on dates also works on the cells they came from.

use super::DateOrder;
use super::cell::{Clue, is_among};
use jiff::{SignedDuration, civil};

#[derive(Debug, PartialEq)]
pub struct Date {
    pub days: f64,
    pub clue: Clue<DateOrder>,
}

const EPOCH: civil::Date = civil::Date::constant(1899, 12, 30);
const SECONDS_A_DAY: f64 = 86_400.0;
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

#[derive(Clone, Copy)]
enum Part {
    /// One or two digits.
    Short(i8),
    Year(i16),
    Month(i8),
}

/// `order` matters only to a date such as `03/04/2026`. A time alone is a fraction of a day.
pub fn parse(text: &str, order: DateOrder) -> Option<Date> {
    if !(4..=48).contains(&text.len()) {
        return None;
    }
    let Some(colon) = text.bytes().position(|byte| byte == b':') else { return parse_day(text, order) };
    let day = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    let seconds = parse_time(&text[day.len()..])?;
    let date = match day.trim_end_matches(['T', ' ', ',']) {
        "" => Date { days: 0.0, clue: Clue::None },
        day => parse_day(day, order)?,
    };
    Some(Date { days: at_time(date.days, seconds), ..date })
}

pub fn at_time(days: f64, seconds: f64) -> f64 {
    days + seconds / SECONDS_A_DAY
}

/// `None` if there is no such day.
pub fn days_of(year: i16, month: i8, day: i8) -> Option<f64> {
    let date = civil::Date::new(year, month, day).ok()?;
    Some((date.duration_since(EPOCH).as_hours() / 24) as f64)
}

fn parse_day(text: &str, order: DateOrder) -> Option<Date> {
    use Part::{Month, Short, Year};
    let mut parts = [Short(0); 3];
    let mut count = 0;
    for word in text
        .as_bytes()
        .split(|byte| matches!(byte, b'-' | b'/' | b'.' | b' ' | b','))
        .filter(|word| !word.is_empty())
    {
        if count > 0 || name_among(word, &WEEKDAYS).is_none() {
            *parts.get_mut(count)? = parse_part(word)?;
            count += 1;
        }
    }
    let recent = |year: i8| i16::from(year) + if year < 50 { 2000 } else { 1900 };
    let days = match parts[..count] {
        [Year(y), Short(m) | Month(m), Short(d)]
        | [Short(d), Month(m), Year(y)]
        | [Month(m), Short(d), Year(y)] => days_of(y, m, d),
        [Short(d), Month(m), Short(y)] | [Month(m), Short(d), Short(y)] => days_of(recent(y), m, d),
        [Month(m), Year(y)] | [Year(y), Month(m)] => days_of(y, m, 1),
        [Year(y), Short(m)] | [Short(m), Year(y)] if text.len() == 7 => days_of(y, m, 1),
        [Short(a), Short(b), Year(y)] => return either_order(text, y, a, b, order),
        // `1.2.10` is more likely a version.
        [Short(a), Short(b), Short(y)] if text.len() == 8 || text.contains('/') => {
            return either_order(text, recent(y), a, b, order);
        }
        _ => None,
    };
    Some(Date { days: days?, clue: Clue::None })
}

fn either_order(text: &str, year: i16, first: i8, second: i8, order: DateOrder) -> Option<Date> {
    if !text.contains(['-', '/', '.']) {
        return None;
    }
    let (days, clue) = match (days_of(year, second, first), days_of(year, first, second)) {
        // Where dates are written with dots, the day comes first.
        (Some(days), _) if first == second || text.contains('.') => (days, Clue::None),
        (Some(days), Some(_)) if order == DateOrder::DayFirst => (days, Clue::Ambiguous(order)),
        (Some(_), Some(days)) => (days, Clue::Ambiguous(order)),
        (Some(days), None) => (days, Clue::Shows(DateOrder::DayFirst)),
        (None, days) => (days?, Clue::Shows(DateOrder::MonthFirst)),
    };
    Some(Date { days, clue })
}

fn parse_part(word: &[u8]) -> Option<Part> {
    let (digits, ending) = word.split_at(word.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let number = || digits.iter().fold(0, |number, digit| 10 * number + i16::from(digit - b'0'));
    match (digits.len(), ending) {
        (0, _) => name_among(word, &MONTHS).map(|month| Part::Month(month as i8 + 1)),
        (1 | 2, b"" | b"st" | b"nd" | b"rd" | b"th") => Some(Part::Short(number() as i8)),
        (4, b"") => Some(Part::Year(number())),
        _ => None,
    }
}

/// Finds a name that may be cut short, to three letters at the least.
fn name_among(word: &[u8], names: &[&str]) -> Option<usize> {
    if word.len() < 3 || word[0].is_ascii_digit() {
        return None;
    }
    let begins =
        |name: &&str| name.as_bytes().get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    names.iter().position(begins)
}

/// Seconds after midnight, in UTC if the text gives an offset.
fn parse_time(text: &str) -> Option<f64> {
    let (clock, ending) =
        text.split_at(text.bytes().take_while(|byte| matches!(byte, b'0'..=b':' | b'.')).count());
    let mut parts = clock.splitn(3, ':');
    let hour = parts.next()?.parse::<u8>().ok().filter(|&hour| hour <= 24)?;
    let minute =
        parts.next().filter(|part| part.len() == 2)?.parse::<u8>().ok().filter(|&minute| minute < 60)?;
    let second = parts.next().map_or(Ok(0.0), str::parse::<f64>).ok().filter(|&second| second < 61.0)?;
    let (hour, offset) = match ending.trim_start() {
        "" | "Z" | "UTC" | "GMT" => (hour, 0),
        half if hour <= 12 && is_among(half, &["am", "a.m."]) => (hour % 12, 0),
        half if hour <= 12 && is_among(half, &["pm", "p.m."]) => (hour % 12 + 12, 0),
        offset => (hour, parse_offset(offset)?),
    };
    Some(f64::from(60 * (60 * i32::from(hour) + i32::from(minute) - offset)) + second)
}

/// `+02`, `-0530` or `+05:30`, in minutes.
fn parse_offset(text: &str) -> Option<i32> {
    let (hours, minutes) = text.split_at_checked(3).filter(|_| text.starts_with(['+', '-']))?;
    let minutes: u8 = if minutes.is_empty() { 0 } else { minutes.trim_start_matches(':').parse().ok()? };
    let length = 60 * i32::from(hours[1..].parse::<u8>().ok()?) + i32::from(minutes);
    Some(if text.starts_with('-') { -length } else { length })
}

/// The ISO spelling, to the second or, where that isn't whole, to the millisecond.
pub fn date_text(days: f64) -> String {
    const MILLISECONDS_A_DAY: i64 = 86_400_000;
    let moment = (days * MILLISECONDS_A_DAY as f64).round() as i64;
    let (whole_days, in_day) = (moment.div_euclid(MILLISECONDS_A_DAY), moment.rem_euclid(MILLISECONDS_A_DAY));
    let (second, rest) = (in_day / 1000, in_day % 1000);
    let mut time = format!("{:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60);
    if rest > 0 {
        time += &format!(".{rest:03}");
    }
    let Ok(date) = EPOCH.checked_add(SignedDuration::from_secs(whole_days.saturating_mul(86_400))) else {
        return days.to_string();
    };
    let day = format!("{:04}-{:02}-{:02}", date.year(), date.month(), date.day());
    match (whole_days, in_day) {
        (0, _) => time,
        (_, 0) => day,
        _ => format!("{day} {time}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_give_the_same_moment() {
        let cases: [(&str, &[&str]); 5] = [
            (
                "2024-01-31",
                &[
                    "2024/1/31",
                    "31/01/2024",
                    "1/31/24",
                    "31.01.2024",
                    "31 Jan 2024",
                    "31-JAN-24",
                    "Wed, January 31st, 2024",
                ],
            ),
            ("2024-03-01", &["2024-03", "March 2024", "01.03.2024"]),
            (
                "2024-01-31 14:30:00",
                &[
                    "2024-01-31T14:30Z",
                    "1/31/2024 2:30 PM",
                    "2024-01-31T20:00:00.000+05:30",
                    "2024-01-31 09:30 -05",
                ],
            ),
            ("2024-01-31 00:00:07.250", &["2024-01-31T00:00:07.25Z"]),
            ("00:05:00", &["12:05 am", "0:05"]),
        ];
        for (iso, spellings) in cases {
            for text in spellings.iter().chain([&iso]) {
                let date = parse(text, DateOrder::MonthFirst).expect(text);
                assert_eq!(date_text(date.days), iso, "{text}");
            }
        }
    }

    #[test]
    fn days_are_counted_as_spreadsheets_count_them() {
        assert_eq!(parse("2024-01-31 12:00", DateOrder::DayFirst).unwrap().days, 45_322.5);
    }

    #[test]
    fn other_texts_are_not_dates() {
        for text in
            ["2023-02-29", "13/13/2020", "1.2.10", "March", "10-20", "3:1", "25:00", "a:b:c", "1 2 2020"]
        {
            assert_eq!(parse(text, DateOrder::DayFirst), None, "{text}");
        }
    }
}
