//! What is in one tab: a world, with its undo, its speed and what the camera should show.

use dihedra::simulation::EngineName;
use dihedra_core::engine::{Engine, anchor};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Soup, SoupSymmetry};
use dihedra_core::rule::{Lattice, Rule};

use super::context::WorkerContext;
use super::undo::{Direction, UndoStack};
use super::world::{World, WorldState};
use crate::workbench::command::{Family, Tracking};
use crate::workbench::pacing::Speed;
use crate::workbench::status::{Dressing, ViewStatus};
use crate::workbench::view::{Extent, ExtentKind, Framing, Stage, ViewId};

/// Generations a second on a grid.
const FIRST_SPEED: f64 = 30.0;

/// Rings are black and white, and would flash if they moved much faster.
const FIRST_PAGES_A_SECOND: f64 = 0.125;

const MOST_GRID_UNDOS: usize = 10_000;

/// Each state of the rings lists all their edits, so fewer are kept.
const MOST_RING_UNDOS: usize = 1000;

const MOST_EARLIER_RULES: usize = 1000;

pub struct Scene {
    pub world: World,
    pub speed: Speed,
    /// As [`Command::SetStep`](crate::workbench::Command::SetStep) gives it.
    pub step: Option<u64>,
    /// What a script asked for, and the [`Document::root`](super::document::Document::root) of the cells that it came with.
    pub dressing: (u64, Dressing),
    /// Whether it was playing when another tab was shown.
    pub was_playing: Option<bool>,
    pub density: f64,
    pub soup_symmetry: SoupSymmetry,
    /// The state that the pointer draws, as it was picked. The rule may have changed since.
    picked_state: Option<u8>,
    undo: UndoStack<WorldState>,
    /// The rules that it had before, the latest last.
    earlier_rules: Vec<Rule>,
    view_id: ViewId,
    framing: Framing,
    /// It goes with the latest framing, so set it after [`Self::frame`].
    pub tracking: Option<Tracking>,
    /// What Fit showed of a grid when it was last measured.
    measured: Option<Extent>,
    /// For rings: the rows of a page that the speed was set for.
    page_rows: u64,
}

impl Scene {
    /// The soup that a random fill makes, before it has an area.
    pub fn soup(&self, seed: u64) -> Soup {
        Soup {
            symmetry: self.soup_symmetry,
            ..Soup::new(seed, self.density, Default::default())
        }
    }

    pub fn new(world: World) -> Result<Self> {
        let (page_rows, density, most_undos) = match &world {
            World::Grid(document) => (1, document.last_soup().map(|soup| soup.density), MOST_GRID_UNDOS),
            World::Rings(rings) => (
                rings.focused().rows(),
                rings.soup().map(|(_, density)| density),
                MOST_RING_UNDOS,
            ),
        };
        let soup_symmetry = match &world {
            World::Grid(document) => document.last_soup().map(|soup| soup.symmetry).unwrap_or_default(),
            World::Rings(_) => SoupSymmetry::NONE,
        };
        let mut scene = Self {
            soup_symmetry,
            speed: Speed::of(match world.is_rings() {
                true => (FIRST_PAGES_A_SECOND * page_rows as f64).round(),
                false => FIRST_SPEED,
            }),
            step: None,
            dressing: Default::default(),
            was_playing: None,
            density: density.unwrap_or(world.rule().default_density()),
            picked_state: None,
            undo: UndoStack::new(most_undos),
            earlier_rules: Vec::new(),
            view_id: ViewId {
                scene: Family::of(&world.rule()).scene(),
                framings: 0,
            },
            framing: Framing::Fit,
            tracking: None,
            measured: None,
            page_rows,
            world,
        };
        scene.measure_grid()?;
        Ok(scene)
    }

    /// If the cells grew from a soup, the next random fill is as dense.
    pub fn take_density_of_soup(&mut self) {
        if let World::Grid(document) = &self.world
            && let Some(soup) = document.seed().and(document.last_soup())
        {
            (self.density, self.soup_symmetry) = (soup.density, soup.symmetry);
        }
    }

    pub fn numbered(mut self, number: usize) -> Self {
        self.view_id.scene = number;
        self
    }

