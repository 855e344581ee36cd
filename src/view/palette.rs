//! The colour of each state.

use crate::rule::{Colouring, Rule};

/// sRGB.
pub type Colour = [u8; 3];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Theme {
    #[default]
    Dark,
    Light,
    /// Oranges for reds, and shades that differ in lightness as well as hue.
    ColourBlind,
}

/// A theme's colours. Each pair is the two ends of a run of shades.
struct ThemeColours {
    dead: Colour,
    alive: Colour,
    outside: Colour,
    rotations: [Colour; 2],
    reflections: [Colour; 2],
    dying: [Colour; 2],
}

const DARK: ThemeColours = ThemeColours {
    dead: [0x0b, 0x0e, 0x14],
    alive: [0xe8, 0xf1, 0xd4],
    outside: [0x1c, 0x20, 0x2a],
    rotations: [[0xf0, 0x32, 0x3c], [0xff, 0x96, 0x82]],
    reflections: [[0x28, 0x5a, 0xf0], [0x96, 0xdc, 0xff]],
    dying: [[0xff, 0xa0, 0x32], [0x5a, 0x1e, 0x50]],
};

const LIGHT: ThemeColours = ThemeColours {
    dead: [0xfb, 0xf9, 0xf3],
    alive: [0x16, 0x1a, 0x22],
    outside: [0xd9, 0xd8, 0xd4],
    rotations: [[0xa8, 0x10, 0x1e], [0xf5, 0x6e, 0x5a]],
    reflections: [[0x10, 0x28, 0x96], [0x5a, 0xb4, 0xf0]],
    dying: [[0xd2, 0x50, 0x14], [0xf5, 0xd7, 0xaa]],
};

const COLOUR_BLIND: ThemeColours = ThemeColours {
    rotations: [[0xd5, 0x5e, 0x00], [0xf0, 0xe4, 0x42]],
    reflections: [[0x00, 0x55, 0xb2], [0xd2, 0xee, 0xff]],
    dying: [[0xe6, 0x9f, 0x00], [0x00, 0x3c, 0x78]],
    ..DARK
};

impl Theme {
    pub const ALL: [(&str, Self); 3] = [
        ("dark", Self::Dark),
        ("light", Self::Light),
        ("colour-blind", Self::ColourBlind),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette {
    /// By state; the first is the background.
    pub states: Vec<Colour>,
    /// What a zoomed-out pixel mixes: the live states below [`Rule::second_hue`], and the rest.
    pub hues: [Colour; 2],
    pub grid_line: Colour,
    /// Beyond the edges of a bounded grid.
    pub outside: Colour,
}

/// The states of each colour, by name; at most 15 of each.
pub fn legend(rule: Rule) -> Vec<(&'static str, Vec<u8>)> {
    let split = rule.second_hue();
    let states = rule.states();
    let between = |first: u16, after: u16| {
        (first..after)
            .step_by(((after - first) as usize).div_ceil(15).max(1))
            .map(|state| state as u8)
            .collect()
    };
    let names = match rule.colouring() {
        Colouring::AliveAndDying => ["dead", "alive", "dying"],
        Colouring::RotationsAndReflections { .. } => ["identity", "rotations", "reflections"],
        // These fall into no groups, and the state picker names each.
        Colouring::ByState => return Vec::new(),
        Colouring::InkOnPaper => ["zero", "one", ""],
    };
    let groups: [Vec<u8>; 3] = [vec![0], between(1, split), between(split, states)];
    names
        .into_iter()
        .zip(groups)
        .filter(|(_, states)| !states.is_empty())
        .collect()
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
        Self::themed(rule, Theme::default())
    }

    fn by_state(rule: Rule, theme: &ThemeColours) -> Self {
        let live_states = || (1..rule.states()).map(|state| state as u8);
        // A rule's own colours are chosen for a dark background, unless it gives another.
        let has_own_colours = live_states().any(|state| rule.own_colour(state).is_some());
        let dead = rule
            .own_colour(0)
            .unwrap_or(if has_own_colours { DARK.dead } else { theme.dead });
        let live: Vec<Colour> = live_states().map(|state| rule.state_colour(state)).collect();
        // Of a History pattern's marks, nearly all are the trail.
        let others = if rule.as_marked().is_some() {
            &live[1..2]
        } else {
            &live[1..]
        };
        let mean = |channel: usize| {
            others
                .iter()
                .map(|colour| usize::from(colour[channel]))
                .sum::<usize>()
                / others.len().max(1)
        };
        Self {
            hues: [live[0], [0, 1, 2].map(|channel| mean(channel) as u8)],
            states: [dead].into_iter().chain(live).collect(),
            grid_line: blend([dead, [0x80; 3]], 0.22),
            outside: theme.outside,
        }
    }

    pub fn themed(rule: Rule, theme: Theme) -> Self {
        let colours = match theme {
            Theme::Dark => DARK,
            Theme::Light => LIGHT,
            Theme::ColourBlind => COLOUR_BLIND,
        };
        // How many states each hue has.
        let first = rule.second_hue() - 1;
        let second = rule.states() - rule.second_hue();
        let (dead, ends) = match rule.colouring() {
            Colouring::AliveAndDying => (colours.dead, [[colours.alive; 2], colours.dying]),
            Colouring::RotationsAndReflections { .. } => {
                (colours.dead, [colours.rotations, colours.reflections])
            }
            Colouring::ByState => return Self::by_state(rule, &colours),
            Colouring::InkOnPaper => (LIGHT.dead, [[LIGHT.alive; 2]; 2]),
        };
        let live = shades(ends[0], first).chain(shades(ends[1], second));
        Self {
            states: [dead].into_iter().chain(live).collect(),
            // Where a hue is one state, it is that state's colour.
            hues: [(ends[0], first), (ends[1], second)]
                .map(|(ends, count)| blend(ends, if count > 1 { 0.3 } else { 0.0 })),
            grid_line: blend([dead, [0x80; 3]], 0.22),
            // Rings are black on white in every theme, so what lies around them is neither.
            outside: if rule.colouring() == Colouring::InkOnPaper {
                blend([colours.outside, [0x78, 0x82, 0x9b]], 0.4)
            } else {
                colours.outside
            },
        }
    }
}
