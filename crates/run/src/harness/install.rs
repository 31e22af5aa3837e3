//! Puts a harness into a program's build, and gives the command that starts it.

use std::ffi::OsString;
use std::path::PathBuf;

use engine::spec::interface::Family;
use support::files;

use crate::compiler::Compiler;
use crate::program::{Invocation, Trust};
use crate::sources::Code;
use crate::{Program, io, precompiled};

const JAVA_FILES: [(&str, &str); 2] = [
    ("Harness.java", include_str!("Harness.java")),
    ("Loader.java", include_str!("Loader.java")),
];
/// The folder of a build that holds its harness. It is also the package of Java's.
const FOLDER: &str = "gabarito";

/// The source of the harness for C and C++, with the code of any `probes`.
pub(crate) fn harness_in_c(probes: &str) -> Vec<u8> {
    io::with_harness_part(&[probes, include_str!("harness.c")].concat())
}

/// Gives `None` if the `program`'s language has no harness, or if that cannot be built here.
pub(crate) fn install(program: &Program) -> Option<Invocation> {
    let (toolchain, entry) = program.origin.as_ref()?;
    let store = |name: &str, content: &[u8]| {
        let name = PathBuf::from(FOLDER).join(name);
        program.build.store(name, content).ok()
    };
    let compiler = Compiler {
        toolchains: &program.toolchains,
        toolchain,
        trust: Trust::Own,
        memory: program.limits.memory,
        build: &program.build,
    };
    let mut invocation = program.invocation.clone();
    let starter: Vec<OsString> = match Family::of(&toolchain.language)? {
        Family::C | Family::Cpp if cfg!(target_os = "linux") => {
            let flags = ["-shared", "-fPIC"];
            let library = precompiled::in_c(&compiler, "harness", &harness_in_c(""), &flags)?;
            let library = store("harness.so", &library)?;
            // Otherwise each run would look up the functions that it calls.
            let variables = [("LD_PRELOAD", library.into()), ("LD_BIND_NOW", "1".into())];
            let variables = variables.map(|(name, value)| (name.to_owned(), value));
            invocation.variables.extend(variables);
            return Some(invocation);
        }
        Family::C | Family::Cpp => return None,
        Family::Python => {
            let harness = store("harness.py", include_bytes!("harness.py"))?;
            vec![harness.into(), entry.clone()]
        }
        Family::JavaScript => {
            let harness = store("harness.cjs", include_bytes!("harness.js"))?;
            let kind = if program.caller.is_some() {
                "calls"
            } else {
                "script"
            };
            vec![harness.into(), entry.clone(), kind.into()]
        }
        Family::Java => {
            let folder = precompiled::built_once(&compiler, "harness", compile_java)?;
            for class in files::entries(&folder.join(FOLDER)).ok()? {
                store(&files::name_of(&class), &files::read(&class).ok()?)?;
            }
            // The optimising compiler takes longer than it saves on short runs.
            if invocation.command[0].to_string_lossy().ends_with("java") {
                invocation
                    .command
                    .insert(1, "-XX:TieredStopAtLevel=1".into());
            }
            vec![format!("{FOLDER}.Harness").into(), entry.clone()]
        }
    };
    let position = invocation.command.iter().rposition(|word| word == entry)?;
    invocation.command.splice(position.., starter);
    Some(invocation)
}

fn compile_java(compiler: &Compiler<'_>) -> Option<()> {
    let store = |(name, text): (&str, &str)| compiler.build.store(name, text.as_bytes()).ok();
    let sources = Option::<Vec<_>>::from_iter(JAVA_FILES.map(store))?;
    let code = Code {
        files: sources.clone(),
        ..Code::single(&compiler.toolchain.language, sources[0].clone())
    };
    // Otherwise each `+` of two strings is linked as the program runs, which takes longer than a test.
    let flags = ["-XDstringConcat=inline".into()];
    compiler.compile(&code, &flags).ok()?.ok().map(drop)
}
