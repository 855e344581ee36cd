//! The memory limits of Linux's control groups, with which Slurm, systemd and containers confine a process.
//!
//! A limit holds for a group and all the groups below it. The kernel kills a process that passes one, and no
//! allocation fails first.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use procfs::process::Process;

/// The names that one version of control groups gives to its figures.
struct Version {
    limits: &'static [&'static str],
    usage: &'static str,
    /// The lines of `memory.stat` that count cached files. They are in the usage, but are given up when needed.
    cached: [&'static str; 2],
}

const VERSION_1: Version = Version {
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    cached: ["total_active_file", "total_inactive_file"],
};

/// Past `memory.high` a process is not killed, but slowed almost to a stop.
const VERSION_2: Version = Version {
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    cached: ["active_file", "inactive_file"],
};

/// The folders of a process's own group and of its ancestors.
#[derive(Default)]
pub struct ControlGroups(Vec<(PathBuf, &'static Version)>);

/// The bytes that this process's groups leave it, if any has a limit.
pub fn memory_left() -> Option<u64> {
    static OWN: LazyLock<Option<ControlGroups>> =
        LazyLock::new(|| ControlGroups::of(&Process::myself().ok()?));
    OWN.as_ref()?.memory_left()
}

impl ControlGroups {
    pub fn of(process: &Process) -> Option<Self> {
        let groups = process.cgroups().ok()?.0;
        let mut folders = Vec::new();
        for mount in process.mountinfo().ok()? {
            let (version, controller) = match mount.fs_type.as_str() {
                "cgroup2" => (&VERSION_2, None),
                "cgroup" if mount.super_options.contains_key("memory") => (&VERSION_1, Some("memory")),
                _ => continue,
            };
            let own = groups.iter().find(|group| match controller {
                Some(controller) => group.controllers.iter().any(|name| name == controller),
                None => group.hierarchy == 0,
            });
            // A container's mount shows only the part of the tree from `mount.root` down.
            if let Some(below) = own.and_then(|own| Path::new(&own.pathname).strip_prefix(&mount.root).ok()) {
                folders.extend(
                    below
                        .ancestors()
                        .map(|group| (mount.mount_point.join(group), version)),
                );
            }
        }
        Some(Self(folders))
    }

    pub fn memory_left(&self) -> Option<u64> {
        self.0
            .iter()
            .filter_map(|(folder, version)| version.memory_left(folder))
            .min()
    }
}

impl Version {
    fn memory_left(&self, folder: &Path) -> Option<u64> {
        let text = |name: &str| fs::read_to_string(folder.join(name)).unwrap_or_default();
        let number = |name: &str| text(name).trim().parse::<u64>().ok();
        // Version 2 writes "max" for no limit, and version 1 a number near 2^63.
        let limit = self.limits.iter().filter_map(|name| number(name)).min();
        let limit = limit.filter(|&limit| limit < 1 << 62)?;
        let cached: u64 = (text("memory.stat").lines())
            .filter_map(|line| line.split_once(' '))
            .filter(|(name, _)| self.cached.contains(name))
            .filter_map(|(_, bytes)| bytes.parse::<u64>().ok())
            .sum();
        Some(limit.saturating_sub(number(self.usage).unwrap_or(0).saturating_sub(cached)))
    }
}

#[cfg(test)]
mod tests;
