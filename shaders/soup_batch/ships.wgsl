// Follows the ships that were removed from a soup's tiles, by the table alone.
#include soup_batch/shapes.wgsl

// Brings them to this round, and returns their population.
fn advance_ships(soup: u32, round: u32) -> u32 {
    let count = states[soup].ship_count;
    var population = 0u;
    for (var number = 0u; number < count; number++) {
        var ship = states[soup].ships[number];
        while ship.round < round {
            let later = table.shapes[ship.shape].later;
            let rounds = select(1u, round - ship.round, later == ship.shape);
            ship = Placed(ship.corner + table.shapes[ship.shape].shift * i32(rounds), later, ship.round + rounds);
        }
        states[soup].ships[number] = ship;
        population += table.shapes[ship.shape].population;
    }
    return population;
}
