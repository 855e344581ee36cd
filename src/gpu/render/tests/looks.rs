//! The window's colours: contrast, trails, age, activity and the envelope, and zooms between the whole ones.

use dihedra_core::engine::{Engine, anchor};
use dihedra_core::grid::{Point, Rect, Size, Soup, Space};
use dihedra_core::rule::Rule;
use dihedra_core::view::{Camera, Colour, Look, Palette, Theme};

use crate::checks::compare_wall;
use crate::gpu::{Canvas, LookPass, Passage};
use crate::simulation::Simulation;
use crate::testing::{gpu, pattern_at, rule, stamp, tuned};

const VIEWPORT: [u32; 2] = [128, 96];

struct Watcher {
    grid: Simulation,
    camera: Camera,
    palette: Palette,
    look: Look,
    pass: LookPass,
    pixels: Vec<Colour>,
}

impl Watcher {
    fn new(rule: &Rule, space: Space, zoom: &str, look: &str) -> Self {
        let mut camera = Camera::new(VIEWPORT, anchor(space));
        camera.place(format!("0,0,{zoom}").parse().unwrap());
        Self {
            grid: tuned().create(rule, space).unwrap(),
            camera,
            palette: Palette::for_window(rule, Theme::Dark),
            look: look.parse().unwrap(),
            pass: LookPass::new(gpu()),
            pixels: Vec::new(),
        }
    }

    /// A glider, a block at (-20, -20) and a blinker at (20, -20), after `generations` that were all drawn.
    fn of_three_objects(look: &str, generations: u64) -> Self {
        let mut watcher = Self::new(&Rule::LIFE, Space::Infinite, "1", look);
        for (name, x, y) in [("glider", 0, 0), ("block", -20, -20), ("blinker", 19, -20)] {
            stamp(&mut watcher.grid, &pattern_at(name, Point::new(x, y))).unwrap();
        }
        watcher.draw(Passage::Replaced);
        for _ in 0..generations {
            watcher.grid.step(1).unwrap();
            watcher.draw(Passage::Ran);
        }
        watcher
    }

    fn draw(&mut self, passage: Passage) -> &[Colour] {
        self.grid.step(0).unwrap();
        let Self {
            grid,
            camera,
            palette,
            look,
            pass,
            ..
        } = self;
        let picture = pass
            .draw(&mut grid.drawing(), camera, palette, *look, passage, None)
            .unwrap();
        let canvas = Canvas::new(gpu(), VIEWPORT).unwrap();
        pass.renderer
            .show_picture(
                Some((&picture, *camera)),
                [0, 0, 128, 96],
                VIEWPORT,
                palette,
                None,
                canvas.target(),
            )
            .unwrap();
        self.pixels = canvas
            .pixels()
            .unwrap()
            .chunks(4)
            .map(|pixel| [pixel[0], pixel[1], pixel[2]])
            .collect();
        &self.pixels
    }

    fn colour(&self, x: i64, y: i64) -> Colour {
        let [x, y] = self.camera.pixel_of(Point::new(x, y));
        self.pixels[(128 * y + x) as usize]
    }

    fn light(&self, x: i64, y: i64) -> i32 {
        light(self.colour(x, y)) - light(self.palette.states[0])
    }
}

fn light(colour: Colour) -> i32 {
    colour.into_iter().map(i32::from).sum()
}

#[test]
fn a_trail_fades_and_the_envelope_stays_through_panning_and_zooming() {
    let trails = Watcher::of_three_objects("trails", 80);
    assert_eq!(trails.colour(21, 22), trails.palette.states[1]);
    let lights = [18, 14, 1].map(|along| trails.light(along, along + 1));
    assert!(
        lights[0] > lights[1] && lights[1] > 0 && lights[2] == 0,
        "{lights:?}"
    );

    let mut envelope = Watcher::of_three_objects("envelope", 80);
    let mark = envelope.palette.past.trails[0];
    for (by, steps) in [([0, 0], 0), ([13, -7], 0), ([-13, 7], 2), ([0, 0], -2)] {
        envelope.camera.pan(by);
        envelope.camera.zoom_at([64, 48], steps);
        envelope.draw(Passage::Stood);
        assert_eq!([envelope.colour(1, 2), envelope.colour(14, 15)], [mark; 2]);
        assert_eq!(envelope.light(10, 0), 0);
    }
    envelope.draw(Passage::Replaced);
    assert_eq!(envelope.light(1, 2), 0);
}

#[test]
fn an_erased_cell_leaves_no_trail() {
    let mut watcher = Watcher::of_three_objects("trails,envelope", 2);
    watcher.grid.set_cell(Point::new(-20, -20), 0).unwrap();
    watcher.draw(Passage::Stood);
    assert_eq!(watcher.light(-20, -20), 0);
}

#[test]
fn age_tells_old_cells_from_new_ones() {
    let watcher = Watcher::of_three_objects("age", 40);
    assert_eq!(watcher.colour(19, -20), watcher.palette.states[1]);
    let [red, _, blue] = watcher.colour(20, -20);
    assert!(blue > 200 && red < 80);
    assert_eq!(watcher.colour(-20, -20), watcher.colour(20, -20));
}

