//! Signals, and a second process that wants the same checkpoint.

use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitStatus, Stdio};
use std::thread::sleep;
use std::time::Duration;

use super::*;
use crate::process::Process;

/// Commands with no end, which save `saved` as often as they can.
const ENDLESS: [&str; 2] = [
    "run --rule D3 --size 40 --soup 1 --gens 1e15 --engine reference --checkpoint saved --checkpoint-every 0",
    "search --seed 1 --size 4 --soups 1e12 --engine reference --checkpoint saved --checkpoint-every 0",
];

fn start(mut command: Command) -> Process {
    Process(
        command
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap(),
    )
}

/// Waits for something that a live process is to do.
fn wait_until(process: &mut Process, mut is_done: impl FnMut() -> bool) {
    for _ in 0..60_000 {
        if is_done() {
            return;
        }
        assert_eq!(process.0.try_wait().unwrap(), None);
        sleep(Duration::from_millis(5));
    }
    panic!("it never happened");
}

fn wait_for_a_save(folder: &Folder, process: &mut Process) {
    let saved = || std::fs::read(folder.path("saved")).ok();
    let before = saved();
    wait_until(process, || saved() != before);
}

fn send(signal: &str, process: &Process) {
    Command::new("sh")
        .args(["-c", &format!("kill -{signal} {}", process.0.id())])
        .assert()
        .success();
}

/// Also returns what it said.
fn stop(signal: &str, mut process: Process) -> (ExitStatus, String) {
    send(signal, &process);
    let mut errors = String::new();
    process
        .0
        .stderr
        .take()
        .unwrap()
        .read_to_string(&mut errors)
        .unwrap();
    (process.0.wait().unwrap(), errors)
}

fn ignores_hang_ups(process: &Process) -> bool {
    let process = procfs::process::Process::new(process.0.id() as i32).unwrap();
    process.status().unwrap().sigign & 1 == 1
}

#[test]
fn a_hang_up_saves_and_stops_unless_it_is_ignored() {
    for arguments in ENDLESS {
        let folder = Folder::new();
        let mut protected = start(folder.command_after("trap '' HUP", arguments));
        wait_for_a_save(&folder, &mut protected);
        assert!(ignores_hang_ups(&protected));
        send("HUP", &protected);
        (0..3).for_each(|_| wait_for_a_save(&folder, &mut protected));
        assert_eq!(stop("TERM", protected).0.code(), Some(1));

        // The tests themselves may be run under nohup.
        let mut plain = Command::new("env");
        plain
            .current_dir(&folder.0)
            .args(["--default-signal=HUP", DIHEDRA])
            .args(arguments.split(' '));
        let mut plain = start(plain);
        wait_for_a_save(&folder, &mut plain);
        let (status, errors) = stop("HUP", plain);
        assert!(
            status.code() == Some(1) && errors.contains("epeat the command"),
            "{errors}"
        );
        assert_eq!(folder.names(), ["saved"]);
    }
}

#[cfg(feature = "server")]
#[test]
fn a_server_under_nohup_ignores_a_hang_up() {
    let folder = Folder::new();
    let mut serve = folder.command_after("trap '' HUP", "serve --port 0 --catalogue c.sqlite");
    let (mut server, ()) = Process::start(&mut serve, |_| Some(()));
    assert!(ignores_hang_ups(&server));
    send("INT", &server);
    assert!(server.0.wait().unwrap().success());
}

/// Opening a pipe that nobody reads never returns, so it stands in for a slow compiler or a slow soup.
#[test]
fn ctrl_c_is_answered_while_the_main_thread_is_stuck() {
    for (arguments, message) in [
        (
            "run --pattern glider --gens 8 --out stuck.rle",
            "interrupted at generation 8",
        ),
        (
            "search --seed 1 --size 4 --soups 2 --engine reference --out stuck.rle",
            "2 of 2 soups saved",
        ),
    ] {
        let folder = Folder::new();
        let mut stuck =
            start(folder.command_after("mkfifo stuck.rle", &format!("{arguments} --checkpoint saved")));
        wait_until(&mut stuck, || folder.path("saved").exists());
        let (status, errors) = stop("INT", stuck);
        assert!(status.code() == Some(1) && errors.contains(message), "{errors}");
        assert_eq!(folder.names(), ["saved", "stuck.rle"]);
    }
}

