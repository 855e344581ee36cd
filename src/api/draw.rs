//! Drawing into the caller's texture.

use std::fmt;

use dihedra_core::blocking::block_on;
use dihedra_core::engine::{Engine, anchor};
use dihedra_core::grid::Point;
use dihedra_core::view::{Camera, Palette, Position};

use crate::gpu::{Board, Target};
use crate::{Error, Grid, Renderer, Result};

const LARGEST_FITTED_CELL: u32 = 32;

/// Which cells a picture shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View(Option<(Point, f64)>);

impl View {
    /// All of a bounded grid, or all the live cells on the plane.
    pub const FITTED: Self = Self(None);

    /// The cell (`x`, `y`) in the middle, at the nearest scale to `pixels_per_cell` that keeps cells crisp: 1, 2,
    /// 3, 4, 6, 8, 12 and so on up to 128, or 1/2, 1/4, 1/8 and so on, where a pixel shows its cells' density.
    pub fn at(x: i64, y: i64, pixels_per_cell: f64) -> Self {
        Self(Some((Point::new(x, y), pixels_per_cell)))
    }
}

fn check_target(texture: &wgpu::Texture) -> Result<()> {
    use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm};
    let problem = if !texture.usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT) {
        "it lacks the usage RENDER_ATTACHMENT".to_owned()
    } else if ![Rgba8Unorm, Bgra8Unorm].contains(&texture.format().remove_srgb_suffix()) {
        format!("its format is {:?}, not 8-bit RGBA or BGRA", texture.format())
    } else if texture.dimension() != wgpu::TextureDimension::D2 || texture.sample_count() != 1 {
        "it is not a 2-D texture with one sample a pixel".to_owned()
    } else {
        return Ok(());
    };
    Err(Error::input(format!("cannot draw into the texture: {problem}")))
}

impl Renderer {
    /// Submits a pass that covers the texture's first layer and level, and does not wait for it. A ring is
    /// drawn one generation a row, if its grid was given a [`Gpu`](crate::Gpu) from the start.
    ///
    /// The texture is on the same device, 2-D, 8-bit RGBA or BGRA (sRGB or not), and a render attachment.
    pub fn draw(&mut self, grid: &mut Grid, view: View, texture: &wgpu::Texture) -> Result<()> {
        block_on(self.draw_async(grid, view, texture))
    }

    /// As [`Self::draw`], without blocking.
    ///
    /// A canvas's texture expires once its page waits for anything. This has nothing to wait for if the cells are on
    /// the GPU, have been stepped since they were edited, and are not on the plane under [`View::FITTED`].
    pub async fn draw_async(&mut self, grid: &mut Grid, view: View, texture: &wgpu::Texture) -> Result<()> {
        check_target(texture)?;
        if grid.backend.gpu().is_some_and(|own| !own.is_same_as(&self.gpu)) {
            return Err(Error::input(
                "the grid and the renderer were made from different Gpu values",
            ));
        }
        // Edits and soups can still be on their way.
        grid.step_async(0).await?;
        let is_on_plane = view == View::FITTED && grid.simulation.space().size().is_none();
        let live = match is_on_plane {
            true => grid.simulation.extent_async().await?,
            false => Default::default(),
        };
        let rule = &grid.simulation.rule().clone();
        // A ring's board is its page of generations.
        let space = grid
            .simulation
            .board()
            .map_or(grid.simulation.space(), Board::space);
        let mut camera =
            Camera::new([texture.width(), texture.height()], anchor(space)).with_lattice(rule.lattice());
        match view.0 {
            Some((centre, scale)) => camera.place(Position::near(centre, scale)?),
            None => camera.fit(space.between_edges(live.grown(2)), LARGEST_FITTED_CELL),
        }
        let view = texture.create_view(&wgpu::TextureViewDescriptor {
            label: Some("dihedra target"),
            dimension: Some(wgpu::TextureViewDimension::D2),
            mip_level_count: Some(1),
            array_layer_count: Some(1),
            ..Default::default()
        });
        let target = Target {
            view: &view,
            format: texture.format(),
        };
        self.draw_any_async(
            &mut grid.simulation.drawing(),
            &camera,
            &Palette::for_rule(rule),
            target,
        )
        .await
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Renderer({})", self.gpu.name())
    }
}
