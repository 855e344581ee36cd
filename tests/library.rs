//! The public library, which is all that this file imports.

use dihedra::{ErrorKind, Gpu, Grid, Renderer, Rule, Space, View, wgpu};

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
    let (gpu, folder) = (Gpu::open().unwrap(), tempfile::tempdir().unwrap());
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
fn wrong_calls_are_refused() {
    let (gpu, device, _) = own_device();
    let mut grid = Grid::new(&gpu, Rule::D3, Space::Dead(4, 4)).unwrap();
    let target = |format| texture(&device, format, wgpu::TextureUsages::RENDER_ATTACHMENT);
    let (good, mut renderer) = (target(wgpu::TextureFormat::Rgba8Unorm), Renderer::new(&gpu));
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
    }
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
