//! The library's one error type.

use std::io;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation failed. The universe and its patterns stay usable after any of these.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The [`Control`](crate::Control) was cancelled.
    #[error("cancelled")]
    Cancelled,

    /// What must stay in memory does not fit in the universe's cap.
    #[error("the pattern does not fit in the memory cap of {} MiB", cap >> 20)]
    #[non_exhaustive]
    Memory {
        /// The cap, in bytes.
        cap: u64,
    },

    /// The job is past one of the stated limits.
    #[error("{0}")]
    Limit(String),

    /// A file is not a pattern, or is a broken one.
    #[error("{}{cause}", place(*line, *column))]
    #[non_exhaustive]
    Parse {
        /// The line, counted from 1, where there is one.
        line: Option<u64>,
        /// The column, counted from 1, where there is one.
        column: Option<u64>,
        /// What is wrong.
        cause: String,
    },

    /// A rule is mistyped, or belongs to a family that this crate does not run.
    #[error("rule {text:?}: {cause}")]
    #[non_exhaustive]
    Rule {
        /// The rule as it was written.
        text: String,
        /// What is wrong.
        cause: String,
    },

    /// An argument makes no sense, alone or together with the others.
    #[error("{0}")]
    Invalid(String),

    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

fn place(line: Option<u64>, column: Option<u64>) -> String {
    match (line, column) {
        (Some(line), Some(column)) => format!("line {line}, column {column}: "),
        (Some(line), None) => format!("line {line}: "),
        (None, _) => String::new(),
    }
}
