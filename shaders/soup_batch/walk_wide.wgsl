// Steps a window of 80x64 cells by one generation of Larger than Life, which leaves the 48x32 in its middle exact. Each
// of its rows becomes one of a grid's interleaved texels, so that the grid's way of counting serves here too.
//
// The file that includes this supplies `take_band`, which gets each band of the middle.
#include common/columns.wgsl
#include common/interleave.wgsl
#include step/wide/rule.wgsl
#include soup_batch/bands.wgsl

const RIM = 16;

// The window's live cells. Each row of the middle also gets the cells that will live.
var<private> window: array<vec4<u32>, 64>;
var<private> will_live: array<vec2<u32>, 32>;

alias WideRow = vec4<u32>;

fn run_ends(run: Run, y: i32, first_column: i32) -> RunEnds {
    return ends_in(window[(y + run.dy) & 63], run, first_column);
}

fn cells_beside(row: WideRow, dx: i32) -> vec4<u32> {
    return moved(row, move_by(-dx));
}

fn count_within(row: WideRow, span: vec2<i32>) -> i32 {
    return i32(dot(countOneBits(row & columns_within(span)), vec4(1u)));
}

fn step_row(tile: u32, y: i32, counts: array<Numbers, 4>, used: vec4<u32>) {
    let alive = window[y];
    var lives: vec4<u32>;
#for word in 4
    lives[$word] = lives_next(alive[$word], counts[$word], 0u - read_side);
#end
    will_live[y - RIM] = linear_texel(lives).xy;
}

fn texels_at(quad: vec4<u32>, column: u32, band: u32) -> Texels {
    let texel = in_quad(quad, column, band);
    var texels: Texels;
#for plane in PLANES
    texels[$plane] = load_texel(cells, texel_of(texel.x, texel.y, $plane, $PLANES));
#end
    return texels;
}

fn word_in(texels: Texels, index: u32) -> Word {
    var word: Word;
#for plane in PLANES
    word[$plane] = texels[$plane][index];
#end
    return word;
}

fn load_window(quad: vec4<u32>, side: u32) {
    for (var band = 0u; band < 8u; band++) {
        var alive: array<vec4<u32>, 5>;
#for column in 5
        {
            let texels = texels_at(quad, $column + side, band);
#for word in 4
            alive[$column][$word] = alive_in(word_in(texels, $word));
#end
            alive[$column] = in_order(alive[$column]);
        }
#end
        let left = joined_rows(alive[0], alive[1]);
        let middle = joined_rows(alive[2], alive[3]);
        let right = joined_rows(alive[4], vec4(0u));
#for row in 8
        window[8u * band + $row] = interleaved_texel(vec4(left[$row], middle[$row], right[$row], 0u));
#end
    }
}

// `links` are those of the `side` that is read.
fn walk(tile: u32, links: vec3<u32>, side: u32) {
    let quad = select(vec4(tile, links), vec4(links.zyx, tile), side == 1u);
    load_window(quad, side);
    walk_down(tile, vec2(RIM, RIM + 32), RIM, columns_within(vec2(RIM, RIM + 48)));
    for (var band = 0u; band < 4u; band++) {
        var rows: array<array<u32, 8>, 2>;
#for row in 8
        {
            let both = will_live[8u * band + $row];
            rows[0][$row] = both.x;
            rows[1][$row] = both.y;
        }
#end
        var before: Band;
        var after: Band;
#for column in 3
        {
            before[$column] = texels_at(quad, $column + 1u + side, band + 2u);
            let lives = as_stored(texel_of_rows(rows[($column + 1) / 2], ($column + 1u) % 2u));
#for word in 4
            {
                let next = next_state(word_in(before[$column], $word), lives[$word]);
#for plane in PLANES
                after[$column][$plane][$word] = next[$plane];
#end
            }
#end
        }
#end
        take_band(tile, band, before, after);
    }
}
