//! How many wrong programs `judge` catches from a spec alone, and how long it takes.
//!
//! `cargo bench --bench strength` runs both sets of `benches/exercises/`. The name of one set
//! chooses it, and a number is the seed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use serde_json::Value;
use tempfile::TempDir;

const SETS: [&str; 2] = ["tuning", "unseen"];
/// Of a counterexample that a student can take in at a glance.
const SHORT_LINES: usize = 10;

#[derive(Default)]
struct Tally {
    wrong: usize,
    caught: usize,
    short: usize,
    right_failed: usize,
}

struct Exercise<'a> {
    folder: &'a Path,
    seed: &'a str,
    cache: TempDir,
}

impl Exercise<'_> {
    fn command(&self, name: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gabarito"));
        command
            .arg(name)
            .arg(self.folder)
            .args(["--format", "json", "--seed", self.seed])
            .env("GABARITO_CACHE", self.cache.path());
        command
    }

    /// The report on `program`, and the seconds that it took.
    fn judge(&self, program: &Path, input: Option<&Path>) -> (Value, f64) {
        let mut command = self.command("judge");
        command.arg(program);
        if let Some(input) = input {
            command.arg("--input").arg(input);
        }
        let start = Instant::now();
        let output = command.output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        let report = serde_json::from_slice(&output.stdout).expect(&said);
        (report, start.elapsed().as_secs_f64())
    }

    /// The seconds before a later `judge` could start on a program.
    fn time_to_load(&self) -> f64 {
        let start = Instant::now();
        assert!(!self.command("suite").output().unwrap().stdout.is_empty());
        start.elapsed().as_secs_f64()
    }

    fn measure(&self, tally: &mut Tally) {
        let is_solution = |path: &&PathBuf| path.file_stem().is_some_and(|stem| stem == "solution");
        let files = entries(self.folder);
        let solution = files.iter().find(is_solution).unwrap();
        let (report, first) = self.judge(solution, None);
        let later = self.time_to_load();
        tally.right_failed += usize::from(report["verdict"] != "accepted");
        println!(
            "{:<22} {:<13} first {first:>4.1} s, from the cache {later:.2} s",
            name(self.folder),
            name(solution)
        );

        for program in entries(&self.folder.join("submissions/accepted")) {
            tally.right_failed +=
                usize::from(self.judge(&program, None).0["verdict"] != "accepted");
        }
        for program in entries(&self.folder.join("submissions/wrong_answer")) {
            self.try_wrong(&program, tally);
        }
    }

    fn try_wrong(&self, program: &Path, tally: &mut Tally) {
        tally.wrong += 1;
        if let Some(input) = self.judge(program, None).0["input"].as_str() {
            tally.caught += 1;
            tally.short += usize::from(input.lines().count() <= SHORT_LINES);
            return;
        }
        let witness = self.folder.join("witnesses").join(name(program));
        let (proof, _) = self.judge(program, Some(&witness.with_extension("in")));
        assert_ne!(proof["verdict"], "accepted", "its witness must break it");
        println!("  missed {}", name(program));
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let listing = fs::read_dir(folder).into_iter().flatten();
    let mut paths: Vec<PathBuf> = listing.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let is_given = |word: &str| arguments.iter().any(|argument| argument == word);
    // `cargo test --all-targets` starts this too, without the flag.
    if !is_given("--bench") {
        return;
    }
    let seed = arguments.iter().find(|word| word.parse::<u64>().is_ok());
    let is_any_chosen = SETS.into_iter().any(is_given);
    for set in SETS
        .into_iter()
        .filter(|set| !is_any_chosen || is_given(set))
    {
        println!("\n# {set}");
        let mut tally = Tally::default();
        let home = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/exercises");
        for folder in entries(&home.join(set)) {
            let exercise = Exercise {
                folder: &folder,
                seed: seed.map_or("1", String::as_str),
                cache: TempDir::new().unwrap(),
            };
            exercise.measure(&mut tally);
        }
        println!(
            "{} of {} caught, {} in {SHORT_LINES} lines or fewer; {} right programs failed",
            tally.caught, tally.wrong, tally.short, tally.right_failed
        );
    }
}
