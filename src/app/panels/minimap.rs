//! The minimap's frame and the view's place in it. The screen draws its cells.

use egui::{Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2};

use super::overlay::ACCENT;
use super::widgets::Controls;
use crate::workbench::Command;

/// The view's mark is never smaller than this.
const SMALLEST_MARK: f32 = 5.0;

pub fn show(ui: &mut Ui, controls: &mut Controls) {
    let bench = controls.bench;
    let Some((pixels, camera)) = bench.minimap() else {
        return;
    };
    let stage = bench.views().stage();
    let [left, top, right, bottom] = pixels.map(|pixel| pixel as f32 / stage.scale);
    let frame = Rect::from_min_max(pos2(left, top), pos2(right, bottom));
    let seen = bench.views().shown_camera().cells_under(stage.free);
    let [left, top, right, bottom] = camera
        .span_of(seen)
        .map(|pixel| pixel.clamp(-10_000, 10_000) as f32 / stage.scale);
    let mark = Rect::from_min_max(pos2(left, top), pos2(right, bottom)).translate(frame.min.to_vec2());
    // A view that has left the cells behind is marked on the edge that is nearest to it.
    let [first, last] = [mark.min, mark.max].map(|corner| frame.clamp(corner));
    let mark = Rect::from_center_size(
        first.lerp(last, 0.5),
        (last - first).max(vec2(SMALLEST_MARK, SMALLEST_MARK)),
    );

    let area = egui::Area::new(ui.make_persistent_id("minimap"))
        .fixed_pos(frame.min)
        .constrain(false);
    area.show(ui.ctx(), |ui| {
        let response = ui.allocate_rect(frame, Sense::click_and_drag());
        response.widget_info(|| {
            WidgetInfo::labeled(egui::accesskit::Role::Button, true, "Minimap of all the cells")
        });
        let painter = ui.ctx().layer_painter(ui.layer_id());
        painter.rect_stroke(
            frame,
            0.0,
            Stroke::new(1.0, ui.visuals().weak_text_color()),
            StrokeKind::Outside,
        );
        painter.rect_stroke(mark, 0.0, Stroke::new(1.5, ACCENT), StrokeKind::Middle);
        let is_pointed = response.clicked() || response.drag_delta() != egui::Vec2::ZERO;
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| is_pointed) {
            let pixel = (frame.clamp(pointer) - frame.min) * stage.scale;
            controls.send(Command::LookAt(camera.cell_at([pixel.x as i32, pixel.y as i32])));
        }
    });
}
