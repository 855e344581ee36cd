//! What the window shows of the cells' past.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LookPart {
    /// Live cells are coloured by how long they have lived.
    Age,
    /// What is changing glows, and what has settled fades.
    Activity,
    /// Cells that have died fade away.
    Trails,
    /// Every cell that was seen alive keeps a mark.
    Envelope,
    /// Live cells shed a soft light around them.
    Glow,
}

impl LookPart {
    pub const ALL: [(&str, Self); 5] = [
        ("age", Self::Age),
        ("activity", Self::Activity),
        ("trails", Self::Trails),
        ("envelope", Self::Envelope),
        ("glow", Self::Glow),
    ];
}

/// It is written as its parts, such as `age,trails`, or as `plain`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look([bool; LookPart::ALL.len()]);

impl Look {
    pub const PLAIN: Self = Self([false; 5]);

    /// The look of the soup that the window opens with.
    pub const LIVELY: Self = Self::PLAIN.toggled(LookPart::Age).toggled(LookPart::Trails);

    pub const fn has(self, part: LookPart) -> bool {
        self.0[part as usize]
    }

    /// Whether it shows anything of earlier pictures.
    pub fn remembers(self) -> bool {
        self.0[..LookPart::Glow as usize].contains(&true)
    }

    /// Age and activity both colour the live cells, so each turns the other off.
    pub const fn toggled(mut self, part: LookPart) -> Self {
        let is_on = !self.has(part);
        if matches!(part, LookPart::Age | LookPart::Activity) {
            self.0[LookPart::Age as usize] = false;
            self.0[LookPart::Activity as usize] = false;
        }
        self.0[part as usize] = is_on;
        self
    }
}

impl fmt::Display for Look {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = LookPart::ALL.into_iter().filter(|&(_, part)| self.has(part));
        let names: Vec<_> = parts.map(|(name, _)| name).collect();
        f.write_str(&if names.is_empty() {
            "plain".to_owned()
        } else {
            names.join(",")
        })
    }
}

impl FromStr for Look {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut look = Self::PLAIN;
        for word in text
            .split(',')
            .map(str::trim)
            .filter(|word| !word.eq_ignore_ascii_case("plain"))
        {
            let (_, part) = (LookPart::ALL
                .into_iter()
                .find(|(name, _)| word.eq_ignore_ascii_case(name)))
            .ok_or_else(|| {
                Error::input("a look is plain, or a list of age, activity, trails, envelope and glow")
            })?;
            look.0[part as usize] = true;
        }
        match look.has(LookPart::Age) && look.has(LookPart::Activity) {
            true => Err(Error::input(
                "age and activity both colour the live cells, so choose one",
            )),
            false => Ok(look),
        }
    }
}
