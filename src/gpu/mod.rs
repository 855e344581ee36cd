//! The device, the textures, the kernels, and the render pass into any texture view. `docs/kernels.md`
//! explains the words used here: tile, slab, band, strip, lane, halo, pass, round and survey.
//!
//! ```text
//! GridEngine ── runs rounds on ───────▶ Board (tiles in two textures) ◀── draws ── Renderer
//! RingEngine ── keeps its rows on ────▶ Board
//! SoupBatch: thousands of soups for the search, made, stepped and counted without the host
//! GpuBoards: many small boards in buffers, each under its own rule; a RuleWall shows some side by side
//! NaiveEngine: the baseline, with textures of its own
//! ```

mod adapters;
mod allocation;
pub(crate) mod batch;
mod board;
#[cfg(target_family = "wasm")]
mod browser;
mod capacity;
mod chunked_dispatch;
mod device;
mod layouts;
mod lookup;
mod memory;
mod naive;
mod pacer;
mod pass_counter;
mod profile;
mod readback;
mod recorder;
mod render;
mod resources;
mod ring;
#[cfg(any(test, feature = "sabotage"))]
mod sabotage;
mod shader;
mod soup;
pub(crate) mod soup_batch;
mod step;
mod stopwatch;
#[cfg(test)]
mod tests;
mod tile;
mod waiting;
mod wall;

pub use adapters::AdapterReport;
pub use board::{Board, CellsOnGpu, new_version};
pub use capacity::Capacity;
pub use device::Gpu;
pub use naive::NaiveEngine;
pub use pacer::Pace;
pub use profile::Profile;
pub use render::{Canvas, Drawing, Layer, LookPass, Passage, Picture, Renderer, Target};
pub use ring::{RingEngine, page_rows};
pub use step::{GateSet, GridEngine, Kernel, KernelChoice, PassFigures, Trial, Trials, Tuning, Variant};
pub use waiting::is_handled_poll_panic;
pub use wall::RuleWall;
