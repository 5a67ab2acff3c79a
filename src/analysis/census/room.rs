//! The memory for a census's lists of cells.

use crate::{Error, Pattern, Reservation, Result};

/// The most cells that a census lists.
pub(super) const MAX_CELLS: u64 = 10_000_000;

/// The lists take about this much memory for each cell.
const BYTES_PER_CELL: u64 = 128;

/// A part of the cap. It never shrinks, since the allocator keeps the small blocks of lists.
#[derive(Default)]
pub(super) struct Room {
    reservations: Vec<Reservation>,
    bytes: u64,
}

impl Room {
    /// Makes room to list `pattern`, if that many cells may be listed.
    pub fn make_for(&mut self, pattern: &Pattern) -> Result<()> {
        let (population, generation) = (pattern.population()?, pattern.generation());
        if population > MAX_CELLS.into() {
            return Err(Error::Limit(format!(
                "generation {generation} has {population} cells, \
                 and a census lists at most {MAX_CELLS}"
            )));
        }
        self.grow(pattern, needed(pattern)?)
    }

    /// Takes what `pattern` would need, within reason, before a run can spread over the whole cap.
    pub fn provide_for(&mut self, pattern: &Pattern) -> Result<()> {
        let most = (pattern.universe().stats().memory_cap / 3).min(MAX_CELLS * BYTES_PER_CELL);
        let _ = self.grow(pattern, needed(pattern)?.min(most));
        Ok(())
    }

    pub fn holds(&self, pattern: &Pattern) -> Result<bool> {
        Ok(needed(pattern)? <= self.bytes)
    }

    fn grow(&mut self, pattern: &Pattern, bytes: u64) -> Result<()> {
        if bytes > self.bytes {
            self.reservations.push(pattern.universe().reserve(bytes - self.bytes)?);
            self.bytes = bytes;
        }
        Ok(())
    }
}

fn needed(pattern: &Pattern) -> Result<u64> {
    Ok((pattern.population()? * BYTES_PER_CELL).try_into().unwrap_or(u64::MAX))
}
