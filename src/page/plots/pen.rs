//! Draws lines, boxes, text and pixels on a canvas, in a theme's inks.

use super::dots::Draft;
use super::theme::Theme;
use leptos::prelude::document;
use slopewise::app::picture::{Ink, Raster, Rect, Rgb, Stroke};
use slopewise::survey::Point;
use std::cell::Cell;
use std::f64::consts::{FRAC_PI_2, TAU};
use wasm_bindgen::{Clamped, JsCast, JsValue};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

/// A canvas call fails only for arguments such as a negative radius, and then draws nothing, so
/// results are dropped throughout.
pub struct Pen<'a> {
    pub context: CanvasRenderingContext2d,
    pub theme: &'a Theme,
    pub em: f64,
    /// Device pixels in one unit of length.
    pub density: f64,
    /// Where a cloud may be left unfinished, if the canvas will draw again.
    pub draft: Cell<Option<&'a Cell<Option<Draft>>>>,
}

#[derive(Clone, Copy)]
pub struct Type {
    /// In ems.
    pub size: f64,
    pub weight: u32,
    pub ink: Ink,
}

impl Type {
    pub const SMALL: Self = Self { size: 0.88, weight: 400, ink: Ink::Muted };
    pub const PLAIN: Self = Self { size: 0.94, weight: 400, ink: Ink::Text };
    pub const STRONG: Self = Self { size: 1.0, weight: 600, ink: Ink::Text };
}

/// Which part of a text stands at its point.
#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Center,
    Right,
}

pub fn new_canvas() -> HtmlCanvasElement {
    document().create_element("canvas").expect("the name is valid").unchecked_into()
}

fn context_of(canvas: &HtmlCanvasElement, [width, height]: [u32; 2]) -> CanvasRenderingContext2d {
    if [canvas.width(), canvas.height()] != [width, height] {
        canvas.set_width(width);
        canvas.set_height(height);
    }
    canvas.get_context("2d").ok().flatten().expect("every canvas has a 2D context").unchecked_into()
}

impl<'a> Pen<'a> {
    /// Sizes the canvas and covers it with paper.
    pub fn new(canvas: &HtmlCanvasElement, size: Point, density: f64, theme: &'a Theme) -> Self {
        let context = context_of(canvas, size.map(|length| (length * density).round() as u32));
        _ = context.set_transform(density, 0.0, 0.0, density, 0.0, 0.0);
        context.set_line_cap("round");
        context.set_line_join("round");
        context.set_text_baseline("middle");
        let pen = Self { context, theme, em: theme.em, density, draft: Cell::default() };
        pen.fill_rect(
            Rect { left: 0.0, top: 0.0, width: size[0] + 1.0, height: size[1] + 1.0 },
            Ink::Paper,
            1.0,
        );
        pen
    }

    /// Draws with everything outside `rect` cut off.
    pub fn within(&self, rect: Rect, draw: &mut dyn FnMut()) {
        self.context.save();
        self.rounded_box(rect, 0.0);
        self.context.clip();
        draw();
        self.context.restore();
    }

    pub fn begin(&self) {
        self.context.begin_path();
    }

    /// Adds a run of points to the path, lifting the pen at each gap.
    pub fn trace(&self, points: &[Point]) {
        let mut lifted = true;
        for &[x, y] in points {
            let is_gap = x.is_nan() || y.is_nan();
            match (is_gap, lifted) {
                (true, _) => {}
                (false, true) => self.context.move_to(x, y),
                (false, false) => self.context.line_to(x, y),
            }
            lifted = is_gap;
        }
    }

    pub fn polygon(&self, corners: &[Point]) {
        self.trace(corners);
        self.context.close_path();
    }

    pub fn circle(&self, [x, y]: Point, radius: f64) {
        self.context.move_to(x + radius, y);
        _ = self.context.arc(x, y, radius, 0.0, TAU);
    }

    /// Starts a path around a box.
    pub fn rounded_box(&self, rect: Rect, radius: f64) {
        self.begin();
        _ = self.context.round_rect_with_f64(rect.left, rect.top, rect.width, rect.height, radius);
    }

    pub fn fill(&self, ink: Ink, opacity: f64) {
        self.context.set_fill_style_str(&css(self.theme.rgb(ink), opacity));
        self.context.fill();
    }

    pub fn stroke(&self, stroke: Stroke) {
        let width = stroke.width * self.em / 16.0;
        self.context.set_stroke_style_str(&css(self.theme.rgb(stroke.ink), stroke.opacity));
        self.context.set_line_width(width);
        let dash =
            |lengths: &[f64]| _ = self.context.set_line_dash(&JsValue::from(Box::<[f64]>::from(lengths)));
        if stroke.dashed {
            dash(&[0.3 * self.em, 0.25 * self.em + width]);
        }
        self.context.stroke();
        if stroke.dashed {
            dash(&[]);
        }
    }

