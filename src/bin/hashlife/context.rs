//! What every command works with.

/// The shared flags, made ready for use.
pub struct Context;
