//! Prime factors of a claimed period.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use crate::{Control, Result};

/// Trial division goes this far.
const SMALL: u32 = 1 << 16;

/// Larger numbers are neither tested for primality nor split.
const MAX_BITS: u64 = 1024;

/// Pollard's walk finds a factor p in about √p steps.
const MAX_STEPS: u32 = 1 << 21;

/// The small primes of `number`, and what is left when they are divided out.
pub(super) fn small_primes(mut number: BigUint) -> (Vec<BigUint>, BigUint) {
    let mut primes = Vec::new();
    for divisor in 2..SMALL {
        if number.is_one() {
            break;
        }
        if (&number % divisor).is_zero() {
            primes.push(divisor.into());
            while (&number % divisor).is_zero() {
                number /= divisor;
            }
        }
    }
    (primes, number)
}

/// What is known of a number that has no small prime factor.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Large {
    Prime,
    Product([BigUint; 2]),
    Unknown,
}

pub(super) fn examine(number: &BigUint, control: &Control) -> Result<Large> {
    if number.bits() > MAX_BITS {
        return Ok(Large::Unknown);
    }
    if is_prime(number) {
        return Ok(Large::Prime);
    }
    let mut steps = 0..MAX_STEPS;
    for constant in 1u32.. {
        let walk = |value: &BigUint| (value * value + constant) % number;
        let (mut slow, mut fast) = (BigUint::from(2u32), BigUint::from(2u32));
        let mut factor = BigUint::one();
        while factor.is_one() {
            control.check()?;
            // A gcd costs as much as many steps, so they share one.
            for _ in 0..32 {
                if steps.next().is_none() {
                    return Ok(Large::Unknown);
                }
                (slow, fast) = (walk(&slow), walk(&walk(&fast)));
                factor = factor * (&slow + number - &fast) % number;
            }
            factor = factor.gcd(number);
        }
        if &factor != number {
            return Ok(Large::Product([number / &factor, factor]));
        }
    }
    Ok(Large::Unknown)
}

/// Miller and Rabin's test of an odd number above the bases. These bases make it exact below 3e24.
fn is_prime(number: &BigUint) -> bool {
    let below = number - 1u32;
    let twos = below.trailing_zeros().unwrap_or(0);
    [2u32, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41].into_iter().all(|base| {
        let first = BigUint::from(base).modpow(&(&below >> twos), number);
        let is_one = first.is_one();
        let squares = std::iter::successors(Some(first), |value| Some(value * value % number));
        is_one || squares.take(twos as usize).any(|value| value == below)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_primes_leave_the_large_part() {
        let (primes, rest) = small_primes(BigUint::from(8u64 * 9 * 65_521 * 65_537));
        assert_eq!(
            (primes, rest),
            ([2u32, 3, 65_521].map(BigUint::from).to_vec(), 65_537u32.into())
        );
    }

    #[test]
    fn large_numbers_are_split_or_left_alone() {
        let examine = |number: &BigUint| examine(number, &Control::new()).unwrap();
        assert_eq!(examine(&((BigUint::one() << 89) - 1u32)), Large::Prime);
        assert_eq!(examine(&((BigUint::one() << 1279) - 1u32)), Large::Unknown);
        for [p, q] in [[65_537u64, 65_537], [65_537, 65_539], [1_000_003, 2_147_483_647]] {
            let Large::Product(mut factors) = examine(&(p * q).into()) else { panic!("{p} x {q}") };
            factors.sort();
            assert_eq!(factors, [p.into(), q.into()]);
        }
    }
}
