//! The public library, which is all that this file imports.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dihedra::num_bigint::BigInt;
use dihedra::run::{Checkpoint, Event, Run};
use dihedra::simulation::Request;
use dihedra::{
    Backend, Context, Engine, Error, ErrorKind, Gpu, Grid, Period, Progress, Rect, Renderer, Ring, Rule,
    Space, View, wgpu,
};

fn own_device() -> (Gpu, wgpu::Device, wgpu::Queue) {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    (Gpu::from_wgpu(&adapter, &device, &queue), device, queue)
}

fn texture(device: &wgpu::Device, format: wgpu::TextureFormat, usage: wgpu::TextureUsages) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: 64,
            height: 64,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}

fn pixels(device: &wgpu::Device, queue: &wgpu::Queue, texture: &wgpu::Texture) -> Vec<[u8; 4]> {
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 4 << 12,
        usage,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(256),
        ..Default::default()
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer, layout },
        texture.size(),
    );
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    bytemuck::cast_slice(&buffer.get_mapped_range(..).unwrap()).to_vec()
}

fn live(grid: &mut Grid) -> Vec<(i64, i64, u8)> {
    grid.live_cells()
        .unwrap()
        .map(|cell| (cell.x, cell.y, cell.state))
        .collect()
}

#[test]
fn a_grid_is_edited_stepped_saved_and_opened() {
    let gpu = Gpu::open().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut grid = Grid::new(&gpu, Rule::LIFE, Space::Torus(5, 4)).unwrap();
    [-2, -1, 0]
        .into_iter()
        .for_each(|x| grid.set_cell(x, 1, 1).unwrap());
    grid.step(3).unwrap();
    assert_eq!(live(&mut grid), [(-1, -2, 1), (-1, 0, 1), (-1, 1, 1)]);
    assert_eq!((grid.cell(-1, -2).unwrap(), grid.population().unwrap()), (1, 3));

    grid.save(folder.path().join("blinker.rle")).unwrap();
    let mut opened = Grid::open(&gpu, folder.path().join("blinker.rle")).unwrap();
    assert_eq!(
        (opened.rule(), opened.space(), opened.generation()),
        (Rule::LIFE, Space::Torus(5, 4), 3)
    );
    assert_eq!(live(&mut opened), live(&mut grid));
    grid.fill(2, 1, 0, 1.0).unwrap();
    assert_eq!(
        (live(&mut grid), grid.generation()),
        (vec![(-1, 0, 1), (0, 0, 1)], 0)
    );
}

#[test]
fn a_grid_moves_between_the_engines_and_goes_far() {
    let gpu = Gpu::open().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    let moved = |by: i64| glider.map(|(x, y)| (x + by, y + by, 1));
    let mut grid = Grid::new(&gpu, Rule::LIFE, Space::Infinite).unwrap();
    for (x, y) in glider {
        grid.set_cell(x, y, 1).unwrap();
    }
    assert_eq!(grid.engine(), Engine::Gpu);
    grid.set_engine(Engine::Auto).unwrap();
    grid.step(4 << 40).unwrap();
    assert_eq!(grid.engine(), Engine::HashLife);
    grid.set_engine(Engine::Gpu).unwrap();
    grid.step(4).unwrap();
    assert_eq!(grid.engine(), Engine::Gpu);
    assert_eq!(live(&mut grid), moved((1 << 40) + 1));

    let path = folder.path().join("glider.mc");
    grid.save(&path).unwrap();
    let mut opened = Grid::open_on(&gpu, Engine::HashLife, &path).unwrap();
    assert_eq!(opened.engine(), Engine::HashLife);
    assert_eq!(opened.exact_population().unwrap(), 5_u128);
    assert_eq!(live(&mut opened), live(&mut grid));

    let mut torus = Grid::new(&gpu, Rule::LIFE, Space::Torus(8, 8)).unwrap();
    torus.set_engine(Engine::HashLife).unwrap();
    assert_eq!(torus.engine(), Engine::Gpu);
}