#[test]
fn a_glider_glows_while_a_block_and_a_blinker_fade() {
    let watcher = Watcher::of_three_objects("activity", 60);
    let [glider, block, blinker] = [(16, 17), (-20, -20), (19, -20)].map(|(x, y)| watcher.light(x, y));
    assert!(
        glider > 2 * block && block > 60 && (block - blinker).abs() < 9,
        "{glider} {block} {blinker}"
    );
}

#[test]
fn a_large_soup_is_dim_with_bright_spots() {
    for (rule, channel) in [(Rule::LIFE, 1), (Rule::D3, 0), (Rule::D3, 2)] {
        let size = Size::new(4096, 3072);
        let mut watcher = Watcher::new(&rule, Space::Torus(size), "1/32", "plain");
        watcher
            .grid
            .reset(Some(&Soup::new(1, 0.4, size.centred())))
            .unwrap();
        let mut values: Vec<u8> = watcher
            .draw(Passage::Replaced)
            .iter()
            .map(|pixel| pixel[channel])
            .collect();
        values.sort_unstable();
        let [low, middle, high] = [2, 50, 98].map(|percent| values[values.len() * percent / 100]);
        assert!(high - low > 70, "{rule}: {low} to {high}");
        assert!(
            rule != Rule::LIFE || middle - low < high - middle,
            "{rule}: {low}, {middle}, {high}"
        );
    }
}

#[test]
fn a_lone_cell_is_bright_at_any_zoom_and_beside_a_crowd() {
    for zoom in ["0.9", "1/2", "1/3", "1/24", "1/100", "1/70000", "1/1e15"] {
        let mut watcher = Watcher::new(&Rule::LIFE, Space::Infinite, zoom, "plain");
        let cells_a_pixel = (1.0 / watcher.camera.zoom().pixels_a_cell()) as i64;
        let crowd = Rect::at(Point::default(), Size::new(900, 900));
        watcher.grid.reset(Some(&Soup::new(1, 0.5, crowd))).unwrap();
        watcher
            .grid
            .set_cell(Point::new(-40 * cells_a_pixel, -30 * cells_a_pixel), 1)
            .unwrap();
        let above = &watcher.draw(Passage::Replaced)[..128 * 40];
        let brightest = above.iter().map(|&pixel| light(pixel)).max().unwrap();
        assert!(brightest > 330, "{brightest} at {zoom}");
    }
}

#[test]
fn between_the_whole_zooms_cells_keep_their_light_and_panning_changes_no_pixel() {
    for zoom in ["1.3", "2.5", "5.7"] {
        let mut watcher = Watcher::of_three_objects("plain", 0);
        watcher.camera.place(format!("1,1,{zoom}").parse().unwrap());
        let [dead, alive] = [0, 1].map(|state| light(watcher.palette.states[state]));
        let before = watcher.draw(Passage::Stood).to_vec();
        let near_glider = (32..64).flat_map(|y| &before[128 * y + 48..][..32]);
        let cells =
            f64::from(near_glider.map(|&pixel| light(pixel) - dead).sum::<i32>()) / f64::from(alive - dead);
        assert!(
            (cells / zoom.parse::<f64>().unwrap().powi(2) - 5.0).abs() < 0.1,
            "{cells} at {zoom}"
        );

        watcher.camera.pan([7, 3]);
        for (old, new) in before
            .chunks(128)
            .skip(3)
            .zip(watcher.draw(Passage::Stood).chunks(128))
        {
            assert!(
                old[7..]
                    .iter()
                    .zip(new)
                    .all(|(&old, &new)| (light(old) - light(new)).abs() <= 3),
                "{zoom}"
            );
        }
    }
}

#[test]
fn every_tenth_grid_line_is_stronger() {
    let mut watcher = Watcher::new(&Rule::LIFE, Space::Infinite, "8", "plain");
    watcher.camera.place("-999996,0,8".parse().unwrap());
    let lines = watcher.draw(Passage::Stood)[128 * 4..][..128].to_vec();
    for (pixel, colour) in (0..).zip(lines).step_by(8) {
        let is_tenth = watcher.camera.cell_at([pixel, 4]).x % 10 == 0;
        assert_eq!(
            colour,
            if is_tenth {
                watcher.palette.tenth_line
            } else {
                watcher.palette.grid_line
            }
        );
    }
    assert!(light(watcher.palette.tenth_line) > light(watcher.palette.grid_line) + 60);
}

#[test]
fn a_cyclic_group_has_a_distinct_colour_for_each_state() {
    for (name, theme) in Theme::ALL {
        for order in [3, 4, 7, 16] {
            let states = Palette::themed(&rule(&format!("Z{order}")), theme).states;
            for (index, one) in states.iter().enumerate() {
                let distance = |other: &Colour| {
                    (0..3)
                        .map(|channel| i32::from(one[channel].abs_diff(other[channel])))
                        .sum::<i32>()
                };
                assert!(
                    states[..index].iter().all(|other| distance(other) > 40),
                    "Z{order}, {name}, state {index}"
                );
            }
        }
    }
}

#[test]
fn a_wall_steps_each_kind_of_rule_as_the_reference_does() {
    let lopsided =
        rule("B3/S23").with_birth_and_survival([[1, 3, 7, 41, 200].into_iter().collect(), (0..90).collect()]);
    for rule in ["B3/S2-i34q", "345/2/4", "B2/S/C256", "D4", "Z5"]
        .map(rule)
        .into_iter()
        .chain([lopsided])
    {
        compare_wall(gpu(), &rule, 3).unwrap();
    }
}
