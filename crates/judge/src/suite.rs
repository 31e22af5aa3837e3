//! The tests that every program gets: the golden cases, then those that the search chose, from
//! small to large. Before any student is held against them, the spec is held against itself.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use run::{Builder, LoadedSpec, Program, SourceFacts};
use serde::{Deserialize, Serialize};
use support::cleanup::Scratch;
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::files;
use support::lang::Lang;
use support::number::{Number, Spelling};
use support::text::{counted, quote};

use crate::audit::SolutionFault;
use crate::cache::SuiteCache;
use crate::calls;
use crate::compare::Expected;
use crate::golden::Golden;
use crate::problem::Problem;
use crate::search::{Evidence, Found, search, with_ordinary};
use crate::submissions;

/// How many of the answers the checker is asked about.
const CHECKED_ANSWERS: usize = 12;
/// How many words of each answer are looked at for their decimal places.
const MAX_WORDS: usize = 50;

/// Where a test comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TestName {
    /// It is a golden case, by its path from the spec's folder, or a file that the user named.
    File(PathBuf),
    /// It was given on standard input.
    StandardInput,
    /// The search chose it. These are counted from 1.
    Generated(u64),
    /// A hunt found it against a program that passed all the others. These are counted from 1.
    Hunted(u64),
}

impl TestName {
    /// Names the test, as in "generated test 3". A path in it is not escaped.
    pub fn describe(&self, lang: Lang) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::StandardInput => "<stdin>".to_owned(),
            Self::Generated(number) => lang.generated_test(number),
            Self::Hunted(number) => lang.hunted_test(number),
        }
    }
}

/// An input, and its right output.
#[derive(Debug)]
pub struct Test {
    /// Where the test comes from.
    pub name: TestName,
    /// A temporary file with the input, which is all that a program may read of the suite.
    pub input: PathBuf,
    /// The right output.
    pub expected: Arc<Expected>,
    /// The input's length in bytes.
    pub(crate) length: usize,
}

impl Test {
    /// Whether students may see it.
    pub fn is_sample(&self) -> bool {
        matches!(&self.name, TestName::File(path) if path.starts_with("data/sample"))
    }

    /// Whether the search chose it.
    pub fn is_generated(&self) -> bool {
        matches!(self.name, TestName::Generated(_))
    }
}

/// The tests of a session, and what is known of their strength.
#[derive(Debug)]
pub struct Suite {
    /// The tests, in the order in which they are run.
    pub tests: Vec<Test>,
    /// What the search learned, if there was one.
    pub evidence: Option<Evidence>,
    /// The faults that the search found in the solution, one for each sort of cause.
    pub faults: Vec<SolutionFault>,
    /// The positions of the ordinary tests that were drawn for the default score, if any were.
    pub ordinary: Vec<usize>,
    folder: Scratch,
}

impl Suite {
    pub(crate) fn empty() -> Result<Self> {
        Ok(Self {
            tests: Vec::new(),
            evidence: None,
            faults: Vec::new(),
            ordinary: Vec::new(),
            folder: Scratch::new()?,
        })
    }

    /// Makes a suite of only this valid `input`.
    pub(crate) fn single(problem: &Problem, name: TestName, input: &[u8]) -> Result<Self> {
        let mut suite = Self::empty()?;
        let expected = if problem.protocol.is_interactive() && !problem.can_solve() {
            Arc::new(Expected::exactly(Vec::new()))
        } else {
            problem.expected(input)?
        };
        suite.add(name, input, expected)?;
        Ok(suite)
    }

    /// Makes the suite of the golden cases and the generated tests.
    pub(crate) fn build(problem: &Problem) -> Result<Self> {
        let mut cases = Golden::all(&problem.spec)?;
        cases.retain(|case| !case.must_be_invalid);
        if cases.is_empty() {
            problem.require_solution()?;
        }
        problem.several_answers()?;
        let inputs: Vec<&[u8]> = cases.iter().map(|case| &case.input[..]).collect();
        let mut cache = SuiteCache::open(problem, &inputs);
        let answers = match cache.golden_answers()? {
            Some(answers) => answers,
            None => problem.map(&cases, |case| problem.expected_if_valid(case))?,
        };
        let mut suite = Self::empty()?;
        for (case, expected) in cases.iter().zip(answers) {
            let test = suite.add(TestName::File(case.path.clone()), &case.input, expected)?;
            require_undisputed(problem, case, test)?;
        }
        suite.add_generated(problem, &inputs, cache)?;
        suite.require_soundness(problem)?;
        if !suite.tests.is_empty() {
            return Ok(suite);
        }
        Err(match suite.faults.first() {
            Some(fault) => Error::spec(
                fault
                    .error()
                    .note("no input was found that it answers well"),
            ),
            None => Error::usage(Diagnostic::error(format!(
                "there is no test to run: {} has no golden case",
                quote(problem.spec.name())
            ))),
        })
    }

