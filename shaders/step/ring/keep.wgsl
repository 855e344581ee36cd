// Copies the ring into a row of the page.
#include step/ring/layout.wgsl
#include step/ring/page.wgsl

@group(0) @binding(1) var cells: RingSource;
@group(0) @binding(2) var page: Destination;

@compute @workgroup_size(WORKGROUP_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    ring = given_ring;
    if id.x < ring.texels {
        keep(id.x, ring.row, textureLoad(cells, folded(id.x), 0));
    }
}
