// Steps a window of 64x48 cells by eight generations, which leaves the 48x32 in its middle exact. One lane walks down it,
// and the generations form a pipeline in registers, as in `step/strip.wgsl`. A row is two words: the even columns and the
// odd ones.
//
// The file that includes this supplies `take_band`, which gets each band of the middle.
#include step/family.wgsl
#include soup_batch/bands.wgsl

// As a matrix of 4x4 bytes. It turns a word of each of four texels into the two words of two rows, and back.
fn transposed(words: vec4<u32>) -> vec4<u32> {
    const LOW = vec2(0x00ff00ffu);
    let even = (words.xz & LOW) | ((words.yw << vec2(8u)) & ~LOW);
    let odd = ((words.xz >> vec2(8u)) & LOW) | (words.yw & ~LOW);
    let left = vec2(even.x, odd.x);
    let right = vec2(even.y, odd.y);
    return vec4((left & vec2(0xffffu)) | (right << vec2(16u)), (left >> vec2(16u)) | (right & vec2(0xffff0000u)));
}

// Runs one generation on one row, and gives the row above it.
fn advance_row(history: ptr<function, array<History, 2>>, row: array<Word, 2>, odd_row: bool) -> array<Word, 2> {
    let even = visible_part(row[0]);
    let odd = visible_part(row[1]);
    let left = advance((*history)[0], shifted(Visible(), odd, 31u), row[0], odd, false, odd_row);
    let right = advance((*history)[1], even, row[1], shifted(even, Visible(), 1u), true, odd_row);
    *history = array(left.history, right.history);
    return array(left.word, right.word);
}

#if ENVELOPE
fn live_in(word: Word) -> u32 {
    let stored = encode(word);
    var live = 0u;
#for plane in PLANES
    live |= stored[$plane];
#end
    return live;
}

fn majority(first: vec2<u32>, second: vec2<u32>, third: vec2<u32>) -> vec2<u32> {
    return (first & second) | ((first | second) & third);
}

// What a stage remembers for the envelope: the last row's part of it so far, and for the last two rows how many of each
// three adjacent cells live. A sum's ones are in xy, and its twos in zw.
struct Trail {
    envelope: vec2<u32>,
    above: vec4<u32>,
    level: vec4<u32>,
}

// Takes in a row and its part of the envelope so far. Gives the part of the row above, with this generation added.
fn advance_envelope(trail: ptr<function, Trail>, row: array<Word, 2>, envelope: vec2<u32>) -> vec2<u32> {
    let live = vec2(live_in(row[0]), live_in(row[1]));
    let beyond = vec2(live.y << 1u, live.x >> 1u);
    let below = vec4(live ^ live.yx ^ beyond, majority(live, live.yx, beyond));
    let above = (*trail).above;
    let level = (*trail).level;
    let some = above | level | below;
    let two_or_more = some.zw | majority(above.xy, level.xy, below.xy);
    let three_or_more = majority(above.zw, level.zw, below.zw) | (some.zw & some.xy) | (above.xy & level.xy & below.xy);
    let finished = (*trail).envelope | select(two_or_more, three_or_more, $CROWD == 3);
    *trail = Trail(envelope | live, level, below);
    return finished;
}
#end

// `links` are those of the `side` that is read.
fn walk(tile: u32, links: vec3<u32>, side: u32) {
    let quad = select(vec4(tile, links), vec4(links.zyx, tile), side == 1u);
    var histories: array<array<History, 2>, 8>;
#if ENVELOPE
    var trails: array<Trail, 8>;
#end
    var before: Band;
    for (var band = 0u; band < 6u; band++) {
        var window: array<Texels, 4>;
#for column in 4
        {
            let texel = in_quad(quad, $column + 2u * side, band + 2u * side);
#for plane in PLANES
            window[$column][$plane] = load_texel(cells, texel_of(texel.x, texel.y, $plane, $PLANES));
#end
        }
#end
        var after: Band;
        var envelope: array<vec4<u32>, 3>;
#if LOOPS_OVER_ROWS
        for (var turn = 0u; turn < 4u / $PAIRS; turn++) {
#else
        {
            const turn = 0u;
#end
            var rows: array<array<Word, 2>, 2 * $PAIRS>;
            var lived: array<vec2<u32>, 2 * $PAIRS>;
#for pair in PAIRS
#for plane in PLANES
            {
                let words = transposed(vec4(window[0][$plane].x, window[1][$plane].x, window[2][$plane].x, window[3][$plane].x));
#for word in 4
                rows[2 * $pair + $word / 2][$word % 2][$plane] = words[$word];
                window[$word][$plane] = window[$word][$plane].yzwx;
#end
            }
#end
#for word in 4
            rows[2 * $pair + $word / 2][$word % 2] = decode(rows[2 * $pair + $word / 2][$word % 2]);
#end
#end

#for number in STAGES
#if LOOPS_OVER_STAGES
            for (var stage = 0u; stage < 8u; stage++) {
#else
#if SKIPS_STAGES
            // The first rows that come down the pipeline do not reach the middle.
            if 4u * band + $PAIRS * (turn + 1u) > $number {
#else
            {
#end
                const stage = u32($number);
#end
#if COUNTS_GENERATIONS
                set_generation(stage);
#end
                var history = histories[stage];
#if ENVELOPE
                var trail = trails[stage];
#end
#for pair in PAIRS
#for line in 2
                {
                    const ROW = 2 * $pair + $line;
#if ENVELOPE
                    lived[ROW] = advance_envelope(&trail, rows[ROW], lived[ROW]);
#end
                    rows[ROW] = advance_row(&history, rows[ROW], $line == 1);
                }
#end
#end
                histories[stage] = history;
#if ENVELOPE
                trails[stage] = trail;
#end
            }
#end

#for pair in PAIRS
            {
#if ENVELOPE
                let words = transposed(vec4(lived[2 * $pair], lived[2 * $pair + 1]) >> vec4(4u));
#for column in 3
                envelope[$column] = vec4(envelope[$column].yzw, words[$column]);
#end
#else
                let stored = array(encode(rows[2 * $pair][0]), encode(rows[2 * $pair][1]), encode(rows[2 * $pair + 1][0]), encode(rows[2 * $pair + 1][1]));
#for plane in PLANES
                {
                    let words = transposed(vec4(stored[0][$plane], stored[1][$plane], stored[2][$plane], stored[3][$plane]) >> vec4(4u));
#for column in 3
                    after[$column][$plane] = vec4(after[$column][$plane].yzw, words[$column]);
#end
                }
#end
#end
            }
#end
        }
        // A row comes out of the pipeline one band after it went in.
        if band >= 2u {
#if ENVELOPE
            take_band(tile, band - 2u, before, envelope);
#else
            take_band(tile, band - 2u, before, after);
#end
        }
#for column in 3
#for plane in PLANES
        before[$column][$plane] = ((window[$column][$plane] >> vec4(4u)) & vec4(0x0f0f0f0fu)) | ((window[$column + 1][$plane] << vec4(4u)) & vec4(0xf0f0f0f0u));
#end
#end
    }
}
