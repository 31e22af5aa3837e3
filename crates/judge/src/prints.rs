//! Whether what a function prints is a part of its answer, in a spec with a `driver`.
//!
//! `twice(n)` returns its answer, so a print in it does no harm and earns nothing. `print_triangle(n)`
//! has no other answer. No key says which sort a spec asks for, so that is seen from the solution's own
//! function. Where that shows nothing, it is settled once for each program, by what its driver's part
//! of the output leaves for the function to print.

use run::{Run, RunMode};
use support::error::Result;

use crate::problem::Problem;
use crate::suite::Test;
use crate::tested::TestedProgram;
use crate::verdict::Verdict;

/// A run with a longer output is made again for its test, and is not kept in memory.
const KEPT_BYTES: usize = 16 << 10;

/// Whether the solution's function prints on any of these `tests`. It gives `None` if there is no such
/// function, or if it may print in a way that is not seen.
pub(crate) fn does_solution_print(problem: &Problem, tests: &[&Test]) -> Result<Option<bool>> {
    let Some(solution) = problem
        .spec
        .solution_program()
        .filter(|own| own.has_driver())
    else {
        return Ok(None);
    };
    let solution = solution.built()?;
    if !solution.may_print() {
        return Ok(Some(false));
    }
    for test in tests {
        if !solution
            .run_as(RunMode::PrintsApart, &test.input)?
            .printed
            .is_empty()
        {
            return Ok(Some(true));
        }
    }
    Ok(None)
}

impl TestedProgram {
    /// Settles whether its function's prints count, on these `tests` and on the examples.
    pub(crate) fn settle_prints(&mut self, problem: &Problem, tests: &[&Test]) -> Result<()> {
        if !self.executor.may_print() {
            return Ok(());
        }
        let mut tests = Vec::from_iter(tests.iter().copied().chain(problem.examples()?));
        tests.sort_by_key(|test| test.length);
        self.forget_runs();
        let is_meant_to_print = match problem.does_solution_print(&tests)? {
            Some(prints) => prints,
            None => self.seems_meant_to_print(problem, &tests)?,
        };
        self.mode = match is_meant_to_print {
            true => RunMode::Plain,
            false => RunMode::PrintsApart,
        };
        Ok(())
    }

    /// It does if some test is passed only thanks to its prints, or if on most of the tests on which it
    /// prints, its driver gives a part of the answer and nothing else.
    fn seems_meant_to_print(&self, problem: &Problem, tests: &[&Test]) -> Result<bool> {
        let protocol = &problem.protocol;
        let (mut printing, mut leaving_room) = (Vec::new(), 0);
        for test in tests {
            let is_right = |run: &Run| {
                let difference = protocol.check(&test.input, &test.expected, &run.stdout);
                // A checker need not be ready for a part of an output.
                difference.is_ok_and(|own| own.is_none())
            };
            let apart = self.executor.run_as(RunMode::PrintsApart, &test.input)?;
            if Verdict::of_ending(apart.ending).is_past_limit() {
                break;
            }
            if apart.printed.is_empty() {
                self.keep_if_short(test, apart);
                continue;
            }
            if protocol.has_printed_all(self, &apart) && !is_right(&apart) {
                let is_part = has_in_order(&test.expected.output, &apart.stdout);
                // `lenient` would forgive a `None` after an answer that should have been returned.
                if (is_part || !protocol.is_lenient()) && is_right(&self.executor.run(&test.input)?)
                {
                    return Ok(true);
                }
                leaving_room += usize::from(is_part);
            }
            printing.push(test);
        }
        Ok(2 * leaving_room >= printing.len())
    }

    fn keep_if_short(&self, test: &Test, run: Run) {
        if run.stdout.len() <= KEPT_BYTES {
            self.keep(&test.input, run);
        }
    }
}

/// The words and the numbers of a `text`.
pub(crate) fn pieces(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric())
        .filter(|piece| !piece.is_empty())
}

/// Whether a `text` has all the words and the numbers of a `part`, in their order.
pub(crate) fn has_in_order(text: &[u8], part: &[u8]) -> bool {
    let mut rest = pieces(text);
    pieces(part).all(|piece| rest.any(|own| own.eq_ignore_ascii_case(piece)))
}
