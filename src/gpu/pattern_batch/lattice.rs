//! One pattern's small tiles: where each lies, which slot holds its cells, and which can change next.
//!
//! A tile's cells eight generations on depend only on its window: the tile and the nearest quarters of its
//! neighbours. If the last round did not change that window, the next does not change the tile. So only tiles
//! beside a changed quarter are active, and still lifes and oscillators of period 2, 4 or 8 cost nothing.
//!
//! Tiles are kept in chunks of 8x8, with a border that copies the edges of the chunks around. A set of a
//! chunk's 10x10 positions is one integer, so activating a tile's neighbours takes a shift and an OR.

use std::hint::select_unpredictable;

use dihedra_core::rule::NEIGHBOURS;
use rustc_hash::FxHashMap;

use crate::gpu::small_tiles::Place;

/// The slot that every empty tile shares.
const EMPTY: u32 = 0;

const ALL_QUARTERS: u32 = 0b1111;

/// The `Job` of `pattern_batch/step.wgsl`.
pub type Job = [[u32; 4]; 3];

/// The slots of the GPU's texture that hold no tile.
///
/// The lowest is used first, so that a round writes the texture in order and neighbours lie near each other.
#[derive(Default)]
pub struct Slots {
    /// A bit for each slot.
    free: Vec<u64>,
    /// No word before this one has a bit set.
    first: usize,
}

impl Slots {
    pub fn take(&mut self) -> u32 {
        while self.free.get(self.first) == Some(&0) {
            self.first += 1;
        }
        if self.first == self.free.len() {
            self.free
                .push(if self.free.is_empty() { !(1 << EMPTY) } else { !0 });
        }
        let word = &mut self.free[self.first];
        let bit = word.trailing_zeros();
        *word &= *word - 1;
        self.first as u32 * u64::BITS + bit
    }

    fn release(&mut self, slot: u32) {
        // This avoids a branch on `EMPTY`, which would be mispredicted half the time.
        self.free[(slot / u64::BITS) as usize] |= u64::from(slot != EMPTY) << (slot % u64::BITS);
        self.first = 0;
    }

    /// How many slots the texture must have room for.
    pub fn needed(&self) -> u64 {
        self.free.len() as u64 * u64::from(u64::BITS)
    }
}

const CHUNK: i32 = 8;
const STRIDE: i32 = CHUNK + 2;
const POSITIONS: usize = (STRIDE * STRIDE) as usize;

/// Puts place (0, 0) in the middle of a chunk, which most soups then never leave.
const MIDDLE: i32 = CHUNK / 2;

/// One bit for each position, row by row.
type Positions = u128;

const fn rectangle([left, right]: [i32; 2], [top, bottom]: [i32; 2]) -> Positions {
    let row = (2 << right) - (1 << left);
    if top > bottom {
        0
    } else {
        row << (top * STRIDE) | rectangle([left, right], [top + 1, bottom])
    }
}

const INSIDE: Positions = rectangle([1, CHUNK], [1, CHUNK]);
const RIM: Positions = INSIDE & !rectangle([2, CHUNK - 1], [2, CHUNK - 1]);

/// For each set of changed quarters of a tile at position (1, 1), the tiles whose windows hold any of them.
const ACTIVATED: [u32; 16] = {
    let mut activated = [0; 16];
    let mut index = 0;
    while index < 16 * 4 {
        let quarters = index / 4;
        let quarter = index % 4;
        let (x, y) = (quarter % 2, quarter / 2);
        activated[quarters as usize] |=
            (quarters >> quarter & 1) as u32 * rectangle([x, x + 1], [y, y + 1]) as u32;
        index += 1;
    }
    activated
};

