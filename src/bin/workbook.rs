//! The web worker that reads workbooks and knowledge files. It is large, so it is fetched only when one is opened.

fn main() {
    #[cfg(target_arch = "wasm32")]
    {
        let mut worker = slopewise::worker::Worker::default();
        slopewise::protocol::workbooks::register(&mut worker);
        slopewise::protocol::knowledge::files::register(&mut worker);
        worker.serve();
    }
}
