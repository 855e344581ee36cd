//! One patch in a snapshot: its place, then its 128-bit rows, whole or with the zero bytes left out.

use crate::error::{Error, Result};
use crate::grid::{Patch, Point, Rect, Size, Space, planes_for};
use crate::pattern::model::Header;
use crate::pattern::source::LARGEST_PATCH;

const DENSE: u8 = 0;
const SPARSE: u8 = 1;

/// Appends the patch, unless it is dead.
pub fn encode(patch: &Patch, out: &mut Vec<u8>) -> Result<()> {
    let area = patch.area();
    let words = patch.words();
    let size = area.size();
    if size.width > LARGEST_PATCH.width || size.height > LARGEST_PATCH.height {
        return Err(Error::failed(format!(
            "a {size} patch is too large for a snapshot"
        )));
    }
    let live_words = words.iter().filter(|&&word| word != 0);
    let live_length: usize = live_words
        .clone()
        .map(|&word| 2 + live_bytes(word).count_ones() as usize)
        .sum();
    if live_length == 0 {
        return Ok(());
    }
    let layout = if words.len().div_ceil(8) + live_length < size_of_val(words) {
        SPARSE
    } else {
        DENSE
    };
    out.extend(area.left.to_le_bytes());
    out.extend(area.top.to_le_bytes());
    out.extend([
        (size.width - 1) as u8,
        (size.height - 1) as u8,
        patch.planes(),
        layout,
    ]);
    if layout == DENSE {
        out.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        return Ok(());
    }
    out.extend(words.chunks(8).map(|eight| {
        eight
            .iter()
            .rfold(0, |bits, &word| bits << 1 | u8::from(word != 0))
    }));
    for &word in live_words {
        out.extend(live_bytes(word).to_le_bytes());
        // Each byte is stored, and overwritten by the next if it was zero. This avoids a branch.
        let mut kept = [0; 16];
        let mut count = 0;
        for byte in word.to_le_bytes() {
            kept[count % 16] = byte;
            count += usize::from(byte != 0);
        }
        let end = out.len() + count;
        out.extend(kept);
        out.truncate(end);
    }
    Ok(())
}

/// A bit for each byte of the word that is not zero.
fn live_bytes(word: u128) -> u16 {
    const LOW: u64 = u64::from_le_bytes([0x7f; 8]);
    // The sum carries into the top bit of each live byte, and the product gathers those bits.
    let eight = |half: u64| ((((half & LOW) + LOW) | half) & !LOW).wrapping_mul(0x0002_0408_1020_4081) >> 56;
    (eight(word as u64) | eight((word >> 64) as u64) << 8) as u16
}

fn malformed() -> Error {
    Error::input("the snapshot holds a malformed patch")
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    let (start, rest) = bytes.split_first_chunk().ok_or_else(malformed)?;
    *bytes = rest;
    Ok(*start)
}

/// Takes one patch off the front of `bytes`, and checks it against the header.
pub fn decode(bytes: &mut &[u8], header: &Header) -> Result<Patch> {
    let corner = Point::new(i64::from_le_bytes(take(bytes)?), i64::from_le_bytes(take(bytes)?));
    let [width, height, planes, layout] = take(bytes)?;
    let size = Size::new(u64::from(width) + 1, u64::from(height) + 1);
    let area = Rect::at(corner, size);
    if size.width > LARGEST_PATCH.width || area.size() != size || !(1..=8).contains(&planes) {
        return Err(malformed());
    }
    let mut words = vec![0; Patch::word_count(area, planes)];
    match layout {
        DENSE => {
            let dense = bytes.split_off(..size_of_val(&words[..])).ok_or_else(malformed)?;
            words
                .iter_mut()
                .zip(dense.as_chunks().0)
                .for_each(|(word, &bytes)| *word = u128::from_le_bytes(bytes));
        }
        SPARSE => decode_sparse(bytes, &mut words).ok_or_else(malformed)?,
        _ => return Err(malformed()),
    }

    let rule = header.rule_or_life();
    if holds_state_from(&words, size.height as usize, rule.states()) {
        let patch = Patch::from_words(area, planes, words);
        let state = area.points().map(|at| patch.get(at)).max().unwrap_or(0);
        return Err(Error::input(format!(
            "state {state}, where {rule} has 0 to {}",
            rule.states() - 1
        )));
    }
    let planes = planes_for(rule.states());
    words.resize(Patch::word_count(area, planes), 0);
    fitted(
        Patch::from_words(area, planes, words),
        header.space.unwrap_or(Space::Infinite),
    )
}

fn decode_sparse(bytes: &mut &[u8], words: &mut [u128]) -> Option<()> {
    let live_words = bytes.split_off(..words.len().div_ceil(8))?;
    for (_, word) in words
        .iter_mut()
        .enumerate()
        .filter(|(at, _)| live_words[at / 8] >> (at % 8) & 1 == 1)
    {
        let mut live = u16::from_le_bytes(take(bytes).ok()?);
        let mut spread = [0; 16];
        for &byte in bytes.split_off(..live.count_ones() as usize)? {
            spread[live.trailing_zeros() as usize % 16] = byte;
            live &= live - 1;
        }
        *word = u128::from_le_bytes(spread);
    }
    Some(())
}

/// Whether any cell's state is `limit` or more, compared a row at a time from the lowest plane up.
fn holds_state_from(words: &[u128], rows: usize, limit: u16) -> bool {
    let planes = words.len() / rows;
    let at_least = |row: usize| {
        (0..planes).fold(u128::MAX, |so_far, plane| match limit >> plane & 1 {
            1 => so_far & words[plane * rows + row],
            _ => so_far | words[plane * rows + row],
        })
    };
    limit >> planes == 0 && (0..rows).any(|row| at_least(row) != 0)
}

/// A patch may overhang the grid, so long as its live cells do not.
fn fitted(patch: Patch, space: Space) -> Result<Patch> {
    if space.area().covers(patch.area()) {
        return Ok(patch);
    }
    let inside = patch.area().intersection(space.area());
    let inside = inside.filter(|inside| patch.bounds().is_none_or(|live| inside.covers(live)));
    let inside = inside.ok_or_else(|| Error::input(format!("the snapshot has cells outside its {space}")))?;
    let mut fitted = Patch::new(inside, patch.planes());
    fitted.copy_from(&patch);
    Ok(fitted)
}
