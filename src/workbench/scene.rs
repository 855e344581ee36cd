//! What is on screen under one of the keys 1 to 4, with its camera and its speed.

use std::collections::VecDeque;
use std::time::Instant;

use num_bigint::BigUint;

use super::document::Moment;
use super::{Document, Machine, Multiverse, Speed};
use crate::engine::Engine;
use crate::error::Result;
use crate::gpu::Layer;
use crate::grid::{Point, Rect};
use crate::rule::Rule;
use crate::simulation::Simulation;
use crate::view::{Camera, PixelRect, Viewport};

const PLOTTED_SAMPLES: usize = 400;
const RECALLED_SELECTIONS: usize = 1000;

pub enum World {
    Grid(Box<Document>),
    Rings(Box<Multiverse>),
}

pub struct Sample {
    pub generation: f64,
    /// The population; under a group rule, that of each live state instead.
    pub counts: Vec<u64>,
}

pub struct Scene {
    pub world: World,
    pub camera: Camera,
    pub speed: Speed,
    pub density: f64,
    /// Whether the view should follow the window's shape, as it does until the user moves it.
    pub fitted: bool,
    pub selection: Option<Rect>,
    /// The selection on both sides of each turn, so that undo turns it back with the cells.
    turned_selections: VecDeque<(Moment, Option<Rect>)>,
    pub samples: VecDeque<Sample>,
}

impl World {
    pub fn rule(&self) -> Rule {
        match self {
            Self::Grid(document) => document.rule(),
            Self::Rings(multiverse) => Rule::Ring(multiverse.focused().rule),
        }
    }

    /// The grid, or the focused ring.
    pub fn simulation(&mut self) -> &mut Simulation {
        match self {
            Self::Grid(document) => &mut document.simulation,
            Self::Rings(multiverse) => &mut multiverse.focused_mut().simulation,
        }
    }

    pub fn layers(&self) -> Vec<Layer<'_>> {
        match self {
            Self::Grid(document) => vec![Layer::whole(document.board())],
            Self::Rings(multiverse) => multiverse.layers(),
        }
    }

    /// The latest generation that has been counted, and its population.
    pub fn census(&self) -> (BigUint, u64) {
        match self {
            Self::Grid(document) => (
                document.simulation.census().generation.into(),
                document.simulation.census().population,
            ),
            Self::Rings(multiverse) => (
                multiverse.generation(),
                multiverse.focused().simulation.census().population,
            ),
        }
    }

    /// A count of generations for pacing; on a grid, the generation itself.
    pub fn position(&self) -> u64 {
        match self {
            Self::Grid(document) => document.generation(),
            Self::Rings(multiverse) => multiverse.position(),
        }
    }

    /// The cells that one generation steps, where that has a meaning.
    pub fn cells(&self) -> Option<f64> {
        match self {
            Self::Grid(document) => document.space().size().map(|size| size.cells() as f64),
            Self::Rings(multiverse) => Some(
                multiverse
                    .universes
                    .iter()
                    .map(|universe| universe.size as f64)
                    .sum(),
            ),
        }
    }

    /// How many generations to take at a time at this speed. Whole passes are far cheaper than single
    /// generations, so they are used as soon as they come often enough to look smooth.
    pub fn stride(&self, speed: Speed) -> u64 {
        match self {
            Self::Grid(document) if speed.per_second() >= 25.0 * document.simulation.stride() as f64 => {
                document.simulation.stride()
            }
            Self::Grid(_) => 1,
            Self::Rings(multiverse) => multiverse.stride(speed.per_second()),
        }
    }

    pub fn snapped(&self, goal: u64, stride: u64) -> u64 {
        match self {
            Self::Grid(document) => goal - goal.saturating_sub(document.generation()) % stride,
            Self::Rings(multiverse) => multiverse.snapped(goal, stride),
        }
    }

    pub fn work(&mut self, goal: u64, deadline: Instant) -> Result<bool> {
        match self {
            Self::Grid(document) => document.work(goal, deadline),
            Self::Rings(multiverse) => multiverse.work(goal, deadline),
        }
    }

    pub fn mark(&mut self) {
        match self {
            Self::Grid(document) => document.mark(),
            Self::Rings(multiverse) => multiverse.mark(),
        }
    }

    pub fn undo(&mut self, forward: bool) -> Result<bool> {
        match self {
            Self::Grid(document) => document.undo(forward),
            Self::Rings(multiverse) => multiverse.undo(forward),
        }
    }

    pub fn move_to(&mut self, machine: &Machine) -> Result<()> {
        match self {
            Self::Grid(document) => document.move_to(machine),
            Self::Rings(multiverse) => multiverse.move_to(machine),
        }
    }

    pub fn seed(&self) -> Option<u64> {
        match self {
            Self::Grid(document) => document.seed(),
            Self::Rings(multiverse) => multiverse
                .story()
                .soup
                .filter(|&(_, density)| density > 0.0)
                .map(|(seed, _)| seed),
        }
    }
}

