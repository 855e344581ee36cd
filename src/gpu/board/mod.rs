//! Cells on the GPU: tiles in two textures, which can be written, read, counted and drawn.
//!
//! The kernels that step a board are in [`super::step`]. The bookkeeping for each tile is on the GPU too, so
//! the host's work for a round or a frame does not grow with the grid.

mod bounds;
mod copy;
mod directory;
mod fill;
mod job;
mod kernels;
mod map;
mod plan;
mod pool;
mod samples;
mod seams;
mod slab_kernel;
mod survey;
mod tables;
mod transfer;

use std::sync::atomic::{AtomicU64, Ordering};

pub use copy::CellsOnGpu;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Edges, Point, Space};
use dihedra_core::memory::bytes_text;
use dihedra_core::rule::Rule;
pub use fill::Fill;
pub use job::TALLEST_STACK;
pub use map::{Key, TileMap, UsedPart};
pub use pool::Pool;
pub use samples::MOST_SAMPLES;
pub use seams::SeamMethod;
use seams::Seams;
use slab_kernel::DispatchCache;
pub use slab_kernel::{SlabKernel, Workgroups};
pub use survey::Survey;
pub use tables::Report;
use tables::Tables;

use super::Gpu;
pub use super::layouts::board::{Counters, Plan, Purpose, Resource, Stall, Work};
use super::shader::Shader;
use super::step::Gates;
use super::tile::{BAND_ROWS, tile_bytes};

pub struct Board {
    pub(super) gpu: Gpu,
    rule: Rule,
    pub(super) map: TileMap,
    pub(super) pool: Pool,
    tables: Tables,
    seams: Option<Seams>,
    /// One submission's samples, once a series has asked for any.
    samples: Option<wgpu::Buffer>,
    pub(super) directory: Directory,
    dispatch_cache: DispatchCache,
    /// Whether surveys also count each state of a group rule.
    counts_states: bool,
    /// Whether a survey has been recorded since the cells last changed.
    pub(super) is_counted: bool,
    /// The counters from the last complete survey.
    pub(super) report: Report,
    /// These change whenever the cells or the densities do. No two boards share a value, so the renderer can
    /// cache by them.
    pub(super) cells_version: u64,
    pub(super) densities_version: u64,
}

/// The state of the plane's tile allocation, which [`directory`] manages.
#[derive(Default)]
pub struct Directory {
    /// Whether the GPU may have claimed or freed tiles since the host last fetched the map.
    is_map_stale: bool,
    wants_rebuild: bool,
    /// How many rebuilds have been recorded.
    pub rebuilds: u64,
    /// Whether the pool could not grow when last asked.
    is_exhausted: bool,
}

/// A number that is higher than all that it gave before.
pub fn new_version() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed)
}

/// The words that a block needs for its counts of each live state, at two counts a word. Only group rules
/// have such counts.
fn state_pairs(rule: &Rule) -> u32 {
    if rule.as_group().is_some() {
        u32::from(rule.states()) / 2
    } else {
        0
    }
}

/// The body of `has_first_hue` in `common/hues.wgsl`.
fn first_hue_circuit(rule: &Rule) -> String {
    let (mut gates, first_hue) = (Gates::new(), rule.first_hue());
    let planes = gates.inputs("texels", rule.planes().into());
    let has_it = |state: u16| first_hue.unbounded_shr(state.max(1).into()) & 1 == 1;
    let output = gates.look_up(&planes, &(0..rule.states()).map(has_it).collect::<Vec<_>>());
    gates.wgsl(&[output], "vec4<u32>").0
}

impl Board {
    pub async fn new(gpu: &Gpu, rule: &Rule, space: Space) -> Result<Self> {
        Self::with_map(gpu, rule, TileMap::new(space)).await
    }

