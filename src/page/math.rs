//! Typesets formulas as native MathML.
//!
//! Invariant: elements are built one by one and names go in as text, so nothing is ever parsed as markup.

use leptos::{html::Span, prelude::*};
use slopewise::formula::{Math, parse};
use web_sys::Element;

const MATHML: Option<&str> = Some("http://www.w3.org/1998/Math/MathML");
/// About as many letters as fit across a phone.
const LONGEST_PIECE: usize = 20;
/// A fraction or a power can't wrap, so one with a longer part is written on the line.
const LONGEST_STACKED: usize = 32;
pub const TYPE_SIZES: [&str; 3] = ["1.25rem", "1.125rem", "1rem"];

/// The formula as mathematics that wraps between terms, with its text as its accessible name.
pub fn typeset(formula: &str) -> AnyView {
    let Ok(expr) = parse(formula) else { return view! { <code>{formula.to_owned()}</code> }.into_any() };
    let holder = NodeRef::<Span>::new();
    holder.on_load(move |holder| {
        // Leptos may hand over the element that held the formula before.
        holder.set_text_content(None);
        let mut pieces = Vec::new();
        for term in expr.typeset() {
            pieces.push(Vec::new());
            break_up(term, &mut pieces);
        }
        for piece in pieces {
            let math = element(&Math::Group("math", piece));
            _ = math.set_attribute("displaystyle", "true");
            _ = math.set_attribute("aria-hidden", "true");
            _ = holder.append_child(&math);
        }
    });
    view! { <span class="typeset" role="math" aria-label=formula.to_owned() node_ref=holder></span> }
        .into_any()
}

/// Long formulas are set smaller, so that fewer of them need scrolling.
pub fn type_size(formula: &str) -> &'static str {
    TYPE_SIZES[[32, 48].partition_point(|&letters| letters <= formula.len())]
}

/// Adds `math` to the last piece. If it is too long for a line, each of its operators starts another.
fn break_up(math: Math, pieces: &mut Vec<Vec<Math>>) {
    let is_long = letters(&math) > LONGEST_PIECE;
    match math {
        Math::Group("mrow", parts) if is_long => {
            for (index, part) in parts.into_iter().enumerate() {
                if index > 0 && matches!(&part, Math::Text("mo", sign) if ["+", "−", "⋅"].contains(&&**sign))
                {
                    // The empty element makes the sign an infix one.
                    pieces.push(vec![Math::Group("mrow", Vec::new())]);
                }
                break_up(part, pieces);
            }
        }
        Math::Group("mfrac", parts) if parts.iter().any(|part| letters(part) > LONGEST_STACKED) => {
            for (index, part) in parts.into_iter().enumerate() {
                pieces.extend((index > 0).then(|| vec![Math::Group("mrow", Vec::new()), sign("/")]));
                let is_bare = matches!(part, Math::Text(..));
                break_up(
                    if is_bare { part } else { Math::Group("mrow", vec![sign("("), part, sign(")")]) },
                    pieces,
                );
            }
        }
        // The exponent of a long base goes on its closing bracket.
        Math::Group("msup", mut parts) if letters(&parts[0]) > LONGEST_STACKED => {
            if let Math::Group("mrow", base) = &mut parts[0]
                && let Some(Math::Text(_, closing)) = base.pop_if(|last| matches!(last, Math::Text("mo", _)))
            {
                // As an operator, it would sit lower than the other brackets.
                break_up(std::mem::replace(&mut parts[0], Math::Text("mtext", closing)), pieces);
            }
            pieces.last_mut().expect("each term starts a piece").push(Math::Group("msup", parts));
        }
        _ => pieces.last_mut().expect("each term starts a piece").push(math),
    }
}

fn sign(text: &str) -> Math {
    Math::Text("mo", text.into())
}

fn letters(math: &Math) -> usize {
    match math {
        Math::Text(_, text) => text.chars().count(),
        Math::Group(_, parts) => parts.iter().map(letters).sum(),
    }
}

pub fn element(math: &Math) -> Element {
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
