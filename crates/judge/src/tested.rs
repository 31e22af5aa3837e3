//! A program under judgement, and what is learnt of how it speaks before it is judged.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use engine::spec::Limits;
use run::instrument::Widened;
use run::{Interaction, Jury, Program, Run, RunMode};
use support::error::{Error, Result};
use support::{files, parallel};

use crate::calls::exceptions_in;
use crate::compare::Expected;
use crate::examination::Examination;
use crate::golden::Golden;
use crate::grader::schedule::{Schedule, run_batch};
use crate::lenient::{Phrasing, Sample};
use crate::problem::Problem;
use crate::prompts::{Conversation, Prompts, Spans, can_be_typed, words};
use crate::protocol::Process;
use crate::suite::{Suite, Test, TestName};
use crate::verdict::{TestResult, Verdict};

/// A program is learnt from at most so many tests, whose texts have at most so many bytes each.
const MAX_LESSONS: usize = 400;
const LESSON_BYTES: usize = 16 << 10;
/// With fewer tests than these, it is learnt from the examples too.
const FEW_LESSONS: usize = 16;
/// So many runs are typed to find its prompts.
const TYPED_RUNS: usize = 6;
/// So many tests show whether its build in `double` is still the same program.
const CONTROLS: usize = 6;

/// What runs a program under judgement. It is a built [`Program`], or in tests a closure.
pub(crate) trait Executor: Send + Sync {
    fn limits(&self) -> Limits;

    /// Runs it on the file `input`.
    fn run(&self, input: &Path) -> Result<Run>;

    /// Runs it so in this `mode`.
    fn run_as(&self, _mode: RunMode, input: &Path) -> Result<Run> {
        self.run(input)
    }

    /// Whether it is a function with a driver, and has anything in its source that could print.
    fn may_print(&self) -> bool {
        false
    }

    /// Runs it with an `interactor`, which alone sees the `input` and the `answer`.
    fn talk(&self, interactor: &Jury, input: &Path, answer: &[u8]) -> Result<Interaction>;

    /// Whether a `run` failed only for reading past its input, as after "Press Enter to exit".
    fn has_asked_for_more(&self, run: &Run) -> bool;

    /// Says how much of its `output` for this `input` it prints before each time that it reads.
    fn reads(&self, _input: &[u8], _output: &[u8]) -> Result<Vec<usize>> {
        Ok(Vec::new())
    }

    /// Runs it on the file `input`, in a process that has had other inputs if it can.
    fn run_shared(&self, input: &Path) -> Result<Run> {
        self.run(input)
    }

    /// Whether its runs may be shared, as far as is known yet.
    fn may_share(&self) -> bool {
        false
    }

    /// Notes that a shared run went otherwise than it does in a new process.
    fn note_divergence(&self) {}

    /// Whether its shared runs since the last call are not to be trusted.
    fn has_diverged(&self) -> Result<bool> {
        Ok(false)
    }

    /// Whether it is a function in a language that has no exceptions.
    fn cannot_raise(&self) -> bool {
        false
    }

    /// Whether it may compute in single precision.
    fn may_use_float(&self) -> bool {
        false
    }
}

impl Executor for Program {
    fn limits(&self) -> Limits {
        self.limits()
    }

    fn run(&self, input: &Path) -> Result<Run> {
        self.run(Some(input), &[])
    }

    fn run_as(&self, mode: RunMode, input: &Path) -> Result<Run> {
        self.run_as(mode, input)
    }

    fn may_print(&self) -> bool {
        self.may_print()
    }

    fn talk(&self, interactor: &Jury, input: &Path, answer: &[u8]) -> Result<Interaction> {
        interactor.talk_to(self, input, answer)
    }

    fn has_asked_for_more(&self, run: &Run) -> bool {
        self.has_asked_for_more(run)
    }

    fn reads(&self, input: &[u8], output: &[u8]) -> Result<Vec<usize>> {
        self.reads(input, output)
    }

    fn run_shared(&self, input: &Path) -> Result<Run> {
        self.run_shared(input)
    }

