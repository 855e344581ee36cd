// One pixel a cell: each visible tile is a rectangle, whose pixels read the simulation's texture.
#include common/tile.wgsl
#include common/read.wgsl
#include render/frame.wgsl

@group(0) @binding(1) var cells: Source;
#if MANY_STATES
@group(0) @binding(2) var<storage> palette: array<u32>;
#end

struct Tile {
    @builtin(position) position: vec4<f32>,
    // The pixel of the tile's corner, and its slot.
    @location(0) @interpolate(flat) placement: vec3<i32>,
}

@vertex
fn vertex(
    @builtin(vertex_index) vertex: u32,
    @location(0) rectangle: vec4<i32>,
    @location(1) corner: vec2<i32>,
    // From `render/slots.wgsl`.
    @location(2) slot_plus_one: u32,
) -> Tile {
    // Each slab has its own draw call. Tiles of other slabs get an empty rectangle.
    let slot = slot_plus_one - 1u;
    let is_drawn = select(slab_of(slot), frame.first_slab, slot == NO_TILE) == frame.slab;
    return Tile(clip_from_pixels(select(vec4(0), rectangle, is_drawn), vertex), vec3(corner, i32(slot)));
}

@fragment
fn fragment(tile: Tile) -> @location(0) Drawn {
    let cell = vec2<i32>(tile.position.xy) - tile.placement.xy;
    let column = u32(cell.x);
    let slot = u32(tile.placement.z);
    let exists = slot != NO_TILE;
    let texels = read_texels(select(0u, slot, exists), cell.y);
    var state = 0u;
#for plane in PLANES
    {
        let pair = select(texels[$plane].xy, texels[$plane].zw, (column & 2u) != 0u);
        state |= ((select(pair.x, pair.y, (column & 1u) != 0u) >> (column >> 2u)) & u32(exists)) << $plane;
    }
#end
#if MANY_STATES
    let colour = unpack4x8unorm(palette[state]).rgb;
#else
    let colour = select(frame.dead.rgb, frame.first_hue.rgb, state == 1u);
#end
#if UNCOLOURED
    return vec4(state, pack4x8unorm(vec4(colour, 1.0)), 0u, 0u);
#else
    return for_target(colour);
#end
}
