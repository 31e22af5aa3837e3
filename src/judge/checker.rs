//! Asks a spec's own checker about an output, by the ICPC convention:
//! `checker input answer feedback_dir/ < output`.

use std::path::Path;

use super::verdict::Difference;
use crate::run::{Ending, ICPC_ACCEPTED, ICPC_REJECTED, OwnProgram, Run};
use crate::support::cleanup::Scratch;
use crate::support::error::{Error, Result};
use crate::support::files;

/// What the checker finds wrong with `actual` as the output for the file `input`, if anything.
pub(super) fn ask(
    checker: &OwnProgram,
    input: &Path,
    answer: &[u8],
    actual: &[u8],
) -> Result<Option<Difference>> {
    let scratch = Scratch::new()?;
    let feedback = scratch.path().join("feedback/");
    files::create_folder(&feedback)?;
    let answer = scratch.store("answer", answer)?;
    let actual = scratch.store("output", actual)?;
    let arguments = [input.into(), answer.into(), feedback.clone().into()];

    let run = checker.run(&actual, &arguments)?;
    match run.ending {
        Ending::Exit(ICPC_ACCEPTED) => Ok(None),
        Ending::Exit(ICPC_REJECTED) => Ok(Some(Difference::Checker {
            said: message(&feedback, run),
        })),
        _ => {
            let rule = format!("a checker must exit with {ICPC_ACCEPTED} or {ICPC_REJECTED}");
            Err(Error::spec(checker.failure(&run).note(rule)))
        }
    }
}

/// What it left in the `feedback` folder, or else what it printed.
fn message(feedback: &Path, run: Run) -> Vec<u8> {
    let left_in = |name: &str| files::read(&feedback.join(name)).unwrap_or_default();
    let candidates = [
        left_in("teammessage.txt"),
        left_in("judgemessage.txt"),
        run.stderr,
        run.stdout,
    ];
    for candidate in candidates {
        let said = candidate.trim_ascii();
        if !said.is_empty() {
            return said.to_vec();
        }
    }
    Vec::new()
}
