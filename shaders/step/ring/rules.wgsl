// One texel of a ring's next generation. The kernel supplies `old_texel`.

fn old_cell(index: u32) -> u32 {
    return (old_texel(index / 128u)[index / 32u % 4u] >> (index % 32u)) & 1u;
}

fn parity(texel: vec4<u32>) -> u32 {
    return countOneBits(texel.x ^ texel.y ^ texel.z ^ texel.w) & 1u;
}

#if SCAN
// Each bit becomes the XOR of itself and all before it in the texel.
fn prefix_xor(texel: vec4<u32>) -> vec4<u32> {
    var bits = texel;
#for doubling in 5
    bits ^= bits << vec4(1u << $doubling);
#end
    let odd = vec4(0u) - (bits >> vec4(31u));
    return bits ^ vec4(0u, odd.x, odd.x ^ odd.y, odd.x ^ odd.y ^ odd.z);
}

// A type 1 sweep carries a running XOR around the ring. `before` is the parity of the texels before this
// one, and `total` that of them all.
fn next_texel(index: u32, before: u32, total: u32) -> vec4<u32> {
    let texel = old_texel(index);
#if LEFT
    let next = prefix_xor(texel) ^ vec4(0u - (before ^ old_cell(ring.cells - 1u)));
#else
    let next = prefix_xor(texel) ^ texel ^ vec4(0u - (before ^ total ^ old_cell(0u)));
#end
    return next & within_ring(index);
}
#else
// What the first cell sees to its left, and the last to its right.
fn wrapped_cells() -> vec2<u32> {
    let last = ring.cells - 1u;
    let ends = vec2(old_cell(last), old_cell(0u));
#if ELEMENTARY
    return select(vec2(0u), ends, $WRAPS);
#else
    // A type 2 sweep visits the end cell last, when its neighbour at the other end has already been updated.
    let beside = vec2(old_cell(max(last, 1u) - 1u), old_cell(min(last, 1u)));
    return select(ends ^ beside, ends, last == 0u);
#end
}

fn chosen(if_clear: vec4<u32>, if_set: vec4<u32>, bits: vec4<u32>) -> vec4<u32> {
    return if_clear ^ ((if_clear ^ if_set) & bits);
}

fn next_texel(index: u32, before: u32, total: u32) -> vec4<u32> {
    let texel = old_texel(index);
    let wrapped = wrapped_cells();
    let entering = select(old_texel(max(index, 1u) - 1u).w >> 31u, wrapped.x, index == 0u);
    let left = (texel << vec4(1u)) | vec4(entering, texel.xyz >> vec3(31u));
    let following = select(old_texel(min(index + 1u, ring.texels - 1u)).x, 0u, index + 1u == ring.texels);
    let last_cell = within_ring(index) & ~columns_below(i32(ring.cells - 1u - index * 128u));
    let right = (texel >> vec4(1u)) | (vec4(texel.yzw, following) << vec4(31u)) | (last_cell * wrapped.y);
#if ELEMENTARY
    var cases: array<vec4<u32>, 4>;
#for pair in 4
    cases[$pair] = chosen(vec4(0u - ((ring.number >> (2u * $pair)) & 1u)), vec4(0u - ((ring.number >> (2u * $pair + 1u)) & 1u)), right);
#end
    let next = chosen(chosen(cases[0], cases[1], texel), chosen(cases[2], cases[3], texel), left);
#else
#if LEFT
    let next = texel ^ left;
#else
    let next = texel ^ right;
#end
#end
    return next & within_ring(index);
}
#end
