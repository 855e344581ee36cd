//! The families of rules, and the rules that have names.

#[derive(Clone, Copy, Debug)]
pub struct Family {
    pub name: &'static str,
    /// How its rules are written.
    pub written: &'static str,
    pub about: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub struct Preset {
    /// Accepted wherever a rule is.
    pub name: &'static str,
    /// The canonical text.
    pub rule: &'static str,
    pub about: &'static str,
}

const fn family(name: &'static str, written: &'static str, about: &'static str) -> Family {
    Family { name, written, about }
}

const fn preset(name: &'static str, rule: &'static str, about: &'static str) -> Preset {
    Preset { name, rule, about }
}

pub const FAMILIES: &[Family] = &[
    family(
        "Life-like",
        "B3/S23, 23/3",
        "birth and survival by the number of live neighbours",
    ),
    family(
        "Isotropic",
        "B2-a/S12",
        "Hensel's letters pick shapes of neighbours within a count",
    ),
    family(
        "Generations",
        "B2/S345/C4, 345/2/4",
        "dying cells age through up to 256 states",
    ),
    family(
        "Hexagonal",
        "B2/S34H, B2o/S2m34H",
        "six neighbours, on a grid of hexagons",
    ),
    family(
        "MAP",
        "MAPARYXfhZofugWaH7oaIDogB...",
        "any rule of two states, case by case in base 64",
    ),
    family(
        "Larger than Life",
        "R5,C0,M1,S34..58,B34..45,NM",
        "counts over a range of up to 500; also 5,34,45,34,58 and HROT",
    ),
    family(
        "Weighted",
        "R1,C2,S3-6,B4-5,NW121202121",
        "each neighbour counts by its place and state; NG is Gaussian",
    ),
    family(
        "Triangular",
        "B456/S34L, R2,C2,S9-14,B10,NL",
        "twelve neighbours or more, on a grid of triangles",
    ),
    family(
        "Margolus",
        "M0,8,4,3,2,5,9,7,1,6,10,...",
        "what each 2x2 block becomes; a reversible one also steps back",
    ),
    family(
        "History",
        "LifeHistory, B36/S23Super",
        "a rule of two states with marks and boundaries",
    ),
    family(
        "Table",
        "WireWorld, JvN29, FILE.rule",
        "Golly's tables and trees, with up to 256 states",
    ),
    family(
        "Group",
        "D3, Q8, Z2xA4, D4/B3/S23H",
        "survivors are multiplied by their neighbours, in any group of up to 64",
    ),
    family(
        "XOR ring",
        "XOR-1L, -1R, -2L, -2R",
        "a ring of bits, swept in place",
    ),
    family(
        "Elementary",
        "W0..W255",
        "Wolfram's one-dimensional rules, on a ring; W30/plane draws down the plane",
    ),
];

pub const PRESETS: &[Preset] = &[
    preset("Life", "B3/S23", "Conway's Game of Life"),
    preset("HighLife", "B36/S23", "close to Life, with a small replicator"),
    preset(
        "DayAndNight",
        "B3678/S34678",
        "live and dead regions behave alike",
    ),
    preset("Seeds", "B2/S", "no cell survives, yet most patterns explode"),
    preset(
        "LifeWithoutDeath",
        "B3/S012345678",
        "ink blots that shoot out ladders",
    ),
    preset("Maze", "B3/S12345", "grows a labyrinth"),
    preset("Mazectric", "B3/S1234", "a labyrinth with longer corridors"),
    preset("Coral", "B3/S45678", "slow, dense growth"),
    preset("Diamoeba", "B35678/S5678", "diamonds with restless borders"),
    preset(
        "Anneal",
        "B4678/S35678",
        "a twisted majority vote that smooths blobs",
    ),
    preset("Morley", "B368/S245", "settles quickly, and has slow spaceships"),
    preset("2x2", "B36/S125", "patterns made of 2x2 blocks stay so"),
    preset(
        "34Life",
        "B34/S34",
        "many small oscillators, and soups that explode",
    ),
    preset(
        "DryLife",
        "B37/S23",
        "Life's objects in a soup that keeps growing",
    ),
    preset("LongLife", "B345/S5", "oscillators with very long periods"),
    preset("Replicator", "B1357/S1357", "every pattern copies itself"),
    preset("Gnarl", "B1/S1", "one cell grows into a fractal"),
    preset("Serviettes", "B234/S", "a block grows into lace"),
    preset(
        "AntiLife",
        "B0123478/S01234678",
        "Life with live and dead exchanged",
    ),
    preset(
        "JustFriends",
        "B2-a/S12",
        "born of two neighbours that are not side by side",
    ),
    preset(
        "tlife",
        "B3/S2-i34q",
        "close to Life, with a common T-shaped spaceship",
    ),
    preset("BriansBrain", "B2/S/C3", "a storm of spaceships"),
    preset("StarWars", "B2/S345/C4", "spaceships among fixed structures"),
    preset("Frogs", "B34/S12/C3", "small hopping spaceships"),
    preset("Fireworks", "B13/S2/C21", "bursts with long trails"),
    preset("Lava", "B45678/S12345/C8", "a molten, spreading texture"),
    preset("CallahanHex", "B2o/S2m34H", "Callahan's Life on hexagons"),
    preset(
        "Bosco",
        "R5,C0,M1,S34..58,B34..45,NM",
        "round bugs that crawl in every direction",
    ),
    preset(
        "Waffle",
        "R7,C0,M1,S100..200,B75..170,NM",
        "grows a lattice of holes",
    ),
    preset(
        "Life 3446",
        "B456/S34L",
        "Bays's Life on triangles, with a glider",
    ),
    preset(
        "Critters",
        "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0",
        "reversible, with gliders that never die",
    ),
    preset(
        "BBM",
        "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15",
        "the billiard-ball machine, a reversible computer",
    ),
    preset(
        "Sand",
        "M0,4,8,12,4,12,12,13,8,12,12,14,12,13,14,15",
        "grains fall, and pile up",
    ),
    preset(
        "JvN29",
        "JvN29",
        "von Neumann's own automaton, for machines that build machines",
    ),
    preset("Nobili32", "Nobili32", "the same, with signals that cross"),
    preset("Hutton32", "Hutton32", "the same, with a simpler arm that builds"),
    preset("WireWorld", "WireWorld", "electrons run along copper wires"),
    preset(
        "Langtons-Ant",
        "Langtons-Ant",
        "an ant wanders, and then builds a highway",
    ),
    preset(
        "Triangle",
        "D3",
        "the triangle's symmetries; a soup stays chaotic",
    ),
    preset(
        "Quaternions",
        "Q8",
        "the liveliest small group; see the pattern `gyre`",
    ),
    preset("Square", "D4", "the square's symmetries; see the pattern `kite`"),
    preset(
        "Dials",
        "Z4xZ2",
        "the liveliest group that commutes; see the pattern `shuttlecock`",
    ),
    preset("Clock", "Z12", "survivors add their neighbours, modulo 12"),
    preset(
        "PrefixXor",
        "XOR-1L",
        "each sweep is a running XOR round the ring",
    ),
    preset("DifferenceXor", "XOR-2L", "undoes XOR-1L"),
    preset("Rule30", "W30", "chaos from a single cell"),
    preset("Rule90", "W90", "Sierpinski's triangle"),
    preset("Rule110", "W110", "gliders that can compute anything"),
    preset("Rule184", "W184", "traffic on a one-lane road"),
];
