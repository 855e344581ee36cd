//! Names the process that a draft or a claim belongs to, so that others can tell when it has been left behind.

use std::fmt;

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

/// It is written `1234@node7`, which can be part of a file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Owner {
    pub process: u32,
    pub machine: String,
}

impl Owner {
    pub fn this_process() -> Self {
        let name = System::host_name().unwrap_or_default();
        Self {
            process: sysinfo::get_current_pid().map_or(0, Pid::as_u32),
            machine: name.replace(|c: char| !c.is_ascii_alphanumeric() && !"-.".contains(c), "_"),
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (process, machine) = text.split_once('@')?;
        Some(Self {
            process: process.parse().ok()?,
            machine: machine.to_owned(),
        })
    }

    /// This is false for a process on another machine, about which nothing can be known from here.
    pub fn is_known_to_have_ended(&self) -> bool {
        if self.machine != Self::this_process().machine {
            return false;
        }
        let (mut system, process) = (System::new(), Pid::from_u32(self.process));
        let only_status = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[process]), false, only_status);
        (system.process(process)).is_none_or(|process| process.status() == ProcessStatus::Zombie)
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.process, self.machine)
    }
}
