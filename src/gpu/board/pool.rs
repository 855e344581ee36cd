//! The textures that hold tiles. A slab is one allocation for each side of the ping-pong, and a pool has
//! as many slabs as it needs.

use wgpu::BindingResource;

use super::{BLOCKS, TILE};
use crate::gpu::Gpu;
use crate::gpu::recorder::{Recorder, texels_at};

pub const NO_TILE: u32 = u32::MAX;

const ROWS: u32 = TILE.height as u32;
const PLANE_BYTES: u64 = TILE.width * TILE.height / 8;
const DENSITY_BYTES: u64 = 16 * BLOCKS as u64;

/// A growing slab is copied, so on the plane they stay small enough for that to pass unnoticed.
const GROWING_TEXTURE_BYTES: u64 = 256 << 20;

/// All that a tile costs: both textures, its densities twice, and the lists that name it.
pub fn tile_bytes(planes: u8) -> u64 {
    2 * PLANE_BYTES * u64::from(planes) + 2 * DENSITY_BYTES + 512
}

/// How the tiles of a slab are laid out: across, then down, then through the layers.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub columns: u32,
    pub rows: u32,
    planes: u32,
}

impl Shape {
    /// The shape that wastes least on `tiles`.
    pub fn fitting(gpu: &Gpu, planes: u8, tiles: u32) -> Self {
        let columns = gpu.capacity.columns.min(tiles);
        let layers = tiles.div_ceil(columns * gpu.capacity.rows);
        Self { columns, rows: tiles.div_ceil(columns * layers), planes: planes.into() }
    }

    /// The most tiles in one texture of at most `bytes`, with layers `rows` tiles high.
    pub fn most_tiles(gpu: &Gpu, planes: u8, rows: u32, bytes: u64) -> u32 {
        let by_layers = gpu.capacity.columns * rows * (gpu.capacity.layers / u32::from(planes)).max(1);
        let by_bytes = bytes.min(gpu.capacity.texture_bytes) / (PLANE_BYTES * u64::from(planes));
        by_layers.min(by_bytes.max(1) as u32)
    }

    /// Column, row of tiles and first layer.
    fn place(self, index: u32) -> [u32; 3] {
        let row = index / self.columns;
        [index % self.columns, row % self.rows, row / self.rows * self.planes]
    }

    /// The place as the shaders take it.
    pub fn slot(self, index: u32) -> u32 {
        let [column, row, layer] = self.place(index);
        column | row << 8 | layer << 16
    }

    pub fn texels(self, texture: &wgpu::Texture, index: u32) -> wgpu::TexelCopyTextureInfo<'_> {
        let [column, row, layer] = self.place(index);
        texels_at(texture, column, row * ROWS, layer)
    }

    /// The extent of `tiles` side by side.
    pub fn row_of(self, tiles: u32) -> wgpu::Extent3d {
        wgpu::Extent3d { width: tiles, height: ROWS, depth_or_array_layers: self.planes }
    }

    pub fn texture(self, gpu: &Gpu, tiles: u32) -> wgpu::Texture {
        let rows = tiles.div_ceil(self.columns);
        let size = wgpu::Extent3d {
            width: self.columns,
            height: rows.min(self.rows) * ROWS,
            depth_or_array_layers: rows.div_ceil(self.rows) * self.planes,
        };
        gpu.storage_texture(wgpu::TextureFormat::Rgba32Uint, size)
    }

    pub fn view(texture: &wgpu::Texture) -> wgpu::TextureView {
        let dimension = Some(wgpu::TextureViewDimension::D2Array);
        texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
    }
}

struct Slab {
    tiles: u32,
    textures: [wgpu::Texture; 2],
    views: [wgpu::TextureView; 2],
    /// The live cells in each 32x32 square: as drawn, and as a survey under way has them.
    densities: [wgpu::Buffer; 2],
}

pub struct Pool {
    gpu: Gpu,
    pub shape: Shape,
    pub tiles_a_slab: u32,
    /// The most tiles that memory allows, where that is known.
    most_tiles: u128,
    slabs: Vec<Slab>,
    front: usize,
}

impl Pool {
    fn empty(gpu: &Gpu, shape: Shape, tiles_a_slab: u32) -> Self {
        let by_memory = gpu.known_memory().unwrap_or(u64::MAX) / tile_bytes(shape.planes as u8);
        let most_tiles = by_memory.min(u64::from(u32::MAX / 2)).into();
        Self { gpu: gpu.clone(), shape, tiles_a_slab, most_tiles, slabs: Vec::new(), front: 0 }
    }

    /// Exactly `tiles`, shared evenly between the fewest slabs.
    pub fn fixed(gpu: &Gpu, planes: u8, tiles: u128) -> Option<Self> {
        let count = u32::try_from(tiles).ok()?;
        let slabs = count.div_ceil(Shape::most_tiles(gpu, planes, gpu.capacity.rows, u64::MAX));
        let tiles_a_slab = count.div_ceil(slabs);
        let mut pool = Self::empty(gpu, Shape::fitting(gpu, planes, tiles_a_slab), tiles_a_slab);
        pool.resize(tiles).map(|()| pool)
    }

