//! Each scene's camera and population plot, and the pointer over them.

use std::collections::BTreeMap;
use std::time::Duration;

use dihedra_core::grid::{Point, Rect};
use dihedra_core::view::{Camera, Pixel, Zoom};
use web_time::Instant;

use super::command::{Command, Tool, Tracking};
use super::plot::Plot;
use super::status::{Sample, ViewStatus};
use super::view::{Extent, ExtentKind, Framing, Stage, focus_pixel};

/// The time in which the shown view glides half of the way to the camera: after a key or the wheel, and while a pattern
/// is tracked.
const QUICK_EASING: Duration = Duration::from_millis(35);
const SLOW_EASING: Duration = Duration::from_millis(200);

struct SceneView {
    camera: Camera,
    /// Whether the camera follows the window's shape, as it does until the user moves it.
    is_fitted: bool,
    /// Where the framing put the camera. While it is still there, it is framed again for each new stage.
    framed: Camera,
    tracking: Tracking,
    status: ViewStatus,
    plot: Plot,
}

impl SceneView {
    fn new(status: ViewStatus, stage: Stage) -> Self {
        let camera = framed(status, stage);
        Self {
            camera,
            is_fitted: status.framing == Framing::Fit,
            framed: camera,
            tracking: Tracking::Off,
            status,
            plot: Plot::default(),
        }
    }

    fn fit_again(&mut self, stage: Stage) {
        if self.camera == self.framed
            && matches!(self.status.framing, Framing::Around(_) | Framing::Centred(_))
        {
            self.camera = framed(self.status, stage);
            self.framed = self.camera;
        }
        self.camera.viewport = stage.viewport;
        self.camera = self.camera.with_lattice(self.status.extent.lattice);
        if self.is_fitted {
            self.camera = self.status.extent.fitted_camera(stage);
        }
    }

    fn track(&mut self, area: Rect, stage: Stage) {
        match self.tracking {
            Tracking::Off => return,
            Tracking::Follow => _ = self.camera.centre_on(area, stage.free),
            Tracking::Fit => {
                // The margin lets the pattern grow for a while before the camera has to move again.
                let margin = area.size().width.max(area.size().height) / 10;
                let fitted = around(area.grown(margin as i64), self.status, stage);
                let is_small = fitted.zoom().pixels_a_cell() > 1.5 * self.camera.zoom().pixels_a_cell();
                if is_small
                    || !self
                        .camera
                        .shows_within(area.grown(margin as i64 * 2 / 3), stage.free)
                {
                    self.camera = fitted;
                }
            }
        }
        self.is_fitted = false;
    }
}

fn framed(status: ViewStatus, stage: Stage) -> Camera {
    let mut camera = status.extent.new_camera(stage);
    match status.framing {
        Framing::Fit => camera = status.extent.fitted_camera(stage),
        Framing::Close => camera.fit(Rect::cell(Point::default()), stage.pixels(3.0)),
        Framing::Around(area) => camera = around(area, status, stage),
        Framing::At(position) => camera.place(position),
        Framing::Centred(position) => {
            camera.place(position.magnified(stage.scale.into()));
            let middle = focus_pixel(stage, None);
            camera.pan([0, 1].map(|axis| (stage.viewport[axis] / 2) as i32 - middle[axis]));
        }
    }
    camera
}

fn around(area: Rect, status: ViewStatus, stage: Stage) -> Camera {
    Extent {
        area,
        kind: ExtentKind::LiveCells,
        ..status.extent
    }
    .fitted_camera(stage)
}

/// The shown view, while it glides towards the camera.
#[derive(Clone, Copy)]
struct Easing {
    shown: Camera,
    at: Instant,
    half_time: Duration,
}

pub struct Views {
    stage: Stage,
    /// By the scene's number.
    scenes: BTreeMap<usize, SceneView>,
    shown: usize,
    glides: bool,
    easing: Option<Easing>,
    /// Nothing while it is over a panel or outside the window, unless a button is down.
    pointer: Option<Pixel>,
    button: Option<Button>,
}

/// What a pointer button that is down does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Button {
    Pans,
    Edits,
}

impl Views {
    pub fn new(status: ViewStatus, stage: Stage, glides: bool) -> Self {
        let mut views = Self {
            stage,
            glides,
            scenes: Default::default(),
            shown: 0,
            easing: None,
            pointer: None,
            button: None,
        };
        views.follow(status);
        views
    }

    fn scene(&self) -> &SceneView {
        &self.scenes[&self.shown]
    }

    fn scene_mut(&mut self) -> &mut SceneView {
        self.scenes
            .get_mut(&self.shown)
            .expect("the shown scene has a view")
    }

    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// The camera that commands use. It moves at once.
    pub fn camera(&self) -> Camera {
        self.scene().camera
    }

