//! Finds the table that a rule's name stands for, among a pattern's own files and in the folders of tables.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use etcetera::BaseStrategy;

use super::table::section_text;
use super::text::defines_a_rule;
use super::{PRESETS, Rule, RuleTable};
use crate::Context;
use crate::encoding::Decoder;
use crate::error::{Error, Result};
use crate::files;

/// Given a file's name, returns how messages call that file, and its bytes.
pub type OwnFiles<'a> = &'a dyn Fn(&str) -> Result<Option<(String, Vec<u8>)>>;

/// Where the user's catalogue, autosaves and tables are kept.
pub fn data_folder() -> Result<PathBuf> {
    match std::env::var_os("DIHEDRA_DATA_DIR").filter(|folder| !folder.is_empty()) {
        Some(folder) => Ok(PathBuf::from(folder)),
        None => etcetera::base_strategy::choose_native_strategy()
            .map(|platform| platform.data_dir().join("dihedra"))
            .map_err(|_| Error::failed("there is no home folder to keep data in; set DIHEDRA_DATA_DIR")),
    }
}

fn user_folders(context: &Context) -> Vec<PathBuf> {
    let mut folders = context.table_folders.clone();
    folders.extend(data_folder().map(|folder| folder.join("rules")));
    folders
}

/// Golly keeps its user's tables in one folder, and those that it came with in another.
pub fn golly_folders(name: &str) -> Vec<PathBuf> {
    if let Some(named) = std::env::var_os("DIHEDRA_GOLLY_DIR") {
        return vec![Path::new(&named).join(name)];
    }
    let platform = etcetera::base_strategy::choose_native_strategy();
    let own = platform.iter().flat_map(|platform| {
        [
            platform.home_dir().join(".golly"),
            platform.data_dir().join("Golly"),
        ]
    });
    let installed = [
        "/usr/local/share/golly",
        "/usr/share/golly",
        "/Applications/Golly",
        r"C:\Program Files\Golly",
    ];
    own.chain(installed.map(PathBuf::from))
        .map(|folder| folder.join(name))
        .collect()
}

/// The file with this name, in any case. The name is only compared with the folder's entries, so it cannot lead out
/// of the folder.
pub fn file_in(folder: &Path, name: &str) -> Result<Option<(String, Vec<u8>)>> {
    let is_named = |path: &PathBuf| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
    let named = files::paths_in(folder)
        .into_iter()
        .filter(|path| is_named(path) && files::is_file(path));
    let found = named.max_by_key(|path| (path.ends_with(name), path.clone()));
    found.map(|path| read_file(&path)).transpose()
}

