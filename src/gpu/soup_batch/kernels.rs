//! A batch's textures and buffers, and the order in which its kernels run on them.

use bytemuck::Zeroable;
use dihedra_core::analysis::{crowd_of, explosion};
use dihedra_core::rule::Rule;
use wgpu::{BindingResource, BufferUsages, TextureFormat};

use super::layout::{Layout, TEXELS_PER_TILE, TILE_TEXELS};
use super::{FIRST_BLIND_CHECK, ROUNDS_PER_CYCLE, SoupPlan, SoupSource};
use crate::gpu::Gpu;
use crate::gpu::layouts::soups::{
    CLEARS, FILLS, FLOODS, FREE, GROUPS, Lists, Record, SENDS, SPOTS, STEPS, SURVEYS,
};
use crate::gpu::profile::Compiler;
use crate::gpu::recorder::Recorder;
use crate::gpu::resources::{extent, view_of};
use crate::gpu::shader::Shader;
use crate::gpu::soup::{for_soup, soup_buffer};
use crate::gpu::step::{Family, GateSet, LIFE_GATES, RULE_DATA, blocks_a_turn_in_search};

/// A rule with at most this many gates has several rows unrolled. A larger one would compile too slowly.
const FEW_GATES: usize = 40;

/// With more gates than this, the pipeline's stages are a loop too.
const MANY_GATES: usize = 200;

/// So many soups pay for the seconds that lavapipe takes over a long kernel.
const MANY_SOUPS: u64 = 5000;

/// The pacer's units for one tile's round of Life.
const LIFE_STEP_COST: f64 = 256.0;

/// A pass of Larger than Life steps this share of the words that a round of Life does.
const WIDE_PASS_SHARE: f64 = 1.0 / 6.0;

pub struct Buffers {
    /// The tiles' even and odd sides, and their envelopes.
    textures: [wgpu::TextureView; 3],
    soups: wgpu::Buffer,
    tiles: wgpu::Buffer,
    lists: wgpu::Buffer,
    launches: wgpu::Buffer,
    groups: wgpu::Buffer,
    chains: wgpu::Buffer,
    pub shapes: wgpu::Buffer,
    pub counts: wgpu::Buffer,
    pub input: wgpu::Buffer,
    pub output: wgpu::Buffer,
}

impl Buffers {
    pub fn new(gpu: &Gpu, layout: &Layout) -> Self {
        let texture = |(label, planes): (&str, u64)| {
            let across = layout.tiles_per_row.min(layout.tiles as u32) * TILE_TEXELS[0] * planes as u32;
            let size = extent(across, layout.texture_rows());
            view_of(
                label,
                &gpu.storage_texture(label, TextureFormat::Rgba32Uint, size),
            )
        };
        let launching = BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_DST;
        Self {
            textures: [
                ("soups' even side", layout.planes),
                ("soups' odd side", layout.planes),
                ("soups' envelopes", 1),
            ]
            .map(texture),
            soups: gpu.work_buffer("soups", layout.soups_bytes()),
            tiles: gpu.work_buffer("soups' tiles", layout.tiles_bytes()),
            lists: gpu.work_buffer("soups' lists", layout.lists_bytes()),
            launches: gpu.buffer("soups' launches", 16 * u64::from(GROUPS + 1), launching),
            groups: gpu.work_buffer("soups' groups", layout.groups_bytes()),
            chains: gpu.work_buffer("chains of shapes", 4 * layout.shapes),
            shapes: gpu.work_buffer("known shapes", layout.shapes_bytes()),
            counts: gpu.work_buffer("counts of shapes", 4 * layout.shapes),
            input: gpu.work_buffer("soups' input", layout.input_bytes()),
            output: gpu.work_buffer(
                "soups' output",
                layout.records_offset() + 4 * layout.record_words(),
            ),
        }
    }

