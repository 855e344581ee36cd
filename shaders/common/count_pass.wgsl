// Counts one more pass as done. The host compares the count with the passes that it has submitted.

@group(0) @binding(0) var<storage, read_write> passes: atomic<u32>;

@compute @workgroup_size(1)
fn main() {
    atomicAdd(&passes, 1u);
}
