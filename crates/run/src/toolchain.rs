//! A spec's languages, and whether this machine can build, run and confine programs in them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use engine::spec::interface::Interface;
use engine::spec::languages::{Commands, Hook, Language, Languages};
use engine::spec::{Io, Manifest, Solution};
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::files;
use support::text::{listed, quote};

use super::context::{RunContext, UNCONFINED};
use super::installation::Tool;
use super::job::SYSTEM_PATH;
use super::precompiled::SharedWork;
use super::sources::{driver, files_of};
use super::sys;

/// A spec's languages, and what has been learnt of this machine's tools for them.
#[derive(Debug)]
pub struct Toolchains {
    pub(super) languages: Languages,
    drivers: Vec<(Hook, PathBuf)>,
    pub(super) interface: Option<Arc<Interface>>,
    pub(super) io: Io,
    solution: Option<PathBuf>,
    pub(super) shared_work: SharedWork,
    /// The toolchain of each language that has been asked for, by its key.
    found: Mutex<HashMap<String, Result<Arc<Toolchain>>>>,
    pub context: RunContext,
}

impl Toolchains {
    pub fn new(manifest: &Manifest, context: RunContext) -> Self {
        Self {
            languages: manifest.languages.clone(),
            drivers: manifest.drivers.clone(),
            interface: manifest.interface.clone(),
            io: manifest.io.clone(),
            solution: match &manifest.solution {
                Some(Solution::Program(file)) => Some(file.path.clone()),
                _ => None,
            },
            shared_work: SharedWork::default(),
            found: Mutex::default(),
            context,
        }
    }

