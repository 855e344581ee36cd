//! Finds each board's transient and period, by Brent's method. Whole boards are compared, so there is no hash to trust.
//!
//! 1. A board runs on beside a still copy, which is renewed at doubling intervals. Once the copy is on the cycle, the
//!    board next equals it after one period.
//! 2. The start and a copy that is one period ahead are stepped together. They meet after the transient.
//!
//! Both go in rounds, and a board leaves the list with the round that has its answer.

use dihedra_core::batch::{Cycle, cycle};
use dihedra_core::error::Result;

use super::kernel::{Kernel, Watch};
use super::on_card::{List, OnCard, Pair, Pass, scratch};
use super::runner::{Launch, Report, Runner};
use crate::gpu::layouts::batch::{Binding, Job, NO_MATCH};
use crate::gpu::layouts::common::WORKGROUP_LANES;
use crate::gpu::shader::Shader;

/// The generations of a round while many boards are left, and the most that it has once they are few.
const SHORTEST_ROUND: u64 = 256;
const LONGEST_ROUND: u64 = 4096;

/// The least words of differences, so that the rounds of a small batch can be long.
const LEAST_DIFFERENCE_WORDS: u64 = 1 << 14;

/// The boards of a piece, each with a copy.
pub struct Watcher<'a> {
    card: &'a OnCard,
    pub boards: Pair,
    pub copies: Pair,
    differences: wgpu::Buffer,
    matches: wgpu::Buffer,
}

impl<'a> Watcher<'a> {
    pub async fn new(card: &'a OnCard, runner: &Runner) -> Result<Self> {
        let (gpu, count) = (&runner.gpu, card.piece.numbers.len() as u64);
        Ok(Self {
            card,
            boards: Pair::new(gpu, card.piece.bytes()).await?,
            copies: Pair::new(gpu, card.piece.bytes()).await?,
            differences: scratch(gpu, 4 * (count * SHORTEST_ROUND / 32).max(LEAST_DIFFERENCE_WORDS)).await?,
            matches: scratch(gpu, 4 * count).await?,
        })
    }

    /// Steps the listed boards. Gives each the first generation at which it equalled its copy, from `ignored` on, or
    /// else `NO_MATCH`.
    pub async fn round(
        &mut self,
        runner: &mut Runner,
        kernel: &Kernel,
        boards: &[u32],
        [ignored, generations]: [u32; 2],
        report: Report<'_>,
    ) -> Result<Vec<u32>> {
        let list = List::new(&runner.gpu, boards);
        let job = Job {
            difference_words: generations.div_ceil(32),
            ..runner.job()
        };
        let mut watched = 0;
        while watched < generations {
            let length = self
                .card
                .pass_length(runner, kernel, Some(&list), (generations - watched).into());
            let pass = Pass {
                kernel,
                cells: &self.boards,
                list: Some(&list),
                job: Job {
                    generations: length,
                    watched,
                    ..job
                },
                watched: Some((&self.copies, &self.differences)),
            };
            self.card.pass(runner, pass, report).await?;
            self.boards.swap();
            if kernel.watch == Some(Watch::SteppedCopy) {
                self.copies.swap();
            }
            watched += length;
        }
        let launch = Launch {
            pipeline: &runner.gpu.pipeline(Shader::new("batch/match.wgsl")),
            job: Job {
                generations,
                watched: ignored,
                ..job
            },
            buffers: vec![
                (Binding::Differences as u32, &self.differences),
                (Binding::Results as u32, &self.matches),
            ],
            items: list.length,
            item_lanes: 1,
            group_lanes: WORKGROUP_LANES,
            lane_cost: 30.0 * f64::from(generations),
        };
        runner.launch(launch, report).await?;
        runner
            .read(&self.matches, 0..boards.len(), report, <[u32]>::to_vec)
            .await
    }

    /// Runs rounds for so many `generations`. A board that matches moves from `boards` to `found`.
    async fn watch(
        &mut self,
        runner: &mut Runner,
        kernel: &Kernel,
        boards: &mut Vec<u32>,
        generations: u64,
        found: &mut [Option<u64>],
        report: Report<'_>,
    ) -> Result<()> {
        let mut done = 0;
        while done < generations && !boards.is_empty() {
            let room = self.differences.size() / 4 / boards.len() as u64 * 32;
            let length = done
                .clamp(SHORTEST_ROUND, LONGEST_ROUND)
                .min(room)
                .min(generations - done);
            // A still copy has just been taken from its board.
            let ignored = u32::from(done == 0 && kernel.watch == Some(Watch::StillCopy));
            let report = &|_| report(done as f64 / generations as f64);
            let matches = self
                .round(runner, kernel, boards, [ignored, length as u32], report)
                .await?;
            for (&board, first) in boards.iter().zip(matches) {
                found[board as usize] = (first != NO_MATCH).then(|| done + u64::from(first));
            }
            boards.retain(|&board| found[board as usize].is_none());
            done += length;
        }
        Ok(())
    }
}

