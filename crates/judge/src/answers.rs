//! The right output for an input, and whether another output is as good.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use engine::spec::Comparison;
use engine::testgen::generate::Generator;
use run::{LoadedSpec, Solver};
use support::cleanup::Scratch;
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};

use super::compare::{Expected, compare};
use super::golden_files::{GoldenFiles, SeveralAnswers};
use super::lenient;
use super::test::Test;
use super::verdict::Difference;
use engine::spec::Wanted;

/// Answers to inputs up to this size are kept, since a class's programs shrink to the same few.
const REMEMBERED_BYTES: usize = 4 << 10;

/// Filled in by the first thread that needs it, while any others wait.
type Answer = OnceLock<Result<Arc<Expected>>>;

/// A spec, with the answers that have been worked out for it.
pub struct Judge<'s> {
    pub(super) spec: &'s LoadedSpec,
    pub(super) generator: Generator<'s>,
    answers: Mutex<HashMap<Vec<u8>, Arc<Answer>>>,
    several_answers: OnceLock<Result<SeveralAnswers>>,
    /// For `examples` to fill in: the tests, and their folder.
    pub(super) examples: OnceLock<Result<(Vec<Test>, Scratch)>>,
}

impl<'s> Judge<'s> {
    pub fn new(spec: &'s LoadedSpec) -> Self {
        Self {
            spec,
            generator: spec.generator(),
            answers: Mutex::default(),
            several_answers: OnceLock::new(),
            examples: OnceLock::new(),
        }
    }

    pub(super) fn can_solve(&self) -> bool {
        self.spec.solver.is_some()
    }

    /// Whether it can make inputs and answer them, as searching and shrinking need.
    pub(super) fn can_generate(&self) -> bool {
        self.can_solve() && self.spec.manifest().has_grammar && !self.has_unknown_answers()
    }

    /// Whether the golden cases show that an input may have right answers besides the solution's,
    /// which for a new input nothing could tell from wrong ones.
    pub(super) fn has_unknown_answers(&self) -> bool {
        let has_several = self.several_answers().is_ok_and(|cases| !cases.is_empty());
        has_several && self.spec.checker.is_none()
    }

    pub(super) fn several_answers(&self) -> Result<&SeveralAnswers> {
        let read = || {
            let several = GoldenFiles::of(self.spec)?.several_answers()?;
            if self.is_interactive() && !several.is_empty() {
                let message = "a golden case has several answers, and an `interactor` takes one";
                return Err(Error::spec(Diagnostic::error(message)));
            }
            Ok(several)
        };
        self.several_answers
            .get_or_init(read)
            .as_ref()
            .map_err(Error::clone)
    }

    /// Adds the answers that the golden cases have for `input`, if `expected` is among them.
    pub(super) fn with_alternatives(
        &self,
        input: &[u8],
        mut expected: Expected,
    ) -> Result<Expected> {
        let Some(answers) = self.several_answers()?.get(input) else {
            return Ok(expected);
        };
        for answer in answers {
            if self.agrees(input, &expected.output, answer)? {
                let others = answers.iter().filter(|other| **other != expected.output);
                expected.alternatives = others.cloned().map(Expected::exactly).collect();
                break;
            }
        }
        Ok(expected)
    }

    /// The right outputs for an `input` whose `answer` is given, and not worked out.
    pub(super) fn given(&self, input: &[u8], answer: &[u8]) -> Result<Arc<Expected>> {
        let expected = self.with_alternatives(input, Expected::exactly(answer.to_vec()))?;
        Ok(Arc::new(expected))
    }

    pub(super) fn is_interactive(&self) -> bool {
        self.spec.interactor.is_some()
    }

    /// Of an input for which the solution printed `output`. An interactor alone needs no answer.
    pub(super) fn expecting(&self, output: Vec<u8>) -> Expected {
        Expected::exactly(if self.is_interactive() && self.spec.checker.is_none() {
            Vec::new()
        } else {
            output
        })
    }

    pub(super) fn has_built_in_solver(&self) -> bool {
        matches!(self.spec.solver, Some(Solver::BuiltIn(_)))
    }

    /// What the solution prints for a valid input.
    pub(super) fn expected(&self, input: &[u8]) -> Result<Arc<Expected>> {
        let solve = || match self.solve(input) {
            Ok(expected) => self.with_alternatives(input, expected).map(Arc::new),
            Err(error) => Err(error.note("on the input").quoting(input)),
        };
        if input.len() > REMEMBERED_BYTES {
            return solve();
        }
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = answers.entry(input.to_vec()).or_default().clone();
        // Other inputs can be solved meanwhile.
        drop(answers);
        answer.get_or_init(solve).clone()
    }

    pub(super) fn solve(&self, input: &[u8]) -> Result<Expected> {
        let mut expected = self.expecting(self.spec.output_for_valid(input)?);
        if self.has_built_in_solver() {
            let variant = self.spec.answer_valid(&mut &input[..], Wanted::Variant)?;
            if variant != expected.output {
                expected.variants.push(variant);
            }
        }
        Ok(expected)
    }

    /// Whether `output` would be accepted for `input`, if `answer` were the right one.
    pub(super) fn agrees(&self, input: &[u8], answer: &[u8], output: &[u8]) -> Result<bool> {
        if answer == output || self.is_interactive() {
            return Ok(true);
        }
        let expected = Expected::exactly(answer.to_vec());
        Ok(self.check_for(input, &expected, output)?.is_none())
    }

    /// Like `check`, for an input that is in no file.
    pub(super) fn check_for(
        &self,
        input: &[u8],
        expected: &Expected,
        actual: &[u8],
    ) -> Result<Option<Difference>> {
        if self.spec.checker.is_none() {
            return expected.difference(|answer| Ok(self.compare(answer, actual)));
        }
        let folder = Scratch::new()?;
        self.check(&folder.store("input", input)?, expected, actual)
    }

    /// What is wrong with `actual` as the output for the file `input`, if anything is.
    pub(super) fn check(
        &self,
        input: &Path,
        expected: &Expected,
        actual: &[u8],
    ) -> Result<Option<Difference>> {
        expected.difference(|answer| match &self.spec.checker {
            Some(checker) => {
                let said = checker.check(input, &answer.output, actual)?;
                Ok(said.map(|said| Difference::Checker { said }))
            }
            None => Ok(self.compare(answer, actual)),
        })
    }

    /// A lenient comparison allows no prompts here, since they are a program's own to learn.
    fn compare(&self, expected: &Expected, actual: &[u8]) -> Option<Difference> {
        let rules = &self.spec.manifest().output;
        match rules.comparison {
            Comparison::Lenient => lenient::compare_bare(rules, &expected.beside(&[], actual)),
            _ => compare(rules, expected, actual),
        }
    }
}
