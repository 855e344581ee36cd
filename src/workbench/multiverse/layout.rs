//! Where each universe's page lies, and the layers that draw it.

use super::{Multiverse, Universe};
use crate::gpu::Layer;
use crate::grid::{Point, Rect, Size};
use crate::view::{Camera, PixelRect};

impl Universe {
    /// The page once, or when scrolling its two parts, with the newest row at the bottom.
    fn layers(&self, corner: Point, scrolls: bool) -> impl Iterator<Item = Layer<'_>> {
        let board = self.simulation.board().expect("the machine makes drawable simulations");
        let (area, rows) = (board.space().area(), self.rows());
        let is_full = scrolls && self.generation() >= rows.into();
        let split = if is_full { ((self.simulation.generation() + 1) % rows) as i64 } else { 0 };
        let older = (Rect { top: area.top + split, ..area }, -split);
        let newer = (Rect { bottom: area.top + split, ..area }, rows as i64 - split);
        [older, newer].into_iter().filter(|(shown, _)| shown.top < shown.bottom).map(move |(shown, down)| {
            Layer { board, shown, offset: Point::new(corner.x - area.left, corner.y - area.top + down) }
        })
    }
}

impl Multiverse {
    /// Tiled, each page has copies of itself on all sides.
    fn copies(&self) -> i64 {
        if self.look.tiled { 3 } else { 1 }
    }

    /// A page with its copies.
    pub fn frame(&self, universe: &Universe) -> Rect {
        let (page, around) = (universe.page, self.copies() / 2);
        let (across, down) = (around * (page.right - page.left), around * (page.bottom - page.top));
        Rect {
            left: page.left - across,
            top: page.top - down,
            right: page.right + across,
            bottom: page.bottom + down,
        }
    }

    pub fn area(&self) -> Rect {
        self.universes.iter().map(|universe| self.frame(universe)).reduce(Rect::union).unwrap_or_default()
    }

    fn arrange(&mut self, columns: usize) {
        let (copies, mut top) = (self.copies(), 0);
        let widest = self.universes.iter().map(|universe| universe.size).max().unwrap_or(1) as i64 * copies;
        for row in self.universes.chunks_mut(columns) {
            let tallest = row.iter().map(Universe::rows).max().unwrap_or(1) as i64 * copies;
            for (column, universe) in (0..).zip(row) {
                let (left, size) =
                    (column * (widest + widest / 40 + 1), Size::new(universe.size, universe.rows()));
                let corner =
                    Point::new(left + copies / 2 * size.width as i64, top + copies / 2 * size.height as i64);
                universe.page = Rect::at(corner, size);
            }
            // The gap leaves room for the next row's labels.
            top += tallest + widest / 8 + 1;
        }
    }

    /// Arranges the universes in as few rows as lets them be largest, and fits the camera to them.
    pub fn lay_out(&mut self, camera: &mut Camera, free: PixelRect) {
        let count = self.universes.len();
        let mut zoom_with = |columns: usize| {
            self.arrange(columns);
            camera.fit_within(self.area(), 16, free);
            camera.units_a_pixel()
        };
        let zooms: Vec<i128> = (1..=count).map(&mut zoom_with).collect();
        let best = zooms.iter().min().copied();
        // Rows of even length, where that costs nothing.
        let widest = (1..=count).rfind(|&columns| Some(zooms[columns - 1]) == best).unwrap_or(1);
        let even = count.div_ceil(count.div_ceil(widest));
        zoom_with(if Some(zooms[even - 1]) == best { even } else { widest });
    }

    pub fn layers(&self) -> Vec<Layer<'_>> {
        let corners =
            |universe: &Universe| self.frame(universe).pieces(universe.page.size()).map(Rect::corner);
        let all = self
            .universes
            .iter()
            .flat_map(|universe| corners(universe).map(move |corner| (universe, corner)));
        all.flat_map(|(universe, corner)| universe.layers(corner, self.look.scrolls)).collect()
    }

    /// The universe under a cell of the view, and the ring's cell in that column.
    pub fn cell_under(&self, at: Point) -> Option<(usize, Point)> {
        let index = self.universes.iter().position(|universe| self.frame(universe).contains(at))?;
        let (page, size) = (self.universes[index].page, self.universes[index].size);
        Some((
            index,
            Point::new(super::ring_space(size).area().left + (at.x - page.left).rem_euclid(size as i64), 0),
        ))
    }
}
