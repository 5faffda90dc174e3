//! Reads a formula's text.
//!
//! ```text
//! sum     = product (("+" | "-") product)*
//! product = signed (("*" | "/") signed)*           a number may stand right before a factor: 2x
//! signed  = ("-" | "+" | "√") signed | atom raised* ("^" signed)?
//! atom    = number | name | function "(" sum ("," sum)* ")" | "(" sum ")" | "|" sum "|" | "[" name "=" label "]"
//! ```

use super::{
    ColumnError, Expr, Input, Notation, Op, Real, number_text, quoted_name,
    token::{Token, is_pi, tokens},
};
use crate::table::Table;
use std::ops::Range;

/// The most nodes in a formula that is read.
pub const LONGEST: usize = 2000;
/// The most levels of brackets, signs and powers inside one another.
pub const DEEPEST: usize = 200;
const MOST_BYTES: usize = 100_000;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{problem} (At character {} of the formula.)", .character + 1)]
pub struct ParseError {
    pub problem: Problem,
    /// The bytes at fault. It is empty where something is missing at the end.
    pub span: Range<usize>,
    character: usize,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Problem {
    #[error("The formula is empty. Type one, such as 2*x + 1.")]
    Empty,
    #[error("The formula is too long. The limit is {LONGEST} numbers, names and operators.")]
    TooLong,
    #[error("The formula is nested more than {DEEPEST} levels deep. Remove some brackets.")]
    TooDeep,
    #[error("This number is too large. The limit is about 1e308.")]
    HugeNumber,
    #[error("\"{0}\" doesn't belong here. If it is part of a column's name, put the name in backticks.")]
    Stray(String),
    #[error("This {0} is never closed. Add {1}.")]
    Unclosed(char, char),
    #[error("A number, a column or a bracket is missing here.")]
    MissingOperand,
    #[error("An operator such as * or + is missing here. A name with spaces goes in backticks.")]
    MissingOperator,
    #[error(
        "A formula has no =, < or >. For a > b, write a - b: the class is positive where that is above 0."
    )]
    Comparison,
    #[error("There is no function \"{0}\". The functions are {names}. To multiply, add *.", names = function_names())]
    UnknownFunction(String),
    #[error("{0} is a function: write {0}(x), or `{0}` for a column of that name.")]
    BareFunction(String),
    #[error("{0} takes {count}.", count = if *.1 == 1 { "one value" } else { "two values, with a comma between" })]
    WrongCount(String, usize),
    #[error("Write an indicator like this: [sex = \"male\"].")]
    BadIndicator,
    #[error("This name needs backticks: write {0}.")]
    NeedsBackticks(String),
    #[error(transparent)]
    Column(#[from] ColumnError),
}

fn function_names() -> String {
    let functions = Op::ALL.into_iter().filter(|op| op.notation() == Notation::Call);
    functions.map(Op::name).collect::<Vec<_>>().join(", ")
}

impl ParseError {
    pub(super) fn new(text: &str, span: Range<usize>, problem: Problem) -> Self {
        Self { problem, character: text[..span.start].chars().count(), span }
    }
}

/// Reads a formula without knowing which columns exist.
pub fn parse(text: &str) -> Result<Expr, ParseError> {
    read(text, None)
}

impl Expr {
    /// Reads a formula and checks that the table has its columns. A column may then be called `pi` or
    /// `min` without backticks, and `e` is Euler's number unless it is a column.
    pub fn parse_for(text: &str, table: &Table) -> Result<Self, ParseError> {
        read(text, Some(table)).map_err(|error| unquoted_name(text, table, &error.span).unwrap_or(error))
    }
}

