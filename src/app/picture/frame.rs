//! Maps a window of the data onto a box of the screen, and moves that window.

use super::Marks;
use crate::survey::{Point, Span, Window};

/// A box on the screen, where y runs down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub rect: Rect,
    pub window: Window,
}

/// Every `turns`th mark, from number `turn` on, which is a fair sample even of sorted rows.
#[derive(Clone, Copy)]
pub struct Share {
    pub turn: usize,
    pub turns: usize,
}

impl Share {
    pub const ALL: Self = Self { turn: 0, turns: 1 };
}

impl Rect {
    pub fn around([x, y]: Point, [width, height]: Point) -> Self {
        Self { left: x - width / 2.0, top: y - height / 2.0, width, height }
    }

    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub fn center(self) -> Point {
        [self.left + self.width / 2.0, self.top + self.height / 2.0]
    }

    pub fn contains(self, [x, y]: Point) -> bool {
        self.left <= x && x <= self.right() && self.top <= y && y <= self.bottom()
    }

    pub fn nearest(self, [x, y]: Point) -> Point {
        [x.clamp(self.left, self.right()), y.clamp(self.top, self.bottom())]
    }

    /// What is left inside margins, which is never less than a pixel.
    pub fn inset(self, top: f64, right: f64, bottom: f64, left: f64) -> Self {
        Self {
            left: self.left + left,
            top: self.top + top,
            width: (self.width - left - right).max(1.0),
            height: (self.height - top - bottom).max(1.0),
        }
    }
}

impl Frame {
    /// Canvases drop a path that strays much farther than this, in frames.
    const FARTHEST: f64 = 1e3;
    /// The share of a frame below which a detail gets a lens.
    const SMALL_DETAIL: f64 = 0.18;

    pub fn to_screen(&self, point: Point) -> Point {
        let share = |axis: usize| self.window[axis].share(point[axis]).clamp(-Self::FARTHEST, Self::FARTHEST);
        [self.rect.left + share(0) * self.rect.width, self.rect.bottom() - share(1) * self.rect.height]
    }

    pub fn to_data(&self, [x, y]: Point) -> Point {
        let Self { rect, window } = self;
        [window[0].at((x - rect.left) / rect.width), window[1].at((rect.bottom() - y) / rect.height)]
    }

    /// The part of the frame that shows `window`, if any does.
    pub fn clip(&self, window: Window) -> Option<Rect> {
        let [left, bottom] = self.to_screen([0, 1].map(|axis| window[axis].low.max(self.window[axis].low)));
        let [right, top] = self.to_screen([0, 1].map(|axis| window[axis].high.min(self.window[axis].high)));
        (left < right && top < bottom).then_some(Rect {
            left,
            top,
            width: right - left,
            height: bottom - top,
        })
    }

    /// The window after magnifying by `zoom` and carrying what was under the pixel `from` to `to`.
    pub fn moved(&self, from: Point, to: Point, zoom: f64) -> Window {
        let (held, target) = (self.to_data(from), self.to_data(to));
        let window = [0, 1].map(|axis| {
            let place = |edge: f64| held[axis] + (edge - target[axis]) / zoom;
            Span { low: place(self.window[axis].low), high: place(self.window[axis].high) }
        });
        if window.iter().all(|span| span.is_drawable()) { window } else { self.window }
    }

    /// A frame in the corner farthest from `detail` that enlarges it, if it is in view but small.
    pub fn lens(&self, detail: Window) -> Option<Self> {
        let share =
            (detail[0].length() / self.window[0].length()).max(detail[1].length() / self.window[1].length());
        let middle = detail.map(|span| span.at(0.5));
        let [x, y] = self.to_screen(middle);
        (share < Self::SMALL_DETAIL && self.rect.contains([x, y])).then(|| {
            let reach = |axis: usize| 0.68 * share * self.window[axis].length();
            let window =
                [0, 1].map(|axis| Span { low: middle[axis] - reach(axis), high: middle[axis] + reach(axis) });
            let Rect { width, height, .. } = self.rect;
            let [center_x, center_y] = self.rect.center();
            let center = [
                center_x + 0.26 * width * (center_x - x).signum(),
                center_y + 0.26 * height * (center_y - y).signum(),
            ];
            Self { rect: Rect::around(center, [0.43 * width, 0.43 * height]), window }
        })
    }

    /// Calls `visit` with the index and the pixel of each mark in view.
    pub fn visit(&self, marks: &Marks, visit: &mut dyn FnMut(usize, f64, f64)) {
        self.visit_some(marks, Share::ALL, usize::MAX, visit);
    }

