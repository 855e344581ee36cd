//! `dihedra run`: what it simulates, and what it reports.

use super::*;

#[test]
fn json_has_the_figures_of_the_run() {
    let folder = Folder::new();
    let [gpu, reference] = ["gpu", "reference"]
        .map(|engine| folder.json(&format!("run --size 67x45 --soup 7 --gens 33 --engine {engine}")));
    let expected = json!({
        "rule": "B3/S23", "edges": "torus", "width": 67, "height": 45, "generation": 33, "seed": 7,
        "density": 0.5, "engine": "gpu", "population": reference["population"],
    });
    assert_fields(&gpu, expected);
    assert_fields(&reference, json!({ "engine": "reference", "adapter": null }));
    assert!(gpu["adapter"].is_string() && gpu["population"].as_u64().unwrap() > 0);
    let cells = gpu["cells_per_second"].as_f64().unwrap() * gpu["seconds"].as_f64().unwrap();
    assert_eq!(cells.round(), 67.0 * 45.0 * 33.0);
}

#[test]
fn a_pattern_goes_from_standard_input_to_standard_output() {
    let folder = Folder::new();
    let mut command = assert_cmd::Command::from_std(folder.command("run - --gens 400 --out -"));
    let finished = command.write_stdin(GLIDER).assert().success();
    assert_eq!(
        output_of(&finished),
        format!("#CXRLE Pos=100,100 Gen=400\n{GLIDER}")
    );
    assert!(errors_of(&finished).contains("generation 400, population 5"));
}

#[test]
fn a_file_holds_unless_a_flag_overrides_it() {
    let folder = Folder::new();
    folder.write("plain.rle", GLIDER);
    folder.write(
        "boxed.rle",
        "#CXRLE Pos=0,0 Gen=10\nx = 3, y = 3, rule = B36/S23:P30,20\nbo$2bo$3o!",
    );
    for (arguments, expected) in [
        (
            "plain.rle",
            json!({ "edges": "infinite", "width": 3, "generation": 4, "seed": null }),
        ),
        (
            "plain.rle --size 40",
            json!({ "edges": "torus", "width": 40, "height": 40 }),
        ),
        ("plain.rle --rule HighLife", json!({ "rule": "B36/S23" })),
        (
            "boxed.rle",
            json!({ "rule": "B36/S23", "edges": "dead", "width": 30, "generation": 14 }),
        ),
        (
            "boxed.rle --edges torus",
            json!({ "edges": "torus", "width": 30, "height": 20 }),
        ),
        (
            "boxed.rle --edges infinite",
            json!({ "edges": "infinite", "population": 5 }),
        ),
        (
            "--pattern pulsar",
            json!({ "edges": "infinite", "population": 56 }),
        ),
        (
            "--rule XOR-1L",
            json!({ "edges": "torus", "width": 249, "height": 1 }),
        ),
        ("--size 20 --density 0%", json!({ "population": 0 })),
    ] {
        assert_fields(
            &folder.json(&format!("run {arguments} --gens 4 --engine reference")),
            expected,
        );
    }
    assert_eq!(
        folder.json("run boxed.rle --until 12 --engine reference")["generation"],
        12
    );
}

#[test]
fn a_fresh_seed_is_shown_and_repeats_its_soup() {
    let folder = Folder::new();
    let [first, second] = [(); 2].map(|()| {
        folder
            .command("run --size 32 --gens 0 --out -")
            .assert()
            .success()
    });
    assert_ne!(output_of(&first), output_of(&second));
    let errors = errors_of(&first);
    let seed = errors.split_once("--soup ").unwrap().1.lines().next().unwrap();
    assert_eq!(
        folder.output(&format!("run --size 32 --gens 0 --out - --soup {seed}")),
        output_of(&first)
    );
}

#[test]
fn a_run_in_two_parts_equals_one_on_the_reference() {
    let folder = Folder::new();
    for what in [
        "--size 131x70 --rule D3",
        "--size 30 --edges infinite",
        "--size 300 --rule XOR-2R",
    ] {
        folder.output(&format!("run {what} --soup 3 --gens 21 --depth 1 --out half.rle"));
        assert_eq!(
            folder.output("run half.rle --gens 19 --depth 1 --out -"),
            folder.output(&format!(
                "run {what} --soup 3 --gens 40 --engine reference --out -"
            )),
        );
    }
}

#[test]
fn a_run_that_outgrows_the_gpu_goes_on_with_hashlife() {
    let folder = Folder::new();
    let run = "run --size 256 --rule B2/S/C3 --edges infinite --soup 1 --gens 45e1";
    let report = folder.json(&format!("{run} --memory 600K --out moved.rle"));
    let mut reached = json!(0);
    for stretch in report["engines"].as_array().unwrap() {
        assert_eq!(stretch["from"], reached, "{report}");
        reached = stretch["to"].clone();
    }
    assert_eq!((reached, &report["engine"]), (json!(450), &json!("hashlife")));
    folder.output(&format!("{run} --engine gpu --out same.rle"));
    assert!(folder.read("moved.rle") == folder.read("same.rle"));
}

