// Gives tiles to soups, and takes them back. Only a soup's own lane does this, so no two lanes change the same links.

// The new tile has these `flags` on a `side`. Gives 0 if no tile is free.
fn add_tile(soup: u32, place: u32, side: u32, flags: u32) -> u32 {
    let free = i32(atomicSub(&lists.lengths[FREE], 1u));
    if free <= 0 {
        atomicAdd(&lists.lengths[FREE], 1u);
        return 0u;
    }
    let tile = lists.items[item_place(FREE, u32(free) - 1u)];
    let links = array(tiles_at(soup, place + TO_LINKS).xyz, tiles_at(soup, place - TO_LINKS).xyz);
#for way in 2
    tiles[tile].links[$way] = vec4(links[$way], soup);
    atomicStore(&tiles[tile].sides[$way], select(0u, flags, side == $way));
    link_back(links[$way], 1 - $way, tile);
#end
    tiles[tile].place = place;
    tiles[tile].next_in_chain = soups[soup].directory[chain_of(place)];
    soups[soup].directory[chain_of(place)] = tile;
    return tile;
}

fn link_back(neighbours: vec3<u32>, way: u32, tile: u32) {
#for number in 3
    if neighbours[$number] != 0u {
        tiles[neighbours[$number]].links[way][$number] = tile;
    }
#end
}

// `sort.wgsl` then has it cleared and freed.
fn release_tile(soup: u32, tile: u32) {
#for way in 2
    link_back(tiles[tile].links[$way].xyz, 1 - $way, 0u);
#end
    tiles[tile].links[0].w = RELEASED;
    let chain = chain_of(tiles[tile].place);
    let next = tiles[tile].next_in_chain;
    var earlier = soups[soup].directory[chain];
    if earlier == tile {
        soups[soup].directory[chain] = next;
        return;
    }
    while tiles[earlier].next_in_chain != tile {
        earlier = tiles[earlier].next_in_chain;
    }
    tiles[earlier].next_in_chain = next;
}

fn stop(soup: u32, stage: u32) {
    soups[soup].stage = stage;
    soups[soup].fence = STOPPED;
}
