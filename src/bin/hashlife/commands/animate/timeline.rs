//! The generations that an animation shows.

use anyhow::Result;
use hashlife::{BigUint, Control, Pattern};

pub struct Timeline {
    pub start: Pattern,
    pub step: BigUint,
    pub frames: u64,
}

impl Timeline {
    /// The pattern of each frame, computed as it is asked for.
    pub fn patterns(&self, control: &Control) -> impl Iterator<Item = Result<Pattern>> {
        let mut run = self.start.run(0u32);
        (0..self.frames).map(move |index| {
            control.check()?;
            if index > 0 {
                run.extend(self.step.clone());
            }
            while !run.is_done() {
                run.step(control)?;
            }
            Ok(run.pattern()?)
        })
    }
}