    /// Makes every tile but tile 0 free, with the first ones on top.
    pub fn free_all_tiles(&self, gpu: &Gpu, layout: &Layout) {
        let free: Vec<u32> = (1..layout.tiles as u32).rev().collect();
        let mut lists = Lists::zeroed();
        lists.lengths[FREE as usize] = free.len() as u32;
        gpu.write_buffer(&self.lists, 0, bytemuck::bytes_of(&lists));
        let offset = size_of::<Lists>() as u64 + 4 * layout.tiles * u64::from(FREE);
        gpu.write_buffer(&self.lists, offset, bytemuck::cast_slice(&free));

        let launch = |list| [0, if list == FILLS { TEXELS_PER_TILE } else { 1 }, 1, 0];
        let launches: Vec<[u32; 4]> = (0..=GROUPS).map(launch).collect();
        gpu.write_buffer(&self.launches, 0, bytemuck::cast_slice(&launches));
    }
}

/// How many lanes a dispatch has.
#[derive(Clone, Copy)]
enum Lanes {
    Fixed(u64),
    /// One for each item of a list.
    Listed(u32),
}

/// A dispatch whose kernel is not compiled yet.
#[derive(Clone)]
struct Planned<'a> {
    shader: Shader,
    bound: Vec<(u32, BindingResource<'a>)>,
    lanes: Lanes,
}

