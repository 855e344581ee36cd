// What every kernel of a batch is told, and how a buffer holds boards: one after another, row by row, and each word of
// a row plane by plane. Cell x is bit x % 32 of word x / 32, and the bits past the end of a row are 0.
#declare batch Binding Chance Job

@group(0) @binding(Binding_Job) var<storage> job: Job;

fn row_words() -> u32 {
    return (job.size.x + 31u) / 32u;
}

// The bits of a row's word that are cells.
fn used_bits(word: u32) -> u32 {
    let used = job.size.x - min(32u * word, job.size.x);
    return select((1u << used) - 1u, ~0u, used >= 32u);
}
