//! What the commands say about the files that they read.

use super::*;
use crate::patterns::zipped;

#[test]
fn a_rule_given_by_an_alias_runs_as_that_rule() {
    let folder = Folder::new();
    for (file, generations, cells) in [
        (
            include_str!("../fixtures/patterns/alias-with-signs.rle"),
            1,
            "rule = B3/S234c\nbo$3o$bo!",
        ),
        (
            include_str!("../fixtures/patterns/alias.rle"),
            12,
            "rule = B2n3/S23-q\n3o$ob2o$2bobo$b2ob2o$2bo2bo$3b2o!",
        ),
    ] {
        folder.write("in.rle", file);
        let output = folder.output(&format!(
            "run in.rle --gens {generations} --engine reference --out -"
        ));
        assert!(output.contains(cells), "{output}");
    }
}

#[test]
fn a_part_that_was_not_used_is_noted_on_standard_error() {
    let folder = Folder::new();
    folder.write("two.rle", GLIDER.repeat(2));
    for command in [
        "run two.rle --gens 0 --engine reference --json",
        "identify two.rle --json",
    ] {
        let finished = folder.command(command).assert().success();
        assert_fields(
            &serde_json::from_str(&output_of(&finished)).unwrap(),
            json!({"population": 5}),
        );
        assert_eq!(
            errors_of(&finished),
            "note: two.rle: a second pattern, from line 3, was not read\n"
        );
    }
}

#[test]
fn an_archive_lists_its_patterns_and_a_path_names_one() {
    let folder = Folder::new();
    folder.write(
        "all.zip",
        zipped(&[("ship.rle", GLIDER), ("still/block.cells", "OO\nOO\n")]),
    );
    folder.refuses(
        "run all.zip --gens 0",
        &["2 patterns", "\n  ship.rle\n  still/block.cells"],
    );
    assert_fields(
        &folder.json("identify all.zip/still/block.cells"),
        json!({"apgcode": "xs4_33"}),
    );
    assert_fields(
        &folder.json("run all.zip/ship.rle --gens 0 --engine reference"),
        json!({"population": 5}),
    );
}

#[test]
fn an_apgcode_stands_for_a_file() {
    let folder = Folder::new();
    assert!(
        folder
            .output("run xp2_7 --gens 1 --engine reference --out -")
            .contains("\n3o!")
    );
    for subject in ["xq4_153", "--rle xq4_153", "--rle bo$2bo$3o!"] {
        assert_eq!(folder.json(&format!("identify {subject}"))["apgcode"], "xq4_153");
    }
    folder.write("xq4_153", "2o$2o!");
    assert_eq!(folder.json("identify xq4_153")["apgcode"], "xs4_33");
}

#[test]
fn our_picture_gives_its_cells_after_an_editor_has_dropped_its_chunk() {
    let folder = Folder::new();
    let cells_of = |file: &str| {
        let rle = folder.output(&format!("run {file} --gens 0 --out -"));
        rle.split_once("x = ").unwrap().1.to_owned()
    };
    let expected = cells_of("--pattern acorn");
    for look in [
        "",
        "--theme light --picture 50",
        "--at 3,1,10.5 --picture 200x150",
    ] {
        folder.output(&format!("run --pattern acorn --gens 0 --out own.png {look}"));
        let mut own = png::Decoder::new(std::io::Cursor::new(folder.read("own.png")))
            .read_info()
            .unwrap();
        let mut pixels = vec![0; own.output_buffer_size().unwrap()];
        let frame = own.next_frame(&mut pixels).unwrap();
        let mut edited = Vec::new();
        let mut encoder = png::Encoder::new(&mut edited, frame.width, frame.height);
        encoder.set_color(frame.color_type);
        encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
        folder.write("edited.png", edited);
        assert_eq!(cells_of("edited.png"), expected, "{look}");
    }
}
