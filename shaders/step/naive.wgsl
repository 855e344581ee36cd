// One cell a texel and one generation a dispatch: the baseline that the strip kernel is measured against.
#include common/lookup.wgsl

// As in `common/tile.wgsl`, so that the baseline has no handicap on lavapipe.
#if READS_STORAGE
alias Source = texture_storage_2d<r32uint, read>;
#else
alias Source = texture_2d<u32>;
#end

@group(0) @binding(0) var cells: Source;
@group(0) @binding(1) var written: texture_storage_2d<r32uint, write>;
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
    var around: array<u32, 8>;
#for index in 8
    around[$index] = neighbour(at + OFFSETS[$index], size);
#end
    textureStore(written, at, vec4(looked_up(state_at(at), around, $STATES, 0u)));
}
