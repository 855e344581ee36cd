//! A group rule: the choice of its group and its fold, its Cayley table, and the product under the pointer.

use dihedra_core::rule::{CayleyTable, FoldOrder, Group, GroupRule, Neighbours, Rule};
use dihedra_core::view::Palette;
use egui::{Button, ComboBox, Rect, RichText, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::states::{mark_if_picked, pick_on_click};
use super::style::colour;
use super::widgets::{Controls, note, row, swatch};
use crate::workbench::{Command, Fold};

/// Every group of up to 12 elements, and some larger ones. Any other is typed as the rule's text.
const LISTED: [&str; 30] = [
    "Z2", "Z3", "Z4", "D2", "Z5", "D3", "Z6", "Z7", "D4", "Q8", "Z8", "Z4xZ2", "Z2xZ2xZ2", "Z9", "Z3xZ3",
    "D5", "Z10", "Z11", "A4", "D6", "Q12", "Z12", "Z6xZ2", "D8", "Q16", "S4", "D16", "A5", "D32", "Z64",
];

const NEIGHBOURHOODS: [(&str, Neighbours); 3] = [
    ("8 around", Neighbours::Moore),
    ("6 hexagons", Neighbours::Hexagonal),
    ("4 sides", Neighbours::VonNeumann),
];

/// A larger table is one picture, because a widget for each product would slow every frame.
const MOST_ELEMENTS_AS_SWATCHES: u8 = 16;

/// Counts that the fold has too few neighbours for are dropped.
fn send(controls: &mut Controls, rule: &GroupRule, group: Group, fold: FoldOrder) {
    let possible = 0..=fold.places().len() as u32;
    let [birth, survival] = [rule.birth, rule.survival]
        .map(|own| possible.clone().filter(|&count| own.contains(count)).collect());
    let changed = GroupRule {
        group,
        birth,
        survival,
        fold,
    };
    if let Ok(changed) = changed.with_fold(fold) {
        controls.send(Command::SetRule(Rule::Group(changed)));
    }
}

fn choices(ui: &mut Ui, controls: &mut Controls, rule: &GroupRule) {
    let own = format!("{:.12}", rule.group);
    row(ui, "Group", |ui, label| {
        let width = ui.available_width() / 2.0 - 4.0;
        let groups = ComboBox::from_id_salt("groups")
            .width(width - 16.0)
            .height(460.0)
            .selected_text(&own);
        let groups = groups.show_ui(ui, |ui| {
            for name in LISTED {
                if let (true, Ok(group)) = (ui.selectable_label(name == own, name).clicked(), name.parse()) {
                    send(controls, rule, group, rule.fold);
                }
            }
        });
        groups.response.labelled_by(label);
        let is_own = |&(_, neighbours): &(&str, Neighbours)| neighbours == rule.fold.neighbours();
        let shown = NEIGHBOURHOODS
            .into_iter()
            .find(is_own)
            .map_or("", |(name, _)| name);
        ComboBox::from_id_salt("neighbours")
            .width(width)
            .selected_text(shown)
            .show_ui(ui, |ui| {
                for (name, neighbours) in NEIGHBOURHOODS {
                    if ui.selectable_label(name == shown, name).clicked() {
                        send(controls, rule, rule.group.clone(), FoldOrder::reading(neighbours));
                    }
                }
            });
    });
}

/// A factor is dragged onto the place that it is to have. A click moves it one place on, so that a keyboard will do.
fn fold_order(ui: &mut Ui, controls: &mut Controls, rule: &GroupRule) {
    let (places, has_a_choice) = (rule.fold.places(), !rule.group.table().commutes());
    row(ui, "Fold", |ui, _| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 0.0;
        if !has_a_choice {
            ui.disable();
        }
        let size = vec2((ui.available_width() / places.len() as f32 - 1.0).floor(), 21.0);
        for (index, &place) in places.iter().enumerate() {
            let name = RichText::new(FoldOrder::NAMES[usize::from(place)]).small();
            let factor = (ui.add_sized(size, Button::new(name).sense(Sense::click_and_drag())))
                .on_hover_cursor(egui::CursorIcon::Grab)
                .on_hover_text("Drag a neighbour to change the order in which they are multiplied.")
                .on_disabled_hover_text("This group commutes, so the order makes no difference.");
            factor.dnd_set_drag_payload(index);
            if factor.dnd_hover_payload::<usize>().is_some() {
                outline(ui, factor.rect);
            }
            let dropped = factor.dnd_release_payload::<usize>().map(|from| (*from, index));
            let moved = dropped.or(factor.clicked().then_some((index, (index + 1) % places.len())));
            if let Some((from, to)) = moved.filter(|&(from, _)| from < places.len()) {
                send(controls, rule, rule.group.clone(), rule.fold.moved(from, to));
            }
        }
    });
}

fn outline(ui: &Ui, rect: Rect) {
    let ring = Stroke::new(2.0, ui.visuals().strong_text_color());
    ui.painter().rect_stroke(rect, 2.0, ring, StrokeKind::Middle);
}

