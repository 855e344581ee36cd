//! What `--series` writes.

use super::outputs::{decoded_gif, decoded_png};
use super::*;

#[test]
fn rows_count_from_the_first_generation_and_give_the_box_and_each_state() {
    let folder = Folder::new();
    folder.write("glider.rle", format!("#CXRLE Pos=-130,255 Gen=7\n{GLIDER}"));
    folder.output("run glider.rle --gens 10 --every 4 --series a.csv");
    assert_eq!(
        folder.text("a.csv"),
        "generation,population,left,top,width,height\n7,5,-130,255,3,3\n11,5,-129,256,3,3\n15,5,-128,257,3,3\n"
    );
    folder.output("run --rle A.B! --rule B2/S/C3 --gens 2 --series a.csv");
    assert_eq!(
        folder.text("a.csv"),
        "generation,population,left,top,width,height,state_1,state_2\n0,2,0,0,3,1,1,1\n1,1,0,0,1,1,0,1\n2,0,0,0,0,0,0,0\n"
    );
}

#[test]
fn every_engine_writes_the_same_rows() {
    let folder = Folder::new();
    let soup = "run --rule D3 --size 30 --soup 5 --gens 20 --every 2 --series a.csv";
    for (edges, others) in [
        ("infinite", ["--engine hashlife", "--engine auto"]),
        ("torus", ["--kernel naive", "--depth 2 --unroll 1"]),
    ] {
        folder.output(&format!("{soup} --edges {edges} --engine reference"));
        let expected = folder.text("a.csv");
        assert_eq!(expected.lines().count(), 12);
        for engine in others {
            folder.output(&format!("{soup} --edges {edges} {engine}"));
            assert_eq!(folder.text("a.csv"), expected, "{edges} {engine}");
        }
    }
}

#[test]
fn a_film_and_a_series_share_every_and_otherwise_keep_their_defaults() {
    let folder = Folder::new();
    for (flag, frames, rows) in [("--every 100", 5, 5), ("", 201, 401)] {
        folder.output(&format!(
            "run --pattern glider --gens 400 --picture 8 {flag} --out a.gif --series a.csv"
        ));
        assert_eq!(decoded_gif(folder.read("a.gif")).len(), frames);
        assert_eq!(folder.text("a.csv").lines().count(), 1 + rows);
    }
}

#[test]
fn a_resumed_run_keeps_its_earlier_rows_and_refuses_those_of_another() {
    let folder = Folder::new();
    let soup = "run --size 30 --soup 5 --engine reference";
    folder.output(&format!("{soup} --gens 40 --every 3 --series whole.csv"));
    let resumed = format!("{soup} --checkpoint a.dihedra --series a.csv");
    folder.output(&format!("{resumed} --gens 10 --every 3"));
    let early = folder.read("a.dihedra");
    folder.output(&format!("{resumed} --gens 21 --every 3"));
    folder.refuses(
        &format!("{resumed} --gens 40 --every 2"),
        &["a.csv", "line 3", "--every"],
    );
    // A kill between the two saves leaves the series ahead of the checkpoint.
    folder.write("a.dihedra", early);
    folder.output(&format!("{resumed} --gens 30 --every 3"));
    folder.output(&format!("{resumed} --gens 40 --every 3"));
    assert_eq!(folder.text("a.csv"), folder.text("whole.csv"));

    std::fs::remove_file(folder.path("a.csv")).unwrap();
    let finished = folder
        .command(&format!("{resumed} --gens 43 --every 3"))
        .assert()
        .success();
    assert!(errors_of(&finished).contains("lack the generations before 40"));
    assert!(folder.text("a.csv").lines().nth(1).unwrap().starts_with("42,"));
}

#[test]
fn a_curve_rises_with_the_population() {
    let folder = Folder::new();
    folder.output("run --rule W254 --size 11001 --gens 5500 --series a.png");
    let ([width, height], pixels) = decoded_png(folder.read("a.png"));
    let is_green = |&[red, green, _]: &[u8; 3]| green / 2 > red;
    let top_of_line =
        |share: u32| (0..height).find(|y| is_green(&pixels[(y * width + width * share / 100) as usize]));
    let [early, middle, late] = [25, 50, 75].map(|share| top_of_line(share).unwrap());
    assert!(early > middle + 100 && (early - middle).abs_diff(middle - late) <= 3);
    // Nothing to draw is no error.
    folder.output("run --size 8 --density 0 --gens 0 --theme light --series a.png");
}

#[test]
fn a_long_curve_takes_only_as_many_points_as_it_can_show() {
    let folder = Folder::new();
    folder.output("run --pattern glider-gun --gens 2^20 --series default.png");
    folder.output("run --pattern glider-gun --gens 2^20 --every 64 --series given.png");
    assert!(folder.read("default.png") == folder.read("given.png"));
}

#[test]
fn a_series_that_cannot_be_written_is_refused_before_the_run() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("--series a.txt", ".csv"),
        ("--series nowhere/a.csv", "no folder nowhere"),
        ("--series a.csv --every 0", "from 1"),
        ("--every 2", "--series"),
        ("--series a.png --out ./a.png", "of its own"),
        ("--series a.png --checkpoint a.dihedra", "cannot be resumed"),
    ] {
        folder.refuses(&format!("run --pattern glider --gens 1e18 {flags}"), &[cause]);
    }
}
