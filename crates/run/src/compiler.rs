//! Fills in a language's commands, and runs its compiler.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use engine::spec::Limits;
use engine::spec::languages::{Hook, PRODUCTS, SOURCES, mentions};
use support::cleanup::{Scratch, folder_of};
use support::error::{Attempt, Result};
use support::files;

use super::failure::BuildFailure;
use super::job::{Ending, Job, Run};
use super::program::{Invocation, Trust, without_folder};
use super::sources::{self, Code, is_executable_file};
use super::toolchain::{Toolchain, Toolchains};
use super::{precompiled, sys};

/// Since version 16, clang refuses these habits of old C, and `-fpermissive` does not move it.
const OLD_C: [&str; 5] = [
    "-Wno-error=implicit-int",
    "-Wno-error=implicit-function-declaration",
    "-Wno-error=int-conversion",
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=return-type",
];
/// What gcc before 14 says of a flag that only later ones need.
const NEEDLESS_FLAG: &[u8] = b"cc1: warning: command-line option";
/// How a compiler tells that the driver's wrapper, which is ours, includes the student's file.
const OUR_INCLUDE: &[u8] = b"In file included from _driver/_";

/// The compiler's warnings, or why it made no program.
pub(super) type Compiled = Result<Vec<u8>, BuildFailure>;

/// One toolchain at work in the folder of one build.
pub(super) struct Compiler<'a> {
    pub toolchains: &'a Toolchains,
    pub toolchain: &'a Toolchain,
    pub trust: Trust<'a>,
    /// The memory limit of the program that it builds.
    pub memory: u64,
    pub build: &'a Scratch,
}

