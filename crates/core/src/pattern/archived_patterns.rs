//! Which of a zip archive's members are patterns, and which of them is meant.

use std::io::Cursor;

use super::archive::{Archive, Member};
use super::notice::Notice;
use super::sniff;
use super::text::Text;
use crate::error::{Error, Result};

const PATTERNS: [&str; 9] = ["rle", "mc", "lif", "life", "l", "cells", "mcl", "npy", "dihedra"];
const SCRIPTS: [&str; 3] = ["lua", "py", "pl"];
const OTHERS: [&str; 10] = [
    "rule", "table", "tree", "colors", "icons", "html", "htm", "md", "png", "zip",
];

/// A member with any other extension is known by this many of its first bytes. Only so many are looked into.
const START: u64 = 16 << 10;
const MOST_LOOKS: usize = 500;

/// The most names that a message lists.
const MOST_LISTED: usize = 100;

fn has_extension(member: &Member, extensions: &[&str]) -> bool {
    let name = member.file_name().to_lowercase();
    let parts = name.trim_end_matches(".gz").rsplit_once('.');
    parts.is_some_and(|(_, extension)| extensions.contains(&extension))
}

pub fn patterns(archive: &Archive) -> Vec<&Member> {
    let mut looks = 0..MOST_LOOKS;
    let is_pattern = |member: &&Member| {
        if has_extension(member, &PATTERNS) {
            return true;
        }
        let name = member.file_name().to_lowercase();
        if has_extension(member, &SCRIPTS) || has_extension(member, &OTHERS) || name.starts_with("readme") {
            return false;
        }
        // One that cannot be looked into may be a pattern, and opening it says what is wrong.
        let start = looks.next().and_then(|_| archive.start_of(member, START).ok());
        start.is_none_or(|start| name.ends_with(".gz") || sniff::holds_pattern(Text::new(Cursor::new(start))))
    };
    let patterns: Vec<_> = archive.members().iter().filter(is_pattern).collect();
    if !patterns.is_empty() {
        return patterns;
    }
    // Beside other patterns, a picture is only an illustration.
    archive
        .members()
        .iter()
        .filter(|member| has_extension(member, &["png"]))
        .collect()
}

fn listed(members: &[&Member]) -> String {
    let names = members
        .iter()
        .take(MOST_LISTED)
        .map(|member| format!("\n  {}", member.path));
    let more = members
        .len()
        .checked_sub(MOST_LISTED + 1)
        .map(|more| format!("\n  and {} more", more + 1));
    names.chain(more).collect()
}

fn first_script(archive: &Archive) -> Option<&Member> {
    archive
        .members()
        .iter()
        .find(|member| has_extension(member, &SCRIPTS))
}

/// Golly runs an archive's script when it opens the pattern, and the script may change the cells.
pub fn script_notice(archive: &Archive) -> Option<Notice> {
    first_script(archive)
        .map(|script| Notice::new(format!("the archive's script, {}, was not run", script.path)))
}

pub fn only_pattern(archive: &Archive) -> Result<&Member> {
    match (&patterns(archive)[..], first_script(archive)) {
        (&[only], _) => Ok(only),
        ([], Some(script)) => Err(Error::input(format!(
            "the zip archive holds no pattern, and its Golly script, {}, is not supported; run it in Golly, and \
             save the pattern that it builds",
            script.path
        ))),
        ([], None) if archive.members().is_empty() => Err(Error::input("the zip archive is empty")),
        ([], None) => {
            let members: Vec<_> = archive.members().iter().collect();
            Err(Error::input(format!(
                "the zip archive holds no pattern, only:{}",
                listed(&members)
            )))
        }
        (several, _) => Err(Error::input(format!(
            "the zip archive holds {} patterns; choose one by adding a `/` and its name to the archive's path:{}",
            several.len(),
            listed(several)
        ))),
    }
}

/// The member with this path, or else the only one with this file name.
pub fn named<'a>(archive: &'a Archive, path: &str) -> Result<&'a Member> {
    if let Some(member) = archive.members().iter().find(|member| member.path == path) {
        return Ok(member);
    }
    let alike: Vec<_> = archive
        .members()
        .iter()
        .filter(|member| member.file_name() == path)
        .collect();
    match alike[..] {
        [only] => Ok(only),
        [] => Err(Error::input(format!(
            "the zip archive has no such file; its patterns are:{}",
            listed(&patterns(archive))
        ))),
        _ => Err(Error::input(format!(
            "the zip archive has several files of that name:{}",
            listed(&alike)
        ))),
    }
}
