//! Copies of a bounded board's cells that stay on the GPU. Making one or going back to one needs no read-back.

use std::sync::Arc;

use super::Board;
use crate::gpu::recorder::Recorder;

/// A copy of a grid's cells that stays on the GPU: the front texture of each slab. Clones share them.
#[derive(Clone)]
pub struct CellsOnGpu {
    textures: Arc<[wgpu::Texture]>,
    bytes: u64,
}

impl CellsOnGpu {
    /// The memory that it takes on the GPU.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }
}

fn copy_whole(from: &wgpu::Texture, to: &wgpu::Texture, recorder: &mut Recorder) {
    recorder
        .encoder()
        .copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
}

impl Board {
    /// The plane has no such copy, because its tiles come and go.
    pub fn bytes_of_copy(&self) -> Option<u64> {
        (!self.is_plane()).then(|| self.texture_bytes() / 2)
    }

    /// The cells as the work submitted so far leaves them. Nothing if there is no memory to spare.
    pub(in crate::gpu) async fn copy_cells(&self) -> Option<CellsOnGpu> {
        let bytes = self.bytes_of_copy()?;
        let fronts = || self.pool.slabs.iter().map(|slab| &slab.textures[self.pool.front]);
        let usage = wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::COPY_DST;
        let like = |front: &wgpu::Texture| {
            self.gpu
                .texture("copy of the tiles", front.format(), front.size(), usage)
        };
        let textures: Arc<[_]> = self
            .gpu
            .allocate_if_spare(bytes, || fronts().map(like).collect())
            .await?;
        let mut recorder = Recorder::new(&self.gpu, "copy the tiles");
        fronts()
            .zip(&*textures)
            .for_each(|(front, copy)| copy_whole(front, copy, &mut recorder));
        recorder.submit();
        Some(CellsOnGpu { textures, bytes })
    }

    /// `cells` must come from a board with the same space and number of states. As a fill does, this writes the
    /// back texture and swaps.
    pub(in crate::gpu) fn restore_cells(&mut self, cells: &CellsOnGpu) {
        let mut recorder = Recorder::new(&self.gpu, "restore the tiles");
        for (slab, copy) in self.pool.slabs.iter().zip(&*cells.textures) {
            copy_whole(copy, &slab.textures[self.pool.front ^ 1], &mut recorder);
        }
        self.flip();
        self.mark_all_written(&mut recorder);
        recorder.submit();
    }
}
