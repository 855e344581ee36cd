//! Long runs survive being killed, and a failed save never costs the last one.
#![cfg(unix)]

use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use rand::RngExt;

use super::*;
use dihedra_test_support::random;

/// D3 never settles, so a lost or repeated generation shows for ever.
const SOUP: &str = "run --rule D3 --size 133x130 --depth 2 --unroll 1";

/// A run with no end, which is killed when it is dropped.
struct Endless(Child);

impl Endless {
    /// Returns once the run has saved a new checkpoint.
    fn start(folder: &Folder, arguments: &str) -> Self {
        let saved = || std::fs::read(folder.path("run.dihedra")).ok();
        let before = saved();
        let mut command = folder.command(&format!(
            "{arguments} --until {} --checkpoint run.dihedra --checkpoint-every 0",
            u64::MAX
        ));
        let mut run = Self(command.stderr(Stdio::piped()).spawn().unwrap());
        while saved() == before {
            assert_eq!(run.0.try_wait().unwrap(), None, "{}", run.errors());
            sleep(Duration::from_millis(5));
        }
        run
    }

    fn errors(&mut self) -> String {
        std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap()
    }
}

impl Drop for Endless {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

fn saved_generation(folder: &Folder) -> u64 {
    folder.json("run run.dihedra --gens 0 --engine reference")["generation"]
        .as_u64()
        .unwrap()
}

#[test]
fn a_run_that_is_killed_at_any_moment_resumes_to_the_same_cells() {
    let (folder, mut random, mut reached) = (Folder::new(), random(1), 0);
    let soup = format!("{SOUP} --soup 5");
    for _ in 0..4 {
        let run = Endless::start(&folder, &soup);
        sleep(Duration::from_millis(random.random_range(0..250)));
        drop(run);
        let before = std::mem::replace(&mut reached, saved_generation(&folder));
        assert!(reached > before);
    }
    let finish = format!("{soup} --gens {} --out -", reached + 101);
    let resumed = folder
        .command(&format!("{finish} --checkpoint run.dihedra"))
        .assert()
        .success();
    assert!(errors_of(&resumed).contains(&format!("Resuming from run.dihedra at generation {reached}")));
    assert_eq!(output_of(&resumed), folder.output(&finish));
}

#[test]
fn hashlife_is_interrupted_or_killed_on_its_way_and_resumes_to_the_same_cells() {
    let soup = "run --rule D3 --size 40 --edges infinite --soup 5";
    let folder = Folder::new();
    let mut reached = 0;
    for signal in ["INT", "KILL", "INT"] {
        let mut run = Endless::start(&folder, &format!("{soup} --engine hashlife"));
        Command::new("sh")
            .args(["-c", &format!("sleep 0.05; kill -{signal} {}", run.0.id())])
            .assert()
            .success();
        let errors = run.errors();
        let before = std::mem::replace(&mut reached, saved_generation(&folder));
        assert!(reached >= before);
        let says_where = errors.contains(&format!("interrupted at generation {reached}."));
        assert_eq!(says_where, signal == "INT", "{errors}");
    }
    assert!(reached > 0);
    let finish = format!("{soup} --gens {} --out -", reached + 7);
    assert_eq!(
        folder.output(&format!("{finish} --engine hashlife --checkpoint run.dihedra")),
        folder.output(&format!("{finish} --engine gpu"))
    );
}

#[test]
fn ctrl_c_saves_and_the_same_command_goes_on_with_the_seed_that_it_drew() {
    let folder = Folder::new();
    let mut run = Endless::start(&folder, SOUP);
    Command::new("sh")
        .args(["-c", &format!("kill -INT {}", run.0.id())])
        .assert()
        .success();
    let (errors, status) = (run.errors(), run.0.wait().unwrap());
    let generation = saved_generation(&folder);
    assert_eq!(status.code(), Some(1), "{errors}");
    assert!(
        errors.contains(&format!(
            "interrupted at generation {generation}. Repeat the command"
        )),
        "{errors}"
    );
    let seed = errors.split_once("--soup ").unwrap().1.lines().next().unwrap();
    let finish = format!("{SOUP} --gens {} --out -", generation + 3);
    assert_eq!(
        folder.output(&format!("{finish} --checkpoint run.dihedra")),
        folder.output(&format!("{finish} --soup {seed}"))
    );
}

#[test]
fn another_runs_checkpoint_is_neither_resumed_nor_replaced() {
    let folder = Folder::new();
    for seed in [1, 2] {
        for extension in ["rle", "dihedra"] {
            folder.output(&format!(
                "run --size 40 --soup {seed} --gens 0 --engine reference --out {seed}.{extension}"
            ));
        }
    }
    for (first, second) in [
        ("--size 40 --soup 1", "--size 40 --soup 2"),
        ("1.rle", "2.rle"),
        ("1.dihedra", "2.dihedra"),
    ] {
        let run = |what: &str| format!("run {what} --gens 9 --engine reference --checkpoint run.dihedra");
        let (outcome, saved) = (folder.json(&run(first)), folder.read("run.dihedra"));
        folder.refuses(&run(second), &["another run"]);
        assert_eq!(folder.read("run.dihedra"), saved);
        assert_eq!(folder.json(&run(first))["population"], outcome["population"]);
        std::fs::remove_file(folder.path("run.dihedra")).unwrap();
    }
    let mut piped = folder.command("run - --gens 9 --checkpoint run.dihedra");
    assert_fails(
        piped.stdin(std::fs::File::open(folder.path("1.dihedra")).unwrap()),
        2,
        &["piped snapshot"],
    );
}

#[test]
fn a_damaged_checkpoint_is_reported_and_left_alone() {
    let (folder, run) = (
        Folder::new(),
        "run --size 300 --soup 1 --gens 1 --checkpoint run.dihedra",
    );
    folder.output(run);
    let whole = folder.read("run.dihedra");
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&flipped, &whole[..whole.len() / 2], &whole[..whole.len() - 1]] {
        folder.write("run.dihedra", damaged);
        folder.refuses(run, &["run.dihedra", "block"]);
        assert_eq!(folder.read("run.dihedra"), damaged);
    }
}

