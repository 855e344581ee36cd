//! The command line that reopens the present view.

use std::path::Path;

use dihedra::simulation::{Reporting, Source};
use dihedra_core::engine::{Engine, PIECE, checksum};
use dihedra_core::error::Result;
use dihedra_core::grid::{SoupSymmetry, Space};
use dihedra_core::pattern::{self, Notes, rle_text};
use dihedra_core::rule::{Rule, RuleTable};
use dihedra_core::view::{Look, Theme};

use super::area::cells_in;
use super::context::WorkerContext;
use super::document::{Basis, Document, Opening};
use super::quoting::quoted;
use super::rings::Rings;
use super::scene::Scene;
use super::world::World;
use crate::workbench::platform::Platform;

/// Up to this many live cells go in the line itself; more go in a file that it names.
const MOST_INLINE: u128 = 2000;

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
fn grid_words(document: &mut Document, folder: &Path, context: &mut WorkerContext) -> Result<Vec<String>> {
    let space = document.space();
    let generation = document.generation();
    let (origin, size) = match document.present_opening() {
        Opening::Fresh(Basis::Soup(soup), _) => {
            let mut flags = vec![flag("soup", soup.seed), flag("density", soup.density)];
            flags.extend((soup.symmetry != SoupSymmetry::NONE).then(|| flag("symmetry", soup.symmetry)));
            (flags, Some(soup.area.size()))
        }
        Opening::Fresh(_, Some(Source::Library(name))) => (
            vec![flag("pattern", name)],
            (space != Space::Infinite).then(|| space.size_or(PIECE)),
        ),
        _ => (Vec::new(), None),
    };
    // A rule table that is not built in can only be passed on inside a file.
    let is_rule_known = document.rule().carried_table().is_none();
    if is_rule_known && !origin.is_empty() {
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
    if is_rule_known && document.grid.exact_population()? <= MOST_INLINE {
        let header = document.grid.simulation().header(&Notes::default());
        let text = rle_text(
            &header,
            &mut cells_in(document.grid.simulation_mut(), space.area())?,
        )?;
        if let Some(text) = inline_rle(&text, context.view.platform) {
            return Ok(vec![flag("rle", text), "--paused".to_owned()]);
        }
    }
    std::fs::create_dir_all(folder)?;
    let table = document.rule().carried_table().map_or("", RuleTable::text);
    let setting = crc32fast::hash(format!("{} {space}{table}", document.rule()).as_bytes());
    let header = document.header();
    let simulation = document.grid.simulation_mut();
    let sum = match simulation.tree(u64::MAX)? {
        Some(tree) => pattern::tree_checksum(&tree, simulation.rule().planes())?,
        None => checksum(&mut Reporting::new(simulation, context.reporter()))?,
    };
    let path = folder.join(format!("{setting:08x}-{generation}-{sum:08x}.dihedra"));
    simulation.save(&path, &header, context.reporter())?;
    Ok(vec![path.display().to_string(), "--paused".to_owned()])
}

fn ring_words(rings: &Rings) -> Vec<String> {
    let setup = rings.setup();
    let look = rings.look();
    let shown = setup
        .rules()
        .into_iter()
        .filter(|&rule| look.is_shown(rule))
        .map(Rule::Ring);
    // Only an elementary rule takes dead edges.
    let named = if setup.has_dead_ends {
        setup.rules()[4]
    } else {
        rings.focused().rule
    };
    let mut words = vec![
        flag("rule", Rule::Ring(named)),
        flag("size", setup.size()),
        flag("show", listed(shown)),
        flag("from", &setup.generation),
    ];
    if let [earlier @ .., _] = &setup.sizes[..]
        && !earlier.is_empty()
    {
        words.push(flag("earlier", listed(earlier)));
    }
    if let Some((seed, density)) = setup.soup {
        words.extend([flag("soup", seed), flag("density", density)]);
    }
    let edits = rings
        .all()
        .iter()
        .filter_map(|ring| setup.latest_edit(ring.rule, ring.size));
    words.extend(edits.map(|edit| flag("ring", edit)));
    words.extend(setup.has_dead_ends.then(|| flag("edges", "dead")));
    words.extend((!look.scrolls).then(|| "--pages".to_owned()));
    words.extend(look.is_tiled.then(|| "--tiled".to_owned()));
    words
}

/// Puts the line on the clipboard. Cells that do not fit in it are saved in `folder`.
pub fn copy_command_line(scene: &mut Scene, folder: &Path, context: &mut WorkerContext) -> Result<()> {
    let mut words = match &mut scene.world {
        World::Grid(document) => grid_words(document, folder, context)?,
        World::Rings(rings) => ring_words(rings),
    };
    let view = context.view;
    words.extend([flag("at", view.camera.position()), flag("speed", scene.speed)]);
    words.extend(scene.step.map(|step| flag("step", step)));
    if view.theme != Theme::default() {
        words.push(flag("theme", view.theme));
    }
    words.extend((view.look != Look::PLAIN).then(|| flag("look", view.look)));
    let words: Vec<String> = words.iter().map(|word| quoted(word, view.platform)).collect();
    let line = format!("dihedra {}", words.join(" "));
    context.say(
        match view.platform == Platform::Windows && line.len() > LONGEST_CMD_LINE {
            true => "Copied the command that reopens this view, but it is too long for cmd.exe.",
            false => "Copied the command that reopens this view.",
        },
    );
    context.copy_to_clipboard(line);
    Ok(())
}
