//! The link and the command line that reopen the present view.

use std::path::Path;

use dihedra::link::Link;
use dihedra::simulation::{Reporting, Source};
use dihedra_core::engine::{Engine, PIECE, checksum};
use dihedra_core::error::Result;
use dihedra_core::grid::{SoupSymmetry, Space};
use dihedra_core::pattern::{self, Notes, rle_text};
use dihedra_core::rule::{Rule, RuleTable};
use dihedra_core::view::{Look, Theme};

use super::area::{QUICK_COPY, cells_in};
use super::context::WorkerContext;
use super::document::{Basis, Document, Opening};
use super::launch::LOCAL_SITE;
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

/// A link's fields are the window's flags.
fn flags(link: &Link) -> Vec<String> {
    let word = |(name, value): &(&str, String)| {
        if value.is_empty() {
            format!("--{name}")
        } else {
            flag(name, value)
        }
    };
    link.fields().iter().map(word).collect()
}

/// Names the soup or the built-in pattern that the cells came from, while they are unedited.
fn origin(document: &Document) -> Option<Link> {
    let (space, mut link) = (document.space(), Link::default());
    let size = match document.present_opening() {
        // A rule table that is not built in can only be passed on with the cells.
        _ if document.rule().carried_table().is_some() => return None,
        Opening::Fresh(Basis::Soup(soup), _) => {
            link.add("soup", soup.seed);
            link.add("density", soup.density);
            if soup.symmetry != SoupSymmetry::NONE {
                link.add("symmetry", soup.symmetry);
            }
            Some(soup.area.size())
        }
        Opening::Fresh(_, Some(Source::Library(name))) => {
            link.add("pattern", name);
            (space != Space::Infinite).then(|| space.size_or(PIECE))
        }
        _ => return None,
    };
    link.add("rule", document.rule());
    link.add("edges", space.edges());
    link.add("from", document.generation());
    size.inspect(|size| link.add("size", size));
    Some(link)
}

/// The present cells. If they have outgrown a link, it has those that were opened, and the generation to run to.
fn link_with_cells(document: &mut Document, context: &WorkerContext) -> Result<Link> {
    let (mut link, mut header) = (Link::default(), document.header());
    let Err(too_large) = link.add_cells(document.grid.simulation_mut(), &header) else {
        return Ok(link);
    };
    let first = document
        .history(header.generation)
        .next()
        .map(|stretch| stretch.first);
    let (Opening::Fresh(Basis::Cells(cells), _), Some(first)) = (document.present_opening(), first) else {
        return Err(too_large);
    };
    if first == header.generation || cells.bytes() > QUICK_COPY {
        return Err(too_large);
    }
    let mut scratch = context
        .factory
        .backend
        .create(document.rule(), document.space())?;
    cells.put_on(&mut scratch)?;
    link.add("from", std::mem::replace(&mut header.generation, first));
    link.add_cells(&mut scratch, &header).map(|()| link)
}

/// Names where the cells came from while they are unedited, and otherwise gives the cells themselves.
fn grid_words(document: &mut Document, folder: &Path, context: &mut WorkerContext) -> Result<Vec<String>> {
    if let Some(origin) = origin(document) {
        return Ok(flags(&origin));
    }
    let (space, generation) = (document.space(), document.generation());
    let is_rule_known = document.rule().carried_table().is_none();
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

pub fn link_to_rings(rings: &Rings) -> Link {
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
    let mut link = Link::default();
    link.add("rule", Rule::Ring(named));
    link.add("size", setup.size());
    link.add("show", listed(shown));
    link.add("from", &setup.generation);
    if let [earlier @ .., _] = &setup.sizes[..]
        && !earlier.is_empty()
    {
        link.add("earlier", listed(earlier));
    }
    if let Some((seed, density)) = setup.soup {
        link.add("soup", seed);
        link.add("density", density);
    }
    for edit in rings
        .all()
        .iter()
        .filter_map(|ring| setup.latest_edit(ring.rule, ring.size))
    {
        link.add("ring", edit);
    }
    for (is_set, name, value) in [
        (setup.has_dead_ends, "edges", "dead"),
        (!look.scrolls, "pages", ""),
        (look.is_tiled, "tiled", ""),
    ] {
        if is_set {
            link.add(name, value);
        }
    }
    link
}

/// Puts a link to the page at `site` on the clipboard.
pub fn copy_link(scene: &mut Scene, is_playing: bool, site: &str, context: &WorkerContext) -> Result<()> {
    let mut link = match &mut scene.world {
        World::Grid(document) => origin(document).map_or_else(|| link_with_cells(document, context), Ok)?,
        World::Rings(rings) => link_to_rings(rings),
    };
    let view = context.view;
    // A fitted view is fitted again to the screen that opens it, unless the cells will have moved by then.
    if !view.is_fitted || link.has("from") && !link.has("size") {
        link.add(
            "at",
            view.free_camera(u32::MAX)
                .position()
                .magnified(1.0 / f64::from(view.stage.scale)),
        );
    }
    link.add("speed", scene.speed);
    scene.step.inspect(|step| link.add("step", step));
    link.add("theme", view.theme);
    link.add("look", view.look);
    if !is_playing {
        link.add("paused", "");
    }
    context.copy_to_clipboard(link.at(site)?);
    context.say(match site == LOCAL_SITE && !Platform::IS_BROWSER {
        true => {
            "Copied a link, which any Dihedra opens. To make links to a published page, set DIHEDRA_SITE."
        }
        false => "Copied a link to this view.",
    });
    Ok(())
}

/// Puts the line on the clipboard. Cells that do not fit in it are saved in `folder`.
pub fn copy_command_line(scene: &mut Scene, folder: &Path, context: &mut WorkerContext) -> Result<()> {
    let mut words = match &mut scene.world {
        World::Grid(document) => grid_words(document, folder, context)?,
        World::Rings(rings) => flags(&link_to_rings(rings)),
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
