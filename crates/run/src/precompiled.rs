//! Work that every program of a class would repeat, such as parsing a C++ header or loading Java's own
//! classes. It is done once, and only saves time: if it fails, nothing is changed.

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
const ARCHIVE: &str = "classes.jsa";
/// Loads what beginners' programs load.
const JAVA_SAMPLE: &str = r#"import java.io.*;
import java.util.*;
class Main {
    public static void main(String[] arguments) throws IOException {
        Scanner words = new Scanner("1 2.5 a").useLocale(Locale.US);
        System.out.printf("%d %.2f %s%n", words.nextInt(), words.nextDouble(), words.next());
        List<Integer> list = new ArrayList<>(List.of(2, 1));
        list.sort((one, other) -> one - other);
        System.out.println(list.get(0) + " " + new BufferedReader(new InputStreamReader(System.in)).readLine());
    }
}"#;

/// The folder with the result of some work, or `None` if that failed.
type WorkResult = Arc<OnceLock<Option<Scratch>>>;

/// How often each piece of work was wanted, with its result.
#[derive(Debug, Default)]
pub(super) struct SharedWork(Mutex<HashMap<String, (usize, WorkResult)>>);

/// Gives the folder in which `make` did the work of this `name`, with the tools of the `compiler`.
/// It gives `None` if it is too soon to pay, or if `make` failed.
pub(crate) fn shared_folder(
    compiler: &Compiler<'_>,
    name: &str,
    make: impl FnOnce(&Compiler<'_>) -> Option<()>,
) -> Option<PathBuf> {
    // Another user could not enter the folder.
    if compiler.toolchain.language.has_own_commands || compiler.toolchains.demotes_students() {
        return None;
    }
    let SharedWork(all) = &compiler.toolchains.shared_work;
    let mut all = all.lock().unwrap_or_else(PoisonError::into_inner);
    let (uses, result) = all.entry(name.to_owned()).or_default();
    *uses += 1;
    let result = (*uses >= LEAST_USES).then(|| result.clone())?;
    drop(all);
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

/// Has the `invocation` that runs a Java program use an archive of Java's own classes.
pub(super) fn share_java_classes(compiler: &Compiler<'_>, invocation: &mut Invocation) {
    let folder = shared_folder(compiler, ARCHIVE, |compiler| {
        let sample = compiler.build.store("Main.java", JAVA_SAMPLE.as_bytes());
        let code = Code::single(&compiler.toolchain.language, sample.ok()?);
        compiler.compile(&code, &[]).ok()?.ok()?;
        let archive = format!(
            "java -Xshare:dump -XX:SharedClassListFile=list -XX:SharedArchiveFile={ARCHIVE}"
        );
        for line in ["java -XX:DumpLoadedClassList=list -cp . Main", &archive] {
            let words: Vec<String> = line.split(' ').map(str::to_owned).collect();
            run_well(compiler, compiler.invocation(&words, &code, ""))?;
        }
        Some(())
    });
    if let Some(folder) = folder {
        // Java's own complaints would go to standard output.
        let flags = [
            format!("-XX:SharedArchiveFile={}", folder.join(ARCHIVE).display()),
            "-Xlog:disable".to_owned(),
        ];
        invocation.command.splice(1..1, flags.map(Into::into));
        invocation.readable.push(folder);
    }
}
