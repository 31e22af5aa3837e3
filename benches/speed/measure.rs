//! Timing whole processes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use tempfile::TempDir;
use wait4::Wait4;

const ROUNDS: usize = 7;
/// A command may take this many times as long as the baseline's.
const MOST_SLOWDOWN: f64 = 1.1;
pub const MIB: f64 = 1024.0 * 1024.0;

/// How many commands have been slower than the baseline's by more than is allowed.
pub static SLOWDOWNS: AtomicUsize = AtomicUsize::new(0);

/// What a command took. Times are in seconds.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub cpu: f64,
    pub wall: f64,
    pub peak_mib: f64,
}

impl Cost {
    /// The median time of several runs, and the peak memory of any.
    fn summary(runs: &[Self]) -> Self {
        let sorted = |figure: fn(&Self) -> f64| {
            let mut figures: Vec<f64> = runs.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            figures
        };
        let middle = runs.len() / 2;
        let last = runs.len() - 1;
        Self {
            cpu: sorted(|run| run.cpu)[middle],
            wall: sorted(|run| run.wall)[middle],
            peak_mib: sorted(|run| run.peak_mib)[last],
        }
    }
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
        let name = format!("gabarito {}", arguments[0]);
        Self::new(&name, env!("CARGO_BIN_EXE_gabarito"), arguments)
    }

    pub fn reading(self, input: &Path) -> Self {
        Self {
            input: Some(input.to_owned()),
            ..self
        }
    }

    /// Its command for the binary that `BASELINE` names, if this is a command of Gabarito.
    fn baseline(&self) -> Option<Self> {
        let mut command = Command::new(std::env::var_os("BASELINE")?);
        let variables = self.command.get_envs();
        command
            .args(self.command.get_args())
            .envs(variables.filter_map(|(name, value)| Some((name, value?))))
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .stderr(Stdio::null());
        (self.command.get_program() == env!("CARGO_BIN_EXE_gabarito")).then(|| Self {
            name: self.name.clone(),
            command,
            input: self.input.clone(),
            code: self.code,
        })
    }

    fn once(&mut self, output: Stdio) -> Cost {
        let input = match &self.input {
            Some(path) => File::open(path).unwrap().into(),
            None => Stdio::null(),
        };
        self.command.stdin(input).stdout(output);
        self.forget_results();
        let start = Instant::now();
        let ended = self.command.spawn().unwrap().wait4().unwrap();
        assert_eq!(ended.status.code(), Some(self.code), "{} failed", self.name);
        let usage = ended.rusage;
        Cost {
            cpu: (usage.utime + usage.stime).as_secs_f64(),
            wall: start.elapsed().as_secs_f64(),
            peak_mib: usage.maxrss as f64 / MIB,
        }
    }

    /// Empties its cache of how programs did, so that they are judged again. The suite stays.
    fn forget_results(&self) {
        let cache = self
            .command
            .get_envs()
            .find(|&(name, _)| name == "GABARITO_CACHE");
        let listing = cache.and_then(|(_, folder)| fs::read_dir(folder?).ok());
        for file in listing
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path())
        {
            if file.extension().is_some_and(|own| own == "result") {
                fs::remove_file(file).unwrap();
            }
        }
    }

    /// Runs it once, with its output going to a file.
    pub fn write_to(&mut self, path: &Path) {
        self.once(File::create(path).unwrap().into());
    }
}

/// Runs the entries in turn, round after round, so that a slow spell of the machine hits them all.
pub fn race(entries: &mut [Entry]) -> Vec<Cost> {
    race_for(ROUNDS, entries)
}

pub fn race_for(rounds: usize, entries: &mut [Entry]) -> Vec<Cost> {
    let mut baselines = Vec::from_iter(entries.iter().map(Entry::baseline));
    for baseline in baselines.iter_mut().flatten() {
        // This fills its cache.
        baseline.once(Stdio::null());
    }
    let mut runs = vec![(Vec::new(), Vec::new()); entries.len()];
    for _ in 0..rounds {
        for ((entry, baseline), (own, old)) in entries.iter_mut().zip(&mut baselines).zip(&mut runs)
        {
            own.push(entry.once(Stdio::null()));
            old.extend(
                baseline
                    .as_mut()
                    .map(|baseline| baseline.once(Stdio::null())),
            );
        }
    }
    for (entry, (own, old)) in entries.iter().zip(&runs) {
        if !old.is_empty() {
            hold_to_baseline(entry, own, old);
        }
    }
    runs.iter().map(|(own, _)| Cost::summary(own)).collect()
}

/// Compares the quickest runs, since other work on the machine can only add to a time.
fn hold_to_baseline(entry: &Entry, own: &[Cost], old: &[Cost]) {
    let quickest = |runs: &[Cost]| runs.iter().map(|run| run.wall).fold(f64::MAX, f64::min);
    let (own, old) = (quickest(own), quickest(old));
    let is_slower = own > MOST_SLOWDOWN * old;
    SLOWDOWNS.fetch_add(is_slower.into(), Ordering::Relaxed);
    let words = entry
        .command
        .get_args()
        .filter_map(|word| Path::new(word).file_name()?.to_str());
    eprintln!(
        "baseline: {:.2}x ({:.1} ms, from {:.1}){}: {}",
        own / old,
        own * 1e3,
        old * 1e3,
        if is_slower { " SLOWER" } else { "" },
        Vec::from_iter(words).join(" ")
    );
}

pub fn megabytes_of(file: &Path) -> f64 {
    file.metadata().unwrap().len() as f64 / 1e6
}

/// Races the entries as they read `file`, and prints each one's speed beside the first's.
pub fn compare(title: &str, file: &Path, entries: &mut [Entry]) {
    for entry in entries.iter_mut() {
        entry.input = Some(file.to_owned());
    }
    let megabytes = megabytes_of(file);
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

    /// `gabarito judge`, already run once so that its suite is in the cache.
    pub fn judge(&self, arguments: &[&str]) -> Entry {
        let mut entry = Entry::gabarito(&[&["judge"], arguments].concat());
        entry.command.env("GABARITO_CACHE", self.path("cache"));
        entry.once(Stdio::null());
        entry
    }

    /// Compiles a C source of the repository with `gcc -O2`.
    pub fn c_program(&self, name: &str, source: &str, flags: &[&str]) -> Entry {
        let file_name = format!("{source}{}", flags.concat()).replace('/', "-");
        let program = self.path(&file_name);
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
