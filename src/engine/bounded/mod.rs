//! Bounded grids.

use super::{Machine, Stepper};
use crate::tree::Rooted;
use crate::{Error, Result, Rule};

pub(super) fn stepper(_: &Machine, rule: &Rule, _: Rooted) -> Result<Box<dyn Stepper>> {
    Err(Error::Invalid(format!("no engine runs the bounded grid of {rule}")))
}