#[test]
fn a_rectangle_of_states_is_written_and_read_at_once() {
    let gpu = Gpu::open().unwrap();
    let far = -(1 << 50);
    for (rule, space, rect) in [
        ("B2/S/C256", Space::Infinite, Rect::new(far, 77, 301, 270)),
        ("D3", Space::Torus(300, 280), Rect::new(-149, -139, 298, 278)),
        ("W30", Space::Torus(249, 1), Rect::new(-100, 0, 200, 1)),
    ] {
        let mut grid = Grid::new(&gpu, rule.parse().unwrap(), space).unwrap();
        assert_eq!(grid.bounds().unwrap(), None);
        let count = u64::from(grid.rule().states());
        let mut states: Vec<u8> = (0..rect.width * rect.height)
            .map(|index| (index * index / 7 % count) as u8)
            .collect();
        // Live corners make the rectangle the bounds.
        states[0] = 1;
        *states.last_mut().unwrap() = 1;
        grid.set_cells(rect, &states).unwrap();

        let place = |index: u64| {
            (
                rect.x + (index % rect.width) as i64,
                rect.y + (index / rect.width) as i64,
            )
        };
        let placed = (0..)
            .map(place)
            .zip(&states)
            .map(|((x, y), &state)| (x, y, state));
        assert!(placed.filter(|cell| cell.2 != 0).eq(live(&mut grid)), "{rule}");
        assert!(grid.cells(rect).unwrap() == states, "{rule}");
        assert_eq!(grid.bounds().unwrap(), Some(rect));
        assert_eq!(grid.cells(Rect::new(rect.x - 1, rect.y, 2, 1)).unwrap(), [0, 1]);
        assert!(grid.cells(Rect { width: 0, ..rect }).unwrap().is_empty());

        // Zeros are written too, and only inside the rectangle.
        let rest = Rect::new(rect.x + 1, rect.y, rect.width - 1, rect.height);
        grid.set_cells(rest, &vec![0; (rest.width * rest.height) as usize])
            .unwrap();
        assert_eq!(
            grid.bounds().unwrap().map(|left| (left.x, left.width)),
            Some((rect.x, 1))
        );
    }
}

#[test]
fn a_new_rule_keeps_the_cells_and_the_generation() {
    let gpu = Gpu::open().unwrap();
    let row = Rect::new(0, 0, 4, 1);
    for (from, before, to, after) in [
        ("Life", [1, 0, 1, 1], "HighLife", [1, 0, 1, 1]),
        ("Life", [1, 0, 1, 1], "D3", [1, 0, 1, 1]),
        ("B2/S/C5", [1, 2, 3, 4], "B2/S/C3", [1, 2, 0, 0]),
        ("D3", [0, 1, 2, 5], "Life", [0, 1, 1, 1]),
        ("D3", [0, 1, 2, 5], "W30", [0, 1, 1, 1]),
    ] {
        let mut grid = Grid::new(&gpu, from.parse().unwrap(), Space::Torus(16, 1)).unwrap();
        grid.step(3).unwrap();
        grid.set_cells(row, &before).unwrap();
        let rule: Rule = to.parse().unwrap();
        grid.set_rule(rule.clone()).unwrap();
        assert_eq!((grid.rule(), grid.generation()), (rule, 3));
        assert_eq!(grid.cells(row).unwrap(), after, "{from} to {to}");
    }

    // A block is still under Life, and under Seeds it turns into eight cells.
    let mut grid = Grid::from_text(&gpu, "2o$2o!").unwrap();
    grid.step(100).unwrap();
    grid.set_rule("Seeds".parse().unwrap()).unwrap();
    grid.step(1).unwrap();
    assert_eq!(grid.population().unwrap(), 8);
}

#[test]
fn a_rules_constants_are_patterns() {
    let name = |rule: &Rule| match *rule {
        Rule::LIFE => "Life",
        Rule::D3 => "D3",
        _ => "other",
    };
    let rules: [Rule; 3] = ["23/3", "Triangle", "tlife"].map(|text| text.parse().unwrap());
    assert_eq!(rules.each_ref().map(name), ["Life", "D3", "other"]);
    assert_eq!(rules[0], Rule::LIFE);
}

