//! Axes for numbers of any size: where a value falls, and which values get a label.

use hashlife::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use crate::text;

/// An axis between two values, which lie at 0 and 1 along it.
pub struct Axis {
    low: BigUint,
    high: BigUint,
    logarithmic: bool,
}

/// A label, and how far along its axis it stands.
#[derive(Debug, PartialEq)]
pub struct Tick {
    pub at: f64,
    pub label: String,
}

impl Axis {
    /// From `low` to `high` exactly. It is linear anyway if that is too short a way to hold two
    /// powers of ten.
    pub fn between(low: &BigUint, high: &BigUint, logarithmic: bool) -> Self {
        let logarithmic = logarithmic && !low.is_zero() && low * 100u32 <= *high;
        Self { low: low.clone(), high: high.clone().max(low + 1u32), logarithmic }
    }

    /// An axis with round ends that holds `values` in at most `intervals` steps. A linear one
    /// starts at 0.
    pub fn holding<'a>(
        values: impl Iterator<Item = &'a BigUint> + Clone,
        logarithmic: bool,
        intervals: u32,
    ) -> Self {
        let one = BigUint::one();
        let positive = values.filter(|value| !value.is_zero());
        let (least, most) =
            (positive.clone().min().unwrap_or(&one), positive.max().unwrap_or(&one));
        if logarithmic && least * 10u32 <= *most {
            let (low, high) = (digits(least) - 1, digits(&(most - 1u32)));
            let step = decade_step(high - low, intervals);
            let ends = [low / step * step, high.next_multiple_of(step)];
            let [low, high] = ends.map(power_of_ten);
            return Self { low, high, logarithmic };
        }
        Self::between(&BigUint::ZERO, &most.next_multiple_of(&round_step(most, intervals)), false)
    }

    /// How far along `value` is. A logarithmic axis has no place for 0, so that goes at its foot.
    pub fn place(&self, value: &BigUint) -> f64 {
        let value = value.clamp(&self.low, &self.high);
        if self.logarithmic {
            return (log2(value) - log2(&self.low)) / (log2(&self.high) - log2(&self.low));
        }
        let parts = ((value - &self.low) << 32u32) / (&self.high - &self.low);
        parts.to_f64().unwrap_or_default() / 2f64.powi(32)
    }

    /// What has been taken from every label: the low end, if the labels would differ only in late
    /// digits.
    pub fn offset(&self) -> Option<&BigUint> {
        (digits(&self.low) > 7 && (&self.high - &self.low) * 100u32 < self.low).then_some(&self.low)
    }

    /// Round values, at most `intervals` steps apart from first to last.
    pub fn ticks(&self, intervals: u32) -> Vec<Tick> {
        let offset = self.offset().cloned().unwrap_or_default();
        let values: Vec<BigUint> = if self.logarithmic {
            let (low, high) = (digits(&self.low) - 1, digits(&self.high) - 1);
            let step = decade_step(high - low, intervals);
            (low.next_multiple_of(step)..=high).step_by(step as usize).map(power_of_ten).collect()
        } else {
            let step = round_step(&(&self.high - &self.low), intervals);
            let first = (&self.low - &offset).next_multiple_of(&step);
            (0..=intervals).map(|index| &offset + &first + &step * index).collect()
        };
        let shown = values.iter().filter(|&value| (&self.low..=&self.high).contains(&value));
        shown
            .map(|value| Tick { at: self.place(value), label: label(&(value - &offset)) })
            .collect()
    }
}

/// The logarithm of a number that `f64` may not hold.
fn log2(number: &BigUint) -> f64 {
    let dropped = number.bits().saturating_sub(64);
    (number >> dropped).to_f64().unwrap_or_default().log2() + dropped as f64
}

fn digits(number: &BigUint) -> u32 {
    number.to_string().len() as u32
}

fn power_of_ten(exponent: u32) -> BigUint {
    BigUint::from(10u32).pow(exponent)
}

/// The least of 1, 2, 5, 10, 20... that covers `span` in `intervals` steps.
fn round_step(span: &BigUint, intervals: u32) -> BigUint {
    let least = Integer::div_ceil(span, &BigUint::from(intervals));
    let unit = power_of_ten(digits(&least) - 1);
    [1u32, 2, 5]
        .into_iter()
        .map(|times| &unit * times)
        .find(|step| *step >= least)
        .unwrap_or(unit * 10u32)
}

fn decade_step(decades: u32, intervals: u32) -> u32 {
    round_step(&decades.into(), intervals).to_u32().unwrap_or(1)
}

/// `250,000`, or `2.5e6` where that is exact and shorter.
pub fn label(number: &BigUint) -> String {
    let all = number.to_string();
    let (first, rest) = all.split_at(1);
    let rest = rest.trim_end_matches('0');
    let point = if rest.is_empty() { "" } else { "." };
    let (scientific, grouped) =
        (format!("{first}{point}{rest}e{}", all.len() - 1), text::grouped(&all));
    if all.len() > 6 && scientific.len() < grouped.len() { scientific } else { grouped }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis, intervals: u32) -> String {
        axis.ticks(intervals).into_iter().map(|tick| tick.label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn linear_axes_have_round_ends_and_steps() {
        let axis = Axis::holding([7u32.into(), 1057u32.into()].iter(), false, 4);
        assert_eq!(labels(&axis, 4), "0 500 1,000 1,500");
        assert_eq!(axis.place(&750u32.into()), 0.5);
        assert_eq!(labels(&Axis::holding([BigUint::ZERO].iter(), true, 4), 4), "0 1");
    }

    #[test]
    fn axes_reach_past_the_range_of_floats() {
        let huge = power_of_ten(1000);
        let axis = Axis::between(&BigUint::one(), &huge, true);
        assert_eq!(labels(&axis, 2), "1 1e500 1e1000");
        assert!((axis.place(&power_of_ten(250)) - 0.25).abs() < 1e-9);
        assert_eq!(
            labels(&Axis::between(&BigUint::ZERO, &(&huge * 3u32), false), 3),
            "0 1e1000 2e1000 3e1000"
        );

        let narrow = Axis::between(&huge, &(&huge + 100u32), true);
        assert_eq!((narrow.offset(), labels(&narrow, 2).as_str()), (Some(&huge), "0 50 100"));
    }
}
