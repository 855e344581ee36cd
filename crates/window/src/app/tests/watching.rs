//! The camera that zooms, fits and follows, the minimap, and the look.

use crate::app::gestures::Gestures;
use crate::workbench::{Tracking, Views};
use dihedra_core::grid::Rect;
use dihedra_core::view::{Look, LookPart};
use winit::event::{MouseScrollDelta, TouchPhase};

use crate::workbench::tests::*;

const WHOLE: [i32; 4] = [0, 0, 1280, 720];

fn middle(desk: &Desk) -> Point {
    desk.bench.views().camera().cell_at([640, 360])
}

#[test]
fn fit_fills_the_view() {
    for arguments in [
        "--size 512",
        "--size 1000",
        "--size 3000x1100",
        "--rule XOR-1L",
        "--rule B2/S34H --size 300",
    ] {
        let desk = Desk::open(&format!("{arguments} --paused"));
        let [left, top, right, bottom] = desk
            .bench
            .views()
            .camera()
            .span_of(desk.status().view.extent.area);
        assert!(
            left >= 0 && top >= 0 && right <= 1280 && bottom <= 720,
            "{arguments}"
        );
        assert!(
            right - left > 1180 || bottom - top > 660,
            "{arguments}: {left} {top} {right} {bottom}"
        );
    }
}

#[test]
fn a_zoom_glides_to_the_camera_and_keeps_the_cell_under_the_pointer() {
    let desk = Desk::open(BLANK);
    let mut views = Views::new(desk.status().view, Stage::bare(VIEWPORT), true);
    views.apply(&MovePointer(Some([903, 135])));
    let (start, cell) = (views.camera().zoom(), views.camera().cell_at([903, 135]));
    views.apply(&Zoom(-4));
    let (mut now, mut zooms) = (Instant::now(), vec![start]);
    while views.shown_camera() != views.camera() {
        assert!(
            Rect::cell(cell)
                .grown(1)
                .contains(views.shown_camera().cell_at([903, 135]))
        );
        zooms.push(views.shown_camera().zoom());
        now += Duration::from_millis(16);
        views.ease(now);
    }
    assert!(zooms.is_sorted() && (3..40).contains(&zooms.len()), "{zooms:?}");
}

#[test]
fn wheels_touchpads_and_fingers_zoom_and_pan() {
    let mut gestures = Gestures::default();
    let pixels = |x, y| MouseScrollDelta::PixelDelta((x, y).into());
    assert_eq!(
        gestures.scroll(MouseScrollDelta::LineDelta(0.0, -1.0), false),
        Some(Zoom(-1))
    );
    assert_eq!(
        gestures.scroll(MouseScrollDelta::LineDelta(0.0, 0.5), false),
        Some(ZoomBy(0.25_f64.exp2()))
    );
    assert_eq!(gestures.scroll(pixels(0.5, 0.0), false), None);
    assert_eq!(
        gestures.scroll(pixels(0.5, -7.0), false),
        Some(PanPixels([-1, 7]))
    );
    assert_eq!(gestures.scroll(pixels(0.0, 200.0), true), Some(ZoomBy(2.0)));
    assert_eq!([0.25, f64::NAN].map(Gestures::pinch), [Some(ZoomBy(1.25)), None]);

    let mut desk = Desk::open(BLANK);
    let under = |desk: &Desk, x| desk.bench.views().camera().cell_at([x, 207]);
    let held = [under(&desk, 408), under(&desk, 504)];
    for (finger, phase, x) in [
        (1, TouchPhase::Started, 408.0),
        (2, TouchPhase::Started, 504.0),
        (2, TouchPhase::Moved, 700.0),
        (1, TouchPhase::Moved, 460.0),
    ] {
        desk.does(gestures.touch(finger, phase, [x, 207.0], Some(Tool::Draw)));
    }
    assert_eq!([under(&desk, 460), under(&desk, 700)], held);
    assert!((desk.bench.views().camera().zoom().pixels_a_cell() - 40.0).abs() < 0.1);
}

#[test]
fn follow_keeps_a_ship_in_the_middle_until_the_user_pans() {
    let mut desk = Desk::open("--pattern glider --edges infinite --paused");
    desk.does([Track(Tracking::Follow), GoTo(4000_u32.into())]);
    assert!(desk.cells().bounds().unwrap().contains(middle(&desk)));
    let left = middle(desk.does([Pan([1, 0])]));
    assert_eq!(middle(desk.does([BigStep])), left);
}

