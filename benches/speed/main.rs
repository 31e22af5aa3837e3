//! Speed and memory, as ratios to other programs measured in the same run.
//!
//! `cargo bench --bench speed` runs every section, and with `-- reading` only those so named.
//! If `BASELINE` names another build of `gabarito`, each command is also raced against that one, and
//! the run fails if any has become more than a tenth slower.

mod byte_loop;
mod calls;
mod classes;
mod commands;
mod generating;
mod grading;
mod inputs;
mod judging;
mod measure;
mod reading;

use std::process::ExitCode;
use std::sync::atomic::Ordering;

use measure::{Bench, SLOWDOWNS};

type Section = (&'static str, fn(&Bench));

const SECTIONS: [Section; 8] = [
    ("reading", reading::optical_mark),
    ("formats", reading::formats),
    ("commands", commands::commands),
    ("generating", generating::generating),
    ("judging", judging::judging),
    ("classes", classes::classes),
    ("calls", calls::calls),
    ("grading", grading::grading),
];

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let Some(code) = byte_loop::run_if_asked(&arguments) {
        return code;
    }
    // `cargo test --all-targets` starts this too, without the flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let mut chosen = arguments;
    chosen.retain(|argument| !argument.starts_with('-'));
    for (name, run) in SECTIONS {
        if chosen.is_empty() || chosen.iter().any(|wanted| wanted == name) {
            println!("\n# {name}");
            run(&Bench::new());
        }
    }
    match SLOWDOWNS.load(Ordering::Relaxed) {
        0 => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}
