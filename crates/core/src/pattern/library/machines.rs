//! Life's larger ships, and the parts that its machines are built of, with their discoverers.

use super::entry::{Claim, Entry, STILL, entry, period, puffer, ship};

pub const MACHINES: &[Entry] = &[
    entry(
        "weekender",
        ship(7, 0, -2),
        "a ship by David Eppstein, 2000",
        "bo12bo$bo12bo$obo10bobo$bo12bo$bo12bo$2bo3b4o3bo$6b4o$2b4o4b4o2$4bo6bo$5b2o2b2o!",
    ),
    entry(
        "spider",
        ship(5, 0, -1),
        "a ship by David Bell, 1997",
        "6bo3b3o5b3o3bo$3b2ob5ob2o3b2ob5ob2o$bob2obo5bobobobo5bob2obo$o3bobo3b5ob5o3bobo3bo$4b3o5b2o3b2o5\
         b3o$bo2bob3o13b3obo2bo$3bo23bo!",
    ),
    entry(
        "snail",
        ship(5, -1, 0),
        "a ship by Tim Coe, 1996",
        "bo$bo$o$b3o17b3o3b3o$b2obo9bo3bobo6b3o$2bo11b2obo7bo4b4o$6bo6bo3bobo3b2obo5b2o$3bo2bob3o3b2o9bo8\
         b2obo$3b2obo5bo5bo17bo$9bob7o2$9bob7o$3b2obo5bo5bo17bo$3bo2bob3o3b2o9bo8b2obo$6bo6bo3bobo3b2obo5\
         b2o$2bo11b2obo7bo4b4o$b2obo9bo3bobo6b3o$b3o17b3o3b3o$o$bo$bo!",
    ),
    entry(
        "turtle",
        ship(3, -1, 0),
        "a ship by Dean Hickerson, 1989",
        "b3o7bo$b2o2bob2ob2o$3b3o4bo$bo2bobo3bo$o4bo4bo$o4bo4bo$bo2bobo3bo$3b3o4bo$b2o2bob2ob2o$b3o7bo!",
    ),
    entry(
        "dart",
        ship(3, 0, -1),
        "a ship by David Bell, 1992",
        "7bo$6bobo$5bo3bo$6b3o2$4b2o3b2o$2bo3bobo3bo$b2o3bobo3b2o$o5bobo5bo$bob2obobob2obo!",
    ),
    entry(
        "schick-engine",
        ship(12, -6, 0),
        "a ship by Paul Schick, 1972",
        "4o$o3bo9bo$o11b2o$bo2bo2b2o5b3o$6b3o6b3o$bo2bo2b2o5b3o$o11b2o$o3bo9bo$4o!",
    ),
    entry(
        "coe-ship",
        ship(16, 8, 0),
        "a ship by Tim Coe, 1995",
        "4b6o$2b2o5bo$2obo5bo$4bo3bo$6bo$6b2o$5b4o$5b2ob2o$7b2o!",
    ),
    entry(
        "canada-goose",
        ship(4, -1, -1),
        "a ship by Jason Summers, 1999",
        "3o$o9b2o$bo6b3obo$3b2o2b2o$4bo$8bo$4b2o3bo$3bobob2o$3bobo2bob2o$2bo4b2o$2b2o$2b2o!",
    ),
    entry(
        "dragon",
        ship(6, -1, 0),
        "a ship by Paul Tooke, 2000",
        "13bo2b2o6bo2b3o$5bo3b4ob6o4bo2b3o$b5o4bo4bo4b3o$o6b2obo6b2ob3o2bob3o$b5ob3o8b4o3bob3o$5bo2bo14bo\
         $8b2o10b2ob2o$8b2o10b2ob2o$5bo2bo14bo$b5ob3o8b4o3bob3o$o6b2obo6b2ob3o2bob3o$b5o4bo4bo4b3o$5bo3b4\
         ob6o4bo2b3o$13bo2b2o6bo2b3o!",
    ),
    entry(
        "lobster",
        ship(7, -1, -1),
        "a ship by Matthias Merzenich, 2011",
        "12b3o$12bo$13bo2b2o$16b2o$12b2o$13b2o$12bo2bo2$14bo2bo$14bo3bo$15b3obo$20bo$2o2bobo13bo$obob2o13\
         bo$o4bo2b2o13b2o$6bo3bo6b2o2b2o2bo$2b2o6bo6bo2bo$2b2o4bobo4b2o$9bo5bo3bo3bo$10bo2bo4b2o$11b2o3bo\
         5bobo$15bo8b2o$15bo4bo$14bo3bo$14bo5b2o$15bo5bo!",
    ),
    entry(
        "cordership",
        ship(96, -8, -8),
        "a ship of two switch engines, by Aidan F. Pierce, 2017",
        "12bo$12bo5b3o$11bobo3b2o2bo$12bo3bo5bo$12bo3bo$17bo2b2o$18b2o11b2o$31b2o7$b3o35b2o$b3o21bo13b2o$\
         2bo12b2o9b2o$3b2o9bob3o8b2o$4bo9bo3bo10bo$3bo11b2obo5b5o$16bo10bo3$b2o$b2o$2bo$2bo$bobo$o$bo2b2o\
         $2bo3bo$4b2o$4bo7$6b2o$6b2o$19bo$19b3o$20b2o$20bo2$18b2obo$18b4o$20b2o!",
    ),
    entry(
        "sir-robin",
        ship(6, -1, -2),
        "a ship that moves as a knight does, by Adam P. Goucher and Tomas Rokicki, 2018",
        "4b2o$4bo2bo$4bo3bo$6b3o$2b2o6b4o$2bob2o4b4o$bo4bo6b3o$2b4o4b2o3bo$o9b2o$bo3bo$6b3o2b2o2bo$2b2o7b\
         o4bo$13bob2o$10b2o6bo$11b2ob3obo$10b2o3bo2bo$10bobo2b2o$10bo2bobobo$10b3o6bo$11bobobo3bo$14b2obo\
         bo$11bo6b3o2$11bo9bo$11bo3bo6bo$12bo5b5o$12b3o$16b2o$13b3o2bo$11bob3obo$10bo3bo2bo$11bo4b2ob3o$1\
         3b4obo4b2o$13bob4o4b2o$19bo$20bo2b2o$20b2o$21b5o$25b2o$19b3o6bo$20bobo3bobo$19bo3bo3bo$19bo3b2o$\
         18bo6bob3o$19b2o3bo3b2o$20b4o2bo2bo$22b2o3bo$21bo$21b2obo$20bo$19b5o$19bo4bo$18b3ob3o$18bob5o$18\
         bo$20bo$16bo4b4o$20b4ob2o$17b3o4bo$24bobo$28bo$24bo2b2o$25b3o$22b2o$21b3o5bo$24b2o2bobo$21bo2b3o\
         bobo$22b2obo2bo$24bobo2b2o$26b2o$22b3o4bo$22b3o4bo$23b2o3b3o$24b2ob2o$25b2o$25bo2$24b2o$26bo!",
    ),
    entry(
        "first-puffer",
        puffer(128, 26),
        "the first puffer, by Bill Gosper, 1971",
        "b3o6bo5bo6b3o$o2bo5b3o3b3o5bo2bo$3bo4b2obo3bob2o4bo$3bo19bo$3bo2bo13bo2bo$3bo2b2o11b2o2bo$2bo3b2\
         o11b2o3bo!",
    ),
    entry(
        "puffer-train",
        puffer(140, 440),
        "a very dirty puffer, by Bill Gosper, 1971",
        "3bo$4bo$o3bo$b4o4$o$b2o$2bo$2bo$bo3$3bo$4bo$o3bo$b4o!",
    ),
    entry(
        "blinker-puffer",
        puffer(8, 3),
        "a puffer of blinkers, by Robert Wainwright, 1984",
        "3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!",
    ),
    entry(
        "pufferfish",
        puffer(12, 8),
        "a puffer of blocks, by Richard Schank, 2014",
        "3bo7bo$2b3o5b3o$b2o2bo3bo2b2o$3b3o3b3o2$4bo5bo$2bo2bo3bo2bo$o5bobo5bo$2o4bobo4b2o$6bobo$3bobo3bo\
         bo$4bo5bo!",
    ),
    entry(
        "noahs-ark",
        puffer(1344, 560),
        "a puffer of two switch engines, by Charles Corderman, 1971",
        "10bobo$9bo$10bo2bo$12b3o6$bo$obo2$o2bo$2b2o$3bo!",
    ),
    entry(
        "space-rake",
        puffer(20, 5),
        "the first rake: a puffer that fires gliders forwards, from Bill Gosper's group, 1971",
        "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$11bo4\
         b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!",
    ),
    entry(
        "backrake",
        puffer(8, 5),
        "a rake that fires gliders backwards, by Jason Summers",
        "5b3o11b3o$4bo3bo9bo3bo$3b2o4bo7bo4b2o$2bobob2ob2o5b2ob2obobo$b2obo4bob2ob2obo4bob2o$o4bo3bo2bobo\
         2bo3bo4bo$12bobo$2o7b2obobob2o7b2o$12bobo$6b3o9b3o$6bo3bo9bo$6bobo4b3o$12bo2bo4b2o$15bo$11bo3bo$\
         11bo3bo$15bo$12bobo!",
    ),
    entry(
        "spacefiller",
        Claim::Breeder,
        "fills the plane with stripes, by Tim Coe after Hartmut Holzwart, 1995",
        "18bo$17b3o$12b3o4b2o$11bo2b3o2bob2o$10bo3bobo2bobo$10bo4bobobobob2o$12bo4bobo3b2o$4o5bobo4bo3bob\
         3o$o3b2obob3ob2o9b2o$o5b2o5bo$bo2b2obo2bo2bob2o$7bobobobobobo5b4o$bo2b2obo2bo2bo2b2obob2o3bo$o5b\
         2o3bobobo3b2o5bo$o3b2obob2o2bo2bo2bob2o2bo$4o5bobobobobobo$10b2obo2bo2bob2o2bo$13bo5b2o5bo$b2o9b\
         2ob3obob2o3bo$2b3obo3bo4bobo5b4o$2b2o3bobo4bo$2b2obobobobo4bo$5bobo2bobo3bo$4b2obo2b3o2bo$6b2o4b\
         3o$7b3o$8bo!",
    ),
    entry(
        "rileys-breeder",
        Claim::Breeder,
        "a breeder of switch engines from 38 cells, by Mitchell Riley, 2006",
        "131b4o$130bo3bo$134bo$133bo3$130b2o$130bobo$132bo$130b3o5$131b4o$130bo3bo$134bo$133bo9$94b4o$93b\
         o3bo$97bo$96bo8$b4o$o3bo$4bo$3bo!",
    ),
    entry(
        "eater-2",
        STILL,
        "an eater that takes gliders on four lanes, by David Buckingham",
        "2obo$2ob3o$6bo$2ob3o$bobo$bobo$2bo!",
    ),
    entry(
        "eater-3",
        STILL,
        "an eater whose loaf flips over, by David Buckingham",
        "9b2o$4b2o2bo2bo$bo2bo4bobo$obobo5bo$bo2bob2o$4bo2bo$5bo4bo$6b5o2$8bo$7bobo$8bo!",
    ),
    entry(
        "eater-4",
        STILL,
        "an eater by David Buckingham, 1971",
        "3b2o$3bo$2obo$o2b2o$b2o4bo$3b5o$3bo4b2o$4b2o2bo$6bobo$6bobobo2bo$7b2ob4o$9bo$9bobo$10b2o!",
    ),
    entry(
        "snark",
        Claim::Reflector { dx: 1, dy: 1 },
        "a still reflector with its glider, by Mike Playle, 2013",
        "6b2o3b2o$6b2o2bob3o$10bo4bo$6b4ob2o2bo$6bo2bobobob2o$9bobobobo$10b2obobo$14bo2$2o$bo7b2o$bobo5b2\
         o$2b2o7$12b2o$3b2o7bo$2bobo8b3o$4bo10bo!",
    ),
    entry(
        "buckaroo",
        Claim::Reflector { dx: 1, dy: -1 },
        "a reflector of period 30 with its glider, by David Buckingham",
        "2bo$obo$b2o$11bo$9bobo$8bobo$7bo2bo11b2o$8bobo11b2o$3b2o4bobo$2bobo6bo$2bo$b2o!",
    ),
    entry(
        "boojum-reflector",
        Claim::Reflector { dx: -1, dy: -1 },
        "a reflector that sends its glider back, by Dave Greene, 2001",
        "4bobo6b2o$5b2o6b2o$5bo7$40bo$39bobo$39bobo$20b2o16b2ob2o$20b2o$38b2ob2o$2b2o34b2obo$bobo39bo$bo4\
         0b2o$2o2$34b2o$34b2o4b2o$11b2o27bobo$10bobo29bo$10bo31b2o$9b2o23b2o$34b2o3$29bo$28bobo$29bo!",
    ),
    entry(
        "snark-loop",
        period(232),
        "a glider among four of Mike Playle's reflectors",
        "29b2o$28bobo$22b2o4bo$20bo2bo2b2ob4o$20b2obobobobo2bo$23bobobobo$23bobob2o$24bo2$37b2o$28b2o7bo$\
         28b2o5bobo$9bo25b2o$9b3o$12bo8bo$11b2o7bo$20b3o2$3b2o$3bo21b2o$2obo22bo$o2b3o4b2o11b3o$b2o3bo3b2\
         o11bo22bo$3b4o21b2o14b5o$3bo15b2o8bo13bo5bo$4b3o12bobo7bobo12b3o2bo$7bo13bo8b2o15bob2o$2b5o14b2o\
         21b4o2bo$bo2bo22bo11b2o3bo3b2o$b2o22b3o11b2o4b3o$24bo22bo$24b2o21bob2o$46b2ob2o3$38b2o$38bo$39b3\
         o$14b2o25bo$13bobo5b2o$13bo7b2o$12b2o2$26bo$16b2o4b2obobo$15bo2bo2bobobobo$16b2o3bobobob2o$18b4o\
         b2o2bo$18bo3bo4bo$19bo2bob3o$20bobobo$21bo!",
    ),
];
