//! Progress bars. One is drawn at a time, only on a terminal, and only once the work is long.

mod pace;
mod thrashing;
mod ticker;

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use hashlife::{BigUint, Control, Pattern};

use self::pace::{Pace, Reading};
use self::ticker::Ticker;
use crate::console::{self, bar_line};
use crate::{signals, terminal, text};

/// Work that ends sooner shows no bar.
const DELAY: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);

/// Whether bars are drawn at all.
pub fn is_shown() -> bool {
    static IS_TERMINAL: LazyLock<bool> =
        LazyLock::new(|| io::stderr().is_terminal() && terminal::takes_escapes());
    !console::is_quiet() && *IS_TERMINAL
}

/// A progress bar, which is cleared when dropped. One that is made inside another stays hidden.
pub struct Bar {
    count: Arc<AtomicU64>,
    painter: Option<Ticker>,
    _thrashing: Option<Ticker>,
}

impl Bar {
    /// For work whose length is unknown.
    pub fn waiting(activity: &str) -> Self {
        let (activity, began) = (text::safe(activity), Instant::now());
        Self::new(move |_| Reading {
            fraction: None,
            message: format!("{activity}, {} s", began.elapsed().as_secs()),
        })
    }

    /// For things that [`inc`](Self::inc) counts.
    pub fn counting(things: &str, total: Option<u64>) -> Self {
        let things = things.to_owned();
        let mut pace = Pace::new(BigUint::ZERO, total.map(BigUint::from));
        let of = total.map(|total| format!(" of {}", text::grouped(total))).unwrap_or_default();
        Self::new(move |count| {
            let label = format!("{}{of} {things}", text::grouped(count));
            pace.read(Instant::now(), &count.into(), label)
        })
    }

    /// For a run from `start` under `control`. It also notes a want of memory.
    pub fn generations(control: &Control, start: &Pattern, target: Option<&BigUint>) -> Self {
        let (control, universe) = (control.clone(), start.universe().clone());
        let mut pace = Pace::new(start.generation().clone(), target.cloned());
        let mut bar = Self::new(move |_| {
            let progress = control.progress().unwrap_or_default();
            let memory = text::bytes(universe.stats().memory);
            pace.read_run(Instant::now(), &progress, &memory)
        });
        bar._thrashing = thrashing::watch(start.universe());
        bar
    }

    pub fn inc(&self) {
        self.count.fetch_add(1, Relaxed);
    }

    fn new(mut read: impl FnMut(u64) -> Reading + Send + 'static) -> Self {
        let count = Arc::<AtomicU64>::default();
        let mut bar = Self { count: count.clone(), painter: None, _thrashing: None };
        if is_shown() && bar_line::claim() {
            let began = Instant::now();
            bar.painter = Ticker::start(REDRAW, move || {
                let reading = read(count.load(Relaxed));
                if began.elapsed() >= DELAY {
                    // A signal must leave time to clear the line.
                    signals::catch();
                    bar_line::paint(reading.fraction, reading.message);
                }
            });
        }
        bar
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some(painter) = self.painter.take() {
            drop(painter);
            bar_line::clear();
        }
    }
}
