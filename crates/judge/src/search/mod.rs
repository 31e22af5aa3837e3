//! The search for a suite, guided by the solution.
//!
//! 1. `inputs` gathers the exercise's words, numbers and bounds, and the first inputs.
//! 2. `explore` makes short inputs, each by a `recipe`, and the `corpus` files each run under every
//!    `feature` of it: of its answer, of its `shape`, and of its way through the solution. Inputs with
//!    rare features are edited further. Between rounds, the solution's `mutants` are run.
//!    At the end, `aim` tries for the cut-offs between real numbers that are still untested.
//! 3. `inputs` draws large ones and any blind ones, more large ones are `grown`, and `select` takes the
//!    most useful of the rest. `fair` keeps out those whose answer hangs on rounding.
//! 4. `confirm` runs the real solution on each, which gives the answers and finds its faults.
//!
//! The budget is in the `runner`'s prices, so the clock has no say in which tests are chosen.

mod aim;
mod confirm;
mod corpus;
mod explore;
mod fair;
mod feature;
mod grown;
mod inputs;
mod mutants;
mod ordinary;
mod recipe;
mod runner;
mod select;
mod shape;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::thread;

use engine::testgen::generate::Rng;
use run::instrument::{Change, Obstacle, Precision, Request, Response};
use run::{LoadedSpec, ResourceUse};
use serde::{Deserialize, Serialize};
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::text::{counted, listed, quote};

use self::confirm::Selection;
use self::corpus::{Corpus, EntryId};
use self::explore::Explorer;
use self::fair::{RoundingEvidence, Sieve};
use self::feature::Aspect;
use self::mutants::Mutants;
pub(crate) use self::ordinary::with_ordinary;
pub(crate) use self::runner::start_of;
use self::runner::{SolutionRunner, Subject};
use self::select::Selector;
use crate::audit::SolutionFault;
use crate::compare::Expected;
use crate::problem::Problem;
use crate::rounding::has_decimals;
use crate::session::Stage;

/// What a search with an effort of 1 may cost, in nominal nanoseconds.
const BUDGET: f64 = 13e9;
/// No input is taken to be left after so many attempts with no new one.
const FRUITLESS_ATTEMPTS: usize = 1500;
/// How many small inputs the instrumented solution must get right.
const CALIBRATION_INPUTS: usize = 6;

/// What watching a heavy test for the lines that it reaches may cost, in hundredths of a small run.
const WATCHING_ALLOWANCE: u64 = 3000;

/// Which tests to search for. The same values give the same tests on any machine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Generation {
    /// The number of tests. With 0, only the golden cases are run. By default it is 200, or 1,000 for
    /// a function or a class, whose tests share a process and so cost little.
    pub count: Option<u64>,
    /// The seed of the search, which is 1 by default.
    pub seed: u64,
    /// How many times as long as by default the search goes on.
    pub effort: f64,
}

impl Generation {
    /// The values that `effort` may have.
    pub const EFFORTS: RangeInclusive<f64> = 0.01..=100.0;
    /// The most that `count` may be.
    pub const MAX_COUNT: u64 = 1_000_000;

    /// The number of tests that it asks of this `spec`.
    #[doc(hidden)]
    pub fn count_for(self, spec: &LoadedSpec) -> u64 {
        let is_called = spec.manifest().interface.is_some();
        self.count.unwrap_or(if is_called { 1000 } else { 200 })
    }

    pub(crate) fn require_sense(self) -> Result<()> {
        if Self::EFFORTS.contains(&self.effort) && self.count <= Some(Self::MAX_COUNT) {
            return Ok(());
        }
        let message = "a search takes an effort from 0.01 to 100, and at most a million tests";
        Err(Error::usage(Diagnostic::error(message)))
    }
}

impl Default for Generation {
    fn default() -> Self {
        Self {
            count: None,
            seed: 1,
            effort: 1.0,
        }
    }
}

/// What a search gives.
pub(crate) struct Found {
    /// Each input with its answer, the smallest first.
    pub tests: Vec<(Vec<u8>, Expected)>,
    pub evidence: Evidence,
    pub faults: Vec<SolutionFault>,
    /// The positions of the ordinary tests, in a suite of the golden cases and then these.
    pub ordinary: Vec<usize>,
}

