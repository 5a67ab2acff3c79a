//! Cuts a HashLife or StreamLife run into chunks, so that it has places to stop.
//!
//! A quick run is one leap. Otherwise chunks double while they stay short, so a regular pattern keeps
//! its exponential speed. A leap that overruns is given up, at little cost, because its results stay.

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::hashlife::{Landing, Leap};
use super::{Machine, Step, Stepper};
use crate::tree::{self, Op, Rooted, Tree};
use crate::{Error, Result};

/// How long the whole run is tried in one leap.
const FIRST_TRY: Duration = Duration::from_millis(10);
/// Chunks begin no smaller than 2^this, since each walks the whole pattern.
const FIRST_EXPONENT: u64 = 6;

pub(super) struct Chunked {
    cells: Rooted,
    /// StreamLife's second layer.
    backward: Option<Rooted>,
    /// Chunks end where `done` is a multiple of 2^this, so that they line up with the full steps of
    /// any leap that was given up.
    exponent: Option<u64>,
    done: BigUint,
    /// The exponent of the last leap that arrived, and how long it took.
    arrived: u64,
    last: Duration,
}

impl Chunked {
    pub fn hashlife(cells: Rooted) -> Self {
        let (done, last) = Default::default();
        Self { cells, backward: None, exponent: None, done, arrived: 0, last }
    }

    pub fn streamlife(machine: &Machine, cells: Rooted) -> Self {
        Self { backward: Some(Rooted::empty(&machine.store)), ..Self::hashlife(cells) }
    }

    fn next_chunk(&self, remaining: &BigUint) -> BigUint {
        let Some(exponent) = self.exponent else { return remaining.clone() };
        let whole = BigUint::one() << exponent;
        let aligned = &whole - (&self.done & (&whole - 1u8));
        aligned.min(remaining.clone())
    }

    fn leap(&mut self, leap: Leap) -> Result<Landing<()>> {
        let mut editor = leap.machine.store.editor();
        let first = self.cells.tree();
        let landing = match &self.backward {
            None => leap.advance(&mut editor, first)?.and_then(|tree| Ok([tree, Tree::EMPTY]))?,
            Some(second) => leap.advance_layers(&mut editor, [first, second.tree()])?,
        };
        landing.and_then(|[first, second]| {
            self.cells = first.rooted(&editor);
            self.backward = self.backward.take().map(|_| second.rooted(&editor));
            Ok(())
        })
    }

    /// `overhead` is the share of the last chunk's work that a larger chunk would have saved.
    fn resize(&mut self, exponent: u64, pace: Duration, overhead: f64) {
        self.exponent = Some(if self.last < pace / 256 {
            exponent + 1 + exponent / 16
        } else if self.last < pace / 2 || overhead > 0.2 {
            exponent + 1
        } else if self.last > 2 * pace && overhead < 0.05 {
            exponent.saturating_sub(1)
        } else {
            exponent
        });
    }
}

impl Stepper for Chunked {
    fn step(&mut self, step: &Step) -> Result<BigUint> {
        let Step { machine, rule, remaining, odd, pace, control } = *step;
        machine.note_engine(if self.backward.is_some() { "streamlife" } else { "hashlife" });
        let generations = self.next_chunk(remaining);
        let size = generations.bits() - 1;
        control.report(|progress| progress.step.clone_from(&generations));

        let patience = match self.exponent {
            None => FIRST_TRY,
            Some(_) => (4 * pace).max(3 * self.last),
        };
        let (started, before) = (Instant::now(), machine.work());
        let deadline = (!generations.is_one()).then(|| started + patience);
        let expected = (2 * self.last).max(pace / 2).as_secs_f64();
        let landing = self.leap(Leap {
            machine,
            rule,
            generations: &generations,
            odd,
            control,
            deadline,
            expected,
        });

        match (landing, self.exponent) {
            (Ok(Landing::Arrived(())), exponent) => {
                self.done += &generations;
                (self.arrived, self.last) = (size, started.elapsed());
                if let Some(exponent) = exponent.filter(|&exponent| exponent <= size + 1) {
                    let work = machine.work() - before;
                    self.resize(exponent, pace, work.partial as f64 / work.computed.max(1) as f64);
                }
                return Ok(generations);
            }
            (Ok(Landing::Late { highest_level }), None) => {
                // Quiet parts of the pattern finish first, so start below what they have reached.
                let reached = u64::from(highest_level).saturating_sub(4);
                let whole = size <= FIRST_EXPONENT + 1;
                self.exponent =
                    Some(if whole { size + 1 } else { reached.clamp(FIRST_EXPONENT, size) });
                self.done.set_zero();
            }
            (Ok(Landing::Late { .. }), Some(_)) => {
                self.exponent = Some(self.arrived.midpoint(size).min(size - 1));
            }
            // The pattern may outgrow the cap part of the way, and a checkpoint should get that far.
            (Err(Error::Memory { .. }), _) if size > 0 => self.exponent = Some(size / 2),
            (Err(error), _) => return Err(error),
        }
        Ok(BigUint::ZERO)
    }

    fn cells(&mut self, machine: &Machine) -> Result<Rooted> {
        let Some(backward) = &self.backward else { return Ok(self.cells.clone()) };
        let mut editor = machine.store.editor();
        let merged = tree::combine(&mut editor, self.cells.tree(), backward.tree(), Op::Union)?;
        Ok(merged.rooted(&editor))
    }
}
