//! `RUST_LOG`.

use super::*;

const RUN: &str = "run --size 256 --soup 1 --gens 2 --engine gpu --depth 2 --json";

fn with_log(folder: &Folder, arguments: &str, filter: &str) -> Command {
    let mut command = folder.command(arguments);
    command
        .env("RUST_LOG", filter)
        .env("DIHEDRA_CACHE_DIR", folder.path("cache"));
    command
}

#[test]
fn the_log_names_the_adapter_the_kernel_and_its_check_on_standard_error() {
    let finished = with_log(&Folder::new(), RUN, "dihedra=info").assert().success();
    let report: Value = serde_json::from_str(&output_of(&finished)).unwrap();
    let log = errors_of(&finished);
    let adapter = report["adapter"].as_str().unwrap();
    for expected in [adapter, "--depth 2", "(as asked)", "passed its self-check"] {
        assert!(log.contains(expected), "expected {expected:?} in: {log}");
    }
}

#[test]
fn the_times_of_the_kernels_count_every_pass() {
    let arguments = "run --size 256 --soup 1 --gens 20 --engine gpu --depth 2";
    let folder = Folder::new();
    let passes = |filter: &str| -> u64 {
        let log = errors_of(&with_log(&folder, arguments, filter).assert().success());
        let figures = log
            .lines()
            .filter_map(|line| line.split_once("] step/strip.wgsl ")?.1.split_once(' '));
        figures
            .map(|(dispatches, _)| dispatches.parse::<u64>().unwrap())
            .sum()
    };
    assert_eq!(passes("dihedra=trace"), 0);
    // One more pass warms the kernel up.
    assert_eq!(passes("kernel_times=trace"), 11);
}

#[test]
fn a_longer_run_logs_no_more() {
    let lines = |generations: u32| {
        let arguments = format!("bench --size 64 --engine gpu --depth 2 --gens {generations}");
        let finished = with_log(&Folder::new(), &arguments, "dihedra=trace")
            .assert()
            .success();
        errors_of(&finished).lines().count()
    };
    assert_eq!(lines(1000), lines(4000));
}

#[test]
fn even_a_lost_device_is_logged_only_when_asked() {
    let errors = |filter: Option<&str>| {
        let folder = Folder::new();
        let mut command = with_log(&folder, RUN, filter.unwrap_or_default());
        if filter.is_none() {
            command.env_remove("RUST_LOG");
        }
        errors_of(&assert_fails(
            command.env("DIHEDRA_TEST_DROP", "1"),
            1,
            &["was lost"],
        ))
    };
    assert_eq!(errors(None).lines().count(), 1);
    assert!(errors(Some("error")).contains("[ERROR dihedra::gpu::device] the graphics device was lost"));
}
