// Adds a slab's cells to one sample of a series: their number, by state, and the box around them. One
// invocation does one block, and keeps a summary of it, so that settled blocks are not read again.
//
// A place on the plane takes two words, and an atomic only one. So there, a second dispatch with LOW_WORDS finds
// the low words among the blocks that have the outermost high ones.
//
// Under a rule of more than 16 states, every live block is read for each sample.
#include board/job.wgsl
#include board/lattice.wgsl
#include board/marks.wgsl
#declare board Summary Sample

// The bit of a summary's `extent` that a new buffer lacks.
const KNOWN = 0x80u;

@group(0) @binding(Resource_Summaries) var<storage, read_write> summaries: array<Summary>;
// `job.work.part` says which one is taken. It starts as zeros.
@group(0) @binding(Resource_Samples) var<storage, read_write> samples: array<Sample>;

// The first live column and row, and the last, from the lattice's origin plus 2^63. The first two are inverted,
// so that the outermost of each is the largest.
struct Edges {
    high: vec4<u32>,
    low: vec4<u32>,
}

fn edges_of(tile: u32, extent: u32) -> Edges {
    const SIDE_BITS = vec4(7u, 8u, 7u, 8u);
    const INVERTED = vec4(~0u, ~0u, 0u, 0u);
    let key = whole_key(tile);
    let within = (vec4(extent) >> vec4(0u, 8u, 16u, 24u)) & vec4(0x7fu, 0xffu, 0x7fu, 0xffu);
    let high = (key.ywyw << SIDE_BITS) | (key.xzxz >> (32u - SIDE_BITS));
    return Edges(high ^ vec4(1u << 31u) ^ INVERTED, ((key.xzxz << SIDE_BITS) | within) ^ INVERTED);
}

// Each word is read first, because nearly all blocks lie within the box so far.
fn widen_low_words(edges: Edges) {
#for side in 4
#if PLANE
    let is_outermost_$side = edges.high[$side] == atomicLoad(&samples[job.work.part].high[$side]);
#else
    let is_outermost_$side = true;
#end
    if is_outermost_$side && edges.low[$side] > atomicLoad(&samples[job.work.part].low[$side]) {
        atomicMax(&samples[job.work.part].low[$side], edges.low[$side]);
    }
#end
}

#if LOW_WORDS
@compute @workgroup_size(WORKGROUP_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = id.x * BLOCKS + id.y;
    if id.x < job.slab_tiles && summaries[index].population != 0u {
        widen_low_words(edges_of(job.first_tile + id.x, summaries[index].extent));
    }
}
#else
#include common/read.wgsl
#include common/count_state.wgsl

@group(0) @binding(Resource_Front) var cells: Source;

// The workgroup's share of the sample's counts, and a spare one for a half word that is left over.
var<workgroup> tallies: array<atomic<u32>, $COUNTS + 1>;

#if MANY_STATES
// Takes one turn for each state that occurs among a word's cells.
fn tally_states(texels: Texels, live: vec4<u32>) {
#for word in 4
    for (var left = live[$word]; left != 0u;) {
        let first = firstTrailingBit(left);
        var state = 0u;
        var alike = left;
#for plane in PLANES
        let bit_$plane = (texels[$plane][$word] >> first) & 1u;
        state |= bit_$plane << $plane;
        alike &= texels[$plane][$word] ^ (bit_$plane - 1u);
#end
        atomicAdd(&tallies[state], countOneBits(alike));
        left ^= alike;
    }
#end
}
#end

fn summarise(tile: u32, block: u32) -> Summary {
    let slot = slot_of(tile);
    let first_row = block * u32(BLOCK_ROWS);
    var summary: Summary;
    var ones = vec4(0u);
    var columns = vec4(0u);
    var rows = 0u;
    for (var row = 0u; row < u32(BLOCK_ROWS); row++) {
        let texels = read_texels(slot, i32(first_row + row));
        var live = vec4(0u);
#for plane in PLANES
        live |= texels[$plane];
#end
        ones += countOneBits(live);
        columns |= live;
        rows |= u32((live.x | live.y | live.z | live.w) != 0u) << row;
#if FEW_STATES
#for pair in STATE_PAIRS
        summary.states[$pair] += count_state(texels, 2u * $pair + 1u) + (count_state(texels, 2u * $pair + 2u) << 16u);
#end
#end
#if MANY_STATES
        tally_states(texels, live);
#end
    }
    const WORDS = vec4(0u, 1u, 2u, 3u);
    let is_used = columns != vec4(0u);
    let firsts = select(vec4(127u), 4u * firstTrailingBit(columns) + WORDS, is_used);
    let lasts = select(vec4(0u), 4u * firstLeadingBit(columns) + WORDS, is_used);
    let left = min(min(firsts.x, firsts.y), min(firsts.z, firsts.w));
    let right = max(max(lasts.x, lasts.y), max(lasts.z, lasts.w));
    let down = first_row + vec2(firstTrailingBit(rows), firstLeadingBit(rows));
    summary.population = dot(ones, vec4(1u));
    summary.extent = left | (down.x << 8u) | (right << 16u) | (down.y << 24u);
    return summary;
}

fn present_summary(tile: u32, block: u32) -> Summary {
    let index = (tile - job.first_tile) * BLOCKS + block;
    var summary = summaries[index];
    let is_changing = (atomicLoad(&marks[tile].wanted) & bands_of_block(block)) != 0u;
    let is_kept = (atomicLoad(&marks[tile].summarised_blocks) & (1u << block)) != 0u && (summary.extent & KNOWN) != 0u;
#if MANY_STATES
    // A summary has no room for so many counts, so every live block is read.
    let is_enough = is_kept && summary.population == 0u;
#else
    let is_enough = is_kept;
#end
    if is_changing || !is_enough {
        summary = Summary();
        if is_changing || (atomicLoad(&marks[tile].live_blocks) & (1u << block)) != 0u {
            summary = summarise(tile, block);
        }
        summary.extent |= KNOWN;
        summaries[index] = summary;
        atomicOr(&marks[tile].summarised_blocks, 1u << block);
    }
    return summary;
}

fn add_block(tile: u32, summary: Summary) {
    atomicAdd(&tallies[0], summary.population);
#if FEW_STATES
#for pair in STATE_PAIRS
    atomicAdd(&tallies[2 * $pair + 1], summary.states[$pair] & 0xffffu);
    atomicAdd(&tallies[2 * $pair + 2], summary.states[$pair] >> 16u);
#end
#end
    let edges = edges_of(tile, summary.extent);
#for side in 4
    if edges.high[$side] > atomicLoad(&samples[job.work.part].high[$side]) {
        atomicMax(&samples[job.work.part].high[$side], edges.high[$side]);
    }
#end
#if PLANE
#else
    // All of a bounded grid has the same high words.
    widen_low_words(edges);
#end
}

@compute @workgroup_size(WORKGROUP_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if id.x < job.slab_tiles && atomicLoad(&counters.stalled) == 0u {
        let summary = present_summary(job.first_tile + id.x, id.y);
        if summary.population != 0u {
            add_block(job.first_tile + id.x, summary);
        }
        if id.x + id.y == 0u {
            samples[job.work.part].is_taken = 1u;
        }
    }
    workgroupBarrier();
    for (var count = lane; count < $COUNTS; count += WORKGROUP_LANES) {
        let tally = atomicLoad(&tallies[count]);
        if tally != 0u {
            let before = atomicAdd(&samples[job.work.part].counts[2u * count], tally);
            if before + tally < before {
                atomicAdd(&samples[job.work.part].counts[2u * count + 1u], 1u);
            }
        }
    }
}
#end
