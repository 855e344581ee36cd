//! What a caller lets Dihedra use of the machine. Nothing of this kind is kept for the whole process.

use std::path::PathBuf;

use crate::memory::MemoryLimit;
use crate::rule::TableStore;

/// The memory that may be used, and where rule tables are looked for. Clones share the tables that are in use.
///
/// The default has no limit but the machine's, and looks in the user's own folder of tables and in Golly's.
#[derive(Clone, Debug, Default)]
pub struct Context {
    pub(crate) memory: MemoryLimit,
    pub(crate) table_folders: Vec<PathBuf>,
    pub(crate) refuses_tables: bool,
    pub(crate) tables: TableStore,
}

impl Context {
    /// Limits the bytes that a file's cells, a grid or HashLife's nodes may take.
    pub fn with_memory(self, bytes: u64) -> Self {
        Self {
            memory: MemoryLimit(Some(bytes)),
            ..self
        }
    }

    /// Adds a folder in which rule tables are looked for, before the usual ones.
    pub fn with_table_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.table_folders.push(folder.into());
        self
    }

    /// Refuses every table that is not built in, and reads no file to find one. This suits text from strangers.
    pub fn without_tables(self) -> Self {
        Self {
            refuses_tables: true,
            ..self
        }
    }

    /// The limit that [`Self::with_memory`] has set, if any.
    pub fn memory(&self) -> MemoryLimit {
        self.memory
    }
}
