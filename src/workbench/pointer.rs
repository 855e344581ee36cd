//! What the pointer does: painting, selecting, panning, and showing the fold under it.

use super::{Tool, Workbench, World};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::grid::{Point, Rect, Space};
use crate::reference::product;
use crate::rule::{NEIGHBOURS, Rule};
use crate::view::{Pixel, Scale};

/// A stroke is read and written in stretches of this many cells.
const STRETCH: usize = 64;

/// Zoomed out further, one move of the pointer would paint more cells than anyone means to.
const FURTHEST_PAINTING: u32 = 8;

/// The longest ring whose bits are shown as text.
const LONGEST_SHOWN_RING: u64 = 4096;

pub enum Drag {
    Paint { state: u8, last: Point },
    PaintRing { universe: usize, state: u8, last: Point },
    Select { from: Point },
    Pan,
}

/// How a group rule gets the next state of one cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fold {
    pub at: Point,
    pub cell: u8,
    pub neighbours: [u8; 8],
    pub live: u32,
    /// The product of the neighbours, left to right.
    pub fold: u8,
    pub survives: bool,
    pub next: u8,
}

/// The cells from `from` to `to`, each touching the one before.
fn line(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let (across, down) = (to.x - from.x, to.y - from.y);
    let steps = across.abs().max(down.abs());
    let along = move |distance: i64, step: i64| (2 * distance * step + steps).div_euclid(2 * steps.max(1));
    (0..=steps).map(move |step| Point::new(from.x + along(across, step), from.y + along(down, step)))
}

impl Workbench {
    /// The pointer, or the middle of the view when it is elsewhere.
    fn focus_pixel(&self) -> Pixel {
        let [left, top, right, bottom] = self.stage.free;
        self.pointer.unwrap_or([(left + right) / 2, (top + bottom) / 2])
    }

