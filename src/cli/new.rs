//! `new`: writes a working spec to edit.

use std::path::PathBuf;

use super::{Console, Status, load_spec};
use crate::engine::Spec;
use crate::spec;
use crate::support::error::Result;
use crate::support::text::{counted, escape, shell_word};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The folder to create
    dir: PathBuf,
    /// Copy this built-in or folder instead of the starter
    #[arg(long, value_name = "SPEC")]
    from: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments, console: &mut Console) -> Result<Status> {
    let model = match &arguments.from {
        Some(path) => Some(load_spec(path, console)?.package),
        None => None,
    };
    let file_count = spec::create(&arguments.dir, model.as_deref())?;

    let spec = Spec::load(&arguments.dir)?;
    let files = counted(file_count, "file");
    let grammar = escape(&spec.format().grammar.name);
    let manifest = escape(&spec.format().manifest.name);
    let folder = shell_word(&arguments.dir);
    console.line(format_args!(
        "Wrote {files}. Edit {grammar} and {manifest}, then try"
    ))?;
    console.line(format_args!("  gabarito validate {folder} {folder}"))?;
    Ok(Status::Fine)
}
