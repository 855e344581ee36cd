//! Counts the live cells of each hue under each pixel, for a zoomed-out frame. A pixel is 2^`shift` cells a
//! side.

use dihedra_core::engine::BlockCounts;
use dihedra_core::error::Result;
use dihedra_core::grid::Rect;
use dihedra_core::view::{Camera, PixelRect};

use super::visible::Places;
use crate::gpu::board::{Purpose, Resource, SlabKernel, Work};
use crate::gpu::layouts::render::{COUNTS_BINDING, PICTURE_BINDING, Picture, SLOTS_BINDING, VIEW_BINDING};
use crate::gpu::readback::Readback;
use crate::gpu::recorder::Recorder;
use crate::gpu::resources::groups_for;
use crate::gpu::tile::TILE;
use crate::gpu::{Board, Gpu};

/// From this shift on, a pixel covers whole 32x32 squares, so it can be summed from the survey's densities.
const DENSITIES_FROM: u32 = 5;
/// From this shift on, a pixel covers whole tiles, and each of its two counts needs a full word.
const WIDE_FROM: u32 = 8;

pub struct Counts {
    buffer: wgpu::Buffer,
    version: u64,
    shift: u32,
    /// The low bits that each count has lost, rounding up, so that it fits a word.
    dropped_bits: u32,
    /// In pixels from the board's anchor.
    corner: [i128; 2],
    size: [i32; 2],
}

/// By how many bits the count of a full pixel could pass 2^30.
fn excess_bits(shift: u32) -> u32 {
    2 * shift.saturating_sub(15)
}

fn new_buffer(gpu: &Gpu, bytes: u64) -> Result<wgpu::Buffer> {
    gpu.allocate_picture(|| gpu.work_buffer("pixel counts", bytes))
}

impl Board {
    /// The counts that a zoomed-out frame of `area` is drawn from, read back. The board must be counted first.
    pub async fn counts(&self, area: Rect, shift: u32) -> Result<BlockCounts> {
        let mut result = BlockCounts::new(self.rule(), self.space(), area, shift);
        let bytes = result.counts().len() as u64 * if shift >= WIDE_FROM { 8 } else { 4 };
        if bytes == 0 {
            return Ok(result);
        }
        let fits_a_word = u32::try_from(self.report.population).is_ok();
        let dropped_bits = if fits_a_word {
            0
        } else {
            excess_bits(shift).min(TILE.cells().ilog2())
        };
        let counts = Counts::of_blocks(new_buffer(&self.gpu, bytes)?, &result, dropped_bits);
        let mut recorder = Recorder::new(&self.gpu, "count blocks");
        counts.record(self, result.cells(), &mut recorder);
        let readback = Readback::of(&counts.buffer, &mut recorder);
        recorder.finish().await?;
        readback.read(|words: &[u32]| {
            for (index, count) in result.counts_mut().iter_mut().enumerate() {
                let hues = match counts.is_wide() {
                    true => [words[2 * index], words[2 * index + 1]],
                    false => [words[index] & 0xffff, words[index] >> 16],
                };
                *count = hues.map(|hue| u64::from(hue) << dropped_bits);
            }
        })?;
        Ok(result)
    }
}

impl Counts {
    fn of_blocks(buffer: wgpu::Buffer, counts: &BlockCounts, dropped_bits: u32) -> Self {
        let blocks = counts.blocks();
        Self {
            buffer,
            version: 0,
            shift: counts.shift(),
            dropped_bits,
            corner: [blocks.left, blocks.top].map(i128::from),
            size: [blocks.right - blocks.left, blocks.bottom - blocks.top].map(|side| side as i32),
        }
    }

