// Counts each board's cells that are not 0, or with CHANGES those that differ from a second copy.
#include batch/share.wgsl

@group(0) @binding(Binding_Cells) var<storage> cells: array<u32>;
#if CHANGES
@group(0) @binding(Binding_Cells + 1) var<storage> earlier: array<u32>;
#end
@group(0) @binding(Binding_Results) var<storage, read_write> counts: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let share = share_of(id.x);
    var count = 0u;
    for (var word = share.words.x; word < share.words.y; word++) {
        let at = (share.start + word) * $PLANES;
        var counted = 0u;
#for plane in PLANES
#if CHANGES
        counted |= cells[at + $plane] ^ earlier[at + $plane];
#else
        counted |= cells[at + $plane];
#end
#end
        count += countOneBits(counted);
    }
    if count != 0u {
        atomicAdd(&counts[share.board], count);
    }
}
