//! Every temporary file that exists, for an exit that runs no destructor.

use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub fn files() -> MutexGuard<'static, Vec<PathBuf>> {
    static FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes them all. No new one is made while the result is held.
pub fn discard() -> impl Sized {
    let mut files = files();
    for path in files.drain(..) {
        let _ = fs::remove_file(path);
    }
    files
}
