//! Cells that never change. `scripts/check.py pinned`, an independent model of docs/rules.md, reads the constants
//! below and recomputes them, so they must stay plain literals.
//!
//! A grid is its rows joined by `/`, with one hexadecimal digit a cell.

use crate::testing::*;

/// Rule, seed, density and cells.
const SOUPS: &[(&str, u64, f64, &str)] = &[
    (
        "B3/S23",
        0,
        0.5,
        "1011001001011000/0000101011011010/1101110111110010",
    ),
    (
        "B3/S23",
        1,
        0.5,
        "1111110000011011/1010111111010101/0111111100011010",
    ),
    (
        "B3/S23",
        0xffff_ffff_ffff_ffff,
        0.35,
        "0101000000010000/1000010001001100/0100001001001001",
    ),
    (
        "B3/S23",
        0x1_0000_0000,
        0.5,
        "0101101000110001/0011000111010100/0001101111111011",
    ),
    ("B3/S23", 1, 0.0, "0000000000000000"),
    ("B3/S23", 1, 1.0, "1111111111111111"),
    ("D3", 7, 0.2, "0000000000000000/4100000000000000/0000043004004000"),
    (
        "Z16",
        7,
        1.0,
        "e14b2444bd616786/d55351c08e7f45a8/4896bb8b7c80ace8",
    ),
    (
        "XOR-1L",
        42,
        0.5,
        "100011100101001001000001101000111000111111110101",
    ),
];

/// The width, the height and the population of Life's soup with seed 1, on a grid of several tiles.
const LARGE_SOUP: (u64, u64, u64) = (300, 600, 89_682);

/// Rule, generations, and a torus before and after them.
const TORI: &[(&str, u64, &str, &str)] = &[
    (
        "B3/S23",
        4,
        "0011010/1100010/0100001/0001110/0010100",
        "0000011/1000000/1001100/1111111/0000000",
    ),
    ("B3/S23", 1, "00/11/01", "00/01/01"),
    (
        "B0/S8",
        3,
        "0011010/1100010/0100001/0001110/0010100",
        "0001100/0001100/0001100/0001100/1001100",
    ),
    (
        "B0134/S0268",
        5,
        "0011010/1100010/0100001/0001110/0010100",
        "0100111/1011011/1011101/0100001/1001011",
    ),
    (
        "B0123478/S01234678",
        2,
        "1001110/0110101/1010011/0011111/1111111",
        "1100101/1110111/1110011/0111111/1110110",
    ),
    (
        "D3",
        5,
        "0330320/0010000/0500003/0000000/0000000",
        "5500000/0103100/0043000/0131000/1300000",
    ),
    ("D3", 1, "00/41", "00/51"),
    (
        "D3/B03/S234",
        3,
        "0000000/0000000/0000000/0000200/0000004",
        "0010001/1111101/0100100/1000001/0001100",
    ),
    (
        "D2",
        4,
        "0032020/1000020/0000100/0100030/1010220",
        "0120010/0000100/1100000/2001313/0110102",
    ),
    (
        "D4/B3/S23",
        2,
        "0051000/0006120/0020400/0000000/0070000",
        "0051000/0000150/0000670/0012000/0066000",
    ),
    (
        "D8",
        4,
        "0610000/0001000/0040000/9007e00/0000000",
        "1400a00/1500310/1a00e10/1400500/1e04000",
    ),
    (
        "Z5",
        4,
        "0320220/0010000/0400002/0000000/0000000",
        "1400300/0013300/0000000/0000000/0110000",
    ),
    (
        "Z16",
        4,
        "0610000/0001000/0040000/9007e00/0000000",
        "0b0d000/0090000/02e0900/1a00a10/1500a00",
    ),
];

const RING: &str = "1101000011010000110100010000000011000";

/// Rule, and what 100 generations make of [`RING`].
const RINGS: &[(&str, &str)] = &[
    ("XOR-1L", "0011100111010001011011111011011100001"),
    ("XOR-1R", "0111001111001001011100010000001100000"),
    ("XOR-2L", "1010111001011000100011110000010110011"),
    ("XOR-2R", "1100000101000001101001100101101110000"),
    ("W30", "1010100110001101110101011110101001001"),
    ("W110", "1100001000111110001110001100010011010"),
    ("W73", "1101011011010110110100011101101011000"),
];

fn size_of_grid(grid: &str) -> Size {
    Size::new(
        grid.split('/').next().unwrap().len() as u64,
        grid.split('/').count() as u64,
    )
}

fn cells_of_grid(grid: &str) -> Cells {
    let states = grid
        .chars()
        .filter_map(|digit| digit.to_digit(16))
        .map(|state| state as u8);
    size_of_grid(grid).centred().points().zip(states).collect()
}

fn on_every_engine(rule: &Rule, size: Size) -> impl Iterator<Item = Simulation> {
    let naive = (!matches!(rule, Rule::Ring(_))).then(|| Backend::on(gpu(), choice(Kernel::Naive)));
    let backends = [Backend::reference(), Backend::on(gpu(), shallow(1))]
        .into_iter()
        .chain(naive);
    backends.map(move |backend| backend.create(rule, Space::Torus(size)).unwrap())
}

fn check_run(text: &str, generations: u64, before: &str, after: &str) {
    for mut simulation in on_every_engine(&rule(text), size_of_grid(before)) {
        stamp(&mut simulation, &cells_of_grid(before)).unwrap();
        simulation.step(generations).unwrap();
        assert_eq!(cells(&mut simulation).unwrap(), cells_of_grid(after), "{text}");
    }
}

#[test]
fn a_seed_gives_the_same_soup_for_ever() {
    for &(text, seed, density, grid) in SOUPS {
        for mut simulation in on_every_engine(&rule(text), size_of_grid(grid)) {
            simulation
                .reset(Some(&Soup::new(seed, density, size_of_grid(grid).centred())))
                .unwrap();
            assert_eq!(
                cells(&mut simulation).unwrap(),
                cells_of_grid(grid),
                "{text}, seed {seed}"
            );
        }
    }
    let (width, height, population) = LARGE_SOUP;
    let size = Size::new(width, height);
    for mut simulation in on_every_engine(&Rule::LIFE, size) {
        simulation.reset(Some(&soup(&Rule::LIFE, size, 1))).unwrap();
        assert_eq!(simulation.population().unwrap(), population);
    }
}

#[test]
fn life_b0_and_group_rules_give_the_pinned_cells() {
    TORI.iter()
        .for_each(|&(text, generations, before, after)| check_run(text, generations, before, after));
}

#[test]
fn rings_give_the_pinned_cells() {
    RINGS
        .iter()
        .for_each(|&(text, after)| check_run(text, 100, RING, after));
}
