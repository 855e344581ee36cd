// Counts the cells in blocks of 32 rows, and finds where they differ from the other texture.
#include common/tile.wgsl
#include common/read.wgsl
#include common/hues.wgsl

struct Block {
    slot: u32,
    // Eight to a tile, counted through the slab.
    index: u32,
}

struct Report {
    changed_rows: u32,
    // The population, then the first and the last changed column in the two high bytes.
    population_and_columns: u32,
#if BY_STATE
    // The cells of each live state, two states to a word. An odd half at the end means nothing.
    states: array<u32, $STATE_PAIRS>,
#end
}

@group(0) @binding(0) var<storage> blocks: array<Block>;
@group(0) @binding(1) var<storage, read_write> reports: array<Report>;
@group(0) @binding(2) var<storage, read_write> densities: array<vec4<u32>>;
@group(0) @binding(3) var cells: Source;
#if COMPARE
@group(0) @binding(4) var earlier: Source;
#end

#if BY_STATE
fn count_state(texels: Texels, state: u32) -> u32 {
    var matching = vec4(~0u);
#for plane in PLANES
    matching &= select(~texels[$plane], texels[$plane], ((state >> $plane) & 1u) == 1u);
#end
    return dot(countOneBits(matching), vec4(1u));
}
#end

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= arrayLength(&blocks) {
        return;
    }
    let block = blocks[id.x];
    var report: Report;
    var counts = vec4(0u);
    var changed_rows = 0u;
    var changed_columns = vec4(0u);
    for (var line = 0; line < BLOCK_ROWS; line++) {
        let row = i32(block.index % BLOCKS) * BLOCK_ROWS + line;
        let texels = read_texels(block.slot, row);
        counts += tally(hues_of(texels));
#if BY_STATE
#for pair in STATE_PAIRS
        report.states[$pair] += count_state(texels, 2u * $pair + 1u) + (count_state(texels, 2u * $pair + 2u) << 16u);
#end
#end
#if COMPARE
        var changed = vec4(0u);
#for plane in PLANES
        changed |= texels[$plane] ^ textureLoad(earlier, texel_of(block.slot, row), layer_of(block.slot) + $plane);
#end
        changed_columns |= changed;
        changed_rows |= u32(any(changed != vec4(0u))) << u32(line);
#end
    }
    densities[block.index] = counts;

    let starts = vec4(0u, 32u, 64u, 96u);
    let quiet = changed_columns == vec4(0u);
    let firsts = select(starts + firstTrailingBit(changed_columns), vec4(127u), quiet);
    let lasts = select(starts + firstLeadingBit(changed_columns), vec4(0u), quiet);
    let first = min(min(firsts.x, firsts.y), min(firsts.z, firsts.w));
    let last = max(max(lasts.x, lasts.y), max(lasts.z, lasts.w));
    let total = counts.x + counts.y + counts.z + counts.w;
    report.changed_rows = changed_rows;
    report.population_and_columns = ((total & 0xffffu) + (total >> 16u)) | (first << 16u) | (last << 24u);
    reports[id.x] = report;
}
