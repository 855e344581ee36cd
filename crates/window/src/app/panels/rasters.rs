//! Shows the pictures that the CPU draws where there is no GPU.

use std::sync::Arc;

use dihedra_core::view::{PixelRect, Raster};
use egui::{Color32, ColorImage, Pos2, Rect, TextureHandle, TextureOptions, Ui, pos2, vec2};

use super::widgets::in_points;
use crate::workbench::{Picture, Workbench};

/// The textures of the last frame.
#[derive(Default)]
pub struct Rasters(Vec<(Arc<Raster>, TextureHandle)>);

impl Rasters {
    fn texture(&self, ui: &Ui, raster: &Arc<Raster>) -> TextureHandle {
        let known = self.0.iter().find(|(known, _)| Arc::ptr_eq(known, raster));
        known.map(|(_, texture)| texture.clone()).unwrap_or_else(|| {
            let size = raster.camera.viewport.map(|side| side as usize);
            let image = ColorImage::from_rgba_premultiplied(size, raster.pixels.as_flattened());
            ui.ctx().load_texture("cells", image, TextureOptions::NEAREST)
        })
    }

    pub fn show(&mut self, ui: &Ui, bench: &Workbench, beside: Option<PixelRect>) {
        let stage = bench.views().stage();
        let mut shown = Vec::new();
        for (area, picture, camera) in bench.placed_pictures(beside) {
            let Picture::OnHost(raster) = picture else {
                continue;
            };
            let (texture, area) = (self.texture(ui, raster), in_points(area, stage));
            let ([left, top], side) = raster.place_in(&camera);
            let corner = area.min + vec2(left as f32, top as f32) / stage.scale;
            let place = Rect::from_min_size(corner, texture.resolution_vec2() * side as f32 / stage.scale);
            let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
            ui.painter_at(area)
                .image(texture.id(), place, whole, Color32::WHITE);
            shown.push((raster.clone(), texture));
        }
        self.0 = shown;
    }
}
