//! The ways to advance a pattern, and the choice between them.

mod auto;
mod bounded;
mod chunks;
mod hashlife;
mod machine;
mod naive;
mod oracle;
#[cfg(test)]
mod tests;
mod tiles;
mod wait;

use std::time::Duration;

use num_bigint::BigUint;

pub(crate) use machine::{Machine, Tuning};

use crate::tree::Rooted;
use crate::{Control, Error, Result, Rule};

/// An algorithm. Every one gives the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever suits the pattern, judged as it runs.
    #[default]
    Auto,
    /// Memoizes the future of every square that it meets.
    HashLife,
    /// HashLife with opposing glider streams kept in two layers. For B3/S23 only.
    StreamLife,
    /// One cell and one generation at a time: slow, and plain enough to check the others by.
    Naive,
}

/// What one step of a run is asked to do.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    pub machine: &'a Machine,
    pub rule: &'a Rule,
    /// The generations to the target: more than 0.
    pub remaining: &'a BigUint,
    /// Whether the present generation is odd.
    pub odd: bool,
    /// About how long the step should take.
    pub pace: Duration,
    pub control: &'a Control,
}

/// A pattern under way, in the form that one engine likes. It takes the editor only within a call.
pub(crate) trait Stepper: Send {
    /// Advances by some of the remaining generations, and says how many. That may be none, if it
    /// has only learnt how to go on. After an error it stands where it stood.
    fn step(&mut self, step: &Step) -> Result<BigUint>;

    /// The present cells.
    fn cells(&mut self, machine: &Machine) -> Result<Rooted>;
}

/// Begins a run.
pub(crate) fn stepper(machine: &Machine, rule: &Rule, cells: Rooted) -> Result<Box<dyn Stepper>> {
    Ok(match machine.engine {
        Engine::Naive => Box::new(oracle::Naive::new(cells)),
        Engine::StreamLife if !rule.is_life() => {
            return Err(Error::Invalid(format!(
                "StreamLife runs only B3/S23 on the unbounded plane, not {rule}"
            )));
        }
        _ if rule.grid().is_some() => bounded::stepper(machine, rule, cells)?,
        Engine::Auto => Box::new(auto::Auto::new(machine, cells)),
        Engine::HashLife => Box::new(chunks::Chunked::hashlife(cells)),
        Engine::StreamLife => Box::new(chunks::Chunked::streamlife(machine, cells)),
    })
}
