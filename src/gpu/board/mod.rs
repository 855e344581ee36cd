//! Cells on the GPU: tiles in two textures, which can be written, read, counted and drawn.
//!
//! A board does not step. Whoever changes its tiles marks them stale, and a survey brings the counts and
//! densities up to date.

mod fill;
mod map;
mod pool;
mod survey;
mod transfer;

use std::sync::atomic::{AtomicU64, Ordering};

pub use fill::Fill;
pub use map::{Key, TileMap, UsedPart};
pub use pool::{NO_TILE, Pool, Shape, tile_bytes};
pub use survey::{Change, Survey};

use super::Gpu;
use super::capacity::bytes_text;
use super::pacer::Pacer;
use super::recorder::Recorder;
use super::shader::Shader;
use crate::engine::PIECE;
use crate::error::{Error, ErrorKind, Result};
use crate::grid::{Point, Rect, Size, Space};
use crate::rule::Rule;
use crate::view::second_hue;

pub const TILE: Size = PIECE;

/// A tile is counted in this many blocks of rows.
pub const BLOCKS: usize = 8;

pub struct Board {
    pub(super) gpu: Gpu,
    rule: Rule,
    pub(super) map: TileMap,
    pub(super) pool: Pool,
    /// By tile, as of the last survey.
    populations: Vec<[u16; BLOCKS]>,
    population: u64,
    /// Under a group rule, the cells of each live state: in all, and block by block.
    by_state: Vec<u64>,
    blocks_by_state: Vec<u16>,
    /// By tile, one bit for each block that may have changed since; and the tiles that have any.
    stale_blocks: Vec<u8>,
    stale_tiles: Vec<u32>,
    /// Stamps that change with the cells and with the densities, and that no two boards share.
    pub(super) cells_version: u64,
    pub(super) densities_version: u64,
}

fn new_version() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed)
}

/// Two numbers below 65,536 in one word, as the shaders' `halves` takes them.
pub fn halves(low: i32, high: i32) -> u32 {
    low as u32 | (high as u32) << 16
}

impl Board {
    pub fn new(gpu: &Gpu, rule: Rule, space: Space) -> Result<Self> {
        Self::with_map(gpu, rule, TileMap::new(space))
    }

