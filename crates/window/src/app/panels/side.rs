//! The side panel: the rule, the run, the grid and the soup.

use dihedra_core::grid::SoupSymmetry;
use dihedra_core::view::LookPart;
use egui::{Slider, Ui};

use super::widgets::{Controls, field, field_with, heading, row, whole_number};
use super::{edges, group, population, rings, rule, states, wall};
use crate::workbench::{Command, Speed, Tracking, WorldStatus, parse_generation};

pub fn show(ui: &mut Ui, controls: &mut Controls) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let status = controls.bench.status();
        if let Some(status) = &status.wall {
            wall::controls(ui, controls, status);
            return look(ui, controls);
        }
        match &status.world {
            WorldStatus::Grid(_) => rule::show(ui, controls, &status.cells.rule),
            WorldStatus::Rings(rings) => rings::show(ui, controls, rings),
        }
        if let Some(rule) = status.cells.rule.as_group() {
            group::show(ui, controls, rule);
        } else if status.cells.rule.states() > 2 {
            states::show(ui, controls, &status.cells.rule);
        }
        population::show(ui, controls);
        soup(ui, controls);
        if !status.family.is_rings() {
            look(ui, controls);
        }
        run(ui, controls);
        if let WorldStatus::Grid(grid) = status.world {
            edges::show(ui, controls, grid);
        }
        ui.add_space(6.0);
    });
}

fn look(ui: &mut Ui, controls: &mut Controls) {
    let bench = controls.bench;
    heading(ui, "Watch");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
        for (_, part) in LookPart::ALL {
            controls.switch(ui, Command::ToggleLook(part));
        }
        if bench.status().wall.is_none() {
            for tracking in [Tracking::Follow, Tracking::Fit] {
                controls.switch(ui, Command::Track(tracking));
            }
            controls.switch(ui, Command::ToggleMinimap);
        }
    });
}

fn run(ui: &mut Ui, controls: &mut Controls) {
    let status = controls.bench.status();
    heading(ui, "Run");
    // The end of the slider, past the fastest number, means no limit.
    let end = 2.0 * Speed::FASTEST;
    let mut speed = status.speed.per_second().min(end);
    let slider = row(ui, "Speed", |ui, label| {
        ui.spacing_mut().slider_width = ui.available_width();
        ui.add(
            Slider::new(&mut speed, 1.0..=end)
                .logarithmic(true)
                .show_value(false),
        )
        .labelled_by(label)
    });
    if slider.changed() {
        controls.send(Command::SetSpeed(Speed::of(speed.round())));
    }
    if let Some(speed) = field(ui, "Gen/s", status.speed) {
        controls.send(Command::SetSpeed(speed));
    }
    let generation = if status.playback.is_playing {
        String::new()
    } else {
        status.cells.generation.to_string()
    };
    if let Some(generation) = field_with(ui, "Go to", generation, |text| {
        parse_generation(text).map_err(|why| why.to_string())
    }) {
        controls.send(Command::GoTo(generation));
    }
}

fn soup(ui: &mut Ui, controls: &mut Controls) {
    let status = controls.bench.status();
    heading(ui, "Random fill");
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
