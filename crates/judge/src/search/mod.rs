//! The search for a suite, guided by the solution.
//!
//! 1. `material` gathers the exercise's words, numbers and bounds.
//! 2. `explore` generates and mutates short inputs, and the `corpus` files each run under its
//!    features: of its `answer`, of its `shape`, and of its way through the solution. Inputs with
//!    rare features are mutated further. Between rounds, the solution's `mutants` are run.
//! 3. `large` draws the long inputs, and `select` takes the most useful of the rest.
//! 4. `confirm` runs the real solution on each, which gives the answers and finds its faults.
//!
//! The budget is in the `runner`'s prices, so the clock has no say in which tests are chosen.

mod answer;
mod confirm;
mod corpus;
mod explore;
mod feature;
mod large;
mod material;
mod mutants;
mod observe;
mod plans;
mod runner;
mod select;
mod shape;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use engine::testgen::generate::Rng;
use run::LoadedSpec;
use run::instrument::{Request, Response};
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::parallel;

use super::answers::Judge;
use super::audit::Auditor;
use super::compare::Expected;
use super::observer::{Observer, Stage};
use super::strength::Evidence;
use confirm::Confirmer;
use corpus::{Corpus, EntryId};
use explore::Explorer;
use feature::Aspect;
use mutants::Mutants;
use observe::Subject;
use runner::{Runner, start_price};
use select::Selector;

pub(super) use material::AnswerKinds;

pub const DEFAULT_TESTS: u64 = 200;
pub const DEFAULT_SEED: u64 = 1;
pub const DEFAULT_EFFORT: f64 = 1.0;

/// In nominal nanoseconds, for an effort of 1.
const BUDGET: f64 = 9.5e9;
/// For a solution whose slowness no step shows. No ordinary search comes near it.
const LONGEST_SEARCH: Duration = Duration::from_secs(120);
/// After so many attempts with no new input, there is taken to be none left.
const FRUITLESS_ATTEMPTS: usize = 1500;
/// How many small inputs the instrumented solution must get right.
const CALIBRATION_INPUTS: usize = 6;

/// In hundredths of a small input's, for each heavy test that is watched for the lines it reaches.
const WATCHING_ALLOWANCE: u64 = 3000;

/// Which tests to search for.
#[derive(Clone, Copy)]
pub struct Generation {
    pub count: u64,
    pub seed: u64,
    /// Multiplies the budget.
    pub effort: f64,
}

pub(super) struct Found {
    /// The smallest first.
    pub tests: Vec<(Vec<u8>, Expected)>,
    pub evidence: Evidence,
}

