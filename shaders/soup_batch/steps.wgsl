// The tiles to step, and a report of each. They are in textures, which the software driver reads faster.

@group(0) @binding(10) var steps: texture_storage_2d<r32uint, read_write>;
// Nine bits for the tiles whose windows have changed, nine for those that were touched or have changed, one if
// the tile has live cells, and from bit 19 on the change in its population.
@group(0) @binding(11) var reports: texture_storage_2d<r32uint, read_write>;

fn step_place(number: u32) -> vec2<u32> {
    return vec2(number % $STEPS_PER_ROW, number / $STEPS_PER_ROW);
}
