//! A batch's textures and buffers, and the order in which its kernels run on them.

use bytemuck::Zeroable;
use dihedra_core::analysis::crowd_of;
use dihedra_core::rule::Rule;
use wgpu::{BindingResource, BufferUsages, TextureFormat};

use super::layout::{Layout, TEXELS_PER_TILE};
use super::{ROUNDS_PER_CYCLE, SoupPlan, SoupSource};
use crate::gpu::Gpu;
use crate::gpu::layouts::soups::{CLEARS, FILLS, FREE, GROUPS, Lists, Record, SENDS, SPOTS, STEPS, SURVEYS};
use crate::gpu::recorder::Recorder;
use crate::gpu::resources::{extent, view_of};
use crate::gpu::shader::Shader;
use crate::gpu::soup::{for_soup, soup_buffer};
use crate::gpu::step::{Family, GateSet, LIFE_GATES, RULE_DATA, blocks_a_turn_in_search};

/// A rule with at most this many gates has several rows unrolled. A larger one would compile too slowly.
const FEW_GATES: usize = 40;

/// With more gates than this, the pipeline's stages are a loop too.
const MANY_GATES: usize = 200;

/// The pacer's units for one tile's round of Life.
const LIFE_STEP_COST: f64 = 256.0;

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
            let across = layout.tiles_per_row.min(layout.tiles as u32) * TEXELS_PER_TILE * planes as u32;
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

struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    lanes: Lanes,
}

pub struct Kernels {
    /// Two rounds, which read the even side and then the odd one.
    rounds: Vec<Dispatch>,
    look: Vec<Dispatch>,
    learn: Dispatch,
    launches: wgpu::Buffer,
    /// In the pacer's units.
    dispatch_cost: f64,
    step_cost: f64,
}

