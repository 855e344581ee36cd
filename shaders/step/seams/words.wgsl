// Reads and writes adjacent cells at any place in the grid, for the kernels that step seams.
#include board/job.wgsl
#include step/family.wgsl
#include step/read_tile.wgsl
#include step/seams/layout.wgsl
#declare step SEAM_LANES

@group(0) @binding(Resource_SeamCells) var<storage, read_write> seam_words: array<atomic<u32>>;

// Up to 32 cells from `at` on. Those past the end of its tile or of the grid are 0.
fn read_in_tile(at: vec2<i32>) -> Word {
    let cell = vec2<u32>(at + grid_corner());
    let key = cell / vec2<u32>(vec2(TILE_COLUMNS, TILE_ROWS));
    let texels = read_tile(slot_of(key.y * job.columns + key.x), i32(cell.y) % TILE_ROWS, $MANY_SLABS);
    let first = vec4(cell.x / 32u % 4u);
    let bit = cell.x % 32u;
    var word: Word;
#for plane in PLANES
    {
        let words = linear_texel(texels[$plane]);
        let low = select(vec4(0u), words >> vec4(bit), first == vec4(0u, 1u, 2u, 3u));
        let high = select(vec4(0u), (words << vec4(1u)) << vec4(31u - bit), first + 1u == vec4(0u, 1u, 2u, 3u));
        word[$plane] = dot(low | high, vec4(1u));
    }
#end
    return word;
}

// Writes the cells under `mask`, of the 32 from `at` on. They wrap at the right edge.
fn write_to_seams(at: vec2<i32>, word: Word, mask: u32) {
    let size = grid_size();
    let width = size.x;
    // A turn writes as many as lie in one word of the buffer.
    var done = 0u;
    while done < 32u && (mask >> done) != 0u {
        let x = (at.x + i32(done)) % width;
        let column = u32(x + grid_corner().x);
        let length = min(32u - column % 32u, u32(width - x));
        let part = ((mask >> done) & low_bits(vec4(i32(length))).x) << (column % 32u);
        if part != 0u {
            let first = 4u * seam_texel(column / u32(TILE_COLUMNS), at.y, job.columns, size.y) + column / 32u % 4u;
#for plane in PLANES
            {
                // Another lane may be writing the same cells, with the same states.
                let bits = (word[$plane] >> done) << (column % 32u);
                atomicAnd(&seam_words[first + 4u * $plane], bits | ~part);
                atomicOr(&seam_words[first + 4u * $plane], bits & part);
            }
#end
        }
        done += length;
    }
}
