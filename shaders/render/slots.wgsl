// Writes the slot of each tile in view, plus one, into a table of the view's places. Where there is none, 0 stays.
#include render/visible.wgsl

@group(0) @binding(SLOTS_BINDING) var<storage, read_write> slots: array<u32>;

@compute @workgroup_size(WORKGROUP_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= view.tiles {
        return;
    }
    let position = position_in_view(view.first_tile + id.x);
    if all(position < view.size) {
        slots[position.y * view.size.x + position.x] = slot_of(view.first_tile + id.x) + 1u;
    }
}
