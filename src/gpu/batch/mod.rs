//! Many small boards of one size, each stepped alone and under its own rule.
//!
//! ```text
//! rules ── split ──▶ Piece: boards that share a kernel ──▶ OnCard: their words in two buffers
//!                      │                                      ▲
//!                      └──▶ Kernel: a family and a Shape ──▶ Runner: passes, sized by the clock
//! ```
//!
//! A pass reads the front buffer and writes the back one. They swap only when every piece has had its pass, so the
//! boards are always at one generation. If they do not all fit, they live on the host, and visit the GPU piece by piece.

mod cycles;
mod kernel;
mod on_card;
mod packing;
mod piece;
mod runner;
mod self_check;
mod shape;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use dihedra_core::batch::{Cycle, Randomness, generations_to_repeat};
use dihedra_core::engine::generation_after;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Space;
use dihedra_core::memory::{self, bytes_text};
use dihedra_core::rule::Rule;
pub(super) use kernel::BatchKernels;
pub use on_card::Counted;
use on_card::OnCard;
use piece::Piece;
use runner::Runner;
pub use runner::{Report, part_of, unreported};

use super::Gpu;

/// The most bytes of a piece's buffer. A card's headroom holds a visiting piece and the copies of a watch.
const PIECE_BYTES: u64 = 64 << 20;

/// A piece that lives on the host is stepped this far on a visit, which makes up for carrying it.
const VISIT_GENERATIONS: u64 = 4096;

/// The first cells of a batch.
#[derive(Clone, Copy)]
pub enum Filling<'a> {
    /// Board by board, and row by row.
    Cells(&'a [u8]),
    /// With no density, each rule has its default.
    Soups { seed: u64, density: Option<f64> },
}

struct OnHost {
    piece: Arc<Piece>,
    words: Vec<u32>,
    changes: Vec<u32>,
}

enum Place {
    Card(Vec<OnCard>),
    Host(Vec<OnHost>),
}

/// What the back buffers hold.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Previous {
    /// No step has been made.
    Nothing,
    /// The generation before.
    Kept,
    /// What a step left there that was stopped.
    Lost,
}

pub struct GpuBoards {
    runner: Runner,
    place: Place,
    count: usize,
    pub generation: u64,
    previous: Previous,
}

fn most_piece_bytes(gpu: &Gpu) -> u64 {
    let limits = gpu.device.limits();
    PIECE_BYTES
        .min(limits.max_storage_buffer_binding_size)
        .min(limits.max_buffer_size)
}