/// For each direction, that part of the border, and the chunk's own tiles that touch it.
const BORDERS: [(Positions, Positions); 8] = {
    let border = [[0, 0], [1, CHUNK], [CHUNK + 1, CHUNK + 1]];
    let beside = [[1, 1], [1, CHUNK], [CHUNK, CHUNK]];
    let mut borders = [(0, 0); 8];
    let mut direction = 0;
    while direction < 8 {
        let (x, y) = (
            (NEIGHBOURS[direction].0 + 1) as usize,
            (NEIGHBOURS[direction].1 + 1) as usize,
        );
        borders[direction] = (rectangle(border[x], border[y]), rectangle(beside[x], beside[y]));
        direction += 1;
    }
    borders
};

fn each(mut positions: Positions) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (positions != 0).then(|| positions.trailing_zeros())?;
        positions &= positions - 1;
        Some(first as usize)
    })
}

/// Converts a position on the border to the same tile's position in the neighbouring chunk.
fn across(position: usize, direction: usize) -> usize {
    let (dx, dy) = NEIGHBOURS[direction];
    (position as i32 - CHUNK * (dx as i32 + STRIDE * dy as i32)) as usize
}

fn towards((x, y): Place, direction: usize) -> Place {
    (
        x + NEIGHBOURS[direction].0 as i32,
        y + NEIGHBOURS[direction].1 as i32,
    )
}

struct Chunk {
    active: Positions,
    /// The tiles of the round under direction.
    stepping: Positions,
    /// The chunk's column and row.
    place: Place,
    around: [Option<u32>; 8],
    slots: [u32; POSITIONS],
    populations: [u16; POSITIONS],
}

impl Chunk {
    fn activate_around(&mut self, position: usize, quarters: u32) {
        self.active |= Positions::from(ACTIVATED[quarters as usize]) << (position - STRIDE as usize - 1);
    }

    fn occupied(&self) -> impl Iterator<Item = usize> + '_ {
        (0..POSITIONS).filter(|&position| self.populations[position] != 0)
    }
}

#[derive(Default)]
pub struct Lattice {
    chunks: Vec<Chunk>,
    by_place: FxHashMap<Place, u32>,
    /// How many chunks were left after the empty ones were last dropped. Spaceships leave a trail of empty
    /// chunks.
    kept: usize,
    population: u64,
}

impl Lattice {
    pub fn population(&self) -> u64 {
        self.population
    }

