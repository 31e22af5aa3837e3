//! A [`Problem`] is a spec as the judge sees it: a solution that gives the right answer to any valid
//! input, and a protocol that says whether a program gives one too.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, Once, OnceLock, PoisonError};
use std::time::Duration;

use engine::input::Replay;
use engine::spec::{Limits, Wanted};
use engine::testgen::generate::{Rng, Size};
use run::{LoadedSpec, Solved, Solver, SourceFacts};
use support::diagnostic::Diagnostic;
use support::digest::digest;
use support::error::{Error, ErrorKind, Result};
use support::lang::Lang;
use support::{files, parallel};

use crate::audit::Audit;
use crate::calls::warning_of_change;
use crate::compare::Expected;
use crate::golden::{Golden, GoldenFiles, SeveralAnswers};
use crate::lenient::Vocabulary;
use crate::prints::does_solution_print;
use crate::prompts::{Prompts, without};
use crate::protocol::Protocol;
use crate::rounding::{Firmness, RoundingCheck};
use crate::session::{Options, Stage};
use crate::suite::{Suite, Test, TestName};
use crate::tested::prompts_of_solution;
use crate::verdict::Difference;

/// Answers to inputs up to this size are memoised, since a class's programs shrink to the same few.
const MEMOISED_BYTES: usize = 4 << 10;
/// How many small inputs are generated as examples, and from which seed.
const GENERATED_EXAMPLES: u64 = 12;
const EXAMPLE_SEED: u64 = 0x5A3F;

/// Runs the solution on a valid input within some limits. Tests pass a closure.
pub(crate) type Solve = Box<dyn Fn(&[u8], Limits) -> Result<Solved> + Send + Sync>;

/// The right output for an input, and the CPU time that the solution took to give it or to fail.
type TimedAnswer = (Result<Arc<Expected>>, Duration);

pub(crate) struct Problem {
    pub spec: LoadedSpec,
    pub options: Options,
    pub protocol: Protocol,
    pub solution: Option<Solve>,
    /// The warning that a program changes an argument is given once for a class.
    change_warning: Once,
    answers: OnceMap<Vec<u8>, TimedAnswer>,
    several_answers: OnceLock<Result<SeveralAnswers>>,
    examples: OnceLock<Result<Suite>>,
    audit: OnceLock<Result<Audit>>,
    rounding: OnceLock<Result<Option<RoundingCheck>>>,
    solution_prompts: OnceLock<Result<Prompts>>,
    /// Each is kept under a digest of the tests that it was learnt from.
    vocabularies: OnceMap<u64, Result<Arc<Vocabulary>>>,
    /// So is each of these.
    solution_prints: OnceMap<u64, Result<Option<bool>>>,
}

impl Problem {
    /// The spec's programs are built anew, so that they answer to these `options` alone.
    pub(crate) fn new(spec: &LoadedSpec, options: Options) -> Self {
        let spec = LoadedSpec::running_in(spec.package.clone(), options.context());
        let own = spec.clone();
        let solve = move |mut input: &[u8], limits| own.solve(&mut input, Wanted::Output, limits);
        Self {
            protocol: Protocol::of(&spec),
            solution: spec.solver.is_some().then(|| Box::new(solve) as Solve),
            spec,
            options,
            change_warning: Once::new(),
            answers: OnceMap::default(),
            several_answers: OnceLock::new(),
            examples: OnceLock::new(),
            audit: OnceLock::new(),
            rounding: OnceLock::new(),
            solution_prompts: OnceLock::new(),
            vocabularies: OnceMap::default(),
            solution_prints: OnceMap::default(),
        }
    }

    pub(crate) fn warn(&self, warning: Diagnostic) {
        self.options.observer.warn(warning);
    }

    /// Warns once if this `difference` is that a function has changed an argument.
    pub(crate) fn warn_of_change(&self, difference: &Difference) {
        if let Some(warning) = warning_of_change(&self.spec, difference) {
            self.change_warning.call_once(|| self.warn(warning));
        }
    }

