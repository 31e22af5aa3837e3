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

mod io;
mod output;
mod paths;
mod score;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use io::{InputPlace, Io};
pub use output::{CompareMode, Convention, IcpcFlags, Output};
use paths::Paths;
use score::Scoring;
pub use score::{Group, IcpcVerdict, SubmissionRule};
use serde::{Deserialize, Serialize};
use support::config::{DerivedTable, Document, Entry, Table};
use support::diagnostic::{Diagnostic, Source};
use support::lang::Lang;
use support::number::Number;

use super::code::CodeRules;
use super::format::Format;
use super::interface::Interface;
use super::languages::{Hook, Languages};
use super::{BuiltIn, Home};

type Result<T> = std::result::Result<T, Diagnostic>;

const VERSION: u64 = 1;
const KEYS: [&str; 23] = [
    "version",
    "title",
    "lang",
    "statement",
    "grammar",
    "solution",
    "validator",
    "generator",
    "only_generator",
    "discard",
    "interactor",
    "driver",
    "function",
    "class",
    "final_newline",
    "io",
    "limits",
    "output",
    "code",
    "score",
    "submissions",
    "languages",
    "rules",
];
const LIMIT_KEYS: [&str; 4] = ["seconds", "memory_mib", "output_mib", "ignore_exit_code"];

pub const DEFAULT_GRAMMAR: &str = "input.pest";
/// This stands in where a spec has no grammar. No input is held to it.
const NO_GRAMMAR: &str = "file = { ANY* }";
const MAX_SECONDS: f64 = 3600.0;
const MAX_MIB: u64 = 1 << 20;

#[derive(Debug)]
pub struct Manifest {
    pub title: Option<String>,
    /// The language of what students read.
    pub lang: Lang,
    pub statement: Option<PathBuf>,
    pub has_grammar: bool,
    pub format: Arc<Format>,
    pub interactor: Option<ProgramFile>,
    pub submission_rules: Vec<SubmissionRule>,
    pub solution: Option<Solution>,
    pub validator: Option<ProgramFile>,
    pub generator: Option<ProgramFile>,
    /// Whether no input may be used but those that the `generator` prints, unedited.
    pub is_generator_only: bool,
    /// The exit code by which the solution says that an input is not legal.
    pub discard: Option<i32>,
    /// What its `[function]` or `[class]` says, from which its grammar is then derived.
    pub interface: Option<Arc<Interface>>,
    /// The programs that call the student's function, if the exercise asks for one.
    pub drivers: Vec<(Hook, PathBuf)>,
    /// Whether each test is also tried without its last line end.
    pub is_final_newline_optional: bool,
    pub io: Io,
    /// What a program must not use, and what it must.
    pub code: Option<CodeRules>,
    pub scoring: Option<Scoring>,
    pub limits: Limits,
    pub ignores_exit_code: bool,
    pub output: Output,
    pub languages: Languages,
    /// The files that its keys name.
    pub references: Vec<Reference>,
}

/// How much time, memory and output one run of a program may take.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// The most resident memory, in bytes.
    pub memory: u64,
    /// The most bytes of standard output, and of any one file.
    pub output: u64,
}

impl Limits {
    pub const DEFAULT: Self = Self {
        cpu: Duration::from_secs(1),
        memory: 256 << 20,
        output: 64 << 20,
    };
    /// The limits of a compiler, which are also the least that a spec's own programs get.
    pub const GENEROUS: Self = Self {
        cpu: Duration::from_secs(60),
        memory: 4 << 30,
        output: 1 << 30,
    };

    /// The limits of a spec's own programs, which need not be fast.
    pub fn relaxed(self) -> Self {
        let generous = Self::GENEROUS;
        Self {
            cpu: self.cpu.max(generous.cpu),
            memory: self.memory.max(generous.memory),
            output: self.output.max(generous.output),
        }
    }
}

