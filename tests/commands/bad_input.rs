//! Each mistake gets one clear message with the way out.

use super::*;

#[test]
fn a_wrong_call_is_refused_with_the_way_out() {
    let folder = Folder::new();
    folder.write("glider.rle", GLIDER);
    let calls: &[(&str, &[&str])] = &[
        ("run", &["--gens"]),
        ("run --gens -1", &["--gens"]),
        ("run --gens 1 --rule Nonsense", &["Nonsense", "dihedra rules"]),
        ("run --gens 1 --size 0", &["at least 1"]),
        ("run --gens 1 --size 10x0", &["at least 1"]),
        ("run --gens 1 --size -5", &["WxH"]),
        ("run --gens 1 --density 1.5", &["from 0 to 1"]),
        ("run --gens 1 --density NaN", &["from 0 to 1"]),
        ("run --gens 1 --edges cone", &["torus", "dead", "klein"]),
        ("run --gens 1 --edges sphere --size 8x9", &["square"]),
        (
            "run --gens 1 --rule Bosco --edges klein",
            &["Klein bottle", "--edges"],
        ),
        ("run --gens 1 --rules nowhere", &["nowhere", "folder"]),
        (
            "run --gens 1 --rule nowhere.rule",
            &["nowhere.rule", "cannot read"],
        ),
        ("run --gens 1 --memory lots", &["like 500M"]),
        (
            "run --gens 1 --rule B0/S8/C3 --edges infinite",
            &["B0", "--edges torus"],
        ),
        ("run --gens 1 --pattern gun", &["glider-gun", "dihedra patterns"]),
        ("run --gens 1 --adapter abacus", &["abacus", "there are"]),
        ("run --gens 1 --out - --json", &["standard output"]),
        ("run --gens 1 --out nowhere/a.rle", &["nowhere"]),
        ("run --gens 1 --out a.docx", &["a.docx", ".rle"]),
        ("run --gens 1 --rule D3 --out a.cells", &["a.cells", "D3"]),
        ("run --gens 1 --engine reference --depth 2", &["no kernels"]),
        ("run --gens 1 --kernel naive --edges infinite", &["bounded grids"]),
        ("run glider.rle --gens 1 --soup 1", &["only one"]),
        ("run glider.rle --gens 1 --size 2", &["3x3", "larger --size"]),
        ("ring --rule Life", &["XOR-1L"]),
        ("ring --rule W256", &["W255"]),
        ("ring --rule W30 --bits 012", &["bit 3"]),
        ("ring --rule W30 --bits 01 --size 3", &["2 bits"]),
        ("ring --rule W30 --size 16777217", &["at most 16777216"]),
        ("bench --kernel turbo", &["naive"]),
    ];
    calls
        .iter()
        .for_each(|(arguments, causes)| folder.refuses(arguments, causes));
}

#[test]
fn a_grid_that_cannot_fit_is_refused_with_what_would() {
    let folder = Folder::new();
    for arguments in [
        "--size 100000000",
        "--size 8192 --memory 5M",
        "--size 100000000 --edges infinite",
    ] {
        folder.refuses(
            &format!("run --gens 1 {arguments}"),
            &["needs", "the largest square that fits is"],
        );
    }
    folder.refuses(
        "run --gens 1 --size 100000000 --engine reference",
        &["--engine gpu"],
    );
}

#[test]
fn every_spelling_of_an_amount_of_memory_has_its_value() {
    let folder = Folder::new();
    for spelling in ["2500000", "2.5M", "2500kb", "25e5", "+.0025GB", "0.0000025t"] {
        folder.refuses(
            &format!("run --gens 1 --size 8192 --memory {spelling}"),
            &["has 2.5 MB for it"],
        );
    }
    for spelling in ["0", "0.5", "M", "5MM", "nan"] {
        folder.refuses(&format!("run --gens 1 --memory {spelling}"), &["like 500M"]);
    }
}

