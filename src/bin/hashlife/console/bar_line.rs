//! The line of the terminal that a progress bar takes.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle, TermLike};
use ratatui::crossterm::terminal::{Clear, ClearType};

use crate::terminal;

const STEPS: u64 = 1000;

/// Columns left free, so that the echo of Ctrl-C does not wrap and strand the bar a line above.
const SPARE_COLUMNS: u16 = 3;

/// Whether some bar has the right to draw.
static CLAIMED: AtomicBool = AtomicBool::new(false);

fn on_screen() -> MutexGuard<'static, Option<ProgressBar>> {
    static ON_SCREEN: Mutex<Option<ProgressBar>> = Mutex::new(None);
    ON_SCREEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes the right to [`paint`], unless another bar has it.
pub fn claim() -> bool {
    !CLAIMED.swap(true, Relaxed)
}

/// Takes the bar off the screen, and gives up the claim.
pub fn clear() {
    CLAIMED.store(false, Relaxed);
    if let Some(bar) = on_screen().take() {
        bar.finish_and_clear();
    }
}

/// Draws a bar that is `fraction` full, or else a spinner.
pub fn paint(fraction: Option<f64>, message: String) {
    let mut on_screen = on_screen();
    if !CLAIMED.load(Relaxed) {
        return;
    }
    let bar = on_screen.get_or_insert_with(|| {
        let template = match fraction {
            Some(_) => "{bar:12} {percent:>2}% {wide_msg}",
            None => "{spinner} {wide_msg}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        let target = ProgressDrawTarget::term_like_with_hz(Box::<Line>::default(), 20);
        ProgressBar::with_draw_target(Some(STEPS), target).with_style(style)
    });
    bar.set_message(message);
    bar.set_position((fraction.unwrap_or(0.0) * STEPS as f64) as u64);
    bar.tick();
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

/// One line of stderr, written in one piece. The cursor never has to leave it.
#[derive(Debug, Default)]
struct Line(Mutex<String>);

impl Line {
    fn unsent(&self) -> MutexGuard<'_, String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl TermLike for Line {
    fn width(&self) -> u16 {
        terminal::window().0.saturating_sub(SPARE_COLUMNS).max(1)
    }

    fn height(&self) -> u16 {
        1
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        self.unsent().push_str(text);
        Ok(())
    }

    fn clear_line(&self) -> io::Result<()> {
        self.write_str(&format!("\r{}", Clear(ClearType::CurrentLine)))
    }

    fn flush(&self) -> io::Result<()> {
        io::stderr().write_all(std::mem::take(&mut *self.unsent()).as_bytes())
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.write_str(text)
    }

    fn move_cursor_up(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_down(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_right(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_left(&self, _: usize) -> io::Result<()> {
        Ok(())
    }
}
