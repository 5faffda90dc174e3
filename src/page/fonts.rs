//! Has the browser find the fonts that a search's results need, a few signs at a time.
//!
//! It looks up each size on first use, and waits for the answer. While a search keeps the machine busy, that
//! blocks the page.

use crate::{math, plots};
use leptos::prelude::document;
use slopewise::formula::{Math, parse};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

pub fn find() {
    leptos::task::spawn_local(async {
        let lay_out = |sample: &HtmlElement| _ = sample.get_bounding_client_rect();
        for sample in ["1", "x", "y - 1", "2*z", "t^2", "sin(a)/b"] {
            let sample =
                math::element(&Math::Group("math", parse(sample).expect("it is a formula").typeset()));
            for size in math::TYPE_SIZES {
                try_out(&sample, size, &lay_out).await;
            }
        }
        let code = document().create_element("code").expect("the name is valid");
        code.set_text_content(Some("x"));
        try_out(&code, "0.75rem", &lay_out).await;
        try_out(&plots::new_canvas(), "0.8125rem", &|canvas| plots::try_types(canvas.unchecked_ref())).await;
    });
}

async fn try_out(sample: &Element, size: &str, act: &dyn Fn(&HtmlElement)) {
    slopewise::worker::give_way().await;
    // MathML's elements have a style as HTML's do.
    let sample: &HtmlElement = sample.unchecked_ref();
    sample.set_class_name("unseen");
    _ = sample.style().set_property("font-size", size);
    _ = document().body().map(|body| body.append_child(sample));
    act(sample);
    sample.remove();
}