#[test]
fn a_broken_file_is_named_with_its_line() {
    let folder = Folder::new();
    folder.write(
        "broken.rle",
        "x = 3, y = 3, rule = B3/S23\nbo$2bo$\n99999999999999999999999o!\n",
    );
    folder.write("late.rle", format!("#CXRLE Pos=0,0 Gen={}\n{GLIDER}", u64::MAX));
    folder.refuses("run broken.rle --gens 1", &["broken.rle", "line 3"]);
    folder.refuses("run missing.rle --gens 1", &["missing.rle"]);
    folder.refuses("run . --gens 1", &["folder"]);
    folder.refuses("run - --gens 1", &["standard input"]);
    folder.refuses("run late.rle --gens 1", &["past the last"]);
    folder.refuses("run late.rle --until 5", &["past 5"]);
}

/// Elsewhere there are other backends than Vulkan, whose drivers cannot be hidden.
#[cfg(target_os = "linux")]
#[test]
fn with_no_adapter_only_auto_falls_back_and_it_says_so() {
    let folder = Folder::new();
    let without_adapter = |arguments: &str| {
        let mut command = folder.command(arguments);
        command.envs(["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, folder.path("none.json"))));
        command
    };
    let soup = "run --size 32 --soup 1 --gens 5";
    let finished = without_adapter(&format!("{soup} --json --out soup.png"))
        .assert()
        .success();
    assert!(errors_of(&finished).contains("using the CPU reference"));
    let expected =
        json!({ "engine": "reference", "population": folder.json("run soup.png --gens 0")["population"] });
    assert_fields(&serde_json::from_str(&output_of(&finished)).unwrap(), expected);
    for arguments in [
        &format!("{soup} --engine gpu"),
        "ring --rule W30 --engine gpu",
        "verify",
        "adapters",
    ] {
        assert_fails(
            &mut without_adapter(arguments),
            1,
            &["no graphics adapter", "mesa-vulkan-drivers", "--engine reference"],
        )
        .stdout("");
    }
}

#[test]
fn no_text_acts_on_the_terminal() {
    let folder = Folder::new();
    let odd = "a\u{202e}b\u{9b}c\u{7f}d\u{2066}";
    let quoted = r#""a\u202eb\u009bc\u007fd\u2066""#;
    folder.write(
        "odd.json",
        format!(r#"{{"name": {quoted}, {quoted}: 1, "cells": [[1, 1], [1, 1]]}}"#),
    );
    folder.write(&format!("{odd}.rle"), format!("{GLIDER}{GLIDER}"));
    let convert = "--gens 0 --engine reference";
    for (arguments, status) in [
        (format!("run odd.json {convert} --out -"), 0),
        (format!("run {odd}.rle {convert} --out {odd}.json"), 0),
        (format!("identify {odd}.rle --json"), 0),
        (format!("run --gens 1 --rule {odd}"), 2),
        (format!("run --gens {odd}"), 2),
        (format!("run --{odd}"), 2),
        (format!("run --gens 1 --pattern {odd}"), 2),
        (odd.to_owned(), 2),
    ] {
        let finished = folder.command(&arguments).assert().code(status);
        let printed = output_of(&finished) + &errors_of(&finished);
        let is_safe = |c: char| c == '\n' || !c.is_control() && !"\u{202e}\u{2066}".contains(c);
        assert!(printed.chars().all(is_safe), "{arguments:?}: {printed:?}");
    }
    folder.output(&format!("run odd.json {convert} --out again.json"));
    assert!(folder.text("again.json").contains(quoted));
    folder.output(&format!("run again.json {convert}"));
}

#[test]
fn a_png_with_a_broken_palette_is_refused() {
    let folder = Folder::new();
    for bytes in [4, 5, 767] {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 1, 1);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(vec![0; bytes]);
        encoder.write_header().unwrap().write_image_data(&[0]).unwrap();
        folder.write("a.png", file);
        folder.refuses(
            "run a.png --gens 0",
            &["a.png", &format!("palette has {bytes} bytes")],
        );
    }
}
