//! What a submission has found.

use std::ops::Range;

use dihedra_core::grid::{Cells, Point, Run};

use super::ROUND;
use super::layout::{Layout, corner_of};
use crate::gpu::layouts::soups::{Record, Ship, Stage};

#[derive(Default)]
pub struct Report {
    /// The soups that have left the queue.
    pub begun: Vec<Range<u64>>,
    /// For each place, one more than the number of the soup that is there, or 0.
    pub occupants: Vec<u64>,
    /// The settled soups that have no record, and their generations added up.
    pub counted: u64,
    pub counted_generations: u64,
    /// Each shape that was counted in a settled soup, and how often.
    pub counts: Vec<(u32, u32)>,
    pub records: Vec<SoupRecord>,
    /// How many tiles were stepped by a pass.
    pub steps: u64,
    /// How often a soup had to go to the host, whether or not it was let go.
    pub attempts_to_send: u64,
}

pub struct SoupRecord {
    pub index: u64,
    pub generation: u64,
    pub population: u64,
    pub ending: Ending,
}

pub enum Ending {
    /// It has settled, and its shapes are among the counts.
    Counted { objects: u64 },
    /// The host is to examine it. With a question, the soup waits for the answer.
    Sent(SentCells, Option<Question>),
    /// It is given up. These are the cells outside its body.
    Exploded(SentCells),
    /// It has to start again with more caution, because cells came near a ship that was lifted.
    Approached { caution: u32 },
    /// It has to start again, because there was no room for it.
    CrowdedOut { caution: u32 },
    /// The host has to run it.
    Outgrown,
}

#[derive(Clone, Copy, Debug)]
pub struct Question {
    pub slot: u32,
    pub(super) number: u32,
}

pub struct LiftedShip {
    pub shape: u32,
    /// Where it had that shape, and when.
    pub corner: Point,
    pub generation: u64,
}

/// A soup's cells as the GPU packs them. Unpacking them is left to the thread that examines them.
pub struct SentCells {
    pub ships: Vec<LiftedShip>,
    /// The lowest bytes of the populations in the last [`SENT_ROUNDS`](super::SENT_ROUNDS) of whole cycles, the latest
    /// first. Only an old soup that is given up has them.
    pub populations: Vec<u8>,
    /// Each tile's place, and then its texels.
    words: Vec<u32>,
    planes: usize,
    /// What turns the coordinates of a tile's even side into the soup's own.
    offset: Point,
}

impl SentCells {
    pub fn is_empty(&self) -> bool {
        self.words.is_empty() && self.ships.is_empty()
    }

    /// Without the ships.
    pub fn unpack(&self) -> Cells {
        let mut tiles: Vec<_> = self.words.chunks(1 + 48 * self.planes).collect();
        tiles.sort_unstable_by_key(|tile| tile[0]);
        let mut cells = Cells::default();
        for level in tiles.chunk_by(|one, other| one[0] >> 16 == other[0] >> 16) {
            for y in 0..32 {
                level.iter().for_each(|tile| self.unpack_row(tile, y, &mut cells));
            }
        }
        cells
    }

    fn unpack_row(&self, tile: &[u32], y: usize, cells: &mut Cells) {
        let mut planes = [0_u64; 8];
        for (plane, row) in planes[..self.planes].iter_mut().enumerate() {
            for column in 0..3 {
                let word = tile[1 + 4 * ((y / 8 * 3 + column) * self.planes + plane) + y % 8 / 2];
                *row |= u64::from(word >> (16 * (y % 2)) & 0xffff) << (16 * column);
            }
        }
        let planes = &planes[..self.planes];
        let corner = corner_of(tile[0]);
        let mut live = planes.iter().fold(0, |live, row| live | row);
        while live != 0 {
            let x = live.trailing_zeros();
            live &= live - 1;
            let state = planes
                .iter()
                .rfold(0, |state, row| state << 1 | (row >> x & 1) as u8);
            let at = Point::new(
                corner.x + self.offset.x + i64::from(x),
                corner.y + self.offset.y + y as i64,
            );
            cells.push(Run::cell(at, state));
        }
    }
}

/// `offset` turns the GPU's coordinates into the soups' own.
pub(super) fn read_records(mut words: &[u32], layout: &Layout, offset: Point) -> Vec<SoupRecord> {
    let planes = layout.planes as usize;
    let mut records = Vec::new();
    while let Some(head) = words.split_off(..size_of::<Record>() / 4) {
        let record: Record = bytemuck::cast_slice(head)[0];
        let mut take = |count: usize| words.split_off(..count).unwrap_or_default();
        let populations = take(2 * record.cycles as usize);
        let ships: &[Ship] = bytemuck::cast_slice(take(record.ships as usize * size_of::<Ship>() / 4));
        let tiles = take(record.tiles as usize * (1 + 48 * planes));
        let lifted = |ship: &Ship| LiftedShip {
            shape: ship.shape,
            corner: Point::new(
                i64::from(ship.corner[0]) + offset.x,
                i64::from(ship.corner[1]) + offset.y,
            ),
            generation: u64::from(ship.round) * ROUND,
        };
        let stagger = 8 * (u64::from(record.round) * layout.passes % 2) as i64;
        let cells = || SentCells {
            ships: ships.iter().map(lifted).collect(),
            populations: populations.iter().flat_map(|word| word.to_le_bytes()).collect(),
            words: tiles.to_vec(),
            planes,
            offset: Point::new(offset.x + stagger, offset.y + stagger),
        };
        let Record {
            slot,
            number,
            caution,
            ..
        } = record;
        let is = |stage: Stage| record.stage == stage as u32;
        records.push(SoupRecord {
            index: u64::from(record.index[0]) | u64::from(record.index[1]) << 32,
            generation: u64::from(record.round) * ROUND,
            population: record.population.into(),
            ending: if is(Stage::Counted) {
                Ending::Counted {
                    objects: record.objects.into(),
                }
            } else if is(Stage::Approached) {
                Ending::Approached { caution }
            } else if is(Stage::CrowdedOut) {
                Ending::CrowdedOut { caution }
            } else if is(Stage::Outgrown) {
                Ending::Outgrown
            } else if record.has_exploded == 1 {
                Ending::Exploded(cells())
            } else {
                Ending::Sent(cells(), is(Stage::Asking).then_some(Question { slot, number }))
            },
        });
    }
    records
}
