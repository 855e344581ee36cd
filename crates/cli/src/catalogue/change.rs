//! `dihedra catalogue add` and `edit`

use clap::Args;
use dihedra::Result;
use dihedra::simulation::Subject;
use dihedra_catalogue::{Catalogue, Label, Submission};

use super::choice::Which;
use super::{Store, summary};
use crate::console::{print, say, say_notices};
use crate::identify::SubjectFlags;

#[derive(Args)]
pub struct Add {
    #[command(flatten)]
    subject: SubjectFlags,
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

impl Add {
    pub fn execute(self, store: &Store) -> Result<()> {
        let Subject {
            rule,
            cells,
            mut notes,
            ..
        } = self.subject.read()?;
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

#[derive(Args)]
#[command(group = clap::ArgGroup::new("change").required(true).multiple(true))]
pub struct Edit {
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

impl Edit {
    pub fn execute(self, catalogue: &mut Catalogue) -> Result<()> {
        let entry = catalogue.relabel(self.which.find(catalogue)?.id, |label| {
            let fields = [&mut label.name, &mut label.discoverer, &mut label.note];
            for (field, given) in fields.into_iter().zip([self.name, self.by, self.note]) {
                *field = given.unwrap_or(field.clone());
            }
        })?;
        print(format_args!("changed {}", summary(&entry)))
    }
}
