//! How the process ends.

use std::process;

use crate::failure::{is_cancelled, is_closed_pipe, is_usage};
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

/// Reports `outcome` and exits. No destructor runs: the system frees a universe faster.
pub fn finish(outcome: anyhow::Result<Status>) -> ! {
    let status = match outcome {
        Ok(status) => status,
        Err(error) if is_cancelled(&error) => process::exit(signals::exit_status().unwrap_or(1)),
        Err(error) if is_closed_pipe(&error) => Status::Done,
        Err(error) => {
            console::error(&error);
            process::exit(if is_usage(&error) { 2 } else { 1 })
        }
    };
    let status = if console::has_reported_errors() { Status::Failed } else { status };
    process::exit(signals::exit_status().unwrap_or(match status {
        Status::Done => 0,
        Status::Failed => 1,
        Status::No => 3,
    }))
}
