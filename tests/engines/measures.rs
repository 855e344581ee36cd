//! What an engine says about its cells without listing them, and what lies beyond its edges.

use dihedra::internals::engine::{anchor, copy_cells};
use dihedra::internals::error::Error;

use super::*;

fn backends() -> [Backend; 3] {
    [
        tuned(),
        Backend::on(gpu(), choice(Kernel::Naive)),
        Backend::Reference,
    ]
}

#[test]
fn every_engine_gives_the_bounds_and_counts_of_a_known_pattern() {
    // Under D3, states 1 and 2 have the first hue and 3 to 5 the second.
    let live = [(-8, -4, 1), (-7, -3, 2), (-5, -4, 5), (-4, -4, 3), (7, 3, 1)];
    let live: Cells = live
        .into_iter()
        .map(|(x, y, state)| (Point::new(x, y), state))
        .collect();
    for backend in backends() {
        let mut simulation = backend.create(Rule::D3, Space::Dead(Size::new(16, 8))).unwrap();
        let grid = simulation.space().area();
        assert_eq!(simulation.bounds().unwrap(), None);
        stamp(&mut simulation, &live).unwrap();
        assert_eq!(simulation.bounds().unwrap(), Some(grid));
        let mut counts = |area, shift| simulation.counts(area, shift).unwrap().counts().to_vec();
        let none = [0, 0];
        assert_eq!(
            counts(grid.grown(100), 2),
            [[2, 1], [0, 1], none, none, none, none, none, [1, 0]]
        );
        assert_eq!(counts(grid, 3), [[2, 2], [1, 0]]);
        assert_eq!(counts(grid, 60), [[3, 2]]);
        assert_eq!(
            counts(Rect::cell(Point::new(-6, -1)), 2),
            [[2, 1]],
            "a block is counted whole"
        );
        assert!(counts(Rect::cell(Point::new(50, 0)), 2).is_empty());
    }
}

#[test]
fn the_whole_plane_is_measured_however_far_apart_its_cells_are() {
    let far = 1 << 61;
    for backend in [tuned(), Backend::Reference] {
        let mut plane = backend.create(Rule::LIFE, Space::Infinite).unwrap();
        stamp(&mut plane, &pattern_at("glider", Point::new(-far - 9, 5))).unwrap();
        stamp(&mut plane, &pattern_at("block", Point::new(far, -2))).unwrap();
        let bounds = Rect {
            left: -far - 9,
            top: -2,
            right: far + 2,
            bottom: 8,
        };
        assert_eq!(plane.bounds().unwrap(), Some(bounds));
        let counts = plane.counts(Space::Infinite.area(), 61).unwrap();
        let blocks = counts.blocks().points().zip(counts.counts());
        let lit: Vec<_> = blocks.filter(|(_, count)| **count != [0, 0]).collect();
        assert_eq!(lit, [(Point::new(1, -1), &[4, 0]), (Point::new(-2, 0), &[5, 0])]);
    }
}

#[test]
fn counts_agree_where_the_first_tile_is_narrow() {
    let size = Size::new(259, 261);
    let space = Space::Torus(size);
    assert_eq!(anchor(space), Point::new(-129 - 64, -130 - 64));
    for backend in backends() {
        let mut twins = Twins::new(&backend, Rule::D3, space).unwrap();
        twins
            .both(|engine| engine.reset(Some(&soup(Rule::D3, size, 1))))
            .unwrap();
        twins.compare_counts(space.area()).unwrap();
        twins
            .compare_counts(Rect::at(Point::new(-3, 40), Size::new(70, 33)))
            .unwrap();
    }
}

#[test]
fn a_copy_reports_the_cells_that_it_lost_and_can_be_stopped() {
    let live = [(0, 0, 1), (1, 0, 2), (900, 0, 1)];
    let live: Cells = live
        .into_iter()
        .map(|(x, y, state)| (Point::new(x, y), state))
        .collect();
    let mut from = Backend::Reference
        .create(rule("B2/S/C3"), Space::Infinite)
        .unwrap();
    stamp(&mut from, &live).unwrap();
    from.set_generation(7);
    let mut to = Backend::Reference
        .create(Rule::LIFE, Space::Torus(Size::new(8, 8)))
        .unwrap();

    let stopped = copy_cells(&mut from, &mut to, &mut |_| Err(Error::failed("cancelled")));
    assert_eq!(
        (stopped, to.population()),
        (Err(Error::failed("cancelled")), Ok(0))
    );
    assert_eq!(copy_cells(&mut from, &mut to, &mut |_| Ok(())), Ok(2));
    assert_eq!(
        (to.bounds(), to.generation()),
        (Ok(Some(Rect::cell(Point::default()))), 7)
    );
}

#[test]
fn beyond_an_edge_is_the_far_side_of_a_torus_and_otherwise_nothing() {
    // The grid's columns are -2 to 2, and its rows -2 to 1.
    let size = Size::new(5, 4);
    for (place, seen) in [
        ((3, 0), (-2, 0)),
        ((0, -3), (0, 1)),
        ((-3, 2), (2, -2)),
        ((51, -41), (1, -1)),
    ] {
        let [place, seen] = [place, seen].map(|(x, y)| Point::new(x, y));
        assert_eq!(Space::Torus(size).cell_at(place), Some(seen));
        assert_eq!(Space::Dead(size).cell_at(place), None);
        assert_eq!(Space::Dead(size).cell_at(seen), Some(seen));
        assert_eq!(Space::Infinite.cell_at(place), Some(place));
    }
    assert_eq!(Space::Infinite.cell_at(Point::new(1 << 62, 0)), None);
}
