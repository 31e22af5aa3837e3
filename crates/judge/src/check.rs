//! One output that was made elsewhere, for one input.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine::spec::{Comparison, Output};
use support::cleanup::Scratch;
use support::error::Result;
use support::files;

use super::answers::Judge;
use super::compare::{Expected, compare};
use super::examples;
use super::golden_files::{as_answer, as_test_data};
use super::lenient::Decoration;
use super::verdict::Difference;

/// Where the right output comes from.
pub enum AnswerSource<'a> {
    File(&'a Path),
    /// The solution, or if the spec has none, the `.ans` file beside this input.
    SolutionOrBeside(&'a Path),
}

/// A valid input and its right output.
pub struct Case<'a> {
    judge: &'a Judge<'a>,
    /// A file, since a checker takes one.
    input: PathBuf,
    expected: Arc<Expected>,
    _folder: Scratch,
}

impl<'a> Case<'a> {
    pub fn new(judge: &'a Judge<'a>, input: &[u8], source: AnswerSource<'_>) -> Result<Self> {
        let folder = Scratch::new()?;
        let input_file = folder.store("input", input)?;
        let expected = match answer_in_file(judge, source)? {
            Some(answer) => {
                let given = given_answer(judge, input, &input_file, answer)?;
                Arc::new(judge.with_alternatives(input, given)?)
            }
            None => judge.expected(input)?,
        };
        Ok(Self {
            judge,
            input: input_file,
            expected,
            _folder: folder,
        })
    }

    /// As an ICPC judge would ask, with these `arguments` for the checker. With no checker, they
    /// are the default one's flags, whose `rules` replace the spec's.
    pub fn check_for_icpc(
        &self,
        output: &[u8],
        arguments: &[String],
        rules: Option<&Output>,
    ) -> Result<Option<Difference>> {
        let expected = &self.expected;
        match (&self.judge.spec.checker, rules) {
            (Some(checker), _) => expected.difference(|answer| {
                let said = checker.check_with(&self.input, &answer.output, output, arguments)?;
                Ok(said.map(|said| Difference::Checker { said }))
            }),
            (None, Some(rules)) => expected.difference(|answer| Ok(compare(rules, answer, output))),
            (None, None) => self.check(output),
        }
    }

    /// What is wrong with `output`, if anything is.
    pub fn check(&self, output: &[u8]) -> Result<Option<Difference>> {
        let rules = &self.judge.spec.manifest().output;
        if rules.comparison != Comparison::Lenient {
            return self.judge.check(&self.input, &self.expected, output);
        }
        let input = files::read(&self.input)?;
        let vocabulary = examples::vocabulary(self.judge, examples::tests(self.judge)?);
        let answers = self.expected.answers();
        let decoration = Decoration::unknown(
            answers.fold(vocabulary, |known, answer| known.with(&answer.output)),
        );
        self.expected
            .difference(|answer| Ok(decoration.compare(rules, &answer.beside(&input, output))))
    }
}

fn answer_in_file(judge: &Judge<'_>, source: AnswerSource<'_>) -> Result<Option<Vec<u8>>> {
    Ok(match source {
        AnswerSource::File(file) => Some(as_test_data(files::read(file)?)),
        AnswerSource::SolutionOrBeside(_) if judge.can_solve() => None,
        AnswerSource::SolutionOrBeside(input) => {
            let beside = input.with_extension("ans");
            let answer = beside.is_file().then(|| files::read(&beside)).transpose()?;
            answer.map(|answer| as_answer(judge.spec, answer))
        }
    })
}

/// `answer`, with what a built-in solver accepts besides, if the two agree.
fn given_answer(
    judge: &Judge<'_>,
    input: &[u8],
    input_file: &Path,
    answer: Vec<u8>,
) -> Result<Expected> {
    let mut given = Expected::exactly(answer);
    if !judge.has_built_in_solver() {
        return Ok(given);
    }
    let own = judge.expected(input)?;
    if judge.check(input_file, &own, &given.output)?.is_none() {
        given.variants = own.variants.clone();
        given.variants.push(own.output.clone());
    }
    Ok(given)
}
