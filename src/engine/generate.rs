//! A spec's generated inputs.

use super::Spec;
use crate::support::error::Error;
use crate::testgen::generate::{Generator, Rng, Size};
#[cfg(feature = "proptest")]
use crate::testgen::strategy::{Inputs, TypedInputs};

impl Spec {
    /// A valid input. The same `seed` and `size` give the same bytes on every machine.
    ///
    /// It is an error of kind [`Spec`](crate::ErrorKind::Spec) if no valid input can be found.
    pub fn generate(&self, seed: u64, size: Size) -> Result<Vec<u8>, Error> {
        Ok(self
            .generator()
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
        let validator = self.validator.clone().map(|validator| validator as _);
        Inputs::new(self.format().clone(), validator, size)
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

    pub(crate) fn generator(&self) -> Generator<'_> {
        let validator = self.validator.as_deref().map(|validator| validator as _);
        Generator::new(self.format(), validator)
    }
}
