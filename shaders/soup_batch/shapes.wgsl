// The shapes that the host has taught. They are found in a trie of words, so no two can be mistaken.

struct Shape {
    // A box, from the corner of the shape, that moves with it and holds it in every generation.
    low: vec2<f32>,
    high: vec2<f32>,
    // How far it moves in a period.
    travel: vec2<i32>,
    // How far its corner moves in a round.
    shift: vec2<i32>,
    // Soups before this one go to the host, which keeps the first sample of each object.
    first_soup: vec2<u32>,
    period: u32,
    objects: u32,
    population: u32,
    // Its shape after a round, if it is a ship that can be removed.
    later: u32,
    // Whether it can be counted by itself when it is near another.
    is_simple: u32,
}

struct Node {
    parent: u32,
    label: u32,
    // The next node with the same hash.
    next: u32,
    shape: u32,
}

// Node 0 and shape 0 stand for none.
struct Table {
    buckets: array<u32, $BUCKETS>,
    shapes: array<Shape, $MOST_SHAPES>,
    nodes: array<Node>,
}

@group(0) @binding(2) var<storage> table: Table;

const ROOT = 0xffffffffu;
// This marks the first label of two shapes that do not affect each other.
const PAIR = 0x80000000u;

fn child_of(parent: u32, label: u32) -> u32 {
    let hash = (parent * 0x9e3779b1u + label) * 0x85ebca6bu;
    var index = table.buckets[hash / (0xffffffffu / $BUCKETS + 1u)];
    while index != 0u {
        let node = table.nodes[index];
        if node.parent == parent && node.label == label {
            break;
        }
        index = node.next;
    }
    return index;
}