#[test]
fn a_run_that_reaches_the_end_of_the_plane_saves_its_last_generation() {
    let folder = Folder::new();
    let mut command = folder.command("run --pattern glider --gens 18446744073709551615 --out far.mc");
    assert_fails(&mut command, 1, &["limit of the plane's coordinates", "far.mc"]);
    let reopened = folder.output("run far.mc --gens 0");
    assert!(
        reopened.contains("generation 18446744073709551604, population 5"),
        "{reopened}"
    );
}

#[test]
fn a_run_that_outgrows_memory_saves_its_last_whole_generation() {
    let folder = Folder::new();
    let mut command = folder
        .command("run --pattern glider-gun --gens 100000 --engine gpu --memory 80K --out last.rle --json");
    let finished = assert_fails(&mut command, 1, &["out of memory", "stopped whole", "last.rle"]);
    let generation = serde_json::from_str::<Value>(&output_of(&finished)).unwrap()["generation"].clone();
    folder.output(&format!(
        "run --pattern glider-gun --gens {generation} --engine reference --out same.rle"
    ));
    assert_eq!(folder.read("last.rle"), folder.read("same.rle"));
}

#[test]
fn a_kernels_check_is_not_held_to_the_users_memory() {
    let folder = Folder::new();
    let run = "run --pattern glider --gens 4 --engine gpu --kernel blocks --span 2 --unroll 1 --memory 500K";
    folder
        .command(run)
        .env("DIHEDRA_CACHE_DIR", folder.path("cache"))
        .assert()
        .success();
}

#[test]
fn a_count_may_be_a_power_or_have_an_exponent_or_underscores() {
    let folder = Folder::new();
    let outcome = folder.json("run --size 2^4x1e1 --soup 1 --until 1_0 --engine reference");
    assert_fields(&outcome, json!({ "width": 16, "height": 10, "generation": 10 }));
    let bench = folder.json("bench --size 8 --gens 10^1 --repeat 2^1 --engine reference");
    assert_fields(&bench, json!({ "generation": 10, "repeats": 2 }));
    let rows = folder.output("ring --rule W30 --size 1e1 --rows 2^3 --engine reference");
    assert_eq!(rows.lines().map(str::len).collect::<Vec<_>>(), [10; 8]);
    folder.output("catalogue add --pattern pentadecathlon --by me --catalogue a.sqlite");
    let listed = folder.output("catalogue list --limit 1e6 --period 15e0 --catalogue a.sqlite");
    assert!(listed.contains("xp15"), "{listed}");
    folder.refuses("run --gens 1 --size 1,100", &["WxH"]);
    folder.refuses("bench --repeat 2^32", &["--repeat", "from 1 to 4294967295"]);
}

#[test]
fn a_group_and_its_fold_travel_with_a_snapshot() {
    let folder = Folder::new();
    // D3, numbered in another way.
    folder.write(
        "group.txt",
        "0 1 2 3 4 5\n1 0 4 5 2 3\n2 5 0 4 3 1\n3 4 5 0 1 2\n4 3 1 2 5 0\n5 2 3 1 0 4\n",
    );
    let start = "run --group group.txt --rule B2/S123 --fold N,E,S,W --size 40 --soup 1";
    folder.output(&format!("{start} --gens 9 --engine reference --out whole.rle"));
    let rule = folder.json(&format!("{start} --gens 4 --out half.dihedra"))["rule"].clone();
    assert_eq!(rule, "Cayley-104523-250431/B2/S123V/N-E-S-W");
    folder.output("run half.dihedra --gens 5 --out halves.rle");
    let last_line = |name| folder.text(name).lines().last().map(str::to_owned);
    assert_eq!(last_line("halves.rle"), last_line("whole.rle"));
    folder.refuses("run --fold N,E,S,W --gens 1", &["--fold", "group"]);
}

#[test]
fn a_reversible_rule_goes_back_to_its_start() {
    let folder = Folder::new();
    for space in ["--size 40", "--size 21x13 --edges infinite"] {
        for rule in ["Critters", "BBM"] {
            let start = format!("run --rule {rule} {space} --soup 1");
            folder.output(&format!("{start} --gens 37 --out later.rle"));
            assert_eq!(
                folder.output("run later.rle --back 37 --out -"),
                folder.output(&format!("{start} --gens 0 --out -")),
            );
        }
    }
    folder.refuses("run --rule Sand --size 8 --back 1", &["both become"]);
    folder.refuses(
        "run --rule BBM --size 8 --edges dead --back 1",
        &["cells are lost"],
    );
}

#[test]
fn an_elementary_rule_runs_between_dead_ends() {
    let folder = Folder::new();
    folder.write("ends.txt", "1,0,0,0,0,0,0,0,1\n");
    let end = folder.output("run ends.txt --gens 3 --rule W90 --edges dead --size 9x1 --out -");
    assert_eq!(
        end,
        "#CXRLE Pos=-1,0 Gen=3\nx = 3, y = 1, rule = W90:P9,1\nobo!\n"
    );
}