impl Scene {
    pub fn new(world: World, viewport: Viewport) -> Self {
        let (speed, density) = match &world {
            World::Grid(document) => (30.0, document.soup.map(|soup| soup.density)),
            World::Rings(multiverse) => (
                30.0 * multiverse.focused().rows() as f64,
                multiverse.story().soup.map(|(_, density)| density),
            ),
        };
        Self {
            camera: Camera::new(viewport, Point::default()),
            speed: Speed::of(speed),
            density: density.unwrap_or(world.rule().default_density()),
            fitted: true,
            selection: None,
            turned_selections: VecDeque::new(),
            samples: VecDeque::new(),
            world,
        }
    }

    /// Shows all of the grid, of the live cells on the plane, or of the rings.
    pub fn fit(&mut self, free: PixelRect, display_scale: f32) -> Result<()> {
        let scaled = |pixels: f32| (pixels * display_scale) as u32;
        self.fitted = true;
        match &mut self.world {
            World::Grid(document) => {
                self.camera = Camera::new(self.camera.viewport, document.board().anchor());
                let (area, largest) = match document.space().size() {
                    Some(_) => (document.space().area(), scaled(32.0)),
                    None => (document.simulation.extent()?.grown(4), scaled(12.0)),
                };
                self.camera.fit_within(area, largest, free);
            }
            World::Rings(multiverse) => {
                let [left, top, right, bottom] = free;
                // The first row's labels stand above it.
                multiverse.lay_out(&mut self.camera, [left, top + scaled(24.0) as i32, right, bottom]);
            }
        }
        Ok(())
    }

    /// On a bounded grid, whose fitted view can make a drawing a speck.
    pub(super) fn look_at_live_cells(&mut self, free: PixelRect, display_scale: f32) -> Result<()> {
        let World::Grid(document) = &mut self.world else {
            return Ok(());
        };
        if let Some(live) = document.simulation.bounds()? {
            self.camera
                .fit_within(live.grown(4), (12.0 * display_scale) as u32, free);
            self.fitted = false;
        }
        Ok(())
    }

    /// The middle of the grid, close enough to follow single cells.
    pub fn look_closely(&mut self, display_scale: f32) {
        let anchor = self.world.layers()[0].board.anchor();
        self.camera = Camera::new(self.camera.viewport, anchor);
        self.camera
            .fit(Rect::cell(Point::default()), (3.0 * display_scale) as u32);
        self.fitted = false;
    }

    pub(super) fn note_selection(&mut self) {
        if let World::Grid(document) = &self.world {
            self.turned_selections
                .push_front((document.present(), self.selection));
            self.turned_selections.truncate(RECALLED_SELECTIONS);
        }
    }

    pub(super) fn recall_selection(&mut self) {
        let World::Grid(document) = &self.world else {
            return;
        };
        let noted = self
            .turned_selections
            .iter()
            .find(|(moment, _)| *moment == document.present());
        self.selection = noted.map_or(self.selection, |&(_, selection)| selection);
    }

    /// Adds the latest count to the plot, and drops those from a future that was undone.
    pub fn sample(&mut self) {
        let (generation, counts) = match &self.world {
            World::Grid(document) => {
                let (census, by_state) = (
                    document.simulation.census(),
                    document.board().population_by_state(),
                );
                (
                    census.generation,
                    if by_state.is_empty() {
                        vec![census.population]
                    } else {
                        by_state.to_vec()
                    },
                )
            }
            World::Rings(multiverse) => (multiverse.position(), vec![self.world.census().1]),
        };
        let generation = generation as f64;
        while self
            .samples
            .back()
            .is_some_and(|last| last.generation >= generation || last.counts.len() != counts.len())
        {
            self.samples.pop_back();
        }
        self.samples.push_back(Sample { generation, counts });
        self.samples
            .drain(..self.samples.len().saturating_sub(PLOTTED_SAMPLES));
    }
}
