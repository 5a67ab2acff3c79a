//! The engine that picks itself.
//!
//! HashLife is the default. It gives way to tiles where its memo hardly saves work, and to StreamLife
//! where most of its work is on passing streams. Every change is judged by the clock afterwards, and
//! is undone, and made less likely, if it did not pay. Reviews come at doubling intervals, so they
//! cost a fixed and small share of any run.

mod survey;

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::chunks::Chunked;
use super::tiles::Tiles;
use super::{Machine, Step, Stepper};
use crate::tree::Rooted;
use crate::{Error, Result};

/// Results computed for each occupied square and generation, above which tiles are faster.
const CHAOTIC_WORK: f64 = 0.6;
/// The time that it takes to turn one occupied square into tiles and back, with a margin.
const CONVERSION: Duration = Duration::from_micros(4);
/// What tiles take for one occupied square and generation, and the share of their whole time that
/// HashLife may spend on learning, up to a limit.
const SQUARE_GENERATION: Duration = Duration::from_nanos(40);
const LEARNING_SHARE: f64 = 0.1;
const LONGEST_LEARNING: Duration = Duration::from_secs(1);
/// The share of new nodes that must be passing streams for StreamLife to be tried.
const PASSING_SHARE: f64 = 0.45;
/// The share of its results in which layers pass each other, below which StreamLife is no use.
const FEW_PASSING: f64 = 0.003;
/// How much longer than its time so far HashLife must still need, for StreamLife to be tried. That
/// has to learn the pattern anew, and takes several times as long over it.
const WORTH_RELEARNING: f64 = 12.0;

#[derive(Clone, Copy, PartialEq)]
enum Way {
    HashLife,
    StreamLife,
    Tiles,
}

/// What has been done since the last review.
#[derive(Clone, Copy, Default)]
struct Stretch {
    time: Duration,
    generations: f64,
    computed: u64,
    passed: u64,
}

impl Stretch {
    fn seconds_a_generation(&self) -> f64 {
        self.time.as_secs_f64() / self.generations
    }
}

/// A way that was left, and that is taken up again if the new one is slower.
#[derive(Clone, Copy)]
struct Rival {
    way: Way,
    seconds_a_generation: f64,
    /// How long the new way has to get up to speed.
    grace: Duration,
}

pub(super) struct Auto {
    way: Way,
    stepper: Box<dyn Stepper>,
    /// Time on this way, and on the whole run.
    stint: Duration,
    total: Duration,
    stretch: Stretch,
    rival: Option<Rival>,
    /// It doubles with each change that did not pay, and multiplies what the next must promise.
    reluctance: f64,
}

impl Auto {
    pub fn new(machine: &Machine, cells: Rooted) -> Self {
        let chaotic = survey::looks_chaotic(machine.store.nodes(), cells.tree());
        let tiles = chaotic.then(|| tiles_for(machine, &cells, usize::MAX)).flatten();
        Self {
            way: if tiles.is_some() { Way::Tiles } else { Way::HashLife },
            stepper: tiles.unwrap_or_else(|| Box::new(Chunked::hashlife(cells))),
            stint: Duration::ZERO,
            total: Duration::ZERO,
            stretch: Stretch::default(),
            rival: None,
            reluctance: 1.0,
        }
    }

    fn interval(&self, machine: &Machine) -> Duration {
        let interval = (self.stint - self.stretch.time).max(machine.tuning.first_review);
        self.rival
            .map_or(interval, |rival| interval.min(rival.grace / 2))
            .min(Duration::from_secs(60))
    }

    fn spend(&mut self, time: Duration) {
        self.stint += time;
        self.total += time;
        self.stretch.time += time;
    }

    fn review(&mut self, step: &Step) -> Result<()> {
        let stretch = std::mem::take(&mut self.stretch);
        let speed = stretch.seconds_a_generation();
        let still_needs = speed * step.remaining.to_f64().unwrap_or(f64::INFINITY);
        if let Some(rival) = self.rival {
            if speed < rival.seconds_a_generation {
                self.rival = None;
            } else if self.stint >= rival.grace {
                self.rival = None;
                self.reluctance *= if self.way == Way::HashLife { 1.0 } else { 2.0 };
                self.change(step.machine, rival.way, usize::MAX)?;
            }
            return Ok(());
        }
        let (way, grace, most_squares) = match self.way {
            Way::HashLife if self.sees_streams(step, stretch, still_needs) => {
                (Way::StreamLife, self.stint.mul_f64(WORTH_RELEARNING), 0)
            }
            Way::HashLife => {
                let worthwhile = stretch.computed as f64 / stretch.generations / CHAOTIC_WORK;
                let most_squares = worthwhile.min(self.squares_affordable(step)) / self.reluctance;
                (Way::Tiles, self.stint, most_squares as usize)
            }
            // A trial would merge the layers, which takes long to undo. So it goes by the work alone.
            Way::StreamLife => {
                if (stretch.passed as f64) < FEW_PASSING * stretch.computed as f64 {
                    self.reluctance *= 2.0;
                    self.change(step.machine, Way::HashLife, 0)?;
                }
                return Ok(());
            }
            // Chaos dies down, and only HashLife can then go exponentially fast.
            Way::Tiles => {
                let due = self.stint.as_secs_f64() >= self.total.as_secs_f64() / 2.0;
                let trial = (still_needs / 64.0).min(self.stint.as_secs_f64() / 6.0);
                if !due || trial < step.machine.tuning.first_review.as_secs_f64() {
                    return Ok(());
                }
                (Way::HashLife, Duration::from_secs_f64(trial), 0)
            }
        };
        let rival = Rival { way: self.way, seconds_a_generation: speed, grace };
        if self.change(step.machine, way, most_squares)? {
            self.rival = Some(rival);
        }
        Ok(())
    }

