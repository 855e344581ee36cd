// The two sides of the tiles, as a kernel that walks down one uses them.

@group(0) @binding(10) var cells: Source;
@group(0) @binding(11) var written: Destination;

// Eight rows of a tile.
alias Band = array<Texels, 3>;

fn write_band(tile: u32, band: u32, texels: Band) {
#for column in 3
#for plane in PLANES
    textureStore(written, texel_of(tile, 3u * band + $column, $plane, $PLANES), texels[$column][$plane]);
#end
#end
}
