//! `--rule`, `--rules`, `--group` and `--fold`, which together give one rule.

use std::path::{Path, PathBuf};

use clap::Args;
use dihedra_core::Context;
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::Space;
use dihedra_core::pattern::{self, ReadOptions, file_holding};
use dihedra_core::rule::{FoldOrder, Group, GroupRule, Rule};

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
    /// A group's Cayley table as a grid of numbers, with 0 the identity. The counts are --rule's [default: B3/S234]
    #[arg(long, value_name = "FILE")]
    group: Option<PathBuf>,
    /// The order in which a group rule multiplies its eight neighbours; N,E,S,W and the like count only those four
    /// [default: NW,N,NE,W,E,SW,S,SE]
    #[arg(long, value_name = "ORDER")]
    fold: Option<FoldOrder>,
}

/// The ways to read `--rule` as a file's path and a suffix. A path can have a colon of its own, so only the last
/// one starts a suffix.
fn as_files(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    [(text, None)]
        .into_iter()
        .chain(text.rsplit_once(':').map(|(path, suffix)| (path, Some(suffix))))
}

impl RuleFlags {
    /// The files of tables that are named.
    pub fn files(&self) -> Files {
        let paths = self
            .rule
            .iter()
            .flat_map(|text| as_files(text))
            .map(|(path, _)| Path::new(path));
        let paths = paths.chain(self.group.as_deref());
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
        say_notices(self.rule.as_deref().and_then(pattern::spelling_notice).as_slice());
        Ok((self.with_group_and_fold(rule)?, space))
    }

    fn with_group_and_fold(&self, mut rule: Option<Rule>) -> Result<Option<Rule>> {
        if let Some(path) = &self.group {
            let named = path
                .to_str()
                .filter(|_| !path.exists())
                .and_then(|name| name.parse().ok());
            let group = named.map_or_else(|| Group::from_file(path), Ok)?;
            let counted = GroupRule::with_counts_of(group, &rule.unwrap_or(Rule::D3));
            rule = Some(Rule::Group(counted.map_err(|error| error.at("--rule"))?));
        }
        let Some(fold) = self.fold else { return Ok(rule) };
        let own = (rule.as_ref().and_then(Rule::as_group))
            .ok_or_else(|| Error::input("--fold is for a group rule; give one with --rule or --group"))?;
        Ok(Some(Rule::Group(own.clone().with_given_fold(fold)?)))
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
