// With TALLIES, a kernel counts the work that it really does, for the test of the figures that `bench` reports.
#if TALLIES
#declare step TALLIES_BINDING
@group(0) @binding(TALLIES_BINDING) var<storage, read_write> tallies: array<atomic<u32>, 2>;

fn tally_turn() {
    atomicAdd(&tallies[0], 1u);
}

fn tally_stored_texel() {
    atomicAdd(&tallies[1], 1u);
}
#else
fn tally_turn() {}

fn tally_stored_texel() {}
#end
