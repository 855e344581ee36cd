// For a kernel whose items are shares of a board, each of up to LANE_WORDS words.
#include batch/job.wgsl
#declare batch LANE_WORDS
#declare common WORKGROUP_LANES

struct Share {
    board: u32,
    // Where the board starts in a buffer, in words of all planes, and the range of its words.
    start: u32,
    words: vec2<u32>,
}

fn share_of(lane: u32) -> Share {
    let words = row_words() * job.size.y;
    let shares = (words + LANE_WORDS - 1u) / LANE_WORDS;
    let board = (job.first + lane) / shares;
    let first = (job.first + lane) % shares * LANE_WORDS;
    return Share(board, board * words, vec2(first, select(first, min(first + LANE_WORDS, words), lane < job.count)));
}
