//! `--rule` and `--rules`. They are read together, because a rule's name may stand for a table in a given folder.

use std::path::{Path, PathBuf};

use clap::Args;
use dihedra_core::Context;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Space;
use dihedra_core::pattern::{self, ReadOptions, file_holding};
use dihedra_core::rule::Rule;

use super::console::{say_notices, shell_flag};
use super::files::{Files, Role};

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

/// The ways to read `--rule` as a file's path and a suffix. A path can have a colon of its own, so only the last
/// one starts a suffix.
fn as_files(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    [(text, None)]
        .into_iter()
        .chain(text.rsplit_once(':').map(|(path, suffix)| (path, Some(suffix))))
}

impl RuleFlags {
    /// The table's file, if `--rule` names one.
    pub fn files(&self) -> Files {
        let paths = self
            .rule
            .iter()
            .flat_map(|text| as_files(text))
            .map(|(path, _)| Path::new(path));
        Files::default().with(Role::RuleTable, paths.filter(|path| path.is_file()))
    }

    /// The flags that give another command the same `rule`, as a shell takes them.
    pub fn repeated(&self, rule: &Rule) -> String {
        // A table's name alone may find no table or the wrong one, so repeat the user's own text.
        let text = match rule.as_table() {
            Some(_) => self.rule.clone(),
            None => Some(rule.to_string()),
        };
        let folders = self.rules.iter().filter(|_| rule.as_table().is_some());
        (text.iter().map(|text| shell_flag("--rule", text)))
            .chain(folders.map(|folder| shell_flag("--rules", &folder.to_string_lossy())))
            .collect()
    }

    /// A context with the folders of `--rules`, and this limit on memory.
    pub fn context(&self, memory: Option<u64>) -> Context {
        let context = (self.rules.iter()).fold(Context::default(), Context::with_table_folder);
        memory.into_iter().fold(context, Context::with_memory)
    }

    /// The rule that was given, and the space of its suffix. Its table may also lie beside the `pattern` file.
    pub fn resolve(
        &self,
        pattern: Option<&Path>,
        context: &Context,
    ) -> Result<(Option<Rule>, Option<Space>)> {
        let (rule, space) = self.find(pattern, context)?;
        say_notices(rule.as_ref().and_then(pattern::table_notice).as_slice());
        Ok((rule, space))
    }

    fn find(&self, pattern: Option<&Path>, context: &Context) -> Result<(Option<Rule>, Option<Space>)> {
        if let Some(missing) = self.rules.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::input("there is no such folder of rule tables").at(missing.display()));
        }
        let Some(text) = &self.rule else {
            return Ok((None, None));
        };
        if let Some((rule, suffix)) = as_files(text)
            .find_map(|(path, suffix)| Some((Rule::from_file(Path::new(path), context)?, suffix)))
        {
            return Ok((Some(rule?), suffix.map(pattern::parse_suffix).transpose()?));
        }
        let folder = pattern.map(|path| file_holding(path).with_file_name("."));
        let options = ReadOptions {
            folder: folder.as_deref(),
            ..ReadOptions::new(context)
        };
        pattern::rule_and_space(text, &options).map(|(rule, space)| (Some(rule), space))
    }

    /// As [`Self::resolve`], for objects, which are always run on the plane.
    pub fn on_the_plane(&self, pattern: Option<&Path>, context: &Context) -> Result<Option<Rule>> {
        match self.resolve(pattern, context)? {
            (rule, None | Some(Space::Infinite)) => Ok(rule),
            (_, Some(space)) => Err(Error::input(format!(
                "objects are run on the infinite plane, not on a {space}"
            ))),
        }
    }
}
