//! The population plot and the legend.

use egui::Ui;

use super::plot;
use super::style::colour;
use super::widgets::{grouped, heading, swatch};
use crate::view::{legend, rate_text};
use crate::workbench::Workbench;

pub fn show(ui: &mut Ui, bench: &Workbench) {
    let samples = bench.views().samples();
    let rule = bench.status().cells.rule;
    let palette = bench.palette();
    let is_group = rule.as_group().is_some();
    let title = heading(ui, if is_group { "Populations" } else { "Population" });
    let counts = || samples.iter().flat_map(|sample| sample.counts.iter().copied());
    if let (Some(least), Some(most)) = (counts().min(), counts().max()) {
        let text = |count: u128| {
            if most < 1_000_000 {
                grouped(count)
            } else {
                rate_text(count as f64)
            }
        };
        let [least, most] = [least, most].map(text);
        let corner = egui::pos2(ui.max_rect().right(), title.bottom());
        let font = egui::FontId::proportional(11.0);
        let weak = ui.visuals().weak_text_color();
        ui.painter().text(
            corner,
            egui::Align2::RIGHT_BOTTOM,
            format!("{least} to {most}"),
            font,
            weak,
        );
    }
    let text = ui.visuals().text_color();
    let series_count = samples.back().map_or(0, |sample| sample.counts.len());
    let lines = (0..series_count).map(|series| plot::Line {
        points: samples
            .iter()
            .map(|sample| [sample.generation, sample.counts[series] as f64])
            .collect(),
        colour: if is_group {
            colour(palette.states[(series + 1).min(palette.states.len() - 1)])
        } else {
            text
        },
    });
    plot::show(ui, 64.0, &lines.collect::<Vec<_>>());
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(2.0, 0.0);
        for (name, states) in legend(rule) {
            states
                .into_iter()
                .for_each(|state| drop(swatch(ui, &palette, state, 10.0)));
            ui.add(egui::Label::new(egui::RichText::new(format!("{name} ")).small()).extend());
        }
    });
}
