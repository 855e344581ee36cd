//! Reads, writes, copies and compares many of an engine's cells, a few pieces at a time.

use std::fmt;
use std::sync::Arc;

use super::{BATCH, Engine, PIECE};
use crate::blocking::block_on;
use crate::error::Result;
use crate::grid::bytes::words_of;
use crate::grid::tree::Quadtree;
use crate::grid::{Cells, Patch, Point, Rect, Run};
use crate::memory;
use crate::pattern::CellSource;

/// Writes a stream of patches.
pub fn load(engine: &mut dyn Engine, patches: impl Iterator<Item = Result<Patch>>) -> Result<()> {
    block_on(load_async(engine, patches))
}

/// As [`load`], without blocking.
pub async fn load_async(engine: &mut dyn Engine, patches: impl Iterator<Item = Result<Patch>>) -> Result<()> {
    let mut patches = patches.peekable();
    while patches.peek().is_some() {
        engine
            .write_async(&patches.by_ref().take(BATCH).collect::<Result<Vec<_>>>()?)
            .await?;
    }
    Ok(())
}

/// Where the cell `at` is among the cells of `area`, row by row.
fn index_in(area: Rect, at: Point) -> usize {
    ((at.y - area.top) * (area.right - area.left) + (at.x - area.left)) as usize
}

/// The states of `area`, a byte each, row by row.
pub async fn read_states(engine: &mut dyn Engine, area: Rect) -> Result<Vec<u8>> {
    let mut states = vec![0; area.size().cells() as usize];
    let mut pieces = area.pieces(PIECE).peekable();
    while pieces.peek().is_some() {
        for patch in engine
            .read_async(&pieces.by_ref().take(BATCH).collect::<Vec<_>>())
            .await?
        {
            let piece = patch.area();
            for start in (piece.top..piece.bottom).map(|y| Point::new(piece.left, y)) {
                patch.read_row(
                    start,
                    &mut states[index_in(area, start)..][..piece.size().width as usize],
                );
            }
        }
    }
    Ok(states)
}

/// Replaces the cells of `area` with `states`, which are as [`read_states`] gives them.
pub async fn write_states(engine: &mut dyn Engine, area: Rect, states: &[u8]) -> Result<()> {
    let planes = engine.rule().planes();
    let patch = |piece: Rect| {
        let row =
            move |y| &states[index_in(area, Point::new(piece.left, y))..][..piece.size().width as usize];
        let words = (0..planes)
            .flat_map(|plane| (piece.top..piece.bottom).flat_map(move |y| words_of(row(y), plane)));
        Ok(Patch::from_words(piece, planes, words.collect()))
    };
    load_async(engine, area.pieces(PIECE).map(patch)).await
}

/// Copies the cells and the generation to an empty engine, which may have another rule or space. Returns how many
/// live cells were lost, because their place or their state does not exist there.
///
/// `progress` is told the share that is done, from 0 to 1, and stops the copy by returning an error.
pub fn copy_cells(
    from: &mut dyn Engine,
    to: &mut dyn Engine,
    progress: &mut dyn FnMut(f64) -> Result<()>,
) -> Result<u128> {
    block_on(copy_cells_async(from, to, progress))
}

/// As [`copy_cells`], without blocking.
pub async fn copy_cells_async(
    from: &mut dyn Engine,
    to: &mut dyn Engine,
    progress: impl FnMut(f64) -> Result<()>,
) -> Result<u128> {
    let old_rule = &from.rule().clone();
    let new_rule = &to.rule().clone();
    // Planes that the cells lack read as 0, so a rule with more states can take them as they are.
    let changes_states = old_rule != new_rule
        && (old_rule.states() > new_rule.states() || old_rule.conversion_to(new_rule).is_some());
    let converted = |state| old_rule.convert_state(state, new_rule);
    match from.tree(u64::MAX)? {
        Some(tree) if changes_states => to.load_tree_async(&tree.with_states(converted)?).await?,
        Some(tree) => to.load_tree_async(&tree).await?,
        None => {
            let convert = |patch: &mut Patch| {
                if changes_states {
                    *patch = patch.with_states(new_rule.planes(), converted);
                }
            };
            copy_pieces(from, to, convert, progress).await?;
        }
    }
    to.set_generation(from.generation());
    Ok(from.exact_population_async().await? - to.exact_population_async().await?)
}

/// Copies only the cells, piece by piece even from a tree. `convert` may change each piece on its way.
pub async fn copy_pieces(
    from: &mut dyn Engine,
    to: &mut dyn Engine,
    convert: impl Fn(&mut Patch),
    mut progress: impl FnMut(f64) -> Result<()>,
) -> Result<()> {
    let areas = from.occupied_in_async(to.space().area()).await?;
    for (index, batch) in areas.chunks(BATCH).enumerate() {
        progress((index * BATCH) as f64 / areas.len() as f64)?;
        let mut patches = from.read_async(batch).await?;
        patches.iter_mut().for_each(&convert);
        to.write_async(&patches).await?;
    }
    Ok(())
}

/// Gives `take` the live cells in reading order.
async fn for_each_run(engine: &mut dyn Engine, mut take: impl FnMut(Run) -> Result<()>) -> Result<()> {
    for_each_band(engine, |band| Patch::runs_across(band.iter(), &mut take)).await
}

