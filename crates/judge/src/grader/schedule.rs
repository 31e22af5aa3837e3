//! The order in which a program's tests are run, and when to give up on one that keeps being stopped.
//!
//! A run that is stopped at a limit takes a whole second or more, so a program has a budget of them.
//! The budget counts runs and not seconds, and so is the same on a busy machine.
//!
//! Tests are run in the suite's order until one is stopped. From then on, those come first that are
//! least like the stopped ones: a loop that never ends for 0 seldom does so for 57. So by the time the
//! budget is spent, the tests that are left are those that the program would most likely have failed.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};

use support::digest::digest;
use support::error::{Error, Result};
use support::parallel;

use crate::score::{Scheme, excess, opening};
use crate::suite::Test;
use crate::verdict::{TestResult, Verdict};

/// The number of runs in a row that may be stopped at a limit, before tests are left out.
pub const MAX_STOPS_IN_A_ROW: usize = 5;
/// The number of runs in all that may be stopped at a limit, before tests are left out.
pub const MAX_STOPS: usize = 30;

/// What one program has been run on, and what is next.
#[derive(Clone)]
pub(crate) struct Schedule<'a> {
    tests: Vec<&'a Test>,
    scheme: Option<&'a Scheme>,
    verdicts: Vec<Option<Verdict>>,
    /// The traits of each test, once a run has been stopped.
    traits: Vec<Vec<u64>>,
    /// The verdict of each run that was stopped.
    stops: Vec<Verdict>,
    stops_in_a_row: usize,
    /// The number of runs since the last one that was stopped.
    calm: usize,
    is_spent: bool,
}

impl<'a> Schedule<'a> {
    pub(crate) fn new(
        tests: impl IntoIterator<Item = &'a Test>,
        scheme: Option<&'a Scheme>,
    ) -> Self {
        let tests = Vec::from_iter(tests);
        Self {
            verdicts: vec![None; tests.len()],
            tests,
            scheme,
            traits: Vec::new(),
            stops: Vec::new(),
            stops_in_a_row: 0,
            calm: 0,
            is_spent: false,
        }
    }

    /// The positions of the tests to run next, in order and until one is stopped. There are none
    /// when the program is done with.
    pub(crate) fn next_batch(&mut self) -> Result<Vec<usize>> {
        let mut left = Vec::from_iter(0..self.tests.len());
        left.retain(|&test| self.verdicts[test].is_none());
        if self.is_spent {
            let has_failed =
                |test: usize| self.verdicts[test].is_some_and(|own| own != Verdict::Accepted);
            let owed = self.scheme.map(|scheme| scheme.owed(has_failed));
            left.retain(|test| owed.as_ref().is_some_and(|owed| owed.contains(test)));
        }
        if self.stops.is_empty() || left.is_empty() {
            return Ok(left);
        }
        if self.traits.is_empty() {
            self.traits = traits_of(&self.tests)?;
        }
        let risks = self.risks();
        left.sort_by(|&one, &other| risks[one].total_cmp(&risks[other]));
        // The batches double while all goes well, so that the tests are sorted only a few times.
        left.truncate(self.calm + 1);
        Ok(left)
    }

    /// The tests that would be run from here on if each were stopped, unless the last run was not.
    pub(crate) fn foreseen_stops(&self) -> Result<Vec<&'a Test>> {
        let mut tests = Vec::new();
        if self.calm > 0 {
            return Ok(tests);
        }
        let mut ahead = self.clone();
        while !ahead.is_spent
            && let Some(&next) = ahead.next_batch()?.first()
        {
            ahead.record(next, Verdict::TimeLimit);
            tests.push(self.tests[next]);
        }
        Ok(tests)
    }

    pub(crate) fn record(&mut self, position: usize, verdict: Verdict) {
        self.verdicts[position] = Some(verdict);
        if verdict.is_past_limit() {
            self.stops.push(verdict);
            (self.stops_in_a_row, self.calm) = (self.stops_in_a_row + 1, 0);
        } else {
            (self.stops_in_a_row, self.calm) = (0, self.calm + 1);
        }
        self.is_spent |= self.stops_in_a_row == MAX_STOPS_IN_A_ROW || self.stops.len() == MAX_STOPS;
    }

    /// The result of each test, in the suite's order.
    pub(crate) fn results(&self) -> Vec<TestResult> {
        let skipped = TestResult::Skipped(self.stops.last().copied().unwrap_or(Verdict::TimeLimit));
        let result = |verdict: &Option<Verdict>| verdict.map_or(skipped, TestResult::Ran);
        self.verdicts.iter().map(result).collect()
    }

    /// How much each test is like those that were stopped. A trait that nearly always went with a
    /// stop outweighs several that sometimes did.
    fn risks(&self) -> Vec<f64> {
        let mut counts: HashMap<u64, [f64; 2]> = HashMap::new();
        for (traits, verdict) in self.traits.iter().zip(&self.verdicts) {
            let Some(verdict) = verdict else { continue };
            for &one in traits {
                let [stops, runs] = counts.entry(one).or_default();
                *stops += f64::from(verdict.is_past_limit());
                *runs += 1.0;
            }
        }
        let risk = |(position, traits): (usize, &Vec<u64>)| {
            let known = traits.iter().flat_map(|one| counts.get(one));
            let rates = known.map(|[stops, runs]| stops / (runs + 1.0));
            let risk: f64 = rates.map(|rate| rate * rate).sum();
            // Where nothing tells the stopped tests apart, those that are worth most come first.
            let is_ordinary = self.scheme.is_some_and(|own| own.is_ordinary(position));
            if is_ordinary { risk / 2.0 } else { risk }
        };
        self.traits.iter().enumerate().map(risk).collect()
    }
}

