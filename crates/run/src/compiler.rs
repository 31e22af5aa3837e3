//! Fills in a language's commands, and runs its compiler.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use engine::spec::Limits;
use support::error::{Attempt, Result};

use super::failure::BuildFailure;
use super::job::{Ending, Job, Run};
use super::program::{Invocation, Role, Trust, without_folder};
use super::sources::{self, Code};
use super::sys;
use super::toolchain::Toolchains;

/// What gcc before 14 says of a flag that only later ones need.
const NEEDLESS_FLAG: &[u8] = b"cc1: warning: command-line option";

pub(super) struct Compiler<'a> {
    pub toolchains: &'a Toolchains,
    pub trust: Trust<'a>,
    /// The memory limit of the program that it builds.
    pub memory: u64,
    /// The folder of the build.
    pub folder: &'a Path,
}

impl Compiler<'_> {
    /// Runs the language's compiler, if it has one, with more `flags` and any folder of `headers`.
    /// Gives its warnings.
    pub(super) fn compile(
        &self,
        code: &Code,
        flags: &[OsString],
        headers: Option<PathBuf>,
    ) -> Result<Result<Vec<u8>, BuildFailure>> {
        let words = &self.toolchains.commands(code.language).compile;
        if words.is_empty() {
            return Ok(Ok(Vec::new()));
        }
        let mut invocation = self.invocation(words, code, "")?;
        invocation
            .command
            .extend(code.flags.iter().chain(flags).cloned());
        if let Some(folder) = headers {
            invocation
                .command
                .extend(["-I".into(), folder.clone().into()]);
            invocation.readable.push(folder);
        }
        let run = self.run(invocation)?;

        let said = [run.stdout, run.stderr].concat();
        let lines = said.split_inclusive(|&byte| byte == b'\n');
        let said: Vec<u8> = lines
            .filter(|line| !line.starts_with(NEEDLESS_FLAG))
            .flatten()
            .copied()
            .collect();
        let said = without_folder(&said, &self.folder.join(sources::FOLDER));
        if run.ending == Ending::Exit(0) {
            return Ok(Ok(said));
        }
        Ok(Err(match run.ending {
            Ending::Exit(_) if !said.is_empty() => BuildFailure::Rejected {
                said: without_folder(&said, self.folder),
            },
            ending => BuildFailure::CompilerFailed {
                said,
                ending,
                limits: Limits::GENEROUS,
            },
        }))
    }

    /// Runs a tool in the build's folder.
    pub(super) fn run(&self, invocation: Invocation) -> Result<Run> {
        let action = format!("run {}", invocation.command[0].display());
        let limits = Limits::GENEROUS;
        let runner = invocation.into_runner(
            self.toolchains,
            self.trust,
            self.folder,
            Role::Compiler,
            limits,
        )?;
        let run = runner.run(&Job::reading(None, limits)).trying_to(&action)?;
        if run.ending == Ending::Exit(0) {
            // A linker cannot do this itself, since no confined process may change a mode.
            sys::make_executable(self.folder).trying_to(&action)?;
        }
        Ok(run)
    }

    /// Fills in the placeholders of a command's `words`, and finds its tool.
    pub(super) fn invocation(
        &self,
        words: &[String],
        code: &Code,
        class: &str,
    ) -> Result<Invocation> {
        let folder = self.folder;
        let main = folder.join(&code.main);
        let program = folder.join("program");
        let memory_mib = (self.memory >> 20).to_string();
        let fill_in = |word: &str| {
            word.replace("{memory_mib}", &memory_mib)
                .replace("{class}", class)
                .replace("{main}", &main.to_string_lossy())
                .replace("{program}", &program.to_string_lossy())
                .replace("{build}", &folder.to_string_lossy())
        };

        let mut invocation = Invocation::default();
        for word in words {
            match word.as_str() {
                "{sources}" => {
                    for file in &code.files {
                        invocation.command.push(folder.join(file).into());
                    }
                }
                "{main}" => invocation.command.push(main.clone().into()),
                _ => invocation.command.push(fill_in(word).into()),
            }
        }

        let names_a_tool = !words[0].contains('{');
        if names_a_tool {
            let tool = self.toolchains.tool(&words[0], code.language)?;
            invocation.search_path = tool.path.parent().map(Path::to_owned);
            invocation.readable = tool.files;
            invocation.readable.push(tool.path.clone());
            invocation.command[0] = tool.path.into();
        }
        Ok(invocation)
    }
}
