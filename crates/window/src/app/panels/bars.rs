//! The tool bar along the top, and the status bar along the bottom.

use dihedra::simulation::EngineName;
use dihedra_core::view::{Theme, rate_text};
use egui::{Align, Layout, RichText, Ui};

use super::terms::explained;
use super::widgets::{Controls, grouped};
use crate::workbench::{BINDINGS, Command, Dialog, Family, Speed, Tool, Workbench};

/// The menus, each with its groups of [`BINDINGS`].
const MENUS: [&[&str]; 5] = [
    &["File"],
    &["Edit", "Selection"],
    &["Rules"],
    &["Tools"],
    &["View"],
];

fn menu(ui: &mut Ui, controls: &mut Controls, groups: &[&str]) {
    let name = groups[0];
    ui.menu_button(name, |ui| {
        for (group, bindings) in BINDINGS.iter().filter(|(group, _)| groups.contains(group)) {
            let mut entries = |ui: &mut Ui| {
                for binding in bindings
                    .iter()
                    .filter(|binding| !matches!(binding.command, Command::Pan(_)))
                {
                    controls.menu_entry(ui, binding.command.clone());
                }
            };
            match *group == name {
                true => entries(ui),
                false => drop(ui.menu_button(*group, entries)),
            }
        }
        if name == "View" {
            ui.separator();
            for (name, theme) in Theme::ALL {
                let response = ui.radio(controls.bench.settings().theme == theme, format!("{name} theme"));
                controls.on_click(response, Command::SetTheme(theme));
            }
        }
    });
}

pub fn tool_bar(ui: &mut Ui, controls: &mut Controls) {
    let bench = controls.bench;
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 5.0;
        // With the row's height known from the start, all its buttons share one line.
        ui.set_row_height(ui.spacing().interact_size.y + 2.0);
        for groups in MENUS {
            menu(ui, controls, groups);
        }
        ui.separator();
        for family in Family::ALL {
            controls.choice(ui, bench.status().family == family, Command::Switch(family));
        }
        ui.separator();
        controls.named_button(ui, "Back", Command::StepBack);
        let is_moving = bench.status().is_moving();
        let play =
            egui::Button::new(if is_moving { "Pause" } else { "Play" }).min_size(egui::vec2(56.0, 0.0));
        controls.on_click(ui.add(play.selected(!is_moving)), Command::PlayOrPause);
        controls.button(ui, Command::Step);
        ui.separator();
        for command in [Command::Random, Command::Clear, Command::Reboot] {
            controls.button(ui, command);
        }
        ui.separator();
        for tool in [Tool::Draw, Tool::Line, Tool::Select, Tool::Pan] {
            controls.choice(ui, bench.screen().tool == tool, Command::SetTool(tool));
        }
        controls.button(ui, Command::Fit);
        ui.separator();
        for command in [
            Command::Show(Dialog::Gallery),
            Command::Show(Dialog::Library),
            Command::Identify,
            Command::Show(Dialog::Help),
        ] {
            controls.button(ui, command);
        }
    });
    ui.add_space(1.0);
}

fn figure(ui: &mut Ui, name: &str, value: impl Into<String>) {
    explained(ui.label(RichText::new(name).weak()), name);
    ui.label(RichText::new(value).monospace());
    ui.add_space(8.0);
}

pub fn status_bar(ui: &mut Ui, bench: &Workbench, frames_a_second: f64) {
    let status = bench.status();
    let view = bench.view();
    ui.horizontal(|ui| {
        figure(ui, "generation", grouped(&status.cells.generation));
        figure(ui, "population", grouped(status.cells.population));
        if let Some(seed) = status.cells.seed {
            figure(ui, "seed", seed.to_string());
        }
        let engine = match status.cells.engine {
            EngineName::Gpu => "GPU",
            EngineName::HashLife => "HashLife",
            EngineName::Reference => "reference",
        };
        figure(ui, "engine", engine);
        if let Speed::Jumps(exponent) = status.speed {
            figure(ui, "step", format!("2^{exponent}"));
        }
        if status.playback.is_moving() {
            let generations = status.playback.generations_a_second;
            figure(ui, "FPS", format!("{frames_a_second:.0}"));
            figure(ui, "gen/s", rate_text(generations));
            if let Some(cells) = status.cells.stepped {
                figure(ui, "cells/s", rate_text(cells * generations));
            }
        }
        if bench.screen().is_noticeably_busy() {
            ui.label("working…");
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let zoom = view.camera.zoom();
            let pointer = view
                .pointer
                .filter(|_| !status.family.is_rings())
                .map(|_| view.focus_cell());
            let place = pointer
                .map(|at| format!("{}, {}   ", at.x, at.y))
                .unwrap_or_default();
            let label = egui::Label::new(RichText::new(format!("{place}zoom {zoom:.3}")).monospace().weak())
                .truncate();
            ui.add(label).on_hover_text(&bench.gpu().info().name);
        });
    });
}
