//! The pictures of the cells that the worker draws and the window shows.

use std::time::Duration;

use dihedra_core::view::Camera;
use web_time::Instant;

use super::event::{DrawnPicture, Picture};
use super::request::PictureRequest;

#[derive(Default)]
pub struct Pictures {
    latest: Option<Box<DrawnPicture>>,
    /// When the request that has no answer yet was sent.
    asked: Option<Instant>,
    /// When the latest picture was asked for.
    latest_asked: Option<Instant>,
    /// Whether no frame has shown the latest picture yet.
    is_new: bool,
    /// Whether a frame was drawn while the latest request had no answer.
    was_late: bool,
}

impl Pictures {
    pub fn is_up_to_date(&self, wanted: &PictureRequest) -> bool {
        self.latest
            .as_ref()
            .is_some_and(|latest| latest.request == *wanted)
    }

    pub fn is_new(&self) -> bool {
        self.is_new
    }

    pub fn asked(&self) -> Option<Instant> {
        self.asked
    }

    /// When the picture that no frame has shown yet was asked for, if there is one.
    pub fn new_one_asked(&self) -> Option<Instant> {
        self.latest_asked.filter(|_| self.is_new)
    }

    pub fn note_request(&mut self) {
        self.asked = Some(Instant::now());
        self.was_late = false;
    }

    pub fn receive(&mut self, picture: Option<Box<DrawnPicture>>) {
        let asked = self.asked.take();
        if picture.is_some() {
            self.latest_asked = asked;
            self.latest = picture;
            self.is_new = true;
        }
    }

    /// Returns what the picture cost, if this frame is the first to show it.
    pub fn note_frame(&mut self) -> Option<Duration> {
        self.was_late |= self.asked.is_some();
        let latest = self.latest.as_ref().filter(|_| std::mem::take(&mut self.is_new));
        latest.map(|latest| latest.cost)
    }

    /// Whether the scene, its framing or its area has changed since the latest picture.
    pub fn is_of_other_layout(&self, wanted: &PictureRequest) -> bool {
        let layout = |request: &PictureRequest| (request.view, request.cells.area);
        self.latest
            .as_ref()
            .is_some_and(|latest| layout(&latest.request) != layout(wanted))
    }

    pub fn beside(&self) -> Option<&Picture> {
        self.latest.as_ref()?.beside.as_ref()
    }

    pub fn minimap(&self) -> Option<&Picture> {
        self.latest.as_ref()?.minimap.as_ref()
    }

    /// The latest picture, and the camera to show it through.
    ///
    /// While the worker keeps up, that is the picture's own camera, so it fills the view. While it does not, the
    /// old picture is moved and scaled to the `wanted` camera, so that panning and zooming still answer at once.
    pub fn to_show(&self, wanted: &PictureRequest) -> Option<(&Picture, Camera)> {
        let latest = self.latest.as_ref()?;
        let subject = |request: &PictureRequest| (request.view, request.wall.is_some());
        let is_behind =
            (self.was_late || self.asked.is_some()) && subject(&latest.request) == subject(wanted);
        Some((
            &latest.picture,
            if is_behind {
                wanted.camera
            } else {
                latest.request.camera
            },
        ))
    }
}
