//! What all the runs in one universe share.

use std::ops::Sub;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{Engine, hashlife};
use crate::kernel::{Backend, Law};
use crate::rule::Table;
use crate::store::{Counters, Store, lock};
use crate::{Result, Rule};

/// Claims have room to name this many threads.
const MOST_THREADS: usize = 255;
/// What a thread takes for its stack, tasks and stocks.
const BYTES_FOR_A_THREAD: u64 = 1 << 20;

pub(crate) struct Machine {
    pub store: Store,
    pub backend: Backend,
    pub threads: usize,
    pub engine: Engine,
    pub tuning: Tuning,
    pub(super) hashlife: Mutex<hashlife::Memory>,
    latest_law: Mutex<Option<([Table; 2], Arc<Law>)>>,
    engines_used: Mutex<Vec<&'static str>>,
}

/// Thresholds that tests lower, so that small patterns take the paths of large ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// Rounds that a leap takes on one thread before it starts the others.
    pub solo_rounds: u64,
    /// The tasks that a job should lead to, for it to be given to another thread.
    pub tasks_for_an_offer: u32,
    /// The tiles that it takes to keep one more thread busy.
    pub tiles_for_a_thread: usize,
    /// How long `auto` runs an engine before it first thinks of another.
    pub first_review: Duration,
    /// Rounds between collections that are not needed.
    pub collect_every: Option<u64>,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            solo_rounds: 400,
            tasks_for_an_offer: 16,
            tiles_for_a_thread: 64,
            first_review: Duration::from_millis(12),
            collect_every: None,
        }
    }
}

/// Results that have been computed, and among them the partial ones and those of two layers that
/// passed each other.
#[derive(Clone, Copy, Default)]
pub(super) struct Work {
    pub computed: u64,
    pub partial: u64,
    pub passed: u64,
}

impl Sub for Work {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        Self {
            computed: self.computed - earlier.computed,
            partial: self.partial - earlier.partial,
            passed: self.passed - earlier.passed,
        }
    }
}

impl Machine {
    pub(crate) fn new(
        memory: u64,
        threads: usize,
        engine: Engine,
        backend: Backend,
        tuning: Tuning,
    ) -> Result<Self> {
        let affordable = usize::try_from(memory / 4 / BYTES_FOR_A_THREAD).unwrap_or(usize::MAX);
        Ok(Self {
            store: Store::new(memory)?,
            backend,
            threads: threads.min(affordable).clamp(1, MOST_THREADS),
            engine,
            tuning,
            hashlife: Mutex::default(),
            latest_law: Mutex::default(),
            engines_used: Mutex::default(),
        })
    }

    /// The rule for the kernels. It is the same `Arc` for as long as the rule stays the same.
    pub(crate) fn law(&self, rule: &Rule) -> Arc<Law> {
        let tables = [rule.table(false), rule.table(true)];
        let mut latest = lock(&self.latest_law);
        match &*latest {
            Some((known, law)) if *known == tables => Arc::clone(law),
            _ => Arc::clone(&latest.insert((tables, Arc::new(Law::new(rule)))).1),
        }
    }

    pub(super) fn work(&self) -> Work {
        let Counters { computed, partial, passed, .. } = &self.store.nodes().counters;
        let [computed, partial, passed] = [computed, partial, passed].map(|n| n.load(Relaxed));
        Work { computed, partial, passed }
    }

    /// Records, for the statistics, that an engine has run.
    pub(crate) fn note_engine(&self, name: &'static str) {
        let mut used = lock(&self.engines_used);
        if !used.contains(&name) {
            used.push(name);
        }
    }

    pub(crate) fn engines_used(&self) -> Vec<&'static str> {
        lock(&self.engines_used).clone()
    }
}
