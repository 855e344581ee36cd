//! What a command needs before it can do anything. The menus grey out the entries that lack it.

use super::command::{Command, Dialog};
use super::platform::Platform;
use super::status::Status;

impl Command {
    /// Whether the menus and the keys have it. A page has no catalogue, no shell and nothing to quit.
    pub fn is_offered(&self) -> bool {
        !(Platform::IS_BROWSER
            && matches!(
                self,
                Self::Show(Dialog::Catalogue) | Self::CopyCommandLine | Self::Quit
            ))
    }

    /// What is missing for this command, in words for a tooltip.
    pub fn lack(&self, status: &Status) -> Option<&'static str> {
        let is_grid = !status.family.is_rings();
        let has_selection = is_grid && status.selection.is_some();
        let (is_met, need) = match self {
            Self::SmallerRing | Self::LargerRing | Self::KeepEarlierRings => (!is_grid, "Only for rings."),
            Self::RandomRule
            | Self::MutateRule
            | Self::ToggleWall
            | Self::SelectAll
            | Self::ToggleHistory
            | Self::DuplicateTab => (is_grid, "Not for rings."),
            Self::MarkCells | Self::ClearTrails => {
                (status.cells.rule.underlying().is_some(), "Turn History on first.")
            }
            Self::CloseTab | Self::NextTab(_) | Self::Compare(_) => {
                (status.tabs.len() > 1, "Open another tab first.")
            }
            Self::Copy if !is_grid => return None,
            Self::Copy
            | Self::Cut
            | Self::Erase
            | Self::EraseOutside
            | Self::FillSelection
            | Self::Invert
            | Self::Tile
            | Self::FindCopies
            | Self::ShrinkSelection
            | Self::Nudge(_)
            | Self::AdvanceOutside => (has_selection, "Select some cells of a grid first."),
            Self::Turn(_) | Self::Advance => (
                has_selection || status.held.is_some(),
                "Select some cells of a grid, or take a pattern in hand.",
            ),
            _ => return None,
        };
        (!is_met).then_some(need)
    }
}
