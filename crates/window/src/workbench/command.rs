//! Everything that a user can do. Keys, buttons, menus and tests all go through [`Command`].

use std::path::{Path, PathBuf};

use dihedra::link::Link;
#[cfg(not(target_family = "wasm"))]
use dihedra_catalogue::{Filter, Label};
use dihedra_core::grid::{Cells, Point, SoupSymmetry, Space};
use dihedra_core::pattern::Notes;
use dihedra_core::rule::{RingRule, Rule};
use dihedra_core::view::{LookPart, Pixel, Theme};
use num_bigint::BigUint;

pub use super::command_values::{Collection, Comparison, Dialog, Family, PasteMode, Tool, Tracking, Turn};
use super::example::Example;
use super::lesson::Lesson;
use super::pacing::Speed;
use super::view::Stage;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Shows the family's tab. If that is shown already, it gets the family's own rule back.
    Switch(Family),
    /// An empty plane under the present rule.
    NewTab,
    DuplicateTab,
    /// By its number.
    ShowTab(usize),
    NextTab(i32),
    CloseTab,
    /// Ties the tab that was shown before to this one, or unties it if it is compared in this way already.
    Compare(Comparison),
    PlayOrPause,
    Step,
    BigStep,
    StepBack,
    GoTo(BigUint),
    Faster,
    Slower,
    SetSpeed(Speed),
    /// The generations of a big step. While playing, only every so many are shown.
    SetStep(Option<u64>),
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
    RandomRule,
    /// Adds or removes one count, or one letter in a rule with Hensel's letters.
    MutateRule,
    PreviousRule,
    /// From a Life-like rule to its History rule, or back.
    ToggleHistory,
    /// Marks the selected live cells under a History rule, or takes their marks off.
    MarkCells,
    ClearTrails,
    /// Opens the wall of neighbouring rules, or closes it.
    ToggleWall,
    /// Opens it with so many rules a side.
    ShowWall(u32),
    SetSpace(Space),
    ShowExample(Example),
    /// Plays this part of the introduction, or ends that.
    Introduce(Option<Lesson>),

    /// The window or its panels have changed shape.
    SetStage(Stage),
    Fit,
    /// Zooms in by so many steps, at the pointer.
    Zoom(i32),
    ZoomBy(f64),
    /// Moves the view right and down, by eighths of its size.
    Pan(Pixel),
    PanPixels(Pixel),
    /// Puts this cell in the middle.
    LookAt(Point),
    /// Begins to track the cells in this way, or stops if they are tracked so already.
    Track(Tracking),
    ToggleLook(LookPart),
    ToggleMinimap,
    MovePointer(Option<Pixel>),
    /// The pointer goes down with this tool, or else the chosen one.
    Press(Option<Tool>),
    Release,
    SetTool(Tool),
    /// The state to draw with, or `None` to let the rule decide what a click does.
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
    /// As [`Self::Paste`], and comes back as [`Self::PasteTextInPlace`].
    PasteInPlace,
    /// Puts the cells down where they were copied from.
    PasteTextInPlace(String),
    /// A pattern of the built-in library, to put down where the user clicks.
    Stamp(&'static str),
    StampCells(Rule, Cells),
    /// Makes the pattern in hand a grid of its own.
    OpenHeld,
    /// Opens cells in a new tab, under this name.
    OpenCells(Rule, Cells, String),
    SetPasteMode(PasteMode),
    NextPasteMode,
    Erase,
    EraseOutside,
    FillSelection,
    Invert,
    /// Repeats the selection, with its empty margins, over all that is in view.
    Tile,
    FindCopies,
    ShrinkSelection,
    /// Moves the selected cells right and down.
    Nudge([i64; 2]),
    /// Steps only the pattern in hand, or else only the selection.
    Advance,
    AdvanceOutside,
    Turn(Turn),
    SetNotes(Notes),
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
    ShowCollection(Collection),
    Open(PathBuf),
    Save(PathBuf),
    /// Saves to the pattern's own file, or asks for one.
    SaveAgain,
    /// The view as a PNG, or a GIF of what comes next.
    Export(PathBuf),
    CopyCommandLine,
    CopyLink,
    /// Opens it in a new tab.
    OpenLink(Link),
    Restore(PathBuf),
    Discard(PathBuf),

    Identify,
    /// Starts a soup search under the present rule, or stops the one that is running.
    ToggleSearch,
    /// Adds the identified object to the user's catalogue.
    #[cfg(not(target_family = "wasm"))]
    Record(Label),
    /// Sends it to a server: the label, the address and a token.
    #[cfg(not(target_family = "wasm"))]
    Submit(Label, String, String),
    /// Fetches a server's catalogue into the user's.
    #[cfg(not(target_family = "wasm"))]
    Pull(String),
    /// Lists a page of the catalogue.
    #[cfg(not(target_family = "wasm"))]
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
            Self::MovePointer(_)
                | Self::Release
                | Self::Zoom(_)
                | Self::ZoomBy(_)
                | Self::Pan(_)
                | Self::PanPixels(_)
                | Self::LookAt(_)
                | Self::SetStage(_)
        )
    }

    pub fn only_changes_the_view(&self) -> bool {
        self.is_motion()
            || matches!(
                self,
                Self::Fit | Self::Track(_) | Self::ToggleLook(_) | Self::ToggleMinimap | Self::ToggleControls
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

    /// The family that it switches to, if that is known before it is carried out.
    pub fn family(&self) -> Option<Family> {
        match self {
            Self::Switch(family) => Some(*family),
            Self::SetRule(rule) => Some(Family::of(rule)),
            Self::ShowExample(example) => Some(example.family()),
            Self::Introduce(Some(_)) => Some(Family::Life),
            _ => None,
        }
    }

    pub fn writes_a_file(&self) -> bool {
        matches!(self, Self::Save(_) | Self::SaveAgain | Self::Export(_))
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
            Self::ShowExample(_) => "Opening the example".to_owned(),
            Self::OpenLink(_) => "Opening the link".to_owned(),
            Self::FindCopies => "Looking for copies".to_owned(),
            Self::SaveAgain => "Saving".to_owned(),
            Self::Export(path) => format!("Exporting {}", name(path)),
            Self::SetSpace(space) => format!("Moving the cells to the {space}"),
            Self::SetRule(rule) => format!("Changing to {rule}"),
            Self::SetRuleText(text) => format!("Changing to {text:.60}"),
            Self::Switch(_) | Self::RandomRule | Self::MutateRule | Self::PreviousRule => {
                "Starting the rule".to_owned()
            }
            Self::Undo | Self::Redo | Self::StepBack | Self::GoTo(_) | Self::Reboot => "Replaying".to_owned(),
            _ => "Working".to_owned(),
        }
    }
}
