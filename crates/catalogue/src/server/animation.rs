//! An entry as a looping GIF, drawn on the CPU.

use std::borrow::Cow;
use std::ops::Range;

use dihedra_core::analysis::{Object, SmallPattern};
use dihedra_core::error::{Error, Result};
use dihedra_core::view::Palette;
use gif::{Encoder, Frame, Repeat};
use sha2::{Digest, Sha256};

use crate::Entry;

/// The picture's side, in pixels.
const SIDE: usize = 360;
/// The most pixels for a cell, and the fewest at which grid lines are drawn.
const MAX_SCALE: f64 = 40.0;
const MIN_LINED_SCALE: f64 = 6.0;
/// Smaller cells than this are drawn as dots. A dot grows, up to `MAX_DOT`, until `MIN_LIT` pixels are lit.
const MIN_VISIBLE_SCALE: f64 = 4.0;
const MAX_DOT: f64 = 10.0;
const MIN_LIT: usize = SIDE * SIDE / 50;
/// The animation stops early at either of these limits.
const MAX_FRAMES: u64 = 120;
const MAX_CELLS_DRAWN: u64 = 500_000;
/// An animation that stops early pauses on its last frame, so that it is not taken for a whole period.
const REST_CENTISECONDS: u16 = 150;
/// A spaceship's period has at least this many frames, so that the grid is seen to slide under it.
const MIN_SPACESHIP_FRAMES: u64 = 4;

/// One frame. The camera follows a spaceship, so that the animation loops.
struct Scene {
    phase: SmallPattern,
    camera: [f64; 2],
}

/// Where cells fall along one axis of the picture.
#[derive(Clone, Copy)]
struct Axis {
    /// The pixel where cell 0 starts.
    origin: f64,
    scale: f64,
    /// The width in pixels that a cell is drawn with, centred on it.
    dot: f64,
}

impl Axis {
    fn pixels(self, cell: i64) -> Range<usize> {
        let start = (self.origin + cell as f64 * self.scale + (self.scale - self.dot) / 2.0).floor();
        start.clamp(0.0, SIDE as f64) as usize..(start + self.dot).clamp(0.0, SIDE as f64) as usize
    }

    fn lines(self) -> impl Iterator<Item = usize> {
        // Lines of one pixel flicker when the list shows the picture at half size.
        let width = if self.scale >= 2.0 * MIN_LINED_SCALE {
            2.0
        } else {
            1.0
        };
        (0..SIDE).filter(move |&pixel| (pixel as f64 - self.origin.floor()).rem_euclid(self.scale) < width)
    }
}

/// The picture's URL. It includes the object's digest, so a browser never shows a cached picture of another object.
pub fn address(entry: &Entry) -> String {
    format!("/entries/{}/picture.gif?of={}", entry.id, digest(entry))
}

