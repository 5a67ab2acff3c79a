//! Speed and time left, for counts of any size.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use hashlife::{BigUint, Progress};
use num_traits::{CheckedSub, ToPrimitive, Zero};

use crate::text;

/// Work is counted in millionths, so that it moves inside a step.
const UNIT: u32 = 1_000_000;

/// HashLife's speed changes by orders of magnitude, so only the recent past predicts anything.
const WINDOW: Duration = Duration::from_secs(20);

/// What a bar shows.
pub struct Reading {
    pub fraction: Option<f64>,
    pub message: String,
}

pub struct Pace {
    start: BigUint,
    target: Option<BigUint>,
    samples: VecDeque<(Instant, BigUint)>,
}

impl Pace {
    pub fn new(start: BigUint, target: Option<BigUint>) -> Self {
        let (start, target) = (start * UNIT, target.map(|target| target * UNIT));
        Self { start, target, samples: VecDeque::new() }
    }

    /// The reading for `count` things done.
    pub fn read(&mut self, now: Instant, count: &BigUint, label: String) -> Reading {
        self.sample(now, count * UNIT, vec![label])
    }

    /// The reading for a run, which counts the finished part of its step.
    pub fn read_run(&mut self, now: Instant, progress: &Progress, memory: &str) -> Reading {
        let part = (progress.step_done.clamp(0.0, 1.0) * f64::from(UNIT)) as u32;
        let done = (&progress.generation * UNIT + &progress.step * part).max(self.start.clone());
        let label = format!("gen {}", text::within(9, &done / UNIT));
        let mut reading = self.sample(now, done, vec![label]);
        reading.message += &format!(" | {memory}");
        reading
    }

    fn sample(&mut self, now: Instant, done: BigUint, mut parts: Vec<String>) -> Reading {
        self.samples.push_back((now, done.clone()));
        while self.samples.front().is_some_and(|(time, _)| now - *time > WINDOW) {
            self.samples.pop_front();
        }
        let (then, before) = &self.samples[0];
        let speed = gap(before, &done) * 1000u32 / (now - *then).as_millis().max(1);
        if !speed.is_zero() {
            parts.push(match speed.to_u32().filter(|speed| *speed < 10 * UNIT) {
                Some(slow) => format!("{:.2}/s", f64::from(slow) / f64::from(UNIT)),
                None => format!("{}/s", text::within(6, &speed / UNIT)),
            });
            parts.extend(self.target.as_ref().map(|target| time_left(gap(&done, target) / speed)));
        }
        let fraction = self.target.as_ref().map(|target| {
            let whole = gap(&self.start, target).max(1u32.into());
            let millionths = (gap(&self.start, &done) * UNIT / whole).to_u32().unwrap_or(UNIT);
            f64::from(millionths.min(UNIT - 1)) / f64::from(UNIT)
        });
        Reading { fraction, message: parts.join(" | ") }
    }
}

fn gap(from: &BigUint, to: &BigUint) -> BigUint {
    to.checked_sub(from).unwrap_or_default()
}

fn time_left(seconds: BigUint) -> String {
    const HOUR: u64 = 3600;
    const DAY: u64 = 24 * HOUR;
    match seconds.to_u64().unwrap_or(u64::MAX) {
        seconds if seconds < 100 => format!("{} s left", seconds + 1),
        seconds if seconds < 2 * HOUR => format!("{} min left", seconds.div_ceil(60)),
        seconds if seconds < 2 * DAY => format!("{} h left", seconds.div_ceil(HOUR)),
        seconds if seconds < 730 * DAY => format!("{} days left", seconds.div_ceil(DAY)),
        _ => "years at this speed".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_moves_inside_one_step_of_any_size() {
        let step = BigUint::from(10u32).pow(1000);
        let mut pace = Pace::new(BigUint::ZERO, Some(step.clone()));
        let mut progress = Progress::default();
        progress.step = step;
        let began = Instant::now();
        assert_eq!(pace.read_run(began, &progress, "1 MiB").message, "gen 0 | 1 MiB");
        progress.step_done = 0.25;
        let reading = pace.read_run(began + Duration::from_secs(10), &progress, "2 MiB");
        assert_eq!(reading.message, "gen 2.500e999 | 2.500e998/s | 31 s left | 2 MiB");
        assert_eq!(reading.fraction, Some(0.25));
    }
}
