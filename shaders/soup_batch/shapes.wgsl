// The shapes that the host has taught. A match is of the cells and not of their hash, so it is exact.
#declare soups ShapeFacts

// 16x16 cells in every plane, as two texels with their columns in order.
alias Patch = array<array<vec4<u32>, 2>, $PLANES>;

struct Shape {
    facts: ShapeFacts,
    // From the corner of their box.
    cells: Patch,
}

// Shape 0 stands for none.
@group(0) @binding(6) var<storage, read_write> shapes: array<Shape>;
// The first shape with each hash.
@group(0) @binding(13) var<storage, read_write> chains: array<atomic<u32>>;

fn hash_of(cells: Patch) -> u32 {
    var mixed = vec4(0u);
#for plane in PLANES
#for half in 2
    mixed = (mixed ^ (mixed >> vec4(15u)) ^ cells[$plane][$half]) * vec4(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u, 0x7feb352du);
#end
#end
    let sum = dot(mixed ^ (mixed >> vec4(16u)), vec4(0x846ca68bu));
    return (sum >> 8u) & (arrayLength(&chains) - 1u);
}