pub fn digest(entry: &Entry) -> String {
    let digest = Sha256::digest(format!("{} {}", entry.rule, entry.object.apgcode));
    digest[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// How many generations the animation has, if that is not the whole period.
pub fn stops_after(object: &Object) -> Option<u64> {
    let most = (MAX_CELLS_DRAWN / object.population.max(1)).clamp(1, MAX_FRAMES);
    (object.period > most).then_some(most)
}

fn scenes(entry: &Entry, is_animated: bool) -> Result<(Vec<Scene>, u16)> {
    let object = &entry.object;
    let mut phase = SmallPattern::new(&entry.rule, &entry.cells()?)?;
    let period = object.period.max(1);
    let velocity = [object.dx, object.dy];
    let each = if velocity == [0, 0] {
        1
    } else {
        MIN_SPACESHIP_FRAMES.div_ceil(period)
    };
    let mut scenes = Vec::new();
    for frame in 0..if is_animated {
        stops_after(object).unwrap_or(period) * each
    } else {
        1
    } {
        if frame > 0 && frame % each == 0 {
            phase.step();
        }
        let camera = velocity.map(|cells| cells as f64 * frame as f64 / (period * each) as f64);
        scenes.push(Scene {
            phase: phase.clone(),
            camera,
        });
    }
    let centiseconds = (200 / period).clamp(8, 40) / each;
    Ok((scenes, centiseconds as u16))
}

/// The middle and the longer side, in cells, of all that the camera sees.
fn framing(scenes: &[Scene]) -> ([f64; 2], f64) {
    let (mut low, mut high) = ([f64::INFINITY; 2], [f64::NEG_INFINITY; 2]);
    for Scene { phase, camera } in scenes {
        let bounds = phase.bounds();
        for (axis, [from, to]) in [[bounds.left, bounds.right], [bounds.top, bounds.bottom]]
            .into_iter()
            .enumerate()
        {
            low[axis] = low[axis].min(from as f64 - camera[axis]);
            high[axis] = high[axis].max(to as f64 - camera[axis]);
        }
    }
    (
        [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0),
        (high[0] - low[0]).max(high[1] - low[1]),
    )
}

fn draw(phase: &SmallPattern, [across, down]: [Axis; 2], line_colour: Option<u8>) -> Vec<u8> {
    let mut pixels = vec![0; SIDE * SIDE];
    for (at, state) in phase.live() {
        down.pixels(at.y)
            .for_each(|y| pixels[y * SIDE..][across.pixels(at.x)].fill(state));
    }
    if let Some(colour) = line_colour {
        down.lines().for_each(|y| pixels[y * SIDE..][..SIDE].fill(colour));
        across.lines().for_each(|x| {
            pixels[x..]
                .iter_mut()
                .step_by(SIDE)
                .for_each(|pixel| *pixel = colour)
        });
    }
    pixels
}

/// The smallest width of a dot at which the first frame has `MIN_LIT` lit pixels.
fn dot(first: &SmallPattern, axes: impl Fn(f64) -> [Axis; 2], scale: f64) -> f64 {
    let mut dot = scale.max(1.0);
    let lit = |dot| {
        draw(first, axes(dot), None)
            .iter()
            .filter(|&&state| state != 0)
            .count()
    };
    while scale < MIN_VISIBLE_SCALE && dot < MAX_DOT && lit(dot) < MIN_LIT {
        dot += 1.0;
    }
    dot
}

pub fn gif(entry: &Entry, is_animated: bool) -> Result<Vec<u8>> {
    let (scenes, delay) = scenes(entry, is_animated)?;
    let (middle, side) = framing(&scenes);
    let scale = (SIDE as f64 / (side * 1.1 + 2.0)).min(MAX_SCALE);
    let scale = if scale >= 1.0 { scale.floor() } else { scale };

    let axes = |camera: [f64; 2], dot| {
        [0, 1].map(|axis| Axis {
            origin: SIDE as f64 / 2.0 - (middle[axis] + camera[axis]) * scale,
            scale,
            dot,
        })
    };
    let dot = dot(&scenes[0].phase, |dot| axes(scenes[0].camera, dot), scale);
    let rests_at = stops_after(&entry.object).map(|_| scenes.len() - 1);

    let palette = Palette::for_rule(&entry.rule);
    // A rule of 256 states leaves no colour for the lines.
    let line_colour = u8::try_from(palette.states.len())
        .ok()
        .filter(|_| scale >= MIN_LINED_SCALE);
    let colours: Vec<u8> = palette
        .states
        .into_iter()
        .chain([palette.grid_line])
        .take(256)
        .flatten()
        .collect();

    let encode = || {
        let mut encoder = Encoder::new(Vec::new(), SIDE as u16, SIDE as u16, &colours)?;
        encoder.set_repeat(Repeat::Infinite)?;
        for (number, Scene { phase, camera }) in scenes.iter().enumerate() {
            let buffer = Cow::Owned(draw(phase, axes(*camera, dot), line_colour));
            let delay = if rests_at == Some(number) {
                REST_CENTISECONDS
            } else {
                delay
            };
            encoder.write_frame(&Frame {
                width: SIDE as u16,
                height: SIDE as u16,
                delay,
                buffer,
                ..Frame::default()
            })?;
        }
        encoder.into_inner()
    };
    encode().map_err(|error| Error::failed(format!("the picture of entry {}: {error}", entry.id)))
}