    pub fn require_confinement(&self) -> Result<()> {
        let is_allowed = self.context.allows_unconfined || self.demotes_students();
        let (Some(gap), false) = (sys::confinement_gap(), is_allowed) else {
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

    /// Whether students' programs run as the user `nobody`, for want of a better confinement.
    pub(super) fn demotes_students(&self) -> bool {
        #[cfg(target_os = "linux")]
        if self.context.falls_back_on_nobody && rustix::process::geteuid().is_root() {
            return sys::confinement_gap().is_some();
        }
        false
    }

    /// Whether the spec asks for a function or a class, by a signature or by a driver.
    pub fn calls_programs(&self) -> bool {
        self.interface.is_some() || !self.drivers.is_empty()
    }

    pub(super) fn driver(&self, language: &Language) -> Option<&Path> {
        let mut drivers = self.drivers.iter();
        let (_, path) = drivers.find(|&&(hook, _)| language.hook == Some(hook))?;
        Some(path)
    }

    /// The names of the languages in which the spec can call a function.
    pub(super) fn called_languages(&self) -> Vec<String> {
        if let Some(interface) = &self.interface {
            return Vec::from_iter(interface.families.iter().map(|own| own.name().to_owned()));
        }
        let hooks = self.drivers.iter().map(|&(hook, _)| Some(hook));
        let shipped = |hook| Languages::shipped().iter().find(|row| row.hook == hook);
        hooks
            .filter_map(shipped)
            .map(|row| row.name.clone())
            .collect()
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
        let files = self.solution.iter().flat_map(|path| files_of(path));
        let is_c = |file: &PathBuf| self.languages.of(file).is_some_and(|its| its.is_like_c());
        let mut sources = files.flatten().filter(is_c);
        sources.all(|file| std::fs::read_to_string(file).is_ok())
    }

    /// The files of the tools that build and run the source at `path`, if they are installed.
    pub fn tools_for(&self, path: &Path) -> Vec<PathBuf> {
        let language = self.languages.of(path);
        language.map_or(Vec::new(), |language| self.tools_of(language))
    }

    /// The files of a `language`'s tools, if they are installed.
    pub fn tools_of(&self, language: &Arc<Language>) -> Vec<PathBuf> {
        let Ok(toolchain) = self.of(language) else {
            return Vec::new();
        };
        let tools = toolchain.tools.iter().map(|(_, tool)| &tool.path);
        let named = toolchain.language.named_files.iter().map(|(_, file)| file);
        tools.chain(named).cloned().collect()
    }

    /// Gives the first of the `language`'s sets of commands whose tools are all installed.
    pub(super) fn of(&self, language: &Arc<Language>) -> Result<Arc<Toolchain>> {
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        let find = || {
            let mut missing = Vec::new();
            for commands in &language.commands {
                match Toolchain::find(language, commands) {
                    Ok(toolchain) => return Ok(Arc::new(toolchain)),
                    Err(tool) => missing.push(tool),
                }
            }
            missing.dedup();
            Err(lacking(language, &missing))
        };
        found
            .entry(language.key.clone())
            .or_insert_with(find)
            .clone()
    }
}

/// The commands of one language, with their tools as this machine has them.
#[derive(Debug)]
pub(super) struct Toolchain {
    pub language: Arc<Language>,
    pub commands: Commands,
    /// Each tool, with the word that names it.
    tools: Vec<(String, Tool)>,
    /// Whether an empty program builds and runs, once that has been tried. If the table knows no
    /// such program, this has what the compiler says of an empty file.
    pub trial: OnceLock<Result<Option<Vec<u8>>>>,
    /// Whether its runs can be forked, once that has been tried.
    pub forks: OnceLock<bool>,
}

impl Toolchain {
    /// Fails with the first tool that is missing.
    fn find(language: &Arc<Language>, commands: &Commands) -> Result<Self, PathBuf> {
        let is_named = |word: &str| language.named_file(word).is_some();
        let mut waiting = language.tools.clone();
        if is_named(&commands.run[0]) || !commands.runs_product() {
            waiting.push(commands.run[0].clone());
        }
        waiting.extend(commands.compile.first().cloned());
        waiting.retain(|word| is_named(word) || !word.contains('{'));

        let mut tools: Vec<(String, Tool)> = Vec::new();
        while let Some(word) = waiting.pop() {
            if tools.iter().all(|(own, _)| *own != word) {
                let name = language.named_file(&word).unwrap_or(Path::new(&word));
                let tool = Tool::named(name).ok_or(name)?;
                waiting.extend(tool.interpreter());
                tools.push((word, tool));
            }
        }
        Ok(Self {
            language: language.clone(),
            commands: commands.clone(),
            tools,
            trial: OnceLock::new(),
            forks: OnceLock::new(),
        })
    }

    pub(super) fn tool(&self, word: &str) -> Option<&Tool> {
        let (_, tool) = self.tools.iter().find(|(own, _)| own == word)?;
        Some(tool)
    }

    /// The folders of its tools, where they may look for other commands.
    pub(super) fn search_path(&self) -> Vec<PathBuf> {
        let folders = self.tools.iter().filter_map(|(_, tool)| tool.path.parent());
        let mut folders = Vec::from_iter(folders.map(Path::to_owned));
        folders.dedup();
        // A system's folder may have another version of a tool that was found elsewhere.
        folders.sort_by_key(|folder| SYSTEM_PATH.iter().any(|system| folder == Path::new(system)));
        folders
    }

    /// The files and folders that its commands need to read. Some may not exist.
    pub(super) fn readable(&self) -> Vec<PathBuf> {
        let (named, readable) = (&self.language.named_files, &self.language.readable);
        let mut paths = Vec::from_iter(named.iter().map(|(_, file)| file.clone()));
        for (word, tool) in &self.tools {
            paths.extend(tool.files.iter().chain([&tool.path]).cloned());
            let own = format!("{{{}}}", files::name_of(Path::new(word)));
            let inside = readable.iter().flat_map(|path| path.strip_prefix(&own));
            paths.extend(inside.filter_map(|inside| Some(tool.prefix()?.join(inside))));
        }
        paths.extend(readable.iter().filter(|path| path.is_absolute()).cloned());
        paths
    }
}

// The advice in these errors is part of their message, since a class's results show no notes.

/// The error for a `language` that has no commands, or whose tools are `missing`.
fn lacking(language: &Language, missing: &[PathBuf]) -> Error {
    let Language { key, name, .. } = language;
    let tools = listed(
        missing.iter().map(|tool| quote(&*tool.to_string_lossy())),
        "or",
    );
    let message = match missing {
        [] => format!(
            "there is no command for {name} programs: \
             give `run`, and any `compile`, under `[languages.{key}]` in spec.toml"
        ),
        [tool] if tool.is_absolute() && tool.is_file() => format!(
            "{name} programs need {tools}, which cannot be run: make it executable, with `chmod +x`"
        ),
        _ => format!(
            "{name} programs need {tools}, which is not installed or not on the PATH: \
             install it, or name another command under `[languages.{key}]` in spec.toml"
        ),
    };
    Error::toolchain(Diagnostic::error(message))
}

/// The error for a `file` that may be a program in a language that no row has.
pub(super) fn unknown_extension(file: &Path) -> Error {
    Error::toolchain(Diagnostic::error(format!(
        "{} is in no language that is known here: \
         if it is a program, add `[languages.NAME]` with `extensions` and `run` to spec.toml",
        quote(files::name_of(file))
    )))
}
