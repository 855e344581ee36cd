//! What lies over the cells: labels, the selection, the pattern in hand, and messages.

use std::path::Path;

use egui::{Align2, Color32, Painter, Rect, RichText, Stroke, StrokeKind, Ui, pos2, vec2};

use super::style::colour;
use super::widgets::{Controls, grouped, prose};
use crate::grid::{self, Point};
use crate::rule::Rule;
use crate::workbench::{Command, Held, Multiverse, Workbench, World};

const ACCENT: Color32 = Color32::from_rgb(0xff, 0xb0, 0x20);

/// A pattern in hand with more runs than this shows only its first ones, inside its box.
const MOST_PREVIEWED_RUNS: usize = 20_000;

/// Where some cells are on screen, in points; anything far outside is pulled in to near the edge.
fn on_screen(bench: &Workbench, area: grid::Rect) -> Rect {
    let span = bench.scene().camera.span_of(area);
    let [left, top, right, bottom] =
        span.map(|pixel| pixel.clamp(-1000, 100_000) as f32 / bench.stage().scale);
    Rect::from_min_max(pos2(left, top), pos2(right, bottom))
}

fn ring_labels(painter: &Painter, bench: &Workbench, multiverse: &Multiverse, ink: Color32) {
    for universe in &multiverse.universes {
        let (frame, name) = (
            on_screen(bench, multiverse.frame(universe)),
            Rule::Ring(universe.rule).to_string(),
        );
        let mut text = match frame.width() {
            90.0.. => format!("{name} · {}", universe.size),
            _ => format!("{} {}", name.trim_start_matches("XOR-"), universe.size),
        };
        if multiverse.has_started_over(universe) {
            text += " · started over";
        }
        let outline = Stroke::new(1.0, ink.gamma_multiply(0.25));
        painter.rect_stroke(frame, 0.0, outline, StrokeKind::Outside);
        let is_focused = std::ptr::eq(universe, multiverse.focused());
        let font = egui::FontId::proportional(if frame.width() < 90.0 { 10.5 } else { 13.0 });
        painter.text(
            frame.left_top() - vec2(0.0, 2.0),
            Align2::LEFT_BOTTOM,
            text,
            font,
            if is_focused { ink } else { ink.gamma_multiply(0.7) },
        );
        if multiverse.look.tiled {
            painter.rect_stroke(
                on_screen(bench, universe.page),
                0.0,
                Stroke::new(1.0, ACCENT),
                StrokeKind::Outside,
            );
        }
    }
}

fn preview(painter: &Painter, bench: &Workbench, held: &Held) {
    let (area, palette) = (held.area_at(bench.focus_cell()), bench.palette());
    painter.rect_filled(
        on_screen(bench, area),
        0.0,
        colour(palette.states[0]).gamma_multiply(0.75),
    );
    for run in held.cells.runs().iter().take(MOST_PREVIEWED_RUNS) {
        let cells = grid::Rect::at(
            Point::new(area.left + run.x, area.top + run.y),
            grid::Size::new(run.len.into(), 1),
        );
        let own = palette
            .states
            .get(usize::from(run.state))
            .filter(|_| palette.states.len() > 2);
        painter.rect_filled(
            on_screen(bench, cells),
            0.0,
            own.map_or(ACCENT, |&own| colour(own)),
        );
    }
    painter.rect_stroke(
        on_screen(bench, area),
        0.0,
        Stroke::new(1.0, ACCENT),
        StrokeKind::Outside,
    );
}

fn banner(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::Frame::popup(ui.style())
        .inner_margin(egui::Margin::symmetric(10, 5))
        .show(ui, |ui| ui.horizontal_wrapped(contents));
}

fn held_banner(ui: &mut Ui, controls: &mut Controls, held: &Held) {
    ui.label(format!(
        "Click to put down the {} pattern.  < > rotate, X Y flip.",
        held.size
    ));
    if let Some(rule) = held
        .rule
        .filter(|&rule| rule != controls.bench.scene().world.rule())
    {
        controls.named_button(ui, &format!("Use its rule, {rule}"), Command::SetRule(rule));
    }
    controls.named_button(ui, "Open on its own", Command::OpenHeld);
    controls.named_button(ui, "Cancel", Command::Cancel);
}

fn unsaved_banner(ui: &mut Ui, controls: &mut Controls, newest: &Path, all: &[std::path::PathBuf]) {
    let age = controls
        .bench
        .recovery
        .age_of(newest)
        .map(indicatif::HumanDuration);
    let when = age.map(|age| format!(" {age} ago")).unwrap_or_default();
    ui.label(match all.len() {
        1 => format!("A drawing was left unsaved{when}."),
        count => format!("{count} drawings were left unsaved, the latest{when}."),
    });
    controls.named_button(
        ui,
        if all.len() == 1 {
            "Restore"
        } else {
            "Restore the latest"
        },
        Command::Restore(newest.to_owned()),
    );
    if ui
        .button(if all.len() == 1 { "Discard" } else { "Discard all" })
        .clicked()
    {
        all.iter()
            .for_each(|path| controls.send(Command::Discard(path.clone())));
    }
}

fn messages(ui: &mut Ui, controls: &mut Controls) {
    let bench = controls.bench;
    if let Some(notice) = &bench.notice {
        let ink = if notice.is_error {
            ui.visuals().error_fg_color
        } else {
            ui.visuals().text_color()
        };
        banner(ui, |ui| {
            drop(ui.label(RichText::new(prose(&notice.text)).color(ink)))
        });
    }
    if let Some(generation) = bench.destination().filter(|_| bench.has_kept_waiting()) {
        banner(ui, |ui| {
            drop(ui.label(format!("Going to generation {}… Esc stops.", grouped(generation))))
        });
    }
    if let Some(held) = &bench.held {
        banner(ui, |ui| held_banner(ui, controls, held));
    }
    if let Some(newest) = bench.recovery.left_over.last() {
        banner(ui, |ui| {
            unsaved_banner(ui, controls, newest, &bench.recovery.left_over)
        });
    }
}

pub fn show(ui: &mut Ui, controls: &mut Controls, free: Rect) {
    let (bench, painter) = (controls.bench, ui.painter_at(free));
    if let World::Rings(multiverse) = &bench.scene().world {
        ring_labels(&painter, bench, multiverse, ui.visuals().strong_text_color());
    }
    if let Some(selection) = bench.scene().selection {
        let rect = on_screen(bench, selection);
        painter.rect(
            rect,
            0.0,
            ACCENT.gamma_multiply(0.12),
            Stroke::new(1.5, ACCENT),
            StrokeKind::Outside,
        );
    }
    if let Some(held) = &bench.held {
        preview(&painter, bench, held);
    }
    let has_messages = bench.notice.is_some()
        || bench.held.is_some()
        || bench.destination().is_some()
        || !bench.recovery.left_over.is_empty();
    if has_messages {
        let area = egui::Area::new(ui.make_persistent_id("messages"))
            .order(egui::Order::Foreground)
            .pivot(Align2::LEFT_BOTTOM);
        area.fixed_pos(free.left_bottom() + vec2(10.0, -10.0))
            .show(ui.ctx(), |ui| {
                ui.set_max_width((free.width() - 40.0).max(100.0));
                messages(ui, controls);
            });
    }
}
