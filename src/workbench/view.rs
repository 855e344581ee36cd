//! How the cells are looked at, as plain values that both threads use.

use super::platform::Platform;
use crate::grid::{Point, Rect, Space};
use crate::view::{Camera, Pixel, PixelRect, Position, Theme, Viewport};

/// The window's shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    pub viewport: Viewport,
    /// The part that no panel covers.
    pub free: PixelRect,
    /// Pixels to a point.
    pub scale: f32,
}

impl Stage {
    /// A window with no panels.
    pub fn bare(viewport: Viewport) -> Self {
        Self {
            viewport,
            free: [0, 0, viewport[0] as i32, viewport[1] as i32],
            scale: 1.0,
        }
    }

    pub fn pixels(self, points: f32) -> u32 {
        (points * self.scale) as u32
    }
}

/// What the user saw when they gave a command. It goes with the command, so that a click lands on the cell that
/// was under the pointer, however long the command had to wait.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewState {
    pub stage: Stage,
    pub camera: Camera,
    pub pointer: Option<Pixel>,
    pub theme: Theme,
    pub shows_controls: bool,
    pub platform: Platform,
}

impl ViewState {
    /// The origin at one pixel a cell.
    pub fn initial(stage: Stage) -> Self {
        Self {
            stage,
            camera: Camera::new(stage.viewport, Point::default()),
            pointer: None,
            theme: Theme::default(),
            shows_controls: true,
            platform: Platform::CURRENT,
        }
    }

    /// The cell under [`focus_pixel`].
    pub fn focus_cell(&self) -> Point {
        let at = self.camera.cell_at(focus_pixel(self.stage, self.pointer));
        let limit = Space::Infinite.area();
        Point::new(
            at.x.clamp(limit.left, limit.right - 1),
            at.y.clamp(limit.top, limit.bottom - 1),
        )
    }

    /// A camera for just the part that no panel covers, with sides of at most `longest` pixels.
    pub fn free_camera(&self, longest: u32) -> Camera {
        let mut camera = self.camera;
        camera.crop_to_pixels(self.stage.free, longest);
        camera
    }
}

/// The pointer, or the middle of the view when the pointer is elsewhere.
pub fn focus_pixel(stage: Stage, pointer: Option<Pixel>) -> Pixel {
    let [left, top, right, bottom] = stage.free;
    pointer.unwrap_or([(left + right) / 2, (top + bottom) / 2])
}

/// What Fit shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub area: Rect,
    /// The cell that zoomed-out pixels are counted from.
    pub anchor: Point,
    pub kind: ExtentKind,
    pub is_hexagonal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtentKind {
    BoundedGrid,
    LiveCells,
    Rings,
}

impl Extent {
    pub fn new_camera(self, stage: Stage) -> Camera {
        Camera::new(stage.viewport, self.anchor).with_hexagons(self.is_hexagonal)
    }

    pub fn fitted_camera(self, stage: Stage) -> Camera {
        let mut camera = self.new_camera(stage);
        match self.kind {
            ExtentKind::BoundedGrid => camera.fit_within(self.area, stage.pixels(32.0), stage.free),
            ExtentKind::LiveCells => camera.fit_within(self.area.grown(4), stage.pixels(12.0), stage.free),
            ExtentKind::Rings => {
                // The first row's labels need room above it.
                let [left, top, right, bottom] = stage.free;
                camera.fit_within(
                    self.area,
                    16,
                    [left, top + stage.pixels(24.0) as i32, right, bottom],
                );
            }
        }
        camera
    }
}

/// Where the camera goes when a scene is new, or its cells have been replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    Fit,
    /// The middle of the grid, close enough to follow single cells.
    Close,
    /// Close on some cells of a grid that may be far larger.
    Around(Rect),
    At(Position),
}

/// Names a scene and the latest [`Framing`] that it was given. A camera is only right for one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ViewId {
    pub scene: usize,
    pub framings: u64,
}