    pub(crate) fn progress(&self, stage: Stage, done: usize, total: usize) {
        self.options.observer.progress(stage, done, total);
    }

    /// The number of threads that keep the pool busy.
    pub(crate) fn threads(&self) -> usize {
        self.options.pool.size()
    }

    /// The result of `work` for each item, or the first error in the items' order.
    pub(crate) fn map<'a, T: Sync, R: Send, E: Send>(
        &self,
        items: &'a [T],
        work: impl Fn(&'a T) -> Result<R, E> + Sync,
    ) -> Result<Vec<R>, E> {
        parallel::map_on(self.threads(), items, work)
    }

    pub(crate) fn strict_form(&self, input: &[u8]) -> Result<Vec<u8>> {
        self.spec.strict_form(&mut Replay::of_stream(input))
    }

    pub(crate) fn can_solve(&self) -> bool {
        self.solution.is_some()
    }

    pub(crate) fn require_solution(&self) -> Result<&Solve> {
        self.solution.as_ref().ok_or_else(|| self.spec.no_solver())
    }

    pub(crate) fn has_built_in_solver(&self) -> bool {
        matches!(self.spec.solver, Some(Solver::BuiltIn(_)))
    }

    /// Whether it can make inputs and answer them, as searching and shrinking need.
    pub(crate) fn can_generate(&self) -> bool {
        self.can_solve() && self.spec.manifest().has_grammar && !self.has_unknown_answers()
    }

    /// Whether the golden cases show that an input may have right answers besides the solution's,
    /// which for a new input nothing could tell from wrong ones.
    pub(crate) fn has_unknown_answers(&self) -> bool {
        let has_several = self.several_answers().is_ok_and(|cases| !cases.is_empty());
        has_several && self.spec.checker.is_none()
    }

    pub(crate) fn several_answers(&self) -> Result<&SeveralAnswers> {
        once(&self.several_answers, || {
            let several = GoldenFiles::of(&self.spec)?.several_answers()?;
            if self.protocol.is_interactive() && !several.is_empty() {
                let message = "a golden case has several answers, and an `interactor` takes one";
                return Err(Error::spec(Diagnostic::error(message)));
            }
            Ok(several)
        })
    }

    /// The tools that test the solution itself, which take a compiler some time to make.
    pub(crate) fn audit(&self) -> Result<&Audit> {
        once(&self.audit, || Audit::new(self))
    }

    /// The means to tell an answer that hangs on rounding, unless the spec has no real numbers.
    pub(crate) fn rounding(&self) -> Result<Option<&RoundingCheck>> {
        once(&self.rounding, || RoundingCheck::of(self)).map(Option::as_ref)
    }

    /// Whether every right program gives the solution's `answer` to `input`, however it rounds.
    pub(crate) fn is_fair(&self, input: &[u8], answer: &Expected) -> Result<bool> {
        let Some(rounding) = self.rounding()? else {
            return Ok(true);
        };
        if let Some(other) = rounding.with_zeros_negated(&answer.output)
            && !(self.protocol.agrees(input, &answer.output, &other)).unwrap_or(false)
        {
            return Ok(false);
        }
        Ok(rounding.firmness(self, &[(input, &answer.output)])? == [Firmness::Firm])
    }

    /// Runs the solution on a valid `input`.
    pub(crate) fn solve(&self, input: &[u8], limits: Limits) -> Result<Solved> {
        self.options.cancel.check()?;
        self.require_solution()?(input, limits)
    }

    /// What is right for a valid `input`, to which the solution gave this `output`.
    pub(crate) fn expecting(&self, input: &[u8], output: Vec<u8>) -> Result<Expected> {
        let mut expected = Expected::exactly(self.protocol.answer_in(output));
        if self.has_built_in_solver() {
            let limits = self.spec.manifest().limits;
            let solved = self.spec.solve(&mut &input[..], Wanted::Variant, limits)?;
            let (variant, _) = solved.into_answer()?;
            if variant != expected.output {
                expected.variants.push(variant);
            }
        }
        Ok(expected)
    }

