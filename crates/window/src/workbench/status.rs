//! What the worker tells the window about the scene on screen. It is plain data, so reading it never waits.

use std::path::PathBuf;
use std::sync::Arc;

use dihedra::simulation::EngineName;
use dihedra_core::escape::is_command;
use dihedra_core::grid::{Cells, Point, Rect, Run, Size, SoupSymmetry, Space};
use dihedra_core::pattern::{Header, Notes};
use dihedra_core::rule::{RingRule, Rule};
use dihedra_core::view::{Camera, Theme, WallLayout};
use num_bigint::BigUint;
use web_time::SystemTime;

use super::command::{Comparison, Family, PasteMode, Tracking};
use super::lesson::Lesson;
use super::pacing::Speed;
use super::view::{Extent, Framing, Stage, ViewId};

#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub family: Family,
    pub cells: CellsStatus,
    pub world: WorldStatus,
    pub view: ViewStatus,
    pub speed: Speed,
    pub step: Option<u64>,
    pub tabs: Vec<Tab>,
    /// The part of the introduction that is on screen.
    pub lesson: Option<Lesson>,
    pub comparison: Option<ComparisonStatus>,
    /// The boxes of the copies that were found, until the cells change.
    pub copies: Arc<[Rect]>,
    pub dressing: Dressing,
    /// The density of the next random fill.
    pub density: f64,
    pub soup_symmetry: SoupSymmetry,
    /// The state that the pointer draws.
    pub picked_state: Option<u8>,
    pub playback: PlaybackStatus,
    pub selection: Option<Rect>,
    pub held: Option<Arc<Held>>,
    pub paste_mode: PasteMode,
    /// What a drag will do when the button comes up.
    pub pending: Option<Pending>,
    /// The grid's file. Rings have none.
    pub file: FileStatus,
    /// The wall of rules, which is shown instead of the scene while it is open.
    pub wall: Option<WallStatus>,
    pub inspected: Inspected,
    /// The drawings that earlier windows left unsaved, the newest last.
    pub left_over: Vec<LeftOver>,
    /// Where the drawing on screen is kept, while it is unsaved.
    pub kept_in: Option<PathBuf>,
}

impl Status {
    /// Whether the cells on screen are being stepped.
    pub fn is_moving(&self) -> bool {
        self.wall
            .as_ref()
            .map_or(self.playback.is_moving(), |wall| wall.is_running)
    }

    /// The window's title.
    pub fn title(&self) -> String {
        let CellsStatus {
            rule,
            generation,
            population,
            ..
        } = &self.cells;
        let name = self.file.path.as_ref().and_then(|path| path.file_name());
        let name = name.map(|name| name.to_string_lossy().replace(is_command, " "));
        let file = match (name, self.file.is_unsaved) {
            (None, false) => String::new(),
            (Some(name), false) => format!(" · {name}"),
            (name, true) => format!(" · {} (unsaved)", name.as_deref().unwrap_or("untitled")),
        };
        format!("{rule} · gen {generation} · pop {population} · dihedra{file}")
    }
}

/// What a script adds to the cells of its tab.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dressing {
    pub labels: Arc<[(Point, String)]>,
    pub theme: Option<Theme>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tab {
    pub number: usize,
    pub title: String,
    pub is_unsaved: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ComparisonStatus {
    pub how: Comparison,
    /// The other tab's number.
    pub other: usize,
    pub other_cells: Option<CellsVersion>,
    pub other_rule: Option<Rule>,
    /// The cells in view that only this tab has, and that only the other has. `None` if they are too many to find.
    pub differences: Option<Arc<[Cells; 2]>>,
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
    /// How many cells one generation steps. `None` on the plane.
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
    /// The stretches that led to it, the latest first. The point is the last generation of the latest.
    pub history: Vec<Stretch>,
    /// The population; under a group rule, that of each live state instead.
    pub counts: Vec<u128>,
}

/// Generations that followed each other with no edit in between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    /// Identifies it. After an undo and another edit, the same generations get another number.
    pub number: u64,
    pub first: u64,
    pub last: u64,
}

