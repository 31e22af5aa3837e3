//! `solve`: prints the right output for an input.

use std::path::PathBuf;

use engine::spec::Wanted;
use support::error::Result;

use super::{Console, Exit, SpecArgument, about, open_input};

#[derive(clap::Args)]
pub(super) struct SolveArguments {
    #[command(flatten)]
    spec: SpecArgument,
    /// The input; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Show a built-in's working instead of the output
    #[arg(long)]
    explain: bool,
}

pub(super) fn run(arguments: &SolveArguments, console: &mut Console) -> Result<Exit> {
    let spec = arguments.spec.load(console)?;
    let wanted = if arguments.explain {
        Wanted::Explanation
    } else {
        Wanted::Output
    };
    let mut input = open_input(&arguments.file)?;
    let answer = spec.answer(&mut input, wanted);
    let output = answer.map_err(about(&arguments.file))?;
    console.data(&output)?;
    Ok(Exit::Fine)
}