    /// Counts that an engine made, packed as the shader packs its own.
    pub fn uploaded(gpu: &Gpu, counts: &BlockCounts) -> Result<Self> {
        let dropped_bits = excess_bits(counts.shift());
        let pixels = counts.counts().iter();
        let words: Vec<u32> = match counts.shift() >= WIDE_FROM {
            true => pixels
                .flatten()
                .map(|&hue| (u128::from(hue) << counts.unit_bits()).div_ceil(1 << dropped_bits) as u32)
                .collect(),
            false => pixels
                .map(|&[first, second]| (first | second << 16) as u32)
                .collect(),
        };
        let buffer = new_buffer(gpu, size_of_val(&*words) as u64)?;
        gpu.write_buffer(&buffer, 0, bytemuck::cast_slice(&words));
        Ok(Self::of_blocks(buffer, counts, dropped_bits))
    }

    /// Counts for `pixels`. The `last` counts are reused if they are up to date and cover that area.
    pub fn refreshed(
        last: Option<Self>,
        board: &Board,
        camera: &Camera,
        pixels: PixelRect,
        shift: u32,
        recorder: &mut Recorder,
    ) -> Result<Self> {
        let version = if shift >= DENSITIES_FROM {
            board.densities_version
        } else {
            board.cells_version
        };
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
                return Ok(last);
            }
            Some(last) if last.buffer.size() >= bytes => last.buffer,
            _ => new_buffer(&board.gpu, bytes)?,
        };
        recorder.encoder().clear_buffer(&buffer, 0, Some(bytes));
        let counts = Self {
            buffer,
            version,
            shift,
            dropped_bits: excess_bits(shift).min(TILE.cells().ilog2()),
            corner,
            size,
        };
        counts.record(board, camera.cells_under(pixels), recorder);
        Ok(counts)
    }

    fn record(&self, board: &Board, cells: Rect, recorder: &mut Recorder) {
        let gpu = &board.gpu;
        let from_densities = self.shift >= DENSITIES_FROM;
        // A place is a tile, or all the tiles under one pixel.
        let tile_bits = [TILE.width.ilog2(), TILE.height.ilog2()];
        let places = Places::under(
            board,
            cells,
            tile_bits.map(|bits| self.shift.saturating_sub(bits)),
        );
        let pixel_bits = tile_bits.map(|bits| bits.saturating_sub(self.shift));
        let first_corner = [0, 1]
            .map(|axis| ((i128::from(places.first[axis]) << pixel_bits[axis]) - self.corner[axis]) as i32);
        let picture = gpu.upload(
            "layout of pixel counts",
            &[Picture {
                size: self.size,
                first_corner,
                shift: self.shift,
                dropped_bits: self.dropped_bits,
            }],
        );

        let kernel = match from_densities {
            true => {
                let shader = board
                    .shader("render/count.wgsl")
                    .with("DENSITIES", true)
                    .with("WIDE", self.is_wide());
                SlabKernel::new(
                    gpu,
                    shader,
                    &[Resource::Job, Resource::Records, Resource::DrawnDensities],
                )
            }
            false => {
                let shader = board.cell_shader("render/count.wgsl").with("SHIFT", self.shift);
                SlabKernel::new(gpu, shader, &[Resource::Job, Resource::Front])
            }
        };
        let slots = (!from_densities).then(|| places.slots(board, recorder));
        for (slab, tiles) in places.slabs(board) {
            let (across, down) = if from_densities {
                (tiles.len() as u32, 1)
            } else {
                (places.size[0], places.size[1])
            };
            let view = places.view(board, tiles);
            let mut buffers = vec![
                (VIEW_BINDING, &view),
                (PICTURE_BINDING, &picture),
                (COUNTS_BINDING, &self.buffer),
            ];
            buffers.extend(slots.as_ref().map(|slots| (SLOTS_BINDING, slots)));
            let bindings = board.bind(
                &kernel,
                slab,
                &board.job(slab, Work::new(Purpose::Counting)),
                &buffers,
            );
            recorder.dispatch(
                &kernel.pipeline,
                &bindings,
                [groups_for(across << pixel_bits[1]), down],
            );
        }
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

    pub fn share_per_count(&self) -> f32 {
        2_f32.powi(self.dropped_bits as i32 - 2 * self.shift as i32)
    }
}
