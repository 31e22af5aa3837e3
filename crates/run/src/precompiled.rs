//! Work that every program of a class would repeat, such as parsing a C++ header or compiling a
//! harness. It is done once.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use engine::spec::Limits;
use engine::spec::languages::Hook;
use support::cleanup::Scratch;
use support::files;

use super::compiler::{Compiler, run_in_build};
use super::job::Ending;
use super::program::{Invocation, Trust};
use super::sources::Code;

/// Work pays only once this many programs have wanted it.
const LEAST_USES: usize = 3;
/// A program that includes one of these first spends most of its build on it.
const HEADERS: [&str; 2] = ["bits/stdc++.h", "iostream"];

/// The folder with the result of some work, or `None` if that failed.
type WorkResult = Arc<OnceLock<Option<Scratch>>>;

/// How often each piece of work was wanted, with its result.
#[derive(Debug, Default)]
pub(super) struct SharedWork(Mutex<HashMap<String, (usize, WorkResult)>>);

/// Like [`built_once`], for work that only saves time. It also gives `None` if it is too soon to pay.
pub(crate) fn shared_folder(
    compiler: &Compiler<'_>,
    name: &str,
    make: impl FnOnce(&Compiler<'_>) -> Option<()>,
) -> Option<PathBuf> {
    // Another user could not enter the folder.
    if compiler.toolchain.language.has_own_commands || compiler.toolchains.demotes_students() {
        return None;
    }
    let (uses, _) = want(compiler, name);
    (uses >= LEAST_USES).then(|| built_once(compiler, name, make))?
}

/// Counts one more use of the work of this `name`, and gives the count and the place of its result.
fn want(compiler: &Compiler<'_>, name: &str) -> (usize, WorkResult) {
    let SharedWork(all) = &compiler.toolchains.shared_work;
    let mut all = all.lock().unwrap_or_else(PoisonError::into_inner);
    let key = format!("{} {name}", compiler.toolchain.language.key);
    let (uses, result) = all.entry(key).or_default();
    *uses += 1;
    (*uses, result.clone())
}

/// Gives the folder in which `make` did the work of this `name` with the tools of the `compiler`,
/// unless that failed.
pub(crate) fn built_once(
    compiler: &Compiler<'_>,
    name: &str,
    make: impl FnOnce(&Compiler<'_>) -> Option<()>,
) -> Option<PathBuf> {
    let (_, result) = want(compiler, name);
    let folder = result.get_or_init(|| {
        let folder = Scratch::new().ok()?;
        make(&Compiler {
            trust: Trust::Own,
            memory: Limits::DEFAULT.memory,
            build: &folder,
            ..*compiler
        })?;
        Some(folder)
    });
    Some(folder.as_ref()?.path().to_owned())
}

/// What a compiler of C or C++ makes of our own `source` with this `name`, given these `flags`.
pub(crate) fn in_c(
    compiler: &Compiler<'_>,
    name: &str,
    source: &[u8],
    flags: &[&str],
) -> Option<Vec<u8>> {
    let folder = built_once(compiler, name, |compiler| {
        let language = &compiler.toolchain.language;
        let file = compiler
            .build
            .store(language.file_name(name), source)
            .ok()?;
        let flags = Vec::from_iter(["-w", "-O1"].iter().chain(flags).map(OsString::from));
        let compiled = compiler.compile(&Code::single(language, file), &flags);
        compiled.ok()?.ok().map(drop)
    });
    files::read(&folder?.join("program")).ok()
}

/// Runs a tool in the folder of the `compiler`, and gives `Some` if that went well.
pub(crate) fn run_well(compiler: &Compiler<'_>, invocation: Invocation) -> Option<()> {
    let folder = compiler.build.path();
    let run = run_in_build(&invocation, compiler.toolchains, compiler.trust, folder);
    (run.ok()?.ending == Ending::Exit(0)).then_some(())
}

/// A folder with the first header that `code` includes, already compiled with these `flags`. A header
/// that was compiled with others is of no use, and flags that name files are no two programs' alike.
pub(super) fn cpp_header(
    compiler: &Compiler<'_>,
    code: &Code,
    flags: &[OsString],
) -> Option<PathBuf> {
    let is_shared = |flag: &OsString| flag.as_encoded_bytes().starts_with(b"-");
    if code.language.hook != Some(Hook::Cpp) || !flags.iter().all(is_shared) {
        return None;
    }
    let source = files::read_source(&compiler.build.path().join(&code.main)).ok()?;
    let first = source.text.lines().find(|line| line.contains("#include"))?;
    let header = HEADERS
        .into_iter()
        .find(|header| first.contains(&format!("<{header}>")))?;
    shared_folder(compiler, &format!("{header} {flags:?}"), |compiler| {
        // Where gcc cannot use what it compiled, this leads on to the real header.
        let stand_in = format!("#pragma GCC system_header\n#include_next <{header}>\n");
        let path = compiler.build.store(header, stand_in.as_bytes()).ok()?;
        let words = &compiler.toolchain.commands.compile;
        let mut invocation = compiler.invocation(words, &Code::single(&code.language, path), "");
        let as_header = ["-x".into(), "c++-header".into()];
        invocation.command.splice(1..1, as_header);
        invocation.command.extend_from_slice(flags);
        run_well(compiler, invocation)?;
        let folder = compiler.build.path();
        std::fs::rename(folder.join("program"), folder.join(format!("{header}.gch"))).ok()
    })
}
