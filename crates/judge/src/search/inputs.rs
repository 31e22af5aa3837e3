//! The inputs that the search draws and does not edit: those that it starts from, the fresh ones of
//! each round, and the large and the slow tests.

use std::collections::HashSet;
use std::iter;
use std::path::PathBuf;

use engine::testgen::generate::{Generator, Network, Plan, Rng, Size, Spread};
use engine::testgen::mutate::{Dictionary, align};
use run::instrument::Status;
use run::{LoadedSpec, SourceFacts};
use support::error::{ErrorKind, Result};

use super::corpus::{Corpus, EntryId, Observation};
use super::feature::Aspect;
use super::runner::{MAX_SMALL_BYTES, Subject};
use super::select::Selector;
use super::shape::Landmarks;
use crate::problem::Problem;

/// How many values an input is given, to learn whether the spec's largest ones are small.
const PROBING_VALUES: u64 = 3000;
/// How many inputs of a `generator` the search starts from, and how many of them are of size `min`.
const PROGRAM_SEEDS: u64 = 64;
const MIN_PROGRAM_SEEDS: u64 = 4;
/// No more large inputs are drawn once they hold so much between them.
const MAX_TOTAL_BYTES: usize = 40 << 20;
/// How many large inputs are drawn at once.
const BATCH: usize = 2;

/// How many items a small input has, how many a plain one has, and how far values range. Most faults
/// show on a few items, which cost little. These tables and the next were tuned on the first half of
/// the exercises of `benches/strength.rs`.
const REACHES: [u64; 16] = [1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 10, 12, 20, 40, 100];
const PLAIN_REACHES: [u64; 6] = [5, 7, 10, 16, 30, 80];
const SCALES: [u32; 10] = [1, 2, 3, 5, 6, 10, 15, 30, 100, 1000];
const CROWDED_REACHES: [u64; 5] = [6, 9, 14, 25, 50];
const CROWDED_SCALES: [u32; 5] = [1, 2, 2, 3, 4];
const BLIND_REACHES: [u64; 7] = [2, 3, 5, 8, 12, 25, 60];
const WALK_REACHES: [u64; 4] = [30, 60, 100, 200];
const WALK_SCALES: [u32; 7] = [2, 3, 3, 4, 5, 8, 20];
/// The spreads of the large inputs, with the most telling first.
const LARGE_SPREADS: [Spread; 14] = [
    Spread::Uniform,
    Spread::Greatest,
    Spread::Zero,
    Spread::Network(Network::BackwardPath),
    Spread::Widest,
    Spread::Descending,
    Spread::Within(3),
    Spread::Network(Network::Diamonds),
    Spread::Ascending,
    Spread::Network(Network::Path),
    Spread::Varied,
    Spread::Least,
    Spread::Corners,
    Spread::Within(1000),
];

/// What the search knows before its first run.
pub(super) struct StartingPoint {
    pub landmarks: Landmarks,
    /// Short inputs that reach the bounds, the smallest first.
    pub seeds: Vec<Vec<u8>>,
    pub has_small_maximum: bool,
}

/// Gathers a start from the spec, its `golden` inputs, and any `programs` under judgement.
pub(super) fn gather(
    problem: &Problem,
    generator: &Generator<'_>,
    golden: &[&[u8]],
    programs: &[PathBuf],
    mut rng: Rng,
) -> Result<StartingPoint> {
    let mut landmarks = Landmarks::new(dictionary(&problem.spec, golden, programs)?);
    let mut seeds = from_program(problem, generator, rng.clone())?;
    // If there is no valid input at all, this is where that is said.
    let is_short =
        |input: &&&[u8]| input.len() <= MAX_SMALL_BYTES && generator.tree(input).is_some();
    let samples = Vec::from_iter(golden.iter().filter(is_short).map(|input| input.to_vec()));
    let has_others = !seeds.is_empty() || !golden.is_empty();
    let plan = Plan::from(Size::Min);
    match generator.generate(
        Rng::new(rng.next(), 0),
        if has_others { plan.hasty() } else { plan },
    ) {
        Ok(smallest) => seeds.push(smallest.input),
        Err(error) if !has_others => return Err(error),
        Err(_) => {}
    }
    for plan in extreme_plans() {
        seeds.extend(attempt(generator, Rng::new(rng.next(), 0), plan)?);
    }
    seeds.extend(samples);
    let probing = Plan::from(Size::Max).with_spread(Spread::Varied);
    let largest = attempt(generator, rng, probing.with_budget(PROBING_VALUES))?;
    let inputs = seeds.iter().chain(&largest);
    for tree in inputs.filter_map(|input| generator.tree(input)) {
        landmarks.widen(&tree);
    }
    Ok(StartingPoint {
        landmarks,
        seeds,
        has_small_maximum: largest.is_some_and(|input| input.len() <= MAX_SMALL_BYTES / 2),
    })
}

