//! The command line: the only module that prints, reads arguments or exits.

mod check;
mod console;
mod generate;
mod grade;
mod judge;
mod mark;
mod new;
mod parse;
mod results;
mod show;
mod solve;
mod test;
mod validate;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{panic, thread};

use clap::{Parser, Subcommand};
use console::Console;

use crate::engine::Spec;
use crate::exercise::BuiltIn;
use crate::grading::sheet::WORKBOOK_THREAD;
use crate::input::Replay;
use crate::spec::MANIFEST;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Attempt, Error, ErrorKind, Result};
use crate::support::files;
use crate::support::text::{escape_lines, nearest, quote};

/// Validate inputs, generate tests and judge programs, from one description of an exercise
#[derive(Parser)]
#[command(name = "gabarito", bin_name = "gabarito", version, after_help = EXIT_CODES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXIT_CODES: &str = "\
Exit codes:
  0  fine
  1  the input is invalid, or the output or program is wrong
  2  usage, I/O, or a broken spec, policy, key or sheet";

#[derive(Subcommand)]
enum Command {
    /// List the built-in exercises
    List,
    /// Show an exercise's statement and input format
    Show(show::Arguments),
    /// Check inputs strictly, to the byte
    Validate(validate::Arguments),
    /// Print an input's tree as JSON
    Parse(parse::Arguments),
    /// Print the right output for an input
    Solve(solve::Arguments),
    /// Write a working spec to edit
    New(new::Arguments),
    /// Make valid inputs, or invalid ones, from the spec alone
    Generate(generate::Arguments),
    /// Say whether an output is right
    Check(check::Arguments),
    /// Judge programs, and find the smallest input that breaks each
    Judge(judge::Arguments),
    /// Check a spec's own data/ and submissions/
    Test(test::Arguments),
    /// Work out a class's final grades, letters and needed resit scores
    Grade(grade::Arguments),
    /// Score multiple-choice answers against a key
    Mark(mark::Arguments),
}

/// How a table of results is printed.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
}

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Fine = 0,
    Wrong = 1,
    Trouble = 2,
    IcpcFine = 42,
    IcpcWrong = 43,
}

impl Status {
    fn of(is_right: bool) -> Self {
        if is_right { Self::Fine } else { Self::Wrong }
    }

    /// As an ICPC validator or checker reports it, if `is_icpc`.
    fn for_icpc(self, is_icpc: bool) -> Self {
        match self {
            Self::Fine if is_icpc => Self::IcpcFine,
            Self::Wrong if is_icpc => Self::IcpcWrong,
            _ => self,
        }
    }
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    crate::run::clean_up_on_signals();
    // A panic on that thread becomes an error about the file.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if thread::current().name() != Some(WORKBOOK_THREAD) {
            usual_hook(info)
        }
    }));
    let mut console = Console::new();
    let outcome = run(&mut console).and_then(|status| console.flush().map(|()| status));
    let status = outcome.unwrap_or_else(|error| {
        console.report(&error);
        if error.kind() == ErrorKind::InvalidInput {
            Status::Wrong
        } else {
            Status::Trouble
        }
    });
    ExitCode::from(status as u8)
}

fn run(console: &mut Console) -> Result<Status> {
    let command = match Arguments::try_parse() {
        Ok(arguments) => arguments.command,
        Err(usage) if usage.use_stderr() => {
            console.tell(escape_lines(usage.to_string().trim_end()));
            return Ok(Status::Trouble);
        }
        Err(help) => return console.write(help.to_string()).map(|()| Status::Fine),
    };
    match command {
        Command::List => show::list(console),
        Command::Show(arguments) => show::run(&arguments, console),
        Command::Validate(arguments) => validate::run(&arguments, console),
        Command::Parse(arguments) => parse::run(&arguments, console),
        Command::New(arguments) => new::run(&arguments, console),
        Command::Generate(arguments) => generate::run(&arguments, console),
        Command::Check(arguments) => check::run(&arguments, console),
        Command::Judge(arguments) => judge::run(&arguments, console),
        Command::Test(arguments) => test::run(&arguments, console),
        Command::Grade(arguments) => grade::run(&arguments, console),
        Command::Mark(arguments) => mark::run(&arguments, console),
        Command::Solve(arguments) => solve::run(&arguments, console),
    }
}

/// The `SPEC` argument.
#[derive(clap::Args)]
struct SpecArgument {
    /// A built-in exercise's name, or a spec's folder
    spec: PathBuf,
}

impl SpecArgument {
    fn load(&self, console: &mut Console) -> Result<Spec> {
        load_spec(&self.spec, console)
    }
}

fn load_spec(path: &Path, console: &mut Console) -> Result<Spec> {
    let name = path.to_string_lossy();
    let is_built_in = BuiltIn::named(&name).is_some();
    // The folder wins, so that a new built-in can never take the place of someone's own spec.
    if path.join(MANIFEST).exists() {
        if is_built_in {
            let warning = Diagnostic::warning(format!(
                "using the folder {}, not the built-in of that name",
                quote(&*name)
            ));
            console.report(&warning.note(format!("write `./{name}` to say so")));
        }
        return Spec::load(path);
    }
    if is_built_in {
        return Spec::built_in(&name);
    }
    if let Some(folder) = path.parent().filter(|_| path.ends_with(MANIFEST)) {
        return Spec::load(folder);
    }
    let advice = nearest(&name, BuiltIn::names()).map_or_else(
        || "`gabarito list` shows the built-ins, and `gabarito new` starts a spec".to_owned(),
        |near| format!("did you mean `{near}`?"),
    );
    Err(Error::usage(
        Diagnostic::error(format!(
            "`{name}` is neither a built-in exercise nor a folder with a {MANIFEST}"
        ))
        .note(advice),
    ))
}

/// A file argument, where `-` is standard input.
fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn shown(path: &Path) -> String {
    if is_stdin(path) {
        "<stdin>".to_owned()
    } else {
        path.display().to_string()
    }
}

fn open_input(path: &Path) -> Result<Replay<'static>> {
    if !is_stdin(path) {
        return files::open(path).map(Replay::of_file);
    }
    // A redirected file can be read again without keeping a copy.
    #[cfg(unix)]
    if let Ok(file) = std::os::fd::AsFd::as_fd(&std::io::stdin()).try_clone_to_owned() {
        return Ok(Replay::of_file(file.into()));
    }
    Ok(Replay::of_stream(std::io::stdin()))
}

fn read_all(path: &Path) -> Result<Vec<u8>> {
    let (mut input, mut bytes) = (open_input(path)?, Vec::new());
    input.read_only_once();
    input
        .read_to_end(&mut bytes)
        .trying_to(format_args!("read {}", shown(path)))
        .map(|_| bytes)
}

/// Names `path` in an error that is about its content.
fn about(path: &Path) -> impl Fn(Error) -> Error {
    move |error| {
        if error.kind() == ErrorKind::InvalidInput {
            error.in_file(shown(path))
        } else {
            error
        }
    }
}
