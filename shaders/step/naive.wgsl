// One cell a texel and one generation a dispatch: the baseline that the strip kernel is measured against.

// As in `common/tile.wgsl`, so that the baseline has no handicap on lavapipe.
#if READS_STORAGE
alias Source = texture_storage_2d<r32uint, read>;
#else
alias Source = texture_2d<u32>;
#end

@group(0) @binding(0) var cells: Source;
@group(0) @binding(1) var written: texture_storage_2d<r32uint, write>;
// Whether a cell is alive next, for the 256 arrangements of a dead cell's neighbours and the 256 of a live
// one's. Then the Cayley table, row by row.
@group(0) @binding(2) var<storage> tables: array<u32>;

fn state_at(at: vec2<i32>) -> u32 {
#if READS_STORAGE
    return textureLoad(cells, at).x;
#else
    return textureLoad(cells, at, 0).x;
#end
}

fn neighbour(at: vec2<i32>, size: vec2<i32>) -> u32 {
    let wrapped = at + select(vec2(0), size, at < vec2(0)) - select(vec2(0), size, at >= size);
    let state = state_at(wrapped);
#if DEAD
    return select(0u, state, all(wrapped == at));
#else
    return state;
#end
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = vec2<i32>(id.xy);
    let size = vec2<i32>(textureDimensions(cells));
    if any(at >= size) {
        return;
    }
    const OFFSETS = array(vec2(-1, -1), vec2(0, -1), vec2(1, -1), vec2(-1, 0), vec2(1, 0), vec2(-1, 1), vec2(0, 1), vec2(1, 1));
    let cell = state_at(at);
    var arrangement = 0u;
    var product = cell;
#for index in 8
    {
        let state = neighbour(at + OFFSETS[$index], size);
#if GROUP
        arrangement |= u32(state != 0u) << $index;
        product = tables[512u + product * $STATES + state];
#else
        arrangement |= u32(state == 1u) << $index;
#end
    }
#end
    let lives_next = tables[min(cell, 1u) * 256u + arrangement];
#if GROUP
    let next = lives_next * select(product, 1u, cell == 0u);
#else
    let next = select((cell + 1u) % $STATES, lives_next, cell == 0u || (cell == 1u && lives_next == 1u));
#end
    textureStore(written, at, vec4(next));
}
