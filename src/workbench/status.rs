//! What the worker tells the window about the scene on screen. It is plain data, so reading it never waits.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use num_bigint::BigUint;

use super::command::Family;
use super::pacing::Speed;
use super::view::{Extent, Framing, ViewId};
use crate::grid::{Cells, Point, Rect, Size, SoupSymmetry, Space};
use crate::rule::{RingRule, Rule};
use crate::simulation::EngineName;

#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub family: Family,
    pub cells: CellsStatus,
    pub world: WorldStatus,
    pub view: ViewStatus,
    pub speed: Speed,
    /// That of the next random fill.
    pub density: f64,
    pub soup_symmetry: SoupSymmetry,
    /// The state that the pointer draws.
    pub picked_state: Option<u8>,
    pub playback: PlaybackStatus,
    pub selection: Option<Rect>,
    pub held: Option<Arc<Held>>,
    pub inspected: Inspected,
    /// The drawings that earlier windows left unsaved, the newest last.
    pub left_over: Vec<LeftOver>,
}

/// The grid, or the focused ring.
#[derive(Clone, Debug, PartialEq)]
pub struct CellsStatus {
    pub rule: Rule,
    pub engine: EngineName,
    /// The latest generation that has been counted.
    pub generation: BigUint,
    pub population: u128,
    pub sample: Sample,
    /// The soup that the cells grew from.
    pub seed: Option<u64>,
    /// The cells that one generation steps. The plane has no such number.
    pub stepped: Option<f64>,
    pub version: CellsVersion,
}

/// Changes whenever a picture of the cells could.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellsVersion {
    pub boards: u64,
    pub position: u64,
    pub area: Rect,
}

/// A point of the population plot.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// The same for all samples that grew from one soup, file or cleared grid.
    pub run: u64,
    pub generation: f64,
    /// The population; under a group rule, that of each live state instead.
    pub counts: Vec<u128>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum WorldStatus {
    Grid(GridStatus),
    Rings(RingsStatus),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridStatus {
    pub space: Space,
    pub last_soup: Option<Size>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RingsStatus {
    pub rings: Vec<RingStatus>,
    /// The five rules, each with whether it is shown.
    pub rules: [(RingRule, bool); 5],
    pub elementary: u8,
    pub size: u64,
    pub scrolls: bool,
    pub is_tiled: bool,
    pub keeps_earlier: bool,
    /// Counts the changes other than running, each of which makes a period that was found out of date.
    pub changes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RingStatus {
    pub rule: RingRule,
    pub size: u64,
    /// Where its page lies in the view.
    pub page: Rect,
    /// The page and, when tiled, its copies.
    pub frame: Rect,
    pub is_focused: bool,
    /// Whether its bits come from a fresh start, because the generation was too far to reach.
    pub has_started_over: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ViewStatus {
    pub id: ViewId,
    pub framing: Framing,
    pub extent: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlaybackStatus {
    pub is_playing: bool,
    /// The generation that a paused grid is on its way to.
    pub destination: Option<u64>,
    /// Whether every generation that is due has been made and counted.
    pub is_caught_up: bool,
    /// Whether earlier generations are being replayed out of sight, to keep a step back quick.
    pub is_preparing: bool,
    pub generations_a_second: f64,
}

impl PlaybackStatus {
    pub fn is_moving(self) -> bool {
        self.is_playing || self.destination.is_some()
    }
}

/// A pattern that follows the pointer until a click puts it down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Held {
    /// With the corner of their box at (0, 0).
    pub cells: Cells,
    pub size: Size,
    /// The rule that it came with.
    pub rule: Option<Rule>,
}

impl Held {
    /// Where it lies with its middle on `at`.
    pub fn area_at(&self, at: Point) -> Rect {
        let corner = Point::new(
            at.x - (self.size.width / 2) as i64,
            at.y - (self.size.height / 2) as i64,
        );
        Rect::at(corner, self.size)
    }
}

/// The few cells whose states the side panel spells out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inspected {
    pub fold: Option<Fold>,
    /// The focused ring's bits, while they stand still and are few enough to read.
    pub bits: Option<String>,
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

/// A drawing that an earlier window left unsaved.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LeftOver {
    pub written: Option<SystemTime>,
    pub path: PathBuf,
}
