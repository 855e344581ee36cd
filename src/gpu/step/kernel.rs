//! One step kernel: its shader, the job that plans for it, and what a pass of it costs.

use dihedra_core::grid::{Edges, Join, Space};
use dihedra_core::rule::Rule;

use super::family::{Family, LIFE_GATES};
use super::{RULE_DATA, Tuning, Variant};
use crate::gpu::board::{Plan, Purpose, Resource, SeamMethod, SlabKernel, TALLEST_STACK, Work, with_lattice};
use crate::gpu::shader::Shader;
use crate::gpu::tile::{BAND_ROWS, TILE};
use crate::gpu::{Board, Gpu};

/// What a kernel's shader has to know of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub edges: Edges,
    /// Whether the tiles at the sides are only partly in use.
    pub is_ragged: bool,
    /// Whether the grid's height is a whole number of bands.
    pub has_whole_bands: bool,
    /// How many slabs the kernel can bind, or 0 if the board has only one.
    pub slabs: u32,
    pub seams: Option<SeamMethod>,
}

impl Layout {
    pub fn of(board: &Board) -> Self {
        // Rounded up, so that a growing plane seldom needs a new shader.
        let slabs = match board.pool.slabs.len() as u32 {
            1 => 0,
            slabs => [4, 16, 64]
                .into_iter()
                .find(|&most| slabs <= most)
                .unwrap_or(u32::MAX),
        };
        Self {
            edges: match board.space().edges() {
                // One kernel serves for every shift.
                Edges::Joined(Join::Shifted(pair, _)) => Edges::Joined(Join::Shifted(pair, 1)),
                edges => edges,
            },
            seams: SeamMethod::of(board.space()),
            is_ragged: board.map.is_ragged(),
            has_whole_bands: board
                .space()
                .size_or(TILE)
                .height
                .is_multiple_of(BAND_ROWS.into()),
            slabs: slabs.min(board.gpu.capacity.slabs),
        }
    }
}

#[derive(Clone)]
pub struct StepKernel {
    pub tuning: Tuning,
    pub layout: Layout,
    pub shader: Shader,
    pub compiled: SlabKernel,
    /// The kernel that runs before each pass on a shifted or twisted grid.
    pub seams: Option<(Shader, SlabKernel)>,
    gates: usize,
    planes: u32,
    range: u32,
}

/// What a pass over a whole grid does, from the plan that the GPU made for it.
#[derive(Clone, Copy, Debug)]
pub struct PassFigures {
    /// The lanes that it starts.
    pub lanes: u64,
    /// Of all the words that are computed, the share that ends in the grid.
    pub kept_share: f64,
    /// Loaded and stored for each kept word and generation, with no credit for caches.
    pub bytes_per_word: f64,
}

