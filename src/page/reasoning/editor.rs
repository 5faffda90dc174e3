//! The formula as text, with its fault marked in place, and the buttons that change it.

use super::{Tools, display};
use crate::ui::{self, live, when};
use crate::{App, Derived, ask::Answer, math};
use leptos::prelude::*;
use slopewise::app::reasoning::Fault;
use slopewise::app::{Command, Event, Job};
use slopewise::reason::{Rewrite, RewriteOptions};
use slopewise::search::ScoreOptions;

#[derive(Clone, Copy, PartialEq)]
enum Change {
    Refit,
    Rewrite(Rewrite),
}

#[derive(Clone, Copy)]
struct Editor {
    app: App,
    shown: Derived<String>,
    /// What the user has typed and not yet used.
    draft: RwSignal<Option<String>>,
    /// The change that a worker is making, and to which formula.
    change: RwSignal<Option<(Change, String)>>,
    /// The formulas that the last change led from and to, and what there is to say about it.
    outcome: RwSignal<Option<(String, String, String)>>,
}

pub(super) fn editor(tools: Tools) -> AnyView {
    let app = tools.app;
    let shown = Derived::new(move |_| tools.formula().unwrap_or_default());
    let editor = Editor {
        app,
        shown,
        draft: RwSignal::new(None),
        change: RwSignal::new(None),
        outcome: RwSignal::new(None),
    };
    let read = app.select(move |state| state.read_formula(&editor.text()));
    let fault = Derived::new(move |_| read.get().err().filter(|_| !editor.text().trim().is_empty()));
    editor.make_changes();

    let button = move |class, label: &str, then: fn(Editor, String)| {
        let press = move || read.get_untracked().into_iter().for_each(|formula| then(editor, formula));
        ui::enabled(ui::button(class, label, press), move || {
            read.read().is_ok() && editor.change.read().is_none()
        })
    };
    let is_edited = move || editor.draft.read().is_some();
    let buttons = vec![
        when(is_edited, move || button("small primary", "Use this formula", Editor::show)),
        when(is_edited, move || ui::button("small", "Discard the edit", move || editor.draft.set(None))),
        button("small", "Simplify", |editor, text| editor.start(Change::Rewrite(Rewrite::Simplify), text)),
        button("small", "Expand", |editor, text| editor.start(Change::Rewrite(Rewrite::Expand), text)),
        button("small", "Refit constants", |editor, text| editor.start(Change::Refit, text)),
        button("small", "Search on from it", |editor, text| {
            editor.show(text);
            editor.app.emit(Event::Commanded(Command::Continue));
        }),
    ];
    let preview =
        move || read.get().ok().map(|text| display("As mathematics", vec![math::typeset(&text)])).into_any();
    let submit = move || read.get_untracked().into_iter().for_each(|formula| editor.show(formula));
    vec![editor.text_box(fault, submit), live(preview), ui::row(buttons), editor.report()].into_any()
}

impl Editor {
    fn text(self) -> String {
        self.draft.get().unwrap_or_else(|| self.shown.get())
    }

    fn show(self, formula: String) {
        self.app.set(|settings| settings.job = Job::Formulas);
        self.app.look(|view| view.formula = Some(formula));
        self.draft.set(None);
    }

    fn start(self, change: Change, formula: String) {
        self.show(formula.clone());
        self.change.set(Some((change, formula)));
    }

    fn make_changes(self) {
        let refitted = self.app.ask(move || {
            let (Change::Refit, formula) = self.change.get()? else { return None };
            Some(ScoreOptions {
                formula,
                refit: true,
                search: self.app.with(|state| state.scoring_options()),
            })
        });
        let rewritten = self.app.ask(move || match self.change.get()? {
            (Change::Rewrite(rewrite), formula) => Some(RewriteOptions { formula, rewrite }),
            (Change::Refit, _) => None,
        });
        self.finish(refitted, |member, before| {
            let said = if member.text == before {
                "No better constants were found."
            } else {
                "The constants are refitted."
            };
            (member.text.clone(), said.into())
        });
        self.finish(rewritten, |result, _| {
            (
                result.text.clone(),
                result.note.clone().unwrap_or("Rewritten, and checked on every row.".into()),
            )
        });
    }

    /// `result` gives the new formula and what to say, from the answer and the old formula.
    fn finish<T: Send + Sync + 'static>(self, answer: Answer<T>, result: fn(&T, &str) -> (String, String)) {
        Effect::new(move || {
            let (output, failure) = (answer.get(), answer.error());
            let Some((_, before)) = self.change.get_untracked() else { return };
            let failure = failure.map(|message| (before.clone(), message));
            let Some((after, said)) = output.map(|output| result(&output, &before)).or(failure) else {
                return;
            };
            self.change.set(None);
            // The user may have turned to another formula meanwhile.
            if self.shown.get_untracked() == before {
                self.app.look(|view| view.formula = Some(after.clone()));
                self.outcome.set(Some((before, after, said)));
            }
        });
    }

    fn report(self) -> AnyView {
        let outcome = move || self.outcome.get().filter(|(_, after, _)| *after == *self.shown.read());
        let said = move || match *self.change.read() {
            Some(_) => Some("Working…".into()),
            None => outcome().map(|(.., said)| said),
        };
        let back = move || match outcome() {
            Some((before, after, _)) if before != after => {
                ui::button("small quiet", "Change it back", move || self.show(before.clone()))
            }
            _ => ().into_any(),
        };
        view! { <div class="row outcome"><p class="hint" role="status">{said}</p>{live(back)}</div> }
            .into_any()
    }

    /// A copy of the text lies behind the box, to carry the mark and to set the box's height.
    fn text_box(self, fault: Derived<Option<Fault>>, submit: impl Fn() + 'static) -> AnyView {
        let copy = move || {
            let text = self.text();
            let span = fault.get().map(|fault| fault.span).filter(|span| text.get(span.clone()).is_some());
            let Some(span) = span else { return super::word(text + " ") };
            let marked = if span.is_empty() { " ".into() } else { text[span.clone()].to_owned() };
            let (before, after) = (text[..span.start].to_owned(), format!("{} ", &text[span.end..]));
            view! { {before}<mark>{marked}</mark>{after} }.into_any()
        };
        let pressed = move |event: web_sys::KeyboardEvent| {
            if event.key() == "Enter" && !event.is_composing() {
                event.prevent_default();
                submit();
            }
        };
        view! {
            <div class="field">
                <label for="formula-text">"Formula"</label>
                <div class="editor">
                    <div aria-hidden="true">{live(copy)}</div>
                    <textarea
                        id="formula-text" rows="1" autocomplete="off" autocapitalize="off" spellcheck="false"
                        placeholder="Type a formula and press Enter" aria-describedby="formula-fault"
                        aria-invalid=move || fault.read().is_some().to_string() prop:value=move || self.text()
                        on:input=move |event| self.draft.set(Some(event_target_value(&event))) on:keydown=pressed
                    />
                </div>
                <p id="formula-fault" class="error" aria-live="polite">{move || fault.get().map(|fault| fault.message)}</p>
            </div>
        }
        .into_any()
    }
}
