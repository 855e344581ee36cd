//! Remembers the tables that are in use, because a large one takes seconds to read.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::{RuleTable, sections};
use crate::error::Result;
use crate::memory::MemoryLimit;

/// It keeps no table alive. Clones share what they remember.
#[derive(Clone, Debug, Default)]
pub struct TableStore(Arc<Mutex<Vec<Weak<RuleTable>>>>);

impl TableStore {
    /// The table with this text. Errors count its lines from `first_line`.
    pub fn table(&self, text: &str, first_line: i64, limit: MemoryLimit) -> Result<Arc<RuleTable>> {
        if text.len() > RuleTable::LONGEST {
            return Err(RuleTable::too_long());
        }
        let (text, skipped_lines) = sections::tidied(text);
        // The lock is held while parsing, so that threads which want the same table parse it once.
        let mut tables = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        tables.retain(|table| table.strong_count() > 0);
        if let Some(known) = (tables.iter().filter_map(Weak::upgrade)).find(|table| table.text == text) {
            return Ok(known);
        }
        let table = Arc::new(RuleTable::parse(text, first_line + skipped_lines, limit)?);
        tables.push(Arc::downgrade(&table));
        Ok(table)
    }
}
