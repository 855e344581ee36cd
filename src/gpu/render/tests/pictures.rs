//! What the render pass draws.

use dihedra_core::engine::{Engine, cells};
use dihedra_core::grid::{COORDINATE_LIMIT, Point, Rect, Size, Space};
use dihedra_core::rule::Rule;
use dihedra_core::view::{Camera, Palette};

use crate::Backend;
use crate::checks::{Twins, compare_picture};
use crate::export::PictureMaker;
use crate::gpu::{Board, Canvas, Gpu, Pace, Renderer, Target, Variant};
use crate::gpu::{Kernel, KernelChoice};
use crate::simulation::Simulation;
use crate::testing::{gpu, gpu_with_seams, nudge, pattern_at, rule, shallow, soup, stamp, tuned};

const VIEWPORT: [u32; 2] = [128, 75];

fn souped(backend: &Backend, rule: &Rule, space: Space, size: Size, generations: u64) -> Twins {
    let mut twins = Twins::new(backend, rule, space).unwrap();
    twins
        .both(|engine| {
            engine
                .reset(Some(&soup(rule, size, 1)))
                .and_then(|()| engine.step(generations))
        })
        .unwrap();
    twins
}

fn looking_at(board: &Board, cell: Point, zoom: i32) -> Camera {
    let mut camera = Camera::new(VIEWPORT, board.anchor());
    camera.fit(Rect::cell(cell), 1);
    camera.zoom_at(VIEWPORT.map(|side| side as i32 / 2), zoom);
    camera
}

fn picture(renderer: &mut Renderer, board: &Board, camera: &Camera) -> Vec<u8> {
    let canvas = Canvas::new(gpu(), camera.viewport).unwrap();
    renderer
        .draw_board(board, camera, &Palette::for_rule(board.rule()), canvas.target())
        .unwrap();
    canvas.pixels().unwrap()
}

fn board(simulation: &Simulation) -> &Board {
    simulation.board().unwrap()
}

#[test]
fn every_pixel_is_right_at_every_zoom() {
    let (backend, size) = (Backend::on(&gpu_with_seams(), shallow(1)), Size::new(390, 270));
    for (text, space) in [
        ("B3/S23", Space::Torus(size)),
        ("D3", Space::Dead(size)),
        ("B2/S/C5", Space::Torus(size)),
    ] {
        let mut twins = souped(&backend, &rule(text), space, size, 3);
        let (live, board) = (cells(&mut twins.reference).unwrap(), board(&twins.subject));
        // A corner of the grid, and a place where four tiles meet.
        let places = [
            space.area().corner(),
            Point::new(board.anchor().x + 256, board.anchor().y + 256),
        ];
        for zoom in (-10..=5).chain([8, 13]) {
            let camera = looking_at(board, places[zoom as usize % 2], zoom);
            compare_picture(gpu(), board, &live, &camera).unwrap_or_else(|error| panic!("{text}: {error}"));
        }
    }
}

#[test]
fn every_tile_of_a_grid_with_several_layers_is_drawn_from_its_own_planes() {
    let size = Size::new(700, 1030);
    for (text, space) in [
        ("D3", Space::Torus(size)),
        ("B2/S/C3", Space::Dead(size)),
        ("D3", Space::Infinite),
    ] {
        let mut gpu = gpu().clone();
        (gpu.capacity.columns, gpu.capacity.rows) = (4, 2);
        let mut twins = souped(&Backend::on(&gpu, shallow(1)), &rule(text), space, size, 1);
        let (live, board) = (cells(&mut twins.reference).unwrap(), board(&twins.subject));
        for zoom in [0, -2, -5] {
            let mut camera = Camera::new([704, 1032], board.anchor());
            camera.fit(Rect::cell(Point::default()), 1);
            camera.zoom_at([352, 516], zoom);
            compare_picture(&gpu, board, &live, &camera).unwrap_or_else(|error| panic!("{text}: {error}"));
        }
    }
}

#[test]
fn cells_are_crisp_and_a_lone_glider_shows_at_any_coordinate() {
    for at in [
        -1,
        1 << 24,
        -(1 << 40) - 1,
        COORDINATE_LIMIT - 1000,
        1000 - COORDINATE_LIMIT,
    ] {
        let (corner, mut plane) = (
            Point::new(at, -at),
            tuned().create(&Rule::LIFE, Space::Infinite).unwrap(),
        );
        let glider = pattern_at("glider", corner);
        stamp(&mut plane, &glider).unwrap();
        plane.step(0).unwrap();
        for zoom in [7, 0, -6] {
            compare_picture(
                gpu(),
                board(&plane),
                &glider,
                &looking_at(board(&plane), corner, zoom),
            )
            .unwrap();
        }
        let (mut renderer, palette) = (Renderer::new(gpu()), Palette::for_rule(&Rule::LIFE));
        for zoom in [-8, -15, -16, -23, -31, -32, -33, -47, -60] {
            let pixels = picture(
                &mut renderer,
                board(&plane),
                &looking_at(board(&plane), corner, zoom),
            );
            let lit = pixels
                .chunks(4)
                .filter(|pixel| pixel[1] > palette.states[0][1] + 48)
                .count();
            assert!(
                (1..=4).contains(&lit),
                "{lit} pixels are lit at {at}, zoom {zoom}"
            );
        }
    }
}

