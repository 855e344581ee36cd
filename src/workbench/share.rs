//! The command line that reopens the present view.

use super::document::{Basis, Opening};
use super::editing::{cells_in, rle_of};
use super::quoting::quoted;
use super::{Document, Effect, Folders, Multiverse, Platform, Workbench, World};
use crate::engine::{Engine, checksum};
use crate::error::Result;
use crate::pattern::{self, Notes};
use crate::rule::Rule;
use crate::simulation::Source;
use crate::view::Theme;

/// Up to this many live cells go in the line itself; more go in a file that it names.
const MOST_INLINE: u64 = 2000;

/// The most characters that cmd.exe takes in a line.
const LONGEST_CMD_LINE: usize = 8191;

fn flag(name: &str, value: impl ToString) -> String {
    format!("--{name}={}", value.to_string())
}

fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(",")
}

/// The RLE as the value of `--rle`, if the platform's shell has room for it.
fn inline_rle(text: &str, platform: Platform) -> Option<String> {
    const ROOM_FOR_OTHER_FLAGS: usize = 200;
    let text = text.trim_end().replace('\n', "\\n");
    if platform != Platform::Windows {
        return Some(text);
    }
    // Pasted into PowerShell, `$bo` within double quotes would be a variable, and its cells lost.
    Some(text.replace('$', "$ ")).filter(|text| text.len() + ROOM_FOR_OTHER_FLAGS <= LONGEST_CMD_LINE)
}

/// Names where the cells came from while they are unedited, and otherwise gives the cells themselves.
fn grid_words(document: &mut Document, folders: &Folders, platform: Platform) -> Result<Vec<String>> {
    document.check_arrived()?;
    let (space, generation) = (document.space(), document.generation());
    let (origin, size) = match document.present_opening() {
        Opening::Fresh(Basis::Soup(soup), _) => (
            vec![flag("soup", soup.seed), flag("density", soup.density)],
            Some(soup.area.size()),
        ),
        Opening::Fresh(_, Some(Source::Library(name))) => (vec![flag("pattern", name)], space.size()),
        _ => (Vec::new(), None),
    };
    if !origin.is_empty() {
        let grid = [
            flag("rule", document.rule()),
            flag("edges", space.edges()),
            flag("from", generation),
        ];
        return Ok(origin
            .into_iter()
            .chain(grid)
            .chain(size.map(|size| flag("size", size)))
            .collect());
    }
    if document.simulation.population()? <= MOST_INLINE {
        let header = document.simulation.header(&Notes::default());
        let text = rle_of(&header, &mut cells_in(document, space.area())?)?;
        if let Some(text) = inline_rle(&text, platform) {
            return Ok(vec![flag("rle", text), "--paused".to_owned()]);
        }
    }
    let folder = folders.data.join("views");
    std::fs::create_dir_all(&folder)?;
    let setting = crc32fast::hash(format!("{} {space}", document.rule()).as_bytes());
    let path = folder.join(format!(
        "{setting:08x}-{generation}-{:08x}.dihedra",
        checksum(&mut document.simulation)?
    ));
    pattern::save(
        &path,
        &document.simulation.header(&document.notes),
        &mut document.simulation.contents(),
    )?;
    Ok(vec![path.display().to_string(), "--paused".to_owned()])
}

fn ring_words(multiverse: &Multiverse) -> Vec<String> {
    let (story, look) = (multiverse.story(), &multiverse.look);
    let shown = story
        .rules()
        .into_iter()
        .filter(|&rule| multiverse.is_shown(rule))
        .map(Rule::Ring);
    let mut words = vec![
        flag("rule", Rule::Ring(multiverse.focused().rule)),
        flag("size", story.size()),
    ];
    words.extend([flag("show", listed(shown)), flag("from", &story.generation)]);
    words.extend(
        story
            .sizes
            .split_last()
            .filter(|(_, earlier)| !earlier.is_empty())
            .map(|(_, earlier)| flag("earlier", listed(earlier))),
    );
    words.extend(
        story
            .soup
            .into_iter()
            .flat_map(|(seed, density)| [flag("soup", seed), flag("density", density)]),
    );
    let latest = |universe: &super::Universe| {
        story
            .latest_edit(universe.rule, universe.size)
            .map(|edit| flag("ring", edit))
    };
    words.extend(multiverse.universes.iter().filter_map(latest));
    words.extend(
        [(look.scrolls, "--scroll"), (look.tiled, "--tiled")]
            .into_iter()
            .filter(|(on, _)| *on)
            .map(|(_, word)| word.into()),
    );
    words
}

impl Workbench {
    /// The arguments, without the program's name.
    pub fn command_line(&mut self) -> Result<Vec<String>> {
        let (folders, platform) = (self.folders.clone(), self.platform);
        let mut words = match &mut self.scene_mut().world {
            World::Grid(document) => grid_words(document, &folders, platform)?,
            World::Rings(multiverse) => ring_words(multiverse),
        };
        words.extend([
            flag("at", self.scene().camera.position()),
            flag("speed", self.scene().speed),
        ]);
        words.extend(
            Some(self.settings.theme)
                .filter(|&theme| theme != Theme::default())
                .map(|theme| flag("theme", theme.name())),
        );
        Ok(words)
    }

    pub(super) fn copy_command_line(&mut self) -> Result<()> {
        let words: Vec<String> = self
            .command_line()?
            .iter()
            .map(|word| quoted(word, self.platform))
            .collect();
        let line = format!("dihedra {}", words.join(" "));
        self.say(
            match self.platform == Platform::Windows && line.len() > LONGEST_CMD_LINE {
                true => "Copied the command that reopens this view, but it is too long for cmd.exe.",
                false => "Copied the command that reopens this view.",
            },
        );
        self.effects.push(Effect::SetClipboard(line));
        Ok(())
    }
}