    /// The camera that frames are drawn with. It glides after [`Self::camera`].
    pub fn shown_camera(&self) -> Camera {
        self.easing.map_or(self.camera(), |easing| easing.shown)
    }

    pub fn is_fitted(&self) -> bool {
        self.scene().is_fitted
    }

    pub fn tracking(&self) -> Tracking {
        self.scene().tracking
    }

    pub fn pointer(&self) -> Option<Pixel> {
        self.pointer
    }

    pub fn is_dragging(&self) -> bool {
        self.button.is_some()
    }

    pub fn plot(&self) -> &Plot {
        &self.scene().plot
    }

    /// Follows the worker's scene. The camera moves if the scene has a new framing, a new extent to fit, or
    /// a tracked pattern that has moved.
    pub fn follow(&mut self, status: ViewStatus) {
        let before = std::mem::replace(&mut self.shown, status.id.scene);
        if before != self.shown {
            self.easing = None;
            let left = self.scenes.get(&before).filter(|_| status.is_tied);
            if let (Some(camera), Some(view)) =
                (left.map(|view| view.camera), self.scenes.get_mut(&self.shown))
            {
                view.camera.place(camera.position());
                view.is_fitted = false;
            }
            let stage = self.stage;
            self.scenes
                .entry(self.shown)
                .and_modify(|view| view.fit_again(stage));
        }
        let stage = self.stage;
        match self.scenes.get_mut(&self.shown) {
            Some(view) if view.status.id == status.id => {
                let before = std::mem::replace(&mut view.status, status);
                if before.extent != status.extent {
                    self.glide(QUICK_EASING, |scene| scene.fit_again(stage));
                }
                if let Some(area) = status
                    .tracked
                    .filter(|_| status.tracked != before.tracked && !self.is_dragging())
                {
                    self.glide(SLOW_EASING, |scene| scene.track(area, stage));
                }
            }
            _ => {
                let (plot, tracking) = self
                    .scenes
                    .remove(&self.shown)
                    .map(|old| (old.plot, old.tracking))
                    .unwrap_or_default();
                self.scenes.insert(
                    self.shown,
                    SceneView {
                        plot,
                        tracking: status.tracking.unwrap_or(tracking),
                        ..SceneView::new(
                            ViewStatus {
                                tracked: None,
                                ..status
                            },
                            stage,
                        )
                    },
                );
                self.easing = None;
            }
        }
    }

    pub fn forget_closed(&mut self, is_open: impl Fn(usize) -> bool) {
        self.scenes.retain(|&number, _| is_open(number));
    }

    /// Zooms in until something of so many cells is large enough to work with, if it is a speck.
    pub fn come_close_to(&mut self, cells: u64) {
        let points = |points: f32| f64::from(self.stage.pixels(points));
        let zoom = self.camera().zoom().pixels_a_cell();
        let wanted = (points(400.0) / cells as f64).min(points(8.0));
        if zoom < points(2.0) && 4.0 * zoom < wanted {
            self.zoom_to(Zoom::of(wanted.floor().max(wanted.min(1.0))));
        }
    }

    /// For each frame: while an edit is dragged past the view's edge, moves the view after it. Says whether it did.
    pub fn scroll_after_drag(&mut self) -> bool {
        let (Some(Button::Edits), Some(pointer)) = (self.button, self.pointer) else {
            return false;
        };
        let free = self.stage.free;
        let beyond = [0, 1]
            .map(|axis| pointer[axis] - pointer[axis].clamp(free[axis], free[axis + 2].max(free[axis])));
        let by = beyond.map(|pixels| (pixels.signum() * 2 + pixels / 4).clamp(-40, 40));
        if by != [0; 2] {
            self.pan(by);
        }
        by != [0; 2]
    }

    /// Moves the camera, and lets the view that is shown glide there.
    fn glide(&mut self, half_time: Duration, change: impl FnOnce(&mut SceneView)) {
        let (before, shown) = (self.camera(), self.shown_camera());
        change(self.scene_mut());
        if self.camera() != before && self.glides {
            // Start the glide a little in the past, so that its first frame already moves.
            let now = Instant::now();
            let at = self.easing.map_or(now - QUICK_EASING / 2, |easing| easing.at);
            self.easing = Some(Easing { shown, at, half_time });
            self.ease(now);
        }
    }

