// Where a tile's changes can get to within `job.reach` cells.

struct Reach {
    // A bit for each way.
    ways: u32,
    // The tile's own bands, and the rows by which it passes the top and the bottom.
    bands: u32,
    over: vec2<i32>,
}

fn reach_of(place: Place) -> Reach {
    let changed = atomicLoad(&marks[place.tile].changed);
    let changed_columns = atomicLoad(&marks[place.tile].changed_columns);
    let reach = i32(job.reach);
    var bands = changed;
    for (var spread = 0; spread < reach; spread += BAND_ROWS) {
        bands |= (bands << 1u) | (bands >> 1u);
    }
    let rows = vec2<i32>(vec2(firstTrailingBit(changed), firstLeadingBit(changed) + 1u)) * BAND_ROWS;
    let columns = vec2<i32>(vec2(firstTrailingBit(changed_columns), firstLeadingBit(changed_columns) + 1u)) * 4;
    let over = (rows - used_rows(place)) * vec2(-1, 1) + reach;
    let past = (columns - used_columns(place)) * vec2(-1, 1) + reach;
    let across = u32(past.x > 0) | 2u | (u32(past.y > 0) << 2u);
    let down = u32(over.x > 0) | 8u | (u32(over.y > 0) << 6u);
    return Reach(select(0u, across * down, changed != 0u), bands, over);
}

fn bands_reached(reach: Reach, direction: vec2<i32>, there: Place) -> u32 {
    let rows = used_rows(there);
    let entered = select(vec2(rows.x, rows.x + reach.over.y), vec2(rows.y - reach.over.x, rows.y), direction.y < 0);
    return select(bands_within(entered), reach.bands, direction.y == 0) & bands_within(rows);
}
