//! Allocates and frees the tiles of the infinite plane.
//!
//! The GPU claims tiles by itself, from a list of free ones. A rebuild frees the tiles that have become
//! empty, and refills that list. When the counters show the list running low, the host asks for a rebuild or
//! enlarges the pool. The host fetches its copy of the map only when it has to read or write cells.

use dihedra_core::error::{Error, ErrorKind, Result};
use dihedra_core::memory::bytes_text;

use super::slab_kernel::Stage;
use super::tables::Tables;
use super::{Board, Key, Purpose, Work};
use crate::gpu::layouts::board::{Counters, Record};
use crate::gpu::readback::Readback;
use crate::gpu::recorder::Recorder;
use crate::gpu::tile::tile_bytes;

impl Board {
    /// Call this before a round, in which the GPU may claim tiles. It records a rebuild if one is wanted.
    pub(super) fn prepare_directory(&mut self, recorder: &mut Recorder) {
        self.directory.is_map_stale = true;
        if std::mem::take(&mut self.directory.wants_rebuild) {
            self.directory.rebuilds += 1;
            for stage in [
                Stage::ClearTable,
                Stage::SortTiles,
                Stage::LinkTiles,
                Stage::Gather,
            ] {
                self.run_stage(stage, Work::new(Purpose::Counting), recorder);
            }
        }
    }

    /// Enlarges the pool or asks for a rebuild if `counters` show few free tiles. `rebuilds` is how many had
    /// been recorded when the counters were requested, and older counters are ignored. Do not call this in
    /// the middle of a round.
    pub(in crate::gpu) async fn replenish_free_tiles(&mut self, counters: &Counters, rebuilds: u64) {
        if rebuilds != self.directory.rebuilds || self.directory.wants_rebuild {
            return;
        }
        let capacity = self.pool.capacity();
        if counters.free_tiles < capacity / 4 && !self.directory.is_exhausted {
            // A failure is no error yet, because the tiles that are left may be enough.
            self.reserve(u128::from(capacity) + 1).await.ok();
        } else if counters.taken_tiles > counters.free_tiles / 2 {
            self.directory.wants_rebuild = true;
        }
    }

    /// Clears a stall, and asks for the empty tiles to be freed. With `grows` it also enlarges the pool.
    pub(in crate::gpu) async fn resume(&mut self, grows: bool) -> Result<()> {
        let mut recorder = Recorder::new(&self.gpu, "resume after a stall");
        recorder.encoder().clear_buffer(&self.tables.counters, 0, Some(4));
        recorder.submit();
        self.directory.wants_rebuild = true;
        self.is_counted = false;
        if grows {
            self.reserve(u128::from(self.pool.capacity()) + 1).await
        } else {
            Ok(())
        }
    }

    /// Makes room for at least `tiles`, and for more if memory allows, so that growing stays rare.
    pub(super) async fn reserve(&mut self, tiles: u128) -> Result<()> {
        let capacity = self.pool.capacity();
        if tiles <= capacity.into() {
            return Ok(());
        }
        let most = self.pool.most_tiles.min(Tables::most_tiles(&self.gpu, true));
        if tiles <= most.into() {
            let tiles = tiles as u32;
            let slab = self.pool.shape.slab_tiles();
            let generous = if tiles <= slab {
                tiles.next_power_of_two().max(self.gpu.capacity.columns).min(slab)
            } else {
                tiles.next_multiple_of(slab.div_ceil(4))
            };
            let smaller = tiles.max(capacity + capacity / 8).min(generous);
            let state_pairs = self.state_pairs();
            // These come first, because the future may be dropped when only some of the buffers are new.
            self.dispatch_cache.clear_bindings();
            self.directory.wants_rebuild = true;
            for size in [generous.min(most), smaller.min(most)] {
                if self.tables.grow_to(&self.gpu, size, state_pairs).await.is_some()
                    && self.pool.grow_to(size).await.is_some()
                {
                    break;
                }
            }
            log::info!(
                "the plane's pool has grown from {capacity} to {} tiles",
                self.pool.capacity()
            );
        }
        self.directory.is_exhausted = tiles > self.pool.capacity().into();
        if !self.directory.is_exhausted {
            return Ok(());
        }
        let held = bytes_text(u128::from(self.pool.capacity()) * u128::from(tile_bytes(self.rule.planes())));
        log::warn!("the plane's pool cannot grow past {held}");
        Err(Error::new(
            ErrorKind::OutOfMemory,
            format!("out of memory: the pattern has outgrown {held}"),
        ))
    }

    /// Brings the host's map up to date.
    pub(super) async fn fetch_map(&mut self) -> Result<()> {
        if self.directory.is_map_stale {
            let readback =
                Readback::fetch(&self.gpu, &self.tables.records, self.tables.records.size()).await?;
            let key = |record: &Record| {
                let [x, y] = bytemuck::cast(record.key);
                record.is_in_use().then_some(Key { x, y })
            };
            self.map
                .replace_keys(readback.read(|records: &[Record]| records.iter().map(key).collect())?);
            self.directory.is_map_stale = false;
        }
        Ok(())
    }

    /// Allocates a tile for `key`, which must not have one. The GPU finds out when an edit of that tile is
    /// marked.
    pub(super) async fn claim(&mut self, key: Key) -> Result<u32> {
        if self.space().area().intersection(self.map.frame(key)).is_none() {
            return Err(Error::at_coordinate_limit());
        }
        self.reserve(u128::from(self.map.next_tile()) + 1).await?;
        self.directory.wants_rebuild = true;
        Ok(self.map.insert(key))
    }

    /// Frees the empty tiles now, so that the host can claim them. The board must be counted.
    pub(super) async fn free_empty_tiles(&mut self) -> Result<()> {
        let mut recorder = Recorder::new(&self.gpu, "free empty tiles");
        self.directory.wants_rebuild = true;
        self.prepare_directory(&mut recorder);
        recorder.submit();
        self.fetch_map().await
    }
}
