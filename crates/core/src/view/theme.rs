//! The sets of colours that a user chooses between.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// sRGB.
pub type Colour = [u8; 3];

pub(super) fn blend([from, to]: [Colour; 2], share: f32) -> Colour {
    [0, 1, 2].map(|channel| {
        (f32::from(from[channel]) * (1.0 - share) + f32::from(to[channel]) * share).round() as u8
    })
}

/// Whether black reads better on it than white.
pub fn is_light([red, green, blue]: Colour) -> bool {
    3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) > 1400
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Theme {
    #[default]
    Dark,
    Light,
    /// Oranges for reds, and shades that differ in lightness as well as hue.
    ColourBlind,
    Ember,
    Aurora,
    Neon,
    /// The user's colours for dead and live cells. The rest are mixed from them.
    Own([Colour; 2]),
}

/// A theme's colours. Each pair is the two ends of a run of shades.
pub(super) struct ThemeColours {
    pub dead: Colour,
    pub alive: Colour,
    pub outside: Colour,
    pub rotations: [Colour; 2],
    pub reflections: [Colour; 2],
    /// What stands for those two when zoomed out, if their own mixture would be muddy.
    pub cosets_from_afar: Option<[Colour; 2]>,
    pub dying: [Colour; 2],
    pub middling: Colour,
    pub past: PastColours,
}

/// The colours of a [`Look`](super::Look). Each pair is two stops along a gradient.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PastColours {
    /// Of cells that have lived a while, and for long.
    pub ages: [Colour; 2],
    /// Of an old trail and the envelope, and of a fresh trail.
    pub trails: [Colour; 2],
    /// Of what changed a while ago, and just now.
    pub glows: [Colour; 2],
}

pub(super) const DARK: ThemeColours = ThemeColours {
    dead: [0x0b, 0x0e, 0x14],
    alive: [0xe8, 0xf1, 0xd4],
    outside: [0x1c, 0x20, 0x2a],
    rotations: [[0xf0, 0x32, 0x3c], [0xff, 0x96, 0x82]],
    reflections: [[0x28, 0x5a, 0xf0], [0x96, 0xdc, 0xff]],
    cosets_from_afar: None,
    dying: [[0xff, 0xa0, 0x32], [0x5a, 0x1e, 0x50]],
    middling: [0x1f, 0x7a, 0x96],
    past: PastColours {
        ages: [[0x5f, 0xe0, 0xc0], [0x2f, 0x7f, 0xe0]],
        trails: [[0x2a, 0x1c, 0x4e], [0x8c, 0x32, 0x78]],
        glows: [[0x96, 0x1e, 0x3c], [0xff, 0x96, 0x1e]],
    },
};

const LIGHT: ThemeColours = ThemeColours {
    dead: [0xfb, 0xf9, 0xf3],
    alive: [0x16, 0x1a, 0x22],
    outside: [0xd9, 0xd8, 0xd4],
    rotations: [[0xa8, 0x10, 0x1e], [0xf5, 0x6e, 0x5a]],
    reflections: [[0x10, 0x28, 0x96], [0x5a, 0xb4, 0xf0]],
    cosets_from_afar: None,
    dying: [[0xd2, 0x50, 0x14], [0xf5, 0xd7, 0xaa]],
    middling: [0x5f, 0xa5, 0xc3],
    past: PastColours {
        ages: [[0x0a, 0x6e, 0x78], [0x3c, 0x82, 0xdc]],
        trails: [[0xfa, 0xe1, 0xbe], [0xf5, 0x9b, 0x78]],
        glows: [[0xff, 0xb4, 0x50], [0xdc, 0x3c, 0x1e]],
    },
};

const COLOUR_BLIND: ThemeColours = ThemeColours {
    rotations: [[0xd5, 0x5e, 0x00], [0xf0, 0xe4, 0x42]],
    reflections: [[0x00, 0x55, 0xb2], [0xd2, 0xee, 0xff]],
    cosets_from_afar: Some([[0xff, 0xf0, 0xc8], [0x00, 0x6e, 0xff]]),
    dying: [[0xe6, 0x9f, 0x00], [0x00, 0x3c, 0x78]],
    past: PastColours {
        ages: [[0x96, 0xd2, 0xf5], [0x32, 0x8c, 0xdc]],
        trails: [[0x3c, 0x26, 0x10], [0x8c, 0x50, 0x0a]],
        glows: [[0x8c, 0x46, 0x00], [0xf0, 0xb4, 0x1e]],
    },
    ..DARK
};

