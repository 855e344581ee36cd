//! Everything that a user can do. Keys, buttons, menus and tests all go through [`Command`].

use std::path::PathBuf;

use num_bigint::BigUint;

use super::{Platform, Speed};
use crate::catalogue::{Filter, Label};
use crate::grid::{Cells, Space};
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
    Clear,
    Reboot,
    SetRule(Rule),
    SetSpace(Space),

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

/// A command with a name and keys. Buttons, menus, the help overlay and docs/window.md all read these.
pub struct Binding {
    /// `Ctrl` is the platform's shortcut key, so show them through [`Self::key_labels`].
    pub keys: &'static [&'static str],
    pub command: Command,
    pub label: &'static str,
}

impl Binding {
    pub fn key_labels(&self, platform: Platform) -> Vec<String> {
        self.keys.iter().map(|key| platform.key_label(key)).collect()
    }
}

const fn bind(keys: &'static [&'static str], command: Command, label: &'static str) -> Binding {
    Binding { keys, command, label }
}

pub static BINDINGS: [(&str, &[Binding]); 6] = [
    (
        "Run",
        &[
            bind(&["Space", "Enter"], Command::PlayOrPause, "Play or pause"),
            bind(&["N", "."], Command::Step, "Step"),
            bind(&[","], Command::StepBack, "Step back"),
            bind(&["Tab"], Command::BigStep, "Big step"),
            bind(&["+", "="], Command::Faster, "Faster"),
            bind(&["-"], Command::Slower, "Slower"),
            bind(&["R"], Command::Random, "Random"),
            bind(&["C"], Command::Clear, "Clear"),
            bind(&["B", "Ctrl+R"], Command::Reboot, "Reboot"),
        ],
    ),
    (
        "Rules",
        &[
            bind(&["1"], Command::Switch(Family::Life), "Life"),
            bind(&["2"], Command::Switch(Family::Group), "D3"),
            bind(&["3"], Command::Switch(Family::Xor), "XOR rings"),
            bind(&["4"], Command::Switch(Family::Elementary), "Elementary"),
            bind(&["J"], Command::SmallerRing, "Smaller ring"),
            bind(&["K"], Command::LargerRing, "Larger ring"),
            bind(&["G"], Command::KeepEarlierRings, "God mode: keep earlier rings"),
        ],
    ),
    (
        "Edit",
        &[
            bind(&["Ctrl+Z"], Command::Undo, "Undo"),
            bind(&["Ctrl+Shift+Z", "Ctrl+Y"], Command::Redo, "Redo"),
            bind(&["Ctrl+A"], Command::SelectAll, "Select all"),
            bind(&["Ctrl+C"], Command::Copy, "Copy"),
            bind(&["Ctrl+X"], Command::Cut, "Cut"),
            bind(&["Ctrl+V"], Command::Paste, "Paste"),
            bind(&["Del", "Backspace"], Command::Erase, "Erase"),
            bind(&["Ctrl+F"], Command::FillSelection, "Fill at random"),
            bind(&["<"], Command::Turn(Turn::Left), "Rotate left"),
            bind(&[">"], Command::Turn(Turn::Right), "Rotate right"),
            bind(&["X"], Command::Turn(Turn::FlipX), "Flip left-right"),
            bind(&["Y"], Command::Turn(Turn::FlipY), "Flip top-bottom"),
            bind(&["Esc"], Command::Cancel, "Cancel or deselect"),
        ],
    ),
    (
        "Tools",
        &[
            bind(&["D"], Command::SetTool(Tool::Draw), "Draw"),
            bind(&["S"], Command::SetTool(Tool::Select), "Select"),
            bind(&["P"], Command::SetTool(Tool::Pan), "Pan"),
            bind(&["L"], Command::Show(Dialog::Library), "Library"),
            bind(&["I"], Command::Identify, "Identify"),
            bind(&["Ctrl+L"], Command::Show(Dialog::Catalogue), "Catalogue"),
        ],
    ),
    (
        "View",
        &[
            bind(&["F"], Command::Fit, "Fit"),
            bind(&["]"], Command::Zoom(1), "Zoom in"),
            bind(&["["], Command::Zoom(-1), "Zoom out"),
            bind(&["Left"], Command::Pan([-1, 0]), "Pan left"),
            bind(&["Right"], Command::Pan([1, 0]), "Pan right"),
            bind(&["Up"], Command::Pan([0, -1]), "Pan up"),
            bind(&["Down"], Command::Pan([0, 1]), "Pan down"),
            bind(&["U"], Command::ToggleControls, "Show or hide the controls"),
            bind(&["F11"], Command::ToggleFullScreen, "Full screen"),
            bind(&["H", "F1"], Command::Show(Dialog::Help), "Help"),
        ],
    ),
    (
        "File",
        &[
            bind(&["Ctrl+O"], Command::Show(Dialog::Open), "Open…"),
            bind(&["Ctrl+S"], Command::Show(Dialog::Save), "Save…"),
            bind(&["Ctrl+E"], Command::Show(Dialog::Export), "Export PNG or GIF…"),
            bind(&["Ctrl+Shift+C"], Command::CopyCommandLine, "Copy as command"),
            bind(&["Ctrl+Q"], Command::Quit, "Quit"),
        ],
    ),
];

/// What the pointer does, for the help overlay and the docs.
pub const GESTURES: [(&str, &str); 4] = [
    ("Click, drag", "Toggle, cycle or paint"),
    ("Shift+drag", "Select"),
    ("Right or middle drag", "Pan"),
    ("Wheel", "Zoom at the pointer"),
];

fn bindings() -> impl Iterator<Item = &'static Binding> {
    BINDINGS.iter().flat_map(|(_, bindings)| bindings.iter())
}

impl Command {
    pub fn for_key(key: &str) -> Option<Self> {
        bindings()
            .find(|binding| binding.keys.contains(&key))
            .map(|binding| binding.command.clone())
    }

    pub fn binding(&self) -> Option<&'static Binding> {
        bindings().find(|binding| binding.command == *self)
    }

    /// Whether holding the key down should do it again and again.
    pub fn repeats(&self) -> bool {
        use Command::*;
        matches!(
            self,
            Step | BigStep
                | StepBack
                | Faster
                | Slower
                | Zoom(_)
                | Pan(_)
                | Undo
                | Redo
                | SmallerRing
                | LargerRing
        )
    }
}

impl Family {
    pub const ALL: [Self; 4] = [Self::Life, Self::Group, Self::Xor, Self::Elementary];

    pub fn of(rule: Rule) -> Self {
        match rule {
            Rule::Group(_) => Self::Group,
            Rule::Ring(RingRule::Xor(_)) => Self::Xor,
            Rule::Ring(RingRule::Elementary(_)) => Self::Elementary,
            _ => Self::Life,
        }
    }

    pub fn is_rings(self) -> bool {
        matches!(self, Self::Xor | Self::Elementary)
    }
}
