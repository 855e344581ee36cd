//! Decides which colours of a picture are live cells.

use rustc_hash::FxHashMap;

use crate::pattern::pixels::Colour;

/// The state of each colour in Dihedra's own pictures of a rule.
pub type OwnStates = FxHashMap<[u8; 3], u8>;

/// Colours after so many are rounded, so that a photograph takes little memory.
const MOST_EXACT: usize = 4096;

/// How many cells have each colour.
#[derive(Default)]
pub struct Colours {
    opaque: FxHashMap<[u8; 3], u64>,
    transparent: u64,
}

pub enum Meaning<'a> {
    Own(&'a OwnStates),
    OpaqueIsAlive,
    /// The colours are two groups: those within `reach` of the commonest one, and the rest.
    Groups {
        commonest: [u8; 3],
        reach: u8,
        is_near_alive: bool,
    },
}

fn brightness([red, green, blue]: [u8; 3]) -> u32 {
    2 * u32::from(red) + 7 * u32::from(green) + u32::from(blue)
}

fn is_dark(colour: [u8; 3]) -> bool {
    brightness(colour) < brightness([128; 3])
}

/// By the channel that differs most, so pure blue is as far from black as white is.
fn distance(a: [u8; 3], b: [u8; 3]) -> u8 {
    (0..3)
        .map(|channel| a[channel].abs_diff(b[channel]))
        .fold(0, u8::max)
}

impl Colours {
    pub fn add(&mut self, colour: Colour, cells: u32) {
        let count = match colour {
            None => &mut self.transparent,
            Some(colour) if self.opaque.len() < MOST_EXACT || self.opaque.contains_key(&colour) => {
                self.opaque.entry(colour).or_default()
            }
            Some(colour) => self
                .opaque
                .entry(colour.map(|channel| channel & 0xf0 | 8))
                .or_default(),
        };
        *count += u64::from(cells);
    }

    /// Transparency counts as one.
    pub fn count(&self) -> usize {
        self.opaque.len() + usize::from(self.transparent > 0)
    }

    pub fn meaning<'a>(&self, own: &'a OwnStates) -> Meaning<'a> {
        let colours = || self.opaque.keys().copied();
        if self.transparent == 0 && colours().all(|colour| own.contains_key(&colour)) {
            return Meaning::Own(own);
        }
        // On a tie the lighter colour is the background.
        let commonest = self
            .opaque
            .iter()
            .max_by_key(|&(&colour, &cells)| (cells, brightness(colour), colour));
        let Some((&commonest, &its_cells)) = commonest else {
            return Meaning::OpaqueIsAlive;
        };
        let is_one_tone = colours().all(|colour| is_dark(colour) == is_dark(commonest));
        if self.transparent > 0 && (self.opaque.len() == 1 || is_one_tone && self.transparent >= its_cells) {
            return Meaning::OpaqueIsAlive;
        }
        let reach = colours()
            .map(|colour| distance(colour, commonest))
            .fold(0, u8::max)
            / 2;
        let cells_where = |is_near: bool| -> u64 {
            let group = self
                .opaque
                .iter()
                .filter(|&(&colour, _)| (distance(colour, commonest) <= reach) == is_near);
            group.map(|(_, cells)| cells).sum()
        };
        // The background may be noisy, and then the commonest single colour is that of the live cells.
        Meaning::Groups {
            commonest,
            reach,
            is_near_alive: cells_where(true) < cells_where(false),
        }
    }
}

impl Meaning<'_> {
    pub fn state(&self, colour: Colour) -> u8 {
        colour.map_or(0, |colour| match *self {
            Self::Own(states) => states.get(&colour).copied().unwrap_or(0),
            Self::OpaqueIsAlive => 1,
            Self::Groups {
                commonest,
                reach,
                is_near_alive,
            } => u8::from((distance(colour, commonest) <= reach) == is_near_alive),
        })
    }
}
