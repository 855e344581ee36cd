//! What the render pass should draw, worked out cell by cell on the CPU.

use dihedra_core::engine::{Engine, anchor};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Cells, Point, Rect, Size, Space};
use dihedra_core::rule::Rule;
use dihedra_core::view::{Camera, Colour, Palette};
use rustc_hash::FxHashMap;

use crate::export::PictureMaker;
use crate::gpu::{Board, Canvas, Drawing, Gpu, Picture, Renderer};

fn zoomed_out_colour(palette: &Palette, [first, second]: [u64; 2], shift: u32) -> Colour {
    let live = (first + second) as f64;
    let lit = if live == 0.0 {
        0.0
    } else {
        0.25 + 0.75 * (live / 4_f64.powi(shift as i32)).sqrt()
    };
    [0, 1, 2].map(|channel| {
        let [a, b] = palette.hues.map(|hue| f64::from(hue[channel]));
        let hue = (a * first as f64 + b * second as f64) / live.max(1.0);
        (f64::from(palette.states[0][channel]) * (1.0 - lit) + hue * lit).round() as u8
    })
}

/// Shows a plain picture between margins, and panned by two pixels, as the window does between its panels.
pub fn compare_margins(gpu: &Gpu) -> Result<()> {
    let [inside, beyond, around] = [[0xfe, 0x13, 0x80], [0x80, 0xfe, 0x13], [0x13, 0x80, 0xfe]];
    let with_outside = |outside| Palette {
        outside,
        ..Palette::for_rule(&Rule::LIFE)
    };
    let mut renderer = Renderer::new(gpu);
    let mut camera = Camera::new([5, 4], Point::default());
    let picture = Picture::new(gpu, camera, None)?;
    renderer.draw_picture(&mut Drawing::Layers(Vec::new()), &picture, &with_outside(inside))?;
    camera.pan([2, 0]);
    let canvas = Canvas::new(gpu, [9, 7])?;
    renderer.show_picture(
        Some((&picture, camera)),
        [1, 2, 6, 6],
        [9, 7],
        &with_outside(beyond),
        Some(around),
        canvas.target(),
    )?;
    for (index, found) in canvas.pixels()?.chunks(4).enumerate() {
        let (x, y) = (index % 9, index / 9);
        let expected = match (x, y) {
            (1..4, 2..6) => inside,
            (4..6, 2..6) => beyond,
            _ => around,
        };
        if found[..3] != expected {
            return Err(Error::failed(format!(
                "pixel ({x}, {y}) of a shown picture is {found:?}"
            )));
        }
    }
    Ok(())
}

/// Draws `board`, which should hold `cells`, and fails at the first pixel that is wrong.
pub fn compare_picture(gpu: &Gpu, board: &Board, cells: &Cells, camera: &Camera) -> Result<()> {
    let drawn = PictureMaker::new(gpu, *camera, Palette::for_rule(board.rule()))?.render(board)?;
    compare_pixels(&drawn, board.rule(), board.space(), cells, camera)
}

/// As [`compare_picture`], for an engine that is drawn without a board.
pub fn compare_engine_picture(
    gpu: &Gpu,
    renderer: &mut Renderer,
    engine: &mut dyn Engine,
    cells: &Cells,
    camera: &Camera,
) -> Result<()> {
    let canvas = Canvas::new(gpu, camera.viewport)?;
    let palette = Palette::for_rule(engine.rule());
    renderer.draw_any(&mut Drawing::Engine(engine), camera, &palette, canvas.target())?;
    compare_pixels(&canvas.pixels()?, engine.rule(), engine.space(), cells, camera)
}

fn compare_pixels(drawn: &[u8], rule: &Rule, space: Space, cells: &Cells, camera: &Camera) -> Result<()> {
    let palette = Palette::for_rule(rule);
    let states: FxHashMap<Point, u8> = cells.live().collect();
    let [_, second_hue] = rule.states_by_hue();
    let mut counts = FxHashMap::<Point, [u64; 2]>::default();
    let (anchor, shift) = (anchor(space), camera.zoom().shift());
    let block_of = |at: Point| Point::new((at.x - anchor.x) >> shift, (at.y - anchor.y) >> shift);
    for (&at, &state) in &states {
        counts.entry(block_of(at)).or_default()[usize::from(second_hue.contains(&state))] += 1;
    }
    let width = camera.viewport[0] as usize;
    let has_lines = camera.zoom().pixels_a_cell() >= 8.0;
    for (index, found) in drawn.chunks(4).enumerate() {
        let [x, y] = [index % width, index / width].map(|pixel| pixel as i32);
        let cell = camera.cell_at([x, y]);
        let block = 1 << camera.zoom().shift();
        let on_grid = Rect::at(cell, Size::new(block, block))
            .intersection(space.area())
            .is_some();
        let starts_cell = |axis: usize| camera.cell_at([[x - 1, y], [x, y - 1]][axis]) != cell;
        // Blends may round either way; a state's own colour may not.
        let (expected, tolerance) = match camera.zoom().shift() {
            _ if !on_grid => (palette.outside, 0),
            0 if has_lines && (starts_cell(0) || starts_cell(1)) => (palette.grid_line, 0),
            0 => (
                palette.states[usize::from(states.get(&cell).copied().unwrap_or(0))],
                0,
            ),
            shift => (
                zoomed_out_colour(
                    &palette,
                    counts.get(&block_of(cell)).copied().unwrap_or_default(),
                    shift,
                ),
                1,
            ),
        };
        if (0..3).any(|channel| found[channel].abs_diff(expected[channel]) > tolerance) {
            let found = &found[..3];
            let zoom = camera.zoom();
            return Err(Error::failed(format!(
                "pixel ({x}, {y}) is {found:?} and not {expected:?}, at zoom {zoom}"
            )));
        }
    }
    Ok(())
}