#[test]
fn wrong_calls_are_refused() {
    let (gpu, device, _) = own_device();
    let mut grid = Grid::new(&gpu, Rule::D3, Space::Dead(4, 4)).unwrap();
    let target = |format| texture(&device, format, wgpu::TextureUsages::RENDER_ATTACHMENT);
    let good = target(wgpu::TextureFormat::Rgba8Unorm);
    let mut renderer = Renderer::new(&gpu);
    let mut plane = Grid::new(&gpu, Rule::LIFE, Space::Infinite).unwrap();
    let text = |text| Grid::from_text(&gpu, text).map(drop);
    let unfit = texture(&device, good.format(), wgpu::TextureUsages::COPY_SRC);
    for (result, cause) in [
        (
            Grid::new(&gpu, Rule::LIFE, Space::Torus(0, 4)).map(drop),
            "at least 1",
        ),
        (
            Grid::new(&gpu, Rule::LIFE, Space::Dead(u64::MAX, 4)).map(drop),
            "at most",
        ),
        (
            Grid::new(&gpu, "W30".parse().unwrap(), Space::Infinite).map(drop),
            "ring",
        ),
        (
            Grid::from_text(&gpu, "x = 1, y = 1, rule = Nonsense\no!").map(drop),
            "Nonsense",
        ),
        (grid.set_cell(2, 0, 1), "outside"),
        (grid.set_cell(0, 0, 6), "0 to 5"),
        (text("x = 1, y = 1, rule = B3/S23:K8*,8*\no!"), "only one pair"),
        (text("x = 3, y = 1, rule = B3/S23:T2,2\n3o!"), "does not fit"),
        (text("x = 1, y = 1\nC!"), "names no rule"),
        ("B3/S23:T8,8".parse::<Rule>().map(drop), "names a grid"),
        (grid.cells(Rect::new(-2, -2, 5, 4)).map(drop), "not all inside"),
        (
            plane.cells(Rect::new(i64::MAX, i64::MIN, 2, 2)).map(drop),
            "not all inside",
        ),
        (
            plane.cells(Rect::new(0, 0, u64::MAX, u64::MAX)).map(drop),
            "one call",
        ),
        (
            plane.set_cells(Rect::new(0, 0, 1 << 15, 1 << 16), &[]),
            "one call",
        ),
        (grid.set_cells(Rect::new(0, 0, 2, 2), &[1; 3]), "4 cells, not 3"),
        (grid.set_cells(Rect::new(0, 0, 0, 2), &[1]), "0 cells, not 1"),
        (
            grid.set_cells(Rect::new(-1, 0, 2, 2), &[1, 1, 6, 1]),
            "cell (-1, 1): D3 has states 0 to 5, not 6",
        ),
        (grid.set_rule("W30".parse().unwrap()), "ring"),
        (plane.set_rule("B0/S8/C3".parse().unwrap()), "B0"),
        (grid.fill(5, 4, 1, 0.5), "does not fit"),
        (grid.fill(4, 4, 1, f64::NAN), "density"),
        (renderer.draw(&mut grid, View::at(0, 0, 0.0), &good), "pixels"),
        (
            renderer.draw(&mut grid, View::FITTED, &unfit),
            "RENDER_ATTACHMENT",
        ),
        (
            renderer.draw(&mut grid, View::FITTED, &target(wgpu::TextureFormat::R8Unorm)),
            "R8Unorm",
        ),
        (
            Renderer::new(&own_device().0).draw(&mut grid, View::FITTED, &good),
            "different",
        ),
    ] {
        let error = result.expect_err(cause);
        assert!(
            error.kind() == ErrorKind::Input && error.to_string().contains(cause),
            "{error}"
        );
        assert!(
            !format!("{error} {error:?}").contains("--"),
            "{error:?} names a flag"
        );
    }
    assert_eq!((grid.rule(), grid.population().unwrap()), (Rule::D3, 0));
    assert_eq!(plane.rule(), Rule::LIFE);
}

#[test]
fn a_grid_is_drawn_into_the_callers_texture() {
    let (gpu, device, queue) = own_device();
    let mut grid = Grid::from_text(&gpu, "#CXRLE Pos=1000,-70\nx = 2, y = 1, rule = D3\nAC!").unwrap();
    let mut renderer = Renderer::new(&gpu);
    for format in [
        wgpu::TextureFormat::Rgba8Unorm,
        wgpu::TextureFormat::Rgba8UnormSrgb,
    ] {
        let texture = texture(
            &device,
            format,
            wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        );
        for (view, red, blue) in [(View::FITTED, 28, 36), (View::at(1000, -70, 4.2), 32, 36)] {
            renderer.draw(&mut grid, view, &texture).unwrap();
            let row = &pixels(&device, &queue, &texture)[32 * 64..];
            assert!(
                row[red][0] > 200 && row[red][2] < 100,
                "{format:?}, {view:?}: {:?}",
                row[red]
            );
            assert!(
                row[blue][2] > 200 && row[blue][0] < 100 && row[50][2] < 60,
                "{format:?}, {view:?}"
            );
        }
    }
}