impl GpuBoards {
    /// Whether the kernels of a batch step such boards, if they are not too large.
    pub fn has_kernels<'a>(mut rules: impl Iterator<Item = &'a Rule>, space: Space) -> bool {
        matches!(space, Space::Torus(_) | Space::Dead(_))
            && rules.all(|rule| rule.range() == Some(1) && rule.as_wide().is_none())
    }

    /// Whether they do, and a board fits a buffer.
    pub fn can_run(gpu: &Gpu, rules: &[&Rule], space: Space) -> bool {
        let planes = rules.iter().map(|rule| rule.planes()).max().unwrap_or(1);
        Self::has_kernels(rules.iter().copied(), space)
            && 4 * packing::board_words(space.area().size(), planes) as u64 <= most_piece_bytes(gpu)
    }

    /// `count` boards, which are yet to be [filled](Self::fill). There is one rule, or one for each. With `for_cards`
    /// the kernels are those of a card, whatever the adapter.
    pub async fn new(
        gpu: &Gpu,
        rules: &[&Rule],
        space: Space,
        count: usize,
        for_cards: bool,
    ) -> Result<Self> {
        // A visiting piece and the copies of a watch take up to eight buffers.
        let piece_bytes = most_piece_bytes(gpu).min(gpu.capacity.memory.map_or(u64::MAX, |limit| limit / 8));
        let pieces = piece::split(rules, count, space.area().size(), piece_bytes);
        let bytes: u64 = pieces.iter().map(|piece| piece.bytes_on_card()).sum();
        let place = match OnCard::all(gpu, &pieces, bytes).await {
            Some(cards) => Place::Card(cards),
            None if bytes > memory::available() => {
                return Err(Error::input(format!(
                    "a batch of {count} boards of {} needs {}, and neither {} nor the host has that much free",
                    space.area().size(),
                    bytes_text(bytes.into()),
                    gpu.name()
                )));
            }
            None => {
                log::info!(
                    "a batch of {count} boards goes through in {} pieces",
                    pieces.len()
                );
                let empty = |piece| OnHost {
                    piece,
                    words: Vec::new(),
                    changes: Vec::new(),
                };
                Place::Host(pieces.into_iter().map(empty).collect())
            }
        };
        Ok(Self {
            runner: Runner::new(gpu, space, for_cards),
            place,
            count,
            generation: 0,
            previous: Previous::Nothing,
        })
    }

    /// Replaces every cell. If that fails, some boards have the new cells and some the old.
    pub async fn fill(&mut self, filling: Filling<'_>, report: Report<'_>) -> Result<()> {
        let runner = &mut self.runner;
        // A write goes ahead of the commands that are not submitted yet.
        runner.finish(report).await?;
        self.previous = Previous::Nothing;
        match &mut self.place {
            Place::Card(cards) => {
                for (index, card) in cards.iter().enumerate() {
                    card.fill(runner, filling, &part_of(report, index, cards.len()))
                        .await?;
                }
            }
            Place::Host(stored) => {
                let count = stored.len();
                for (index, stored) in stored.iter_mut().enumerate() {
                    let report = &part_of(report, index, count);
                    let card = OnCard::visiting(&runner.gpu, &stored.piece, &[]).await?;
                    card.fill(runner, filling, report).await?;
                    stored.words = card.words(runner, report).await?;
                }
            }
        }
        Ok(())
    }

    pub fn set_randomness(&mut self, randomness: Randomness) {
        self.runner.randomness = randomness;
    }

    /// A step so short that waiting would be most of it is left to the next call that needs the cells.
    pub async fn step(&mut self, generations: u64, report: Report<'_>) -> Result<()> {
        if generations == 0 {
            return Ok(());
        }
        let (runner, first) = (&mut self.runner, self.generation);
        let target = generation_after(first, generations)?;
        match &mut self.place {
            Place::Card(cards) => {
                self.previous = Previous::Lost;
                on_card::step_all(cards, runner, &mut self.generation, target, report).await?;
                self.previous = Previous::Kept;
                runner.finish_if_long(&|_| report(1.0)).await
            }
            Place::Host(stored) => {
                while self.generation < target {
                    let end = target.min(self.generation.saturating_add(VISIT_GENERATIONS));
                    let [from, to] =
                        [self.generation, end].map(|at| (at - first) as f64 / generations as f64);
                    let report = &|share| report(from + share * (to - from));
                    let mut stepped = Vec::new();
                    for (index, old) in stored.iter().enumerate() {
                        let report = &part_of(report, index, stored.len());
                        let mut visitor = [OnCard::visiting(&runner.gpu, &old.piece, &old.words).await?];
                        on_card::step_all(&mut visitor, runner, &mut { self.generation }, end, report)
                            .await?;
                        let report = &|_| report(1.0);
                        stepped.push(OnHost {
                            piece: old.piece.clone(),
                            words: visitor[0].words(runner, report).await?,
                            changes: visitor[0].count(runner, Counted::Changes, report).await?,
                        });
                    }
                    *stored = stepped;
                    self.generation = end;
                    self.previous = Previous::Kept;
                }
                Ok(())
            }
        }
    }

    /// Writes the states of as many boards as `cells` has room for, board by board and row by row.
    pub async fn read(&mut self, first: usize, cells: &mut [u8], report: Report<'_>) -> Result<()> {
        match &self.place {
            Place::Card(cards) => {
                for (index, card) in cards.iter().enumerate() {
                    let piece = &card.piece;
                    let words = packing::words_for(piece, first, cells);
                    if !words.is_empty() {
                        let report = &part_of(report, index, cards.len());
                        let unpack = |words: &[u32]| packing::unpack(piece, first, words, cells);
                        self.runner.read(&card.cells.front, words, report, unpack).await?;
                    }
                }
            }
            Place::Host(stored) => {
                for (index, each) in stored.iter().enumerate() {
                    report(index as f64 / stored.len() as f64)?;
                    let words = &each.words[packing::words_for(&each.piece, first, cells)];
                    packing::unpack(&each.piece, first, words, cells);
                }
            }
        }
        Ok(())
    }

    pub async fn count(&mut self, counted: Counted) -> Result<Vec<u64>> {
        let mut counts = vec![0; self.count];
        match (counted, self.previous) {
            (Counted::Changes, Previous::Nothing) => return Ok(counts),
            (Counted::Changes, Previous::Lost) => {
                return Err(Error::failed(
                    "the last step was stopped, and the generation before is gone; step again",
                ));
            }
            _ => {}
        }
        let runner = &mut self.runner;
        let mut place =
            |piece: &Piece, own: &[u32]| piece.scatter(own.iter().map(|&count| count.into()), &mut counts);
        match &self.place {
            Place::Card(cards) => {
                for card in cards {
                    place(&card.piece, &card.count(runner, counted, &unreported).await?);
                }
            }
            Place::Host(stored) if counted == Counted::Changes => {
                stored.iter().for_each(|each| place(&each.piece, &each.changes));
            }
            Place::Host(stored) => {
                for each in stored {
                    let card = OnCard::visiting(&runner.gpu, &each.piece, &each.words).await?;
                    place(&each.piece, &card.count(runner, counted, &unreported).await?);
                }
            }
        }
        Ok(counts)
    }

    /// Finds the boards that repeat within `limit` generations, and steps until they all have, or to the limit.
    pub async fn run_until_periodic(&mut self, limit: u64, report: Report<'_>) -> Result<Vec<Option<Cycle>>> {
        const FINDING: f64 = 0.75;
        let mut found = vec![None; self.count];
        let runner = &mut self.runner;
        let finding = &|share| report(FINDING * share);
        match &self.place {
            Place::Card(cards) => {
                for (index, card) in cards.iter().enumerate() {
                    let own =
                        cycles::find(card, runner, limit, &part_of(finding, index, cards.len())).await?;
                    card.piece.scatter(own, &mut found);
                }
            }
            Place::Host(stored) => {
                for (index, each) in stored.iter().enumerate() {
                    let card = OnCard::visiting(&runner.gpu, &each.piece, &each.words).await?;
                    let own =
                        cycles::find(&card, runner, limit, &part_of(finding, index, stored.len())).await?;
                    each.piece.scatter(own, &mut found);
                }
            }
        }
        let mut generations = generations_to_repeat(&found, limit);
        let target = generation_after(self.generation, generations)?;
        let stepping = &|share| report(FINDING + (1.0 - FINDING) * share);
        // The last generation is an ordinary step, which keeps the one before it.
        if let (Place::Card(cards), 2..) = (&mut self.place, generations) {
            self.previous = Previous::Lost;
            for (index, card) in cards.iter().enumerate() {
                let report = &part_of(stepping, index, cards.len());
                cycles::skip_ahead(card, runner, &found, generations - 1, report).await?;
            }
            cards.iter_mut().for_each(|card| card.cells.swap());
            self.generation = target - 1;
            generations = 1;
        }
        self.step(generations, stepping).await.map(|()| found)
    }
}
