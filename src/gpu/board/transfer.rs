//! Reads and writes patches of a board's front texture, by copying whole tiles.

use std::collections::{BTreeMap, BTreeSet};

use dihedra_core::error::Result;
use dihedra_core::grid::{Patch, Rect};

use super::Board;
use crate::gpu::readback::Readback;
use crate::gpu::recorder::Recorder;
use crate::gpu::tile::TILE;

/// The most planes of tiles in one dispatch. That is 4 MB, so that a full device's reserve can hold a transfer.
const BATCH: usize = 1024;

impl Board {
    /// Each tile that the areas touch, with the indices of the areas that do.
    fn touched(&self, areas: impl Iterator<Item = Rect>) -> Vec<(u32, Vec<usize>)> {
        let mut touched = BTreeMap::<u32, Vec<usize>>::new();
        for (index, area) in areas.enumerate() {
            for (tile, _) in self.map.tiles_touching(area) {
                touched.entry(tile).or_default().push(index);
            }
        }
        touched.into_iter().collect()
    }

    fn batches<'a, T>(&self, tiles: &'a [(u32, T)]) -> Vec<(usize, &'a [(u32, T)])> {
        let slabs = self.pool.by_slab(tiles, |&(tile, _)| tile);
        let most = BATCH / usize::from(self.rule.planes());
        slabs
            .flat_map(|(slab, tiles)| tiles.chunks(most).map(move |batch| (slab, batch)))
            .collect()
    }

    fn transfer(&self, slab: usize, tiles: &[u32], rows: &wgpu::Buffer, upload: bool) -> Recorder {
        let slots = self.gpu.upload(
            "slots to transfer",
            &tiles
                .iter()
                .map(|&tile| self.pool.shape.slot(tile))
                .collect::<Vec<_>>(),
        );
        let pipeline = self
            .gpu
            .pipeline(self.cell_shader("board/transfer.wgsl").with("UPLOAD", upload));
        let resources = [
            slots.as_entire_binding(),
            rows.as_entire_binding(),
            self.pool.front(slab),
        ];
        let mut recorder = Recorder::new(&self.gpu, "transfer tiles");
        recorder.run(&pipeline, &resources, tiles.len() as u32);
        recorder
    }

    async fn download(&self, slab: usize, tiles: &[u32]) -> Result<Vec<Patch>> {
        if tiles.is_empty() {
            return Ok(Vec::new());
        }
        let planes = self.rule.planes();
        let bytes_per_tile = (TILE.cells() / 8) as usize * usize::from(planes);
        let rows = self
            .gpu
            .work_buffer("downloaded tiles", (tiles.len() * bytes_per_tile) as u64);
        let mut recorder = self.transfer(slab, tiles, &rows, false);
        let readback = Readback::of(&rows, &mut recorder);
        recorder.finish().await?;
        let patch = |(bytes, &tile): (&[u8], &u32)| {
            Patch::from_words(
                self.map.frame(self.map.key(tile)),
                planes,
                bytemuck::pod_collect_to_vec(bytes),
            )
        };
        readback.read(|bytes: &[u8]| bytes.chunks(bytes_per_tile).zip(tiles).map(patch).collect())
    }

    pub async fn read(&mut self, areas: &[Rect]) -> Result<Vec<Patch>> {
        self.fetch_map().await?;
        self.read_as_mapped(areas).await
    }

    /// As [`Self::read`], where the host's map is known to be right, as a bounded grid's always is.
    pub async fn read_as_mapped(&self, areas: &[Rect]) -> Result<Vec<Patch>> {
        let dead = |index: usize| Patch::new(areas[index], self.rule.planes());
        let mut patches: Vec<Option<Patch>> = vec![None; areas.len()];
        for (slab, batch) in self.batches(&self.touched(areas.iter().copied())) {
            let tiles: Vec<u32> = batch.iter().map(|&(tile, _)| tile).collect();
            for (cells, (_, readers)) in self.download(slab, &tiles).await?.into_iter().zip(batch) {
                match readers[..] {
                    // A whole grid is read tile by tile, and then a second copy would be half of the time.
                    [reader] if areas[reader] == cells.area() => patches[reader] = Some(cells),
                    _ => (readers.iter()).for_each(|&reader| {
                        patches[reader]
                            .get_or_insert_with(|| dead(reader))
                            .copy_from(&cells);
                    }),
                }
            }
        }
        let numbered = patches.into_iter().enumerate();
        Ok(numbered
            .map(|(index, patch)| patch.unwrap_or_else(|| dead(index)))
            .collect())
    }

    /// Gives the plane the tiles that the patches' live cells need, and returns the new ones.
    async fn claim_for(&mut self, patches: &[Patch]) -> Result<BTreeSet<u32>> {
        // Until they are written, a fetch of the map has to drop them.
        self.directory.is_map_stale = true;
        let mut new_tiles = BTreeSet::new();
        for live in patches.iter().filter_map(Patch::bounds) {
            for key in self.map.keys_touching(live) {
                if self.map.tile(key).is_none() {
                    new_tiles.insert(self.claim(key).await?);
                }
            }
        }
        Ok(new_tiles)
    }

    /// Writes the patches, and returns how many tiles and bands may have changed. The board must be counted
    /// first.
    pub async fn write(&mut self, patches: &[Patch]) -> Result<[u64; 2]> {
        self.fetch_map().await?;
        let new_tiles = match self.is_plane() {
            true => match self.claim_for(patches).await {
                Ok(new_tiles) => new_tiles,
                Err(_) => {
                    self.free_empty_tiles().await?;
                    self.claim_for(patches).await?
                }
            },
            false => BTreeSet::new(),
        };
        let [mut changed_tiles, mut changed_bands] = [0, 0];
        for (slab, batch) in self.batches(&self.touched(patches.iter().map(Patch::area))) {
            let keeps_some = |(tile, writers): &&(u32, Vec<usize>)| {
                let area = self.map.area(self.map.key(*tile));
                !writers.iter().any(|&writer| patches[writer].area().covers(area))
            };
            let is_new = |tile: u32| new_tiles.contains(&tile);
            let kept = batch
                .iter()
                .filter(keeps_some)
                .map(|&(tile, _)| tile)
                .filter(|&tile| !is_new(tile));
            let kept: Vec<u32> = kept.collect();
            let mut old: BTreeMap<u32, Patch> = kept
                .iter()
                .copied()
                .zip(self.download(slab, &kept).await?)
                .collect();

            let mut rows = Vec::new();
            let mut edits = Vec::new();
            for (tile, writers) in batch {
                let key = self.map.key(*tile);
                let frame = self.map.frame(key);
                let inside = self.map.area(key);
                let mut cells = old
                    .remove(tile)
                    .unwrap_or_else(|| Patch::new(frame, self.rule.planes()));
                let mut written = None;
                for patch in writers.iter().map(|&writer| &patches[writer]) {
                    cells.copy_within(patch, inside);
                    written = Some(patch.area().union(written.unwrap_or(patch.area())));
                }
                rows.extend_from_slice(cells.words());
                let written = written
                    .and_then(|written| written.intersection(inside))
                    .unwrap_or_default();
                // On a new tile, mark only the box around the live cells, so that a sparse pattern claims few
                // neighbours.
                let changed = is_new(*tile).then(|| cells.bounds()).flatten().unwrap_or(written);
                edits.push(self.edit_of(*tile, self.map.part(key, changed)));
            }
            let tiles: Vec<u32> = batch.iter().map(|&(tile, _)| tile).collect();
            let mut recorder = self.transfer(slab, &tiles, &self.gpu.upload("uploaded tiles", &rows), true);
            self.mark_edits(&edits, &mut recorder);
            // Waiting frees the staging memory, which a long load would otherwise pile up.
            recorder.finish().await?;
            changed_tiles += edits.len() as u64;
            changed_bands += edits
                .iter()
                .map(|edit| u64::from(edit.bands.count_ones()))
                .sum::<u64>();
        }
        self.directory.is_map_stale = false;
        Ok([changed_tiles, changed_bands])
    }
}
