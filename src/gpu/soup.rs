use super::Gpu;
use crate::grid::Soup;
use crate::rule::{Rule, SoupStates};

/// The `Soup` of `common/soup.wgsl`. With no soup, it draws no cell.
pub fn soup_buffer(gpu: &Gpu, rule: Rule, soup: Option<&Soup>) -> wgpu::Buffer {
    let (seed, density) = soup.map_or((0, 0.0), |soup| (soup.seed, soup.density));
    let choices = match rule.soup_states() {
        SoupStates::One => 0,
        SoupStates::Any => rule.states(),
    };
    gpu.upload(
        "soup",
        &[
            seed as u32,
            (seed >> 32) as u32,
            (density * 16_777_216.0).ceil() as u32,
            choices.into(),
        ],
    )
}
