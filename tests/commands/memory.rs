//! Small files that ask for much: the budget's refusals, and work that must fit a small one.

use super::*;
use crate::repository::repository;

fn with_costly_files() -> Folder {
    let folder = Folder::new();
    let fixtures = repository("tests/fixtures/costly");
    for file in std::fs::read_dir(fixtures).unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), folder.0.path().join(file.file_name())).unwrap();
    }
    folder
}

#[cfg(target_os = "linux")]
fn within_address_space(folder: &Folder, kilobytes: u64, arguments: &str) -> Command {
    within_limit(folder, &format!("-v {kilobytes}"), arguments)
}

#[cfg(target_os = "linux")]
fn within_limit(folder: &Folder, limit: &str, arguments: &str) -> Command {
    let mut command = folder.command_after(&format!("ulimit {limit}"), arguments);
    // Each thread takes address space, so the figures would depend on the number of cores.
    command.envs([("LP_NUM_THREADS", "1"), ("MALLOC_ARENA_MAX", "1")]);
    command
}

/// The bytes that a message gives after these words.
#[cfg(target_os = "linux")]
fn bytes_after(message: &str, words: &str) -> u64 {
    let rest = message.split_once(words).unwrap().1;
    rest[..=rest.find('B').unwrap()]
        .parse::<bytesize::ByteSize>()
        .unwrap()
        .0
}

/// Blocks on a diagonal, each in a tile of its own.
fn scattered_blocks(count: usize) -> String {
    let block = |index: usize| format!("{0}b2o${0}b2o300$\n", 1000 + 300 * index);
    format!("x = 0, y = 0\n{}!\n", (0..count).map(block).collect::<String>())
}