/// Steps each board of the front buffer by its own number of generations: for each power of two, the boards whose
/// number has it.
async fn step_each(
    card: &OnCard,
    runner: &mut Runner,
    cells: &mut Pair,
    counts: &[u64],
    report: Report<'_>,
) -> Result<()> {
    let bits = counts.iter().fold(0, |bits, count| bits | count);
    let mean = counts.iter().map(|&count| count as f64).sum::<f64>() / counts.len() as f64;
    let kernel = &Kernel::of(&card.piece, runner, mean as u64, None, report).await?;
    for power in (0..64).map(|bit| 1_u64 << bit).filter(|power| bits & power != 0) {
        let boards = (0..).zip(counts).filter(|&(_, count)| count & power != 0);
        let list = List::new(&runner.gpu, &boards.map(|(board, _)| board).collect::<Vec<_>>());
        // The other boards stay in this buffer, so the listed ones have to end there too, even by a pass of no generations.
        let (mut left, mut is_away) = (power, false);
        while left > 0 || is_away {
            let generations = card.pass_length(runner, kernel, Some(&list), left);
            let pass = Pass {
                kernel,
                cells,
                list: Some(&list),
                job: Job {
                    generations,
                    ..runner.job()
                },
                watched: None,
            };
            let done = (bits & (power - 1)) + (power - left);
            card.pass(runner, pass, &|_| report(done as f64 / bits as f64))
                .await?;
            cells.swap();
            left -= u64::from(generations);
            is_away ^= true;
        }
    }
    Ok(())
}

/// The cycle of each of the piece's boards that repeats within `limit` generations. The boards stay as they are.
pub async fn find(
    card: &OnCard,
    runner: &mut Runner,
    limit: u64,
    report: Report<'_>,
) -> Result<Vec<Option<Cycle>>> {
    let count = card.piece.numbers.len();
    let mut watcher = Watcher::new(card, runner).await?;
    let expected = limit.min(LONGEST_ROUND);

    let kernel = Kernel::of(&card.piece, runner, expected, Some(Watch::StillCopy), report).await?;
    let mut periods = vec![None; count];
    let mut boards: Vec<u32> = (0..count as u32).collect();
    runner
        .recorder()
        .copy_whole(&card.cells.front, &watcher.boards.front);
    let mut age = 0;
    while !boards.is_empty() {
        // A board that repeats within the limit is on its cycle by then, and that is no longer than the limit.
        let is_last = age == limit;
        let interval = if is_last {
            limit.saturating_add(1)
        } else {
            age.max(SHORTEST_ROUND).min(limit - age)
        };
        runner
            .recorder()
            .copy_whole(&watcher.boards.front, &watcher.copies.front);
        let report = &|share| report(0.4 * (age as f64 + share * interval as f64) / limit.max(1) as f64);
        watcher
            .watch(runner, &kernel, &mut boards, interval, &mut periods, report)
            .await?;
        if is_last {
            break;
        }
        age += interval;
    }

    let report = &|share| report(0.8 + 0.2 * share);
    let kernel = Kernel::of(&card.piece, runner, expected, Some(Watch::SteppedCopy), report).await?;
    let mut transients = vec![None; count];
    let mut boards: Vec<u32> = (0..count as u32)
        .filter(|&board| periods[board as usize].is_some())
        .collect();
    runner
        .recorder()
        .copy_whole(&card.cells.front, &watcher.boards.front);
    runner
        .recorder()
        .copy_whole(&card.cells.front, &watcher.copies.front);
    let leads: Vec<u64> = periods.iter().map(|period| period.unwrap_or(0)).collect();
    step_each(card, runner, &mut watcher.boards, &leads, &|_| report(0.0)).await?;
    watcher
        .watch(runner, &kernel, &mut boards, limit, &mut transients, report)
        .await?;

    let found = |(transient, period): (Option<u64>, Option<u64>)| {
        Some(cycle(transient?, period?)).filter(|found| found.transient + found.period <= limit)
    };
    Ok(transients.into_iter().zip(periods).map(found).collect())
}

/// Puts the boards as they are after `generations` in the back buffer. `cycles` are those of the whole batch, and whole
/// periods are left out.
pub async fn skip_ahead(
    card: &OnCard,
    runner: &mut Runner,
    cycles: &[Option<Cycle>],
    generations: u64,
    report: Report<'_>,
) -> Result<()> {
    let needed = |&number: &u32| {
        // Round numbers have few bits set, and each bit is a pass.
        let settled = |found: Cycle| (found.transient.next_multiple_of(SHORTEST_ROUND), found.period);
        match cycles[number as usize].map(settled) {
            Some((settled, period)) if settled < generations => settled + (generations - settled) % period,
            _ => generations,
        }
    };
    let counts: Vec<u64> = card.piece.numbers.iter().map(needed).collect();
    let mut cells = Pair {
        front: card.cells.back.clone(),
        back: scratch(&runner.gpu, card.piece.bytes()).await?,
    };
    runner.recorder().copy_whole(&card.cells.front, &cells.front);
    step_each(card, runner, &mut cells, &counts, report).await
}
