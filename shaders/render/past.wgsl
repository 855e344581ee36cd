// What is remembered of each cell or block from one picture to the next.

struct Past {
    // ALIVE, or less the longer it has been dead. It stays at 1 for good, and is 0 if it never lived.
    trail: u32,
    // The pictures since it was born, or since it last changed, up to OLDEST.
    age: u32,
    // Hashes of the last two arrangements around it. Going back and forth between them is no change, so that
    // blinkers count as settled.
    latest: u32,
    earlier: u32,
}

const ALIVE = 255u;
#declare render OLDEST

@group(0) @binding(3) var memory: texture_2d<u32>;

fn hash_of(amount: u32, around: vec4<u32>) -> u32 {
    var hash = amount;
#for side in 4
    hash = (hash ^ (hash >> 15u)) * 0x2c1b3c6du + around[$side];
#end
    return ((hash ^ (hash >> 13u)) * 0x297a2d39u) >> 24u;
}

fn past_of(place: vec2<i32>, amount: u32, around: vec4<u32>) -> Past {
    let hash = hash_of(amount, around);
    let size = vec2<i32>(textureDimensions(memory));
    let old_place = look.memory_corner + place * look.memory_scale;
    let kept = textureLoad(memory, clamp(old_place, vec2(0), size - 1), 0);
    // At the edge, the hashes were made without some of the neighbours.
    let is_known = look.memory_scale != 0 && all(old_place > vec2(0)) && all(old_place < size - 1);
    if !is_known {
        return Past(select(0u, ALIVE, amount != 0u), look.unknown_age, hash, hash);
    }

    var past = Past(kept.x, min(kept.y + look.steps, OLDEST), kept.z, kept.w);
    if look.memory_scale != 1 {
        past.latest = hash;
        past.earlier = hash;
    }
    let is_birth = amount != 0u && past.trail != ALIVE && look.memory_scale == 1;
    let is_change = hash != past.latest && hash != past.earlier;
    if select(is_change, is_birth, look.counts_from_birth == 1u) {
        past.age = 0u;
    }
    if hash != past.latest {
        past.earlier = past.latest;
        past.latest = hash;
    }
    if amount != 0u {
        past.trail = ALIVE;
    } else if look.steps != 0u {
        past.trail = max(past.trail * 29u / 32u, min(past.trail, 1u));
    } else if past.trail == ALIVE {
        // It was erased, and did not die.
        past.trail = 0u;
    }
    return past;
}
