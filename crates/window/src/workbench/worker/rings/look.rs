//! Which rings are shown, and how. Undo leaves this alone.

use dihedra_core::rule::{RingRule, XorRule};

use crate::workbench::command::Family;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RingLook {
    /// Key 3 and key 4 each remember their own choice of rings.
    choices: [Choice; 2],
    pub family: Family,
    pub scrolls: bool,
    pub is_tiled: bool,
    /// God mode: a new size joins the earlier ones.
    pub keeps_earlier: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Choice {
    shown: [bool; 5],
    /// The ring whose bits and period the controls are about.
    focused: usize,
}

/// The four XOR rules come first, and then whichever elementary rule there is.
fn index_of(rule: RingRule) -> usize {
    XorRule::ALL
        .iter()
        .position(|&xor| rule == RingRule::Xor(xor))
        .unwrap_or(4)
}

impl RingLook {
    pub fn new(family: Family) -> Self {
        let choices = [
            Choice {
                shown: [true, true, true, true, false],
                focused: 0,
            },
            Choice {
                shown: [true; 5],
                focused: 4,
            },
        ];
        Self {
            choices,
            family,
            scrolls: true,
            is_tiled: false,
            keeps_earlier: false,
        }
    }

    fn key(&self) -> usize {
        usize::from(self.family == Family::Elementary)
    }

    pub fn is_shown(&self, rule: RingRule) -> bool {
        self.choices[self.key()].shown[index_of(rule)]
    }

    pub fn shows_any(&self) -> bool {
        self.choices[self.key()].shown.contains(&true)
    }

    pub fn set_shown(&mut self, rule: RingRule, is_shown: bool) {
        self.choices[self.key()].shown[index_of(rule)] = is_shown;
    }

    pub fn is_focused(&self, rule: RingRule) -> bool {
        self.choices[self.key()].focused == index_of(rule)
    }

    /// Also shows it.
    pub fn focus_on(&mut self, rule: RingRule) {
        self.set_shown(rule, true);
        self.choices[self.key()].focused = index_of(rule);
    }
}
