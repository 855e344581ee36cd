//! Turns wheels, touchpads and touch screens into zooming, panning and strokes.

use winit::event::{MouseScrollDelta, TouchPhase};

use crate::workbench::{Command, Tool};

/// With Ctrl held, scrolling this many pixels doubles the zoom.
const PIXELS_A_DOUBLING: f64 = 200.0;

/// A sideways notch pans this many pixels.
const PIXELS_A_NOTCH: f64 = 48.0;

#[derive(Default)]
pub struct Gestures {
    /// The part of a pixel that panning has left over.
    unpanned: [f64; 2],
    fingers: Vec<(u64, [f64; 2])>,
    stroke: Option<Stroke>,
    /// The stroke's.
    tool: Tool,
}

/// What a single finger is doing with the tool.
#[derive(Clone, Copy)]
enum Stroke {
    /// It has only landed here. A second finger may follow, and a pinch must leave no mark.
    Landed([f64; 2]),
    Begun,
}

/// A finger that has moved this many pixels is making a stroke.
const LEAST_STROKE: f64 = 16.0;

fn point_at(place: [f64; 2]) -> Command {
    Command::MovePointer(Some(place.map(|pixels| pixels as i32)))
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

    /// What a touch does with the tool. `None` if it moves the view instead.
    fn stroke(&mut self, phase: TouchPhase, place: [f64; 2]) -> Option<Vec<Command>> {
        let tool = self.tool;
        let begin = |start| vec![point_at(start), Command::Press(Some(tool))];
        let end = [Command::Release, Command::MovePointer(None)];
        Some(match (self.stroke.take()?, phase) {
            (Stroke::Landed(start), TouchPhase::Moved)
                if (place[0] - start[0]).hypot(place[1] - start[1]) < LEAST_STROKE =>
            {
                self.stroke = Some(Stroke::Landed(start));
                Vec::new()
            }
            (Stroke::Landed(start), TouchPhase::Moved) => {
                self.stroke = Some(Stroke::Begun);
                [begin(start), vec![point_at(place)]].concat()
            }
            (Stroke::Landed(start), TouchPhase::Ended) => [begin(start), end.into()].concat(),
            (Stroke::Landed(_), TouchPhase::Started | TouchPhase::Cancelled) => Vec::new(),
            (Stroke::Begun, TouchPhase::Moved) => {
                self.stroke = Some(Stroke::Begun);
                vec![point_at(place)]
            }
            (Stroke::Begun, _) => end.into(),
        })
    }

    /// One finger uses the tool, and the cells follow two. A touch counts only if it begins over the cells, and
    /// `tool` is `None` elsewhere.
    pub fn touch(
        &mut self,
        finger: u64,
        phase: TouchPhase,
        place: [f64; 2],
        tool: Option<Tool>,
    ) -> Vec<Command> {
        let is_known = self.fingers.iter().any(|&(other, _)| other == finger);
        let is_landing = phase == TouchPhase::Started && tool.is_some();
        if !is_known && !is_landing {
            return Vec::new();
        }
        let stroked = self.stroke(phase, place);
        if let Some(tool) = tool.filter(|&tool| is_landing && tool != Tool::Pan && self.fingers.is_empty()) {
            (self.tool, self.stroke) = (tool, Some(Stroke::Landed(place)));
        }
        let before = self.grip();
        match phase {
            TouchPhase::Started => self.fingers.push((finger, place)),
            TouchPhase::Ended | TouchPhase::Cancelled => self.fingers.retain(|&(other, _)| other != finger),
            TouchPhase::Moved => self
                .fingers
                .iter_mut()
                .filter(|(other, _)| *other == finger)
                .for_each(|(_, old)| *old = place),
        }
        if let Some(commands) = stroked {
            return commands;
        }
        let (TouchPhase::Moved, Some((old_middle, old_spread)), Some((middle, spread))) =
            (phase, before, self.grip())
        else {
            return Vec::new();
        };
        let mut commands = vec![point_at(middle)];
        commands.extend(self.drag([0, 1].map(|axis| middle[axis] - old_middle[axis])));
        commands.extend(Self::pinch(spread / old_spread - 1.0));
        commands
    }
}
