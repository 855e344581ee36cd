// Copies a tile to the output, clears it, or fills it with its part of a new soup, in that order.
#include pattern_batch/tiles.wgsl
#include common/soup.wgsl
#include soup_batch/jobs.wgsl
#include soup_batch/state.wgsl
#include soup_batch/input.wgsl
#include soup_batch/output.wgsl

// The second word has a bit to fill, a bit to clear, and then where the copy goes, if anywhere.
@group(0) @binding(4) var<storage> jobs: array<vec2<u32>>;
@group(0) @binding(5) var<storage> launch: vec4<u32>;
@group(0) @binding(8) var<storage> soup: Soup;

// Where the start of the soup that is being made is in the queue.
var<private> start: u32;

#if GIVEN
// Each row is a word for every 32 cells in every plane.
fn source_cell(seeded: Seeded, at: vec2<u32>) -> u32 {
    let first = 3u + (at.y * ((soup.source_size.x + 31u) / 32u) + at.x / 32u) * $PLANES;
    var state = 0u;
#for plane in PLANES
    state |= ((start_word(start, first + $plane) >> (at.x % 32u)) & 1u) << $plane;
#end
    return state;
}
#end

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let number = job_number(id);
    if number >= launch.w {
        return;
    }
    let job = jobs[number];
    let slot = slot_of(job.x);
    let copy = job.y >> 2u;
    if copy != 0u {
        output.words[copy] = job.x & 1023u;
#for plane in PLANES
#for half in 2
        {
            let words = load_half(slot, $plane, $half);
#for word in 4
            output.words[copy + 1u + 8u * $plane + 4u * $half + $word] = words[$word];
#end
        }
#end
#end
    }
    if (job.y & 3u) == 0u {
        return;
    }

    var words: array<array<u32, 8>, $PLANES>;
    if (job.y & 1u) != 0u {
        start = states[soup_of(job.x)].start;
        let seeded = Seeded(vec2(start_word(start, 3u), start_word(start, 4u)), soup.seeded.threshold, soup.seeded.choices);
        let corner = 16u * place_of(job.x) - input.corner;
        let size = input.size;
        for (var word = 0u; word < 8u; word++) {
            var planes: array<u32, $PLANES>;
            for (var bit = 0u; bit < 32u; bit++) {
                let at = corner + vec2(bit % 16u, 2u * word + bit / 16u);
                var state = 0u;
                if all(at < size) {
                    state = cell_in_area(seeded, at);
                }
#for plane in PLANES
                planes[$plane] |= ((state >> $plane) & 1u) << bit;
#end
            }
#for plane in PLANES
            words[$plane][word] = planes[$plane];
#end
        }
    }
#for plane in PLANES
#for half in 2
    store_half(slot & ~1u, $plane, $half, vec4(words[$plane][4 * $half], words[$plane][4 * $half + 1], words[$plane][4 * $half + 2], words[$plane][4 * $half + 3]));
    store_half(slot | 1u, $plane, $half, vec4(0u));
#end
#end
}
