//! The picture that a zoomed-out frame is shaded from: the live cells under each pixel, by hue.

use bytemuck::{Pod, Zeroable};

use crate::gpu::Board;
use crate::gpu::board::{Key, TILE};
use crate::gpu::recorder::Recorder;
use crate::view::{Camera, PixelRect};

/// From this shift, a pixel is whole squares of the survey's densities.
const DENSITIES_FROM: u32 = 5;
/// From this shift, a pixel is whole tiles, and its counts need a word each.
const WIDE_FROM: u32 = 8;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Placement {
    corner: [i32; 2],
    tile: u32,
    padding: u32,
}

pub struct Counts {
    buffer: wgpu::Buffer,
    version: u64,
    shift: u32,
    /// In pixels from the board's anchor.
    corner: [i128; 2],
    size: [i32; 2],
}

impl Counts {
    /// A picture that covers `pixels`: the `last` one if it still does, so that only a change costs time.
    pub fn refreshed(
        last: Option<Self>,
        board: &Board,
        camera: &Camera,
        pixels: PixelRect,
        shift: u32,
        recorder: &mut Recorder,
    ) -> Self {
        let version = if shift >= DENSITIES_FROM { board.densities_version } else { board.cells_version };
        let corner = [0, 1].map(|axis| camera.corner()[axis] + i128::from(pixels[axis]));
        let size = [0, 1].map(|axis| pixels[axis + 2] - pixels[axis]);
        let covers = |last: &Self, axis: usize| {
            (0..=i128::from(last.size[axis] - size[axis])).contains(&(corner[axis] - last.corner[axis]))
        };
        let bytes = size[0] as u64 * size[1] as u64 * if shift >= WIDE_FROM { 8 } else { 4 };
        let buffer = match last {
            Some(last)
                if (last.version, last.shift) == (version, shift) && covers(&last, 0) && covers(&last, 1) =>
            {
                return last;
            }
            Some(last) if last.buffer.size() >= bytes => last.buffer,
            _ => board.gpu.work_buffer(bytes),
        };
        recorder.encoder().clear_buffer(&buffer, 0, Some(bytes));
        let counts = Self { buffer, version, shift, corner, size };
        counts.record(board, &board.map.tiles_touching(camera.cells_under(pixels)), recorder);
        counts
    }

    fn record(&self, board: &Board, tiles: &[(u32, Key)], recorder: &mut Recorder) {
        let (gpu, pool, from_densities) = (&board.gpu, &board.pool, self.shift >= DENSITIES_FROM);
        let shader =
            board.shader("render/count.wgsl").with("DENSITIES", from_densities).with("WIDE", self.is_wide());
        let pipeline = gpu.pipeline(if from_densities { shader } else { shader.with("SHIFT", self.shift) });
        let picture =
            gpu.upload(&[self.size[0] as u32, self.size[1] as u32, self.shift, self.dropped_bits()]);
        let placement = |&(tile, key): &(u32, Key)| Placement {
            corner: [(key.x, TILE.width, 0), (key.y, TILE.height, 1)].map(|(key, side, axis)| {
                (i128::from((key * side as i64) >> self.shift) - self.corner[axis]) as i32
            }),
            tile: if from_densities { pool.locate(tile).1 } else { pool.slot(tile) },
            padding: 0,
        };
        let lines = (TILE.height >> self.shift.min(WIDE_FROM)) as usize;
        for (slab, tiles) in pool.by_slab(tiles, |&(tile, _)| tile) {
            for tiles in tiles.chunks(65_535 * 64 / lines) {
                let placements = gpu.upload(&tiles.iter().map(placement).collect::<Vec<_>>());
                let resources = [
                    placements.as_entire_binding(),
                    picture.as_entire_binding(),
                    self.buffer.as_entire_binding(),
                    if from_densities { pool.densities(slab) } else { pool.front(slab) },
                ];
                recorder.run(&pipeline, &resources, (tiles.len() * lines).div_ceil(64) as u32);
            }
        }
    }

    /// A pixel of more than 2^15 cells a side could overflow its counts.
    fn dropped_bits(&self) -> u32 {
        (2 * self.shift.saturating_sub(15)).min(15)
    }

    pub fn is_wide(&self) -> bool {
        self.shift >= WIDE_FROM
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    pub fn width(&self) -> u32 {
        self.size[0] as u32
    }

    pub fn corner_in(&self, camera: &Camera) -> [i32; 2] {
        [0, 1].map(|axis| (self.corner[axis] - camera.corner()[axis]) as i32)
    }

    pub fn share_a_count(&self) -> f32 {
        2_f32.powi(self.dropped_bits() as i32 - 2 * self.shift as i32)
    }
}
