//! The web worker that does the page's and the JavaScript API's work.

fn main() {
    #[cfg(target_arch = "wasm32")]
    {
        let mut worker = slopewise::worker::Worker::default();
        slopewise::protocol::register(&mut worker);
        worker.serve();
    }
}
