//! Reads a text whose pattern is an apgcode, alone on its line.

use super::apgcode::{decode, live_bits};
use super::fields::Fields;
use super::message::at_line;
use super::model::{Pattern, ReadOptions};
use super::prose::undecorated;
use super::text::Text;
use super::{limits, unused};
use crate::error::Result;
use crate::grid::Run;
use crate::rule::Rule;

pub fn read(mut text: Text, mut fields: Fields, options: &ReadOptions) -> Result<Pattern> {
    let rule = fields.file_rule(options)?;
    let at_its_line = at_line(text.line_number());
    let name = text.line()?.map_or("", |line| undecorated(line.text));
    if live_bits(name) * size_of::<Run>() as u64 > options.memory {
        return Err(limits::too_big("the apgcode's cells need", options.memory));
    }
    let cells = decode(rule.rule.as_ref().unwrap_or(&Rule::LIFE), name).map_err(at_its_line)?;
    // An apgcode has no position, whatever the comments above it say.
    fields.position = None;
    unused::pass_rest("", &mut text, &mut fields)?;
    Ok(fields.into_pattern(rule, cells))
}