#[test]
fn work_that_did_not_run_is_an_error_and_leaves_the_checkpoint_alone() {
    let folder = Folder::new();
    let run = |generations: u32| {
        format!("{SOUP} --soup 1 --engine gpu --checkpoint run.dihedra --gens {generations}")
    };
    folder.output(&run(10));
    let saved = folder.read("run.dihedra");
    // Loading the checkpoint, stepping it and reading it back.
    for dropped in 1..=4 {
        let mut command = folder.command(&run(20));
        assert_fails(
            command.env("DIHEDRA_TEST_DROP", dropped.to_string()),
            1,
            &["did not run"],
        )
        .stdout("");
        assert_eq!(folder.read("run.dihedra"), saved);
    }
}

#[test]
fn a_write_that_fails_leaves_the_earlier_file_whole() {
    for (flag, name) in [("--checkpoint", "run.dihedra"), ("--out", "run.rle")] {
        let folder = Folder::new();
        let run = format!("run --size 300 --soup 1 --engine reference {flag} {name} --gens");
        folder.output(&format!("{run} 1"));
        let earlier = folder.read(name);
        // A limit on the size of files fails a write midway, as a full disk does.
        let mut limited = folder.command_after("ulimit -f 4", &format!("{run} 2"));
        assert_fails(&mut limited, 1, &[name, "too large"]);
        assert_eq!(folder.read(name), earlier);
        assert_eq!(
            std::fs::read_dir(&folder.0).unwrap().count(),
            1,
            "a draft was left behind"
        );
    }
}

#[test]
fn a_series_has_every_row_once_after_a_kill_and_an_interruption() {
    let folder = Folder::new();
    let soup = format!("{SOUP} --soup 5 --every 6");
    let run = format!("{soup} --series run.csv");
    drop(Endless::start(&folder, &run));
    let mut interrupted = Endless::start(&folder, &run);
    let pid = interrupted.0.id().to_string();
    Command::new("sh")
        .args(["-c", &format!("kill -INT {pid}")])
        .assert()
        .success();
    assert!(interrupted.errors().contains("interrupted at generation"));
    let reached = saved_generation(&folder);
    assert_eq!(folder.text("run.csv").lines().count() as u64, 2 + reached / 6);

    let until = format!("--until {}", reached + 20);
    folder.output(&format!("{run} {until} --checkpoint run.dihedra"));
    folder.output(&format!("{soup} {until} --series whole.csv"));
    assert!(folder.text("run.csv") == folder.text("whole.csv"));
}
