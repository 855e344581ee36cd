//! The one memory budget. The user's limit and the limits that the system puts on the process all bound it.

#[cfg(target_os = "linux")]
mod control_group;

/// The user's limit in bytes, if they gave one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MemoryLimit(pub Option<u64>);

impl MemoryLimit {
    pub const NONE: Self = Self(None);

    /// The bytes that one thing may take from now on, such as a grid or a tree. A user may ask for more than is free,
    /// but not for more than the process can get.
    pub fn budget(self) -> u64 {
        (self.0).map_or_else(available, |given| given.min(less_margin(obtainable())))
    }

    /// The bytes that a file's cells may take. The engine needs room for them too.
    pub fn for_reading(self) -> u64 {
        (available() / 2).min(self.0.unwrap_or(u64::MAX))
    }
}

/// What the system can spare, whatever the user's limit. A run's result is saved within this.
pub fn available() -> u64 {
    SystemMemory::now().spare()
}

/// The system's memory in bytes. `free` respects the process's limits.
#[derive(Clone, Copy, Debug)]
pub struct SystemMemory {
    pub total: u64,
    pub free: u64,
}

impl SystemMemory {
    pub fn now() -> Self {
        // A browser does not tell.
        if !sysinfo::IS_SUPPORTED_SYSTEM {
            return Self {
                total: obtainable(),
                free: obtainable(),
            };
        }
        let mut system = sysinfo::System::new();
        system.refresh_memory();
        Self {
            total: system.total_memory(),
            free: system.available_memory().min(obtainable()),
        }
    }

    pub fn spare(self) -> u64 {
        less_margin(self.free)
    }
}

/// Running out makes the system swap or kill the process, or aborts it in the middle of some small allocation.
fn less_margin(free: u64) -> u64 {
    free - (free / 10).max((free / 4).min(512 << 20))
}

/// What the size of a pointer, and the limits of the process and of its control groups, leave.
fn obtainable() -> u64 {
    let left = mappable().unwrap_or(isize::MAX as u64);
    #[cfg(target_os = "linux")]
    let left = left.min(control_group::memory_left().unwrap_or(u64::MAX));
    left
}

/// What `ulimit -v` and `ulimit -d` leave, if either is set. Pages count against them even if they are never touched.
pub fn mappable() -> Option<u64> {
    let left = address_space_left().into_iter();
    #[cfg(target_os = "linux")]
    let left = left.chain(data_left());
    left.min()
}

/// `ulimit -d`, if it is set. Only Linux counts all of a process's private memory against it.
pub fn data_limit() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return rustix::process::getrlimit(rustix::process::Resource::Data).current;
    #[cfg(not(target_os = "linux"))]
    None
}

#[cfg(target_os = "linux")]
fn data_left() -> Option<u64> {
    let limit = data_limit()?;
    let kibibytes = procfs::process::Process::myself().ok()?.status().ok()?.vmdata?;
    Some(limit.saturating_sub(kibibytes << 10))
}

/// `ulimit -v`, if it is set.
pub fn address_space_limit() -> Option<u64> {
    #[cfg(unix)]
    return rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(unix))]
    None
}

fn address_space_left() -> Option<u64> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};
    let limit = address_space_limit()?;
    let own = sysinfo::get_current_pid().ok()?;
    let mut system = sysinfo::System::new();
    let sizes = ProcessRefreshKind::nothing().with_memory().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, sizes);
    Some(limit.saturating_sub(system.process(own).map_or(0, sysinfo::Process::virtual_memory)))
}

pub fn bytes_text(bytes: u128) -> String {
    match u64::try_from(bytes) {
        Ok(bytes) => bytesize::ByteSize(bytes).display().si().to_string(),
        Err(_) => format!("over {}", bytes_text(u64::MAX.into())),
    }
}
