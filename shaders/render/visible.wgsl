// Finds where tiles lie in the view. Keys have 64 bits, so this subtracts the view's corner with pairs of
// words.
#include board/job.wgsl
#include board/lattice.wgsl
#declare render View VIEW_BINDING SLOTS_BINDING

@group(0) @binding(VIEW_BINDING) var<storage> view: View;

// The low and the high word of `words >> shift`.
fn shifted_right(words: vec2<u32>, shift: u32) -> vec2<u32> {
    let bits = shift % 32u;
    let near = vec2((words.x >> bits) | ((words.y << 1u) << (31u - bits)), words.y >> bits);
    return select(near, vec2(near.y, 0u), shift >= 32u);
}

// Counted from the view's corner. It is outside `view.size` if the tile is not in view.
fn position_in_view(tile: u32) -> vec2<u32> {
    let key = whole_key(tile);
    let low = key.xz - view.first_key.xz;
    let high = key.yw - view.first_key.yw - vec2<u32>(key.xz < view.first_key.xz);
    let x = shifted_right(vec2(low.x, high.x), view.key_shift.x);
    let y = shifted_right(vec2(low.y, high.y), view.key_shift.y);
    let is_near = is_in_use(tile) && (x.y | y.y | ((high.x | high.y) >> 31u)) == 0u;
    return select(view.size, vec2(x.x, y.x), is_near);
}