#[test]
fn a_file_past_the_budget_is_refused_with_its_figures() {
    let folder = with_costly_files();
    let calls: [(&str, &[&str]); 10] = [
        (
            "rle-runs.gz --memory 2.4M",
            &["line 2", "first 100001 runs", "2.4 MB"],
        ),
        ("mc-leaves.gz --memory 1M", &["first 65537 nodes", "1.0 MB"]),
        // The tiles are 8,960 bytes each: 2^21 along the diagonal, and 256 x 129 in the square.
        (
            "diag28.mc --engine gpu --memory 100M",
            &["this pattern", "needs 18.8 GB", "has 100.0 MB"],
        ),
        (
            "full15.mc --engine gpu --memory 100M",
            &["this pattern", "needs 295.9 MB", "has 100.0 MB"],
        ),
        (
            "run32.rle --engine gpu --memory 100M",
            &["needs 300.6 GB", "has 100.0 MB"],
        ),
        (
            "run32.rle --edges tube --size 2^31x8 --memory 100M",
            &["needs 300.6 GB"],
        ),
        (
            "long-row.rle --rule R2,C2,S6-9,B7-8,NM --memory 10M",
            &["needs 70.0 MB", "has 10.0 MB"],
        ),
        (
            "full15.mc --engine reference --memory 100M",
            &["1073741824 live cells needs 274.9 GB", "has 100.0 MB"],
        ),
        (
            "--size 8192 --engine reference --memory 100M",
            &["needs 201.3 MB", "has 100.0 MB"],
        ),
        (
            "--size 4096 --edges infinite --engine hashlife --memory 1M",
            &["more than the 1000.0 kB"],
        ),
    ];
    for (arguments, causes) in calls {
        folder.refuses(&format!("run {arguments} --gens 1"), causes);
    }
    folder.refuses("identify diag28.mc", &["134217728 live cells", "too big"]);
    folder.refuses(
        "run long-row.rle --rule R500,C2,S6-9,B7-8,NM --gens 1 --engine reference --memory 1G",
        &["needs 64.3 GB"],
    );
    folder.refuses("identify full15.mc", &["1073741824 live cells", "too big"]);
    folder.refuses(
        "run run32.rle --gens 0 --out row.lif",
        &["4294967295 live cells", ".mc"],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_address_space_bounds_the_budget_even_where_more_is_given() {
    let folder = with_costly_files();
    for flag in ["", "--memory 8G"] {
        let grid = format!("run --size 100000 --soup 1 --gens 1 {flag}");
        let finished = assert_fails(
            &mut within_address_space(&folder, 2_000_000, &grid),
            2,
            &["needs 2.7 GB"],
        );
        let budget = bytes_after(&errors_of(&finished), " has ");
        assert!((500_000_000..2_000_000_000).contains(&budget), "{budget}");
    }
    let mut file = within_address_space(&folder, 300_000, "run rle-runs.gz --gens 1 --memory 8G");
    let finished = assert_fails(&mut file, 2, &["too big"]);
    assert!(bytes_after(&errors_of(&finished), "more than the ") < 150_000_000);
}

#[test]
fn a_run_of_four_billion_cells_is_converted_and_stepped() {
    let folder = with_costly_files();
    let rle = folder.output("run run32.rle --gens 0 --out -");
    assert!(rle.ends_with("\n4294967295o!\n"), "{rle}");
    for name in ["row.mc", "row.dihedra"] {
        folder.output(&format!("run run32.rle --gens 0 --out {name}"));
        let expected = json!({ "width": u32::MAX, "height": 1, "population": u32::MAX });
        assert_fields(&folder.json(&format!("run {name} --gens 0")), expected);
    }
    // The row loses its ends, and gains a row above and below.
    let stepped = folder.json("run run32.rle --gens 1 --memory 5M");
    assert_fields(
        &stepped,
        json!({ "height": 3, "population": 3 * u64::from(u32::MAX - 2) }),
    );
}

#[test]
fn the_reference_takes_a_long_row() {
    let rle = with_costly_files().output("run long-row.rle --gens 0 --engine reference --out -");
    assert!(rle.ends_with("\n1000000o!\n"), "{rle}");
}

#[test]
fn converting_starts_no_engine_and_gives_what_an_engine_would() {
    let folder = Folder::new();
    folder.output("run --rule D3 --size 300x280 --soup 1 --gens 1 --engine reference --out grid.dihedra");
    folder.output("run --pattern glider-gun --gens 900 --engine reference --out plane.dihedra");
    folder.output("run --pattern glider-gun --gens 900 --engine hashlife --out tree.dihedra");
    folder.write("glider.rle", GLIDER);
    for source in [
        "grid.dihedra",
        "plane.dihedra",
        "tree.dihedra",
        "glider.rle --size 40 --edges klein",
    ] {
        let run = format!("run {source} --gens 0");
        let mut expected = folder.json(&format!("{run} --engine reference --out expected.rle"));
        (expected["engine"], expected["engines"]) = (json!("none"), json!([]));
        expected["seconds"] = json!(0.0);
        for name in ["copy.rle", "copy.mc", "copy.dihedra", "copy.json", "copy.png.gz"] {
            assert_eq!(folder.json(&format!("{run} --out {name}")), expected, "{source}");
            let copy = folder.output(&format!("run {name} --gens 0 --out -"));
            assert!(copy == folder.text("expected.rle"), "{source} as {name}");
        }
    }
    folder.refuses(
        "run grid.dihedra --size 64 --gens 0 --out small.rle",
        &["do not fit"],
    );
    folder.refuses(
        "run grid.dihedra --gens 0 --out x.rle --memory 5K",
        &["too big", "5.0 kB"],
    );
    let huge = folder.output("run glider.rle --size 2^30 --gens 0 --out -");
    assert!(huge.contains("T1073741824,1073741824"), "{huge}");
}

#[test]
fn scattered_blocks_need_no_tile_each() {
    let folder = Folder::new();
    folder.write("blocks.rle", scattered_blocks(5000));
    // Their tiles would take 45 MB.
    for arguments in [
        "blocks.rle --gens 0 --out blocks.dihedra",
        "blocks.dihedra --gens 0 --out blocks.mc",
        "blocks.mc --gens 0",
        "blocks.rle --gens 3",
    ] {
        assert_eq!(
            folder.json(&format!("run {arguments} --memory 8M"))["population"],
            20_000
        );
    }
}

#[test]
fn a_long_ring_is_drawn_without_a_page_of_its_cells() {
    let folder = Folder::new();
    // The page's tiles would take 73 MB.
    folder.output("ring --rule W30 --size 2^20 --rows 3 --memory 8M --out page.png");
    assert_eq!(folder.json("run page.png --gens 0")["population"], 3);
}

#[cfg(target_os = "linux")]
#[test]
fn a_wide_rule_that_explodes_at_once_is_given_up() {
    let folder = Folder::new();
    folder.write("one.rle", "x = 1, y = 1, rule = R500,C0,M1,S1..1,B1..1,NC\no!");
    let identified = within_address_space(&folder, 600_000, "identify one.rle")
        .assert()
        .success();
    assert!(output_of(&identified).contains("not periodic"));
    let add = "catalogue add one.rle --catalogue new.sqlite";
    assert_fails(
        &mut within_address_space(&folder, 600_000, add),
        2,
        &["no answer", "limit of 8,380 live cells"],
    );
    let run = "run one.rle --gens 2 --engine reference";
    assert_fails(
        &mut within_address_space(&folder, 600_000, run),
        1,
        &["out of memory"],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn no_driver_is_started_in_too_little_address_space() {
    let folder = Folder::new();
    let mut run = within_address_space(&folder, 600_000, "run --size 100 --soup 1 --gens 1 --engine gpu");
    assert_fails(&mut run, 1, &["1.0 GB of address space", "614.4 MB"]);
    let mut run = within_limit(
        &folder,
        "-d 120000",
        "run --size 100 --soup 1 --gens 1 --engine gpu",
    );
    assert_fails(&mut run, 1, &["250.0 MB of data", "122.9 MB"]);
    within_address_space(&folder, 600_000, "run --size 100 --soup 1 --gens 1")
        .assert()
        .success();
}

#[test]
fn a_search_that_cannot_fit_is_refused_with_its_figures() {
    Folder::new().refuses(
        "search --soups 10 --engine gpu --memory 1k",
        &["needs", "has 1.0 kB"],
    );
}

#[test]
fn a_rule_table_and_a_file_of_many_patterns_keep_to_the_budget() {
    let folder = Folder::new();
    let states: Vec<String> = (0..256).map(|state| state.to_string()).collect();
    let head = "@RULE Many\n@TABLE\nn_states:256\nneighborhood:vonNeumann\nsymmetries:none\n";
    folder.write(
        "Many.rule",
        format!("{head}var a={{{}}}\nvar b={{a}}\n1,a,a,b,b,2\n", states.join(",")),
    );
    let run = "run --rle A! --rule Many.rule --gens 0 --engine reference";
    folder.refuses(
        &format!("{run} --memory 5M"),
        &["the table is too large", "5.0 MB"],
    );
    assert_eq!(folder.json(&format!("{run} --memory 100M"))["population"], 1);
    folder.write("starts.rle", "3o!\n".repeat(10_000));
    folder.refuses(
        "search --soups-from starts.rle --memory 1M",
        &["patterns need more than the 1.0 MB"],
    );
}

/// Cells so far apart that they have not met when the memory is full. Under B1/S1 each grows at the speed of light.
fn scattered_cells(count: usize) -> String {
    let cell = |index: usize| format!("{} {}\n", index % 60 * 4000, index / 60 * 4000);
    format!("#Life 1.06\n{}", (0..count).map(cell).collect::<String>())
}

/// Asserts that the run stops for lack of memory, and that both of its files hold that generation.
fn assert_saved_when_full(folder: &Folder, cells: usize, command: impl FnOnce(&str) -> Command) {
    folder.write("cells.lif", scattered_cells(cells));
    let run = "run cells.lif --rule B1/S1 --engine gpu --depth 2 --unroll 1 --json";
    let mut limited = command(&format!(
        "{run} --gens 1900 --out out.dihedra --checkpoint saved.dihedra"
    ));
    let stopped = assert_fails(&mut limited, 1, &["out of memory", "it is saved in out.dihedra"]);
    let reached: Value = serde_json::from_str(&output_of(&stopped)).unwrap();
    folder.write("cell.lif", scattered_cells(1));
    let one = folder.json(&format!(
        "run cell.lif --rule B1/S1 --gens {}",
        reached["generation"]
    ));
    let population = one["population"].as_u64().unwrap() * cells as u64;
    for file in ["out.dihedra", "saved.dihedra"] {
        let expected = json!({ "generation": reached["generation"], "population": population });
        assert_fields(&folder.json(&format!("run {file} --gens 0")), expected);
    }
}

#[test]
fn a_run_whose_texture_cannot_be_made_is_saved() {
    let folder = Folder::new();
    assert_saved_when_full(&folder, 4, |run| {
        let mut command = folder.command(run);
        command.env("DIHEDRA_TEST_MOST_TEXELS", (32 * 256).to_string());
        command
    });
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_reaches_the_limit_on_its_data_is_saved() {
    let folder = Folder::new();
    assert_saved_when_full(&folder, 2000, |run| within_limit(&folder, "-d 300000", run));
}

#[test]
fn a_film_that_runs_out_of_memory_is_saved_as_far_as_it_got() {
    let run =
        "run --pattern glider-gun --gens 1e5 --every 200 --engine gpu --memory 100K --picture 32 --out a.gif";
    for view in ["", "--at 0,0,1"] {
        let folder = Folder::new();
        assert_fails(
            &mut folder.command(&format!("{run} {view}")),
            1,
            &["saved in a.gif"],
        );
        assert!(super::outputs::decoded_gif(folder.read("a.gif")).len() > 2);
    }
}
