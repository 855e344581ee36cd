//! The textures that hold tiles. A slab is a front and a back texture of up to 1 GiB each, and a pool has as
//! many slabs as it needs.

use super::job::{LAUNCH_BYTES, plan_bytes};
use crate::gpu::Gpu;
use crate::gpu::layouts::board::LAUNCH_COUNT;
use crate::gpu::layouts::common::{SLOT_LAYER, SLOT_ROW};
use crate::gpu::recorder::Recorder;
use crate::gpu::tile::{BLOCKS, DENSITY_BYTES, TILE, tile_bytes};

const ROWS: u32 = TILE.height as u32;

/// How tiles are laid out: across, then down, then through the layers, and then in the next slab. Each of
/// these is a bit field of the tile's number, so a kernel finds a tile with no division.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    column_bits: u32,
    row_bits: u32,
    slab_bits: u32,
    planes: u32,
}

impl Shape {
    /// The shape with the fewest rows in a layer that holds `tiles`, or a full slab, in about `layers`
    /// layers.
    fn new(gpu: &Gpu, planes: u8, tiles: u32, layers: u32) -> Self {
        let capacity = gpu.capacity;
        let planes = u32::from(planes);
        let most_layers = (capacity.layers / planes).max(1);
        let slab_tiles =
            (capacity.slab_tiles / planes).clamp(1, capacity.columns * capacity.rows * most_layers);
        let slab_bits = slab_tiles.ilog2();
        let rows = tiles
            .min(1 << slab_bits)
            .div_ceil(capacity.columns * layers.min(most_layers));
        Self {
            column_bits: capacity.columns.ilog2(),
            row_bits: rows.next_power_of_two().min(capacity.rows).ilog2(),
            slab_bits,
            planes,
        }
    }

    /// The `shape` argument of `slot_in` in `common/tile.wgsl`.
    pub fn bits(self) -> [u32; 3] {
        [self.column_bits, self.row_bits, self.slab_bits]
    }

    pub fn slab_tiles(self) -> u32 {
        1 << self.slab_bits
    }

    pub fn slab_of(self, tile: u32) -> usize {
        (tile >> self.slab_bits) as usize
    }

    /// The tile's column, row and first layer in its slab, packed as in `common/tile.wgsl`.
    pub fn slot(self, tile: u32) -> u32 {
        let index = tile % self.slab_tiles();
        let column = index % (1 << self.column_bits);
        let row = index >> self.column_bits;
        column
            | (row % (1 << self.row_bits)) << SLOT_ROW
            | ((row >> self.row_bits) * self.planes) << SLOT_LAYER
    }

    fn texture(self, gpu: &Gpu, tiles: u32) -> wgpu::Texture {
        let rows = tiles.div_ceil(1 << self.column_bits);
        let size = wgpu::Extent3d {
            width: tiles.min(1 << self.column_bits),
            height: rows.min(1 << self.row_bits) * ROWS,
            depth_or_array_layers: rows.div_ceil(1 << self.row_bits) * self.planes,
        };
        gpu.storage_texture("tiles", wgpu::TextureFormat::Rgba32Uint, size)
    }
}

pub struct Slab {
    pub tiles: u32,
    pub textures: [wgpu::Texture; 2],
    pub views: [wgpu::TextureView; 2],
    /// The live cells in each 32x32 square: as last counted, and as they are drawn.
    pub densities: wgpu::Buffer,
    pub drawn_densities: wgpu::Buffer,
    /// Under a group rule, each block's cells of each state.
    pub state_counts: wgpu::Buffer,
    /// Each block's `Summary`, once a series has asked for them.
    pub summaries: Option<wgpu::Buffer>,
    /// The `Plan`, and the workgroups of each `Launch`.
    pub plan: wgpu::Buffer,
    pub launches: wgpu::Buffer,
}

pub struct Pool {
    gpu: Gpu,
    pub shape: Shape,
    state_pairs: u32,
    /// The most tiles that memory and the adapter's limits allow.
    pub most_tiles: u32,
    pub slabs: Vec<Slab>,
    /// 0 or 1: which of the two textures holds the present generation. The other holds an earlier one, or the
    /// next in the making.
    pub front: usize,
}

