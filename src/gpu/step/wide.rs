//! Fills in the kernels in `step/wide`, for Larger than Life.

use std::collections::BTreeSet;

use dihedra_core::engine::NARROWEST_PIECE;
use dihedra_core::rule::{Lattice, NeighbourRun, Rule, WideRule};

use super::GateSet;
use super::gates::Gates;
use super::weighted::{self, Weights};
use crate::gpu::shader::Shader;
use crate::gpu::tile::TILE;

/// Each sliding run is written into the kernel, so there can be only a few.
const MOST_SLIDING_RUNS: usize = 8;

/// A card gets up to this many runs written out, which is a circle of range 16. More would compile too slowly.
const MOST_WRITTEN_RUNS: usize = 33;

/// Lavapipe silently ends a lane's loops after 65,535 turns in all.
const LANE_TURNS: u32 = 60_000;

/// Whether every cell counts the same runs, and each cell in them as one.
fn is_uniform(rule: &WideRule) -> bool {
    !rule.definition.is_weighted() && rule.definition.lattice() != Lattice::Triangles
}

/// What turns a cell's neighbourhood into that of the cell below: runs to add, and (`true`) to take away.
fn sliding_runs(rule: &WideRule) -> Option<Vec<(NeighbourRun, bool)>> {
    let runs = is_uniform(rule).then_some(&rule.definition.runs)?;
    let own: BTreeSet<_> = runs.iter().copied().collect();
    let above: BTreeSet<_> = runs
        .iter()
        .map(|&run| NeighbourRun {
            dy: run.dy - 1,
            ..run
        })
        .collect();
    let differing: Vec<_> = own
        .symmetric_difference(&above)
        .map(|run| (*run, above.contains(run)))
        .collect();
    (differing.len() <= MOST_SLIDING_RUNS.min(runs.len() - 1)).then_some(differing)
}

/// Whether a row costs less after the one above it. If not, a lane gains nothing from walking down many.
pub fn slides(rule: &WideRule) -> bool {
    sliding_runs(rule).is_some()
}

pub fn most_strip_rows(rule: &WideRule) -> u32 {
    match weighted::suits(rule) {
        _ if slides(rule) => 256,
        true => (LANE_TURNS / weighted::turns_a_row(rule)).clamp(1, 8),
        false => 8 >> u32::from(!is_uniform(rule)),
    }
}

/// Whether a lane can fetch all the rows of a neighbourhood at once, and not one after another.
pub fn can_write_out_runs(rule: &WideRule, gate_set: GateSet) -> bool {
    rule.definition.runs.len() <= MOST_WRITTEN_RUNS && gate_set != GateSet::Cpu
}

/// The most generations in a pass of `step/wide/block.wgsl`, if that can run the rule.
pub fn deepest_block(rule: &WideRule) -> Option<u32> {
    let definition = &rule.definition;
    let depth = NARROWEST_PIECE as u32 / definition.range;
    (is_uniform(rule) && definition.states == 2 && definition.runs.len() <= MOST_WRITTEN_RUNS && depth >= 2)
        .then_some(depth)
}

/// The body of `lives_next`, and its number of gates. The kernel's counts go from 0 to `highest`, and 0 stands for `least_sum`.
fn circuit(rule: &WideRule, count_bits: u32, highest: usize, least_sum: i64) -> (String, usize) {
    let definition = &rule.definition;
    let both_states = definition.uniform_sum(0) + definition.uniform_sum(1);
    let mut gates = Gates::new();
    let count = gates.inputs("count", count_bits);
    let [alive, odd] = ["alive", "odd"].map(|name| gates.input(name));
    let [even_background, odd_background] = Rule::Wide(rule.clone()).backgrounds().map(|state| state == 1);
    let mut generation = |is_inverted: bool, is_next_inverted: bool| {
        let [if_one, if_zero] = [true, false].map(|is_one| {
            let answer = |count: usize| {
                // A count that cannot occur is given its neighbour's answer, which takes the fewest gates.
                let own = usize::from(is_one);
                let count = if definition.is_weighted() {
                    count
                } else {
                    count.clamp(own, highest - 1 + own)
                };
                let stored = least_sum + count as i64;
                let sum = if is_inverted { both_states - stored } else { stored };
                definition.lives_next(is_one != is_inverted, sum) != is_next_inverted
            };
            gates.look_up(&count, &(0..=highest).map(answer).collect::<Vec<_>>())
        });
        gates.select(alive, if_one, if_zero)
    };
    let from_even = generation(even_background, odd_background);
    let from_odd = match even_background == odd_background {
        true => from_even,
        false => generation(odd_background, even_background),
    };
    let output = gates.select(odd, from_odd, from_even);
    gates.wgsl(&[output], "u32")
}

