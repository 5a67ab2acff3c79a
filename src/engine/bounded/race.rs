//! Chooses between two ways of running by timing them.
//!
//! The champion runs for a round, and then the challenger for an eighth as long. Whichever made more
//! generations a second is the next champion. Rounds double, so changes of way cost ever less.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

const SHORTEST_ROUND: Duration = Duration::from_millis(100);
const LONGEST_ROUND: Duration = Duration::from_secs(1 << 24);
const TRIALS_IN_A_ROUND: u32 = 8;

pub(super) struct Race {
    round: Duration,
    spent: Duration,
    generations: f64,
    /// The champion's generations a second, while the challenger runs.
    to_beat: Option<f64>,
}

impl Race {
    pub fn new() -> Self {
        Self { round: SHORTEST_ROUND, spent: Duration::ZERO, generations: 0.0, to_beat: None }
    }

    pub fn record(&mut self, generations: &BigUint, time: Duration) {
        self.generations += generations.to_f64().unwrap_or(f64::INFINITY);
        self.spent += time;
    }

    /// Keeps rounds long beside the time that a change of way has taken.
    pub fn allow_for(&mut self, change: Duration) {
        self.round = self.round.max(change * 4 * TRIALS_IN_A_ROUND);
    }

    /// The time that the challenger has left, if it is running.
    pub fn trial_left(&self) -> Option<Duration> {
        self.to_beat.map(|_| (self.round / TRIALS_IN_A_ROUND).saturating_sub(self.spent))
    }

    /// Whether the other way should run now.
    pub fn is_time_to_change(&mut self) -> bool {
        if !self.trial_left().map_or(self.spent >= self.round, |left| left.is_zero()) {
            return false;
        }
        let speed = self.generations / self.spent.as_secs_f64();
        let Some(to_beat) = self.to_beat else {
            (self.spent, self.generations, self.to_beat) = (Duration::ZERO, 0.0, Some(speed));
            return true;
        };
        self.begin_round();
        speed < to_beat
    }

    /// Makes the way that runs next the champion.
    pub fn begin_round(&mut self) {
        *self = Self { round: self.round.saturating_mul(2).min(LONGEST_ROUND), ..Self::new() };
    }
}
