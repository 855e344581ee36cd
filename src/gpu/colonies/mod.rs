//! Thousands of small patterns at once, each alone on an infinite plane.
//!
//! A board's tiles are far larger than the live parts of a soup, so colonies have tiles of 16x16 and a kernel
//! of their own. The cells stay on the GPU; the host only learns which tiles changed, and lists the next jobs.

mod lattice;
mod packing;

use lattice::{Job, Lattice, Place, Slots};

use super::Gpu;
use super::capacity::bytes_text;
use super::recorder::{Readback, Recorder};
use super::shader::Shader;
use super::step::with_family;
use crate::engine::check_fit;
use crate::error::{Error, ErrorKind, Result};
use crate::grid::{Cells, Space};
use crate::rule::Rule;

const WORKGROUP: usize = 64;

/// Rules with no more gates than this have all their generations spelt out; the rest would compile slowly.
const FEW_GATES: usize = 40;

/// A round that has been submitted.
struct Round {
    submission: wgpu::SubmissionIndex,
    /// The colonies that step, each with the number of its jobs.
    stepping: Vec<(usize, usize)>,
    reports: Option<Readback>,
    /// For each colony that is read, the places of its tiles in `read_tiles`.
    read_places: Vec<Vec<Place>>,
    read_tiles: Option<Readback>,
}

pub struct Colonies {
    gpu: Gpu,
    planes: usize,
    step: wgpu::ComputePipeline,
    upload: wgpu::ComputePipeline,
    download: wgpu::ComputePipeline,
    tiles: wgpu::Buffer,
    slots: Slots,
    lattices: Vec<Lattice>,
    /// The cells that replace some colonies when the next round begins.
    planted: Vec<Option<Cells>>,
    jobs: Vec<Job>,
    round: Option<Round>,
}

impl Colonies {
    /// The generations in a round.
    pub const ROUND: u64 = 8;

    /// `count` empty colonies.
    pub fn new(gpu: &Gpu, rule: Rule, count: usize) -> Result<Self> {
        check_fit(rule, Space::Infinite)?;
        let shader = |file| Shader::new(file).with("PLANES", rule.planes()).with("STATES", rule.states());
        let (step, gates) = with_family(shader("colonies/step.wgsl"), rule, false);
        let loops = gates > FEW_GATES;
        let step = step.with("LOOPS", loops).with("SPELT_OUT", if loops { 1 } else { Self::ROUND });
        let transfer = |upload: bool| gpu.pipeline(shader("colonies/transfer.wgsl").with("UPLOAD", upload));
        let colonies = Self {
            gpu: gpu.clone(),
            planes: rule.planes().into(),
            step: gpu.pipeline(step),
            upload: transfer(true),
            download: transfer(false),
            tiles: gpu.work_buffer(0),
            slots: Slots::default(),
            lattices: (0..count).map(|_| Lattice::new()).collect(),
            planted: vec![None; count],
            jobs: Vec::new(),
            round: None,
        };
        gpu.check().map(|()| colonies)
    }

    /// Replaces a colony when the next round begins. Its cells must stay within 2^31 of the origin.
    pub fn plant(&mut self, colony: usize, cells: Cells) {
        self.planted[colony] = Some(cells);
    }

    /// As of the last round that was finished.
    pub fn population(&self, colony: usize) -> u64 {
        self.lattices[colony].population()
    }

    /// Sets the GPU going, and returns at once. The colonies in `reading`, which is in order, stand still and
    /// are read; all the others step.
    pub fn begin_round(&mut self, reading: &[usize]) -> Result<()> {
        assert!(self.round.is_none(), "the round before is not finished");
        let (new_slots, new_rows) = self.place_planted();
        self.jobs.clear();
        let mut stepping = Vec::new();
        for (colony, lattice) in self.lattices.iter_mut().enumerate() {
            if reading.binary_search(&colony).is_err() {
                stepping.push((colony, lattice.plan(&mut self.slots, &mut self.jobs)));
            }
        }
        let mut read_slots = Vec::new();
        let places_of = |&colony: &usize| {
            let mut tiles: Vec<_> = self.lattices[colony].occupied().collect();
            tiles.sort_unstable_by_key(|&((x, y), _)| (y, x));
            read_slots.extend(tiles.iter().map(|&(_, slot)| slot));
            tiles.into_iter().map(|(place, _)| place).collect()
        };
        let read_places = reading.iter().map(places_of).collect();

        let mut recorder = Recorder::new(&self.gpu);
        self.make_room(&mut recorder)?;
        if !new_slots.is_empty() {
            self.run(&mut recorder, &self.upload, &new_slots, &self.gpu.upload(&new_rows));
        }
        let read_tiles = self.fetch(&mut recorder, &self.download, &read_slots, self.tile_bytes());
        let reports = self.fetch(&mut recorder, &self.step, &self.jobs, size_of::<u32>());
        self.round =
            Some(Round { submission: recorder.submit(), stepping, reports, read_places, read_tiles });
        Ok(())
    }

