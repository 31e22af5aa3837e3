//! A program that looks for its input, or leaves its answer, in another place than the spec's.

use std::path::Path;

use engine::spec::{InputPlace, Io};
use run::{Ending, FileFault, RunMode};
use serde::{Deserialize, Serialize};
use support::error::Result;
use support::lang::Lang;
use support::text::{nearest, quote};

use crate::compare::Expected;
use crate::prints::{has_in_order, pieces};
use crate::problem::Problem;
use crate::protocol::FailedRun;
use crate::tested::TestedProgram;
use crate::verdict::Difference;

/// So many of an output's words are searched for each word of the answer.
const MAX_PIECES: usize = 100;

support::phrases! {
    trait PlacePhrases;
    reads_stdin_for_file(name) =>
        "the program reads standard input, but its input is the file {name}",
        "o programa lê a entrada padrão, mas a sua entrada é o arquivo {name}";
    reads_stdin_for_arguments() =>
        "the program reads standard input, but its input is its command-line arguments",
        "o programa lê a entrada padrão, mas a sua entrada são os argumentos da linha de comando";
    made_no_file(name) =>
        "the program did not make the file {name}",
        "o programa não criou o arquivo {name}";
    misnamed_file(found, name) =>
        "the program made the file {found}, but its answer must be in {name}",
        "o programa criou o arquivo {found}, mas a resposta deve ficar em {name}";
    printed_for_file(name) =>
        "the program printed its answer, but must write it to the file {name}",
        "o programa imprimiu a resposta, mas deve gravá-la no arquivo {name}";
    left_file_empty(name) =>
        "the program left the file {name} empty; what it writes may be lost unless it closes the file",
        "o programa deixou o arquivo {name} vazio; o que ele grava pode se perder se o arquivo não for fechado";
    made_no_plain_file(name) =>
        "{name} must be an ordinary file, and not a folder, a link or a pipe",
        "{name} deve ser um arquivo comum, e não uma pasta, um link ou um pipe";
    printed_for_returned(difference) =>
        "{difference}; the function prints the right answer, but must return it",
        "{difference}; a função imprime a resposta certa, mas deve retorná-la";
}

/// What went to the wrong place, or was looked for there.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Misplaced {
    ReadsStdin,
    NoFile,
    /// It made a file with this name instead.
    Misnamed(String),
    Printed,
    EmptyFile,
    NoPlainFile,
    /// A function printed what its driver was to be given.
    NotReturned,
}

impl Misplaced {
    /// Finds out whether that is the cause of a `program`'s `failure` on the file `input`.
    pub(crate) fn find(
        problem: &Problem,
        program: &TestedProgram,
        input: &Path,
        expected: &Expected,
        failure: &FailedRun,
    ) -> Result<Option<Self>> {
        let io = &problem.spec.manifest().io;
        if io.input != InputPlace::Stdin && reads_stdin(program, input)? {
            return Ok(Some(Self::ReadsStdin));
        }
        if matches!(
            failure.difference,
            Difference::Ending { .. } | Difference::Call(_)
        ) {
            return Ok(None);
        }
        let (answer, printed) = (&expected.output, &failure.printed);
        let is_printed = || {
            let difference = problem.protocol.check(input, expected, printed);
            !printed.is_empty() && difference.is_ok_and(|own| own.is_none())
        };
        let Some(name) = &io.output else {
            // The driver may print a label, and the function too.
            let is_nothing = |piece: &[u8]| [&b"None"[..], b"null"].contains(&piece);
            let given = Vec::from_iter(pieces(&failure.actual).take(MAX_PIECES));
            let lacked = Vec::from_iter(pieces(answer).filter(|own| !given.contains(own)));
            let stands_in = !lacked.is_empty()
                && match given.iter().any(|piece| is_nothing(piece)) {
                    true => has_in_order(printed, &lacked.join(&b' ')),
                    false => pieces(printed).eq(lacked),
                };
            return Ok((stands_in || is_printed()).then_some(Self::NotReturned));
        };
        let is_printed =
            || (pieces(answer).next().is_some() && has_in_order(printed, answer)) || is_printed();
        Ok(Some(match &failure.file_fault {
            Some(FileFault::NotPlain) => Self::NoPlainFile,
            Some(FileFault::Missing { made }) => {
                let only = made.first().filter(|_| made.len() == 1).map(String::as_str);
                match nearest(name, made.iter().map(String::as_str)).or(only) {
                    Some(found) => Self::Misnamed(found.to_owned()),
                    None if is_printed() => Self::Printed,
                    None => Self::NoFile,
                }
            }
            None if !failure.actual.is_empty() => return Ok(None),
            None if is_printed() => Self::Printed,
            None => Self::EmptyFile,
        }))
    }

    /// Says it in one line, for a run with this `difference` in a spec with this `io`.
    pub(crate) fn describe(&self, lang: Lang, io: &Io, difference: &Difference) -> String {
        let name = quote(io.output.as_deref().unwrap_or_default());
        match (self, io.input_file()) {
            (Self::ReadsStdin, Some(name)) => lang.reads_stdin_for_file(quote(name)),
            (Self::ReadsStdin, None) => lang.reads_stdin_for_arguments(),
            (Self::NoFile, _) => lang.made_no_file(name),
            (Self::Misnamed(found), _) => lang.misnamed_file(quote(found), name),
            (Self::Printed, _) => lang.printed_for_file(name),
            (Self::EmptyFile, _) => lang.left_file_empty(name),
            (Self::NoPlainFile, _) => lang.made_no_plain_file(name),
            (Self::NotReturned, _) => lang.printed_for_returned(difference.describe(lang)),
        }
    }
}

/// Whether a `program` gives another answer, and the same one twice, once standard input has the
/// `input` too. Waiting for Enter at its end changes no answer.
fn reads_stdin(program: &TestedProgram, input: &Path) -> Result<bool> {
    let outputs = |mode| {
        let run = program.executor.run_as(mode, input)?;
        Result::Ok((run.ending == Ending::Exit(0), (run.stdout, run.printed)))
    };
    let (true, with_stdin) = outputs(RunMode::InputOnStdin)? else {
        return Ok(false);
    };
    Ok(outputs(RunMode::Plain)?.1 != with_stdin && outputs(RunMode::InputOnStdin)?.1 == with_stdin)
}
