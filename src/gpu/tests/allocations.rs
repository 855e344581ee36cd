//! A device whose memory fills up at any one allocation goes on working, and loses no generation.

use dihedra_core::engine::Stops;
use dihedra_core::error::ErrorKind;
use dihedra_core::view::Theme;

use crate::export::{Framing, PictureMaker};
use crate::testing::*;

/// Steps the subject as far as it goes, and holds it to the reference there.
fn step_and_compare(twins: &mut Twins, generations: u64) -> Result<()> {
    let stepped = twins.subject.step(generations);
    twins.subject.step(0).unwrap();
    twins.reference.advance(twins.subject.generation(), None).unwrap();
    twins.compare().unwrap();
    stepped
}

#[test]
fn a_growing_plane_stops_on_a_whole_generation() {
    let mut gpu = own_gpu();
    gpu.capacity = SEAMS_EVERYWHERE;
    let seeds = rule("B2/S");
    // Two cells side by side become two ships that fly apart at the speed of light, and so into more tiles.
    let pairs = (0..3).flat_map(|pair| [(384 * pair + 60, 236), (384 * pair + 61, 236)]);
    let start: Cells = pairs.map(|(x, y)| (Point::new(x, y), 1)).collect();
    for has_series in [false, true] {
        with_each_allocation_failing(&gpu, || {
            let mut twins = Twins::new(&Backend::on(&gpu, shallow(2)), &seeds, Space::Infinite)?;
            twins.both(|engine| stamp(engine, &start))?;
            if has_series {
                twins.subject.begin_series(Stops::new(0, 8))?;
            }
            step_and_compare(&mut twins, 24)
        });
    }
}

#[test]
fn a_grid_is_refused_or_runs_to_the_end() {
    let gpu = own_gpu();
    for (text, edges, size, kernel) in [
        ("B3/S23", edges("klein"), Size::new(40, 40), shallow(1)),
        ("B3/S23", Torus, Size::new(40, 40), choice(Kernel::Naive)),
        (
            "R2,C2,S6-9,B7-8,NM",
            Torus,
            Size::new(40, 40),
            KernelChoice::default(),
        ),
    ] {
        with_each_allocation_failing(&gpu, || {
            let mut twins = Twins::new(&Backend::on(&gpu, kernel), &rule(text), Space::new(edges, size))?;
            twins.both(|engine| engine.reset(Some(&soup(&rule(text), size, 1))))?;
            step_and_compare(&mut twins, 2)
        });
    }
}

#[test]
fn a_picture_is_refused_or_right_and_leaves_the_cells_readable() {
    let gpu = own_gpu();
    for (text, size) in [("B3/S23", Size::new(140, 40)), ("XOR-1L", Size::new(100, 1))] {
        let draw = || {
            let mut twins = Twins::new(&Backend::on(&gpu, shallow(1)), &rule(text), Space::Torus(size))?;
            twins.subject = twins.subject.drawable(&gpu)?;
            twins.both(|engine| engine.reset(Some(&soup(&rule(text), size, 1))))?;
            step_and_compare(&mut twins, 1)?;
            let framing = Framing::Around(size.centred());
            let pixels =
                PictureMaker::framing_simulation(&gpu, &twins.subject, framing, [48; 2], Theme::Dark)
                    .and_then(|mut maker| maker.render_drawing(twins.subject.drawing()));
            twins.compare().unwrap();
            pixels
        };
        gpu.sabotage().fill_memory_after(i64::MAX);
        let expected = draw().unwrap();
        with_each_allocation_failing(&gpu, || draw().map(|pixels| assert!(pixels == expected)));
    }
}

/// Here it is the driver that fails, so there is a texture whose view is an error too.
#[test]
fn a_texture_that_the_driver_cannot_make_leaves_the_device_working() {
    let gpu = own_gpu();
    gpu.sabotage().limit_textures(16 * 256);
    let backend = Backend::on(&gpu, shallow(2));
    assert_is_about_memory(
        &backend
            .create(&Rule::LIFE, Space::Torus(Size::new(2000, 2000)))
            .err()
            .unwrap(),
    );
    let mut twins = Twins::new(&backend, &Rule::LIFE, Space::Infinite).unwrap();
    twins
        .both(|engine| stamp(engine, &pattern_at("glider-gun", Point::default())))
        .unwrap();
    let error = step_and_compare(&mut twins, 100_000).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{error}");
    assert!(twins.subject.generation() > 100);
}
