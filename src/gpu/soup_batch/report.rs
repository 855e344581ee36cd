//! Reads what a submission wrote to the `Output` of `soup_batch/output.wgsl`.

use dihedra_core::grid::{Cells, Point};

use super::layout::{HEADER_WORDS, ORIGIN_CELL, ORIGIN_TILE, OUTPUT_HEAD_WORDS, TILES_ACROSS, tile_words};
use super::shapes::MOST_SHAPES;
use crate::gpu::small_tiles::{self, ROUND};

/// Names a soup that waits to hear whether it has settled.
#[derive(Clone, Copy, Debug)]
pub struct Question {
    pub(super) slot: u32,
    pub(super) number: u32,
}

/// A soup's cells as the GPU sent them. They are unpacked by whichever thread examines them.
pub struct SentCells {
    planes: usize,
    tiles: Vec<u32>,
    /// The ships that were removed: each one's shape, and the corner of its box.
    pub ships: Vec<(u32, Point)>,
}

impl SentCells {
    /// All but the ships.
    pub fn unpack(&self) -> Cells {
        let place = |word: u32| {
            [word % TILES_ACROSS, word / TILES_ACROSS]
                .map(|tile| tile as i32 - ORIGIN_TILE)
                .into()
        };
        let tiles = self.tiles.chunks(tile_words(self.planes));
        let tiles: Vec<_> = tiles
            .map(|tile| (place(tile[0]), bytemuck::cast_slice(&tile[1..])))
            .collect();
        small_tiles::unpack(&tiles)
    }
}

pub enum Ending {
    /// It has settled, and its objects are in the report's counts.
    Counted { objects: u64 },
    /// It is due for a check that the GPU could not make. With no question, it has reached a limit and is gone.
    Sent(SentCells, Option<Question>),
    /// It needs more room than a soup has here.
    Outgrown,
    /// Cells came near a ship that had been removed, so it must start again.
    Disturbed { kept_ships: bool },
}

pub struct SoupRecord {
    pub index: u64,
    pub generation: u64,
    pub population: u64,
    pub ending: Ending,
}

#[derive(Default)]
pub struct Report {
    /// How often each shape was counted, for those that were.
    pub counts: Vec<(u32, u64)>,
    pub soups: Vec<SoupRecord>,
    /// How many starts have ever left the queue.
    pub(super) taken: u32,
}

impl Report {
    pub(super) fn read(output: &[u32], planes: usize, shapes: u32) -> Self {
        let (head, rest) = output.split_at(OUTPUT_HEAD_WORDS);
        let (counts, records) = rest.split_at(MOST_SHAPES);
        let mut records = &records[..head[1] as usize];
        let mut take = |words: usize| records.split_off(..words);
        let mut soups = Vec::new();
        while let Some(
            &[
                kind,
                slot,
                number,
                low,
                high,
                round,
                population,
                objects,
                ships,
                tiles,
                kept_ships,
            ],
        ) = take(HEADER_WORDS)
        {
            let coordinate = |word: u32| i64::from(word as i32) - ORIGIN_CELL;
            let ships = take(3 * ships as usize).unwrap_or_default().chunks(3);
            let cells = SentCells {
                planes,
                ships: ships
                    .map(|ship| (ship[0], Point::new(coordinate(ship[1]), coordinate(ship[2]))))
                    .collect(),
                tiles: take(tiles as usize * tile_words(planes))
                    .unwrap_or_default()
                    .to_vec(),
            };
            soups.push(SoupRecord {
                index: u64::from(high) << 32 | u64::from(low),
                generation: u64::from(round) * ROUND,
                population: population.into(),
                ending: match kind {
                    1 => Ending::Counted {
                        objects: objects.into(),
                    },
                    2 => Ending::Sent(cells, Some(Question { slot, number })),
                    3 => Ending::Sent(cells, None),
                    4 => Ending::Outgrown,
                    _ => Ending::Disturbed {
                        kept_ships: kept_ships != 0,
                    },
                },
            });
        }
        let counted = (0..shapes).zip(counts).skip(1).filter(|&(_, &count)| count != 0);
        Self {
            counts: counted.map(|(shape, &count)| (shape, count.into())).collect(),
            soups,
            taken: head[2],
        }
    }
}
