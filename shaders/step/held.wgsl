// Which rows a lane of a block holds. Consecutive lanes hold consecutive rows of a strip.

// `first` is the lane's first row, and `stored` the range of rows that it may store. Both count from the top of the
// tile at `place`.
struct Held {
    place: Place,
    span: u32,
    first: i32,
    stored: vec2<i32>,
}

// Neighbouring workgroups overlap by their halos, so the last of a dispatch can have nothing to store.
fn is_idle(group: u32) -> bool {
    return group == NO_GROUP || group * ($LANES - 2u * job.work.halo_lanes) + 2u * job.work.halo_lanes >= plan.first_lanes[CLASSES];
}

fn held_by(group: u32, position: u32) -> Held {
    let lane = group * ($LANES - 2u * job.work.halo_lanes) + position;
    let lanes = plan.first_lanes[CLASSES];
    let assignment = assignment_of(min(lane, lanes - 1u), true);
    let first = assignment.first_row + (i32(assignment.lane) - i32(job.work.halo_lanes)) * $ROWS;
    let last_tile = (assignment.rows - 1) / TILE_ROWS;
    let tiles_down = clamp(first >> 8u, 0, last_tile);
    let top = tiles_down * TILE_ROWS;
    let place = tiles_below(place_of(assignment.tile), u32(tiles_down));

    let end = assignment.first_row + assignment.rows - top;
    let stored = vec2(assignment.first_row - top, select(end, min(end, used_rows(place).y), tiles_down == last_tile));
    let is_halo = position < job.work.halo_lanes || position >= $LANES - job.work.halo_lanes;
    return Held(place, assignment.span, first - top, select(stored, vec2(0), is_halo || lane >= lanes));
}
