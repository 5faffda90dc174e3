//! Labeled controls. Each takes a reactive getter and a setter, and never passes on a value out of range.

use super::live;
use crate::Derived;
use leptos::prelude::*;
use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// A value and its label.
pub type Choice = (String, String);

type Getter<T> = Arc<dyn Fn() -> T + Send + Sync>;
type Setter<T> = Arc<dyn Fn(T) + Send + Sync>;

pub fn choices(pairs: &[(&str, &str)]) -> Vec<Choice> {
    pairs.iter().map(|&(value, label)| (value.into(), label.into())).collect()
}

/// Choices that stand for themselves.
pub fn named(names: impl IntoIterator<Item: Into<String>>) -> Vec<Choice> {
    names.into_iter().map(Into::into).map(|name: String| (name.clone(), name)).collect()
}

/// A number that no other field on the page has. They are used again, as Chromium keeps every name that a
/// group of radio buttons has had.
fn borrow_number() -> usize {
    thread_local!(static IN_USE: RefCell<Vec<bool>> = RefCell::default());
    let number = IN_USE.with_borrow_mut(|in_use| {
        let number = in_use.iter().position(|&is_used| !is_used).unwrap_or(in_use.len());
        in_use.resize(in_use.len().max(number + 1), false);
        in_use[number] = true;
        number
    });
    on_cleanup(move || IN_USE.with_borrow_mut(|in_use| in_use[number] = false));
    number
}

/// `Field::new("Seed").hint("…").integer(0.0..=9.0, get, set)`.
pub struct Field {
    id: String,
    label: String,
    hint: Option<String>,
    placeholder: Option<&'static str>,
    class: &'static str,
}

