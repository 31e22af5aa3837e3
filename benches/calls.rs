//! How often `judge` is right about a function or a class, given only a signature, bounds and a solution.
//!
//! `cargo bench --bench calls` runs both lists of `benches/exercises/`, and the name of one chooses it.
//! The remark of a wrong program there is a call on which it fails.

#[path = "../tests/oracle/judging/exercise_list.rs"]
mod exercise_list;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use exercise_list::{Exercise, Program, exercises};
use serde_json::Value;
use tempfile::TempDir;

const SETS: [&str; 2] = ["tuning", "unseen"];

#[derive(Default)]
struct Tally {
    right: usize,
    accepted: usize,
    wrong: usize,
    caught: usize,
}

/// The report on a `program` of the exercise that is written in the `folder`.
fn judge(folder: &Path, program: &Program<'_>, flags: &[&str]) -> Value {
    let output = Command::new(env!("CARGO_BIN_EXE_gabarito"))
        .args(["judge", "spec", &format!("class/{}", program.file)])
        .args(["--format", "json"])
        .args(flags)
        .current_dir(folder)
        .env("GABARITO_CACHE", folder.join("cache"))
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    serde_json::from_slice(&output.stdout).expect(&errors)
}

fn measure(exercise: &Exercise<'_>, tally: &mut Tally) {
    let home = TempDir::new().unwrap();
    let folder = home.path();
    exercise.write(folder);
    let (solution, others) = exercise.programs.split_first().unwrap();
    let start = Instant::now();
    assert_eq!(judge(folder, solution, &[])["verdict"], "accepted");
    let seconds = start.elapsed().as_secs_f64();
    println!(
        "{:<24} {:<15} first {seconds:>4.1} s",
        exercise.name, solution.file
    );

    for program in others {
        let report = judge(folder, program, &[]);
        if program.verdict == "accepted" {
            tally.right += 1;
            match report["verdict"] == "accepted" {
                true => tally.accepted += 1,
                false => println!("  failed {}: {report}", program.file),
            }
            continue;
        }
        tally.wrong += 1;
        // A program that could not be called fails every test, for a reason that is not its own.
        if report["input"].is_string() && report["passed"] != 0 {
            tally.caught += 1;
            continue;
        }
        fs::write(folder.join("witness"), program.remark).unwrap();
        let proof = judge(folder, program, &["--input", "witness"]);
        assert_ne!(proof["verdict"], "accepted", "its call must break it");
        println!("  missed {}: {report}", program.file);
    }
}

fn main() {
    let arguments = Vec::from_iter(std::env::args());
    let is_given = |word: &str| arguments.iter().any(|argument| argument == word);
    // `cargo test --all-targets` starts this too, without the flag.
    if !is_given("--bench") {
        return;
    }
    let is_any_chosen = SETS.into_iter().any(is_given);
    for set in SETS
        .into_iter()
        .filter(|set| !is_any_chosen || is_given(set))
    {
        println!("\n# {set}");
        let home = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/exercises");
        let list = fs::read_to_string(home.join(format!("calls-{set}.txt"))).unwrap();
        let mut tally = Tally::default();
        exercises(&list).for_each(|exercise| measure(&exercise, &mut tally));
        println!(
            "{} of {} wrong programs caught; {} of {} right ones accepted",
            tally.caught, tally.wrong, tally.accepted, tally.right
        );
    }
}
