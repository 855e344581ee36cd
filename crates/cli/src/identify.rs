//! `dihedra identify`

use std::path::PathBuf;

use clap::Args;
use dihedra::simulation::{Source, Subject};
use dihedra::{Error, Identification, Result};
use dihedra_core::grid::Space;

use super::console::{json_text, print, say, say_notices};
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
    subject: SubjectFlags,
    /// How long to run it, like 5000 or 1e6 [default: 10000 to repeat, 131072 to settle or grow]
    #[arg(long, value_name = "N", value_parser = generations)]
    gens: Option<u64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// One object, which is run alone on the infinite plane.
#[derive(Args)]
pub struct SubjectFlags {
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

impl SubjectFlags {
    pub fn is_built_in(&self) -> bool {
        self.file.is_none() && self.rle.is_none()
    }

    pub fn read(&self) -> Result<Subject> {
        let context = self.rule.context(None);
        let rule = self.rule.on_the_plane(self.file.as_deref(), &context)?;
        let source = (self.file.clone().map(Source::File))
            .or(self.rle.clone().map(Source::Text))
            .unwrap_or_else(|| Source::Library(self.pattern.clone().unwrap_or_default()));
        let subject = Subject::read(&source, rule.as_ref(), &context)?;
        say_notices(&subject.notices);
        if let Some(space) = subject.own_space.filter(|&space| space != Space::Infinite) {
            say(format_args!(
                "note: the file is for a {space}, but objects are run on the infinite plane"
            ));
        }
        Ok(subject)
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
        let found = Identification::of(&self.subject.read()?, self.gens)?;
        match self.json {
            true => print(json_text(&found)),
            false => print(found),
        }
    }
}
