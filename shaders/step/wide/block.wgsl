// Several generations of Larger than Life in one pass, for a grid so small that starting a pass is most of its time.
//
// A workgroup keeps LANES rows in shared memory. Each row is a tile's, with 64 cells of halo on either side, and two
// lanes step a half of it each. The cells have two states.
#include board/job.wgsl
#include board/lattice.wgsl
#include plan/plan.wgsl
#include step/held.wgsl
#include step/wide/rows.wgsl
#include step/wide/rule.wgsl

@group(0) @binding(Resource_Written) var written: Destination;
#include common/write.wgsl

const HALO_COLUMNS = TILE_COLUMNS / 2;

var<workgroup> cells_of: array<array<vec4<u32>, $LANES>, 2>;

// The lane's half of its row, and its cells there.
var<private> own_half: u32;
var<private> own_cells: vec4<u32>;

// Rows are counted from the top of the workgroup. Those beyond it are read only for halo.
fn shared_row(y: i32) -> WideRow {
    let left = cells_of[0][y & ($LANES - 1)];
    let right = cells_of[1][y & ($LANES - 1)];
    let is_right = own_half == 1u;
    return WideRow(select(vec4(0u), left, is_right), select(left, right, is_right), select(right, vec4(0u), is_right));
}

#if RUNS_ALIKE
// All the runs of a square have the same ends, so a lane finds them in its own row for all its neighbours.
var<workgroup> ends_of: array<array<RunEnds, $LANES>, 2>;

fn run_ends(run: Run, y: i32, first_column: i32) -> RunEnds {
    return ends_of[own_half][(y + run.dy) & ($LANES - 1)];
}
#else
fn run_ends(run: Run, y: i32, first_column: i32) -> RunEnds {
    return ends_in(shared_row(y + run.dy), run, first_column);
}
#end

fn step_row(generation: u32, y: i32, counts: array<Numbers, 4>, used: vec4<u32>) {
#for word in 4
    own_cells[$word] = lives_next(own_cells[$word], counts[$word], 0u - (generation & 1u));
#end
}

@compute @workgroup_size(2 * $LANES)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    let group = step_group(id);
    if is_idle(group) {
        return;
    }
    own_half = index / $LANES;
    let y = i32(index % $LANES);
    let held = held_by(group, u32(y));
    set_up_surroundings(held.place);
    let first_column = select(-HALO_COLUMNS, HALO_COLUMNS, own_half == 1u);
    own_cells = cells_beside(read_wide_row(held.first, 0u), first_column);
#if DEAD
    let at = vec2<i32>(held.place.key) * vec2(TILE_COLUMNS, TILE_ROWS) + vec2(first_column, held.first);
    let columns = halves(job.used_columns) + vec2(0, i32(job.columns - 1u) * TILE_COLUMNS) - at.x;
    let rows = halves(job.used_rows) + vec2(0, i32(job.rows - 1u) * TILE_ROWS) - at.y;
    let inside = select(vec4(0u), columns_within(columns), rows.x <= 0 && rows.y > 0);
#end

    for (var generation = 0u; generation < job.work.depth; generation++) {
        cells_of[own_half][y] = own_cells;
        workgroupBarrier();
#if RUNS_ALIKE
        ends_of[own_half][y] = ends_in(shared_row(y), $FIRST_RUN, 0);
        workgroupBarrier();
#end
        walk_down(job.work.parity + generation, vec2(y, y + 1), 0, vec4(~0u));
#if DEAD
        own_cells &= inside;
#end
#if RUNS_ALIKE
#else
        workgroupBarrier();
#end
    }

    cells_of[own_half][y] = own_cells;
    workgroupBarrier();
    if own_half == 0u && held.first >= held.stored.x && held.first < held.stored.y {
        let used = columns_within(used_columns(held.place));
        write_texels(slot_of(held.place.tile), held.first, Texels(cells_beside(shared_row(y), HALO_COLUMNS) & used));
    }
}
