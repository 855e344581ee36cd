// Steps a strip of one tile by DEPTH generations, touching memory once.
//
// The kernel walks down the strip. A row is five words: the tile's 128 cells, then one word with 16 cells
// of each neighbour, which closes them into a loop of 160:
//
//     | word 0 | word 1 | word 2 | word 3 | right 16 : left 16 | (back to word 0)
//
// The generations form a pipeline in registers. Each stage takes a row, remembers what it needs of the
// last two, and hands on the row before, one generation older. The false joint in the middle of the last
// word spoils one more cell on each side a stage, so DEPTH is at most 16.
//
// One lane holds all five words, or with SHUFFLE five lanes of a subgroup hold one each.
//
// The rule's family supplies `Seen` (what a cell shows its neighbours), `Memory`, and the functions
// `decode`, `encode`, `seen`, `shifted` and `advance`.
#include common/tile.wgsl
#include common/read.wgsl
#include common/write.wgsl
#include step/row.wgsl
#include $FAMILY

// 32 cells in every plane.
alias Word = array<u32, $PLANES>;
alias Words = array<Word, $WORDS>;

struct Advanced {
    memory: Memory,
    word: Word,
}

struct Stage {
    memory: array<Memory, $WORDS>,
    words: Words,
}

@group(0) @binding(0) var<storage> strips: array<Strip>;
@group(0) @binding(1) var cells: Source;
@group(0) @binding(2) var written: Sink;

#if SHUFFLE
// Which word this lane holds, and the lane that holds word 0.
var<private> part: u32;
var<private> leader: u32;

fn own_part(own: vec4<u32>, halo: u32) -> array<u32, 1> {
    let pair = select(own.xy, own.zw, part >= 2u);
    return array(select(select(pair.x, pair.y, (part & 1u) == 1u), halo, part == 4u));
}
#else
fn own_part(own: vec4<u32>, halo: u32) -> array<u32, 5> {
    return array(own.x, own.y, own.z, own.w, halo);
}
#end

fn run_stage(memory: array<Memory, $WORDS>, words: Words, inside: array<u32, $WORDS>, row_inside: u32, odd: bool) -> Stage {
    var shown: array<Seen, $WORDS + 2>;
#for word in WORDS
    shown[$word + 1] = seen(words[$word]);
#end
#if SHUFFLE
    shown[0] = subgroupShuffle(shown[1], leader + (part + 4u) % 5u);
    shown[2] = subgroupShuffle(shown[1], leader + (part + 1u) % 5u);
#else
    shown[0] = shown[5];
    shown[6] = shown[1];
#end
    var stage: Stage;
#for word in WORDS
    {
        let west = shifted(shown[$word], shown[$word + 1], 31u);
        let east = shifted(shown[$word + 1], shown[$word + 2], 1u);
        let advanced = advance(memory[$word], west, words[$word], east, odd);
        stage.memory[$word] = advanced.memory;
        stage.words[$word] = advanced.word;
#if DEAD
#for plane in PLANES
        stage.words[$word][$plane] &= inside[$word] & row_inside;
#end
#end
    }
#end
    return stage;
}

fn load_words(walk: Walk, y: i32) -> Words {
    let row = load_row(walk, y);
    var words: Words;
#for plane in PLANES
    {
        let parts = own_part(row.own[$plane], row.halo[$plane]);
#for word in WORDS
        words[$word][$plane] = parts[$word];
#end
    }
#end
#for word in WORDS
    words[$word] = decode(words[$word]);
#end
    return words;
}

fn own_texels(walk: Walk, words: Words) -> Texels {
    var texels: Texels;
#for word in 4
    {
#if SHUFFLE
        var encoded = encode(words[0]);
#for plane in PLANES
        encoded[$plane] = subgroupShuffle(encoded[$plane], leader + $word);
#end
#else
        let encoded = encode(words[$word]);
#end
#for plane in PLANES
        texels[$plane][$word] = encoded[$plane];
#if RAGGED
        texels[$plane][$word] &= walk.own_columns[$word];
#end
#end
    }
#end
#for plane in PLANES
    // Always true. Without it, LLVM moves the last gates into the software driver's lane-by-lane store.
    texels[$plane] = select(vec4(0u), texels[$plane], walk.strip.written != NO_TILE);
#end
    return texels;
}

// Runs `length` rows through the pipeline, and stores the strip's own if `stores`.
fn step_strip(strip: Strip, length: i32, stores: bool) {
    let walk = walk_of(strip);
    let rows = halves(strip.rows);
    let inside = own_part(walk.inside_own, walk.inside_halo);
    var memory: array<array<Memory, $WORDS>, $DEPTH>;
    var first = rows.x - $DEPTH;
    loop {
        var words: array<Words, $UNROLL>;
#for line in UNROLL
        words[$line] = load_words(walk, first + $line);
#end
#for stage in DEPTH
#for line in UNROLL
        {
            let y = first + $line - $stage - 1;
            let row_inside = select(0u, ~0u, y >= walk.inside_rows.x && y < walk.inside_rows.y);
            let stage = run_stage(memory[$stage], words[$line], inside, row_inside, $line % 2 == 1);
            memory[$stage] = stage.memory;
            words[$line] = stage.words;
        }
#end
#end
#for line in UNROLL
        {
            let y = first + $line - $DEPTH;
            let texels = own_texels(walk, words[$line]);
            if stores && y >= rows.x && y < rows.y {
                write_texels(strip.written, y, texels);
            }
        }
#end
        first += $UNROLL;
        if first >= rows.x + length + $DEPTH {
            break;
        }
    }
}

#if SHUFFLE
// Lanes work in teams no larger than any subgroup; the few that are left over in a team only keep step.
@compute @workgroup_size($LANES)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_size) subgroup_size: u32,
    @builtin(subgroup_invocation_id) lane: u32,
) {
    const STRIPS_A_TEAM = $TEAM / 5u;
    let team = (group.x * $LANES + subgroup * subgroup_size + lane) / $TEAM;
    let member = lane % $TEAM / 5u;
    let index = team * STRIPS_A_TEAM + member;
    part = lane % $TEAM % 5u;
    leader = select(0u, lane - part, member < STRIPS_A_TEAM);
    let strip = strips[min(index, arrayLength(&strips) - 1u)];
    let rows = halves(strip.rows);
    let stores = part == 0u && member < STRIPS_A_TEAM && index < arrayLength(&strips);
    step_strip(strip, subgroupMax(rows.y - rows.x), stores);
}
#else
@compute @workgroup_size($LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < arrayLength(&strips) {
        let strip = strips[id.x];
        let rows = halves(strip.rows);
        step_strip(strip, rows.y - rows.x, true);
    }
}
#end
