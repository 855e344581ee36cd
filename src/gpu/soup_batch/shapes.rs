//! The table of known shapes, as `soup_batch/shapes.wgsl` reads it.

use dihedra_core::grid::Cells;

use crate::gpu::Gpu;
use crate::gpu::layouts::soups::ShapeFacts;

/// Some cells from the corner of their box: eight words for each plane, with two rows of 16 in each.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ShapeKey(Box<[u32]>);

impl ShapeKey {
    /// None if they do not fit.
    pub fn of(cells: &Cells, planes: u8) -> Option<Self> {
        let bounds = cells
            .bounds()
            .filter(|bounds| bounds.size().width.max(bounds.size().height) <= 16)?;
        let mut words = vec![0; 8 * usize::from(planes)];
        for run in cells.runs() {
            let (x, y) = (run.x - bounds.left, (run.y - bounds.top) as usize);
            for plane in (0..usize::from(planes)).filter(|plane| run.state >> plane & 1 == 1) {
                words[8 * plane + y / 2] |= ((1 << run.len) - 1) << x << (16 * (y % 2));
            }
        }
        Some(Self(words.into()))
    }
}

/// Shapes are numbered from 1. One that is added again hides the earlier entry.
pub struct ShapeTable {
    capacity: u32,
    uploaded: u32,
    count: u32,
    /// The shapes that are not uploaded yet.
    new_words: Vec<u32>,
}

impl ShapeTable {
    pub(super) fn shape_bytes(planes: u8) -> u64 {
        size_of::<ShapeFacts>() as u64 + 32 * u64::from(planes)
    }

    pub(super) fn new(capacity: u64) -> Self {
        Self {
            capacity: capacity as u32,
            uploaded: 1,
            count: 1,
            new_words: Vec::new(),
        }
    }

    pub fn next_number(&self) -> u32 {
        self.count
    }

    pub fn has_room_for(&self, shapes: usize) -> bool {
        self.count as usize + shapes <= self.capacity as usize
    }

    pub fn add(&mut self, key: &ShapeKey, facts: ShapeFacts) {
        self.new_words.extend(bytemuck::cast_slice::<_, u32>(&[facts]));
        self.new_words.extend(&key.0);
        self.count += 1;
    }

    /// Returns the numbers of the shapes that were written.
    pub(super) fn upload(&mut self, gpu: &Gpu, buffer: &wgpu::Buffer) -> std::ops::Range<u32> {
        let new = std::mem::replace(&mut self.uploaded, self.count)..self.count;
        if !new.is_empty() {
            let offset = u64::from(new.start) * (buffer.size() / u64::from(self.capacity));
            gpu.write_buffer(buffer, offset, bytemuck::cast_slice(&self.new_words));
            self.new_words.clear();
        }
        new
    }
}
