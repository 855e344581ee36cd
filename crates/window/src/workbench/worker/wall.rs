//! The wall of rules: the scene's rule and its neighbours, running side by side on one soup.

use std::sync::Arc;
use std::time::Duration;

use dihedra::render::RuleWall;
use dihedra::simulation::fresh_seed;
use dihedra_core::engine::Engine;
use dihedra_core::error::Result;
use dihedra_core::grid::{Point, Size, Soup, Space};
use dihedra_core::reference::Reference;
use dihedra_core::rule::Rule;
use dihedra_core::view::WallLayout;
use web_time::Instant;

use super::context::WorkerContext;
use super::other_rules::neighbours;
use crate::workbench::status::WallStatus;

/// A cell takes about this many points, unless there are 64 rules.
const CELL_POINTS: f32 = 2.0;
const SMALL_CELL_POINTS: f32 = 1.6;

const BETWEEN_GENERATIONS: Duration = Duration::from_millis(33);

pub struct Wall {
    pub cells: RuleWall,
    status: WallStatus,
    next_step: Instant,
}

impl Wall {
    /// With `columns` squared rules, of which `rule` is the first.
    pub fn around(rule: &Rule, columns: u32, context: &WorkerContext) -> Result<Self> {
        RuleWall::check_rule(rule)?;
        let stage = context.view.stage;
        let cell = stage.scale
            * if columns < 8 {
                CELL_POINTS
            } else {
                SMALL_CELL_POINTS
            };
        let room = [0, 1].map(|axis| ((stage.free[axis + 2] - stage.free[axis]) as f32 / cell) as u32);
        let rules = neighbours(rule, (columns * columns) as usize, &mut rand::rng());
        Self::new(rules.into(), WallLayout::filling(room, columns), context)
    }

    fn new(rules: Arc<[Rule]>, layout: WallLayout, context: &WorkerContext) -> Result<Self> {
        // The empty room around the soup shows whether a rule grows, or sends out ships.
        let side = layout.tile.width.min(layout.tile.height) * 2 / 3;
        let seed = fresh_seed();
        let mut soup = Reference::new(&rules[0], Space::Torus(layout.tile))?;
        soup.reset(Some(&Soup::new(
            seed,
            rules[0].default_density(),
            Size::new(side, side).centred(),
        )))?;
        let start = soup
            .read(&[layout.tile.centred()])?
            .remove(0)
            .moved_to(Point::default());
        Ok(Self {
            cells: RuleWall::new(context.factory.backend.open_gpu()?, &rules, layout, &start)?,
            status: WallStatus {
                rules,
                layout,
                number: rand::random(),
                generation: 0,
                is_running: true,
            },
            next_step: Instant::now() + BETWEEN_GENERATIONS,
        })
    }

    pub fn with_another_soup(&self, context: &WorkerContext) -> Result<Self> {
        Self::new(self.status.rules.clone(), self.status.layout, context)
    }

    pub fn status(&self) -> &WallStatus {
        &self.status
    }

    pub fn play_or_pause(&mut self) {
        self.status.is_running ^= true;
    }

    pub fn step_and_pause(&mut self) -> Result<()> {
        self.status.is_running = false;
        self.step()
    }

    fn step(&mut self) -> Result<()> {
        self.status.generation += 1;
        self.next_step = (self.next_step + BETWEEN_GENERATIONS).max(Instant::now());
        self.cells.step()
    }

    pub fn next_work(&self) -> Option<Instant> {
        self.status.is_running.then_some(self.next_step)
    }

    /// Steps if a generation is due. A failure pauses it, since that would only happen again.
    pub fn advance(&mut self) -> Result<()> {
        match self.next_work() {
            Some(due) if due <= Instant::now() => self.step().inspect_err(|_| self.status.is_running = false),
            _ => Ok(()),
        }
    }
}
