//! The words for how a run ended and why a build failed.
//!
//! Other results are worded in `report`. These two are here because errors about a spec's own
//! programs need them too, and those are made below `report`.

use engine::spec::Limits;
use support::lang::Lang;
use support::text::quote;

use super::job::{MAX_FILES, MAX_PROCESSES, MAX_THREADS};
use super::sys::signal_name;
use super::{BuildFailure, Ending, NotAProgram, wall_limit};

/// How many files a message names.
const MAX_FILES_NAMED: usize = 8;

support::phrases! {
    trait FilePhrases;
    unread_notebook(name) =>
        "{name} (a notebook that is damaged, or has no cell of Python)",
        "{name} (um notebook danificado, ou sem nenhuma célula de Python)";
}

/// Quotes the `name` of a file that cannot be run. Of a notebook it says why, since most can be.
pub fn unrunnable_file(lang: Lang, name: &str) -> String {
    match name.to_lowercase().contains(".ipynb") {
        true => lang.unread_notebook(quote(name)),
        false => quote(name),
    }
}

/// "exited with code 3", and the like.
pub fn ending(lang: Lang, ending: Ending, limits: &Limits) -> String {
    match ending {
        Ending::Exit(code) => lang.exited(code),
        Ending::Signal(number) => lang.was_ended(signal(lang, number)),
        Ending::CpuLimit => lang.used_time(lang.decimal(limits.cpu.as_secs_f64())),
        Ending::WallLimit => lang.was_waiting(lang.decimal(wall_limit(limits).as_secs_f64())),
        Ending::MemoryLimit => lang.used_memory(limits.memory >> 20),
        Ending::OutputLimit => lang.wrote_too_much(limits.output >> 20),
        Ending::ProcessLimit => lang.started_processes(MAX_PROCESSES),
        Ending::ThreadLimit => lang.started_threads(MAX_THREADS),
        Ending::FileLimit => lang.made_files(MAX_FILES),
    }
}

fn signal(lang: Lang, number: i32) -> String {
    let Some(name) = signal_name(number) else {
        return lang.signal(number);
    };
    let meaning = match name {
        "SIGSEGV" | "SIGBUS" => lang.segmentation_fault(),
        "SIGFPE" => lang.arithmetic_fault(),
        "SIGABRT" => lang.abort(),
        "SIGILL" => lang.illegal_instruction(),
        _ => return name.to_owned(),
    };
    format!("{name} ({meaning})")
}

/// Lines in the manner of a compiler's. They are bytes, since a compiler may print anything.
pub fn build_failure(lang: Lang, failure: &BuildFailure) -> Vec<u8> {
    let (said, last_line): (&[u8], String) = match failure {
        BuildFailure::Rejected { said } => return said.clone(),
        BuildFailure::CompilerFailed {
            said,
            ending: how,
            limits,
        } => (said, lang.the_compiler(ending(lang, *how, limits))),
        BuildFailure::NotAProgram(why) => (b"", lang.not_a_program(not_a_program(lang, why))),
        BuildFailure::NoMain => (b"", lang.no_main()),
        BuildFailure::SeveralMains { classes } => (b"", lang.several_mains(lang.all_of(classes))),
    };
    [said, last_line.as_bytes(), b"\n"].concat()
}

fn not_a_program(lang: Lang, why: &NotAProgram) -> String {
    match why {
        NotAProgram::Empty => lang.no_file(),
        NotAProgram::TooLarge { max_bytes } => lang.too_large(max_bytes >> 20),
        NotAProgram::NoSource { files } => lang.no_source(
            lang.all_of(
                files
                    .iter()
                    .take(MAX_FILES_NAMED)
                    .map(|own| unrunnable_file(lang, own)),
            ),
        ),
        NotAProgram::NoDriver { wanted } => lang.wants_function(lang.one_of(wanted)),
    }
}
