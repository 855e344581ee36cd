//! The pieces that every panel is made of.

mod cards;
mod controls;
mod fields;

pub use cards::{card, card_size, picture_card, thumbnail};
pub use controls::Controls;
use dihedra_core::view::Palette;
pub use dihedra_core::view::grouped;
use egui::{Rect, Response, RichText, Sense, Ui, Vec2, pos2};
pub use fields::{field, field_with, is_entered, select_all, whole_number};

use super::style::{colour, ink_on};
use super::terms::explained;
use crate::workbench::Stage;

/// Gives it a name for screen readers.
pub fn named(response: Response, name: &str) -> Response {
    let role = if response.sense.senses_click() {
        egui::accesskit::Role::Button
    } else {
        egui::accesskit::Role::Label
    };
    response.widget_info(|| egui::WidgetInfo::labeled(role, response.enabled(), name));
    response
}

/// A part of the side panel that a click on its title folds away.
pub fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let header = egui::CollapsingHeader::new(RichText::new(title).strong()).default_open(true);
    let shown = header.show_unindented(ui, |ui| {
        contents(ui);
        ui.add_space(3.0);
    });
    explained(shown.header_response, title);
    ui.add(egui::Separator::default().spacing(3.0));
}

pub fn heading(ui: &mut Ui, text: &str) -> Rect {
    ui.add_space(5.0);
    let capitals = RichText::new(text.to_uppercase())
        .small()
        .weak()
        .extra_letter_spacing(1.0);
    explained(ui.label(capitals), text).rect
}

pub fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).small().weak()).wrap());
}

/// A message with the terminal's backticks as quotation marks.
pub fn prose(message: &str) -> String {
    let mut marks = ['“', '”'].into_iter().cycle();
    message
        .chars()
        .map(|letter| {
            if letter == '`' {
                marks.next().unwrap_or(letter)
            } else {
                letter
            }
        })
        .collect()
}

/// A name in a column of fixed width, and a control beside it.
pub fn row<T>(ui: &mut Ui, name: &str, control: impl FnOnce(&mut Ui, egui::Id) -> T) -> T {
    let row = ui.horizontal(|ui| {
        let left = ui.cursor().left();
        let label = explained(ui.label(name), name);
        ui.add_space((left + 66.0 - ui.cursor().left()).max(0.0));
        control(ui, label.id)
    });
    row.inner
}

/// A square in a state's colour, with the state's number if there is room.
pub fn swatch(ui: &mut Ui, palette: &Palette, state: u8, side: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
    let fill = palette.states[usize::from(state)];
    // Without an outline, a state in the panel's own colour would not be seen.
    let outline = ui.visuals().widgets.noninteractive.bg_stroke;
    ui.painter()
        .rect(rect, 2.0, colour(fill), outline, egui::StrokeKind::Inside);
    if side >= 12.0 {
        let font = egui::FontId::monospace(side * if state < 10 { 0.62 } else { 0.55 });
        ui.painter().text(
            rect.center(),
            egui::Align2::CENTER_CENTER,
            state,
            font,
            ink_on(fill),
        );
    }
    response
}

/// A rectangle of pixels, in egui's points. Anything far outside the window is pulled in to near its edge.
pub fn in_points(pixels: [impl Into<i128>; 4], stage: Stage) -> Rect {
    let [left, top, right, bottom] =
        pixels.map(|pixel| pixel.into().clamp(-1000, 100_000) as f32 / stage.scale);
    Rect::from_min_max(pos2(left, top), pos2(right, bottom))
}
