//! MAP notation: the next state of every arrangement of a cell and its neighbours, in base 64.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::{Neighbourhoods, Neighbours};
use crate::error::{Error, Result};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// A case's place in the map: its cells in reading order are the bits, highest first.
fn index_of(neighbours: Neighbours, is_alive: bool, arrangement: u8) -> usize {
    let bits = |from: u8, to: u8| {
        let used = (from..to).filter(move |bit| neighbours.mask() >> bit & 1 == 1);
        used.map(move |bit| arrangement >> bit & 1 == 1)
    };
    let cells = bits(0, 4).chain([is_alive]).chain(bits(4, 8));
    cells.fold(0, |index, cell| index << 1 | usize::from(cell))
}

/// Reads what follows `MAP`. Returns the births and survivals, and what follows the map itself.
pub(super) fn parse(text: &str) -> Result<(Neighbours, [Neighbourhoods; 2], &str)> {
    let lengths = [
        (86, Neighbours::Moore),
        (22, Neighbours::Hexagonal),
        (6, Neighbours::VonNeumann),
    ];
    // A slash is also a digit of base 64, so only the length says where the map ends.
    let split = lengths.into_iter().find_map(|(length, neighbours)| {
        let (digits, rest) = text.split_at_checked(length)?;
        let rest = rest.trim_start_matches('=');
        (rest.is_empty() || rest.starts_with('/') && rest.len() < 15).then_some((neighbours, digits, rest))
    });
    let (neighbours, digits, rest) = split.ok_or_else(|| {
        Error::input(format!(
            "a MAP has 86 characters, or 22 for hexagons and 6 for four neighbours, and this has {}",
            text.trim_end_matches('=').chars().count()
        ))
    })?;
    let bytes = BASE64
        .decode(digits)
        .map_err(|_| Error::input("a MAP is written in base 64: letters, digits, `+` and `/`"))?;
    let bit = |index: usize| {
        bytes
            .get(index / 8)
            .is_some_and(|byte| byte << (index % 8) >= 0x80)
    };
    let set = |is_alive| {
        (0..=u8::MAX)
            .filter(|&around| bit(index_of(neighbours, is_alive, around)))
            .collect()
    };
    Ok((neighbours, [false, true].map(set), rest))
}

pub(super) fn text(neighbours: Neighbours, [birth, survival]: [Neighbourhoods; 2]) -> String {
    let mut bytes = vec![0_u8; (2 << neighbours.mask().count_ones()) / 8];
    for (is_alive, set) in [(false, birth), (true, survival)] {
        for arrangement in (0..=u8::MAX).filter(|&arrangement| set.contains(arrangement)) {
            let index = index_of(neighbours, is_alive, arrangement);
            bytes[index / 8] |= 0x80 >> (index % 8);
        }
    }
    format!("MAP{}", BASE64.encode(bytes))
}