    /// What is right for a valid `input`. It is an error if the solution does not say.
    pub(crate) fn expected(&self, input: &[u8]) -> Result<Arc<Expected>> {
        self.answer(input).0
    }

    /// Like [`expected`](Self::expected), but also says how much CPU time the solution took.
    pub(crate) fn answer(&self, input: &[u8]) -> TimedAnswer {
        let solve = || {
            let limits = self.spec.manifest().limits.relaxed();
            let solved = self.solve(input, limits);
            let cpu = match &solved {
                Ok(Solved::Answer(_, usage)) => usage.cpu,
                Ok(Solved::Overran(_)) => limits.cpu,
                _ => Duration::ZERO,
            };
            let expected = match solved.and_then(Solved::into_answer) {
                Ok((output, _)) => self.expecting(input, output),
                Err(error) => Err(error.note("on the input").quoting(input)),
            };
            let expected = expected.and_then(|own| self.with_alternatives(input, own));
            (expected, cpu)
        };
        if input.len() > MEMOISED_BYTES {
            return solve();
        }
        self.answers.get_or_init(input.to_vec(), solve)
    }

    /// Adds the answers that the golden cases have for `input`, if `expected` is among them.
    pub(crate) fn with_alternatives(
        &self,
        input: &[u8],
        mut expected: Expected,
    ) -> Result<Arc<Expected>> {
        let answers = self.several_answers()?.get(input);
        let answers = answers.map_or(&[][..], Vec::as_slice);
        for answer in answers {
            if self.protocol.agrees(input, &expected.output, answer)? {
                let others = answers.iter().filter(|other| **other != expected.output);
                expected.alternatives = others.cloned().map(Expected::exactly).collect();
                break;
            }
        }
        Ok(Arc::new(expected))
    }

    /// What is right for a valid golden `case`: the solution's output, or else the case's own answer.
    pub(crate) fn expected_for(&self, case: &Golden) -> Result<Arc<Expected>> {
        if self.protocol.is_interactive() {
            return self.given_to_interactor(case).map(Arc::new);
        }
        match &case.answer {
            Some(answer) if !self.can_solve() => {
                self.with_alternatives(&case.input, Expected::exactly(answer.clone()))
            }
            _ => self.expected(&case.input),
        }
    }

    /// Like [`expected_for`](Self::expected_for), but it is an error if the `case` is not valid.
    pub(crate) fn expected_if_valid(&self, case: &Golden) -> Result<Arc<Expected>> {
        let faults = self.spec.faults_of(&case.input[..])?;
        if !faults.is_empty() {
            let home = self.spec.folder().unwrap_or("".as_ref());
            return Err(Error::new(ErrorKind::Spec, faults)
                .in_file(home.join(&case.path).display())
                .note("a golden case must be valid"));
        }
        let expected = self.expected_for(case);
        expected.map_err(|error| error.note(format!("while answering {}", case.path.display())))
    }

    /// Whatever the `case` has for its interactor, which must accept the solution if there is one.
    fn given_to_interactor(&self, case: &Golden) -> Result<Expected> {
        let answer = case.answer.clone().unwrap_or_default();
        if let Some(solution) = self.spec.solution_program() {
            let (input, limits) = (&mut &case.input[..], self.spec.manifest().limits.relaxed());
            let solved = self.spec.solve_by(solution, input, &answer, limits)?;
            let (output, _) = solved.into_answer()?;
            if answer.is_empty() {
                return self.expecting(&case.input, output);
            }
        }
        Ok(Expected::exactly(answer))
    }

