//! The bar along the bottom: playing and stepping, the generation and the speed, and figures of the run.

use dihedra::simulation::EngineName;
use dihedra_core::view::rate_text;
use egui::{Align, Button, Layout, RichText, Slider, Ui, vec2};
use num_bigint::BigUint;

use super::icons::{self, Icon};
use super::terms::explained;
use super::widgets::{Controls, field, field_with, grouped, named};
use crate::workbench::{Command, Speed, Workbench, parse_generation, parse_step};

pub fn buttons(ui: &mut Ui, controls: &mut Controls) {
    ui.spacing_mut().item_spacing.x = 2.0;
    controls.icon(ui, Command::Reboot);
    controls.icon(ui, Command::StepBack);
    let (icon, name) = match controls.bench.status().is_moving() {
        true => (Icon::Pause, "Pause"),
        false => (Icon::Play, "Play"),
    };
    let play = Button::new(icons::text(icon, 18.0))
        .selected(true)
        .corner_radius(15);
    controls.on_click(
        named(
            ui.add_sized(vec2(46.0, controls.icon_size().y.max(30.0)), play),
            name,
        ),
        Command::PlayOrPause,
    );
    controls.icon(ui, Command::Step);
    controls.icon(ui, Command::BigStep);
}

/// A generation, or with a sign so many from the present one.
fn destination(text: &str, present: &BigUint) -> Result<BigUint, String> {
    let number = |text: &str| parse_generation(text.trim()).map_err(|why| why.to_string());
    match text.trim().split_at_checked(1) {
        Some(("+", more)) => Ok(present + number(more)?),
        Some(("-", less)) => Ok(present - number(less)?.min(present.clone())),
        _ => number(text),
    }
}

pub fn pace(ui: &mut Ui, controls: &mut Controls) {
    let status = controls.bench.status();
    let present = &status.cells.generation;
    if let Some(generation) = field_with(ui, "Generation", grouped(present), |text| {
        destination(text, present)
    }) {
        controls.send(Command::GoTo(generation));
    }
    // The end of the slider, past the fastest number, means no limit.
    let end = 2.0 * Speed::FASTEST;
    let mut speed = status.speed.per_second().min(end);
    if let Some(speed) = field(ui, "Speed", status.speed) {
        controls.send(Command::SetSpeed(speed));
    }
    ui.spacing_mut().slider_width = 90.0;
    let slider = Slider::new(&mut speed, 1.0..=end)
        .logarithmic(true)
        .show_value(false);
    if !controls.is_compact && ui.add(slider).changed() {
        controls.send(Command::SetSpeed(Speed::of(speed.round())));
    }
    let step = |text: &str| parse_step(text.trim()).map_err(|why| why.to_string());
    if let Some(step) = field_with(ui, "Every", status.step.unwrap_or(1), step) {
        controls.send(Command::SetStep(Some(step)));
    }
}

/// From right to left, as many as there is room for.
fn figures(ui: &mut Ui, bench: &Workbench, frames_a_second: f64) {
    let (status, view) = (bench.status(), bench.view());
    let engine = match status.cells.engine {
        EngineName::Gpu => "GPU",
        EngineName::HashLife => "HashLife",
        EngineName::Reference => "reference",
    };
    let generations = Some(status.playback.generations_a_second).filter(|_| status.playback.is_moving());
    let cells = status
        .cells
        .stepped
        .zip(generations)
        .map(|(cells, generations)| cells * generations);
    let pointer = view
        .pointer
        .filter(|_| !status.family.is_rings())
        .map(|_| view.focus_cell());
    let figures = [
        ("engine", Some(engine.to_owned())),
        (
            if status.cells.rule.underlying().is_some() {
                "alive or marked"
            } else {
                "alive"
            },
            Some(grouped(status.cells.population)),
        ),
        ("working…", bench.screen().is_noticeably_busy().then(String::new)),
        ("searching…", bench.search().is_running().then(String::new)),
        ("cells/s", cells.map(rate_text)),
        ("gen/s", generations.filter(|_| cells.is_none()).map(rate_text)),
        ("FPS", generations.map(|_| format!("{frames_a_second:.0}"))),
        ("zoom", Some(format!("{:.3}×", view.camera.zoom()))),
        ("", pointer.map(|at| format!("{}, {}", at.x, at.y))),
    ];
    ui.spacing_mut().item_spacing.x = 4.0;
    for (name, value) in figures {
        let fits = |value: &String| 7.5 * (name.len() + value.len() + 2) as f32 <= ui.available_width();
        if let Some(value) = value.filter(fits) {
            explained(ui.label(RichText::new(name).small().weak()), name);
            let label = ui.label(RichText::new(value).monospace().size(11.5));
            if name == "engine" {
                label.on_hover_text(bench.gpu().map_or("There is no GPU.", |gpu| gpu.name()));
            }
            ui.add_space(7.0);
        }
    }
}

pub fn show(ui: &mut Ui, controls: &mut Controls, frames_a_second: f64) {
    ui.horizontal(|ui| {
        ui.set_height(34.0);
        ui.scope(|ui| buttons(ui, controls));
        ui.add_space(6.0);
        pace(ui, controls);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            figures(ui, controls.bench, frames_a_second)
        });
    });
}
