//! The small values that commands carry.

use std::path::PathBuf;

use dihedra_core::rule::{RingRule, Rule};

/// What keys 1 to 4 switch between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Life,
    Group,
    Xor,
    Elementary,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Draw,
    Line,
    /// Floods the cells of one state that touch by their sides.
    Fill,
    Select,
    Pan,
    /// Takes the state to draw with from a cell.
    Pick,
}

/// How a pattern's cells meet those that it is put down on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PasteMode {
    #[default]
    Or,
    Xor,
    Copy,
}

impl PasteMode {
    pub const ALL: [Self; 3] = [Self::Or, Self::Xor, Self::Copy];

    pub fn name_and_meaning(self) -> (&'static str, &'static str) {
        match self {
            Self::Or => ("OR", "Its live cells are added."),
            Self::Xor => (
                "XOR",
                "Its live cells are added, and where both have the same state the cell is cleared.",
            ),
            Self::Copy => ("copy", "All that lies in its box is replaced."),
        }
    }
}

/// How a second tab is shown with the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    SideBySide,
    /// The cells that differ are marked.
    Overlaid,
}

/// How the camera keeps up with the cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tracking {
    #[default]
    Off,
    /// It keeps the selected object in the middle, or else all the live cells.
    Follow,
    /// It keeps all the live cells in view.
    Fit,
}

/// What the library shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Collection {
    #[default]
    BuiltIn,
    /// The patterns that an installed Golly came with.
    Golly,
    Folder(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Left,
    Right,
    FlipX,
    FlipY,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    Help,
    Open,
    Save,
    Export,
    Library,
    Catalogue,
    Identity,
    Notes,
    Letters,
    Gallery,
    Search,
}

impl Dialog {
    pub fn is_for_files(self) -> bool {
        matches!(self, Self::Open | Self::Save | Self::Export)
    }

    /// Whether it has a text field. Letters are then never hotkeys, even if no field has the focus yet.
    pub fn takes_text(self) -> bool {
        match self {
            Self::Open | Self::Save | Self::Export => true,
            Self::Library | Self::Catalogue | Self::Identity | Self::Notes => true,
            Self::Help | Self::Letters | Self::Gallery | Self::Search => false,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Help => "Keys",
            Self::Open => "Open a pattern",
            Self::Save => "Save the pattern",
            Self::Export => "Export a picture or a film",
            Self::Library => "Library of patterns",
            Self::Catalogue => "Catalogue of discoveries",
            Self::Identity => "What it is",
            Self::Notes => "About this pattern",
            Self::Letters => "Shapes of neighbours",
            Self::Gallery => "Things to watch",
            Self::Search => "Soup search",
        }
    }
}

impl Family {
    pub const ALL: [Self; 4] = [Self::Life, Self::Group, Self::Xor, Self::Elementary];

    /// Life, the group rules and the rings each have a first scene, with its own cells, view and undo. Further tabs
    /// are numbered from this on.
    pub const SCENES: usize = 3;

    /// Every two-dimensional rule that has no group is under key 1.
    pub fn of(rule: &Rule) -> Self {
        match (rule.as_ring(), rule.as_group()) {
            (Some(RingRule::Xor(_)), _) => Self::Xor,
            (Some(RingRule::Elementary(_)), _) => Self::Elementary,
            (None, Some(_)) => Self::Group,
            (None, None) => Self::Life,
        }
    }

    pub fn is_rings(self) -> bool {
        matches!(self, Self::Xor | Self::Elementary)
    }

    /// The number of its first scene. Keys 3 and 4 show the same rings.
    pub fn scene(self) -> usize {
        match self {
            Self::Life => 0,
            Self::Group => 1,
            Self::Xor | Self::Elementary => 2,
        }
    }
}
