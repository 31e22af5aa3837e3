//! The values that chance never finds, and that an edit can be given.
//!
//! A [`Dictionary`] has the numbers and words that an exercise itself mentions, since an input that
//! matters often holds one. The rest are the numbers that are special in arithmetic: primes,
//! powers, and those with many divisors.

use primal_check::miller_rabin as is_prime;
use support::number::{Number, Spelling};

use crate::testgen::generate::Rng;

/// The most numbers that a dictionary holds, and the most of each of its other sorts.
const MAX_ENTRIES: usize = 400;
const MAX_WORD_BYTES: usize = 40;
const MAX_EXPONENT: u64 = 255;
const SMALL_PRIMES: [u64; 15] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47];

#[derive(Default)]
pub struct Dictionary {
    pub numbers: Vec<Number>,
    /// What stands in quotes, and each word of it.
    pub strings: Vec<String>,
    /// The words of the statement and the samples.
    pub words: Vec<String>,
    /// The characters of what stands in quotes.
    pub characters: Vec<char>,
}

impl Dictionary {
    /// Takes a program's `numbers`, such as `12`, `0.5f` or `1e9`, and what it has between quotes.
    pub fn add_literals(&mut self, numbers: &[String], strings: &[String]) {
        for word in numbers {
            let digits = word.trim_end_matches(['.', 'f', 'l', 'L', 'u', 'U']);
            if let Some(number) = literal(digits) {
                add(&mut self.numbers, number);
            }
        }
        // These may be the two halves of `10**6`.
        for pair in numbers.windows(2).filter(|pair| pair[0] == "10") {
            if let Ok(exponent @ 3..=18) = pair[1].parse() {
                add(&mut self.numbers, Number::int(10i64.pow(exponent)));
            }
        }
        for string in strings {
            for character in string.chars() {
                add(&mut self.characters, character);
            }
            let plain = string.replace("\\n", " ");
            for word in words(&plain).chain([plain.trim()]) {
                if (1..=MAX_WORD_BYTES).contains(&word.len()) {
                    add(&mut self.strings, word.to_owned());
                }
            }
        }
    }

    /// Takes the numbers and the words of a statement or a sample.
    pub fn add_prose(&mut self, prose: &str) {
        for word in words(prose).filter(|word| word.len() <= MAX_WORD_BYTES) {
            match literal(word) {
                Some(number) => add(&mut self.numbers, number),
                None => add(&mut self.words, word.to_owned()),
            }
        }
    }

    pub fn is_quoted(&self, word: &str) -> bool {
        self.strings.iter().any(|own| own == word)
    }
}

fn add<T: PartialEq>(entries: &mut Vec<T>, entry: T) {
    if entries.len() < MAX_ENTRIES && !entries.contains(&entry) {
        entries.push(entry);
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|character: char| !character.is_alphanumeric());
    pieces.filter(|word| !word.is_empty())
}

/// The value of a word such as `12`, `0.5` or `1e9`, unless it is too long to be of use.
fn literal(word: &str) -> Option<Number> {
    let spelling = Spelling::of(word)?;
    if word.len() > MAX_WORD_BYTES || spelling.power()?.unsigned_abs() > MAX_EXPONENT {
        return None;
    }
    spelling.value()
}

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
