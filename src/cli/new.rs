//! `new`.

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
    let model = arguments
        .from
        .as_ref()
        .map(|path| load_spec(path, console))
        .transpose()?;
    let files = spec::create(&arguments.dir, model.as_ref().map(|model| &*model.package))?;
    let spec = Spec::load(&arguments.dir)?;
    let format = spec.format();
    console.line(format_args!(
        "Wrote {}. Edit {} and {}, then try",
        counted(files, "file"),
        escape(&format.grammar.name),
        escape(&format.manifest.name)
    ))?;
    console.line(format_args!(
        "  gabarito validate {0} {0}",
        shell_word(&arguments.dir)
    ))?;
    Ok(Status::Fine)
}