/// Makes a method that boxes its closures, so that the control itself is compiled once.
macro_rules! control {
    ($(#[$doc:meta])* $name:ident($($argument:ident: $kind:ty),*) of $value:ty =
        |$field:ident, $get:ident, $set:ident| $body:expr) => {
        $(#[$doc])*
        pub fn $name(
            self,
            $($argument: $kind,)*
            get: impl Fn() -> $value + Send + Sync + 'static,
            set: impl Fn($value) + Send + Sync + 'static,
        ) -> AnyView {
            fn build($field: Field, $($argument: $kind,)* $get: Getter<$value>, $set: Setter<$value>) -> AnyView {
                $body
            }
            build(self, $($argument,)* Arc::new(get), Arc::new(set))
        }
    };
}

impl Field {
    pub fn new(label: impl Into<String>) -> Self {
        let id = format!("field-{}", borrow_number());
        Self { id, label: label.into(), hint: None, placeholder: None, class: "" }
    }

    /// Explains the setting, under it.
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn placeholder(self, placeholder: &'static str) -> Self {
        Self { placeholder: Some(placeholder), ..self }
    }

    /// "inline" puts the label beside the control, and "unlabeled" shows it to screen readers only.
    pub fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    control! {
        /// Sets on Enter, or when the focus leaves.
        text() of String = |field, get, set| field.input("text", get, Box::new(move |text| {
            set(text);
            Ok(())
        }))
    }

    /// Like [`Field::text`], but `take` may refuse, saying why.
    pub fn checked_text(
        self,
        get: impl Fn() -> String + Send + Sync + 'static,
        take: impl Fn(String) -> Result<(), String> + 'static,
    ) -> AnyView {
        self.input("text", Arc::new(get), Box::new(take))
    }

    control! {
        number(range: RangeInclusive<f64>) of f64 = |field, get, set| field.required(range, false, get, set)
    }

    control! {
        integer(range: RangeInclusive<f64>) of f64 = |field, get, set| field.required(range, true, get, set)
    }

    control! {
        /// A number that may be left empty.
        optional(range: RangeInclusive<f64>, whole: bool) of Option<f64> =
            |field, get, set| field.numeric(range, whole, true, get, set)
    }

    control! {
        /// Sets while it is dragged.
        slider(range: RangeInclusive<f64>, step: f64) of f64 = |field, get, set| {
            let control = view! {
                <input
                    type="range" id=field.id.clone() aria-describedby=field.hint_id()
                    min=range.start().to_string() max=range.end().to_string() step=step.to_string()
                    prop:value=move || get().to_string()
                    on:input=move |event| event_target_value(&event).parse().into_iter().for_each(&*set)
                />
            };
            field.around(control.into_any())
        }
    }

    control! {
        checkbox() of bool = |field, get, set| view! {
            <div class=format!("field {}", field.class)>
                <label class="check">
                    <input
                        type="checkbox" aria-describedby=field.hint_id() prop:checked=move || get()
                        on:change=move |event| set(event_target_checked(&event))
                    />
                    <span>{field.label.clone()}</span>
                </label>
                {field.hint_view()}
            </div>
        }.into_any()
    }

    control! {
        /// For options that change, build the field inside [`live`].
        select(options: Vec<Choice>) of String = |field, get, set| {
            let chosen = Derived::new(move |_| get());
            let option = |(value, label): Choice| view! {
                <option value=value.clone() prop:selected=move || *chosen.read() == value>{label}</option>
            };
            let control = view! {
                <select
                    id=field.id.clone() aria-describedby=field.hint_id()
                    on:change=move |event| set(event_target_value(&event))
                >
                    {options.into_iter().map(option).collect_view()}
                </select>
            };
            field.around(control.into_any())
        }
    }

    control! {
        /// Two to four choices, side by side.
        segments(options: Vec<Choice>) of String = |field, get, set| {
            let chosen = Derived::new(move |_| get());
            let option = |(value, label): Choice| {
                let (set, mine) = (set.clone(), value.clone());
                view! {
                    <label>
                        <input
                            type="radio" name=field.id.clone() prop:checked=move || *chosen.read() == mine
                            on:change=move |_| set(value.clone())
                        />
                        <span>{label}</span>
                    </label>
                }
            };
            let options = options.into_iter().map(option).collect_view().into_any();
            field.group("segments", options)
        }
    }

    control! {
        /// Any number of choices. The chosen ones are passed on in the order of `options`.
        chips(options: Vec<Choice>) of Vec<String> = |field, get, set| {
            let chosen = Derived::new(move |_| get());
            let values: Arc<[String]> = options.iter().map(|(value, _)| value.clone()).collect();
            let option = |(value, label): Choice| {
                let (set, values, mine) = (set.clone(), values.clone(), value.clone());
                let toggle = move |event| {
                    let (on, before) = (event_target_checked(&event), chosen.get_untracked());
                    let kept = |other: &&String| if **other == value { on } else { before.contains(other) };
                    set(values.iter().filter(kept).cloned().collect());
                };
                view! {
                    <label>
                        <input type="checkbox" prop:checked=move || chosen.read().contains(&mine) on:change=toggle />
                        <span>{label}</span>
                    </label>
                }
            };
            field.group("chips", options.into_iter().map(option).collect_view().into_any())
        }
    }

    fn group(self, class: &'static str, options: AnyView) -> AnyView {
        view! {
            <fieldset class=format!("field {}", self.class) aria-describedby=self.hint_id()>
                <legend>{self.label.clone()}</legend>
                <div class=class>{options}</div>
                {self.hint_view()}
            </fieldset>
        }
        .into_any()
    }

    fn required(
        self,
        range: RangeInclusive<f64>,
        whole: bool,
        get: Getter<f64>,
        set: Setter<f64>,
    ) -> AnyView {
        let set = move |value: Option<f64>| value.into_iter().for_each(&*set);
        self.numeric(range, whole, false, Arc::new(move || Some(get())), Arc::new(set))
    }

    fn numeric(
        self,
        range: RangeInclusive<f64>,
        whole: bool,
        optional: bool,
        get: Getter<Option<f64>>,
        set: Setter<Option<f64>>,
    ) -> AnyView {
        let text = move || get().map(|value| value.to_string()).unwrap_or_default();
        let take = move |text: String| {
            let fits =
                |value: &f64| value.is_finite() && range.contains(value) && !(whole && value.fract() != 0.0);
            let value = text.trim().replace('−', "-").parse().ok().filter(fits);
            if value.is_none() && !(optional && text.trim().is_empty()) {
                return Err(what_fits(&range, whole));
            }
            set(value);
            Ok(())
        };
        self.input("numeric", Arc::new(text), Box::new(take))
    }

    fn input(
        self,
        class: &'static str,
        get: Getter<String>,
        take: Box<dyn Fn(String) -> Result<(), String>>,
    ) -> AnyView {
        let text = Derived::new(move |_| get());
        // A refusal lapses once the value changes by other means, such as undo.
        let refused = RwSignal::new(None::<(String, String)>);
        let refusal = move || refused.get().filter(|(kept, _)| *kept == *text.read()).map(|(_, why)| why);
        let changed = move |event| {
            let outcome = take(event_target_value(&event));
            refused.try_set(outcome.err().map(|why| (text.get_untracked(), why)));
        };
        let control = view! {
            <input
                type="text" class=class id=self.id.clone() placeholder=self.placeholder
                autocomplete="off" autocapitalize="off" spellcheck="false"
                aria-describedby=self.hint_id() aria-invalid=move || refusal().map(|_| "true")
                prop:value=move || text.get() on:change=changed
            />
            {live(move || refusal().map(super::error).into_any())}
        };
        self.around(control.into_any())
    }

    fn around(self, control: AnyView) -> AnyView {
        view! {
            <div class=format!("field {}", self.class)>
                <label for=self.id.clone()>{self.label.clone()}</label>
                {control}
                {self.hint_view()}
            </div>
        }
        .into_any()
    }

    fn hint_id(&self) -> Option<String> {
        self.hint.as_ref().map(|_| format!("{}-hint", self.id))
    }

    fn hint_view(&self) -> AnyView {
        self.hint.clone().map(|hint| view! { <p class="hint" id=self.hint_id()>{hint}</p> }).into_any()
    }
}

fn what_fits(range: &RangeInclusive<f64>, whole: bool) -> String {
    let kind = if whole { "a whole number" } else { "a number" };
    match (range.start().is_finite(), range.end().is_finite()) {
        (true, true) => format!("Enter {kind} from {} to {}.", range.start(), range.end()),
        (true, false) => format!("Enter {kind}, {} or more.", range.start()),
        _ => format!("Enter {kind}."),
    }
}
