//! Draws a dense cloud of marks as dots. A vast one fills in over a few frames, so that the page stays lively.

use super::marks::FAINT;
use super::pen::Pen;
use slopewise::app::picture::{Frame, Ink, Mark, Marks, Raster, Rect, Share, pixel};

const MOST_DOTS_AT_ONCE: usize = 200_000;

/// A cloud that is partly drawn. It holds for as long as the scene, the camera and the theme do.
pub struct Draft {
    frame: Frame,
    raster: Raster,
    next: Share,
}

/// `spacing` is the usual distance between the marks.
pub fn draw_dots(pen: &Pen, frame: &Frame, marks: &Marks, spacing: f64) {
    // Dots have no detail, so they gain nothing from more than about two million pixels.
    let coarse = (frame.rect.width * frame.rect.height * pen.density * pen.density) > 2e6;
    let density = if coarse { pen.density / 2.0 } else { pen.density };
    let side = ((0.45 * spacing).min(0.3 * pen.em) * density).round().max(density.round()).max(1.0);
    let color = |mark: &Mark| {
        let ink = if mark.flagged && !mark.faint { Ink::Text } else { mark.ink };
        pixel(pen.theme.rgb(ink), if mark.faint { FAINT / 2.0 } else { 0.72 })
    };
    let colors: Vec<_> = marks.marks.iter().map(color).collect();
    let Rect { left, top, width, height } = frame.rect;
    let rect = Rect { left: 0.0, top: 0.0, width: width * density, height: height * density };
    let frame = Frame { rect, ..*frame };

    // Only a drawing's first cloud is drafted. A lens may show another.
    let slot = pen.draft.take();
    let turns = if slot.is_some() { marks.points.len().div_ceil(MOST_DOTS_AT_ONCE) } else { 1 };
    let begin =
        || Draft { frame, raster: Raster::for_dots(&frame, side as usize), next: Share { turn: 0, turns } };
    let mut draft =
        slot.and_then(|slot| slot.take()).filter(|draft| draft.frame == frame).unwrap_or_else(begin);
    draft.raster.add_dots(&frame, marks, draft.next, &colors);
    draft.next.turn += 1;

    let raster = &draft.raster;
    let [left, top] = [left, top].map(|edge| (edge * density - side / 2.0).round() / density);
    let [width, height] = [raster.width, raster.pixels.len() / raster.width].map(|n| n as f64 / density);
    pen.context.set_image_smoothing_enabled(false);
    pen.image(raster, Rect { left, top, width, height });
    pen.context.set_image_smoothing_enabled(true);
    if let Some(slot) = slot.filter(|_| draft.next.turn < turns) {
        slot.set(Some(draft));
    }
}
