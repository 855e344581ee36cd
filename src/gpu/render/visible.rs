//! Tells the GPU which places of a board are in view, so that it can find their tiles by itself.

use std::ops::Range;

use dihedra_core::grid::Rect;

use crate::gpu::Board;
use crate::gpu::board::{Purpose, Resource, SlabKernel, Work};
use crate::gpu::layouts::common::WORKGROUP_LANES;
use crate::gpu::layouts::render::{SLOTS_BINDING, VIEW_BINDING, View};
use crate::gpu::recorder::Recorder;
use crate::gpu::resources::groups_for;

/// A rectangle of places, each 2^`key_shift` tiles across and down.
pub struct Places {
    pub first: [i64; 2],
    pub size: [u32; 2],
    key_shift: [u32; 2],
    /// The tiles that can be in it.
    tiles: Range<u32>,
}

impl Places {
    /// The places that cover `cells`.
    pub fn under(board: &Board, cells: Rect, key_shift: [u32; 2]) -> Self {
        let keys = board.map.key_range(cells);
        let tiles = match board.map.fixed_size() {
            Some([columns, _]) => (keys.top * columns) as u32..(keys.bottom * columns) as u32,
            None => 0..board.pool.capacity(),
        };
        let first = [keys.left >> key_shift[0], keys.top >> key_shift[1]];
        let last = [
            (keys.right - 1) >> key_shift[0],
            (keys.bottom - 1) >> key_shift[1],
        ];
        Self {
            first,
            size: [0, 1].map(|axis| (last[axis] + 1 - first[axis]) as u32),
            key_shift,
            tiles,
        }
    }

    /// The slabs that can have a tile in view, with those tiles.
    pub fn slabs<'a>(&'a self, board: &'a Board) -> impl Iterator<Item = (usize, Range<u32>)> + 'a {
        let slab_tiles = board.pool.shape.slab_tiles();
        let within = move |slab: usize| {
            let first = slab as u32 * slab_tiles;
            (
                slab,
                self.tiles.start.max(first)..self.tiles.end.min(first + slab_tiles),
            )
        };
        (0..board.pool.slabs.len())
            .map(within)
            .filter(|(_, tiles)| !tiles.is_empty())
    }

    /// Uploads a `View` that searches `tiles` for these places.
    pub fn view(&self, board: &Board, tiles: Range<u32>) -> wgpu::Buffer {
        let first_key = [0, 1].map(|axis| self.first[axis] << self.key_shift[axis]);
        let Self { key_shift, size, .. } = *self;
        let view = View {
            first_key: bytemuck::cast(first_key),
            first_tile: tiles.start,
            tiles: tiles.len() as u32,
            key_shift,
            size,
            padding: [0; 2],
        };
        board.gpu.upload("visible places", &[view])
    }

    /// A table of each place's slot plus one, row by row. It holds 0 where there is no tile.
    pub fn slots(&self, board: &Board, recorder: &mut Recorder) -> wgpu::Buffer {
        const MOST_TILES: u32 = 65_535 * WORKGROUP_LANES;
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::VERTEX;
        let slots = board.gpu.buffer(
            "visible slots",
            4 * u64::from(self.size[0] * self.size[1]).max(1),
            usage,
        );
        let kernel = SlabKernel::new(
            &board.gpu,
            board
                .shader("render/slots.wgsl")
                .with("PLANES", board.rule().planes()),
            &[Resource::Job, Resource::Records],
        );
        let job = board.job(0, Work::new(Purpose::Counting));
        for first in self.tiles.clone().step_by(MOST_TILES as usize) {
            let tiles = first..self.tiles.end.min(first + MOST_TILES);
            let bindings = board.bind(
                &kernel,
                0,
                &job,
                &[
                    (VIEW_BINDING, &self.view(board, tiles.clone())),
                    (SLOTS_BINDING, &slots),
                ],
            );
            recorder.dispatch(&kernel.pipeline, &bindings, [groups_for(tiles.len() as u32), 1]);
        }
        slots
    }
}
