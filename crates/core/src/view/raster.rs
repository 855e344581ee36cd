//! A picture of cells that the CPU draws, for a browser with no WebGPU. It has their plain colours, and no look.

use super::theme::{Colour, blend};
use super::{Camera, Palette};
use crate::engine::{Engine, anchor};
use crate::error::Result;
use crate::grid::Point;
use crate::rule::Lattice;

const LONGEST_SIDE: u32 = 4096;

pub struct Raster {
    /// It has one pixel for each square cell or block. Other shapes are drawn at their full size.
    pub camera: Camera,
    /// Row by row, with an alpha of 255.
    pub pixels: Vec<[u8; 4]>,
}

/// A lone glider shows at any zoom.
fn colour_of_block([first, second]: [u64; 2], cells: f32, palette: &Palette) -> Colour {
    let live = first as f32 + second as f32;
    if live == 0.0 {
        return palette.states[0];
    }
    let hue = blend(palette.hues, second as f32 / live);
    blend(
        [palette.states[0], hue],
        0.5 + 0.5 * (live / cells).min(1.0).sqrt(),
    )
}

impl Raster {
    /// All that `camera` sees.
    pub async fn of(engine: &mut dyn Engine, camera: &Camera, palette: &Palette) -> Result<Self> {
        let (space, shift) = (engine.space(), camera.zoom().shift());
        let is_square = camera.lattice() == Lattice::Squares;
        let camera = match is_square {
            true => camera.blocks_behind([0; 2], LONGEST_SIDE),
            false => *camera,
        };
        let [width, height] = camera.viewport.map(|side| side as i32);
        let seen = camera.cells_under([0, 0, width, height]);
        let visible = seen.grown(2).intersection(space.area()).unwrap_or_default();
        let draw = |colour_at: &dyn Fn(Point) -> Colour| {
            let step = |pixels: i32| i64::from(pixels).saturating_mul(1 << shift);
            let pixel = |x, y| {
                let cell = match is_square {
                    true => Point::new(
                        seen.left.saturating_add(step(x)),
                        seen.top.saturating_add(step(y)),
                    ),
                    false => camera.cell_at([x, y]),
                };
                let [red, green, blue] = if visible.contains(cell) {
                    colour_at(cell)
                } else {
                    palette.outside
                };
                [red, green, blue, 255]
            };
            (0..height)
                .flat_map(|y| (0..width).map(move |x| pixel(x, y)))
                .collect()
        };
        let pixels = if shift == 0 {
            let cells = engine.read_async(&[visible]).await?.remove(0);
            draw(&|cell| palette.states[usize::from(cells.get(cell))])
        } else {
            let counts = engine.counts_async(visible, shift).await?;
            let (blocks, anchor) = (counts.blocks(), anchor(space));
            let full = 2_f32.powi((2 * shift - counts.unit_bits()) as i32);
            draw(&|cell| {
                let column = ((cell.x - anchor.x) >> shift) - blocks.left;
                let row = ((cell.y - anchor.y) >> shift) - blocks.top;
                colour_of_block(
                    counts.counts()[(row * (blocks.right - blocks.left) + column) as usize],
                    full,
                    palette,
                )
            })
        };
        Ok(Self { camera, pixels })
    }

    /// Where its top left lies among the pixels of `camera`, and how many of those one of its own spans.
    pub fn place_in(&self, camera: &Camera) -> ([f64; 2], f64) {
        match self.camera.lattice() {
            Lattice::Squares => camera.place_of(&self.camera),
            Lattice::Hexagons | Lattice::Triangles | Lattice::Blocks => ([0.0; 2], 1.0),
        }
    }
}
