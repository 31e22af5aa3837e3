//! `check`: says whether one output is right.

use std::path::{Path, PathBuf};

use judge::{AnswerSource, Generation, OutputCheck};
use report::judging::program;
use run::LoadedSpec;
use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind, Result};
use support::output::Outputs;

use super::{Console, Exit, SpecArgument, about, is_stdin, open_input, read_all};

#[derive(clap::Args)]
pub(super) struct CheckArguments {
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
    /// With --icpc: arguments for the checker, or the default checker's flags
    #[arg(requires = "icpc", allow_negative_numbers = true)]
    flags: Vec<String>,
    /// Be an ICPC checker: read the output from standard input, and exit 42 or 43
    #[arg(long, requires = "feedback_dir")]
    icpc: bool,
}

impl CheckArguments {
    /// The output to check. With `--icpc`, the argument of that name is the answer.
    fn actual(&self) -> &Path {
        if self.icpc {
            Path::new("-")
        } else {
            &self.output
        }
    }

    fn answer(&self) -> AnswerSource<'_> {
        if self.icpc {
            AnswerSource::File(&self.output)
        } else {
            AnswerSource::SolutionOrBeside(&self.input)
        }
    }

    fn reads_stdin_twice(&self) -> bool {
        let is_answer_on_stdin = self.icpc && is_stdin(&self.output);
        is_stdin(self.actual()) && (is_stdin(&self.input) || is_answer_on_stdin)
    }
}

pub(super) fn run(arguments: &CheckArguments, console: &mut Console) -> Result<Exit> {
    if arguments.reads_stdin_twice() {
        let message = "standard input can be read only once";
        return Err(Error::usage(Diagnostic::error(message)));
    }
    let session = arguments.spec.session(Generation::default(), console)?;
    let check = OutputCheck::new(&session, &arguments.flags)?;
    let spec = session.spec();
    let input = read_input(spec, arguments)?;
    let difference = check.run(&input, arguments.answer(), &read_all(arguments.actual())?)?;

    let message = program::checked(difference.as_ref());
    if let Some(folder) = &arguments.feedback_dir {
        let path = folder.join("judgemessage.txt");
        let mut inputs = spec.own_files(&["txt"]);
        inputs.extend([&arguments.input, &arguments.output, arguments.actual()]);
        let mut outputs = Outputs::sparing(inputs);
        outputs.file(&path)?;
        let mut writer = outputs.open()?;
        writer.add(&path, format!("{message}\n"))?;
        console.tell_kept(&writer.commit()?);
    }
    console.line(message)?;
    Ok(Exit::of(difference.is_none()).for_icpc(arguments.icpc))
}

fn read_input(spec: &LoadedSpec, arguments: &CheckArguments) -> Result<Vec<u8>> {
    let path = &arguments.input;
    let input = spec.strict_form(&mut open_input(path)?);
    match input.map_err(about(path)) {
        // A contest system must not take a bad test for a verdict.
        Err(error) if arguments.icpc && error.kind() == ErrorKind::InvalidInput => {
            Err(Error::new(ErrorKind::Usage, error.diagnostics().to_vec()))
        }
        outcome => outcome,
    }
}
