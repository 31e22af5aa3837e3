//! A program that is a folder with the scripts `build` and `run`, as ICPC packages may have.

use std::path::Path;

use super::failure::BuildFailure;
use super::job::{Ending, Job, Streams};
use super::program::{Invocation, Program, Trust};
use super::{script, sys};
use crate::spec::Limits;
use crate::support::bundle::Bundle;
use crate::support::cleanup::Scratch;
use crate::support::error::{Attempt, Result};

pub(crate) fn is_scripted(path: &Path) -> bool {
    path.join("build").is_file() || path.join("run").is_file()
}

/// `build`, if there is one, runs in a copy of the folder and must leave `run` there.
pub(super) fn build(path: &Path, limits: Limits) -> Result<Result<Program, BuildFailure>> {
    let folder = Scratch::new()?;
    let mut bundle = Bundle::default();
    bundle.add_copy("", path)?;
    bundle.store_in(&folder)?;
    let command = |name: &str| {
        let file = folder.path().join(name);
        sys::make_executable(&file)
            .trying_to(format_args!("start {}", path.join(name).display()))?;
        script::command(&file)
    };
    if path.join("build").is_file() {
        let job = Job {
            command: &command("build")?,
            streams: Streams::Kept(None),
            folder: folder.path(),
            search_path: None,
            limits: Limits::GENEROUS,
        };
        let run = sys::run(&job, None).trying_to("start the script `build`")?;
        if run.ending != Ending::Exit(0) {
            return Ok(Err(BuildFailure::Rejected { said: run.stderr }));
        }
    }
    let invocation = Invocation {
        command: command("run")?,
        ..Invocation::default()
    };
    Ok(Ok(Program::new(folder, invocation, Trust::Own, limits)))
}
