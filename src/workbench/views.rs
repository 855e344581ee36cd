//! Each scene's camera and population plot, and the pointer over them.

use std::collections::VecDeque;

use super::command::Family;
use super::status::{Sample, ViewStatus};
use super::view::{Extent, ExtentKind, Framing, Stage, focus_pixel};
use crate::grid::{Point, Rect};
use crate::view::{Camera, Pixel};

const PLOTTED_SAMPLES: usize = 400;

struct SceneView {
    camera: Camera,
    /// Whether the camera follows the window's shape, as it does until the user moves it.
    is_fitted: bool,
    status: ViewStatus,
    samples: VecDeque<Sample>,
}

impl SceneView {
    fn new(status: ViewStatus, stage: Stage) -> Self {
        let mut camera = status.extent.new_camera(stage);
        match status.framing {
            Framing::Fit => camera = status.extent.fitted_camera(stage),
            Framing::Close => camera.fit(Rect::cell(Point::default()), stage.pixels(3.0)),
            Framing::Around(area) => {
                camera = Extent {
                    area,
                    kind: ExtentKind::LiveCells,
                    ..status.extent
                }
                .fitted_camera(stage);
            }
            Framing::At(position) => camera.place(position),
        }
        Self {
            camera,
            is_fitted: status.framing == Framing::Fit,
            status,
            samples: VecDeque::new(),
        }
    }

    fn fit_again(&mut self, stage: Stage) {
        self.camera.viewport = stage.viewport;
        self.camera = self.camera.with_hexagons(self.status.extent.is_hexagonal);
        if self.is_fitted {
            self.camera = self.status.extent.fitted_camera(stage);
        }
    }
}

pub struct Views {
    stage: Stage,
    scenes: [Option<SceneView>; Family::SCENES],
    shown: usize,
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
    pub fn new(status: ViewStatus, stage: Stage) -> Self {
        let mut views = Self {
            stage,
            scenes: Default::default(),
            shown: 0,
            pointer: None,
            button: None,
        };
        views.follow(status);
        views
    }

    fn scene(&self) -> &SceneView {
        self.scenes[self.shown]
            .as_ref()
            .expect("the shown scene has a view")
    }

    fn scene_mut(&mut self) -> &mut SceneView {
        self.scenes[self.shown]
            .as_mut()
            .expect("the shown scene has a view")
    }

    pub fn stage(&self) -> Stage {
        self.stage
    }

    pub fn camera(&self) -> Camera {
        self.scene().camera
    }

    pub fn is_fitted(&self) -> bool {
        self.scene().is_fitted
    }

    pub fn pointer(&self) -> Option<Pixel> {
        self.pointer
    }

    pub fn is_dragging(&self) -> bool {
        self.button.is_some()
    }

    pub fn samples(&self) -> &VecDeque<Sample> {
        &self.scene().samples
    }

    /// Shows the scene that the worker does. The camera moves if that has a new framing, or a new extent to fit.
    pub fn follow(&mut self, status: ViewStatus) {
        self.shown = status.id.scene;
        match &mut self.scenes[self.shown] {
            Some(view) if view.status.id == status.id => {
                view.status = status;
                view.fit_again(self.stage);
            }
            view => {
                let samples = view.take().map(|old| old.samples).unwrap_or_default();
                *view = Some(SceneView {
                    samples,
                    ..SceneView::new(status, self.stage)
                });
            }
        }
    }

    /// Adds a count to the plot, and drops those of another run or of generations that were undone.
    pub fn plot(&mut self, sample: &Sample) {
        let samples = &mut self.scene_mut().samples;
        let is_outdated = |last: &mut Sample| {
            last.run != sample.run
                || last.generation >= sample.generation
                || last.counts.len() != sample.counts.len()
        };
        while samples.pop_back_if(is_outdated).is_some() {}
        samples.push_back(sample.clone());
        samples.drain(..samples.len().saturating_sub(PLOTTED_SAMPLES));
    }

    pub fn set_stage(&mut self, stage: Stage) {
        self.stage = stage;
        self.scene_mut().fit_again(stage);
    }

    pub fn fit(&mut self) {
        self.scene_mut().is_fitted = true;
        self.set_stage(self.stage);
    }

    pub fn zoom(&mut self, steps: i32) {
        let pixel = focus_pixel(self.stage, self.pointer);
        let scene = self.scene_mut();
        scene.camera.zoom_at(pixel, steps);
        scene.is_fitted = false;
    }

    pub fn pan(&mut self, pixels: Pixel) {
        let scene = self.scene_mut();
        scene.camera.pan(pixels);
        scene.is_fitted = false;
    }

    pub fn pan_eighths(&mut self, eighths: Pixel) {
        let [width, height] = self.stage.viewport;
        self.pan(eighths.map(|count| count * (width.min(height) / 8) as i32));
    }

    pub fn press(&mut self, pans: bool) {
        self.button = Some(if pans { Button::Pans } else { Button::Edits });
    }

    pub fn release(&mut self) {
        self.button = None;
    }

    pub fn move_pointer(&mut self, pixel: Option<Pixel>) {
        if let (Some(Button::Pans), Some(before), Some(now)) = (self.button, self.pointer, pixel) {
            self.pan([before[0] - now[0], before[1] - now[1]]);
        }
        // A drag goes on outside the view.
        self.pointer = pixel.or(self.pointer.filter(|_| self.is_dragging()));
    }
}
