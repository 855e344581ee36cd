//! The introduction: a few scenes that play, each with a sentence.

use dihedra_core::view::Look;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lesson {
    Rule,
    Glider,
    Gun,
    Billion,
}

impl Lesson {
    pub const ALL: [Self; 4] = [Self::Rule, Self::Glider, Self::Gun, Self::Billion];
    /// The cells in the line that the last scene starts from.
    pub const LINE: u32 = 32_768;

    pub fn title_and_text(self) -> (&'static str, &'static str) {
        match self {
            Self::Rule => (
                "This is Conway's Life",
                "A cell with 2 or 3 live neighbours lives on, and an empty one with 3 is born. Point at a cell, or click to add one.",
            ),
            Self::Glider => (
                "Five cells can travel",
                "No cell moves. They die behind, and are born ahead.",
            ),
            Self::Gun => (
                "A gun makes gliders for ever",
                "People have built whole computers from such streams.",
            ),
            Self::Billion => (
                "And out to a billion cells",
                "This began as one straight line, under the same rule. Zoom in anywhere to find the cells again.",
            ),
        }
    }

    pub fn look(self) -> Look {
        match self {
            Self::Rule => Look::PLAIN,
            Self::Glider | Self::Gun | Self::Billion => Look::LIVELY,
        }
    }

    pub fn next(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }

    /// The generation at which it gives way to the next.
    pub fn last_generation(self) -> Option<u64> {
        match self {
            Self::Rule => Some(16),
            Self::Glider => Some(48),
            Self::Gun => Some(300),
            Self::Billion => None,
        }
    }
}
