//! Turns wheels, touchpads and touch screens into zooming and panning.

use winit::event::{MouseScrollDelta, TouchPhase};

use crate::workbench::Command;

/// With Ctrl held, scrolling this many pixels doubles the zoom.
const PIXELS_A_DOUBLING: f64 = 200.0;

/// A sideways notch pans this many pixels.
const PIXELS_A_NOTCH: f64 = 48.0;

#[derive(Default)]
pub struct Gestures {
    /// The part of a pixel that panning has left over.
    unpanned: [f64; 2],
    fingers: Vec<(u64, [f64; 2])>,
}

impl Gestures {
    /// The cells move by `pixels`.
    fn drag(&mut self, pixels: [f64; 2]) -> Option<Command> {
        let total = [0, 1].map(|axis| self.unpanned[axis] - pixels[axis]);
        self.unpanned = total.map(f64::fract);
        let whole = total.map(|pixels| pixels as i32);
        (whole != [0, 0]).then_some(Command::PanPixels(whole))
    }

    /// A wheel zooms, and two fingers on a touchpad pan. Some systems report a pinch as scrolling with Ctrl held.
    pub fn scroll(&mut self, delta: MouseScrollDelta, is_ctrl_held: bool) -> Option<Command> {
        match delta {
            MouseScrollDelta::LineDelta(across, down) if across.abs() > down.abs() => {
                self.drag([f64::from(across) * PIXELS_A_NOTCH, 0.0])
            }
            MouseScrollDelta::LineDelta(_, notches) if notches.fract() == 0.0 => {
                (notches != 0.0).then_some(Command::Zoom(notches as i32))
            }
            MouseScrollDelta::LineDelta(_, notches) => {
                Some(Command::ZoomBy((f64::from(notches) / 2.0).exp2()))
            }
            MouseScrollDelta::PixelDelta(pixels) if is_ctrl_held => {
                Some(Command::ZoomBy((pixels.y / PIXELS_A_DOUBLING).exp2()))
            }
            MouseScrollDelta::PixelDelta(pixels) => self.drag([pixels.x, pixels.y]),
        }
    }

    /// `growth` is the share by which the fingers have spread. Systems send NaN when they do not know.
    pub fn pinch(growth: f64) -> Option<Command> {
        (growth.is_finite() && growth > -1.0).then_some(Command::ZoomBy(1.0 + growth))
    }

    /// The middle of the first two fingers, and how far apart they are.
    fn grip(&self) -> Option<([f64; 2], f64)> {
        let ((_, first), (_, last)) = (
            self.fingers.first()?,
            self.fingers.get(1).or(self.fingers.first())?,
        );
        Some((
            [0, 1].map(|axis| (first[axis] + last[axis]) / 2.0),
            (first[0] - last[0]).hypot(first[1] - last[1]),
        ))
    }

    /// On a touch screen, the cells follow the fingers. A touch counts only if `is_over_cells` when it begins.
    pub fn touch(
        &mut self,
        finger: u64,
        phase: TouchPhase,
        place: [f64; 2],
        is_over_cells: bool,
    ) -> Vec<Command> {
        let before = self.grip();
        match phase {
            TouchPhase::Started => self.fingers.extend(is_over_cells.then_some((finger, place))),
            TouchPhase::Ended | TouchPhase::Cancelled => self.fingers.retain(|&(other, _)| other != finger),
            TouchPhase::Moved => self
                .fingers
                .iter_mut()
                .filter(|(other, _)| *other == finger)
                .for_each(|(_, old)| *old = place),
        }
        let (TouchPhase::Moved, Some((old_middle, old_spread)), Some((middle, spread))) =
            (phase, before, self.grip())
        else {
            return Vec::new();
        };
        let mut commands = vec![Command::MovePointer(Some(middle.map(|pixels| pixels as i32)))];
        commands.extend(self.drag([0, 1].map(|axis| middle[axis] - old_middle[axis])));
        commands.extend(Self::pinch(spread / old_spread - 1.0));
        commands
    }
}
