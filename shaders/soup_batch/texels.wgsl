// Where a tile's cells are kept. `gpu/soup_batch/mod.rs` describes tiles and their two sides.
//
// A texel is 16x8 cells of one bit plane, and a tile is three columns and four bands of texels. Each word of a texel is
// two rows, and each row is a byte of its even columns and then a byte of its odd ones.

#if READS_STORAGE
alias Source = texture_storage_2d<rgba32uint, read>;
#else
alias Source = texture_2d<u32>;
#end
alias Destination = texture_storage_2d<rgba32uint, write>;

const TILE = vec2(48u, 32u);

// One texel in every plane.
alias Texels = array<vec4<u32>, $PLANES>;

// `number` counts a tile's texels in reading order. The texture has so many `planes`. A tile is as square there as on the
// plane, because a card fetches a texel together with those above and below it.
fn texel_of(tile: u32, number: u32, plane: u32, planes: u32) -> vec2<u32> {
    return vec2((tile % $TILES_PER_ROW * 3u + number % 3u) * planes + plane, tile / $TILES_PER_ROW * 4u + number / 3u);
}

// A quad is two tiles by two, in reading order. Gives the tile that holds one of its texels, and the texel's number.
fn in_quad(quad: vec4<u32>, column: u32, band: u32) -> vec2<u32> {
    let pair = select(quad.xy, quad.zw, band >= 4u);
    return vec2(select(pair.x, pair.y, column >= 3u), band % 4u * 3u + select(column, column - 3u, column >= 3u));
}

fn load_texel(texture: Source, at: vec2<u32>) -> vec4<u32> {
#if READS_STORAGE
    return textureLoad(texture, at);
#else
    return textureLoad(texture, at, 0);
#end
}

fn any_plane_of(texels: Texels) -> vec4<u32> {
    var cells = vec4(0u);
#for plane in PLANES
    cells |= texels[$plane];
#end
    return cells;
}

fn or_of(words: vec4<u32>) -> u32 {
    return words.x | words.y | words.z | words.w;
}

// A bit for each word that is not 0.
fn nonzero_bits(words: vec4<u32>) -> u32 {
    return or_of(select(vec4(0u), vec4(1u, 2u, 4u, 8u), words != vec4(0u)));
}

fn swapped_bits(words: vec4<u32>, mask: u32, distance: u32) -> vec4<u32> {
    let differing = (words ^ (words >> vec4(distance))) & vec4(mask);
    return words ^ differing ^ (differing << vec4(distance));
}

// A texel with each row's 16 columns in order.
fn in_order(texel: vec4<u32>) -> vec4<u32> {
    return swapped_bits(swapped_bits(swapped_bits(texel, 0x00f000f0u, 4u), 0x0c0c0c0cu, 2u), 0x22222222u, 1u);
}

fn as_stored(in_order: vec4<u32>) -> vec4<u32> {
    return swapped_bits(swapped_bits(swapped_bits(in_order, 0x22222222u, 1u), 0x0c0c0c0cu, 2u), 0x00f000f0u, 4u);
}

// The rows of two adjacent texels whose columns are in order.
fn joined_rows(left: vec4<u32>, right: vec4<u32>) -> array<u32, 8> {
    let upper = (left & vec4(0xffffu)) | (right << vec4(16u));
    let lower = (left >> vec4(16u)) | (right & vec4(0xffff0000u));
    return array(upper.x, lower.x, upper.y, lower.y, upper.z, lower.z, upper.w, lower.w);
}

// The left texel of those rows, or with a `half` of 1 the right one.
fn texel_of_rows(rows: array<u32, 8>, half: u32) -> vec4<u32> {
    let upper = vec4(rows[0], rows[2], rows[4], rows[6]) >> vec4(16u * half);
    let lower = vec4(rows[1], rows[3], rows[5], rows[7]) >> vec4(16u * half);
    return (upper & vec4(0xffffu)) | (lower << vec4(16u));
}
