//! `dihedra identify`

use std::io::Cursor;
use std::path::PathBuf;

use clap::Args;
use dihedra::Identification;
use dihedra_core::Context;
use dihedra_core::analysis::{Limits, Report, as_named, at_even_generation};
use dihedra_core::error::{Error, Result};
use dihedra_core::grid::{Cells, Space};
use dihedra_core::pattern::{self, Notes, Opened, Pattern, ReadOptions, library};
use dihedra_core::rule::Rule;
use serde_json::json;

use super::console::{print, say, say_notices};
use super::flags::{generation_count, pattern_text};
use super::rule_flags::RuleFlags;

const MOST_GENERATIONS: u64 = 10_000_000;

/// Name a still life, an oscillator or a spaceship, or say what a pattern settles into or how it grows
#[derive(Args)]
#[command(
    after_help = "Examples:\n  dihedra identify ship.rle\n  dihedra identify --pattern pulsar --json\n  \
                        dihedra identify xq4_153\n  dihedra identify --pattern acorn"
)]
pub struct Identify {
    #[command(flatten)]
    subject: Subject,
    /// How long to run it, like 5000 or 1e6 [default: 10000 to repeat, 131072 to settle or grow]
    #[arg(long, value_name = "N", value_parser = generations)]
    gens: Option<u64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// One object, which is run alone on the infinite plane.
#[derive(Args)]
pub struct Subject {
    /// A pattern file, - for standard input, or an apgcode
    #[arg(required_unless_present_any = ["pattern", "rle"])]
    file: Option<PathBuf>,
    /// A pattern from `dihedra patterns`
    #[arg(long, value_name = "NAME", conflicts_with = "file")]
    pattern: Option<String>,
    /// A pattern's text, like 'bo$2bo$3o!'; \n in it starts a new line
    #[arg(long, value_name = "TEXT", value_parser = pattern_text, conflicts_with_all = ["file", "pattern"])]
    rle: Option<String>,
    #[command(flatten)]
    rule: RuleFlags,
}

impl Subject {
    pub fn is_built_in(&self) -> bool {
        self.file.is_none() && self.rle.is_none()
    }

    /// The rule and the cells are those by which it is named.
    pub fn read(&self) -> Result<(Rule, Cells, Notes)> {
        let (rule, cells, notes) = self.read_with_marks()?;
        let (rule, cells) = as_named(&rule, cells, Limits::DEFAULT);
        Ok((rule, cells, notes))
    }

    fn read_with_marks(&self) -> Result<(Rule, Cells, Notes)> {
        let context = self.rule.context(None);
        let given = self.rule.on_the_plane(self.file.as_deref(), &context)?;
        let Pattern {
            header,
            cells,
            notices,
            ..
        } = self.open(given.as_ref(), &context)?;
        say_notices(&notices);
        if let Some(space) = header.space.filter(|&space| space != Space::Infinite) {
            say(format_args!(
                "note: the file is for a {space}, but objects are run on the infinite plane"
            ));
        }
        let rule = given.or(header.rule).unwrap_or(Rule::LIFE);
        Ok((
            rule.clone(),
            at_even_generation(&rule, cells, header.generation)?,
            header.notes,
        ))
    }

    fn open(&self, rule: Option<&Rule>, context: &Context) -> Result<Pattern> {
        let options = ReadOptions {
            rule,
            memory: Limits::READING_MEMORY,
            ..ReadOptions::new(context)
        };
        let opened = match (&self.file, &self.rle) {
            (Some(path), _) => pattern::open(path, &options)?,
            (None, Some(text)) => pattern::read(Cursor::new(text.clone()), "the text", &options)?,
            (None, None) => return library::find(self.pattern.as_deref().unwrap_or_default()),
        };
        match opened {
            Opened::Pattern(pattern) => Ok(pattern),
            Opened::Snapshot(_) => Err(Error::input(
                "it is a snapshot of a whole grid; convert it with `dihedra run FILE --gens 0 --out object.rle`",
            )
            .at(self.file.clone().unwrap_or_default().display())),
        }
    }
}

fn generations(text: &str) -> Result<u64> {
    match generation_count(text)? {
        count @ 1..=MOST_GENERATIONS => Ok(count),
        _ => Err(Error::input(format!("it goes from 1 to {MOST_GENERATIONS}"))),
    }
}

impl Identify {
    pub fn execute(self) -> Result<()> {
        let (own_rule, cells, _) = self.subject.read_with_marks()?;
        let (rule, cells) = as_named(&own_rule, cells, Limits::DEFAULT);
        let report = Report::of(&rule, &cells, self.gens)?;
        match self.json {
            true => print(json!(Identification::of_report(own_rule, rule, &report))),
            false => print(to_text(&report)),
        }
    }
}

fn to_text(report: &Report) -> String {
    let mut lines = vec![report.headline()];
    // A spaceship's answer is one line, as a still life's is.
    let oscillates = report.activity.is_some_and(|activity| activity.rotor.is_some());
    lines.extend(report.activity_line().filter(|_| oscillates));
    lines.extend(
        report
            .census_rows()
            .iter()
            .map(|(count, name)| format!("{count:>6}  {name}")),
    );
    lines.join("\n")
}