    pub(crate) fn add(
        &mut self,
        name: TestName,
        input: &[u8],
        expected: Arc<Expected>,
    ) -> Result<&Test> {
        let position = self.tests.len();
        self.tests.push(Test {
            name,
            input: self.folder.store(format!("{position}.in"), input)?,
            length: input.len(),
            expected,
        });
        Ok(&self.tests[position])
    }

    /// Adds the tests that the search finds beside the `golden` inputs, if there can be a search.
    pub(crate) fn add_generated(
        &mut self,
        problem: &Problem,
        golden: &[&[u8]],
        mut cache: SuiteCache<'_>,
    ) -> Result<()> {
        let generation = problem.options.generation;
        generation.require_sense()?;
        if generation.count != Some(0) && is_searchable(problem) {
            self.add_found(match cache.found() {
                Some(found) => found,
                None => with_ordinary(problem, golden, search(problem, golden, &[], generation)?)?,
            })?;
        }
        cache.store(self);
        Ok(())
    }

    pub(crate) fn add_found(&mut self, found: Found) -> Result<()> {
        for (number, (input, expected)) in (1..).zip(found.tests) {
            self.add(TestName::Generated(number), &input, Arc::new(expected))?;
        }
        self.evidence = Some(found.evidence);
        self.faults = found.faults;
        self.ordinary = found.ordinary;
        Ok(())
    }

    /// Makes another suite with the same tests, for more to be added to.
    pub(crate) fn copy(&self) -> Result<Self> {
        let mut copy = Self::empty()?;
        for test in &self.tests {
            let input = files::read(&test.input)?;
            copy.add(test.name.clone(), &input, test.expected.clone())?;
        }
        (copy.evidence, copy.faults) = (self.evidence.clone(), self.faults.clone());
        copy.ordinary = self.ordinary.clone();
        Ok(copy)
    }

    pub(crate) fn inputs(&self) -> Result<Vec<Vec<u8>>> {
        let tests = self.tests.iter();
        tests.map(|test| files::read(&test.input)).collect()
    }

    /// The tests that the search chose, from small to large.
    pub fn generated(&self) -> impl Iterator<Item = &Test> {
        self.tests.iter().filter(|test| test.is_generated())
    }

    /// Reads the input of the generated test with this `number`, counted from 1.
    pub fn generated_input(&self, number: u64) -> Result<Vec<u8>> {
        match self.generated().nth((number as usize).wrapping_sub(1)) {
            Some(test) => files::read(&test.input),
            None => Err(Error::usage(Diagnostic::error(format!(
                "there is no generated test {number}: the suite has {}, counted from 1",
                self.generated().count()
            )))),
        }
    }

    /// Says how the right answers are spread.
    pub fn answers(&self) -> AnswerCounts {
        let mut counts: HashMap<&[u8], usize> = HashMap::new();
        for test in &self.tests {
            *counts.entry(&test.expected.output).or_default() += 1;
        }
        let commonest = counts.iter().map(|(&output, &count)| (count, output)).max();
        let (commonest_count, commonest) = commonest.unwrap_or_default();
        AnswerCounts {
            tests: self.tests.len(),
            distinct: counts.len(),
            commonest: commonest.to_vec(),
            commonest_count,
        }
    }

    /// Whether the answers are rounded so coarsely that a more exact one is out of tolerance.
    #[doc(hidden)]
    pub fn has_coarse_answers(&self, spec: &LoadedSpec) -> bool {
        self.too_few_places(spec).is_some()
    }

