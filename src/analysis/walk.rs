//! Looking at a pattern again and again as it advances.

use num_bigint::BigUint;

use crate::{Control, Pattern, Result, Run};

/// One run with many stops. A new run for each would have to learn the pattern again.
pub(super) struct Walk<'a> {
    run: Run,
    control: &'a Control,
}

impl<'a> Walk<'a> {
    pub fn new(start: &Pattern, control: &'a Control) -> Self {
        Self { run: start.run(0u32), control }
    }

    /// The pattern `generations` after the last stop.
    pub fn on(&mut self, generations: impl Into<BigUint>) -> Result<Pattern> {
        self.run.extend(generations);
        while !self.run.is_done() {
            self.run.step(self.control)?;
        }
        self.run.pattern()
    }
}
