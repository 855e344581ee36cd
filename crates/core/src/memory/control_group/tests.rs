//! The limits of control groups, read from trees that are laid out as the kernel's are.

use std::fs;

use super::ControlGroups;

/// What is left for a process with this `/proc/PID/cgroup`. Each mount has its type, its options and the group that is
/// its root, and is named by its number in `files`.
fn memory_left(groups: &str, mounts: &[(&str, &str, &str)], files: &[(&str, &str)]) -> Option<u64> {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    let mount = |(number, (kind, options, root)): (usize, &(&str, &str, &str))| {
        let place = folder.path().join(number.to_string());
        format!(
            "3{number} 27 0:3{number} {root} {} rw,relatime - {kind} {kind} {options}\n",
            place.display()
        )
    };
    write("proc/7/cgroup", groups);
    write(
        "proc/7/mountinfo",
        &mounts.iter().enumerate().map(mount).collect::<String>(),
    );
    files.iter().for_each(|(name, text)| write(name, text));
    let process = procfs::process::Process::new_with_root(folder.path().join("proc/7")).unwrap();
    ControlGroups::of(&process).unwrap().memory_left()
}

#[test]
fn the_tightest_ancestor_of_version_2_decides() {
    let left = |files: &[_]| memory_left("0::/slurm/job/step/task\n", &[("cgroup2", "rw", "/")], files);
    // The task's own group has no memory controller, and the job's other steps use memory too.
    let mut files = vec![
        ("0/slurm/memory.max", "max\n"),
        ("0/slurm/job/memory.max", "1000\n"),
        ("0/slurm/job/memory.current", "700\n"),
        (
            "0/slurm/job/memory.stat",
            "anon 400\nfile 300\nactive_file 50\ninactive_file 200\n",
        ),
        ("0/slurm/job/step/memory.max", "900\n"),
        ("0/slurm/job/step/memory.current", "100\n"),
        ("0/slurm/other/memory.max", "1\n"),
    ];
    assert_eq!(left(&files[..1]), None);
    assert_eq!(left(&files), Some(550));
    files.push(("0/slurm/job/step/memory.high", "600\n"));
    assert_eq!(left(&files), Some(500));
}

#[test]
fn version_1_is_read_beside_an_empty_version_2() {
    let groups = "5:cpu,cpuacct:/elsewhere\n4:memory:/slurm/job\n0::/\n";
    let mounts = [
        ("cgroup", "rw,cpu,cpuacct", "/"),
        ("cgroup", "rw,memory", "/"),
        ("cgroup2", "rw", "/"),
    ];
    let files = [
        ("1/memory.limit_in_bytes", "9223372036854771712\n"),
        ("1/slurm/job/memory.limit_in_bytes", "2000\n"),
        ("1/slurm/job/memory.usage_in_bytes", "900\n"),
        (
            "1/slurm/job/memory.stat",
            "inactive_file 1\ntotal_inactive_file 300\ntotal_rss 600\n",
        ),
    ];
    assert_eq!(memory_left(groups, &mounts, &files[..1]), None);
    assert_eq!(memory_left(groups, &mounts, &files), Some(1400));
}

#[test]
fn a_container_sees_its_own_group_as_the_mount() {
    let files = [
        ("0/memory.limit_in_bytes", "500\n"),
        ("0/memory.usage_in_bytes", "100\n"),
    ];
    let mounts = [("cgroup", "rw,memory", "/docker/abc")];
    assert_eq!(
        memory_left("4:memory:/docker/abc/inner\n", &mounts, &files),
        Some(400)
    );
}
