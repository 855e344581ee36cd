// Copies small tiles between their slots and a buffer that holds them one after another.
#include pattern_batch/tiles.wgsl

@group(0) @binding(1) var<storage> slots: array<u32>;
@group(0) @binding(2) var<storage, read_write> packed: array<vec4<u32>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    // Use the length of `packed`, because wgpu pads an uploaded buffer such as `slots` by a word, which
    // `arrayLength` would count.
    if id.x >= arrayLength(&packed) / (2u * $PLANES) {
        return;
    }
    let slot = slots[id.x];
#for plane in PLANES
#for half in 2
#if UPLOAD
    store_half(slot, $plane, $half, packed[(id.x * $PLANES + $plane) * 2u + $half]);
#else
    packed[(id.x * $PLANES + $plane) * 2u + $half] = load_half(slot, $plane, $half);
#end
#end
#end
}
