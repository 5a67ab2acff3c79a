//! Bounded grids.
//!
//! There are two ways to run one. A [`board`] is an array of bits that steps one generation at a time,
//! which is best for chaos and for small grids. [`leaps`] use HashLife, which is best for sparse or
//! regular patterns, and takes grids of any size. Both are exact, and a [`race`] picks the faster. Both
//! notice when the cells repeat, and then whole periods are skipped.

mod board;
mod leaps;
mod race;
mod seams;
#[cfg(test)]
mod tests;
mod tiles;
mod unroll;
mod window;

use std::time::Instant;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::{Machine, Step, Stepper};
use crate::tree::{self, Rooted};
use crate::{Control, Error, Grid, Result, Rule};
use board::Board;
use leaps::Leaps;
use race::Race;
use window::Window;

/// A board of this many words, with no open side, is so fast that it need not race.
const SMALL_BOARD: usize = 1 << 15;
/// A larger board is tried first only if it has at most this many words for each live cell.
const WORDS_FOR_A_CELL: usize = 32;

pub(super) fn stepper(_: &Machine, rule: &Rule, cells: Rooted) -> Result<Box<dyn Stepper>> {
    let grid = *rule.grid().ok_or_else(|| Error::Invalid(format!("{rule} has no bounded grid")))?;
    let way = Way::Leaps(Leaps::new(cells, rule, grid).into());
    Ok(Box::new(Bounded { grid, way, race: None, period: None }))
}

struct Bounded {
    grid: Grid,
    way: Way,
    /// It begins with the first step.
    race: Option<Race>,
    period: Option<BigUint>,
}

enum Way {
    Board(Box<Board>),
    Leaps(Box<Leaps>),
}

impl Stepper for Bounded {
    fn step(&mut self, step: &Step) -> Result<BigUint> {
        let (started, mut done) = (Instant::now(), BigUint::ZERO);
        loop {
            let remaining = &(step.remaining - &done);
            match self.stride(&Step { remaining, odd: step.odd ^ done.bit(0), ..*step }) {
                Ok(generations) => done += generations,
                Err(error) if done.is_zero() => return Err(error),
                // Keep what was done. The next step will meet the error again.
                Err(_) => return Ok(done),
            }
            if done == *step.remaining || started.elapsed() >= step.pace {
                return Ok(done);
            }
        }
    }

    fn cells(&mut self, machine: &Machine) -> Result<Rooted> {
        self.tree(machine, &Control::new())
    }
}

impl Bounded {
    /// Does a short piece of the work.
    fn stride(&mut self, step: &Step) -> Result<BigUint> {
        step.control.check()?;
        if let Some(period) = self.period.as_ref().filter(|&period| period <= step.remaining) {
            return Ok(step.remaining - step.remaining % period);
        }
        self.choose_way(step)?;
        let started = Instant::now();
        let generations = self.advance(step)?;
        self.race().record(&generations, started.elapsed());
        Ok(generations)
    }

    fn race(&mut self) -> &mut Race {
        self.race.get_or_insert_with(Race::new)
    }

    fn choose_way(&mut self, step: &Step) -> Result<()> {
        let (started, first) = (Instant::now(), self.race.is_none());
        let unrivalled =
            matches!(&self.way, Way::Board(board) if board.is_whole_grid_within(SMALL_BOARD));
        if first {
            let (nodes, cells) =
                (step.machine.store.nodes(), self.tree(step.machine, step.control)?);
            let population = tree::population(nodes, cells.tree().root, cells.tree().level)?;
            let worthwhile = (population * WORDS_FOR_A_CELL + SMALL_BOARD).to_usize();
            self.change_to_board(step, worthwhile.unwrap_or(usize::MAX));
        } else if unrivalled || !self.race().is_time_to_change() {
            return Ok(());
        } else {
            let changed = match self.way {
                Way::Board(_) => self.change_to_leaps(step).is_ok(),
                Way::Leaps(_) => self.change_to_board(step, usize::MAX),
            };
            if !changed {
                self.race().begin_round();
            }
        }
        self.race().allow_for(started.elapsed());
        Ok(())
    }

    fn advance(&mut self, step: &Step) -> Result<BigUint> {
        let deadline = self.race().trial_left().map(|left| Instant::now() + left);
        match &mut self.way {
            Way::Board(board) if board.is_outgrown() => {
                self.change_to_leaps(step)?;
                if !self.change_to_board(step, usize::MAX) {
                    self.race().begin_round();
                }
                Ok(BigUint::ZERO)
            }
            Way::Board(board) => {
                step.machine.note_engine("bitmap");
                let (law, most) = (step.machine.law(step.rule), step.remaining.to_u64());
                let generations =
                    board.advance(step.machine.backend, &law, most.unwrap_or(u64::MAX));
                self.period = self.period.take().or(board.period().map(BigUint::from));
                Ok(generations.into())
            }
            Way::Leaps(leaps) => {
                let outcome = leaps.advance(step, deadline);
                self.period = self.period.take().or(leaps.period.take());
                // A board may fit where HashLife's tables do not.
                if matches!(outcome, Err(Error::Memory { .. }))
                    && self.change_to_board(step, usize::MAX)
                {
                    self.race().begin_round();
                    return Ok(BigUint::ZERO);
                }
                outcome
            }
        }
    }

    fn tree(&self, machine: &Machine, control: &Control) -> Result<Rooted> {
        match &self.way {
            Way::Leaps(leaps) => Ok(leaps.cells.clone()),
            Way::Board(board) => {
                let mut editor = machine.store.editor();
                Ok(board.tree(&mut editor, control)?.rooted(&editor))
            }
        }
    }

    fn change_to_leaps(&mut self, step: &Step) -> Result<()> {
        let cells = self.tree(step.machine, step.control)?;
        self.way = Way::Leaps(Leaps::new(cells, step.rule, self.grid).into());
        Ok(())
    }

    /// Changes from leaps to a board, if one of `most_words` holds the pattern and memory allows.
    fn change_to_board(&mut self, step: &Step, most_words: usize) -> bool {
        let Way::Leaps(leaps) = &self.way else { return true };
        let (machine, cells) = (step.machine, leaps.cells.tree());
        let board = tree::bounds(machine.store.nodes(), cells)
            .and_then(|bounds| Window::around(&bounds, Some(&self.grid), machine.backend.words()))
            .filter(|window| window.words() <= most_words)
            .and_then(|window| {
                Board::new(&machine.store, cells, window, Some(&self.grid), step.odd)
            });
        board.map(|board| self.way = Way::Board(board.into())).is_some()
    }
}
