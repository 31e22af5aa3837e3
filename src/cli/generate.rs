//! `generate`.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use engine::testgen::generate::{Generator, Rng, Size};
use report::judging::solution::DISCARD;
use run::LoadedSpec;
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::output::{Outputs, Writer};
use support::text::{counted, escape, listed};
use support::{files, parallel};

use super::{Console, SpecArgument, Status};
use engine::spec::Wanted;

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

impl From<SizeName> for Size {
    fn from(name: SizeName) -> Self {
        match name {
            SizeName::Min => Self::Min,
            SizeName::Small => Self::Small,
            SizeName::Max => Self::Max,
        }
    }
}

pub(super) fn run(arguments: &Arguments, console: &mut Console) -> Result<Status> {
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
    let mut command = Command {
        spec: &spec,
        generator,
        seed,
        arguments,
        console,
    };
    match (arguments.invalid, &arguments.out) {
        (false, None) => command.print_valid()?,
        (false, Some(folder)) => command.write_valid(folder)?,
        (true, None) => command.print_invalid()?,
        (true, Some(folder)) => command.write_invalid(folder)?,
    }
    Ok(Status::Fine)
}

struct Command<'a> {
    spec: &'a LoadedSpec,
    generator: Generator<'a>,
    seed: u64,
    arguments: &'a Arguments,
    console: &'a mut Console,
}

impl Command<'_> {
    fn print_valid(&mut self) -> Result<()> {
        let plan = Size::from(self.arguments.size).into();
        let generated = self.generator.generate(Rng::new(self.seed, 0), plan)?;
        self.console.data(&generated.input)?;
        self.warn_of(generated.shortfall);
        Ok(())
    }

    fn write_valid(&mut self, folder: &Path) -> Result<()> {
        let plan = Size::from(self.arguments.size).into();
        let count = self.arguments.count.unwrap_or(1);
        let make = |&position: &u64| {
            let generated = self
                .generator
                .generate(Rng::new(self.seed, position), plan)?;
            let answer = match self.spec.solver {
                Some(_) => Some(
                    self.spec
                        .answer_valid(&mut &generated.input[..], Wanted::Output)
                        .map_err(|error| error.note(DISCARD))?,
                ),
                None => None,
            };
            Ok((generated, answer))
        };
        let mut writer = writer_for(folder)?;
        let mut shortfall = None;
        parallel::in_order(
            &Vec::from_iter(0..count),
            make,
            |position, made: Result<_>| {
                let (generated, answer) = made?;
                shortfall = shortfall.take().or(generated.shortfall);
                let stem = folder.join(numbered(position + 1, count));
                writer.add_new(&stem.with_extension("in"), &generated.input)?;
                answer.map_or(Ok(()), |answer| {
                    writer.add_new(&stem.with_extension("ans"), &answer)
                })
            },
        )?;
        self.warn_of(shortfall);
        self.finish(writer, count, folder)
    }

    fn warn_of(&mut self, shortfall: Option<String>) {
        if let Some(reason) = shortfall {
            let message = format!("this is smaller than the spec allows: {reason}");
            self.console.report(&Diagnostic::warning(message));
        }
    }

    fn print_invalid(&mut self) -> Result<()> {
        let invalid = self.generator.invalid_inputs(self.seed, None)?;
        let input = Rng::new(self.seed, 0).choose(&invalid.inputs);
        self.console
            .tell(format_args!("breaks: {}", escape(&input.name)));
        self.console.data(&input.bytes)
    }

    fn write_invalid(&mut self, folder: &Path) -> Result<()> {
        let invalid = self
            .generator
            .invalid_inputs(self.seed, self.arguments.count)?;
        let count = invalid.inputs.len() as u64;
        let mut writer = writer_for(folder)?;
        for (input, number) in invalid.inputs.iter().zip(1..) {
            let name = format!(
                "{}-{}.in",
                numbered(number, count),
                files::safe_name(&input.name)
            );
            writer.add_new(&folder.join(name), &input.bytes)?;
        }
        if !invalid.unviolated.is_empty() {
            let names = invalid
                .unviolated
                .iter()
                .map(|constraint| constraint.name(self.spec.format()));
            let message = format!("found no input that breaks only {}", listed(names, "or"));
            self.console.report(&Diagnostic::warning(message));
        }
        self.finish(writer, count, folder)
    }

    fn finish(&mut self, writer: Writer, count: u64, folder: &Path) -> Result<()> {
        writer.commit()?;
        let folder = escape(folder.display().to_string());
        self.console.line(format_args!(
            "wrote {} to {folder}",
            counted(count, "input")
        ))
    }
}

fn writer_for(folder: &Path) -> Result<Writer> {
    let mut outputs = Outputs::default();
    outputs.folder(folder)?;
    outputs.open()
}

/// Wide enough that the names sort in order.
fn numbered(number: u64, count: u64) -> String {
    let width = count.to_string().len().max(3);
    format!("{number:0width$}")
}