/// Fills in `soup_batch/walk.wgsl`. The survey is run seldom, so it gets the form that compiles soonest.
fn walking(family: &Family, gate_set: GateSet, is_survey: bool) -> Shader {
    let loops_over_stages = family.gates > if is_survey { FEW_GATES } else { MANY_GATES };
    let pairs = match gate_set {
        _ if is_survey || family.gates > FEW_GATES => 1,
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

        let shader = |file| {
            Shader::new(file)
                .with("PLANES", layout.planes)
                .with("READS_STORAGE", gpu.profile.reads_storage_faster)
                .with("TILES_PER_ROW", layout.tiles_per_row)
                .with("DIRECTORY_SIDE", layout.directory_side)
                .with("RECORD_WORDS", size_of::<Record>() / 4)
        };
        let launching = |file| shader(file).with("LAUNCHES", true);
        let mut family = Family::new(gpu, shader("soup_batch/step.wgsl"), rule, plan.gate_set, false);
        family.shader = family.shader.with("BLOCKS_A_TURN", blocks_a_turn_in_search(rule));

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
        let dispatch = |shader: Shader, lanes: Lanes, bound: &[&Option<(u32, BindingResource)>]| {
            let pipeline = gpu.pipeline(shader);
            let bound = bound.iter().filter_map(|&bound| bound.clone());
            Dispatch {
                bindings: gpu.bind_numbered("soup batch", &pipeline, bound),
                pipeline,
                lanes,
            }
        };
        let (each_soup, each_tile) = (Fixed(layout.slots()), Fixed(layout.tiles));
        let (even, odd, envelopes) = (0, 1, 2);

        let (step, grow) = (
            walking(&family, plan.gate_set, false),
            launching("soup_batch/grow.wgsl"),
        );
        #[rustfmt::skip]
        let round = |from: usize| [
            dispatch(step.clone(), Listed(STEPS + from as u32), &[&soups, &tiles, &lists, &side(from), &read(from), &written(1 - from), &rule_data]),
            dispatch(grow.clone(), each_soup, &[&soups, &tiles, &lists, &launches, &input, &output, &side(from)]),
        ];
        let rounds = [even, odd].into_iter().flat_map(round).collect();
        let sort = launching("soup_batch/sort.wgsl");
        let survey = walking(&family, plan.gate_set, true)
            .for_file("soup_batch/survey.wgsl")
            .with("CROWD", crowd_of(rule));
        #[rustfmt::skip]
        let look = vec![
            dispatch(launching("soup_batch/watch.wgsl"), each_soup, &[&soups, &lists, &launches, &shapes, &groups]),
            dispatch(sort.clone(), each_tile, &[&soups, &tiles, &lists, &launches]),
            dispatch(grow.with("IN_LOOK", true), each_soup, &[&soups, &tiles, &lists, &launches, &side(odd)]),
            dispatch(shader("soup_batch/spot.wgsl"), Listed(SPOTS), &[&soups, &tiles, &lists, &shapes, &chains, &read(even)]),
            dispatch(shader("soup_batch/lift.wgsl"), each_soup, &[&soups, &tiles, &shapes]),
            dispatch(survey, Listed(SURVEYS), &[&soups, &tiles, &lists, &groups, &read(even), &written(odd), &third(envelopes), &rule_data]),
            dispatch(launching("soup_batch/launch_groups.wgsl"), Fixed(1), &[&lists, &launches, &groups]),
            dispatch(shader("soup_batch/look_up.wgsl"), Listed(GROUPS), &[&soups, &tiles, &lists, &groups, &shapes, &chains, &read(odd), &third(envelopes)]),
            dispatch(shader("soup_batch/meet.wgsl"), Listed(GROUPS), &[&soups, &lists, &groups, &shapes]),
            dispatch(shader("soup_batch/judge.wgsl"), each_soup, &[&soups, &input, &output]),
            dispatch(shader("soup_batch/count.wgsl"), Listed(GROUPS), &[&soups, &lists, &groups, &counts]),
            dispatch(sort.with("IS_JUDGED", true), each_tile, &[&soups, &tiles, &lists, &launches]),
            dispatch(shader("soup_batch/send.wgsl"), Listed(SENDS), &[&soups, &tiles, &lists, &output, &read(even), &third(odd)]),
            dispatch(launching("soup_batch/start.wgsl"), each_soup, &[&soups, &tiles, &lists, &launches, &input, &output]),
            dispatch(filling(shader("soup_batch/fill.wgsl"), plan), Listed(FILLS), &[&soups, &tiles, &lists, &input, &pattern, &written(even)]),
            dispatch(shader("soup_batch/clear.wgsl"), Listed(CLEARS), &[&tiles, &lists, &written(even), &third(odd)]),
        ];
        Self {
            rounds,
            look,
            learn: dispatch(
                shader("soup_batch/learn.wgsl"),
                Fixed(0),
                &[&input, &shapes, &chains],
            ),
            launches: buffers.launches.clone(),
            dispatch_cost: gpu.profile.dispatch_cost,
            step_cost: LIFE_STEP_COST * family.gates as f64 / LIFE_GATES as f64,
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

    fn dispatches(&self) -> impl Iterator<Item = &Dispatch> {
        let rounds = std::iter::repeat_n(&self.rounds, ROUNDS_PER_CYCLE as usize / 2);
        rounds.flatten().chain(&self.look)
    }

    /// In the pacer's units, for a cycle that steps so many tiles.
    pub fn cycle_cost(&self, steps: f64) -> f64 {
        self.dispatches().count() as f64 * self.dispatch_cost + steps * self.step_cost
    }

    pub fn record_cycle(&self, recorder: &mut Recorder) {
        self.dispatches()
            .for_each(|dispatch| self.record(dispatch, dispatch.lanes, recorder));
    }

    pub fn record_learning(&self, shapes: u64, recorder: &mut Recorder) {
        self.record(&self.learn, Lanes::Fixed(shapes), recorder);
    }
}
