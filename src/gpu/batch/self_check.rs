//! Compares a kernel with the reference on two boards, before it is trusted with a user's.

use std::sync::Arc;

use dihedra_core::error::{Error, Hint, Result};
use dihedra_core::grid::{Size, Space};
use dihedra_core::reference::BoardRules;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::cycles::Watcher;
use super::kernel::Kernel;
use super::on_card::OnCard;
use super::packing::{pack, unpack};
use super::piece::Piece;
use super::runner::{Report, Runner};

/// Where a board is cut, the kernel does not depend on its length, so a window and a little more will do. An
/// even side stays even, which Margolus blocks need.
fn small_size(kernel: &Kernel, Size { width, height }: Size) -> Size {
    let shape = kernel.shape;
    Size::new(
        match shape.is_cut_across {
            true => 32 * u64::from(shape.words + 1) + width % 32,
            false => width,
        },
        match shape.is_cut_down {
            true => (u64::from(shape.stack * shape.rows) + 1).next_multiple_of(2 - height % 2),
            false => height,
        },
    )
}

/// Fails if the kernel, which `user` has asked for to step `piece`, makes other cells than the reference does.
pub async fn check(kernel: &Kernel, piece: &Piece, user: &Runner, report: Report<'_>) -> Result<()> {
    let (gpu, wgsl) = (&user.gpu, kernel.shader.source());
    if gpu.kernel_cache().has_passed(&wgsl) {
        return Ok(());
    }
    let size = small_size(kernel, piece.size);
    let piece = Arc::new(piece.sample(2, size));
    let runner = &mut Runner::new(gpu, Space::new(user.space.edges(), size), user.for_cards);
    runner.randomness = user.randomness;
    let mut random = SmallRng::seed_from_u64(1);
    let state = |_| random.random_range(0..piece.rule.states()) as u8 * u8::from(random.random_bool(0.7));
    let start: Vec<u8> = (0..2 * size.cells()).map(state).collect();

    let generations = kernel.longest_pass.min(2);
    let mut history = vec![start];
    for generation in 0..generations.into() {
        let step = |(number, cells)| {
            let (rule, space, randomness) = (&piece.rule, runner.space, runner.randomness);
            BoardRules {
                rule,
                space,
                randomness,
                number,
            }
            .next(cells, generation)
        };
        let boards = (0..).zip(history[generation as usize].chunks(size.cells() as usize));
        history.push(boards.map(step).collect::<Result<Vec<_>>>()?.concat());
    }
    let (start, expected) = (&history[0], &history[generations as usize]);

    let card = OnCard::visiting(gpu, &piece, &pack(&piece, start)).await?;
    let mut is_right = true;
    let end = match kernel.watch {
        None => card
            .step(runner, kernel, 0, generations, report)
            .await
            .map(|()| card.cells.back.clone())?,
        Some(_) => {
            // The first board's copy is the same as it, and the second's differs in its last cell.
            let mut copies = start.clone();
            copies
                .last_mut()
                .into_iter()
                .for_each(|last| *last = u8::from(*last == 0));
            let mut watcher = Watcher::new(&card, runner).await?;
            for (pair, cells) in [(&watcher.boards, start), (&watcher.copies, &copies)] {
                gpu.write_buffer(&pair.front, 0, bytemuck::cast_slice(&pack(&piece, cells)));
            }
            let matches = watcher
                .round(runner, kernel, &[1, 0], [0, generations], report)
                .await?;
            is_right = matches[1] == 0 && matches[0] != 0;
            watcher.boards.front
        }
    };
    let mut found = vec![0; start.len()];
    runner
        .read(&end, 0..piece.bytes() as usize / 4, report, |words| {
            unpack(&piece, 0, words, &mut found)
        })
        .await?;
    if !is_right || found != *expected {
        let problem = format!(
            "the kernel for a batch of {} on a {} failed its check on {}. Please report it",
            piece.rule,
            user.space,
            gpu.name()
        );
        return Err(Error::failed(problem).with_hint(Hint::ReportWithVerify));
    }
    gpu.kernel_cache().note_passed(&wgsl);
    Ok(())
}
