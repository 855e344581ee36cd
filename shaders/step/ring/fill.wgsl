// A soup for a ring.
#include step/ring/layout.wgsl
#include common/soup.wgsl

@group(0) @binding(1) var written: RingDestination;
@group(0) @binding(2) var<storage> soup: Soup;
// The cells that the soup starts and ends at.
@group(0) @binding(3) var<storage> span: vec4<i32>;

@compute @workgroup_size(WORKGROUP_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    ring = given_ring;
    if id.x < ring.texels {
        let first = i32(id.x) * 128;
        let inside = within_ring(id.x) & columns_below(span.y - first) & ~columns_below(span.x - first);
        textureStore(written, folded(id.x), soup_texels(soup.seeded, u32(first - span.x), 0u, vec2(32u, 1u))[0] & inside);
    }
}
