//! The page: shows state and emits events. It never computes a result.

mod pool;

fn main() {
    leptos::mount::mount_to_body(|| "Slopewise");
}