    pub(super) async fn with_map(gpu: &Gpu, rule: &Rule, map: TileMap) -> Result<Self> {
        let needed = map.fixed_tiles().unwrap_or(1);
        let is_plane = map.fixed_tiles().is_none();
        let allocate = async {
            let tiles = u32::try_from(needed).ok()?;
            let mut pool = Pool::new(
                gpu,
                rule.planes(),
                state_pairs(rule),
                (!is_plane).then_some(tiles),
            );
            (tiles <= pool.most_tiles.min(Tables::most_tiles(gpu, is_plane))).then_some(())?;
            let tables = Tables::new(gpu, tiles, is_plane, state_pairs(rule)).await?;
            let seams = match SeamMethod::of(map.space()) {
                Some(method) => Some(Seams::new(gpu, &map, method, rule.planes()).await?),
                None => None,
            };
            pool.grow_to(tiles).await.map(|()| (pool, tables, seams))
        };
        let what = if map.space() == Space::Infinite {
            "a plane".to_owned()
        } else {
            format!("a {}", map.space())
        };
        let Some((pool, tables, seams)) = allocate.await else {
            return Err(too_large(gpu, rule, &what, needed).await);
        };
        gpu.check_async().await?;
        log::debug!(
            "made {what} of {rule}: {} tiles in {} slabs",
            pool.capacity(),
            pool.slabs.len()
        );
        Ok(Self {
            gpu: gpu.clone(),
            rule: rule.clone(),
            map,
            pool,
            tables,
            seams,
            samples: None,
            directory: Directory::default(),
            dispatch_cache: DispatchCache::default(),
            counts_states: false,
            is_counted: true,
            report: Report::default(),
            cells_version: new_version(),
            densities_version: new_version(),
        })
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    pub fn space(&self) -> Space {
        self.map.space()
    }

    /// The rule as it runs in this space.
    pub(super) fn stepped_rule(&self) -> Rule {
        self.rule.within(self.space().edges())
    }

    /// Whether tiles come and go, as they also do in a tube or a strip.
    pub(super) fn is_plane(&self) -> bool {
        self.space().size().is_none()
    }

    /// Whether the plan can tell where nothing will change. It follows no change across a seam.
    pub(super) fn can_skip_settled(&self) -> bool {
        !self.stepped_rule().is_born_from_nothing() && self.seams.is_none()
    }

    fn state_pairs(&self) -> u32 {
        state_pairs(&self.rule)
    }

    /// The cell that zoomed-out pixels are counted from.
    pub fn anchor(&self) -> Point {
        self.map.corner(Key { x: 0, y: 0 })
    }

    /// Refuses a pattern for the plane whose live cells lie in more tiles than can fit. A grid has its tiles already.
    pub async fn check_room(&self, tiles: u128) -> Result<()> {
        let most = self.pool.most_tiles.min(Tables::most_tiles(&self.gpu, true));
        match self.is_plane() && tiles > most.into() {
            true => Err(too_large(&self.gpu, &self.rule, "this pattern", tiles).await),
            false => Ok(()),
        }
    }

    /// Changes whenever a picture of the board could.
    pub fn version(&self) -> u64 {
        self.cells_version.max(self.densities_version)
    }

    /// The bytes of both textures.
    pub fn texture_bytes(&self) -> u64 {
        self.pool.texture_bytes()
    }

    /// The tiles that had live cells at the last survey.
    pub fn live_tiles(&self) -> usize {
        self.report.counters.live_tiles as usize
    }

    /// How many cells had each live state at the last survey, for a group rule that is being watched.
    pub fn population_by_state(&self) -> &[u64] {
        &self.report.by_state
    }

    /// Whether the cells of another rule are stored and counted in the same way.
    pub(super) fn can_change_to(&self, rule: &Rule) -> bool {
        let storage = |rule: &Rule| (rule.states(), rule.first_hue(), std::mem::discriminant(rule));
        storage(rule) == storage(&self.rule)
    }

    pub(super) fn set_rule(&mut self, rule: &Rule) {
        self.rule = rule.clone();
    }

    /// The number of bands in all tiles, if the grid is bounded.
    pub(super) fn all_bands(&self) -> Option<u64> {
        let [columns, _] = self.map.fixed_size()?;
        let size = self.space().size()?;
        Some(columns as u64 * size.height.div_ceil(BAND_ROWS.into()))
    }

    /// A shader that is told how this board numbers its tiles, but not how it stores cells.
    pub(super) fn shader(&self, file: &'static str) -> Shader {
        with_lattice(Shader::new(file), self.space().edges())
    }

    /// A shader that is told how this board's cells are stored.
    pub(super) fn cell_shader(&self, file: &'static str) -> Shader {
        Shader::new(file)
            .with("PLANES", self.rule.planes())
            .with("HAS_FIRST_HUE", first_hue_circuit(&self.rule))
    }

    /// Notes that the front texture has been written.
    pub(super) fn note_writing(&mut self) {
        self.cells_version = new_version();
        self.is_counted = false;
    }

    /// Swaps the front and back textures.
    pub(super) fn flip(&mut self) {
        self.set_front(self.pool.front ^ 1);
    }

    pub(super) fn set_front(&mut self, front: usize) {
        self.pool.front = front;
        self.note_writing();
    }
}

/// Sets the flags of `board/lattice.wgsl`.
pub fn with_lattice(shader: Shader, edges: Edges) -> Shader {
    shader
        .with("PLANE", !edges.is_bounded())
        .with("ENDLESS", edges == Edges::Infinite)
        .with("BAND", matches!(edges, Edges::Tube(_) | Edges::Strip(_)))
}

/// The error for `what`, whose `tiles` do not fit in memory.
async fn too_large(gpu: &Gpu, rule: &Rule, what: &str, tiles: u128) -> Error {
    let most_tiles = Pool::new(gpu, rule.planes(), 0, None)
        .most_tiles
        .min(Tables::most_tiles(gpu, false));
    let memory = gpu
        .memory_async()
        .await
        .min((u64::from(most_tiles) + 1) * tile_bytes(rule.planes()) - 1);
    let needed = bytes_text(tiles * u128::from(tile_bytes(rule.planes())));
    let adapter = &gpu.info().name;
    let spare = bytes_text(memory.into());
    let advice = match Gpu::largest_square(memory, rule.planes()) {
        largest if largest.cells() == 0 => "allow it more memory".to_owned(),
        largest => format!("the largest square that fits is {largest}"),
    };
    Error::input(format!(
        "{what} of {rule} needs {needed}, and {adapter} has {spare} for it; {advice}"
    ))
}