    /// The tiles with live cells, each with its slot.
    pub fn occupied(&self) -> impl Iterator<Item = (Place, u32)> + '_ {
        self.chunks.iter().flat_map(|chunk| {
            chunk.occupied().map(|position| {
                let place = |chunk: i32, within: i32| chunk * CHUNK + within - 1 - MIDDLE;
                let (x, y) = (position as i32 % STRIDE, position as i32 / STRIDE);
                (
                    (place(chunk.place.0, x), place(chunk.place.1, y)),
                    chunk.slots[position],
                )
            })
        })
    }

    pub fn clear(&mut self, slots: &mut Slots) {
        self.occupied().for_each(|(_, slot)| slots.release(slot));
        self.chunks.clear();
        self.by_place.clear();
        self.kept = 0;
        self.population = 0;
    }

    /// Puts live cells at a place that has none.
    pub fn insert(&mut self, (x, y): Place, slot: u32, population: u16) {
        let (x, y) = (x + MIDDLE, y + MIDDLE);
        let index = self.chunk_at((x.div_euclid(CHUNK), y.div_euclid(CHUNK)));
        let position = ((y.rem_euclid(CHUNK) + 1) * STRIDE + x.rem_euclid(CHUNK) + 1) as usize;
        let chunk = &mut self.chunks[index];
        chunk.slots[position] = slot;
        chunk.populations[position] = population;
        chunk.activate_around(position, ALL_QUARTERS);
        self.population += u64::from(population);
        self.activate_across_border(index);
    }

    fn chunk_at(&mut self, place: Place) -> usize {
        self.by_place
            .get(&place)
            .map(|&index| index as usize)
            .unwrap_or_else(|| {
                let slots = [EMPTY; POSITIONS];
                let populations = [0; POSITIONS];
                self.link(Chunk {
                    active: 0,
                    stepping: 0,
                    place,
                    around: [None; 8],
                    slots,
                    populations,
                })
            })
    }

    fn link(&mut self, mut chunk: Chunk) -> usize {
        let index = self.chunks.len();
        for direction in 0..8 {
            chunk.around[direction] = self.by_place.get(&towards(chunk.place, direction)).copied();
            if let Some(near) = chunk.around[direction] {
                self.chunks[near as usize].around[7 - direction] = Some(index as u32);
            }
        }
        self.by_place.insert(chunk.place, index as u32);
        self.chunks.push(chunk);
        index
    }

    /// Moves the active marks on a chunk's border to the neighbouring chunks that own those tiles.
    fn activate_across_border(&mut self, index: usize) {
        let outside = self.chunks[index].active & !INSIDE;
        if outside == 0 {
            return;
        }
        self.chunks[index].active &= INSIDE;
        for (direction, &(border, _)) in BORDERS
            .iter()
            .enumerate()
            .filter(|(_, (border, _))| border & outside != 0)
        {
            let Chunk { around, place, .. } = self.chunks[index];
            let near = around[direction]
                .map_or_else(|| self.chunk_at(towards(place, direction)), |near| near as usize);
            each(border & outside)
                .for_each(|position| self.chunks[near].active |= 1 << across(position, direction));
        }
    }

    /// Copies slots from the neighbouring chunks into the parts of the border that the stepping tiles touch.
    fn copy_border(&mut self, index: usize, stepping: Positions) {
        for (direction, &(border, _)) in BORDERS
            .iter()
            .enumerate()
            .filter(|(_, (_, adjacent))| adjacent & stepping != 0)
        {
            let near = self.chunks[index].around[direction];
            for position in each(border) {
                let slot = near.map_or(EMPTY, |near| {
                    self.chunks[near as usize].slots[across(position, direction)]
                });
                self.chunks[index].slots[position] = slot;
            }
        }
    }

    /// Adds a job for each active tile, and returns how many.
    pub fn plan(&mut self, slots: &mut Slots, jobs: &mut Vec<Job>) -> usize {
        if self.chunks.len() > 2 * self.kept + 12 {
            self.drop_empty_chunks();
        }
        let before = jobs.len();
        for index in 0..self.chunks.len() {
            let stepping = std::mem::take(&mut self.chunks[index].active);
            if stepping & RIM != 0 {
                self.copy_border(index, stepping);
            }
            let chunk = &mut self.chunks[index];
            chunk.stepping = stepping;
            for position in each(stepping) {
                let near = &chunk.slots[position - STRIDE as usize - 1..][..2 * STRIDE as usize + 3];
                let at = |x: i32, y: i32| near[(y * STRIDE + x) as usize];
                let row = |y, last| [at(0, y), at(1, y), at(2, y), last];
                jobs.push([row(0, slots.take()), row(1, 0), row(2, 0)]);
            }
        }
        jobs.len() - before
    }

    /// Applies the results of the jobs that [`Self::plan`] added.
    pub fn update(&mut self, jobs: &[Job], reports: &[u32], slots: &mut Slots) {
        let mut results = jobs.iter().zip(reports);
        for index in 0..self.chunks.len() {
            let chunk = &mut self.chunks[index];
            for (position, (job, &report)) in each(chunk.stepping).zip(&mut results) {
                let written = job[0][3];
                let population = report as u16;
                let (kept, spare) = select_unpredictable(population != 0, (written, EMPTY), (EMPTY, written));
                slots.release(std::mem::replace(&mut chunk.slots[position], kept));
                slots.release(spare);
                let earlier = std::mem::replace(&mut chunk.populations[position], population);
                self.population = self.population + u64::from(population) - u64::from(earlier);
                chunk.activate_around(position, report >> 16 & ALL_QUARTERS);
            }
            self.activate_across_border(index);
        }
    }

    fn drop_empty_chunks(&mut self) {
        self.by_place.clear();
        for chunk in std::mem::take(&mut self.chunks) {
            if chunk.active != 0 || chunk.occupied().next().is_some() {
                self.link(chunk);
            }
        }
        self.kept = self.chunks.len();
    }
}
