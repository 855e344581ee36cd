//! `dihedra catalogue`

mod browse;
mod change;
mod choice;
mod store;

use std::path::PathBuf;

use browse::{List, Show};
use change::{Add, Edit};
use choice::{FilterFlags, Which};
use clap::{Args, Subcommand};
use dihedra::{Error, Result};
use dihedra_catalogue::{Catalogue, Client, Entry, Tally};
pub use store::{Store, Token};

use super::console::{late_progress, print, say};
use super::files::Role;

/// Keep, browse and share the objects that you find
#[derive(Args)]
#[command(
    after_help = "Examples:\n  dihedra catalogue add ship.rle --name snail --by first-finder\n  \
                        dihedra catalogue list --rule D3\n  dihedra catalogue push http://localhost:7070"
)]
pub struct CatalogueCommand {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    store: Store,
}

#[derive(Subcommand)]
enum Action {
    /// Run a still life, an oscillator or a spaceship, and add it
    #[command(after_help = "Example:\n  dihedra catalogue add ship.rle --name snail --by first-finder")]
    Add(Add),
    /// List entries, newest first
    #[command(after_help = "Example:\n  dihedra catalogue list --rule D3 --kind oscillator --order longest")]
    List(List),
    /// Show one entry, or save its pattern
    #[command(after_help = "Example:\n  dihedra catalogue show xq4_153 --out glider.rle")]
    Show(Show),
    /// Change an entry's name, discoverer or note
    #[command(after_help = "Example:\n  dihedra catalogue edit 17 --name snail --by first-finder")]
    Edit(Edit),
    /// Remove one entry. A server on the same file stops showing it at once
    #[command(after_help = "Example:\n  dihedra catalogue remove 17 --catalogue shared.sqlite")]
    Remove(Which),
    /// Take in the entries and sightings of another catalogue file
    #[command(after_help = "Example:\n  dihedra catalogue merge laptop.sqlite")]
    Merge {
        /// It is only read
        file: PathBuf,
    },
    /// Submit the entries and sightings that a server lacks
    #[command(after_help = "Example:\n  dihedra catalogue push http://localhost:7070 --rule D3")]
    Push {
        #[command(flatten)]
        remote: Remote,
        #[command(flatten)]
        token: Token,
    },
    /// Take in a server's entries and sightings
    #[command(after_help = "Example:\n  dihedra catalogue pull http://localhost:7070 --kind spaceship")]
    Pull(Remote),
}

#[derive(Args)]
struct Remote {
    /// The address of a `dihedra serve`. There is no default
    server: String,
    #[command(flatten)]
    filter: FilterFlags,
}

impl CatalogueCommand {
    pub fn execute(self) -> Result<()> {
        let Self { action, store } = self;
        let progress = late_progress("entries");
        match action {
            Action::Add(add) => add.execute(&store),
            Action::List(list) => list.execute(&store.to_read()?),
            Action::Show(show) => {
                store.files().with(Role::Out, &show.out).check(&[])?;
                show.execute(&store.to_read()?)
            }
            Action::Edit(edit) => edit.execute(&mut Catalogue::to_change(&store.existing_path()?)?),
            Action::Remove(which) => {
                let mut catalogue = Catalogue::to_change(&store.existing_path()?)?;
                let entry = which.find(&catalogue)?;
                catalogue.remove(entry.id)?;
                print(format_args!("removed {}", summary(&entry)))
            }
            Action::Merge { file } => report(store.to_change()?.merge(&file, progress)?),
            Action::Push { remote, token } => {
                let client = Client::new(&remote.server, token.read()?.as_deref())?;
                report(client.push(&store.to_read()?, &remote.filter.into_filter(), progress)?)
            }
            Action::Pull(remote) => {
                let client = Client::new(&remote.server, None)?;
                report(client.pull(&mut store.to_change()?, &remote.filter.into_filter(), progress)?)
            }
        }
    }
}

fn summary(entry: &Entry) -> String {
    let Entry {
        id,
        rule,
        object,
        label,
        ..
    } = entry;
    let name = if label.name.is_empty() {
        String::new()
    } else {
        format!(" ({})", label.name)
    };
    format!(
        "entry {id}: {}{name}, {rule} {object}, found by {} on {}",
        object.apgcode,
        label.credit(),
        entry.day()
    )
}

fn report(tally: Tally) -> Result<()> {
    tally.refused.iter().for_each(say);
    for notice in &tally.notices {
        say(format_args!("note: {notice}"));
    }
    print(&tally)?;
    if tally.refused.is_empty() {
        Ok(())
    } else {
        Err(Error::failed("some entries or sightings were left out"))
    }
}