fn read_file(path: &Path) -> Result<(String, Vec<u8>)> {
    let mut bytes = Vec::new();
    files::File::open(path)
        .and_then(|file| file.take(RuleTable::LONGEST as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::input(format!("cannot read it: {error}")).at(path.display()))?;
    Ok((path.display().to_string(), bytes))
}

/// The first of `sources` that has the file, as text.
fn text_in(sources: &[OwnFiles], name: &str) -> Result<Option<(String, String)>> {
    let Some((place, bytes)) = sources
        .iter()
        .find_map(|source| source(name).transpose())
        .transpose()?
    else {
        return Ok(None);
    };
    if bytes.len() > RuleTable::LONGEST {
        return Err(RuleTable::too_long().at(place));
    }
    Ok(Some((place, Decoder::default().decode(&bytes, true).0)))
}

fn in_folders(folders: &[PathBuf], name: &str) -> Result<Option<(String, Vec<u8>)>> {
    folders
        .iter()
        .find_map(|folder| file_in(folder, name).transpose())
        .transpose()
}

/// Reads one table's file. Golly's older `.table` and `.tree` files are one section without its heading.
fn table_from(
    name: &str,
    extension: &str,
    place: &str,
    text: &str,
    sources: &[OwnFiles],
    context: &Context,
) -> Result<Rule> {
    let (mut text, mut first_line) = (text.to_owned(), 1);
    if extension != "rule" {
        text = format!("@RULE {name}\n@{}\n{text}", extension.to_uppercase());
        // Errors still count the file's own lines from 1.
        first_line = -1;
    }
    // Tables named `Worm-1` and `Worm-2` can share the colours in `Worm-shared.rule`.
    if let Some((family, _)) = name
        .rsplit_once('-')
        .filter(|_| section_text(&text, "@COLORS").is_none())
        && let Some((_, shared)) = text_in(sources, &format!("{family}-shared.rule"))?
    {
        text = format!("{text}\n{}", section_text(&shared, "@COLORS").unwrap_or_default());
    }
    Rule::from_table(&text, first_line, context).map_err(|error| error.at(place))
}

const EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

fn table_named(name: &str, sources: &[OwnFiles], context: &Context) -> Result<Option<Rule>> {
    for (source, extension) in sources
        .iter()
        .flat_map(|source| EXTENSIONS.map(|extension| (*source, extension)))
    {
        let Some((place, text)) = text_in(&[source], &format!("{name}.{extension}"))? else {
            continue;
        };
        // Golly's users keep files that only colour a rule that is built in.
        if extension != "rule" || RuleTable::has_transitions(&text) || Rule::built_in(name).is_err() {
            return table_from(name, extension, &place, &text, sources, context).map(Some);
        }
    }
    Ok(None)
}

impl Rule {
    /// Whether a table's file could define this name. It cannot redefine a spelling such as `B3/S23`, or a preset that
    /// is no table.
    pub fn may_name_a_table(text: &str) -> bool {
        let is_preset = PRESETS
            .iter()
            .any(|preset| preset.name.eq_ignore_ascii_case(text) && preset.rule != preset.name);
        RuleTable::is_name(text) && !is_preset && !defines_a_rule(text)
    }

    /// The rule that a spelling or a name stands for. A table among a pattern's `own` files or in the user's
    /// folders comes before a built-in name, and Golly's come last.
    pub fn find(text: &str, own: OwnFiles, context: &Context) -> Result<Self> {
        let text = text.trim();
        if !Self::may_name_a_table(text) || context.refuses_tables {
            return Self::built_in(text);
        }
        if let Some(rule) = table_named(
            text,
            &[own, &|name| in_folders(&user_folders(context), name)],
            context,
        )? {
            return Ok(rule);
        }
        Self::built_in(text).or_else(|unknown| {
            table_named(
                text,
                &[&|name| in_folders(&golly_folders("Rules"), name)],
                context,
            )?
            .ok_or(unknown)
        })
    }

    /// As [`Self::find`], for a name that came with no files.
    pub fn named(text: &str, context: &Context) -> Result<Self> {
        Self::find(text, &|_| Ok(None), context)
    }

    /// Reads the text of a `.rule` file. Errors count its lines from `first_line`.
    pub fn from_table(text: &str, first_line: i64, context: &Context) -> Result<Self> {
        if context.refuses_tables {
            return Err(Error::input("rule tables are not accepted here"));
        }
        (context.tables.table(text, first_line, context.memory)).map(Self::Table)
    }

    /// The table in a file that the user has named, if the path has a table's extension.
    pub fn from_file(path: &Path, context: &Context) -> Option<Result<Self>> {
        let extension = EXTENSIONS.into_iter().find(|known| {
            path.extension()
                .is_some_and(|own| own.eq_ignore_ascii_case(known))
        })?;
        let name = path.file_stem()?.to_string_lossy();
        let beside = |name: &str| file_in(&path.with_file_name("."), name);
        Some(text_in(&[&|_| read_file(path).map(Some)], "").and_then(|found| {
            let (place, text) = found.unwrap_or_default();
            table_from(&name, extension, &place, &text, &[&beside], context)
        }))
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::named(text, &Context::default())
    }
}
