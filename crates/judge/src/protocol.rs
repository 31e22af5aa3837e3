//! How one run of a program on one input is found right or wrong.
//!
//! A spec's [`Protocol`] is chosen once, from its manifest, and [`Protocol::try_program`] is the only
//! way to try a program: on the suite, on the samples that choose among a student's files, and on the
//! inputs of shrinking.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use engine::spec::{CompareMode, Limits, Output};
use run::{Ending, Interaction, Jury, LoadedSpec, Program, Run};
use support::cleanup::Scratch;
use support::error::Result;
use support::files;

use crate::compare::{Expected, compare};
use crate::lenient::{self, Decoration, Sample};
use crate::problem::Problem;
use crate::suite::Test;
use crate::verdict::{Difference, Verdict};

/// How much more than the right output is kept of a wrong one. A flood is of no use to anyone.
const EXCESS_BYTES: usize = 64 << 10;
/// How many runs a program's prompts are learned from, and how long each one's texts may be.
const LEARNING_RUNS: usize = 16;
const LEARNING_BYTES: usize = 16 << 10;

/// What runs a program under judgement. It is a built [`Program`], or in tests a closure.
pub(crate) trait Executor: Send + Sync {
    fn limits(&self) -> Limits;

    /// Runs it with the file `input` as its standard input.
    fn run(&self, input: &Path) -> Result<Run>;

    /// Runs it with an `interactor`, which alone sees the `input` and the `answer`.
    fn talk(&self, interactor: &Jury, input: &Path, answer: &[u8]) -> Result<Interaction>;

    /// Whether a `run` failed only for reading past its input, as after "Press Enter to exit".
    fn has_asked_for_more(&self, run: &Run) -> bool;
}

impl Executor for Program {
    fn limits(&self) -> Limits {
        self.limits()
    }

    fn run(&self, input: &Path) -> Result<Run> {
        self.run(Some(input), &[])
    }

    fn talk(&self, interactor: &Jury, input: &Path, answer: &[u8]) -> Result<Interaction> {
        interactor.talk_to(self, input, answer)
    }

    fn has_asked_for_more(&self, run: &Run) -> bool {
        self.has_asked_for_more(run)
    }
}

/// What came of trying a program on one input.
pub(crate) struct Trial {
    pub failure: Option<FailedRun>,
    pub cpu: Duration,
}

/// A run that was not right.
pub(crate) struct FailedRun {
    pub difference: Difference,
    /// What the program printed, or with an interactor their dialogue.
    pub actual: Vec<u8>,
    /// What it gave for its answer, which is `actual` without the prompts that were seen.
    #[allow(dead_code)]
    pub answer: Vec<u8>,
    pub is_dialogue: bool,
    pub stderr: Vec<u8>,
    /// Whether it went wrong only once the input's last line end was taken away.
    pub lacked_final_newline: bool,
}

impl FailedRun {
    pub(crate) fn verdict(&self) -> Verdict {
        self.difference.verdict()
    }
}

pub(crate) struct Protocol {
    spec: LoadedSpec,
    decider: Decider,
}

/// What has the last word on a program that ended well.
enum Decider {
    Comparison,
    /// A comparison that first learns each program's own prompts and labels.
    Lenient,
    Checker(Arc<Jury>),
    /// An interactor, and after it any checker, which reads its log.
    Interactor(Arc<Jury>),
}

impl Protocol {
    pub(crate) fn of(spec: &LoadedSpec) -> Self {
        let is_lenient = spec.manifest().output.comparison == CompareMode::Lenient;
        let decider = match (&spec.interactor, &spec.checker) {
            (Some(interactor), _) => Decider::Interactor(interactor.clone()),
            (None, Some(checker)) => Decider::Checker(checker.clone()),
            (None, None) if is_lenient => Decider::Lenient,
            (None, None) => Decider::Comparison,
        };
        let spec = spec.clone();
        Self { spec, decider }
    }

    /// Whether programs talk with an interactor, so that an output is nothing to compare.
    pub(crate) fn is_interactive(&self) -> bool {
        matches!(self.decider, Decider::Interactor(_))
    }

