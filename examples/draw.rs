//! Draws a D3 soup into a texture of the caller's own, and saves it as d3.png:
//! `cargo run --release --example draw`.

use std::error::Error;

use dihedra::{Gpu, Grid, Renderer, Rule, Space, View, wgpu};

/// A multiple of 64, so that rows need no padding when they are copied out.
const SIDE: u32 = 768;

fn main() -> Result<(), Box<dyn Error>> {
    // An application has these already.
    let instance = wgpu::Instance::default();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: SIDE,
            height: SIDE,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });

    let gpu = Gpu::from_wgpu(&adapter, &device, &queue);
    let mut grid = Grid::new(&gpu, Rule::D3, Space::Infinite)?;
    grid.fill(64, 64, 1, 0.2)?;
    grid.step(400)?;
    Renderer::new(&gpu).draw(&mut grid, View::FITTED, &texture)?;

    let mut picture = png::Encoder::new(std::fs::File::create("d3.png")?, SIDE, SIDE);
    picture.set_color(png::ColorType::Rgba);
    picture
        .write_header()?
        .write_image_data(&read_back(&device, &queue, &texture)?)?;
    println!("Drew {} cells in d3.png.", grid.population()?);
    Ok(())
}

fn read_back(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (4 * SIDE * SIDE).into(),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(4 * SIDE),
        ..Default::default()
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout,
        },
        texture.size(),
    );
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(buffer.get_mapped_range(..)?.to_vec())
}
