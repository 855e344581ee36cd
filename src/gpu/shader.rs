//! Turns the files in `shaders/` into WGSL.
//!
//! naga adds a guard against endless running to every loop, and drivers then unroll it poorly. So kernels are
//! templates that are unrolled here, with a few directives:
//!
//! | line | does |
//! | --- | --- |
//! | `#include path` | pastes a file |
//! | `#declare file Name NAME` | pastes items that a file of [`layouts`] defines |
//! | `#if FLAG` .. `#else` .. `#end` | keeps one branch |
//! | `#for name in COUNT` .. `#end` | repeats for `$name` = 0, 1, .. |
//!
//! `$NAME` anywhere is replaced by its value.

use include_dir::{Dir, include_dir};

use super::layouts;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// A template and the values to fill it with. Together they identify a compiled kernel.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shader {
    file: &'static str,
    values: Vec<(&'static str, String)>,
}

type Values<'a> = Vec<(&'a str, String)>;

impl Shader {
    pub fn new(file: &'static str) -> Self {
        Self {
            file,
            values: Vec::new(),
        }
    }

    /// Sets a number, a flag or a piece of code.
    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.values.push((name, value.to_string()));
        self
    }

    /// Another template, with the same values.
    pub fn for_file(self, file: &'static str) -> Self {
        Self { file, ..self }
    }

    /// Whether `#if flag` would be taken.
    pub fn is(&self, flag: &str) -> bool {
        is_set(&self.values, flag)
    }

    pub fn file(&self) -> &'static str {
        self.file
    }

    /// The file and the flags that are `true`, which tell one file's kernels apart in errors and logs.
    pub fn label(&self) -> String {
        let flags = self.values.iter().filter(|(_, value)| value == "true");
        flags.fold(self.file.to_owned(), |label, (flag, _)| label + " " + flag)
    }

    /// Expands the template. Templates are part of the binary, so a mistake in one is a bug, and panics.
    pub fn source(&self) -> String {
        self.expanded(text_of(self.file))
    }

    /// Any template, with this shader's values.
    pub fn expanded(&self, template: &str) -> String {
        let mut source = String::new();
        expand(&lines_of(template), &mut self.values.clone(), &mut source);
        source
    }
}

fn text_of(path: &str) -> &'static str {
    let text = FILES.get_file(path).and_then(|file| file.contents_utf8());
    text.unwrap_or_else(|| panic!("no shader {path}"))
}

fn lines_of(text: &str) -> Vec<&str> {
    text.lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect()
}

fn value_of<'a>(values: &'a Values<'_>, name: &str) -> Option<&'a str> {
    values
        .iter()
        .rev()
        .find(|(known, _)| *known == name)
        .map(|(_, value)| value.as_str())
}

/// A flag is set if it has any value but `false`.
fn is_set(values: &Values<'_>, flag: &str) -> bool {
    value_of(values, flag).is_some_and(|value| value != "false")
}

fn substituted(line: &str, values: &Values<'_>) -> String {
    let mut parts = line.split('$');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (name, rest) = part.split_at(
            part.find(|c: char| !c.is_alphabetic() && c != '_')
                .unwrap_or(part.len()),
        );
        text += value_of(values, name).unwrap_or_else(|| panic!("no value for ${name}"));
        text += rest;
    }
    text
}

/// Removes a block, up to its `#end`, from the start of `lines`. Returns the lines before its `#else`, and
/// those after.
fn take_block<'a, 't>(lines: &mut &'a [&'t str]) -> (&'a [&'t str], &'a [&'t str]) {
    let mut depth = 0;
    let mut otherwise = None;
    for (index, line) in lines.iter().enumerate() {
        match line.split(' ').next() {
            Some("#if" | "#for") => depth += 1,
            Some("#else") if depth == 0 => otherwise = Some(index),
            Some("#end") if depth > 0 => depth -= 1,
            Some("#end") => {
                let block = &lines[..index];
                *lines = &lines[index + 1..];
                return otherwise.map_or((block, &[]), |at| (&block[..at], &block[at + 1..]));
            }
            _ => {}
        }
    }
    panic!("a shader's block has no #end")
}

fn expand<'t>(mut lines: &[&'t str], values: &mut Values<'t>, source: &mut String) {
    while let Some(&line) = lines.split_off_first() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["#include", path] => expand(&lines_of(text_of(&substituted(path, values))), values, source),
            ["#declare", file, ref names @ ..] => {
                let declared = |name: &&str| {
                    layouts::declaration(file, name).unwrap_or_else(|| panic!("no {name} in layouts::{file}"))
                };
                let template = names.iter().map(declared).collect::<Vec<_>>().join("\n");
                expand(&lines_of(&template), &mut values.clone(), source);
            }
            ["#if", flag] => {
                let (then, otherwise) = take_block(&mut lines);
                expand(
                    if is_set(values, flag) { then } else { otherwise },
                    values,
                    source,
                );
            }
            ["#for", name, "in", count] => {
                let (body, _) = take_block(&mut lines);
                let count: u32 = value_of(values, count)
                    .unwrap_or(count)
                    .parse()
                    .expect("a loop's count");
                for index in 0..count {
                    values.push((name, index.to_string()));
                    expand(body, values, source);
                    values.pop();
                }
            }
            _ => {
                *source += &substituted(line, values);
                source.push('\n');
            }
        }
    }
}
