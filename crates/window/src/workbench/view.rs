//! How the cells are looked at, as plain values that both threads use.

use dihedra_core::grid::{Point, Rect, Space};
use dihedra_core::rule::Lattice;
use dihedra_core::view::{Camera, Look, Pixel, PixelRect, Position, Theme, Viewport};

use super::command_values::Tracking;
use super::platform::Platform;

/// The window's shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    pub viewport: Viewport,
    /// The part that no panel covers.
    pub free: PixelRect,
    /// Whether that is only the left half of the room, beside another tab.
    pub is_halved: bool,
    /// Pixels to a point.
    pub scale: f32,
}

impl Stage {
    /// A window with no panels.
    pub fn bare(viewport: Viewport) -> Self {
        Self {
            viewport,
            free: [0, 0, viewport[0] as i32, viewport[1] as i32],
            is_halved: false,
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
    /// Whether the camera is as Fit left it.
    pub is_fitted: bool,
    pub pointer: Option<Pixel>,
    pub theme: Theme,
    pub look: Look,
    pub tracking: Tracking,
    pub shows_controls: bool,
    pub shows_minimap: bool,
    pub platform: Platform,
}

impl ViewState {
    /// The origin at one pixel a cell.
    pub fn initial(stage: Stage) -> Self {
        Self {
            stage,
            camera: Camera::new(stage.viewport, Point::default()),
            is_fitted: false,
            pointer: None,
            theme: Theme::default(),
            look: Look::PLAIN,
            tracking: Tracking::Off,
            shows_controls: true,
            shows_minimap: false,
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
    pub lattice: Lattice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtentKind {
    BoundedGrid,
    LiveCells,
    Rings,
}

impl Extent {
    pub fn new_camera(self, stage: Stage) -> Camera {
        Camera::new(stage.viewport, self.anchor).with_lattice(self.lattice)
    }

    pub fn fitted_camera(self, stage: Stage) -> Camera {
        let mut camera = self.new_camera(stage);
        let [left, top, right, bottom] = stage.free;
        match self.kind {
            ExtentKind::BoundedGrid => camera.fill(self.area, stage.pixels(32.0), stage.free),
            ExtentKind::LiveCells => {
                let margin = stage.pixels(8.0) as i32;
                camera.fill(
                    self.area.grown(4),
                    stage.pixels(12.0),
                    [left + margin, top + margin, right - margin, bottom - margin],
                );
            }
            ExtentKind::Rings => {
                // The first row's labels need room above it.
                let [labels, margin] = [22.0, 4.0].map(|points| stage.pixels(points) as i32);
                camera.fill(
                    self.area,
                    stage.pixels(32.0),
                    [left + margin, top + labels, right - margin, bottom - margin],
                );
            }
        }
        camera
    }

    /// The minimap's place on the stage, and its camera. `None` if there is no room for it, or if `camera` shows
    /// everything.
    pub fn minimap(self, live: Option<Rect>, camera: &Camera, stage: Stage) -> Option<(PixelRect, Camera)> {
        let area = match self.kind {
            ExtentKind::BoundedGrid => self.area,
            ExtentKind::LiveCells => live?,
            ExtentKind::Rings => return None,
        };
        let [left, top, right, bottom] = stage.free;
        let [side, margin] = [128.0, 10.0].map(|points| stage.pixels(points) as i32);
        // A phone has less room to spare.
        let side = side
            .min(stage.viewport[0].min(stage.viewport[1]) as i32 / 5)
            .max(1);
        if camera.shows_within(area, stage.free) || (right - left).min(bottom - top) < 2 * side {
            return None;
        }
        let mut overview = Camera::new([side as u32; 2], self.anchor).with_lattice(self.lattice);
        let inset = if self.kind == ExtentKind::LiveCells {
            side / 10
        } else {
            0
        };
        overview.fill(
            area,
            stage.pixels(3.0),
            [inset, inset, side - inset, side - inset],
        );
        Some((
            [
                right - margin - side,
                bottom - margin - side,
                right - margin,
                bottom - margin,
            ],
            overview,
        ))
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
    /// In the middle of the part that no panel covers, with the zoom in points a cell.
    Centred(Position),
}

/// Identifies a scene and the latest [`Framing`] that it was given. A camera is valid for one such id only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ViewId {
    pub scene: usize,
    pub framings: u64,
}