    fn may_share(&self) -> bool {
        self.may_share()
    }

    fn note_divergence(&self) {
        self.note_divergence();
    }

    fn has_diverged(&self) -> Result<bool> {
        self.has_diverged()
    }

    fn cannot_raise(&self) -> bool {
        self.cannot_raise()
    }

    fn may_use_float(&self) -> bool {
        self.may_use_float()
    }
}

/// What a program prints besides its answers, where the spec allows that.
#[derive(Clone)]
pub(crate) struct Manner {
    pub prompts: Prompts,
    /// The prompts that the solution prints, which are no part of the right answer either.
    pub solution_prompts: Prompts,
    /// How it words its answers, if the comparison is lenient.
    pub phrasing: Option<Phrasing>,
}

/// A program under judgement, with what has been learnt of it.
pub(crate) struct TestedProgram {
    pub(crate) executor: Box<dyn Executor>,
    /// How it is run for a test.
    pub(crate) mode: RunMode,
    /// Until this is learnt, all that it prints is taken for its answer.
    pub(crate) manner: Option<Manner>,
    /// The runs that it was learnt from, by their inputs. Each serves as a test's run too.
    lessons: Mutex<HashMap<PathBuf, Run>>,
    /// Whether it has been seen to have the function that the tests call.
    pub(crate) has_function: AtomicBool,
    /// Whether it has timed out with no other program running.
    pub(crate) is_surely_slow: AtomicBool,
    /// Whether it has slept until its time ran out.
    pub(crate) has_slept: AtomicBool,
    /// About how long its language takes to start.
    pub start: Duration,
    pub(crate) in_double: Option<InDouble>,
}

/// A program as it is with `double` for `float`.
pub(crate) struct InDouble {
    pub build: Widened,
    /// Inputs on which the precision makes no difference, with their answers.
    pub controls: Vec<(PathBuf, Arc<Expected>)>,
    /// Whether those show that it is no longer the same program.
    pub is_broken: OnceLock<Result<bool>>,
}

/// A run that ended well.
struct Lesson<'t> {
    test: &'t Test,
    input: Vec<u8>,
    output: Vec<u8>,
}

impl TestedProgram {
    pub(crate) fn new(executor: impl Executor + 'static, start: Duration) -> Self {
        Self {
            executor: Box::new(executor),
            mode: RunMode::Plain,
            manner: None,
            lessons: Mutex::default(),
            has_function: AtomicBool::new(false),
            is_surely_slow: AtomicBool::new(false),
            has_slept: AtomicBool::new(false),
            start,
            in_double: None,
        }
    }

    /// Whether it cannot be held to what is `expected`: C has no way to raise an exception.
    pub(crate) fn is_spared(&self, expected: &Expected) -> bool {
        self.executor.cannot_raise() && exceptions_in(expected).any(|own| own.is_some())
    }

    /// Gives it a `widened` build, if it may need an excuse on one of the `tests`.
    pub(crate) fn with_double(
        mut self,
        widened: impl FnOnce() -> Option<Widened>,
        tests: &[Test],
    ) -> Self {
        let firm = Vec::from_iter(tests.iter().filter(|test| !test.expected.needs_double));
        if firm.len() < tests.len() && self.executor.may_use_float() {
            let control = |test: &Test| (test.input.clone(), test.expected.clone());
            self.in_double = widened().map(|build| InDouble {
                build,
                controls: varied(firm, CONTROLS).into_iter().map(control).collect(),
                is_broken: OnceLock::new(),
            });
        }
        self
    }

    /// Makes it ready to be judged as the spec says, which may run it on some of the `tests`.
    pub(crate) fn prepared(self, problem: &Problem, tests: &[Test]) -> Result<Self> {
        self.prepared_on(1, problem, tests)
    }

