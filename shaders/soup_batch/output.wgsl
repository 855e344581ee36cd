// What the host reads after each submission.

struct Output {
    reserved: atomic<u32>,
    written: atomic<u32>,
    // How many starts have ever been taken. It alone is not cleared between submissions.
    taken: atomic<u32>,
    counts: array<atomic<u32>, $MOST_SHAPES>,
    // The records of soups. `soup_batch/report.rs` reads them.
    words: array<u32>,
}

@group(0) @binding(7) var<storage, read_write> output: Output;