    /// The most decimal places of any answer, if rounding to them errs by more than the tolerance.
    pub(crate) fn too_few_places(&self, spec: &LoadedSpec) -> Option<i64> {
        let rules = &spec.manifest().output;
        // A value that a function returns has all of its digits.
        let has_all_digits = spec.manifest().interface.is_some();
        if has_all_digits
            || rules.last_digit
            || (rules.absolute.is_none() && rules.relative.is_none())
        {
            return None;
        }
        let mut places = None;
        let mut largest = Number::ZERO;
        for test in &self.tests {
            let words = test.expected.output.split(u8::is_ascii_whitespace);
            for word in words.take(MAX_WORDS).flat_map(str::from_utf8) {
                if word.contains('.')
                    && let Some(number) = Number::parse(word)
                {
                    places = places.max(Spelling::of(word).and_then(|own| own.places()));
                    largest = largest.max(number.abs());
                }
            }
        }
        let relative = rules.relative.as_ref().map(|relative| relative * &largest);
        let tolerance = rules.absolute.clone().max(relative)?;
        let unit = Number::int(10).power(-places?)?;
        (tolerance > Number::ZERO && &tolerance + &tolerance < unit).then_some(places?)
    }

    /// Fails if the checker rejects a right answer, and warns if the answers are too coarse.
    pub(crate) fn require_soundness(&self, problem: &Problem) -> Result<()> {
        if problem.spec.checker.is_some() {
            // The search has asked it about its own tests, unless they are calls.
            let is_asked = |test: &&Test| test.is_generated() && problem.protocol.compares_text();
            let tests = Vec::from_iter(self.tests.iter().filter(|test| !is_asked(test)));
            let stride = tests.len().div_ceil(CHECKED_ANSWERS).max(1);
            let checked: Vec<&Test> = tests.into_iter().step_by(stride).collect();
            let stand_in = OnceLock::new();
            problem.map(&checked, |test| require_accepted(problem, test, &stand_in))?;
        }
        if let Some(places) = self.too_few_places(&problem.spec) {
            let places = counted(places.max(0) as usize, "decimal place");
            let message =
                format!("the answers have at most {places}, which is coarser than the tolerance");
            let advice = "a more exact program could not be judged: print more places, widen `absolute` or `relative`, or set `last_digit = true`";
            problem.warn(Diagnostic::warning(message).note(advice));
        }
        Ok(())
    }

    /// Tells of all that makes a verdict on these tests less sure.
    pub(crate) fn warn_of_weakness(&self, problem: &Problem) {
        let Some(evidence) = &self.evidence else {
            return;
        };
        let warn =
            |message: String, advice| problem.warn(Diagnostic::warning(message).note(advice));
        let has_outputs = !problem.protocol.is_interactive();
        for fault in &self.faults {
            problem.warn(fault.warning());
        }
        if has_outputs && let Some(note) = evidence.obstacle_note() {
            problem.warn(Diagnostic::warning(note));
        }
        if let Some(note) = evidence.cut_short_note() {
            problem.warn(Diagnostic::warning(note));
        }
        if let Some(note) = evidence.precision_note() {
            warn(
                note.to_owned(),
                "to accept more programs, narrow the bounds, print fewer places, or give `[output]` a tolerance",
            );
        }
        if let Some(note) = evidence.unreached_note() {
            warn(
                note,
                "if a valid input can get there, add it to data/ as a golden case",
            );
        }
        if let Some(limits) = problem.spec.limits_of_solution() {
            // A student's right program may well be twice as slow as the solution.
            let (seconds, limit) = (evidence.most_seconds, limits.cpu.as_secs_f64());
            if 2.0 * seconds > limit {
                warn(
                    format!(
                        "the solution itself takes {seconds:.2} s on one test, and the limit is {limit} s"
                    ),
                    "that leaves a slower right program little room: raise `seconds`, or a language's `time_factor`",
                );
            }
            if 4 * evidence.most_memory > 3 * limits.memory {
                let (mib, limit) = (evidence.most_memory >> 20, limits.memory >> 20);
                warn(
                    format!(
                        "the solution itself takes {mib} MiB on one test, and the limit is {limit} MiB"
                    ),
                    "that leaves a larger right program little room: raise `memory_mib`",
                );
            }
        }
        for warning in calls::warnings_of_accidents(&problem.spec, &self.tests) {
            problem.warn(warning);
        }
        let answers = self.answers();
        if has_outputs && answers.is_lopsided() {
            let (answer, count, tests) = (answers.quoted(), answers.commonest_count, answers.tests);
            warn(
                format!(
                    "a program with one constant answer, {answer}, passes {count} of the {tests} tests"
                ),
                "add golden cases with other answers to data/, and the search will start from them",
            );
        }
    }
}

