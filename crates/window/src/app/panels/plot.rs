//! A small line plot with no axes.

use egui::{Color32, Sense, Shape, StrokeKind, Ui, lerp, pos2, vec2};

pub struct Line {
    pub points: Vec<[f64; 2]>,
    pub colour: Color32,
}

/// Scales the lines together, so that they fill the panel's width and `height`.
pub fn show(ui: &mut Ui, height: f32, lines: &[Line]) {
    let (frame, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let border = ui.visuals().widgets.noninteractive.bg_stroke;
    let background = ui.visuals().extreme_bg_color;
    ui.painter()
        .rect(frame, 2.0, background, border, StrokeKind::Inside);

    let [across, up] = [0, 1].map(|axis| {
        let values = lines
            .iter()
            .flat_map(|line| &line.points)
            .map(|point| point[axis]);
        let low = values.clone().fold(f64::INFINITY, f64::min);
        let high = values.fold(f64::NEG_INFINITY, f64::max);
        // From 0 to 1. A value that never changes lies in the middle.
        move |value: f64| {
            if high > low {
                ((value - low) / (high - low)) as f32
            } else {
                0.5
            }
        }
    });
    let inner = frame.shrink(4.0);
    let place = |&[x, y]: &[f64; 2]| {
        pos2(
            lerp(inner.x_range(), across(x)),
            lerp(inner.bottom()..=inner.top(), up(y)),
        )
    };
    for line in lines {
        let points = line.points.iter().map(place).collect();
        ui.painter().add(Shape::line(points, (1.5, line.colour)));
    }
}
