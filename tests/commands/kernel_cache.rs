//! What the program remembers about an adapter.

use super::*;

const BENCH: &str = "bench --size 256 --gens 20";

impl Folder {
    /// As [`Folder::json`], with a cache that no other test shares.
    fn cached(&self, arguments: &str) -> Value {
        let mut command = self.command(&format!("{arguments} --json"));
        serde_json::from_str(&output_of(
            &command
                .env("DIHEDRA_CACHE_DIR", self.path("cache"))
                .assert()
                .success(),
        ))
        .unwrap()
    }

    fn cache_file(&self) -> PathBuf {
        let files: Vec<_> = std::fs::read_dir(self.path("cache")).unwrap().collect();
        assert_eq!(files.len(), 1);
        files[0].as_ref().unwrap().path()
    }
}

/// A cache's text, with a fastest kernel for [`BENCH`].
fn with_fastest(cache: &Value, depth: u32) -> Value {
    let mut cache = cache.clone();
    cache["fastest"]["B3/S23 at 256"] = json!({
        "variant": "Strips", "depth": depth, "unroll": 1, "strip_rows": null, "span": 1, "lanes": 8, "gates": "Cpu", "from_table": false,
    });
    cache
}

#[test]
fn a_remembered_kernel_is_used_unless_a_flag_is_given_or_the_cache_is_unfit() {
    let folder = Folder::new();
    let (fresh, flagged) = (folder.cached(BENCH), folder.cached(&format!("{BENCH} --depth 2")));
    let file = folder.cache_file();
    let cache: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    assert!(!cache["passed"].as_array().unwrap().is_empty());

    let sound = with_fastest(&cache, 5).to_string();
    std::fs::write(&file, &sound).unwrap();
    assert_fields(
        &folder.cached(BENCH),
        json!({ "kernel": "strips --depth 5 --unroll 1", "checksum": fresh["checksum"] }),
    );
    assert_eq!(
        folder.cached(&format!("{BENCH} --depth 2"))["kernel"],
        flagged["kernel"]
    );

    let mut other_driver = with_fastest(&cache, 5);
    other_driver["adapter"]["driver_info"] = json!("an older one");
    let impossible = [0, 99].map(|depth| with_fastest(&cache, depth).to_string());
    for unfit in [
        &sound[..sound.len() / 2],
        "",
        "[]",
        &other_driver.to_string(),
        &impossible[0],
        &impossible[1],
    ] {
        std::fs::write(&file, unfit).unwrap();
        assert_fields(
            &folder.cached(BENCH),
            json!({ "kernel": fresh["kernel"], "checksum": fresh["checksum"] }),
        );
    }
}

#[test]
fn a_cache_that_cannot_be_written_stops_nothing() {
    let folder = Folder::new();
    folder.write("cache", "a file, where a folder should be");
    assert_eq!(folder.cached(BENCH)["checksum"], folder.json(BENCH)["checksum"]);
}

pub const SWEEP: &str = "bench --sweep --size 256";

/// On Linux, `drivers` checks the same under the validation layer.
#[cfg(not(target_os = "linux"))]
#[test]
fn a_sweep_reports_on_the_adapter_and_stores_its_winner() {
    let folder = Folder::new();
    assert_swept(&folder, &folder.cached(SWEEP));
}

pub fn assert_swept(folder: &Folder, report: &Value) {
    assert_fields(
        report,
        json!({ "stored": true, "fastest": report["kernels"][0]["kernel"] }),
    );
    assert!(
        report["kernels"].as_array().unwrap().len() >= 10 && report["checks_passed"].as_u64().unwrap() >= 30
    );
    assert!(
        ["name", "driver", "backend", "os"]
            .iter()
            .all(|field| report["adapter_report"][field].is_string())
    );
    assert_eq!(folder.cached(BENCH)["kernel"], report["fastest"]);
}

#[test]
fn a_run_says_when_it_falls_back_on_a_plainer_kernel() {
    let (folder, run) = (Folder::new(), "run --size 200 --soup 1 --gens 30 --out -");
    let mut command = folder.command(&format!("{run} --kernel gpu"));
    command.env("DIHEDRA_CACHE_DIR", folder.path("cache"));
    let finished = command
        .env("DIHEDRA_TEST_MISCOMPILE", "= outer.above=>= outer.below")
        .assert()
        .success();
    assert!(
        errors_of(&finished).contains("using --kernel strips"),
        "{}",
        errors_of(&finished)
    );
    assert_eq!(
        output_of(&finished),
        folder.output(&format!("{run} --engine reference"))
    );
}