    /// Like [`prepared`](Self::prepared), but it may run the program on so many `threads`.
    pub(crate) fn prepared_on(
        mut self,
        threads: usize,
        problem: &Problem,
        tests: &[Test],
    ) -> Result<Self> {
        let tests = Vec::from_iter(tests);
        if !problem.protocol.is_interactive() {
            self.settle_prints(problem, &tests)?;
        }
        if problem.protocol.is_lenient() {
            self.learn_phrasing(threads, problem, &tests, MAX_LESSONS)?;
        } else if problem.protocol.rules().ignores_prompts {
            self.learn_prompts(problem, &tests)?;
        }
        Ok(self)
    }

    /// Keeps a `run` on this `input`, to serve as that test's run too.
    pub(crate) fn keep(&self, input: &Path, run: Run) {
        let mut kept = self.lessons.lock().unwrap_or_else(PoisonError::into_inner);
        kept.insert(input.to_owned(), run);
    }

    /// If it sleeps, runs at once all the tests that a `schedule` would wait for one after another.
    pub(crate) fn sleep_ahead(&self, problem: &Problem, schedule: &Schedule<'_>) -> Result<()> {
        if !self.has_slept.load(Ordering::Relaxed) {
            return Ok(());
        }
        let tests = schedule.foreseen_stops()?;
        let run = |test: &&Test| {
            let run = || problem.protocol.run(self, &test.input, Process::New);
            let run = problem.spec.context().at_rest(run)?;
            // Any other run may have been slowed by these, and is made again in its turn.
            if run.is_asleep {
                self.keep(&test.input, run);
            }
            Ok(())
        };
        parallel::map_on(tests.len(), &tests, run).map(drop)
    }

    /// Drops the runs that were kept.
    pub(crate) fn forget_runs(&mut self) {
        self.lessons = Mutex::default();
    }

    /// Takes the run on this `input` that it was learnt from, if there is one.
    pub(crate) fn take_lesson(&self, input: &Path) -> Option<Run> {
        self.lessons
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .remove(input)
    }

