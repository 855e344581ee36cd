// The SHA-256 of apgsearch's seed and a soup's number in decimal. The seed is the input's source.

var<private> digits: array<u32, 20>;
var<private> digit_count: u32;

// The last digit comes first.
fn spell(number: vec2<u32>) {
    var rest = number;
    loop {
        let upper = ((rest.y % 10u) << 16u) | (rest.x >> 16u);
        let lower = ((upper % 10u) << 16u) | (rest.x & 0xffffu);
        digits[digit_count] = 0x30u + lower % 10u;
        digit_count++;
        rest = vec2(((upper / 10u) << 16u) | (lower / 10u), rest.y / 10u);
        if all(rest == vec2(0u)) {
            break;
        }
    }
}

// With its padding, but not its length.
fn message_byte(at: u32) -> u32 {
    let end = input.source_length + digit_count;
    if at < input.source_length {
        return (source_word(at / 4u) >> (8u * (at % 4u))) & 0xffu;
    }
    return select(select(0u, 0x80u, at == end), digits[min(end - 1u - at, 19u)], at < end);
}

fn rotated(word: u32, bits: vec3<u32>) -> vec3<u32> {
    return (vec3(word) >> bits) | (vec3(word) << (32u - bits));
}

fn xor_of(words: vec3<u32>) -> u32 {
    return words.x ^ words.y ^ words.z;
}

// The first eight words of the source, after the seed, are the hash's first state, and the next 64 are its constants.
fn digest_of(number: vec2<u32>) -> array<vec4<u32>, 2> {
    spell(number);
    let length = input.source_length + digit_count;
    let blocks = (length + 8u) / 64u + 1u;
    let constants = (input.source_length + 3u) / 4u;
    var state: array<vec4<u32>, 2>;
#for word in 8
    state[$word / 4][$word % 4] = source_word(constants + $word);
#end
    for (var block = 0u; block < blocks; block++) {
        var left = state[0];
        var right = state[1];
        // The last sixteen words of the schedule, the oldest first.
        var words: array<vec4<u32>, 4>;
        for (var turn = 0u; turn < 64u; turn++) {
            let early = vec3(rotated(words[0].y, vec3(7u, 18u, 1u)).xy, words[0].y >> 3u);
            let late = vec3(rotated(words[3].z, vec3(17u, 19u, 1u)).xy, words[3].z >> 10u);
            var word = words[0].x + xor_of(early) + words[2].y + xor_of(late);
            if turn < 16u {
                word = select(0u, 8u * length, block + 1u == blocks && turn == 15u);
#for byte in 4
                word |= message_byte(64u * block + 4u * turn + $byte) << (24u - 8u * $byte);
#end
            }
            words = array(vec4(words[0].yzw, words[1].x), vec4(words[1].yzw, words[2].x), vec4(words[2].yzw, words[3].x), vec4(words[3].yzw, word));
            let chosen = (right.x & right.y) ^ (~right.x & right.z);
            let first = right.w + xor_of(rotated(right.x, vec3(6u, 11u, 25u))) + chosen + source_word(constants + 8u + turn) + word;
            let majority = (left.x & left.y) ^ (left.x & left.z) ^ (left.y & left.z);
            right = vec4(left.w + first, right.xyz);
            left = vec4(first + xor_of(rotated(left.x, vec3(2u, 13u, 22u))) + majority, left.xyz);
        }
        state = array(state[0] + left, state[1] + right);
    }
    return state;
}