#[test]
fn a_grid_says_what_its_text_held_besides() {
    let gpu = Gpu::open().unwrap();
    assert!(Grid::from_text(&gpu, "o!").unwrap().notices().is_empty());
    assert_eq!(
        Grid::from_text(&gpu, "o!\n2o$2o!").unwrap().notices(),
        ["the text: a second pattern, from line 2, was not read"]
    );
}

#[test]
fn a_series_equals_stepping_and_counting_on_every_engine() {
    let gpu = Gpu::open().unwrap();
    let soup = |engine| {
        let mut grid = Grid::new(&gpu, Rule::D3, Space::Infinite).unwrap();
        grid.fill(24, 24, 5, 0.5).unwrap();
        grid.step(3).unwrap();
        grid.set_engine(engine).unwrap();
        grid
    };
    for engine in [Engine::Gpu, Engine::HashLife, Engine::Auto] {
        let (mut sampled, mut stepped) = (soup(engine), soup(Engine::Gpu));
        let series = sampled.series(30, 7).unwrap();
        assert_eq!((series.len(), sampled.generation()), (5, 33));
        for sample in series {
            let states: Vec<u8> = stepped.live_cells().unwrap().map(|cell| cell.state).collect();
            let count = |state| states.iter().filter(|&&found| found == state).count() as u128;
            assert_eq!(sample.generation, stepped.generation());
            assert_eq!(sample.population, states.len() as u128);
            assert_eq!(sample.bounds, stepped.bounds().unwrap());
            assert_eq!(sample.by_state, [1, 2, 3, 4, 5].map(count));
            stepped.step(7).unwrap();
        }
        sampled.set_cell(500, 500, 1).unwrap();
        assert_eq!(sampled.series(0, 1).unwrap()[0].bounds, sampled.bounds().unwrap());
    }
}

#[test]
fn an_impossible_series_is_refused_before_a_step() {
    let mut grid = Grid::from_text(&Gpu::open().unwrap(), "3o!").unwrap();
    for (generations, every, cause) in [(5, 0, "at least 1"), (1 << 50, 1, "no memory for")] {
        let message = grid.series(generations, every).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(grid.generation(), 0);
}

#[test]
fn texts_and_grids_are_identified_alike() {
    let gpu = Gpu::open().unwrap();
    let marked_block = "x = 3, y = 2, rule = LifeHistory\n2AB$2A!";
    for (text, kind, apgcode) in [
        ("3o!", "oscillator", Some("xp2_7")),
        ("bo$2bo$3o!", "spaceship", Some("xq4_153")),
        ("2o!", "dies", None),
        (marked_block, "still life", Some("xs4_33")),
    ] {
        let found = dihedra::identify(text).unwrap();
        assert_eq!((found.kind, found.apgcode.as_deref()), (kind, apgcode));
        assert_eq!(found.rule, "B3/S23");
        assert_eq!(Grid::from_text(&gpu, text).unwrap().identify().unwrap(), found);
    }
    let traffic_light = dihedra::identify("3o$bo!").unwrap();
    let text = traffic_light.to_string();
    assert!(
        text.starts_with("settles at generation 9") && text.ends_with("4  xp2_7 (blinker)"),
        "{text}"
    );
    assert_eq!(traffic_light.census, Some(vec![("xp2_7".to_owned(), 4)]));

    let mut huge = Grid::new(&gpu, Rule::LIFE, Space::Infinite).unwrap();
    huge.fill(4096, 4096, 1, 0.5).unwrap();
    assert!(huge.identify().unwrap_err().to_string().contains("too many"));
}

fn backend(engine: Engine) -> Backend {
    Backend::new(engine, &Context::default())
}

#[test]
fn hashlife_and_the_reference_open_no_gpu() {
    for engine in [Engine::HashLife, Engine::Reference] {
        let backend = backend(engine);
        let mut grid = backend.open_text("b2o$2o$bo!").unwrap();
        grid.step(1103).unwrap();
        assert_eq!((grid.engine(), grid.population().unwrap()), (engine, 116));
        assert!(backend.gpu().is_none());

        grid.set_engine(Engine::Gpu).unwrap();
        assert_eq!((grid.engine(), grid.population().unwrap()), (Engine::Gpu, 116));
        assert!(backend.gpu().is_some());
    }
}

#[test]
fn with_no_adapter_the_cpu_steps_unless_the_gpu_is_asked_for() {
    let without_adapter = |engine| {
        let none = || Err(Error::new(ErrorKind::NoAdapter, "no adapter"));
        Backend::opening(engine, &Context::default(), none)
    };
    let after_a_while = |backend: Backend| {
        let mut grid = backend.grid(Rule::D3, Space::Torus(40, 30))?;
        grid.fill(40, 30, 3, 0.3)?;
        grid.step(20).map(|()| (grid.engine(), live(&mut grid)))
    };
    let (_, expected) = after_a_while(backend(Engine::Gpu)).unwrap();
    for engine in [Engine::Auto, Engine::HashLife] {
        let found = after_a_while(without_adapter(engine)).unwrap();
        assert_eq!(found, (Engine::Reference, expected.clone()));
    }
    let refusal = after_a_while(without_adapter(Engine::Gpu)).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::NoAdapter);
}

