// Sees whether a soup that is too large has exploded, as `analysis/objects/explosion.rs` has it, and finds its body. The
// host then needs only the other cells, and mostly there are none.
//
// A workgroup does one soup, and a lane does a block of 32x32 cells. Each live cell is grown into a square of 6x6, so that
// two squares touch just if their cells are at most 6 apart. The body is what a flood reaches through those squares.
#include soup_batch/texels.wgsl
#include soup_batch/state.wgsl
#include soup_batch/lists.wgsl
#include soup_batch/exchange.wgsl
#include soup_batch/either_side.wgsl
#declare soups FIRST_PLACE

// Its texels have their columns in order.
@group(0) @binding(11) var bodies: Destination;

// They are 6x7 tiles around the soup's middle. A soup with a cell outside them goes to the host whole.
const BLOCKS = vec2(9u, 7u);
const MOST_TURNS = 32u;

// The flooded cells of each block's first and last row, and first and last column. Empty blocks lie all around.
var<workgroup> borders: array<array<vec4<u32>, BLOCKS.x + 2u>, BLOCKS.y + 3u>;
var<workgroup> last_gain: u32;
// The most cells in a block, and then that block's lane in six bits.
var<workgroup> fullest: atomic<u32>;
// In all the blocks, and in the body.
var<workgroup> populations: array<atomic<u32>, 2>;
// The body's reach, plus FAR.
var<workgroup> body_reach: array<atomic<i32>, 4>;

alias Block = array<u32, 32>;

var<private> live: Block;
var<private> squares: Block;
var<private> flooded: Block;

fn widened(cells: u32) -> u32 {
    let two = cells | (cells << 1u);
    return two | (two << 2u) | (two << 4u);
}

// The block starts one texel right of this `column` of the quad, at the top of the quad's lower tiles.
fn load_block(quad: vec4<u32>, column: u32, side: u32) {
    var rows: array<u32, 40>;
#for band in 5
    {
        var texels: array<vec4<u32>, 3>;
#for across in 3
        {
            let texel = in_quad(quad, column + $across, 3u + $band);
#for plane in PLANES
            texels[$across] |= stopped_texel(side, texel_of(texel.x, texel.y, $plane, $PLANES));
#end
        }
#end
        let left = joined_rows(texels[0], vec4(0u));
        let own = joined_rows(texels[1], texels[2]);
#for row in 8
        rows[8 * $band + $row] = widened(own[$row]) | (widened(left[$row]) >> 16u);
        // The next bands overwrite the first, which lies above the block.
        live[(8 * $band + 24 + $row) % 32] = own[$row];
#end
    }
#end
#for row in 32
    squares[$row] = rows[$row + 3] | rows[$row + 4] | rows[$row + 5] | rows[$row + 6] | rows[$row + 7] | rows[$row + 8];
#end
}

fn and_beside(cells: u32) -> u32 {
    return cells | (cells << 1u) | (cells >> 1u);
}

// A carry runs from each seed to the end of its run.
fn filled_upwards(seeds: u32, open: u32) -> u32 {
    return (((open + seeds) ^ open) & open) | seeds;
}

// The runs of `open` that have one of these cells.
fn runs_with(cells: u32, open: u32) -> u32 {
    return reverseBits(filled_upwards(reverseBits(filled_upwards(cells & open, open)), reverseBits(open)));
}

// Floods down the block and up again, from the cells beside each of its borders. Gives its own borders.
fn flood_from(beside: vec4<u32>) -> vec4<u32> {
    var passed = beside.x;
#for row in 32
    flooded[$row] = runs_with(flooded[$row] | passed | ((beside.z >> $row) & 1u) | ((beside.w >> $row) << 31u), squares[$row]);
    passed = and_beside(flooded[$row]);
#end
    passed = beside.y;
    var columns = vec2(0u);
#for back in 32
    flooded[31 - $back] = runs_with(flooded[31 - $back] | passed, squares[31 - $back]);
    passed = and_beside(flooded[31 - $back]);
    columns = (columns << vec2(1u)) | vec2(flooded[31 - $back] & 1u, flooded[31 - $back] >> 31u);
#end
    return vec4(flooded[0], flooded[31], columns);
}

