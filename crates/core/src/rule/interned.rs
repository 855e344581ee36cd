//! Keeps one copy of each of the rules' tables, so that a rule stays small and `Copy` however large they are.
//!
//! A table is never freed, because a `Copy` handle cannot count its users. So code that reads rules from strangers
//! runs inside [`with_table_limit`], or keeps them as a [`RuleName`](super::RuleName).

use std::cell::Cell;
use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::error::{Error, Result};

thread_local! {
    static LIMIT: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// While `work` runs on this thread, a rule is refused if it needs a new table and its kind of table already takes
/// `bytes`. Rules that have been seen before are always accepted.
pub fn with_table_limit<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    struct Restore(usize);
    impl Drop for Restore {
        fn drop(&mut self) {
            LIMIT.set(self.0);
        }
    }
    let _restore = Restore(LIMIT.replace(bytes));
    work()
}

/// A table that lasts as long as the program. Handles are compared and hashed by what the tables hold, so a
/// constant equals the same table parsed from text.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Interned<T: 'static>(&'static T);

impl<T> Interned<T> {
    pub const fn constant(table: &'static T) -> Self {
        Self(table)
    }

    pub fn get(self) -> &'static T {
        self.0
    }
}

// Deriving these two would require `T: Copy`.
impl<T> Clone for Interned<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Interned<T> {}

impl<T> Deref for Interned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

/// Whether this thread is reading rules from strangers.
pub(super) fn is_limited() -> bool {
    LIMIT.get() != usize::MAX
}

/// All the tables of one type.
pub(super) struct Interner<T: 'static> {
    tables: Mutex<BTreeSet<&'static T>>,
    bytes: AtomicUsize,
}

impl<T: Ord> Interner<T> {
    pub const fn new() -> Self {
        Self {
            tables: Mutex::new(BTreeSet::new()),
            bytes: AtomicUsize::new(0),
        }
    }

    /// Ignores any limit, so it is for tables of which there can only be few.
    pub fn intern(&self, table: T) -> Interned<T> {
        let mut tables = self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = tables.get(&table) {
            return Interned(known);
        }
        let kept = &*Box::leak(Box::new(table));
        tables.insert(kept);
        self.bytes.fetch_add(size_of::<T>(), Ordering::Relaxed);
        Interned(kept)
    }

    /// `heap_bytes` is what the table owns besides itself.
    pub fn intern_within_limit(&self, table: T, heap_bytes: usize) -> Result<Interned<T>> {
        let tables = self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = tables.get(&table) {
            return Ok(Interned(known));
        }
        drop(tables);
        if self.bytes.load(Ordering::Relaxed) >= LIMIT.get() {
            return Err(Error::input(
                "there is no room for another rule's table until the program is restarted",
            ));
        }
        self.bytes.fetch_add(heap_bytes, Ordering::Relaxed);
        Ok(self.intern(table))
    }
}
