//! What reading and converting hold in memory.

use dihedra_core::engine::CroppedPatches;
use dihedra_core::grid::tree::count_pieces;
use dihedra_core::grid::{COORDINATE_LIMIT, Patch, Rect, Run, Size, Space};
use dihedra_core::pattern::{CellSource, tree_of, unpacked_tree};
use rand::RngExt;

use super::*;
use dihedra_test_support::{one_of, random};

fn within(bytes: impl AsRef<[u8]>, memory: u64) -> Result<Pattern> {
    read_with(
        bytes,
        &ReadOptions {
            memory,
            ..read_options()
        },
    )
}

#[test]
fn one_long_line_is_refused_at_the_run_that_passes_the_budget() {
    let row = |cells: &str| cells.repeat(5000);
    let header = Header::default();
    let cells = read(format!("{}!", row("ob"))).unwrap().cells;
    let files = [
        format!("x = 1, y = 1\n{}!", row("ob")).into_bytes(),
        format!("#MCell 4.20\n#L {}", row("A.")).into_bytes(),
        format!("#Life 1.05\n#P 0 0\n{}", row("*.")).into_bytes(),
        format!("!Name: row\n{}", row("O.")).into_bytes(),
        // These two never end.
        format!("[[{}", row("1 0 1 0\n")).into_bytes(),
        format!("{{\"board\": [[{}", row("1,0,")).into_bytes(),
        written(Format::Life106, &header, &cells),
        written(Format::Npy, &header, &cells),
        written(Format::Png, &header, &cells),
    ];
    for file in files {
        for packed in [
            gzipped(&file),
            zipped(&[("row.rle", &file)]),
            zipped(&[("row.rle.gz", gzipped(&file))]),
            file,
        ] {
            assert_refused(
                within(packed, 24_000),
                "its first 1001 runs of live cells need more than the 24.0 kB",
            );
        }
    }
}

#[test]
fn a_matrix_that_comes_after_the_cells_may_be_of_any_size() {
    let json = format!("{{\"cells\": [[1, 1]], \"mask\": [[{}1]]}}", "1,0,".repeat(5000));
    assert_eq!(drawn(&within(json, 24_000).unwrap()), "OO");
}

#[test]
fn a_list_that_is_long_enough_to_be_packed_comes_back_whole() {
    let far = COORDINATE_LIMIT;
    let odd = "A.B8C9D7.A8.A70.64A4000000000C4000000000C2$yO";
    let head =
        format!("#CXRLE Pos=-{far},-{far}\nx = 1, y = 1, rule = B3/S23/C256\n{odd}{far}.A{far}${odd}$");
    let start = read(format!("{head}!")).unwrap().cells;
    let pairs = 1 << 19;
    let cells = read(format!("{head}{}!", "AB".repeat(pairs))).unwrap().cells;
    let (first, rest) = cells.runs().split_at(start.runs().len());
    assert_eq!(first, start.runs());
    let y = first.last().unwrap().y + 1;
    let cell = |index: usize| Run::cell(Point::new(index as i64 - far, y), 1 + (index % 2) as u8);
    assert!(rest.iter().copied().eq((0..2 * pairs).map(cell)));
}

#[test]
fn a_zipped_pattern_is_not_held_unpacked_but_a_piped_archive_is_counted() {
    let padded = format!("x = 3, y = 3\nbo$2bo$3o!\n{}", " ".repeat(1 << 20));
    let archive = zipped(&[("glider.rle", padded)]);
    assert_eq!(drawn(&within(&archive, 50_000).unwrap()), GLIDER);
    assert_refused(
        within(&archive, 500),
        "the zip archive's own bytes need more than the 500 B",
    );
    let entries = [&b"PK\x03\x04"[..], &b"PK\x01\x02".repeat(200_001)].concat();
    assert_refused(read(entries), "more members than the limit");
}