#[derive(Debug)]
pub enum Solution {
    BuiltIn(&'static BuiltIn),
    Program(ProgramFile),
}

/// A program that the manifest names.
#[derive(Clone, Debug)]
pub struct ProgramFile {
    /// What messages call it, such as "the solution `sum.py`".
    pub title: String,
    pub path: PathBuf,
}

/// A key whose value is a path.
#[derive(Debug)]
pub struct Reference {
    pub key: String,
    /// The path as it is written: relative to the spec's folder.
    pub path: PathBuf,
    pub span: Range<usize>,
}

impl Manifest {
    pub(super) fn parse(source: &Source, home: &Home, solvers: &'static [BuiltIn]) -> Result<Self> {
        let document = Document::parse(source)?;
        let root = document.root(VERSION, &KEYS)?;
        let mut paths = Paths {
            home,
            references: Vec::new(),
        };
        let needs_grammar = ["rules", "generator"]
            .iter()
            .any(|key| root.get(key).is_some());
        let io = root.read("io", |entry| Io::parse(entry, root))?;
        let interface = Interface::parse(root)?.map(Arc::new);
        let (grammar, derived_rules) = match &interface {
            Some(interface) => interface
                .derive(root)
                .map(|(own, keys)| (Some(own), Some(keys)))?,
            None => (
                paths.grammar(root.get("grammar"), source, needs_grammar)?,
                None,
            ),
        };
        let has_grammar = grammar.is_some();
        let grammar = grammar.unwrap_or_else(|| Source::new(DEFAULT_GRAMMAR, NO_GRAMMAR));
        let limits_table = root.read("limits", |entry| entry.table(&LIMIT_KEYS))?;
        let title = root.read("title", Entry::string)?;
        let solution = root.read("solution", |entry| paths.solution(entry, solvers))?;
        let validator = root.read("validator", |entry| paths.program(entry))?;
        let generator = root.read("generator", |entry| paths.program(entry))?;
        let is_generator_only = root.read("only_generator", |entry| {
            if entry.boolean()? && generator.is_none() {
                return Err(entry.key_error("`only_generator` needs a `generator`"));
            }
            entry.boolean()
        })?;
        let discard = root.read("discard", |entry| discard(entry, solution.as_ref()))?;
        let interactor = root.read("interactor", |entry| interactor(entry, root, &mut paths))?;
        let mut limits = Limits::DEFAULT;
        let mut ignores_exit_code = false;
        if let Some(table) = limits_table {
            limits = parse_limits(table)?;
            ignores_exit_code = flag(table, "ignore_exit_code")?;
        }
        let output = root.read("output", |entry| {
            output::parse(entry, &mut paths, interactor.is_some())
        })?;
        let languages = Languages::parse(root.get("languages"), paths.folder())?;
        let rules = root.read("rules", Entry::any_table)?;
        let rules = derived_rules.as_ref().map(DerivedTable::table).or(rules);
        let mut format = Format::compile(grammar, source, rules, &mut |entry| paths.lines(entry))?;
        format.interface.clone_from(&interface);
        let mut output = output.unwrap_or_default();
        if let Some(interface) = &interface {
            // A function reads nothing, so it asks for nothing, and it has no exit code.
            (output.ignores_prompts, ignores_exit_code) = (false, false);
            if let (Some(entry), Some(solution)) = (root.get("solution"), &solution) {
                require_callable(entry, solution, interface, &languages)?;
            }
        }
        let drivers = root.read("driver", |entry| paths.drivers(entry))?;
        let is_optional = |entry: Entry<'_>| entry.one_of(&[("always", false), ("optional", true)]);
        Ok(Self {
            lang: root.read("lang", Lang::parse)?.unwrap_or_default(),
            statement: root.read("statement", |entry| paths.path(entry))?,
            submission_rules: root
                .read("submissions", score::submission_rules)?
                .unwrap_or_default(),
            io: io.unwrap_or(Io::STANDARD),
            has_grammar,
            interactor,
            interface,
            drivers: drivers.unwrap_or_default(),
            is_final_newline_optional: root.read("final_newline", is_optional)?.unwrap_or(false),
            code: (root.read("code", CodeRules::parse)?).filter(|rules| !rules.is_empty()),
            scoring: root.read("score", |entry| {
                score::parse(entry, has_grammar.then_some(&format), rules)
            })?,
            title: title.map(str::to_owned),
            format: Arc::new(format),
            solution,
            validator,
            generator,
            is_generator_only: is_generator_only.unwrap_or(false),
            discard,
            limits,
            ignores_exit_code,
            output,
            languages,
            references: paths.references,
        })
    }
}

fn interactor(entry: Entry<'_>, root: Table<'_>, paths: &mut Paths<'_>) -> Result<ProgramFile> {
    if let Some(other) = root.get("discard").or(root.get("final_newline")) {
        let key = other.key();
        let reason = "with an `interactor`, no program is given the input";
        return Err(other.key_error(format!("`{key}` would do nothing: {reason}")));
    }
    paths.program(entry)
}

/// Fails if the `solution` is in a language in which the `interface` cannot be called.
fn require_callable(
    entry: Entry<'_>,
    solution: &Solution,
    interface: &Interface,
    languages: &Languages,
) -> Result<()> {
    let family = match solution {
        Solution::Program(file) if file.path.is_dir() => return Ok(()),
        Solution::Program(file) => languages.family_of(&file.path),
        Solution::BuiltIn(_) => None,
    };
    let Some(family) = family else {
        return Err(entry.must_be("in Python, C, C++, Java or JavaScript, to be called"));
    };
    let obstacle = |signature| family.obstacle(signature, interface.is_class);
    let obstacle = interface.signatures.iter().find_map(obstacle);
    obstacle.map_or(Ok(()), |why| Err(entry.error(why)))
}

fn discard(entry: Entry<'_>, solution: Option<&Solution>) -> Result<i32> {
    if !matches!(solution, Some(Solution::Program(_))) {
        return Err(entry.key_error("`discard` needs a program as the `solution`"));
    }
    match entry.count(0)? {
        code @ 2..=125 => Ok(code as i32),
        _ => {
            let error = entry.must_be("an exit code from 2 to 125, such as 43");
            Err(error.note("a program that crashes may exit with any other"))
        }
    }
}

/// A key that is false unless it is set.
fn flag(table: Table<'_>, key: &str) -> Result<bool> {
    Ok(table.read(key, Entry::boolean)?.unwrap_or(false))
}

fn not_negative(entry: Entry<'_>) -> Result<Number> {
    let number = entry.number()?;
    if number.is_negative() {
        return Err(entry.must_be("0 or more"));
    }
    Ok(number)
}

fn parse_limits(table: Table<'_>) -> Result<Limits> {
    let default = Limits::DEFAULT;
    Ok(Limits {
        cpu: table.read("seconds", duration)?.unwrap_or(default.cpu),
        memory: table.read("memory_mib", bytes)?.unwrap_or(default.memory),
        output: table.read("output_mib", bytes)?.unwrap_or(default.output),
    })
}

/// Reads a number of seconds.
fn duration(entry: Entry<'_>) -> Result<Duration> {
    let seconds = entry.positive()?.to_f64();
    if seconds <= MAX_SECONDS {
        Ok(Duration::from_secs_f64(seconds))
    } else {
        Err(entry.must_be(format!("at most {MAX_SECONDS}")))
    }
}

/// Reads a number of MiB.
fn bytes(entry: Entry<'_>) -> Result<u64> {
    let mib = entry.count(1)?;
    if mib <= MAX_MIB {
        Ok(mib << 20)
    } else {
        Err(entry.must_be(format!("at most {MAX_MIB}")))
    }
}
