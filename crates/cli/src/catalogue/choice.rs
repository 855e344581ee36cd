//! The flags that choose entries: a filter for many, or a name for one.

use clap::Args;
use dihedra::{Error, Result};
use dihedra_catalogue::{Catalogue, Entry, Filter};
use dihedra_core::analysis::Kind;
use dihedra_core::rule::Rule;

use crate::flags::{count, plain_rule};

#[derive(Args)]
#[command(next_help_heading = "Which entries")]
pub struct FilterFlags {
    /// Only this rule's
    #[arg(long, value_parser = plain_rule)]
    rule: Option<Rule>,
    /// still-life, oscillator or spaceship
    #[arg(long)]
    kind: Option<Kind>,
    /// Only those of this period
    #[arg(long, value_name = "N", value_parser = count(0..=u32::MAX))]
    period: Option<u32>,
    /// Words, or any part, of the name, apgcode, discoverer or note
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
}

impl FilterFlags {
    pub fn into_filter(self) -> Filter {
        let Self {
            rule,
            kind,
            period,
            search,
        } = self;
        Filter {
            rule,
            kind,
            period,
            text: search.unwrap_or_default(),
            ..Filter::default()
        }
    }
}

#[derive(Args)]
pub struct Which {
    /// An id from the list, an apgcode or a name
    entry: String,
    /// Picks one, where an apgcode or a name is there under several rules
    #[arg(long, value_parser = plain_rule)]
    rule: Option<Rule>,
}

impl Which {
    pub fn find(&self, catalogue: &Catalogue) -> Result<Entry> {
        let mut found = catalogue.meant_by(&self.entry, self.rule.as_ref())?;
        let problem = match found.len() {
            0 => "no entry has this id, apgcode or name; `dihedra catalogue list` shows them".into(),
            1 => return Ok(found.remove(0)),
            count => {
                let some: Vec<_> = found
                    .iter()
                    .take(8)
                    .map(|entry| format!("{} ({})", entry.id, entry.rule))
                    .collect();
                format!("{count} entries have this name; give an id: {}", some.join(", "))
            }
        };
        Err(Error::input(problem).at(format_args!("`{}`", self.entry)))
    }
}
