// Reads a few cells, and finds them among the known shapes.
#include soup_batch/shapes.wgsl

@group(0) @binding(10) var cells: Source;

// Three texels, one below the other, moved up by fewer than 16 rows. Gives the first two.
fn raised(texels: array<vec4<u32>, 3>, rows: u32) -> array<vec4<u32>, 2> {
    let by_eight = (rows & 8u) != 0u;
    var moved = array(select(texels[0], texels[1], by_eight), select(texels[1], texels[2], by_eight), select(texels[2], vec4(0u), by_eight), vec4(0u));
#for number in 3
    moved[$number] = select(moved[$number], vec4(moved[$number].zw, moved[$number + 1].xy), (rows & 4u) != 0u);
#end
#for number in 3
    moved[$number] = select(moved[$number], vec4(moved[$number].yzw, moved[$number + 1].x), (rows & 2u) != 0u);
#end
#for number in 2
    moved[$number] = select(moved[$number], (moved[$number] >> vec4(16u)) | (vec4(moved[$number].yzw, moved[$number + 1].x) << vec4(16u)), (rows & 1u) != 0u);
#end
    return array(moved[0], moved[1]);
}

// `corner` is from that of the quad.
fn patch_at(quad: vec4<u32>, corner: vec2<u32>) -> Patch {
    let shift = corner.x % 16u;
    let from_left = vec4((0xffffu >> shift) * 0x10001u);
    var found: Patch;
#for plane in PLANES
    {
        var texels: array<vec4<u32>, 3>;
#for band in 3
        {
            let first = in_quad(quad, corner.x / 16u, corner.y / 8u + $band);
            let second = in_quad(quad, corner.x / 16u + 1u, corner.y / 8u + $band);
            let left = in_order(load_texel(cells, texel_of(first.x, first.y, $plane, $PLANES)));
            let right = in_order(load_texel(cells, texel_of(second.x, second.y, $plane, $PLANES)));
            texels[$band] = ((left >> vec4(shift)) & from_left) | ((right << vec4(16u - shift)) & ~from_left);
        }
#end
        found[$plane] = raised(texels, corner.y % 8u);
    }
#end
    return found;
}

struct Match {
    // Of the box around the cells, from that of the patch.
    corner: vec2<i32>,
    shape: u32,
}

fn find_shape(given: Patch) -> Match {
    var live = array(vec4(0u), vec4(0u));
#for plane in PLANES
    live = array(live[0] | given[$plane][0], live[1] | given[$plane][1]);
#end
    let columns = or_of(live[0] | live[1]);
    let left = countTrailingZeros(columns | (columns >> 16u));
    let pair = countTrailingZeros(nonzero_bits(live[0]) | (nonzero_bits(live[1]) << 4u));
    let upper_rows = nonzero_bits(live[0] & vec4(0xffffu)) | (nonzero_bits(live[1] & vec4(0xffffu)) << 4u);
    let top = 2u * pair + ((~upper_rows >> pair) & 1u);

    var wanted: Patch;
#for plane in PLANES
    wanted[$plane] = raised(array(given[$plane][0] >> vec4(left), given[$plane][1] >> vec4(left), vec4(0u)), top);
#end
    var shape = atomicLoad(&chains[hash_of(wanted)]);
    while shape != 0u {
        var differing = vec4(0u);
#for plane in PLANES
#for half in 2
        differing |= shapes[shape].cells[$plane][$half] ^ wanted[$plane][$half];
#end
#end
        if or_of(differing) == 0u {
            break;
        }
        shape = shapes[shape].facts.next_in_chain;
    }
    return Match(vec2(i32(left), i32(top)), shape);
}
