// Puts the shapes that the host has just written into their chains.
#include soup_batch/exchange.wgsl
#include soup_batch/shapes.wgsl

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let shape = input.first_new_shape + id.x;
    if shape < input.shapes {
        shapes[shape].facts.next_in_chain = atomicExchange(&chains[hash_of(shapes[shape].cells)], shape);
    }
}
