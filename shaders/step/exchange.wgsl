// Passes the `Line`s of each lane's top and bottom row to the lanes above and below it. The first and the
// last lane of a workgroup get meaningless lines, which is why they are halo.

// The lines of one texel's four words.
alias Lines = array<Line, 4>;
// The same, in the form that shared memory moves fastest.
alias Packets = array<vec4<u32>, $LINE_WORDS>;

struct Outer {
    above: Lines,
    below: Lines,
}

fn packets_of(lines: Lines) -> Packets {
    var packets: Packets;
#for part in LINE_WORDS
    packets[$part] = vec4(lines[0][$part], lines[1][$part], lines[2][$part], lines[3][$part]);
#end
    return packets;
}

fn lines_of(packets: Packets) -> Lines {
    var lines: Lines;
#for word in 4
#for part in LINE_WORDS
    lines[$word][$part] = packets[$part][$word];
#end
#end
    return lines;
}

#if SHUFFLE
// Lines go by subgroup shuffles, and through shared memory only from one subgroup to the next.
//
// WGSL does not tie a subgroup's lanes to `local_invocation_index`, so a lane's place comes from the subgroup's
// own numbers alone. Nor does it promise that lanes meet again after a branch, so every shuffle follows a barrier
// with no branch between.
struct Lane {
    subgroup: u32,
    index: u32,
    size: u32,
}

// These are the same in every lane, so all leave together if they do not fit. WGSL's analysis of barriers sees that
// only if they are in no struct with values that differ.
struct Subgroups {
    @builtin(num_subgroups) count: u32,
    @builtin(subgroup_size) size: u32,
}

// The first of the board's `Counters`.
@group(0) @binding(Resource_Counters) var<storage, read_write> stalled: atomic<u32>;
#declare board Stall

// Other lanes may read a phase's lines until the next barrier, so consecutive phases use different sets. The
// last phase has the third. Entry n holds the lines on each side of the boundary above subgroup n.
var<workgroup> tops: array<array<Packets, $MOST_SUBGROUPS + 1>, 3>;
var<workgroup> bottoms: array<array<Packets, $MOST_SUBGROUPS + 1>, 3>;

// Checks that every subgroup is full, which WGSL does not promise, and that there are few enough.
fn can_exchange(subgroups: Subgroups) -> bool {
    let can = subgroups.count * subgroups.size == $LANES && subgroups.count <= $MOST_SUBGROUPS;
    if !can {
        atomicOr(&stalled, Stall_UnfitSubgroups);
    }
    return can;
}

fn position_of(lane: Lane) -> u32 {
    return lane.subgroup * lane.size + lane.index;
}

fn exchange(lane: Lane, phase: u32, top_lines: Lines, bottom_lines: Lines) -> Outer {
    let used = select(phase % 2u, 2u, phase == $PHASES - 1);
    let last = lane.size - 1u;
    // This changes nothing, but tells the compiler that the indices need no check.
    let subgroup = lane.subgroup % $MOST_SUBGROUPS;
    let top = packets_of(top_lines);
    let bottom = packets_of(bottom_lines);
    if lane.index == 0u {
        tops[used][subgroup] = top;
    }
    if lane.index == last {
        bottoms[used][subgroup + 1u] = bottom;
    }
    workgroupBarrier();
    var above: Packets;
    var below: Packets;
#for part in LINE_WORDS
    above[$part] = subgroupShuffle(bottom[$part], (lane.index - 1u) & last);
    below[$part] = subgroupShuffle(top[$part], (lane.index + 1u) & last);
#end
    if lane.index == 0u {
        above = bottoms[used][subgroup];
    }
    if lane.index == last {
        below = tops[used][subgroup + 1u];
    }
    return Outer(lines_of(above), lines_of(below));
}
#else
// Lines go through shared memory, which every adapter has.
struct Lane {
    @builtin(local_invocation_index) index: u32,
}

// With OWN_SLOTS, no phase writes where another does, and that saves every second barrier.
const SLOTS = select(4u, u32($WORDS), $OWN_SLOTS);

// Single words, because packing them into vectors takes a move each.
var<workgroup> tops: array<array<u32, $LANES>, SLOTS * $LINE_WORDS>;
var<workgroup> bottoms: array<array<u32, $LANES>, SLOTS * $LINE_WORDS>;

fn position_of(lane: Lane) -> u32 {
    return lane.index;
}

fn exchange(lane: Lane, phase: u32, top: Lines, bottom: Lines) -> Outer {
    let words = select(4u, $HALO, phase == $PHASES - 1);
    let first = select(0u, 4u * phase, $OWN_SLOTS);
#if OWN_SLOTS
#else
    // Until here, some lane may still be reading the last phase's lines.
    workgroupBarrier();
#end
#for word in 4
    if $word < words {
#for part in LINE_WORDS
        tops[SLOTS * $part + first + $word][lane.index] = top[$word][$part];
        bottoms[SLOTS * $part + first + $word][lane.index] = bottom[$word][$part];
#end
    }
#end
    workgroupBarrier();
    var outer: Outer;
#for word in 4
    if $word < words {
#for part in LINE_WORDS
        outer.above[$word][$part] = bottoms[SLOTS * $part + first + $word][(lane.index + $LANES - 1u) % $LANES];
        outer.below[$word][$part] = tops[SLOTS * $part + first + $word][(lane.index + 1u) % $LANES];
#end
    }
#end
    return outer;
}
#end
