//! A spaceship of each of the liveliest groups. docs/groups.md has the survey that found them.

use super::entry::{Entry, entry, ship};

pub const SHIPS: &[Entry] = &[
    entry(
        "gyre",
        ship(12, 4, -4),
        "a spaceship of the quaternions",
        "DEA$2.E$2.D!",
    )
    .under("Q8"),
    entry(
        "kite",
        ship(12, 4, -4),
        "a spaceship of the square's symmetries",
        "A$DC$.DA!",
    )
    .under("D4"),
    entry(
        "shuttlecock",
        ship(2, -1, 0),
        "a spaceship of Z4xZ2",
        "2A$G$E$2A!",
    )
    .under("Z4xZ2"),
];
