//! A few examples, each one click away. `scripts/pictures.py` takes their pictures.

use egui::{Align2, FontId, Rect, Sense, TextureHandle, Ui, Vec2, WidgetInfo, vec2};

use super::widgets::{Controls, note};
use crate::workbench::{Command, Example};

const PICTURE: Vec2 = vec2(240.0, 144.0);

fn png_of(example: Example) -> &'static [u8] {
    match example {
        Example::D3 => include_bytes!("d3.png"),
        Example::Rings => include_bytes!("rings.png"),
        Example::HugeGrid => include_bytes!("huge-grid.png"),
        Example::WireWorld => include_bytes!("wireworld.png"),
        Example::Bosco => include_bytes!("bosco.png"),
        Example::FarJump => include_bytes!("far-jump.png"),
    }
}

fn decoded(png: &[u8]) -> Option<egui::ColorImage> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(png));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().ok()?;
    let mut rgba = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut rgba).ok()?;
    Some(egui::ColorImage::from_rgba_unmultiplied(
        [frame.width as usize, frame.height as usize],
        &rgba,
    ))
}

#[derive(Default)]
pub struct Gallery(Vec<TextureHandle>);

impl Gallery {
    pub fn show(&mut self, ui: &mut Ui, controls: &mut Controls, room: Vec2) {
        if self.0.is_empty() {
            let load = |example| {
                let image = decoded(png_of(example)).expect("the gallery's pictures are PNGs");
                ui.ctx()
                    .load_texture("gallery", image, egui::TextureOptions::LINEAR)
            };
            self.0 = Example::ALL.map(load).into();
        }
        let size = PICTURE + vec2(8.0, 48.0);
        ui.set_width((room.x / (size.x + 6.0)).floor().clamp(1.0, 3.0) * (size.x + 6.0));
        let area = egui::ScrollArea::vertical()
            .max_height(room.y)
            .min_scrolled_height(room.y);
        area.show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (example, texture) in Example::ALL.into_iter().zip(&self.0) {
                    let (title, summary) = example.title_and_summary();
                    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
                    response.widget_info(|| WidgetInfo::labeled(egui::accesskit::Role::Button, true, title));
                    let visuals = *ui.style().interact(&response);
                    ui.painter().rect_filled(rect, 4.0, visuals.weak_bg_fill);
                    let picture = Rect::from_min_size(rect.min + Vec2::splat(4.0), PICTURE);
                    egui::Image::new(texture).paint_at(ui, picture);
                    for (text, size, down, ink) in [
                        (title, 14.0, 5.0, visuals.text_color()),
                        (summary, 11.5, 24.0, ui.visuals().weak_text_color()),
                    ] {
                        let corner = picture.left_bottom() + vec2(3.0, down);
                        ui.painter()
                            .text(corner, Align2::LEFT_TOP, text, FontId::proportional(size), ink);
                    }
                    controls.on_click(response, Command::ShowExample(example));
                }
            })
        });
        note(ui, "Undo brings back the cells that an example replaces.");
    }
}
