//! The population plot and the legend.

use egui::Ui;
use egui_plot::{Line, Plot};

use super::style::colour;
use super::widgets::{grouped, heading, swatch};
use crate::rule::Rule;
use crate::view::second_hue;
use crate::workbench::Workbench;

/// The states of each colour, by name.
fn legend(rule: Rule) -> Vec<(&'static str, Vec<u8>)> {
    let (split, states) = (second_hue(rule), rule.states());
    let between = |first: u16, after: u16| {
        (first..after)
            .step_by(((after - first) as usize).div_ceil(15).max(1))
            .map(|state| state as u8)
            .collect()
    };
    let names = match rule {
        Rule::Life(_) => ["dead", "alive", "dying"],
        Rule::Group(_) => ["identity", "rotations", "reflections"],
        Rule::Ring(_) => ["zero", "one", ""],
    };
    let groups: [Vec<u8>; 3] = [vec![0], between(1, split), between(split, states)];
    names.into_iter().zip(groups).filter(|(_, states)| !states.is_empty()).collect()
}

pub fn show(ui: &mut Ui, bench: &Workbench) {
    let (scene, palette) = (bench.scene(), bench.palette());
    let is_group = matches!(scene.world.rule(), Rule::Group(_));
    heading(ui, if is_group { "Population by state" } else { "Population" });
    let text = ui.visuals().text_color();
    let plot = Plot::new("population")
        .height(64.0)
        .show_axes(false)
        .show_grid(false)
        .allow_zoom(false)
        .allow_drag(false);
    let plot = plot
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_double_click_reset(false)
        .show_x(false)
        .show_y(false);
    let drawn = plot.show(ui, |plot| {
        for series in 0..scene.samples.back().map_or(0, |sample| sample.counts.len()) {
            let points = scene.samples.iter().map(|sample| [sample.generation, sample.counts[series] as f64]);
            let ink = if is_group {
                colour(palette.states[(series + 1).min(palette.states.len() - 1)])
            } else {
                text
            };
            plot.line(Line::new("", points.collect::<Vec<_>>()).color(ink));
        }
    });
    let counts = || scene.samples.iter().flat_map(|sample| sample.counts.iter().copied());
    if let (Some(least), Some(most)) = (counts().min(), counts().max()) {
        let (rect, font, weak) =
            (drawn.response.rect.shrink(3.0), egui::FontId::monospace(9.5), ui.visuals().weak_text_color());
        ui.painter().text(rect.right_top(), egui::Align2::RIGHT_TOP, grouped(most), font.clone(), weak);
        ui.painter().text(rect.left_bottom(), egui::Align2::LEFT_BOTTOM, grouped(least), font, weak);
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(2.0, 0.0);
        for (name, states) in legend(scene.world.rule()) {
            states.into_iter().for_each(|state| drop(swatch(ui, &palette, state, 10.0)));
            ui.add(egui::Label::new(egui::RichText::new(format!("{name} ")).small()).extend());
        }
    });
}
