//! What `--out` writes: conversions, pictures and films.

use std::io::Cursor;
use std::process::Stdio;

use dihedra_core::rule::Rule;
use dihedra_core::view::Palette;

use super::*;

/// The size, and each pixel's colour.
pub fn decoded_png(file: Vec<u8>) -> ([u32; 2], Vec<[u8; 3]>) {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    let pixels = bytes
        .chunks(frame.color_type.samples())
        .map(|pixel| [pixel[0], pixel[1], pixel[2]]);
    ([frame.width, frame.height], pixels.collect())
}

pub fn decoded_gif(file: Vec<u8>) -> Vec<Vec<[u8; 3]>> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let colours = |frame: gif::Frame| {
        frame
            .buffer
            .chunks(4)
            .map(|pixel| [pixel[0], pixel[1], pixel[2]])
            .collect()
    };
    options
        .read_info(Cursor::new(file))
        .unwrap()
        .into_iter()
        .map(|frame| colours(frame.unwrap()))
        .collect()
}

#[test]
fn every_format_converts_back_with_its_place_and_notes() {
    let folder = Folder::new();
    let original = format!("#CXRLE Pos=-130,255 Gen=7\n#N Glider\n#C Heads south-east.\n{GLIDER}");
    folder.write("glider.rle", &original);
    for extension in [
        "rle", "cells", "lif", "mc", "json", "png", "dihedra", "rle.gz", "MC.GZ",
    ] {
        folder.output(&format!("run glider.rle --gens 0 --out copy.{extension}"));
        assert_eq!(
            folder.output(&format!("run copy.{extension} --gens 0 --out -")),
            original,
            "{extension}"
        );
    }
}

#[test]
fn a_picture_shows_each_state_in_its_colour_on_any_engine() {
    let folder = Folder::new();
    folder.write("states.rle", "x = 3, y = 2, rule = D3:T3,2\n.AB$CDE!");
    let states = Palette::for_rule(&Rule::D3).states;
    for engine in ["gpu", "reference"] {
        folder.output(&format!(
            "run states.rle --gens 0 --engine {engine} --picture 6x100 --out states.png"
        ));
        let expected = (0..24)
            .map(|pixel| states[pixel / 12 * 3 + pixel % 6 / 2])
            .collect();
        assert_eq!(decoded_png(folder.read("states.png")), ([6, 4], expected));
    }
}

#[test]
fn a_picture_of_a_large_grid_is_scaled_down_and_still_opens() {
    let folder = Folder::new();
    let drawn = folder.json("run --size 1024x512 --soup 1 --gens 0 --picture 300 --out soup.png");
    assert_eq!(decoded_png(folder.read("soup.png")).0, [256, 128]);
    assert_eq!(
        folder.json("run soup.png --gens 0")["population"],
        drawn["population"]
    );
}

#[test]
fn a_scaled_down_picture_is_the_same_on_every_engine() {
    let folder = Folder::new();
    let pictures = ["--engine gpu", "--kernel naive", "--engine reference"].map(|engine| {
        folder.output(&format!(
            "run --rule D3 --size 2101x261 --soup 1 --gens 2 {engine} --out a.png"
        ));
        decoded_png(folder.read("a.png"))
    });
    assert_eq!(pictures[0].0, [1051, 131]);
    assert!(pictures[0] == pictures[1] && pictures[0] == pictures[2]);
}

#[test]
fn a_film_has_a_frame_at_each_stop_and_ends_on_the_last_generation() {
    let folder = Folder::new();
    let soup = "run --size 40x30 --soup 2 --gens 10 --picture 160";
    folder.output(&format!("{soup} --every 4 --out run.gif"));
    folder.output(&format!("{soup} --out last.png"));
    let frames = decoded_gif(folder.read("run.gif"));
    assert_eq!(frames.len(), 4);
    assert!(frames.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(frames[3] == decoded_png(folder.read("last.png")).1);
}

#[test]
fn a_frame_with_too_many_colours_is_close_to_the_picture() {
    let folder = Folder::new();
    let soup = "run --rule D3 --size 1024 --soup 2 --gens 20 --picture 64";
    folder.output(&format!("{soup} --out run.gif"));
    folder.output(&format!("{soup} --out last.png"));
    let frame = decoded_gif(folder.read("run.gif")).pop().unwrap();
    let (_, exact) = decoded_png(folder.read("last.png"));
    assert!(exact.iter().collect::<std::collections::HashSet<_>>().len() > 256);
    let channels = frame.iter().flatten().zip(exact.iter().flatten());
    let error: usize = channels
        .map(|(shown, exact)| usize::from(shown.abs_diff(*exact)))
        .sum();
    let mean_error = error / (3 * exact.len());
    assert!(frame.len() == exact.len() && mean_error < 4, "{mean_error}");
}

#[test]
fn a_film_on_the_plane_keeps_the_whole_flight_in_view() {
    let folder = Folder::new();
    let outcome = folder.json("run --pattern glider --gens 400 --every 100 --picture 120 --out flight.gif");
    assert_fields(&outcome, json!({ "generation": 400, "population": 5 }));
    let alive = Palette::for_rule(&Rule::LIFE).states[1];
    let lit = |frame: &Vec<[u8; 3]>| frame.iter().filter(|&&pixel| pixel == alive).count();
    assert_eq!(
        decoded_gif(folder.read("flight.gif"))
            .iter()
            .map(lit)
            .collect::<Vec<_>>(),
        [5; 5]
    );
}

#[test]
fn a_ring_is_drawn_a_generation_a_row_with_ones_dark() {
    let folder = Folder::new();
    let ring = "ring --rule W30 --size 64 --rows 20";
    folder.output(&format!("{ring} --out page.png"));
    let ([width, height], pixels) = decoded_png(folder.read("page.png"));
    let (width, cell) = (width as usize, width as usize / 64);
    assert_eq!(height as usize, 20 * cell);
    let bit = |x: usize, y: usize| {
        if pixels[(y * cell + cell / 2) * width + x * cell + cell / 2][0] < 128 {
            '1'
        } else {
            '0'
        }
    };
    let rows: String = (0..20)
        .flat_map(|y| (0..64).map(move |x| bit(x, y)).chain(['\n']))
        .collect();
    assert_eq!(rows, folder.output(ring));
}

#[test]
fn a_reader_that_has_had_enough_ends_the_command_quietly() {
    let folder = Folder::new();
    for arguments in [
        "run --size 1024 --soup 1 --gens 0 --out -",
        "ring --rule W30 --size 1000",
    ] {
        let mut child = folder
            .command(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        let finished = child.wait_with_output().unwrap().assert().success();
        assert!(!errors_of(&finished).contains("error"), "{arguments}");
    }
}
