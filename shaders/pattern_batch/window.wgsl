// Steps one small tile by eight generations, entirely in registers.
//
// The tile and eight cells of each neighbour make a 32x32 window, one word a row. Each generation makes one
// more cell at the window's edge wrong, so after eight the tile itself is still exact.
#include pattern_batch/tiles.wgsl
#include step/family.wgsl

// The slots of the nine tiles, left to right, and in `above.w` the slot to write.
struct Job {
    above: vec4<u32>,
    level: vec4<u32>,
    below: vec4<u32>,
}

struct Stepped {
    population_before: u32,
    population: u32,
    // A bit for each quarter that changed, in reading order.
    quarters: u32,
    // A bit for each of the nine tiles, in reading order. A neighbour's is set if a cell of this tile lived
    // beside it in any of the eight generations. The tile's own is set if any cell lived beside this tile.
    touched: u32,
}

// Eight rows of the window.
struct Band {
    even: vec4<u32>,
    odd: vec4<u32>,
}

fn load_band(slots: vec4<u32>, plane: u32, half: u32) -> Band {
    let left = load_half(slots.x, plane, half);
    let own = load_half(slots.y, plane, half);
    let right = load_half(slots.z, plane, half);
    return Band(
        ((left >> vec4(8u)) & vec4(0xffu)) | ((own & vec4(0xffffu)) << vec4(8u)) | (right << vec4(24u)),
        (left >> vec4(24u)) | ((own >> vec4(16u)) << vec4(8u)) | ((right >> vec4(16u)) << vec4(24u)),
    );
}

fn tile_part(band: Band) -> vec4<u32> {
    return ((band.even >> vec4(8u)) & vec4(0xffffu)) | ((band.odd >> vec4(8u)) << vec4(16u));
}

fn take_row(history: History, row: Word, odd: bool) -> Advanced {
    let shown = visible_part(row);
    return advance(history, shifted(Visible(), shown, 31u), row, shifted(shown, Visible(), 1u), false, odd);
}

fn any_plane(word: Word) -> u32 {
    var cells = 0u;
#for plane in PLANES
    cells |= word[$plane];
#end
    return cells;
}

// `edges` is all that has lived in rows 7, 8, 23 and 24 of the window, and `inner` in the rows between.
fn touched_tiles(edges: vec4<u32>, inner: u32) -> u32 {
    const TILE = 0x00ffff00u;
    const BESIDE = 0x01000080u;
    let level = inner | edges.y | edges.z;
    let rows = vec3(edges.y, level, edges.z);
    let around = ((edges.x | edges.w) & (TILE | BESIDE)) | (level & BESIDE);
    let middle = select(vec3(0u), vec3(2u), vec3(edges.y & TILE, around, edges.z & TILE) != vec3(0u));
    let threes = ((rows >> vec3(8u)) & vec3(1u)) | middle | ((rows >> vec3(21u)) & vec3(4u));
    return threes.x | (threes.y << 3u) | (threes.z << 6u);
}

fn step_tile(job: Job) -> Stepped {
    var rows: array<Word, 32>;
    var before: array<array<vec4<u32>, 2>, $PLANES>;
#for plane in PLANES
    {
        let bands = array(
            load_band(job.above, $plane, 1),
            load_band(job.level, $plane, 0),
            load_band(job.level, $plane, 1),
            load_band(job.below, $plane, 0),
        );
        before[$plane] = array(tile_part(bands[1]), tile_part(bands[2]));
#for band in 4
#for pair in 4
        rows[8 * $band + 2 * $pair][$plane] = bands[$band].even[$pair];
        rows[8 * $band + 2 * $pair + 1][$plane] = bands[$band].odd[$pair];
#end
#end
    }
#end
#for row in 32
    rows[$row] = decode(rows[$row]);
#end

    var edges = vec4(0u);
    var inner = 0u;
    // The generations are in STAGES, and each stage leaves out the rows that no longer reach the tile.
    const GENERATIONS = 8 / $STAGES;
#for stage in STAGES
#if LOOPS
    for (var generation = GENERATIONS * $stage; generation < GENERATIONS * ($stage + 1); generation++) {
#else
    {
        const generation = $stage;
#end
#if RELATIVE
        set_generation(u32(generation));
#end
        edges |= vec4(any_plane(rows[7]), any_plane(rows[8]), any_plane(rows[23]), any_plane(rows[24]));
#for row in 14
        inner |= any_plane(rows[9 + $row]);
#end
        const FIRST = GENERATIONS * $stage;
        var advanced = take_row(History(), rows[FIRST], false);
#if LOOPS_OVER_ROWS
        for (var row = FIRST; row < 31 - FIRST; row++) {
            advanced = take_row(advanced.history, rows[row + 1], false);
            rows[row] = advanced.word;
        }
#else
#for row in 31
#if LOOPS
        if $row >= FIRST && $row < 31 - FIRST {
#else
        {
#end
            advanced = take_row(advanced.history, rows[$row + 1], $row % 2 == 0);
            rows[$row] = advanced.word;
        }
#end
#end
    }
#end

    var stepped = Stepped(0u, 0u, 0u, touched_tiles(edges, inner));
#for half in 2
    {
        var bands: array<Band, $PLANES>;
#for pair in 4
        {
            let even = encode(rows[8 + 8 * $half + 2 * $pair]);
            let odd = encode(rows[9 + 8 * $half + 2 * $pair]);
#for plane in PLANES
            bands[$plane].even[$pair] = even[$plane];
            bands[$plane].odd[$pair] = odd[$plane];
#end
        }
#end
        var was_occupied = vec4(0u);
        var occupied = vec4(0u);
        var changed = vec4(0u);
#for plane in PLANES
        {
            let after = tile_part(bands[$plane]);
            store_half(job.above.w, $plane, $half, after);
            was_occupied |= before[$plane][$half];
            occupied |= after;
            changed |= after ^ before[$plane][$half];
        }
#end
        let columns = changed.x | changed.y | changed.z | changed.w;
        let quarters = u32((columns & 0x00ff00ffu) != 0u) | (u32((columns & 0xff00ff00u) != 0u) << 1u);
        stepped.population_before += dot(countOneBits(was_occupied), vec4(1u));
        stepped.population += dot(countOneBits(occupied), vec4(1u));
        stepped.quarters |= quarters << (2u * $half);
    }
#end
    return stepped;
}
