//! The side panel: the rule, the population, the look, the soup and the grid.

use dihedra_core::grid::SoupSymmetry;
use dihedra_core::view::LookPart;
use egui::{Slider, Ui};

use super::widgets::{Controls, field_with, row, section, whole_number};
use super::{edges, group, population, rings, rule, states, themes, wall};
use crate::workbench::{Command, Tracking, WorldStatus};

pub fn show(ui: &mut Ui, controls: &mut Controls) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let status = controls.bench.status();
        ui.add_space(2.0);
        if let Some(status) = &status.wall {
            section(ui, "Wall of rules", |ui| wall::controls(ui, controls, status));
            return section(ui, "Look", |ui| look(ui, controls));
        }
        match &status.world {
            WorldStatus::Grid(_) => section(ui, "Rule", |ui| rule::show(ui, controls, &status.cells.rule)),
            WorldStatus::Rings(rings) => section(ui, "Universes", |ui| rings::show(ui, controls, rings)),
        }
        if let Some(rule) = status.cells.rule.as_group() {
            section(ui, "Cayley table", |ui| group::show(ui, controls, rule));
        } else if status.cells.rule.states() > 2 {
            section(ui, "Draw with", |ui| {
                states::show(ui, controls, &status.cells.rule)
            });
        }
        section(ui, "Population", |ui| population::show(ui, controls));
        section(ui, "Random fill", |ui| soup(ui, controls));
        if let WorldStatus::Grid(grid) = status.world {
            section(ui, "Look", |ui| look(ui, controls));
            section(ui, "Grid", |ui| edges::show(ui, controls, grid));
        }
    });
}

fn look(ui: &mut Ui, controls: &mut Controls) {
    ui.horizontal(|ui| themes::show(ui, controls));
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
        // The CPU draws only plain colours.
        for (_, part) in LookPart::ALL
            .into_iter()
            .filter(|_| controls.bench.gpu().is_some())
        {
            controls.switch(ui, Command::ToggleLook(part));
        }
        if controls.bench.status().wall.is_none() {
            for tracking in [Tracking::Follow, Tracking::Fit] {
                controls.switch(ui, Command::Track(tracking));
            }
            controls.switch(ui, Command::ToggleMinimap);
        }
    });
}

fn soup(ui: &mut Ui, controls: &mut Controls) {
    let status = controls.bench.status();
    let mut percent = status.density * 100.0;
    let slider = row(ui, "Density", |ui, label| {
        ui.spacing_mut().slider_width = ui.available_width() - 58.0;
        ui.add(Slider::new(&mut percent, 0.0..=100.0).suffix("%").max_decimals(1))
            .labelled_by(label)
    });
    if slider.changed() {
        controls.send(Command::SetDensity(percent / 100.0));
    }
    let seed = status.cells.seed.map(|seed| seed.to_string()).unwrap_or_default();
    if let Some(seed) = field_with(ui, "Seed", seed, whole_number) {
        controls.send(Command::RandomFrom(seed));
    }
    if let WorldStatus::Grid(_) = status.world {
        row(ui, "Symmetry", |ui, label| {
            let list = egui::ComboBox::from_id_salt("symmetries")
                .width(ui.available_width())
                .height(460.0)
                .selected_text(status.soup_symmetry.to_string());
            let list = list.show_ui(ui, |ui| {
                for symmetry in SoupSymmetry::ALL {
                    let choice = ui.selectable_label(symmetry == status.soup_symmetry, symmetry.to_string());
                    if choice.on_hover_text(symmetry.description()).clicked() {
                        controls.send(Command::SetSoupSymmetry(symmetry));
                    }
                }
            });
            let hint = format!("The next random fill has {}.", status.soup_symmetry.description());
            list.response.labelled_by(label).on_hover_text(hint)
        });
    }
}
