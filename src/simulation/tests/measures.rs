//! What an engine says about its cells without listing them, and what lies beyond its edges.

use dihedra_core::blocking::BoxFuture;
use dihedra_core::engine::{BlockCounts, PopulationAt, anchor, copy_cells};
use dihedra_core::error::Error;
use dihedra_core::view::{Camera, Palette};

use crate::checks::compare_engine_picture;
use crate::gpu::{Canvas, Drawing, Renderer};
use crate::testing::*;

fn backends() -> [Backend; 3] {
    [
        tuned(),
        Backend::on(gpu(), choice(Kernel::Naive)),
        Backend::reference(),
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
        let mut simulation = backend.create(&Rule::D3, Space::Dead(Size::new(16, 8))).unwrap();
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
    for backend in [tuned(), Backend::reference()] {
        let mut plane = backend.create(&Rule::LIFE, Space::Infinite).unwrap();
        stamp(&mut plane, &pattern_at("glider", Point::new(-far - 9, 5))).unwrap();
        stamp(&mut plane, &pattern_at("block", Point::new(far, -2))).unwrap();
        let bounds = Rect {
            left: -far - 9,
            top: -2,
            right: far + 2,
            bottom: 8,
        };
        assert_eq!(plane.bounds().unwrap(), Some(bounds));
        let counts = plane.counts(Space::Infinite.area(), 60).unwrap();
        let blocks = counts.blocks().points().zip(counts.counts());
        let lit: Vec<_> = blocks.filter(|(_, count)| **count != [0, 0]).collect();
        assert_eq!(lit, [(Point::new(2, -1), &[4, 0]), (Point::new(-3, 0), &[5, 0])]);
    }
}

#[test]
fn counts_agree_where_the_first_tile_is_narrow() {
    let size = Size::new(259, 261);
    let space = Space::Torus(size);
    assert_eq!(anchor(space), Point::new(-129 - 64, -130 - 64));
    for backend in backends() {
        let mut twins = Twins::new(&backend, &Rule::D3, space).unwrap();
        twins
            .both(|engine| engine.reset(Some(&soup(&Rule::D3, size, 1))))
            .unwrap();
        twins.compare_counts(space.area()).unwrap();
        twins
            .compare_counts(Rect::at(Point::new(-3, 40), Size::new(70, 33)))
            .unwrap();
    }
}

/// A square of 2^50 live cells, which cannot be listed.
struct HugeSquare;

const SQUARE: Rect = Rect {
    left: 0,
    top: 0,
    right: 1 << 25,
    bottom: 1 << 25,
};

impl Engine for HugeSquare {
    fn rule(&self) -> &Rule {
        &Rule::LIFE
    }

    fn space(&self) -> Space {
        Space::Infinite
    }

    fn read_async<'a>(&'a mut self, areas: &'a [Rect]) -> BoxFuture<'a, Result<Vec<Patch>>> {
        Box::pin(async move {
            let read = |&area: &Rect| {
                assert!(area.size().cells() <= 64 * 64, "more cells than pixels");
                let mut patch = Patch::new(area, 1);
                area.points()
                    .for_each(|at| patch.set(at, SQUARE.contains(at).into()));
                patch
            };
            Ok(areas.iter().map(read).collect())
        })
    }

    fn counts_async(&mut self, area: Rect, shift: u32) -> BoxFuture<'_, Result<BlockCounts>> {
        Box::pin(async move {
            let mut counts = BlockCounts::new(self.rule(), self.space(), area, shift);
            for (block, count) in counts.blocks().points().zip(counts.counts_mut()) {
                let block = Rect::at(
                    Point::new(block.x << shift, block.y << shift),
                    Size::new(1 << shift, 1 << shift),
                );
                count[0] = block
                    .intersection(SQUARE)
                    .map_or(0, |live| live.size().cells() as u64);
            }
            Ok(counts)
        })
    }

    fn bounds_async(&mut self) -> BoxFuture<'_, Result<Option<Rect>>> {
        Box::pin(async move { Ok(Some(SQUARE)) })
    }

    fn last_count(&self) -> PopulationAt {
        PopulationAt {
            generation: 0,
            population: 1 << 50,
        }
    }

    fn generation(&self) -> u64 {
        0
    }

    fn occupied_async(&mut self) -> BoxFuture<'_, Result<Vec<Rect>>> {
        Box::pin(async move { panic!("drawing must not list the cells") })
    }

    fn set_generation(&mut self, _: u64) {
        panic!("drawing changes nothing")
    }

    fn advance_async(&mut self, _: u64, _: Option<Instant>) -> BoxFuture<'_, Result<bool>> {
        Box::pin(async move { panic!("drawing changes nothing") })
    }

    fn reset_async<'a>(&'a mut self, _: Option<&'a Soup>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move { panic!("drawing changes nothing") })
    }

    fn write_async<'a>(&'a mut self, _: &'a [Patch]) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move { panic!("drawing changes nothing") })
    }
}