    /// Types an `input` to which it printed this `output`, unless that would take too long.
    pub(crate) fn converse<'a>(
        &self,
        input: &'a [u8],
        output: &'a [u8],
    ) -> Result<Conversation<'a>> {
        let reads = match can_be_typed(input) {
            true => self.executor.reads(input, output)?,
            false => Vec::new(),
        };
        Ok(Conversation {
            input,
            output,
            reads,
        })
    }

    /// Runs it on at most so `many` of the short `tests`.
    fn run_lessons<'t>(
        &self,
        threads: usize,
        problem: &'t Problem,
        tests: &[&'t Test],
        many: usize,
    ) -> Result<Vec<Lesson<'t>>> {
        let mut tests = tests.to_vec();
        if tests.len() < FEW_LESSONS {
            let known = tests.iter().map(|test| files::read(&test.input));
            let mut known = known.collect::<Result<BTreeSet<_>>>()?;
            for example in problem.examples()? {
                tests.extend(
                    known
                        .insert(files::read(&example.input)?)
                        .then_some(example),
                );
            }
        }
        let tests = varied(tests, many);
        let (mut lessons, mut schedule) = (Vec::new(), Schedule::new(tests.iter().copied(), None));
        let is_stop = |run: &Run| Verdict::of_ending(run.ending).is_past_limit();
        let run = |position: usize| {
            let input = &tests[position].input;
            problem.protocol.run(self, input, Process::Shared)
        };
        while let batch @ [_, ..] = &schedule.next_batch()?[..] {
            self.sleep_ahead(problem, &schedule)?;
            run_batch(threads, batch, run, is_stop, |position, mut run| {
                let test = tests[position];
                let verdict = Verdict::of_ending(run.ending);
                schedule.record(position, verdict);
                let is_short = run.stdout.len() <= 8 * LESSON_BYTES;
                if is_short && problem.protocol.has_printed_all(self, &run) {
                    let (input, output) = (files::read(&test.input)?, run.stdout.clone());
                    lessons.push(Lesson {
                        test,
                        input,
                        output,
                    });
                }
                if is_short || verdict.is_past_limit() {
                    run.stdout.truncate(8 * LESSON_BYTES);
                    run.stdout.shrink_to_fit();
                    run.printed.truncate(8 * LESSON_BYTES);
                    run.printed.shrink_to_fit();
                    self.keep(&test.input, run);
                }
                Ok(())
            })?;
        }
        lessons.sort_by_key(|lesson| lesson.output.len());
        Ok(lessons)
    }

    /// Types the first two `lessons` and any with a new word, and learns the prompts that `find`
    /// sees. A program that asks for nothing in the first is taken to ask for nothing.
    fn typed(
        &self,
        lessons: &[Lesson<'_>],
        find: impl Fn(&Conversation<'_>, &Test) -> Result<Spans>,
    ) -> Result<Prompts> {
        let (mut conversations, mut seen) = (Vec::new(), BTreeSet::new());
        for Lesson {
            test,
            input,
            output,
        } in lessons
        {
            let known = seen.len();
            seen.extend(words(output));
            if *output == test.expected.output || (known == seen.len() && conversations.len() >= 2)
            {
                continue;
            }
            let conversation = self.converse(input, output)?;
            if conversation.reads.is_empty() || conversations.len() == TYPED_RUNS {
                break;
            }
            let spans = find(&conversation, test)?;
            conversations.push((conversation, spans));
        }
        Ok(Prompts::learn(&conversations))
    }

    fn learn_prompts(&mut self, problem: &Problem, tests: &[&Test]) -> Result<()> {
        let solution_prompts = problem.solution_prompts()?.clone();
        let lessons = self.run_lessons(1, problem, tests, TYPED_RUNS)?;
        let prompts = self.typed(&lessons, |conversation, test| {
            let expected = test.expected.without(&solution_prompts);
            Ok(problem
                .protocol
                .best_reading(conversation, &test.input, &expected)?
                .0)
        })?;
        self.manner = Some(Manner {
            prompts,
            solution_prompts,
            phrasing: None,
        });
        Ok(())
    }

    fn learn_phrasing(
        &mut self,
        threads: usize,
        problem: &Problem,
        tests: &[&Test],
        many: usize,
    ) -> Result<()> {
        let solution_prompts = problem.solution_prompts()?.clone();
        let lessons = self.run_lessons(threads, problem, tests, many)?;
        let prompts = self.typed(
            &lessons,
            |conversation, _| Ok(conversation.likely_prompts()),
        )?;
        let sample = |Lesson {
                          test,
                          input,
                          output,
                      }: &Lesson<'_>| {
            let expected = test.expected.without(&solution_prompts);
            Sample::new(input, expected.nearest(output), &prompts.marked(output))
        };
        let samples = Vec::from_iter(lessons.iter().map(sample));
        let vocabulary = problem.vocabulary(tests)?;
        let phrasing = Some(Phrasing::learn(
            problem.protocol.rules(),
            &vocabulary,
            &samples,
        ));
        self.manner = Some(Manner {
            prompts,
            solution_prompts,
            phrasing,
        });
        Ok(())
    }

    /// Adds to its `examination` on these `tests` what is known of how it words its answers. To
    /// `advise` is to find out whether a key of `[output]` would forgive its failures.
    pub(crate) fn report_wording(
        mut self,
        problem: &Problem,
        tests: &[Test],
        examination: &mut Examination,
        advise: bool,
    ) {
        if let Some(phrasing) = self.manner.take().and_then(|manner| manner.phrasing) {
            (examination.wordings, examination.unsettled) = (phrasing.wordings, phrasing.unsettled);
            return;
        }
        let mut failed = Vec::new();
        for (test, result) in tests.iter().zip(&examination.results) {
            match result {
                TestResult::Ran(Verdict::Accepted) => {}
                TestResult::Ran(verdict) if !verdict.is_past_limit() => failed.push(test),
                _ => return,
            }
        }
        if advise && !failed.is_empty() && problem.protocol.compares_text() {
            // The verdict stands, even if what would explain it cannot be done.
            let _ = self.advise(problem, &Vec::from_iter(tests), &failed, examination);
        }
    }

    fn advise(
        &mut self,
        problem: &Problem,
        tests: &[&Test],
        failed: &[&Test],
        examination: &mut Examination,
    ) -> Result<()> {
        let passes = |program: &Self, tests: &[&Test]| {
            for test in tests {
                let (input, expected) = (&test.input, &test.expected);
                let trial = (problem.protocol).try_in(Process::Shared, program, input, expected)?;
                if trial.failure.is_some() {
                    return Ok(false);
                }
            }
            Ok::<_, Error>(true)
        };
        // Most wrong programs are seen to be so on a few tests, which saves learning them.
        let few = varied(failed.to_vec(), TYPED_RUNS);
        if !problem.protocol.rules().ignores_prompts {
            let solution_prompts = problem.solution_prompts()?.clone();
            self.manner = Some(Manner {
                prompts: Prompts::default(),
                solution_prompts,
                phrasing: None,
            });
            if passes(self, &few)? {
                self.learn_prompts(problem, failed)?;
                examination.passes_without_prompts = passes(self, failed)?;
            }
        }
        if problem.spec.checker.is_some() || problem.vocabulary(tests)?.minds_form {
            return Ok(());
        }
        examination.passes_leniently = examination.passes_without_prompts || {
            self.learn_phrasing(1, problem, failed, TYPED_RUNS)?;
            passes(self, &few)? && {
                self.learn_phrasing(1, problem, tests, MAX_LESSONS)?;
                let phrasing = self
                    .manner
                    .as_ref()
                    .and_then(|manner| manner.phrasing.as_ref());
                phrasing.is_some_and(|own| own.unsettled.is_empty()) && passes(self, failed)?
            }
        };
        Ok(())
    }
}

