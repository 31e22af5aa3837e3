//! Holds a drafted spec against the validators of the package that it was drafted from.
//!
//! A draft knows only the package's tests, so it may allow what the statement forbids, and forbid what
//! no test happened to have. The validators come from a stranger, so they run confined.

use std::path::{Path, PathBuf};

use engine::spec::Limits;
use engine::spec::languages::Languages;
use engine::testgen::generate::{Plan, Rng, Size};
use engine::testgen::invalid::invalid_inputs;
use run::{Builder, Ending, LoadedSpec, Program, Run};
use support::bundle::Bundle;
use support::cleanup::Scratch;
use support::diagnostic::Diagnostic;
use support::error::Result;
use support::text::{clipped_lines, quote};
use support::{files, parallel};

use super::exercise::ImportedExercise;
use super::program::PortableProgram;

/// How many inputs are made from the draft, and about how many values the largest has.
const DRAFTED_INPUTS: u64 = 100;
const MAX_VALUES: u64 = 20_000;

/// An input validator of a package.
pub(super) struct PackageValidator {
    /// Its file or folder.
    pub path: PathBuf,
    /// Those of its files that lie beside it, such as a header.
    pub companions: Vec<PathBuf>,
    /// The exit code by which it accepts an input.
    pub accepts: i32,
}

impl PackageValidator {
    pub(super) fn at(path: PathBuf, accepts: i32) -> Result<Self> {
        let mut companions = Vec::new();
        if path.is_file() {
            let files = PortableProgram::at(&path, Languages::shipped())?.files;
            companions.extend(files.into_iter().skip(1).map(|file| file.original));
        }
        Ok(Self {
            path,
            companions,
            accepts,
        })
    }
}

/// A validator that accepts all of the package's tests.
struct Witness<'a> {
    validator: &'a PackageValidator,
    program: Program,
}

impl<'a> Witness<'a> {
    /// Builds a `validator`, or says why it cannot be used.
    fn of(
        validator: &'a PackageValidator,
        draft: &LoadedSpec,
        tests: &[&[u8]],
    ) -> Result<Result<Self, &'static str>> {
        let (mut bundle, folder) = (Bundle::default(), Scratch::new()?);
        for path in validator.companions.iter().chain([&validator.path]) {
            bundle.add_copy(files::name_of(path), path)?;
        }
        bundle.store_in(&folder)?;
        let limits: Limits = draft.manifest().limits.relaxed();
        let builder = Builder::for_students(&draft.toolchains, &[], limits);
        let built = draft
            .toolchains
            .require_confinement()
            .and_then(|()| builder.build(folder.path()));
        let Ok(Ok(program)) = built else {
            return Ok(Err("it cannot be built and confined here"));
        };
        let witness = Self { validator, program };
        Ok(match witness.objections(tests)?.is_empty() {
            true => Ok(witness),
            false => {
                Err("it rejects some of the package's own tests, perhaps for want of arguments")
            }
        })
    }

    /// The `inputs` that it rejects, each with its run.
    fn objections<'i>(&self, inputs: &[&'i [u8]]) -> Result<Vec<(&'i [u8], Run)>> {
        let is_rejection = |run: &Run| run.ending != Ending::Exit(self.validator.accepts);
        let mut runs = parallel::map(inputs, |&input| -> Result<_> {
            let folder = Scratch::new()?;
            let path = folder.store("input", input)?;
            let mut run = self.program.run_shared(&path)?;
            if run.is_shared && is_rejection(&run) {
                run = self.program.run(Some(&path), &[])?;
            }
            Ok((input, run))
        })?;
        runs.retain(|(_, run)| is_rejection(run));
        Ok(runs)
    }
}

/// Warns of each way in which the `draft` and the `exercise`'s validators differ. It returns the
/// validators that can be used, which the spec is to keep so that no illegal test is generated.
pub(super) fn cross_check(
    exercise: &mut ImportedExercise,
    draft: &LoadedSpec,
) -> Result<Vec<PathBuf>> {
    let tests = Vec::from_iter(exercise.cases.iter().map(|case| &case.input[..]));
    let (mut witnesses, warnings) = (Vec::new(), &mut exercise.warnings);
    for validator in &exercise.validators {
        match Witness::of(validator, draft, &tests)? {
            Ok(witness) => witnesses.push(witness),
            Err(why) => warnings.push(Diagnostic::warning(format!(
                "the draft is not checked against the validator {}, since {why}",
                name_of(&validator.path)
            ))),
        }
    }
    if witnesses.is_empty() {
        return Ok(Vec::new());
    }
    let drafted = drafted_inputs(draft);
    let drafted = Vec::from_iter(drafted.iter().map(Vec::as_slice));
    for witness in &witnesses {
        let objections = witness.objections(&drafted)?;
        warnings.extend(too_loose(
            &witness.validator.path,
            &objections,
            drafted.len(),
        ));
    }
    let mut too_tight = Vec::new();
    let invalid = invalid_inputs(&draft.generator(), 1, None).unwrap_or_default();
    // Many validators forgive a layout that no test should have.
    for input in invalid
        .inputs
        .iter()
        .filter(|own| !own.name.starts_with("layout"))
    {
        let mut is_legal = true;
        for witness in &witnesses {
            is_legal &= witness.objections(&[&input.bytes])?.is_empty();
        }
        too_tight.extend(is_legal.then(|| quote(&input.name)));
    }
    let message = "the package's validator allows more than these keys of the draft do";
    warnings.extend(Diagnostic::warning_of(message, &too_tight));
    Ok(Vec::from_iter(
        witnesses.iter().map(|own| own.validator.path.clone()),
    ))
}

fn name_of(validator: &Path) -> String {
    quote(files::name_of(validator))
}

fn drafted_inputs(draft: &LoadedSpec) -> Vec<Vec<u8>> {
    let generator = draft.generator();
    let input = |number| {
        let plan = match number {
            0 => Size::Min.into(),
            1 => Size::Max.into(),
            _ => Plan::within(1 + number / 4),
        };
        generator.generate(Rng::new(1, number), plan.with_budget(MAX_VALUES).hasty())
    };
    (0..DRAFTED_INPUTS)
        .flat_map(input)
        .map(|own| own.input)
        .collect()
}

/// The warning for a `validator`'s `objections` to so `many` inputs that the draft allows.
fn too_loose(validator: &Path, objections: &[(&[u8], Run)], many: usize) -> Option<Diagnostic> {
    const SHOWN_LINES: usize = 6;
    let (input, run) = objections.iter().min_by_key(|(input, _)| input.len())?;
    let warning = Diagnostic::warning(format!(
        "the validator {} rejects {} of {many} inputs that the draft allows",
        name_of(validator),
        objections.len()
    ));
    let mut notes = vec!["the shortest is:".to_owned()];
    notes.extend(
        clipped_lines(input, SHOWN_LINES)
            .iter()
            .map(|line| format!("  {line}")),
    );
    let said = run.all_said();
    let last = said
        .rsplit(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    notes.extend((!last.is_empty()).then(|| format!("it says {}", quote(last))));
    notes.push(
        "the closer the draft's keys are to the statement, the more tests are found".to_owned(),
    );
    Some(notes.iter().fold(warning, Diagnostic::note))
}
