//! Thousands of small patterns at once, each alone on an infinite plane.
//!
//! A board's tiles are far larger than the live parts of a soup, so these patterns have 16x16 tiles and a
//! kernel of their own. The cells stay on the GPU. The host reads only which tiles changed, and lists the
//! next jobs.

mod lattice;
mod store;

use dihedra_core::engine::check_fit;
use dihedra_core::error::Result;
use dihedra_core::grid::{Cells, Space};
use dihedra_core::rule::Rule;
use lattice::{Job, Lattice, Slots};
use store::Store;

use super::Gpu;
use super::readback::Readback;
use super::recorder::Recorder;
use super::small_tiles::{self, Place};
use super::step::check_table;
use super::waiting::Submission;

/// A round that has been submitted.
struct Round {
    submission: Submission,
    /// The patterns that step, each with the number of its jobs.
    stepping: Vec<(usize, usize)>,
    reports: Option<Readback>,
    /// For each pattern that is read, the places of its tiles in `read_tiles`.
    read_places: Vec<Vec<Place>>,
    read_tiles: Option<Readback>,
}

/// Steps the soups that have outgrown their batch.
pub struct PatternBatch {
    gpu: Gpu,
    planes: usize,
    store: Store,
    slots: Slots,
    lattices: Vec<Lattice>,
    /// The cells that replace some patterns when the next round begins.
    replacements: Vec<Option<Cells>>,
    jobs: Vec<Job>,
    round: Option<Round>,
}

impl PatternBatch {
    /// The generations in a round.
    pub const ROUND: u64 = small_tiles::ROUND;

    /// A batch with no patterns yet.
    pub fn new(gpu: &Gpu, rule: &Rule) -> Result<Self> {
        check_fit(rule, Space::Infinite)?;
        check_table(gpu, rule)?;
        let batch = Self {
            gpu: gpu.clone(),
            planes: rule.planes().into(),
            store: Store::new(gpu, &rule.relative()),
            slots: Slots::default(),
            lattices: Vec::new(),
            replacements: Vec::new(),
            jobs: Vec::new(),
            round: None,
        };
        gpu.check().map(|()| batch)
    }

    /// Adds or replaces a pattern when the next round begins. Its cells must stay within 2^31 of the origin.
    pub fn plant(&mut self, pattern: usize, cells: Cells) {
        let count = self.lattices.len().max(pattern + 1);
        self.lattices.resize_with(count, Lattice::default);
        self.replacements.resize(count, None);
        self.replacements[pattern] = Some(cells);
    }

    /// A pattern's population at the end of the last finished round.
    pub fn population(&self, pattern: usize) -> u64 {
        self.lattices[pattern].population()
    }

    /// Submits a round, and does not wait for it. The patterns in `reading`, which must be sorted, are read
    /// back and not stepped. All others are stepped.
    pub fn begin_round(&mut self, reading: &[usize]) -> Result<()> {
        assert!(self.round.is_none(), "the round before is not finished");
        let (new_slots, new_rows) = self.place_replacements();
        self.jobs.clear();
        let mut stepping = Vec::new();
        for (pattern, lattice) in self.lattices.iter_mut().enumerate() {
            if reading.binary_search(&pattern).is_err() {
                stepping.push((pattern, lattice.plan(&mut self.slots, &mut self.jobs)));
            }
        }
        let mut read_slots = Vec::new();
        let places_of = |&pattern: &usize| {
            let mut tiles: Vec<_> = self.lattices[pattern].occupied().collect();
            tiles.sort_unstable_by_key(|&((x, y), _)| (y, x));
            read_slots.extend(tiles.iter().map(|&(_, slot)| slot));
            tiles.into_iter().map(|(place, _)| place).collect()
        };
        let read_places = reading.iter().map(places_of).collect();

        let mut recorder = Recorder::new(&self.gpu, "pattern batch round");
        self.store.make_room(&mut recorder, self.slots.needed())?;
        self.store.write(&mut recorder, &new_slots, &new_rows);
        let read_tiles = self.store.read(&mut recorder, &read_slots);
        let reports = self.store.step(&mut recorder, &mut self.jobs);
        self.round = Some(Round {
            submission: recorder.submit(),
            stepping,
            reports,
            read_places,
            read_tiles,
        });
        Ok(())
    }

    /// Waits for the round, and returns the cells of the patterns that it read.
    pub fn finish_round(&mut self) -> Result<Vec<Cells>> {
        let Some(round) = self.round.take() else {
            return Ok(Vec::new());
        };
        self.gpu.wait(Some(&round.submission), None)?;
        if let Some(reports) = round.reports {
            reports.read(|reports: &[u32]| {
                let mut first = 0;
                for (pattern, count) in round.stepping {
                    let own = first..first + count;
                    self.lattices[pattern].update(&self.jobs[own.clone()], &reports[own], &mut self.slots);
                    first += count;
                }
            })?;
        }
        let unpack_all = |rows: &[u16]| {
            let mut tiles = rows.chunks(self.planes * small_tiles::SIDE);
            let unpack = |places: &Vec<Place>| {
                small_tiles::unpack(&places.iter().copied().zip(&mut tiles).collect::<Vec<_>>())
            };
            round.read_places.iter().map(unpack).collect()
        };
        round
            .read_tiles
            .map_or_else(|| Ok(unpack_all(&[])), |tiles| tiles.read(unpack_all))
    }

    /// Allocates tiles for the replacement patterns. Returns their slots, and the rows to upload to them.
    fn place_replacements(&mut self) -> (Vec<u32>, Vec<u16>) {
        let mut new_slots = Vec::new();
        let mut new_rows = Vec::new();
        // All the releases come first, because each makes the search for a free slot start again.
        for (lattice, _) in self
            .lattices
            .iter_mut()
            .zip(&self.replacements)
            .filter(|(_, replacement)| replacement.is_some())
        {
            lattice.clear(&mut self.slots);
        }
        for (lattice, replacement) in self.lattices.iter_mut().zip(&mut self.replacements) {
            let Some(cells) = replacement.take() else { continue };
            for (place, rows) in small_tiles::pack(&cells, self.planes) {
                let slot = self.slots.take();
                lattice.insert(place, slot, small_tiles::population(&rows));
                new_slots.push(slot);
                new_rows.extend(rows);
            }
        }
        (new_slots, new_rows)
    }
}
