// Steps one small tile by eight generations, entirely in registers.
//
// The tile and eight cells of each neighbour make a 32x32 window, one word a row. Each generation makes one
// more cell at the window's edge wrong, so after eight the tile itself is still exact.
#include pattern_batch/tiles.wgsl
#include step/family.wgsl

// The slots of the nine tiles, left to right, and in `above.w` the slot to write. Slot 0 is always empty.
struct Job {
    above: vec4<u32>,
    level: vec4<u32>,
    below: vec4<u32>,
}

@group(0) @binding(1) var jobs: texture_2d<u32>;
// The population, and from bit 16 on a flag for each quarter that changed, in reading order.
@group(0) @binding(2) var<storage, read_write> reports: array<u32>;

fn load_job(index: u32) -> Job {
    let first = vec2(index % $SLOTS_PER_ROW * 3u, index / $SLOTS_PER_ROW);
    return Job(
        textureLoad(jobs, first, 0),
        textureLoad(jobs, first + vec2(1u, 0u), 0),
        textureLoad(jobs, first + vec2(2u, 0u), 0),
    );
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

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let job = load_job(id.x);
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

    // When the generations are unrolled, the compiler drops the work on rows that no longer reach the tile.
#if LOOPS
    for (var generation = 0; generation < 8; generation++) {
#end
#for generation in UNROLLED
    {
#if RELATIVE
#if LOOPS
        set_generation(u32(generation));
#else
        set_generation($generation);
#end
#end
        var advanced = take_row(History(), rows[0], false);
#if LOOPS_OVER_ROWS
        for (var row = 0; row < 31; row++) {
            advanced = take_row(advanced.history, rows[row + 1], false);
            rows[row] = advanced.word;
        }
#else
#for row in 31
        advanced = take_row(advanced.history, rows[$row + 1], $row % 2 == 0);
        rows[$row] = advanced.word;
#end
#end
    }
#end
#if LOOPS
    }
#end

    var report = 0u;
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
        var occupied = vec4(0u);
        var changed = vec4(0u);
#for plane in PLANES
        {
            let after = tile_part(bands[$plane]);
            store_half(job.above.w, $plane, $half, after);
            occupied |= after;
            changed |= after ^ before[$plane][$half];
        }
#end
        let columns = changed.x | changed.y | changed.z | changed.w;
        let quarters = u32((columns & 0x00ff00ffu) != 0u) | (u32((columns & 0xff00ff00u) != 0u) << 1u);
        report += dot(countOneBits(occupied), vec4(1u)) + (quarters << (16u + 2u * $half));
    }
#end
    reports[id.x] = report;
}
