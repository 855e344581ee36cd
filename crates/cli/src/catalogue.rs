//! `dihedra catalogue`

use std::path::PathBuf;

use clap::{Args, Subcommand};
use dihedra_catalogue::{Catalogue, Client, Entry, Filter, Label, Order, Submission, Tally};
use dihedra_core::analysis::Kind;
use dihedra_core::error::{Error, Result};
use dihedra_core::pattern;
use dihedra_core::rule::Rule;
use serde_json::Value;

use super::console::{Progress, print, say, say_notices, table};
use super::files::{Files, Role};
use super::flags::{count, plain_rule};
use super::identify::Subject;

/// The characters of an apgcode that a list shows.
const LISTED_CODE: usize = 40;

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
pub struct Store {
    /// The catalogue to use [default: catalogue.sqlite in DIHEDRA_DATA_DIR, else in the data folder]
    #[arg(long, value_name = "FILE", global = true)]
    catalogue: Option<PathBuf>,
}

#[derive(Args)]
pub struct Token {
    /// The token that submitting takes. Other users can see arguments [default: DIHEDRA_TOKEN, else none]
    #[arg(long, allow_hyphen_values = true)]
    token: Option<String>,
    /// A file that holds the token
    #[arg(long, value_name = "FILE", conflicts_with = "token")]
    token_file: Option<PathBuf>,
}

#[derive(Args)]
struct Add {
    #[command(flatten)]
    subject: Subject,
    /// [default: the file's]
    #[arg(long)]
    name: Option<String>,
    /// The discoverer [default: the file's author]
    #[arg(long, value_name = "NAME", visible_alias = "discoverer")]
    by: Option<String>,
    /// Anything worth knowing about it [default: the file's comments]
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Which entries")]
struct FilterFlags {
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

#[derive(Args)]
struct List {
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

#[derive(Args)]
struct Which {
    /// An id from the list, an apgcode or a name
    entry: String,
    /// Picks one, where an apgcode or a name is there under several rules
    #[arg(long, value_parser = plain_rule)]
    rule: Option<Rule>,
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("change").required(true).multiple(true))]
struct Edit {
    #[command(flatten)]
    which: Which,
    /// An empty text takes it away, as with the other two
    #[arg(long, group = "change")]
    name: Option<String>,
    /// The discoverer
    #[arg(long, value_name = "NAME", visible_alias = "discoverer", group = "change")]
    by: Option<String>,
    /// Anything worth knowing about it
    #[arg(long, value_name = "TEXT", group = "change")]
    note: Option<String>,
}

#[derive(Args)]
struct Show {
    #[command(flatten)]
    which: Which,
    /// Save the pattern instead. The extension picks the format; - is RLE on standard output
    #[arg(long, value_name = "FILE", conflicts_with = "json")]
    out: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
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
            Action::Merge { file } => report(store.to_change()?.merge(&file, progress())?),
            Action::Push { remote, token } => {
                let client = Client::new(&remote.server, token.read()?.as_deref())?;
                report(client.push(&store.to_read()?, &remote.filter.into_filter(), progress())?)
            }
            Action::Pull(remote) => {
                let client = Client::new(&remote.server, None)?;
                report(client.pull(&mut store.to_change()?, &remote.filter.into_filter(), progress())?)
            }
        }
    }
}

impl Store {
    pub fn path(&self) -> Result<PathBuf> {
        self.catalogue.clone().map_or_else(Catalogue::default_path, Ok)
    }

    pub fn files(&self) -> Files {
        Files::default().with(Role::Catalogue, self.path().ok())
    }

    pub fn to_change(&self) -> Result<Catalogue> {
        Catalogue::to_change(&self.path()?)
    }

    fn to_read(&self) -> Result<Catalogue> {
        Catalogue::to_read(&self.existing_path()?)
    }

    /// Refuses a missing file, so that a mistyped name does not look like an empty catalogue.
    fn existing_path(&self) -> Result<PathBuf> {
        match &self.catalogue {
            Some(path) if !path.exists() => Err(Error::input("there is no such file").at(path.display())),
            _ => self.path(),
        }
    }
}

impl Token {
    pub fn read(self) -> Result<Option<String>> {
        let Some(path) = self.token_file else {
            let from_environment = || Some(std::env::var_os("DIHEDRA_TOKEN")?.to_string_lossy().into());
            return Ok(self.token.or_else(from_environment));
        };
        let text = std::fs::read_to_string(&path)
            .map_err(|error| Error::input(error.to_string()).at(path.display()))?;
        Ok(Some(text.trim().into()))
    }
}

impl FilterFlags {
    fn into_filter(self) -> Filter {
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

impl Add {
    fn execute(self, store: &Store) -> Result<()> {
        let (rule, cells, mut notes) = self.subject.read()?;
        if self.subject.is_built_in() {
            // The library's description is not the user's note.
            notes.comments.clear();
        }
        let (from_file, notice) = Label::default().or_from(&notes);
        if self.note.is_none() {
            say_notices(notice.as_slice());
        }
        let label = Label {
            name: self.name.unwrap_or(from_file.name),
            discoverer: self.by.unwrap_or(from_file.discoverer),
            note: self.note.unwrap_or(from_file.note),
            recipe: None,
        };
        let submission = Submission { rule, cells, label };
        let added = store.to_change()?.add(&submission)?;
        let id = added.entry.id;
        let passed_over = submission.label.not_kept_in(&added.entry.label);
        if !passed_over.is_empty() {
            let fields = passed_over.join(" and ");
            say(format_args!(
                "The entry keeps its own {fields}; `dihedra catalogue edit {id}` changes that."
            ));
        }
        match added.is_new {
            _ if self.json => print(added.to_json()),
            true => print(format_args!("added {}", summary(&added.entry))),
            false => print(format_args!("already known as {}", summary(&added.entry))),
        }
    }
}

impl Edit {
    fn execute(self, catalogue: &mut Catalogue) -> Result<()> {
        let entry = catalogue.relabel(self.which.find(catalogue)?.id, |label| {
            let fields = [&mut label.name, &mut label.discoverer, &mut label.note];
            for (field, given) in fields.into_iter().zip([self.name, self.by, self.note]) {
                *field = given.unwrap_or(field.clone());
            }
        })?;
        print(format_args!("changed {}", summary(&entry)))
    }
}

impl List {
    fn execute(self, catalogue: &Catalogue) -> Result<()> {
        let filter = Filter {
            order: self.order,
            ..self.filter.into_filter()
        };
        let entries = catalogue.list(&filter, 0..self.limit.unwrap_or(u64::MAX))?;
        if self.json {
            return print(entries.iter().map(Entry::to_json).collect::<Value>());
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

impl Which {
    fn find(&self, catalogue: &Catalogue) -> Result<Entry> {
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

impl Show {
    fn execute(self, catalogue: &Catalogue) -> Result<()> {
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

/// A bar that starts once the total is known.
fn progress() -> impl FnMut(u64, u64) {
    let mut bar = None;
    move |done, total| {
        bar.get_or_insert_with(|| Progress::new(total, "entries"))
            .show(done)
    }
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
