//! One cell a texel, with groups multiplied by Cayley-table look-up: the benchmark's baseline.

use dihedra_core::blocking::BoxFuture;
use dihedra_core::engine::{BlockCounts, Engine, PIECE, PopulationAt};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Patch, Rect, Soup, Space};
use dihedra_core::rule::{FoldOrder, Rule};
use web_time::Instant;
use wgpu::BindingResource::TextureView;

use super::Gpu;
use super::layouts::step::NAIVE_GROUP_SIDE;
use super::lookup::lookup_tables;
use super::pacer::Pacer;
use super::readback::Readback;
use super::resources::{extent, texels_at, view_of};
use super::shader::Shader;
use super::soup::{for_soup, soup_buffer};
use super::waiting::is_past;

pub struct NaiveEngine {
    gpu: Gpu,
    rule: Rule,
    space: Space,
    textures: [wgpu::Texture; 2],
    pipeline: wgpu::ComputePipeline,
    /// One for each texture that can be the one that is read.
    bindings: [wgpu::BindGroup; 2],
    front: usize,
    pacer: Pacer<Readback>,
    generation: u64,
    last_count: PopulationAt,
}

impl NaiveEngine {
    pub async fn new(gpu: &Gpu, rule: &Rule, space: Space) -> Result<Self> {
        let longest = u64::from(gpu.device.limits().max_texture_dimension_2d.min(16_384));
        let size = space
            .size()
            .filter(|size| size.width.max(size.height) <= longest && !rule.is_ring());
        let refusal = format!("the naive kernel runs 2-D rules on bounded grids up to {longest} a side");
        let size = size.ok_or_else(|| Error::input(refusal))?;
        if rule.as_life().is_none()
            && rule
                .as_group()
                .is_none_or(|rule| rule.fold != FoldOrder::STANDARD)
            || rule.is_relative()
            || matches!(space, Space::Joined(..))
        {
            return Err(Error::input(format!(
                "the naive kernel does not run {rule} on a {space}"
            )));
        }
        let texture = |()| {
            gpu.storage_texture(
                "naive cells",
                wgpu::TextureFormat::R32Uint,
                extent(size.width as u32, size.height as u32),
            )
        };
        let textures = gpu
            .allocate_within_budget(8 * size.cells() as u64, || [(); 2].map(texture))
            .await;
        let textures =
            textures.ok_or_else(|| Error::input(format!("the naive kernel has no memory for a {space}")))?;

        let is_dead = !space.edges().wraps();
        let shader = Shader::new("step/naive.wgsl")
            .with("READS_STORAGE", gpu.profile.reads_storage_faster)
            .with("STATES", rule.states())
            .with("GROUP", rule.as_group().is_some())
            .with("DEAD", is_dead);
        let pipeline = gpu.pipeline(shader);
        let tables = gpu.upload("naive rule tables", &lookup_tables(rule));
        let views = textures.each_ref().map(|texture| view_of("naive cells", texture));
        let bindings = [0, 1].map(|read| {
            let resources = [
                TextureView(&views[read]),
                TextureView(&views[read ^ 1]),
                tables.as_entire_binding(),
            ];
            gpu.bind("naive kernel", &pipeline, &resources)
        });
        Ok(Self {
            gpu: gpu.clone(),
            rule: rule.clone(),
            space,
            textures,
            pipeline,
            bindings,
            front: 0,
            pacer: Pacer::new(gpu, "naive steps"),
            generation: 0,
            last_count: PopulationAt::default(),
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn texture_bytes(&self) -> u64 {
        8 * self.space.area().size().cells() as u64
    }

    fn groups(&self) -> [u32; 2] {
        [self.textures[0].width(), self.textures[0].height()].map(|side| side.div_ceil(NAIVE_GROUP_SIDE))
    }

    /// The texels of an area inside the grid.
    fn texels(&self, area: Rect) -> (wgpu::TexelCopyTextureInfo<'_>, wgpu::Extent3d) {
        let whole = self.space.area();
        let size = area.size();
        let corner = texels_at(
            &self.textures[self.front],
            (area.left - whole.left) as u32,
            (area.top - whole.top) as u32,
            0,
        );
        (corner, extent(size.width as u32, size.height as u32))
    }

    fn submit(&mut self, target: u64) {
        let mut recorder = self.pacer.recorder();
        while self.generation < target && !recorder.is_full() {
            recorder.dispatch(&self.pipeline, &self.bindings[self.front], self.groups());
            recorder.spent += self.gpu.profile.dispatch_cost + 2.0 * self.space.area().size().cells() as f64;
            self.front ^= 1;
            self.generation += 1;
        }
        let readback = Readback::of_nothing(&mut recorder);
        self.pacer.submit(recorder, readback);
    }

    async fn pieces(&mut self) -> Result<Vec<Patch>> {
        self.read_async(&self.space.area().pieces(PIECE).collect::<Vec<_>>())
            .await
    }
}

impl Engine for NaiveEngine {
    fn rule(&self) -> &Rule {
        &self.rule
    }

    fn space(&self) -> Space {
        self.space
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn set_generation(&mut self, generation: u64) {
        self.generation = generation;
    }

    /// Counting reads every cell back. So it is done only by a call that has nothing to step and no deadline, which
    /// keeps it out of timings.
    fn advance_async(&mut self, target: u64, deadline: Option<Instant>) -> BoxFuture<'_, Result<bool>> {
        Box::pin(async move {
            if self.generation >= target && deadline.is_none() {
                let population = self
                    .pieces()
                    .await?
                    .iter()
                    .map(|piece| u128::from(piece.population()))
                    .sum();
                self.last_count = PopulationAt {
                    generation: self.generation,
                    population,
                };
            }
            let mut has_submitted = false;
            loop {
                if self.generation >= target && self.pacer.is_idle() {
                    return Ok(true);
                }
                if has_submitted && is_past(deadline) {
                    return Ok(false);
                }
                if self.generation < target && self.pacer.has_room() {
                    self.submit(target);
                    has_submitted = true;
                } else if let Some(readback) = self.pacer.wait(deadline).await? {
                    readback.read(|_: &[u32]| ())?;
                } else {
                    return Ok(false);
                }
            }
        })
    }

    fn last_count(&self) -> PopulationAt {
        self.last_count
    }

    fn reset_async<'a>(&'a mut self, soup: Option<&'a Soup>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            let whole = self.space.area();
            let area = soup.map(|soup| soup.area).unwrap_or_default();
            let area = [
                area.left - whole.left,
                area.top - whole.top,
                area.right - whole.left,
                area.bottom - whole.top,
            ];
            let area = self.gpu.upload("soup area", &area.map(|side| side as i32));
            let shader = for_soup(Shader::new("step/naive_fill.wgsl"), soup);
            let soup = soup_buffer(&self.gpu, &self.rule, soup);
            let pipeline = self.gpu.pipeline(shader.with("PLANES", 1));
            let view = view_of("naive cells", &self.textures[self.front]);
            let resources = [
                TextureView(&view),
                soup.as_entire_binding(),
                area.as_entire_binding(),
            ];
            let mut recorder = self.pacer.recorder();
            recorder.dispatch(
                &pipeline,
                &self.gpu.bind("naive kernel", &pipeline, &resources),
                self.groups(),
            );
            recorder.finish().await
        })
    }

