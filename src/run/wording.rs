//! The English for how a run ended and why a build failed.
//!
//! Other results are worded in `report`. These two are here because errors about a spec's own
//! programs need them too, and those are made below `report`.

use super::{BuildFailure, Ending, MAX_PROCESSES, NotAProgram, signal_name, wall_limit};
use crate::spec::Limits;
use crate::support::text::{listed, quote};

/// How many files a message names.
const MAX_FILES_NAMED: usize = 8;

/// "exited with code 3", and the like.
pub(crate) fn ending(ending: Ending, limits: &Limits) -> String {
    match ending {
        Ending::Exit(code) => format!("exited with code {code}"),
        Ending::Signal(number) => format!("was ended by {}", signal(number)),
        Ending::CpuLimit => format!("used more than {} s of CPU time", limits.cpu.as_secs_f64()),
        Ending::WallLimit => {
            let seconds = wall_limit(limits).as_secs_f64();
            format!("was still running, or waiting, after {seconds} s")
        }
        Ending::MemoryLimit => format!("needed more than {} MiB of memory", limits.memory >> 20),
        Ending::OutputLimit => format!("wrote more than {} MiB", limits.output >> 20),
        Ending::ProcessLimit => format!("started more than {MAX_PROCESSES} processes"),
    }
}

fn signal(number: i32) -> String {
    let Some(name) = signal_name(number) else {
        return format!("signal {number}");
    };
    let meaning = match name {
        "SIGSEGV" | "SIGBUS" => "a bad memory access, or a stack overflow",
        "SIGFPE" => "a division by zero, or the like",
        "SIGABRT" => "an abort, or a failed check",
        "SIGILL" => "an illegal instruction",
        _ => return name.to_owned(),
    };
    format!("{name} ({meaning})")
}

/// Lines in the manner of a compiler's. They are bytes, since a compiler may print anything.
pub(crate) fn build_failure(failure: &BuildFailure) -> Vec<u8> {
    match failure {
        BuildFailure::NotAProgram(why) => {
            format!("This is not a program: {}.\n", not_a_program(why)).into_bytes()
        }
        BuildFailure::Rejected { said } => said.clone(),
        BuildFailure::CompilerFailed {
            said,
            ending: how,
            limits,
        } => {
            let last_line = format!("The compiler {}.\n", ending(*how, limits));
            [said, last_line.as_bytes()].concat()
        }
        BuildFailure::NoMain => b"No class has a `main` method.\n".to_vec(),
        BuildFailure::SeveralMains { classes } => {
            let classes = listed(classes, "and");
            format!("Nothing says which of {classes} to start; name it `Main`.\n").into_bytes()
        }
    }
}

fn not_a_program(why: &NotAProgram) -> String {
    match why {
        NotAProgram::Empty => "there is no file in it".to_owned(),
        NotAProgram::TooLarge { max_bytes } => {
            let mib = max_bytes >> 20;
            format!("its files are larger than the limit of {mib} MiB")
        }
        NotAProgram::NoSource { files } => format!(
            "found {}, but no C, C++, Python, Java or Rust source, and no executable",
            some_of(files)
        ),
        NotAProgram::NoDriver { wanted } => {
            let titles = wanted.iter().map(|language| language.names().1);
            format!(
                "the exercise asks for a function in {}",
                listed(titles, "or")
            )
        }
    }
}

fn some_of(files: &[String]) -> String {
    listed(files.iter().take(MAX_FILES_NAMED).map(quote), "and")
}