    pub(crate) fn is_lenient(&self) -> bool {
        matches!(self.decider, Decider::Lenient)
    }

    pub(crate) fn rules(&self) -> &Output {
        &self.spec.manifest().output
    }

    /// The part of the solution's `output` that is the answer. An interactor alone needs none.
    pub(crate) fn answer_in(&self, output: Vec<u8>) -> Vec<u8> {
        if self.is_interactive() && self.spec.checker.is_none() {
            return Vec::new();
        }
        output
    }

    /// Runs a `program` on the valid file `input`, and says how it fails, if it does.
    pub(crate) fn try_program(
        &self,
        program: &TestedProgram,
        input: &Path,
        expected: &Expected,
    ) -> Result<Trial> {
        if let Decider::Interactor(interactor) = &self.decider {
            return self.try_dialogue(program, interactor, input, expected);
        }
        let trial = self.try_output(program, input, input, expected)?;
        if trial.failure.is_some() || !self.spec.manifest().is_final_newline_optional {
            return Ok(trial);
        }
        let content = files::read(input)?;
        // An empty last line would vanish with its line end.
        let can_be_cut = |cut: &&[u8]| cut.last().is_some_and(|&last| last != b'\n');
        let Some(cut) = content.strip_suffix(b"\n").filter(can_be_cut) else {
            return Ok(trial);
        };
        let folder = Scratch::new()?;
        let mut trial = self.try_output(program, &folder.store("input", cut)?, input, expected)?;
        if let Some(failure) = &mut trial.failure {
            failure.lacked_final_newline = true;
        }
        Ok(trial)
    }

    /// The program is `given` a file that stands for the valid `input`.
    fn try_output(
        &self,
        program: &TestedProgram,
        given: &Path,
        input: &Path,
        expected: &Expected,
    ) -> Result<Trial> {
        let run = self.run_fairly(program, || program.executor.run(given), |run| run.ending)?;
        let bad_ending = self.bad_ending(program, &run);
        let difference = match &program.decoration {
            None if bad_ending.is_none() => self.check(input, expected, &run.stdout)?,
            Some(decoration) if self.has_printed_all(program, &run) => {
                let difference =
                    self.compare_leniently(decoration, input, expected, &run.stdout)?;
                difference.map(|difference| bad_ending.unwrap_or(difference))
            }
            _ => bad_ending,
        };
        let mut actual = run.stdout;
        actual.truncate(expected.output.len() + EXCESS_BYTES);
        let failure = difference.map(|difference| FailedRun {
            difference,
            answer: actual.clone(),
            actual,
            is_dialogue: false,
            stderr: run.stderr,
            lacked_final_newline: false,
        });
        let cpu = run.cpu;
        Ok(Trial { failure, cpu })
    }

    /// A rejection that comes first outranks a time-out or a crash, and they outrank one that comes
    /// later, as in ICPC.
    fn try_dialogue(
        &self,
        program: &TestedProgram,
        interactor: &Jury,
        input: &Path,
        expected: &Expected,
    ) -> Result<Trial> {
        let talk = || program.executor.talk(interactor, input, &expected.output);
        let mut talk = self.run_fairly(program, talk, |talk| talk.run.ending)?;
        if let (Some(checker), None) = (&self.spec.checker, &talk.rejection) {
            talk.rejection = checker.check(input, &expected.output, &talk.log)?;
        }
        let rejection = talk.rejection.map(|said| Difference::Interactor { said });
        let difference = self.bad_ending(program, &talk.run).or(rejection);
        let failure = difference.map(|difference| FailedRun {
            difference,
            answer: Vec::new(),
            actual: talk.transcript,
            is_dialogue: true,
            stderr: talk.run.stderr,
            lacked_final_newline: false,
        });
        let cpu = talk.run.cpu;
        Ok(Trial { failure, cpu })
    }