#[test]
fn follow_goes_with_the_selected_object_and_leaves_the_rest() {
    let mut desk = Desk::open("--edges infinite --size 1 --density 0 --paused --at 0,0,2");
    desk.does([Stamp("block")])
        .click((-200, -100))
        .does([Stamp("glider")])
        .click((0, 0));
    desk.drag(Tool::Select, (-5, -5), (5, 5))
        .does([Track(Tracking::Follow), BigStep, BigStep]);
    let ship = Rect::at(Point::new(31, 31), Size::new(3, 3));
    assert_eq!(desk.status().selection, Some(ship));
    assert!(ship.contains(middle(&desk)));
}

#[test]
fn a_pattern_that_grows_is_kept_in_view() {
    let mut desk = Desk::open("--pattern glider-gun --edges infinite --paused");
    desk.does([Track(Tracking::Fit)]);
    for generation in [300_u32, 3000, 9000, 0] {
        let live = desk.does([GoTo(generation.into())]).cells().bounds().unwrap();
        let camera = desk.bench.views().camera();
        let [left, _, right, _] = camera.span_of(live);
        assert!(
            camera.shows_within(live, WHOLE) && right - left > 300,
            "generation {generation}"
        );
    }
}

#[test]
fn the_minimap_is_there_while_some_cells_are_out_of_view() {
    for edges in ["torus", "infinite"] {
        let mut desk = Desk::open(&format!(
            "--size 600 --soup 1 --edges {edges} --paused --at 0,0,8"
        ));
        let (_, camera) = desk.does([Zoom(1)]).bench.minimap().unwrap();
        assert!(camera.shows_within(Size::new(600, 600).centred(), [0, 0, 128, 128]));
        desk.wait_for_picture();
        assert!(desk.bench.pictures().minimap().is_some());
        assert_eq!(
            middle(desk.does([LookAt(Point::new(250, -100))])),
            Point::new(250, -100)
        );
        assert_eq!(desk.does([ToggleMinimap]).bench.minimap(), None);
        assert_eq!(desk.does([ToggleMinimap, Fit]).bench.minimap(), None);
    }
}

#[test]
fn the_first_soup_is_lively_until_the_user_chooses_a_look() {
    let mut desk = Desk::open("--paused");
    assert_eq!(desk.bench.screen().look, Look::LIVELY);
    desk = desk.reopen(BLANK);
    assert_eq!(desk.bench.screen().look, Look::PLAIN);
    desk.does([LookPart::Age, LookPart::Activity, LookPart::Envelope].map(ToggleLook));
    assert!(
        desk.does([CopyCommandLine])
            .clipboard()
            .contains("activity,envelope")
    );
    desk = desk.reopen(BLANK);
    assert_eq!(desk.bench.screen().look.to_string(), "activity,envelope");
    assert_eq!(
        desk.reopen(&format!("{BLANK} --look plain")).bench.screen().look,
        Look::PLAIN
    );
    assert!("age,activity".parse::<Look>().is_err() && "trail".parse::<Look>().is_err());
}

#[test]
fn no_look_changes_a_cell() {
    let mut desk = Desk::open("--size 300 --soup 1 --paused --look activity,trails,envelope");
    let first = desk.state();
    for zoom in [0, -3, 5] {
        desk.does([Zoom(zoom), Step]).wait_for_picture();
    }
    assert_eq!(desk.cells(), first.after(3));
}

#[test]
fn one_finger_uses_the_tool_and_a_pinch_leaves_no_mark() {
    use TouchPhase::{Ended, Moved, Started};
    let (mut desk, mut gestures) = (Desk::open(BLANK), Gestures::default());
    let mut touch = |tool, touches: &[(u64, TouchPhase, f64)]| {
        for &(finger, phase, x) in touches {
            desk.does(gestures.touch(finger, phase, [x, 368.0], Some(tool)));
        }
        (desk.cells(), desk.bench.views().camera().cell_at([648, 368]).x)
    };
    let tap = [(1, Started, 648.0), (1, Moved, 650.0), (1, Ended, 650.0)];
    assert_eq!(touch(Tool::Draw, &tap), (points(&[(0, 0)]), 0));
    let drawn = points(&[(0, 0), (2, 0), (3, 0), (4, 0)]);
    let swipe = [(1, Started, 680.0), (1, Moved, 712.0), (1, Ended, 712.0)];
    assert_eq!(touch(Tool::Draw, &swipe), (drawn.clone(), 0));
    assert_eq!(touch(Tool::Pan, &swipe), (drawn.clone(), -2));
    let pinch = [
        (1, Started, 500.0),
        (2, Started, 600.0),
        (2, Moved, 700.0),
        (2, Ended, 700.0),
        (1, Moved, 400.0),
        (1, Ended, 400.0),
    ];
    assert_eq!(touch(Tool::Draw, &pinch).0, drawn);
}
