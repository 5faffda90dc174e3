//! Typesets formulas as native MathML.
//!
//! Invariant: elements are built one by one and names go in as text, so nothing is ever parsed as markup.

use leptos::{html::Span, prelude::*};
use slopewise::formula::{Math, parse};
use web_sys::Element;

const MATHML: Option<&str> = Some("http://www.w3.org/1998/Math/MathML");

/// The formula as mathematics that wraps between terms, with its text as its accessible name.
pub fn typeset(formula: &str) -> AnyView {
    let Ok(expr) = parse(formula) else { return view! { <code>{formula.to_owned()}</code> }.into_any() };
    let holder = NodeRef::<Span>::new();
    holder.on_load(move |holder| {
        // Leptos may hand over the element that held the formula before.
        holder.set_text_content(None);
        for term in expr.typeset() {
            let math = element(&Math::Group("math", vec![term]));
            _ = math.set_attribute("displaystyle", "true");
            _ = math.set_attribute("aria-hidden", "true");
            _ = holder.append_child(&math);
        }
    });
    view! { <span class="typeset" role="math" aria-label=formula.to_owned() node_ref=holder></span> }
        .into_any()
}

fn element(math: &Math) -> Element {
    let (Math::Text(tag, _) | Math::Group(tag, _)) = math;
    // Without a math font, browsers draw a root with no sign at all, so the styles draw it instead.
    let is_root = *tag == "msqrt";
    let created = document().create_element_ns(MATHML, if is_root { "mrow" } else { tag });
    let created = created.expect("the tags are MathML's");
    if is_root {
        created.set_class_name("root");
    }
    match math {
        Math::Text(_, text) => created.set_text_content(Some(text)),
        Math::Group(_, parts) => parts.iter().for_each(|part| _ = created.append_child(&element(part))),
    }
    created
}