    /// Neighbours slow a program down, through the caches and memory that they share. So a `run` that
    /// times out is repeated alone in the pool, until the program has timed out that way once.
    fn run_fairly<T>(
        &self,
        program: &TestedProgram,
        run: impl Fn() -> Result<T>,
        ending: fn(&T) -> Ending,
    ) -> Result<T> {
        let times_out = |run: &T| matches!(ending(run), Ending::CpuLimit | Ending::WallLimit);
        let first = run()?;
        if !times_out(&first) || program.is_surely_slow.load(Ordering::Relaxed) {
            return Ok(first);
        }
        self.spec.context().alone(|| {
            let again = run()?;
            let is_slow = times_out(&again);
            program.is_surely_slow.fetch_or(is_slow, Ordering::Relaxed);
            Ok(again)
        })
    }

    fn bad_ending(&self, program: &TestedProgram, run: &Run) -> Option<Difference> {
        match run.ending {
            Ending::Exit(code) if code == 0 || self.spec.manifest().ignores_exit_code => None,
            ending => {
                let limits = program.executor.limits();
                Some(Difference::Ending { ending, limits })
            }
        }
    }

    /// Whether a lenient comparison looks at the output of this `run`.
    fn has_printed_all(&self, program: &TestedProgram, run: &Run) -> bool {
        self.bad_ending(program, run).is_none() || program.executor.has_asked_for_more(run)
    }

    /// Says what is wrong with `actual` as the output for the file `input`, if anything is. It allows
    /// no prompts, since they are a program's own to learn.
    pub(crate) fn check(
        &self,
        input: &Path,
        expected: &Expected,
        actual: &[u8],
    ) -> Result<Option<Difference>> {
        expected.difference(|answer| {
            Ok(match &self.decider {
                Decider::Checker(checker) => {
                    let said = checker.check(input, &answer.output, actual)?;
                    said.map(|said| Difference::Checker { said })
                }
                Decider::Lenient => {
                    lenient::compare_bare(self.rules(), &answer.beside(&[], actual))
                }
                Decider::Comparison => compare(self.rules(), answer, actual),
                // Two right dialogues may have nothing in common.
                Decider::Interactor(_) => None,
            })
        })
    }

    /// Like [`check`](Self::check), but allows the prompts and labels of a `decoration`.
    pub(crate) fn compare_leniently(
        &self,
        decoration: &Decoration,
        input: &Path,
        expected: &Expected,
        actual: &[u8],
    ) -> Result<Option<Difference>> {
        if actual == expected.output {
            return Ok(None);
        }
        let input = files::read(input)?;
        let rules = self.rules();
        expected.difference(|answer| Ok(decoration.compare(rules, &answer.beside(&input, actual))))
    }

    /// Whether `output` would be accepted for `input`, if `answer` were the right one.
    pub(crate) fn agrees(&self, input: &[u8], answer: &[u8], output: &[u8]) -> Result<bool> {
        if answer == output {
            return Ok(true);
        }
        let expected = Expected::exactly(answer.to_vec());
        // Only a checker reads the input.
        let Decider::Checker(_) = self.decider else {
            return Ok(self.check(Path::new(""), &expected, output)?.is_none());
        };
        let folder = Scratch::new()?;
        let input = folder.store("input", input)?;
        Ok(self.check(&input, &expected, output)?.is_none())
    }
}

/// A program under judgement, with what has been learned of it.
pub(crate) struct TestedProgram {
    executor: Box<dyn Executor>,
    /// Its own prompts and labels. Once they are learned, its outputs are compared leniently.
    decoration: Option<Decoration>,
    /// Whether it has timed out with no other program running.
    is_surely_slow: AtomicBool,
    /// About how long its language takes to start.
    pub start: Duration,
}

impl TestedProgram {
    pub(crate) fn new(executor: impl Executor + 'static, start: Duration) -> Self {
        Self {
            executor: Box::new(executor),
            decoration: None,
            is_surely_slow: AtomicBool::new(false),
            start,
        }
    }

    /// Makes it ready to be judged as the spec says, which may run it on some of the `tests`.
    pub(crate) fn prepared(mut self, problem: &Problem, tests: &[Test]) -> Result<Self> {
        if problem.protocol.is_lenient() {
            self.learn_decoration(problem, tests)?;
        }
        Ok(self)
    }

