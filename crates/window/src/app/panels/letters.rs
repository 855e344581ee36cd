//! Hensel's letters as pictures: a click puts a shape of neighbours into the rule, or takes it out.

use dihedra_core::rule::{HenselShape, NEIGHBOURS, Neighbourhoods};
use egui::{Align2, FontId, Rect, Response, RichText, Sense, Ui, Vec2, WidgetInfo, vec2};

use super::widgets::{Controls, note};
use crate::workbench::Command;

const HALVES: [&str; 2] = ["Birth", "Survival"];

/// The side of a cell in a shape's picture, with the gap after it.
const CELL: f32 = 6.0;

fn shape_button(ui: &mut Ui, shape: HenselShape, is_on: bool, name: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(3.0 * CELL + 5.0, 3.0 * CELL + 17.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(egui::accesskit::Role::CheckBox, true, is_on, name));
    let visuals = ui.style().interact_selectable(&response, is_on);
    let ink = visuals.text_color();
    ui.painter().rect_filled(rect, 2.0, visuals.weak_bg_fill);
    for (bit, (x, y)) in NEIGHBOURS.into_iter().enumerate() {
        let corner = rect.min + Vec2::splat(3.0) + vec2(x as f32 + 1.0, y as f32 + 1.0) * CELL;
        let strength = if shape.example >> bit & 1 == 1 { 1.0 } else { 0.15 };
        let cell = Rect::from_min_size(corner, Vec2::splat(CELL - 1.0));
        ui.painter().rect_filled(cell, 0.0, ink.gamma_multiply(strength));
    }
    let font = FontId::monospace(11.0);
    ui.painter().text(
        rect.center_bottom(),
        Align2::CENTER_BOTTOM,
        shape.letter,
        font,
        ink,
    );
    response
}

/// Returns the set with the shape that was clicked toggled.
fn shapes(ui: &mut Ui, set: Neighbourhoods, half: &str) -> Option<Neighbourhoods> {
    let mut changed = None;
    ui.spacing_mut().item_spacing = Vec2::splat(2.0);
    for count in 1..8 {
        ui.horizontal(|ui| {
            ui.label(RichText::new(format!("{count} ")).monospace());
            for shape in HenselShape::with_count(count) {
                let name = format!("{half} {count}{}", shape.letter);
                if shape_button(ui, shape, set.contains(shape.example), &name)
                    .on_hover_text(name)
                    .clicked()
                {
                    changed = Some(set.toggled(shape.arrangements()));
                }
            }
        });
    }
    changed
}

pub fn show(ui: &mut Ui, controls: &mut Controls, room: Vec2) {
    ui.set_width(room.x.min(350.0));
    let rule = controls.bench.status().cells.rule.clone();
    let Some(mut sets) = rule.birth_and_survival().filter(|_| rule.takes_letters()) else {
        return note(
            ui,
            "Only Life-like and Generations rules on the eight neighbours have these letters.",
        );
    };
    let id = ui.make_persistent_id("half");
    let mut half: usize = ui.data(|data| data.get_temp(id)).unwrap_or(0);
    ui.horizontal(|ui| {
        ui.selectable_value(&mut half, 0, "A dead cell is born");
        ui.selectable_value(&mut half, 1, "A live cell survives");
    });
    ui.data_mut(|data| data.insert_temp(id, half));
    if let Some(set) = ui.vertical(|ui| shapes(ui, sets[half], HALVES[half])).inner {
        sets[half] = set;
        controls.send(Command::SetRule(rule.with_birth_and_survival(sets)));
    }
    note(
        ui,
        "Each row is a number of live neighbours. A shape stands for its turns and flips too.",
    );
}
