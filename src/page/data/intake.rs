//! The way of a user's file into the page: reading it, asking about it, and reading it again.
//!
//! Invariant: the work on show is replaced only once a file has been read whole.

use super::load;
use crate::pool::{Job, Progress};
use crate::{App, later, saving};
use leptos::{prelude::*, task::spawn_local};
use slopewise::app::{Event, Settings, Ticket, Work, project};
use slopewise::table::{Answer, Outcome, Question, ReadError, ReadOptions, Reading, limits::MAX_BYTES};
use web_sys::Blob;

#[derive(Clone, Copy)]
pub struct Intake {
    pub app: App,
    /// Of the file that is being read.
    pub progress: RwSignal<Option<Progress>>,
    pub question: RwSignal<Option<Question>>,
    /// The file that is being read or asked about.
    coming: StoredValue<Option<(File, Job)>, LocalStorage>,
    /// The last file that was opened, and the serial number of the work that it became.
    opened: RwSignal<Option<(Ticket, File)>, LocalStorage>,
}

#[derive(Clone)]
pub struct File {
    pub name: String,
    pub bytes: Blob,
    pub options: ReadOptions,
}

impl Intake {
    pub fn new(app: App) -> Self {
        let this = Self {
            app,
            progress: RwSignal::new(None),
            question: RwSignal::new(None),
            coming: StoredValue::new_local(None),
            opened: RwSignal::new_local(None),
        };
        // A slow file must not replace what the user has chosen since.
        let serial = app.select(|state| state.origin.serial);
        Effect::watch(
            move || serial.get(),
            move |_, before, _| {
                if before != Some(&0) {
                    this.cancel()
                }
            },
            false,
        );
        this
    }

    /// Opens a table or a project.
    pub fn open(self, name: String, bytes: Blob) {
        later::call(move |later| later.open_file(self, name, bytes));
    }

    pub fn open_now(self, name: String, bytes: Blob) {
        spawn_local(async move {
            if !(name.ends_with(&format!(".{}", project::EXTENSION)) || saving::is_project(&bytes).await) {
                return self.read(File { name, bytes, options: ReadOptions::default() });
            }
            self.cancel();
            self.progress.set(Some(Progress { stage: "Opening the project".into(), fraction: 0.0 }));
            let opened = saving::read_project(&bytes).await;
            if self.progress.write().take().is_some() {
                match opened {
                    Ok(work) => self.show(work),
                    Err(message) => self.refuse(&name, &message),
                }
            }
        });
    }

    /// The file that the work on show was read from, while this page still has it.
    pub fn file(self) -> Option<File> {
        let (serial, file) = self.opened.get()?;
        self.app.with(|state| state.origin.serial == serial).then_some(file)
    }

    pub fn read_again(self, change: impl FnOnce(&mut ReadOptions)) {
        if let Some(mut file) = untrack(|| self.file()) {
            change(&mut file.options);
            self.read(file);
        }
    }

    pub fn answer(self, answer: Answer) {
        if let Some((mut file, _)) = self.coming.get_value() {
            file.options.accept(answer);
            self.read(file);
        }
    }

    pub fn cancel(self) {
        self.coming.write_value().take().inspect(|(_, reader)| reader.stop());
        self.progress.set(None);
        self.question.set(None);
    }

    fn read(self, file: File) {
        self.cancel();
        if file.bytes.size() > MAX_BYTES as f64 {
            return self.refuse(&file.name, &ReadError::FileTooLarge.to_string());
        }
        self.progress.set(Some(Progress { stage: "Reading the table".into(), fraction: 0.0 }));
        let reader = load::read(
            file.bytes.clone(),
            file.options.clone(),
            move |progress| self.progress.set(Some(progress)),
            move |outcome| self.hear(outcome),
        );
        self.coming.set_value(Some((file, reader)));
    }

    fn hear(self, outcome: Result<Outcome, String>) {
        let Some((file, _)) = self.coming.get_value() else { return };
        self.progress.set(None);
        match outcome {
            Ok(Outcome::Ask(question)) if question.choices.is_empty() => {
                self.refuse(&file.name, &question.text)
            }
            Ok(Outcome::Ask(question)) => self.question.set(Some(question)),
            Ok(Outcome::Read(reading)) => self.take_in(file, reading),
            Err(message) => self.refuse(&file.name, &message),
        }
    }

    fn take_in(self, file: File, reading: Reading) {
        let is_reread = untrack(|| self.file()).is_some_and(|shown| shown.bytes == file.bytes);
        let work = self.app.peek(|state| {
            let mut work = Work::of_own_table(file.name.clone(), reading, state.settings.job);
            if is_reread
                && work.table.as_ref().is_some_and(|table| table.index_of(&state.settings.target).is_ok())
            {
                work.settings = Settings { dates: work.settings.dates, ..state.settings.clone() };
            }
            work
        });
        self.show(work);
        self.opened.set(Some((self.app.peek(|state| state.origin.serial), file)));
    }

    fn show(self, work: Work) {
        self.app.emit(Event::Noticed(None));
        self.app.emit(Event::Opened(Box::new(work)));
    }

    fn refuse(self, name: &str, message: &str) {
        self.app.notify(format!("{name}: {message}"));
    }
}
