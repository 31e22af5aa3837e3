//! A program that is a folder with the scripts `build` and `run`, as ICPC packages may have.

use std::path::Path;
use std::sync::Arc;

use engine::spec::Limits;
use support::bundle::Bundle;
use support::cleanup::Scratch;
use support::error::{Attempt, Result};

use super::builder::BuildOutcome;
use super::compiler::run_in_build;
use super::failure::BuildFailure;
use super::job::Ending;
use super::program::{Program, Trust};
use super::toolchain::Toolchains;
use super::{installation, sys};

pub fn is_scripted(path: &Path) -> bool {
    path.join("build").is_file() || path.join("run").is_file()
}

/// The script `build`, if there is one, runs in a copy of the folder and must leave `run` there.
pub(super) fn build(
    path: &Path,
    toolchains: &Arc<Toolchains>,
    limits: Limits,
) -> Result<BuildOutcome> {
    let folder = Scratch::new()?;
    let mut bundle = Bundle::default();
    bundle.add_copy("", path)?;
    bundle.store_in(&folder)?;
    let invocation = |name: &str| {
        let file = folder.path().join(name);
        sys::make_executable(&file)
            .trying_to(format_args!("start {}", path.join(name).display()))?;
        installation::invocation_of(&file)
    };
    if path.join("build").is_file() {
        let run = run_in_build(&invocation("build")?, toolchains, Trust::Own, folder.path())?;
        if run.ending != Ending::Exit(0) {
            let hint = "(a `build` script cannot run a file that it has made, or write outside its folder)\n";
            let said = [&run.stderr, hint.as_bytes()].concat();
            return Ok(Err(BuildFailure::Rejected { said }));
        }
    }
    let run = invocation("run")?;
    Program::new(folder, run, toolchains, Trust::Own, limits).map(Ok)
}
