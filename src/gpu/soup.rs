//! What the kernels that make a soup are told of it.

use dihedra_core::grid::{Arrangement, Soup, SoupSymmetry};
use dihedra_core::rule::{Rule, SoupStates};

use super::Gpu;
use super::layouts::common::{self, Seeded, SourceCopy};
use super::shader::Shader;

/// Sets the flag that a shader with `common/soup.wgsl` needs for this soup.
pub fn for_soup(shader: Shader, soup: Option<&Soup>) -> Shader {
    shader.with(
        "SYMMETRIC",
        soup.is_some_and(|soup| soup.symmetry != SoupSymmetry::NONE),
    )
}

/// The `Soup` of `common/soup.wgsl`. With no soup, it draws no cell.
pub fn soup_buffer(gpu: &Gpu, rule: &Rule, soup: Option<&Soup>) -> wgpu::Buffer {
    let empty = Soup::new(0, 0.0, Default::default());
    let soup = soup.unwrap_or(&empty);
    let choices = match rule.soup_states() {
        SoupStates::One => 0,
        SoupStates::Any => rule.states(),
    };
    let source = soup.symmetry.source_within(soup.area.size()).size();
    let copies = copies(soup);
    let head = common::Soup {
        seeded: Seeded {
            seed: bytemuck::cast(soup.seed),
            threshold: (soup.density * 16_777_216.0).ceil() as u32,
            choices: choices.into(),
        },
        source_size: [source.width as u32, source.height as u32],
        copy_count: copies.len() as u32,
        padding: 0,
    };
    gpu.upload(
        "soup",
        &[bytemuck::bytes_of(&head), bytemuck::cast_slice(&copies)].concat(),
    )
}

fn copies(soup: &Soup) -> Vec<SourceCopy> {
    let corner = soup.symmetry.source_within(soup.area.size()).corner();
    let [gap_x, gap_y] = soup.symmetry.gaps.map(Option::unwrap_or_default);
    let copy = |number: u8| {
        let [flips_x, flips_y, swaps] = [1, 2, 4].map(|bit| number & bit != 0);
        let (is_used, half) = match soup.symmetry.arrangement {
            Arrangement::Plain => (number == 0, 0),
            Arrangement::HalfTurn => (!swaps && flips_x == flips_y, 0),
            Arrangement::QuarterTurn => (swaps == (flips_x != flips_y), 0),
            Arrangement::Mirror => (!swaps && !flips_x, 0),
            Arrangement::Diagonal => (!flips_x && !flips_y, 1),
            Arrangement::TwoMirrors => (!swaps, 0),
            Arrangement::TwoDiagonals => (true, if flips_x == flips_y { 1 } else { -1 }),
            Arrangement::Full => (true, 1),
        };
        let axis = |flips: bool, start: i64, gap: i64| if flips { (start - gap, -1) } else { (-start, 1) };
        let ((x, across), (y, down)) = (axis(flips_x, corner.x, gap_x), axis(flips_y, corner.y, gap_y));
        is_used.then_some(SourceCopy {
            origin: [x as i32, y as i32],
            signs: [across, down],
            swaps_axes: swaps.into(),
            half,
            padding: [0; 2],
        })
    };
    (0..8).filter_map(copy).collect()
}
