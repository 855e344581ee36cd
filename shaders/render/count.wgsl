// Zoomed out: counts the live cells under each pixel, where a pixel is 2^shift cells a side.
//
// Small pixels are counted from the cells themselves. From 32 cells a side they are summed from the
// survey's densities, so no pixel costs more than a few loads.
#include render/visible.wgsl
#declare render Picture PICTURE_BINDING COUNTS_BINDING

struct Placement {
    // The pixel of the picture that the tile's corner falls in.
    corner: vec2<i32>,
    // The tile's slot, or with DENSITIES its index in the slab.
    tile: u32,
}

@group(0) @binding(PICTURE_BINDING) var<storage> given_picture: Picture;
var<private> picture: Picture;
#if WIDE
// Two words a pixel, one for each hue.
@group(0) @binding(COUNTS_BINDING) var<storage, read_write> counts: array<atomic<u32>>;
#else
@group(0) @binding(COUNTS_BINDING) var<storage, read_write> counts: array<u32>;
#end
#if DENSITIES
@group(0) @binding(Resource_DrawnDensities) var<storage> densities: array<vec4<u32>>;
#else
@group(0) @binding(Resource_Front) var cells: Source;
// From `render/slots.wgsl`.
@group(0) @binding(SLOTS_BINDING) var<storage> slots: array<u32>;
#include common/read.wgsl
#include common/interleave.wgsl
#include common/hues.wgsl
#end

fn is_in_picture(pixel: vec2<i32>) -> bool {
    return all(pixel >= vec2(0)) && all(pixel < picture.size);
}

#if WIDE
// A whole tile falls in one pixel, maybe among many others.
fn count_line(placement: Placement, line: u32) {
    var sums = vec4(0u);
#for block in 8
    sums += densities[placement.tile * BLOCKS + $block];
#end
    let total = sums.x + sums.y + sums.z + sums.w;
    let rounded_up = vec2(total & 0xffffu, total >> 16u) + (1u << picture.dropped_bits) - 1u;
    if is_in_picture(placement.corner) {
        let index = 2 * (placement.corner.y * picture.size.x + placement.corner.x);
        atomicAdd(&counts[index], rounded_up.x >> picture.dropped_bits);
        atomicAdd(&counts[index + 1], rounded_up.y >> picture.dropped_bits);
    }
}
#else
fn put_count(pixel: vec2<i32>, count: u32) {
    if is_in_picture(pixel) {
        counts[pixel.y * picture.size.x + pixel.x] = count;
    }
}

#if DENSITIES
fn count_line(placement: Placement, line: u32) {
    let blocks = 1u << (picture.shift - 5u);
    var sums = vec4(0u);
    for (var block = line * blocks; block < (line + 1u) * blocks; block++) {
        sums += densities[placement.tile * BLOCKS + block];
    }
    if blocks >= 2u {
        sums = vec4(sums.xz + sums.yw, 0u, 0u);
    }
    if blocks == 4u {
        sums.x += sums.y;
    }
#for pixel in 4
    if $pixel * blocks < 4u {
        put_count(placement.corner + vec2($pixel, i32(line)), sums[$pixel]);
    }
#end
}
#else
const SIDE = 1u << $SHIFT;

// Counts the ones in each field of SIDE bits, side by side.
fn count_fields(bits: vec4<u32>) -> vec4<u32> {
    const MASKS = array(0x55555555u, 0x33333333u, 0x0f0f0f0fu, 0x00ff00ffu);
    var sums = bits;
#for level in SHIFT
    sums = (sums & vec4(MASKS[$level])) + ((sums >> vec4(1u << $level)) & vec4(MASKS[$level]));
#end
    return sums;
}

// Sums of several rows need fields twice as wide, so the even and the odd pixels are kept apart.
fn count_line(placement: Placement, line: u32) {
    const FIELD = (1u << SIDE) - 1u;
    const EVEN = vec4(0xffffffffu / (FIELD + 2u));
    var first = array(vec4(0u), vec4(0u));
    var second = array(vec4(0u), vec4(0u));
    for (var row = line * SIDE; row < (line + 1u) * SIDE; row++) {
        let hues = hues_of(read_texels(placement.tile, i32(row)));
        let fields = array(count_fields(linear_texel(hues.first)), count_fields(linear_texel(hues.second)));
#for odd in 2
        first[$odd] += (fields[0] >> vec4($odd * SIDE)) & EVEN;
        second[$odd] += (fields[1] >> vec4($odd * SIDE)) & EVEN;
#end
    }
    for (var bit = 0u; bit < 32u; bit += 2u * SIDE) {
#for odd in 2
        {
            let wide_field = vec4(FIELD | (FIELD << SIDE));
            let both = ((first[$odd] >> vec4(bit)) & wide_field) | (((second[$odd] >> vec4(bit)) & wide_field) << vec4(16u));
#for word in 4
            put_count(placement.corner + vec2<i32>(vec2(($word * 32u + bit) / SIDE + $odd, line)), both[$word]);
#end
        }
#end
    }
}
#end
#end

// One invocation counts one line of pixels in one tile. With DENSITIES the invocations go over the slab's
// tiles, and otherwise over the places in view.
@compute @workgroup_size(WORKGROUP_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    picture = given_picture;
    let pixel_bits = vec2(7u, 8u) - min(vec2(picture.shift), vec2(7u, 8u));
    let line = id.x & ((1u << pixel_bits.y) - 1u);
#if DENSITIES
    let listed = id.x >> pixel_bits.y;
    let position = position_in_view(view.first_tile + min(listed, view.tiles - 1u));
    let tile = view.first_tile + listed - job.first_tile;
    let is_shown = listed < view.tiles && all(position < view.size);
#else
    let position = vec2(id.x >> pixel_bits.y, id.y);
    let tile = slots[position.y * view.size.x + min(position.x, view.size.x - 1u)] - 1u;
    let is_shown = position.x < view.size.x && slab_of(tile) == job.first_tile >> job.shape.z;
#end
    if is_shown {
        count_line(Placement(picture.first_corner + vec2<i32>(position << pixel_bits), tile), line);
    }
}
