//! Fills in `step/wide/weighted.wgsl`, which adds a neighbourhood up cell by cell.

use dihedra_core::rule::{Lattice, WideRule};

use super::gates::Gates;
use crate::gpu::shader::Shader;

/// With more, it is quicker to count triangles by runs, though that takes a count for each way up.
const MOST_TRIANGLES: u32 = 80;

/// Up to this many weights are written into the kernel, so that the compiler drops the gates for their zero bits.
const MOST_WRITTEN_WEIGHTS: usize = 121;

/// A state's value has up to four bits. Each that varies is a layer of cells, with weights of its own.
pub struct Weights {
    /// For each layer, whether each state is in it. State 0 never is.
    layers: Vec<Vec<bool>>,
    /// Layer by layer, and row by row.
    weights: Vec<i32>,
    rows_around: i32,
    columns_around: i32,
    /// What the kernel's count is short of the rule's sum. A negative weight is counted for the cells not in its layer.
    pub least_sum: i64,
    pub highest_count: usize,
}

/// Whether the rule is added up cell by cell, and not by runs.
pub fn suits(rule: &WideRule) -> bool {
    let rule = &rule.definition;
    rule.is_weighted()
        || rule.lattice() == Lattice::Triangles && rule.neighbours <= MOST_TRIANGLES && rule.range <= 50
}

/// The most turns that the kernel's loops make for a row.
pub fn turns_a_row(rule: &WideRule) -> u32 {
    let rule = &rule.definition;
    let value_bits = (0..rule.states).fold(0, |bits, state| bits | rule.value(state as u8) ^ rule.value(0));
    (2 * rule.range + 2).pow(2) * value_bits.count_ones().max(1)
}

impl Weights {
    pub fn of(rule: &WideRule) -> Self {
        let rule = &rule.definition;
        let columns_around = rule.range as i32;
        let rows_around = rule.runs.iter().map(|run| run.dy.abs()).max().unwrap_or(0);
        let width = 2 * columns_around + 1;
        let mut by_place = vec![0; ((2 * rows_around + 1) * width) as usize];
        for run in &rule.runs {
            let middle = (run.dy + rows_around) * width + columns_around;
            by_place[(middle + run.left) as usize..=(middle + run.right) as usize].fill(run.weight);
        }
        let (mut layers, mut weights) = (Vec::new(), Vec::new());
        for bit in 0..4 {
            let differs = |state: u16| (rule.value(state as u8) ^ rule.value(0)) >> bit & 1 == 1;
            let layer: Vec<bool> = (0..rule.states).map(differs).collect();
            if layer.contains(&true) || bit == 3 && layers.is_empty() {
                let factor = if rule.value(0) >> bit & 1 == 1 {
                    -1 << bit
                } else {
                    1 << bit
                };
                weights.extend(by_place.iter().map(|weight| factor * weight));
                layers.push(layer);
            }
        }
        Self {
            least_sum: rule.uniform_sum(0)
                + weights
                    .iter()
                    .map(|&weight| i64::from(weight.min(0)))
                    .sum::<i64>(),
            highest_count: weights.iter().map(|weight| weight.unsigned_abs() as usize).sum(),
            layers,
            weights,
            rows_around,
            columns_around,
        }
    }

    /// Also returns the gates that a word takes, and the shader's `rule_data`.
    pub fn filled_in(self, shader: Shader, planes: u8, count_bits: u32) -> (Shader, usize, Option<Vec<u32>>) {
        let mut gates = Gates::new();
        let bits = gates.inputs("word", planes.into());
        let layers: Vec<_> = self
            .layers
            .iter()
            .map(|layer| gates.look_up(&bits, layer))
            .collect();
        let is_written_out = self.weights.len() <= MOST_WRITTEN_WEIGHTS;
        let written = self.weights.iter().filter(|_| is_written_out).map(i32::to_string);
        let shader = shader
            .with("WEIGHTED", true)
            .with("LAYERS", layers.len())
            .with("LAYERS_OF", gates.wgsl(&layers, "Layers").0)
            .with("ROW_PAIRS", self.rows_around + 1)
            .with("COLUMNS", 2 * self.columns_around + 1)
            .with("WRITES_OUT_WEIGHTS", is_written_out)
            .with("WEIGHTS", written.collect::<Vec<_>>().join(", "));
        let used = self.weights.iter().filter(|&&weight| weight != 0).count();
        let gates_each = if is_written_out { 3 } else { 6 } * count_bits as usize + 8;
        let data = self.weights.iter().map(|weight| weight.cast_unsigned());
        (
            shader,
            used * gates_each + 60,
            (!is_written_out).then(|| data.collect()),
        )
    }
}
