//! `--rule` and `--rules`. They are read together, because a rule's name may stand for a table in a given folder.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::error::{Error, Result};
use crate::grid::Space;
use crate::pattern::{self, ReadOptions, file_holding};
use crate::rule::{Rule, set_table_folders};

#[derive(Args)]
pub struct RuleFlags {
    /// B3/S23, HighLife, D3, WireWorld, FILE.rule, B3/S23:K64*,64...; see `dihedra rules` [default: the pattern's,
    /// else Life]
    #[arg(long)]
    rule: Option<String>,
    /// A folder to look for rule tables in; it can be given several times
    #[arg(long, value_name = "DIR")]
    rules: Vec<PathBuf>,
}

impl RuleFlags {
    /// The rule that was given, and the space of its suffix. Its table may also lie beside the `pattern` file.
    pub fn resolve(&self, pattern: Option<&Path>) -> Result<(Option<Rule>, Option<Space>)> {
        if let Some(missing) = self.rules.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::input("there is no such folder of rule tables").at(missing.display()));
        }
        if !self.rules.is_empty() {
            set_table_folders(self.rules.clone());
        }
        let Some(text) = &self.rule else {
            return Ok((None, None));
        };
        // A path can have a colon of its own, so only the last one starts a suffix.
        let mut as_files = [(text.as_str(), None)]
            .into_iter()
            .chain(text.rsplit_once(':').map(|(path, suffix)| (path, Some(suffix))));
        if let Some((rule, suffix)) =
            as_files.find_map(|(path, suffix)| Some((Rule::from_file(Path::new(path))?, suffix)))
        {
            return Ok((Some(rule?), suffix.map(pattern::parse_suffix).transpose()?));
        }
        let folder = pattern.map(|path| file_holding(path).with_file_name("."));
        let options = ReadOptions {
            folder: folder.as_deref(),
            ..ReadOptions::default()
        };
        pattern::rule_and_space(text, &options).map(|(rule, space)| (Some(rule), space))
    }

    /// As [`Self::resolve`], for objects, which are always run on the plane.
    pub fn on_the_plane(&self, pattern: Option<&Path>) -> Result<Option<Rule>> {
        match self.resolve(pattern)? {
            (rule, None | Some(Space::Infinite)) => Ok(rule),
            (_, Some(space)) => Err(Error::input(format!(
                "objects are run on the infinite plane, not on a {space}"
            ))),
        }
    }
}