#[test]
fn panning_moves_the_picture_and_changes_no_pixel() {
    let size = Size::new(700, 600);
    let twins = souped(
        &Backend::on(gpu(), shallow(1)),
        &Rule::D3,
        Space::Dead(size),
        size,
        1,
    );
    let (mut renderer, board) = (Renderer::new(gpu()), board(&twins.subject));
    let row_bytes = 4 * VIEWPORT[0] as usize;
    for zoom in [2, -1, -2, -3, -5, -8] {
        let mut camera = looking_at(board, Point::default(), zoom);
        let mut before = picture(&mut renderer, board, &camera);
        for [x, y] in [[1, 0], [0, 1], [7, 3], [30, 20]] {
            camera.pan([x as i32, y as i32]);
            let after = picture(&mut renderer, board, &camera);
            for (old, new) in before.chunks(row_bytes).skip(y).zip(after.chunks(row_bytes)) {
                assert!(
                    old[4 * x..] == new[..row_bytes - 4 * x],
                    "zoom {zoom}, by ({x}, {y})"
                );
            }
            before = after;
        }
    }
}

#[test]
fn a_renderer_that_is_kept_follows_steps_edits_and_other_boards() {
    let size = Size::new(200, 200);
    let mut grids = [3, 9].map(|age| souped(&tuned(), &Rule::LIFE, Space::Torus(size), size, age).subject);
    let mut kept = Renderer::new(gpu());
    for zoom in [-2, -5] {
        for (turn, which) in [0, 0, 0, 1, 0].into_iter().enumerate() {
            let grid = &mut grids[which];
            match turn {
                1 => grid.step(16).unwrap(),
                2 => stamp(grid, &pattern_at("glider-gun", Point::default()))
                    .and_then(|()| grid.step(0))
                    .unwrap(),
                _ => {}
            }
            let (board, camera) = (board(grid), looking_at(board(grid), Point::default(), zoom));
            let mut fresh = PictureMaker::new(gpu(), camera, Palette::for_rule(&Rule::LIFE)).unwrap();
            assert!(
                picture(&mut kept, board, &camera) == fresh.render(board).unwrap(),
                "zoom {zoom}, turn {turn}"
            );
        }
    }
}

fn picture_in(format: wgpu::TextureFormat, board: &Board, camera: &Camera) -> Vec<u8> {
    let Gpu { device, queue, .. } = gpu();
    let size = wgpu::Extent3d {
        width: VIEWPORT[0],
        height: VIEWPORT[1],
        depth_or_array_layers: 1,
    };
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("caller's texture"),
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let target = Target {
        view: &texture.create_view(&wgpu::TextureViewDescriptor {
            label: Some("caller's view"),
            ..Default::default()
        }),
        format,
    };
    Renderer::new(gpu())
        .draw_board(board, camera, &Palette::for_rule(board.rule()), target)
        .unwrap();
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("caller's pixels"),
        size: (4 * size.width * size.height).into(),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(4 * size.width),
        ..Default::default()
    };
    let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor {
        label: Some("caller's copy"),
    });
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout,
        },
        size,
    );
    queue.submit([encoder.finish()]);
    let (sender, mapped) = std::sync::mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |outcome| {
        sender.send(outcome).unwrap()
    });
    gpu().wait(None, None).unwrap();
    mapped.recv().unwrap().unwrap();
    buffer.get_mapped_range(..).unwrap().to_vec()
}

#[test]
fn an_srgb_target_shows_the_same_colours() {
    let size = Size::new(100, 100);
    let twins = souped(
        &Backend::on(gpu(), shallow(1)),
        &Rule::D3,
        Space::Dead(size),
        size,
        1,
    );
    for zoom in [6, -2] {
        let board = board(&twins.subject);
        let camera = looking_at(board, size.centred().corner(), zoom);
        let plain = picture(&mut Renderer::new(gpu()), board, &camera);
        let encoded = picture_in(wgpu::TextureFormat::Bgra8UnormSrgb, board, &camera);
        for (plain, encoded) in plain.chunks(4).zip(encoded.chunks(4)) {
            assert!(
                (0..3).all(|channel| plain[channel].abs_diff(encoded[2 - channel]) <= 1),
                "{plain:?}, {encoded:?}"
            );
        }
    }
}

#[test]
fn no_frame_shows_a_half_finished_generation() {
    // Strips of one row are so wasteful that a pass takes several submissions.
    let kernel = KernelChoice {
        kernel: Kernel::Tuned(Variant::Strips),
        strip_rows: Some(1),
        depth: Some(16),
        ..KernelChoice::default()
    };
    let (backend, size) = (Backend::on(&gpu_with_seams(), kernel), Size::new(500, 290));
    let mut twins = souped(&backend, &Rule::LIFE, Space::Torus(size), size, 0);
    twins.subject.set_pace(Pace::Watched);
    let mut whole = vec![cells(&mut twins.reference).unwrap()];
    for frame in 0..12 {
        nudge(&mut twins.subject, 64);
        // One submission may hold several passes, and a survey after any of them.
        while twins.reference.generation() < twins.subject.generation() {
            twins.reference.step(16).unwrap();
            whole.push(cells(&mut twins.reference).unwrap());
        }
        // Far out, the picture may lag; it must still be of one generation.
        let board = board(&twins.subject);
        let camera = looking_at(board, Point::default(), [0, -2, -5][frame % 3]);
        assert!(
            whole
                .iter()
                .rev()
                .any(|live| compare_picture(gpu(), board, live, &camera).is_ok()),
            "frame {frame}"
        );
    }
}

#[test]
fn d3_has_two_reds_and_three_blues() {
    let states = Palette::for_rule(&Rule::D3).states;
    assert!(
        states[1..3]
            .iter()
            .all(|&[red, green, blue]| red > green.max(blue))
    );
    assert!(
        states[3..]
            .iter()
            .all(|&[red, green, blue]| blue > red.max(green))
    );
    assert_eq!(states.iter().collect::<std::collections::HashSet<_>>().len(), 6);
}
