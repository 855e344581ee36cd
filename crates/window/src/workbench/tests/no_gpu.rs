//! The window as a browser with no WebGPU has it.

use dihedra_core::view::Palette;

use super::*;
use crate::workbench::Picture;

fn open(arguments: &str) -> Desk {
    Desk::open_with(
        Rc::new(TempDir::new().unwrap()),
        EngineFactory::without_gpu(&CONTEXT),
        arguments.split(' '),
    )
}

/// The colour that the CPU's picture has at the middle of a cell.
fn colour_at(desk: &mut Desk, cell: Point) -> [u8; 3] {
    desk.wait_for_picture();
    let (_, Picture::OnHost(raster), camera) = desk.bench.placed_pictures(None)[0] else {
        panic!("the GPU drew it")
    };
    let (span, (corner, side)) = (
        camera.span_of(dihedra_core::grid::Rect::cell(cell)),
        raster.place_in(&camera),
    );
    let [x, y] =
        [0, 1].map(|axis| (((span[axis] + span[axis + 2]) as f64 / 2.0 - corner[axis]) / side) as usize);
    let [red, green, blue, _] = raster.pixels[y * raster.camera.viewport[0] as usize + x];
    [red, green, blue]
}

#[test]
fn the_cpu_steps_and_draws_every_shape_of_cell() {
    for rule in ["D3", "B2/S34H", "B45/S34L"] {
        let mut desk = open(&format!("--rule {rule} --size 12 --soup 1 --at 0,0,16 --paused"));
        let expected = desk.state().after(1);
        assert_eq!(desk.does([Step]).cells(), expected);
        let palette = Palette::for_rule(&desk.state().rule);
        for at in Size::new(12, 12).centred().points() {
            let state = expected
                .live()
                .find(|&(live, _)| live == at)
                .map_or(0, |(_, state)| state);
            assert_eq!(
                colour_at(&mut desk, at),
                palette.states[usize::from(state)],
                "{rule} {at:?}"
            );
        }
        assert_eq!(colour_at(&mut desk, Point::new(9, 0)), palette.outside);
    }
}

#[test]
fn hashlife_jumps_and_a_far_glider_shows() {
    let mut desk = open("--pattern glider --from 4000000000000 --at 0,0,1/8589934592");
    let (glider, _) = desk.cells().live().next().unwrap();
    assert!(glider.x.abs() >= 999_999_999_990);
    let dead = Palette::for_rule(&Rule::LIFE).states[0];
    assert_ne!(colour_at(&mut desk, glider), dead);
    assert_eq!(colour_at(&mut desk, Point::default()), dead);
}

#[test]
fn what_needs_a_gpu_says_so() {
    let mut desk = open(BLANK);
    let large = SetSpace(Space::Torus(Size::new(4096, 4096)));
    for command in [
        large,
        Switch(Family::Xor),
        ToggleWall,
        Export(desk.path("view.png")),
    ] {
        desk.refuses(command, "WebGPU");
    }
    assert_eq!(desk.does([Switch(Family::Group)]).state().rule, Rule::D3);
}
