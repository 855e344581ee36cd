//! Where the tori of a wall of rules lie, in cells.

use super::camera::{Camera, Viewport};
use crate::grid::{Point, Rect, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WallLayout {
    /// There are as many rows.
    pub columns: u32,
    pub tile: Size,
}

impl WallLayout {
    /// The room after each torus. Its rule is written below it.
    pub const GAP: Size = Size::new(3, 9);

    /// One that takes about this many cells.
    pub fn filling(room: Viewport, columns: u32) -> Self {
        let side = |room: u32, gap: u64| u64::from(room / columns).saturating_sub(gap).clamp(16, 256);
        let tile = Size::new(side(room[0], Self::GAP.width), side(room[1], Self::GAP.height));
        Self { columns, tile }
    }

    pub fn pitch(self) -> Size {
        Size::new(
            self.tile.width + Self::GAP.width,
            self.tile.height + Self::GAP.height,
        )
    }

    pub fn area(self) -> Rect {
        let (pitch, count) = (self.pitch(), u64::from(self.columns));
        Rect::at(
            Point::default(),
            Size::new(pitch.width * count, pitch.height * count),
        )
    }

    /// In reading order.
    pub fn tiles(self) -> impl Iterator<Item = Rect> {
        self.area()
            .pieces(self.pitch())
            .map(move |piece| Rect::at(piece.corner(), self.tile))
    }

    /// With one pixel for each of its cells.
    pub fn camera(self) -> Camera {
        let size = self.area().size();
        let mut camera = Camera::new([size.width as u32, size.height as u32], Point::default());
        camera.fit(self.area(), 1);
        camera
    }
}
