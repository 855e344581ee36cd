// Frees the plane's tiles that are dead in both textures, and makes the table and the links again.
//
// It runs three times over every tile: to CLEAR the table, to SORT the tiles into it and the free list, and
// then to link them.
#include board/job.wgsl
#include board/lattice.wgsl
#include board/marks.wgsl
#include plane/table.wgsl

@compute @workgroup_size(WORKGROUP_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= job.slab_tiles {
        return;
    }
    let tile = job.first_tile + id.x;
#if CLEAR
    for (var entry = tile; entry < job.table_entries; entry += job.tiles) {
        atomicStore(&table[entry], NO_ENTRY);
    }
    if tile == 0u {
        atomicStore(&counters.free_tiles, 0u);
        atomicStore(&counters.taken_tiles, 0u);
    }
#else
#if SORT
    records[tile].claimed = 0u;
    if is_in_use(tile) && (atomicLoad(&marks[tile].changed) | atomicLoad(&marks[tile].live_blocks)) != 0u {
        add_entry(tile, 4u);
    } else {
        atomicStore(&records[tile].links[4], 0u);
        atomicStore(&marks[tile].wanted, 0u);
        atomicStore(&table[job.table_entries + atomicAdd(&counters.free_tiles, 1u)], tile);
    }
#else
    if is_in_use(tile) {
        link_neighbours(tile);
    }
#end
#end
}
