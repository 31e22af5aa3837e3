//! Timing whole processes.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use tempfile::TempDir;
use wait4::Wait4;

const ROUNDS: usize = 7;

/// The median of several runs, and the peak memory of any.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub cpu: f64,
    pub wall: f64,
    pub peak_mib: f64,
}

/// A command, what it reads, and the exit code that it must give.
pub struct Entry {
    pub name: String,
    pub command: Command,
    pub input: Option<PathBuf>,
    pub code: i32,
}

impl Entry {
    pub fn new(name: &str, program: impl AsRef<Path>, arguments: &[&str]) -> Self {
        let mut command = Command::new(program.as_ref());
        command
            .args(arguments)
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .stderr(Stdio::null());
        Self {
            name: name.to_owned(),
            command,
            input: None,
            code: 0,
        }
    }

    pub fn gabarito(arguments: &[&str]) -> Self {
        Self::new(
            &format!("gabarito {}", arguments[0]),
            env!("CARGO_BIN_EXE_gabarito"),
            arguments,
        )
    }

    pub fn reading(self, input: &Path) -> Self {
        Self {
            input: Some(input.to_owned()),
            ..self
        }
    }

    fn once(&mut self, output: Stdio) -> Cost {
        self.command
            .stdin(
                self.input
                    .as_ref()
                    .map_or(Stdio::null(), |input| File::open(input).unwrap().into()),
            )
            .stdout(output);
        let start = Instant::now();
        let ended = self.command.spawn().unwrap().wait4().unwrap();
        assert_eq!(ended.status.code(), Some(self.code), "{} failed", self.name);
        let usage = ended.rusage;
        Cost {
            cpu: (usage.utime + usage.stime).as_secs_f64(),
            wall: start.elapsed().as_secs_f64(),
            peak_mib: usage.maxrss as f64 / f64::from(1 << 20),
        }
    }

    /// Runs it once, with its output going to a file.
    pub fn write_to(&mut self, path: &Path) {
        self.once(File::create(path).unwrap().into());
    }
}

/// Runs the entries in turn, round after round, so that a slow spell of the machine hits them all.
pub fn race(entries: &mut [Entry]) -> Vec<Cost> {
    let rounds: Vec<Vec<Cost>> = (0..ROUNDS)
        .map(|_| {
            entries
                .iter_mut()
                .map(|entry| entry.once(Stdio::null()))
                .collect()
        })
        .collect();
    let ranked = |entry: usize, figure: fn(&Cost) -> f64, rank: usize| {
        let mut figures: Vec<f64> = rounds.iter().map(|round| figure(&round[entry])).collect();
        figures.sort_by(f64::total_cmp);
        figures[rank]
    };
    let summary = |entry| Cost {
        cpu: ranked(entry, |cost| cost.cpu, ROUNDS / 2),
        wall: ranked(entry, |cost| cost.wall, ROUNDS / 2),
        peak_mib: ranked(entry, |cost| cost.peak_mib, ROUNDS - 1),
    };
    (0..entries.len()).map(summary).collect()
}

/// Races the entries over `file`, and prints each one's speed beside the first's.
pub fn compare(title: &str, file: &Path, entries: &mut [Entry]) -> Vec<Cost> {
    let megabytes = file.metadata().unwrap().len() as f64 / 1e6;
    let costs = race(entries);
    println!("\n{title}, {megabytes:.1} MB");
    for (entry, Cost { cpu, peak_mib, .. }) in entries.iter().zip(&costs) {
        println!(
            "  {:<20} {:>8.1} ms {:>6.0} MB/s {:>6.1}x {peak_mib:>6.1} MiB",
            entry.name,
            cpu * 1e3,
            megabytes / cpu,
            costs[0].cpu / cpu
        );
    }
    costs
}

/// A folder for inputs and compiled programs.
pub struct Bench(TempDir);

impl Bench {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Compiles a C source of the repository with `gcc -O2`.
    pub fn c_program(&self, name: &str, source: &str, flags: &[&str]) -> Entry {
        let program = self.path(&format!("{source}{}", flags.concat()).replace('/', "-"));
        let compiled = Command::new("gcc")
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .args(["-O2", source, "-o"])
            .arg(&program)
            .args(flags)
            .status();
        assert!(compiled.expect("the benchmark needs gcc").success());
        Entry::new(name, program, &[])
    }
}
