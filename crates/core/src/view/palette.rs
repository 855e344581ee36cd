//! The colour of each state.

use super::theme::{Colour, DARK, PastColours, Theme, ThemeColours, blend};
use crate::rule::{Colouring, Group, Rule};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette {
    /// By state; the first is the background.
    pub states: Vec<Colour>,
    /// What a zoomed-out pixel mixes: the states of [`Rule::first_hue`], and the rest.
    pub hues: [Colour; 2],
    /// What a middling density looks like in the window, if that is not just a fainter live cell.
    pub middling: Option<Colour>,
    pub past: PastColours,
    pub grid_line: Colour,
    pub tenth_line: Colour,
    /// Beyond the edges of a bounded grid.
    pub outside: Colour,
}

/// The states of each colour, by name; at most 15 of each.
pub fn legend(rule: &Rule) -> Vec<(&'static str, Vec<u8>)> {
    let sample = |states: Vec<u8>| {
        states
            .iter()
            .copied()
            .step_by(states.len().div_ceil(15).max(1))
            .collect()
    };
    let is_dihedral = rule
        .as_group()
        .is_some_and(|rule| matches!(rule.group, Group::Dihedral(_)));
    let names = match rule.colouring() {
        Colouring::AliveAndDying => ["dead", "alive", "dying"],
        Colouring::TwoCosets if is_dihedral => ["identity", "rotations", "reflections"],
        Colouring::TwoCosets => ["identity", "subgroup", "the rest"],
        Colouring::Wheel => ["identity", "elements", ""],
        // These fall into no groups, and the state picker names each.
        Colouring::ByState => return Vec::new(),
        Colouring::InkOnPaper => ["zero", "one", ""],
    };
    let [first, second] = rule.states_by_hue().map(sample);
    let groups: [Vec<u8>; 3] = [vec![0], first, second];
    names
        .into_iter()
        .zip(groups)
        .filter(|(_, states)| !states.is_empty())
        .collect()
}

fn shades(ends: [Colour; 2], count: u16) -> impl Iterator<Item = Colour> {
    (0..count).map(move |index| blend(ends, f32::from(index) / f32::from(count.max(2) - 1)))
}

/// More shades than one row keeps apart. Every other one is darker.
fn two_rows_of_shades(ends: [Colour; 2], count: u16) -> impl Iterator<Item = Colour> {
    let darkness = [0.0, 0.3].into_iter().cycle();
    let pairs = shades(ends, count.div_ceil(2)).flat_map(|shade| [shade; 2]);
    (pairs.zip(darkness).take(count.into())).map(|(shade, darkness)| blend([shade, [0; 3]], darkness))
}

/// Round the colour wheel from red, for a group with no subgroup of index two.
fn wheel(theme: Theme, count: u16) -> Vec<Colour> {
    let stops: &[Colour] = match (theme, theme.is_light()) {
        // From orange to blue by way of white, and on to grey, so that no two differ only in red and green.
        (Theme::ColourBlind, _) => &[
            [0xa0, 0x3c, 0x00],
            [0xe6, 0x9f, 0x00],
            [0xff, 0xfa, 0xc8],
            [0x56, 0xb4, 0xe9],
            [0x14, 0x46, 0xb4],
            [0x8c, 0x8c, 0x8c],
        ],
        (_, false) => &[
            [0xf0, 0x32, 0x3c],
            [0xff, 0xd2, 0x32],
            [0x3c, 0xd2, 0x50],
            [0x32, 0xdc, 0xe6],
            [0x46, 0x64, 0xff],
            [0xe6, 0x5a, 0xf0],
        ],
        (_, true) => &[
            [0xc8, 0x14, 0x28],
            [0xe6, 0xa0, 0x00],
            [0x1e, 0x96, 0x28],
            [0x00, 0xa0, 0xb4],
            [0x1e, 0x32, 0xc8],
            [0xb4, 0x28, 0xbe],
        ],
    };
    let last = stops.len() - 1;
    let colour = |index: u16| {
        // With only a few, the last stop would come too near the first.
        let place = last as f32 * f32::from(index) / f32::from(if count < 6 { count } else { count - 1 });
        let stop = (place as usize).min(last - 1);
        blend([stops[stop], stops[stop + 1]], place - stop as f32)
    };
    (0..count).map(colour).collect()
}

