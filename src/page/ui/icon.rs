//! Line icons on a grid of 24 by 24.

use leptos::prelude::*;

macro_rules! icons {
    ($($name:ident $path:literal)*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum Icon { $($name),* }

        impl Icon {
            fn path(self) -> &'static str {
                match self { $(Self::$name => $path),* }
            }
        }
    };
}

icons! {
    Back "M15 5l-7 7 7 7"
    Book "M12 6c-2-1.5-5-2-9-2v14c4 0 7 .5 9 2 2-1.5 5-2 9-2V4c-4 0-7 .5-9 2zm0 0v14"
    Brush "M20 4c-4 1-8 5-10 8l2 2c3-2 7-6 8-10zM8 14c-3 0-2 4-4 6 3 0 7-1 6-4z"
    Close "M6 6l12 12M18 6L6 18"
    Code "M8 7l-5 5 5 5m8-10l5 5-5 5"
    Download "M12 4v11m-5-5l5 5 5-5M5 20h14"
    Folder "M3 6h6l2 2h10v11H3z"
    Function "M17 4c-4-1-4 3-5 8s-1 9-5 8M8 10h8"
    Help "M12 3a9 9 0 100 18 9 9 0 000-18zM9.5 9.5a2.5 2.5 0 114 2c-1 .7-1.5 1-1.5 2m0 3v.1"
    Link "M10 14l4-4m-3-3l2-2a4 4 0 016 6l-2 2m-4 4l-2 2a4 4 0 01-6-6l2-2"
    Minus "M5 12h14"
    Moon "M20 14A8 8 0 1110 4a7 7 0 0010 10z"
    Paste "M9 3h6v4H9zm0 2H5v16h14V5h-4"
    Pause "M8 5v14m8-14v14"
    Play "M7 4l13 8-13 8z"
    Plus "M5 12h14M12 5v14"
    Present "M3 4h18v12H3zm9 12v4m-4 0h8"
    Redo "M15 5l5 5-5 5m5-5H9a5 5 0 000 10h2"
    Restart "M4 4v5h5M4.5 9A8 8 0 114 13"
    Star "M12 3l2.8 6 6.2.8-4.6 4.4 1.2 6.3-5.6-3.1-5.6 3.1 1.2-6.3L3 9.8 9.2 9z"
    Step "M5 5l10 7-10 7zm14 0v14"
    Stop "M6 6h12v12H6z"
    Table "M3 5h18v14H3zm0 5h18M3 14.5h18M9 5v14"
    Undo "M9 5l-5 5 5 5m-5-5h11a5 5 0 010 10h-2"
    Upload "M12 15V4M7 9l5-5 5 5M5 20h14"
}

impl Icon {
    pub fn view(self) -> AnyView {
        view! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=self.path() /></svg> }
            .into_any()
    }
}
