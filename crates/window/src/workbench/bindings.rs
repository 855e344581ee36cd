//! The keys, and the names of their commands.

use dihedra_core::view::LookPart;

use super::command::{Command, Comparison, Dialog, Family, Tool, Tracking, Turn};
use super::lesson::Lesson;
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
        let is_ours = |key: &&&str| !(Platform::IS_BROWSER && Platform::BROWSER_KEYS.contains(key));
        self.keys
            .iter()
            .filter(is_ours)
            .map(|key| platform.key_label(key))
            .collect()
    }
}

const fn bind(keys: &'static [&'static str], command: Command, label: &'static str) -> Binding {
    Binding { keys, command, label }
}

pub static BINDINGS: [(&str, &[Binding]); 10] = [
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
            bind(&["5"], Command::RandomRule, "Random rule"),
            bind(&["6"], Command::MutateRule, "Mutate the rule"),
            bind(&["0"], Command::PreviousRule, "Previous rule"),
            bind(&["7"], Command::Show(Dialog::Letters), "Hensel's letters"),
            bind(&["8"], Command::ToggleWall, "Wall of rules"),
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
            bind(&["Ctrl+Shift+V"], Command::PasteInPlace, "Paste in place"),
            bind(&["M"], Command::NextPasteMode, "Paste as OR, XOR or copy"),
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
        "Selection",
        &[
            bind(&["A"], Command::Advance, "Advance it alone"),
            bind(&["O"], Command::AdvanceOutside, "Advance the outside"),
            bind(&["Ctrl+Backspace"], Command::EraseOutside, "Clear the outside"),
            bind(&["T"], Command::ShrinkSelection, "Shrink to fit"),
            bind(&["Shift+I"], Command::Invert, "Invert"),
            bind(&["Shift+T"], Command::Tile, "Tile the view"),
            bind(&["Shift+F"], Command::FindCopies, "Find every copy"),
            bind(&["Shift+Left"], Command::Nudge([-1, 0]), "Nudge left"),
            bind(&["Shift+Right"], Command::Nudge([1, 0]), "Nudge right"),
            bind(&["Shift+Up"], Command::Nudge([0, -1]), "Nudge up"),
            bind(&["Shift+Down"], Command::Nudge([0, 1]), "Nudge down"),
        ],
    ),
    (
        "Tools",
        &[
            bind(&["D"], Command::SetTool(Tool::Draw), "Draw"),
            bind(&["/"], Command::SetTool(Tool::Line), "Line"),
            bind(&["Shift+D"], Command::SetTool(Tool::Fill), "Flood fill"),
            bind(&["S"], Command::SetTool(Tool::Select), "Select"),
            bind(&["P"], Command::SetTool(Tool::Pan), "Pan"),
            bind(&["Q"], Command::SetTool(Tool::Pick), "Pick a cell's state"),
            bind(&["W"], Command::PickNextState(-1), "Draw with the state before"),
            bind(&["E"], Command::PickNextState(1), "Draw with the next state"),
            bind(&["9"], Command::Show(Dialog::Gallery), "Gallery"),
            bind(&["L"], Command::Show(Dialog::Library), "Library"),
            bind(&["I"], Command::Identify, "Identify"),
            bind(&["Shift+L"], Command::Show(Dialog::Search), "Soup search"),
            bind(&["Ctrl+L"], Command::Show(Dialog::Catalogue), "Catalogue"),
        ],
    ),
    (
        "View",
        &[
            bind(&["F"], Command::Fit, "Fit"),
            bind(&["V"], Command::Track(Tracking::Follow), "Follow"),
            bind(&["Z"], Command::Track(Tracking::Fit), "Keep fitting"),
            bind(&["]"], Command::Zoom(1), "Zoom in"),
            bind(&["["], Command::Zoom(-1), "Zoom out"),
            bind(&["Left"], Command::Pan([-1, 0]), "Pan left"),
            bind(&["Right"], Command::Pan([1, 0]), "Pan right"),
            bind(&["Up"], Command::Pan([0, -1]), "Pan up"),
            bind(&["Down"], Command::Pan([0, 1]), "Pan down"),
            bind(&["F2"], Command::ToggleLook(LookPart::Age), "Age"),
            bind(&["F3"], Command::ToggleLook(LookPart::Activity), "Activity"),
            bind(&["F4"], Command::ToggleLook(LookPart::Trails), "Trails"),
            bind(&["F5"], Command::ToggleLook(LookPart::Envelope), "Envelope"),
            bind(&["F7"], Command::ToggleLook(LookPart::Glow), "Glow"),
            bind(&["F6"], Command::ToggleMinimap, "Minimap"),
            bind(&["U"], Command::ToggleControls, "Show or hide the controls"),
            bind(&["F11"], Command::ToggleFullScreen, "Full screen"),
        ],
    ),
    (
        "History",
        &[
            bind(&["Shift+H"], Command::ToggleHistory, "History on or off"),
            bind(&["Shift+M"], Command::MarkCells, "Mark the selected cells"),
            bind(&["Shift+C"], Command::ClearTrails, "Clear the trails"),
        ],
    ),
    (
        "Tabs",
        &[
            bind(&["Ctrl+T"], Command::NewTab, "New tab"),
            bind(&["Ctrl+D"], Command::DuplicateTab, "Duplicate the tab"),
            bind(&["Ctrl+W"], Command::CloseTab, "Close the tab"),
            bind(&["PageDown", "Ctrl+Tab"], Command::NextTab(1), "Next tab"),
            bind(&["PageUp"], Command::NextTab(-1), "Previous tab"),
            bind(
                &["F8"],
                Command::Compare(Comparison::SideBySide),
                "Compare side by side",
            ),
            bind(
                &["F9"],
                Command::Compare(Comparison::Overlaid),
                "Show the differences",
            ),
        ],
    ),
    (
        "Help",
        &[
            bind(&["H", "F1"], Command::Show(Dialog::Help), "Help"),
            bind(&["?"], Command::Introduce(Some(Lesson::Rule)), "Introduction"),
        ],
    ),
    (
        "File",
        &[
            bind(&["Ctrl+O"], Command::Show(Dialog::Open), "Open…"),
            bind(&["Ctrl+S"], Command::SaveAgain, "Save"),
            bind(&["Ctrl+Shift+S"], Command::Show(Dialog::Save), "Save as…"),
            bind(&["Ctrl+I"], Command::Show(Dialog::Notes), "Name and comments…"),
            bind(&["Ctrl+E"], Command::Show(Dialog::Export), "Export PNG or GIF…"),
            bind(&["Ctrl+K"], Command::CopyLink, "Copy link"),
            bind(&["Ctrl+Shift+C"], Command::CopyCommandLine, "Copy as command"),
            bind(&["Ctrl+Q"], Command::Quit, "Quit"),
        ],
    ),
];

/// What the pointer does, for the help overlay and the docs.
pub const GESTURES: [(&str, &str); 6] = [
    ("Click, drag", "Toggle, cycle or paint"),
    ("Shift+drag", "Select"),
    ("Drag a selection", "Move its cells"),
    ("Right or middle drag", "Pan"),
    ("Two fingers", "Pan"),
    ("Wheel, pinch", "Zoom at the pointer"),
];

fn bindings() -> impl Iterator<Item = &'static Binding> {
    BINDINGS
        .iter()
        .flat_map(|(_, bindings)| bindings.iter())
        .filter(|binding| binding.command.is_offered())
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
                | Nudge(_)
                | Advance
                | AdvanceOutside
                | Undo
                | Redo
                | PickNextState(_)
                | SmallerRing
                | LargerRing
        )
    }
}
