//! The colour of each state.

use crate::rule::Rule;

/// sRGB.
pub type Colour = [u8; 3];

const NIGHT: Colour = [0x0b, 0x0e, 0x14];
const PAPER: Colour = [0xf4, 0xf1, 0xe8];
const LIFE: Colour = [0xe8, 0xf1, 0xd4];
const REDS: [Colour; 2] = [[0xf0, 0x32, 0x3c], [0xff, 0x96, 0x82]];
const BLUES: [Colour; 2] = [[0x28, 0x5a, 0xf0], [0x96, 0xdc, 0xff]];
const EMBERS: [Colour; 2] = [[0xff, 0xa0, 0x32], [0x5a, 0x1e, 0x50]];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette {
    /// By state; the first is the background.
    pub states: Vec<Colour>,
    /// What a zoomed-out pixel mixes: the live states below [`second_hue`], and the rest.
    pub hues: [Colour; 2],
    pub grid_line: Colour,
    /// Beyond the edges of a bounded grid.
    pub outside: Colour,
}

/// The first reflection, or the first dying state.
pub fn second_hue(rule: Rule) -> u16 {
    if let Rule::Group(rule) = rule { rule.group.rotations().into() } else { 2 }
}

fn blend([from, to]: [Colour; 2], share: f32) -> Colour {
    [0, 1, 2].map(|channel| {
        (f32::from(from[channel]) * (1.0 - share) + f32::from(to[channel]) * share).round() as u8
    })
}

fn shades(ends: [Colour; 2], count: u16) -> impl Iterator<Item = Colour> {
    (0..count).map(move |index| blend(ends, f32::from(index) / f32::from(count.max(2) - 1)))
}

impl Palette {
    pub fn for_rule(rule: Rule) -> Self {
        let (first, second) = (second_hue(rule) - 1, rule.states() - second_hue(rule));
        let (dead, ends) = match rule {
            Rule::Life(_) => (NIGHT, [[LIFE; 2], EMBERS]),
            Rule::Group(_) => (NIGHT, [REDS, BLUES]),
            Rule::Ring(_) => (PAPER, [[NIGHT; 2]; 2]),
        };
        let live = shades(ends[0], first).chain(shades(ends[1], second));
        let states: Vec<Colour> = [dead].into_iter().chain(live).collect();
        Self {
            // Where a hue is one state, it is that state's colour.
            hues: [(ends[0], first), (ends[1], second)]
                .map(|(ends, count)| blend(ends, if count > 1 { 0.3 } else { 0.0 })),
            grid_line: blend([dead, [0x80; 3]], 0.22),
            outside: [0x1c, 0x20, 0x2a],
            states,
        }
    }
}
