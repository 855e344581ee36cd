//! The state picker, for a rule with more than two states.

use egui::{Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};

use super::widgets::{Controls, heading, note, swatch};
use crate::rule::Rule;
use crate::workbench::Command;

fn name_of(rule: Rule, state: u8) -> String {
    match rule.state_name(state) {
        Some(name) => format!("State {state}: {name}"),
        None => format!("State {state}"),
    }
}

fn swatches(ui: &mut Ui, controls: &mut Controls, rule: Rule, picked: Option<u8>) {
    let palette = controls.bench.palette();
    ui.spacing_mut().item_spacing = Vec2::splat(2.0);
    for state in (0..rule.states()).map(|state| state as u8) {
        let is_picked = picked == Some(state);
        let name = name_of(rule, state);
        let response = swatch(ui, &palette, state, 21.0).interact(Sense::click());
        response
            .widget_info(|| WidgetInfo::selected(egui::accesskit::Role::RadioButton, true, is_picked, &name));
        if is_picked {
            let ring = Stroke::new(2.0, ui.visuals().strong_text_color());
            ui.painter()
                .rect_stroke(response.rect, 2.0, ring, StrokeKind::Middle);
        }
        if response.on_hover_text(name).clicked() {
            controls.send(Command::PickState((!is_picked).then_some(state)));
        }
    }
}

pub fn show(ui: &mut Ui, controls: &mut Controls, rule: Rule) {
    let picked = controls.bench.status().picked_state;
    heading(ui, "Draw with");
    egui::ScrollArea::vertical()
        .id_salt("states")
        .max_height(104.0)
        .show(ui, |ui| {
            ui.horizontal_wrapped(|ui| swatches(ui, controls, rule, picked));
        });
    match picked {
        Some(state) => note(ui, name_of(rule, state)),
        None if rule.state_after_click(1) == 2 => note(ui, "With none picked, a click gives the next state."),
        None => note(ui, "With none picked, a click toggles a cell."),
    }
}
