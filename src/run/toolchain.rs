//! Finds the real compiler or interpreter behind a command's name.
//!
//! The shims of rustup and pyenv need the user's environment and home folder, which programs do
//! not get.

use std::collections::HashMap;
use std::env;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::shared_work::SharedWork;
use super::sources::{driver, files_of};
use crate::spec::language::{Commands, Language, Languages};
use crate::spec::{Manifest, Solution};
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, Result};
use crate::support::files::name_of;
use crate::support::text::quote;

#[derive(Clone, Debug)]
pub(super) struct Tool {
    pub path: PathBuf,
    /// The folders that it is installed in.
    pub prefixes: Vec<PathBuf>,
}

/// A spec's languages, and what has been learnt of this machine's tools for them.
#[derive(Debug)]
pub(crate) struct Toolchains {
    languages: Languages,
    drivers: Vec<(Language, PathBuf)>,
    solution: Option<PathBuf>,
    pub(super) shared_work: SharedWork,
    tools: Mutex<HashMap<String, Option<Tool>>>,
    /// Whether an empty program builds and runs.
    trials: [OnceLock<Result<()>>; Language::ALL.len()],
    python_forks: OnceLock<bool>,
}

impl Toolchains {
    pub(crate) fn new(manifest: &Manifest) -> Self {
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
        }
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
    pub(crate) fn tool_files(&self, language: Language) -> Vec<PathBuf> {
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
            .or_insert_with(|| resolve(name));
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

fn resolve(name: &str) -> Option<Tool> {
    let found = find(name)?;
    let command = name_of(&found);
    if command.starts_with("python") || command.starts_with("pypy") {
        return real_python(&found);
    }
    let path = match command.as_str() {
        "rustc" => real_rustc(&found)?,
        "java" | "javac" => real_java_tool(&found)?,
        _ => found,
    };
    let real = path.canonicalize().ok()?;
    let prefixes = Vec::from_iter(prefix_of(&real).map(Path::to_owned));
    Some(Tool { path, prefixes })
}

fn real_python(found: &Path) -> Option<Tool> {
    let script = "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n')";
    // Most of Python's start goes on its packages, which are not needed for this.
    let answer = ask(found, &["-S", "-c", script])?;
    let mut paths = answer.lines().map(PathBuf::from);
    let path = paths.next()?;
    let environment = prefix_of(&path).filter(|prefix| prefix.join("pyvenv.cfg").is_file());
    let prefixes = paths.chain(environment.map(Path::to_owned)).collect();
    Some(Tool { path, prefixes })
}

fn real_rustc(found: &Path) -> Option<PathBuf> {
    let sysroot = ask(found, &["--print", "sysroot"])?;
    Some(Path::new(sysroot.trim()).join("bin/rustc"))
}

/// `java` or `javac`. Java is slow to start, so it is asked only if `found` is not in a JDK.
fn real_java_tool(found: &Path) -> Option<PathBuf> {
    let command = name_of(found);
    let real = found.canonicalize().ok()?;
    if real.with_file_name("../lib").exists() && name_of(&real) == command {
        return Some(found.to_owned());
    }
    let java = found.with_file_name("java");
    let settings = ask(&java, &["-XshowSettings:properties", "-version"])?;
    let (_, rest) = settings.split_once("java.home = ")?;
    let home = rest.lines().next()?;
    Some(Path::new(home).join("bin").join(command))
}

/// The folder that `tool` is installed in, unless that is the root, which holds everything.
fn prefix_of(tool: &Path) -> Option<&Path> {
    let mut prefix = tool.parent()?;
    if prefix.ends_with("bin") {
        prefix = prefix.parent()?;
    }
    let is_root = prefix.parent().is_none();
    if is_root { None } else { Some(prefix) }
}

/// The file that a shell would run for `name`.
fn find(name: &str) -> Option<PathBuf> {
    if name.contains('/') {
        return path::absolute(name).ok().filter(|path| path.is_file());
    }
    for folder in env::split_paths(&env::var_os("PATH")?) {
        let file = folder.join(name);
        // ccache poses as a compiler, and needs to write its cache.
        let is_real = file
            .canonicalize()
            .is_ok_and(|real| !real.ends_with("ccache"));
        if file.is_file() && is_real {
            return path::absolute(file).ok();
        }
    }
    None
}

/// What a tool prints, in the user's own environment: its output, or else its messages.
fn ask(tool: &Path, arguments: &[&str]) -> Option<String> {
    let mut command = Command::new(tool);
    command.args(arguments).stdin(Stdio::null());
    let output = command.output().ok()?;
    if !output.status.success() {
        return None;
    }
    let answer = if output.stdout.is_empty() {
        output.stderr
    } else {
        output.stdout
    };
    String::from_utf8(answer).ok()
}
