//! `parse`: prints an input's tree as JSON.

use std::path::PathBuf;

use support::error::Result;

use super::{Console, Exit, SpecArgument, about, open_input};

#[derive(clap::Args)]
pub(super) struct ParseArguments {
    #[command(flatten)]
    spec: SpecArgument,
    /// The input; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
}

pub(super) fn run(arguments: &ParseArguments, console: &mut Console) -> Result<Exit> {
    let spec = arguments.spec.load(console)?;
    let input = open_input(&arguments.file)?;
    let tree = spec.tree(input).map_err(about(&arguments.file))?;
    report::tree::write_json(&tree, |piece| console.json_piece(piece))?;
    console.write("\n")?;
    Ok(Exit::Fine)
}
