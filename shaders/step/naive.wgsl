// One cell a texel and one generation a dispatch: the baseline that the strip kernel is measured against.
#include common/lookup.wgsl
#declare step NAIVE_GROUP_SIDE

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

fn neighbour(middle: vec2<i32>, offset: vec2<i32>) -> u32 {
    let at = middle + offset;
    let size = vec2<i32>(textureDimensions(cells));
    let wrapped = at + select(vec2(0), size, at < vec2(0)) - select(vec2(0), size, at >= size);
    let state = state_at(wrapped);
#if DEAD
    return select(0u, state, all(wrapped == at));
#else
    return state;
#end
}

@compute @workgroup_size(NAIVE_GROUP_SIDE, NAIVE_GROUP_SIDE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = vec2<i32>(id.xy);
    if all(id.xy < textureDimensions(cells)) {
        textureStore(written, at, vec4(looked_up(state_at(at), at, $STATES)));
    }
}
