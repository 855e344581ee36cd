//! Everything that a user can do. Keys, buttons, menus and tests all go through [`Command`].

use std::path::{Path, PathBuf};

use num_bigint::BigUint;

use super::pacing::Speed;
use super::view::Stage;
use crate::catalogue::{Filter, Label};
use crate::grid::{Cells, SoupSymmetry, Space};
use crate::rule::{RingRule, Rule};
use crate::view::{Pixel, Theme};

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
    Select,
    Pan,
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
}

impl Dialog {
    pub fn is_for_files(self) -> bool {
        matches!(self, Self::Open | Self::Save | Self::Export)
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
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Switch(Family),
    PlayOrPause,
    Step,
    BigStep,
    StepBack,
    GoTo(BigUint),
    Faster,
    Slower,
    SetSpeed(Speed),
    /// A soup from a fresh seed.
    Random,
    RandomFrom(u64),
    SetDensity(f64),
    SetSoupSymmetry(SoupSymmetry),
    Clear,
    Reboot,
    SetRule(Rule),
    /// A rule that may name a table, which has to be read from a file, or end in Golly's suffix for edges.
    SetRuleText(String),
    SetSpace(Space),

    /// The window or its panels have changed shape.
    SetStage(Stage),
    Fit,
    /// Steps in, at the pointer.
    Zoom(i32),
    /// Eighths of the view, right and down.
    Pan(Pixel),
    MovePointer(Option<Pixel>),
    /// The pointer goes down with this tool, or else the chosen one.
    Press(Option<Tool>),
    Release,
    SetTool(Tool),
    /// The state to draw with, or none for the rule's own click.
    PickState(Option<u8>),
    PickNextState(i32),

    Undo,
    Redo,
    SelectAll,
    Copy,
    Cut,
    /// Asks for the clipboard, which comes back as [`Self::PasteText`].
    Paste,
    PasteText(String),
    /// A pattern of the built-in library, to put down where the user clicks.
    Stamp(&'static str),
    StampCells(Rule, Cells),
    /// Makes the pattern in hand a grid of its own.
    OpenHeld,
    Erase,
    FillSelection,
    Turn(Turn),
    Cancel,

    SmallerRing,
    LargerRing,
    SetRingSize(u64),
    KeepEarlierRings,
    ShowUniverse(RingRule, bool),
    ToggleScrolling,
    ToggleTiling,
    SetBits(String),
    CopyBits,
    CopyPeriod,
    FindPeriod,

    Show(Dialog),
    /// Lists another folder in the window's own file dialog.
    ListFolder(PathBuf),
    /// The name that was typed or clicked in that dialog.
    ChooseFile(String),
    Open(PathBuf),
    Save(PathBuf),
    /// The view as a PNG, or a GIF of what comes next.
    Export(PathBuf),
    CopyCommandLine,
    Restore(PathBuf),
    Discard(PathBuf),

    Identify,
    /// Adds the identified object to the user's catalogue.
    Record(Label),
    /// Sends it to a server: the label, the address and a token.
    Submit(Label, String, String),
    /// Fetches a server's catalogue into the user's.
    Pull(String),
    /// Lists a page of the catalogue.
    Browse(Filter, u64),

    SetTheme(Theme),
    ToggleControls,
    ToggleFullScreen,
    Quit,
}

impl Command {
    /// Whether it only moves the pointer or the view. Such a command leaves the last notice on screen.
    pub fn is_motion(&self) -> bool {
        matches!(
            self,
            Self::MovePointer(_) | Self::Release | Self::Zoom(_) | Self::Pan(_) | Self::SetStage(_)
        )
    }

    /// Whether it means the same whichever family is on screen.
    pub fn is_for_any_family(&self) -> bool {
        matches!(
            self,
            Self::Show(_)
                | Self::Cancel
                | Self::SetStage(_)
                | Self::SetTheme(_)
                | Self::ToggleControls
                | Self::ToggleFullScreen
                | Self::Quit
        )
    }

    /// The family that it turns to, if that is known before it is carried out.
    pub fn family(&self) -> Option<Family> {
        match self {
            Self::Switch(family) => Some(*family),
            Self::SetRule(rule) => Some(Family::of(*rule)),
            _ => None,
        }
    }

    pub fn writes_a_file(&self) -> bool {
        matches!(self, Self::Save(_) | Self::Export(_))
    }

    /// Whether it goes through all the cells, which takes seconds on a large grid.
    pub fn moves_all_cells(&self) -> bool {
        self.writes_a_file() || matches!(self, Self::Open(_) | Self::Restore(_) | Self::SetSpace(_))
    }

    /// What the window says while the command is being carried out.
    pub fn progress_title(&self) -> String {
        let name = |path: &Path| path.file_name().unwrap_or(path.as_os_str()).display().to_string();
        match self {
            Self::Open(path) => format!("Opening {}", name(path)),
            Self::Save(path) => format!("Saving {}", name(path)),
            Self::Export(path) => format!("Exporting {}", name(path)),
            Self::SetSpace(space) => format!("Moving the cells to the {space}"),
            Self::SetRule(rule) => format!("Changing to {rule}"),
            Self::SetRuleText(text) => format!("Changing to {text:.60}"),
            Self::Switch(_) => "Starting the rule".to_owned(),
            Self::Undo | Self::Redo | Self::StepBack | Self::GoTo(_) | Self::Reboot => "Replaying".to_owned(),
            _ => "Working".to_owned(),
        }
    }
}

impl Family {
    pub const ALL: [Self; 4] = [Self::Life, Self::Group, Self::Xor, Self::Elementary];

    /// Life, the group rules and the rings each have a scene, with its own cells, view and undo.
    pub const SCENES: usize = 3;

    /// Every two-dimensional rule that has no group is under key 1.
    pub fn of(rule: Rule) -> Self {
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

    /// The index of its scene. Keys 3 and 4 show the same rings.
    pub fn scene(self) -> usize {
        match self {
            Self::Life => 0,
            Self::Group => 1,
            Self::Xor | Self::Elementary => 2,
        }
    }
}
