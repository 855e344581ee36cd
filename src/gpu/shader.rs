//! Turns the files in `shaders/` into WGSL.
//!
//! naga adds a guard against endless running to every loop, and drivers then unroll it poorly. So kernels are
//! templates that are unrolled here, with a few directives:
//!
//! | line | does |
//! | --- | --- |
//! | `#include path` | pastes a file |
//! | `#if FLAG` .. `#else` .. `#end` | keeps one branch |
//! | `#for name in COUNT` .. `#end` | repeats for `$name` = 0, 1, .. |
//!
//! `$NAME` anywhere is replaced by its value.

macro_rules! embedded {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../../shaders/", $path)))),*]
    };
}

const FILES: &[(&str, &str)] = embedded![
    "board/fill.wgsl",
    "board/job.wgsl",
    "board/lattice.wgsl",
    "board/mark_all.wgsl",
    "board/mark_edits.wgsl",
    "board/marks.wgsl",
    "board/sample.wgsl",
    "board/survey.wgsl",
    "board/transfer.wgsl",
    "common/count_pass.wgsl",
    "common/count_state.wgsl",
    "common/hues.wgsl",
    "common/interleave.wgsl",
    "common/read.wgsl",
    "common/soup.wgsl",
    "common/tile.wgsl",
    "common/write.wgsl",
    "pattern_batch/step.wgsl",
    "pattern_batch/tiles.wgsl",
    "pattern_batch/transfer.wgsl",
    "pattern_batch/window.wgsl",
    "plan/gather.wgsl",
    "plan/launch.wgsl",
    "plan/list.wgsl",
    "plan/plan.wgsl",
    "plan/reach.wgsl",
    "plan/spread.wgsl",
    "plan/stages.wgsl",
    "plane/claim.wgsl",
    "plane/find.wgsl",
    "plane/rebuild.wgsl",
    "plane/table.wgsl",
    "render/cells.wgsl",
    "render/contrast.wgsl",
    "render/count.wgsl",
    "render/density.wgsl",
    "render/frame.wgsl",
    "render/look.wgsl",
    "render/past.wgsl",
    "render/picture.wgsl",
    "render/range.wgsl",
    "render/slots.wgsl",
    "render/visible.wgsl",
    "soup_batch/choose.wgsl",
    "soup_batch/history.wgsl",
    "soup_batch/input.wgsl",
    "soup_batch/jobs.wgsl",
    "soup_batch/judge.wgsl",
    "soup_batch/listing.wgsl",
    "soup_batch/look_up.wgsl",
    "soup_batch/near_groups.wgsl",
    "soup_batch/output.wgsl",
    "soup_batch/plan.wgsl",
    "soup_batch/settled.wgsl",
    "soup_batch/shapes.wgsl",
    "soup_batch/ships.wgsl",
    "soup_batch/state.wgsl",
    "soup_batch/step.wgsl",
    "soup_batch/steps.wgsl",
    "soup_batch/tidy.wgsl",
    "step/block.wgsl",
    "step/exchange.wgsl",
    "step/families/ageing.wgsl",
    "step/families/cayley.wgsl",
    "step/families/conway.wgsl",
    "step/families/d3.wgsl",
    "step/families/group.wgsl",
    "step/families/life_like.wgsl",
    "step/families/marked.wgsl",
    "step/families/sums.wgsl",
    "step/families/table.wgsl",
    "step/families/table_masks.wgsl",
    "step/families/totalistic.wgsl",
    "step/families/whole_cells.wgsl",
    "step/family.wgsl",
    "step/naive.wgsl",
    "step/naive_fill.wgsl",
    "step/read_tile.wgsl",
    "step/ring/count.wgsl",
    "step/ring/fill.wgsl",
    "step/ring/keep.wgsl",
    "step/ring/layout.wgsl",
    "step/ring/long.wgsl",
    "step/ring/page.wgsl",
    "step/ring/parities.wgsl",
    "step/ring/rules.wgsl",
    "step/ring/sample.wgsl",
    "step/ring/scan.wgsl",
    "step/ring/short.wgsl",
    "step/row.wgsl",
    "step/rule_data.wgsl",
    "step/seams/cells.wgsl",
    "step/seams/layout.wgsl",
    "step/seams/merge.wgsl",
    "step/seams/patches.wgsl",
    "step/seams/words.wgsl",
    "step/strip.wgsl",
    "step/tally.wgsl",
    "step/wide/counts.wgsl",
    "step/wide/rows.wgsl",
    "step/wide/step.wgsl",
    "wall/step.wgsl",
];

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
        let mut source = String::new();
        expand(&lines_of(self.file), &mut self.values.clone(), &mut source);
        source
    }
}

fn lines_of(path: &str) -> Vec<&'static str> {
    let (_, text) = FILES
        .iter()
        .find(|(name, _)| *name == path)
        .unwrap_or_else(|| panic!("no shader {path}"));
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
fn take_block<'a>(lines: &mut &'a [&'static str]) -> (&'a [&'static str], &'a [&'static str]) {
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

fn expand(mut lines: &[&'static str], values: &mut Values<'static>, source: &mut String) {
    while let Some(&line) = lines.split_off_first() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["#include", path] => expand(&lines_of(&substituted(path, values)), values, source),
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
