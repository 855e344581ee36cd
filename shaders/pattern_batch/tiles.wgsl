// A small tile is 16x16 cells. In each plane it has two halves of eight rows, two rows to a word.
//
// The slots are in a texture because the software driver reads one several times faster than a buffer. A
// texel is a whole half (WIDE), or one word on an adapter where one kernel cannot read and write more.
//
// The texture is bound as read-write, which gets a barrier on DX12. A write-only and then a read-only use would not.

#if WIDE
@group(0) @binding(0) var tiles: texture_storage_2d<rgba32uint, read_write>;

fn texel_of(slot: u32, plane: u32, half: u32) -> vec2<u32> {
    return vec2((slot % $SLOTS_PER_ROW * $PLANES + plane) * 2u + half, slot / $SLOTS_PER_ROW);
}

fn load_half(slot: u32, plane: u32, half: u32) -> vec4<u32> {
    return textureLoad(tiles, texel_of(slot, plane, half));
}

fn store_half(slot: u32, plane: u32, half: u32, words: vec4<u32>) {
    textureStore(tiles, texel_of(slot, plane, half), words);
}
#else
@group(0) @binding(0) var tiles: texture_storage_2d<r32uint, read_write>;

fn texel_of(slot: u32, plane: u32, half: u32, word: u32) -> vec2<u32> {
    return vec2((slot % $SLOTS_PER_ROW * $PLANES + plane) * 8u + half * 4u + word, slot / $SLOTS_PER_ROW);
}

fn load_half(slot: u32, plane: u32, half: u32) -> vec4<u32> {
    var words: vec4<u32>;
#for word in 4
    words[$word] = textureLoad(tiles, texel_of(slot, plane, half, $word)).x;
#end
    return words;
}

fn store_half(slot: u32, plane: u32, half: u32, words: vec4<u32>) {
#for word in 4
    textureStore(tiles, texel_of(slot, plane, half, $word), vec4(words[$word]));
#end
}
#end
