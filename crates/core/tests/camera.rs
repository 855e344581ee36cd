//! The camera's maths, at any coordinate and zoom.

use dihedra_core::grid::{Point, Rect, Size};
use dihedra_core::rule::Lattice;
use dihedra_core::view::{Camera, Pixel, Zoom};
use dihedra_test_support::patterns::seeded;
use proptest::prelude::*;

const VIEWPORT: [u32; 2] = [641, 480];

fn lattice() -> impl Strategy<Value = Lattice> {
    prop::sample::select(&[Lattice::Squares, Lattice::Hexagons, Lattice::Triangles])
}

fn coordinate() -> impl Strategy<Value = i64> {
    prop_oneof![-1000_i64..1000, -(1_i64 << 61)..1 << 61]
}

fn point() -> impl Strategy<Value = Point> {
    (coordinate(), coordinate()).prop_map(|(x, y)| Point::new(x, y))
}

fn pixel() -> impl Strategy<Value = Pixel> {
    [0..VIEWPORT[0] as i32, 0..VIEWPORT[1] as i32]
}

fn camera() -> impl Strategy<Value = Camera> {
    (point(), -500_i64..500, -40..14, pixel()).prop_map(|(centre, anchor, zoom, pixel)| {
        let mut camera = Camera::new(VIEWPORT, Point::new(anchor, -anchor));
        camera.fit(Rect::cell(centre), 1);
        camera.zoom_at(pixel, zoom);
        camera
    })
}

fn any_camera() -> impl Strategy<Value = Camera> {
    (camera(), 0.5..1.0, pixel()).prop_map(|(mut camera, factor, pixel)| {
        camera.zoom_to(Zoom::of(camera.zoom().pixels_a_cell() * factor), pixel);
        camera
    })
}

fn cells_a_pixel(camera: &Camera) -> u64 {
    1 << camera.zoom().shift()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_cell_under_a_pixel_is_drawn_on_that_pixel(camera in prop_oneof![camera(), any_camera()], [x, y] in pixel()) {
        let cell = camera.cell_at([x, y]);
        let [left, top, right, bottom] = camera.pixels_of(Rect::cell(cell)).unwrap();
        prop_assert!((left..right).contains(&x) && (top..bottom).contains(&y));
        let under = camera.cells_under([x, y, x + 1, y + 1]);
        let side = cells_a_pixel(&camera);
        prop_assert_eq!(under, Rect::at(cell, Size::new(side, side)));
    }

    #[test]
    fn panning_moves_by_whole_pixels_and_can_be_undone(camera in any_camera(), [x, y] in pixel()) {
        let mut panned = camera;
        panned.pan([x, y]);
        prop_assert_eq!(panned.cell_at([0, 0]), camera.cell_at([x, y]));
        panned.pan([-x, -y]);
        prop_assert_eq!(panned, camera);
    }

    #[test]
    fn any_view_is_read_back_from_its_text(camera in any_camera()) {
        prop_assert_eq!(camera.position().to_string().parse().ok(), Some(camera.position()));
    }

    #[test]
    fn the_blocks_behind_a_view_hold_every_cell_in_it(camera in any_camera(), lattice in lattice(), pixel in pixel()) {
        let camera = camera.with_lattice(lattice);
        let blocks = camera.blocks_behind([0; 2], 8192);
        prop_assert!(blocks.pixels_of(Rect::cell(camera.cell_at(pixel))).is_some());
        prop_assert!(blocks.viewport[1] <= VIEWPORT[1] + 24);
    }

    #[test]
    fn zooming_keeps_the_cell_under_the_pointer(camera in camera(), pointer in pixel(), steps in -3..=3) {
        let mut zoomed = camera;
        zoomed.zoom_at(pointer, steps);
        let (before, after) = (camera.cell_at(pointer), zoomed.cell_at(pointer));
        let slack = cells_a_pixel(&camera).max(cells_a_pixel(&zoomed)) - 1;
        prop_assert!(before.x.abs_diff(after.x) <= slack && before.y.abs_diff(after.y) <= slack);
    }

    #[test]
    fn fitting_shows_all_of_an_area_and_fills_the_view(corner in point(), width in 0..60_u32, height in 0..60_u32, odd in 0..9_u64) {
        let area = Rect::at(corner, Size::new((1 << width) + odd, (1 << height) + odd));
        let mut camera = Camera::new(VIEWPORT, Point::default());
        camera.fit(area, 128);
        prop_assert!(camera.cells_under([0, 0, VIEWPORT[0] as i32, VIEWPORT[1] as i32]).covers(area));
        let [left, top, right, bottom] = camera.pixels_of(area).unwrap();
        let fills = 2 * (right - left) >= VIEWPORT[0] as i32 || 2 * (bottom - top) >= VIEWPORT[1] as i32;
        prop_assert!(fills || camera.zoom() == Zoom::NEAREST);
    }
}

#[test]
fn no_zoom_or_pan_overflows() {
    let mut camera = Camera::new(VIEWPORT, Point::default());
    for (steps, by) in [(i32::MIN, i32::MAX), (i32::MAX, i32::MIN), (i32::MIN, i32::MIN)] {
        camera.zoom_at([0, 0], steps);
        camera.pan([by; 2]);
        let view = camera.cells_under([0, 0, VIEWPORT[0] as i32, VIEWPORT[1] as i32]);
        assert!(view.left < view.right && view.top < view.bottom);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_hexagon_is_under_its_middle_and_inside_its_span(camera in camera(), pixel in pixel()) {
        let hexagons = camera.with_lattice(Lattice::Hexagons);
        prop_assert_eq!(hexagons.position(), camera.position());
        let cell = hexagons.cell_at(pixel);
        let half = hexagons.zoom().pixels_a_block() as i128 / 2;
        prop_assert_eq!(hexagons.cell_at(hexagons.pixel_of(cell).map(|first| (first + half) as i32)), cell);
        let [left, top, right, bottom] = hexagons.span_of(Rect::cell(cell));
        prop_assert!((left..right).contains(&pixel[0].into()) && (top..bottom).contains(&pixel[1].into()));
    }
}

#[test]
fn a_hexagon_touches_just_the_six_neighbours_of_its_rule() {
    let mut camera = Camera::new([64, 64], Point::new(3, 5)).with_lattice(Lattice::Hexagons);
    camera.fit(Rect::cell(Point::default()), 24);
    let mut touching = std::collections::BTreeSet::new();
    for at in Rect::at(Point::default(), Size::new(64, 64)).points() {
        let [x, y] = [at.x, at.y].map(|pixel| pixel as i32);
        if camera.cell_at([x, y]) == Point::default() {
            let beside = [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]].map(|pixel| camera.cell_at(pixel));
            touching.extend(beside.map(|cell| (cell.x, cell.y)));
        }
    }
    assert_eq!(
        touching,
        [(-1, -1), (0, -1), (-1, 0), (0, 0), (1, 0), (0, 1), (1, 1)].into()
    );
}