    /// Waits for the round, and returns the cells of the colonies that it read.
    pub fn finish_round(&mut self) -> Result<Vec<Cells>> {
        let Some(round) = self.round.take() else { return Ok(Vec::new()) };
        self.gpu.wait(Some(&round.submission), None)?;
        if let Some(reports) = round.reports {
            reports.read(|reports: &[u32]| {
                let mut first = 0;
                for (colony, count) in round.stepping {
                    let own = first..first + count;
                    self.lattices[colony].update(&self.jobs[own.clone()], &reports[own], &mut self.slots);
                    first += count;
                }
            })?;
        }
        let unpack_all = |rows: &[u16]| {
            let mut tiles = rows.chunks(self.planes * packing::SIDE);
            let unpack = |places: &Vec<Place>| {
                packing::unpack(&places.iter().copied().zip(&mut tiles).collect::<Vec<_>>())
            };
            round.read_places.iter().map(unpack).collect()
        };
        round.read_tiles.map_or_else(|| Ok(unpack_all(&[])), |tiles| tiles.read(unpack_all))
    }

    /// Gives the planted cells their tiles, and returns the slots and the rows to put in them.
    fn place_planted(&mut self) -> (Vec<u32>, Vec<u16>) {
        let (mut new_slots, mut new_rows) = (Vec::new(), Vec::new());
        for (lattice, planted) in self.lattices.iter_mut().zip(&mut self.planted) {
            let Some(cells) = planted.take() else { continue };
            lattice.clear(&mut self.slots);
            for (place, rows) in packing::pack(&cells, self.planes) {
                let slot = self.slots.take();
                lattice.plant(place, slot, packing::population(&rows));
                new_slots.push(slot);
                new_rows.extend(rows);
            }
        }
        (new_slots, new_rows)
    }

    fn tile_bytes(&self) -> usize {
        self.planes * packing::SIDE * size_of::<u16>()
    }

    /// No list of a round is longer than there are slots, so this check covers them all.
    fn make_room(&mut self, recorder: &mut Recorder) -> Result<()> {
        let (limits, tile_bytes) = (self.gpu.device.limits(), self.tile_bytes() as u64);
        if self.slots.needed() * tile_bytes <= self.tiles.size() {
            return Ok(());
        }
        let largest_buffer = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        let most_slots = (largest_buffer / tile_bytes.max(size_of::<Job>() as u64))
            .min(u64::from(limits.max_compute_workgroups_per_dimension) * WORKGROUP as u64)
            .min(self.gpu.capacity.memory.map_or(u64::MAX, |bytes| bytes / tile_bytes));
        let bytes = (2 * self.slots.needed()).min(most_slots) * tile_bytes;
        let fits = self.slots.needed() <= most_slots;
        let Some(larger) = fits.then(|| self.gpu.try_allocating(|| self.gpu.work_buffer(bytes))).flatten()
        else {
            let problem = format!("out of memory: the soups have outgrown {}", bytes_text(bytes.into()));
            return Err(Error::new(ErrorKind::OutOfMemory, problem));
        };
        recorder.encoder().copy_buffer_to_buffer(&self.tiles, 0, &larger, 0, None);
        self.tiles = larger;
        Ok(())
    }

    /// Runs a kernel once for each item.
    fn run<T: bytemuck::Pod>(
        &self,
        recorder: &mut Recorder,
        kernel: &wgpu::ComputePipeline,
        items: &[T],
        other: &wgpu::Buffer,
    ) {
        let list = self.gpu.upload(items);
        let resources = [&list, &self.tiles, other].map(wgpu::Buffer::as_entire_binding);
        recorder.run(kernel, &resources, items.len().div_ceil(WORKGROUP) as u32);
    }

    /// As [`Self::run`], and reads back the bytes that the kernel writes for each item, if there are any.
    fn fetch<T: bytemuck::Pod>(
        &self,
        recorder: &mut Recorder,
        kernel: &wgpu::ComputePipeline,
        items: &[T],
        bytes_each: usize,
    ) -> Option<Readback> {
        (!items.is_empty()).then(|| {
            let results = self.gpu.work_buffer((items.len() * bytes_each) as u64);
            self.run(recorder, kernel, items, &results);
            Readback::of(&results, recorder)
        })
    }
}
