//! Cuts a HashLife run into chunks, so that it has places to stop.

use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::hashlife::{Landing, Leap};
use super::{Machine, Step, Stepper};
use crate::Result;
use crate::tree::Rooted;

pub(super) struct Chunked {
    cells: Rooted,
    /// The next chunk is 2^this generations. At first the whole run is tried.
    exponent: Option<u64>,
    last: Duration,
}

impl Chunked {
    pub fn new(cells: Rooted) -> Self {
        Self { cells, exponent: None, last: Duration::ZERO }
    }
}

impl Stepper for Chunked {
    fn step(&mut self, step: &Step) -> Result<BigUint> {
        let Step { machine, rule, remaining, odd, pace, control } = *step;
        machine.note_engine("hashlife");
        let generations = match self.exponent {
            Some(exponent) if remaining.bits() > exponent + 1 => BigUint::from(1u8) << exponent,
            _ => remaining.clone(),
        };
        control.report(|progress| progress.step.clone_from(&generations));
        let mut editor = machine.store.editor();
        let started = Instant::now();
        let deadline = self.exponent.is_none().then(|| started + pace / 2);
        let expected = self.last.max(pace / 2).as_secs_f64();
        let leap =
            Leap { machine, rule, generations: &generations, odd, control, deadline, expected };
        match leap.from(&mut editor, self.cells.tree())? {
            Landing::Arrived(tree) => {
                self.cells = tree.rooted(&editor);
                let took = started.elapsed();
                if let Some(exponent) = &mut self.exponent {
                    *exponent += u64::from(took < pace) + 2 * u64::from(took < pace / 32);
                }
                self.last = took;
                Ok(generations)
            }
            Landing::Late { highest_level } => {
                self.exponent = Some(u64::from(highest_level.max(8)) - 2);
                Ok(BigUint::default())
            }
        }
    }

    fn cells(&mut self, _: &Machine) -> Result<Rooted> {
        Ok(self.cells.clone())
    }
}
