//! Every rule on the CPU, one byte a cell, as plainly as it can be said.
//!
//! This is what the shaders are checked against, so it shares no table, mask or packing with them.

mod board;
mod marks;
mod rules;
mod soup;
mod table;
mod wide;
mod world;

pub use board::BoardRules;
pub use rules::{backgrounds, group as next_in_group, product};
pub(crate) use rules::{margolus, next_state};
pub use soup::{cell as soup_cell, symmetric_cell};
use web_time::Instant;
pub(crate) use wide::{ROWS_A_THREAD, step_bounded, step_unbounded};
use world::World;

use crate::blocking::BoxFuture;
use crate::engine::{BlockCounts, Engine, PIECE, PopulationAt, check_fit};
use crate::error::{Error, ErrorKind, Result};
use crate::grid::{Patch, Point, Rect, Run, Soup, Space};
use crate::memory::MemoryLimit;
use crate::rule::Rule;

pub struct Reference {
    rule: Rule,
    space: Space,
    generation: u64,
    world: World,
    limit: MemoryLimit,
}

impl Reference {
    /// It may take all the memory that is free. Checks of another engine use this, because a user's limit is meant
    /// for their own cells.
    pub fn new(rule: &Rule, space: Space) -> Result<Self> {
        Self::within(rule, space, MemoryLimit::NONE)
    }

    pub fn within(rule: &Rule, space: Space, limit: MemoryLimit) -> Result<Self> {
        check_fit(rule, space)?;
        Ok(Self {
            rule: rule.clone(),
            space,
            generation: 0,
            world: World::empty(space, limit)?,
            limit,
        })
    }

    /// Fails if this many live cells are too many to step.
    pub fn check_room(&self, population: u128) -> Result<()> {
        self.world
            .check_room_for_cells(&self.rule, population, self.limit)
    }
}

impl Engine for Reference {
    fn rule(&self) -> &Rule {
        &self.rule
    }

    fn space(&self) -> Space {
        self.space
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn set_generation(&mut self, generation: u64) {
        self.generation = generation;
    }

    fn advance_async(&mut self, target: u64, deadline: Option<Instant>) -> BoxFuture<'_, Result<bool>> {
        Box::pin(async move {
            while self.generation < target {
                if let World::Unbounded(_, live) = &self.world {
                    self.check_room(live.len() as u128).map_err(|error| {
                        Error::new(ErrorKind::OutOfMemory, format!("out of memory: {error}"))
                    })?;
                }
                self.world
                    .step(&self.rule.within(self.space.edges()), self.generation)?;
                self.generation += 1;
                if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                    break;
                }
            }
            Ok(self.generation >= target)
        })
    }

    fn last_count(&self) -> PopulationAt {
        PopulationAt {
            generation: self.generation,
            population: self.world.live_cells().count() as u128,
        }
    }

    fn reset_async<'a>(&'a mut self, soup: Option<&'a Soup>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            self.world = World::empty(self.space, self.limit)?;
            let Some(soup) = soup else { return Ok(()) };
            self.world.check_room(soup.area.size())?;
            self.check_room((soup.area.size().cells() as f64 * soup.density) as u128)?;
            for at in soup
                .area
                .intersection(self.space.area())
                .unwrap_or_default()
                .points()
            {
                self.world.set(at, soup::cell(&self.rule, soup, at));
            }
            Ok(())
        })
    }

    fn write_async<'a>(&'a mut self, patches: &'a [Patch]) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            for patch in patches {
                for at in self.world.live_cells_in(patch.area()) {
                    self.world.set(at, 0);
                }
                patch.for_each_run(|run| {
                    (run.x..run.end()).for_each(|x| self.world.set(Point::new(x, run.y), run.state));
                });
            }
            Ok(())
        })
    }

    fn read_async<'a>(&'a mut self, areas: &'a [Rect]) -> BoxFuture<'a, Result<Vec<Patch>>> {
        Box::pin(async move {
            let read = |&area: &Rect| {
                let mut patch = Patch::new(area, self.rule.planes());
                for at in self.world.live_cells_in(area) {
                    patch.set(at, self.world.get(at));
                }
                patch
            };
            Ok(areas.iter().map(read).collect())
        })
    }

    fn bounds_async(&mut self) -> BoxFuture<'_, Result<Option<Rect>>> {
        Box::pin(async move { Ok(self.world.live_cells().map(Rect::cell).reduce(Rect::union)) })
    }

    fn counts_async(&mut self, area: Rect, shift: u32) -> BoxFuture<'_, Result<BlockCounts>> {
        Box::pin(async move {
            let mut counts = BlockCounts::new(self.rule(), self.space(), area, shift);
            for at in self.world.live_cells() {
                counts.add_run(Run::cell(at, self.world.get(at)));
            }
            Ok(counts)
        })
    }

    fn occupied_async(&mut self) -> BoxFuture<'_, Result<Vec<Rect>>> {
        Box::pin(async move {
            let whole = self.space.area();
            let corner = |at: Point| {
                (
                    at.y - (at.y - whole.top) % PIECE.height as i64,
                    at.x - (at.x - whole.left) % PIECE.width as i64,
                )
            };
            let mut corners = std::collections::BTreeSet::new();
            corners.extend(self.world.live_cells().map(corner));
            let piece = |(y, x)| Rect::at(Point::new(x, y), PIECE).intersection(whole);
            Ok(corners.into_iter().filter_map(piece).collect())
        })
    }
}
