//! Where each universe's page lies, and the layers that draw it.

use super::{Multiverse, Universe};
use crate::engine::Engine;
use crate::gpu::Layer;
use crate::grid::{Point, Rect, Size};
use crate::view::{Camera, PixelRect};

impl Universe {
    /// The rows that the page has so far, or when scrolling its two parts, with the newest row at the bottom.
    fn layers(&self, corner: Point, scrolls: bool) -> impl Iterator<Item = Layer<'_>> {
        let board = self
            .simulation
            .board()
            .expect("the machine makes drawable simulations");
        let (area, rows, count) = (board.space().area(), self.rows(), self.simulation.generation());
        let rows_between = |top: u64, bottom: u64| Rect {
            top: area.top + top as i64,
            bottom: area.top + bottom as i64,
            ..area
        };
        let split = count % rows + 1;
        let newest = rows_between(self.first_drawn.saturating_sub(count + 1 - split), split);
        let is_full = scrolls && self.generation() >= rows.into();
        let oldest = match (count + 1 - split).checked_sub(rows).filter(|_| is_full) {
            Some(earlier_page) => split.max(self.first_drawn.saturating_sub(earlier_page)),
            None => rows,
        };
        let older = (rows_between(oldest, rows), -(split as i64));
        let newer = (newest, if is_full { (rows - split) as i64 } else { 0 });
        [older, newer]
            .into_iter()
            .filter(|(shown, _)| shown.top < shown.bottom)
            .map(move |(shown, down)| Layer {
                board,
                shown,
                offset: Point::new(corner.x - area.left, corner.y - area.top + down),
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
        let (across, down) = (
            around * (page.right - page.left),
            around * (page.bottom - page.top),
        );
        Rect {
            left: page.left - across,
            top: page.top - down,
            right: page.right + across,
            bottom: page.bottom + down,
        }
    }

    pub fn area(&self) -> Rect {
        self.universes
            .iter()
            .map(|universe| self.frame(universe))
            .reduce(Rect::union)
            .unwrap_or_default()
    }

    fn arrange(&mut self, columns: usize) {
        let (copies, mut top) = (self.copies(), 0);
        let widest = self
            .universes
            .iter()
            .map(|universe| universe.size)
            .max()
            .unwrap_or(1) as i64
            * copies;
        for row in self.universes.chunks_mut(columns) {
            let tallest = row.iter().map(Universe::rows).max().unwrap_or(1) as i64 * copies;
            for (column, universe) in (0..).zip(row) {
                let (left, size) = (
                    column * (widest + widest / 40 + 1),
                    Size::new(universe.size, universe.rows()),
                );
                let corner = Point::new(
                    left + copies / 2 * size.width as i64,
                    top + copies / 2 * size.height as i64,
                );
                universe.page = Rect::at(corner, size);
            }
            // The gap leaves room for the next row's labels.
            top += tallest + widest / 8 + 1;
        }
    }

    /// Arranges the universes in as few rows as lets them be largest, and fits the camera to them.
    pub fn lay_out(&mut self, camera: &mut Camera, free: PixelRect) {
        let count = self.universes.len();
        let of_one_size = count / self.story.sizes.len();
        // A row never ends between two universes of one size, unless it holds nothing else.
        let keeps_sizes_whole = |columns: &usize| {
            count == of_one_size
                || columns.is_multiple_of(of_one_size)
                || of_one_size.is_multiple_of(*columns)
        };
        let mut zoom_with = |columns: usize| {
            self.arrange(columns);
            camera.fit_within(self.area(), 16, free);
            camera.units_a_pixel()
        };
        // Then a row for each size, the fewest rows, and rows of even length.
        let mixes_sizes = |columns| (2..count).contains(&of_one_size) && columns != of_one_size;
        let best = (1..=count).filter(keeps_sizes_whole).min_by_key(|&columns| {
            (
                zoom_with(columns),
                mixes_sizes(columns),
                count.div_ceil(columns),
                columns,
            )
        });
        zoom_with(best.unwrap_or(1));
    }

    pub fn layers(&self) -> Vec<Layer<'_>> {
        let corners = |universe: &Universe| {
            self.frame(universe)
                .pieces(universe.page.size())
                .map(Rect::corner)
        };
        let all = self
            .universes
            .iter()
            .flat_map(|universe| corners(universe).map(move |corner| (universe, corner)));
        all.flat_map(|(universe, corner)| universe.layers(corner, self.look.scrolls))
            .collect()
    }

    /// The universe under a cell of the view, and the ring's cell in that column.
    pub fn cell_under(&self, at: Point) -> Option<(usize, Point)> {
        let index = self
            .universes
            .iter()
            .position(|universe| self.frame(universe).contains(at))?;
        let (page, size) = (self.universes[index].page, self.universes[index].size);
        Some((
            index,
            Point::new(
                super::ring_space(size).area().left + (at.x - page.left).rem_euclid(size as i64),
                0,
            ),
        ))
    }
}