#[test]
fn a_context_names_the_folders_of_tables() {
    let folder = tempfile::tempdir().unwrap();
    let table = "@RULE Ageing\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
    std::fs::write(folder.path().join("Ageing.rule"), table).unwrap();
    let context = Context::default().with_table_folder(folder.path());
    let text = "x = 1, y = 1, rule = Ageing\nA!";
    assert!("Ageing".parse::<Rule>().is_err() && backend(Engine::Reference).open_text(text).is_err());

    let mut grid = Backend::new(Engine::Reference, &context).open_text(text).unwrap();
    grid.step(1).unwrap();
    assert_eq!(live(&mut grid), [(0, 0, 2)]);
    assert_eq!(grid.rule(), Rule::named("Ageing", &context).unwrap());
}

#[test]
fn a_context_limits_the_memory_of_grids_and_files() {
    let (gpu, context) = (Gpu::open().unwrap(), Context::default().with_memory(100_000));
    let limited = |engine| Backend::new(engine, &context);
    for backend in [
        limited(Engine::Gpu),
        limited(Engine::Gpu).with_gpu(&gpu),
        limited(Engine::Reference),
    ] {
        let refusal = backend.grid(Rule::LIFE, Space::Torus(4096, 4096)).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Input, "{refusal}");
    }
    assert!(Grid::new(&gpu, Rule::LIFE, Space::Torus(4096, 4096)).is_ok());

    let dots = "ob".repeat(50_000) + "!";
    let refusal = limited(Engine::HashLife).open_text(&dots).unwrap_err();
    assert!(refusal.to_string().contains("memory"), "{refusal}");
    assert_eq!(
        backend(Engine::HashLife)
            .open_text(&dots)
            .unwrap()
            .population()
            .unwrap(),
        50_000
    );
}

#[test]
fn a_ring_jumps_to_where_stepping_leads() {
    let budget = Duration::from_secs(600);
    for rule in ["XOR-1L", "XOR-2R", "W90", "W30"] {
        let rule: Rule = rule.parse().unwrap();
        let ring = Ring::new(&rule, "0110 1000 101").unwrap();
        let mut grid = backend(Engine::Reference)
            .grid(rule, Space::Torus(11, 1))
            .unwrap();
        let states = ring
            .to_string()
            .bytes()
            .map(|digit| digit - b'0')
            .collect::<Vec<_>>();
        grid.set_cells(Rect::new(-5, 0, 11, 1), &states).unwrap();
        let rows: Vec<Ring> = (0..5000)
            .map(|_| grid.ring().and_then(|row| grid.step(1).map(|()| row)).unwrap())
            .collect();
        assert_eq!(ring.after(777, budget).unwrap(), rows[777]);

        let last = &rows[4999];
        let period = 1 + rows.iter().rev().skip(1).position(|row| row == last).unwrap();
        let transient = (0..).find(|&row| rows[row] == rows[row + period]).unwrap();
        let expected = Period::Exact {
            transient: transient as u64,
            period: period.into(),
        };
        assert_eq!(ring.period(budget), expected);
        let far = BigInt::from(10).pow(100) * period + 4999;
        assert_eq!(ring.after(far, budget).unwrap(), *last);
    }
}