impl StepKernel {
    pub fn new(gpu: &Gpu, rule: &Rule, layout: Layout, tuning: Tuning) -> Self {
        let shader = match tuning.is_block() {
            true if rule.as_wide().is_some() => Shader::new("step/wide/block.wgsl")
                .with("ROWS", 1)
                .with("ONE_ROW", true),
            true => Shader::new("step/block.wgsl")
                .with("ROWS", tuning.unroll)
                .with(
                    "ROWS_IN_ONE_TILE",
                    layout.has_whole_bands && BAND_ROWS.is_multiple_of(tuning.unroll),
                )
                .with("PHASES", tuning.span + 1)
                .with("OWN_SLOTS", tuning.has_own_slots(gpu, rule))
                .with("SHUFFLE", tuning.variant == Variant::Shuffle)
                .with(
                    "MOST_SUBGROUPS",
                    tuning.lanes.div_ceil(Variant::SMALLEST_SUBGROUP),
                ),
            false if rule.as_wide().is_some() => {
                Shader::new("step/wide/step.wgsl").with("ONE_ROW", tuning.strip_rows == Some(1))
            }
            false => Shader::new("step/strip.wgsl")
                .with("DEPTH", tuning.depth)
                .with("UNROLL", tuning.unroll),
        };
        let [margin_columns, margin_rows] = layout.seams.map_or([0, 0], SeamMethod::margins);
        let shader = with_lattice(shader, layout.edges)
            .with("PLANES", rule.planes())
            .with("DEAD", matches!(layout.edges, Edges::Dead | Edges::Strip(_)))
            .with("SEAMS", layout.seams.is_some())
            .with("MARGIN_COLUMNS", margin_columns)
            .with("MARGIN_ROWS", margin_rows)
            .with("RAGGED", layout.is_ragged)
            .with("SLABS", layout.slabs)
            .with("MANY_SLABS", layout.slabs > 0)
            // Only the strip kernel reads a storage texture on lavapipe, so that tests run the block kernel
            // as a card would. With several slabs it cannot, because one texture would be bound both as
            // storage and as sampled.
            .with(
                "READS_STORAGE",
                gpu.profile.reads_storage_faster && !tuning.is_block() && layout.slabs == 0,
            )
            .with("SPAN", tuning.span)
            .with("READ_TILES", tuning.span + 2)
            .with("OWN_WORDS", 4 * tuning.span)
            .with("HALO", tuning.halo_words())
            .with("WIDE_HALO", tuning.halo_words() == 2)
            .with("WORDS", tuning.words())
            .with("LANES", tuning.lanes);
        let Family {
            shader, gates, data, ..
        } = Family::new(gpu, shader, rule, tuning.gates, tuning.from_table);
        let extra: Vec<_> = data
            .iter()
            .map(|data| (RULE_DATA, gpu.upload("rule data", data)))
            .collect();
        let seams = layout.seams.map(|method| {
            let shader = shader.clone().for_file(method.shader_file());
            let resources = [
                Resource::Job,
                Resource::Front,
                Resource::SeamPlan,
                Resource::SeamCells,
            ];
            let compiled = SlabKernel::new(gpu, shader.clone(), &resources);
            (
                shader,
                SlabKernel {
                    all_fronts: layout.slabs,
                    extra: extra.clone(),
                    ..compiled
                },
            )
        });
        let table_words = data.filter(|_| shader.is("WALK")).map(|data| data.len() as u32);
        let shader = match table_words.and_then(|words| tuning.turns_to_share(words, gpu, rule)) {
            Some(turns) => shader.with("SHARES_TABLE", true).with("TABLE_TURNS", turns),
            None => shader,
        };
        let compiled = SlabKernel {
            extra,
            ..compile(gpu, shader.clone(), tuning, layout)
        };
        Self {
            tuning,
            layout,
            shader,
            compiled,
            seams,
            gates,
            planes: rule.planes().into(),
            range: rule.range().unwrap_or(1),
        }
    }

    /// All the WGSL that a pass runs.
    pub fn source(&self) -> String {
        let seams = self.seams.iter().map(|(shader, _)| shader);
        [&self.shader]
            .into_iter()
            .chain(seams)
            .map(Shader::source)
            .collect()
    }

    /// The same kernel, which also counts its turns and its stores in `tallies`.
    #[cfg(test)]
    pub fn tallying(&self, gpu: &Gpu, tallies: &wgpu::Buffer) -> Self {
        let compiled = compile(
            gpu,
            self.shader.clone().with("TALLIES", true),
            self.tuning,
            self.layout,
        );
        Self {
            compiled: SlabKernel {
                extra: self
                    .compiled
                    .extra
                    .iter()
                    .cloned()
                    .chain([(crate::gpu::layouts::step::TALLIES_BINDING, tallies.clone())])
                    .collect(),
                ..compiled
            },
            ..self.clone()
        }
    }