    pub fn growing(gpu: &Gpu, planes: u8) -> Option<Self> {
        let shape =
            Shape { columns: gpu.capacity.columns, rows: gpu.capacity.rows.min(16), planes: planes.into() };
        let mut pool =
            Self::empty(gpu, shape, Shape::most_tiles(gpu, planes, shape.rows, GROWING_TEXTURE_BYTES));
        pool.grow(1).map(|()| pool)
    }

    pub fn capacity(&self) -> u32 {
        self.slabs.iter().map(|slab| slab.tiles).sum()
    }

    /// Makes room for at least `tiles`, and for more if memory allows, so that growing stays rare.
    pub fn grow(&mut self, tiles: u128) -> Option<()> {
        let roomy = match tiles <= u128::from(self.tiles_a_slab) {
            true => tiles.next_power_of_two().max(self.shape.columns.into()).min(self.tiles_a_slab.into()),
            false => tiles.next_multiple_of(self.tiles_a_slab.into()),
        };
        self.resize(roomy.min(self.most_tiles).max(tiles))
    }

    fn resize(&mut self, tiles: u128) -> Option<()> {
        let tiles = (tiles <= self.most_tiles).then_some(tiles as u32)?;
        for index in 0..tiles.div_ceil(self.tiles_a_slab) {
            let wanted = (tiles - index * self.tiles_a_slab).min(self.tiles_a_slab);
            match self.slabs.get(index as usize) {
                Some(old) if old.tiles >= wanted => {}
                Some(old) => self.slabs[index as usize] = self.enlarged(old, wanted)?,
                None => self.slabs.push(self.slab(wanted)?),
            }
        }
        Some(())
    }

    fn slab(&self, tiles: u32) -> Option<Slab> {
        let (textures, densities) = self.gpu.try_allocating(|| {
            let densities = [(); 2].map(|()| self.gpu.work_buffer(u64::from(tiles) * DENSITY_BYTES));
            ([(); 2].map(|()| self.shape.texture(&self.gpu, tiles)), densities)
        })?;
        Some(Slab { tiles, views: textures.each_ref().map(Shape::view), textures, densities })
    }

    fn enlarged(&self, old: &Slab, tiles: u32) -> Option<Slab> {
        let new = self.slab(tiles)?;
        let mut recorder = Recorder::new(&self.gpu);
        for side in 0..2 {
            let (from, to) = (&old.textures[side], &new.textures[side]);
            recorder.encoder().copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
            recorder.encoder().copy_buffer_to_buffer(&old.densities[side], 0, &new.densities[side], 0, None);
        }
        recorder.submit();
        Some(new)
    }

    /// A tile's slab, and its index there.
    pub fn locate(&self, tile: u32) -> (usize, u32) {
        ((tile / self.tiles_a_slab) as usize, tile % self.tiles_a_slab)
    }

    pub fn slot(&self, tile: u32) -> u32 {
        self.shape.slot(tile % self.tiles_a_slab)
    }

    /// Splits items that are in the order of their tiles into one slice for each slab.
    pub fn by_slab<'a, T>(
        &self,
        items: &'a [T],
        tile: impl Fn(&T) -> u32 + Copy,
    ) -> impl Iterator<Item = (usize, &'a [T])> {
        let tiles_a_slab = self.tiles_a_slab;
        let slab = move |item: &T| (tile(item) / tiles_a_slab) as usize;
        items.chunk_by(move |a, b| slab(a) == slab(b)).map(move |chunk| (slab(&chunk[0]), chunk))
    }

    pub fn flip(&mut self) {
        self.front ^= 1;
    }

    /// 0 or 1: which of the two textures is the front.
    pub fn parity(&self) -> usize {
        self.front
    }

    pub fn front_texture(&self, slab: usize) -> &wgpu::Texture {
        &self.slabs[slab].textures[self.front]
    }

    /// The present generation.
    pub fn front(&self, slab: usize) -> BindingResource<'_> {
        BindingResource::TextureView(&self.slabs[slab].views[self.front])
    }

    /// The generation before, or the next one in the making.
    pub fn back(&self, slab: usize) -> BindingResource<'_> {
        BindingResource::TextureView(&self.slabs[slab].views[self.front ^ 1])
    }

    pub fn densities(&self, slab: usize) -> BindingResource<'_> {
        self.slabs[slab].densities[0].as_entire_binding()
    }

    pub fn draft_densities(&self, slab: usize) -> BindingResource<'_> {
        self.slabs[slab].densities[1].as_entire_binding()
    }

    /// Makes the draft densities of the slab's tiles `first` to `last` the ones that are drawn.
    pub fn publish_densities(&self, recorder: &mut Recorder, slab: usize, first: u32, last: u32) {
        let [drawn, draft] = &self.slabs[slab].densities;
        let (offset, size) = (u64::from(first) * DENSITY_BYTES, u64::from(last + 1 - first) * DENSITY_BYTES);
        recorder.encoder().copy_buffer_to_buffer(draft, offset, drawn, offset, size);
    }

    pub fn texture_bytes(&self) -> u64 {
        let bytes =
            |size: wgpu::Extent3d| 16 * u64::from(size.width * size.height * size.depth_or_array_layers);
        self.slabs.iter().flat_map(|slab| &slab.textures).map(|texture| bytes(texture.size())).sum()
    }
}
