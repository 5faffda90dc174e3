//! Checks a job's options against its table, and turns a target of classes into numbers.

use super::wording::Subject;
use super::{DirectionOptions, Error};
use crate::crew::Crew;
use crate::slopes::Cloud;
use crate::table::{Column, Kind, MISSING, Table, Unusable, Values, wording::quoted};
use crate::tree::CheckedTreeOptions;
use std::borrow::Cow;

/// The most classes that an error lists.
const CLASSES_LISTED: usize = 12;

pub struct Question<'a> {
    pub cloud: Cloud<'a>,
    /// Numeric inputs of the cloud, each once.
    pub by: Vec<usize>,
    pub subject: Subject,
    pub dates: Vec<String>,
    /// None if rules weren't asked for.
    pub tree: Option<CheckedTreeOptions>,
}

impl<'a> Question<'a> {
    pub async fn new(crew: Crew<'_>, table: &'a Table, options: &DirectionOptions) -> Result<Self, Error> {
        let tree = options.rules.then_some(options.tree.check()?);
        let target = table.index_of(&options.target)?;
        let chosen = match &options.inputs {
            Some(names) => table.roles(&options.target, Some(names))?.inputs,
            None => {
                // An input that never changes is of no use, but its direction is better unknown than absent.
                let usable = table.default_inputs(target);
                let constant = |index: usize| index != target && is_constant(&table.columns()[index]);
                (0..table.columns().len())
                    .filter(|&index| usable.contains(&index) || constant(index))
                    .collect()
            }
        };
        let inputs: Vec<_> = once_each(chosen).into_iter().map(|index| &table.columns()[index]).collect();

        let position = |name: &String| {
            table.column(name)?.numbers().ok_or_else(|| Error::ByCategory(name.clone()))?;
            inputs.iter().position(|input| input.name == *name).ok_or_else(|| Error::NotAnInput(name.clone()))
        };
        let by = match &options.by {
            Some(names) => once_each(names.iter().map(position).collect::<Result<_, _>>()?),
            None => (0..inputs.len()).filter(|&input| inputs[input].numbers().is_some()).collect(),
        };
        let (target, subject) =
            as_numbers(crew, &table.columns()[target], options.positive.as_deref()).await?;
        if by.is_empty() {
            return Err(Error::NoNumbers);
        }
        crew.report("Sorting the rows", 0.0);
        Ok(Self {
            cloud: Cloud::new(crew, inputs, target).await,
            by,
            subject,
            dates: options.dates.clone(),
            tree,
        })
    }
}

fn is_constant(column: &Column) -> bool {
    column.numbers().is_some() && column.unusable() == Some(Unusable::Constant)
}

fn once_each(indices: Vec<usize>) -> Vec<usize> {
    (0..indices.len()).filter(|&at| !indices[..at].contains(&indices[at])).map(|at| indices[at]).collect()
}

/// The target itself, or 1 for its positive class and 0 for the others.
async fn as_numbers<'a>(
    crew: Crew<'_>,
    target: &'a Column,
    positive: Option<&str>,
) -> Result<(Cow<'a, Column>, Subject), Error> {
    let name = || target.name.clone();
    if (0..target.rows()).all(|row| target.is_missing(row)) {
        return Err(Error::EmptyTarget(name()));
    }
    let classes = match (&target.values, positive) {
        (Values::Number(_), None) => return Ok((Cow::Borrowed(target), Subject::column(&target.name))),
        _ => target.to_kind(Kind::Category, crew).await,
    };
    let Values::Category { labels, codes } = &classes.values else { unreachable!("they were converted") };
    let counts = classes.label_counts();
    let present: Vec<_> = (0..labels.len()).filter(|&code| counts[code] > 0).collect();
    let known = || quoted(present.iter().map(|&code| labels[code].as_str()), CLASSES_LISTED);
    let positive = match (present.as_slice(), positive) {
        (&[only], _) => return Err(Error::SingleClass { target: name(), class: labels[only].clone() }),
        (&[_, second], None) => second,
        (_, None) => return Err(Error::ManyClasses { target: name(), known: known() }),
        (_, Some(class)) => *present
            .iter()
            .find(|&&code| labels[code] == class)
            .ok_or_else(|| Error::UnknownClass { target: name(), class: class.into(), known: known() })?,
    };
    let number = |&code: &u32| if code == MISSING { f64::NAN } else { f64::from(code as usize == positive) };
    let column = Column::number(name(), codes.iter().map(number).collect());
    Ok((Cow::Owned(column), Subject::probability(&target.name, &labels[positive])))
}
