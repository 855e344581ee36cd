//! The one stepping interface, and what can be built on it alone.

mod contents;
mod counts;
mod cropped;
mod kept;
mod pieces;
mod series;

use std::sync::Arc;

pub use contents::{
    Contents, Difference, cells, cells_async, checksum, copy_cells, copy_cells_async, copy_pieces,
    first_difference, first_difference_async, load, load_async, read_states, write_states,
};
pub use counts::BlockCounts;
pub use cropped::CroppedPatches;
pub use kept::KeptCells;
use pieces::BATCH;
pub use pieces::{NARROWEST_PIECE, PIECE, anchor};
pub use series::{Sample, Series, Stops};
use web_time::Instant;

use crate::blocking::{BoxFuture, block_on};
use crate::error::{Error, Hint, Result};
use crate::grid::tree::{self, Quadtree};
use crate::grid::{Join, Patch, Point, Rect, Size, Soup, Space};
use crate::rule::{RingRule, Rule};

/// The longest ring.
pub const MAX_RING: u64 = 1 << 24;

/// How many cells were alive in one generation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PopulationAt {
    pub generation: u64,
    pub population: u128,
}

/// Cells under one rule. Whenever a call returns, even with an error other than a lost device, the engine
/// holds one complete generation, never a part of two.
///
/// The population, the bounds and a picture's counts are the engine's own answers, so an engine can hold far more
/// cells than could ever be listed.
///
/// Whatever may have to wait for a GPU is a future, and has a blocking twin without the `_async`. A future that is
/// dropped leaves a complete generation too.
pub trait Engine: Send {
    fn rule(&self) -> &Rule;

    fn space(&self) -> Space;

    /// Until [`Self::advance`] returns true it counts the work under way, and so goes back if memory runs out.
    fn generation(&self) -> u64;

    /// Renumbers the present generation.
    fn set_generation(&mut self, generation: u64);

    /// Steps towards generation `target` until about `deadline`. Returns true once it is there and the cells are
    /// counted, and otherwise has to be called again. A target in the past only finishes the work under way.
    fn advance_async(&mut self, target: u64, deadline: Option<Instant>) -> BoxFuture<'_, Result<bool>>;

    /// The latest count. It costs nothing, and can lag until [`Self::advance`] returns true.
    fn last_count(&self) -> PopulationAt;

    /// Replaces every cell with the soup, or with nothing.
    fn reset_async<'a>(&'a mut self, soup: Option<&'a Soup>) -> BoxFuture<'a, Result<()>>;

    /// Replaces the cells under each patch. Parts beyond the edges are ignored.
    fn write_async<'a>(&'a mut self, patches: &'a [Patch]) -> BoxFuture<'a, Result<()>>;

    /// One patch for each area. Cells beyond the edges read as 0.
    fn read_async<'a>(&'a mut self, areas: &'a [Rect]) -> BoxFuture<'a, Result<Vec<Patch>>>;

    /// The smallest rectangle around the live cells, if there are any.
    fn bounds_async(&mut self) -> BoxFuture<'_, Result<Option<Rect>>>;

    /// The live cells in each block that `area` touches, where a block is 2^`shift` cells a side. The caller asks
    /// for no more blocks than a picture has pixels. The counts are exact, except that in a population of over
    /// 2^32 those of blocks above 2^15 cells a side may be rounded up.
    fn counts_async(&mut self, area: Rect, shift: u32) -> BoxFuture<'_, Result<BlockCounts>>;

    /// Disjoint areas that hold all the live cells and at least one each, in reading order. Areas that
    /// share a row share all their rows.
    ///
    /// The list grows with the pattern, so this is only for work that has to visit every cell, such as saving.
    fn occupied_async(&mut self) -> BoxFuture<'_, Result<Vec<Rect>>>;