/// Finds the prompts of the solution, if that is a program, by typing some of the examples.
pub(crate) fn prompts_of_solution(problem: &Problem) -> Result<Prompts> {
    let Some(solution) = problem.spec.solution_program() else {
        return Ok(Prompts::default());
    };
    // With no grammar and no samples, there are no examples.
    let mut golden = Suite::empty()?;
    if problem.examples()?.is_empty() {
        for case in Golden::all(&problem.spec)?.into_iter().take(FEW_LESSONS) {
            if let Ok(expected) = problem.expected_if_valid(&case) {
                golden.add(TestName::File(case.path), &case.input, expected)?;
            }
        }
    }
    let examples = varied(
        problem.examples()?.iter().chain(&golden.tests).collect(),
        TYPED_RUNS,
    );
    let inputs = examples.iter().map(|test| files::read(&test.input));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    let mut conversations = Vec::new();
    for (input, Test { expected, .. }) in inputs.iter().zip(examples) {
        let Expected { output, .. } = &**expected;
        let reads = solution.built()?.reads(input, output)?;
        let conversation = Conversation {
            input,
            output,
            reads,
        };
        let spans = conversation.plain_prompts();
        if spans.is_empty() {
            break;
        }
        conversations.push((conversation, spans));
    }
    Ok(Prompts::learn(&conversations))
}

/// Picks so `many` short `tests`, with as many different answers as can be, and of all sizes.
fn varied(mut tests: Vec<&Test>, many: usize) -> Vec<&Test> {
    tests.retain(|test| test.length.max(test.expected.output.len()) <= LESSON_BYTES);
    if tests.len() <= many {
        return tests;
    }
    let stride = tests.len().div_ceil(FEW_LESSONS.min(many)).max(1);
    let mut spread = Vec::from_iter(tests.into_iter().enumerate());
    spread.sort_by_key(|&(position, _)| position % stride);
    let mut repeats: BTreeMap<&[u8], usize> = BTreeMap::new();
    let mut ranked = Vec::new();
    for (_, test) in spread {
        let count = repeats.entry(&test.expected.output).or_default();
        *count += 1;
        ranked.push((*count, test));
    }
    ranked.sort_by_key(|&(count, _)| count);
    ranked
        .into_iter()
        .take(many)
        .map(|(_, test)| test)
        .collect()
}