/// Has `run` take a `batch` on so many `threads`, and hands each result to `deliver` in order. Once a
/// result `is_stop`, no other run is begun, and those after it are dropped.
pub(crate) fn run_batch<R: Send>(
    threads: usize,
    batch: &[usize],
    run: impl Fn(usize) -> Result<R> + Sync,
    is_stop: impl Fn(&R) -> bool + Sync,
    mut deliver: impl FnMut(usize, R) -> Result<()>,
) -> Result<()> {
    let has_stopped = AtomicBool::new(false);
    let run = |&position: &usize| {
        let result = (!has_stopped.load(Ordering::Relaxed)).then(|| run(position))?;
        has_stopped.fetch_or(result.as_ref().is_ok_and(&is_stop), Ordering::Relaxed);
        Some(result)
    };
    // A batch that ends early does so with no error.
    let ending = parallel::in_order_on(threads, batch, run, |&position, result| {
        let result = result.ok_or(None)??;
        let is_last = is_stop(&result);
        deliver(position, result)?;
        if is_last { Err(None::<Error>) } else { Ok(()) }
    });
    ending.or_else(|error| error.map_or(Ok(()), Err))
}

/// What may set apart the `tests` on which a program does not end: their size, their numbers and
/// their answers. Each test has as many traits as any other.
fn traits_of(tests: &[&Test]) -> Result<Vec<Vec<u64>>> {
    let mut sizes = Vec::new();
    let mut traits = Vec::new();
    for (position, test) in tests.iter().enumerate() {
        let (input, answer) = (opening(test)?, &test.expected.output);
        let excess = excess(&input, test.length, answer);
        sizes.push((excess, test.length, position));
        let mut own = traits_of_input(&String::from_utf8_lossy(&input));
        let first_word = answer.split(u8::is_ascii_whitespace).next();
        let first_word = String::from_utf8_lossy(first_word.unwrap_or_default());
        own.extend([digest(excess > 0), digest(answer), sort_of(&first_word)]);
        traits.push(own);
    }
    sizes.sort_unstable();
    for (rank, &(.., position)) in sizes.iter().enumerate() {
        traits[position].extend([2, 4, 8, 16].map(|bands| (rank * bands / tests.len()) as u64));
    }
    let apart = |own: Vec<u64>| own.into_iter().enumerate().map(digest).collect();
    Ok(traits.into_iter().map(apart).collect())
}

fn traits_of_input(input: &str) -> Vec<u64> {
    let words: Vec<&str> = input.split_whitespace().collect();
    let numbers: Vec<f64> = words.iter().flat_map(|word| word.parse()).collect();
    let mut traits = vec![
        digest(numbers.contains(&0.0)),
        digest(numbers.iter().any(|&number| number < 0.0)),
        digest(numbers.is_sorted()),
        digest(HashSet::<&&str>::from_iter(&words).len() < words.len()),
    ];
    for word in [words.first(), words.get(1), words.last()] {
        let word = word.copied().unwrap_or_default();
        let is_odd = word.ends_with(['1', '3', '5', '7', '9']);
        traits.extend([sort_of(word), digest(is_odd), digest(word.len())]);
    }
    traits
}

/// Tells apart 0, 1, the negative numbers, the other numbers, and each word that is none.
fn sort_of(word: &str) -> u64 {
    match word.parse::<f64>() {
        Ok(number) => digest((number < 0.0, number == 0.0, number == 1.0)),
        Err(_) => digest(word),
    }
}
