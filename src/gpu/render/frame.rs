//! What every render shader is told: the viewport and the main colours.

use bytemuck::Zeroable;
use dihedra_core::view::{Colour, Palette, Viewport};

pub use crate::gpu::layouts::render::Frame;

impl Frame {
    pub fn new(viewport: Viewport, palette: &Palette) -> Self {
        Self {
            dead: floats(palette.states[0]),
            grid_line: floats(palette.grid_line),
            first_hue: floats(palette.hues[0]),
            second_hue: floats(palette.hues[1]),
            viewport: viewport.map(|side| side as f32),
            ..Self::zeroed()
        }
    }
}

pub fn floats([red, green, blue]: Colour) -> [f32; 4] {
    [red, green, blue, 255].map(|channel| f32::from(channel) / 255.0)
}

pub fn clear_colour(colour: Colour, format: wgpu::TextureFormat) -> wgpu::Color {
    let linear = |value: f64| {
        if value <= 0.04045 {
            value / 12.92
        } else {
            ((value + 0.055) / 1.055).powf(2.4)
        }
    };
    let [r, g, b, _] = floats(colour)
        .map(f64::from)
        .map(|value| if format.is_srgb() { linear(value) } else { value });
    wgpu::Color { r, g, b, a: 1.0 }
}
