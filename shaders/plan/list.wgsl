// Turns the wanted bands of each active tile into blocks to count and, before a round, strips to step.
//
// With JOINS, tiles that are side by side share a strip, and so do wholly wanted tiles below each other.

// The tiles across a strip, and the bands that any of them wants.
struct Run {
    span: u32,
    bands: u32,
}

fn add_strip(class_number: u32, strip: u32) {
    plan.lists[job.class_starts[class_number] + atomicAdd(&plan.strips[class_number], 1u)] = strip;
}

// Adds a strip for each stretch of wanted bands. A short gap is stepped too, which costs less than a new
// strip's halo.
fn add_stretches(tile: u32, run: Run) {
    let longest_gap = max(4u, job.work.depth / 4u);
    var bands = run.bands;
    var start = firstTrailingBit(bands);
    while bands != 0u {
        // Adding the lowest bit carries through the lowest stretch, and clears it.
        let rest = bands & (bands + (bands & (0u - bands)));
        let last = firstLeadingBit(bands ^ rest);
        let next = firstTrailingBit(rest);
        if rest == 0u || next - last - 1u > longest_gap {
            add_strip(last - start, pack_strip(tile, start, run.span));
            start = next;
        }
        bands = rest;
    }
}

#if JOINS
// A tile's wanted bands, or none if it is missing or in another slab.
fn wanted_at(place: Place) -> u32 {
    let is_own = place.tile - job.first_tile < job.slab_tiles;
    return select(0u, atomicLoad(&marks[select(0u, place.tile, is_own)].wanted), is_own);
}

// The strip that starts at this tile; it has no span if the tile belongs to one further left.
fn run_from(start: Place) -> Run {
    var run = Run(0u, 0u);
    if start.key.x % job.work.span != 0u && wanted_at(beside(start, vec2(-1, 0))) != 0u {
        return run;
    }
    var place = start;
    for (var wanted = wanted_at(place); wanted != 0u; wanted = wanted_at(place)) {
        run = Run(run.span + 1u, run.bands | wanted);
        place = beside(place, vec2(1, 0));
        // A torus wraps to column 0, which always starts a new strip, so no strip crosses the edge.
        if place.key.x % job.work.span == 0u {
            break;
        }
    }
    return run;
}

fn is_whole(place: Place, span: u32) -> bool {
    let run = run_from(place);
    return run.span == span && run.bands == bands_within(used_rows(place));
}

fn add_strips(start: Place) {
    let run = run_from(start);
    var tall = 1u;
    if run.bands == bands_within(used_rows(start)) {
        if start.key.y % job.work.stack != 0u && is_whole(beside(start, vec2(0, -1)), run.span) {
            return;
        }
        var below = beside(start, vec2(0, 1));
        while below.key.y % job.work.stack != 0u && is_whole(below, run.span) {
            below = beside(below, vec2(0, 1));
            tall++;
        }
    }
    if tall == 1u {
        add_stretches(start.tile, run);
    } else {
        add_strip(SHORT_CLASSES + tall - 2u, pack_strip(start.tile, firstTrailingBit(run.bands), run.span));
    }
}
#end

fn list_work(tile: u32) {
    let wanted = atomicLoad(&marks[tile].wanted);
#for block in 8
    if (wanted & bands_of_block($block)) != 0u {
        plan.lists[blocks_start($block) + atomicAdd(&plan.blocks[$block], 1u)] = tile;
    }
#end
    if job.work.purpose != Purpose_Stepping {
        return;
    }
    // Clear the marks. The survey after the round sets them again wherever cells have changed.
    let changed = atomicExchange(&marks[tile].changed, 0u);
    atomicStore(&marks[tile].changed_columns[0], 0u);
    atomicStore(&marks[tile].changed_columns[1], 0u);
    atomicAnd(&active_tiles[tile / 32u], ~(1u << (tile % 32u)));
    atomicAdd(&plan.bands, countOneBits(wanted));
    atomicAdd(&counters.listed_tiles, u32(wanted != 0u));
    atomicAdd(&counters.listed_bands, countOneBits(wanted));
    atomicAdd(&counters.changed_tiles, u32(changed != 0u));
    atomicAdd(&counters.changed_bands, countOneBits(changed));
#if JOINS
    add_strips(place_of(tile));
#else
    add_stretches(tile, Run(1u, wanted));
#end
}