    /// A step that is given as a speed is the big step too.
    pub fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
        if let Speed::Jumps(step) = speed {
            self.step = Some(step);
        }
    }

    pub fn set_step(&mut self, step: Option<u64>) {
        self.step = step.filter(|&step| step > 1);
        self.speed = match (self.step, self.speed) {
            (Some(step), _) => Speed::Jumps(step),
            (None, Speed::Jumps(_)) => Speed::of(FIRST_SPEED),
            (None, speed) => speed,
        };
    }

    /// A frame takes at least one step, so a slower jump shortens the step with it.
    pub fn slow_down(&mut self) {
        self.speed = self.speed.slower();
        if let Speed::Jumps(jump) = self.speed {
            self.step = self.step.map(|step| step.min(jump));
        }
    }

    /// Its number among the tabs, which never changes.
    pub fn index(&self) -> usize {
        self.view_id.scene
    }

    /// The speed as it is played.
    pub fn played_speed(&self) -> Speed {
        match (self.speed, self.world.engine_name()) {
            (Speed::Unlimited, EngineName::HashLife) => Speed::Jumps(Speed::UNLIMITED_JUMPS),
            (speed, _) => speed,
        }
    }

    /// The state that the pointer draws. With none, a click does what the rule says.
    pub fn picked_state(&self) -> Option<u8> {
        let states = self.world.rule().states();
        self.picked_state
            .filter(|&state| states > 2 && u16::from(state) < states)
    }

    pub fn pick_state(&mut self, state: Option<u8>) {
        self.picked_state = state;
    }

    /// Picks a later or an earlier state. Between the last and the first, none is picked.
    pub fn pick_next_state(&mut self, by: i32) {
        let states = i32::from(self.world.rule().states());
        let next = (self.picked_state().map_or(states, i32::from) + by).rem_euclid(states + 1);
        self.picked_state = (next < states).then_some(next as u8);
    }

    /// For after a change of rule. Going back to the previous rule takes it off the list, so that going back again goes
    /// further.
    pub fn note_rule_left(&mut self, left: &Rule, went_back: bool) {
        let present = self.world.rule();
        if went_back {
            let place = self.earlier_rules.iter().rposition(|rule| *rule == present);
            self.earlier_rules.truncate(place.unwrap_or(0));
        } else if *left != present {
            self.earlier_rules.push(left.clone());
            self.earlier_rules
                .drain(..self.earlier_rules.len().saturating_sub(MOST_EARLIER_RULES));
        }
    }

    pub fn previous_rule(&self) -> Result<Rule> {
        let previous = self
            .earlier_rules
            .iter()
            .rfind(|&rule| *rule != self.world.rule());
        previous
            .cloned()
            .ok_or_else(|| Error::input("there was no rule before this one"))
    }

    /// Makes the present the next state to undo to.
    pub fn mark(&mut self) {
        self.undo.mark(self.world.state());
    }

    /// Makes all that `change` does one step of undo, even if it fails or is cancelled part of the way.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut World) -> Result<T>) -> Result<T> {
        let before = self.world.state();
        let result = change(&mut self.world);
        if self.world.state() != before {
            self.undo.mark(before);
        }
        result
    }

    pub fn undo(&mut self, direction: Direction, context: &mut WorkerContext) -> Result<()> {
        let present = self.world.state();
        let Some(next) = self.undo.next(direction, &present) else {
            return Err(Error::input(match direction {
                Direction::Undo => "nothing to undo",
                Direction::Redo => "nothing to redo",
            }));
        };
        let result = self.world.restore(next.clone(), context);
        if result.is_ok() || self.world.state() != present {
            self.undo.step(direction, present, result.is_ok());
        }
        result
    }

    /// For after each command: keeps a grid's history within its budget, and scales the rings' speed so that as many
    /// pages turn a second.
    pub fn tidy(&mut self) -> Result<()> {
        let document = match &mut self.world {
            World::Grid(document) => document,
            World::Rings(rings) => {
                let rows = rings.focused().rows();
                let earlier = std::mem::replace(&mut self.page_rows, rows) as f64;
                if rows as f64 != earlier && self.speed.per_second().is_finite() {
                    self.speed = self.speed.times(rows as f64 / earlier);
                }
                return Ok(());
            }
        };
        let budget = document.limits().timeline_bytes;
        if document.timeline_bytes() <= budget {
            return Ok(());
        }
        let moment = |state: &WorldState| {
            if let WorldState::Grid(moment) = state {
                Some(*moment)
            } else {
                None
            }
        };
        loop {
            document.retain(self.undo.states().filter_map(moment));
            // A quarter is left free, so that this stays rare.
            if document.timeline_bytes() <= budget * 3 / 4 || !self.undo.forget_oldest() {
                break;
            }
        }
        // The present's own edits can outgrow the budget too.
        if document.timeline_bytes() > budget {
            document.restart_history()
        } else {
            Ok(())
        }
    }

    fn measure_grid(&mut self) -> Result<()> {
        if let World::Grid(document) = &mut self.world {
            let kind = if document.space().size().is_none() {
                ExtentKind::LiveCells
            } else {
                ExtentKind::BoundedGrid
            };
            self.measured = Some(Extent {
                area: document
                    .space()
                    .between_edges(document.grid.simulation_mut().extent()?),
                lattice: Lattice::Squares,
                anchor: anchor(document.space()),
                kind,
            });
        }
        Ok(())
    }

    /// Works out again what Fit shows. A camera that is fitted follows.
    pub fn measure(&mut self, stage: Stage) -> Result<()> {
        if let World::Rings(rings) = &mut self.world {
            rings.lay_out(stage);
        }
        self.measure_grid()
    }

    /// Moves the camera, wherever the user had put it.
    pub fn frame(&mut self, framing: Framing) -> Result<()> {
        self.measure_grid()?;
        (self.framing, self.tracking) = (framing, None);
        self.view_id.framings += 1;
        Ok(())
    }

    pub fn view_status(&self) -> ViewStatus {
        let extent = match &self.world {
            World::Grid(document) => Extent {
                lattice: document.rule().lattice(),
                ..self.measured.expect("a grid is measured from the start")
            },
            World::Rings(rings) => rings.extent(),
        };
        ViewStatus {
            id: self.view_id,
            framing: self.framing,
            tracking: self.tracking,
            extent,
            live: None,
            tracked: None,
            is_tied: false,
        }
    }

    /// Frames a grid's live cells, which a fitted view of all the grid could show as a speck.
    pub fn frame_live_cells(&mut self) -> Result<()> {
        let live = match &mut self.world {
            World::Grid(document) => document.grid.simulation_mut().bounds()?,
            World::Rings(_) => None,
        };
        live.map_or(Ok(()), |live| self.frame(Framing::Around(live)))
    }
}
