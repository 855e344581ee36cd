//! Many small tori side by side, each under its own rule, all stepped by one dispatch.

use dihedra_core::blocking::block_on;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Patch, Point, Size};
use dihedra_core::rule::Rule;
use dihedra_core::view::{Palette, WallLayout};

use super::Gpu;
use super::layouts::step::{WALL_GROUP_SIDE, Wall};
use super::lookup::lookup_tables;
use super::recorder::Recorder;
use super::render::UNCOLOURED;
use super::resources::{extent, view_of};
use super::shader::Shader;
use super::waiting::Submission;

/// Small tori side by side, each under its own rule.
pub struct RuleWall {
    gpu: Gpu,
    layout: WallLayout,
    states: u32,
    pipeline: wgpu::ComputePipeline,
    tables: wgpu::Buffer,
    /// The present generation is in the first.
    textures: [wgpu::Texture; 2],
    palette: Palette,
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
        rules.iter().try_for_each(Self::check_rule)?;
        let size = layout.area().size();
        let size = extent(size.width as u32, size.height as u32);
        let mut wall = Self {
            gpu: gpu.clone(),
            layout,
            states: rules[0].states().into(),
            pipeline: gpu
                .pipeline(Shader::new("wall/step.wgsl").with("GROUP", rules[0].as_group().is_some())),
            tables: gpu.upload("wall's rules", &lookup_tables(rules)),
            textures: [(); 2].map(|()| gpu.storage_texture("wall", UNCOLOURED, size)),
            palette: Palette::for_rule(&rules[0]),
        };
        let mut texels = vec![[0_u32; 2]; (size.width * size.height) as usize];
        for tile in layout.tiles() {
            for at in tile.points() {
                let state = start.get(Point::new(at.x - tile.left, at.y - tile.top));
                texels[(at.y * i64::from(size.width) + at.x) as usize][0] = state.into();
            }
        }
        gpu.write_texture(
            wall.textures[0].as_image_copy(),
            bytemuck::cast_slice(&texels),
            size,
        );
        wall.run(false);
        Ok(wall)
    }

    fn run(&mut self, advances: bool) -> Submission {
        let WallLayout { tile, columns, .. } = self.layout;
        let sides = |size: Size| [size.width as u32, size.height as u32];
        let wall = Wall {
            tile: sides(tile),
            pitch: sides(self.layout.pitch()),
            columns,
            states: self.states,
            advances: advances.into(),
            padding: 0,
        };
        let parameters = self.gpu.upload("wall", &[wall]);
        let palette = self.gpu.upload("palette", &self.palette.rgba());
        let views = self.textures.each_ref().map(|texture| view_of("wall", texture));
        let mut resources = [&parameters, &self.tables, &palette]
            .map(wgpu::Buffer::as_entire_binding)
            .to_vec();
        resources.extend(views.iter().map(wgpu::BindingResource::TextureView));
        let bindings = self.gpu.bind("step a wall", &self.pipeline, &resources);
        let groups =
            [self.textures[0].width(), self.textures[0].height()].map(|side| side.div_ceil(WALL_GROUP_SIDE));
        let mut recorder = Recorder::new(&self.gpu, "step a wall");
        recorder.dispatch(&self.pipeline, &bindings, groups);

        self.textures.swap(0, 1);
        recorder.submit()
    }

    /// Makes one generation, and waits for it.
    pub fn step(&mut self) -> Result<()> {
        block_on(self.step_async())
    }

    /// As [`Self::step`], without blocking.
    pub async fn step_async(&mut self) -> Result<()> {
        let submission = self.run(true);
        // Waiting keeps a slow adapter from being given generations faster than it makes them.
        self.gpu.wait_async(Some(&submission), None).await.map(drop)
    }

    /// The cells in these colours, as the look's pass reads them.
    pub(super) fn blocks(&mut self, palette: &Palette) -> wgpu::TextureView {
        if self.palette != *palette {
            self.palette = palette.clone();
            self.run(false);
        }
        view_of("wall", &self.textures[0])
    }

    pub(crate) fn layout(&self) -> WallLayout {
        self.layout
    }

    /// Every texel's state, row by row.
    pub(crate) fn read(&self) -> Result<Vec<u8>> {
        block_on(self.read_async())
    }

    /// As [`Self::read`], without blocking.
    pub(crate) async fn read_async(&self) -> Result<Vec<u8>> {
        let bytes = self
            .gpu
            .read_texture(self.textures[0].as_image_copy(), self.textures[0].size())
            .await?;
        Ok(bytes.into_iter().step_by(8).collect())
    }
}
