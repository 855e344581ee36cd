//! Rules and edges from their text.

use std::collections::HashMap;
use std::path::Path;

use dihedra::{Context, Result};
use dihedra_core::grid::{Edges, Size, Space};
use dihedra_core::rule::{Rule, RuleTable};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::session::backend;
use crate::work::{Call, work};

/// A spelling or a name, a table's file, or such a file's whole text.
pub fn rule_of(text: &str, context: &Context) -> Result<Rule> {
    match text.starts_with('@').then(|| RuleTable::name_in(text)) {
        Some(Some(_)) => Rule::from_table(text, 1, context),
        _ => Rule::from_file(Path::new(text), context).unwrap_or_else(|| Rule::named(text, context)),
    }
}

pub fn rules_of(texts: &[PyBackedStr], context: &Context, call: &Call) -> Result<Vec<dihedra::Rule>> {
    // A name may have to be looked for in folders, and a table read, so each of those is done once.
    let mut named = HashMap::<&str, Rule>::new();
    let mut rules = Vec::with_capacity(texts.len());
    for (index, text) in texts.iter().enumerate() {
        call.go_on(None)?;
        let rule = match named.get(&**text) {
            Some(rule) => Ok(rule.clone()),
            None => rule_of(text, context),
        };
        let rule = rule.map_err(|error| match texts.len() {
            1 => error,
            _ => error.at(format_args!("rule {index}")),
        })?;
        if rule.as_table().is_some() || !text.contains('/') {
            named.insert(text, rule.clone());
        }
        rules.push(rule.into());
    }
    Ok(rules)
}

pub fn space_of(edges: &str, height: usize, width: usize) -> Result<Space> {
    Ok(Space::new(
        edges.parse::<Edges>()?,
        Size::new(width as u64, height as u64),
    ))
}

#[pyfunction]
pub fn is_ring(py: Python<'_>, rule: &str) -> PyResult<bool> {
    work(py, |_| Ok(rule_of(rule, backend().context())?.is_ring()))
}

#[pyfunction]
pub fn group_rule(py: Python<'_>, table: &str) -> PyResult<String> {
    work(py, |_| Ok(dihedra::Rule::of_group(table)?.to_string()))
}
