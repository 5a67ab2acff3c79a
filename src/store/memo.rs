//! Side tables for walks over trees, counted against the memory cap.

use std::hash::Hash;
use std::sync::atomic::Ordering::Relaxed;

use ahash::AHashMap;

use super::{Id, Nodes, Reservation};
use crate::Result;

/// Entries that a map may have before it is counted.
const UNCOUNTED: usize = 1024;

/// The memory that a full map takes while it doubles.
fn bytes_to_grow<K, V>(map: &AHashMap<K, V>) -> u64 {
    (3 * (map.capacity() * 8 / 7) * (size_of::<(K, V)>() + 1)) as u64
}

/// A cache. When the cap has no room for it to grow, it forgets everything and goes on.
pub(crate) struct Memo<K, V> {
    map: AHashMap<K, V>,
    memory: Reservation,
}

impl<K: Hash + Eq, V: Copy> Memo<K, V> {
    pub(crate) fn new(nodes: &Nodes) -> Self {
        Self { map: AHashMap::new(), memory: nodes.budget.nothing() }
    }

    pub(crate) fn get(&self, key: &K) -> Option<V> {
        self.map.get(key).copied()
    }

    pub(crate) fn insert(&mut self, key: K, value: V) -> V {
        let full = self.map.len() >= self.map.capacity().max(UNCOUNTED);
        if full && self.memory.resize(bytes_to_grow(&self.map)).is_err() {
            self.map.clear();
        }
        self.map.insert(key, value);
        value
    }
}

/// A number below `u32::MAX` for each of some ids, in at most 5 bytes for each slot of the store.
pub(crate) struct NodeMap {
    /// Holds the entries while they are few, and those of slots that came later.
    sparse: AHashMap<Id, u32>,
    /// Each value plus one, for the nodes' slots and then the leaves'.
    dense: Vec<u32>,
    node_slots: usize,
    leaf_slots: usize,
    memory: Reservation,
}

impl NodeMap {
    pub(crate) fn new(nodes: &Nodes) -> Self {
        Self {
            sparse: AHashMap::new(),
            dense: Vec::new(),
            node_slots: nodes.nodes.extent.load(Relaxed),
            leaf_slots: nodes.leaves.extent.load(Relaxed),
            memory: nodes.budget.nothing(),
        }
    }

    #[inline]
    fn position(&self, id: Id) -> Option<usize> {
        let position = if id.is_leaf() {
            self.node_slots + id.leaf_slot() as usize
        } else {
            Some(id.0 as usize).filter(|&slot| slot < self.node_slots)?
        };
        (position < self.dense.len()).then_some(position)
    }

    #[inline]
    pub(crate) fn get(&self, id: Id) -> Option<u32> {
        match self.position(id) {
            Some(position) => self.dense[position].checked_sub(1),
            None => self.sparse.get(&id).copied(),
        }
    }

    #[inline]
    pub(crate) fn insert(&mut self, id: Id, value: u32) -> Result<()> {
        if self.sparse.len() >= self.sparse.capacity().max(UNCOUNTED) {
            self.grow()?;
        }
        match self.position(id) {
            Some(position) => self.dense[position] = value + 1,
            None => drop(self.sparse.insert(id, value)),
        }
        Ok(())
    }

    fn grow(&mut self) -> Result<()> {
        let slots = self.node_slots + self.leaf_slots;
        let (sparse, dense) = (bytes_to_grow(&self.sparse), 4 * slots as u64);
        if !self.dense.is_empty() || sparse < dense / 3 {
            return self.memory.resize(sparse + 4 * self.dense.len() as u64);
        }
        self.memory.resize(dense + sparse / 3)?;
        self.dense = vec![0; slots];
        for (id, value) in std::mem::take(&mut self.sparse) {
            self.insert(id, value)?;
        }
        self.memory.resize(self.memory.bytes() - sparse / 3)
    }
}
