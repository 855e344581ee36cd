//! What is drawn over the cells: the rings' labels, the selection and the pattern in hand.

use egui::epaint::PathStroke;
use egui::{Align2, Color32, Painter, Rect, Shape, Stroke, StrokeKind, Ui, pos2, vec2};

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

/// Fills and outlines some cells. Among hexagons they make a slanted box.
fn frame(painter: &Painter, bench: &Workbench, area: grid::Rect, fill: Color32, width: f32) {
    let camera = bench.views().camera();
    let [right, bottom] = camera.viewport.map(|side| side as i32);
    // Far corners would lose their precision, so the area is cut off a little outside the view.
    let Some(near) = area.intersection(camera.cells_under([-300, -300, right + 300, bottom + 300])) else {
        return;
    };
    let scale = bench.views().stage().scale;
    let corners = camera
        .outline_of(near)
        .map(|[x, y]| pos2(x as f32, y as f32) / scale);
    painter.add(Shape::convex_polygon(
        corners.into(),
        fill,
        PathStroke::new(width, ACCENT).outside(),
    ));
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
    frame(
        painter,
        bench,
        area,
        colour(palette.states[0]).gamma_multiply(0.75),
        1.0,
    );
    // A hexagon is previewed as the square between its tips.
    let cell = on_screen(bench, grid::Rect::cell(area.corner())).size();
    let tips = (cell.y - cell.x).max(0.0) / 2.0;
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
            on_screen(bench, cells).shrink2(vec2(0.0, tips)),
            0.0,
            own.map_or(ACCENT, |&own| colour(own)),
        );
    }
}

pub fn show(ui: &mut Ui, bench: &Workbench, free: Rect) {
    let painter = ui.painter_at(free);
    let status = bench.status();
    if let WorldStatus::Rings(rings) = &status.world {
        ring_labels(&painter, bench, rings, ui.visuals().strong_text_color());
    }
    if let Some(selection) = status.selection {
        frame(&painter, bench, selection, ACCENT.gamma_multiply(0.12), 1.5);
    }
    if let Some(held) = &status.held {
        preview(&painter, bench, held);
    }
}
