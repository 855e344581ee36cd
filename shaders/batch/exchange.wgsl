// Gives each lane the row above its own and the row below. The lanes of a stack form a loop, as on a torus.

struct Outer {
    above: Row,
    below: Row,
}

// The lane that is so many places further round the stack.
fn lane_after(lane: u32, places: u32) -> u32 {
    return lane - held.level + (held.level + places) % $STACK;
}

#if SHARED
var<workgroup> tops: array<array<u32, $LANES>, $WORDS * $PLANES>;
var<workgroup> bottoms: array<array<u32, $LANES>, $WORDS * $PLANES>;
#end

// With SHUFFLE, a stack lies within one subgroup, and `lane` counts from the start of that.
fn exchange(lane: u32, top: Row, bottom: Row) -> Outer {
    var outer = Outer(bottom, top);
    let upper = lane_after(lane, $STACK - 1);
    let lower = lane_after(lane, 1u);
#if SHARED
    // Until here, some lane may still be reading the last generation's rows.
    workgroupBarrier();
#for word in WORDS
#for plane in PLANES
    tops[$word * $PLANES + $plane][lane] = top[$word][$plane];
    bottoms[$word * $PLANES + $plane][lane] = bottom[$word][$plane];
#end
#end
    workgroupBarrier();
#end
#for word in WORDS
#for plane in PLANES
#if SHARED
    outer.above[$word][$plane] = bottoms[$word * $PLANES + $plane][upper];
    outer.below[$word][$plane] = tops[$word * $PLANES + $plane][lower];
#end
#if SHUFFLE
    outer.above[$word][$plane] = subgroupShuffle(bottom[$word][$plane], upper);
    outer.below[$word][$plane] = subgroupShuffle(top[$word][$plane], lower);
#end
#if DEAD
    outer.above[$word][$plane] &= select(~0u, 0u, held.level == 0u);
    outer.below[$word][$plane] &= select(~0u, 0u, held.level == $STACK - 1);
#end
#end
#end
    return outer;
}
