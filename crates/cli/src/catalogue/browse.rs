//! `dihedra catalogue list` and `show`

use std::path::PathBuf;

use clap::Args;
use dihedra::Result;
use dihedra_catalogue::{Catalogue, Entry, Filter, Order};
use dihedra_core::pattern;

use super::choice::{FilterFlags, Which};
use super::summary;
use crate::console::{json_text, print, say, table};
use crate::flags::count;

/// The characters of an apgcode that a list shows.
const LISTED_CODE: usize = 40;

#[derive(Args)]
pub struct List {
    /// newest, oldest, longest (period), smallest or largest
    #[arg(long, default_value = "newest")]
    order: Order,
    /// The most to list [default: all]
    #[arg(long, value_name = "N", value_parser = count(0..=u64::MAX))]
    limit: Option<u64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: FilterFlags,
}

impl List {
    pub fn execute(self, catalogue: &Catalogue) -> Result<()> {
        let filter = Filter {
            order: self.order,
            ..self.filter.into_filter()
        };
        let entries = catalogue.list(&filter, 0..self.limit.unwrap_or(u64::MAX))?;
        if self.json {
            return print(json_text(&entries.iter().map(Entry::to_json).collect::<Vec<_>>()));
        }
        if entries.is_empty() {
            say("no entries");
            return Ok(());
        }
        let headings = [
            "ID",
            "RULE",
            "KIND",
            "PERIOD",
            "CELLS",
            "APGCODE",
            "NAME",
            "DISCOVERER",
            "DATE",
        ];
        let row = |entry: &Entry| {
            let Entry {
                id,
                rule,
                object,
                label,
                ..
            } = entry;
            let apgcode = match object.apgcode.split_at_checked(LISTED_CODE) {
                Some((start, rest)) if !rest.is_empty() => format!("{start}…"),
                _ => object.apgcode.clone(),
            };
            let cells: [&dyn ToString; 9] = [
                id,
                rule,
                &object.kind,
                &object.period,
                &object.population,
                &apgcode,
                &label.name,
                &label.credit(),
                &entry.day(),
            ];
            cells.map(ToString::to_string)
        };
        print(table(
            [headings.map(String::from)]
                .into_iter()
                .chain(entries.iter().map(row)),
        ))
    }
}

#[derive(Args)]
pub struct Show {
    #[command(flatten)]
    which: Which,
    /// Save the pattern instead. The extension picks the format; - is RLE on standard output
    #[arg(long, value_name = "FILE", conflicts_with = "json")]
    pub out: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Show {
    pub fn execute(self, catalogue: &Catalogue) -> Result<()> {
        let entry = self.which.find(catalogue)?;
        if let Some(path) = self.out {
            return pattern::save(&path, &entry.header(), &mut entry.cells()?);
        }
        let seen = catalogue.sightings(&entry)?;
        if self.json {
            return print(entry.to_full_json(seen)?);
        }
        print(summary(&entry))?;
        if let Some(recipe) = entry.label.recipe {
            print(format_args!("soup: {}", recipe.command(&entry.rule)))?;
        }
        if let Some(seen) = seen {
            print(format_args!("seen: {seen}"))?;
        }
        print(format_args!("\n{}", entry.rle()?.trim_end()))
    }
}
