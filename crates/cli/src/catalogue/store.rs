//! The flags that name a catalogue's file and a server's token. `search` and `serve` take them too.

use std::path::PathBuf;

use clap::Args;
use dihedra::{Error, Result};
use dihedra_catalogue::Catalogue;

use crate::files::{Files, Role};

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

    pub(super) fn to_read(&self) -> Result<Catalogue> {
        Catalogue::to_read(&self.existing_path()?)
    }

    /// Refuses a missing file, so that a mistyped name does not look like an empty catalogue.
    pub(super) fn existing_path(&self) -> Result<PathBuf> {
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
