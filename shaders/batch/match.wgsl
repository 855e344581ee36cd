// Ends a round of `watch.wgsl`. The items are its boards. Each gets the first generation at which it equalled its copy,
// from `job.watched` on.
#include batch/job.wgsl
#declare batch NO_MATCH
#declare common WORKGROUP_LANES

@group(0) @binding(Binding_Differences) var<storage, read_write> differences: array<u32>;
@group(0) @binding(Binding_Results) var<storage, read_write> matches: array<u32>;

@compute @workgroup_size(WORKGROUP_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= job.count {
        return;
    }
    let slot = job.first + id.x;
    var first = NO_MATCH;
    var ignored = (1u << job.watched) - 1u;
    for (var word = 0u; word < job.difference_words; word++) {
        let at = slot * job.difference_words + word;
        let equal = ~(differences[at] | ignored);
        first = min(first, select(32u * word + firstTrailingBit(equal), NO_MATCH, equal == 0u));
        differences[at] = 0u;
        ignored = 0u;
    }
    matches[slot] = select(NO_MATCH, first, first < job.generations);
}
