//! Small pictures of patterns, and the buttons that carry them.

use dihedra_core::grid::Cells;
use dihedra_core::rule::Rule;
use dihedra_core::view::{Palette, Theme};
use egui::{Painter, Rect, Response, Sense, Ui, Vec2, vec2};

use crate::app::panels::style::colour;

/// The cells, as large as they fit in `rect`.
pub fn thumbnail(painter: &Painter, rect: Rect, cells: &Cells, palette: &Palette) {
    painter.rect_filled(rect, 3.0, colour(palette.states[0]));
    let Some(live) = cells.bounds() else { return };
    let size = vec2(live.size().width as f32, live.size().height as f32);
    let scale = ((rect.size() - Vec2::splat(8.0)) / size).min_elem().min(9.0);
    let scale = if scale >= 1.0 { scale.floor() } else { scale };
    let corner = (rect.center() - size * scale / 2.0).round();
    for run in cells.runs().iter().take(5000) {
        let start = corner + vec2((run.x - live.left) as f32, (run.y - live.top) as f32) * scale;
        let run_rect = Rect::from_min_size(start, (vec2(run.len as f32, 1.0) * scale).max(Vec2::splat(1.0)));
        painter.rect_filled(run_rect, 0.0, colour(palette.states[usize::from(run.state)]));
    }
}

/// A thumbnail with two lines under it, as a button.
pub fn card(ui: &mut Ui, cells: &Cells, rule: &Rule, theme: Theme, title: &str, detail: &str) -> Response {
    let picture = |painter: &Painter, rect| thumbnail(painter, rect, cells, &Palette::themed(rule, theme));
    picture_card(ui, vec2(110.0, 66.0), [(title, 11.5), (detail, 10.0)], picture)
}

/// The size of a [`picture_card`] with a picture of this size.
pub fn card_size(picture: Vec2) -> Vec2 {
    picture + vec2(6.0, 38.0)
}

/// A button with a picture, and under it a title and a detail, each with its size of type. The picture is painted only
/// if it is in view.
pub fn picture_card(
    ui: &mut Ui,
    picture: Vec2,
    [title, detail]: [(&str, f32); 2],
    paint: impl FnOnce(&Painter, Rect),
) -> Response {
    let (rect, response) = ui.allocate_exact_size(card_size(picture), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, title.0));
    if ui.is_rect_visible(rect) {
        let painter = ui.painter_at(rect);
        let visuals = ui.style().interact(&response);
        painter.rect_filled(rect, 4.0, visuals.weak_bg_fill);
        let picture = Rect::from_min_size(rect.min + vec2(3.0, 3.0), picture);
        paint(&painter, picture);
        for ((text, size), down, ink) in [
            (title, 2.0, visuals.text_color()),
            (detail, 19.0, ui.visuals().weak_text_color()),
        ] {
            let corner = picture.left_bottom() + vec2(2.0, down);
            let font = egui::FontId::proportional(size);
            painter.text(corner, egui::Align2::LEFT_TOP, text, font, ink);
        }
    }
    response
}
