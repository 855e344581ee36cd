//! Between a byte for each cell and the words that `batch/job.wgsl` describes. For a short run this is the whole cost.

use std::ops::Range;

use dihedra_core::grid::Size;
use dihedra_core::grid::bytes::{first_states, plane_of, put_states, states_of};
use rayon::prelude::*;

use super::piece::Piece;

/// Fewer cells than this are not worth another thread.
const CELLS_A_TASK: usize = 1 << 18;

pub fn board_words(size: Size, planes: u8) -> usize {
    let words = u128::from(size.width.div_ceil(32)) * u128::from(size.height) * u128::from(planes);
    words.min(u32::MAX as u128 / 4) as usize
}

/// For each word of a board: its first cell, and how many it has.
fn spans(width: usize) -> impl Iterator<Item = (usize, usize)> {
    let (mut next, mut left) = (0, width);
    std::iter::repeat_with(move || {
        let (start, length) = (next, left.min(32));
        next += length;
        left = if left > 32 { left - 32 } else { width };
        (start, length)
    })
}

/// Each word takes the 32 bytes from its first cell on, and drops those of the next row.
#[inline(always)]
fn pack_board(cells: &[u8], width: usize, planes: usize, words: &mut [u32]) {
    for (word, (start, length)) in words.chunks_exact_mut(planes).zip(spans(width)) {
        let states = first_states(&cells[start..]);
        for (plane, word) in word.iter_mut().enumerate() {
            *word = plane_of(states, plane) & u32::MAX >> (32 - length);
        }
    }
}

/// Each word writes 32 bytes, and the next one writes over those that are not its own.
#[inline(always)]
fn unpack_board(words: &[u32], width: usize, planes: usize, cells: &mut [u8]) {
    for (word, (start, _)) in words.chunks_exact(planes).zip(spans(width)) {
        put_states(states_of(word.iter().copied()), &mut cells[start..]);
    }
}

/// The piece's boards, from the cells of the whole batch.
pub fn pack(piece: &Piece, cells: &[u8]) -> Vec<u32> {
    let (length, width) = (piece.size.cells() as usize, piece.size.width as usize);
    let planes = usize::from(piece.planes());
    let mut words = vec![0; piece.bytes() as usize / 4];
    let boards = words.par_chunks_mut(piece.board_words()).zip(&piece.numbers);
    boards
        .with_min_len(CELLS_A_TASK / length + 1)
        .for_each(|(words, &number)| {
            // Reading on into the next board spares this one's last row the padding.
            let cells = &cells[number as usize * length..];
            match planes {
                1 => pack_board(cells, width, 1, words),
                _ => pack_board(cells, width, planes, words),
            }
        });
    words
}

/// Which of the piece's words hold boards that `cells` has room for, if it starts with the batch's board `first`.
pub fn words_for(piece: &Piece, first: usize, cells: &[u8]) -> Range<usize> {
    let end = first + cells.len() / piece.size.cells() as usize;
    piece.boards_before(first) * piece.board_words()..piece.boards_before(end) * piece.board_words()
}

/// Writes the boards in those words to their places in `cells`.
pub fn unpack(piece: &Piece, first: usize, words: &[u32], cells: &mut [u8]) {
    let (length, width) = (piece.size.cells() as usize, piece.size.width as usize);
    let planes = usize::from(piece.planes());
    let (mut all, mut passed) = (cells.chunks_exact_mut(length), first as u32);
    let own = |&number: &u32| all.nth((number - std::mem::replace(&mut passed, number + 1)) as usize);
    let numbers = &piece.numbers[piece.boards_before(first)..];
    let own: Vec<&mut [u8]> = numbers.iter().map_while(own).collect();
    let boards = words.par_chunks(piece.board_words()).zip(own);
    boards
        .with_min_len(CELLS_A_TASK / length + 1)
        .for_each(|(words, cells)| match planes {
            1 => unpack_board(words, width, 1, cells),
            _ => unpack_board(words, width, planes, cells),
        });
}
