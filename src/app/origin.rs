//! Where a piece of work comes from, and what it is called.

use super::{Example, Job, Settings, Shared, Source, Ticket, View, Work};
use crate::table::{Column, Kind, Reading, Remarks, Table, Unusable};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    /// Tells pieces of work apart. Opening something gives a new one, and changing it doesn't.
    pub serial: Ticket,
    /// What reading the user's file had to say.
    pub remarks: Option<Shared<Remarks>>,
}

impl Origin {
    /// Drops what was remarked of numbers about the columns that are now categories.
    pub(super) fn after_edit(&self, table: &Table) -> Self {
        let amended = |remarks: &Remarks| {
            let categories = table.columns().iter().filter(|column| column.kind() == Kind::Category);
            let mut remarks = remarks.clone();
            categories.for_each(|column| remarks.forget_numbers_of(&column.name));
            Shared::new(remarks)
        };
        Self { serial: self.serial, remarks: self.remarks.as_deref().map(amended) }
    }
}

impl Work {
    /// A first question about a new table: its last likely target, by `job` unless only formulas suit it.
    pub fn of_own_table(name: String, Reading { table, remarks }: Reading, job: Job) -> Self {
        let (columns, dates) = (table.columns(), remarks.dates.clone());
        // A number that is mostly missing may be the very thing to predict, but such text is a remark.
        let is_likely = |column: &Column| match column.unusable() {
            None => !dates.contains(&column.name),
            Some(unusable) => unusable == Unusable::MostlyMissing && column.kind() == Kind::Number,
        };
        let target = columns.iter().rfind(|column| is_likely(column)).or(columns.last());
        let mut settings = Settings { source: Source::Own(name), job, dates, ..Settings::default() };
        if let Some(column) = target {
            let has_slopes =
                columns.iter().any(|other| other.kind() == Kind::Number && other.name != column.name);
            if column.label_counts().len() > 2 || !has_slopes {
                settings.job = Job::Formulas;
            }
            settings.target = column.name.clone();
        }
        let origin = Origin { serial: 0, remarks: Some(Shared::new(remarks)) };
        Self { origin, ..Self::new(settings, View::default(), Some(Shared::new(table))) }
    }

    pub fn name(&self) -> String {
        match (Example::behind(&self.settings), &self.settings.source) {
            (Some(example), _) => example.title.into(),
            (_, Source::Example(name) | Source::Own(name)) => name.clone(),
            (_, Source::Function(sampling)) => sampling.function.clone(),
            (_, Source::Painted) => "Painted points".into(),
        }
    }

    /// A name for a download, with nothing in it that a file system would mind.
    pub fn file_name(&self, extension: &str) -> String {
        let name = self.name();
        let is_extension =
            |ending: &str| (3..=4).contains(&ending.len()) && ending.chars().all(char::is_alphabetic);
        let stem =
            name.rsplit_once('.').filter(|(_, ending)| is_extension(ending)).map_or(&*name, |(stem, _)| stem);
        let stem = stem.replace('\'', "");
        let words: Vec<_> =
            stem.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(8).collect();
        format!("{}.{extension}", if words.is_empty() { "table".into() } else { words.join("-") })
    }

    pub fn holds_dates(&self, column: &str) -> bool {
        self.settings.dates.iter().any(|name| name == column)
    }
}
