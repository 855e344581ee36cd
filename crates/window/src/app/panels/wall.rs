//! The names on the wall of rules, and the clicks that adopt one. The screen draws its cells.

use egui::{Align2, FontId, Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use super::overlay::ACCENT;
use super::widgets::{Controls, in_points};
use crate::workbench::{Command, WallStatus};

/// The wall's controls in the side panel, where they replace the rule's.
pub fn controls(ui: &mut Ui, controls: &mut Controls, wall: &WallStatus) {
    super::widgets::note(
        ui,
        format!(
            "{} and its neighbours, all from one soup. Click one to adopt it.",
            wall.rules[0]
        ),
    );
    ui.horizontal(|ui| {
        for columns in 4..=8 {
            let choice = ui.selectable_label(columns == wall.layout.columns, (columns * columns).to_string());
            controls.on_click(choice, Command::ShowWall(columns));
        }
    });
    ui.horizontal_wrapped(|ui| {
        controls.named_button(ui, "New soup", Command::Random);
        controls.named_button(ui, "Other rules", Command::MutateRule);
        controls.named_button(ui, "Close", Command::ToggleWall);
    });
}

pub fn show(ui: &mut Ui, controls: &mut Controls, wall: &WallStatus, free: Rect) {
    let stage = controls.bench.views().stage();
    let camera = wall.camera(stage);
    // It lies over all the view, so that no click reaches the cells behind the wall.
    let area = egui::Area::new(ui.make_persistent_id("wall"))
        .fixed_pos(free.min)
        .constrain(false);
    area.show(ui.ctx(), |ui| {
        ui.set_min_size(free.size());
        for (index, (rule, tile)) in wall.rules.iter().zip(wall.layout.tiles()).enumerate() {
            let frame = in_points(camera.span_of(tile), stage).translate(free.min.to_vec2());
            let name = rule.to_string();
            let response = ui.interact(frame, ui.make_persistent_id(index), Sense::click());
            response.widget_info(|| {
                WidgetInfo::labeled(egui::accesskit::Role::Button, true, format!("Adopt {name}"))
            });
            let ink = if index == 0 {
                ui.visuals().strong_text_color()
            } else {
                ui.visuals().text_color()
            };
            if index == 0 || response.hovered() {
                let outline = if response.hovered() {
                    Stroke::new(2.0, ACCENT)
                } else {
                    Stroke::new(1.0, ink)
                };
                ui.painter().rect_stroke(frame, 0.0, outline, StrokeKind::Outside);
            }
            let painter = ui.painter_at(Rect::from_min_size(
                frame.left_bottom(),
                vec2(frame.width(), 18.0),
            ));
            painter.text(
                frame.left_bottom() + vec2(1.0, 1.0),
                Align2::LEFT_TOP,
                rule.preset_name()
                    .map_or(name.clone(), |known| format!("{known}  {name}")),
                FontId::proportional(11.0),
                ink,
            );
            controls.on_click(response.on_hover_text(name), Command::SetRule(rule.clone()));
        }
    });
}
