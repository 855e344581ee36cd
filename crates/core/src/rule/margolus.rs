//! Margolus's block rules: each block of 2x2 cells is replaced as a whole, and the blocks move diagonally in each generation.

use std::fmt;

use super::{Lattice, Orientation, Symmetries};
use crate::error::{Error, Result};

const FULL: u8 = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MargolusRule {
    /// What each block becomes. Its cells are the bits NW = 1, NE = 2, SW = 4 and SE = 8.
    pub blocks: [u8; 16],
    /// As a [`LifeRule`](super::LifeRule)'s.
    pub is_relative: bool,
}

impl MargolusRule {
    /// Reads `m0,8,4,..` or MCell's `ms,d0;8;4;..`, in lower case and without spaces, if it is meant as either.
    pub(super) fn parse(text: &str) -> Option<Result<Self>> {
        let list = text.strip_prefix("ms,d").or(text.strip_prefix('m'))?;
        let is_list = list.starts_with(|c: char| c.is_ascii_digit()) && list.contains([',', ';']);
        let block = |text: &str| {
            let block = text.parse().ok().filter(|&block| block <= FULL);
            block.ok_or_else(|| Error::input(format!("a Margolus block goes from 0 to 15, not `{text:.20}`")))
        };
        is_list.then(|| {
            let blocks = list.split([',', ';']).map(block).collect::<Result<Vec<u8>>>()?;
            let wrong = |blocks: Vec<u8>| {
                Error::input(format!("a Margolus rule lists 16 blocks, not {}", blocks.len()))
            };
            Ok(Self {
                blocks: blocks.try_into().map_err(wrong)?,
                is_relative: false,
            })
        })
    }

    /// Whether empty space fills, and then stays full or empties again.
    pub(super) fn has_a_plain_background(&self) -> bool {
        self.blocks[0] == FULL && [0, FULL].contains(&self.blocks[15])
    }

    /// The rule whose generation g undoes this one's generation g, if no two blocks become the same.
    pub fn reversed(&self) -> Result<Self> {
        // Undoing a generation starts from the other background than making it did.
        let inversion = if self.is_relative { FULL } else { 0 };
        let mut blocks = [None; 16];
        for (before, after) in (0..).zip(self.blocks) {
            if let Some(other) = blocks[usize::from(after ^ inversion)].replace(before ^ inversion) {
                return Err(Error::input(format!(
                    "{self} cannot step back, because the blocks {} and {before} both become {after}",
                    other ^ inversion
                )));
            }
        }
        Ok(Self {
            blocks: blocks.map(|block| block.expect("no two are the same")),
            ..*self
        })
    }

    pub(super) fn symmetries(&self) -> Symmetries {
        let turned = |turn: Orientation, block: u8| -> u8 {
            let live = (0..4).filter(|bit| block >> bit & 1 == 1);
            let moved = live.map(|bit| Lattice::Blocks.turned(turn, (bit % 2, bit / 2)));
            moved.map(|(x, y)| 1 << (x + 2 * y)).sum()
        };
        let next = |block: u8| self.blocks[usize::from(block)];
        Symmetries::passing(Lattice::Blocks, |turn| {
            (0..=FULL).all(|block| next(turned(turn, block)) == turned(turn, next(block)))
        })
    }
}

/// Without whether the cells are relative.
impl fmt::Display for MargolusRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "M{}", self.blocks.map(|block| block.to_string()).join(","))
    }
}
