//! A soup search as it runs: its counts, and pictures of its rarest finds.

use dihedra_core::view::rate_text;
use egui::{RichText, Ui, Vec2, vec2};

use super::library::card_list;
use super::widgets::{Controls, card, grouped, note};
use crate::workbench::Command;

pub fn show(ui: &mut Ui, controls: &mut Controls, room: Vec2) {
    let bench = controls.bench;
    let (is_running, progress) = (bench.search().is_running(), bench.search().progress());
    ui.horizontal(|ui| {
        let start = format!(
            "Search under {:.24}",
            bench.status().cells.rule.naming_rule().to_string()
        );
        let button = egui::Button::new(if is_running { "Stop" } else { &start }).selected(!is_running);
        controls.on_click(ui.add(button), Command::ToggleSearch);
        let figures = progress.map(|progress| {
            [
                (grouped(progress.soups), "soups"),
                (rate_text(progress.soups_a_second), "a second"),
                (grouped(progress.objects), "objects"),
                (grouped(progress.kinds), "kinds"),
            ]
        });
        for (value, name) in figures.into_iter().flatten() {
            ui.add_space(8.0);
            ui.label(RichText::new(value).size(16.0).strong());
            ui.weak(name);
        }
    });
    card_list(ui, room - vec2(0.0, 70.0), |ui| {
        let Some(progress) = progress else {
            ui.weak(match is_running {
                true => "Starting…",
                false => "It runs small random soups until they settle, and shows the rarest things that they leave.",
            });
            return;
        };
        for find in &progress.finds {
            let kind = match &find.apgcode[..2] {
                "xq" => "spaceship",
                "xp" => "oscillator",
                _ => "still life",
            };
            let (title, detail) = (
                find.name.unwrap_or(&find.apgcode),
                format!("{} × {kind}", grouped(find.count)),
            );
            let response = card(
                ui,
                &find.cells,
                &progress.rule,
                bench.settings().theme,
                title,
                &detail,
            );
            controls.on_click(
                response.on_hover_text(&find.apgcode),
                Command::OpenCells(progress.rule.clone(), find.cells.clone(), title.to_owned()),
            );
        }
    });
    let seed = progress.map(|progress| format!(" These are the soups of seed {}.", progress.seed));
    note(
        ui,
        format!(
            "A click opens one in a tab, and the search goes on.{}",
            seed.unwrap_or_default()
        ),
    );
}
