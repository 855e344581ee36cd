// What the host sends with each submission.

struct Input {
    last_round: u32,
    max_population: u32,
    // The corner of the soups' area and its size, in cells of a soup's tiles.
    corner: vec2<u32>,
    size: vec2<u32>,
    // The queue of starts is a ring. Each is the soup's index, whether it keeps its ships, and its seed or cells.
    queue_length: u32,
    start_words: u32,
    first_start_word: u32,
    // How many starts have ever been queued.
    queued: u32,
    // An answer for each soup, and then the queue.
    words: array<u32>,
}

@group(0) @binding(3) var<storage> input: Input;

fn start_word(start: u32, word: u32) -> u32 {
    return input.words[input.first_start_word + start % input.queue_length * input.start_words + word];
}
