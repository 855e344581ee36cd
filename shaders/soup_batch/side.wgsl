// The side of the tiles that this pass reads.
@group(0) @binding(8) var<storage> read_side: u32;