/// The tests to add to the `golden` inputs. The words and numbers of any `programs` are tried too.
pub(super) fn search(
    judge: &Judge<'_>,
    golden: &[&[u8]],
    programs: &[PathBuf],
    generation: Generation,
    observer: &mut impl Observer,
) -> Result<Found> {
    let stream = |number| Rng::new(generation.seed, number);
    let material = material::gather(judge, golden, programs, stream(0))?;
    let samples: Vec<&[u8]> = material
        .seeds
        .iter()
        .take(CALIBRATION_INPUTS)
        .map(Vec::as_slice)
        .collect();
    // Each of the two waits for a compiler.
    let (runner, auditor) = thread::scope(|scope| {
        let auditor = scope.spawn(|| Auditor::new(judge));
        (Runner::new(judge, &samples), auditor.join())
    });
    let auditor = auditor.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    let subject = Subject {
        generator: &judge.generator,
        runner: runner?,
        landmarks: material.landmarks,
    };

    let mut search = Search {
        subject: &subject,
        corpus: Corpus::new(stream(1)),
        explorer: Explorer::new(stream(2), material.has_small_maximum),
        mutants: Mutants::new(judge, &subject.runner, stream(3)),
        golden: golden.len(),
        tests: generation.count as usize,
        effort: generation.effort,
        attempt_price: attempt_price(judge.spec),
    };
    let mut suite = search.add_golden(golden)?;
    let seeds = subject.observe(material.seeds, subject.runner.step_limit(100))?;
    for observation in seeds {
        search.corpus.add(observation);
    }
    let outcome = search.explore(observer);
    observer.progress(Stage::Searching, 1, 1);
    let is_cut_short = outcome?;

    let mut reserved = large::draw(&subject, &mut search.corpus, search.tests, stream(4).next())?;
    reserved.extend(large::slow(&search.corpus, search.tests, stream(6)));
    let mut selector = Selector::new(&search.corpus, stream(5));
    for &id in &suite {
        selector.take(&search.corpus, id);
    }
    let confirmer = Confirmer::new(&auditor, &search.corpus, &subject.runner);
    let confirmed = confirmer.fill(&mut selector, &reserved, search.tests, observer)?;

    let discarded = search.corpus.discarded.len();
    if discarded > 0
        && confirmed.tests.is_empty()
        && confirmed.faults.is_empty()
        && search.tests > 0
        && suite.is_empty()
    {
        return Err(all_discarded(judge.spec, discarded));
    }
    suite.extend(confirmed.tests.iter().map(|&(id, _)| id));
    let budget = search.budget() / 6;
    let evidence = Evidence {
        inputs: search.corpus.entries.len(),
        obstacle: subject.runner.obstacle,
        is_cut_short,
        mutants: search.mutants.count(),
        survivors: search
            .mutants
            .survivors(&mut search.corpus, &suite, budget)?,
        unreached: search.unreached(&suite)?,
        unwatched: suite
            .iter()
            .filter(|&&id| !search.corpus.entries[id].is_answered())
            .count(),
        faults: confirmed.faults,
        most_seconds: auditor.most_used().0.as_secs_f64(),
        most_memory: auditor.most_used().1,
    };
    let entries = &mut search.corpus.entries;
    let with_input =
        |(id, expected): (EntryId, _)| (std::mem::take(&mut entries[id].input), expected);
    let tests = confirmed.tests.into_iter().map(with_input).collect();
    Ok(Found { tests, evidence })
}

fn attempt_price(spec: &LoadedSpec) -> u64 {
    let validator = spec
        .validator
        .as_ref()
        .map_or(0, |validator| 2 * start_price(&validator.0));
    let generator = spec
        .input_generator
        .as_ref()
        .filter(|_| spec.manifest().is_generator_only);
    validator + generator.map_or(0, |generator| start_price(&generator.0))
}

fn all_discarded(spec: &LoadedSpec, inputs: usize) -> Error {
    let message = format!("the solution discards all {inputs} inputs that were made");
    let advice = "say more with keys, or name a program that prints legal inputs, as in `generator = \"gen.py\"`";
    Error::spec(
        Diagnostic::error(message)
            .in_file(&spec.format().manifest.name)
            .note(advice),
    )
}

struct Search<'a> {
    subject: &'a Subject<'a>,
    corpus: Corpus,
    explorer: Explorer,
    mutants: Mutants<'a>,
    /// How many golden cases there are, and how many tests are wanted beside them.
    golden: usize,
    tests: usize,
    effort: f64,
    /// Of the programs that are run for each attempt at an input.
    attempt_price: u64,
}