    /// The tests that may be used without giving a hidden one away: the samples, and a few small
    /// inputs that no search has chosen. One that has no answer is left for `test` to report.
    pub(crate) fn examples(&self) -> Result<&[Test]> {
        let examples = once(&self.examples, || {
            let mut examples = Suite::empty()?;
            for case in Golden::all(&self.spec)? {
                if case.path.starts_with("data/sample")
                    && let Ok(expected) = self.expected_if_valid(&case)
                {
                    examples.add(TestName::File(case.path), &case.input, expected)?;
                }
            }
            if self.can_generate() {
                let generator = self.spec.generator();
                for number in 1..=GENERATED_EXAMPLES {
                    let rng = Rng::new(EXAMPLE_SEED, number);
                    let Ok(generated) = generator.generate(rng, Size::Small.into()) else {
                        break;
                    };
                    if let Ok(expected) = self.expected(&generated.input)
                        && self.is_fair(&generated.input, &expected)?
                    {
                        examples.add(TestName::Generated(number), &generated.input, expected)?;
                    }
                }
            }
            Ok(examples)
        });
        Ok(&examples?.tests)
    }

    /// What the solution prints to ask for input.
    pub(crate) fn solution_prompts(&self) -> Result<&Prompts> {
        once(&self.solution_prompts, || prompts_of_solution(self))
    }

    /// Whether the solution's function prints on any of these `tests`, if that can be seen.
    pub(crate) fn does_solution_print(&self, tests: &[&Test]) -> Result<Option<bool>> {
        let key = digest(Vec::from_iter(tests.iter().map(|test| &test.input)));
        (self.solution_prints).get_or_init(key, || does_solution_print(self, tests))
    }

    /// What the answers are made of, as far as these `tests` and the examples show.
    pub(crate) fn vocabulary(&self, tests: &[&Test]) -> Result<Arc<Vocabulary>> {
        let key = digest(Vec::from_iter(tests.iter().map(|test| &test.input)));
        let learn = || self.vocabulary_with(self.answered(tests.iter().copied())?);
        self.vocabularies.get_or_init(key, || learn().map(Arc::new))
    }

    /// Learns a vocabulary from the examples and from more `cases`, each an input and its answer.
    pub(crate) fn vocabulary_with(&self, mut cases: Vec<[Vec<u8>; 2]>) -> Result<Vocabulary> {
        let manifest = self.spec.manifest();
        let solution = self.spec.solution_program();
        let facts = solution.map(|own| SourceFacts::at(&own.file.path, &manifest.languages));
        cases.extend(self.answered(self.examples()?)?);
        let is_portuguese = manifest.lang == Lang::Pt;
        Ok(Vocabulary::new(
            &cases,
            &facts.unwrap_or_default().strings,
            is_portuguese,
        ))
    }

    /// The start of each test's input, with the start of each of its answers.
    fn answered<'t>(&self, tests: impl IntoIterator<Item = &'t Test>) -> Result<Vec<[Vec<u8>; 2]>> {
        let mut cases = Vec::new();
        for test in tests {
            let input = files::read(&test.input)?;
            for answer in test.expected.answers() {
                let answer = without(
                    &answer.output,
                    &self.solution_prompts()?.find(&answer.output),
                );
                cases.push([&input, &answer].map(|text| Vocabulary::start_of(text).to_vec()));
            }
        }
        Ok(cases)
    }
}

pub(crate) fn once<T>(cell: &OnceLock<Result<T>>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get_or_init(make).as_ref().map_err(Error::clone)
}

/// Values that are each worked out by the first thread that needs one, while any others wait for it.
pub(crate) struct OnceMap<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for OnceMap<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> OnceMap<K, V> {
    /// It starts afresh at this size, so that a session that lives long does not grow.
    const MAX_VALUES: usize = 20_000;

    pub(crate) fn get_or_init(&self, key: K, make: impl FnOnce() -> V) -> V {
        let mut values = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if values.len() >= Self::MAX_VALUES {
            values.clear();
        }
        let value = values.entry(key).or_default().clone();
        // Other values can be worked out meanwhile.
        drop(values);
        value.get_or_init(make).clone()
    }
}
