//! `run` with HashLife, and the files that hold a tree.

use super::*;
use crate::patterns::lattice_of_blocks;

#[test]
fn a_small_pattern_goes_far_and_opens_no_gpu() {
    let folder = Folder::new();
    let mut run = folder.command("run --pattern glider-gun --gens 3000000000000 --json");
    let finished = run.env("RUST_LOG", "info").assert().success().stderr("");
    let report: Value = serde_json::from_str(&output_of(&finished)).unwrap();
    assert_fields(
        &report,
        json!({ "population": 500_000_000_036_u64, "engine": "hashlife", "adapter": null }),
    );
    assert_fields(
        &report["engines"][0],
        json!({ "engine": "hashlife", "from": 0, "to": 3_000_000_000_000_u64 }),
    );
}

#[test]
fn every_engine_gives_the_same_cells() {
    let folder = Folder::new();
    let with = |engine| {
        folder.output(&format!(
            "run --rule D3 --size 40 --edges infinite --soup 3 --gens 99 --out - --engine {engine}"
        ))
    };
    assert_eq!(
        ["auto", "gpu", "hashlife"].map(with),
        [(); 3].map(|()| with("reference"))
    );
}

#[test]
fn any_number_of_threads_gives_the_same_cells() {
    let folder = Folder::new();
    let with = |flags| {
        folder.output(&format!(
            "run --size 200 --edges infinite --soup 3 --gens 3000 --out - {flags}"
        ))
    };
    let expected = with("--engine gpu");
    for flags in ["--engine hashlife --threads 1", "--engine hashlife --threads 16"] {
        assert!(with(flags) == expected, "{flags}");
    }
}

#[test]
fn a_huge_tree_is_saved_at_the_size_of_its_nodes_and_counted_exactly() {
    let folder = Folder::new();
    folder.write("blocks.mc", lattice_of_blocks(60));
    let population = format!("\"population\":{},", 1_u128 << 116);
    for run in [
        "blocks.mc --out a.dihedra --checkpoint b.dihedra",
        "a.dihedra --out c.mc",
        "b.dihedra",
        "c.mc --out d.png",
    ] {
        let report = folder.output(&format!("run {run} --gens 1000000007 --json"));
        assert!(report.contains(&population), "{run}: {report}");
    }
    assert!(
        ["a.dihedra", "b.dihedra"]
            .iter()
            .all(|name| folder.read(name).len() < 4000)
    );
    let nodes = |name| {
        String::from_utf8(folder.read(name))
            .unwrap()
            .lines()
            .filter(|line| !line.starts_with(['#', '[']))
            .collect::<Vec<_>>()
            .join("\n")
    };
    assert_eq!(nodes("c.mc"), nodes("blocks.mc"));
}

#[test]
fn a_format_that_cannot_list_the_cells_is_refused_before_the_run() {
    let folder = Folder::new();
    folder.write("blocks.mc", lattice_of_blocks(40));
    for name in ["out.rle", "out.cells", "out.lif", "out.json", "-"] {
        folder.refuses(&format!("run blocks.mc --gens 5 --out {name}"), &[".mc"]);
    }
    folder.refuses(
        "run blocks.mc --gens 5 --engine gpu",
        &["too many cells", "HashLife"],
    );
}

#[test]
fn a_run_that_outgrows_its_format_is_kept_as_a_macrocell() {
    let folder = Folder::new();
    let mut command = folder.command("run --pattern glider-gun --gens 3e12 --out gun.rle");
    assert_fails(&mut command, 1, &["gun.rle.3000000000000.mc"]);
    assert_eq!(
        folder.json("run gun.rle.3000000000000.mc --gens 0")["population"],
        500_000_000_036_u64
    );
}

#[test]
fn hashlife_names_what_it_does_not_run() {
    let folder = Folder::new();
    let refuses =
        |flags: &str, cause| folder.refuses(&format!("run --engine hashlife --gens 1 {flags}"), &[cause]);
    refuses("--size 64 --soup 1", "--edges infinite");
    refuses(
        "--size 64 --soup 1 --edges infinite --rule Bosco",
        "eight neighbours",
    );
    refuses("--pattern glider --depth 2", "no kernels");
    folder.refuses("bench --engine hashlife", &["leave out --engine"]);
}

#[test]
fn a_macrocell_s_checkpoint_that_is_named_by_its_cells_resumes() {
    let folder = Folder::new();
    folder.write("glider.rle", GLIDER);
    folder.output("run glider.rle --gens 0 --out glider.mc");
    // The same cells as RLE are named as every macrocell once was.
    folder.output("run glider.rle --gens 8 --engine reference --checkpoint run.dihedra");
    let resumed = folder
        .command("run glider.mc --gens 12 --checkpoint run.dihedra")
        .assert()
        .success();
    assert!(errors_of(&resumed).contains("Resuming from run.dihedra at generation 8"));
}
