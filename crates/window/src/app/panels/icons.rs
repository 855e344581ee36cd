//! The commands' icons, which are Lucide's.

use egui::{FontFamily, FontId, RichText};
pub use lucide_icons::Icon;

use crate::workbench::{Command, Comparison, Dialog, Family, Tool};

/// The icons have a family of their own, because the text's type uses some of the same codes.
pub const FAMILY: &str = "icons";

pub fn text(icon: Icon, size: f32) -> RichText {
    RichText::new(icon.unicode()).font(FontId::new(size, FontFamily::Name(FAMILY.into())))
}

pub fn icon_of(command: &Command) -> Icon {
    match command {
        Command::Reboot => Icon::SkipBack,
        Command::StepBack => Icon::StepBack,
        Command::Step => Icon::StepForward,
        Command::BigStep => Icon::FastForward,
        Command::Random => Icon::Dices,
        Command::Clear => Icon::Eraser,
        Command::Undo => Icon::Undo2,
        Command::Redo => Icon::Redo2,
        Command::Fit => Icon::Scan,
        Command::Identify => Icon::ScanSearch,
        Command::CopyLink => Icon::Link,
        Command::Slower => Icon::Turtle,
        Command::Faster => Icon::Rabbit,
        Command::NewTab => Icon::Plus,
        Command::CloseTab | Command::Introduce(None) => Icon::X,
        Command::RandomRule => Icon::Shuffle,
        Command::MutateRule => Icon::Dna,
        Command::PreviousRule => Icon::Undo2,
        Command::ToggleWall => Icon::LayoutGrid,
        Command::ToggleHistory => Icon::Footprints,
        Command::Compare(Comparison::SideBySide) => Icon::Columns2,
        Command::Compare(Comparison::Overlaid) => Icon::Blend,
        Command::Switch(Family::Life) => Icon::Sprout,
        Command::Switch(Family::Group) => Icon::Triangle,
        Command::Switch(Family::Xor) => Icon::CircleDashed,
        Command::Switch(Family::Elementary) => Icon::Binary,
        Command::SetTool(Tool::Draw) => Icon::Pencil,
        Command::SetTool(Tool::Line) => Icon::Slash,
        Command::SetTool(Tool::Fill) => Icon::PaintBucket,
        Command::SetTool(Tool::Select) => Icon::SquareDashed,
        Command::SetTool(Tool::Pan) => Icon::Hand,
        Command::SetTool(Tool::Pick) => Icon::Pipette,
        Command::Show(Dialog::Gallery) => Icon::Images,
        Command::Show(Dialog::Library) => Icon::LibraryBig,
        Command::Show(Dialog::Search) => Icon::Telescope,
        Command::Show(Dialog::Letters) => Icon::CaseSensitive,
        _ => Icon::CircleQuestionMark,
    }
}
