//! The population plot and the legend.

use dihedra_core::view::{legend, rate_text};
use egui::Ui;

use super::plot;
use super::states::{mark_if_picked, pick_on_click};
use super::style::colour;
use super::widgets::{Controls, grouped, swatch};

pub fn show(ui: &mut Ui, controls: &mut Controls) {
    let bench = controls.bench;
    let samples = bench.views().plot().points();
    let rule = bench.status().cells.rule.clone();
    let palette = bench.palette();
    let is_by_state = rule.plots_each_state();
    let counts = || samples.iter().flat_map(|(_, counts)| counts.iter().copied());
    if let (Some(least), Some(most)) = (counts().min(), counts().max()) {
        let text = |count: u128| {
            if count < 1_000_000 {
                grouped(count)
            } else {
                rate_text(count as f64)
            }
        };
        let [least, most] = [least, most].map(text);
        let corner = egui::pos2(ui.max_rect().right(), ui.max_rect().top() - 9.0);
        let font = egui::FontId::proportional(11.0);
        let weak = ui.visuals().weak_text_color();
        ui.painter().text(
            corner,
            egui::Align2::RIGHT_BOTTOM,
            if least == most {
                most
            } else {
                format!("{least} to {most}")
            },
            font,
            weak,
        );
    }
    let text = ui.visuals().text_color();
    let series_count = samples.last().map_or(0, |(_, counts)| counts.len());
    let lines = (0..series_count).map(|series| plot::Line {
        points: samples
            .iter()
            .map(|&(generation, counts)| [generation as f64, counts[series] as f64])
            .collect(),
        colour: if is_by_state {
            colour(palette.states[(series + 1).min(palette.states.len() - 1)])
        } else {
            text
        },
    });
    plot::show(ui, 54.0, &lines.collect::<Vec<_>>());
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(2.0, 0.0);
        for (name, states) in legend(&rule) {
            // A name stays on the line of its swatches.
            if ui.available_size_before_wrap().x < 13.0 * states.len() as f32 + 6.5 * name.len() as f32 {
                ui.end_row();
            }
            for state in states {
                let response = swatch(ui, &palette, state, 11.0);
                mark_if_picked(ui, bench, &response, state);
                pick_on_click(controls, response, state, &format!("Draw with state {state}"));
            }
            ui.add(egui::Label::new(egui::RichText::new(format!("{name} ")).small()).extend());
        }
    });
}
