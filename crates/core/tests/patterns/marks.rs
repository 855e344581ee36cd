//! History and Super files keep their marks, unless a plain rule is given for them.

use dihedra_core::pattern::tree_of;

use super::*;

const MARKED: &str = "x = 5, y = 1, rule = LifeHistory\nABCDE!";

#[test]
fn a_file_opens_under_its_own_rule() {
    for (file, rows, rule) in [
        (MARKED, "12345", "LifeHistory"),
        ("x = 1, y = 1, rule = LifeHistory\nA!", "1", "LifeHistory"),
        ("x = 3, y = 1, rule = B36/S23Super\nAFI!", "169", "B36/S23Super"),
    ] {
        assert_eq!(
            assert_reads(file, rows, &[]).header.rule.unwrap().to_string(),
            rule
        );
    }
    let saved_earlier = assert_reads(
        &format!("#C [Dihedra: the marks are kept]\n{MARKED}"),
        "12345",
        &[],
    );
    assert_eq!(saved_earlier.header.notes.comments, [""; 0]);
}

#[test]
fn every_format_keeps_the_marks_and_gives_a_plain_rule_the_live_cells() {
    let Pattern { header, cells, .. } = read(MARKED).unwrap();
    let formats = [
        Format::Rle,
        Format::Macrocell,
        Format::Json,
        Format::Png,
        Format::Snapshot,
    ];
    let mut files = formats.map(|format| written(format, &header, &cells)).to_vec();
    let (mut tree, mut snapshot_of_tree) = (tree_of(&cells, 3, 1 << 20).unwrap(), Vec::new());
    let target = Target {
        format: Format::Snapshot,
        gzip: false,
    };
    pattern::write(&target, &header, &mut tree, &mut snapshot_of_tree).unwrap();
    files.push(snapshot_of_tree);
    for (number, file) in files.iter().enumerate() {
        let own = read(file).unwrap();
        assert_eq!(
            (own.header.rule, &own.cells),
            (header.rule.clone(), &cells),
            "{number}"
        );
        assert_eq!(
            read_with(file, &under("LifeSuper")).unwrap().cells,
            cells,
            "{number}"
        );
        let plain = read_with(file, &under("B3/S23")).unwrap();
        assert_eq!(drawn(&plain), "O.O.O", "{number}");
        assert_notices(&plain, &[], "no boundary");
    }
}

#[test]
fn boundary_cells_are_not_left_out_in_silence() {
    let file = "x = 3, y = 1, rule = LifeHistory\nAFC!";
    let plain = read_with(file, &under("B3/S23")).unwrap();
    assert_eq!(drawn(&plain), "O.O");
    assert_notices(&plain, &["boundary cells"], file);
}
