// Where a tile lies, and which tiles are its neighbours.
//
// A bounded grid's tiles are numbered row by row. On the PLANE they come in any order, and each has a record.
// A BAND is a plane with few columns or few rows of tiles: a tube or a strip.

// `key` is the tile's column and row; on the plane, only their low words.
struct Place {
    tile: u32,
    key: vec2<u32>,
}

// A tile's nine neighbours are numbered in reading order, so neighbour 4 is the tile itself.
fn direction_of(neighbour: u32) -> vec2<i32> {
    let row = i32(neighbour >= 3u) + i32(neighbour >= 6u);
    return vec2(i32(neighbour) - 3 * row - 1, row - 1);
}

#if PLANE
#declare board Record

#if RELINKS
alias Link = atomic<u32>;
@group(0) @binding(Resource_Records) var<storage, read_write> records: array<Record>;

fn linked(tile: u32, neighbour: u32) -> u32 {
    return atomicLoad(&records[tile].links[neighbour]) - 1u;
}
#else
alias Link = u32;
@group(0) @binding(Resource_Records) var<storage> records: array<Record>;

fn linked(tile: u32, neighbour: u32) -> u32 {
    return records[tile].links[neighbour] - 1u;
}
#end

fn is_in_use(tile: u32) -> bool {
    return linked(tile, 4u) == tile;
}

fn whole_key(tile: u32) -> vec4<u32> {
    return records[tile].key;
}

fn place_of(tile: u32) -> Place {
    return Place(tile, whole_key(tile).xz);
}

#if BAND
// Whether the columns, and the rows, go round a tube.
fn is_joined() -> vec2<bool> {
    return vec2(job.columns, job.rows) * job.wraps != vec2(0u);
}

// Wraps a key that is at most one tile beyond a tube's edge.
fn around_tube(key: vec2<u32>) -> vec2<u32> {
    let size = vec2(job.columns, job.rows);
    let wrapped = select(select(key, size - 1u, key == vec2(~0u)), vec2(0u), key == size);
    return select(key, wrapped, is_joined());
}
#end

fn beside(place: Place, direction: vec2<i32>) -> Place {
    let exists = place.tile != NO_TILE;
    let tile = linked(select(0u, place.tile, exists), u32(4 + direction.x + 3 * direction.y));
#if BAND
    return Place(select(NO_TILE, tile, exists), around_tube(place.key + vec2<u32>(direction)));
#else
    return Place(select(NO_TILE, tile, exists), place.key + vec2<u32>(direction));
#end
}

fn tiles_below(start: Place, tiles: u32) -> Place {
    var place = start;
    for (var down = 0u; down < tiles; down++) {
        place = beside(place, vec2(0, 1));
    }
    return place;
}
#else
fn is_in_use(tile: u32) -> bool {
    return true;
}

fn place_of(tile: u32) -> Place {
    let row = tile / job.columns;
    return Place(tile, vec2(tile - row * job.columns, row));
}

fn whole_key(tile: u32) -> vec4<u32> {
    let key = place_of(tile).key;
    return vec4(key.x, 0u, key.y, 0u);
}

// The next tile in this direction. It wraps around a torus, and is NO_TILE past a dead edge.
fn beside(place: Place, direction: vec2<i32>) -> Place {
    let size = vec2<i32>(vec2(job.columns, job.rows));
    let moved = vec2<i32>(place.key) + direction;
    let wrapped = moved + select(vec2(0), size, moved < vec2(0)) - select(vec2(0), size, moved >= size);
    let exists = place.tile != NO_TILE && (job.wraps == 1u || all(wrapped == moved));
    return Place(select(NO_TILE, u32(wrapped.y * size.x + wrapped.x), exists), vec2<u32>(wrapped));
}

fn tiles_below(start: Place, tiles: u32) -> Place {
    return Place(start.tile + tiles * job.columns, start.key + vec2(0u, tiles));
}
#end

#if ENDLESS
fn used_columns(place: Place) -> vec2<i32> {
    return vec2(0, TILE_COLUMNS);
}

fn used_rows(place: Place) -> vec2<i32> {
    return vec2(0, TILE_ROWS);
}
#else
// Only the outermost tiles can be partly in use.
fn used_columns(place: Place) -> vec2<i32> {
    return select(vec2(0, TILE_COLUMNS), halves(job.used_columns), place.key.xx == vec2(0u, job.columns - 1u));
}

fn used_rows(place: Place) -> vec2<i32> {
    return select(vec2(0, TILE_ROWS), halves(job.used_rows), place.key.yy == vec2(0u, job.rows - 1u));
}
#end