    /// The same for the first `most` of those in a share.
    ///
    /// This runs over a million rows in a page that is optimized for size, hence the plain loop.
    pub fn visit_some(
        &self,
        marks: &Marks,
        share: Share,
        mut most: usize,
        visit: &mut dyn FnMut(usize, f64, f64),
    ) {
        let [across, up] = self.window;
        let (scale_x, scale_y) = (self.rect.width / across.length(), self.rect.height / up.length());
        let (points, kinds, bottom) = (&marks.points[..], &marks.kinds[..], self.rect.bottom());
        let mut index = share.turn;
        while index < points.len() && most > 0 {
            let [x, y] = points[index];
            let in_view = across.low <= x && x <= across.high && up.low <= y && y <= up.high;
            if in_view && kinds[index] != Marks::HIDDEN {
                visit(index, self.rect.left + (x - across.low) * scale_x, bottom - (y - up.low) * scale_y);
                most -= 1;
            }
            index += share.turns;
        }
    }

    /// The mark nearest to a pixel, if one is within `reach`.
    pub fn nearest(&self, marks: &Marks, pixel: Point, reach: f64) -> Option<usize> {
        let (mut best, mut least) = (None, reach * reach);
        self.visit(marks, &mut |index, x, y| {
            let distance = (x - pixel[0]) * (x - pixel[0]) + (y - pixel[1]) * (y - pixel[1]);
            if distance < least {
                (best, least) = (Some(index), distance);
            }
        });
        best
    }

    /// The mark in view that follows `current` from left to right, or from right to left.
    pub fn next(&self, marks: &Marks, current: Option<usize>, forward: bool) -> Option<usize> {
        let way = if forward { 1.0 } else { -1.0 };
        let order = |index: usize| (way * marks.points[index][0], way * index as f64);
        let after = current.filter(|&index| index < marks.points.len()).map(order);
        let mut best = None;
        self.visit(marks, &mut |index, _, _| {
            let place = order(index);
            if after.is_none_or(|after| place > after) && best.is_none_or(|best| place < order(best)) {
                best = Some(index);
            }
        });
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::picture::Mark;

    const FRAME: Frame = Frame {
        rect: Rect { left: 10.0, top: 20.0, width: 100.0, height: 50.0 },
        window: [Span { low: 0.0, high: 10.0 }; 2],
    };

    fn marks() -> Marks {
        let points = vec![[5.0, 5.0], [1.0, 1.0], [5.0, 9.0], [11.0, 5.0], [f64::NAN, 1.0], [2.0, 2.0]];
        Marks { kinds: vec![0, 0, 0, 0, 0, Marks::HIDDEN], ..Marks::alike(points.into(), Mark::of_class(0)) }
    }

    #[test]
    fn what_is_grabbed_follows_the_pointer() {
        let moved = Frame { window: FRAME.moved([30.0, 30.0], [60.0, 45.0], 2.0), ..FRAME };
        assert_eq!(moved.to_screen(FRAME.to_data([30.0, 30.0])), [60.0, 45.0]);
        assert_eq!(moved.window[0].length(), 5.0);
    }

    #[test]
    fn zooming_stops_before_numbers_run_out() {
        for zoom in [10.0, 0.1] {
            let mut frame = FRAME;
            (0..400).for_each(|_| frame.window = frame.moved([30.0, 30.0], [30.0, 30.0], zoom));
            assert!(frame.window.iter().all(|span| span.is_drawable()));
        }
    }

    #[test]
    fn a_lens_enlarges_a_small_detail_without_covering_it() {
        for low in [0.0, 4.4, 4.6, 9.0] {
            let detail = [Span { low, high: low + 1.0 }; 2];
            let lens = FRAME.lens(detail).unwrap();
            assert!(!lens.rect.contains(FRAME.to_screen([low + 0.5; 2])));
            assert!(lens.clip(detail).unwrap().width > 3.0 * FRAME.clip(detail).unwrap().width);
        }
        assert_eq!(FRAME.lens([Span { low: 2.0, high: 6.0 }; 2]), None);
    }

    #[test]
    fn only_marks_in_view_can_be_picked() {
        assert_eq!(FRAME.nearest(&marks(), FRAME.to_screen([2.0, 2.0]), 20.0), Some(1));
        assert_eq!(FRAME.nearest(&marks(), FRAME.to_screen([10.0, 5.0]), 20.0), None);
    }

    #[test]
    fn stepping_visits_each_mark_in_view_once() {
        let walk = |forward| {
            let next = |current| FRAME.next(&marks(), current, forward);
            std::iter::successors(next(None), |&index| next(Some(index))).collect::<Vec<_>>()
        };
        assert_eq!((walk(true), walk(false)), (vec![1, 0, 2], vec![2, 0, 1]));
    }
}
