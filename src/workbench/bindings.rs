//! The keys, and the names of their commands.

use super::command::{Command, Dialog, Family, Tool, Turn};
use super::platform::Platform;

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
            bind(&["W"], Command::PickNextState(-1), "Draw with the state before"),
            bind(&["E"], Command::PickNextState(1), "Draw with the next state"),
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
                | PickNextState(_)
                | SmallerRing
                | LargerRing
        )
    }
}