    fn write_async<'a>(&'a mut self, patches: &'a [Patch]) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            for patch in patches {
                let Some(area) = patch.area().intersection(self.space.area()) else {
                    continue;
                };
                let states: Vec<u32> = area.points().map(|at| patch.get(at).into()).collect();
                let (corner, size) = self.texels(area);
                self.gpu
                    .write_texture(corner, bytemuck::cast_slice(&states), size);
            }
            self.gpu.check_async().await
        })
    }

    fn read_async<'a>(&'a mut self, areas: &'a [Rect]) -> BoxFuture<'a, Result<Vec<Patch>>> {
        Box::pin(async move {
            let mut patches: Vec<_> = areas
                .iter()
                .map(|&area| Patch::new(area, self.rule.planes()))
                .collect();
            for patch in &mut patches {
                if let Some(area) = patch.area().intersection(self.space.area()) {
                    let (corner, size) = self.texels(area);
                    let texels = self.gpu.read_texture(corner, size).await?;
                    area.points()
                        .zip(texels.chunks(4))
                        .for_each(|(at, texel)| patch.set(at, texel[0]));
                }
            }
            Ok(patches)
        })
    }

    fn bounds_async(&mut self) -> BoxFuture<'_, Result<Option<Rect>>> {
        Box::pin(async move {
            Ok(self
                .pieces()
                .await?
                .iter()
                .filter_map(Patch::bounds)
                .reduce(Rect::union))
        })
    }

    fn counts_async(&mut self, area: Rect, shift: u32) -> BoxFuture<'_, Result<BlockCounts>> {
        Box::pin(async move {
            let mut counts = BlockCounts::new(self.rule(), self.space(), area, shift);
            for piece in counts.cells().pieces(PIECE) {
                counts.add_patch(&self.read_async(&[piece]).await?[0]);
            }
            Ok(counts)
        })
    }

    fn occupied_async(&mut self) -> BoxFuture<'_, Result<Vec<Rect>>> {
        Box::pin(async move {
            Ok(self
                .pieces()
                .await?
                .iter()
                .filter(|patch| !patch.is_dead())
                .map(Patch::area)
                .collect())
        })
    }
}