impl Search<'_> {
    fn budget(&self) -> u64 {
        (BUDGET * self.effort) as u64
    }

    fn add_golden(&mut self, golden: &[&[u8]]) -> Result<Vec<EntryId>> {
        let observations = large::observe_all(self.subject, golden)?;
        Ok(observations
            .into_iter()
            .filter_map(|observation| self.corpus.add(observation))
            .collect())
    }

    /// Says whether the clock had to end it.
    fn explore(&mut self, observer: &mut impl Observer) -> Result<bool> {
        let start = Instant::now();
        let budget = self.budget();
        let mut spent = 0;
        let mut spent_on_mutants = 0;
        let mut spent_at_discovery = 0;
        let mut attempts = 0;
        let mut fruitless = 0;
        let mut size = 24;
        // Whatever they cost.
        let least_inputs = self.golden + self.tests;
        loop {
            let has_enough = self.corpus.entries.len() >= least_inputs;
            let leads = self.mutants.leads(&self.corpus);
            let is_stale = leads.is_empty() && spent > budget / 2 + 3 * spent_at_discovery;
            if (has_enough && (spent >= budget || is_stale)) || fruitless >= FRUITLESS_ATTEMPTS {
                return Ok(false);
            }
            let is_late = start.elapsed() > LONGEST_SEARCH.mul_f64(self.effort.max(1.0));
            if is_late && attempts >= self.tests {
                return Ok(true);
            }
            observer.progress(
                Stage::Searching,
                (spent.min(budget - 1) * 100 / budget) as usize,
                100,
            );

            let known = self.discoveries();

            let round = self
                .explorer
                .round(self.subject, &mut self.corpus, size, &leads)?;
            let price = round.price + self.attempt_price * size as u64;
            attempts += size;
            fruitless = if round.new_inputs == 0 {
                fruitless + size
            } else {
                0
            };
            spent += price;
            if spent_on_mutants < spent / 3 {
                let price = self.mutants.pass(&mut self.corpus, size)?;
                spent_on_mutants += price;
                spent += price;
            }
            if self.discoveries() > known {
                spent_at_discovery = spent;
            }
            size = self.round_size(price / size as u64).min(4 * size);
        }
    }

    /// Many rounds learn more than a few large ones.
    fn round_size(&self, price_of_attempt: u64) -> usize {
        const LEAST_ROUNDS: u64 = 16;
        let affordable = self.budget() / LEAST_ROUNDS / price_of_attempt.max(1);
        let batch = self.subject.runner.prices.batch;
        (affordable as usize).clamp(8, (4 * batch).min(600))
    }

    /// How much is known of what the solution does.
    fn discoveries(&self) -> usize {
        let aspects = [Aspect::Answer, Aspect::Branch, Aspect::Path, Aspect::Kill];
        aspects
            .map(|aspect| self.corpus.features_of(aspect).len())
            .iter()
            .sum()
    }

    /// The lines with a statement that no test of the `suite` was seen to reach.
    fn unreached(&self, suite: &[EntryId]) -> Result<Vec<usize>> {
        let entries = || suite.iter().map(|&id| &self.corpus.entries[id]);
        let mut responses: Vec<&Response> = entries().map(|entry| &entry.response).collect();
        if self.lines_missed(&responses).is_empty() {
            return Ok(Vec::new());
        }
        // The heavy tests were not watched, and may be all that gets there.
        let runner = &self.subject.runner;
        let mut heavy: Vec<&[u8]> = entries()
            .filter(|entry| !entry.is_answered())
            .map(|entry| &entry.input[..])
            .collect();
        heavy.sort_by_key(|input| Reverse(input.len()));
        let watch = |input: &&[u8]| {
            runner.run(&[Request::new(input, runner.step_limit(WATCHING_ALLOWANCE))])
        };
        let watched = parallel::map(&heavy, watch)?;
        responses.extend(watched.iter().flatten());
        Ok(self.lines_missed(&responses))
    }

    fn lines_missed(&self, responses: &[&Response]) -> Vec<usize> {
        let probes = self.subject.runner.probes();
        let mut is_reached = vec![false; probes.len()];
        for reading in responses.iter().flat_map(|response| &response.readings) {
            is_reached[reading.probe.index()] = true;
        }
        for probe in &self.corpus.reached_by_discarded {
            is_reached[probe.index()] = true;
        }
        let missed = probes
            .iter()
            .zip(is_reached)
            .filter(|(probe, is_reached)| probe.is_statement() && !is_reached);
        let lines: BTreeSet<usize> = missed.map(|(probe, _)| probe.line).collect();
        lines.into_iter().collect()
    }
}
