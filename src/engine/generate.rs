//! A spec's generated inputs.

use std::io::Read;
use std::sync::Arc;

use super::solve::discarding;
use super::{Solver, Spec};
use crate::input::validate::Validator;
use crate::run::{Ending, OwnProgram};
use crate::support::cleanup::Scratch;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, Result};
use crate::testgen::generate::{Generator, GeneratorProgram, Programs, Reliance, Rng, Size};
#[cfg(feature = "proptest")]
use crate::testgen::strategy::{Inputs, TypedInputs};

impl Spec {
    /// A valid input. The same `seed` and `size` give the same bytes on every machine.
    ///
    /// It comes from the spec's `generator`, if it has one, and is none that the solution discards.
    /// It is an error of kind [`Spec`](crate::ErrorKind::Spec) if no valid input can be found.
    pub fn generate(&self, seed: u64, size: Size) -> Result<Vec<u8>, Error> {
        self.require_grammar("generate inputs")?;
        Ok(self
            .legal_generator()
            .generate(Rng::new(seed, 0), size.into())?
            .input)
    }

    /// Valid inputs, as a proptest [`Strategy`](proptest::strategy::Strategy).
    ///
    /// ```
    /// use gabarito::{Size, Spec};
    /// use proptest::test_runner::{TestError, TestRunner};
    ///
    /// let spec = Spec::built_in("optical-mark")?;
    /// let outcome = TestRunner::deterministic().run(&spec.inputs(Size::Small), |input| {
    ///     proptest::prop_assert!(!spec.solve(input.as_bytes())?.contains(&b'B'));
    ///     Ok(())
    /// });
    /// let Err(TestError::Fail(_, smallest)) = outcome else { panic!() };
    /// assert_eq!(smallest, "1\n128 0 128 128 128\n0\n");
    /// # Ok::<(), gabarito::Error>(())
    /// ```
    #[cfg(feature = "proptest")]
    pub fn inputs(&self, size: Size) -> Inputs {
        Inputs::new(self.format().clone(), self.all_programs(), size)
    }

    /// Valid inputs as a proptest [`Strategy`](proptest::strategy::Strategy) of the caller's own
    /// type, read as by [`parse_as`](Self::parse_as). They shrink as inputs do.
    ///
    /// If an input does not fit `T`, the run is aborted with the reason.
    #[cfg(feature = "proptest")]
    pub fn inputs_as<T>(
        &self,
        size: Size,
    ) -> impl proptest::strategy::Strategy<Value = T> + Clone + use<T>
    where
        T: serde::de::DeserializeOwned + std::fmt::Debug,
    {
        TypedInputs::new(self.inputs(size))
    }

    /// For those who run the solution themselves, and so will learn what it discards.
    pub(crate) fn generator(&self) -> Generator<'_> {
        Generator::new(self.format(), self.programs())
    }

    /// For inputs that are handed out as they are.
    pub(crate) fn legal_generator(&self) -> Generator<'_> {
        Generator::new(self.format(), self.all_programs())
    }

    fn programs(&self) -> Programs {
        let is_only = self.manifest().is_generator_only;
        Programs {
            validator: self.validator.clone().map(|validator| validator as _),
            discarder: None,
            generator: self.input_generator.clone().map(|generator| generator as _),
            reliance: if is_only {
                Reliance::All
            } else {
                Reliance::Some
            },
        }
    }

    fn all_programs(&self) -> Programs {
        let mut programs = self.programs();
        if programs.generator.is_some() && programs.reliance == Reliance::Some {
            programs.reliance = Reliance::New;
        }
        if let (Some(code), Some(Solver::Program(solution))) =
            (self.manifest().discard, &self.solver)
        {
            programs.discarder = Some(Arc::new(Discarder {
                solution: solution.clone(),
                code,
            }));
        }
        programs
    }
}

/// The program that a spec names as its `generator`.
#[derive(Debug)]
pub(crate) struct InputGenerator(pub OwnProgram);

fn arguments(seed: u64, size: Size) -> [String; 2] {
    let size = match size {
        Size::Min => "min",
        Size::Small => "small",
        Size::Max => "max",
    };
    [seed.to_string(), size.to_owned()]
}

impl GeneratorProgram for InputGenerator {
    fn input(&self, seed: u64, size: Size) -> Result<Vec<u8>> {
        let Self(program) = self;
        let arguments = arguments(seed, size);
        let scratch = Scratch::new()?;
        let run = program.run(
            &scratch.store("input", &b""[..])?,
            &arguments.clone().map(Into::into),
        )?;
        if run.ending != Ending::Exit(0) {
            let given = format!(
                "its arguments were `{}`: a seed, and a size",
                arguments.join(" ")
            );
            return Err(Error::spec(program.failure(&run).note(given)));
        }
        Ok(run.stdout)
    }

    fn title(&self, seed: u64, size: Size) -> String {
        format!(
            "{}, given `{}`,",
            self.0.file.title,
            arguments(seed, size).join(" ")
        )
    }
}

#[derive(Debug)]
struct Discarder {
    solution: Arc<OwnProgram>,
    code: i32,
}

impl Validator for Discarder {
    /// Any other way to fail is a fault of the solution, and says nothing of the input.
    fn objection(&self, input: &mut dyn Read) -> Result<Option<Diagnostic>> {
        let scratch = Scratch::new()?;
        let run = self.solution.run(&scratch.store("input", input)?, &[])?;
        Ok((run.ending == Ending::Exit(self.code)).then(|| discarding(&self.solution, &run)))
    }
}