/// What the spec's `generator` prints, if it has one.
fn from_program(
    problem: &Problem,
    generator: &Generator<'_>,
    mut rng: Rng,
) -> Result<Vec<Vec<u8>>> {
    let seed = rng.next();
    let ask = |&position: &u64| {
        let size = if position < MIN_PROGRAM_SEEDS {
            Size::Min
        } else {
            Size::Small
        };
        generator.ask_program(Rng::new(seed, position), size)
    };
    let inputs = problem.map(&Vec::from_iter(0..PROGRAM_SEEDS), ask)?;
    Ok(inputs.into_iter().flatten().collect())
}

/// The exercise's own words and numbers. What comes first is surest to fit.
fn dictionary(spec: &LoadedSpec, golden: &[&[u8]], programs: &[PathBuf]) -> Result<Dictionary> {
    let mut dictionary = Dictionary::default();
    let solution = spec.solution_program().map(|solution| &solution.file.path);
    let programs = solution.into_iter().chain(programs);
    let of_programs = programs.map(|path| SourceFacts::at(path, &spec.manifest().languages));
    // A statement that cannot be read is no reason not to judge.
    let statement = spec.package.statement().ok().flatten().unwrap_or_default();
    let of_texts =
        [&statement, &spec.format().grammar.text].map(|text| SourceFacts::of(text, None));
    for facts in of_programs.chain(of_texts) {
        dictionary.add_literals(&facts.numbers, &facts.strings);
    }
    dictionary.add_prose(&statement);
    let small = golden.iter().filter(|input| input.len() <= MAX_SMALL_BYTES);
    for input in small.take(3) {
        dictionary.add_prose(&String::from_utf8_lossy(input));
    }
    Ok(dictionary)
}

/// Plans an input to search from. If the spec's largest inputs are small too, it may be one of them.
pub(super) fn small_plan(rng: &mut Rng, has_small_maximum: bool) -> Plan {
    let plan = match rng.up_to(24) {
        0 => Size::Min.into(),
        1 if has_small_maximum => Size::Max.into(),
        _ => Plan::within(*rng.choose(&REACHES)),
    };
    plan.with_spread(match rng.up_to(19) {
        0..9 => Spread::Varied,
        9..17 => Spread::Within(*rng.choose(&SCALES)),
        _ => Spread::Corners,
    })
}

/// Plans an input with nothing special about it, which is where a wrong method most often shows.
pub(super) fn plain_plan(rng: &mut Rng) -> Plan {
    let spread = [
        Spread::Uniform,
        Spread::Uniform,
        Spread::Within(10),
        Spread::Within(100),
        Spread::Within(1000),
    ];
    Plan::within(*rng.choose(&PLAIN_REACHES)).with_spread(*rng.choose(&spread))
}

/// Plans an input of many items and few values, where a rule for ties or repeats is met in every state.
pub(super) fn crowded_plan(rng: &mut Rng) -> Plan {
    let spreads: [fn(u32) -> Spread; 2] = [Spread::Within, Spread::Walk];
    let spread = *rng.choose(&spreads);
    Plan::within(*rng.choose(&CROWDED_REACHES)).with_spread(spread(*rng.choose(&CROWDED_SCALES)))
}

/// Plans a run of calls that takes an object deep into its states.
pub(super) fn walk_plan(rng: &mut Rng) -> Plan {
    Plan::within(*rng.choose(&WALK_REACHES)).with_spread(Spread::Walk(*rng.choose(&WALK_SCALES)))
}

/// Plans the input at this `position` among those of a function that are not searched for.
fn blind_plan(rng: &mut Rng, position: usize) -> Plan {
    if let Some(extreme) = extreme_plans().nth(position) {
        return extreme;
    }
    match rng.one_in(2) {
        true => Plan::within(*rng.choose(&BLIND_REACHES)).with_spread(Spread::Sprinkled),
        false => small_plan(rng, true),
    }
}

/// Draws two in five of so many `tests` of a function or a class, with no regard to the solution.
///
/// A student's code has cases and states that the solution lacks, so no probe leads to them. Only many
/// varied inputs do, and calls are cheap enough for that.
pub(super) fn draw_blind(
    subject: &Subject<'_>,
    corpus: &mut Corpus,
    tests: usize,
    mut rng: Rng,
) -> Result<Vec<EntryId>> {
    let Some(interface) = &subject.problem.spec.manifest().interface else {
        return Ok(Vec::new());
    };
    let mut inputs = Vec::new();
    for position in 0..tests * 2 / 5 {
        let plan = match interface.is_class {
            true => walk_plan(&mut rng),
            false => blind_plan(&mut rng, position),
        };
        let mut stream = Rng::new(rng.next(), position as u64);
        let Some(input) = attempt(&subject.generator, stream.clone(), plan)? else {
            continue;
        };
        let aligned = match position % 3 {
            2 => align(&subject.generator, &input, &mut stream)?,
            _ => None,
        };
        inputs.push(aligned.unwrap_or(input));
    }
    inputs.retain(|input| input.len() <= MAX_SMALL_BYTES);
    let observations = subject.observe_any(&Vec::from_iter(inputs.iter().map(Vec::as_slice)))?;
    let answered = observations
        .into_iter()
        .filter(|own| own.response.status == Status::Exit(0));
    Ok(answered
        .filter_map(|own| corpus.find(&own.input).or_else(|| corpus.add(own)))
        .collect())
}