#[test]
fn an_engine_with_too_many_cells_to_list_is_drawn_at_every_zoom() {
    let canvas = Canvas::new(gpu(), [64, 64]).unwrap();
    let palette = Palette::for_rule(&Rule::LIFE);
    let mut renderer = Renderer::new(gpu());
    for zoom in [3, 0, -1, -7, -8, -16, -24, -25] {
        // The square's corner is in the middle of the picture.
        let mut camera = Camera::new([64, 64], Point::default());
        camera.zoom_at([32, 32], zoom);
        renderer
            .draw_any(
                &mut Drawing::Engine(&mut HugeSquare),
                &camera,
                &palette,
                canvas.target(),
            )
            .unwrap();
        let pixels = canvas.pixels().unwrap();
        let colour = |x: usize, y: usize| &pixels[4 * (64 * y + x)..][..3];
        assert_eq!(colour(32, 32), palette.states[1], "zoom {zoom}");
        assert_eq!(
            [colour(31, 32), colour(32, 31)],
            [palette.states[0]; 2],
            "zoom {zoom}"
        );
        assert_eq!(
            colour(63, 63),
            palette.states[usize::from(zoom > -21)],
            "zoom {zoom}"
        );
    }
}

#[test]
fn an_engine_is_drawn_far_from_the_origin_and_past_its_edges() {
    let far = Point::new(-(1 << 61), (1 << 62) - 3);
    let mut renderer = Renderer::new(gpu());
    for (space, corner) in [
        (Space::Infinite, far),
        (Space::Dead(Size::new(131, 7)), Point::new(63, 1)),
    ] {
        let mut reference = Backend::reference().create(&Rule::LIFE, space).unwrap();
        let glider = pattern_at("glider", corner);
        stamp(&mut reference, &glider).unwrap();
        for zoom in [0, -6, -7, -12, -70] {
            let mut camera = Camera::new([50, 40], anchor(space));
            camera.fit(glider.bounds().unwrap(), 12);
            camera.zoom_at([25, 20], zoom);
            compare_engine_picture(gpu(), &mut renderer, &mut reference, &glider, &camera).unwrap();
        }
    }
}

#[test]
fn a_copy_reports_the_cells_that_it_lost_and_can_be_stopped() {
    let live = [(0, 0, 1), (1, 0, 2), (900, 0, 1)];
    let live: Cells = live
        .into_iter()
        .map(|(x, y, state)| (Point::new(x, y), state))
        .collect();
    let mut from = Backend::reference()
        .create(&rule("B2/S/C3"), Space::Infinite)
        .unwrap();
    stamp(&mut from, &live).unwrap();
    from.set_generation(7);
    let mut to = Backend::reference()
        .create(&Rule::LIFE, Space::Torus(Size::new(8, 8)))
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