#[test]
fn only_an_xor_ring_goes_back_and_only_a_ring_is_one() {
    let budget = Duration::from_secs(600);
    let ring = |rule: &str, bits| Ring::new(&rule.parse().unwrap(), bits);
    let xor = ring("XOR-1L", "10110").unwrap();
    assert_eq!(xor.after(-9, budget).unwrap().after(9, budget).unwrap(), xor);
    for (result, cause) in [
        (ring("W30", "10110").unwrap().after(-1, budget), "cannot go back"),
        (ring("Life", "10110"), "not a ring's rule"),
        (ring("W30", "102"), "bit 3"),
        (
            backend(Engine::HashLife).open_text("o!").unwrap().ring(),
            "not a ring's rule",
        ),
    ] {
        let error = result.unwrap_err();
        assert!(
            error.kind() == ErrorKind::Input && error.to_string().contains(cause),
            "{error}"
        );
    }
}

#[test]
fn long_calls_report_and_can_be_cancelled() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("soup.rle");
    let cancelling = Progress::new(|_| ControlFlow::Break(()));
    let shares = Arc::new(Mutex::new(Vec::new()));
    let heard = shares.clone();
    let following = Progress::new(move |share| {
        heard.lock().unwrap().push(share);
        ControlFlow::Continue(())
    });
    let assert_reported = || {
        let shares = std::mem::take(&mut *shares.lock().unwrap());
        assert!(
            !shares.is_empty()
                && shares.is_sorted()
                && shares.iter().all(|share| (0.0..=1.0).contains(share))
        );
    };
    for engine in [Engine::Gpu, Engine::HashLife] {
        let backend = backend(engine);
        let mut grid = backend.grid(Rule::LIFE, Space::Infinite).unwrap();
        grid.fill(300, 600, 1, 0.5).unwrap();
        std::fs::write(&path, "o!").unwrap();
        assert_eq!(
            grid.save_with(&path, &cancelling).unwrap_err().kind(),
            ErrorKind::Cancelled
        );
        assert_eq!(std::fs::read(&path).unwrap(), b"o!");
        grid.save_with(&path, &following).unwrap();
        assert_reported();

        assert_eq!(
            backend.open_with(&path, &cancelling).unwrap_err().kind(),
            ErrorKind::Cancelled
        );
        let missing = backend.open_with(folder.path().join("none.rle"), &cancelling);
        assert_eq!(missing.unwrap_err().kind(), ErrorKind::Input);
        assert!(live(&mut backend.open_with(&path, &following).unwrap()) == live(&mut grid));
        assert_reported();
    }
}

#[test]
fn a_cancelled_step_leaves_a_whole_generation() {
    let mut grid = backend(Engine::Gpu).open_text("bo$2bo$3o!").unwrap();
    let cancelling = Progress::new(|_| ControlFlow::Break(()));
    let stepped = grid.step_with(1 << 50, &cancelling);
    let sampled = grid.series_with(1 << 50, 1 << 45, &cancelling).map(drop);
    assert_eq!(
        [stepped, sampled].map(|result| result.unwrap_err().kind()),
        [ErrorKind::Cancelled; 2]
    );
    grid.step_with(4 - grid.generation() % 4, &Progress::default())
        .unwrap();
    let moved = grid.generation() as i64 / 4;
    assert_eq!(grid.bounds().unwrap(), Some(Rect::new(moved, moved, 3, 3)));
    assert_eq!(grid.population().unwrap(), 5);
}

#[test]
fn a_run_is_resumed_from_its_checkpoint_and_from_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.dihedra");
    let begin = |seed| {
        let request = Request {
            seed,
            ..Request::default()
        };
        let mut start = request.resolve("32".parse()?)?;
        let (checkpoint, resumed) =
            Checkpoint::open(&path, Duration::ZERO, &request, &mut start, |_| Ok(()))?;
        let grid = backend(Engine::Reference).load(&mut resumed.unwrap_or(start))?;
        Run::new(grid, None, Some(checkpoint))
    };
    let mut run = begin(Some(7)).unwrap();
    run.go_to(30, drop).unwrap();
    run.save_checkpoint().unwrap();
    drop(run);
    let refusal = begin(Some(8)).map(drop).unwrap_err();
    assert!(refusal.to_string().contains("another run"), "{refusal}");

    let (mut resumed, mut done) = (begin(None).unwrap(), 0);
    let note = |event| {
        if let Event::Stepped(generations) = event {
            done = generations
        }
    };
    resumed.go_to(50, note).unwrap();
    assert_eq!((resumed.generations(), done), (20, 20));
    let mut whole = backend(Engine::Reference)
        .grid(Rule::LIFE, Space::Torus(32, 32))
        .unwrap();
    whole.fill(32, 32, 7, 0.5).unwrap();
    whole.step(50).unwrap();
    assert_eq!(live(&mut resumed.grid), live(&mut whole));
}
