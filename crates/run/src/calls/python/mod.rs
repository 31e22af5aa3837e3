//! Python's harness finds the function as it runs, so it needs only the path of the student's file.

use std::path::{Path, PathBuf};

use support::cleanup::Scratch;
use support::error::Result;
use support::files;

use crate::compiler::Compiler;
use crate::precompiled::{run_well, shared_folder};
use crate::sources::Code;
use crate::sources::driver::{home, store_loader};

const HARNESS: &str = include_str!("calls.py");

/// Stores the script that is started in place of the `code`, and the modules that it needs.
pub(super) fn launcher(code: &Code, compiler: &Compiler<'_>) -> Result<PathBuf> {
    let build = compiler.build;
    // Compiling them takes longer than a run does, so a class of students shares the result.
    let shared = shared_folder(compiler, "calls.pyc", |compiler| {
        store_modules(compiler.build, Path::new("")).ok()?;
        let python = compiler.toolchain.commands.run[0].as_str();
        let words = [python, "-S", "-m", "compileall", "-b", "-q", "."].map(str::to_owned);
        run_well(compiler, compiler.invocation(&words, code, ""))
    });
    match shared {
        Some(folder) => {
            for name in ["loader.pyc", "_calls.pyc"] {
                build.store(home().join(name), files::open(&folder.join(name))?)?;
            }
        }
        None => store_modules(build, &home())?,
    }
    let path = serde_json::json!(build.path().join(&code.main).to_string_lossy());
    let start = "_calls.main if __name__ == '__main__' else _calls.answer_request";
    let text = format!("import _calls\n({start})({path})\n");
    build.store(home().join("_start.py"), text.as_bytes())
}

fn store_modules(build: &Scratch, folder: &Path) -> Result<()> {
    build.store(folder.join("_calls.py"), HARNESS.as_bytes())?;
    store_loader(build, folder)
}

/// Stores the harness in the `folder` of a solution's copy with probes, and gives a driver for that.
#[cfg(feature = "instrument")]
pub(crate) fn store_for_probes(folder: &Scratch) -> Result<PathBuf> {
    store_modules(folder, Path::new(""))?;
    folder.store(
        "driver.py",
        &b"__import__('_calls').answer_as_driver()\n"[..],
    )
}
