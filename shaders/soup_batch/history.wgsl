// Decides from a soup's populations when to check it, exactly as `search/history.rs` does.

// The six bit planes of 32 counters, where the counter for distance d is bit d - 1 and holds d + 2.
const MATCHES_NEEDED = array(0x55555555u, 0x99999999u, 0x1e1e1e1eu, 0x1fe01fe0u, 0x1fffe000u, 0xe0000000u);

// Whether, for some distance d, the last d + 2 populations equal those d rounds before them.
fn is_regular(soup: u32, round: u32, population: u32) -> bool {
    // The populations are a ring that is written backwards, so the one of d rounds ago is d places on.
    let place = (0u - round) % 32u;
    var equal = 0u;
#for four in 8
    equal |= dot(select(vec4(0u), vec4(1u, 2u, 4u, 8u), load_texel(soup, HISTORY + $four) == vec4(population)), vec4(1u)) << (4u * $four);
#end
    let four = load_texel(soup, HISTORY + place / 4u);
    store_texel(soup, HISTORY + place / 4u, select(four, vec4(population), vec4(0u, 1u, 2u, 3u) == vec4(place % 4u)));
    let known = select(ALL, (1u << (round - 1u)) - 1u, round <= 32u);
    let matches = (((equal >> place) >> 1u) | (equal << (31u - place))) & known;

    // A match counts down to 0, and any other population starts the count again.
    var counters = array(load_texel(soup, HISTORY + 8u), load_texel(soup, HISTORY + 9u));
    var borrow = counters[0].x | counters[0].y | counters[0].z | counters[0].w | counters[1].x | counters[1].y;
    var waiting = 0u;
#for bit in 6
    {
        let plane = counters[$bit / 4][$bit % 4];
        let counted = ((plane ^ borrow) & matches) | (MATCHES_NEEDED[$bit] & ~matches);
        counters[$bit / 4][$bit % 4] = counted;
        borrow &= ~plane;
        waiting |= counted;
    }
#end
    store_texel(soup, HISTORY + 8u, counters[0]);
    store_texel(soup, HISTORY + 9u, counters[1]);
    return waiting != ALL || population == 0u;
}

fn stage_after(soup: u32, round: u32, population: u32) -> u32 {
    if population > input.max_population || round >= input.last_round {
        return AT_LIMIT;
    }
    let generation = 8u * round;
    if is_regular(soup, round, population) && generation >= states[soup].next_check {
        states[soup].next_check = generation + max(generation / 16u, 32u);
        return REGULAR;
    }
    return READY;
}
