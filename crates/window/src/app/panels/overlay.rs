//! What is drawn over the cells: the rings' labels, the selection and the pattern in hand.

use dihedra_core::grid::{self, Cells, Point};
use egui::epaint::PathStroke;
use egui::{Color32, Painter, Rect, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2};

use super::ring_labels;
use super::style::colour;
use super::widgets::{grouped, in_points};
use crate::workbench::{Pending, RingsStatus, Workbench, WorldStatus};

pub const ACCENT: Color32 = Color32::from_rgb(0xf5, 0x91, 0x0a);

/// A pattern in hand with more runs than this shows only its first ones, inside its box.
const MOST_PREVIEWED_RUNS: usize = 20_000;

/// Where some cells are on screen.
pub fn on_screen(bench: &Workbench, area: grid::Rect) -> Rect {
    in_points(bench.views().shown_camera().span_of(area), bench.views().stage())
}

/// Fills and outlines some cells. Among hexagons they make a slanted box.
pub fn frame(painter: &Painter, bench: &Workbench, area: grid::Rect, fill: Color32, width: f32) {
    let camera = bench.views().shown_camera();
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

fn rings(painter: &Painter, bench: &Workbench, rings: &RingsStatus, ink: Color32) {
    let frames: Vec<Rect> = rings
        .rings
        .iter()
        .map(|ring| on_screen(bench, ring.frame))
        .collect();
    for (ring, &frame) in rings.rings.iter().zip(&frames) {
        painter.rect_stroke(
            frame,
            0.0,
            Stroke::new(1.0, ink.gamma_multiply(0.25)),
            StrokeKind::Outside,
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
    ring_labels::paint(painter, &rings.rings, &frames, ink);
}

/// Cells that are not on the grid yet, moved by `offset`.
fn preview(painter: &Painter, bench: &Workbench, cells: &Cells, offset: Point) {
    let palette = bench.palette();
    // A hexagon is previewed as the square between its tips.
    let cell = on_screen(bench, grid::Rect::cell(bench.view().focus_cell())).size();
    let tips = (cell.y - cell.x).max(0.0) / 2.0;
    for run in cells.runs().iter().take(MOST_PREVIEWED_RUNS) {
        let cells = grid::Rect::at(
            Point::new(offset.x + run.x, offset.y + run.y),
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

/// As [`preview`], in a box that dims what lies under it.
fn boxed_preview(painter: &Painter, bench: &Workbench, cells: &Cells, offset: Point, area: grid::Rect) {
    frame(
        painter,
        bench,
        area,
        colour(bench.palette().states[0]).gamma_multiply(0.75),
        1.0,
    );
    preview(painter, bench, cells, offset);
}

/// A line of text on the top edge of `area`, or as near to that as the view allows.
fn tag(ui: &Ui, bench: &Workbench, area: grid::Rect, text: String, free: Rect) {
    let place = on_screen(bench, area);
    if !place.expand(1.0).intersects(free) {
        return;
    }
    let galley = ui
        .painter()
        .layout_no_wrap(text.clone(), egui::FontId::proportional(12.0), Color32::BLACK);
    let size = galley.size() + vec2(8.0, 3.0);
    let corner = (place.left_top() - vec2(1.5, size.y + 1.5))
        .min(free.max - size)
        .max(free.min);
    let rect = Rect::from_min_size(corner.round(), size);
    ui.painter().rect_filled(rect, 2.0, ACCENT);
    ui.painter()
        .galley(rect.min + vec2(4.0, 1.0), galley, Color32::BLACK);
    ui.interact(rect, ui.make_persistent_id("tag"), Sense::hover())
        .widget_info(|| WidgetInfo::labeled(egui::accesskit::Role::Label, true, &text));
}

fn size_and_place(area: grid::Rect) -> String {
    format!("{} at {}, {}", area.size(), area.left, area.top)
}

pub fn show(ui: &mut Ui, bench: &Workbench, free: Rect) {
    let painter = ui.painter_at(free);
    let status = bench.status();
    let pointer = bench.view().focus_cell();
    if let WorldStatus::Rings(status) = &status.world
        && !bench.pictures().is_of_other_layout(&bench.wanted_picture())
    {
        rings(&painter, bench, status, ui.visuals().strong_text_color());
    }
    if let Some(selection) = status.selection {
        frame(&painter, bench, selection, ACCENT.gamma_multiply(0.12), 1.5);
    }
    let (area, text) = match (&status.held, &status.pending, status.selection) {
        (Some(held), ..) => {
            let WorldStatus::Grid(grid) = &status.world else {
                return;
            };
            let area = held.area_at(pointer, grid.space, status.cells.generation.bit(0).into());
            let cells = held.cells_under(&status.cells.rule, MOST_PREVIEWED_RUNS);
            return boxed_preview(&painter, bench, &cells, area.corner(), area);
        }
        (_, &Some(Pending::Line { from, state }), _) => {
            let cells = from
                .line_to(pointer)
                .take(MOST_PREVIEWED_RUNS)
                .map(|at| (at, state.max(1)));
            preview(&painter, bench, &cells.collect(), Point::default());
            let area = grid::Rect::cell(from).union(grid::Rect::cell(pointer));
            (area, area.size().to_string())
        }
        (_, Some(Pending::Move { from, cells }), Some(selection)) => {
            let by = Point::new(pointer.x - from.x, pointer.y - from.y);
            let area = grid::Rect::at(
                Point::new(selection.left + by.x, selection.top + by.y),
                selection.size(),
            );
            boxed_preview(&painter, bench, cells, by, area);
            (
                area,
                format!("{} · moved by {}, {}", size_and_place(area), by.x, by.y),
            )
        }
        (.., Some(selection)) => {
            let live = status
                .inspected
                .selected
                .map(|count| format!(" · {} live", grouped(count)));
            (selection, size_and_place(selection) + &live.unwrap_or_default())
        }
        (.., None) => return,
    };
    tag(ui, bench, area, text, free);
}
