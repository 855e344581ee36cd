//! A batch of small tori, each under its own rule, laid out side by side to be drawn.

use dihedra_core::blocking::block_on;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Patch, Space};
use dihedra_core::rule::Rule;
use dihedra_core::view::{Palette, WallLayout};

use super::Gpu;
use super::batch::{Filling, GpuBoards, unreported};
use super::render::UNCOLOURED;
use super::resources::{extent, view_of};

/// Small tori side by side, each under its own rule.
pub struct RuleWall {
    gpu: Gpu,
    layout: WallLayout,
    boards: GpuBoards,
    /// The present generation, torus by torus.
    cells: Vec<u8>,
    texture: wgpu::Texture,
}

impl RuleWall {
    /// Refuses a rule that a wall cannot run.
    pub fn check_rule(rule: &Rule) -> Result<()> {
        let is_plain = rule.as_life().is_some() || rule.as_group().is_some();
        match rule.birth_and_survival() {
            Some([birth, _]) if is_plain && !birth.contains(0) => Ok(()),
            _ => Err(Error::input(format!(
                "a wall takes Life-like, Generations and group rules on the eight neighbours, without B0; {rule} is not one"
            ))),
        }
    }

    /// `rules` has one for each torus, and they differ only in births and survivals. Every torus starts with the
    /// cells of `start`, which has its corner at the origin.
    pub fn new(gpu: &Gpu, rules: &[Rule], layout: WallLayout, start: &Patch) -> Result<Self> {
        block_on(Self::new_async(gpu, rules, layout, start))
    }

    /// As [`Self::new`], without blocking.
    pub async fn new_async(gpu: &Gpu, rules: &[Rule], layout: WallLayout, start: &Patch) -> Result<Self> {
        rules.iter().try_for_each(Self::check_rule)?;
        let rules: Vec<&Rule> = rules.iter().collect();
        let torus: Vec<u8> = start.area().points().map(|at| start.get(at)).collect();
        let cells = torus.repeat(rules.len());
        let mut boards = GpuBoards::new(gpu, &rules, Space::Torus(layout.tile), rules.len(), false).await?;
        boards.fill(Filling::Cells(&cells), &unreported).await?;
        let size = layout.area().size();
        Ok(Self {
            gpu: gpu.clone(),
            layout,
            boards,
            cells,
            texture: gpu.storage_texture("wall", UNCOLOURED, extent(size.width as u32, size.height as u32)),
        })
    }

    /// Makes one generation, and waits for it.
    pub fn step(&mut self) -> Result<()> {
        block_on(self.step_async())
    }

    /// As [`Self::step`], without blocking.
    pub async fn step_async(&mut self) -> Result<()> {
        self.boards.step(1, &unreported).await?;
        self.boards.read(0, &mut self.cells, &unreported).await
    }

    /// The whole wall row by row, as the look's pass reads it: a state and its colour, or zeros between the tori.
    pub(crate) fn texels(&self, palette: &Palette) -> Vec<[u32; 2]> {
        let colours = palette.rgba();
        let size = self.layout.area().size();
        let mut texels = vec![[0; 2]; size.cells() as usize];
        let mut rows = self.cells.chunks(self.layout.tile.width as usize);
        for tile in self.layout.tiles() {
            for (y, row) in (tile.top..tile.bottom).zip(&mut rows) {
                let place = &mut texels[(y * size.width as i64 + tile.left) as usize..];
                for (texel, &state) in place.iter_mut().zip(row) {
                    *texel = [state.into(), u32::from_le_bytes(colours[usize::from(state)])];
                }
            }
        }
        texels
    }

    /// A texture of [`Self::texels`].
    pub(super) fn blocks(&mut self, palette: &Palette) -> wgpu::TextureView {
        let texels = self.texels(palette);
        (self.gpu).write_texture(
            self.texture.as_image_copy(),
            bytemuck::cast_slice(&texels),
            self.texture.size(),
        );
        view_of("wall", &self.texture)
    }

    pub(crate) fn layout(&self) -> WallLayout {
        self.layout
    }
}