    pub fn focus_cell(&self) -> Point {
        let (at, limit) = (
            self.scene().camera.cell_at(self.focus_pixel()),
            Space::Infinite.area(),
        );
        Point::new(
            at.x.clamp(limit.left, limit.right - 1),
            at.y.clamp(limit.top, limit.bottom - 1),
        )
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub(super) fn zoom(&mut self, steps: i32) {
        let (pixel, scene) = (self.focus_pixel(), self.scene_mut());
        scene.camera.zoom_at(pixel, steps);
        scene.fitted = false;
        self.stop_painting();
    }

    pub(super) fn pan(&mut self, by: Pixel) {
        let scene = self.scene_mut();
        scene.camera.pan(by);
        scene.fitted = false;
    }

    fn stop_painting(&mut self) {
        if matches!(self.drag, Some(Drag::Paint { .. })) {
            let released = self.release();
            self.report(released);
        }
    }

    pub(super) fn press(&mut self, tool: Tool) -> Result<()> {
        self.release()?;
        let at = self.focus_cell();
        match tool {
            Tool::Pan => self.drag = Some(Drag::Pan),
            _ if self.held.is_some() => self.put_down()?,
            _ if self.family.is_rings() => self.press_ring(at)?,
            Tool::Select => (self.drag, self.scene_mut().selection) = (Some(Drag::Select { from: at }), None),
            Tool::Draw => {
                if matches!(self.scene().camera.scale(), Scale::CellsAPixel { shift } if shift > FURTHEST_PAINTING)
                {
                    return Err(Error::input("zoom in to draw"));
                }
                let document = self.document()?;
                document.check_arrived()?;
                let old = document.simulation.cell(at)?;
                let state = document.rule().state_after_click(old);
                document.mark();
                self.drag = Some(Drag::Paint { state, last: at });
                self.paint(at, at, state)?;
            }
        }
        Ok(())
    }

    fn press_ring(&mut self, at: Point) -> Result<()> {
        let multiverse = self.multiverse()?;
        let Some((universe, cell)) = multiverse.cell_under(at) else {
            return Ok(());
        };
        let mut state = 0;
        multiverse.mark();
        multiverse.edit(universe, |bits| {
            state = 1 - bits.get(cell);
            bits.set(cell, state);
        })?;
        (self.drag, self.findings.period) = (
            Some(Drag::PaintRing {
                universe,
                state,
                last: at,
            }),
            None,
        );
        Ok(())
    }

    fn paint(&mut self, from: Point, to: Point, state: u8) -> Result<()> {
        self.idle = false;
        let document = self.document()?;
        let grid = document.space().area();
        let cells: Vec<Point> = line(from, to).filter(|&at| grid.contains(at)).collect();
        let around = |stretch: &[Point]| Rect::cell(stretch[0]).union(Rect::cell(stretch[stretch.len() - 1]));
        let areas: Vec<Rect> = cells.chunks(STRETCH).map(around).collect();
        document.edit(&areas, |patches| {
            for (patch, stretch) in patches.iter_mut().zip(cells.chunks(STRETCH)) {
                stretch.iter().for_each(|&at| patch.set(at, state));
            }
        })
    }

    pub(super) fn move_pointer(&mut self, pixel: Option<Pixel>) -> Result<()> {
        let (Some(before), Some(now)) = (self.pointer, pixel) else {
            // A drag goes on outside the view.
            self.pointer = pixel.or(self.pointer.filter(|_| self.is_dragging()));
            return Ok(());
        };
        self.pointer = pixel;
        let at = self.focus_cell();
        match &mut self.drag {
            Some(Drag::Pan) => self.pan([before[0] - now[0], before[1] - now[1]]),
            Some(Drag::Select { from }) => {
                let selection = Rect::cell(*from).union(Rect::cell(at));
                self.scene_mut().selection = selection.intersection(self.document()?.space().area());
            }
            Some(Drag::Paint { state, last }) if *last != at => {
                let (state, from) = (*state, std::mem::replace(last, at));
                self.paint(from, at, state)?;
            }
            Some(Drag::PaintRing {
                universe,
                state,
                last,
            }) if last.x != at.x => {
                let (universe, state, from) = (*universe, *state, std::mem::replace(last, at));
                let multiverse = self.multiverse()?;
                let frame = multiverse.frame(&multiverse.universes[universe]);
                let columns = from.x.min(at.x).max(frame.left)..(from.x.max(at.x) + 1).min(frame.right);
                let cells: Vec<_> = columns
                    .filter_map(|x| multiverse.cell_under(Point::new(x, frame.top)))
                    .collect();
                multiverse.edit(universe, |bits| {
                    cells.iter().for_each(|&(_, cell)| bits.set(cell, state))
                })?;
                self.idle = false;
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn release(&mut self) -> Result<()> {
        match self.drag.take() {
            Some(Drag::Paint { .. }) => self.keep_drawing(),
            Some(Drag::PaintRing { universe, .. }) => self.keep_ring(universe),
            _ => Ok(()),
        }
    }

    /// Reads the few cells that the controls spell out. It runs in the simulation's time, not the frame's.
    pub(super) fn inspect(&mut self) -> Result<()> {
        let (at, is_still) = (
            self.pointer.map(|_| self.focus_cell()),
            self.idle && !self.is_playing(),
        );
        if !self.settings.controls {
            return Ok(());
        }
        (self.fold, self.bits) = match &mut self.scene_mut().world {
            World::Grid(document) if !document.simulation.is_filling() => (fold_at(document, at)?, None),
            World::Rings(multiverse) if is_still && multiverse.size() <= LONGEST_SHOWN_RING => {
                (None, Some(multiverse.focused_mut().bits()?.digits()))
            }
            _ => (None, None),
        };
        Ok(())
    }
}

fn fold_at(document: &mut super::Document, at: Option<Point>) -> Result<Option<Fold>> {
    let (space, grid) = (document.space(), document.space().area());
    let (Rule::Group(rule), Some(at)) = (document.rule(), at.filter(|&at| grid.contains(at))) else {
        return Ok(None);
    };
    let beside = |(dx, dy): (i64, i64)| {
        let place = Point::new(at.x + dx, at.y + dy);
        space.cell_at(place).unwrap_or(place)
    };
    let areas: Vec<Rect> = NEIGHBOURS
        .into_iter()
        .map(beside)
        .chain([at])
        .map(Rect::cell)
        .collect();
    let states: Vec<u8> = document
        .simulation
        .read(&areas)?
        .iter()
        .map(|patch| patch.get(patch.area().corner()))
        .collect();
    let (cell, neighbours): (u8, [u8; 8]) = (states[8], std::array::from_fn(|index| states[index]));
    let live = neighbours.iter().filter(|&&state| state != 0).count() as u32;
    let fold = neighbours
        .into_iter()
        .fold(0, |fold, next| product(rule.group, fold, next));
    let next = crate::reference::next_in_group(&rule, cell, neighbours);
    Ok(Some(Fold {
        at,
        cell,
        neighbours,
        live,
        fold,
        survives: cell != 0 && rule.survival.contains(live),
        next,
    }))
}
