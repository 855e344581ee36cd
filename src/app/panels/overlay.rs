//! What is drawn over the cells: the rings' labels, the selection and the pattern in hand.

use egui::{Align2, Color32, Painter, Rect, Stroke, StrokeKind, Ui, pos2, vec2};

use super::style::colour;
use crate::grid::{self, Point};
use crate::rule::Rule;
use crate::workbench::{Held, RingsStatus, Workbench, WorldStatus};

const ACCENT: Color32 = Color32::from_rgb(0xff, 0xb0, 0x20);

/// A pattern in hand with more runs than this shows only its first ones, inside its box.
const MOST_PREVIEWED_RUNS: usize = 20_000;

/// Where some cells are on screen, in points; anything far outside is pulled in to near the edge.
fn on_screen(bench: &Workbench, area: grid::Rect) -> Rect {
    let span = bench.views().camera().span_of(area);
    let [left, top, right, bottom] =
        span.map(|pixel| pixel.clamp(-1000, 100_000) as f32 / bench.views().stage().scale);
    Rect::from_min_max(pos2(left, top), pos2(right, bottom))
}

fn ring_labels(painter: &Painter, bench: &Workbench, rings: &RingsStatus, ink: Color32) {
    for ring in &rings.rings {
        let frame = on_screen(bench, ring.frame);
        let name = Rule::Ring(ring.rule).to_string();
        let mut text = match frame.width() {
            90.0.. => format!("{name} · {}", ring.size),
            _ => format!("{} {}", name.trim_start_matches("XOR-"), ring.size),
        };
        if ring.has_started_over {
            text += " · started over";
        }
        let outline = Stroke::new(1.0, ink.gamma_multiply(0.25));
        painter.rect_stroke(frame, 0.0, outline, StrokeKind::Outside);
        let font = egui::FontId::proportional(if frame.width() < 90.0 { 10.5 } else { 13.0 });
        painter.text(
            frame.left_top() - vec2(0.0, 2.0),
            Align2::LEFT_BOTTOM,
            text,
            font,
            if ring.is_focused {
                ink
            } else {
                ink.gamma_multiply(0.7)
            },
        );
        if rings.is_tiled {
            painter.rect_stroke(
                on_screen(bench, ring.page),
                0.0,
                Stroke::new(1.0, ACCENT),
                StrokeKind::Outside,
            );
        }
    }
}

fn preview(painter: &Painter, bench: &Workbench, held: &Held) {
    let area = held.area_at(bench.view().focus_cell());
    let palette = bench.palette();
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

pub fn show(ui: &mut Ui, bench: &Workbench, free: Rect) {
    let painter = ui.painter_at(free);
    let status = bench.status();
    if let WorldStatus::Rings(rings) = &status.world {
        ring_labels(&painter, bench, rings, ui.visuals().strong_text_color());
    }
    if let Some(selection) = status.selection {
        let rect = on_screen(bench, selection);
        painter.rect(
            rect,
            0.0,
            ACCENT.gamma_multiply(0.12),
            Stroke::new(1.5, ACCENT),
            StrokeKind::Outside,
        );
    }
    if let Some(held) = &status.held {
        preview(&painter, bench, held);
    }
}
