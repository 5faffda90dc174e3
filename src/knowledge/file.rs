//! Writes and reads knowledge as versioned JSON that is also JSON-LD.
//!
//! Invariant: no key is a user's text, so every key has a meaning in the inline context. A file is read
//! whole or refused.

use super::{Domain, Error, Item, ItemKind, add_new};
use crate::formula::{Op, ParseError, parse};
use crate::search::{Direction, Knowledge};
use crate::table::wording::shortened;
use serde::{Deserialize, Serialize, de::IgnoredAny};

const VERSION: u32 = 1;
const TYPE: &str = "KnowledgeFile";
/// In bytes.
pub const LONGEST_FILE: usize = 2_000_000;
/// The vocabulary is a URN, so reading a file never needs a network.
const CONTEXT: &str = r#"{
    "@vocab": "urn:slopewise:knowledge:",
    "name": "http://schema.org/name",
    "text": "http://schema.org/text",
    "kind": "@type",
    "direction": { "@type": "@vocab" },
    "low": { "@type": "http://www.w3.org/2001/XMLSchema#double" },
    "high": { "@type": "http://www.w3.org/2001/XMLSchema#double" }
  }"#;

/// What a knowledge file holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Library {
    pub domains: Vec<Domain>,
    /// The object knowledge of one table.
    pub kept: Vec<Item>,
}

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("This is not a Slopewise knowledge file. Choose one that was exported as knowledge.")]
    Foreign,
    #[error(
        "This knowledge file has format {0}, from a newer Slopewise that this one can't read. Update Slopewise."
    )]
    Newer(u32),
    #[error("This knowledge file is damaged: {0}. Export it again, or mend it in a text editor.")]
    Damaged(String),
    #[error("The knowledge can't be written: {0}.")]
    Unfit(String),
}