impl Compiler<'_> {
    /// Runs the language's compiler, if it has one, with more `flags`.
    pub(super) fn compile(&self, code: &Code, flags: &[OsString]) -> Result<Compiled> {
        if self.toolchain.commands.compile.is_empty() {
            return Ok(Ok(Vec::new()));
        }
        let mut invocation = self.invocation(&self.toolchain.commands.compile, code, "");
        invocation.command.extend(code.flags.iter().cloned());
        invocation.command.extend(self.flags_for_clang()?);
        invocation.command.extend(flags.iter().cloned());
        let plain = invocation.clone();
        if let Some(folder) = precompiled::cpp_header(self, code, flags) {
            invocation
                .command
                .extend(["-I".into(), folder.clone().into()]);
            invocation.readable.push(folder);
        }
        let compiled = self.run_compiler(invocation)?;
        Ok(match &compiled {
            Err(failure @ BuildFailure::Rejected { said }) if !failure.lacks_name() => {
                self.compile_as_older(&plain, said)?.map_or(compiled, Ok)
            }
            _ => compiled,
        })
    }

    /// Tries the language's older standards on a program of which the newest `said` this. Gives the
    /// warnings of the first that takes it.
    fn compile_as_older(&self, plain: &Invocation, said: &[u8]) -> Result<Option<Vec<u8>>> {
        let with = |flag: &String| {
            let mut invocation = plain.clone();
            invocation.command.push(flag.into());
            self.run_compiler(invocation)
        };
        let flags = &self.toolchain.language.retry;
        let Some(oldest) = flags.last() else {
            return Ok(None);
        };
        // Most faults are faults in every standard. The oldest is the quickest to tell that.
        let said = String::from_utf8_lossy(said);
        let first_error = said.lines().find(|line| line.contains("error: "));
        if let (Some(error), Err(BuildFailure::Rejected { said })) = (first_error, with(oldest)?)
            && String::from_utf8_lossy(&said).contains(error)
        {
            return Ok(None);
        }
        for flag in flags {
            if let Ok(warnings) = with(flag)? {
                return Ok(Some(warnings));
            }
        }
        Ok(None)
    }

    /// Makes clang and libc++, which a Mac calls `gcc` and `g++`, take what GNU's tools take.
    fn flags_for_clang(&self) -> Result<Vec<OsString>> {
        let language = &self.toolchain.language;
        Ok(match language.hook {
            // A spec with its own command may mean to be strict.
            Some(Hook::C) if !language.has_own_commands => OLD_C.map(Into::into).to_vec(),
            Some(Hook::Cpp) if self.toolchain.commands.compile[0].contains("++") => {
                let header = &include_bytes!("stdc++.h")[..];
                self.build.store("include/bits/stdc++.h", header)?;
                vec![
                    "-idirafter".into(),
                    self.build.path().join("include").into(),
                ]
            }
            _ => Vec::new(),
        })
    }

    fn run_compiler(&self, invocation: Invocation) -> Result<Compiled> {
        let folder = self.build.path();
        let run = run_in_build(&invocation, self.toolchains, self.trust, folder)?;
        let said = [run.stdout, run.stderr].concat();
        let said = without_folder(&said, &folder.join(sources::FOLDER));
        let lines = said.split_inclusive(|&byte| byte == b'\n');
        let said: Vec<u8> = lines
            .filter(|line| !line.starts_with(NEEDLESS_FLAG) && !line.starts_with(OUR_INCLUDE))
            .flatten()
            .copied()
            .collect();
        Ok(match run.ending {
            Ending::Exit(0) => Ok(said),
            Ending::Exit(_) if !said.is_empty() => Err(BuildFailure::Rejected {
                said: without_folder(&said, folder),
            }),
            ending => Err(BuildFailure::CompilerFailed {
                said,
                ending,
                limits: Limits::GENEROUS,
            }),
        })
    }

    /// The command that runs the program, or `None` if that is a file which the compiler has not made.
    pub(super) fn run_command(&self, code: &Code, class: &str) -> Option<Invocation> {
        let mut words = self.toolchain.commands.run.clone();
        let is_bare = !mentions(&words, &PRODUCTS) && !mentions(&words, &SOURCES);
        let is_tool = self.toolchain.tool(&words[0]).is_some();
        if is_bare && is_tool && !words.iter().any(|word| self.product(word).is_some()) {
            let mut compile = self.toolchain.commands.compile.iter();
            let output = compile.find_map(|word| Some(&word[word.find("{program}")?..]));
            let output = output.and_then(|word| word.split(' ').next());
            words.push(output.unwrap_or("{main}").to_owned());
        }
        let mut invocation = self.invocation(&words, code, class);
        let is_made = !is_tool && !self.toolchain.commands.compile.is_empty();
        if is_made && is_executable_file(Path::new(&invocation.command[0])) != Some(true) {
            invocation.command[0] = self.newest_executable()?.into();
        }
        Some(invocation)
    }

    /// The file in the build that a `word` such as `./a.out` names, if there is one.
    fn product(&self, word: &str) -> Option<PathBuf> {
        let path = self.build.path().join(word);
        (Path::new(word).is_relative() && word.contains('.') && path.is_file()).then_some(path)
    }

    /// What a compiler has made, if it was not told what to call that.
    fn newest_executable(&self) -> Option<PathBuf> {
        if !self.toolchain.language.has_own_commands {
            return None;
        }
        let mut found = files::files_under(self.build.path()).ok()?;
        found.retain(|file| is_executable_file(file) == Some(true));
        let time = |file: &PathBuf| fs::metadata(file).and_then(|file| file.modified()).ok();
        found.into_iter().max_by_key(time)
    }

    /// Fills in the placeholders of a command's `words`, and finds the files that they name.
    pub(super) fn invocation(&self, words: &[String], code: &Code, class: &str) -> Invocation {
        let build = self.build.path();
        let main = build.join(&code.main);
        let values = [
            ("{memory_mib}", (self.memory >> 20).to_string().into()),
            ("{class}", class.into()),
            ("{program}", build.join("program").into()),
            ("{build}", build.into()),
            ("{folder}", folder_of(&main).into()),
            ("{stem}", main.file_stem().unwrap_or_default().into()),
            ("{main}", main.clone().into()),
        ];
        let language = &self.toolchain.language;
        let mut command: Vec<OsString> = Vec::new();
        for word in words {
            let tool = match command[..] {
                [] => self.toolchain.tool(word),
                _ => None,
            };
            let file = (self.product(word))
                .or_else(|| tool.map(|tool| tool.path.clone()))
                .or_else(|| language.named_file(word).map(Path::to_owned));
            match file {
                Some(file) => command.push(file.into()),
                None if word == "{sources}" => {
                    command.extend(code.files.iter().map(|file| build.join(file).into()));
                }
                None => command.push(filled_in(word, &values)),
            }
        }
        // A relative command is one that the compiler has made.
        command[0] = build.join(&command[0]).into();
        let variables = language.environment.iter();
        let variables = variables.map(|(name, value)| (name.clone(), filled_in(value, &values)));
        Invocation {
            command,
            variables: variables.collect(),
            search_path: self.toolchain.search_path(),
            readable: self.toolchain.readable(),
            ..Invocation::default()
        }
    }
}

/// Replaces the placeholders in `word`. Those in a value stay, since a student names the files.
fn filled_in(mut word: &str, values: &[(&str, OsString)]) -> OsString {
    let mut filled = OsString::new();
    loop {
        let places = values
            .iter()
            .filter_map(|(name, value)| Some((word.find(name)?, name, value)));
        let Some((at, name, value)) = places.min() else {
            filled.push(word);
            return filled;
        };
        filled.push(&word[..at]);
        filled.push(value);
        word = &word[at + name.len()..];
    }
}

/// Runs a tool in the folder of a `build`.
pub(super) fn run_in_build(
    invocation: &Invocation,
    toolchains: &Toolchains,
    trust: Trust<'_>,
    build: &Path,
) -> Result<Run> {
    let action = format!("run {}", invocation.command[0].display());
    let limits = Limits::GENEROUS;
    let mut launch = invocation.to_launch(toolchains, trust, build, limits)?;
    launch.build = Some(build.to_owned());
    let launcher = sys::Launcher::new(launch);
    let (command, job) = (&invocation.command, Job::reading(None, limits));
    let run = toolchains
        .context
        .run(command, job, |job| launcher.run(job));
    let run = run.trying_to(&action)?;
    if run.ending == Ending::Exit(0) {
        // A linker cannot do this itself, since no confined process may change a mode.
        sys::make_executable(build).trying_to(&action)?;
    }
    Ok(run)
}
