//! Counts every large allocation against the memory cap.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::{Error, Result};

#[derive(Debug)]
pub(super) struct Budget {
    pub cap: u64,
    pub used: AtomicU64,
    pub peak: AtomicU64,
}

impl Budget {
    pub fn new(cap: u64) -> Arc<Self> {
        Arc::new(Self { cap, used: AtomicU64::new(0), peak: AtomicU64::new(0) })
    }

    pub fn exceeded(&self) -> Error {
        Error::Memory { cap: self.cap }
    }

    pub fn nothing(self: &Arc<Self>) -> Reservation {
        Reservation { budget: Arc::clone(self), bytes: 0 }
    }
}

/// A part of a universe's memory cap, set aside until this is dropped.
#[derive(Debug)]
#[must_use = "the memory is given back when the reservation is dropped"]
pub struct Reservation {
    budget: Arc<Budget>,
    bytes: u64,
}

impl Reservation {
    /// Changes its size. If the cap has no room, it fails and keeps the old size.
    pub fn resize(&mut self, bytes: u64) -> Result<()> {
        let budget = &self.budget;
        let replaced = |used: u64| (used - self.bytes).checked_add(bytes);
        let fitting = |used: u64| replaced(used).filter(|&total| total <= budget.cap);
        let before =
            budget.used.fetch_update(Relaxed, Relaxed, fitting).map_err(|_| budget.exceeded())?;
        budget.peak.fetch_max(before - self.bytes + bytes, Relaxed);
        self.bytes = bytes;
        Ok(())
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.budget.used.fetch_sub(self.bytes, Relaxed);
    }
}
