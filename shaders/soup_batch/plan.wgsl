// Reads the reports of a soup's tiles, and lists the tiles to step next. One invocation does one soup.
//
// A tile can change only if its window changed in the round before. Even then it stays as it is, if it did not
// change itself and no cell lives beside it in that round or this. So a round starts without such tiles, and
// takes another pass if a cell turns out to have come beside one.
#include soup_batch/state.wgsl
#include soup_batch/input.wgsl
#include soup_batch/listing.wgsl
#include soup_batch/ships.wgsl
#include soup_batch/history.wgsl
#include soup_batch/steps.wgsl

// The tiles that the next pass would step: in this round, and if there are none, in the next.
fn candidates(row: Row) -> vec2<u32> {
    let reached = (row.now.w & ~row.now.y) | row.next.y;
    return vec2(row.next.y & row.now.z & ~row.now.y, row.next.x & reached);
}

struct Gathered {
    population: u32,
    // Each is for the two kinds of `candidates`.
    counts: vec2<u32>,
    on_rim: vec2<u32>,
    // For the next round only.
    near_rim: u32,
}

fn gather_reports(soup: u32, live_rows: u32) -> Gathered {
    var gathered = Gathered(states[soup].population, vec2(0u), vec2(0u), 0u);
    var job = states[soup].first_job;
    // What the reports so far say of this row and the two below. Row y + 1 is read before row y is finished.
    var activated = vec3(0u);
    var touched = vec3(0u);
    var occupied = 0u;
    var now = load_row(soup, countTrailingZeros(live_rows)).now;
    for (var rows = live_rows; rows != 0u; rows &= rows - 1u) {
        let y = countTrailingZeros(rows);
        // If the next live row is not the one below, neither has been stepped.
        let below = load_row(soup, countTrailingZeros(rows & (rows - 1u))).now;
        var occupied_below = 0u;
        for (var tiles = below.x; tiles != 0u; tiles &= tiles - 1u) {
            let left = vec3(countTrailingZeros(tiles) - 1u);
            let report = textureLoad(reports, step_place(job)).x;
            job++;
            activated |= ((vec3(report) >> vec3(0u, 3u, 6u)) & vec3(7u)) << left;
            touched |= ((vec3(report) >> vec3(9u, 12u, 15u)) & vec3(7u)) << left;
            occupied_below |= ((report >> 17u) & 2u) << left.x;
            gathered.population += u32(i32(report) >> 19u);
        }
        var row = Row(now, load_row(soup, y).next);
        row.next |= vec4(activated.x, touched.x, 0u, occupied);
        row.next.z = (row.next.z & ~now.x) | occupied;
        store_next(soup, y, row.next);
        let tiles = candidates(row);
        gathered.counts += countOneBits(tiles);
        gathered.on_rim |= tiles & vec2(select(RIM, ALL, y == 0u || y == 31u));
        gathered.near_rim |= tiles.y & select(BESIDE_RIM, ALL, ((BESIDE_RIM >> y) & 1u) != 0u);
        activated = vec3(activated.yz, 0u);
        touched = vec3(touched.yz, 0u);
        now = below;
        occupied = occupied_below;
    }
    return gathered;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    reset_next_launch(id.x);
    let soup = id.x;
    if soup >= arrayLength(&states) {
        return;
    }
    var stage = states[soup].stage;
    if stage != READY && stage != STEPPING {
        return;
    }
    let was_stepping = stage == STEPPING;
    let live_rows = states[soup].live_rows;
    var round = states[soup].round;
    var count = states[soup].pending_jobs;
    var ends_round = false;
    if was_stepping {
        let gathered = gather_reports(soup, live_rows);
        ends_round = gathered.counts.x == 0u;
        count = select(gathered.counts.x, gathered.counts.y, ends_round);
        states[soup].population = gathered.population;
        stage = READY;
        if ends_round {
            round++;
            if states[soup].ships_vary != 0u {
                states[soup].ship_population = advance_ships(soup, round);
            }
            stage = stage_after(soup, round, gathered.population + states[soup].ship_population);
            stage = select(stage, NEAR_RIM, stage == READY && gathered.near_rim != 0u);
        }
        stage = select(stage, OUTGROWN, select(gathered.on_rim.x, gathered.on_rim.y, ends_round) != 0u);
    }

    var job = 0u;
    if stage == READY {
        stage = STEPPING;
        job = reserve_jobs(count);
    }
    states[soup].stage = stage;
    states[soup].round = round;
    states[soup].first_job = job;
    states[soup].pending_jobs = count;
    states[soup].is_mid_round = u32(was_stepping && !ends_round);
    var next_live_rows = select(live_rows, 0u, ends_round);
    for (var rows = live_rows; rows != 0u; rows &= rows - 1u) {
        let y = countTrailingZeros(rows);
        var row = load_row(soup, y);
        let tiles = candidates(row);
        if ends_round {
            let reached = (row.now.w & ~row.now.y) | row.next.y;
            row = Row(vec4(tiles.y, tiles.y, row.next.x, reached), vec4(0u, 0u, row.next.zw));
        } else if was_stepping {
            row.now = vec4(tiles.x, row.now.y | tiles.x, row.now.zw);
        }
        store_row(soup, y, row);
        next_live_rows |= (u32(row.now.z != 0u) << y) | with_neighbours(u32(row.now.x != 0u) << y);
        for (var listed = select(0u, row.now.x, stage == STEPPING); listed != 0u; listed &= listed - 1u) {
            textureStore(steps, step_place(job), vec4(job_of(soup, round, y) | countTrailingZeros(listed)));
            job++;
        }
    }
    states[soup].live_rows = next_live_rows;
}
