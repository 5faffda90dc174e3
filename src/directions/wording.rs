//! Puts directions into sentences. They say what goes with what in the data, never what causes it.

use super::{DoubtCount, InputDirections};
use crate::slopes::{Census, Cloud, Doubt, Estimates, Explanation, Method, Sign};
use crate::table::wording::listed;
use crate::table::{order::sorted_by, wording::grouped};
use crate::tree::{Condition, Test, rounded, signed_text};

/// The most inputs that a sentence names for one sign.
const MOST_NAMED: usize = 6;

/// What rises and falls.
pub struct Subject {
    pub phrase: String,
    /// The phrase as it starts a sentence. A column's name keeps its case.
    opening: String,
}

impl Subject {
    pub fn column(name: &str) -> Self {
        Self { phrase: name.into(), opening: name.into() }
    }

    pub fn probability(target: &str, class: &str) -> Self {
        let rest = format!("probability that {target} is {class}");
        Self { phrase: format!("the {rest}"), opening: format!("The {rest}") }
    }
}

fn verb(sign: Sign) -> &'static str {
    ["rises", "falls", "is steady", "has no clear direction"][sign as usize]
}

/// "Q(+x, −y)".
pub fn notation(names: &[&str], signs: &[Sign]) -> String {
    let parts: Vec<_> =
        names.iter().zip(signs).map(|(name, sign)| format!("{}{name}", sign.symbol())).collect();
    format!("Q({})", parts.join(", "))
}

/// "Where angle ≤ 0, period rises with length and falls with angle."
pub fn rule(
    subject: &Subject,
    when: &[Condition],
    otherwise: bool,
    names: &[&str],
    signs: &[Sign],
    why_unknown: Option<&str>,
) -> String {
    let Subject { phrase, opening } = subject;
    let start = match (otherwise, when.is_empty()) {
        (false, true) => opening.clone(),
        (false, false) => format!("Where {}, {phrase}", conjunction(when)),
        (true, true) => format!("Otherwise, {phrase}"),
        (true, false) => format!("Otherwise, where {}, {phrase}", conjunction(when)),
    };
    let clause = |sign: Sign| {
        let having = names.iter().zip(signs).filter(|&(_, &other)| other == sign);
        let mut named: Vec<_> = having.map(|(name, _)| name.to_string()).collect();
        if named.len() > MOST_NAMED {
            let others = named.split_off(MOST_NAMED - 1).len();
            named.push(format!("{others} other inputs"));
        }
        (!named.is_empty()).then(|| format!("{} with {}", verb(sign), listed(&named, " and ")))
    };
    let clauses: Vec<_> = Sign::ALL.into_iter().filter_map(clause).collect();
    let why = why_unknown.map(|why| format!(": {why}")).unwrap_or_default();
    format!("{start} {}{why}.", listed(&clauses, ", and "))
}

/// Why no one sign describes some rows.
pub fn why_unknown(census: &Census) -> String {
    let rows: usize = census.signs().iter().sum();
    let [rising, falling, _, unknown] = census.signs().map(|count| 100 * count / rows.max(1));
    match DoubtCount::among(census).into_iter().next() {
        Some(commonest) if unknown > 33 => commonest.reason,
        _ if rising.min(falling) >= 20 => format!(
            "it rises in {rising}% of the rows and falls in {falling}%, in patches that no short rule describes"
        ),
        _ => "the evidence is too weak for a rule".into(),
    }
}

/// One sentence on one input.
pub fn summary(subject: &Subject, found: &InputDirections) -> String {
    let (opening, input) = (&subject.opening, &found.input);
    let rules = found.model.as_ref().map_or(&[][..], |model| &model.rules);
    let mut rows = [0; Sign::ALL.len()];
    match rules {
        [] => rows = found.counts,
        [only] => return only.text.clone(),
        [first, second] => {
            let [(verb, place), (other_verb, other_place)] =
                [first, second].map(|rule| (verb(rule.sign()), conjunction(&rule.when)));
            return format!(
                "{opening} {verb} with {input} where {place}, and {other_verb} where {other_place}."
            );
        }
        _ => rules.iter().for_each(|rule| rows[rule.sign() as usize] += rule.rows),
    }
    let total: usize = rows.iter().sum();
    let signs = sorted_by(Sign::ALL.to_vec(), |&sign| -(rows[sign as usize] as f64));
    let percent = |sign: Sign| (100.0 * rows[sign as usize] as f64 / total as f64).round();
    let first = format!("{opening} {} with {input} in {}% of the rows", verb(signs[0]), percent(signs[0]));
    let others = signs[1..].iter().filter(|&&sign| percent(sign) > 0.0);
    let others = others.map(|&sign| format!("{} in {}%", verb(sign), percent(sign)));
    format!("{}.", listed(&[first].into_iter().chain(others).collect::<Vec<_>>(), ", and "))
}

/// What limits a published method on this table.
pub fn published_notes(method: Method, cloud: &Cloud, estimates: &[Estimates]) -> Vec<String> {
    let mut notes = Vec::new();
    if method != Method::Tube && cloud.inputs.iter().any(|input| input.numbers().is_none()) {
        notes.push(format!("{} can't hold categories fixed, so its slopes ignore them.", method.name()));
    }
    let marks = estimates.iter().flat_map(|estimates| &estimates.marks);
    let stranded = marks.filter(|mark| mark.doubt() == Some(Doubt::NoSimplex)).count();
    if stranded > 0 {
        let all = estimates.len() * cloud.rows();
        notes.push(format!(
            "{} of the {} slopes ({:.1}%) are unknown because {}. The more inputs there are, the more \
             rows lie on the edge of the data.",
            grouped(stranded),
            grouped(all),
            100.0 * stranded as f64 / all as f64,
            Doubt::NoSimplex.reason()
        ));
    }
    notes
}

/// How one row got its sign.
pub fn explanation(subject: &Subject, input: &str, method: Method, fit: &Explanation) -> String {
    let why = fit.mark.doubt().map(|doubt| format!(": {}", doubt.reason())).unwrap_or_default();
    let verdict = format!("At this row, {} {} with {input}{why}.", subject.phrase, verb(fit.mark.sign()));
    let Some(slope) = fit.slope else { return verdict };
    let source = match method {
        Method::Auto if fit.members.iter().all(|member| member.weight == 1.0) => {
            "one trend fitted to the whole table, with the other inputs held fixed. The rows shown are those \
             most like this one in the other inputs"
        }
        Method::Auto => "a blend of fits to the rows nearby, with the other inputs held fixed",
        Method::Triangle => "the plane through the corners of its simplex",
        Method::Star => "a line through the row, fitted to the corners of its star",
        Method::Tube => "a line through the row, fitted to the rows in its tube",
    };
    let slope = signed_text(rounded(slope, 3));
    format!("{verdict} The slope, {slope}, is that of {source}.")
}

/// "1 < x ≤ 3 and species is Adelie".
fn conjunction(when: &[Condition]) -> String {
    let phrase = |condition: &Condition| {
        let bound = |other: &&Condition| other.column == condition.column && *other != condition;
        match (&condition.test, when.iter().find(bound)) {
            (Test::Above(low), Some(upper)) => {
                let both =
                    Condition { or_missing: condition.or_missing && upper.or_missing, ..upper.clone() };
                Some(format!("{} < {both}", condition.limit_text(*low)))
            }
            (Test::AtMost(_), Some(_)) => None,
            _ => Some(condition.to_string()),
        }
    };
    when.iter().filter_map(phrase).collect::<Vec<_>>().join(" and ")
}
