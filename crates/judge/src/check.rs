//! One output that was made elsewhere, for one input.

use std::path::Path;
use std::sync::Arc;

use engine::spec::{IcpcFlags, Output};
use support::cleanup::Scratch;
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::files;

use crate::compare::{Expected, compare};
use crate::golden::{as_answer, as_test_data};
use crate::lenient::{Phrasing, Sample};
use crate::problem::Problem;
use crate::session::Session;
use crate::verdict::Difference;

/// Says what `lenient` finds wrong with one `output` of a program that is not at hand.
pub(crate) fn read_leniently(
    problem: &Problem,
    input: &Path,
    expected: &Expected,
    output: &[u8],
) -> Result<Option<Difference>> {
    let (input, expected) = (
        files::read(input)?,
        expected.without(problem.solution_prompts()?),
    );
    let answers = expected
        .answers()
        .map(|answer| [input.clone(), answer.output.clone()]);
    let vocabulary = Arc::new(problem.vocabulary_with(answers.collect())?);
    expected.difference(|answer| {
        let samples = [Sample::new(&input, answer, output)];
        let phrasing = Phrasing::learn(problem.protocol.rules(), &vocabulary, &samples);
        Ok(phrasing.compare_unasked(&samples[0]))
    })
}

/// Where the right output comes from.
pub enum AnswerSource<'a> {
    Solution,
    File(&'a Path),
    /// The solution gives it, or if the spec has none, the `.ans` file beside this input does.
    SolutionOrBeside(&'a Path),
}

/// The way in which outputs are checked, which an ICPC judge may add arguments to.
pub struct OutputCheck<'a> {
    problem: &'a Problem,
    /// The further arguments for the spec's checker.
    arguments: &'a [String],
    /// The rules that replace the spec's, if it has no checker and the arguments are ICPC's flags.
    rules: Option<Output>,
}

impl<'a> OutputCheck<'a> {
    pub fn new(session: &'a Session, arguments: &'a [String]) -> Result<Self> {
        let problem = &session.problem;
        if problem.protocol.is_interactive() {
            let refusal = Diagnostic::error("an interactive exercise has no output to check")
                .note("`gabarito judge` runs a program with the interactor");
            return Err(Error::usage(refusal));
        }
        let mut rules = None;
        if problem.spec.checker.is_none() {
            let flags = IcpcFlags::parse(arguments).map_err(Error::usage)?;
            if let Some(warning) = flags.warning() {
                problem.warn(warning);
            }
            rules = (flags.unknown.len() < arguments.len()).then_some(flags.rules);
        }
        Ok(Self {
            problem,
            arguments,
            rules,
        })
    }

    /// Says what is wrong with `output` for a valid `input`, if anything is.
    pub fn run(
        &self,
        input: &[u8],
        source: AnswerSource<'_>,
        output: &[u8],
    ) -> Result<Option<Difference>> {
        let (problem, protocol) = (self.problem, &self.problem.protocol);
        let folder = Scratch::new()?;
        let file = folder.store("input", input)?;
        let expected = self.expected(input, &file, source)?;
        match (&problem.spec.checker, &self.rules) {
            (Some(checker), _) => expected.difference(|answer| {
                let said = checker.check_with(&file, &answer.output, output, self.arguments)?;
                Ok(said.map(|said| Difference::Checker { said }))
            }),
            (None, Some(rules)) => expected.difference(|answer| Ok(compare(rules, answer, output))),
            (None, None) if protocol.is_lenient() && output != expected.output => {
                read_leniently(problem, &file, &expected, output)
            }
            (None, None) => protocol.check(&file, &expected, output),
        }
    }

    /// What is right for an `input`, which is also in this `file`.
    fn expected(
        &self,
        input: &[u8],
        file: &Path,
        source: AnswerSource<'_>,
    ) -> Result<Arc<Expected>> {
        let problem = self.problem;
        let mut given = Expected::exactly(match source {
            AnswerSource::File(answer) => as_test_data(files::read(answer)?),
            AnswerSource::SolutionOrBeside(path)
                if !problem.can_solve() && path.with_extension("ans").is_file() =>
            {
                as_answer(&problem.spec, files::read(&path.with_extension("ans"))?)
            }
            _ => return problem.expected(input),
        });
        // What a built-in solver accepts besides is right too, if the two agree.
        if problem.has_built_in_solver() {
            let own = problem.expected(input)?;
            if problem.protocol.check(file, &own, &given.output)?.is_none() {
                given.variants = own.variants.clone();
                given.variants.push(own.output.clone());
            }
        }
        problem.with_alternatives(input, given)
    }
}