impl Palette {
    /// With every tenth grid line stronger.
    pub fn for_window(rule: &Rule, theme: Theme) -> Self {
        let palette = Self::themed(rule, theme);
        Self {
            tenth_line: blend([palette.states[0], [0x80; 3]], 0.5),
            ..palette
        }
    }

    /// The states' colours, as a shader reads them.
    pub fn rgba(&self) -> Vec<[u8; 4]> {
        self.states
            .iter()
            .map(|&[red, green, blue]| [red, green, blue, 255])
            .collect()
    }

    pub fn for_rule(rule: &Rule) -> Self {
        Self::themed(rule, Theme::default())
    }

    fn by_state(rule: &Rule, theme: &ThemeColours) -> Self {
        let live_states = || (1..rule.states()).map(|state| state as u8);
        // A rule's own colours are chosen for a dark background, unless it gives another.
        let has_own_colours = live_states().any(|state| rule.own_colour(state).is_some());
        let dead = rule
            .own_colour(0)
            .unwrap_or(if has_own_colours { DARK.dead } else { theme.dead });
        let live: Vec<Colour> = live_states().map(|state| rule.state_colour(state)).collect();
        let others: Vec<Colour> = (rule
            .states_in_second_hue()
            .map(|state| rule.state_colour(state as u8)))
        .collect();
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
            middling: None,
            past: if dead == theme.dead { theme.past } else { DARK.past },
            grid_line: blend([dead, [0x80; 3]], 0.22),
            tenth_line: blend([dead, [0x80; 3]], 0.22),
            outside: theme.outside,
        }
    }

    pub fn themed(rule: &Rule, theme: Theme) -> Self {
        let colours = theme.colours();
        let by_hue = rule.states_by_hue();
        let [first, second] = by_hue.each_ref().map(|states| states.len() as u16);
        let (dead, ends) = match rule.colouring() {
            Colouring::AliveAndDying => (colours.dead, [[colours.alive; 2], colours.dying]),
            Colouring::TwoCosets => (colours.dead, [colours.rotations, colours.reflections]),
            // Zoomed out, the hues of a whole wheel add up to none.
            Colouring::Wheel => (colours.dead, [[colours.alive; 2]; 2]),
            Colouring::ByState => return Self::by_state(rule, &colours),
            Colouring::InkOnPaper => {
                let paper = Theme::Light.colours();
                (paper.dead, [[paper.alive; 2]; 2])
            }
        };
        // Z2's one live element is the whole second coset, and shaders take it for the first hue.
        let ends = if first == 0 { [ends[1]; 2] } else { ends };
        let is_wheel = rule.colouring() == Colouring::Wheel;
        let live: Vec<Colour> = match rule.colouring() {
            Colouring::Wheel => wheel(theme, first),
            Colouring::TwoCosets if second > 4 => [first, second]
                .into_iter()
                .zip(ends)
                .flat_map(|(count, ends)| two_rows_of_shades(ends, count))
                .collect(),
            _ => shades(ends[0], first).chain(shades(ends[1], second)).collect(),
        };
        let mut states = vec![dead; rule.states().into()];
        for (state, colour) in by_hue.concat().into_iter().zip(live) {
            states[usize::from(state)] = colour;
        }
        Self {
            states,
            // Where a hue is one state, it is that state's colour.
            hues: (colours
                .cosets_from_afar
                .filter(|_| rule.colouring() == Colouring::TwoCosets && first > 0))
            .unwrap_or(
                [(ends[0], first), (ends[1], second)]
                    .map(|(ends, count)| blend(ends, if count > 1 { 0.3 } else { 0.0 })),
            ),
            middling: (rule.states() == 2 && rule.as_group().is_none() || is_wheel)
                .then_some(colours.middling),
            past: colours.past,
            grid_line: blend([dead, [0x80; 3]], 0.22),
            tenth_line: blend([dead, [0x80; 3]], 0.22),
            // Rings are black on white in every theme, so what lies around them is neither.
            outside: if rule.colouring() == Colouring::InkOnPaper {
                blend([colours.outside, [0x78, 0x82, 0x9b]], 0.4)
            } else {
                colours.outside
            },
        }
    }
}