    /// The most squares for which it is time to try tiles. Any machine looks chaotic while HashLife
    /// is learning it, so that first gets a share of the time that tiles would need.
    fn squares_affordable(&self, step: &Step) -> f64 {
        let convertible = self.stint.div_duration_f64(CONVERSION);
        if self.stint > LONGEST_LEARNING {
            return convertible;
        }
        let remaining = step.remaining.to_f64().unwrap_or(f64::INFINITY);
        convertible.min(self.stint.div_duration_f64(SQUARE_GENERATION) / LEARNING_SHARE / remaining)
    }

    fn sees_streams(&self, step: &Step, stretch: Stretch, still_needs: f64) -> bool {
        let Step { machine, rule, .. } = *step;
        let share = || {
            let recent = stretch.computed as usize;
            survey::share_of_passing_streams(&mut machine.store.editor(), machine.backend, recent)
        };
        let long = still_needs > WORTH_RELEARNING * self.reluctance * self.stint.as_secs_f64();
        rule.is_life()
            && long
            && self.stint > 2 * machine.tuning.first_review
            && share() > PASSING_SHARE
    }

    /// Says whether it could. Tiles are refused for more than `most_squares`, or for want of memory.
    fn change(&mut self, machine: &Machine, way: Way, most_squares: usize) -> Result<bool> {
        let cells = self.stepper.cells(machine)?;
        self.stepper = match way {
            Way::HashLife => Box::new(Chunked::hashlife(cells)),
            Way::StreamLife => Box::new(Chunked::streamlife(machine, cells)),
            Way::Tiles => match tiles_for(machine, &cells, most_squares) {
                Some(tiles) => tiles,
                None => return Ok(false),
            },
        };
        (self.way, self.stint, self.stretch) = (way, Duration::ZERO, Stretch::default());
        Ok(true)
    }
}

fn tiles_for(machine: &Machine, cells: &Rooted, most_squares: usize) -> Option<Box<dyn Stepper>> {
    let nodes = machine.store.nodes();
    let affordable =
        usize::try_from(nodes.memory().2 / Tiles::BYTES_FOR_A_SQUARE).unwrap_or(usize::MAX);
    let squares =
        survey::occupied_squares(nodes, cells.tree(), most_squares.min(affordable).min(1 << 24))?;
    Some(Box::new(Tiles::new(machine, cells.tree(), squares).ok()?))
}

impl Stepper for Auto {
    fn step(&mut self, step: &Step) -> Result<BigUint> {
        let machine = step.machine;
        let on_trial = self.rival.is_some_and(|rival| self.stint >= rival.grace);
        if self.stretch.time >= self.interval(machine)
            && (self.stretch.generations > 0.0 || on_trial)
        {
            self.review(step)?;
        }
        let pace = match (self.way, self.rival) {
            (Way::Tiles, _) => step.pace.min(self.interval(machine)),
            (Way::HashLife, Some(rival)) => step.pace.min(rival.grace / 4),
            _ => step.pace,
        };
        let (started, before) = (Instant::now(), machine.work());
        let generations = match self.stepper.step(&Step { pace, ..*step }) {
            // The others need more memory than HashLife does.
            Err(Error::Memory { .. }) if self.way != Way::HashLife => {
                self.change(machine, Way::HashLife, 0)?;
                (self.rival, self.reluctance) = (None, 16.0 * self.reluctance);
                BigUint::zero()
            }
            outcome => outcome?,
        };
        self.spend(started.elapsed());
        self.stretch.generations += generations.to_f64().unwrap_or(f64::MAX);
        let work = machine.work() - before;
        self.stretch.computed += work.computed;
        self.stretch.passed += work.passed;
        Ok(generations)
    }

    fn cells(&mut self, machine: &Machine) -> Result<Rooted> {
        // It counts, since a caller who looks at every generation may spend most of its time here.
        let started = Instant::now();
        let cells = self.stepper.cells(machine);
        self.spend(started.elapsed());
        cells
    }
}
