// Steps the cells near the seams of a large grid by a whole pass, in shared memory.
//
// A workgroup holds two patches that face each other across a seam. Each is four squares of 32x32 cells in a line
// along its edge, and sticks out over the edge by one cell. Before each generation, every such outer cell is
// copied from the cell that is seen there. The patches' other sides go wrong by one cell in each generation, and
// are not kept.
#include step/seams/words.wgsl
#declare step Square PatchPair SQUARES_PER_PATCH COPIES_PER_LANE

@group(0) @binding(Resource_SeamPlan) var<storage> pairs: array<PatchPair>;

// Square after square, and row after row. So the word below is the next one, and in a patch that lies along a row,
// the square to the right is 8 lanes further.
const WORDS = 256u;
var<workgroup> words: array<array<atomic<u32>, WORDS>, $PLANES>;

// For each lane, the first and the last cell of the six rows that it steps from. Row r has bits r and 31 - r.
var<workgroup> row_ends: array<Word, SEAM_LANES>;
const FIRST_CELL = 1u;
const LAST_CELL = 0x80000000u;

// 32 cells from `at` on, which wrap at the right edge.
fn read_word(at: vec2<i32>) -> Word {
    let width = grid_size().x;
    let length = min(TILE_COLUMNS - (at.x + grid_corner().x) % TILE_COLUMNS, width - at.x);
    var word = read_in_tile(at);
    if length < 32 {
        let rest = read_in_tile(vec2((at.x + length) % width, at.y));
#for plane in PLANES
        word[$plane] |= rest[$plane] << u32(length);
#end
    }
    return word;
}

fn mask_of_row(masks: vec2<u32>, row: u32) -> u32 {
    return masks.x * ((masks.y >> row) & 1u);
}

// A lane holds four rows of a square.
@compute @workgroup_size(SEAM_LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let square = pairs[group.x].squares[lane / 8u];
    let first = 4u * lane;
    let size = grid_size();
#for row in 4
    let at$row = (square.corner + vec2(0, i32(first % 32u) + $row) + size) % size;
    let inside$row = mask_of_row(square.inside, first % 32u + $row);
    var word$row = decode(read_word(at$row));
#end
#for copy in 5
    let copy$copy = vec2<u32>(halves(pairs[group.x].copies[COPIES_PER_LANE * lane + $copy]));
#end

    let depth = job.work.depth;
    for (var generation = 0u; generation < depth; generation++) {
#if COUNTS_GENERATIONS
        set_generation(job.work.parity + generation);
#end
#for row in 4
#for plane in PLANES
        atomicStore(&words[$plane][first + $row], word$row[$plane] & inside$row);
#end
#end
        workgroupBarrier();
#for copy in 5
#for plane in PLANES
        if ((atomicLoad(&words[$plane][copy$copy.y / 32u]) >> (copy$copy.y % 32u)) & 1u) == 1u {
            atomicOr(&words[$plane][copy$copy.x / 32u], 1u << (copy$copy.x % 32u));
        }
#end
#end
        workgroupBarrier();
        var rows: array<Word, 6>;
        var ends: Word;
#for row in 6
#for plane in PLANES
        rows[$row][$plane] = atomicLoad(&words[$plane][(first + WORDS + $row - 1u) % WORDS]);
        ends[$plane] |= ((rows[$row][$plane] & FIRST_CELL) << $row) | ((rows[$row][$plane] & LAST_CELL) >> $row);
#end
#end
        row_ends[lane] = ends;
        workgroupBarrier();
        let left_ends = row_ends[(lane + SEAM_LANES - 8u) % SEAM_LANES];
        let right_ends = row_ends[(lane + 8u) % SEAM_LANES];
        var advanced: Advanced;
        var next: array<Word, 6>;
#for row in 6
        {
            var left: Word;
            var right: Word;
#for plane in PLANES
            left[$plane] = left_ends[$plane] << $row;
            right[$plane] = right_ends[$plane] >> $row;
#end
            let here = rows[$row];
            let west = shifted(visible_part(left), visible_part(here), 31u);
            let east = shifted(visible_part(here), visible_part(right), 1u);
            advanced = advance(advanced.history, west, here, east, false, $row % 2 == 1);
            next[$row] = advanced.word;
        }
#end
#for row in 4
        word$row = next[$row + 2];
#end
    }

#for row in 4
    write_to_seams(at$row, encode(word$row), mask_of_row(square.kept, first % 32u + $row));
#end
}
