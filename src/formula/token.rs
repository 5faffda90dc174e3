//! Splits a formula's text into tokens, accepting the symbols that people paste from papers and code.

use super::{Op, ParseError, Problem};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Number(f64),
    /// An exponent in raised digits, as in x².
    Raised(f64),
    Word(String),
    Backticked(String),
    Label(String),
    /// One of `+ - * / ^ ( ) [ ] , = | √`.
    Symbol(char),
    End,
}

const RAISED_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

fn starts_word(letter: char) -> bool {
    letter.is_alphabetic() || letter == '_'
}

fn continues_word(letter: char) -> bool {
    (letter.is_alphanumeric() || letter == '_') && !RAISED_DIGITS.contains(&letter)
}

pub(super) fn is_pi(word: &str) -> bool {
    matches!(word, "pi" | "π")
}

/// Whether a column's name can be written without backticks.
pub(super) fn is_plain(name: &str) -> bool {
    name.starts_with(starts_word)
        && name.chars().all(continues_word)
        && Op::named(name).is_none()
        && !is_pi(name)
}

/// Each token with its bytes in the text. The last is [`Token::End`].
pub(super) fn tokens(text: &str) -> Result<Vec<(Token, Range<usize>)>, ParseError> {
    let mut found = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let (token, length) = next_token(first, rest);
        let span = start..start + length;
        found.push((token.map_err(|problem| ParseError::new(text, span.clone(), problem))?, span));
        rest = rest[length..].trim_start();
    }
    found.push((Token::End, text.len()..text.len()));
    Ok(found)
}

fn next_token(first: char, rest: &str) -> (Result<Token, Problem>, usize) {
    let symbol = |symbol| (Ok(Token::Symbol(symbol)), first.len_utf8());
    match first {
        '*' if rest.starts_with("**") => (Ok(Token::Symbol('^')), 2),
        '=' if rest.starts_with("==") => (Ok(Token::Symbol('=')), 2),
        '+' | '-' | '*' | '/' | '^' | '(' | ')' | '[' | ']' | ',' | '=' | '|' | '√' => symbol(first),
        '−' | '–' | '—' => symbol('-'),
        '×' | '·' | '⋅' | '∗' => symbol('*'),
        '÷' | '∕' | '⁄' => symbol('/'),
        '<' | '>' | '≤' | '≥' => (Err(Problem::Comparison), first.len_utf8()),
        '`' => backticked(rest),
        '"' | '\'' => label(rest, first, first),
        '“' => label(rest, first, '”'),
        '0'..='9' | '.' => match fast_float2::parse_partial::<f64, _>(rest) {
            Ok((value, length)) if value.is_finite() => (Ok(Token::Number(value)), length),
            Ok((_, length)) => (Err(Problem::HugeNumber), length),
            Err(_) => (Err(Problem::Stray(first.into())), 1),
        },
        _ if first == '⁻' || RAISED_DIGITS.contains(&first) => raised(rest),
        _ if starts_word(first) => {
            let length = rest.find(|letter| !continues_word(letter)).unwrap_or(rest.len());
            (Ok(Token::Word(rest[..length].into())), length)
        }
        _ => (Err(Problem::Stray(first.into())), first.len_utf8()),
    }
}

fn raised(rest: &str) -> (Result<Token, Problem>, usize) {
    let digits = rest.strip_prefix('⁻').unwrap_or(rest);
    let sign = if digits.len() < rest.len() { -1.0 } else { 1.0 };
    let values = digits.chars().map_while(|letter| RAISED_DIGITS.iter().position(|&digit| digit == letter));
    let value = values.map(|digit| digit as f64).reduce(|number, digit| 10.0 * number + digit);
    let length = rest.len() - digits.trim_start_matches(RAISED_DIGITS).len();
    (value.map(|value| Token::Raised(sign * value)).ok_or(Problem::Stray("⁻".into())), length)
}

/// A backtick inside the name is doubled.
fn backticked(rest: &str) -> (Result<Token, Problem>, usize) {
    let mut end = 1;
    while let Some(offset) = rest[end..].find('`') {
        end += offset + 1;
        if !rest[end..].starts_with('`') {
            return (Ok(Token::Backticked(rest[1..end - 1].replace("``", "`"))), end);
        }
        end += 1;
    }
    (Err(Problem::Unclosed('`', '`')), rest.len())
}

/// A backslash takes the next character as it is.
fn label(rest: &str, open: char, close: char) -> (Result<Token, Problem>, usize) {
    let mut label = String::new();
    let mut letters = rest.char_indices().skip(1);
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => label.extend(letters.next().map(|(_, letter)| letter)),
            _ if letter == close => return (Ok(Token::Label(label)), at + close.len_utf8()),
            _ => label.push(letter),
        }
    }
    (Err(Problem::Unclosed(open, close)), rest.len())
}
