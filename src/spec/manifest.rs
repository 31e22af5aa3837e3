//! Reading `spec.toml`.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::language::Languages;
use super::{Home, Limits};
use crate::spec::format::Format;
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
        let limits = root.read("limits", |entry| {
            entry.table(&["seconds", "memory_mib", "output_mib", "ignore_exit_code"])
        })?;
        Ok(Self {
            title: root.read("title", Entry::string)?.map(str::to_owned),
            solution: root.read("solution", |entry| paths.solution(entry, solvers))?,
            validator: root.read("validator", |entry| paths.program(entry))?,
            limits: limits.map_or(Ok(Limits::DEFAULT), parse_limits)?,
            ignores_exit_code: limits
                .and_then(|table| table.get("ignore_exit_code"))
                .map_or(Ok(false), Entry::boolean)?,
            output: root
                .read("output", |entry| paths.output(entry))?
                .unwrap_or_default(),
            languages: Languages::parse(root.get("languages"))?,
            format: Arc::new(Format::compile(
                grammar,
                source,
                root.read("rules", Entry::any_table)?,
            )?),
            references: paths.references,
        })
    }
}

fn parse_limits(table: Table<'_>) -> Result<Limits> {
    let seconds = |entry: Entry<'_>| match entry.positive()?.to_f64() {
        seconds if seconds <= MAX_SECONDS => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(entry.must_be(format!("at most {MAX_SECONDS}"))),
    };
    let bytes = |entry: Entry<'_>| match entry.count(1)? {
        mib @ ..=MAX_MIB => Ok(mib << 20),
        _ => Err(entry.must_be(format!("at most {MAX_MIB}"))),
    };
    Ok(Limits {
        cpu: table
            .read("seconds", seconds)?
            .unwrap_or(Limits::DEFAULT.cpu),
        memory: table
            .read("memory_mib", bytes)?
            .unwrap_or(Limits::DEFAULT.memory),
        output: table
            .read("output_mib", bytes)?
            .unwrap_or(Limits::DEFAULT.output),
    })
}

/// Reads the keys that name files.
struct Paths<'a> {
    home: &'a Home,
    references: Vec<Reference>,
}

impl Paths<'_> {
    fn path(&mut self, entry: Entry<'_>) -> Result<PathBuf> {
        let written = PathBuf::from(entry.string()?);
        self.references.push(Reference {
            key: entry.key().to_owned(),
            path: written.clone(),
            span: entry.span(),
        });
        match self.home {
            Home::BuiltIn(_) => Ok(written),
            Home::Folder(folder)
                if folder.join(&written).exists() && !written.as_os_str().is_empty() =>
            {
                Ok(folder.join(written))
            }
            Home::Folder(_) => Err(entry
                .error(format!("there is no file {}", quote(entry.string()?)))
                .note("paths are relative to this file")),
        }
    }

    fn grammar(&mut self, entry: Option<Entry<'_>>, manifest: &Source) -> Result<Source> {
        let path = match (entry.map(|entry| self.path(entry)).transpose()?, self.home) {
            (_, Home::BuiltIn(built_in)) => {
                return Ok(Source::new(
                    format!("{}.pest", built_in.name),
                    built_in.grammar,
                ));
            }
            (named, Home::Folder(folder)) => named.unwrap_or_else(|| folder.join(DEFAULT_GRAMMAR)),
        };
        files::read_source(&path)
            .map_err(|error| error.diagnostics()[0].clone().in_file(&manifest.name))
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
        Err(entry
            .error(message)
            .note(suggest(name, solvers.iter().copied())))
    }

    fn output(&mut self, entry: Entry<'_>) -> Result<Output> {
        let table = entry.table(&["compare", "absolute", "relative", "last_digit", "checker"])?;
        if let Some(other) = table
            .get("checker")
            .and_then(|_| table.entries().find(|entry| entry.key() != "checker"))
        {
            return Err(other.key_error(format!(
                "`{}` would do nothing: the `checker` decides alone",
                other.key()
            )));
        }
        let tolerance = |entry: Entry<'_>| {
            Some(entry.number()?)
                .filter(|number| !number.is_negative())
                .ok_or_else(|| entry.must_be("0 or more"))
        };
        Ok(Output {
            by_tokens: table
                .read("compare", |entry| {
                    entry.one_of(&[("exact", false), ("tokens", true)])
                })?
                .unwrap_or(false),
            absolute: table.read("absolute", tolerance)?,
            relative: table.read("relative", tolerance)?,
            last_digit: table.read("last_digit", Entry::boolean)?.unwrap_or(false),
            checker: table.read("checker", |entry| self.program(entry))?,
        })
    }
}