    /// Adds to its `examination` on these `tests` what is known of how it words its answers. To
    /// `advise` is to find out whether a key of `[output]` would forgive its failures.
    #[allow(dead_code)]
    pub(crate) fn report_wording(
        self,
        problem: &Problem,
        tests: &[Test],
        examination: &mut crate::Examination,
        advise: bool,
    ) {
        let mut failed = Vec::new();
        for (test, result) in tests.iter().zip(&examination.results) {
            match result {
                crate::TestResult::Ran(Verdict::Accepted) => {}
                crate::TestResult::Ran(verdict) if !verdict.is_past_limit() => failed.push(test),
                _ => return,
            }
        }
        examination.passes_leniently = advise
            && !failed.is_empty()
            && self
                .passes_leniently(problem, tests, &failed)
                .unwrap_or(false);
    }

    /// Like [`prepared`](Self::prepared), but it may run the program on so many `threads`.
    #[allow(dead_code)]
    pub(crate) fn prepared_on(
        self,
        _threads: usize,
        problem: &Problem,
        tests: &[Test],
    ) -> Result<Self> {
        self.prepared(problem, tests)
    }

    /// Whether it would pass the `failed` ones of these `tests`, if the comparison were lenient.
    pub(crate) fn passes_leniently(
        mut self,
        problem: &Problem,
        tests: &[Test],
        failed: &[&Test],
    ) -> Result<bool> {
        let protocol = &problem.protocol;
        let Decider::Comparison = protocol.decider else {
            return Ok(false);
        };
        self.learn_decoration(problem, tests)?;
        for test in failed {
            let trial = protocol.try_program(&self, &test.input, &test.expected)?;
            if trial.failure.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn learn_decoration(&mut self, problem: &Problem, tests: &[Test]) -> Result<()> {
        let mut known: Vec<&Test> = tests.iter().collect();
        if known.len() < LEARNING_RUNS {
            known.extend(problem.examples()?);
        }
        let mut runs = Vec::new();
        for test in varied(known.clone()) {
            let run = self.executor.run(&test.input)?;
            // More of these would take long.
            if Verdict::of_ending(run.ending).is_past_limit() {
                break;
            }
            if problem.protocol.has_printed_all(self, &run)
                && run.stdout.len() <= 8 * LEARNING_BYTES
            {
                runs.push((files::read(&test.input)?, &test.expected, run.stdout));
            }
        }
        let rules = problem.protocol.rules();
        let vocabulary = || problem.vocabulary(known.iter().copied());
        let unknown = Decoration::unknown(vocabulary());
        let mut samples: Vec<Sample<'_>> = Vec::new();
        for (input, expected, output) in &runs {
            // Of several right answers, it learns from the one that the program seems to give.
            let others = expected.alternatives.iter();
            let mut others = others.map(|other| other.beside(input, output));
            let given = others.find(|sample| unknown.compare(rules, sample).is_none());
            samples.push(given.unwrap_or(expected.beside(input, output)));
        }
        self.decoration = Some(Decoration::learn(rules, vocabulary(), &samples));
        Ok(())
    }
}

/// Picks a few short `tests`, with as many different answers as can be, and of all sizes.
fn varied(mut tests: Vec<&Test>) -> Vec<&Test> {
    tests.retain(|test| test.length.max(test.expected.output.len()) <= LEARNING_BYTES);
    let stride = tests.len().div_ceil(LEARNING_RUNS).max(1);
    let mut spread: Vec<(usize, &Test)> = tests.into_iter().enumerate().collect();
    spread.sort_by_key(|&(position, _)| position % stride);
    let mut repeats: BTreeMap<&[u8], usize> = BTreeMap::new();
    let mut ranked = Vec::new();
    for (_, test) in spread {
        let count = repeats.entry(&test.expected.output).or_default();
        *count += 1;
        ranked.push((*count, test));
    }
    ranked.sort_by_key(|&(count, _)| count);
    ranked.truncate(LEARNING_RUNS);
    ranked.into_iter().map(|(_, test)| test).collect()
}