/// Draws the table, and returns where it lies. The identity's row and column are its own headings.
fn products(ui: &mut Ui, controls: &mut Controls, palette: &Palette, table: &CayleyTable, side: f32) -> Rect {
    let text = |a: u8, b: u8| format!("{a} · {b} = {}", table.times(a, b));
    if table.order() > MOST_ELEMENTS_AS_SWATCHES {
        let (whole, response) =
            ui.allocate_exact_size(Vec2::splat(side * f32::from(table.order())), Sense::hover());
        let mut mesh = egui::Mesh::default();
        for (a, b) in table
            .elements()
            .flat_map(|a| table.elements().map(move |b| (a, b)))
        {
            let square = Rect::from_min_size(whole.min + side * vec2(b.into(), a.into()), Vec2::splat(side));
            mesh.add_colored_rect(square, colour(palette.states[usize::from(table.times(a, b))]));
        }
        ui.painter().add(mesh);
        if let Some(at) = response.hover_pos().map(|at| (at - whole.min) / side) {
            let [a, b] = [at.y, at.x].map(|place| (place as u8).min(table.order() - 1));
            pick_on_click(controls, response, table.times(a, b), &text(a, b));
        }
        return whole;
    }
    ui.spacing_mut().item_spacing = Vec2::splat(1.0);
    ui.spacing_mut().interact_size = Vec2::splat(side - 1.0);
    for a in table.elements() {
        ui.horizontal(|ui| {
            for b in table.elements() {
                let response = swatch(ui, palette, table.times(a, b), side - 1.0);
                if a == 0 {
                    mark_if_picked(ui, controls.bench, &response, b);
                }
                pick_on_click(controls, response, table.times(a, b), &text(a, b));
            }
        });
    }
    ui.min_rect()
}

fn neighbourhood(ui: &mut Ui, palette: &Palette, rule: &GroupRule, fold: &Fold) {
    let counted = |place: usize| {
        rule.fold
            .places()
            .contains(&(place as u8))
            .then_some(fold.neighbours[place])
    };
    let [nw, n, ne, w, e, sw, s, se] = std::array::from_fn(counted);
    ui.spacing_mut().item_spacing = Vec2::splat(1.0);
    note(ui, "at the pointer");
    let rows = [[nw, n, ne], [w, Some(fold.cell), e], [sw, s, se]].map(|states| {
        ui.horizontal(|ui| {
            states.map(|state| match state {
                Some(state) => swatch(ui, palette, state, 21.0).rect,
                None => ui.allocate_space(Vec2::splat(21.0)).1,
            })
        })
        .inner
    });
    outline(ui, rows[1][1]);
}

fn explanation(fold: &Fold) -> String {
    let Fold {
        cell,
        live,
        fold: product,
        next,
        ..
    } = *fold;
    let factors = fold
        .factors
        .iter()
        .map(u8::to_string)
        .collect::<Vec<_>>()
        .join("·");
    let verdict = match (cell, fold.survives, next) {
        (0, _, 0) => "stays dead".to_owned(),
        (0, _, _) => "is born as 1".to_owned(),
        (_, true, _) => format!("becomes {cell}·{product} = {next}"),
        (_, false, _) => "dies".to_owned(),
    };
    format!("fold {factors} = {product}\n{live} live: it {verdict}")
}

pub fn show(ui: &mut Ui, controls: &mut Controls, rule: &GroupRule) {
    choices(ui, controls, rule);
    fold_order(ui, controls, rule);
    let bench = controls.bench;
    let palette = bench.palette();
    let order = f32::from(rule.group.order());
    let fold = bench.status().inspected.fold.as_ref();
    let is_small = order <= 16.0;
    let side = (if is_small { 128.0 } else { 192.0 } / order).floor().min(20.0);
    let pointed = |ui: &mut Ui| match fold {
        Some(fold) => neighbourhood(ui, &palette, rule, fold),
        None => note(
            ui,
            "Click a state to draw with it. Point at a cell to see the fold that gives its next state.",
        ),
    };
    ui.horizontal_top(|ui| {
        let whole = ui
            .vertical(|ui| products(ui, controls, &palette, rule.group.table(), side))
            .inner;
        if let Some(fold) = fold.filter(|fold| fold.survives) {
            let corner = whole.min + side * vec2(fold.fold.into(), fold.cell.into());
            outline(ui, Rect::from_min_size(corner, Vec2::splat(side - 1.0)));
        }
        if is_small {
            ui.add_space(8.0);
            ui.vertical(pointed);
        }
    });
    if !is_small {
        ui.allocate_ui(egui::vec2(ui.available_width(), 82.0), |ui| {
            ui.set_min_height(82.0);
            pointed(ui);
        });
    }
    // Two lines either way, so that the panel does not jump as the pointer comes and goes.
    let lines = RichText::new(fold.map_or("\n".to_owned(), explanation))
        .monospace()
        .size(if is_small { 11.5 } else { 10.5 });
    ui.add(egui::Label::new(lines).extend());
}