/// As [`CellSource::for_each_band`].
async fn for_each_band(engine: &mut dyn Engine, mut take: impl FnMut(&[Patch]) -> Result<()>) -> Result<()> {
    let areas = engine.occupied_async().await?;
    let mut rest = areas.as_slice();
    while !rest.is_empty() {
        // A batch ends where a band of rows does.
        let last_top = rest[BATCH.min(rest.len()) - 1].top;
        let (batch, later) = rest.split_at(rest.partition_point(|area| area.top <= last_top));
        for band in engine
            .read_async(batch)
            .await?
            .chunk_by(|a, b| a.area().top == b.area().top)
        {
            take(band)?;
        }
        rest = later;
    }
    Ok(())
}

/// An engine's cells, as the file writers take them.
pub struct Contents<'a>(pub &'a mut dyn Engine);

impl CellSource for Contents<'_> {
    fn bounds(&mut self) -> Result<Option<Rect>> {
        self.0.bounds()
    }

    fn for_each_run(&mut self, take: &mut dyn FnMut(Run) -> Result<()>) -> Result<()> {
        block_on(for_each_run(self.0, take))
    }

    fn for_each_band(&mut self, take: &mut dyn FnMut(&[Patch]) -> Result<()>) -> Result<bool> {
        block_on(for_each_band(self.0, take)).map(|()| true)
    }

    fn for_each_patch(&mut self, take: &mut dyn FnMut(&Patch) -> Result<()>) -> Result<()> {
        for batch in self.0.occupied()?.chunks(BATCH) {
            self.0.read(batch)?.iter().try_for_each(&mut *take)?;
        }
        Ok(())
    }

    fn tree(&mut self) -> Result<Option<Arc<Quadtree>>> {
        self.0.tree(memory::available())
    }
}

/// A copy of all the live cells, which [`load`] can put back.
pub fn patches(engine: &mut dyn Engine) -> Result<Vec<Patch>> {
    let areas = engine.occupied()?;
    engine.read(&areas)
}

/// All the live cells at once; for grids of modest size.
pub fn cells(engine: &mut dyn Engine) -> Result<Cells> {
    block_on(cells_async(engine))
}

/// As [`cells`], without blocking.
pub async fn cells_async(engine: &mut dyn Engine) -> Result<Cells> {
    let mut cells = Cells::default();
    let push = |run| {
        cells.push(run);
        Ok(())
    };
    for_each_run(engine, push).await?;
    Ok(cells)
}

/// The pieces that any of `occupied` touches, cut from the corner of `within` so that every engine gets the same.
fn common_pieces(within: Rect, occupied: impl IntoIterator<Item = Rect>) -> Vec<Rect> {
    let pieces = occupied
        .into_iter()
        .flat_map(|area| area.pieces_from(within.corner(), PIECE));
    let mut pieces: Vec<Rect> = pieces.collect();
    pieces.sort_unstable_by_key(|piece| (piece.top, piece.left));
    pieces.dedup();
    pieces
}

/// A CRC of every live cell's place and state, the same on every engine.
pub fn checksum(engine: &mut dyn Engine) -> Result<u32> {
    let mut hasher = crc32fast::Hasher::new();
    for batch in common_pieces(engine.space().area(), engine.occupied()?).chunks(BATCH) {
        for patch in engine.read(batch)?.iter().filter(|patch| !patch.is_dead()) {
            hasher.update(bytemuck::cast_slice(&[patch.area().left, patch.area().top]));
            hasher.update(bytemuck::cast_slice(patch.words()));
        }
    }
    Ok(hasher.finalize())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difference {
    pub at: Point,
    pub found: u8,
    pub expected: u8,
}

impl Difference {
    /// The first cell in reading order where two patches of one area disagree.
    pub fn between(found: &Patch, expected: &Patch) -> Option<Self> {
        if found == expected {
            return None;
        }
        let compared = |at| Self {
            at,
            found: found.get(at),
            expected: expected.get(at),
        };
        found
            .area()
            .points()
            .map(compared)
            .find(|cell| cell.found != cell.expected)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { at, found, expected } = self;
        write!(
            f,
            "cell ({}, {}) is {found} where the reference has {expected}",
            at.x, at.y
        )
    }
}

/// The first cell in reading order where two engines on one space disagree.
pub fn first_difference(found: &mut dyn Engine, expected: &mut dyn Engine) -> Result<Option<Difference>> {
    block_on(first_difference_async(found, expected))
}

/// As [`first_difference`], without blocking.
pub async fn first_difference_async(
    found: &mut dyn Engine,
    expected: &mut dyn Engine,
) -> Result<Option<Difference>> {
    let occupied = [found.occupied_async().await?, expected.occupied_async().await?].concat();
    let mut differences = Vec::new();
    for batch in common_pieces(found.space().area(), occupied).chunks(BATCH) {
        let pairs = found
            .read_async(batch)
            .await?
            .into_iter()
            .zip(expected.read_async(batch).await?);
        differences.extend(pairs.filter_map(|(found, expected)| Difference::between(&found, &expected)));
    }
    Ok(differences
        .into_iter()
        .min_by_key(|difference| (difference.at.y, difference.at.x)))
}
