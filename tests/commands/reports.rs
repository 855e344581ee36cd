//! `ring`, `verify`, `bench` and the listings.

use super::*;

#[test]
fn ring_prints_a_generation_a_row_on_any_engine() {
    let folder = Folder::new();
    for engine in ["gpu", "reference"] {
        for (arguments, rows) in [
            ("--rule XOR-1L --size 4", "1111\n0101\n1001\n0001\n"),
            ("--rule XOR-2L --bits 0101 --rows 2", "0101\n1111\n"),
            ("--rule XOR-1R --size 1 --rows 2", "1\n0\n"),
            ("--rule W90 --size 7 --rows 3", "1000000\n0100001\n0010010\n"),
        ] {
            assert_eq!(
                folder.output(&format!("ring {arguments} --engine {engine}")),
                rows,
                "{arguments}"
            );
        }
    }
    let page = folder.output("ring --rule XOR-1L");
    assert_eq!(page.lines().map(str::len).collect::<Vec<_>>(), [249; 249]);
    folder.output("ring --rule XOR-1L --out page.txt");
    assert_eq!(folder.read("page.txt"), page.as_bytes());
}

/// On Linux, `drivers` checks the same on SwiftShader.
#[cfg(not(target_os = "linux"))]
#[test]
fn verify_passes_and_lists_its_checks() {
    assert_verified(&Folder::new().json("verify"));
}

#[test]
fn bench_gives_the_same_checked_cells_on_every_kernel() {
    let folder = Folder::new();
    for what in ["--size 200x100", "--size 133x70 --rule D3"] {
        let expected = folder.json(&format!("bench {what} --gens 20 --engine reference"));
        for (flags, kernel) in [
            ("--kernel naive", "naive"),
            (
                "--kernel strips --depth 2 --unroll 1",
                "strips --depth 2 --unroll 1",
            ),
        ] {
            let found = folder.json(&format!("bench {what} --gens 20 {flags} --repeat 2"));
            let fields = json!({
                "checksum": expected["checksum"], "population": expected["population"], "kernel": kernel,
                "generation": 20, "seed": 1, "engine": "gpu", "repeats": 2, "checked_generations": 20,
            });
            assert_fields(&found, fields);
            assert!(found["cells_per_second"].is_f64() && found["texture_bytes"].is_u64());
        }
    }
}

#[test]
fn bench_checks_spots_of_a_large_grid_or_all_of_it() {
    let folder = Folder::new();
    for edges in ["torus", "dead", "infinite"] {
        let report = folder.json(&format!("bench --size 1030x520 --edges {edges} --gens 40"));
        assert!(
            (80_000..1030 * 520).contains(&report["checked_cells"].as_u64().unwrap()),
            "{report}"
        );
    }
    assert_eq!(
        folder.json("bench --size 1030x520 --gens 17 --check-all")["checked_cells"],
        1030 * 520
    );
}

#[test]
fn an_adapter_that_is_listed_can_be_chosen_by_part_of_its_name() {
    let folder = Folder::new();
    let adapter = &folder.json("adapters")[0];
    let name = adapter["name"].as_str().unwrap();
    assert!(adapter["largest_life_side"].as_u64().unwrap() > adapter["largest_d3_side"].as_u64().unwrap());
    assert!(folder.output("adapters").contains(name));
    let part = name.split(' ').next().unwrap().to_uppercase();
    assert_eq!(
        folder.json(&format!("run --size 8 --gens 0 --adapter {part}"))["adapter"],
        name
    );
}

#[test]
fn every_listed_rule_and_pattern_opens_by_its_name() {
    let folder = Folder::new();
    for (command, flag, listed) in [
        (
            "rules",
            "--size 20 --rule",
            folder.json("rules")["presets"].clone(),
        ),
        ("patterns", "--pattern", folder.json("patterns")),
    ] {
        let (table, entries) = (folder.output(command), listed.as_array().unwrap());
        assert!(entries.len() >= 10);
        for entry in entries {
            let name = entry["name"].as_str().unwrap();
            assert!(table.contains(name));
            let finished = folder
                .command(&format!("run --gens 0 --engine reference --json {flag}"))
                .arg(name)
                .assert();
            assert_eq!(
                serde_json::from_str::<Value>(&output_of(&finished.success())).unwrap()["rule"],
                entry["rule"]
            );
        }
    }
}

#[test]
fn an_entry_is_shown_by_the_name_that_it_is_known_as() {
    let folder = Folder::new();
    folder.output("catalogue add --pattern pulsar --name mine --catalogue a.sqlite");
    assert!(
        folder
            .output("catalogue show Pulsar --catalogue a.sqlite")
            .contains("mine")
    );
}
