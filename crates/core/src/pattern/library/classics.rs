//! The well-known patterns of Life and its relatives.

use super::entry::{Claim, Entry, STILL, entry, gun, period, settles, ship};

pub const CLASSICS: &[Entry] = &[
    entry("block", STILL, "the commonest still life", "2o$2o!"),
    entry(
        "beehive",
        STILL,
        "the second commonest still life",
        "b2o$o2bo$b2o!",
    ),
    entry("loaf", STILL, "a still life of seven cells", "b2o$o2bo$bobo$2bo!"),
    entry("boat", STILL, "the only still life of five cells", "2o$obo$bo!"),
    entry("ship", STILL, "a boat with one more corner", "2o$obo$b2o!"),
    entry("tub", STILL, "four cells around a hole", "bo$obo$bo!"),
    entry("pond", STILL, "a ring of eight cells", "b2o$o2bo$o2bo$b2o!"),
    entry(
        "long-boat",
        STILL,
        "a boat with two more cells",
        "2o$obo$bobo$2bo!",
    ),
    entry("barge", STILL, "a tub with two more cells", "bo$obo$bobo$2bo!"),
    entry(
        "mango",
        STILL,
        "a slanted ring of eight cells",
        "b2o$o2bo$bo2bo$2b2o!",
    ),
    entry(
        "boat-tie",
        STILL,
        "two boats, tied at a corner",
        "bo$obo$b2o$3b2o$3bobo$4bo!",
    ),
    entry(
        "ship-tie",
        STILL,
        "two ships, end to end",
        "2o$obo$b2o$3b2o$3bobo$4b2o!",
    ),
    entry(
        "half-bakery",
        STILL,
        "two loaves, corner to corner",
        "4b2o$3bo2bo$3bobo$b2obo$o2bo$obo$bo!",
    ),
    entry(
        "eater",
        STILL,
        "swallows a glider and recovers",
        "2o$obo$2bo$2b2o!",
    ),
    entry("blinker", period(2), "the smallest oscillator", "3o!"),
    entry("toad", period(2), "two offset rows of three", "b3o$3o!"),
    entry(
        "beacon",
        period(2),
        "two blocks whose corners flash",
        "2o$2o$2b2o$2b2o!",
    ),
    entry(
        "clock",
        period(2),
        "six cells that seem to turn",
        "2bo$obo$bobo$bo!",
    ),
    entry(
        "pulsar",
        period(3),
        "the commonest oscillator of period 3",
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!",
    ),
    entry(
        "figure-eight",
        period(8),
        "two squares of nine, corner to corner",
        "3o$3o$3o$3b3o$3b3o$3b3o!",
    ),
    entry(
        "galaxy",
        period(8),
        "Jan Kok's four-armed spiral",
        "6ob2o$6ob2o$7b2o$2o5b2o$2o5b2o$2o5b2o$2o$2ob6o$2ob6o!",
    ),
    entry(
        "pentadecathlon",
        period(15),
        "what a row of ten becomes",
        "2bo4bo$2ob4ob2o$2bo4bo!",
    ),
    entry(
        "queen-bee-shuttle",
        period(30),
        "the moving part of Gosper's gun, between two blocks",
        "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!",
    ),
    entry("glider", ship(4, 1, 1), "the smallest spaceship", "bo$2bo$3o!"),
    entry(
        "lwss",
        ship(4, -2, 0),
        "the lightweight spaceship",
        "bo2bo$o$o3bo$4o!",
    ),
    entry(
        "mwss",
        ship(4, -2, 0),
        "the middleweight spaceship",
        "3bo$bo3bo$o$o4bo$5o!",
    ),
    entry(
        "hwss",
        ship(4, -2, 0),
        "the heavyweight spaceship",
        "3b2o$bo4bo$o$o5bo$6o!",
    ),
    entry(
        "loafer",
        ship(7, -1, 0),
        "a slow spaceship that pushes a loaf",
        "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!",
    ),
    entry(
        "copperhead",
        ship(10, 0, -1),
        "a spaceship at a tenth of the speed of light",
        "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!",
    ),
    entry(
        "glider-gun",
        gun(30, 5),
        "Bill Gosper's gun, the first pattern known to grow for ever",
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
    ),
    entry(
        "simkin-gun",
        gun(120, 5),
        "Michael Simkin's glider gun",
        "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo!",
    ),
    entry(
        "r-pentomino",
        settles(1103, 116),
        "five cells that send out six gliders",
        "b2o$2o$bo!",
    ),
    entry(
        "b-heptomino",
        settles(148, 28),
        "a common spark of activity",
        "ob2o$3o$bo!",
    ),
    entry(
        "pi-heptomino",
        settles(173, 55),
        "a symmetric burst",
        "3o$obo$obo!",
    ),
    entry(
        "diehard",
        settles(130, 0),
        "seven cells that vanish at last",
        "6bo$2o$bo3b3o!",
    ),
    entry(
        "acorn",
        settles(5206, 633),
        "Charles Corderman's seven cells",
        "bo$3bo$2o2b3o!",
    ),
    entry(
        "rabbits",
        settles(17331, 1744),
        "Andrew Trevorrow's nine cells",
        "o3b3o$3o2bo$bo!",
    ),
    entry(
        "replicator",
        Claim::Replicator { period: 12 },
        "HighLife's copier",
        "2b3o$bo2bo$o3bo$o2bo$3o!",
    )
    .under("B36/S23"),
    entry(
        "moon",
        ship(1, -1, 0),
        "a spaceship of Seeds, at the speed of light",
        "bo$o$o$bo!",
    )
    .under("B2/S"),
    entry(
        "brain-ship",
        ship(1, 0, -1),
        "the smallest spaceship of Brian's Brain",
        "2A$2B!",
    )
    .under("B2/S/C3"),
    entry(
        "star-wars-ship",
        ship(1, 0, -1),
        "a common spaceship of Star Wars",
        "2A$2B$2C!",
    )
    .under("B2/S345/C4"),
    entry(
        "t-ship",
        ship(5, 0, -1),
        "the common spaceship of tlife",
        "bo$3o!",
    )
    .under("B3/S2-i34q"),
];
