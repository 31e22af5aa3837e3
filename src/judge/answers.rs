//! The right output for an input, and whether another output is as good.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::checker;
use super::compare::{Expected, compare};
use super::verdict::Difference;
use crate::engine::{Solver, Spec};
use crate::exercise::Wanted;
use crate::support::error::Result;
use crate::testgen::generate::Generator;

/// Answers to inputs up to this size are kept, since a class's programs shrink to the same few.
const REMEMBERED_BYTES: usize = 4 << 10;

/// Filled in by the first thread that needs it, while any others wait.
type Answer = OnceLock<Result<Arc<Expected>>>;

/// A spec, with the answers that have been worked out for it.
pub(crate) struct Judge<'s> {
    pub(super) spec: &'s Spec,
    pub(super) generator: Generator<'s>,
    answers: Mutex<HashMap<Vec<u8>, Arc<Answer>>>,
}

impl<'s> Judge<'s> {
    pub(crate) fn new(spec: &'s Spec) -> Self {
        Self {
            spec,
            generator: spec.generator(),
            answers: Mutex::default(),
        }
    }

    pub(super) fn can_solve(&self) -> bool {
        self.spec.solver.is_some()
    }

    pub(super) fn has_built_in_solver(&self) -> bool {
        matches!(self.spec.solver, Some(Solver::BuiltIn(_)))
    }

    /// What the solution prints for a valid input.
    pub(super) fn expected(&self, input: &[u8]) -> Result<Arc<Expected>> {
        if input.len() > REMEMBERED_BYTES {
            return self.solve(input);
        }
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = answers.entry(input.to_vec()).or_default().clone();
        // Other inputs can be solved meanwhile.
        drop(answers);
        answer.get_or_init(|| self.solve(input)).clone()
    }

    fn solve(&self, input: &[u8]) -> Result<Arc<Expected>> {
        let answer = |wanted| self.spec.answer_valid(&mut &input[..], wanted);
        let output =
            answer(Wanted::Output).map_err(|error| error.note("on the input").quoting(input))?;
        let mut expected = Expected::exactly(output);
        if self.has_built_in_solver() {
            let variant = answer(Wanted::Variant)?;
            if variant != expected.output {
                expected.variants.push(variant);
            }
        }
        Ok(Arc::new(expected))
    }

    /// What is wrong with `actual` as the output for the file `input`, if anything is.
    pub(super) fn check(
        &self,
        input: &Path,
        expected: &Expected,
        actual: &[u8],
    ) -> Result<Option<Difference>> {
        match &self.spec.checker {
            Some(program) => checker::ask(program, input, &expected.output, actual),
            None => Ok(compare(&self.spec.manifest().output, expected, actual)),
        }
    }
}