/// What a search learned of the strength of its tests.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The number of inputs that it ran.
    pub inputs: usize,
    /// The number of small changes that were made to the solution, to see if a test notices.
    pub mutants: usize,
    /// The changes that no test notices.
    pub survivors: Vec<Survivor>,
    /// The lines of the solution that no test reaches.
    pub unreached: Vec<usize>,
    /// The number of tests that are too large or too slow to run the mutants on.
    pub unwatched: usize,
    /// The most seconds of CPU time that the solution took for one test.
    pub most_seconds: f64,
    /// The most bytes of memory that the solution took for one test.
    pub most_memory: u64,
    obstacle: Option<Obstacle>,
    is_cut_short: bool,
    rounding: RoundingEvidence,
}

impl Evidence {
    pub(crate) fn set_usage(&mut self, most: ResourceUse) {
        (self.most_seconds, self.most_memory) = (most.cpu.as_secs_f64(), most.memory);
    }

    /// Says why the search could not see inside the solution, if it could not.
    pub fn obstacle_note(&self) -> Option<String> {
        let reason = match self.obstacle? {
            Obstacle::Language => "it is not in C, C++, Java, JavaScript or Python",
            Obstacle::SeveralFiles => "it has more than one source file",
            Obstacle::DoesNotBuild => "it does not build with probes in it",
            Obstacle::GivesOtherAnswers => "it does not give the same answers with probes in it",
            Obstacle::Interactive => "it talks with an interactor",
            Obstacle::TooSlow => "it is too slow with probes in it",
        };
        Some(format!(
            "the search went by the solution's answers alone, since {reason}"
        ))
    }

    /// Says that the clock ended the search, if it did.
    pub fn cut_short_note(&self) -> Option<&'static str> {
        self.is_cut_short.then_some(
            "the solution is so slow that the search was stopped by the clock; another may choose other tests",
        )
    }

    /// The number of inputs that were kept out of the suite because their answer hangs on rounding.
    pub fn left_out_for_rounding(&self) -> usize {
        self.rounding.left_out
    }

    /// Says how many inputs were left out for rounding, if any were.
    pub fn left_out_note(&self) -> Option<String> {
        let inputs = counted(self.rounding.left_out, "input");
        (self.rounding.left_out > 0)
            .then(|| format!("{inputs} left out, where the answer hangs on rounding"))
    }

    /// Says which programs may still fail for their rounding alone, if any may.
    pub fn precision_note(&self) -> Option<&'static str> {
        match self.rounding.precision {
            _ if self.rounding.keeps_unfair => Some(
                "nearly every answer hangs on rounding, so a right program may fail these tests",
            ),
            Precision::Float => None,
            Precision::Double => {
                Some("a `float` gets most inputs wrong, so a program needs `double` to pass")
            }
            Precision::Full => Some(
                "most answers show the last digits of a `double`, so a right program with another formula may fail",
            ),
        }
    }

    /// Names the lines of the solution that no test reaches, if there are any.
    pub fn unreached_note(&self) -> Option<String> {
        let noun = match self.unreached.len() {
            0 => return None,
            1 => "line",
            _ => "lines",
        };
        let lines = listed(&self.unreached, "and");
        Some(format!("no test reaches {noun} {lines} of the solution"))
    }
}

/// A change to the solution that no test notices.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Survivor {
    /// The line of the change, counted from 1.
    pub line: usize,
    /// Its column in bytes, counted from 1.
    pub column: usize,
    code: String,
    change: Change,
}

impl Survivor {
    /// Says what was changed, as in "`<=` for `<` in `a < b`".
    pub fn change(&self) -> String {
        let code = quote(Vec::from_iter(self.code.split_whitespace()).join(" "));
        match &self.change {
            Change::Dropped => format!("{code} dropped"),
            Change::AlwaysTrue => format!("{code} always true"),
            Change::AlwaysFalse => format!("{code} always false"),
            Change::Operator { from, to } => format!("`{to}` for `{from}` in {code}"),
            Change::OneLess => format!("one less than {code}"),
            Change::OneMore => format!("one more than {code}"),
            Change::Misspelt => format!("{code} misspelt"),
        }
    }
}

