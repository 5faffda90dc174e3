//! Reads a number as people write it: `-1.5e3`, `1.234,5`, `($1,200)`, `12 %`, `3 kg`.

use super::Decimal;
use super::cell::{Clue, plain};

#[derive(Debug, PartialEq)]
pub struct Number<'a> {
    pub value: f64,
    pub clue: Clue<Decimal>,
    /// A currency, a unit, or "%". A percentage's value is already a fraction.
    pub unit: &'a str,
}

impl Number<'_> {
    pub fn plain(value: f64) -> Self {
        Self { value, clue: Clue::None, unit: "" }
    }

    /// A bare number is in any unit, but among percentages a bare 30 could be 30% or 3000%.
    #[inline]
    pub fn is_in(&self, unit: &str) -> bool {
        if self.unit.is_empty() { unit != "%" || self.value == 0.0 } else { self.unit == unit }
    }
}

const CURRENCY_SIGNS: [char; 14] = ['$', '€', '£', '¥', '₹', '₩', '₽', '₺', '₪', '₫', '฿', '₴', '₦', '￥'];
const CURRENCY_CODES: [&str; 12] =
    ["USD", "EUR", "GBP", "CHF", "JPY", "CAD", "AUD", "CNY", "INR", "SEK", "kr", "Rs"];

pub fn is_currency(unit: &str) -> bool {
    // "R$" and "US$" count too.
    let sign = unit.strip_suffix(CURRENCY_SIGNS);
    sign.is_some_and(|letters| letters.len() <= 2 && letters.bytes().all(|byte| byte.is_ascii_uppercase()))
        || CURRENCY_CODES.contains(&unit)
}

/// `decimal` matters only to a number such as `1,234`.
pub fn parse(text: &str, decimal: Decimal) -> Option<Number<'_>> {
    parse_short(text.as_bytes(), decimal, 0).or_else(|| parse_any(text, decimal))
}

/// The commonest form, quickly: a sign, up to 15 digits and one mark. The digits and the power of ten are
/// then exact, so their quotient is correctly rounded. The mark is moved left by `shift` places, up to 2.
#[inline(always)]
pub fn parse_short(text: &[u8], decimal: Decimal, shift: usize) -> Option<Number<'static>> {
    const POWERS: [f64; 17] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16];
    // Signs are as good as random, so a branch on them would often be mispredicted.
    let minus = u8::from(*text.first()? == b'-');
    let body = &text[usize::from(minus)..];
    if body.is_empty() || body.len() > 15 {
        return None;
    }
    let (digits, at) = append_digits(0, body);
    let signed = |digits: i64| f64::from_bits((digits as f64).to_bits() | (u64::from(minus) << 63));
    let (mark, fraction) = match &body[at..] {
        [] => return Some(Number::plain(signed(digits) / POWERS[shift])),
        [mark @ (b'.' | b','), fraction @ ..] => (mark_of(*mark), fraction),
        _ => return None,
    };
    let (digits, places) = append_digits(digits, fraction);
    if places == 0 || places < fraction.len() {
        return None;
    }
    let clue = if may_group(&body[..at], places) { Clue::Ambiguous(mark) } else { Clue::Shows(mark) };
    let groups = clue == Clue::Ambiguous(mark) && mark != decimal;
    Some(Number { value: signed(digits) / POWERS[shift + if groups { 0 } else { places }], clue, unit: "" })
}

/// Appends the digits that `text` begins with to `number`, and says how many there were.
#[inline]
fn append_digits(number: i64, text: &[u8]) -> (i64, usize) {
    let digits = text.iter().map(|byte| byte.wrapping_sub(b'0')).take_while(|&digit| digit < 10);
    digits.fold((number, 0), |(number, count), digit| (10 * number + i64::from(digit), count + 1))
}

fn mark_of(byte: u8) -> Decimal {
    if byte == b',' { Decimal::Comma } else { Decimal::Point }
}