#[test]
fn an_interrupted_film_leaves_only_the_old_one() {
    for name in ["film.mp4", "film.gif"] {
        let (folder, temporary) = (Folder::new(), Folder::new());
        folder.write(name, "the old film");
        let run =
            "run --rule D3 --size 64 --soup 1 --gens 1e15 --every 1 --picture 64 --engine reference --out";
        let mut command = folder.command(&format!("{run} {name}"));
        command.env("TMPDIR", temporary.0.path());
        let mut filming = start(command);
        let is_large = |name: &String| folder.path(name).metadata().is_ok_and(|file| file.len() > 4000);
        wait_until(&mut filming, || folder.names().iter().any(is_large));
        assert_eq!(stop("TERM", filming).0.signal(), Some(15));
        assert_eq!(
            (folder.names(), temporary.names()),
            (vec![name.to_owned()], vec![])
        );
        assert_eq!(folder.text(name), "the old film");
    }
}

#[test]
fn a_second_process_on_one_checkpoint_is_refused() {
    for arguments in ENDLESS {
        let folder = Folder::new();
        let mut first = start(folder.command(arguments));
        wait_for_a_save(&folder, &mut first);
        std::os::unix::fs::symlink("saved", folder.path("alias")).unwrap();
        for name in ["saved", "alias"] {
            let second = arguments.replace("saved", name);
            folder.refuses(
                &second,
                &["another run is using it", &format!("process {}", first.0.id())],
            );
        }
        std::os::unix::fs::symlink("saved", folder.path("out.dihedra")).unwrap();
        folder.refuses(
            "run --pattern glider --gens 1 --out out.dihedra",
            &["another run is using it"],
        );
        // A kill leaves the claim's file, which must not hold up the next run.
        drop(first);
        let mut next = start(folder.command(arguments));
        wait_for_a_save(&folder, &mut next);
    }
}

/// Nothing locks the claim's file here, which is how another node's looks where locks are local.
#[test]
fn another_machines_claim_holds_for_as_long_as_its_count_rises() {
    let folder = Folder::new();
    let run = "run --pattern glider --gens 4 --checkpoint saved";
    let claim = |count: u32| folder.write(".saved.lock", format!("77@other-node {count}\n"));
    claim(0);
    let mut second = start(folder.command(run));
    for count in 1.. {
        claim(count);
        sleep(Duration::from_millis(50));
        if let Some(status) = second.0.try_wait().unwrap() {
            assert_eq!(status.code(), Some(2));
            break;
        }
    }
    assert_eq!(folder.names(), [".saved.lock"]);
    folder.output(run);
    assert_eq!(folder.names(), ["saved"]);
}

#[test]
fn a_run_whose_claim_was_taken_over_writes_that_checkpoint_no_more() {
    let folder = Folder::new();
    let mut first = start(folder.command(&format!("{} --out kept.rle", ENDLESS[0])));
    wait_for_a_save(&folder, &mut first);
    // As another machine would while this one is suspended: it takes over, ends, and removes the file.
    send("STOP", &first);
    let is_stopped = || {
        procfs::process::Process::new(first.0.id() as i32)
            .unwrap()
            .stat()
            .unwrap()
            .state
            == 'T'
    };
    while !is_stopped() {
        sleep(Duration::from_millis(5));
    }
    folder.write(".saved.lock", "77@other-node 0\n");
    std::fs::remove_file(folder.path(".saved.lock")).unwrap();
    send("CONT", &first);
    let mut said = std::io::BufRead::lines(std::io::BufReader::new(first.0.stderr.as_mut().unwrap()));
    assert!(said.next().unwrap().unwrap().contains("process 77 on other-node"));
    folder.write("saved", "their work");
    let (status, errors) = stop("INT", first);
    assert!(
        status.code() == Some(1) && errors.contains("saved in kept.rle"),
        "{errors}"
    );
    assert_eq!(folder.text("saved"), "their work");
    assert_eq!(folder.names(), ["kept.rle", "saved"]);
}

#[test]
fn a_series_and_its_checkpoint_outlast_a_disk_that_is_full_for_a_while() {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};
    let folder = Folder::new();
    let run = "run --pattern glider --series s.csv";
    let mut endless = start(folder.command(&format!(
        "{run} --gens 1e15 --checkpoint saved --checkpoint-every 0"
    )));
    wait_for_a_save(&folder, &mut endless);
    let process = Pid::from_child(&endless.0);
    let limit_files = |current| {
        prlimit(
            Some(process),
            Resource::Fsize,
            Rlimit {
                current,
                maximum: None,
            },
        )
        .unwrap()
    };
    limit_files(Some(16));
    let mut said = std::io::BufRead::lines(std::io::BufReader::new(endless.0.stderr.as_mut().unwrap()));
    assert!(said.next().unwrap().unwrap().contains("will try to save again"));
    sleep(Duration::from_millis(500));
    limit_files(None);
    wait_for_a_save(&folder, &mut endless);
    stop("INT", endless);
    let last = folder.json("run saved --gens 0")["generation"].as_u64().unwrap() + 1;
    folder.output(&format!("{run} --until {last} --checkpoint saved"));
    assert_eq!(folder.text("s.csv").lines().count() as u64, last + 2);
}
