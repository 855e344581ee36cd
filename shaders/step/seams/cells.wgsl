// Steps the outermost cells of a small grid by one generation. One invocation does one cell.
#include step/seams/words.wgsl

// The cell that is seen at each place just outside the grid: the row above it and the row below it, with their
// corners, and then the columns to its left and to its right.
@group(0) @binding(Resource_SeamPlan) var<storage> seen: array<vec2<i32>>;

fn cell_at(place: vec2<i32>) -> Word {
    let size = grid_size();
    let is_outside = (place < vec2(0)) | (place >= size);
    let in_row = place.x + 1 + select(size.x + 2, 0, place.y < 0);
    let in_column = 2 * (size.x + 2) + place.y + select(size.y, 0, place.x < 0);
    var at = place;
    if any(is_outside) {
        at = seen[select(in_column, in_row, is_outside.y)];
    }
    return decode(read_in_tile(at));
}

@compute @workgroup_size(SEAM_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let size = grid_size();
    let along = i32(id.x / 2u);
    if along >= size.x + size.y {
        return;
    }
    let edge = (size - 1) * i32(id.x % 2u);
    let at = select(vec2(edge.x, along - size.x), vec2(along, edge.y), along < size.x);
#if COUNTS_GENERATIONS
    set_generation(job.work.parity);
#end
    var advanced: Advanced;
#for row in 3
    {
        let middle = at + vec2(0, $row - 1);
        let west = visible_part(cell_at(middle - vec2(1, 0)));
        let east = visible_part(cell_at(middle + vec2(1, 0)));
        advanced = advance(advanced.history, west, cell_at(middle), east, false, false);
    }
#end
    write_to_seams(at, encode(advanced.word), 1u);
}
