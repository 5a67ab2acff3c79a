//! Results go to stdout; notes, warnings and errors to stderr. Neither tears a progress bar.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value;

use crate::{exit, progress, text};

static QUIET: AtomicBool = AtomicBool::new(false);
static REPORTED_ERRORS: AtomicBool = AtomicBool::new(false);

pub fn set_quiet(quiet: bool) {
    QUIET.store(quiet, Ordering::Relaxed);
}

pub fn is_quiet() -> bool {
    QUIET.load(Ordering::Relaxed)
}

/// Prints a result as it is, and flushes it.
pub fn print(result: impl Display) -> io::Result<()> {
    let result = result.to_string();
    progress::make_way_for_stdout(|| {
        let mut stdout = io::stdout().lock();
        stdout.write_all(result.as_bytes())?;
        stdout.flush()
    })
}

pub fn println(result: impl Display) -> io::Result<()> {
    print(format_args!("{result}\n"))
}

pub fn json(value: &Value) -> io::Result<()> {
    print(text::json_line(value))
}

/// Says something that `--quiet` silences.
pub fn note(message: impl Display) {
    if !is_quiet() {
        say(format_args!("note: {message}"));
    }
}

/// Says that a result may not be what was meant. `--quiet` does not silence it.
pub fn warn(message: impl Display) {
    say(format_args!("warning: {message}"));
}

/// Reports an error. The command may carry on, but it will exit with a failure.
pub fn error(error: &anyhow::Error) {
    REPORTED_ERRORS.store(true, Ordering::Relaxed);
    say(format_args!("error: {}", explain(error)));
}

pub fn has_reported_errors() -> bool {
    REPORTED_ERRORS.load(Ordering::Relaxed)
}

/// An error with its causes, and the flag that would help.
pub fn explain(error: &anyhow::Error) -> String {
    let advice = if exit::is_out_of_memory(error) { "; give it more with --memory" } else { "" };
    format!("{error:#}{advice}")
}

/// Writes lines to stderr. Messages quote files, so their control characters are escaped.
pub fn say(message: impl Display) {
    let lines: String = message.to_string().lines().map(|line| text::safe(line) + "\n").collect();
    // A failure here has nowhere to be reported.
    let _ = progress::make_way(|| io::stderr().write_all(lines.as_bytes()));
}
