//! Nodes, the tables that make each one unique, their results, roots and collection.
//!
//! Records live in two arenas, one of leaves and one of nodes, and never move. So anybody may read
//! a rooted tree through [`Nodes`] at any time. Creating records needs the [`Editor`], of which
//! there is one at a time; the engine shares its tables among threads as [`Interner`]s.

mod batch;
mod budget;
mod collect;
mod editor;
mod hands;
mod id;
mod index;
mod interner;
mod marks;
mod memo;
mod nodes;
mod pages;
mod roots;
mod table;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use batch::Batch;
pub use budget::Reservation;
pub(crate) use editor::Editor;
pub(crate) use hands::Hands;
pub(crate) use id::{Claim, Entry, Id, Key, Quad, Question};
pub(crate) use interner::{Interner, Room};
pub(crate) use memo::{Memo, NodeMap};
pub(crate) use nodes::{Counters, Nodes, Records};
pub(crate) use roots::Root;

use crate::Result;
use editor::Guarded;

/// Everything that one universe keeps.
pub(crate) struct Store {
    nodes: Nodes,
    tables: Mutex<Guarded>,
    roots: Arc<roots::Roots>,
}

impl Store {
    /// A store that never uses more than `cap` bytes.
    pub(crate) fn new(cap: u64) -> Result<Self> {
        let nodes = Nodes::new(cap)?;
        let tables = Mutex::new(Guarded::new(&nodes)?);
        Ok(Self { nodes, tables, roots: Arc::default() })
    }

    pub(crate) fn nodes(&self) -> &Nodes {
        &self.nodes
    }

    pub(crate) fn empty_root(&self) -> Root {
        self.roots.hold(Id::EMPTY)
    }

    /// Waits until no other editor exists.
    pub(crate) fn editor(&self) -> Editor<'_> {
        Editor::new(self, lock(&self.tables))
    }

    /// Like [`Nodes::reserve`], but gives up cached results if that is what it takes.
    pub(crate) fn reserve(&self, bytes: u64) -> Result<Reservation> {
        self.nodes.reserve(bytes).or_else(|full| {
            let Ok(tables) = self.tables.try_lock() else { return Err(full) };
            Editor::new(self, tables).shrink()?;
            self.nodes.reserve(bytes)
        })
    }
}

/// Locks a mutex whose data a panic elsewhere cannot have left half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