#[test]
fn only_an_interlaced_picture_is_held_whole() {
    let picture = |interlaced: bool| {
        let mut info = png::Info::with_size(1, 4000);
        info.interlaced = interlaced;
        let mut file = Vec::new();
        let mut writer = png::Encoder::with_info(&mut file, info)
            .unwrap()
            .write_header()
            .unwrap();
        // In one column, each pass has whole rows. Each starts with its filter, and the first is the top one.
        let rows: Vec<u8> = (0..4000)
            .flat_map(|row| [0, if row == 0 { 0 } else { 255 }])
            .collect();
        let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
        packer.write_all(&rows).unwrap();
        writer
            .write_chunk(png::chunk::IDAT, &packer.finish().unwrap())
            .unwrap();
        drop(writer);
        file
    };
    let cell = Cells::from_iter([(Point::default(), 1)]);
    assert_eq!(within(picture(false), 1000).unwrap().cells, cell);
    assert_eq!(within(picture(true), 4000).unwrap().cells, cell);
    assert_refused(
        within(picture(true), 1000),
        "pixels take 4.0 kB, more than the 1.0 kB",
    );
}

#[test]
fn a_macrocell_may_not_repeat_its_nodes_for_ever() {
    assert_refused(
        pattern::open(&fixture("costly/mc-leaves.gz"), &read_options()),
        "line 4194306: more nodes repeat",
    );
}

#[test]
fn a_tree_that_is_built_from_runs_has_their_cells_and_their_pieces() {
    let mut random = random(1);
    for case in 0..60 {
        let planes = one_of(&mut random, &[1, 3, 8]);
        let reach = one_of(&mut random, &[10, 300, 3000]);
        let [x, y] = [(); 2].map(|()| {
            one_of(
                &mut random,
                &[-COORDINATE_LIMIT, -reach / 2, COORDINATE_LIMIT - 2 * reach],
            )
        });
        let run = |_| Run {
            x: x + random.random_range(0..=reach),
            y: y + random.random_range(0..reach.min(400)),
            len: random.random_range(1..=reach) as u32,
            state: random.random_range(1..1_u16 << planes) as u8,
        };
        let cells = Cells::from_unordered((0..case).map(run).collect());
        let tree = tree_of(&cells, planes, u64::MAX).unwrap();
        let piece = Size::new(128, 256);
        let pieces = cells.patches(Space::Infinite.area(), piece, planes).count() as u128;
        assert_eq!(cells.count_pieces(Point::default(), piece), pieces);
        assert_eq!(count_pieces(&*tree, tree.root()), pieces);
        assert!(tree.least_runs() <= cells.runs().len() as u128);
        assert_eq!(unpacked_tree(tree, u64::MAX).unwrap(), cells, "case {case}");
    }
}

#[test]
fn a_tree_with_a_very_long_band_is_listed_in_order() {
    let block = |index: i64| [0, 1, 126, 127].map(|y| (Point::new(128 * index, y), 1));
    let cells: Cells = (0..8200).flat_map(block).collect();
    assert!(unpacked_tree(tree_of(&cells, 1, u64::MAX).unwrap(), u64::MAX).unwrap() == cells);
}

#[test]
fn later_patches_replace_earlier_ones_with_no_engine_too() {
    let mut random = random(1);
    let whole = Size::new(600, 600).centred();
    let mut expected = Patch::new(whole, 2);
    let mut patches = CroppedPatches::new(Space::Infinite, u64::MAX);
    for _ in 0..30 {
        let corner = Point::new(random.random_range(-300..100), random.random_range(-300..40));
        let area = Rect::at(
            corner,
            Size::new(random.random_range(1..=128), random.random_range(1..=256)),
        );
        let words = (0..Patch::word_count(area, 2)).map(|_| 1 << random.random_range(0..128));
        let patch = Patch::from_words(area, 2, words.collect());
        expected.copy_from(&patch);
        patches.write(&patch).unwrap();
    }
    let [mut found, mut wanted] = [Cells::default(), Cells::default()];
    expected.for_each_run(|run| wanted.push(run));
    let mut take = |run| {
        found.push(run);
        Ok(())
    };
    patches.for_each_run(&mut take).unwrap();
    assert!(found == wanted);
    assert_eq!(
        (patches.bounds().unwrap(), patches.population()),
        (wanted.bounds(), wanted.population().into())
    );
}
