//! The ordinary tests, on which most of the default score rests.
//!
//! They are to say how often a program is right when nothing special is going on. So they are drawn at
//! random and not searched for, and from a seed of their own, so that no flag changes them.
//!
//! Chance alone would still give many that are large, or that lie on a boundary: among ten marks from
//! 0 to 10, one is usually the pass mark. So more are drawn than are needed, and the plainest are kept.
//! Plainness is judged among the draws that take the same turn in the solution, which keeps every
//! common case of the exercise in, even one that only large numbers or a tie can bring about.

use std::collections::{HashMap, HashSet};

use engine::testgen::generate::{Plan, Rng, Spread};
use run::instrument::{EQUAL, GREATER, LESS, Probe, ProbeId, ProbeKind, Status};
use support::digest::digest;
use support::error::Result;

use super::confirm::Selection;
use super::corpus::{Corpus, EntryId, Observation};
use super::fair::Sieve;
use super::runner::{SolutionRunner, Subject};
use super::select::Selector;
use super::{CALIBRATION_INPUTS, Found, Generation, inputs, search};
use crate::audit::SolutionFault;
use crate::compare::Expected;
use crate::problem::Problem;
use crate::rounding::Firmness;
use crate::score::{Tally, excess, smaller};

const SEED: u64 = 0x0D1A;
/// How many ordinary tests are wanted.
const TESTS: usize = 60;
/// The inputs are drawn in rounds of so many, until the budget is spent.
const ROUND: usize = 100;
const BUDGET: u64 = 1_000_000_000;
/// How many items the lists of each round may have. The earlier draws are preferred, since a wrong
/// idea shows on a long list. The later ones are there for when every long list touches a boundary.
const REACHES: [u64; 4] = [24, 18, 12, 8];
/// How far the wide ranges of a draw go. The last few find the cases that start at large numbers.
const SCALES: [u32; 8] = [100, 100, 100, 1000, 1000, 10_000, 100_000, 10_000_000];
/// A turn is common if one draw in so many takes it.
const COMMON: usize = 12;
/// Where one answer is right for nearly every draw, the others must have so many tests between them.
const LEAST_OTHERS: usize = TESTS / 4;
/// One answer may have so many tests for each test of the others, where the answers are a choice among
/// a few. Evening them out would hide a wrong idea that gives the rare answer too often, as "even years
/// are leap years" does.
const MOST_LOPSIDED: usize = 3;
/// The search that stands in for the draws if they have too few of the other answers.
const STAND_IN: Generation = Generation {
    count: Some(3 * TESTS as u64 / 2),
    seed: SEED,
    effort: 0.1,
};

type Tests = Vec<(Vec<u8>, Expected)>;

/// Adds the ordinary tests to what a search has `found`, if the spec has the default score.
pub(crate) fn with_ordinary(
    problem: &Problem,
    golden: &[&[u8]],
    mut found: Found,
) -> Result<Found> {
    let scoring = problem.spec.manifest().scoring.as_ref();
    if !scoring.is_some_and(|scoring| scoring.groups.is_empty()) {
        return Ok(found);
    }
    let (tests, faults) = match drawn(problem, golden)? {
        Some(drawn) => drawn,
        None => searched(problem, golden)?,
    };
    for fault in faults {
        if !(found.faults.iter()).any(|known| known.cause.is_like(&fault.cause)) {
            found.faults.push(fault);
        }
    }
    let ordinary: HashSet<u64> = tests.iter().map(|(input, _)| digest(&input[..])).collect();
    let known: HashSet<u64> = digests(golden, &found.tests).collect();
    let is_new = |(input, _): &(Vec<u8>, _)| !known.contains(&digest(&input[..]));
    found.tests.extend(tests.into_iter().filter(is_new));
    (found.tests).sort_by(|(one, _), (other, _)| (one.len(), one).cmp(&(other.len(), other)));
    let inputs = digests(golden, &found.tests).enumerate();
    let inputs = inputs.filter(|(_, input)| ordinary.contains(input));
    found.ordinary = inputs.map(|(position, _)| position).collect();
    Ok(found)
}

/// The digest of each input of a suite, in its order.
fn digests(golden: &[&[u8]], generated: &Tests) -> impl Iterator<Item = u64> {
    let generated = generated.iter().map(|(input, _)| &input[..]);
    golden.iter().map(digest).chain(generated.map(digest))
}

