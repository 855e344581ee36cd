//! The snapshot format: it is compact, and any damage is reported.

use dihedra_core::grid::{Size, Space};

use super::*;

/// What tests/fixtures/version-1.dihedra holds: one dense patch and one sparse.
fn first_version() -> (Header, Cells) {
    let dense = "ABCDE".repeat(25);
    let file = format!(
        "#CXRLE Pos=-150,-2 Gen=77\n#N First\nx = 0, y = 0, rule = D3:T300,5\n{dense}3A${dense}3E100.E!"
    );
    let pattern = read(file).unwrap();
    (pattern.header, pattern.cells)
}

#[test]
fn a_version_1_file_always_opens() {
    let pattern = read(std::fs::read(fixture("version-1.dihedra")).unwrap()).unwrap();
    assert_eq!((pattern.header, pattern.cells), first_version());
}

#[test]
fn every_cut_and_every_flipped_bit_is_reported() {
    let file = std::fs::read(fixture("version-1.dihedra")).unwrap();
    for at in 12..file.len() {
        assert_refused(read(&file[..at]), "cut short in block");
        for bit in 0..8 {
            let mut file = file.clone();
            file[at] ^= 1 << bit;
            assert_refused(read(file), "which starts at byte");
        }
    }
    assert_refused(read([&file[..], b"x"].concat()), "goes on after its end");
    assert_refused(
        read([&file[..8], &[3, 0, 0, 0], &file[12..]].concat()),
        "version 3",
    );
}

#[test]
fn a_lost_block_is_reported_and_the_error_stays() {
    let file = std::fs::read(fixture("version-1.dihedra")).unwrap();
    let header_end = 12 + 9 + usize::from(file[13]);
    let without_cells = [&file[..header_end], &file[file.len() - 9..]].concat();
    let opened = pattern::read(Cursor::new(without_cells), "sample", &read_options());
    let Ok(Opened::Snapshot(mut snapshot)) = opened else {
        panic!("its header is whole")
    };
    for _ in 0..2 {
        assert_refused(
            snapshot.next_patch(),
            "sample: the snapshot is damaged in block 1",
        );
    }
}

#[test]
fn states_and_places_are_checked_against_the_header() {
    let (mut header, cells) = first_version();
    let file = written(Format::Snapshot, &header, &cells);
    assert_refused(read_with(&file, &under("Z5")), "state 5, where Z5 has 0 to 4");
    assert_eq!(read_with(&file, &under("Z6")).unwrap().cells, cells);
    assert_eq!(read_with(&file, &under("/2/256")).unwrap().cells, cells);
    header.space = Some(Space::Torus(Size::new(20, 5)));
    assert_refused(
        read(written(Format::Snapshot, &header, &cells)),
        "cells outside its 20x5 torus",
    );
}

#[test]
fn a_soup_costs_a_bit_a_cell_and_ash_much_less() {
    let area = Size::new(4096, 2304).centred();
    let scatter =
        |at: Point| ((at.x * 7919 + at.y * 104_729) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
    for (one_in, bits_per_100_cells) in [(4, 101), (1000, 5)] {
        let cells: Cells = area
            .points()
            .filter(|&at| scatter(at) % one_in == 0)
            .map(|at| (at, 1))
            .collect();
        let file = written(Format::Snapshot, &Header::default(), &cells);
        assert!(
            file.len() as u128 * 800 < area.size().cells() * bits_per_100_cells,
            "{}",
            file.len()
        );
        assert!(read(file).unwrap().cells == cells);
    }
}