/// Whether tests can be generated. It warns if not, and of all that would weaken them.
fn is_searchable(problem: &Problem) -> bool {
    let only_golden = |why: &str| {
        Diagnostic::warning(format!(
            "{why} only the golden cases are run, and nothing is shrunk"
        ))
    };
    if !problem.spec.manifest().has_grammar {
        problem.warn(only_golden("with no grammar,"));
    } else if !problem.can_solve() {
        problem.warn(only_golden("with no `solution` in spec.toml,"));
    } else if problem.has_unknown_answers() {
        let advice = "a generated test would accept only the solution's answer; a `checker` can accept them all";
        problem.warn(only_golden("a golden case has several right answers, so").note(advice));
    } else {
        if let Some(warning) = problem.spec.generator().warning() {
            problem.warn(warning);
        }
        if let Some(solution) = problem.spec.solution_program()
            && let Some(call) =
                SourceFacts::at(&solution.file.path, &problem.spec.manifest().languages).clock_call
        {
            let message = format!("the solution reads the clock, with {}", quote(call));
            let advice =
                "if its answers change with the day, saved and exported tests will go out of date";
            problem.warn(Diagnostic::warning(message).note(advice));
        }
    }
    problem.can_generate()
}

/// Fails if the answer of a golden `case` is wrong for the solution's, which its `test` has.
fn require_undisputed(problem: &Problem, case: &Golden, test: &Test) -> Result<()> {
    if let Some(answer) = &case.answer
        && *answer != test.expected.output
        && let Some(difference) = (problem.protocol).check(&test.input, &test.expected, answer)?
    {
        let file = quote(case.path.with_extension("ans").display().to_string());
        let fault = Diagnostic::error(format!("the solution disagrees with {file}"))
            .note(difference.describe(Lang::En))
            .note("`gabarito test` checks the golden cases, and `--accept` renews their answers");
        return Err(Error::spec(fault));
    }
    Ok(())
}

/// Fails if the checker rejects the answer of a `test`. With no solution, an answer may be only a hint
/// for the checker, as ICPC's packages allow, so an accepted submission is its `stand_in`.
fn require_accepted(
    problem: &Problem,
    test: &Test,
    stand_in: &OnceLock<Option<Program>>,
) -> Result<()> {
    let check = |output: &[u8]| problem.protocol.check(&test.input, &test.expected, output);
    let Some(difference) = check(&test.expected.output)? else {
        return Ok(());
    };
    let build = || {
        let spec = &problem.spec;
        let builder =
            Builder::for_students(&spec.toolchains, &[], spec.manifest().limits.relaxed());
        let accepted = submissions::accepted(spec);
        accepted
            .iter()
            .find_map(|path| builder.build(path).ok()?.ok())
    };
    if !problem.can_solve()
        && let Some(program) = stand_in.get_or_init(build)
        && check(&program.run(Some(&test.input), &[])?.stdout)?.is_none()
    {
        return Ok(());
    }
    let test = test.name.describe(Lang::En);
    let fault = Diagnostic::error(format!("the checker rejects the right answer to {test}"))
        .note(difference.describe(Lang::En))
        .note("if the answers are only hints for it, name no `solution`, and put a right program in submissions/accepted/");
    Err(Error::spec(fault))
}

/// How the right answers of a suite are spread.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AnswerCounts {
    /// The number of tests.
    pub tests: usize,
    /// The number of different answers.
    pub distinct: usize,
    /// The answer that most tests have.
    pub commonest: Vec<u8>,
    /// The number of tests that have it.
    pub commonest_count: usize,
}

impl AnswerCounts {
    /// Whether a program that ignores its input could pass most tests. With two answers, one has
    /// half of them at best, so that cannot be the mark.
    pub fn is_lopsided(&self) -> bool {
        const FEW_TESTS: usize = 10;
        self.tests >= FEW_TESTS && 3 * self.commonest_count > 2 * self.tests
    }

    /// Quotes the commonest answer for a message.
    #[doc(hidden)]
    pub fn quoted(&self) -> String {
        match self.commonest.trim_ascii() {
            [] => "an empty one".to_owned(),
            text => quote(text),
        }
    }
}