/// Draws the ordinary tests, unless chance gives too little but one answer.
fn drawn(problem: &Problem, golden: &[&[u8]]) -> Result<Option<(Tests, Vec<SolutionFault>)>> {
    let generator = problem.spec.hasty_generator();
    let start = inputs::gather(problem, &generator, golden, &[], Rng::new(SEED, 0))?;
    let samples = &start.seeds[..start.seeds.len().min(CALIBRATION_INPUTS)];
    let runner = SolutionRunner::new(problem, samples)?;
    let subject = Subject::new(problem, generator, runner, start.landmarks);
    let (draws, attempts) = draw(&subject)?;
    let plain = plainest(draws, attempts, subject.runner.probes());
    let rounding = problem.rounding()?;
    let has_answers = !problem.protocol.is_interactive();
    // Some are spare, since their answers may hang on rounding.
    let mut spare = balanced(plain, 2 * TESTS, has_answers);
    if let Some(check) = rounding {
        let solved = spare
            .iter()
            .map(|draw| (&draw.input[..], &draw.response.output[..]));
        let mut firmness = check
            .firmness(problem, &Vec::from_iter(solved))?
            .into_iter();
        spare.retain(|_| firmness.next() == Some(Firmness::Firm));
    }
    let chosen = balanced(spare, TESTS, has_answers);
    if chosen.is_empty() {
        return Ok(None);
    }

    // They are audited as any generated test is.
    let mut corpus = Corpus::new(Rng::new(SEED, 1));
    let ids: Vec<EntryId> = chosen.into_iter().flat_map(|one| corpus.add(one)).collect();
    let mut selector = Selector::new(&corpus, Rng::new(SEED, 2));
    let sieve = Sieve::new(problem, rounding);
    let mut selection = Selection::new(problem, &corpus, &subject.runner, &sieve)?;
    let faults = selection.fill(&mut selector, &ids, ids.len())?;
    let with_input = |(id, expected): (EntryId, _)| (corpus.entries[id].input.clone(), expected);
    let tests = selection.tests.into_iter().map(with_input);
    Ok(Some((tests.collect(), faults)))
}

/// The smaller tests of a short search, for an exercise such as "is it a palindrome?", whose random
/// inputs nearly all have one answer.
fn searched(problem: &Problem, golden: &[&[u8]]) -> Result<(Tests, Vec<SolutionFault>)> {
    let Found { tests, faults, .. } = search(problem, golden, &[], STAND_IN)?;
    let excess_of = |(input, own): &(Vec<u8>, Expected)| excess(input, input.len(), &own.output);
    let kept = smaller(&Vec::from_iter(tests.iter().map(excess_of)));
    let tests = tests.into_iter().enumerate();
    let tests = tests.filter(|(position, _)| kept.contains(position));
    let mut tests: Tests = tests.map(|(_, test)| test).collect();
    let others = Tally::of(tests.iter().map(|(_, own)| &own.output[..])).others;
    if others > 0 && !problem.protocol.is_interactive() {
        // They come in order of size, which must not decide which are kept.
        tests.sort_by_cached_key(|(input, _)| digest(&input[..]));
        cap(
            &mut tests,
            MOST_LOPSIDED * others,
            |(_, own)| &own.output[..],
        );
    }
    Ok((tests, faults))
}

/// Different inputs that the solution answers, and the number of attempts that it took to draw them.
fn draw(subject: &Subject<'_>) -> Result<(Vec<Observation>, usize)> {
    let (problem, runner) = (subject.problem, &subject.runner);
    let mut rng = Rng::new(SEED, 3);
    let (mut draws, mut seen) = (Vec::new(), HashSet::new());
    let (mut attempts, mut spent) = (0, 0);
    for reach in REACHES {
        if spent + subject.making_price() >= BUDGET && attempts > 0 {
            break;
        }
        problem.options.cancel.check()?;
        let mut inputs = Vec::new();
        for _ in 0..ROUND {
            let spread = Spread::Ordinary(*rng.choose(&SCALES));
            let plan = Plan::within(reach).with_spread(spread);
            let input = inputs::attempt(&subject.generator, Rng::new(rng.next(), 0), plan)?;
            inputs.extend(input.filter(|input| seen.insert(digest(input))));
        }
        attempts += ROUND;
        let batches = Vec::from_iter(inputs.chunks(runner.prices.batch.min(ROUND / 2)));
        let observe = |batch: &&[Vec<u8>]| subject.observe(batch.to_vec(), runner.step_limit(100));
        for one in problem.map(&batches, observe)?.into_iter().flatten() {
            spent += runner.price(&one.input, &one.response);
            if one.response.status == Status::Exit(0) {
                draws.push(one);
            }
        }
    }
    Ok((draws, attempts))
}