/// Whether a lone mark between these digits and so many more could be setting off thousands.
#[inline]
fn may_group(before: &[u8], places: usize) -> bool {
    places == 3 && (1..=3).contains(&before.len()) && before[0] != b'0'
}

fn parse_any(text: &str, decimal: Decimal) -> Option<Number<'_>> {
    // A date has such a mark inside it, and would take long to fail otherwise.
    if let [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'-', _, ..]
    | [b'0'..=b'9', b'/', ..]
    | [b'0'..=b'9', b'0'..=b'9', b'/' | b':', ..] = text.as_bytes()
        && text.len() >= 8
    {
        return None;
    }
    if let Ok(value) = text.parse::<f64>()
        && !text.starts_with('+')
    {
        let clue = if text.contains('.') { Clue::Shows(Decimal::Point) } else { Clue::None };
        return (!value.is_nan()).then_some(Number { value, clue, unit: "" });
    }
    // Most sums of money and percentages are a short number beside one sign.
    let money =
        text.strip_prefix(CURRENCY_SIGNS).map(|digits| (digits, &text[..text.len() - digits.len()], 0));
    if let Some((digits, unit, shift)) = money.or_else(|| Some((text.strip_suffix('%')?, "%", 2)))
        && let Some(number) = parse_short(digits.as_bytes(), decimal, shift)
    {
        return Some(Number { unit, ..number });
    }
    let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let text = bracketed.unwrap_or(text);
    let is_digit = |c| plain(c).is_ascii_digit();
    let start = text.find(|c| is_digit(c) || matches!(plain(c), '.' | ','))?;
    let end = text.trim_end_matches(|c| !is_digit(c)).len();
    let (minus_before, currency) = without_sign(&text[..start]);
    let (minus_after, unit) = without_sign(text.get(end..).filter(|_| start < end)?);
    let minuses = u8::from(bracketed.is_some()) + u8::from(minus_before) + u8::from(minus_after);
    let is_unit =
        |unit: &str| unit.len() <= 12 && unit.chars().all(|c| c.is_alphabetic() || "°%％‰℃℉/²³·".contains(c));
    // "3+" means three or more.
    if minuses > 1 || text.ends_with('+') {
        return None;
    }
    let unit = match (currency, unit) {
        ("", "％") | ("%", "") => "%",
        ("", unit) if is_unit(unit) || is_currency(unit) => unit,
        (currency, "") if is_currency(currency) => currency,
        _ => return None,
    };
    let mut room = [0; 64];
    let mut length = 0;
    for character in text[start..end].chars() {
        *room.get_mut(length)? = u8::try_from(plain(character)).ok()?;
        length += 1;
    }
    let (value, clue) = parse_digits(&room[..length], decimal, if unit == "%" { -2 } else { 0 })?;
    Some(Number { value: if minuses == 1 { -value } else { value }, clue, unit })
}

/// Whether there is a minus at either end, and what else there is.
fn without_sign(affix: &str) -> (bool, &str) {
    let affix = affix.trim();
    let without = |sign| {
        let is_sign = |c| plain(c) == sign;
        affix.strip_prefix(is_sign).or_else(|| affix.strip_suffix(is_sign)).map(str::trim)
    };
    without('-').map_or_else(|| (false, without('+').unwrap_or(affix)), |rest| (true, rest))
}

