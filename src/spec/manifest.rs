//! Reading `spec.toml`, which says what an exercise has besides its grammar.
//!
//! ```toml
//! title = "Sum"
//! solution = "sum.py"
//! limits = { seconds = 2 }
//!
//! [rules]
//! n = { range = "1..=100" }
//! ```
//!
//! The `[rules]` are handed to [`Format::compile`], and `[languages]` to [`Languages::parse`].

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::format::Format;
use super::language::Languages;
use super::{Home, Limits};
use crate::support::config::{Document, Entry, Table};
use crate::support::diagnostic::{Diagnostic, Source};
use crate::support::files;
use crate::support::number::Number;
use crate::support::text::{quote, suggest};

type Result<T> = std::result::Result<T, Diagnostic>;

const VERSION: u64 = 1;
const KEYS: [&str; 9] = [
    "version",
    "title",
    "grammar",
    "solution",
    "validator",
    "limits",
    "output",
    "languages",
    "rules",
];
const LIMIT_KEYS: [&str; 4] = ["seconds", "memory_mib", "output_mib", "ignore_exit_code"];
const OUTPUT_KEYS: [&str; 5] = ["compare", "absolute", "relative", "last_digit", "checker"];

pub(super) const DEFAULT_GRAMMAR: &str = "input.pest";
const MAX_SECONDS: f64 = 3600.0;
const MAX_MIB: u64 = 1 << 20;

#[derive(Debug)]
pub(crate) struct Manifest {
    pub title: Option<String>,
    pub format: Arc<Format>,
    pub solution: Option<Solution>,
    pub validator: Option<ProgramFile>,
    pub limits: Limits,
    pub ignores_exit_code: bool,
    pub output: Output,
    pub languages: Languages,
    /// The files that its keys name.
    pub references: Vec<Reference>,
}

