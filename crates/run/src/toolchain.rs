//! A spec's languages, and whether this machine can build, run and confine programs in them.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use engine::spec::language::{Commands, Language, Languages};
use engine::spec::{Manifest, Solution};
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::text::quote;

use super::installation::Tool;
use super::shared_work::SharedWork;
use super::sources::{driver, files_of};
use super::sys;

/// With this variable set to 1, programs run even where they cannot be confined.
const UNCONFINED: &str = "GABARITO_UNCONFINED";

/// A spec's languages, and what has been learnt of this machine's tools for them.
#[derive(Debug)]
pub struct Toolchains {
    languages: Languages,
    drivers: Vec<(Language, PathBuf)>,
    solution: Option<PathBuf>,
    pub(super) shared_work: SharedWork,
    tools: Mutex<HashMap<String, Option<Tool>>>,
    /// Whether an empty program builds and runs.
    trials: [OnceLock<Result<()>>; Language::ALL.len()],
    python_forks: OnceLock<bool>,
    may_run_unconfined: AtomicBool,
}

impl Toolchains {
    pub fn new(manifest: &Manifest) -> Self {
        Self {
            languages: manifest.languages.clone(),
            drivers: manifest.drivers.clone(),
            solution: match &manifest.solution {
                Some(Solution::Program(file)) => Some(file.path.clone()),
                _ => None,
            },
            shared_work: SharedWork::default(),
            tools: Mutex::default(),
            trials: Default::default(),
            python_forks: OnceLock::new(),
            may_run_unconfined: env::var_os(UNCONFINED).is_some_and(|set| set == "1").into(),
        }
    }

    /// Lets programs run even where they cannot be confined.
    pub fn allow_unconfined(&self) {
        self.may_run_unconfined.store(true, Ordering::Relaxed);
    }

    pub fn require_confinement(&self) -> Result<()> {
        let gap = sys::confinement_gap();
        let Some(gap) = gap.filter(|_| !self.may_run_unconfined.load(Ordering::Relaxed)) else {
            return Ok(());
        };
        let refusal = Diagnostic::error(format!("no program is run here, because {gap}"))
            .note("a program could then read, change or remove any file of yours")
            .note(format!(
                "if you trust them all, or this is a machine to throw away, \
                 pass `--unconfined` or set {UNCONFINED}=1"
            ));
        Err(Error::usage(refusal))
    }

    pub(super) fn commands(&self, language: Language) -> &Commands {
        self.languages.commands(language)
    }

    pub(super) fn has_default_commands(&self, language: Language) -> bool {
        let (own, default) = (self.commands(language), language.default_commands());
        own.compile == default.compile && own.run == default.run
    }

    pub(super) fn driver(&self, language: Language) -> Option<&Path> {
        let (_, path) = self.drivers.iter().find(|(own, _)| *own == language)?;
        Some(path)
    }

    pub(super) fn driver_languages(&self) -> impl Iterator<Item = Language> {
        self.drivers.iter().map(|&(language, _)| language)
    }

    /// The name by which a driver would import the solution.
    pub(super) fn solution_stem(&self) -> String {
        let stem = self.solution.as_deref().and_then(Path::file_stem);
        stem.map_or(driver::MODULE.into(), |stem| {
            stem.to_string_lossy().into_owned()
        })
    }

    /// A solution in Latin-1 prints its accents so, and then a student's must too.
    pub(super) fn is_solution_in_utf8(&self) -> bool {
        let files = self
            .solution
            .iter()
            .flat_map(|path| files_of(path).unwrap_or_default());
        let mut sources =
            files.filter(|file| matches!(Language::of(file), Some(Language::C | Language::Cpp)));
        sources.all(|file| std::fs::read_to_string(file).is_ok())
    }

    /// What `trial` gives, or what it gave when `language` was first tried.
    pub(super) fn try_once(
        &self,
        language: Language,
        trial: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        self.trials[language as usize].get_or_init(trial).clone()
    }

    /// Whether runs of Python can be forked, as `trial` said when that was first asked. A command
    /// with flags is started as it stands.
    pub(super) fn python_forks(&self, trial: impl FnOnce() -> bool) -> bool {
        let is_plain =
            matches!(&self.commands(Language::Python).run[..], [_, main] if main == "{main}");
        is_plain && *self.python_forks.get_or_init(trial)
    }

    /// The files of the tools that build and run `language`, of those that are installed.
    pub fn tool_files(&self, language: Language) -> Vec<PathBuf> {
        let commands = self.commands(language);
        let names = [commands.compile.first(), commands.run.first()];
        let tools = names
            .into_iter()
            .flatten()
            .map(|name| self.tool(name, language));
        tools.flatten().map(|tool| tool.path).collect()
    }

    pub(super) fn tool(&self, name: &str, language: Language) -> Result<Tool> {
        let mut tools = self.tools.lock().unwrap_or_else(PoisonError::into_inner);
        let tool = tools
            .entry(name.to_owned())
            .or_insert_with(|| Tool::named(name));
        tool.clone().ok_or_else(|| not_installed(name, language))
    }
}

fn not_installed(name: &str, language: Language) -> Error {
    let (key, title) = language.names();
    let name = quote(name);
    let message =
        format!("{title} programs need {name}, which is not installed or not on the PATH");
    let advice =
        format!("install it, or name another command under `[languages.{key}]` in spec.toml");
    Error::usage(Diagnostic::error(message).note(advice))
}
