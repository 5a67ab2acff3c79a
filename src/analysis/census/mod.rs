//! Running a pattern until it settles, and listing what is left.
//!
//! The pattern is run to generations that double. At each, [`survey`] tries to explain all its
//! cells as periodic bodies, and [`encounters`] proves that these never disturb one another. The
//! bodies then predict every generation, past ones too, and the pattern settled when that
//! prediction became true for good. Last, [`split`] cuts the bodies into objects.

mod ash;
mod bodies;
mod bounded;
mod boxes;
mod encounters;
mod sets;
mod split;
mod survey;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

pub use ash::{Ash, Object, Tally};
use bodies::{Body, Catalogue};

use super::cells::{self, Cell};
use super::orbit::Budget;
use crate::{Control, Error, Pattern, Point, Result};

/// The first survey is made after this many generations. The last is made this long after the
/// limit, when ships have drawn clear of what they passed.
const GRACE: u64 = 256;

/// The most cells that a census lists.
const MAX_CELLS: u64 = 10_000_000;

/// The most generations that a census runs.
const MAX_GENERATIONS: u64 = 1 << 58;

/// A survey's lists take about this much memory for each cell.
const BYTES_PER_CELL: u64 = 96;

/// How far [`census`] goes.
#[derive(Clone, Debug)]
pub struct CensusOptions {
    max_generations: u64,
    max_population: Option<u64>,
}

impl Default for CensusOptions {
    fn default() -> Self {
        Self { max_generations: 1_000_000, max_population: None }
    }
}

impl CensusOptions {
    /// The pattern must settle within this many generations. The default is a million, and the most
    /// is 2^58.
    #[must_use]
    pub fn max_generations(mut self, generations: u64) -> Self {
        self.max_generations = generations.min(MAX_GENERATIONS);
        self
    }

    /// Gives up on a pattern that grows past this. The default is 100,000 more than ten times its
    /// own cells.
    #[must_use]
    pub fn max_population(mut self, cells: u64) -> Self {
        self.max_population = Some(cells);
        self
    }
}

/// What [`census`] found.
#[derive(Clone, Debug)]
pub enum Fate {
    /// Nothing is left but still lifes, oscillators and ships that never meet.
    Settled(Ash),
    /// It was not found to settle.
    #[non_exhaustive]
    Unsettled {
        /// The pattern where the census gave up.
        pattern: Pattern,
        /// Whether it gave up because of the population, before the last generation.
        outgrown: bool,
    },
}

/// Runs `pattern` until nothing is left but objects that will never again affect one another.
///
/// Objects are split as finely as they can be while each part still runs the same alone. On a
/// bounded grid nothing escapes, so a pattern has settled when it repeats as a whole.
///
/// # Errors
/// If the ash has over ten million cells or is over 2^60 across; if the run is cancelled or does
/// not fit.
pub fn census(pattern: &Pattern, options: &CensusOptions, control: &Control) -> Result<Fate> {
    if let Some(grid) = pattern.rule().grid() {
        return bounded::census(pattern, grid, options.max_generations, control);
    }
    let max_population = match options.max_population {
        Some(cells) => cells.into(),
        None => pattern.population()? * 10u32 + 100_000u32,
    };
    let limit = options.max_generations;
    let mut catalogue = Catalogue::new(pattern)?;
    let mut history = History { stops: vec![(0, pattern.clone())], control };

    // Surveys are made on even generations, where a blinking background is dead.
    let even = |time: u64| time + u64::from(pattern.generation().bit(0) != (time % 2 == 1));
    let mut planned = GRACE;
    loop {
        let is_last = planned >= limit;
        let time = even(if is_last { limit + GRACE } else { planned });
        let now = history.extend_to(time)?;
        if now.population()? > max_population {
            return Ok(Fate::Unsettled {
                pattern: history.at(time.min(limit))?,
                outgrown: time < limit,
            });
        }

        let population = listable(&now)?;
        let _lists = pattern.universe().reserve(population * BYTES_PER_CELL)?;
        let origin = now.bounds().unwrap_or_default().corner();
        let mut budget = survey::budget(population, time, is_last);
        if let Some(bodies) =
            survey::explain(cells::list(&now, &origin)?, &mut catalogue, &mut budget, control)?
        {
            let forecast = Forecast { bodies, origin, made_at: time };
            let (settled, ash) = forecast.true_since(&history, &catalogue)?;
            if settled <= limit {
                let objects = catalogue.objects(
                    &forecast.bodies,
                    forecast.clock(settled),
                    &forecast.origin,
                )?;
                return Ok(Fate::Settled(Ash::new(ash, objects)));
            }
        }
        if is_last {
            return Ok(Fate::Unsettled { pattern: history.at(limit)?, outgrown: false });
        }
        planned *= 2;
    }
}

/// The population, if that many cells may be listed.
fn listable(pattern: &Pattern) -> Result<u64> {
    let population = pattern.population()?;
    population.to_u64().filter(|&cells| cells <= MAX_CELLS).ok_or_else(|| {
        let generation = pattern.generation();
        Error::Limit(format!(
            "generation {generation} has {population} cells, and a census lists at most {MAX_CELLS}"
        ))
    })
}

/// The generations at which the run stopped, counted from its start.
struct History<'a> {
    stops: Vec<(u64, Pattern)>,
    control: &'a Control,
}

impl History<'_> {
    fn at(&self, time: u64) -> Result<Pattern> {
        let (stop, pattern) =
            &self.stops[self.stops.partition_point(|(stop, _)| *stop <= time) - 1];
        pattern.advance(time - stop, self.control)
    }

    fn extend_to(&mut self, time: u64) -> Result<Pattern> {
        let pattern = self.at(time)?;
        self.stops.push((time, pattern.clone()));
        Ok(pattern)
    }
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
            let (time, pattern) = self.first_match(earliest, history)?;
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

    /// A generation that matches, and is `earliest` or follows one that does not match.
    fn first_match(&self, earliest: u64, history: &History) -> Result<(u64, Pattern)> {
        let mut right = (self.made_at, history.at(self.made_at)?);
        let stops = history.stops.iter().rev().skip(1).map(|(time, _)| *time);
        let mut wrong = None;
        for time in stops.take_while(|&time| time > earliest).chain([earliest]) {
            let pattern = history.at(time)?;
            if !self.matches(time, &pattern)? {
                wrong = Some((time, pattern));
                break;
            }
            right = (time, pattern);
        }
        let Some(mut wrong) = wrong else { return Ok(right) };
        while right.0 - wrong.0 > 1 {
            let jump = 1u64 << (right.0 - wrong.0 - 1).ilog2();
            let middle = (wrong.0 + jump, wrong.1.advance(jump, history.control)?);
            if self.matches(middle.0, &middle.1)? {
                right = middle;
            } else {
                wrong = middle;
            }
        }
        Ok(right)
    }
}