    /// Those of [`Self::occupied`] that touch `area`.
    fn occupied_in_async(&mut self, area: Rect) -> BoxFuture<'_, Result<Vec<Rect>>> {
        Box::pin(async move {
            let mut areas = self.occupied_async().await?;
            areas.retain(|occupied| occupied.intersection(area).is_some());
            Ok(areas)
        })
    }

    /// A copy of the cells, if the engine keeps them as a tree. It fails if making that takes over `memory` bytes.
    fn tree(&mut self, _memory: u64) -> Result<Option<Arc<Quadtree>>> {
        Ok(None)
    }

    /// Replaces every cell with the tree's. Parts beyond the edges are ignored.
    fn load_tree_async<'a>(&'a mut self, cells: &'a Quadtree) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            let pieces = tree::pieces(cells, cells.root(), PIECE, self.space().area())?;
            self.reset_async(None).await?;
            let planes = self.rule().planes();
            for batch in pieces.chunks(BATCH) {
                self.write_async(&tree::read_patches(cells, cells.root(), batch, planes))
                    .await?;
            }
            Ok(())
        })
    }

    fn step_async(&mut self, generations: u64) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move {
            let target = generation_after(self.generation(), generations)?;
            self.advance_async(target, None).await.map(drop)
        })
    }

    fn exact_population_async(&mut self) -> BoxFuture<'_, Result<u128>> {
        Box::pin(async move {
            self.step_async(0).await?;
            Ok(self.last_count().population)
        })
    }

    /// Fails if it is 2^64 or more, which only a tree's can be.
    fn population_async(&mut self) -> BoxFuture<'_, Result<u64>> {
        Box::pin(async move {
            let population = self.exact_population_async().await?;
            (population.try_into())
                .map_err(|_| Error::failed(format!("the population of {population} does not fit 64 bits")))
        })
    }

    fn cell_async(&mut self, at: Point) -> BoxFuture<'_, Result<u8>> {
        Box::pin(async move { Ok(self.read_async(&[Rect::cell(at)]).await?[0].get(at)) })
    }

    fn set_cell_async(&mut self, at: Point, state: u8) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move {
            let mut patch = Patch::new(Rect::cell(at), self.rule().planes());
            patch.set(at, state);
            self.write_async(&[patch]).await
        })
    }

    // The blocking twins, which no engine overrides.

    fn advance(&mut self, target: u64, deadline: Option<Instant>) -> Result<bool> {
        block_on(self.advance_async(target, deadline))
    }

    fn reset(&mut self, soup: Option<&Soup>) -> Result<()> {
        block_on(self.reset_async(soup))
    }

    fn write(&mut self, patches: &[Patch]) -> Result<()> {
        block_on(self.write_async(patches))
    }

    fn read(&mut self, areas: &[Rect]) -> Result<Vec<Patch>> {
        block_on(self.read_async(areas))
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        block_on(self.bounds_async())
    }

    fn counts(&mut self, area: Rect, shift: u32) -> Result<BlockCounts> {
        block_on(self.counts_async(area, shift))
    }

    fn occupied(&mut self) -> Result<Vec<Rect>> {
        block_on(self.occupied_async())
    }

    fn occupied_in(&mut self, area: Rect) -> Result<Vec<Rect>> {
        block_on(self.occupied_in_async(area))
    }

    fn load_tree(&mut self, cells: &Quadtree) -> Result<()> {
        block_on(self.load_tree_async(cells))
    }

    fn step(&mut self, generations: u64) -> Result<()> {
        block_on(self.step_async(generations))
    }

    fn exact_population(&mut self) -> Result<u128> {
        block_on(self.exact_population_async())
    }

    fn population(&mut self) -> Result<u64> {
        block_on(self.population_async())
    }

    fn cell(&mut self, at: Point) -> Result<u8> {
        block_on(self.cell_async(at))
    }

    fn set_cell(&mut self, at: Point, state: u8) -> Result<()> {
        block_on(self.set_cell_async(at, state))
    }
}

pub fn generation_after(start: u64, generations: u64) -> Result<u64> {
    start.checked_add(generations).ok_or_else(|| {
        Error::input(format!(
            "generation {start} plus {generations} is past the last one, {}",
            u64::MAX
        ))
    })
}

/// The longest side of a shifted or twisted grid, and the most cells across a tube or a strip.
const LONGEST_JOINED_SIDE: u64 = 1 << 19;
const WIDEST_BAND: u64 = 1 << 31;

/// Refuses the pairs of rule and space that have no meaning, or that no engine runs.
pub fn check_fit(rule: &Rule, space: Space) -> Result<()> {
    let range = rule.as_wide().map_or(1, |rule| u64::from(rule.definition.range));
    let refuse = |problem: String| Err(Error::input(problem));
    match space {
        Space::Dead(_) if matches!(rule.as_ring(), Some(RingRule::Xor(_))) => refuse(format!(
            "{rule} runs on a ring; only an elementary rule runs between dead ends"
        )),
        Space::Torus(Size { width, height: 1 }) | Space::Dead(Size { width, height: 1 })
            if rule.is_ring() =>
        {
            match width {
                ..=MAX_RING => Ok(()),
                _ => refuse(format!("a ring has at most {MAX_RING} cells, not {width}")),
            }
        }
        _ if rule.is_ring() => {
            Err(Error::input(format!("{rule} runs on a ring, not on a {space}")).with_hint(Hint::RingLength))
        }
        _ if space.size().is_none() && rule.relative().is_born_from_nothing() => {
            let problem =
                format!("{rule} has B0, so all the empty space of the {space} would be born at once");
            Err(Error::input(problem).with_hint(Hint::BoundedEdges))
        }
        Space::Joined(..) if rule.lattice().has_parity() && rule.as_wide().is_none() => {
            Err(Error::input(format!("the blocks of {rule} do not fit a {space}"))
                .with_hint(Hint::OtherEdges))
        }
        Space::Torus(_) | Space::Band { wraps: true, .. }
            if rule.lattice().has_parity() && space.sides().iter().flatten().any(|side| side % 2 == 1) =>
        {
            let shapes = if rule.as_wide().is_some() {
                "triangles"
            } else {
                "blocks"
            };
            refuse(format!(
                "the {shapes} of {rule} only go round even sides, which a {space} does not have"
            ))
        }
        Space::Torus(size) if range > 1 && size.width.min(size.height) < 2 * range => {
            let problem = format!(
                "at range {range}, a torus is at least {} cells a side, not {size}",
                2 * range
            );
            Err(Error::input(problem).with_hint(Hint::LargerGrid))
        }
        Space::Band { .. } | Space::Joined(..) if rule.as_wide().is_some() => {
            let problem =
                format!("{rule} runs on a torus, within dead edges or on the plane, not on a {space}");
            Err(Error::input(problem).with_hint(Hint::OtherEdges))
        }
        Space::Band { across, .. } if across > WIDEST_BAND => refuse(format!(
            "a tube or a strip is at most {WIDEST_BAND} cells across, not {across}"
        )),
        Space::Joined(size, Join::Sphere) if size.width != size.height => {
            refuse(format!("a sphere is square, not {size}"))
        }
        Space::Joined(size, _) if size.width.max(size.height) > LONGEST_JOINED_SIDE => refuse(format!(
            "a shifted or twisted grid is at most {LONGEST_JOINED_SIDE} cells a side, not {size}"
        )),
        Space::Torus(_) | Space::Dead(_) | Space::Infinite | Space::Band { .. } | Space::Joined(..) => Ok(()),
    }
}
