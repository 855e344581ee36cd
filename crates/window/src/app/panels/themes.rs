//! The choice of a theme, and of the user's own colours.

use dihedra_core::rule::Rule;
use dihedra_core::view::{Colour, Palette, Theme};
use egui::ecolor::HsvaGamma;
use egui::{Color32, Response, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::icons::{self, Icon};
use super::style::{colour, ink_on};
use super::widgets::{Controls, field_with, named};
use crate::workbench::Command;

const HUES: u8 = 12;
/// The saturation and the brightness of each row of the colours on offer.
const SHADES: [(f32, f32); 6] = [
    (0.2, 1.0),
    (0.5, 1.0),
    (0.8, 1.0),
    (0.9, 0.7),
    (0.85, 0.3),
    (0.7, 0.15),
];

fn patch(ui: &mut Ui, fill: Color32, side: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::click());
    let outline = Stroke::new(1.0, ui.visuals().weak_text_color().gamma_multiply(0.5));
    ui.painter()
        .rect(rect, side / 5.0, fill, outline, StrokeKind::Inside);
    response
}

/// Colours to click, and a field for any other.
fn choose(ui: &mut Ui, meaning: &str, chosen: &mut Colour) {
    ui.strong(meaning);
    ui.set_width(20.0 * f32::from(HUES));
    ui.spacing_mut().item_spacing = Vec2::splat(2.0);
    ui.spacing_mut().interact_size.y = 18.0;
    for row in SHADES.map(Some).into_iter().chain([None]) {
        ui.horizontal(|ui| {
            for column in (0..HUES).map(f32::from) {
                let (s, v) = row.unwrap_or((0.0, column / f32::from(HUES - 1)));
                let fill = Color32::from(HsvaGamma {
                    h: column / f32::from(HUES),
                    s,
                    v,
                    a: 1.0,
                });
                if patch(ui, fill, 18.0).clicked() {
                    *chosen = [fill.r(), fill.g(), fill.b()];
                }
            }
        });
    }
    ui.add_space(4.0);
    let parse = |text: &str| {
        Color32::from_hex(&format!("#{}", text.trim().trim_start_matches('#')))
            .map_err(|_| "A colour is like #b58900.".to_owned())
    };
    if let Some(typed) = field_with(ui, "Colour", &colour(*chosen).to_hex()[..7], parse) {
        *chosen = [typed.r(), typed.g(), typed.b()];
    }
}

/// A glider in each theme's colours, and the two colours to change.
pub fn show(ui: &mut Ui, controls: &mut Controls) {
    let present = controls.bench.settings().theme;
    ui.spacing_mut().item_spacing.x = 3.0;
    for (name, theme) in Theme::ALL {
        let (rect, response) = ui.allocate_exact_size(vec2(25.0, 25.0), Sense::click());
        let palette = Palette::themed(&Rule::LIFE, theme);
        let outline = match theme == present {
            true => Stroke::new(2.0, ui.visuals().hyperlink_color),
            false => ui.visuals().widgets.noninteractive.bg_stroke,
        };
        ui.painter()
            .rect(rect, 5.0, colour(palette.states[0]), outline, StrokeKind::Inside);
        let [young, old] = palette.past.ages;
        for (x, y, ink) in [
            (0.0, -1.0, old),
            (1.0, 0.0, young),
            (-1.0, 1.0, old),
            (0.0, 1.0, young),
            (1.0, 1.0, palette.states[1]),
        ] {
            let cell = egui::Rect::from_center_size(rect.center() + 5.0 * vec2(x, y), vec2(5.0, 5.0));
            ui.painter().rect_filled(cell, 0.0, colour(ink));
        }
        controls.on_click(
            named(response, &format!("{name} colours")).on_hover_text(name),
            Command::SetTheme(theme),
        );
    }
    let mut own = present.ground_and_cells();
    ui.add_space(6.0);
    for (own, cells) in own.iter_mut().zip(["dead", "live"]) {
        let meaning = format!("Your own colour for {cells} cells");
        let button = named(patch(ui, colour(*own), 25.0), &meaning).on_hover_text(&meaning);
        let pipette = icons::text(Icon::Pipette, 13.0).color(ink_on(*own));
        ui.place(button.rect, egui::Label::new(pipette));
        egui::Popup::from_toggle_button_response(&button)
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| choose(ui, &meaning, own));
    }
    if own != present.ground_and_cells() {
        controls.send(Command::SetTheme(Theme::Own(own)));
    }
}
