// Marks what the host has written, and on the plane records the tiles that it has claimed.
#include board/job.wgsl
#include board/lattice.wgsl
#include board/marks.wgsl
#declare board Edit EDITS_BINDING

@group(0) @binding(EDITS_BINDING) var<storage> edits: array<Edit>;

@compute @workgroup_size(WORKGROUP_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= arrayLength(&edits) {
        return;
    }
    let edit = edits[id.x];
#if PLANE
    records[edit.tile].key = edit.key;
    atomicStore(&records[edit.tile].links[4], edit.tile + 1u);
#end
    atomicOr(&marks[edit.tile].changed, edit.bands);
    mark_columns(edit.tile, edit.columns);
    atomicOr(&marks[edit.tile].wanted, edit.bands);
    activate(edit.tile);
}
