//! A group rule explained: its Cayley table, and the fold for the cell under the pointer.

use dihedra_core::rule::GroupRule;
use dihedra_core::view::Palette;
use egui::{RichText, Ui, Vec2};

use super::states::{mark_if_picked, pick_on_click};
use super::widgets::{Controls, heading, note, swatch};
use crate::workbench::Fold;

fn table(ui: &mut Ui, controls: &mut Controls, palette: &Palette, rule: GroupRule, side: f32) {
    ui.spacing_mut().item_spacing = Vec2::splat(1.0);
    ui.spacing_mut().interact_size = Vec2::splat(side);
    // The identity's row and column are the table's own headings.
    for (a, products) in rule.group.cayley_table().iter().enumerate() {
        ui.horizontal(|ui| {
            for (b, &product) in products.iter().enumerate() {
                let response = swatch(ui, palette, product, side);
                if a == 0 {
                    mark_if_picked(ui, controls.bench, &response, product);
                }
                pick_on_click(controls, response, product, &format!("{a} · {b} = {product}"));
            }
        });
    }
}

fn neighbourhood(ui: &mut Ui, palette: &Palette, fold: &Fold) {
    let [nw, n, ne, w, e, sw, s, se] = fold.neighbours;
    ui.spacing_mut().item_spacing = Vec2::splat(1.0);
    note(ui, "at the pointer");
    let rows = [[nw, n, ne], [w, fold.cell, e], [sw, s, se]].map(|states| {
        ui.horizontal(|ui| states.map(|state| swatch(ui, palette, state, 21.0).rect))
            .inner
    });
    let ring = egui::Stroke::new(2.0, ui.visuals().strong_text_color());
    ui.painter()
        .rect_stroke(rows[1][1], 2.0, ring, egui::StrokeKind::Middle);
}

fn explanation(fold: &Fold) -> String {
    let Fold {
        cell,
        live,
        fold: product,
        next,
        ..
    } = *fold;
    let factors = fold.neighbours.map(|state| state.to_string()).join("·");
    let verdict = match (cell, fold.survives, next) {
        (0, _, 0) => "stays dead".to_owned(),
        (0, _, _) => "is born as 1".to_owned(),
        (_, true, _) => format!("becomes {cell}·{product} = {next}"),
        (_, false, _) => "dies".to_owned(),
    };
    format!("fold {factors} = {product}\n{live} live: it {verdict}")
}

pub fn show(ui: &mut Ui, controls: &mut Controls, rule: GroupRule) {
    let bench = controls.bench;
    let palette = bench.palette();
    let order = f32::from(rule.group.order());
    let fold = bench.status().inspected.fold.as_ref();
    heading(ui, "Cayley table");
    let is_small = order <= 8.0;
    let side = (if is_small { 120.0 } else { 210.0 } / order - 1.0)
        .floor()
        .min(21.0);
    let pointed = |ui: &mut Ui| match fold {
        Some(fold) => neighbourhood(ui, &palette, fold),
        None => note(
            ui,
            "Click a state to draw with it. Point at a cell to see the fold that gives its next state.",
        ),
    };
    ui.horizontal_top(|ui| {
        ui.vertical(|ui| table(ui, controls, &palette, rule, side));
        if is_small {
            ui.add_space(8.0);
            ui.vertical(pointed);
        }
    });
    if !is_small {
        ui.allocate_ui(egui::vec2(ui.available_width(), 82.0), |ui| {
            ui.set_min_height(82.0);
            pointed(ui);
        });
    }
    // Two lines either way, so that the panel does not jump as the pointer comes and goes.
    ui.label(RichText::new(fold.map_or("\n".to_owned(), explanation)).monospace());
}
