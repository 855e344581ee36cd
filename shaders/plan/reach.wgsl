// Finds the bands, in a tile and its neighbours, that are within `job.work.reach` cells of the tile's changes.

// Each vector has a value for the column of tiles to the left, for the tile's own, and for the one to the
// right.
struct Reach {
    // A bit for each of the nine neighbours that is reached.
    neighbours: u32,
    // The bands that are reached in the tile's own row of tiles. Then how many rows are reached above it, and
    // below it.
    bands: vec3<u32>,
    over_top: vec3<i32>,
    over_bottom: vec3<i32>,
}

// Three sets of changed bands: those within reach of the left side, all of them, and those within reach of
// the right side.
fn changes_by_side(place: Place) -> vec3<u32> {
    let inner = used_columns(place) + vec2(1, -1) * i32(job.work.reach);
    let ends = vec2<u32>(clamp(inner + vec2(15, 0), vec2(0), vec2(128))) / 16u;
    let near_side = vec2((1u << ends.x) - 1u, 0xffu & (0xffu << ends.y));
    let columns = vec2(atomicLoad(&marks[place.tile].changed_columns[0]), atomicLoad(&marks[place.tile].changed_columns[1]));
    var bands = vec2(0u);
#for block in 8
    bands |= select(vec2(0u), vec2(bands_of_block($block)), (vec2(columns[$block / 4] >> ($block % 4u * 8u)) & near_side) != vec2(0u));
#end
    return vec3(bands.x, ~0u, bands.y) & vec3(atomicLoad(&marks[place.tile].changed));
}

fn reach_of(place: Place) -> Reach {
    let changed = changes_by_side(place);
    let reach = i32(job.work.reach);
    var bands = changed;
    for (var spread = 0; spread < reach; spread += BAND_ROWS) {
        bands |= (bands << vec3(1u)) | (bands >> vec3(1u));
    }
    let rows = used_rows(place);
    let over_top = rows.x + reach - vec3<i32>(firstTrailingBit(changed)) * BAND_ROWS;
    let over_bottom = vec3<i32>(firstLeadingBit(changed) + 1u) * BAND_ROWS + reach - rows.y;
    let down = vec3<u32>(over_top > vec3(0)) | vec3(8u) | (vec3<u32>(over_bottom > vec3(0)) << vec3(6u));
    let across = select(vec3(0u), vec3(1u, 2u, 4u), changed != vec3(0u));
    return Reach(dot(across, down), bands, over_top, over_bottom);
}

fn bands_reached(reach: Reach, direction: vec2<i32>, there: Place) -> u32 {
    let side = direction.x + 1;
    let rows = used_rows(there);
    let from_above = vec2(rows.x, rows.x + reach.over_bottom[side]);
    let from_below = vec2(rows.y - reach.over_top[side], rows.y);
    let entered = bands_within(select(from_above, from_below, direction.y < 0));
    return select(entered, reach.bands[side], direction.y == 0) & bands_within(rows);
}
