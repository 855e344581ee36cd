// Counts a ring's ones and finds the outermost, 32 texels an invocation.
#include step/ring/layout.wgsl
#include step/ring/sample.wgsl

@group(0) @binding(1) var cells: RingSource;

@compute @workgroup_size(WORKGROUP_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    ring = given_ring;
    var found = vec3(0u);
    for (var index = id.x * 32u; index < min(ring.texels, id.x * 32u + 32u); index++) {
        found = with_texel(found, index, textureLoad(cells, folded(index), 0));
    }
    atomicAdd(&samples[ring.first_sample].ones, found.x);
    atomicMax(&samples[ring.first_sample].first, found.y);
    atomicMax(&samples[ring.first_sample].last, found.z);
}
