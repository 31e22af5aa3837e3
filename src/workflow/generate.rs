//! Writes generated inputs to a folder, as `001.in`, `002.in` and so on.

use std::path::Path;

use engine::testgen::generate::{Generator, Rng, Size};
use engine::testgen::invalid::invalid_inputs;
use judge::DISCARD_ADVICE;
use run::LoadedSpec;
use support::diagnostic::Diagnostic;
use support::error::Result;
use support::output::{Outputs, Writer};
use support::text::listed;
use support::{files, parallel};

/// A spec's generator, with the seed that fixes its inputs.
pub(crate) struct Seeded<'a> {
    pub spec: &'a LoadedSpec,
    pub generator: Generator<'a>,
    pub seed: u64,
}

impl Seeded<'_> {
    /// The valid input at this `position`, and a warning if it is smaller than was asked.
    pub(crate) fn valid(&self, size: Size, position: u64) -> Result<(Vec<u8>, Option<Diagnostic>)> {
        let generated = self
            .generator
            .generate(Rng::new(self.seed, position), size.into())?;
        let warn =
            |why| Diagnostic::warning(format!("this is smaller than the spec allows: {why}"));
        Ok((generated.input, generated.shortfall.map(warn)))
    }

    /// Writes so many valid inputs with their answers, and returns the first warning.
    pub(crate) fn write_valid(
        &self,
        size: Size,
        count: u64,
        folder: &Path,
    ) -> Result<Option<Diagnostic>> {
        let make = |&position: &u64| {
            let (input, warning) = self.valid(size, position)?;
            let solve = |_| self.spec.output_for_valid(&input);
            let answer = self.spec.solver.as_ref().map(solve).transpose();
            let answer = answer.map_err(|error| error.note(DISCARD_ADVICE))?;
            Ok((input, answer, warning))
        };
        let mut writer = writer_for(folder)?;
        let mut first_warning = None;
        parallel::in_order(
            &Vec::from_iter(0..count),
            make,
            |position, made: Result<_>| {
                let (input, answer, warning) = made?;
                first_warning = first_warning.take().or(warning);
                let stem = folder.join(numbered(position + 1, count));
                writer.add_new(&stem.with_extension("in"), &input)?;
                answer.map_or(Ok(()), |answer| {
                    writer.add_new(&stem.with_extension("ans"), &answer)
                })
            },
        )?;
        writer.commit()?;
        Ok(first_warning)
    }

    /// Writes inputs that each break one constraint, and at most `count`. Returns their number, and a
    /// warning of any constraints that none breaks.
    pub(crate) fn write_invalid(
        &self,
        count: Option<u64>,
        folder: &Path,
    ) -> Result<(u64, Option<Diagnostic>)> {
        let invalid = invalid_inputs(&self.generator, self.seed, count)?;
        let count = invalid.inputs.len() as u64;
        let mut writer = writer_for(folder)?;
        for (input, number) in invalid.inputs.iter().zip(1..) {
            let broken = files::safe_name(&input.name);
            let name = format!("{}-{broken}.in", numbered(number, count));
            writer.add_new(&folder.join(name), &input.bytes)?;
        }
        writer.commit()?;
        let warning = (!invalid.unviolated.is_empty()).then(|| {
            let unviolated = invalid.unviolated.iter();
            let names = listed(unviolated.map(|one| one.name(self.spec.format())), "or");
            Diagnostic::warning(format!("found no input that breaks only {names}"))
        });
        Ok((count, warning))
    }
}

fn writer_for(folder: &Path) -> Result<Writer> {
    let mut outputs = Outputs::default();
    outputs.folder(folder)?;
    outputs.open()
}

/// Pads a `number` so that `count` names sort in order.
fn numbered(number: u64, count: u64) -> String {
    let width = count.to_string().len().max(3);
    format!("{number:0width$}")
}
