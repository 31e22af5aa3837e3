//! The large tests that are grown from small inputs, and not drawn.
//!
//! A large input that is drawn has the commonest answer, and the solution is often done with it after a
//! few lines. So small inputs of every kind are repeated in many ways, at first only a little. The ways
//! that keep the kind of answer, and that work some part of the solution hardest, are then taken to the
//! full size. Some of those end in a near miss, which a program meets only after all the rest.

use std::collections::{HashMap, HashSet};

use engine::testgen::generate::Rng;
use engine::testgen::mutate::{Focus, Material, grow, magnify, mutate};
use run::instrument::Status;
use support::error::Result;

use super::corpus::{Corpus, EntryId, Observation};
use super::feature::Aspect;
use super::runner::Subject;

/// The most bytes of an input to grow, of a trial, of a test and of all the tests.
const MAX_PARENT_BYTES: usize = 1 << 10;
const TRIAL_BYTES: usize = 3 << 10;
const MAX_BYTES: usize = 3 << 20;
const MAX_TOTAL_BYTES: usize = 12 << 20;
/// What a trial's run may cost, in hundredths of a small one's.
const TRIAL_ALLOWANCE: u64 = 300;
const TRIALS_PER_ROUND: usize = 24;
const MAX_ROUNDS: usize = 12;
/// One test in so many is grown. Of those of each kind, one in so many ends in a near miss.
const TESTS_PER_GROWN: usize = 20;
const GROWN_PER_MISS: usize = 2;
const TRIES_FOR_A_MISS: usize = 12;
/// What an input to grow is chosen for.
const LEADS: [Aspect; 8] = [
    Aspect::Reach,
    Aspect::Reach,
    Aspect::Depth,
    Aspect::Path,
    Aspect::NearMiss,
    Aspect::Wandered,
    Aspect::Wandered,
    Aspect::Record,
];

/// One way to grow one input.
#[derive(Clone)]
struct Way {
    parent: EntryId,
    /// The parent, perhaps with larger numbers.
    input: Vec<u8>,
    rng: Rng,
}

/// A way that has kept the kind of answer, or that gave too long a run to tell.
struct Trial {
    way: Way,
    kind: u64,
    /// The steps of the run, the greatest number of the answer, and the hits of each probe.
    loads: Vec<f64>,
}

/// Grows the large inputs for a suite of so many `tests`. Trying ways may cost the `budget`, and
/// finishing them twice that.
pub(super) fn grow_large(
    subject: &Subject<'_>,
    corpus: &mut Corpus,
    tests: usize,
    budget: u64,
    mut rng: Rng,
) -> Result<Vec<EntryId>> {
    let wanted = (tests / TESTS_PER_GROWN).min(50);
    if wanted == 0 || !subject.generator.may_edit() {
        return Ok(Vec::new());
    }
    let ways = hardest(try_ways(subject, corpus, budget, &mut rng)?, wanted);
    let mut counts = HashMap::new();
    let with_ending = |way: Way| {
        let count: &mut usize = counts.entry(corpus.entries[way.parent].kind).or_default();
        *count += 1;
        (way, count.is_multiple_of(GROWN_PER_MISS))
    };
    let ways = Vec::from_iter(ways.into_iter().map(with_ending));
    let (mut grown, mut bytes) = (Vec::new(), 0);
    let made_before = subject.making_price();
    for pair in ways.chunks(2) {
        let is_dear = subject.making_price() - made_before > 2 * budget;
        if bytes > MAX_TOTAL_BYTES || is_dear || subject.is_very_late() {
            break;
        }
        let finish =
            |(way, ends_in_miss): &(Way, bool)| at_full_size(subject, corpus, way, *ends_in_miss);
        for observation in subject.problem.map(pair, finish)?.into_iter().flatten() {
            bytes += observation.input.len();
            grown.extend(
                corpus
                    .find(&observation.input)
                    .or_else(|| corpus.add(observation)),
            );
        }
    }
    Ok(grown)
}