    pub(super) fn with_map(gpu: &Gpu, rule: Rule, map: TileMap) -> Result<Self> {
        let pool = match map.fixed_tiles() {
            Some(tiles) => Pool::fixed(gpu, rule.planes(), tiles)
                .ok_or_else(|| too_large(gpu, rule, &format!("a {}", map.space()), tiles))?,
            None => Pool::growing(gpu, rule.planes()).ok_or_else(|| too_large(gpu, rule, "a plane", 1))?,
        };
        gpu.check()?;
        let tiles = pool.capacity() as usize;
        let counted_states = if matches!(rule, Rule::Group(_)) { usize::from(rule.states()) - 1 } else { 0 };
        Ok(Self {
            gpu: gpu.clone(),
            rule,
            map,
            pool,
            populations: vec![[0; BLOCKS]; tiles],
            population: 0,
            by_state: vec![0; counted_states],
            blocks_by_state: vec![0; tiles * BLOCKS * counted_states],
            stale_blocks: vec![0; tiles],
            stale_tiles: Vec::new(),
            cells_version: new_version(),
            densities_version: new_version(),
        })
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn space(&self) -> Space {
        self.map.space()
    }

    /// The cell that zoomed-out pixels are counted from.
    pub fn anchor(&self) -> Point {
        self.map.corner(Key { x: 0, y: 0 })
    }

    /// Changes whenever a picture of the board could.
    pub fn version(&self) -> u64 {
        self.cells_version.max(self.densities_version)
    }

    /// The bytes of both textures.
    pub fn texture_bytes(&self) -> u64 {
        self.pool.texture_bytes()
    }

    /// As of the last survey.
    pub fn population(&self) -> u64 {
        self.population
    }

    /// Under a group rule, how many cells had each live state at the last survey.
    pub fn population_by_state(&self) -> &[u64] {
        &self.by_state
    }

    /// Takes another rule, if its cells are stored and counted in the same way.
    pub(super) fn adopt(&mut self, rule: Rule) -> bool {
        let storage = |rule: Rule| (rule.states(), second_hue(rule), std::mem::discriminant(&rule));
        let same = storage(rule) == storage(self.rule);
        self.rule = if same { rule } else { self.rule };
        same
    }

    /// A shader that is told how this board's cells are stored.
    pub(super) fn shader(&self, file: &'static str) -> Shader {
        Shader::new(file).with("PLANES", self.rule.planes()).with("SECOND_HUE", second_hue(self.rule))
    }

    /// The tile at `key`, made if the plane has none there yet.
    pub(super) fn claim(&mut self, key: Key) -> Result<u32> {
        if let Some(tile) = self.map.tile(key) {
            return Ok(tile);
        }
        if !self.space().area().contains(self.map.corner(key)) {
            return Err(Error::failed("the pattern has reached the limit of the plane's coordinates"));
        }
        self.reserve(u128::from(self.map.next_tile()) + 1)?;
        Ok(self.map.insert(key))
    }

    fn reserve(&mut self, tiles: u128) -> Result<()> {
        if tiles <= u128::from(self.pool.capacity()) {
            return Ok(());
        }
        let grown = self.pool.grow(tiles);
        self.populations.resize(self.pool.capacity() as usize, [0; BLOCKS]);
        self.blocks_by_state.resize(self.populations.len() * BLOCKS * self.by_state.len(), 0);
        self.stale_blocks.resize(self.pool.capacity() as usize, 0);
        grown.ok_or_else(|| {
            let held =
                bytes_text(u128::from(self.pool.capacity()) * u128::from(tile_bytes(self.rule.planes())));
            Error::new(ErrorKind::OutOfMemory, format!("out of memory: the pattern has outgrown {held}"))
        })
    }

    /// Whether the tile was dead at the last survey, and has not been touched since.
    fn is_empty(&self, tile: u32) -> bool {
        self.live_blocks(tile) == 0 && self.stale_blocks[tile as usize] == 0
    }

    /// Gives up a tile of the plane if it is empty. The caller knows that both textures agree on it.
    pub(super) fn release_if_empty(&mut self, tile: u32) {
        if self.is_empty(tile) {
            self.map.remove(tile);
        }
    }

    /// One bit for each block that had live cells at the last survey.
    pub(super) fn live_blocks(&self, tile: u32) -> u8 {
        let blocks = self.populations[tile as usize].iter().enumerate();
        blocks.map(|(block, &population)| u8::from(population != 0) << block).sum()
    }

    pub(super) fn mark_stale(&mut self, tile: u32, blocks: u8) {
        let stale = &mut self.stale_blocks[tile as usize];
        if *stale == 0 && blocks != 0 {
            self.stale_tiles.push(tile);
        }
        *stale |= blocks;
    }

    pub(super) fn is_stale(&self) -> bool {
        !self.stale_tiles.is_empty()
    }

    /// Notes that the front texture has been written.
    pub(super) fn touch(&mut self) {
        self.cells_version = new_version();
    }

    /// Makes the texture that was being written the one that is read and drawn.
    pub(super) fn flip(&mut self) {
        self.pool.flip();
        self.touch();
    }

    /// Surveys whatever is stale, and waits for it.
    pub fn count(&mut self) -> Result<()> {
        let (mut survey, mut pacer) = (Survey::new(self, false), Pacer::new(&self.gpu));
        while !survey.is_recorded() {
            let mut recorder: Recorder = pacer.recorder();
            survey.record(self, &mut recorder);
            pacer.submit(recorder);
            pacer.wait(None)?;
        }
        survey.finish(self).map(drop)
    }

    /// The tiles that had live cells at the last survey, in no order.
    pub fn live_areas(&self) -> impl Iterator<Item = Rect> + '_ {
        self.map
            .tiles()
            .filter(|&tile| self.live_blocks(tile) != 0)
            .map(|tile| self.map.area(self.map.key(tile)))
    }
}

/// The refusal for `what`, which needs `tiles`.
fn too_large(gpu: &Gpu, rule: Rule, what: &str, tiles: u128) -> Error {
    let memory = gpu.memory();
    let needed = bytes_text(tiles * u128::from(tile_bytes(rule.planes())));
    let (adapter, spare) = (&gpu.info().name, bytes_text(memory.into()));
    let way_out = match Gpu::largest_square(memory, rule.planes()) {
        largest if largest.cells() == 0 => "allow it more memory".to_owned(),
        largest => format!("the largest square that fits is {largest}"),
    };
    Error::input(format!("{what} of {rule} needs {needed}, and {adapter} has {spare} for it; {way_out}"))
}
