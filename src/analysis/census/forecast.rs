//! The census on the plane: bodies that are found late tell when the pattern settled.

use num_bigint::BigUint;

use super::ash::Ash;
use super::bodies::{Body, Catalogue};
use super::history::History;
use super::{encounters, survey};
use crate::analysis::cells::{self, Cell};
use crate::analysis::orbit::Budget;
use crate::{Pattern, Point, Result};

/// The ash, if the latest stop can be shown within `budget` to have settled.
pub(super) fn settle(
    history: &History,
    catalogue: &mut Catalogue,
    mut budget: Budget,
) -> Result<Option<Ash>> {
    let (made_at, now) = history.latest();
    let origin = now.bounds().unwrap_or_default().corner();
    let cells = cells::list(now, &origin)?;
    let Some(bodies) = survey::explain(cells, catalogue, &mut budget, history.control)? else {
        return Ok(None);
    };
    let forecast = Forecast { bodies, origin, made_at: *made_at };
    let (settled, ash) = forecast.true_since(history, catalogue)?;
    let objects = catalogue.objects(&forecast.bodies, forecast.clock(settled), &forecast.origin)?;
    Ok(Some(Ash::new(ash, objects)))
}

/// Bodies that are proved to be the whole pattern from `made_at` on.
struct Forecast {
    bodies: Vec<Body>,
    origin: Point,
    made_at: u64,
}

impl Forecast {
    /// The bodies' own time, which starts when the forecast was made.
    fn clock(&self, time: u64) -> i128 {
        i128::from(time) - i128::from(self.made_at)
    }

    fn matches(&self, time: u64, pattern: &Pattern) -> Result<bool> {
        let time = self.clock(time);
        let population: usize = self.bodies.iter().map(|body| body.phase(time).len()).sum();
        if pattern.population()? != BigUint::from(population) {
            return Ok(false);
        }
        let mut predicted: Vec<Cell> =
            self.bodies.iter().flat_map(|body| body.cells(time)).collect();
        predicted.sort_unstable();
        Ok(predicted == cells::list(pattern, &self.origin)?)
    }

    /// The first generation from which the forecast is always true, and the pattern then.
    fn true_since(&self, history: &History, catalogue: &Catalogue) -> Result<(u64, Pattern)> {
        // A forecast can be true, then false for a moment, as when a passing glider draws a spark
        // from a block. That shows as a clash of its bodies, and the search begins again after the
        // clash.
        let mut earliest = 0;
        loop {
            let (time, pattern) =
                history.first_match(earliest, |time, pattern| self.matches(time, pattern))?;
            let past = self.clock(time)..=-1;
            let (physics, unlimited) = (catalogue.physics(), &mut Budget(u64::MAX));
            let clashes =
                encounters::clashes(&self.bodies, past, physics, unlimited, history.control)?;
            match clashes.into_iter().flatten().map(|clash| clash.time).max() {
                Some(clash) => earliest = (clash + i128::from(self.made_at)) as u64 + 1,
                None => return Ok((time, pattern)),
            }
        }
    }
}
