//! Numbers that are special in arithmetic: primes, powers, and those with many divisors. Chance
//! never finds a large one.

use primal_check::miller_rabin as is_prime;

use crate::testgen::generate::Rng;

const SMALL_PRIMES: [u64; 15] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47];

/// The greatest number of some special sort that is at most `limit`, if there is one.
pub(super) fn special_up_to(limit: u64, rng: &mut Rng) -> Option<u64> {
    let root = limit.isqrt();
    match rng.up_to(8) {
        0 | 1 => prime_up_to(limit),
        2 => Some(root * root),
        3 => prime_up_to(root).map(|prime| prime * prime),
        4 => {
            let smaller = prime_up_to(root.checked_sub(1)?)?;
            Some(smaller * prime_up_to(limit / smaller)?)
        }
        5 => {
            let base: u64 = *rng.choose(&[2, 2, 3, 5, 10]);
            Some(base.pow(limit.checked_ilog(base)?))
        }
        6 => Some(fibonacci_up_to(limit)),
        _ => Some(highly_composite_up_to(limit)),
    }
}

fn prime_up_to(limit: u64) -> Option<u64> {
    (2..=limit).rev().find(|&number| is_prime(number))
}

fn fibonacci_up_to(limit: u64) -> u64 {
    let (mut last, mut next) = (0, 1);
    while next <= limit {
        (last, next) = (next, next + last);
    }
    last
}

/// Multiplies in whichever prime adds the most divisors for its size, while one fits.
fn highly_composite_up_to(limit: u64) -> u64 {
    let mut number = 1;
    loop {
        let worth = |&prime: &u64| {
            let gain = 1.0 + 1.0 / f64::from(exponent(number, prime) + 1);
            gain.ln() / (prime as f64).ln()
        };
        let fitting = SMALL_PRIMES
            .into_iter()
            .filter(|&prime| prime <= limit / number);
        match fitting.max_by(|one, other| worth(one).total_cmp(&worth(other))) {
            Some(prime) => number *= prime,
            None => return number,
        }
    }
}

/// How many divisors of a positive `number` have only small prime factors.
pub fn smooth_divisors(number: u64) -> u64 {
    let choices = SMALL_PRIMES.map(|prime| u64::from(exponent(number, prime)) + 1);
    choices.iter().product()
}

fn exponent(mut number: u64, prime: u64) -> u32 {
    let mut count = 0;
    while number.is_multiple_of(prime) {
        number /= prime;
        count += 1;
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_special_numbers_below_a_billion_are_the_known_ones() {
        let billion = 1_000_000_000;
        assert_eq!(prime_up_to(billion), Some(999_999_937));
        assert_eq!(fibonacci_up_to(billion), 701_408_733);
        assert_eq!(highly_composite_up_to(billion), 735_134_400);
        assert_eq!(smooth_divisors(735_134_400), 1344);
    }
}