/// Reads digits with their marks and exponent, times ten to the power of `shift`.
fn parse_digits(text: &[u8], decimal: Decimal, shift: i32) -> Option<(f64, Clue<Decimal>)> {
    let (text, exponent) = match text.iter().position(|byte| byte.eq_ignore_ascii_case(&b'e')) {
        Some(at) => (&text[..at], Some(str::from_utf8(&text[at + 1..]).ok()?.parse::<i16>().ok()?)),
        None => (text, None),
    };
    let other = |mark| if mark == b',' { Decimal::Point } else { Decimal::Comma };
    let (whole, fraction, clue) = match text.iter().rposition(|byte| b".,".contains(byte)) {
        None => (text, &[][..], Clue::None),
        Some(at) => {
            let (before, mark, after) = (&text[..at], text[at], &text[at + 1..]);
            let is_lone = before.iter().all(u8::is_ascii_digit) && exponent.is_none();
            if before.contains(&mark) {
                (text, &[][..], Clue::Shows(other(mark)))
            } else if !(is_lone && may_group(before, after.len())) {
                (before, after, Clue::Shows(mark_of(mark)))
            } else if mark_of(mark) == decimal {
                (before, after, Clue::Ambiguous(decimal))
            } else {
                (text, &[][..], Clue::Ambiguous(mark_of(mark)))
            }
        }
    };
    if !is_well_grouped(whole) || !fraction.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let mut digits = String::with_capacity(text.len() + 8);
    digits.extend(
        whole.iter().chain(fraction).filter(|byte| byte.is_ascii_digit()).map(|&byte| char::from(byte)),
    );
    let power = i32::from(exponent.unwrap_or(0)) + shift - fraction.len() as i32;
    digits.push('e');
    digits += &power.to_string();
    Some((digits.parse().ok()?, clue))
}

/// Allows `1234567`, `1,234,567` and India's `12,34,567`, with one kind of mark.
fn is_well_grouped(whole: &[u8]) -> bool {
    let Some(&mark) = whole.iter().find(|byte| !byte.is_ascii_digit()) else { return true };
    let mut lengths = whole.split(|&byte| byte == mark).map(<[u8]>::len);
    b".,' ".contains(&mark)
        && whole.iter().all(|&byte| byte == mark || byte.is_ascii_digit())
        && matches!((lengths.next(), lengths.next_back()), (Some(1..=3), Some(3)))
        && lengths.all(|length| length == 3 || (length == 2 && mark == b','))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_write_them() {
        let cases = [
            ("-12.5", -12.5, ""),
            ("+3", 3.0, ""),
            (".5", 0.5, ""),
            ("1.5E-3", 0.0015, ""),
            ("1,5E+03", 1500.0, ""),
            ("0.1234567890123456789", 0.123_456_789_012_345_68, ""),
            ("0,125", 0.125, ""),
            ("1,234.5", 1234.5, ""),
            ("1.234,5", 1234.5, ""),
            ("1.234.567", 1_234_567.0, ""),
            ("12,34,567", 1_234_567.0, ""),
            ("1\u{a0}234,5", 1234.5, ""),
            ("1’234.5", 1234.5, ""),
            ("−4", -4.0, ""),
            ("4.5-", -4.5, ""),
            ("１２．５", 12.5, ""),
            ("($1,200.00)", -1200.0, "$"),
            ("-$5", -5.0, "$"),
            ("R$ -5", -5.0, "R$"),
            ("5,50 €", 5.5, "€"),
            ("7.1%", 0.071, "%"),
            ("3 kg", 3.0, "kg"),
            ("-inf", f64::NEG_INFINITY, ""),
        ];
        for (text, value, unit) in cases {
            for decimal in [Decimal::Point, Decimal::Comma] {
                let read = parse(text, decimal).map(|number| (number.value, number.unit));
                assert_eq!(read, Some((value, unit)), "{text}");
            }
        }
    }

    #[test]
    fn a_lone_mark_before_three_digits_follows_the_convention() {
        for (text, with_point, with_comma) in [("1,234", 1234.0, 1.234), ("$1.250", 1.25, 1250.0)] {
            assert_eq!(parse(text, Decimal::Point).unwrap().value, with_point);
            assert_eq!(parse(text, Decimal::Comma).unwrap().value, with_comma);
        }
    }

    #[test]
    fn other_texts_are_not_numbers() {
        for text in
            ["", "-", ".", "1.2.3", "1,2,3", "10-20", "3+", "<5", "A1", "about 5", "1/2", "--1", "nan", "1 2"]
        {
            assert_eq!(parse(text, Decimal::Point), None, "{text}");
        }
    }
}