#[derive(Deserialize)]
struct Header {
    #[serde(rename = "@type", default)]
    kind: String,
    version: Option<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "@context", default, skip_serializing)]
    _context: IgnoredAny,
    #[serde(rename = "@type")]
    kind: String,
    version: u32,
    #[serde(default)]
    domains: Vec<StoredDomain>,
    #[serde(default)]
    kept: Vec<Item>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StoredDomain {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    positive: Option<String>,
    variables: Vec<Variable>,
    #[serde(skip_serializing_if = "Option::is_none")]
    operators: Option<Vec<String>>,
    terms: Vec<String>,
    formulas: Vec<String>,
    notes: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Variable {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<Range>,
    #[serde(skip_serializing_if = "Option::is_none")]
    direction: Option<Word>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    observed: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    fixed: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Range {
    #[serde(skip_serializing_if = "Option::is_none")]
    low: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    high: Option<f64>,
}

/// A direction as a word, which unlike `+` can name a term of the vocabulary.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Word {
    Rises,
    Falls,
    Steady,
}

const WORDS: [(Word, Direction); 3] =
    [(Word::Rises, Direction::Rises), (Word::Falls, Direction::Falls), (Word::Steady, Direction::Steady)];

impl Library {
    /// Refuses what [`Library::from_json`] would refuse, so that nothing is saved that can't be opened.
    pub fn to_json(&self) -> Result<String, FileError> {
        self.check().map_err(FileError::Unfit)?;
        let domains = self.domains.iter().map(StoredDomain::from).collect();
        let file = File {
            _context: IgnoredAny,
            kind: TYPE.into(),
            version: VERSION,
            domains,
            kept: self.kept.clone(),
        };
        let body = serde_json::to_string_pretty(&file).expect("a file is plain data");
        let text = format!("{{\n  \"@context\": {CONTEXT},{}\n", &body[1..]);
        if text.len() > LONGEST_FILE {
            return Err(FileError::Unfit("it is over 2 MB long".into()));
        }
        Ok(text)
    }

    pub fn from_json(text: &str) -> Result<Self, FileError> {
        let text = text.trim_start_matches('\u{feff}');
        if text.len() > LONGEST_FILE || !text.contains(TYPE) {
            return Err(FileError::Foreign);
        }
        let damaged = |cause: serde_json::Error| FileError::Damaged(cause.to_string());
        match serde_json::from_str(text).map_err(damaged)? {
            Header { kind, .. } if kind != TYPE => return Err(FileError::Foreign),
            Header { version: Some(version), .. } if version > VERSION => {
                return Err(FileError::Newer(version));
            }
            Header { version: Some(VERSION), .. } => {}
            Header { .. } => return Err(FileError::Damaged("it has no valid format version".into())),
        }
        let File { domains, kept, .. } = serde_json::from_str(text).map_err(damaged)?;
        let domains = domains.into_iter().map(Domain::try_from).collect::<Result<_, _>>()?;
        let library = Self { domains, kept };
        library.check().map_err(FileError::Damaged)?;
        Ok(library)
    }

    /// Adds a domain without replacing another of its name. Returns the name that it has here.
    pub fn add(&mut self, mut domain: Domain) -> String {
        let base = domain.name.clone();
        for copy in 2.. {
            match self.domains.iter().find(|other| other.name == domain.name) {
                Some(other) if *other == domain => return domain.name,
                Some(_) => domain.name = format!("{base} ({copy})"),
                None => break,
            }
        }
        self.domains.push(domain.clone());
        domain.name
    }

    /// Adds knowledge to the domain of this name, which is made if need be. Returns what it overruled.
    pub fn promote(&mut self, name: &str, new: Domain) -> Result<Vec<String>, Error> {
        let at = self.domains.iter().position(|domain| domain.name == name).unwrap_or(self.domains.len());
        if at == self.domains.len() {
            self.domains.push(Domain { name: name.into(), ..Domain::default() });
        }
        self.domains[at].absorb(new)
    }

    fn check(&self) -> Result<(), String> {
        let readable = |text: &String| {
            let refusal =
                |cause: ParseError| format!("the formula \"{}\" can't be read ({cause})", shortened(text));
            parse(text).map(drop).map_err(refusal)
        };
        for (at, Domain { name, knowledge, operators, .. }) in self.domains.iter().enumerate() {
            if name.trim().is_empty() || self.domains[..at].iter().any(|other| other.name == *name) {
                return Err("each domain needs a name of its own".into());
            }
            knowledge.texts().try_for_each(|(text, _)| readable(text))?;
            if let Some(unknown) = operators.iter().flatten().find(|name| Op::named(name).is_none()) {
                return Err(format!("there is no operator named \"{}\"", shortened(unknown)));
            }
            if let Some(column) = knowledge.backward_range() {
                return Err(format!("the range of \"{}\" ends below its start", shortened(column)));
            }
        }
        let formulas =
            self.kept.iter().filter(|item| matches!(item.kind, ItemKind::Formula | ItemKind::Term));
        formulas.map(|item| &item.text).try_for_each(readable)
    }
}

impl From<&Domain> for StoredDomain {
    fn from(domain: &Domain) -> Self {
        let Domain { name, target, positive, knowledge, fixed, operators, notes } = domain.clone();
        let Knowledge { directions, observed, ranges, formulas, terms } = knowledge;
        let mut names = Vec::new();
        add_new(&mut names, ranges.keys().chain(directions.keys()).chain(&fixed));
        let finite = |end: Option<f64>| end.filter(|end| end.is_finite());
        let variable = |name: &String| Variable {
            name: name.clone(),
            range: ranges.get(name).map(|&(low, high)| Range { low: finite(low), high: finite(high) }),
            direction: WORDS.iter().find(|pair| Some(&pair.1) == directions.get(name)).map(|pair| pair.0),
            observed: observed.contains(name),
            fixed: fixed.contains(name),
        };
        let variables = names.into_iter().map(variable).collect();
        Self { name, target, positive, variables, operators, terms, formulas, notes }
    }
}

impl TryFrom<StoredDomain> for Domain {
    type Error = FileError;

    fn try_from(stored: StoredDomain) -> Result<Self, FileError> {
        let StoredDomain { name, target, positive, variables, operators, terms, formulas, notes } = stored;
        let knowledge = Knowledge { formulas, terms, ..Knowledge::default() };
        let mut domain = Self { name, target, positive, knowledge, fixed: Vec::new(), operators, notes };
        let mut names = Vec::new();
        for Variable { name, range, direction, observed, fixed } in variables {
            if names.contains(&name) {
                return Err(FileError::Damaged(format!("\"{}\" is described twice", shortened(&name))));
            }
            names.push(name.clone());
            let direction = WORDS.iter().find(|pair| Some(pair.0) == direction);
            domain.knowledge.directions.extend(direction.map(|pair| (name.clone(), pair.1)));
            domain.knowledge.ranges.extend(range.map(|range| (name.clone(), (range.low, range.high))));
            domain.knowledge.observed.extend(observed.then(|| name.clone()));
            domain.fixed.extend(fixed.then_some(name));
        }
        Ok(domain)
    }
}
