//! How the process ends.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::process;

use hashlife::Error;

use crate::{console, signals};

/// How a command that did not fail outright came out, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done,
    /// The answer is no.
    No,
    /// A part of the job failed, and has been reported.
    Failed,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

/// An error in the command line that the parser cannot see.
pub fn usage(message: impl Display) -> anyhow::Error {
    Usage(message.to_string()).into()
}

/// Whether `error` ends the whole command, and is no fault of one pattern or one output.
pub fn is_final(error: &anyhow::Error) -> bool {
    is_cancelled(error) || is_closed_pipe(error) || error.is::<Usage>()
}

pub fn is_cancelled(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| matches!(cause.downcast_ref(), Some(Error::Cancelled)))
}

pub fn is_out_of_memory(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| matches!(cause.downcast_ref(), Some(Error::Memory { .. })))
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let cause = match cause.downcast_ref() {
            Some(Error::Io(inner)) => Some(inner),
            _ => cause.downcast_ref::<io::Error>(),
        };
        cause.is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe)
    })
}

/// Reports `outcome` and exits. No destructor runs: the system frees a universe faster.
pub fn finish(outcome: anyhow::Result<Status>) -> ! {
    let status = match outcome {
        Ok(status) => status,
        Err(error) if is_cancelled(&error) => process::exit(signals::exit_status().unwrap_or(1)),
        Err(error) if is_closed_pipe(&error) => Status::Done,
        Err(error) => {
            console::error(&error);
            process::exit(if error.is::<Usage>() { 2 } else { 1 })
        }
    };
    let status = if console::has_reported_errors() { Status::Failed } else { status };
    process::exit(signals::exit_status().unwrap_or(match status {
        Status::Done => 0,
        Status::Failed => 1,
        Status::No => 3,
    }))
}
