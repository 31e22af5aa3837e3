//! Finds the real compiler or interpreter behind a command's name.
//!
//! The shims of rustup and pyenv need the user's environment and home folder, which programs do not get.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use crate::spec::language::{Language, Languages};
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
    pub(super) languages: Languages,
    tools: Mutex<HashMap<String, Option<Tool>>>,
    /// Whether an empty program builds and runs.
    pub(super) trials: [std::sync::OnceLock<Result<()>>; Language::ALL.len()],
}

impl Toolchains {
    pub(crate) fn new(languages: Languages) -> Self {
        Self {
            languages,
            tools: Mutex::default(),
            trials: Default::default(),
        }
    }

    pub(super) fn tool(&self, name: &str, language: Language) -> Result<Tool> {
        let mut tools = self.tools.lock().unwrap_or_else(PoisonError::into_inner);
        tools
            .entry(name.to_owned())
            .or_insert_with(|| resolve(name))
            .clone()
            .ok_or_else(|| {
                let (key, title) = language.names();
                let diagnostic = Diagnostic::error(format!(
                    "{title} programs need {}, which is not installed or not on the PATH",
                    quote(name)
                ));
                Error::usage(diagnostic.note(format!(
                    "install it, or name another command under `[languages.{key}]` in spec.toml"
                )))
            })
    }
}

fn resolve(name: &str) -> Option<Tool> {
    let found = find(name)?;
    let command = name_of(&found);
    if command.starts_with("python") || command.starts_with("pypy") {
        let lines = ask(
            &found,
            &[
                "-c",
                "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n')",
            ],
        )?;
        let mut paths = lines.lines().map(PathBuf::from);
        return Some(Tool {
            path: paths.next()?,
            prefixes: paths.collect(),
        });
    }
    let real = found.canonicalize().ok()?;
    let path = match command.as_str() {
        "rustc" => Path::new(ask(&found, &["--print", "sysroot"])?.trim()).join("bin/rustc"),
        "java" | "javac"
            if !real.with_file_name("../lib").exists() || name_of(&real) != command =>
        {
            let settings = ask(
                &found.with_file_name("java"),
                &["-XshowSettings:properties", "-version"],
            )?;
            Path::new(settings.split_once("java.home = ")?.1.lines().next()?)
                .join("bin")
                .join(&command)
        }
        _ => found,
    };
    let real = path.canonicalize().ok()?;
    let prefix = real.parent().map(|folder| {
        if folder.ends_with("bin") {
            folder.parent().unwrap_or(folder)
        } else {
            folder
        }
    });
    Some(Tool {
        path,
        prefixes: prefix
            .filter(|prefix| prefix.parent().is_some())
            .map(Path::to_owned)
            .into_iter()
            .collect(),
    })
}

fn find(name: &str) -> Option<PathBuf> {
    if name.contains('/') {
        return std::path::absolute(name).ok().filter(|path| path.is_file());
    }
    // ccache poses as a compiler, and needs to write its cache.
    let is_real = |path: &PathBuf| {
        path.is_file()
            && path
                .canonicalize()
                .is_ok_and(|real| !real.ends_with("ccache"))
    };
    std::path::absolute(
        std::env::split_paths(&std::env::var_os("PATH")?)
            .map(|folder| folder.join(name))
            .find(is_real)?,
    )
    .ok()
}

/// What a tool prints, in the user's own environment: its output, or else its messages.
fn ask(tool: &Path, arguments: &[&str]) -> Option<String> {
    let output = Command::new(tool)
        .args(arguments)
        .stdin(Stdio::null())
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    String::from_utf8(if output.stdout.is_empty() {
        output.stderr
    } else {
        output.stdout
    })
    .ok()
}