const EMBER: ThemeColours = ThemeColours {
    dead: [0x12, 0x0a, 0x08],
    alive: [0xff, 0xf0, 0xc0],
    outside: [0x26, 0x1b, 0x18],
    dying: [[0xff, 0x7a, 0x1e], [0x50, 0x14, 0x14]],
    middling: [0xb4, 0x46, 0x1e],
    past: PastColours {
        ages: [[0xff, 0xb4, 0x3c], [0xe6, 0x5a, 0x28]],
        trails: [[0x3c, 0x10, 0x0c], [0x96, 0x28, 0x14]],
        glows: [[0x8c, 0x1e, 0x14], [0xff, 0xc8, 0x3c]],
    },
    ..DARK
};

const AURORA: ThemeColours = ThemeColours {
    dead: [0x04, 0x11, 0x0f],
    alive: [0xd8, 0xff, 0xe4],
    outside: [0x16, 0x24, 0x22],
    dying: [[0x3c, 0xd2, 0xaa], [0x1e, 0x28, 0x64]],
    middling: [0x14, 0x94, 0x6e],
    past: PastColours {
        ages: [[0x78, 0xf0, 0x8c], [0x1e, 0xb4, 0xb4]],
        trails: [[0x0e, 0x2a, 0x3c], [0x32, 0x50, 0xa0]],
        glows: [[0x14, 0x64, 0x5a], [0xb4, 0xff, 0x64]],
    },
    ..DARK
};

const NEON: ThemeColours = ThemeColours {
    dead: [0x0d, 0x06, 0x1a],
    alive: [0xf0, 0xfc, 0xff],
    outside: [0x20, 0x1a, 0x30],
    dying: [[0xff, 0x3c, 0xa0], [0x32, 0x14, 0x6e]],
    middling: [0x82, 0x32, 0xd2],
    past: PastColours {
        ages: [[0x46, 0xe6, 0xff], [0xff, 0x50, 0xc8]],
        trails: [[0x20, 0x0f, 0x4b], [0x5a, 0x28, 0xc8]],
        glows: [[0x78, 0x14, 0xa0], [0x28, 0xe6, 0xff]],
    },
    ..DARK
};

impl Theme {
    pub const ALL: [(&str, Self); 6] = [
        ("dark", Self::Dark),
        ("light", Self::Light),
        ("colour-blind", Self::ColourBlind),
        ("ember", Self::Ember),
        ("aurora", Self::Aurora),
        ("neon", Self::Neon),
    ];

    /// The colours of dead and live cells.
    pub fn ground_and_cells(self) -> [Colour; 2] {
        let colours = self.colours();
        [colours.dead, colours.alive]
    }

    pub fn is_light(self) -> bool {
        is_light(self.colours().dead)
    }

    pub(super) fn colours(self) -> ThemeColours {
        match self {
            Self::Dark => DARK,
            Self::Light => LIGHT,
            Self::ColourBlind => COLOUR_BLIND,
            Self::Ember => EMBER,
            Self::Aurora => AURORA,
            Self::Neon => NEON,
            Self::Own(ends @ [dead, alive]) => {
                let between = |shares: [f32; 2]| shares.map(|share| blend(ends, share));
                ThemeColours {
                    dead,
                    alive,
                    outside: blend([dead, [0x80; 3]], 0.15),
                    dying: between([0.6, 0.15]),
                    middling: blend(ends, 0.5),
                    past: PastColours {
                        ages: between([0.85, 0.6]),
                        trails: between([0.12, 0.35]),
                        glows: between([0.4, 0.9]),
                    },
                    ..if is_light(dead) { LIGHT } else { DARK }
                }
            }
        }
    }
}

impl fmt::Display for Theme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hexadecimal = |[red, green, blue]: Colour| format!("{red:02x}{green:02x}{blue:02x}");
        match Self::ALL.iter().find(|(_, theme)| theme == self) {
            Some((name, _)) => f.pad(name),
            None => f.pad(&self.ground_and_cells().map(hexadecimal).join(",")),
        }
    }
}

impl FromStr for Theme {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let colour = |text: &str| {
            let digits = text.trim().trim_start_matches('#');
            let is_colour = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
            let [_, red, green, blue] = u32::from_str_radix(digits, 16)
                .ok()
                .filter(|_| is_colour)?
                .to_be_bytes();
            Some([red, green, blue])
        };
        let own = || {
            text.split_once(',')
                .and_then(|(dead, alive)| Some(Self::Own([colour(dead)?, colour(alive)?])))
        };
        let named = Self::ALL
            .into_iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(text));
        named.map(|(_, theme)| theme).or_else(own).ok_or_else(|| {
            let names = Self::ALL.map(|(name, _)| name).join(", ");
            Error::input(format!(
                "a theme is one of {names}, or colours for dead and live cells, like 002b36,b58900"
            ))
        })
    }
}
