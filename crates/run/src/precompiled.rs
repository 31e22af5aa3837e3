//! Work that every program of a class would repeat: parsing a C++ header, and loading Java's own
//! classes. It is done once, and only saves time: if it fails, nothing is changed.

use std::path::PathBuf;

use engine::spec::Limits;
use engine::spec::language::Language;
use support::cleanup::Scratch;
use support::files;

use super::compiler::Compiler;
use super::job::Ending;
use super::program::{Invocation, Trust};
use super::sources::Code;
use super::toolchain::Toolchains;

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

fn own_compiler<'a>(toolchains: &'a Toolchains, folder: &'a Scratch) -> Compiler<'a> {
    Compiler {
        toolchains,
        trust: Trust::Own,
        memory: Limits::DEFAULT.memory,
        folder: folder.path(),
    }
}

/// A folder with the first header that `code` includes, already compiled.
pub(super) fn cpp_header(compiler: &Compiler<'_>, code: &Code) -> Option<PathBuf> {
    let toolchains = compiler.toolchains;
    if code.language != Language::Cpp || !toolchains.has_default_commands(Language::Cpp) {
        return None;
    }
    let source = files::read_source(&compiler.folder.join(&code.main))
        .ok()?
        .text;
    let first = source.lines().find(|line| line.contains("#include"))?;
    let header = HEADERS
        .into_iter()
        .find(|header| first.contains(&format!("<{header}>")))?;
    toolchains.shared_work.folder(header, |folder| {
        // Where gcc cannot use what it compiled, this leads on to the real header.
        let stand_in = format!("#pragma GCC system_header\n#include_next <{header}>\n");
        let path = folder.store(header, stand_in.as_bytes()).ok()?;
        let compiler = own_compiler(toolchains, folder);
        let words = &toolchains.commands(Language::Cpp).compile;
        let mut invocation = compiler
            .invocation(words, &Code::single(Language::Cpp, path), "")
            .ok()?;
        invocation
            .command
            .splice(1..1, ["-x".into(), "c++-header".into()]);
        (compiler.run(invocation).ok()?.ending == Ending::Exit(0)).then_some(())?;
        std::fs::rename(
            folder.path().join("program"),
            folder.path().join(format!("{header}.gch")),
        )
        .ok()
    })
}

/// Adds to the `invocation` that runs a Java program.
pub(super) fn share_java_classes(
    toolchains: &Toolchains,
    invocation: &mut Invocation,
) -> Option<()> {
    if !toolchains.has_default_commands(Language::Java) {
        return None;
    }
    let folder = toolchains.shared_work.folder(ARCHIVE, |folder| {
        let compiler = own_compiler(toolchains, folder);
        let code = Code::single(
            Language::Java,
            folder.store("Main.java", JAVA_SAMPLE.as_bytes()).ok()?,
        );
        compiler.compile(&code, &[], None).ok()?.ok()?;
        let archive = format!(
            "java -Xshare:dump -XX:SharedClassListFile=list -XX:SharedArchiveFile={ARCHIVE}"
        );
        for line in ["java -XX:DumpLoadedClassList=list -cp . Main", &archive] {
            let words: Vec<String> = line.split(' ').map(str::to_owned).collect();
            let run = compiler
                .run(compiler.invocation(&words, &code, "").ok()?)
                .ok()?;
            (run.ending == Ending::Exit(0)).then_some(())?;
        }
        Some(())
    })?;
    // Java's own complaints would go to standard output.
    let flags = [
        format!("-XX:SharedArchiveFile={}", folder.join(ARCHIVE).display()),
        "-Xlog:disable".to_owned(),
    ];
    invocation.command.splice(1..1, flags.map(Into::into));
    invocation.readable.push(folder);
    Some(())
}