/// The tests to add to the `golden` inputs. The words and numbers of any `programs` are tried too.
pub(crate) fn search(
    problem: &Problem,
    golden: &[&[u8]],
    programs: &[PathBuf],
    generation: Generation,
) -> Result<Found> {
    let stream = |number| Rng::new(generation.seed, number);
    let generator = problem.spec.hasty_generator();
    let start = inputs::gather(problem, &generator, golden, programs, stream(0))?;
    let samples = &start.seeds[..start.seeds.len().min(CALIBRATION_INPUTS)];
    // Each of the three waits for a compiler.
    let runner = thread::scope(|scope| {
        scope.spawn(|| problem.audit().is_ok());
        scope.spawn(|| problem.rounding().is_ok());
        SolutionRunner::new(problem, samples)
    });
    let mut subject = Subject::new(problem, generator, runner?, start.landmarks);
    subject.landmarks.words_are_values = inputs::has_endless_kinds(&subject, stream(9))?;

    let mut search = Search {
        sieve: Sieve::new(problem, problem.rounding()?),
        subject: &subject,
        corpus: Corpus::new(stream(1)),
        explorer: Explorer::new(stream(2), start.has_small_maximum, problem),
        mutants: Mutants::new(&subject, stream(3)),
        golden: golden.len(),
        tests: generation.count_for(&problem.spec) as usize,
        effort: generation.effort,
    };
    let golden = subject.observe_any(golden)?.into_iter();
    let mut suite: Vec<EntryId> = golden.filter_map(|one| search.corpus.add(one)).collect();
    search.sieve.admit(&suite);
    let seeds = subject.observe(start.seeds, subject.runner.step_limit(100))?;
    for observation in seeds {
        search.corpus.add(observation);
    }
    let outcome = search.explore();
    problem.progress(Stage::Searching, 1, 1);
    let is_cut_short = outcome?;
    if has_decimals(problem) && !is_cut_short {
        search.aim_at_cut_offs()?;
    }

    let (tests, budget) = (search.tests, search.budget());
    let mut reserved = inputs::draw_large(
        &subject,
        &mut search.corpus,
        tests,
        budget / 2,
        stream(4).next(),
    )?;
    reserved.extend(grown::grow_large(
        &subject,
        &mut search.corpus,
        tests,
        budget / 6,
        stream(8),
    )?);
    reserved.extend(inputs::draw_blind(
        &subject,
        &mut search.corpus,
        search.tests,
        stream(7),
    )?);
    // What a hunt finds becomes a plain test, so it must be firm.
    let is_hunt = !programs.is_empty();
    if !is_hunt {
        let needs = search.boundaries_at_risk();
        reserved.splice(..0, search.sieve.admit_for(&search.corpus, needs)?);
    }
    reserved.extend(inputs::pick_slow(&search.corpus, search.tests, stream(6)));
    let mut selector = Selector::new(&search.corpus, stream(5));
    for &id in &suite {
        selector.take(&search.corpus, id);
    }
    let mut selection = Selection::new(problem, &search.corpus, &subject.runner, &search.sieve)?;
    let faults = selection.fill(&mut selector, &reserved, search.tests)?;
    let Selection {
        mut tests,
        usage,
        rounding,
        ..
    } = selection;

    tests.retain(|(_, expected)| !(is_hunt && expected.needs_double));

    let discarded = search.corpus.discarded.len();
    if discarded > 0 && tests.is_empty() && faults.is_empty() && suite.is_empty() {
        return Err(all_discarded(&problem.spec, discarded));
    }
    suite.extend(tests.iter().map(|&(id, _)| id));
    let budget = budget / 6;
    let evidence = Evidence {
        inputs: search.corpus.entries.len(),
        obstacle: subject.runner.obstacle,
        is_cut_short,
        rounding,
        mutants: search.mutants.count(),
        survivors: search
            .mutants
            .survivors(&mut search.corpus, &suite, budget)?,
        unreached: search.unreached(&suite)?,
        unwatched: suite
            .iter()
            .filter(|&&id| !search.corpus.entries[id].is_answered())
            .count(),
        most_seconds: usage.cpu.as_secs_f64(),
        most_memory: usage.memory,
    };
    let entries = &mut search.corpus.entries;
    let with_input =
        |(id, expected): (EntryId, _)| (std::mem::take(&mut entries[id].input), expected);
    let tests = tests.into_iter().map(with_input).collect();
    Ok(Found {
        tests,
        evidence,
        faults,
        ordinary: Vec::new(),
    })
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
    sieve: Sieve<'a>,
    /// How many golden cases there are, and how many tests are wanted beside them.
    golden: usize,
    tests: usize,
    effort: f64,
}

