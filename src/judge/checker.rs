//! Asks a spec's own checker about an output.
//!
//! | Convention | Call | Accepts | Rejects |
//! | --- | --- | --- | --- |
//! | ICPC | `checker input answer feedback_dir/ < output` | 42 | 43 |
//! | testlib | `checker input output answer` | 0 | 1, 2 or 8 |

use std::path::Path;

use super::verdict::Difference;
use crate::run::{Ending, ICPC_ACCEPTED, ICPC_REJECTED, OwnProgram, Run};
use crate::spec::Convention;
use crate::support::cleanup::Scratch;
use crate::support::error::{Error, Result};
use crate::support::files;

/// How Python and Java begin their reports.
const CRASHES: [&str; 2] = ["Traceback (most recent call last)", "Exception in thread"];

/// What the checker finds wrong with `actual` as the output for the file `input`, if anything.
pub(super) fn ask(
    checker: &OwnProgram,
    convention: Convention,
    input: &Path,
    answer: &[u8],
    actual: &[u8],
) -> Result<Option<Difference>> {
    let scratch = Scratch::new()?;
    let feedback = scratch.path().join("feedback/");
    files::create_folder(&feedback)?;
    let answer = scratch.store("answer", answer)?;
    let actual = scratch.store("output", actual)?;
    let arguments = match convention {
        Convention::Icpc => [input, &answer, &feedback],
        Convention::Testlib => [input, &actual, &answer],
    };

    let run = checker.run(&actual, &arguments.map(Into::into))?;
    // An uncaught exception also exits with 1.
    let said = String::from_utf8_lossy(&run.stderr);
    let has_crashed = CRASHES.iter().any(|start| said.starts_with(start));
    let rule = match (convention, run.ending) {
        (Convention::Testlib, Ending::Exit(1)) if has_crashed => {
            "that is a crash, and no verdict".to_owned()
        }
        (Convention::Icpc, Ending::Exit(ICPC_ACCEPTED))
        | (Convention::Testlib, Ending::Exit(0)) => return Ok(None),
        (Convention::Icpc, Ending::Exit(ICPC_REJECTED))
        | (Convention::Testlib, Ending::Exit(1 | 2 | 8)) => {
            return Ok(Some(Difference::Checker {
                said: message(&feedback, run),
            }));
        }
        (Convention::Icpc, _) => format!(
            "a checker must exit with {ICPC_ACCEPTED} or {ICPC_REJECTED}; one that uses testlib needs `convention = \"testlib\"`"
        ),
        (Convention::Testlib, _) => {
            "a testlib checker must exit with 0, 1 or 2; partial points are not supported"
                .to_owned()
        }
    };
    Err(Error::spec(checker.failure(&run).note(rule)))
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
