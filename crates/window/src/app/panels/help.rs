//! The overlay that lists the keys.

use egui::{RichText, Ui, Vec2};

use super::widgets::heading;
use crate::workbench::{BINDINGS, GESTURES, Platform};

/// Which groups stand in which column.
const COLUMNS: [&[&str]; 4] = [
    &["Run", "File", "Tabs", "Help"],
    &["Edit", "Selection"],
    &["Rules", "Tools"],
    &["View", "History"],
];

const WIDTH: f32 = 1220.0;

fn list(ui: &mut Ui, name: &str, rows: impl Iterator<Item = (String, &'static str)>) {
    heading(ui, name);
    egui::Grid::new(name)
        .spacing([10.0, 0.0])
        .min_row_height(16.0)
        .show(ui, |ui| {
            for (keys, does) in rows {
                ui.label(RichText::new(keys).monospace().strong());
                ui.label(does);
                ui.end_row();
            }
        });
}

pub fn show(ui: &mut Ui, platform: Platform, room: Vec2) {
    ui.set_width(room.x.min(WIDTH));
    egui::ScrollArea::both()
        .max_width(room.x)
        .max_height(room.y)
        .min_scrolled_height(room.y)
        .show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.horizontal_top(|ui| {
                for (index, column) in COLUMNS.into_iter().enumerate() {
                    ui.vertical(|ui| {
                        for (name, bindings) in BINDINGS.iter().filter(|(name, _)| column.contains(name)) {
                            list(
                                ui,
                                name,
                                bindings
                                    .iter()
                                    .filter(|binding| !binding.key_labels(platform).is_empty())
                                    .map(|binding| (binding.key_labels(platform).join("  "), binding.label)),
                            );
                        }
                        if index + 1 == COLUMNS.len() {
                            list(
                                ui,
                                "Pointer",
                                GESTURES
                                    .into_iter()
                                    .map(|(gesture, does)| (gesture.to_owned(), does)),
                            );
                        }
                    });
                    ui.add_space(14.0);
                }
            });
        });
}
