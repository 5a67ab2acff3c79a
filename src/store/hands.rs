//! The threads that reorganize the tables, which takes seconds once they hold gigabytes.

use std::ops::Range;
use std::thread;

use crate::{Control, Result};

/// Items between looks at the control.
pub(super) const STRIDE: usize = 1 << 14;

#[derive(Clone, Copy)]
pub(crate) struct Hands<'a> {
    pub threads: usize,
    pub control: Option<&'a Control>,
}

impl Hands<'_> {
    /// The caller's own thread, which nothing stops.
    pub(crate) const OWN: Self = Self { threads: 1, control: None };

    pub(super) fn check(self) -> Result<()> {
        self.control.map_or(Ok(()), Control::check)
    }

    /// Has `work` done for all of `0..count`, piece by piece, unless it is cancelled.
    pub(super) fn share(self, count: usize, work: impl Fn(Range<usize>) + Sync) -> Result<()> {
        let work = &|thread: usize| {
            let (start, end) = (count * thread / self.threads, count * (thread + 1) / self.threads);
            let pieces = (start..end).step_by(STRIDE).take_while(|_| self.check().is_ok());
            pieces.for_each(|from| work(from..end.min(from + STRIDE)));
        };
        thread::scope(|scope| {
            for other in 1..self.threads {
                if thread::Builder::new().spawn_scoped(scope, move || work(other)).is_err() {
                    work(other);
                }
            }
            work(0);
        });
        self.check()
    }
}
