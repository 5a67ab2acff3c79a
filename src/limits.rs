//! Limits that several modules share. `docs/limits.md` lists them all.

/// Decimal digits in a count or a coordinate that is read from text.
pub(crate) const MAX_DIGITS: usize = 10_000;

/// Levels in a tree. It leaves room for the largest count from the farthest position.
pub(crate) const MAX_LEVEL: u32 = 34_000;
