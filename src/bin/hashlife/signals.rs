//! Ctrl-C and SIGTERM.
//!
//! A job that has nothing to lose exits inside the handler, and needs no thread. Once there is
//! something to save or tidy, [`catch`] starts a watcher. That cancels the work, and ends the
//! process itself if the work does not return in time, as when it is blocked on a pipe.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, Once, OnceLock, PoisonError};
use std::time::Duration;
use std::{process, thread};

use hashlife::Control;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::console::{self, bar_line};
use crate::unfinished;

const POLL: Duration = Duration::from_millis(20);

/// How long cancelled work has to return.
const GRACE: Duration = Duration::from_millis(700);

struct State {
    control: Control,
    exit_at_once: Arc<AtomicBool>,
    /// Set by the handler to the exit status of its signal, and taken by the watcher.
    pending: Arc<AtomicUsize>,
}

static STATE: OnceLock<State> = OnceLock::new();
static EXIT_STATUS: OnceLock<i32> = OnceLock::new();
static SHIELDS: AtomicUsize = AtomicUsize::new(0);

/// Saves what it can, and returns what there is to say.
type Rescue = Box<dyn FnOnce() -> String + Send>;

fn rescue() -> MutexGuard<'static, Option<Rescue>> {
    static RESCUE: Mutex<Option<Rescue>> = Mutex::new(None);
    RESCUE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Sets what the watcher does if it has to end the process itself.
pub fn set_rescue(action: Option<Rescue>) {
    *rescue() = action;
}

const fn status_of(signal: i32) -> i32 {
    128 + signal
}

/// Installs the handlers. If the system refuses one, that signal keeps its default action.
pub fn install(control: &Control) {
    let state = STATE.get_or_init(|| State {
        control: control.clone(),
        exit_at_once: Arc::new(AtomicBool::new(true)),
        pending: Arc::default(),
    });
    for signal in [SIGINT, SIGTERM] {
        let status = status_of(signal);
        let _ = flag::register_conditional_shutdown(signal, status, state.exit_at_once.clone());
        let _ = flag::register_usize(signal, state.pending.clone(), status as usize);
    }
    // Passing `ulimit -f` is then a failed write, like a full disk.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

/// Treats SIGHUP like the others. It is not done for every command, since that would undo `nohup`.
pub fn include_hangup() {
    #[cfg(unix)]
    if let Some(state) = STATE.get() {
        let signal = signal_hook::consts::SIGHUP;
        let _ = flag::register_usize(signal, state.pending.clone(), status_of(signal) as usize);
    }
}

/// From now on a signal cancels the work before it ends the process.
pub fn catch() {
    static WATCHER: Once = Once::new();
    let Some(state) = STATE.get() else { return };
    WATCHER.call_once(|| {
        if thread::Builder::new().name("signals".into()).spawn(|| watch(state)).is_ok() {
            state.exit_at_once.store(false, SeqCst);
        }
    });
}

/// The exit status for the signal that cancelled the work, if one has.
pub fn exit_status() -> Option<i32> {
    EXIT_STATUS.get().copied()
}

fn watch(state: &State) {
    let take = || state.pending.swap(0, SeqCst) as i32;
    let status = loop {
        match take() {
            0 => thread::sleep(POLL),
            status => break status,
        }
    };
    let _ = EXIT_STATUS.set(status);
    state.control.cancel();
    thread::sleep(GRACE);
    // Wrappers and schedulers often pass one signal on twice. Only a later Ctrl-C insists.
    take();
    while SHIELDS.load(SeqCst) > 0 && take() != status_of(SIGINT) {
        thread::sleep(POLL);
    }
    let rescue = rescue().take().filter(|_| SHIELDS.load(SeqCst) == 0);
    let last_words = rescue.map(|rescue| rescue());
    let _no_new_files = unfinished::discard();
    // Stderr may be as blocked as the work is.
    let _ = thread::Builder::new().spawn(|| {
        bar_line::clear();
        last_words.map(console::say)
    });
    thread::sleep(2 * POLL);
    process::exit(status);
}

/// While one lives, the watcher waits for the work however long it takes.
pub struct Shield(());

impl Shield {
    pub fn raise() -> Self {
        SHIELDS.fetch_add(1, SeqCst);
        catch();
        Self(())
    }
}

impl Drop for Shield {
    fn drop(&mut self) {
        SHIELDS.fetch_sub(1, SeqCst);
    }
}