/// The likeliest cause of an error inside the name of a column such as `mass (kg)`.
fn unquoted_name(text: &str, table: &Table, fault: &Range<usize>) -> Option<ParseError> {
    let names = table.columns().iter().map(|column| &column.name);
    let places = names.filter(|name| !name.is_empty() && quoted_name(name) != **name).flat_map(|name| {
        text.match_indices(name.as_str()).map(move |(start, _)| (start..start + name.len(), name))
    });
    let (span, name) = places
        .filter(|(span, _)| span.start <= fault.start && fault.end <= span.end && span.len() > fault.len())
        .filter(|(span, _)| !text[..span.start].ends_with('`'))
        .max_by_key(|(span, _)| span.len())?;
    Some(ParseError::new(text, span, Problem::NeedsBackticks(quoted_name(name))))
}

fn read(text: &str, table: Option<&Table>) -> Result<Expr, ParseError> {
    let whole = |problem| Err(ParseError::new(text, 0..text.len(), problem));
    if text.len() > MOST_BYTES {
        return whole(Problem::TooLong);
    }
    if text.trim().is_empty() {
        return whole(Problem::Empty);
    }
    let mut parser = Parser { text, table, tokens: tokens(text)?, next: 0, depth: 0 };
    let expr = parser.sum()?;
    match parser.peek() {
        Token::End if expr.size() > LONGEST => whole(Problem::TooLong),
        Token::End => Ok(expr),
        _ => Err(parser.unexpected()),
    }
}

struct Parser<'a> {
    text: &'a str,
    table: Option<&'a Table>,
    tokens: Vec<(Token, Range<usize>)>,
    next: usize,
    depth: usize,
}

