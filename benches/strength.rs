//! How many wrong programs `judge` catches from a spec alone, over five seeds, and how long it takes.
//!
//! `cargo bench --bench strength` runs every set of `benches/exercises/`. Names of sets choose those,
//! and numbers are the seeds.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use serde_json::Value;
use tempfile::TempDir;

const SETS: [&str; 4] = ["tuning", "contest-tuning", "unseen", "contest-unseen"];
const SEEDS: [&str; 5] = ["1", "2", "3", "4", "5"];
const WRONG_FOLDERS: [&str; 2] = ["wrong_answer", "time_limit_exceeded"];
/// Of a counterexample that a student can take in at a glance.
const SHORT_LINES: usize = 10;

#[derive(Default)]
struct Tally {
    wrong: usize,
    caught: usize,
    /// How many of those failed only one test.
    narrow: usize,
    short: usize,
    right_failed: usize,
    /// The seconds that each search took.
    searches: Vec<f64>,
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

    /// The report on each of the `programs`, which are judged together with these `arguments`.
    fn judge(&self, programs: &[PathBuf], arguments: &[&Path]) -> Vec<Value> {
        let mut command = self.command("judge");
        let output = command.args(programs).args(arguments).output().unwrap();
        let reports = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
        let reports: Vec<Value> = reports.map(Result::unwrap).collect();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(reports.len(), programs.len(), "{said}");
        reports
    }

    fn measure(&self, tally: &mut Tally) {
        let start = Instant::now();
        assert!(!self.command("suite").output().unwrap().stdout.is_empty());
        tally.searches.push(start.elapsed().as_secs_f64());

        let is_solution = |path: &PathBuf| name(path).to_lowercase().starts_with("solution.");
        let in_folder = |folder: &str| entries(&self.folder.join("submissions").join(folder));
        let mut right = in_folder("accepted");
        right.extend(entries(self.folder).into_iter().find(is_solution));
        for (program, report) in right.iter().zip(self.judge(&right, &[])) {
            if report["verdict"] != "accepted" {
                tally.right_failed += 1;
                println!("  failed {}/{}", name(self.folder), name(program));
            }
        }
        let wrong = Vec::from_iter(WRONG_FOLDERS.into_iter().flat_map(in_folder));
        for (program, report) in wrong.iter().zip(self.judge(&wrong, &[])) {
            tally.wrong += 1;
            let Some(input) = report["input"].as_str() else {
                self.require_witness(program);
                println!("  missed {}/{}", name(self.folder), name(program));
                continue;
            };
            let count = |key: &str| report[key].as_u64().unwrap();
            tally.caught += 1;
            tally.narrow += usize::from(count("tests") - count("passed") == 1);
            tally.short += usize::from(input.lines().count() <= SHORT_LINES);
        }
    }

    /// Shows that a `program` is wrong. A large witness is kept as a script that prints it.
    fn require_witness(&self, program: &Path) {
        let witness = self.folder.join("witnesses").join(name(program));
        let mut input = witness.with_extension("in");
        if !input.exists() {
            let mut script = Command::new("python3");
            let printed = script.arg(witness.with_extension("py")).output().unwrap();
            input = self.cache.path().join("witness.in");
            fs::write(&input, printed.stdout).unwrap();
        }
        let proof = self.judge(&[program.to_owned()], &[Path::new("--input"), &input]);
        assert_ne!(proof[0]["verdict"], "accepted", "its witness must break it");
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

/// Prints what is caught in a `set` with one `seed`, and returns how many of how many that is.
fn measure(set: &str, seed: &str) -> (usize, usize) {
    let mut tally = Tally::default();
    let home = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/exercises");
    for folder in entries(&home.join(set)) {
        let exercise = Exercise {
            folder: &folder,
            seed,
            cache: TempDir::new().unwrap(),
        };
        exercise.measure(&mut tally);
    }
    let Tally {
        wrong,
        caught,
        narrow,
        short,
        right_failed,
        mut searches,
    } = tally;
    searches.sort_by(f64::total_cmp);
    let [least, median, most] = [0, searches.len() / 2, searches.len() - 1].map(|at| searches[at]);
    println!(
        "seed {seed}: {caught} of {wrong} caught, {narrow} by one test, {short} in {SHORT_LINES} lines or fewer; \
         {right_failed} right programs failed; a search takes {least:.1} to {most:.1} s, median {median:.1}"
    );
    (caught, wrong)
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` starts this too, without the flag.
    if !arguments.iter().any(|word| word == "--bench") {
        return;
    }
    let given_or = |is_one: fn(&str) -> bool, usual: &[&str]| {
        let given = arguments
            .iter()
            .map(String::as_str)
            .filter(|word| is_one(word));
        let given = Vec::from_iter(given);
        let chosen = if given.is_empty() { usual } else { &given };
        Vec::from_iter(chosen.iter().map(|&word| word.to_owned()))
    };
    let seeds = given_or(|word| word.parse::<u64>().is_ok(), &SEEDS);
    for set in given_or(|word| SETS.contains(&word), &SETS) {
        println!("\n# {set}");
        let counts = Vec::from_iter(seeds.iter().map(|seed| measure(&set, seed)));
        let shares = counts
            .iter()
            .map(|&(caught, wrong)| 100.0 * caught as f64 / wrong as f64);
        let mean = shares.clone().sum::<f64>() / counts.len() as f64;
        let worst = shares.fold(100.0, f64::min);
        println!("{mean:.1}% caught over all seeds, and {worst:.1}% with the worst");
    }
}
