//! Links: a pattern and a view of it, in the fragment of an address. docs/browser.md gives the format.
//!
//! This module may change between releases. The format only gains versions.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::str::FromStr;

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use dihedra_core::engine::Engine;
use dihedra_core::pattern::{self, CellSource, Format, Header, Target};
use dihedra_core::rule::Rule;
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::simulation::{Request, Simulation, Source};
use crate::{Context, Error, Result};

/// It ends every link, so one that has been cut short is never taken for another.
const VERSION: &str = "v=1";
/// All but `cells` mean what the window's flags of those names do.
const NAMES: [&str; 20] = [
    "rule", "edges", "size", "soup", "density", "symmetry", "pattern", "cells", "from", "show", "earlier",
    "ring", "pages", "tiled", "at", "speed", "step", "theme", "look", "paused",
];
/// A tree that takes more bytes than this would not fit.
const LARGEST_TREE: u64 = 64 << 20;

/// Named values, in their order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Link(Vec<(&'static str, String)>);

/// Fails as soon as it holds more than a link can, so that a huge grid is refused quickly.
struct Limited(Vec<u8>);

impl Write for Limited {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.extend(bytes);
        match self.0.len() > Link::LONGEST * 3 / 4 {
            true => Err(io::ErrorKind::FileTooLarge.into()),
            false => Ok(bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `None` if it is too long.
fn packed(format: Format, header: &Header, cells: &mut dyn CellSource) -> Result<Option<Vec<u8>>> {
    let mut out = Limited(Vec::new());
    match pattern::write(&Target { format, gzip: true }, header, cells, &mut out) {
        Err(error) if error.kind() == crate::ErrorKind::DeviceLost => Err(error),
        written => Ok(written.ok().map(|()| out.0)),
    }
}

fn too_large() -> Error {
    Error::input(format!(
        "this pattern is too large for a link, which has at most {} characters; save it as a file",
        Link::LONGEST
    ))
}

impl Link {
    /// The most characters in a fragment. Every browser takes as many.
    pub const LONGEST: usize = 64_000;

    /// Whether a text is meant as a link, and not as a pattern or a file's name.
    pub fn is_meant(text: &str) -> bool {
        let text = text.trim().trim_start_matches('<');
        let is_address = text.starts_with("http://") || text.starts_with("https://");
        let is_fragment = |name: &&str| text.starts_with(&format!("#{name}="));
        is_address && text.contains('#') || NAMES.iter().any(is_fragment)
    }

    /// Adds a value. A switch has an empty one.
    pub fn add(&mut self, name: &'static str, value: impl ToString) {
        self.0.push((name, value.to_string()));
    }

    /// Adds the cells with all that `header` says, as compressed RLE, or as a macrocell if that is shorter.
    ///
    /// It blocks if they are on the GPU.
    pub fn add_cells(&mut self, simulation: &mut Simulation, header: &Header) -> Result<()> {
        let as_tree = match simulation.tree(LARGEST_TREE).map_err(|_| too_large())? {
            Some(mut tree) => packed(Format::Macrocell, header, &mut tree)?,
            None => None,
        };
        // Listing a vast tree's cells would take long, and could not be shorter.
        let is_listed = as_tree.is_none() || simulation.exact_population()? <= 100_000;
        let as_runs = match is_listed {
            true => packed(Format::Rle, header, &mut simulation.contents())?,
            false => None,
        };
        let shortest = as_runs.into_iter().chain(as_tree).min_by_key(Vec::len);
        self.add("cells", URL_SAFE_NO_PAD.encode(shortest.ok_or_else(too_large)?));
        Ok(())
    }

    /// Adds a pattern's file as it is.
    pub fn add_file(&mut self, bytes: &[u8]) -> Result<()> {
        let is_packed = bytes.starts_with(&[0x1f, 0x8b]);
        let mut packer = GzEncoder::new(Limited(Vec::new()), Compression::default());
        let packed = match is_packed {
            true => bytes.to_vec(),
            false => {
                (packer.write_all(bytes).and_then(|()| packer.finish()))
                    .map_err(|_| too_large())?
                    .0
            }
        };
        self.add("cells", URL_SAFE_NO_PAD.encode(packed));
        Ok(())
    }

    /// Its names and values.
    pub fn fields(&self) -> &[(&'static str, String)] {
        &self.0
    }

    /// Whether it has this switch or value.
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(own, _)| *own == name)
    }

    /// Every value of this name, each taken apart at its commas if `is_list`.
    pub fn all<T, E: Display>(
        &self,
        name: &str,
        is_list: bool,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Vec<T>> {
        let values = self.0.iter().filter(|(own, _)| *own == name);
        values
            .flat_map(|(_, value)| value.split(move |letter| is_list && letter == ','))
            .map(|value| parse(value).map_err(|why| Error::input(format!("the link's {name}: {why}"))))
            .collect()
    }

    /// The value of this name, as `parse` reads it.
    pub fn get_with<T, E: Display>(
        &self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Option<T>> {
        Ok(self.all(name, false, parse)?.pop())
    }

    /// The value of this name.
    pub fn get<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>> {
        self.get_with(name, str::parse)
    }

    /// What it asks to simulate. Its rule is never looked for in a file.
    pub fn request(&self, context: &Context) -> Result<Request> {
        let decode = |text: &str| URL_SAFE_NO_PAD.decode(text).map_err(|_| "they are damaged");
        let source = match (self.get_with("cells", decode)?, self.get("pattern")?) {
            (Some(_), Some(_)) => return Err(Error::input("the link has both cells and a pattern's name")),
            (Some(bytes), None) => Some(Source::Bytes(bytes.into(), "the link's cells")),
            (None, name) => name.map(Source::Library),
        };
        let share = |text: &str| {
            let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
            share.ok_or("it is a number from 0 to 1")
        };
        Ok(Request {
            context: context.clone(),
            source,
            rule: self.get_with("rule", Rule::built_in)?,
            size: self.get("size")?,
            edges: self.get("edges")?,
            seed: self.get("soup")?,
            density: self.get_with("density", share)?,
            symmetry: self.get("symmetry")?,
            ..Request::default()
        })
    }

    /// The whole address, for the page at `site`.
    pub fn at(&self, site: &str) -> Result<String> {
        let fragment = self.to_string();
        match fragment.len() > Self::LONGEST {
            true => Err(too_large()),
            false => Ok(format!("{site}#{fragment}")),
        }
    }
}

/// The fragment, without its `#`.
impl Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in &self.0 {
            let escaped: String = form_urlencoded::byte_serialize(value.as_bytes()).collect();
            // A fragment may hold these, and rules, edges and views are full of them.
            let kept = [("+", "%20"), ("%2B", "+"), ("%2F", "/"), ("%2C", ",")];
            let escaped = kept
                .into_iter()
                .fold(escaped, |text, (from, to)| text.replace(from, to));
            write!(f, "{name}{}{escaped}&", if value.is_empty() { "" } else { "=" })?;
        }
        f.write_str(VERSION)
    }
}

/// From a whole address, or a fragment. A mail program may have put it in angle brackets, broken its lines
/// and written it as HTML.
impl FromStr for Link {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let fragment = text.split_once('#').map_or(text, |(_, fragment)| fragment);
        let fragment: String = fragment
            .trim_end()
            .trim_end_matches(['>', '.', ')'])
            .split_whitespace()
            .collect();
        if fragment.len() > Self::LONGEST {
            return Err(Error::input(format!(
                "a link has at most {} characters",
                Self::LONGEST
            )));
        }
        let fragment = fragment.replace("&amp;", "&");
        let (fields, last) = fragment.rsplit_once('&').unwrap_or(("", &fragment));
        if last != VERSION {
            return Err(Error::input(
                match last.strip_prefix("v=").map(str::parse::<u32>) {
                    Some(Ok(version @ 2..)) => {
                        format!("the link is of version {version}, which needs a later Dihedra")
                    }
                    _ => format!("the link is cut short or is not Dihedra's: it does not end in &{VERSION}"),
                },
            ));
        }
        let mut link = Self::default();
        for (name, value) in form_urlencoded::parse(fields.replace('+', "%2B").as_bytes()) {
            let known = NAMES.into_iter().find(|known| *known == name);
            let name = known.ok_or_else(|| {
                Error::input(format!(
                    "a link has no field `{:.40}`",
                    name.escape_debug().to_string()
                ))
            })?;
            if link.has(name) && name != "ring" {
                return Err(Error::input(format!("the link gives its {name} twice")));
            }
            if ["paused", "pages", "tiled"].contains(&name) && !value.is_empty() {
                return Err(Error::input(format!("the link's {name} takes no value")));
            }
            link.add(name, value);
        }
        Ok(link)
    }
}
