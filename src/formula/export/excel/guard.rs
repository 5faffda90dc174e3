//! Spells one operator for a sheet so that it gives IEEE's answer at zeros and infinities.
//!
//! Invariant: a part's value is at least 1E+300 in size exactly where IEEE's is infinite, and an error
//! exactly where IEEE's is NaN. Every guard tests all its operands, so that no error is lost.

use super::MOST_CHARACTERS;
use crate::formula::export::{
    Language,
    code::{applied, bare_operands},
};
use crate::formula::{Node, Op, Precedence, number_text};

const BIG: &str = "1E+300";

/// What a node must be guarded for.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    pub infinity: bool,
    /// It is a difference so small that a sheet would round it to zero.
    pub last_digits: bool,
    /// It is a power too small for a sheet, which then gives an error in place of zero.
    pub underflow: bool,
}

#[derive(Clone)]
pub(super) struct Part {
    pub text: String,
    precedence: Precedence,
    infinite: bool,
    constant: Option<f64>,
    /// 1 or -1 at any value. A sheet has no -0, yet 1/(0·-3) must be negative.
    sign: String,
    /// The same, but right only where the value is zero. It is often much shorter.
    sign_of_zero: String,
}

impl Part {
    pub fn number(value: f64) -> Self {
        let sign = if value.is_sign_negative() { "-1" } else { "1" }.to_string();
        let (text, precedence) = (number_text(value).to_uppercase(), Node::Constant(value).precedence());
        Self { text, precedence, infinite: false, constant: Some(value), sign_of_zero: sign.clone(), sign }
    }

    pub fn cell(text: String, needs: Needs) -> Self {
        Self {
            sign: format!("IF({text}<0,-1,1)"),
            text,
            infinite: needs.infinity,
            constant: None,
            ..Self::number(1.0)
        }
    }

    pub fn flag(test: String) -> Self {
        Self { text: format!("IF({test},1,0)"), constant: None, ..Self::number(1.0) }
    }

    fn bracketed(&self, loosest: Precedence) -> String {
        if self.precedence < loosest { format!("({})", self.text) } else { self.text.clone() }
    }

    fn is_infinite(&self) -> String {
        format!("ABS({})>={BIG}", self.text)
    }
}

/// For one operand, `b` is `a` again.
pub(super) fn apply(op: Op, a: &Part, b: &Part, needs: Needs) -> Part {
    let [first, second] = bare_operands(op);
    let plain = match op {
        Op::Square if needs.underflow => format!("SUMSQ({})", a.text),
        _ => applied(op, Language::Excel, &a.bracketed(first), &b.bracketed(second)),
    };
    let exact = needs.last_digits.then(|| with_last_digits(op, a, b, &plain));
    let guarded = guarded(op, a, b, exact.as_ref().unwrap_or(&plain), needs).or(exact);
    let precedence = if guarded.is_some() { Precedence::Atom } else { Node::Apply(op).precedence() };
    let text = guarded.unwrap_or(plain);
    // A sign is cut short only once it is too long to be used.
    let [sign, sign_of_zero] =
        signs(op, a, b, &text).map(|sign| sign.chars().take(MOST_CHARACTERS + 1).collect());
    Part { text, precedence, infinite: needs.infinity, constant: None, sign, sign_of_zero }
}

/// Subtracts most of `b` from both operands first, which is exact, so that what is left doesn't look equal.
fn with_last_digits(op: Op, a: &Part, b: &Part, plain: &str) -> String {
    let (a, b, sign) = (&a.text, b.bracketed(Precedence::Atom), op.name());
    format!("IF({plain}=0,({a}{sign}{b}*0.999){sign}({b}-{b}*0.999),{plain})")
}

