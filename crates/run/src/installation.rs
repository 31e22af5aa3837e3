//! Finds the real compiler or interpreter behind a command's name, and the files that are its own.
//!
//! The shims of rustup and pyenv need the user's environment and home folder, which programs do
//! not get. The prefix that a tool is installed in may be the home folder, or the course's, so a
//! student's program may read only parts of it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use engine::spec::languages::{Languages, interpreter_of, tool_family};
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::files::{self, name_of};
use support::text::quote;

use super::job::SYSTEM_PATH;
use super::program::Invocation;

const LIBRARY_FOLDERS: [&str; 3] = ["lib", "lib64", "lib32"];
/// What else belongs to a prefix that has compiled libraries. The last two are a JDK's.
const INSTALLED: [&str; 5] = ["bin", "libexec", "include", "conf", "release"];
/// The folders of any prefix in which the entries that are named after the tool are its own.
const SHARED_FOLDERS: [&str; 4] = ["lib", "lib64", "libexec", "share"];
/// The settings of a virtual environment of Python.
const ENVIRONMENT_FILE: &str = "pyvenv.cfg";

#[derive(Clone, Debug)]
pub(super) struct Tool {
    pub path: PathBuf,
    /// The other files and folders that it needs to read. Some may not exist.
    pub files: Vec<PathBuf>,
}

impl Tool {
    /// Finds the tool that a shell would run for `name`, if there is one.
    pub(super) fn named(name: &Path) -> Option<Self> {
        let found = find(name)?;
        // A spec can name any file as a command, and asking runs that file unconfined.
        let is_users_own = search_path().any(|folder| found.parent() == Some(&folder));
        let path = if is_users_own {
            behind_shim(found)?
        } else {
            found
        };

        let real = path.canonicalize().ok()?;
        let mut files = own_files(&real);
        if let Some(settings) = prefix_of(&path).map(|prefix| prefix.join(ENVIRONMENT_FILE))
            && let Ok(text) = fs::read_to_string(&settings)
        {
            // The environment may hold a copy of its interpreter, and not a link to it.
            let home = text.lines().find_map(|line| line.strip_prefix("home = "));
            let base = home.map(|home| Path::new(home).join(name_of(&real)));
            files.extend(base.iter().chain([&path]).flat_map(|tool| own_files(tool)));
            files.push(settings);
        }
        Some(Self { path, files })
    }

    /// The folder that it is really installed in.
    pub(super) fn prefix(&self) -> Option<PathBuf> {
        prefix_of(&self.path.canonicalize().ok()?).map(Path::to_owned)
    }

    /// The interpreter that it needs, if it is a script.
    pub(super) fn interpreter(&self) -> Option<String> {
        interpreter_of_file(&self.path)
    }
}

/// The command that starts the executable `file`. A script's missing interpreter is the machine's
/// lack, and no verdict.
pub(super) fn invocation_of(file: &Path) -> Result<Invocation> {
    let is_in = |name: &str, folder: &str| Path::new(folder).join(name).is_file();
    match interpreter_of_file(file) {
        Some(name) if !SYSTEM_PATH.iter().any(|folder| is_in(&name, folder)) => {
            let (file, name) = (quote(name_of(file)), quote(name));
            let message = format!("the `#!` line of {file} names {name}, which is not installed");
            Err(Error::toolchain(Diagnostic::error(message)))
        }
        _ => Ok(Invocation {
            command: vec![file.into()],
            ..Invocation::default()
        }),
    }
}

fn interpreter_of_file(file: &Path) -> Option<String> {
    interpreter_of(&files::head(file, 512)?)
}

/// The parts of its prefix that belong to the `tool`.
fn own_files(tool: &Path) -> Vec<PathBuf> {
    let Some(prefix) = prefix_of(tool) else {
        return Vec::new();
    };
    let entries = |folder: &str| files::entries(&prefix.join(folder)).unwrap_or_default();
    let starts_with = |entry: &PathBuf, start: &str| name_of(entry).starts_with(start);
    let is_library = |file: &PathBuf| {
        let is_compiled = name_of(file).contains(".so") || files::has_extension(file, "a");
        starts_with(file, "lib") && is_compiled
    };

    // `python3` has `lib/python3.12`, and `gcc-13` has `lib/gcc`.
    let name = name_of(tool);
    let family = name.trim_end_matches(|last: char| !last.is_alphabetic());
    let mut own = Vec::from_iter(SHARED_FOLDERS.into_iter().flat_map(entries));
    own.retain(|entry| !family.is_empty() && starts_with(entry, family));

    // What npm installs may use any package beside it.
    let packages = tool.ancestors().filter(|up| up.ends_with("node_modules"));
    own.extend(packages.last().map(Path::to_owned));

    let mut libraries = LIBRARY_FOLDERS.into_iter().flat_map(entries);
    if libraries.any(|file| is_library(&file)) {
        let folders = LIBRARY_FOLDERS.iter().chain(&INSTALLED);
        own.extend(folders.map(|folder| prefix.join(folder)));
        // A compiler may keep its system's headers in a folder such as `x86_64-conda-linux-gnu`.
        let is_target = |entry: &PathBuf| starts_with(entry, env::consts::ARCH);
        own.extend(entries("").into_iter().filter(is_target));
    }
    own
}

/// The folder that `tool` is installed in.
fn prefix_of(tool: &Path) -> Option<&Path> {
    let folder = tool.parent()?;
    if folder.ends_with("bin") {
        folder.parent()
    } else {
        Some(folder)
    }
}

/// The tool that `found` would start, which may be itself.
fn behind_shim(found: PathBuf) -> Option<PathBuf> {
    let name = name_of(&found);
    if matches!(&*name, "java" | "javac") {
        return real_java_tool(&found);
    }
    let mut ways = Languages::shipped().rows().flat_map(|row| &row.locate);
    let family = tool_family(&name);
    let Some((_, arguments)) = ways.find(|(tool, _)| *tool == family) else {
        return Some(found);
    };
    let answer = PathBuf::from(ask(&found, arguments)?.lines().next()?);
    Some(if answer.is_dir() {
        answer.join("bin").join(family)
    } else {
        answer
    })
}

/// Finds `java` or `javac`. Java is slow to start, so it is asked only if `found` is not in a JDK.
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

fn search_path() -> impl Iterator<Item = PathBuf> {
    let folders = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    folders.into_iter().flat_map(fs::canonicalize)
}

fn find(name: &Path) -> Option<PathBuf> {
    // ccache poses as a compiler, and needs to write its cache.
    let is_real = |file: &PathBuf| {
        file.canonicalize()
            .is_ok_and(|real| !real.ends_with("ccache"))
    };
    let file = which::which_all(name).ok()?.find(is_real)?;
    Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?))
}

/// What a tool prints, in the user's own environment: its output, or else its messages.
fn ask(tool: &Path, arguments: &[impl AsRef<OsStr>]) -> Option<String> {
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
