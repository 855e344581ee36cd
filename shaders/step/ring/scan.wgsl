// Builds one LEVEL of the tree of parities.
#include step/ring/layout.wgsl
#declare ring LEVEL_STARTS

@group(0) @binding(1) var<storage, read_write> parities: array<u32>;
#if LEAVES
@group(0) @binding(2) var cells: RingSource;
#end

@compute @workgroup_size(WORKGROUP_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    ring = given_ring;
    let children = ((ring.texels - 1u) >> (5u * $LEVEL)) + 1u;
    if id.x * 32u >= children {
        return;
    }
    var word = 0u;
    for (var child = id.x * 32u; child < min(children, id.x * 32u + 32u); child++) {
#if LEAVES
        let texel = textureLoad(cells, folded(child), 0);
        let bits = texel.x ^ texel.y ^ texel.z ^ texel.w;
#else
        let bits = parities[LEVEL_STARTS[$LEVEL - 1] + child];
#end
        word |= (countOneBits(bits) & 1u) << (child % 32u);
    }
    parities[LEVEL_STARTS[$LEVEL] + id.x] = word;
}
