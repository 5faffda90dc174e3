//! The page: shows state and emits events. It never computes a result.

mod appearance; // The theme and the type size.
mod ask; // Side questions to the workers.
mod derived; // Values computed from signals.
mod jobs; // The two main jobs.
mod later; // What the first view does without.
mod pool; // The bridge to the workers.
mod site; // The site's own files.
mod store; // The state, and the effects that it asks for.

mod fonts; // Finding them ahead of need.
mod math; // Typeset formulas.
mod plots; // Canvases that draw scenes.
mod ui; // Buttons, fields and dialogs.

mod data; // Opening, sampling and viewing tables.
mod embed; // Living in another site.
mod findings; // The answers, as sentences and formulas.
mod knowledge; // The knowledge tab.
mod lesson; // The lessons, and the list of them.
mod reasoning; // The reasoning tab.
mod saving; // Autosave, projects, links and reports.
mod setup; // The data, the question and the settings.
mod stage; // The central plot.

mod layout; // Where everything goes.
mod masthead; // The page's header.

use derived::Derived;
use store::App;

fn main() {
    leptos::mount::mount_to_body(|| {
        let app = App::new();
        appearance::follow(app);
        later::on_arrival(later::Later::find_fonts);
        if embed::is_embedded() {
            return vec![later::failure(), later::view(move |later| later.embedded_page(app))];
        }
        appearance::remember(app);
        site::store_after_first_answer(app);
        later::want_on_use();
        saving::start(app);
        // Building the page in a later turn lets storage and the first table get under way meanwhile.
        vec![ui::next_turn(move || layout::page(app))]
    });
}
