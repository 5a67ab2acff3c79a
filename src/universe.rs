//! The place where patterns live.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::engine::Machine;
use crate::kernel::Backend;
use crate::store::Editor;
use crate::tree::{self, Tree};
use crate::{Control, Options, Pattern, Reservation, Result};

/// One store of nodes and memoized results, under one memory cap. Clones share it.
///
/// Patterns in one universe share their structure and what has been computed about it. Any thread
/// may read them at any time, but calls that make new cells take turns. So give each thread a
/// universe of its own to run many patterns at once.
#[derive(Clone)]
pub struct Universe(Arc<Machine>);

/// What a universe holds and has done.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Nodes and leaves in the store, garbage included.
    pub nodes: u64,
    /// Results that had to be computed.
    pub computed: u64,
    /// Results that were looked up and found.
    pub hits: u64,
    /// Garbage collections.
    pub collections: u64,
    /// Collections that had to drop results too. If it keeps rising, the cap is slowing the run.
    pub results_dropped: u64,
    /// Bytes that count against the cap.
    pub memory: u64,
    /// The most bytes that ever did.
    pub peak_memory: u64,
    /// The cap, in bytes.
    pub memory_cap: u64,
    /// The name of the instruction set in use.
    pub kernel: &'static str,
    /// The names of the algorithms that have run, in order of first use.
    pub engines: Vec<&'static str>,
}

impl Universe {
    /// A universe with the default [`Options`].
    pub fn new() -> Result<Self> {
        Self::with_options(Options::default())
    }

    /// A universe that starts small, and grows as far as the options allow.
    pub fn with_options(options: Options) -> Result<Self> {
        let memory = options.memory.unwrap_or_else(Options::default_memory);
        let threads = options.threads.unwrap_or_else(Options::default_threads);
        let backend = Backend::choose(options.kernel)?;
        Ok(Self(Arc::new(Machine::new(memory, threads, options.engine, backend, options.tuning)?)))
    }

    /// The Life pattern with no live cell.
    pub fn empty(&self) -> Pattern {
        Pattern::new(self.clone(), tree::Rooted::empty(&self.0.store))
    }

    /// The Life pattern whose live cells are these (x, y).
    pub fn from_cells(&self, cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Pattern> {
        // The iterator may itself use this universe, so it is drained before the lock is taken.
        let leaves = tree::Leaves::from_iter(cells);
        self.build(|editor| leaves.into_tree(editor))
    }

    /// A random Life pattern with its top-left corner at (0, 0), in which each cell is alive with a
    /// chance of `density`. A seed gives the same cells on every machine and in every release.
    pub fn soup(
        &self,
        width: u64,
        height: u64,
        density: f64,
        seed: u64,
        control: &Control,
    ) -> Result<Pattern> {
        self.build(|editor| tree::soup(editor, (width, height), density, seed, control))
    }

    /// The most threads that a run uses: those asked for, but no more than 255, or than one for
    /// each 4 MiB of the cap.
    pub fn threads(&self) -> usize {
        self.0.threads
    }

    /// Counts a buffer of your own against the memory cap, for as long as the reservation lives.
    pub fn reserve(&self, bytes: u64) -> Result<Reservation> {
        self.0.store.reserve(bytes)
    }

    /// The figures of this moment. It never waits for a run.
    pub fn stats(&self) -> Stats {
        let (machine, nodes) = (&self.0, self.0.store.nodes());
        let (memory, peak_memory, memory_cap) = nodes.memory();
        Stats {
            nodes: nodes.counters.records.load(Relaxed),
            computed: nodes.counters.computed.load(Relaxed),
            hits: nodes.counters.hits.load(Relaxed),
            collections: nodes.counters.collections.load(Relaxed),
            results_dropped: nodes.counters.results_dropped.load(Relaxed),
            memory,
            peak_memory,
            memory_cap,
            kernel: machine.backend.kernel().name(),
            engines: machine.engines_used(),
        }
    }

    pub(crate) fn machine(&self) -> &Machine {
        &self.0
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn editor(&self) -> Editor<'_> {
        self.0.store.editor()
    }

    /// A Life pattern of a tree that `editor` has made.
    pub(crate) fn adopt(&self, editor: &Editor, tree: Tree) -> Pattern {
        Pattern::new(self.clone(), tree.rooted(editor))
    }

    fn build(&self, build: impl FnOnce(&mut Editor) -> Result<Tree>) -> Result<Pattern> {
        let mut editor = self.editor();
        let tree = build(&mut editor)?;
        Ok(self.adopt(&editor, tree))
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Universe").field(&self.stats()).finish()
    }
}