/// `shader` has the board's layout already. Also returns the gates that a word takes, and the shader's `rule_data`.
pub fn filled_in(shader: Shader, rule: &WideRule, gate_set: GateSet) -> (Shader, usize, Option<Vec<u32>>) {
    let definition = &rule.definition;
    let runs = &definition.runs;
    // A run's change from cell to cell reads one cell beyond its left end.
    let reach = u64::from(definition.range) + 1;
    let texels_around = reach.div_ceil(TILE.width);
    // The first and the last tile of a bounded grid can be narrow or low, so more tiles may be in range.
    let may_cross_a_tile = reach > NARROWEST_PIECE as u64;
    let tiles_beside = texels_around + u64::from(may_cross_a_tile && shader.is("RAGGED"));
    let missing_rows = match may_cross_a_tile && !shader.is("PLANE") {
        true => 2 * (TILE.height - NARROWEST_PIECE as u64),
        false => 0,
    };
    let is_far = shader.is("PLANE") && texels_around > 1;

    let weights = weighted::suits(rule).then(|| Weights::of(rule));
    let (highest, least_sum) = weights
        .as_ref()
        .map_or((definition.neighbours as usize + 1, 0), |weights| {
            (weights.highest_count, weights.least_sum)
        });
    let count_bits = highest.max(1).ilog2() + 1;
    let (lives_next, rule_gates) = circuit(rule, count_bits, highest, least_sum);
    let (planes, is_triangular) = (
        Rule::Wide(rule.clone()).planes(),
        definition.lattice() == Lattice::Triangles,
    );
    let shader = shader
        .with("TRIANGLES", is_triangular)
        .with("GENERATIONS", definition.states > 2)
        .with("FAR_ON_PLANE", is_far)
        .with("TEXELS", 2 * texels_around + 1)
        .with("TILES_ACROSS", 2 * tiles_beside + 1)
        .with("TILES_DOWN", 2 * (reach + missing_rows).div_ceil(TILE.height) + 1)
        .with("COUNT_BITS", count_bits)
        .with("LIVES_NEXT", lives_next);
    if let Some(weights) = weights {
        let (shader, gates, data) = weights.filled_in(shader, planes, count_bits);
        return (shader, gates + rule_gates, data);
    }

    let sliding = sliding_runs(rule)
        .filter(|_| !shader.is("ONE_ROW"))
        .unwrap_or_default();
    let run_code = |(run, is_taken_away): &(NeighbourRun, bool)| {
        format!("Run({}, {}, {}, {is_taken_away})", run.dy, run.left, run.right)
    };
    let writes_out_runs = sliding.is_empty() && can_write_out_runs(rule, gate_set);
    let written: Vec<_> = (runs.iter().filter(|_| writes_out_runs))
        .map(|&run| run_code(&(run, false)))
        .collect();
    let is_like_first = |run: &NeighbourRun| (run.left, run.right) == (runs[0].left, runs[0].right);
    let shader = shader
        .with("WRITES_OUT_RUNS", writes_out_runs)
        .with("ALL_RUNS", written.join(", "))
        .with("RUNS_ALIKE", runs.iter().all(is_like_first))
        .with("FIRST_RUN", run_code(&(runs[0], false)))
        .with("CHANGE_BITS", count_bits.min(runs.len().ilog2() + 2))
        .with("RUNS", runs.len())
        .with("SLIDES", !sliding.is_empty())
        .with("SLIDING_RUNS", sliding.len())
        .with(
            "SLIDING",
            sliding.iter().map(run_code).collect::<Vec<_>>().join(", "),
        );

    let runs_per_row = if sliding.is_empty() {
        runs.len() << usize::from(is_triangular)
    } else {
        sliding.len() + 1
    };
    let run_gates = 60 + 20 * (2 * tiles_beside as usize + 1) * usize::from(planes);
    let gates = runs_per_row * run_gates + 15 * count_bits as usize + rule_gates;
    let data = runs
        .iter()
        .flat_map(|run| [run.dy, run.left, run.right])
        .map(i32::cast_unsigned);
    (shader, gates, (!writes_out_runs).then(|| data.collect()))
}