/// A pattern's file, and what it says besides the cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileStatus {
    pub path: Option<PathBuf>,
    /// Whether Save may write there without asking.
    pub may_replace: bool,
    pub is_unsaved: bool,
    pub notes: Arc<Notes>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pending {
    /// A line from this cell to the pointer.
    Line { from: Point, state: u8 },
    /// The selected cells move as far as the pointer has from this cell.
    Move { from: Point, cells: Arc<Cells> },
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
    pub has_dead_ends: bool,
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
    /// How the camera moves after the framing, if that is not left as the user had it.
    pub tracking: Option<Tracking>,
    pub extent: Extent,
    /// The box around the live cells, while the minimap or the camera needs it.
    pub live: Option<Rect>,
    /// The cells that the camera tracks.
    pub tracked: Option<Rect>,
    /// Whether it shares its camera with a tab that it is compared with.
    pub is_tied: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WallStatus {
    /// In the order of the layout's tiles. The first is the scene's.
    pub rules: Arc<[Rule]>,
    pub layout: WallLayout,
    /// Identifies this wall. It changes with the rules or the soup.
    pub number: u64,
    pub generation: u64,
    pub is_running: bool,
}

impl WallStatus {
    /// The wall's camera, for the part of the stage that no panel covers.
    pub fn camera(&self, stage: Stage) -> Camera {
        let [width, height] = [0, 1].map(|axis| (stage.free[axis + 2] - stage.free[axis]).max(1));
        let mut camera = Camera::new([width as u32, height as u32], Point::default());
        camera.fill(self.layout.area(), u32::MAX, [2, 4, width, height]);
        camera
    }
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
    /// Its cells, with the corner of their box at (0, 0).
    pub cells: Cells,
    pub size: Size,
    /// The rule and the notes that it came with.
    pub rule: Option<Rule>,
    pub notes: Notes,
}

impl Held {
    pub fn header(&self) -> Header {
        Header {
            rule: self.rule.clone(),
            notes: self.notes.clone(),
            ..Header::default()
        }
    }

    /// The cells of the first `runs` runs, as they go onto a grid of this rule. Annotations that it cannot hold are left out.
    pub fn cells_under(&self, rule: &Rule, runs: usize) -> Cells {
        let annotated = self.rule.as_ref().filter(|own| own.underlying().is_some());
        let mut cells = Cells::default();
        for &run in self.cells.runs().iter().take(runs) {
            let state = annotated.map_or(run.state, |own| own.convert_state(run.state, rule));
            cells.push(Run { state, ..run });
        }
        cells
    }

    /// Where it lies with its middle on `at`, or a cell from there if that keeps its triangles or blocks.
    pub fn area_at(&self, at: Point, space: Space, generation: u64) -> Rect {
        let lattice = self.rule.as_ref().map(Rule::lattice).unwrap_or_default();
        let origin = lattice.shift_at(space, generation);
        let by = lattice.aligned(Point::new(
            at.x - origin.x - (self.size.width / 2) as i64,
            at.y - origin.y - (self.size.height / 2) as i64,
        ));
        Rect::at(Point::new(origin.x + by.x, origin.y + by.y), self.size)
    }
}

/// The few cells whose states the side panel spells out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inspected {
    pub fold: Option<Fold>,
    pub prospect: Option<Prospect>,
    /// The focused ring's bits, while they stand still and are few enough to read.
    pub bits: Option<String>,
    /// The selection's population, while the cells stand still and are few enough to read.
    pub selected: Option<u64>,
}

/// What a Life-like rule does to the cell under the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prospect {
    pub at: Point,
    pub is_alive: bool,
    pub neighbours: u32,
    pub lives: bool,
}

/// How a group rule gets the next state of one cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fold {
    pub at: Point,
    pub cell: u8,
    pub neighbours: [u8; 8],
    pub live: u32,
    /// Those that count, in the order of the fold, and their product.
    pub factors: Vec<u8>,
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
