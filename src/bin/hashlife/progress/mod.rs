//! Progress bars. One is drawn at a time, only on a terminal, and only once the work is long.

mod pace;
mod thrashing;
mod ticker;

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use hashlife::{BigUint, Pattern};
use indicatif::{ProgressBar, ProgressStyle};

use self::pace::{Pace, Reading};
use self::ticker::Ticker;
use crate::context::Context;
use crate::{console, signals, text};

/// Work that ends sooner shows no bar.
const DELAY: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);
const BAR_STEPS: u64 = 1000;

/// Whether some [`Bar`] has the right to draw.
static CLAIMED: AtomicBool = AtomicBool::new(false);
static ON_SCREEN: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn on_screen() -> MutexGuard<'static, Option<ProgressBar>> {
    ON_SCREEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether bars are drawn at all.
pub fn is_shown() -> bool {
    static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stderr().is_terminal());
    !console::is_quiet() && *IS_TERMINAL
}

/// Takes the bar off the screen while `print` runs.
pub fn make_way<T>(print: impl FnOnce() -> T) -> T {
    match &*on_screen() {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// The same, for a write to stdout, which may lead elsewhere.
pub fn make_way_for_stdout<T>(print: impl FnOnce() -> T) -> T {
    static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
    if *IS_TERMINAL { make_way(print) } else { print() }
}

/// Takes the bar off the screen for good.
pub fn clear() {
    CLAIMED.store(false, Relaxed);
    if let Some(bar) = on_screen().take() {
        bar.finish_and_clear();
    }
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

    /// For a run from `start` under the context's control. It also notes a want of memory.
    pub fn generations(context: &Context, start: &Pattern, target: Option<&BigUint>) -> Self {
        let (control, universe) = (context.control().clone(), start.universe().clone());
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
        if is_shown() && !CLAIMED.swap(true, Relaxed) {
            let began = Instant::now();
            bar.painter = Ticker::start(REDRAW, move || {
                let reading = read(count.load(Relaxed));
                if began.elapsed() >= DELAY {
                    paint(reading);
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
            clear();
        }
    }
}

fn paint(reading: Reading) {
    // A signal must leave time to clear the line.
    signals::catch();
    let mut on_screen = on_screen();
    if !CLAIMED.load(Relaxed) {
        return;
    }
    let bar = on_screen.get_or_insert_with(|| {
        let template = match reading.fraction {
            Some(_) => "{bar:12} {percent:>2}% {wide_msg}",
            None => "{spinner} {wide_msg}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        ProgressBar::new(BAR_STEPS).with_style(style)
    });
    bar.set_message(reading.message);
    bar.set_position((reading.fraction.unwrap_or(0.0) * BAR_STEPS as f64) as u64);
    bar.tick();
}
