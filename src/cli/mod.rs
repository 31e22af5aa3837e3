//! The command line: the only module that prints, reads arguments or exits.
//!
//! Each command has a file with its arguments, and a `run` that says how to `Exit`.

mod autograde;
mod check;
mod console;
mod export;
mod file_argument;
mod generate;
mod grade;
mod interrupt;
mod judge;
mod lang_argument;
mod mark;
mod new;
mod parse;
mod results;
mod search_arguments;
mod show;
mod solve;
mod spec_argument;
mod suite;
mod test;
mod validate;

use std::process::ExitCode;
use std::{env, panic, thread};

use clap::error::ContextKind;
use clap::{CommandFactory, Parser, Subcommand};
use console::Console;
use file_argument::{about, is_stdin, open_input, read_all, shown};
use interrupt::Interrupt;
use sheets::sheet::WORKBOOK_THREAD;
use spec_argument::{SpecArgument, load_spec};
use support::error::{Error, ErrorKind, Result};
use support::text::escape_lines;

/// Validate inputs, generate tests and judge programs, from one description of an exercise
#[derive(Parser)]
#[command(name = "gabarito", bin_name = "gabarito", version, after_help = EXIT_CODES)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    /// Show each command that is run, and each use of the cache
    #[arg(long, global = true, display_order = 101)]
    verbose: bool,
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
    Show(show::ShowArguments),
    /// Check inputs strictly, to the byte
    Validate(validate::ValidateArguments),
    /// Print an input's tree as JSON
    Parse(parse::ParseArguments),
    /// Print the right output for an input
    Solve(solve::SolveArguments),
    /// Start a spec: from the starter, another platform's exercise, or sample inputs
    New(new::NewArguments),
    /// Make valid inputs, or invalid ones, from the spec alone
    Generate(generate::GenerateArguments),
    /// Say whether an output is right
    Check(check::CheckArguments),
    /// Search for strong tests, and say how strong they are
    Suite(suite::SuiteArguments),
    /// Judge programs, and find the smallest input that breaks each
    Judge(judge::JudgeArguments),
    /// Check a spec's own data/ and submissions/
    Test(test::TestArguments),
    /// Write the tests for another platform
    Export(export::ExportArguments),
    /// Judge one submission in an exported Gradescope autograder
    #[command(hide = true)]
    Autograde(autograde::AutogradeArguments),
    /// Work out a class's final grades, letters and needed resit scores
    Grade(grade::GradeArguments),
    /// Score multiple-choice answers against a key
    Mark(mark::MarkArguments),
    /// Print a script that completes these commands in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// How a table of results is printed.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum TableFormat {
    Text,
    Json,
    Csv,
}

/// How results that make no table are printed.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum ReportFormat {
    Text,
    Json,
}

/// How a command ended.
#[derive(Clone, Copy)]
enum Exit {
    Fine = 0,
    Wrong = 1,
    Trouble = 2,
    IcpcFine = 42,
    IcpcWrong = 43,
}

impl Exit {
    fn of(is_right: bool) -> Self {
        if is_right { Self::Fine } else { Self::Wrong }
    }

    fn of_error(error: &Error) -> Self {
        match error.kind() {
            ErrorKind::InvalidInput => Self::Wrong,
            _ => Self::Trouble,
        }
    }

    /// The status that an ICPC validator or checker gives in its place, if `is_icpc`.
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
    silence_workbook_panics();
    let mut console = Console::new(Interrupt::catch());
    let status = match run(&mut console) {
        Ok(status) => status,
        Err(error) => {
            console.report(&error);
            Exit::of_error(&error)
        }
    };
    console.interrupt.end_if_deferred();
    ExitCode::from(status as u8)
}

/// A panic on the thread that reads a workbook is reported as an error about the file instead.
fn silence_workbook_panics() {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if thread::current().name() != Some(WORKBOOK_THREAD) {
            usual_hook(info);
        }
    }));
}

fn run(console: &mut Console) -> Result<Exit> {
    let status = match parse_arguments() {
        Ok(arguments) => {
            console.is_verbose = arguments.verbose;
            run_command(arguments.command, console)?
        }
        Err(usage) if usage.use_stderr() => {
            console.tell(escape_lines(usage.to_string().trim_end()));
            Exit::Trouble
        }
        // clap hands back `--help` and `--version` as errors too.
        Err(help) => {
            console.write(help.to_string())?;
            Exit::Fine
        }
    };
    console.flush()?;
    Ok(status)
}

/// Parses the command line. An ICPC judge adds arguments of its own, which may look like options.
fn parse_arguments() -> Result<CommandLine, clap::Error> {
    let mut words: Vec<_> = env::args_os().collect();
    CommandLine::try_parse_from(&words).or_else(|error| {
        let unknown = error.get(ContextKind::InvalidArg).map(ToString::to_string);
        let first = unknown.and_then(|unknown| {
            let icpc = words.iter().position(|word| word == "--icpc")?;
            (icpc + 1..words.len()).find(|&at| words[at].to_string_lossy().starts_with(&unknown))
        });
        let Some(first) = first else {
            return Err(error);
        };
        words.insert(first, "--".into());
        CommandLine::try_parse_from(&words).map_err(|_| error)
    })
}

fn print_completions(shell: clap_complete::Shell, console: &mut Console) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut CommandLine::command(), "gabarito", &mut script);
    console.write(script)?;
    Ok(Exit::Fine)
}

fn run_command(command: Command, console: &mut Console) -> Result<Exit> {
    match command {
        Command::List => show::list(console),
        Command::Show(arguments) => show::run(&arguments, console),
        Command::Validate(arguments) => validate::run(&arguments, console),
        Command::Parse(arguments) => parse::run(&arguments, console),
        Command::Solve(arguments) => solve::run(&arguments, console),
        Command::New(arguments) => new::run(&arguments, console),
        Command::Generate(arguments) => generate::run(&arguments, console),
        Command::Check(arguments) => check::run(&arguments, console),
        Command::Suite(arguments) => suite::run(&arguments, console),
        Command::Judge(arguments) => judge::run(&arguments, console),
        Command::Test(arguments) => test::run(&arguments, console),
        Command::Export(arguments) => export::run(&arguments, console),
        Command::Autograde(arguments) => autograde::run(&arguments, console),
        Command::Grade(arguments) => grade::run(&arguments, console),
        Command::Mark(arguments) => mark::run(&arguments, console),
        Command::Completions { shell } => print_completions(shell, console),
    }
}