    /// Moves the view that is shown as far as it has got by `now`.
    pub fn ease(&mut self, now: Instant) {
        let Some(easing) = self.easing else { return };
        let goal = self.camera();
        // A pattern that has got far ahead is caught up with quickly.
        let is_far = easing.shown.distance_from(&goal) > f64::from(goal.viewport[1]) / 4.0;
        let half_time = if is_far { QUICK_EASING } else { easing.half_time };
        let halvings = now
            .saturating_duration_since(easing.at)
            .div_duration_f64(half_time);
        let shown = easing.shown.towards(&goal, 1.0 - 0.5_f64.powf(halvings));
        self.easing = (shown != goal).then_some(Easing {
            shown,
            at: now,
            ..easing
        });
    }

    pub fn end_easing(&mut self) {
        self.easing = None;
    }

    pub fn add_sample(&mut self, sample: &Sample) {
        self.scene_mut().plot.add(sample);
    }

    pub fn set_stage(&mut self, stage: Stage) {
        let before = std::mem::replace(&mut self.stage, stage);
        if before.is_halved != stage.is_halved {
            // What was in view stays in view.
            let (middle, camera) = (focus_pixel(stage, None), &mut self.scene_mut().camera);
            camera.pan([focus_pixel(before, None)[0] - middle[0], 0]);
            let factor = if stage.is_halved { 0.5 } else { 2.0 };
            camera.zoom_to(Zoom::of(camera.zoom().pixels_a_cell() * factor), middle);
        }
        self.easing = None;
        self.scene_mut().fit_again(stage);
    }

    pub fn fit(&mut self) {
        let stage = self.stage;
        self.glide(QUICK_EASING, |scene| {
            scene.is_fitted = true;
            scene.tracking = Tracking::Off;
            scene.fit_again(stage);
        });
    }

    pub fn set_tracking(&mut self, tracking: Tracking) {
        let stage = self.stage;
        self.glide(QUICK_EASING, |scene| {
            scene.tracking = tracking;
            scene.status.tracked.inspect(|&area| scene.track(area, stage));
        });
    }

    /// A pattern that is followed stays in the middle. Anything else stays under the pointer.
    fn zoom_to(&mut self, zoom: Zoom) {
        let is_following = self.tracking() == Tracking::Follow;
        let pixel = focus_pixel(self.stage, self.pointer.filter(|_| !is_following));
        self.glide(QUICK_EASING, |scene| {
            scene.camera.zoom_to(zoom, pixel);
            scene.is_fitted = false;
            scene.tracking = if is_following {
                Tracking::Follow
            } else {
                Tracking::Off
            };
        });
    }

    pub fn zoom(&mut self, steps: i32) {
        self.zoom_to(self.camera().zoom().stepped(steps));
    }

    fn move_freely(&mut self, change: impl FnOnce(&mut Camera)) {
        self.glide(QUICK_EASING, |scene| {
            change(&mut scene.camera);
            scene.is_fitted = false;
            scene.tracking = Tracking::Off;
        });
    }

    /// Dragged cells must stay under the pointer, so the view does not glide.
    pub fn pan(&mut self, pixels: Pixel) {
        self.move_freely(|camera| camera.pan(pixels));
        self.end_easing();
    }

    fn move_pointer(&mut self, pixel: Option<Pixel>) {
        if let (Some(Button::Pans), Some(before), Some(now)) = (self.button, self.pointer, pixel) {
            self.pan([before[0] - now[0], before[1] - now[1]]);
        }
        // A drag goes on outside the view.
        self.pointer = pixel.or(self.pointer.filter(|_| self.is_dragging()));
    }

    /// Does what a command does to the view, if anything.
    pub fn apply(&mut self, command: &Command) {
        let stage = self.stage;
        match *command {
            Command::SetStage(stage) => self.set_stage(stage),
            Command::Fit => self.fit(),
            Command::Clear if self.scene().status.extent.kind != ExtentKind::Rings => self.come_close_to(1),
            Command::Zoom(steps) => self.zoom(steps),
            Command::ZoomBy(factor) => self.zoom_to(Zoom::of(self.camera().zoom().pixels_a_cell() * factor)),
            Command::Pan(eighths) => {
                let eighth = (stage.viewport[0].min(stage.viewport[1]) / 8) as i32;
                self.move_freely(|camera| camera.pan(eighths.map(|count| count * eighth)));
            }
            Command::PanPixels(pixels) => self.pan(pixels),
            Command::LookAt(cell) => {
                self.move_freely(|camera| _ = camera.centre_on(Rect::cell(cell), stage.free))
            }
            Command::Track(tracking) if tracking == self.tracking() => self.set_tracking(Tracking::Off),
            Command::Track(tracking) => self.set_tracking(tracking),
            Command::MovePointer(pixel) => self.move_pointer(pixel),
            Command::Press(tool) => {
                self.end_easing();
                self.button = Some(if tool == Some(Tool::Pan) {
                    Button::Pans
                } else {
                    Button::Edits
                });
            }
            Command::Release => self.button = None,
            _ => {}
        }
    }
}
