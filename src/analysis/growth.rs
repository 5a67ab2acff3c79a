//! Population and bounding box against generation, and the exponent that fits them.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

use super::walk::Walk;
use crate::{Control, Error, Pattern, Rect, Result};

/// The most samples in one call.
const MAX_SAMPLES: usize = 1_000_000;

/// How samples are spread between the first generation and the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spacing {
    /// At equal steps.
    #[default]
    Linear,
    /// At equal ratios, from generation 1 at the earliest.
    Logarithmic,
}

impl Spacing {
    /// Up to `count` rising generations from `first` to `last`, with both ends. There are fewer
    /// where two would round to the same generation.
    ///
    /// # Errors
    /// If `last` is before `first`, or `count` is below 2 or above a million.
    pub fn generations(
        self,
        first: &BigUint,
        last: &BigUint,
        count: usize,
    ) -> Result<Vec<BigUint>> {
        if last < first {
            return Err(Error::Invalid(format!(
                "the last generation, {last}, is before the first, {first}"
            )));
        }
        if !(2..=MAX_SAMPLES).contains(&count) {
            return Err(Error::Invalid(format!(
                "the number of samples is from 2 to {MAX_SAMPLES}, not {count}"
            )));
        }
        let first = match self {
            Self::Logarithmic if first.is_zero() && !last.is_zero() => &BigUint::one(),
            _ => first,
        };
        let steps = count - 1;
        let (low, high) = (log10(first), log10(last));
        // Over so short a range equal ratios are equal steps, to more digits than a logarithm
        // holds.
        let by_ratio = self == Self::Logarithmic && high - low > 1e-4;
        let between = (1..steps).map(|step| match by_ratio {
            true => power_of_ten(low + (high - low) * step as f64 / steps as f64),
            false => first + (last - first) * step / steps,
        });
        let mut all = vec![first.clone()];
        all.extend(between.filter(|generation| first < generation && generation < last));
        all.push(last.clone());
        all.dedup();
        Ok(all)
    }
}

/// A pattern's size at one generation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// The generation.
    pub generation: BigUint,
    /// The number of live cells.
    pub population: BigUint,
    /// The bounding box, unless there are no cells.
    pub bounds: Option<Rect>,
}

/// Measures `pattern` exactly at each of `generations`, such as [`Spacing::generations`] gives.
///
/// # Errors
/// If a generation is before the previous one or the pattern's own; if the run is cancelled or does
/// not fit.
pub fn growth(
    pattern: &Pattern,
    generations: &[BigUint],
    control: &Control,
) -> Result<Vec<Sample>> {
    let legs = std::iter::once(pattern.generation()).chain(generations).zip(generations);
    if let Some((before, next)) = legs.clone().find(|(before, next)| next < before) {
        return Err(Error::Invalid(format!("cannot go back from generation {before} to {next}")));
    }
    let mut walk = Walk::new(pattern, control);
    let measure = |(before, generation): (&BigUint, &BigUint)| {
        let now = walk.on(generation - before)?;
        Ok(Sample {
            generation: generation.clone(),
            population: now.population()?,
            bounds: now.bounds(),
        })
    };
    legs.map(measure).collect()
}

/// The k for which the population grows as generation^k: about 1 for a gun and 2 for a breeder.
///
/// It is the slope of the least-squares line through the logarithms of the samples from half the
/// last generation on, or of the last three if that is more. There is none if the pattern has died,
/// or if the generations are too few or too close together.
pub fn growth_exponent(samples: &[Sample]) -> Option<f64> {
    let last = samples.last().filter(|last| !last.population.is_zero())?;
    let usable =
        samples.iter().rev().filter(|it| !it.generation.is_zero() && !it.population.is_zero());
    let points: Vec<(f64, f64)> = (0..)
        .zip(usable)
        .take_while(|(index, sample)| *index < 3 || &sample.generation * 2u32 >= last.generation)
        .map(|(_, sample)| (log10(&sample.generation), log10(&sample.population)))
        .collect();
    if points.first()?.0 - points.last()?.0 < 1e-6 {
        return None;
    }
    let mean = points.iter().map(|(x, _)| x).sum::<f64>() / points.len() as f64;
    let covariance: f64 = points.iter().map(|(x, y)| (x - mean) * (y - points[0].1)).sum();
    Some(covariance / points.iter().map(|(x, _)| (x - mean).powi(2)).sum::<f64>())
}

/// The logarithm of a number of any size. That of 0 is -∞.
fn log10(number: &BigUint) -> f64 {
    let dropped = number.bits().saturating_sub(u64::BITS.into());
    (number >> dropped).to_f64().unwrap_or_default().log10()
        + dropped as f64 * std::f64::consts::LOG10_2
}

/// 10^`exponent` to nine digits, so that whole exponents give round numbers.
fn power_of_ten(exponent: f64) -> BigUint {
    let zeros = (exponent.floor() - 8.0).max(0.0);
    BigUint::from(10f64.powf(exponent - zeros).round() as u64)
        * BigUint::from(10u32).pow(zeros as u32)
}
