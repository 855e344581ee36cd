// Counts the cells of the listed blocks and, with COMPARE, marks where they differ from the other texture.
// One invocation does one block.
#include board/job.wgsl
#include board/marks.wgsl
#include plan/plan.wgsl
#include common/read.wgsl
#include common/interleave.wgsl
#include common/hues.wgsl

@group(0) @binding(Resource_Front) var cells: Source;
@group(0) @binding(Resource_Earlier) var earlier: Source;
// The live cells of each 32x32 square, by hue: as last counted, and as they are drawn.
@group(0) @binding(Resource_Densities) var<storage, read_write> densities: array<vec4<u32>>;
@group(0) @binding(Resource_DrawnDensities) var<storage, read_write> drawn_densities: array<vec4<u32>>;

#if BY_STATE
// Each block's count of each live state, two states to a word. A half word that is left over is ignored.
@group(0) @binding(Resource_StateCounts) var<storage, read_write> state_counts: array<array<u32, $STATE_PAIRS>>;
#include common/count_state.wgsl
#end

fn population_of(counts: vec4<u32>) -> u32 {
    let by_hue = counts.x + counts.y + counts.z + counts.w;
    return (by_hue & 0xffffu) + (by_hue >> 16u);
}

// Updates a count: `series` is 0 for the population, or else a state. A decrease is added as a wrapped
// negative number.
fn recount(tile: u32, series: u32, before: u32, now: u32) {
    if now != before {
        atomicAdd(&counters.cells[series * BINS + tile % BINS], now - before);
    }
}

// Returns a bit for each group of 16 columns. Each bit of `word` stands for four columns.
fn bit_for_each_nibble(word: u32) -> u32 {
    var bits = (word | (word >> 1u) | (word >> 2u) | (word >> 3u)) & 0x11111111u;
    bits = (bits | (bits >> 3u)) & 0x03030303u;
    bits = (bits | (bits >> 6u)) & 0x000f000fu;
    return (bits | (bits >> 12u)) & 0xffu;
}

// Records that a block has gained its first live cell or lost its last, and updates the number of live tiles.
fn note_liveness(tile: u32, block: u32, is_live: bool) {
    let before = atomicXor(&marks[tile].live_blocks, 1u << block);
    if (before & ~(1u << block)) == 0u {
        atomicAdd(&counters.live_tiles, select(~0u, 1u, is_live));
    }
}

@compute @workgroup_size(WORKGROUP_LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let block = group.x;
    let listed = (job.work.part * plan.survey_groups + group.y) * WORKGROUP_LANES + lane;
    if listed >= plan.blocks[block] {
        return;
    }
    let tile = plan.lists[blocks_start(block) + listed];
    let slot = slot_of(tile);
    var counts = vec4(0u);
    var changed = 0u;
    var changed_columns = 0u;
#if BY_STATE
    var states: array<u32, $STATE_PAIRS>;
#end
    for (var row = block * u32(BLOCK_ROWS); row < (block + 1u) * u32(BLOCK_ROWS); row++) {
        let texels = read_texels(slot, i32(row));
        let hues = hues_of(texels);
        counts += countOneBits(transpose_bytes(hues.first)) + (countOneBits(transpose_bytes(hues.second)) << vec4(16u));
#if BY_STATE
#for pair in STATE_PAIRS
        states[$pair] += count_state(texels, 2u * $pair + 1u) + (count_state(texels, 2u * $pair + 2u) << 16u);
#end
#end
#if COMPARE
        var differing = vec4(0u);
#for plane in PLANES
#if READS_STORAGE
        differing |= texels[$plane] ^ textureLoad(earlier, texel_of(slot, i32(row)), layer_of(slot) + $plane);
#else
        differing |= texels[$plane] ^ textureLoad(earlier, texel_of(slot, i32(row)), layer_of(slot) + $plane, 0);
#end
#end
        let columns = differing.x | differing.y | differing.z | differing.w;
        changed_columns |= columns;
        changed |= u32(columns != 0u) << (row / u32(BAND_ROWS));
#end
    }

    let wanted = atomicAnd(&marks[tile].wanted, ~bands_of_block(block)) & bands_of_block(block);
    atomicAnd(&marks[tile].summarised_blocks, ~(1u << block));
    if job.work.purpose == Purpose_AssumingChange {
        changed = wanted;
        changed_columns = ~0u;
    }
    if changed != 0u {
        atomicOr(&marks[tile].changed, changed);
        atomicOr(&marks[tile].changed_columns[block / 4u], bit_for_each_nibble(changed_columns) << (block % 4u * 8u));
        activate(tile);
    }

    let index = (tile - job.first_tile) * BLOCKS + block;
    let before = population_of(densities[index]);
    let now = population_of(counts);
    densities[index] = counts;
    // A survey in several parts is copied for drawing only when it is complete, so that no frame mixes two
    // generations.
    if job.work.parts == 1u {
        drawn_densities[index] = counts;
    }
    recount(tile, 0u, before, now);
    if (before == 0u) != (now == 0u) {
        note_liveness(tile, block, now != 0u);
    }
#if BY_STATE
    let states_before = state_counts[index];
    state_counts[index] = states;
#for pair in STATE_PAIRS
    recount(tile, 2u * $pair + 1u, states_before[$pair] & 0xffffu, states[$pair] & 0xffffu);
    recount(tile, 2u * $pair + 2u, states_before[$pair] >> 16u, states[$pair] >> 16u);
#end
#end
}
