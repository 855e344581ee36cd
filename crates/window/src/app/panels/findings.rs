//! What Identify found. No answer is long enough to stretch the dialog.

use dihedra_core::view::Palette;
use egui::{Label, ScrollArea, Sense, TextStyle, Ui, Vec2, vec2};

use super::terms::explained;
use super::widgets::{grouped, heading, note, thumbnail};
use crate::workbench::{Identified, Workbench};

/// Longer text is cut off. The button copies all of it.
const MOST_HEADLINE_LETTERS: usize = 160;
const MOST_ROW_LETTERS: usize = 80;

/// More rows than this scroll.
const CENSUS_ROWS: f32 = 6.5;

fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_string(),
    }
}

fn as_text(found: &Identified) -> String {
    let census = found.census.iter().map(|(count, name)| format!("{count} {name}"));
    let lines = [found.headline.clone()].into_iter().chain(found.activity.clone());
    lines.chain(census).collect::<Vec<_>>().join("\n")
}

pub fn show(ui: &mut Ui, bench: &Workbench, room: Vec2) {
    let Some(found) = bench.identified() else { return };
    ui.set_width(room.x.min(380.0));
    ui.horizontal_top(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(96.0, 72.0), Sense::hover());
        thumbnail(
            ui.painter(),
            rect,
            &found.cells,
            &Palette::themed(&found.rule, bench.settings().theme),
        );
        ui.vertical(|ui| {
            if let Some(name) = found.common_name {
                ui.heading(name);
            }
            // The name is left out here, because the heading shows it.
            let headline = match found.common_name {
                Some(_) => found.identity.to_string(),
                None => shortened(&found.headline, MOST_HEADLINE_LETTERS),
            };
            explained(ui.add(Label::new(headline).wrap().selectable(true)), "apgcode");
            if let Some(activity) = &found.activity {
                explained(ui.add(Label::new(activity).wrap().selectable(true)), "heat");
            }
            note(ui, format!("under {}", found.rule));
            if ui.small_button("Copy the answer").clicked() {
                ui.copy_text(as_text(found));
            }
        });
    });
    if !found.census.is_empty() {
        heading(ui, "Objects");
        census(ui, &found.census);
    }
}

fn census(ui: &mut Ui, rows: &[(u64, String)]) {
    let height = ui.text_style_height(&TextStyle::Monospace);
    let width = grouped(rows[0].0).len();
    let most = CENSUS_ROWS * (height + ui.spacing().item_spacing.y);
    let area = ScrollArea::vertical().max_height(most).auto_shrink([false, true]);
    area.show_rows(ui, height, rows.len(), |ui, shown| {
        for (count, name) in &rows[shown] {
            let row = format!(
                "{:>width$}  {}",
                grouped(*count),
                shortened(name, MOST_ROW_LETTERS)
            );
            ui.add(Label::new(egui::RichText::new(row).monospace()).truncate());
        }
    });
}
