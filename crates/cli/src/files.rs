//! The one check of all the files that a command names, which comes before any work.

use std::path::{Path, PathBuf};

use dihedra_core::error::{Error, Result};
use dihedra_core::pattern::{Claim, behind_links, check_replaceable, folder_of, remove_own_drafts};
use same_file::Handle;

/// What a file is to a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Pattern,
    RuleTable,
    Soups,
    Merged,
    Catalogue,
    Out,
    Series,
    Checkpoint,
    Log,
}

impl Role {
    fn is_output(self) -> bool {
        matches!(self, Self::Out | Self::Series | Self::Checkpoint | Self::Log)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Pattern => "the pattern",
            Self::RuleTable => "the rule table",
            Self::Soups => "--soups-from",
            Self::Merged => "a census to merge",
            Self::Catalogue => "the catalogue",
            Self::Out => "--out",
            Self::Series => "--series",
            Self::Checkpoint => "--checkpoint",
            Self::Log => "--log",
        }
    }
}

/// Identifies a file, whichever path leads to it.
#[derive(PartialEq, Eq)]
enum Identity {
    Existing(Handle),
    New { folder: PathBuf, name: String },
}

impl Identity {
    /// A device or a pipe gives `None`, because it holds nothing that could be overwritten.
    fn of(role: Role, path: &Path) -> Option<Self> {
        if path == Path::new("-") {
            let stream = if role.is_output() {
                Handle::stdout()
            } else {
                Handle::stdin()
            }
            .ok()?;
            return stream
                .as_file()
                .metadata()
                .ok()?
                .is_file()
                .then_some(Self::Existing(stream));
        }
        if let Ok(found) = path.metadata() {
            return found
                .is_file()
                .then(|| Handle::from_path(path).ok())?
                .map(Self::Existing);
        }
        let path = behind_links(path).ok()?;
        let name = path.file_name()?.to_string_lossy();
        let ignores_case = cfg!(any(windows, target_os = "macos"));
        Some(Self::New {
            folder: folder_of(&path).canonicalize().ok()?,
            name: if ignores_case {
                name.to_lowercase()
            } else {
                name.into_owned()
            },
        })
    }
}

#[derive(Clone, Default)]
pub struct Files(Vec<(Role, PathBuf)>);

impl Files {
    pub fn with(mut self, role: Role, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.0
            .extend(paths.into_iter().map(|path| (role, path.as_ref().to_owned())));
        self
    }

    pub fn and(mut self, others: Self) -> Self {
        self.0.extend(others.0);
        self
    }

    fn outputs(&self) -> impl Iterator<Item = &Path> {
        let is_file = |(role, path): &&(Role, PathBuf)| role.is_output() && path != Path::new("-");
        self.0.iter().filter(is_file).map(|(_, path)| path.as_path())
    }

    pub fn has_outputs(&self) -> bool {
        self.outputs().next().is_some()
    }

    /// Refuses an output that cannot be written, or that is also another of the files. `--out` may replace those
    /// that have one of the roles in `replaceable`.
    pub fn check(&self, replaceable: &[Role]) -> Result<()> {
        self.outputs().try_for_each(check_replaceable)?;
        self.outputs().try_for_each(Claim::check_free)?;
        for (index, (role, path)) in self
            .0
            .iter()
            .enumerate()
            .filter(|(_, (role, _))| role.is_output())
        {
            let Some(identity) = Identity::of(*role, path) else {
                continue;
            };
            let clashes = |(other_index, (other, other_path)): &(usize, &(Role, PathBuf))| {
                let may_share = |out, old| out == &Role::Out && replaceable.contains(old);
                *other_index != index
                    && !may_share(role, other)
                    && !may_share(other, role)
                    && Identity::of(*other, other_path).as_ref() == Some(&identity)
            };
            if let Some((_, (other, _))) = self.0.iter().enumerate().find(clashes) {
                let [role, other] = [role, other].map(|role| role.name());
                let problem = format!("it cannot be both {other} and {role}; give {role} a file of its own");
                return Err(Error::input(problem).at(path.display()));
            }
        }
        Ok(())
    }

    /// Removes half-written outputs. Call it when the process is about to end in the middle of its work.
    pub fn remove_drafts(&self) {
        self.outputs().for_each(remove_own_drafts);
    }
}
