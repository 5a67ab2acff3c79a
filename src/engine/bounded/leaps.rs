//! Runs a bounded grid with HashLife: unroll it, leap, and cut it back to the grid.

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::Zero;

use super::unroll::Unrolling;
use crate::engine::Step;
use crate::engine::hashlife::{Landing, Leap};
use crate::tree::{self, Rooted};
use crate::{Grid, Result, Rule};

pub(super) struct Leaps {
    pub cells: Rooted,
    unrolling: Unrolling,
    /// The generations to try next.
    stride: BigUint,
    latest_time: Duration,
    /// Brent's cycle detection: the cells at the latest count of leaps that was a power of two.
    /// Equal cells are equal trees, so a comparison costs nothing.
    saved: Rooted,
    since_saved: BigUint,
    count: u64,
    pub period: Option<BigUint>,
}

impl Leaps {
    pub fn new(cells: Rooted, rule: &Rule, grid: Grid) -> Self {
        Self {
            saved: cells.clone(),
            cells,
            unrolling: Unrolling::new(rule, grid),
            stride: 1u8.into(),
            latest_time: Duration::ZERO,
            since_saved: BigUint::ZERO,
            count: 0,
            period: None,
        }
    }

    /// Takes one leap and says how long it was. If the deadline passes, that is 0.
    pub fn advance(&mut self, step: &Step, deadline: Option<Instant>) -> Result<BigUint> {
        let Step { machine, rule, remaining, odd, pace, control } = *step;
        machine.note_engine("hashlife");
        let started = Instant::now();
        let mut editor = machine.store.editor();
        let Some(bounds) = tree::bounds(editor.nodes(), self.cells.tree()) else {
            return Ok(remaining.clone());
        };
        let generations = self.unrolling.longest_leap(&bounds, remaining.min(&self.stride).clone());
        let unrolled = self.unrolling.unroll(
            &mut editor,
            self.cells.tree(),
            &bounds,
            &generations,
            control,
        )?;
        let expected = pace.max(self.latest_time).as_secs_f64();
        let leap =
            Leap { machine, rule, generations: &generations, odd, control, deadline, expected };
        let Landing::Arrived(landed) = leap.advance(&mut editor, unrolled)? else {
            return Ok(BigUint::ZERO);
        };
        self.cells = self.unrolling.roll_up(&mut editor, landed)?.rooted(&editor);
        if generations != *remaining {
            self.choose_stride(&generations, started.elapsed(), pace);
        }
        self.look_for_period(&generations, rule);
        Ok(generations)
    }

    /// Leaps grow while they are short, or while they take little longer for being longer.
    fn choose_stride(&mut self, generations: &BigUint, time: Duration, pace: Duration) {
        let flat = time < self.latest_time.mul_f32(1.3);
        let doublings = u64::from(time < pace || flat)
            + 2 * u64::from(time < pace / 8 && generations.bits() > 16);
        self.stride = BigUint::from(1u8) << (generations.bits() - 1 + doublings);
        // Only a longer leap says anything about how the time grows.
        self.latest_time = if doublings > 0 { time } else { Duration::ZERO };
    }

    fn look_for_period(&mut self, generations: &BigUint, rule: &Rule) {
        self.since_saved += generations;
        self.count += 1;
        // Under a rule whose tables alternate, equal cells an odd time apart are not a cycle.
        if self.cells.tree() == self.saved.tree() && !(rule.alternates() && self.since_saved.bit(0))
        {
            self.period.get_or_insert_with(|| self.since_saved.clone());
        } else if self.count.is_power_of_two() {
            self.saved = self.cells.clone();
            self.since_saved.set_zero();
        }
    }
}
