//! `generate`: makes valid inputs, or invalid ones.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use engine::testgen::generate::{Rng, Size};
use engine::testgen::invalid::invalid_inputs;
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::text::{counted, escape};

use super::{Console, Exit, SpecArgument};
use crate::workflow::generate::Seeded;

#[derive(clap::Args)]
pub(super) struct GenerateArguments {
    #[command(flatten)]
    spec: SpecArgument,
    /// The same seed gives the same bytes [default: picked, and printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How large the counts are
    #[arg(long, value_enum, default_value_t = SizeName::Small)]
    size: SizeName,
    /// How many inputs to write [default: 1, or every one with --invalid]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    count: Option<u64>,
    /// Write 001.in, 002.in, … and their answers to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Make inputs that each break one named constraint
    #[arg(long, conflicts_with = "size")]
    invalid: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SizeName {
    Min,
    Small,
    Max,
}

impl From<SizeName> for Size {
    fn from(name: SizeName) -> Self {
        match name {
            SizeName::Min => Self::Min,
            SizeName::Small => Self::Small,
            SizeName::Max => Self::Max,
        }
    }
}

pub(super) fn run(arguments: &GenerateArguments, console: &mut Console) -> Result<Exit> {
    if arguments.count > Some(1) && arguments.out.is_none() {
        let message = "more than one input needs a folder: add `--out DIR`";
        return Err(Error::usage(Diagnostic::error(message)));
    }
    let spec = arguments.spec.load(console)?;
    spec.require_grammar("generate inputs")?;
    let generator = if arguments.invalid {
        spec.generator()
    } else {
        spec.legal_generator()
    };
    let seed = arguments.seed.unwrap_or_else(|| {
        let seed = RandomState::new().hash_one(()) % 1_000_000_000;
        console.tell(format_args!("seed: {seed}"));
        seed
    });
    if let Some(warning) = generator.warning() {
        console.report(&warning);
    }
    let seeded = Seeded {
        spec: &spec,
        generator,
        seed,
    };
    let Some(folder) = &arguments.out else {
        return print_one(&seeded, arguments, console);
    };
    let (count, warning) = if arguments.invalid {
        seeded.write_invalid(arguments.count, folder)?
    } else {
        let count = arguments.count.unwrap_or(1);
        let warning = seeded.write_valid(arguments.size.into(), count, folder)?;
        (count, warning)
    };
    if let Some(warning) = warning {
        console.report(&warning);
    }
    let folder = escape(folder.display().to_string());
    let inputs = counted(count, "input");
    console.line(format_args!("wrote {inputs} to {folder}"))?;
    Ok(Exit::Fine)
}

fn print_one(
    seeded: &Seeded<'_>,
    arguments: &GenerateArguments,
    console: &mut Console,
) -> Result<Exit> {
    if arguments.invalid {
        let invalid = invalid_inputs(&seeded.generator, seeded.seed, None)?;
        let input = Rng::new(seeded.seed, 0).choose(&invalid.inputs);
        console.tell(format_args!("breaks: {}", escape(&input.name)));
        console.data(&input.bytes)?;
    } else {
        let (input, warning) = seeded.valid(arguments.size.into(), 0)?;
        console.data(&input)?;
        if let Some(warning) = warning {
            console.report(&warning);
        }
    }
    Ok(Exit::Fine)
}