impl Pool {
    /// A pool with no tiles yet. If their number is known, the shape is chosen to waste little on it.
    pub fn new(gpu: &Gpu, planes: u8, state_pairs: u32, fixed_tiles: Option<u32>) -> Self {
        let shape = match fixed_tiles {
            Some(tiles) => Shape::new(gpu, planes, tiles, 64),
            None => Shape::new(gpu, planes, u32::MAX, u32::MAX),
        };
        let by_memory = gpu.known_memory().unwrap_or(u64::MAX) / tile_bytes(planes);
        let most_tiles = by_memory.min(u64::from(gpu.capacity.slabs) << shape.slab_bits) as u32;
        Self {
            gpu: gpu.clone(),
            shape,
            state_pairs,
            most_tiles,
            slabs: Vec::new(),
            front: 0,
        }
    }

    pub fn capacity(&self) -> u32 {
        self.slabs.iter().map(|slab| slab.tiles).sum()
    }

    /// Grows the pool, keeping the cells and their counts but not the plans. If it fails, the pool may still
    /// have grown a little.
    pub async fn grow_to(&mut self, tiles: u32) -> Option<()> {
        let slab_tiles = self.shape.slab_tiles();
        for index in 0..tiles.div_ceil(slab_tiles) {
            let wanted = (tiles - index * slab_tiles).min(slab_tiles);
            match self.slabs.get(index as usize) {
                Some(old) if old.tiles >= wanted => {}
                Some(old) => self.slabs[index as usize] = self.enlarged(old, wanted).await?,
                None => self.slabs.push(self.slab(wanted).await?),
            }
        }
        Some(())
    }

    async fn slab(&self, tiles: u32) -> Option<Slab> {
        let gpu = &self.gpu;
        let count = u64::from(tiles);
        gpu.allocate_with_headroom(count * tile_bytes(self.shape.planes as u8), || {
            let textures = [(); 2].map(|()| self.shape.texture(gpu, tiles));
            let dimension = Some(wgpu::TextureViewDimension::D2Array);
            let whole = wgpu::TextureViewDescriptor {
                label: Some("tiles"),
                dimension,
                ..Default::default()
            };
            Slab {
                tiles,
                views: textures.each_ref().map(|texture| texture.create_view(&whole)),
                textures,
                densities: gpu.work_buffer("densities", count * DENSITY_BYTES),
                drawn_densities: gpu.work_buffer("drawn densities", count * DENSITY_BYTES),
                state_counts: gpu.work_buffer(
                    "state counts",
                    4 * count * BLOCKS as u64 * u64::from(self.state_pairs),
                ),
                summaries: None,
                plan: gpu.work_buffer("plan", plan_bytes(tiles)),
                launches: gpu.buffer(
                    "indirect dispatch sizes",
                    LAUNCH_BYTES * LAUNCH_COUNT as u64,
                    wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT,
                ),
            }
        })
        .await
    }

    async fn enlarged(&self, old: &Slab, tiles: u32) -> Option<Slab> {
        let new = self.slab(tiles).await?;
        let mut recorder = Recorder::new(&self.gpu, "enlarge a slab");
        for (from, to) in old.textures.iter().zip(&new.textures) {
            recorder
                .encoder()
                .copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
        }
        recorder.copy_whole(&old.densities, &new.densities);
        recorder.copy_whole(&old.drawn_densities, &new.drawn_densities);
        recorder.copy_whole(&old.state_counts, &new.state_counts);
        recorder.submit();
        Some(new)
    }

    /// Splits items that are in the order of their tiles into one slice for each slab.
    pub fn by_slab<'a, T>(
        &self,
        items: &'a [T],
        tile: impl Fn(&T) -> u32 + Copy,
    ) -> impl Iterator<Item = (usize, &'a [T])> {
        let shape = self.shape;
        let slab = move |item: &T| shape.slab_of(tile(item));
        items
            .chunk_by(move |a, b| slab(a) == slab(b))
            .map(move |chunk| (slab(&chunk[0]), chunk))
    }

    pub fn front(&self, slab: usize) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(&self.slabs[slab].views[self.front])
    }

    pub fn back(&self, slab: usize) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(&self.slabs[slab].views[self.front ^ 1])
    }

    pub fn texture_bytes(&self) -> u64 {
        let bytes =
            |size: wgpu::Extent3d| 16 * u64::from(size.width * size.height * size.depth_or_array_layers);
        self.slabs
            .iter()
            .flat_map(|slab| &slab.textures)
            .map(|texture| bytes(texture.size()))
            .sum()
    }
}
