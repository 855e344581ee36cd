//! `dihedra identify`

use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use serde_json::{Value, json};

use super::console::{print, say, say_notices};
use super::rule_flags::RuleFlags;
use crate::analysis::{Identity, Limits, at_even_generation, common_name, decode, identify, is_apgcode};
use crate::error::{Error, Result};
use crate::grid::{Cells, Space};
use crate::pattern::{self, Notes, Opened, Pattern, ReadOptions, library};
use crate::rule::Rule;

/// The memory for reading a file: far more than any pattern within the limits needs.
const MEMORY: u64 = 64 << 20;

/// Say whether a pattern is a still life, an oscillator or a spaceship, and give its apgcode
#[derive(Args)]
#[command(
    after_help = "Examples:\n  dihedra identify ship.rle\n  dihedra identify --pattern pulsar --json\n  \
                        dihedra identify xq4_153"
)]
pub struct Identify {
    #[command(flatten)]
    subject: Subject,
    /// How long to wait for it to repeat
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.generations)]
    #[arg(value_parser = value_parser!(u64).range(1..=10_000_000))]
    gens: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// One object, which is run alone on the infinite plane.
#[derive(Args)]
pub struct Subject {
    /// A pattern file, - for standard input, or an apgcode
    #[arg(required_unless_present = "pattern")]
    file: Option<PathBuf>,
    /// A pattern from `dihedra patterns`
    #[arg(long, value_name = "NAME", conflicts_with = "file")]
    pattern: Option<String>,
    #[command(flatten)]
    rule: RuleFlags,
}

impl Subject {
    pub fn read(&self) -> Result<(Rule, Cells, Notes)> {
        let given = self.rule.on_the_plane(self.file.as_deref())?;
        let Pattern {
            header,
            cells,
            notices,
            ..
        } = match &self.file {
            Some(path) => open(path, given)?,
            None => library::find(self.pattern.as_deref().unwrap_or_default())?,
        };
        say_notices(&notices);
        if let Some(space) = header.space.filter(|&space| space != Space::Infinite) {
            say(format_args!(
                "note: the file is for a {space}, but objects are run on the infinite plane"
            ));
        }
        let rule = given.or(header.rule).unwrap_or(Rule::LIFE);
        Ok((
            rule,
            at_even_generation(rule, cells, header.generation)?,
            header.notes,
        ))
    }
}

fn open(path: &Path, rule: Option<Rule>) -> Result<Pattern> {
    if let Some(name) = path.to_str().filter(|name| is_apgcode(name) && !path.exists()) {
        return Ok(Pattern {
            cells: decode(rule.unwrap_or(Rule::LIFE), name)?,
            ..Pattern::default()
        });
    }
    let options = ReadOptions {
        rule,
        memory: MEMORY,
        ..ReadOptions::default()
    };
    match pattern::open(path, &options)? {
        Opened::Pattern(pattern) => Ok(pattern),
        Opened::Snapshot(_) => Err(Error::input(
            "it is a snapshot of a whole grid; convert it with `dihedra run FILE --gens 0 --out object.rle`",
        )
        .at(path.display())),
    }
}

impl Identify {
    pub fn execute(self) -> Result<()> {
        let (rule, cells, _) = self.subject.read()?;
        // The limit on work grows with the generations that were asked for.
        let work = Limits::DEFAULT.work * self.gens.div_ceil(Limits::DEFAULT.generations);
        let identity = identify(
            rule,
            &cells,
            Limits {
                generations: self.gens,
                work,
                ..Limits::DEFAULT
            },
        )?;
        let name = match &identity {
            Identity::Periodic { object, .. } => common_name(rule, &object.apgcode),
            _ => None,
        };
        match name {
            _ if self.json => print(to_json(rule, &identity, name)),
            Some(name) => print(format_args!("{identity} ({name})")),
            None => print(identity),
        }
    }
}

/// Every key is always there, and is null where it does not apply.
fn to_json(rule: Rule, identity: &Identity, name: Option<&str>) -> Value {
    let (kind, object, transient, generation) = match identity {
        Identity::Periodic { object, transient } => (object.kind.name(), Some(object), Some(transient), None),
        Identity::Dies { generation } => ("dies", None, None, Some(generation)),
        Identity::NotPeriodic { generations, .. } => ("not periodic", None, None, Some(generations)),
    };
    json!({
        "rule": rule.to_string(),
        "kind": kind,
        "period": object.map(|object| object.period),
        "dx": object.map(|object| object.dx),
        "dy": object.map(|object| object.dy),
        "apgcode": object.map(|object| &object.apgcode),
        "name": name,
        "population": object.map(|object| object.population),
        "transient": transient,
        "generation": generation,
        "summary": identity.to_string(),
    })
}