/// The plans that reach each bound of each value, on short lists.
fn extreme_plans() -> impl Iterator<Item = Plan> {
    let spreads = [
        Spread::Least,
        Spread::Greatest,
        Spread::Widest,
        Spread::Corners,
    ];
    let sizes = [Size::Min.into(), Plan::within(3), Plan::within(12)];
    sizes
        .into_iter()
        .flat_map(move |size| spreads.map(|spread| size.with_spread(spread)))
}

/// The plan at `position` of an endless series: three of the largest size, then one in between.
fn large_plan(position: usize) -> Plan {
    let (group, place) = (position / 4, position % 4);
    if place < 3 {
        let spread = LARGE_SPREADS[(3 * group + place) % LARGE_SPREADS.len()];
        return Plan::from(Size::Max).with_spread(spread);
    }
    let spread = [Spread::Varied, Spread::Within(10), Spread::Within(300)][group % 3];
    Plan::within([300, 3000, 1000, 30_000][group % 4]).with_spread(spread)
}

/// Generates an input, unless the generator finds none this time. A program of the spec's has no such excuse.
pub(super) fn attempt(generator: &Generator<'_>, rng: Rng, plan: Plan) -> Result<Option<Vec<u8>>> {
    match generator.generate(rng, plan.hasty()) {
        Ok(generated) => Ok(Some(generated.input)),
        Err(error) if error.kind() == ErrorKind::Spec && generator.may_edit() => Ok(None),
        Err(error) => Err(error),
    }
}

/// Draws the large inputs for a suite of so many `tests`, the most telling first. They cost too much
/// to search among, so all are kept. Their checks and failed tries may cost about the `budget`.
pub(super) fn draw_large(
    subject: &Subject<'_>,
    corpus: &mut Corpus,
    tests: usize,
    budget: u64,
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
    let made_before = subject.making_price();
    let positions: Vec<usize> = (0..wanted).collect();
    for batch in positions.chunks(BATCH) {
        let observe =
            |&position: &usize| observe_large(subject, Rng::new(seed, position as u64), position);
        for observation in subject.problem.map(batch, observe)?.into_iter().flatten() {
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
        let is_bulky = bytes > MAX_TOTAL_BYTES && batch[0] >= BATCH;
        let is_dear = subject.making_price() - made_before > budget;
        if has_enough || is_bulky || is_dear || subject.is_very_late() {
            break;
        }
    }
    Ok(drawn)
}

fn observe_large(subject: &Subject<'_>, rng: Rng, position: usize) -> Result<Option<Observation>> {
    let generator = &subject.generator;
    // A spec that has a program seldom gets a large legal input without it.
    let printed = if position % 3 < 2 {
        generator.ask_program(rng.clone(), Size::Max)?
    } else {
        None
    };
    let input = match printed {
        None => attempt(generator, rng, large_plan(position))?,
        input => input,
    };
    let Some(input) = input else {
        return Ok(None);
    };
    Ok(subject.observe_any(&[&input])?.pop())
}

/// A few short inputs that the search had no time to finish: the shortest, where an endless loop
/// would show, and then those that differ most.
pub(super) fn pick_slow(corpus: &Corpus, tests: usize, rng: Rng) -> Vec<EntryId> {
    let entries = &corpus.entries;
    let is_unfinished = |&id: &EntryId| entries[id].response.status == Status::Unfinished;
    let unfinished = entries.indices().filter(is_unfinished);
    let shortest = unfinished.min_by_key(|&id| entries[id].input.len());

    let mut selector = Selector::new(corpus, rng);
    let varied = iter::from_fn(|| selector.next_for(corpus, Aspect::Slow));
    let wanted = (tests / 16).max(usize::from(tests >= 4));
    shortest.into_iter().chain(varied).take(wanted).collect()
}

/// Whether nearly every input has a kind of answer to itself, as when a number is spelt out in words.
pub(super) fn has_endless_kinds(subject: &Subject<'_>, mut rng: Rng) -> Result<bool> {
    const LEAST_WORDS: usize = 16;
    const DRAWS: usize = 40;
    if subject.landmarks.dictionary.strings.len() < LEAST_WORDS || subject.runner.is_plain() {
        return Ok(false);
    }
    let (plan, mut kinds) = (Plan::within(2).with_spread(Spread::Uniform), HashSet::new());
    for _ in 0..DRAWS {
        if let Some(input) = attempt(&subject.generator, Rng::new(rng.next(), 0), plan)? {
            kinds.extend(subject.glimpse(&input, subject.runner.step_limit(100))?.0);
        }
    }
    Ok(kinds.len() > DRAWS * 3 / 4)
}
