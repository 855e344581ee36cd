//! One colony's small tiles: where each lies, which slot holds its cells, and which can change next.
//!
//! A tile's cells in eight generations follow from its window: itself and the nearest quarters of its
//! neighbours. If the last round left that window as it was, the next leaves the tile as it is. So only
//! tiles beside a changed quarter are awake, and ash of period 1, 2, 4 or 8 costs nothing.

use rustc_hash::FxHashMap;

/// The slot that every empty tile shares.
const EMPTY: u32 = 0;

/// Stands in for every tile that has not been made. It is empty and never awake.
const NOWHERE: u32 = 0;

const ALL_QUARTERS: u32 = 0b1111;

/// A place in the lattice, as (x, y).
pub type Place = (i32, i32);

/// The `Job` of `colonies/step.wgsl`.
pub type Job = [u32; 12];

/// The slots of the GPU's buffer that hold no tile.
#[derive(Default)]
pub struct Slots {
    free: Vec<u32>,
    highest: u32,
}

impl Slots {
    pub fn take(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.highest += 1;
            self.highest
        })
    }

    fn release(&mut self, slot: u32) {
        if slot != EMPTY {
            self.free.push(slot);
        }
    }

    /// How many the buffer must have room for.
    pub fn needed(&self) -> u64 {
        u64::from(self.highest) + 1
    }
}

#[derive(Clone, Copy, Default)]
struct State {
    slot: u32,
    population: u16,
    awake: bool,
}

/// For each set of changed quarters, one bit for each of the nine tiles whose windows hold any of them.
const WOKEN: [u16; 16] = {
    let (mut woken, mut quarters) = ([0; 16], 0);
    while quarters < 16 {
        let [a, b, c, d] = [quarters & 1, quarters >> 1 & 1, quarters >> 2 & 1, quarters >> 3];
        woken[quarters as usize] = (a * 0o033) | (b * 0o066) | (c * 0o330) | (d * 0o660);
        quarters += 1;
    }
    woken
};

pub struct Lattice {
    /// These three are by tile. A tile's nine are itself and its neighbours, row by row.
    states: Vec<State>,
    nines: Vec<[u32; 9]>,
    places: Vec<Place>,
    by_place: FxHashMap<Place, u32>,
    awake: Vec<u32>,
    /// The tiles of the round under way, in the order of their jobs.
    stepping: Vec<u32>,
    /// At this many tiles, the empty ones that spaceships have left behind are dropped.
    tidy_at: usize,
    population: u64,
}

impl Lattice {
    const FIRST_TIDYING: usize = 1024;

    pub fn new() -> Self {
        Self {
            states: vec![State::default()],
            nines: vec![[NOWHERE; 9]],
            places: vec![(0, 0)],
            by_place: FxHashMap::default(),
            awake: Vec::new(),
            stepping: Vec::new(),
            tidy_at: Self::FIRST_TIDYING,
            population: 0,
        }
    }

    pub fn population(&self) -> u64 {
        self.population
    }

    /// The tiles with live cells, each with its slot.
    pub fn occupied(&self) -> impl Iterator<Item = (Place, u32)> + '_ {
        let tiles = self.places.iter().zip(&self.states);
        tiles.filter(|(_, state)| state.slot != EMPTY).map(|(&place, state)| (place, state.slot))
    }

    pub fn clear(&mut self, slots: &mut Slots) {
        self.states.drain(1..).for_each(|state| slots.release(state.slot));
        self.nines.truncate(1);
        self.places.truncate(1);
        self.by_place.clear();
        self.awake.clear();
        (self.tidy_at, self.population) = (Self::FIRST_TIDYING, 0);
    }

    /// Puts live cells at a place that has none.
    pub fn plant(&mut self, place: Place, slot: u32, population: u16) {
        let tile = self.by_place.get(&place).copied().unwrap_or_else(|| self.make(place));
        let state = &mut self.states[tile as usize];
        (state.slot, state.population) = (slot, population);
        self.population += u64::from(population);
        self.wake_around(tile, ALL_QUARTERS);
    }

    fn make(&mut self, place: Place) -> u32 {
        let tile = self.states.len() as u32;
        self.by_place.insert(place, tile);
        let at = |index| self.by_place.get(&beside(place, index)).copied().unwrap_or(NOWHERE);
        let nine: [u32; 9] = std::array::from_fn(at);
        self.states.push(State::default());
        self.nines.push(nine);
        self.places.push(place);
        for (index, near) in nine.into_iter().enumerate().filter(|&(_, near)| near != NOWHERE) {
            self.nines[near as usize][8 - index] = tile;
        }
        tile
    }

    fn wake_around(&mut self, tile: u32, quarters: u32) {
        let mut woken = WOKEN[quarters as usize];
        while woken != 0 {
            let index = woken.trailing_zeros() as usize;
            woken &= woken - 1;
            let near = match self.nines[tile as usize][index] {
                NOWHERE => self.make(beside(self.places[tile as usize], index)),
                near => near,
            };
            // Pushed and then taken back, because a branch here is mispredicted half the time.
            let was_awake = std::mem::replace(&mut self.states[near as usize].awake, true);
            self.awake.push(near);
            self.awake.truncate(self.awake.len() - usize::from(was_awake));
        }
    }

    /// Adds a job for each tile that is awake, and says how many.
    pub fn plan(&mut self, slots: &mut Slots, jobs: &mut Vec<Job>) -> usize {
        if self.states.len() >= self.tidy_at {
            self.tidy();
        }
        self.stepping.clear();
        std::mem::swap(&mut self.stepping, &mut self.awake);
        jobs.extend(self.stepping.iter().map(|&tile| {
            self.states[tile as usize].awake = false;
            let [nw, n, ne, w, own, e, sw, s, se] =
                self.nines[tile as usize].map(|near| self.states[near as usize].slot);
            [nw, n, ne, slots.take(), w, own, e, 0, sw, s, se, 0]
        }));
        self.stepping.len()
    }

    /// Takes the results of the jobs that [`Self::plan`] added.
    pub fn update(&mut self, jobs: &[Job], reports: &[u32], slots: &mut Slots) {
        for (index, (job, &report)) in jobs.iter().zip(reports).enumerate() {
            let (tile, written) = (self.stepping[index], job[3]);
            let (population, changed_quarters) = (report as u16, report >> 16 & ALL_QUARTERS);
            if changed_quarters == 0 {
                slots.release(written);
                continue;
            }
            let state = &mut self.states[tile as usize];
            slots.release(std::mem::replace(&mut state.slot, written));
            if population == 0 {
                slots.release(std::mem::replace(&mut state.slot, EMPTY));
            }
            self.population = self.population + u64::from(population) - u64::from(state.population);
            state.population = population;
            self.wake_around(tile, changed_quarters);
        }
    }

    fn tidy(&mut self) {
        let old = std::mem::replace(self, Self { population: self.population, ..Self::new() });
        for (state, place) in old.states.into_iter().zip(old.places) {
            if state.awake || state.slot != EMPTY {
                let tile = self.make(place);
                self.states[tile as usize] = state;
                self.awake.extend(state.awake.then_some(tile));
            }
        }
        self.tidy_at += 2 * self.states.len();
    }
}

/// The place of number `index` among the nine around `place`.
fn beside((x, y): Place, index: usize) -> Place {
    (x + index as i32 % 3 - 1, y + index as i32 / 3 - 1)
}