fn beside_borders(block: vec2<u32>) -> vec4<u32> {
    let x = block.x + 1u;
    let y = block.y + 1u;
    return vec4(
        and_beside(borders[y - 1u][x].y) | (borders[y - 1u][x - 1u].y >> 31u) | (borders[y - 1u][x + 1u].y << 31u),
        and_beside(borders[y + 1u][x].x) | (borders[y + 1u][x - 1u].x >> 31u) | (borders[y + 1u][x + 1u].x << 31u),
        and_beside(borders[y][x - 1u].w),
        and_beside(borders[y][x + 1u].z),
    );
}

fn count_of(cells: Block) -> u32 {
    var count = 0u;
#for row in 32
    count += countOneBits(cells[$row]);
#end
    return count;
}

// Returns whether the flood has come to rest.
fn flood(block: vec2<u32>) -> bool {
    var count = 0u;
    for (var turn = 1u; turn <= MOST_TURNS; turn++) {
        let beside = beside_borders(block);
        workgroupBarrier();
        borders[block.y + 1u][block.x + 1u] = flood_from(beside);
        let now = count_of(flooded);
        if now != count {
            last_gain = turn;
        }
        count = now;
        if workgroupUniformLoad(&last_gain) != turn {
            return true;
        }
    }
    return false;
}

// Keeps only the live cells of the flood, and adds them up. Gives how many are in the block's left and right half.
fn measure_body(block: vec2<u32>) -> vec2<u32> {
    var counts = vec2(0u);
    var used = vec2(0u);
#for row in 32
    flooded[$row] &= live[$row];
    counts += countOneBits(vec2(flooded[$row] << 16u, flooded[$row] >> 16u));
    used |= vec2(flooded[$row], u32(flooded[$row] != 0u) << $row);
#end
    if used.x != 0u {
        atomicAdd(&populations[1], counts.x + counts.y);
        let reach = vec4<i32>(vec4(countTrailingZeros(used), firstLeadingBit(used)) + 32u * block.xyxy) * vec4(-1, -1, 1, 1);
#for way in 4
        atomicMax(&body_reach[$way], reach[$way] + FAR);
#end
    }
    return counts;
}

fn is_explosion(soup: u32, side: u32) -> bool {
    let body = atomicLoad(&populations[1]);
    let across = atomicLoad(&body_reach[0]) - FAR + (atomicLoad(&body_reach[2]) - FAR);
    let down = atomicLoad(&body_reach[1]) - FAR + (atomicLoad(&body_reach[3]) - FAR);
    let longer = u32(max(across, down) + 1);
    let is_seen_whole = atomicLoad(&populations[0]) == atomicLoad(&soups[soup].populations[side]);
    let is_most = $BODY_TO_REST * (soups[soup].population - body) <= body;
    return is_seen_whole && body > $MOST_ISOLATED_CELLS && is_most && longer * longer <= $SPARSEST_BODY * body;
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let soup = item_of(FLOODS, group.x);
    let side = side_of(soup);
    // The last lane is left over, and gets no tiles.
    let block = vec2(lane % BLOCKS.x, lane / BLOCKS.x);
    let middle = (input.size / 2u + $MARGIN) / TILE;
    let column = 2u * block.x + 2u;
    let place = FIRST_PLACE + middle.x + column / 3u - 4u + ((middle.y + block.y - 4u) << 16u);
    let quad = select(vec4(0u), tiles_at(soup, place + TO_LINKS.wxyz), block.y < BLOCKS.y);
    load_block(quad, column % 3u, side);

    let population = count_of(live);
    atomicAdd(&populations[0], population);
    atomicMax(&fullest, (population << 6u) | lane);
    workgroupBarrier();
    flooded[16] = select(0u, squares[16] & (0u - squares[16]), atomicLoad(&fullest) % 64u == lane);
    let is_at_rest = flood(block);
    let counts = measure_body(block);
    workgroupBarrier();
    if !is_at_rest || !is_explosion(soup, side) {
        return;
    }
    soups[soup].has_exploded = 1u;
#for band in 4
#for half in 2
    {
        let texel = in_quad(quad, column % 3u + 1u + $half, 4u + $band);
        var rows: array<u32, 8>;
#for row in 8
        rows[$row] = flooded[8 * $band + $row];
#end
        if texel.x != 0u {
            textureStore(bodies, texel_of(texel.x, texel.y, 0u, 1u), texel_of_rows(rows, $half));
            if $band == 0 {
                // A tile with no other cells then counts as empty.
                atomicSub(&tiles[texel.x].sides[side], counts[$half] << 2u);
            }
        }
    }
#end
#end
}
