//! What the window remembers from one time to the next.

use std::path::{Path, PathBuf};

use dihedra_core::error::{Error, Result};
use dihedra_core::files;
use dihedra_core::pattern::replace_file;
use dihedra_core::rule::data_folder;
use dihedra_core::view::{Look, Theme};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use super::background::{Events, Queue};

const MOST_RECENT_FILES: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folders {
    pub config: PathBuf,
    pub data: PathBuf,
}

impl Folders {
    /// The platform's usual folders, unless `DIHEDRA_CONFIG_DIR` or `DIHEDRA_DATA_DIR` names another.
    pub fn of_user() -> Result<Self> {
        let platform = || {
            Some(
                etcetera::base_strategy::choose_native_strategy()
                    .ok()?
                    .config_dir()
                    .join("dihedra"),
            )
        };
        let config = std::env::var_os("DIHEDRA_CONFIG_DIR")
            .filter(|folder| !folder.is_empty())
            .map(PathBuf::from);
        let config = config
            .or_else(platform)
            .ok_or_else(|| Error::failed("there is no home folder; set DIHEDRA_CONFIG_DIR"))?;
        Ok(Self {
            config,
            data: data_folder()?,
        })
    }

    pub fn settings(&self) -> PathBuf {
        self.config.join("settings.json")
    }
}

/// Missing fields take their defaults, so an earlier release's file opens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub version: u32,
    pub theme: Theme,
    pub controls: bool,
    /// Kept as text, so that a look from a later release does not make the file unreadable. `None` until the user has
    /// chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub look: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hides_minimap: bool,
    /// Where the last file was opened or saved.
    pub folder: Option<String>,
    /// The folder of patterns that the library shows.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub library_folder: String,
    /// The files that were opened or saved, the latest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub recent: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub was_introduced: bool,
    pub discoverer: String,
    pub server: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: 1,
            theme: Theme::default(),
            controls: true,
            look: None,
            hides_minimap: false,
            folder: None,
            library_folder: String::new(),
            recent: Vec::new(),
            was_introduced: false,
            discoverer: String::new(),
            server: String::new(),
        }
    }
}

impl Settings {
    /// A file that cannot be understood is moved aside, so that saving never destroys it.
    pub fn load(path: &Path) -> Result<Self> {
        let text = match files::read(path) {
            Err(missing) if missing.kind() == std::io::ErrorKind::NotFound => return Ok(Self::default()),
            text => text.map_err(|error| Error::from(error).at(path.display()))?,
        };
        serde_json::from_slice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text)).or_else(|cause| {
            let aside = path.with_extension("json.broken");
            files::rename(path, &aside)?;
            Err(Error::input(format!(
                "{cause}; the defaults are in use, and the file is now {}",
                aside.display()
            ))
            .at(path.display()))
        })
    }

    fn save(&self, path: &Path) -> Result<()> {
        path.parent()
            .map_or(Ok(()), files::create_dir_all)
            .map_err(|error| Error::from(error).at(path.display()))?;
        replace_file(path, |out| {
            Ok(serde_json::to_writer_pretty(out, self).map_err(std::io::Error::from)?)
        })
    }
}

/// One setting with its new value.
#[derive(Clone, Debug)]
pub enum SettingChange {
    Theme(Theme),
    Controls(bool),
    Look(Look),
    Minimap(bool),
    Folder(Option<String>),
    LibraryFolder(String),
    Recent(String),
    Introduced,
    #[cfg(not(target_family = "wasm"))]
    Discoverer(String),
    #[cfg(not(target_family = "wasm"))]
    Server(String),
}

impl SettingChange {
    fn apply_to(self, settings: &mut Settings) {
        match self {
            Self::Theme(theme) => settings.theme = theme,
            Self::Controls(are_shown) => settings.controls = are_shown,
            Self::Look(look) => settings.look = Some(look.to_string()),
            Self::Minimap(is_shown) => settings.hides_minimap = !is_shown,
            Self::Folder(folder) => settings.folder = folder,
            Self::LibraryFolder(folder) => settings.library_folder = folder,
            Self::Recent(file) => {
                settings.recent.retain(|earlier| *earlier != file);
                settings.recent.insert(0, file);
                settings.recent.truncate(MOST_RECENT_FILES);
            }
            Self::Introduced => settings.was_introduced = true,
            #[cfg(not(target_family = "wasm"))]
            Self::Discoverer(name) => settings.discoverer = name,
            #[cfg(not(target_family = "wasm"))]
            Self::Server(address) => settings.server = address,
        }
    }
}

/// The settings in use, and a thread that stores each change.
pub struct SettingsStore {
    in_use: Settings,
    own_theme: Theme,
    writer: Queue<SettingChange>,
}

impl SettingsStore {
    pub fn new(in_use: Settings, path: PathBuf, events: &Events) -> Self {
        // The file is read again and only the changes are applied. So a theme from a flag is not stored, and what
        // another window has stored is kept.
        let writer = Queue::new(events, move |changes: Vec<SettingChange>| {
            let mut stored = Settings::load(&path)?;
            changes
                .into_iter()
                .for_each(|change| change.apply_to(&mut stored));
            stored.save(&path)
        });
        Self {
            own_theme: in_use.theme,
            in_use,
            writer,
        }
    }

    pub fn get(&self) -> &Settings {
        &self.in_use
    }

    /// Uses it without storing it, until `None` brings the user's own back.
    pub fn borrow_theme(&mut self, theme: Option<Theme>) {
        self.in_use.theme = theme.unwrap_or(self.own_theme);
    }

    pub fn change(&mut self, change: SettingChange) {
        if let SettingChange::Theme(theme) = change {
            self.own_theme = theme;
        }
        change.clone().apply_to(&mut self.in_use);
        self.writer.push(change);
    }
}
