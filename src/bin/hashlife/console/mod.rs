//! Results go to stdout; notes, warnings and errors to stderr. Neither tears a progress bar.

pub mod bar_line;

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};

use crate::{failure, json, text};

static QUIET: AtomicBool = AtomicBool::new(false);
static REPORTED_ERRORS: AtomicBool = AtomicBool::new(false);

pub fn set_quiet(quiet: bool) {
    QUIET.store(quiet, Ordering::Relaxed);
}

pub fn is_quiet() -> bool {
    QUIET.load(Ordering::Relaxed)
}

/// Prints a result as it is, and flushes it.
pub fn print(result: impl Display) -> Result<()> {
    write(result.to_string().as_bytes()).context("cannot write to stdout")
}

fn write(bytes: &[u8]) -> io::Result<()> {
    bar_line::make_way_for_stdout(|| {
        let mut stdout = io::stdout().lock();
        stdout.write_all(bytes)?;
        stdout.flush()
    })
}

/// Stdout, clear of any progress bar, for text that is written in whole lines.
pub struct Lines;

impl Write for Lines {
    fn write(&mut self, lines: &[u8]) -> io::Result<usize> {
        write(lines).map(|()| lines.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn println(result: impl Display) -> Result<()> {
    print(format_args!("{result}\n"))
}

pub fn json(object: impl Into<json::Object>) -> Result<()> {
    println(object.into())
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
    say(format_args!("error: {}", failure::explain(error)));
}

pub fn has_reported_errors() -> bool {
    REPORTED_ERRORS.load(Ordering::Relaxed)
}

/// Writes lines to stderr. Messages quote files, so their control characters are escaped.
pub fn say(message: impl Display) {
    let lines: String = message.to_string().lines().map(|line| text::safe(line) + "\n").collect();
    // A failure here has nowhere to be reported.
    let _ = bar_line::make_way(|| io::stderr().write_all(lines.as_bytes()));
}
