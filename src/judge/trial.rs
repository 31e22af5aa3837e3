//! One run of a program on one input.

use std::path::Path;

use super::answers::Judge;
use super::compare::Expected;
use super::verdict::{Difference, Verdict};
use crate::run::{Ending, Program};
use crate::support::error::Result;

/// How much more than the right output is kept of a wrong one. A flood is of no use to anyone, and
/// a class could have many.
const EXCESS_BYTES: usize = 64 << 10;

/// A run that was not right.
pub(crate) struct Failure {
    pub difference: Difference,
    pub actual: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Failure {
    pub(super) fn verdict(&self) -> Verdict {
        self.difference.verdict()
    }
}

/// How `program` fails on the file `input`, if it does.
pub(super) fn trial(
    judge: &Judge<'_>,
    program: &Program,
    input: &Path,
    expected: &Expected,
) -> Result<Option<Failure>> {
    let run = program.run(Some(input), &[])?;
    let difference = match run.ending {
        Ending::Exit(code) if code == 0 || judge.spec.manifest().ignores_exit_code => {
            judge.check(input, expected, &run.stdout)?
        }
        ending => Some(Difference::Ending {
            ending,
            limits: program.limits(),
        }),
    };
    let Some(difference) = difference else {
        return Ok(None);
    };
    let mut actual = run.stdout;
    actual.truncate(expected.output.len() + EXCESS_BYTES);
    actual.shrink_to_fit();
    Ok(Some(Failure {
        difference,
        actual,
        stderr: run.stderr,
    }))
}