fn guarded(op: Op, a: &Part, b: &Part, plain: &str, needs: Needs) -> Option<String> {
    let (x, y, infinite) = (&a.text, &b.text, needs.infinity);
    let (x_is_infinite, y_is_infinite) = (a.is_infinite(), b.is_infinite());
    // Infinite with the sign of `value`, or an error if that is zero.
    let signed_big = |value: &str| format!("{BIG}/SIGN({value})");
    let is_moderate = |part: &Part| part.constant.is_some_and(|value| value != 0.0 && value.abs() < 1e8);
    Some(match op {
        Op::Add | Op::Sub if a.infinite && b.infinite => {
            let signs = format!("SIGN({x}){}SIGN({y})", op.name());
            format!("IF(AND({x_is_infinite},{y_is_infinite}),{},{plain})", signed_big(&signs))
        }
        Op::Mul if infinite || a.infinite || b.infinite => {
            let big = signed_big(&format!("SIGN({x})*SIGN({y})"));
            let finite = if is_moderate(a) || is_moderate(b) {
                plain.into()
            } else {
                format!("IFERROR({plain},{big})")
            };
            match (a.infinite, b.infinite) {
                (true, true) => format!("IF(OR({x_is_infinite},{y_is_infinite}),{big},{finite})"),
                (true, false) => format!("IF({x_is_infinite},{big},{finite})"),
                (false, true) => format!("IF({y_is_infinite},{big},{finite})"),
                (false, false) => finite,
            }
        }
        Op::Div if infinite || a.infinite || b.infinite => {
            let mut text = plain.to_string();
            if a.infinite {
                text = format!("IF({x_is_infinite},{BIG}*SIGN({x})*SIGN({y}),{text})");
            }
            if b.infinite {
                text = format!("IF({y_is_infinite},IF({x_is_infinite},NA(),0),{text})");
            }
            let big = match a.constant {
                Some(value) if value != 0.0 => product(&a.sign, BIG),
                _ => signed_big(x),
            };
            if is_moderate(b) { text } else { format!("IF({y}=0,{},{text})", product(&b.sign_of_zero, &big)) }
        }
        Op::Square if infinite => format!("IF(ABS({x})>=1E+150,{BIG},{plain})"),
        Op::Sqrt if a.infinite => format!("IF({x}>={BIG},{BIG},{plain})"),
        Op::Exp if infinite => format!("IF({x}>690.775,{BIG},{plain})"),
        Op::Log if a.infinite => format!("IF({x}=0,-{BIG},IF({x}>={BIG},{BIG},{plain}))"),
        Op::Log if infinite => format!("IF({x}=0,-{BIG},{plain})"),
        Op::Sin | Op::Cos if a.infinite => format!("IF({x_is_infinite},NA(),{plain})"),
        Op::Pow => match b.constant.filter(|_| !needs.underflow) {
            Some(power) if power > 0.0 && power.fract() == 0.0 && !infinite && !a.infinite => return None,
            _ => power(a, b),
        },
        _ => return None,
    })
}

fn power(a: &Part, b: &Part) -> String {
    let (x, y) = (&a.text, &b.text);
    let extreme = format!("IF((ABS({x})>1)=({y}>0),{BIG},0)");
    let mut size = format!("IFERROR(POWER(ABS({x}),{y}),{extreme})");
    if a.infinite {
        size = format!("IF({},{extreme},{size})", a.is_infinite());
    }
    let signed = product(&sign_of_power(&a.sign, b), &size);
    let unless_undefined = format!("IF(AND({x}<0,{x}>-{BIG},{y}<>INT({y})),NA(),{signed})");
    match b.constant {
        Some(power) if power != 0.0 && power.fract() == 0.0 => signed,
        Some(power) if power != 0.0 => unless_undefined,
        _ => format!("IF({y}=0,1+0*SIGN({x}),{unless_undefined})"),
    }
}

fn sign_of_power(sign_of_base: &str, exponent: &Part) -> String {
    let y = exponent.bracketed(Precedence::Atom);
    match exponent.constant {
        Some(power) if power.abs() % 2.0 == 1.0 => sign_of_base.into(),
        None if sign_of_base != "1" => format!("IF({y}-2*INT({y}/2)=1,{sign_of_base},1)"),
        _ => "1".into(),
    }
}

fn product(a: &str, b: &str) -> String {
    match (a, b) {
        ("1", other) | (other, "1") => other.into(),
        _ => format!("{a}*{b}"),
    }
}

/// The result's sign at any value, and where it is zero.
fn signs(op: Op, a: &Part, b: &Part, text: &str) -> [String; 2] {
    let both = |sign: String| [sign.clone(), sign];
    let from_zero = |zero: String| match zero.as_str() {
        "1" => [format!("IF({text}<0,-1,1)"), zero],
        _ => [format!("IF({text}=0,{zero},SIGN({text}))"), zero],
    };
    let is_zeroless = |part: &Part| part.constant.is_some_and(|value| value != 0.0);
    match op {
        Op::Mul if is_zeroless(a) && !b.infinite => {
            [&b.sign, &b.sign_of_zero].map(|sign| product(&a.sign, sign))
        }
        Op::Mul | Op::Div => both(product(&a.sign, &b.sign)),
        Op::Neg => [&a.sign, &a.sign_of_zero].map(|sign| product("-1", sign)),
        Op::Pow => both(sign_of_power(&a.sign, b)),
        Op::Square | Op::Exp | Op::Abs => both("1".into()),
        Op::Sqrt | Op::Sin | Op::Tanh => from_zero(a.sign_of_zero.clone()),
        Op::Min | Op::Max => both(applied(op, Language::Excel, &a.sign, &b.sign)),
        // A sum is -0 only if both its terms are.
        Op::Add | Op::Sub if !(is_zeroless(a) || is_zeroless(b) || a.sign_of_zero == "1") => {
            let second = if op == Op::Sub { product("-1", &b.sign) } else { b.sign.clone() };
            from_zero(format!("MAX({},{second})", a.sign))
        }
        _ => from_zero("1".into()),
    }
}
