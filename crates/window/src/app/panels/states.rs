//! The state picker, for a rule with more than two states.

use dihedra_core::rule::Rule;
use egui::{Response, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};

use super::widgets::{Controls, note, swatch};
use crate::workbench::{Command, Workbench};

fn name_of(rule: &Rule, state: u8) -> String {
    match rule.state_name(state) {
        Some(name) => format!("State {state}: {name}"),
        None => format!("State {state}"),
    }
}

/// Makes a state's swatch pick that state to draw with, or drop it if it is picked. `name` is for screen readers.
pub fn pick_on_click(controls: &mut Controls, swatch: Response, state: u8, name: &str) {
    let is_picked = controls.bench.status().picked_state == Some(state);
    let response = swatch
        .interact(Sense::click())
        .on_hover_cursor(egui::CursorIcon::PointingHand);
    response.widget_info(|| WidgetInfo::selected(egui::accesskit::Role::RadioButton, true, is_picked, name));
    if response.on_hover_text(name).clicked() {
        controls.send(Command::PickState((!is_picked).then_some(state)));
    }
}

/// Puts a ring around a state's swatch if that state is picked.
pub fn mark_if_picked(ui: &Ui, bench: &Workbench, swatch: &Response, state: u8) {
    if bench.status().picked_state == Some(state) {
        let ring = Stroke::new(2.0, ui.visuals().strong_text_color());
        ui.painter()
            .rect_stroke(swatch.rect, 2.0, ring, StrokeKind::Middle);
    }
}

fn swatches(ui: &mut Ui, controls: &mut Controls, rule: &Rule) {
    let palette = controls.bench.palette();
    ui.spacing_mut().item_spacing = Vec2::splat(2.0);
    for state in (0..rule.states()).map(|state| state as u8) {
        let response = swatch(ui, &palette, state, 21.0);
        mark_if_picked(ui, controls.bench, &response, state);
        pick_on_click(controls, response, state, &name_of(rule, state));
    }
}

pub fn show(ui: &mut Ui, controls: &mut Controls, rule: &Rule) {
    let picked = controls.bench.status().picked_state;
    egui::ScrollArea::vertical()
        .id_salt("states")
        .max_height(104.0)
        .show(ui, |ui| {
            ui.horizontal_wrapped(|ui| swatches(ui, controls, rule));
        });
    match picked {
        Some(state) => note(ui, name_of(rule, state)),
        None if rule.state_after_click(1) == 2 => note(ui, "With none picked, a click gives the next state."),
        None => note(ui, "With none picked, a click toggles a cell."),
    }
}
