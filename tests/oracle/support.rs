//! Running the real program in a folder of its own, and locking what it prints.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

pub use ::support::testing::seeded_cases as cases;
use regex::Regex;
use tempfile::TempDir;

pub const BUILT_INS: [&str; 3] = ["final-grade", "optical-mark", "resit"];

/// Shared by all tests, so that each built-in is searched once.
pub const CACHE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/cache");

/// What `test` says that changes from run to run: a program's longest time, and which is the slowest.
static TIMES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b\d+\.\d\d s\\n|`seconds = [\d.]+` would leave \S+").unwrap());

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Whether a compiler or interpreter is installed. A test skips what needs a missing one, but never in CI.
pub fn has_tool(name: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_installed =
        cfg!(unix) && std::env::split_paths(&path).any(|folder| folder.join(name).is_file());
    if !is_installed {
        assert!(std::env::var_os("CI").is_none(), "CI needs {name}");
        say_skipped(&format!("part of this test needs {name}"));
    }
    is_installed
}

/// Straight to the stream, since the test harness would hide `eprintln!`.
pub fn say_skipped(reason: &str) {
    std::io::stderr()
        .write_all(format!("skipped: {reason}\n").as_bytes())
        .unwrap();
}

/// What `folder` holds, by name.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    paths
}

/// The files at any depth of `folder` whose names end in `ending`.
pub fn files_under(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in entries(folder) {
        if path.is_dir() {
            files.extend(files_under(&path, ending));
        } else if path.to_str().unwrap().ends_with(ending) {
            files.push(path);
        }
    }
    files
}

pub fn stem(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

/// Each line in quotes with its terminator, since insta overlooks trailing spaces and line ends.
pub fn exact(text: &str) -> String {
    text.split_inclusive('\n')
        .map(|line| format!("{line:?}\n"))
        .collect()
}

/// Compares `text` with `snapshots/<name>.snap`.
#[track_caller]
pub fn lock(name: &str, text: &str) {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(repository("snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let text = TIMES.replace_all(text, "…");
    settings.bind(|| insta::assert_snapshot!(name, &*text));
}

/// An empty folder to run commands in.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `gabarito` with these space-separated arguments.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gabarito"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env("GABARITO_CACHE", CACHE)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe("", arguments)
    }

    pub fn pipe(&self, input: impl AsRef<[u8]>, arguments: &str) -> Run {
        Run::of(self.command(arguments), input.as_ref())
    }
}

#[derive(Debug, PartialEq)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(mut command: Command, input: &[u8]) -> Self {
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // The program may rightly stop reading at the first fault.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().unwrap()
        });
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The standard output of a run that must have gone well.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, 0, "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Everything it did, under a heading, for a snapshot.
    pub fn transcript(&self, heading: &str) -> String {
        let mut transcript = format!("== {heading}: exit {}\n", self.code);
        for (name, text) in [("stderr", &self.stderr), ("stdout", &self.stdout)] {
            if !text.is_empty() {
                transcript += &format!("-- {name}\n{}", exact(text));
            }
        }
        transcript + "\n"
    }
}

/// The transcripts of `commands`, run in turn in `folder`.
pub fn session(folder: &Folder, commands: &[&str]) -> String {
    commands
        .iter()
        .map(|command| folder.run(command).transcript(command))
        .collect()
}
