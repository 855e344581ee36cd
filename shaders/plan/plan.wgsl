// One slab's work for a round: its active tiles, the strips to step and the blocks to count.

#if PLANS
alias Length = atomic<u32>;
#else
alias Length = u32;
#end
#declare board Plan PLAN_BLOCKS Launch LAUNCH_COUNT

#if PLANS
@group(0) @binding(Resource_Plan) var<storage, read_write> plan: Plan;
@group(0) @binding(Resource_Launches) var<storage, read_write> launches: array<vec3<u32>, LAUNCH_COUNT>;
#else
@group(0) @binding(Resource_Plan) var<storage> plan: Plan;
#end

// A dispatch may be only 65,535 workgroups wide, so a longer one is folded into rows of at most this many.
const GROUPS_PER_ROW = 32768u;
const NO_GROUP = 0xffffffffu;

fn rows_of_groups(groups: u32) -> u32 {
    return (groups + GROUPS_PER_ROW - 1u) / GROUPS_PER_ROW;
}

// A workgroup's number among all the parts of a pass, or NO_GROUP if the folding left it over.
fn step_group(id: vec3<u32>) -> u32 {
    let group = id.x * rows_of_groups(plan.step_groups) + id.y;
    return select(NO_GROUP, job.work.part * plan.step_groups + group, group < plan.step_groups);
}

fn blocks_start(block: u32) -> u32 {
    return (block + 1u) * job.slab_tiles;
}

fn class_rows(class_number: u32) -> u32 {
    let short = (class_number + 1u) * u32(BAND_ROWS);
    return select((class_number + 2u - SHORT_CLASSES) * u32(TILE_ROWS), short, class_number < SHORT_CLASSES);
}

fn lanes_per_strip(class_number: u32, lane_rows: u32) -> u32 {
    return (class_rows(class_number) + lane_rows - 1u) / lane_rows + 2u * job.work.halo_lanes;
}

// A strip starts at a band of some tile of the slab, and is one or more tiles wide.
fn pack_strip(tile: u32, band: u32, span: u32) -> u32 {
    return ((tile - job.first_tile) << 9u) | (band << 4u) | span;
}

// The lanes that share a strip, and which of them one lane is.
struct Assignment {
    tile: u32,
    span: u32,
    first_row: i32,
    rows: i32,
    lanes: u32,
    lane: u32,
}

// The rows that a lane walks down.
fn share_of_rows(assignment: Assignment) -> vec2<i32> {
    let shares = (vec2(assignment.lane, assignment.lane + 1u) * u32(assignment.rows)) / assignment.lanes;
    return assignment.first_row + vec2<i32>(shares);
}

#if PLANS
#else
// Finds the strip that `lane` works on. With `together`, a strip's lanes are consecutive. Otherwise
// consecutive lanes take the same rows of different strips. `lane` must be below the plan's total.
fn assignment_of(lane: u32, together: bool) -> Assignment {
    var rank = 0u;
#for halving in 6
    rank = select(rank, rank + (32u >> $halving), plan.first_lanes[min(rank + (32u >> $halving), CLASSES)] <= lane);
#end
    let class_number = CLASSES - 1u - rank;
    let within = lane - plan.first_lanes[rank];
    let lanes = lanes_per_strip(class_number, plan.lane_rows);
    let divisor = select(plan.strips[class_number], lanes, together);
    let quotient = within / divisor;
    let split = vec2(quotient, within - quotient * divisor);
    let strip = plan.lists[job.class_starts[class_number] + select(split.y, split.x, together)];
    return Assignment(
        job.first_tile + (strip >> 9u),
        strip & 15u,
        i32((strip >> 4u) & 31u) * BAND_ROWS,
        i32(class_rows(class_number)),
        lanes,
        select(split.x, split.y, together),
    );
}
#end