impl Search<'_> {
    fn budget(&self) -> u64 {
        (BUDGET * self.effort) as u64
    }

    /// Searches until the budget is spent, and says whether the clock had to end it.
    fn explore(&mut self) -> Result<bool> {
        let problem = self.subject.problem;
        let budget = self.budget();
        let mut spent = 0;
        let mut spent_on_mutants = 0;
        let mut spent_at_discovery = 0;
        let mut fruitless = 0;
        let mut size = 24;
        // So many are needed whatever they cost.
        let least_inputs = self.golden + self.tests;
        loop {
            problem.options.cancel.check()?;
            let has_enough = self.corpus.entries.len() >= least_inputs;
            let leads = self.mutants.leads(&self.corpus);
            let is_stale = leads.is_empty() && spent > budget / 2 + 3 * spent_at_discovery;
            // Where nearly every edit is refused, even so many may cost too much.
            let is_done = if has_enough {
                spent >= budget || is_stale
            } else {
                self.subject.making_price() >= 2 * budget.max(BUDGET as u64)
            };
            if is_done || fruitless >= FRUITLESS_ATTEMPTS {
                return Ok(false);
            }
            if (has_enough && self.subject.is_late()) || self.subject.is_very_late() {
                return Ok(true);
            }
            let percent = (spent.min(budget - 1) * 100 / budget) as usize;
            problem.progress(Stage::Searching, percent, 100);

            let known = self.discoveries();

            let round = self
                .explorer
                .round(self.subject, &mut self.corpus, size, &leads)?;
            let price = round.price;
            fruitless = if round.new_inputs == 0 {
                fruitless + size
            } else {
                0
            };
            spent += price;
            if spent_on_mutants < spent / 3 {
                let price = self.mutants.pass(&mut self.corpus, &self.sieve, size)?;
                spent_on_mutants += price;
                spent += price;
            }
            if self.discoveries() > known {
                spent_at_discovery = spent;
            }
            size = self.round_size(price / size as u64).min(2 * size);
        }
    }

    fn aim_at_cut_offs(&mut self) -> Result<()> {
        const MAX_CUT_OFFS: usize = 12;
        for comparison in self.mutants.open_cut_offs().into_iter().take(MAX_CUT_OFFS) {
            let aimed = aim::at(comparison, self.subject, &mut self.corpus)?;
            self.mutants.try_on(&aimed, &mut self.corpus, &self.sieve)?;
        }
        Ok(())
    }

    /// The attempts of the next round. Many rounds learn more than a few large ones.
    fn round_size(&self, price_of_attempt: u64) -> usize {
        const LEAST_ROUNDS: u64 = 16;
        let affordable = self.budget() / LEAST_ROUNDS / price_of_attempt.max(1);
        let batch = self.subject.runner.prices.batch;
        (affordable as usize).clamp(8, (4 * batch).min(600))
    }

    /// How much is known of what the solution does.
    fn discoveries(&self) -> usize {
        let aspects = [
            Aspect::Answer,
            Aspect::Branch,
            Aspect::Path,
            Aspect::Reach,
            Aspect::Kill,
        ];
        aspects
            .map(|aspect| self.corpus.features_of(aspect).len())
            .iter()
            .sum()
    }

    /// For each boundary that may have no firm test, the entries that lie on it. Mutants show which
    /// boundaries those are. With none, it may be any that lies between two kinds of answer.
    fn boundaries_at_risk(&self) -> Vec<Vec<EntryId>> {
        if self.mutants.count() > 0 {
            return self.mutants.lacking_firm_killers();
        }
        let boundaries = self.corpus.features_of(Aspect::Boundary).iter();
        Vec::from_iter(boundaries.map(|&id| self.corpus.features[id].holders.clone()))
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
        let watched = self.subject.problem.map(&heavy, watch)?;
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
