//! A spec's checker or interactor: the programs that say whether another is right.
//!
//! | Convention | Checker | Interactor | Accepts | Rejects |
//! | --- | --- | --- | --- | --- |
//! | ICPC | `input answer feedback_dir/ < output` | `input answer feedback_dir/` | 42 | 43 |
//! | testlib | `input output answer` | `input log answer` | 0 | 1, 2 or 8 |

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use engine::spec::{Convention, Limits};
use support::cleanup::Scratch;
use support::error::{Attempt, Error, Result};
use support::files;

use super::dialogue::{self, Speaker};
use super::job::{Ending, Job, Run, wall_limit};
use super::own_program::{ICPC_ACCEPTED, ICPC_REJECTED, OwnProgram};
use super::program::Program;

/// How Python and Java begin their reports.
const CRASHES: [&str; 2] = ["Traceback (most recent call last)", "Exception in thread"];
/// An interactor has this much more time than the program, which it must outlast.
const INTERACTOR_TIME: Duration = Duration::from_secs(10);

/// A checker or an interactor, with the convention by which it is called.
#[derive(Debug)]
pub struct Jury {
    pub program: OwnProgram,
    pub convention: Convention,
    /// The spec's arguments for it, which follow those of the convention.
    pub arguments: Vec<String>,
}

/// What came of a program's dialogue with the interactor.
pub struct Interaction {
    /// The program's run, which is taken to have ended well if the interactor rejected it first.
    pub run: Run,
    pub transcript: Vec<u8>,
    /// What the interactor said, if it rejects the program.
    pub rejection: Option<Vec<u8>>,
    /// What a testlib interactor wrote for the checker.
    pub log: Vec<u8>,
}

/// The files of one call.
struct Call {
    arguments: Vec<OsString>,
    output: PathBuf,
    feedback: PathBuf,
    folder: Scratch,
}

impl Jury {
    /// Returns what the checker says, if it rejects `actual` as the output for the file `input`.
    pub fn check(&self, input: &Path, answer: &[u8], actual: &[u8]) -> Result<Option<Vec<u8>>> {
        self.check_with(input, answer, actual, &[])
    }

    /// Like [`check`](Self::check), but passes the checker `more` arguments.
    pub fn check_with(
        &self,
        input: &Path,
        answer: &[u8],
        actual: &[u8],
        more: &[String],
    ) -> Result<Option<Vec<u8>>> {
        let mut call = self.call(input, answer, actual)?;
        call.arguments.extend(more.iter().map(Into::into));
        let checker = self.program.built()?;
        let run = checker.run_job(Job {
            arguments: &call.arguments,
            results: Some(call.folder.path()),
            ..Job::reading(Some(&call.output), checker.limits())
        })?;
        self.rejection(run, &call, "a checker")
    }

    /// Runs the interactor with a `program` under judgement, on the file `input`.
    pub fn talk_to(&self, program: &Program, input: &Path, answer: &[u8]) -> Result<Interaction> {
        let limits = program.limits();
        self.interact(program, limits, wall_limit(&limits), input, answer)
    }

    /// Runs the interactor with a `program` that has these `limits`. The program is ended if neither
    /// does anything for as long as its `patience`.
    pub(crate) fn interact(
        &self,
        program: &Program,
        limits: Limits,
        patience: Duration,
        input: &Path,
        answer: &[u8],
    ) -> Result<Interaction> {
        let call = self.call(input, answer, b"")?;
        let interactor = Speaker {
            program: self.program.built()?,
            arguments: &call.arguments,
            results: Some(call.folder.path()),
            limits: Limits {
                cpu: limits.cpu + INTERACTOR_TIME,
                ..limits.relaxed()
            },
            patience: patience + INTERACTOR_TIME,
        };
        let program = Speaker {
            program,
            arguments: &[],
            results: None,
            limits,
            patience,
        };
        let worker = self.program.toolchains.context.worker();
        let _worker = worker.trying_to("run the interactor")?;
        let dialogue = dialogue::hold(&interactor, &program, |ending| !self.accepts(ending))?;
        let rejection = self.rejection(dialogue.interactor, &call, "an interactor");
        let advice = "it must give a verdict even if the program stops early, or prints nonsense";
        Ok(Interaction {
            run: dialogue.program,
            transcript: dialogue.transcript,
            rejection: rejection.map_err(|error| error.note(advice))?,
            log: files::read(&call.output)?,
        })
    }

    fn call(&self, input: &Path, answer: &[u8], output: &[u8]) -> Result<Call> {
        let folder = self.program.built()?.folder_for_results()?;
        let feedback = folder.path().join("feedback/");
        files::create_folder(&feedback)?;
        let answer = folder.store("answer", answer)?;
        let output = folder.store("output", output)?;
        let paths = match self.convention {
            Convention::Icpc => [input, &answer, &feedback],
            Convention::Testlib => [input, &output, &answer],
        };
        let mut arguments = paths.map(OsString::from).to_vec();
        arguments.extend(self.arguments.iter().map(Into::into));
        Ok(Call {
            arguments,
            output,
            feedback,
            folder,
        })
    }

    fn accepts(&self, ending: Ending) -> bool {
        match self.convention {
            Convention::Icpc => ending == Ending::Exit(ICPC_ACCEPTED),
            Convention::Testlib => ending == Ending::Exit(0),
        }
    }

    /// Returns the message of a `run` that rejects, and fails if the run gave no verdict.
    fn rejection(&self, run: Run, call: &Call, role: &str) -> Result<Option<Vec<u8>>> {
        if self.accepts(run.ending) {
            return Ok(None);
        }
        // An uncaught exception also exits with 1.
        let said = String::from_utf8_lossy(&run.stderr);
        let is_crash = |line: &str| CRASHES.iter().any(|start| line.starts_with(start));
        let has_crashed = said.lines().any(is_crash);
        let rule = match (self.convention, run.ending) {
            (Convention::Testlib, Ending::Exit(1)) if has_crashed => {
                "that is a crash, and no verdict".to_owned()
            }
            (Convention::Icpc, Ending::Exit(ICPC_REJECTED))
            | (Convention::Testlib, Ending::Exit(1 | 2 | 8)) => {
                return Ok(Some(message(&call.feedback, run)));
            }
            (Convention::Icpc, _) => format!(
                "{role} must exit with {ICPC_ACCEPTED} or {ICPC_REJECTED}; one that uses testlib needs `convention = \"testlib\"`"
            ),
            (Convention::Testlib, _) => {
                format!(
                    "{role} that uses testlib must exit with 0, 1 or 2; partial points are not supported"
                )
            }
        };
        Err(Error::spec(self.program.failure(&run).note(rule)))
    }
}

/// Returns what the `run` left in the `feedback` folder, or else what it printed.
fn message(feedback: &Path, run: Run) -> Vec<u8> {
    let left_in = |name: &str| files::read(&feedback.join(name)).unwrap_or_default();
    let candidates = [
        left_in("teammessage.txt"),
        left_in("judgemessage.txt"),
        run.stderr,
        run.stdout,
    ];
    let mut trimmed = candidates.iter().map(|said| said.trim_ascii());
    let said = trimmed.find(|said| !said.is_empty());
    said.unwrap_or_default().to_vec()
}