fn try_ways(
    subject: &Subject<'_>,
    corpus: &mut Corpus,
    budget: u64,
    rng: &mut Rng,
) -> Result<Vec<Trial>> {
    let (mut trials, mut spent) = (Vec::new(), 0);
    let start = subject.making_price();
    for round in 0..MAX_ROUNDS {
        // Where nothing can be grown, the first round shows it.
        if (round > 0 && spent == 0)
            || spent + subject.making_price() - start > budget
            || subject.is_very_late()
        {
            break;
        }
        let mut ways = Vec::new();
        for _ in 0..TRIALS_PER_ROUND {
            let picked = corpus
                .pick(*rng.choose(&LEADS))
                .or_else(|| corpus.pick(Aspect::Reach));
            let parent = picked
                .map(|(id, _)| id)
                .filter(|&id| corpus.entries[id].input.len() <= MAX_PARENT_BYTES);
            let Some(parent) = parent else { continue };
            let mut input = corpus.entries[parent].input.clone();
            if rng.one_in(2) {
                input = magnify(&subject.generator, &input, rng)?.unwrap_or(input);
            }
            let rng = Rng::new(rng.next(), 0);
            ways.push(Way { parent, input, rng });
        }
        let observe = |way: &Way| {
            let input = &way.input;
            let grown = grow(
                &subject.generator,
                input,
                None,
                TRIAL_BYTES,
                &mut way.rng.clone(),
            )?;
            subject.observe(
                Vec::from_iter(grown),
                subject.runner.step_limit(TRIAL_ALLOWANCE),
            )
        };
        let observations = subject.problem.map(&ways, observe)?;
        for (way, observation) in ways.into_iter().zip(observations) {
            for Observation {
                input,
                response,
                kind,
                ..
            } in observation
            {
                spent += subject.runner.price(&input, &response);
                let parent = &corpus.entries[way.parent];
                let keeps_kind = response.status == Status::Exit(0) && kind == parent.kind;
                let mut counts = vec![0; 2 + subject.runner.probes().len()];
                (counts[0], counts[1]) = (response.steps, greatest_number(&response.output));
                for reading in &response.readings {
                    counts[2 + reading.probe.index()] = reading.hits;
                }
                if keeps_kind || response.status == Status::Unfinished {
                    let loads = counts.iter().map(|&count| count as f64);
                    trials.push(Trial {
                        way: way.clone(),
                        kind: parent.kind,
                        loads: loads.collect(),
                    });
                }
            }
        }
    }
    Ok(trials)
}

/// The number that is furthest from zero among the first words of an `output`.
fn greatest_number(output: &[u8]) -> u64 {
    let words = output
        .split(u8::is_ascii_whitespace)
        .take(20)
        .flat_map(str::from_utf8);
    words
        .flat_map(str::parse::<f64>)
        .filter(|own| own.is_finite())
        .map(|own| own.abs() as u64)
        .max()
        .unwrap_or(0)
}

/// Takes so `many` of the `trials`. Each is the one that adds most to how hard those before it work the
/// solution's parts, for its kind of answer.
fn hardest(mut trials: Vec<Trial>, many: usize) -> Vec<Way> {
    let width = trials.first().map_or(0, |own| own.loads.len());
    let most_of = |part: usize| {
        trials
            .iter()
            .map(|own| own.loads[part])
            .fold(f64::MIN_POSITIVE, f64::max)
    };
    let most = Vec::from_iter((0..width).map(most_of));
    let (mut taken, mut parents) = (Vec::<Trial>::new(), HashSet::new());
    while taken.len() < many {
        let gain = |trial: &Trial| -> f64 {
            let alike = || taken.iter().filter(|own| own.kind == trial.kind);
            let gain_in = |part: usize| {
                let covered = alike().map(|own| own.loads[part]).fold(0.0, f64::max);
                let share = trial.loads[part] / most[part];
                // The steps and the answer each weigh as much as a sixth of the probes.
                let weight = if part < 2 {
                    1.0 + width as f64 / 6.0
                } else {
                    1.0
                };
                weight * ((share - covered / most[part]).max(0.0) + share / 20.0)
            };
            let novelty = if parents.contains(&trial.way.parent) {
                0.2
            } else {
                1.0
            };
            novelty * (0.1 + (0..width).map(gain_in).sum::<f64>()) / (1 + alike().count()) as f64
        };
        let gains = trials.iter().map(gain).enumerate();
        let Some((best, _)) = gains.max_by(|one, other| one.1.total_cmp(&other.1)) else {
            break;
        };
        parents.insert(trials[best].way.parent);
        taken.push(trials.swap_remove(best));
    }
    taken.into_iter().map(|trial| trial.way).collect()
}

fn at_full_size(
    subject: &Subject<'_>,
    corpus: &Corpus,
    way: &Way,
    ends_in_miss: bool,
) -> Result<Option<Observation>> {
    let (generator, parent) = (&subject.generator, &corpus.entries[way.parent]);
    let material = Material {
        dictionary: &subject.landmarks.dictionary,
        donor: &way.input,
        sides: None,
        focus: Focus::Late,
    };
    let (mut ending, mut rng) = (None, Rng::new(way.rng.clone().next(), 1));
    for _ in 0..if ends_in_miss { TRIES_FOR_A_MISS } else { 0 } {
        let child = mutate(generator, &way.input, &material, &mut rng)?;
        let seen = subject
            .observe(Vec::from_iter(child), subject.runner.step_limit(100))?
            .pop();
        ending =
            seen.filter(|own| own.response.status == Status::Exit(0) && own.kind != parent.kind);
        if ending.is_some() {
            break;
        }
    }
    let ending = ending.as_ref().map(|own| &own.input[..]);
    let Some(input) = grow(
        generator,
        &way.input,
        ending,
        MAX_BYTES,
        &mut way.rng.clone(),
    )?
    else {
        return Ok(None);
    };
    Ok(subject.observe_any(&[&input])?.pop())
}
