//! A few examples, each one click away. `scripts/pictures.py` takes their pictures.

use egui::{Color32, Painter, Pos2, Rect, TextureHandle, Ui, Vec2, pos2, vec2};

use super::widgets::{Controls, card_size, note, picture_card};
use crate::workbench::{Command, Example};

const PICTURE: Vec2 = vec2(240.0, 120.0);

fn png_of(example: Example) -> &'static [u8] {
    match example {
        Example::PufferTrain => include_bytes!("puffer-train.png"),
        Example::Spacefiller => include_bytes!("spacefiller.png"),
        Example::Breeder => include_bytes!("breeder.png"),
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
        let size = card_size(PICTURE);
        let (column, scroll_bar) = (size.x + 6.0, ui.spacing().scroll.allocated_width());
        ui.set_width(((room.x - scroll_bar) / column).floor().clamp(1.0, 3.0) * column + scroll_bar);
        let area = egui::ScrollArea::vertical()
            .max_height(room.y)
            .min_scrolled_height(room.y);
        area.show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (example, texture) in Example::ALL.into_iter().zip(&self.0) {
                    let (title, summary) = example.title_and_summary();
                    let paint = |painter: &Painter, rect| {
                        let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
                        painter.image(texture.id(), rect, whole, Color32::WHITE);
                    };
                    let response = picture_card(ui, PICTURE, [(title, 14.0), (summary, 11.5)], paint);
                    controls.on_click(response, Command::ShowExample(example));
                }
            })
        });
        note(
            ui,
            "Undo brings back the cells that an example replaces. An unsaved drawing keeps its tab.",
        );
    }
}
