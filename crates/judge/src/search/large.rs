//! The large and the slow tests. They cost too much to search among, so they are drawn and kept.

use std::iter;

use engine::testgen::generate::{Rng, Size};
use run::instrument::{Response, Status};
use support::error::Result;
use support::parallel;

use super::corpus::{Corpus, EntryId, Observation};
use super::feature::Aspect;
use super::observe::Subject;
use super::plans;
use super::select::Selector;

/// An input that is longer, or takes more than so many hundredths of a small one's allowance, is
/// heavy: every student pays for it.
const MAX_LIGHT_BYTES: usize = 256 << 10;
const LIGHT_ALLOWANCE: u64 = 800;
/// Once the inputs hold so much between them, no more are drawn.
const MAX_TOTAL_BYTES: usize = 40 << 20;
/// How many are drawn at once.
const BATCH: usize = 2;

/// Those for a suite of so many `tests`, the most telling first.
pub(super) fn draw(
    subject: &Subject<'_>,
    corpus: &mut Corpus,
    tests: usize,
    seed: u64,
) -> Result<Vec<EntryId>> {
    let wanted = if tests < 2 {
        0
    } else {
        tests.div_ceil(10).max(tests.min(12) / 3).min(200)
    };
    let mut heavy_left = (wanted * 3 / 5).max(4);
    let mut bytes = 0;
    let mut drawn = Vec::new();
    let positions: Vec<usize> = (0..wanted).collect();
    for batch in positions.chunks(BATCH) {
        let observe =
            |&position: &usize| observe(subject, Rng::new(seed, position as u64), position);
        for observation in parallel::map(batch, observe)?.into_iter().flatten() {
            let is_heavy = observation.response.status == Status::Unfinished;
            if is_heavy && heavy_left == 0 {
                continue;
            }
            let known = corpus.find(&observation.input);
            if let Some(id) = known.or_else(|| corpus.add(observation))
                && !drawn.contains(&id)
            {
                bytes += corpus.entries[id].input.len();
                heavy_left -= usize::from(is_heavy);
                drawn.push(id);
            }
        }
        let has_enough = heavy_left == 0 && drawn.len() >= wanted / 2;
        if has_enough || (bytes > MAX_TOTAL_BYTES && drawn.len() >= 4) {
            break;
        }
    }
    Ok(drawn)
}

fn observe(subject: &Subject<'_>, rng: Rng, position: usize) -> Result<Option<Observation>> {
    let generator = subject.generator;
    // A spec that has a program seldom gets a large legal input without it.
    let printed = if position % 3 < 2 {
        generator.ask_program(rng.clone(), Size::Max)?
    } else {
        None
    };
    let input = match printed {
        None => plans::attempt(generator, rng, plans::large(position))?,
        input => input,
    };
    let Some(input) = input else {
        return Ok(None);
    };
    Ok(observe_all(subject, &[&input])?.pop())
}

/// Of inputs of any size, in any order. A heavy one is unfinished.
pub(super) fn observe_all(subject: &Subject<'_>, inputs: &[&[u8]]) -> Result<Vec<Observation>> {
    let owned = inputs.iter().map(|input| input.to_vec());
    let (light, heavy): (Vec<_>, Vec<_>) = owned.partition(|input| input.len() <= MAX_LIGHT_BYTES);
    let mut observations = subject.observe(light, subject.runner.step_limit(LIGHT_ALLOWANCE))?;
    for input in heavy {
        observations.push(subject.observation(input, Response::bare(Status::Unfinished, 0)));
    }
    Ok(observations)
}

/// A few short inputs that the search had no time to finish: the shortest, where an endless loop
/// would show, and then those that differ most.
pub(super) fn slow(corpus: &Corpus, tests: usize, rng: Rng) -> Vec<EntryId> {
    let entries = &corpus.entries;
    let is_unfinished = |&id: &EntryId| entries[id].response.status == Status::Unfinished;
    let unfinished = entries.indices().filter(is_unfinished);
    let shortest = unfinished.min_by_key(|&id| entries[id].input.len());

    let mut selector = Selector::new(corpus, rng);
    let varied = iter::from_fn(|| selector.next_for(corpus, Aspect::Slow));
    let wanted = (tests / 16).max(usize::from(tests >= 4));
    shortest.into_iter().chain(varied).take(wanted).collect()
}
