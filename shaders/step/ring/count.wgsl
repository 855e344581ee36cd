// Counts a ring's ones, 32 texels an invocation.
#include step/ring/layout.wgsl

@group(0) @binding(1) var cells: RingSource;
@group(0) @binding(2) var<storage, read_write> population: atomic<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    ring = given_ring;
    var ones = vec4(0u);
    for (var index = id.x * 32u; index < min(ring.texels, id.x * 32u + 32u); index++) {
        ones += countOneBits(textureLoad(cells, folded(index), 0));
    }
    atomicAdd(&population, ones.x + ones.y + ones.z + ones.w);
}
