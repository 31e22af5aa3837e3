//! `parse`.

use std::path::PathBuf;

use support::error::Result;

use super::{Console, SpecArgument, Status, about, open_input};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    spec: SpecArgument,
    /// The input; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
}

pub(super) fn run(arguments: &Arguments, console: &mut Console) -> Result<Status> {
    let spec = arguments.spec.load(console)?;
    let input = open_input(&arguments.file)?;
    let tree = spec.tree(input).map_err(about(&arguments.file))?;
    report::tree::write_json(tree.root(), &mut |piece| console.json_piece(piece))?;
    console.write("\n")?;
    Ok(Status::Fine)
}