    /// Fills the path and its outline, which hides the seams between neighboring facets.
    pub fn flood(&self, rgb: Rgb, edge: Rgb) {
        self.context.set_fill_style_str(&css(rgb, 1.0));
        self.context.set_stroke_style_str(&css(edge, 1.0));
        self.context.set_line_width(0.7);
        self.context.fill();
        self.context.stroke();
    }

    pub fn line(&self, points: &[Point], stroke: Stroke) {
        self.begin();
        self.trace(points);
        self.stroke(stroke);
    }

    /// A line on a margin of paper, so that it shows on any background.
    pub fn cased_line(&self, points: &[Point], stroke: Stroke) {
        self.line(points, Stroke::solid(Ink::Paper, stroke.width + 2.5).faded(0.8));
        self.stroke(stroke);
    }

    pub fn fill_rect(&self, rect: Rect, ink: Ink, opacity: f64) {
        self.rounded_box(rect, 0.0);
        self.fill(ink, opacity);
    }

    /// The middle of the device pixel at `place`, where a hairline is sharp.
    pub fn snap(&self, place: f64) -> f64 {
        ((place * self.density).floor() + 0.5) / self.density
    }

    pub fn image(&self, raster: &Raster, rect: Rect) {
        let size = [raster.width as u32, (raster.pixels.len() / raster.width) as u32];
        let bytes = Clamped(bytemuck::cast_slice(&raster.pixels));
        let Ok(data) = ImageData::new_with_u8_clamped_array(bytes, size[0]) else { return };
        // Pixels can be put on a canvas only as they are, so they are scaled and blended from a second one.
        thread_local!(static SCRATCH: HtmlCanvasElement = new_canvas());
        SCRATCH.with(|scratch| {
            _ = context_of(scratch, size).put_image_data(&data, 0.0, 0.0);
            _ = self.context.draw_image_with_html_canvas_element_and_dw_and_dh(
                scratch,
                rect.left,
                rect.top,
                rect.width,
                rect.height,
            );
        });
    }

    fn use_type(&self, style: Type) {
        self.context.set_font(&format!(
            "{} {:.1}px {}",
            style.weight,
            style.size * self.em,
            self.theme.family
        ));
    }

    pub fn width(&self, text: &str, style: Type) -> f64 {
        self.use_type(style);
        self.context.measure_text(text).map_or(0.0, |metrics| metrics.width())
    }

    pub fn text(&self, text: &str, [x, y]: Point, align: Align, style: Type) {
        self.use_type(style);
        self.context.set_text_align(["left", "center", "right"][align as usize]);
        self.context.set_fill_style_str(&css(self.theme.rgb(style.ink), 1.0));
        _ = self.context.fill_text(text, x, y);
    }

    /// Centered text that reads upward.
    pub fn upright_text(&self, text: &str, [x, y]: Point, style: Type) {
        self.context.save();
        _ = self.context.translate(x, y);
        _ = self.context.rotate(-FRAC_PI_2);
        self.text(text, [0.0, 0.0], Align::Center, style);
        self.context.restore();
    }

    /// As much of `text` as fits in `room`, ending in an ellipsis if that isn't all.
    pub fn fitted(&self, text: &str, room: f64, style: Type) -> String {
        let mut shown = text.to_owned();
        let mut kept = text.chars().count();
        while kept > 1 && self.width(&shown, style) > room {
            kept -= 1 + kept / 20;
            shown = text.chars().take(kept).chain(['…']).collect();
        }
        shown
    }

    /// Writes up to `most` lines at the top of `rect`, and returns the rest of it.
    pub fn paragraph(&self, text: &str, rect: Rect, most: usize, align: Align, style: Type) -> Rect {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            let is_last = lines.len() == most;
            match lines.last_mut() {
                Some(line) if is_last || self.width(&format!("{line} {word}"), style) <= rect.width => {
                    *line = format!("{line} {word}");
                }
                _ => lines.push(word.into()),
            }
        }
        let (x, height) = (rect.left + rect.width * f64::from(align as u8) / 2.0, 1.4 * style.size * self.em);
        for (index, line) in lines.iter().enumerate() {
            let y = rect.top + (index as f64 + 0.5) * height;
            self.text(&self.fitted(line, rect.width, style), [x, y], align, style);
        }
        rect.inset(lines.len() as f64 * height, 0.0, 0.0, 0.0)
    }
}

fn css([red, green, blue]: Rgb, opacity: f64) -> String {
    format!("#{:08x}", u32::from_be_bytes([red, green, blue, (opacity * 255.0) as u8]))
}
