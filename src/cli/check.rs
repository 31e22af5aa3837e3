//! `check`.

use std::path::{Path, PathBuf};

use super::{Console, SpecArgument, Status, about, is_stdin, open_input, read_all};
use crate::judge::{Expected, Judge, Mismatch};
use crate::spec::Solution;
use crate::support::cleanup::Scratch;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::files;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    spec: SpecArgument,
    /// The input that the program was given
    input: PathBuf,
    /// What it printed; `-` is standard input. With --icpc: the answer file
    #[arg(default_value = "-")]
    output: PathBuf,
    /// With --icpc: the folder for judgemessage.txt
    #[arg(requires = "icpc")]
    feedback_dir: Option<PathBuf>,
    /// Be an ICPC checker: read the output from standard input, and exit 42 or 43
    #[arg(long, requires = "feedback_dir")]
    icpc: bool,
}

pub(super) fn run(arguments: &Arguments, console: &mut Console) -> Result<Status> {
    let output = if arguments.icpc {
        Path::new("-")
    } else {
        &arguments.output
    };
    if is_stdin(output)
        && (is_stdin(&arguments.input) || (arguments.icpc && is_stdin(&arguments.output)))
    {
        return Err(Error::usage(Diagnostic::error(
            "standard input can be read only once",
        )));
    }
    let spec = arguments.spec.load(console)?;
    let judge = Judge::new(&spec);
    let input = spec
        .strict_form(&mut open_input(&arguments.input)?)
        .map_err(about(&arguments.input))
        .map_err(|error| {
            match error.kind() {
                // A contest system must not take a bad test for a verdict.
                ErrorKind::InvalidInput if arguments.icpc => {
                    Error::new(ErrorKind::Usage, error.diagnostics().to_vec())
                }
                _ => error,
            }
        })?;
    let scratch = Scratch::new()?;
    let file = scratch.store("input", &input[..])?;

    let beside = Some(arguments.input.with_extension("ans"))
        .filter(|answer| !judge.can_solve() && answer.is_file());
    let expected = match arguments.icpc.then(|| arguments.output.clone()).or(beside) {
        Some(answer) => given_answer(&judge, &file, &input, files::read(&answer)?)?,
        None => Expected::clone(&*judge.expected(&input)?),
    };
    let mismatch = judge.check(&file, &expected, &read_all(output)?)?;
    let message = mismatch.as_ref().map_or(
        "accepted".to_owned(),
        |Mismatch {
             verdict, reason, ..
         }| format!("{verdict}: {reason}"),
    );
    if let Some(folder) = &arguments.feedback_dir {
        files::write(&folder.join("judgemessage.txt"), format!("{message}\n"))?;
    }
    console.line(message)?;
    Ok(Status::of(mismatch.is_none()).for_icpc(arguments.icpc))
}

/// An answer file, with what a built-in solver accepts besides, if the two agree.
fn given_answer(judge: &Judge<'_>, file: &Path, input: &[u8], output: Vec<u8>) -> Result<Expected> {
    let mut variants = Vec::new();
    if matches!(judge.spec.manifest().solution, Some(Solution::BuiltIn(_))) {
        let own = judge.expected(input)?;
        if judge.check(file, &own, &output)?.is_none() {
            variants = [&own.variants[..], std::slice::from_ref(&own.output)].concat();
        }
    }
    Ok(Expected { output, variants })
}