impl<'a> Planned<'a> {
    fn new(shader: Shader, lanes: Lanes, bound: &[&Option<(u32, BindingResource<'a>)>]) -> Self {
        let bound = bound.iter().filter_map(|&bound| bound.clone()).collect();
        Self { shader, bound, lanes }
    }

    fn compiled(self, gpu: &Gpu) -> Dispatch {
        let pipeline = gpu.pipeline(self.shader);
        Dispatch {
            bindings: gpu.bind_numbered("soup batch", &pipeline, self.bound.into_iter()),
            pipeline,
            lanes: self.lanes,
        }
    }
}

struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    lanes: Lanes,
}

pub struct Kernels {
    cycle: Vec<Dispatch>,
    learn: Dispatch,
    launches: wgpu::Buffer,
    /// In the pacer's units.
    dispatch_cost: f64,
    step_cost: f64,
}

/// Fills in `soup_batch/walk.wgsl`. The survey is run seldom, so it gets the form that compiles soonest.
fn walking(gpu: &Gpu, family: &Family, plan: &SoupPlan, is_survey: bool) -> Shader {
    let gate_set = plan.gate_set;
    let loops_over_stages = family.gates > if is_survey { FEW_GATES } else { MANY_GATES };
    let pairs = match gate_set {
        _ if is_survey || loops_over_stages => 1,
        // Lavapipe copies all the pipeline's registers in each turn of a loop.
        GateSet::Cpu if gpu.profile.compiler == Compiler::Lavapipe && plan.total >= MANY_SOUPS => 4,
        _ if family.gates > FEW_GATES => 1,
        GateSet::Cpu => 4,
        // Two pairs of rows in a turn let a card skip more of the first rows than four do.
        GateSet::Amd | GateSet::Nvidia => 2,
    };
    (family.shader.clone())
        .with("ENVELOPE", is_survey)
        .with("PAIRS", pairs)
        .with("LOOPS_OVER_ROWS", pairs < 4)
        .with("LOOPS_OVER_STAGES", loops_over_stages)
        .with("STAGES", if loops_over_stages { 1 } else { 8 })
        // A software adapter runs both ways of a branch.
        .with("SKIPS_STAGES", gate_set != GateSet::Cpu)
}

fn filling(shader: Shader, plan: &SoupPlan) -> Shader {
    let shader = for_soup(shader, Some(&plan.pattern));
    match plan.source {
        SoupSource::Seeded => shader,
        SoupSource::Listed(_) => shader.with("GIVEN", true).with("LISTED", true),
        SoupSource::Hashed {
            transposes_square,
            mirrors,
            transposes,
            ..
        } => (shader.with("GIVEN", true).with("HASHED", true))
            .with("TRANSPOSES_SOURCE", transposes_square)
            .with("MIRRORS", mirrors)
            .with("TRANSPOSES", transposes),
    }
}

impl Kernels {
    pub fn new(gpu: &Gpu, rule: &Rule, plan: &SoupPlan, layout: &Layout, buffers: &Buffers) -> Self {
        use Lanes::{Fixed, Listed};

        let is_wide = rule.as_wide().is_some();
        let shader = |file| {
            Shader::new(file)
                .with("PLANES", layout.planes)
                .with("WIDE", is_wide)
                .with("PASSES", layout.passes)
                .with("MARGIN", layout.margin)
                .with("READS_STORAGE", gpu.profile.reads_storage_faster)
                .with("TILES_PER_ROW", layout.tiles_per_row)
                .with("DIRECTORY_SIDE", layout.directory_side)
                .with("RECORD_WORDS", size_of::<Record>() / 4)
        };
        let launching = |file| shader(file).with("LAUNCHES", true);
        let mut family = Family::new(gpu, shader("soup_batch/step.wgsl"), rule, plan.gate_set, false);
        family.shader = (family.shader)
            .with("BLOCKS_A_TURN", blocks_a_turn_in_search(rule))
            .with("RANGE", rule.range().unwrap_or(1))
            .with("ALTERNATES", rule.alternates());

        let rule_data = family.data.as_ref().map(|data| gpu.upload("rule data", data));
        let pattern = soup_buffer(gpu, rule, Some(&plan.pattern));
        let sides = [0_u32, 1].map(|side| gpu.upload("side", &[side]));

        // A buffer has the same number in every kernel that uses it.
        let [
            soups,
            tiles,
            lists,
            launches,
            input,
            output,
            shapes,
            groups,
            pattern,
            chains,
            counts,
        ] = [
            (0, &buffers.soups),
            (1, &buffers.tiles),
            (2, &buffers.lists),
            (3, &buffers.launches),
            (4, &buffers.input),
            (5, &buffers.output),
            (6, &buffers.shapes),
            (7, &buffers.groups),
            (9, &pattern),
            (13, &buffers.chains),
            (14, &buffers.counts),
        ]
        .map(|(number, buffer)| Some((number, buffer.as_entire_binding())));
        let rule_data = rule_data
            .as_ref()
            .map(|data| (RULE_DATA, data.as_entire_binding()));
        let side = |side: usize| Some((8, sides[side].as_entire_binding()));
        let [read, written, third] = [10, 11, 12].map(|number| {
            move |texture: usize| Some((number, BindingResource::TextureView(&buffers.textures[texture])))
        });
        let dispatch = Planned::new;
        let (each_soup, each_tile) = (Fixed(layout.slots()), Fixed(layout.tiles));
        let (even, odd, envelopes) = (0, 1, 2);

        let step = walking(gpu, &family, plan, false);
        let grow = launching("soup_batch/grow.wgsl");
        #[rustfmt::skip]
        let pass = |number: u64| {
            let (from, ends_round) = (number as usize % 2, (number + 1).is_multiple_of(layout.passes));
            [
                dispatch(step.clone(), Listed(STEPS + from as u32), &[&soups, &tiles, &lists, &side(from), &read(from), &written(1 - from), &rule_data]),
                dispatch(grow.clone().with("ENDS_ROUND", ends_round), each_soup, &[&soups, &tiles, &lists, &launches, &input, &output, &side(from)]),
            ]
        };
        let two_rounds: Vec<_> = (0..2 * layout.passes).flat_map(pass).collect();
        let rounds = std::iter::repeat_n(two_rounds, ROUNDS_PER_CYCLE as usize / 2).flatten();

        let watch = launching("soup_batch/watch.wgsl").with("FIRST_BLIND_CHECK", FIRST_BLIND_CHECK);
        let sort = launching("soup_batch/sort.wgsl");
        let survey = (walking(gpu, &family, plan, true).for_file("soup_batch/survey.wgsl"))
            .with("CROWD", crowd_of(rule));
        let flood = shader("soup_batch/flood.wgsl")
            .with("MOST_ISOLATED_CELLS", explosion::MOST_ISOLATED_CELLS)
            .with("BODY_TO_REST", explosion::BODY_TO_REST)
            .with("SPARSEST_BODY", explosion::SPARSEST_BODY);
        // The objects of Larger than Life are too large for the table of shapes, so the host examines its soups.
        let (always, narrow) = (true, !is_wide);
        #[rustfmt::skip]
        let look = [
            (always, dispatch(watch, each_soup, &[&soups, &lists, &launches, &shapes, &groups])),
            (narrow, dispatch(flood, Listed(FLOODS), &[&soups, &tiles, &lists, &input, &read(even), &third(odd), &written(envelopes)])),
            (always, dispatch(sort.clone(), each_tile, &[&soups, &tiles, &lists, &launches])),
            (always, dispatch(grow.clone().with("IN_LOOK", true), each_soup, &[&soups, &tiles, &lists, &launches, &side(odd)])),
            (narrow, dispatch(shader("soup_batch/spot.wgsl"), Listed(SPOTS), &[&soups, &tiles, &lists, &shapes, &chains, &read(even)])),
            (narrow, dispatch(shader("soup_batch/lift.wgsl"), each_soup, &[&soups, &tiles, &shapes])),
            (narrow, dispatch(survey, Listed(SURVEYS), &[&soups, &tiles, &lists, &groups, &read(even), &written(odd), &third(envelopes), &rule_data])),
            (narrow, dispatch(launching("soup_batch/launch_groups.wgsl"), Fixed(1), &[&lists, &launches, &groups])),
            (narrow, dispatch(shader("soup_batch/look_up.wgsl"), Listed(GROUPS), &[&soups, &tiles, &lists, &groups, &shapes, &chains, &read(odd), &third(envelopes)])),
            (narrow, dispatch(shader("soup_batch/meet.wgsl"), Listed(GROUPS), &[&soups, &lists, &groups, &shapes])),
            (always, dispatch(shader("soup_batch/judge.wgsl"), each_soup, &[&soups, &input, &output])),
            (narrow, dispatch(shader("soup_batch/count.wgsl"), Listed(GROUPS), &[&soups, &lists, &groups, &counts])),
            (always, dispatch(sort.with("IS_JUDGED", true), each_tile, &[&soups, &tiles, &lists, &launches])),
            (always, dispatch(shader("soup_batch/send.wgsl"), Listed(SENDS), &[&soups, &tiles, &lists, &output, &read(even), &third(odd), &written(envelopes)])),
            (always, dispatch(launching("soup_batch/start.wgsl"), each_soup, &[&soups, &tiles, &lists, &launches, &input, &output])),
            (always, dispatch(filling(shader("soup_batch/fill.wgsl"), plan), Listed(FILLS), &[&soups, &tiles, &lists, &input, &pattern, &written(even)])),
            (always, dispatch(shader("soup_batch/clear.wgsl"), Listed(CLEARS), &[&tiles, &lists, &written(even), &third(odd)])),
        ];
        let share = if is_wide { WIDE_PASS_SHARE } else { 1.0 };
        let look = (look.into_iter()).filter_map(|(is_run, planned)| is_run.then_some(planned));
        let cycle: Vec<_> = rounds.chain(look).collect();
        let learn = dispatch(
            shader("soup_batch/learn.wgsl"),
            Fixed(0),
            &[&input, &shapes, &chains],
        );
        gpu.compile_side_by_side(cycle.iter().chain([&learn]).map(|planned| &planned.shader));
        Self {
            cycle: cycle.into_iter().map(|planned| planned.compiled(gpu)).collect(),
            learn: learn.compiled(gpu),
            launches: buffers.launches.clone(),
            dispatch_cost: gpu.profile.dispatch_cost,
            step_cost: share * LIFE_STEP_COST * family.gates as f64 / LIFE_GATES as f64,
        }
    }

    fn record(&self, dispatch: &Dispatch, lanes: Lanes, recorder: &mut Recorder) {
        let Dispatch {
            pipeline, bindings, ..
        } = dispatch;
        match lanes {
            Lanes::Fixed(lanes) => recorder.dispatch(pipeline, bindings, [lanes.div_ceil(64) as u32, 1]),
            Lanes::Listed(list) => {
                recorder.dispatch_indirect(pipeline, bindings, &self.launches, 16 * u64::from(list))
            }
        }
    }

    /// In the pacer's units, for a cycle that steps so many tiles.
    pub fn cycle_cost(&self, steps: f64) -> f64 {
        self.cycle.len() as f64 * self.dispatch_cost + steps * self.step_cost
    }

    pub fn record_cycle(&self, recorder: &mut Recorder) {
        (self.cycle.iter()).for_each(|dispatch| self.record(dispatch, dispatch.lanes, recorder));
    }

    pub fn record_learning(&self, shapes: u64, recorder: &mut Recorder) {
        self.record(&self.learn, Lanes::Fixed(shapes), recorder);
    }
}