#[derive(Debug)]
pub(crate) enum Solution {
    /// By name.
    BuiltIn(&'static str),
    Program(ProgramFile),
}

/// A program that the manifest names.
#[derive(Clone, Debug)]
pub(crate) struct ProgramFile {
    /// "the solution `sum.py`"
    pub title: String,
    pub path: PathBuf,
}

/// How an output is compared with the right one.
#[derive(Debug, Default)]
pub(crate) struct Output {
    pub by_tokens: bool,
    pub absolute: Option<Number>,
    pub relative: Option<Number>,
    pub last_digit: bool,
    pub checker: Option<ProgramFile>,
}

/// A key whose value is a path.
#[derive(Debug)]
pub(crate) struct Reference {
    pub key: String,
    /// As written: relative to the spec's folder.
    pub path: PathBuf,
    pub span: Range<usize>,
}

impl Manifest {
    pub(super) fn parse(source: &Source, home: &Home, solvers: &[&'static str]) -> Result<Self> {
        let document = Document::parse(source)?;
        let root = document.root(VERSION, &KEYS)?;
        let mut paths = Paths {
            home,
            references: Vec::new(),
        };
        let grammar = paths.grammar(root.get("grammar"), source)?;
        let limits_table = root.read("limits", |entry| entry.table(&LIMIT_KEYS))?;
        let title = root.read("title", Entry::string)?;
        let solution = root.read("solution", |entry| paths.solution(entry, solvers))?;
        let validator = root.read("validator", |entry| paths.program(entry))?;
        let mut limits = Limits::DEFAULT;
        let mut ignores_exit_code = false;
        if let Some(table) = limits_table {
            limits = parse_limits(table)?;
            ignores_exit_code = flag(table, "ignore_exit_code")?;
        }
        let output = root.read("output", |entry| parse_output(entry, &mut paths))?;
        let languages = Languages::parse(root.get("languages"))?;
        let rules = root.read("rules", Entry::any_table)?;
        let format = Format::compile(grammar, source, rules)?;
        Ok(Self {
            title: title.map(str::to_owned),
            format: Arc::new(format),
            solution,
            validator,
            limits,
            ignores_exit_code,
            output: output.unwrap_or_default(),
            languages,
            references: paths.references,
        })
    }
}

/// A key that is false unless it is set.
fn flag(table: Table<'_>, key: &str) -> Result<bool> {
    Ok(table.read(key, Entry::boolean)?.unwrap_or(false))
}

fn parse_limits(table: Table<'_>) -> Result<Limits> {
    let default = Limits::DEFAULT;
    Ok(Limits {
        cpu: table.read("seconds", duration)?.unwrap_or(default.cpu),
        memory: table.read("memory_mib", bytes)?.unwrap_or(default.memory),
        output: table.read("output_mib", bytes)?.unwrap_or(default.output),
    })
}

/// From a number of seconds.
fn duration(entry: Entry<'_>) -> Result<Duration> {
    let seconds = entry.positive()?.to_f64();
    if seconds <= MAX_SECONDS {
        Ok(Duration::from_secs_f64(seconds))
    } else {
        Err(entry.must_be(format!("at most {MAX_SECONDS}")))
    }
}

/// From a number of MiB.
fn bytes(entry: Entry<'_>) -> Result<u64> {
    let mib = entry.count(1)?;
    if mib <= MAX_MIB {
        Ok(mib << 20)
    } else {
        Err(entry.must_be(format!("at most {MAX_MIB}")))
    }
}

fn parse_output(entry: Entry<'_>, paths: &mut Paths<'_>) -> Result<Output> {
    let table = entry.table(&OUTPUT_KEYS)?;
    if table.get("checker").is_some()
        && let Some(other) = table.entries().find(|entry| entry.key() != "checker")
    {
        let key = other.key();
        let message = format!("`{key}` would do nothing: the `checker` decides alone");
        return Err(other.key_error(message));
    }
    let by_tokens = match table.get("compare") {
        Some(compare) => compare.one_of(&[("exact", false), ("tokens", true)])?,
        None => false,
    };
    Ok(Output {
        by_tokens,
        absolute: table.read("absolute", tolerance)?,
        relative: table.read("relative", tolerance)?,
        last_digit: flag(table, "last_digit")?,
        checker: table.read("checker", |entry| paths.program(entry))?,
    })
}

fn tolerance(entry: Entry<'_>) -> Result<Number> {
    let number = entry.number()?;
    if number.is_negative() {
        return Err(entry.must_be("0 or more"));
    }
    Ok(number)
}

/// Reads the keys that name files.
struct Paths<'a> {
    home: &'a Home,
    references: Vec<Reference>,
}

impl Paths<'_> {
    fn path(&mut self, entry: Entry<'_>) -> Result<PathBuf> {
        let written = entry.string()?;
        self.references.push(Reference {
            key: entry.key().to_owned(),
            path: written.into(),
            span: entry.span(),
        });
        let Home::Folder(folder) = self.home else {
            return Ok(written.into());
        };
        let path = folder.join(written);
        if written.is_empty() || !path.exists() {
            let error = entry.error(format!("there is no file {}", quote(written)));
            return Err(error.note("paths are relative to this file"));
        }
        Ok(path)
    }

    fn grammar(&mut self, entry: Option<Entry<'_>>, manifest: &Source) -> Result<Source> {
        let named = entry.map(|entry| self.path(entry)).transpose()?;
        match self.home {
            Home::BuiltIn(built_in) => {
                let name = format!("{}.pest", built_in.name);
                Ok(Source::new(name, built_in.grammar))
            }
            Home::Folder(folder) => {
                let path = named.unwrap_or_else(|| folder.join(DEFAULT_GRAMMAR));
                files::read_source(&path).map_err(|error| {
                    let fault = error.diagnostics()[0].clone();
                    fault.in_file(&manifest.name)
                })
            }
        }
    }

    fn program(&mut self, entry: Entry<'_>) -> Result<ProgramFile> {
        let title = format!("the {} {}", entry.key(), quote(entry.string()?));
        Ok(ProgramFile {
            title,
            path: self.path(entry)?,
        })
    }

    fn solution(&mut self, entry: Entry<'_>, solvers: &[&'static str]) -> Result<Solution> {
        let Some(name) = entry.string()?.strip_prefix("built-in:") else {
            return self.program(entry).map(Solution::Program);
        };
        if let Some(solver) = solvers.iter().find(|solver| **solver == name) {
            return Ok(Solution::BuiltIn(solver));
        }
        let message = format!("there is no built-in solver named {}", quote(name));
        let advice = suggest(name, solvers.iter().copied());
        Err(entry.error(message).note(advice))
    }
}
