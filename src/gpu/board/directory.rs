//! Who has which tile of the plane.
//!
//! The GPU claims tiles by itself, from a list of free ones. A rebuild frees those that have fallen empty and
//! makes that list again. The host asks for one, or for a larger pool, when a report shows the list running low.
//! Its own map is fetched only when cells are to be read or written.

use super::slab_kernel::Stage;
use super::tables::{Counters, Record, Tables};
use super::{Board, Key, Purpose, Work};
use crate::error::{Error, ErrorKind, Result};
use crate::gpu::capacity::bytes_text;
use crate::gpu::recorder::{Readback, Recorder};
use crate::gpu::tile::tile_bytes;

pub fn at_limit() -> Error {
    Error::failed("the pattern has reached the limit of the plane's coordinates")
}

impl Board {
    /// Before a round, in which the GPU may claim tiles.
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

    /// Keeps free tiles ahead of need, from the counters of a submission that came after `rebuilds`. No round may
    /// be partly recorded.
    pub(in crate::gpu) fn replenish_free_tiles(&mut self, counters: &Counters, rebuilds: u64) {
        if rebuilds != self.directory.rebuilds || self.directory.wants_rebuild {
            return;
        }
        let capacity = self.pool.capacity();
        if counters.free_tiles < capacity / 4 && !self.directory.is_exhausted {
            // The pattern may yet make do with what there is.
            self.reserve(u128::from(capacity) + 1).ok();
        } else if counters.taken_tiles > counters.free_tiles / 2 {
            self.directory.wants_rebuild = true;
        }
    }

    /// Lets the GPU go on after it has stalled, with the empty tiles freed, and if `grows` with more tiles.
    pub(in crate::gpu) fn resume(&mut self, grows: bool) -> Result<()> {
        let mut recorder = Recorder::new(&self.gpu, "resume after a stall");
        recorder.encoder().clear_buffer(&self.tables.counters, 0, Some(4));
        recorder.submit();
        self.directory.wants_rebuild = true;
        self.is_counted = false;
        if grows {
            self.reserve(u128::from(self.pool.capacity()) + 1)
        } else {
            Ok(())
        }
    }

    /// Makes room for at least `tiles`, and for more if memory allows, so that growing stays rare.
    pub(super) fn reserve(&mut self, tiles: u128) -> Result<()> {
        let capacity = self.pool.capacity();
        if tiles <= capacity.into() {
            return Ok(());
        }
        let most = self.pool.most_tiles.min(Tables::most_tiles(&self.gpu, true));
        if tiles <= most.into() {
            let tiles = tiles as u32;
            let slab = self.pool.shape.slab_tiles();
            let doubled = if tiles <= slab {
                tiles.next_power_of_two().max(self.gpu.capacity.columns).min(slab)
            } else {
                tiles.next_multiple_of(slab.div_ceil(4))
            };
            let smaller = tiles.max(capacity + capacity / 8).min(doubled);
            let state_pairs = self.state_pairs();
            [doubled, smaller]
                .into_iter()
                .map(|size| size.min(most))
                .find_map(|size| {
                    self.tables
                        .grow_to(&self.gpu, size, state_pairs)
                        .and_then(|()| self.pool.grow_to(size))
                });
            log::info!(
                "the plane's pool has grown from {capacity} to {} tiles",
                self.pool.capacity()
            );
            self.dispatch_cache.clear_bindings();
            self.directory.wants_rebuild = true;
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
    pub(super) fn fetch_map(&mut self) -> Result<()> {
        if self.directory.is_map_stale {
            let readback = Readback::fetch(&self.gpu, &self.tables.records, self.tables.records.size())?;
            let key = |record: &Record| {
                record.is_in_use().then_some(Key {
                    x: record.key[0],
                    y: record.key[1],
                })
            };
            self.map
                .replace_keys(readback.read(|records: &[Record]| records.iter().map(key).collect())?);
            self.directory.is_map_stale = false;
        }
        Ok(())
    }

    /// A tile for `key`, where the plane has none yet. The GPU learns of it from an edit.
    pub(super) fn claim(&mut self, key: Key) -> Result<u32> {
        if !self.space().area().contains(self.map.corner(key)) {
            return Err(at_limit());
        }
        self.reserve(u128::from(self.map.next_tile()) + 1)?;
        self.directory.wants_rebuild = true;
        Ok(self.map.insert(key))
    }

    /// Frees the empty tiles now, for the host to claim. Whatever was stepped must be counted.
    pub(super) fn free_empty_tiles(&mut self) -> Result<()> {
        let mut recorder = Recorder::new(&self.gpu, "free empty tiles");
        self.directory.wants_rebuild = true;
        self.prepare_directory(&mut recorder);
        recorder.submit();
        self.fetch_map()
    }

    /// Makes the map again from what the GPU has recorded, which forgets claims that no edit has followed.
    pub(super) fn forget_claims(&mut self) {
        self.directory.is_map_stale = true;
    }
}