impl Parser<'_> {
    fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    fn take(&mut self) -> Token {
        let token = self.peek().clone();
        self.next += usize::from(token != Token::End);
        token
    }

    fn eat(&mut self, symbol: char) -> bool {
        let found = *self.peek() == Token::Symbol(symbol);
        self.next += usize::from(found);
        found
    }

    fn error_at(&self, token: usize, problem: Problem) -> ParseError {
        ParseError::new(self.text, self.tokens[token].1.clone(), problem)
    }

    /// An error that covers the tokens taken since `first`.
    fn error_since(&self, first: usize, problem: Problem) -> ParseError {
        ParseError::new(self.text, self.tokens[first].1.start..self.tokens[self.next - 1].1.end, problem)
    }

    /// The error for a token that follows a complete formula.
    fn unexpected(&self) -> ParseError {
        let problem = match self.peek() {
            Token::Symbol('=') => Problem::Comparison,
            Token::Symbol(symbol @ (')' | ']' | ',')) => Problem::Stray(symbol.to_string()),
            _ => Problem::MissingOperator,
        };
        self.error_at(self.next, problem)
    }

    fn close(&mut self, opening: usize, open: char, close: char) -> Result<(), ParseError> {
        match self.peek() {
            Token::End => Err(self.error_at(opening, Problem::Unclosed(open, close))),
            _ => self.eat(close).then_some(()).ok_or_else(|| self.unexpected()),
        }
    }

    fn sum(&mut self) -> Result<Expr, ParseError> {
        let mut sum = self.product()?;
        loop {
            sum = if self.eat('+') {
                sum + self.product()?
            } else if self.eat('-') {
                sum - self.product()?
            } else {
                return Ok(sum);
            };
        }
    }

    fn product(&mut self) -> Result<Expr, ParseError> {
        let mut product = self.signed()?;
        // Readers disagree about 1/2x, so a divisor needs its operator.
        let mut divided = false;
        loop {
            if self.eat('/') {
                product = product / self.signed()?;
                divided = true;
            } else if self.eat('*') || (!divided && self.multiplies_silently()) {
                product = product * self.signed()?;
                divided = false;
            } else {
                return Ok(product);
            }
        }
    }

    fn multiplies_silently(&self) -> bool {
        matches!(
            (&self.tokens[self.next - 1].0, self.peek()),
            (Token::Number(_), Token::Word(_) | Token::Backticked(_) | Token::Symbol('(' | '[' | '√'))
                | (Token::Symbol(')'), Token::Symbol('('))
        )
    }

    fn signed(&mut self) -> Result<Expr, ParseError> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(self.error_at(self.next, Problem::TooDeep));
        }
        let expr = if self.eat('-') {
            -self.signed()?
        } else if self.eat('+') {
            self.signed()?
        } else if self.eat('√') {
            self.signed()?.sqrt()
        } else {
            self.power()?
        };
        self.depth -= 1;
        Ok(expr)
    }

    fn power(&mut self) -> Result<Expr, ParseError> {
        let mut base = self.atom()?;
        while let Token::Raised(exponent) = *self.peek() {
            self.take();
            base = base.pow(Expr::constant(exponent));
        }
        Ok(if self.eat('^') { base.pow(self.signed()?) } else { base })
    }

    fn atom(&mut self) -> Result<Expr, ParseError> {
        let first = self.next;
        match self.take() {
            Token::Number(value) => Ok(Expr::constant(value)),
            Token::Word(word) if self.eat('(') => self.call(first, &word),
            Token::Word(word) => self.word(first, word),
            Token::Backticked(name) => self.input(first, Input::number(&name)),
            Token::Symbol('(') => {
                let inner = self.sum()?;
                self.close(first, '(', ')').map(|()| inner)
            }
            Token::Symbol('|') => {
                let inner = self.sum()?;
                self.close(first, '|', '|').map(|()| inner.abs())
            }
            Token::Symbol('[') => self.indicator(first),
            Token::Label(name) => Err(self.error_at(first, Problem::NeedsBackticks(format!("`{name}`")))),
            _ => Err(self.error_at(first, Problem::MissingOperand)),
        }
    }

    fn word(&self, first: usize, word: String) -> Result<Expr, ParseError> {
        if self.table.is_none_or(|table| table.index_of(&word).is_err()) {
            if is_pi(&word) {
                return Ok(Expr::constant(std::f64::consts::PI));
            }
            if word == "e" && self.table.is_some() {
                return Ok(Expr::constant(std::f64::consts::E));
            }
            if Op::named(&word).is_some() {
                return Err(self.error_at(first, Problem::BareFunction(word)));
            }
        }
        self.input(first, Input::number(&word))
    }

    fn input(&self, first: usize, input: Input) -> Result<Expr, ParseError> {
        match self.table.map(|table| input.check(table)) {
            Some(Err(error)) => Err(self.error_since(first, error.into())),
            _ => Ok(input.into()),
        }
    }

    fn call(&mut self, first: usize, name: &str) -> Result<Expr, ParseError> {
        let op = Op::named(&name.to_lowercase())
            .ok_or_else(|| self.error_at(first, Problem::UnknownFunction(name.into())))?;
        let mut operands = vec![self.sum()?];
        while self.eat(',') {
            operands.push(self.sum()?);
        }
        self.close(first + 1, '(', ')')?;
        let takes_more = matches!(op, Op::Min | Op::Max) && operands.len() > 2;
        if operands.len() != op.arity() && !takes_more {
            return Err(self.error_since(first, Problem::WrongCount(name.into(), op.arity())));
        }
        let joined = operands.into_iter().reduce(|a, b| Expr::binary(op, a, b)).expect("one was read");
        Ok(if op.arity() == 1 { Expr::unary(op, joined) } else { joined })
    }

    fn indicator(&mut self, first: usize) -> Result<Expr, ParseError> {
        let parts = [self.take(), self.take(), self.take(), self.take()];
        let [Token::Word(column) | Token::Backticked(column), Token::Symbol('='), label, Token::Symbol(']')] =
            parts
        else {
            return Err(self.error_since(first, Problem::BadIndicator));
        };
        let label = match label {
            Token::Label(label) | Token::Word(label) => label,
            Token::Number(value) => number_text(value),
            _ => return Err(self.error_since(first, Problem::BadIndicator)),
        };
        self.input(first, Input::indicator(&column, &label))
    }
}
