// A short ring fits one invocation, which runs many generations for the price of one dispatch.
//
// Under a rule with no scan, a long ring is run as many WINDOWS, each of which is taken for a short ring. A window has the
// lane's own texels, and two more on each side. They keep their order in the ring, so that the window's last cell meets
// its first just where the ring's does. Where two meet that are not neighbours, cells go wrong at one a generation.
#include step/ring/layout.wgsl
#include step/ring/rules.wgsl
#declare ring OWN_TEXELS

@group(0) @binding(1) var cells: RingSource;
@group(0) @binding(2) var written: RingDestination;
#if KEEP
@group(0) @binding(3) var page: Destination;
#include step/ring/page.wgsl
#end
#if SAMPLES
#include step/ring/sample.wgsl
#end

var<private> old: array<vec4<u32>, $TEXELS>;

fn old_texel(index: u32) -> vec4<u32> {
    return old[index];
}

fn step_between(first: u32, end: u32) {
    for (var generation = first; generation < end; generation++) {
        var before: array<u32, $TEXELS + 1>;
        var next: array<vec4<u32>, $TEXELS>;
#for index in TEXELS
        before[$index + 1] = before[$index] ^ parity(old[$index]);
#end
#for index in TEXELS
        next[$index] = next_texel($index, before[$index], before[$TEXELS]);
#if KEEP
        keep($index, ring.row + generation, next[$index]);
#end
#end
        old = next;
    }
}

#if WINDOWS
@compute @workgroup_size(WORKGROUP_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let whole = given_ring;
    let own = id.x * OWN_TEXELS;
    if own >= whole.texels {
        return;
    }
    let first = (own + whole.texels - ($TEXELS - OWN_TEXELS) / 2u) % whole.texels;
    let wrapped = max(first + $TEXELS, whole.texels) - whole.texels;
    ring = whole;
    ring.texels = $TEXELS;
    ring.cells = min(whole.cells - 128u * (first - wrapped), 128u * $TEXELS);
#for index in TEXELS
    let place$index = select(first - wrapped + $index, $index, $index < wrapped);
    old[$index] = textureLoad(cells, folded(place$index), 0);
#end
    step_between(0u, ring.generations);
#for index in TEXELS
    if place$index - own < OWN_TEXELS {
        textureStore(written, folded(place$index), old[$index]);
    }
#end
}
#else
@compute @workgroup_size(1)
fn main() {
    ring = given_ring;
#for index in TEXELS
    old[$index] = textureLoad(cells, folded($index), 0);
#end
    var made = 0u;
#if SAMPLES
    // This is a loop of its own, because the software driver would run a branch in every generation.
    while ring.to_sample <= ring.generations - made {
        step_between(made, made + ring.to_sample);
        made += ring.to_sample;
        var found = vec3(0u);
#for index in TEXELS
        found = with_texel(found, $index, old[$index]);
#end
        atomicStore(&samples[ring.first_sample].ones, found.x);
        atomicStore(&samples[ring.first_sample].first, found.y);
        atomicStore(&samples[ring.first_sample].last, found.z);
        ring.first_sample++;
        ring.to_sample = ring.between_samples;
    }
#end
    step_between(made, ring.generations);
#for index in TEXELS
    textureStore(written, folded($index), old[$index]);
#end
}
#end
