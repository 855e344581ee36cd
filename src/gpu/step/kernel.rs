//! Builds the strip kernel for one rule on one board.

use super::circuit::{Cases, Circuit, Input};
use super::{Tuning, Variant, cayley_table};
use crate::gpu::Board;
use crate::gpu::shader::Shader;
use crate::grid::{Edges, planes_for};
use crate::rule::{Group, GroupRule, LifeRule, Rule};

/// Gates in a stage of Life, which is the pacer's unit of work.
const LIFE_GATES: f64 = 28.0;

/// A rule's strip kernel, at any depth.
pub struct Kernel {
    shader: Shader,
    pub tuning: Tuning,
    pub strips_a_group: u32,
    /// Lanes that keep the adapter busy.
    pub wanted_strips: u32,
    stage_cost: f64,
    planes: f64,
}

impl Kernel {
    pub fn new(board: &Board, tuning: Tuning) -> Self {
        let (gpu, rule) = (&board.gpu, board.rule());
        let team = if gpu.info().subgroup_min_size >= 16 { 16 } else { 8 };
        let shuffles = tuning.variant == Variant::Shuffle;
        // A workgroup is whole subgroups. On a CPU it is also the unit that threads share out.
        let lanes = if gpu.is_software() { gpu.info().subgroup_max_size.clamp(8, 128) } else { 128 };
        let shader = board
            .shader("step/strip.wgsl")
            .with("STATES", rule.states())
            .with("DEAD", board.space().edges() == Edges::Dead)
            .with("RAGGED", board.map.is_ragged())
            .with("SHUFFLE", shuffles)
            .with("WORDS", if shuffles { 1 } else { 5 })
            .with("TEAM", team)
            .with("LANES", lanes)
            .with("UNROLL", tuning.unroll);
        let (shader, gates) = with_family(shader, rule, tuning.from_table);
        Self {
            shader,
            tuning,
            strips_a_group: if shuffles { lanes / team * (team / 5) } else { lanes },
            wanted_strips: match (gpu.is_software(), shuffles) {
                (true, _) => 16,
                (false, true) => 8_192,
                (false, false) => 32_768,
            },
            stage_cost: gates as f64 / LIFE_GATES,
            planes: rule.planes().into(),
        }
    }

    pub fn at_depth(&self, depth: u32) -> Shader {
        self.shader.clone().with("DEPTH", depth)
    }

    /// The work in one strip; loading and storing a plane costs about three stages of Life.
    pub fn strip_cost(&self, rows: f64, depth: u32) -> f64 {
        (rows + 2.0 * f64::from(depth)) * (f64::from(depth) * self.stage_cost + 3.0 * self.planes)
    }
}

/// Gives a kernel the functions of the rule's family, and says how many gates a word of cells takes.
pub fn with_family(shader: Shader, rule: Rule, from_table: bool) -> (Shader, usize) {
    match rule {
        Rule::LIFE if !from_table => (shader.with("FAMILY", "step/families/conway.wgsl"), 28),
        Rule::Life(rule) => life_like(shader, rule),
        Rule::Group(rule) => group(shader, rule, from_table),
        Rule::Ring(_) => unreachable!("rings have their own engine"),
    }
}

// A case of nine bits is the arrangement of a cell's neighbours, and above it whether the cell is alive.
const ALIVE: u32 = 256;
const ROWS: [[u32; 3]; 3] = [[1, 2, 4], [8, ALIVE, 16], [32, 64, 128]];

fn input(code: impl Into<String>, test: impl Fn(u32) -> bool) -> Input {
    Input { code: code.into(), cases: Cases::matching(test) }
}

/// The cell, and the four bits that `add_rows` gives.
fn sums() -> Vec<Input> {
    let sum = |case: u32, row_bit: u32| -> u32 {
        ROWS.iter().map(|row| (case & row.iter().sum::<u32>()).count_ones() >> row_bit & 1).sum()
    };
    let bit = |(index, name): (u32, &str)| input(name, |case| sum(case, index / 2) >> (index % 2) & 1 == 1);
    let bits = (0..).zip(["sum.x", "sum.y", "sum.z", "sum.w"]).map(bit);
    bits.chain([input("alive", |case| case & ALIVE != 0)]).collect()
}

fn nine_cells() -> Vec<Input> {
    let row = |(name, bits): (&'static str, [u32; 3])| {
        bits.into_iter()
            .zip("xyz".chars())
            .map(move |(bit, part)| input(format!("{name}.{part}"), |case| case & bit != 0))
    };
    ["above", "level", "below"].into_iter().zip(ROWS).flat_map(row).collect()
}

fn life_like(shader: Shader, rule: LifeRule) -> (Shader, usize) {
    const SUMMING_GATES: usize = 25;
    let thrives = Cases::matching(|case| {
        if case & ALIVE == 0 { rule.birth } else { rule.survival }.contains(case as u8)
    });
    let derive = |inputs: Vec<Input>| Circuit::derive(&inputs, &[thrives], Cases::ALL);
    let isotropic = !rule.is_totalistic();
    let circuit = if isotropic {
        // Most isotropic rules are nearly totalistic, and for those the sums are worth their gates.
        let (plain, summed) = (derive(nine_cells()), derive([sums(), nine_cells()].concat()));
        if summed.size() + SUMMING_GATES < plain.size() { summed } else { plain }
    } else {
        derive(sums())
    };
    let shader = shader
        .with("FAMILY", "step/families/life_like.wgsl")
        .with("ISOTROPIC", isotropic)
        .with("GENERATIONS", rule.states > 2)
        .with("THRIVES", circuit.wgsl("u32"));
    (shader, SUMMING_GATES + circuit.size() + 6 * usize::from(planes_for(rule.states) - 1))
}

fn group(shader: Shader, rule: GroupRule, from_table: bool) -> (Shader, usize) {
    let planes = planes_for(rule.group.order().into());
    let counts = |case: u32| if case & ALIVE == 0 { rule.birth } else { rule.survival };
    let thrives = Cases::matching(|case| counts(case).contains((case & !ALIVE).count_ones()));
    let thrives = Circuit::derive(&sums(), &[thrives], Cases::ALL);
    let shader = shader
        .with("FAMILY", "step/families/group.wgsl")
        .with("ONE_PLANE", planes == 1)
        .with("THRIVES", thrives.wgsl("u32"));
    let (shader, product_gates) = if rule.group == Group::Dihedral(3) && !from_table {
        (shader.with("ALGEBRA", "step/families/d3.wgsl"), 8)
    } else {
        let product = product_circuit(rule.group, planes);
        (
            shader.with("ALGEBRA", "step/families/cayley.wgsl").with("PRODUCT", product.wgsl("Word")),
            product.size(),
        )
    };
    (shader, 6 * product_gates + thrives.size() + 15 + 10 * usize::from(planes))
}

/// Here a case is two states of four bits.
fn product_circuit(group: Group, planes: u8) -> Circuit {
    let table = cayley_table(group);
    let product = |case: u32| table.get(case as usize >> 4)?.get(case as usize & 15).copied();
    let factor = |name: &'static str, shift: u8| {
        (0..planes)
            .map(move |plane| input(format!("{name}[{plane}]"), |case| case >> (shift + plane) & 1 == 1))
    };
    let inputs: Vec<Input> = factor("a", 4).chain(factor("b", 0)).collect();
    let output = |plane| Cases::matching(|case| product(case).is_some_and(|state| state >> plane & 1 == 1));
    let outputs: Vec<Cases> = (0..planes).map(output).collect();
    Circuit::derive(&inputs, &outputs, Cases::matching(|case| product(case).is_some()))
}
