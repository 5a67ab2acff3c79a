//! How the process ends.

/// How a command that did not fail outright came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// All is well.
    Done,
    /// The answer is no.
    No,
    /// A part of the job failed, and has been reported.
    Failed,
}
