//! The minimap's frame and the view's place in it. The screen draws its cells.

use egui::{Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use super::overlay::ACCENT;
use super::widgets::{Controls, in_points};
use crate::workbench::Command;

/// The view's mark is never smaller than this.
const SMALLEST_MARK: f32 = 5.0;

pub fn show(ui: &mut Ui, controls: &mut Controls) {
    let bench = controls.bench;
    let Some((pixels, camera)) = bench.minimap() else {
        return;
    };
    let stage = bench.views().stage();
    let frame = in_points(pixels, stage);
    let seen = bench.views().shown_camera().cells_under(stage.free);
    let mark = in_points(camera.span_of(seen), stage).translate(frame.min.to_vec2());
    // A view that has left the cells behind is marked on the edge that is nearest to it.
    let [first, last] = [mark.min, mark.max].map(|corner| frame.clamp(corner));
    let mark = Rect::from_center_size(
        first.lerp(last, 0.5),
        (last - first).max(vec2(SMALLEST_MARK, SMALLEST_MARK)),
    )
    .intersect(frame);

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
        painter.rect_stroke(mark, 0.0, Stroke::new(1.5, ACCENT), StrokeKind::Inside);
        let is_pointed = response.clicked() || response.drag_delta() != egui::Vec2::ZERO;
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| is_pointed) {
            let pixel = (frame.clamp(pointer) - frame.min) * stage.scale;
            controls.send(Command::LookAt(camera.cell_at([pixel.x as i32, pixel.y as i32])));
        }
    });
}