    /// The job of a round with passes of `depth` generations. A `reach` of 0 steps the whole grid.
    pub fn work(&self, gpu: &Gpu, depth: u32, reach: u32) -> Work {
        let tuning = self.tuning;
        let (stack, lane_rows) = match (tuning.is_block(), reach) {
            (false, _) => (1, tuning.strip_rows.unwrap_or(0)),
            (true, 0) => (TALLEST_STACK, tuning.unroll),
            // A single lane of the planner walks down each stack, so tall stacks would delay a short round.
            (true, _) => (4, tuning.unroll),
        };
        Work {
            reach,
            depth,
            span: tuning.span,
            stack,
            lane_rows,
            wanted_lanes: gpu.profile.wanted_lanes,
            halo_lanes: tuning.halo_lanes(depth * self.range),
            group_lanes: tuning.lanes,
            ..Work::new(Purpose::Stepping)
        }
    }

    /// What a pass costs for each band, in the pacer's units. Loading and storing a plane costs about as much
    /// as three generations of Life.
    pub fn band_cost(&self, depth: u32) -> f64 {
        let walked = self
            .tuning
            .strip_rows
            .filter(|_| !self.tuning.is_block())
            .unwrap_or(256);
        let rows = f64::from(BAND_ROWS) * f64::from(walked + 2 * depth) / f64::from(walked);
        rows * (f64::from(depth) * self.gates as f64 / LIFE_GATES as f64 + 3.0 * f64::from(self.planes))
    }

    /// `plans` are those of a round at the kernel's full depth over all of `space`.
    pub fn figures(&self, plans: &[Plan], depth: u32, space: Space) -> PassFigures {
        let tuning = self.tuning;
        let [mut lanes, mut turns] = [0, 0];
        for plan in plans {
            let listed = plan.classes().map(|class| class.lanes).sum::<u32>();
            let overlap = 2 * tuning.halo_lanes(depth);
            let dispatched = u64::from((listed - overlap).div_ceil(tuning.lanes - overlap) * tuning.lanes);
            lanes += dispatched;
            turns += match tuning.is_block() {
                true => dispatched * u64::from(depth),
                // An idle lane takes as long as its neighbours.
                false => {
                    (strip_turns(plan, depth, tuning.unroll) as f64 * dispatched as f64 / f64::from(listed))
                        as u64
                }
            };
        }
        let stored_words = space.area().size().cells() as f64 / 32.0;
        let loaded_rows = if tuning.is_block() { lanes } else { turns } * u64::from(tuning.unroll);
        let loaded_words = (loaded_rows * u64::from(4 * (tuning.span + 2))) as f64;
        let kept_words = stored_words * f64::from(depth);
        PassFigures {
            lanes,
            kept_share: kept_words / (turns as f64 * f64::from(tuning.words_per_turn())),
            bytes_per_word: 4.0 * f64::from(self.planes) * (loaded_words + stored_words) / kept_words,
        }
    }
}

/// The loop turns of all lanes. It shares a strip's rows out among them as `step/strip.wgsl` does.
fn strip_turns(plan: &Plan, depth: u32, unroll: u32) -> u64 {
    let turns_of = |rows: u32, lanes: u32| {
        let share = |lane: u32| (lane + 1) * rows / lanes - lane * rows / lanes;
        (0..lanes)
            .map(|lane| u64::from((share(lane) + 2 * depth).div_ceil(unroll)))
            .sum::<u64>()
    };
    plan.classes()
        .map(|class| u64::from(class.strips) * turns_of(class.rows, class.lanes / class.strips))
        .sum()
}

fn compile(gpu: &Gpu, shader: Shader, tuning: Tuning, layout: Layout) -> SlabKernel {
    let mut resources = vec![
        Resource::Job,
        Resource::Records,
        Resource::Plan,
        Resource::Front,
        Resource::Written,
    ];
    resources.extend((tuning.variant == Variant::Shuffle).then_some(Resource::Counters));
    resources.extend(layout.seams.map(|_| Resource::SeamCells));
    resources.extend(shader.is("FAR_ON_PLANE").then_some(Resource::Table));
    SlabKernel {
        all_fronts: layout.slabs,
        ..SlabKernel::new(gpu, shader, &resources)
    }
}
