// Copies small tiles between their slots and a buffer that holds them one after another.

@group(0) @binding(0) var<storage> slots: array<u32>;
@group(0) @binding(1) var<storage, read_write> tiles: array<vec4<u32>>;
@group(0) @binding(2) var<storage, read_write> packed: array<vec4<u32>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    const VECTORS = 2u * $PLANES;
    // Not the length of `slots`: wgpu pads an uploaded buffer by a word, which a shader counts.
    if id.x >= arrayLength(&packed) / VECTORS {
        return;
    }
    let slot = slots[id.x];
    for (var vector = 0u; vector < VECTORS; vector++) {
#if UPLOAD
        tiles[slot * VECTORS + vector] = packed[id.x * VECTORS + vector];
#else
        packed[id.x * VECTORS + vector] = tiles[slot * VECTORS + vector];
#end
    }
}