/// A way that a run of the solution can go.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Turn {
    Any,
    /// It gives this kind of answer.
    Answer(u64),
    /// A probe has this outcome.
    Outcome(ProbeId, u8),
}

/// What is special about a draw, the weightiest first: how large it is, how many comparisons of the
/// solution it lies on the boundary of, and its [`coincidences`].
type Oddness = [usize; 3];

fn turns_and_oddness(draw: &Observation, probes: &[Probe]) -> (Vec<Turn>, Oddness) {
    let mut turns = vec![Turn::Any, Turn::Answer(draw.kind)];
    let mut ties = 0;
    for reading in &draw.response.readings {
        let probe = &probes[reading.probe.index()];
        let is_ordering = probe.kind == ProbeKind::Comparison
            && (probe.holds & LESS == 0) != (probe.holds & GREATER == 0);
        for outcome in [LESS, EQUAL, GREATER] {
            match reading.outcomes & outcome {
                0 => {}
                EQUAL if is_ordering => ties += 1,
                _ => turns.push(Turn::Outcome(reading.probe, outcome)),
            }
        }
    }
    let excess = excess(&draw.input, draw.input.len(), &draw.response.output);
    (turns, [excess, ties, coincidences(&draw.input)])
}

/// Counts the boundaries that a student's program may have where the solution has none: whether the
/// `input` has a zero, and whether it has the same number twice in a row.
fn coincidences(input: &[u8]) -> usize {
    let input = String::from_utf8_lossy(input);
    let numbers = Vec::from_iter(input.split_whitespace().map(|word| word.parse().ok()));
    let has_zero = numbers.contains(&Some(0.0));
    let has_twins = (numbers.windows(2)).any(|pair| pair[0].is_some() && pair[0] == pair[1]);
    usize::from(has_zero) + usize::from(has_twins)
}

/// Keeps each of the `draws` that is among the plainest of those that take some common turn.
fn plainest(draws: Vec<Observation>, attempts: usize, probes: &[Probe]) -> Vec<Observation> {
    let traits = Vec::from_iter(draws.iter().map(|draw| turns_and_oddness(draw, probes)));
    let mut takers: HashMap<Turn, Vec<Oddness>> = HashMap::new();
    for (turns, oddness) in &traits {
        for &turn in turns {
            takers.entry(turn).or_default().push(*oddness);
        }
    }
    takers.retain(|_, takers| takers.len() * COMMON >= draws.len());
    takers
        .values_mut()
        .for_each(|takers| takers.sort_unstable());
    let is_plain = |(turns, oddness): &(Vec<Turn>, Oddness)| {
        let mut rivals = turns.iter().flat_map(|turn| takers.get(turn));
        rivals.any(|rivals| *oddness <= rivals[rivals.len() * TESTS / attempts])
    };
    let draws = draws.into_iter().zip(&traits);
    let plain = draws.filter(|(_, traits)| is_plain(traits));
    plain.map(|(draw, _)| draw).collect()
}

/// Takes up to so `many` of the `draws`, so that no answer is right for over half of those taken, or
/// for over three quarters if the answers are few. It takes none if that leaves too few.
fn balanced(mut draws: Vec<Observation>, many: usize, has_answers: bool) -> Vec<Observation> {
    if has_answers {
        let tally = Tally::of(draws.iter().map(|draw| &draw.response.output[..]));
        if tally.others < tally.commonest.min(LEAST_OTHERS) {
            return Vec::new();
        }
        let odds = if tally.is_choice() { MOST_LOPSIDED } else { 1 };
        let most = (odds * tally.others).min(odds * many / (odds + 1));
        cap(&mut draws, most, |draw| &draw.response.output[..]);
    }
    draws.truncate(many);
    draws
}

/// Keeps the first of the `tests` that have each `answer`, so many at `most`.
fn cap<T>(tests: &mut Vec<T>, most: usize, answer: impl Fn(&T) -> &[u8]) {
    let mut taken: HashMap<u64, usize> = HashMap::new();
    tests.retain(|test| {
        let taken = taken.entry(digest(answer(test).trim_ascii())).or_default();
        *taken += 1;
        *taken <= most
    });
}
