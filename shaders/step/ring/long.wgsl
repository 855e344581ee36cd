// One generation of a long ring, one texel an invocation.
#include step/ring/layout.wgsl
#include step/ring/rules.wgsl

@group(0) @binding(1) var cells: RingSource;
@group(0) @binding(2) var written: RingDestination;
#if SCAN
@group(0) @binding(3) var<storage> parities: array<u32>;
#declare ring LEVEL_STARTS
#end

fn old_texel(index: u32) -> vec4<u32> {
    return textureLoad(cells, folded(index), 0);
}

@compute @workgroup_size(WORKGROUP_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    ring = given_ring;
    if id.x >= ring.texels {
        return;
    }
    var before = 0u;
    var total = 0u;
#if SCAN
    // The parity of all earlier texels: at each level of the tree, take the earlier siblings of this texel's
    // ancestor.
#for level in LEVELS
    {
        let node = id.x >> (5u * $level);
        before ^= parities[LEVEL_STARTS[$level] + node / 32u] & ((1u << (node % 32u)) - 1u);
    }
#end
    total = parities[LEVEL_STARTS[$LEVELS - 1]];
#end
    textureStore(written, folded(id.x), next_texel(id.x, countOneBits(before) & 1u, countOneBits(total) & 1u));
}
