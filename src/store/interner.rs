//! One thread's means of finding and creating records.

use super::collect::Tables;
use super::table::Stock;
use super::{Id, Key, Nodes};
use crate::kernel::Leaf;

/// A number of new records of each kind.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Room {
    pub nodes: usize,
    pub leaves: usize,
}

#[derive(Default)]
pub(super) struct Stocks {
    pub nodes: Stock,
    pub leaves: Stock,
}

/// Interns without a lock, beside any number of others. It never grows or collects the tables:
/// its user calls [`stock_up`](Self::stock_up) at a safe point, and stops there if that fails.
pub(crate) struct Interner<'a> {
    pub(super) nodes: &'a Nodes,
    pub(super) tables: &'a Tables,
    pub(super) stocks: &'a mut Stocks,
    pub(super) shared: bool,
}

impl<'a> Interner<'a> {
    #[inline(always)]
    pub(crate) fn nodes(&self) -> &'a Nodes {
        self.nodes
    }

    /// Whether other threads are at work in the same tables.
    #[inline(always)]
    pub(crate) fn is_shared(&self) -> bool {
        self.shared
    }

    /// Makes sure that so many keys can be interned.
    #[inline]
    pub(crate) fn stock_up(&mut self, room: Room) -> bool {
        self.tables.nodes.stock_up(&mut self.stocks.nodes, room.nodes)
            && self.tables.leaves.stock_up(&mut self.stocks.leaves, room.leaves)
    }

    #[inline]
    pub(crate) fn node(&mut self, key: impl Into<Key>) -> Id {
        self.tables.nodes.intern(
            &self.nodes.nodes,
            &mut self.stocks.nodes,
            self.shared,
            &key.into(),
        )
    }

    #[inline]
    pub(crate) fn leaf(&mut self, leaf: &Leaf) -> Id {
        self.tables.leaves.intern(&self.nodes.leaves, &mut self.stocks.leaves, self.shared, leaf)
    }

    /// Sets the start of `ids` to the keys' ids.
    #[inline]
    pub(crate) fn all_nodes(&mut self, keys: &[Key], ids: &mut [Id]) {
        let stock = &mut self.stocks.nodes;
        self.tables.nodes.intern_all(&self.nodes.nodes, stock, self.shared, keys, ids);
    }

    /// Sets the start of `ids` to the leaves' ids.
    #[inline]
    pub(crate) fn all_leaves(&mut self, leaves: &[Leaf], ids: &mut [Id]) {
        let stock = &mut self.stocks.leaves;
        self.tables.leaves.intern_all(&self.nodes.leaves, stock, self.shared, leaves, ids);
    }
}
