//! What explains the cells: the reason for a cell's fate, a script's labels, copies, and a second tab.

use dihedra_core::grid::{self, Cells, Point};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::overlay::{ACCENT, frame, on_screen};
use super::style::colour;
use super::widgets::{grouped, named};
use crate::workbench::{Prospect, Workbench, WorldStatus};

/// The cells that only this tab has, and those that only the other has. People who confuse red and green tell these apart.
const ONLY_HERE: Color32 = Color32::from_rgb(0xff, 0x8c, 0x1e);
const ONLY_THERE: Color32 = Color32::from_rgb(0x28, 0xa0, 0xff);

const MOST_DRAWN: usize = 40_000;

/// Text on a plate of the panels' colour.
fn plate(ui: &Ui, at: Pos2, anchor: Align2, text: String, ink: Color32) -> Rect {
    let galley = ui
        .painter()
        .layout_no_wrap(text.clone(), FontId::proportional(13.5), ink);
    let rect = anchor.anchor_size(at, galley.size() + vec2(14.0, 8.0));
    ui.painter()
        .rect_filled(rect, 6.0, ui.visuals().window_fill.gamma_multiply(0.92));
    ui.painter().galley(rect.min + vec2(7.0, 4.0), galley, ink);
    named(
        ui.interact(
            rect,
            ui.make_persistent_id((&text, at.x as i32, at.y as i32)),
            Sense::hover(),
        ),
        &text,
    );
    rect
}

fn reason(
    Prospect {
        is_alive,
        neighbours,
        lives,
        ..
    }: Prospect,
) -> String {
    let verdict = match (is_alive, lives) {
        (true, true) => "it lives on",
        (true, false) => "it dies",
        (false, true) => "it is born",
        (false, false) => "it stays empty",
    };
    let plural = if neighbours == 1 { "" } else { "s" };
    format!("{neighbours} live neighbour{plural}, so {verdict}")
}

fn paint_cells(painter: &Painter, bench: &Workbench, cells: &Cells, ink: Color32) {
    for run in cells.runs().iter().take(MOST_DRAWN) {
        let area = grid::Rect::at(Point::new(run.x, run.y), grid::Size::new(run.len.into(), 1));
        let place = on_screen(bench, area);
        painter.rect_filled(
            Rect::from_min_size(place.min, place.size().max(Vec2::splat(2.0))),
            0.0,
            ink,
        );
    }
}

/// `beside` is where a second tab is shown, if one is.
fn comparison(ui: &Ui, bench: &Workbench, free: Rect, beside: Option<Rect>) {
    let status = bench.status();
    let Some(comparison) = &status.comparison else {
        return;
    };
    let title = |number| {
        status
            .tabs
            .iter()
            .find(|tab| tab.number == number)
            .map_or("", |tab| &tab.title)
    };
    let (own, other) = (title(status.view.id.scene), title(comparison.other));
    let corner = |area: Rect| area.left_top() + vec2(10.0, 10.0);
    let say = |at, text: String, ink| plate(ui, at, Align2::LEFT_TOP, text, ink).right_top() + vec2(6.0, 0.0);
    let ink = ui.visuals().strong_text_color();
    match (beside, comparison.differences.as_deref()) {
        (Some(beside), _) => {
            ui.painter().vline(
                free.right().midpoint(beside.left()),
                free.y_range(),
                Stroke::new(2.0, ui.visuals().weak_text_color()),
            );
            say(corner(free), format!("{own:.40}"), ink);
            say(corner(beside), format!("{other:.40}"), ink);
        }
        (None, None) => _ = say(corner(free), "Zoom in to see the differences".to_owned(), ink),
        (None, Some([here, there])) if here.population() + there.population() == 0 => {
            say(corner(free), format!("In view, {other:.40} is the same"), ink);
        }
        (None, Some([here, there])) => {
            paint_cells(&ui.painter_at(free), bench, there, ONLY_THERE);
            paint_cells(&ui.painter_at(free), bench, here, ONLY_HERE);
            let next = say(
                corner(free),
                format!("{} only here", grouped(here.population())),
                ONLY_HERE.lerp_to_gamma(ink, 0.3),
            );
            say(
                next,
                format!("{} only in {other:.40}", grouped(there.population())),
                ONLY_THERE.lerp_to_gamma(ink, 0.3),
            );
        }
    }
}

/// Outlines the blocks that the next generation of a Margolus rule replaces.
fn blocks(painter: &Painter, bench: &Workbench) {
    let (status, camera) = (bench.status(), bench.views().shown_camera());
    let WorldStatus::Grid(grid) = status.world else {
        return;
    };
    let is_close = camera.zoom().pixels_a_cell() >= 12.0 && !status.is_moving();
    let shown = camera
        .cells_under(bench.views().stage().free)
        .intersection(grid.space.area());
    let (Some(shown), Some(_), true) = (shown, status.cells.rule.as_margolus(), is_close) else {
        return;
    };
    let shift = status
        .cells
        .rule
        .lattice()
        .shift_at(grid.space, status.cells.generation.bit(0).into());
    let (whole, line) = (
        on_screen(bench, shown),
        Stroke::new(1.0, colour(bench.palette().states[1]).gamma_multiply(0.4)),
    );
    let corner = |x, y| on_screen(bench, grid::Rect::cell(Point::new(x, y))).min;
    for x in (shown.left..=shown.right).filter(|x| (x ^ shift.x) & 1 == 0) {
        painter.vline(corner(x, shown.top).x, whole.y_range(), line);
    }
    for y in (shown.top..=shown.bottom).filter(|y| (y ^ shift.y) & 1 == 0) {
        painter.hline(whole.x_range(), corner(shown.left, y).y, line);
    }
}

pub fn show(ui: &mut Ui, bench: &Workbench, free: Rect, beside: Option<Rect>) {
    let (status, painter, ink) = (
        bench.status(),
        ui.painter_at(free),
        ui.visuals().strong_text_color(),
    );
    comparison(ui, bench, free, beside);
    blocks(&painter, bench);
    let copies = status.copies.iter().map(|&copy| on_screen(bench, copy));
    for place in copies.filter(|place| place.intersects(free)).take(MOST_DRAWN) {
        painter.rect_stroke(
            place.expand(2.0),
            2.0,
            Stroke::new(1.5, ACCENT),
            StrokeKind::Outside,
        );
    }
    for (at, text) in status.dressing.labels.iter() {
        let at = on_screen(bench, grid::Rect::cell(*at)).center();
        if free.contains(at) {
            plate(ui, at, Align2::CENTER_CENTER, text.clone(), ink);
        }
    }
    let pointer = bench
        .views()
        .pointer()
        .map(|[x, y]| egui::pos2(x as f32, y as f32) / bench.views().stage().scale);
    let is_free =
        status.held.is_none() && !bench.views().is_dragging() && pointer.is_some_and(|at| free.contains(at));
    if let Some(prospect) = status.inspected.prospect.filter(|_| is_free) {
        let around = grid::Rect::cell(prospect.at).grown(1);
        // A pointer that is only on its way over empty space gets no remark.
        if prospect.is_alive || prospect.neighbours > 0 {
            frame(&painter, bench, around, Color32::TRANSPARENT, 1.0);
            plate(
                ui,
                on_screen(bench, around).center_bottom() + vec2(0.0, 8.0),
                Align2::CENTER_TOP,
                reason(prospect),
                ink,
            );
        }
    }
}
