//! Cancelling long calls, and watching them, from another thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use num_bigint::BigUint;

use crate::{Error, Result};

/// A handle that long calls watch and report to. Clones share one state.
///
/// ```
/// use hashlife::{Control, Error, Universe};
///
/// let blinker = Universe::new()?.from_cells([(0, 0), (1, 0), (2, 0)])?;
/// let control = Control::new();
/// control.clone().cancel();
/// assert!(matches!(blinker.advance(1, &control), Err(Error::Cancelled)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Control {
    cancelled: Arc<AtomicBool>,
    progress: Arc<Mutex<Option<Progress>>>,
}

/// How far a run has come.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The last generation that was completed.
    pub generation: BigUint,
    /// The generations in the step that is under way.
    pub step: BigUint,
    /// An estimate, from 0 to 1, of how much of that step is done.
    pub step_done: f64,
}

impl Control {
    /// A control that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every call that holds this control return [`Error::Cancelled`] soon. It is final.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Fails with [`Error::Cancelled`] once cancelled.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// What the latest run under this control reported, if one has begun.
    pub fn progress(&self) -> Option<Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn report(&self, update: impl FnOnce(&mut Progress)) {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        update(progress.get_or_insert_default());
    }
}
