//! Macrocells and snapshots, read and written as trees.

use std::sync::Arc;

use dihedra_core::engine::{Engine, cells};
use dihedra_core::grid::tree::Quadtree;
use dihedra_core::grid::{COORDINATE_LIMIT, Patch, Rect, Size, Space};
use dihedra_core::hashlife::HashLife;
use dihedra_core::pattern::tree_checksum;
use rand::RngExt;

use super::*;
use dihedra_test_support::{random, rule};

/// About half of the cells are dead, and the rest have any state.
fn random_states(rule: &Rule, area: Rect, seed: u64) -> Patch {
    let (mut patch, mut random) = (Patch::new(area, rule.planes()), random(seed));
    for at in area.points() {
        patch.set(
            at,
            random.random_range(0..rule.states()) as u8 * u8::from(random.random::<bool>()),
        );
    }
    patch
}

fn written_as_tree(format: Format, header: &Header, tree: &Arc<Quadtree>) -> Vec<u8> {
    let mut bytes = Vec::new();
    pattern::write(
        &Target { format, gzip: false },
        header,
        &mut tree.clone(),
        &mut bytes,
    )
    .unwrap();
    bytes
}

#[test]
fn a_tree_s_cells_come_back_from_each_format_wherever_they_lie() {
    let mut random = random(1);
    for (seed, text) in (0..40).zip(["B3/S23", "B2-a/S12", "D3", "B3/S23/C256"].iter().cycle()) {
        let mut plane = HashLife::new(&rule(text), Space::Infinite, 1 << 30).unwrap();
        for _ in 0..3 {
            let reach = COORDINATE_LIMIT >> random.random_range(0..60);
            let mut place = || random.random_range(-reach..reach).min(COORDINATE_LIMIT - 40);
            let corner = if seed % 8 == 0 {
                Point::new(-COORDINATE_LIMIT, -COORDINATE_LIMIT)
            } else {
                Point::new(place(), place())
            };
            plane
                .write(&[random_states(
                    &rule(text),
                    Rect::at(corner, Size::new(37, 11)),
                    seed,
                )])
                .unwrap();
        }
        let tree = plane.tree(u64::MAX).unwrap().unwrap();
        let header = Header {
            rule: Some(rule(text)),
            ..Header::default()
        };
        let expected = cells(&mut plane).unwrap();
        assert_eq!(
            (tree.bounds(), tree.highest_state()),
            (expected.bounds(), expected.highest_state())
        );
        for format in [Format::Macrocell, Format::Snapshot] {
            assert_eq!(
                read(written_as_tree(format, &header, &tree)).unwrap().cells,
                expected,
                "{text} {format:?}"
            );
        }
        let options = ReadOptions {
            stays_packed: true,
            ..read_options()
        };
        let other = read_with(written(Format::Macrocell, &header, &expected), &options)
            .unwrap()
            .tree
            .unwrap();
        let planes = rule(text).planes();
        assert_eq!(
            tree_checksum(&other, planes).unwrap(),
            tree_checksum(&tree, planes).unwrap()
        );
    }
}

#[test]
fn a_snapshot_of_version_2_opens_and_any_damage_to_it_is_found() {
    let bytes = std::fs::read(fixture("version-2.dihedra")).unwrap();
    let pattern = read(&bytes).unwrap();
    assert_eq!(bytes[8], 2);
    assert_eq!(
        (pattern.header.generation, pattern.cells.population()),
        (1_000_000_000_000, 116)
    );
    assert_eq!(
        pattern.cells.bounds().unwrap().size(),
        Size::new(499_999_999_949, 499_999_999_973)
    );
    for at in (8..bytes.len()).step_by(7) {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x10;
        assert!(
            read(damaged).is_err() && read(&bytes[..at]).is_err(),
            "at byte {at}"
        );
    }
}

#[test]
fn every_file_in_golly_s_hashlife_folder_opens() {
    let options = ReadOptions {
        stays_packed: true,
        memory: 200 << 20,
        ..read_options()
    };
    let files: Vec<_> = std::fs::read_dir("/usr/share/golly/Patterns/HashLife")
        .unwrap()
        .collect();
    assert!(files.len() > 20);
    for file in files {
        let pattern = whole(pattern::open(&file.unwrap().path(), &options).unwrap()).unwrap();
        assert!(pattern.bounds().is_some());
    }
}
