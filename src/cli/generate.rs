//! `generate`.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use super::{Console, SpecArgument, Status};
use crate::engine::Spec;
use crate::exercise::Wanted;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, Result};
use crate::support::files::{self, Batch};
use crate::support::parallel;
use crate::support::text::{counted, escape, listed};
use crate::testgen::generate::{Flawed, Generator, Rng, Size};

#[derive(clap::Args)]
pub(super) struct Arguments {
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

pub(super) fn run(arguments: &Arguments, console: &mut Console) -> Result<Status> {
    if arguments.count > Some(1) && arguments.out.is_none() {
        return Err(Error::usage(Diagnostic::error(
            "more than one input needs a folder: add `--out DIR`",
        )));
    }
    let spec = arguments.spec.load(console)?;
    let generator = spec.generator();
    let seed = arguments.seed.unwrap_or_else(|| {
        let seed = RandomState::new().hash_one(()) % 1_000_000_000;
        console.tell(format_args!("seed: {seed}"));
        seed
    });
    generator
        .warning()
        .iter()
        .for_each(|warning| console.report(warning));
    if arguments.invalid {
        invalid(&generator, seed, arguments, console)
    } else {
        valid(&spec, &generator, seed, arguments, console)
    }?;
    Ok(Status::Fine)
}

fn valid(
    spec: &Spec,
    generator: &Generator<'_>,
    seed: u64,
    arguments: &Arguments,
    console: &mut Console,
) -> Result<()> {
    let size = match arguments.size {
        SizeName::Min => Size::Min,
        SizeName::Small => Size::Small,
        SizeName::Max => Size::Max,
    };
    let count = arguments.count.unwrap_or(1);
    let make = |&position: &u64| {
        let generated = generator.generate(Rng::new(seed, position), size.into())?;
        let has_answer = arguments.out.is_some() && spec.manifest().solution.is_some();
        let answer = has_answer
            .then(|| spec.answer_valid(&mut &generated.input[..], Wanted::Output))
            .transpose()?;
        Ok((generated, answer))
    };
    let (mut batch, mut shortfall) = (arguments.out.as_deref().map(Batch::new).transpose()?, None);
    parallel::in_order(
        &(0..count).collect::<Vec<_>>(),
        make,
        |position, made: Result<_>| {
            let (generated, answer) = made?;
            shortfall = shortfall.take().or(generated.shortfall);
            let Some(batch) = &mut batch else {
                return console.data(&generated.input);
            };
            let stem = numbered(position + 1, count);
            batch.add_new(&format!("{stem}.in"), &generated.input)?;
            answer.map_or(Ok(()), |answer| {
                batch.add_new(&format!("{stem}.ans"), &answer)
            })
        },
    )?;
    if let Some(reason) = shortfall {
        console.report(&Diagnostic::warning(format!(
            "this is smaller than the spec allows: {reason}"
        )));
    }
    batch
        .zip(arguments.out.as_deref())
        .map_or(Ok(()), |(batch, folder)| {
            finish(batch, count, folder, console)
        })
}

fn invalid(
    generator: &Generator<'_>,
    seed: u64,
    arguments: &Arguments,
    console: &mut Console,
) -> Result<()> {
    let Flawed {
        mut inputs,
        unbroken,
    } = generator.flawed(seed)?;
    if inputs.is_empty() {
        return Err(Error::spec(Diagnostic::error(
            "found no input that this spec rejects",
        )));
    }
    let Some(folder) = &arguments.out else {
        let (name, input) = Rng::new(seed, 0).choose(&inputs);
        console.tell(format_args!("breaks: {}", escape(name)));
        return console.data(input);
    };
    // More than there are constraints come from further seeds.
    let count = arguments.count.unwrap_or(inputs.len() as u64);
    for further in 1.. {
        if inputs.len() as u64 >= count {
            break;
        }
        inputs.extend(generator.flawed(seed.wrapping_add(further))?.inputs);
    }
    let mut batch = Batch::new(folder)?;
    for ((name, input), number) in inputs.iter().zip(1..=count) {
        batch.add_new(
            &format!("{}-{}.in", numbered(number, count), files::safe_name(name)),
            input,
        )?;
    }
    if !unbroken.is_empty() {
        console.report(&Diagnostic::warning(format!(
            "found no input that breaks only {}",
            listed(unbroken, "or")
        )));
    }
    finish(batch, count, folder, console)
}

/// Wide enough that the names sort in order.
fn numbered(number: u64, count: u64) -> String {
    format!("{number:0width$}", width = count.to_string().len().max(3))
}

fn finish(batch: Batch, count: u64, folder: &Path, console: &mut Console) -> Result<()> {
    batch.commit()?;
    console.line(format_args!(
        "wrote {} to {}",
        counted(count, "input"),
        escape(folder.display().to_string())
    ))
}
