//! The device, the textures, the kernels, and the render pass into any texture view.
//!
//! ```text
//! GridEngine ── plans strips, steps ──▶ Board (tiles in two textures) ◀── draws ── Renderer
//! RingEngine ── keeps its rows on ────▶ Board
//! Colonies: thousands of soups for the search, in small tiles of their own
//! NaiveEngine: the baseline, with textures of its own
//! ```

mod board;
mod capacity;
mod colonies;
mod device;
mod naive;
mod pacer;
mod recorder;
mod render;
mod ring;
mod shader;
mod soup;
mod step;
mod sweep;

pub use board::Board;
pub use capacity::{Capacity, bytes_text, spare_system_memory};
pub use colonies::Colonies;
pub use device::{Gpu, is_handled_poll_panic};
pub use naive::NaiveEngine;
pub use pacer::Pace;
pub use render::{Canvas, Layer, Renderer, Target};
pub use ring::{RingEngine, page_rows};
pub use step::{GridEngine, Tuning, Variant, cayley_table};
