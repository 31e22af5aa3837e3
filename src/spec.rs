//! [`Spec`], the library's front door.

use std::io::Read;
use std::path::Path;

use engine::input::tree::{Draft, Tree};
use engine::input::{Replay, parse};
use engine::spec::{Package, Wanted};
use engine::testgen::generate::{Fidelity, Rng, Size};
#[cfg(feature = "proptest")]
use engine::testgen::strategy::{Inputs, TypedInputs};
use run::LoadedSpec;
use serde::de::DeserializeOwned;
use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind};
use support::text::{quote, suggest};

use crate::exercise::{self, BUILT_INS};

/// An exercise's specification, loaded and checked. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Spec {
    pub(crate) loaded: LoadedSpec,
}

impl Spec {
    /// One of the exercises that the crate ships: `final-grade`, `optical-mark` or `resit`.
    pub fn built_in(name: &str) -> Result<Self, Error> {
        let built_in = exercise::named(name).ok_or_else(|| {
            let message = format!("there is no built-in exercise named {}", quote(name));
            Error::usage(Diagnostic::error(message).note(suggest(name, exercise::names())))
        })?;
        let loaded = LoadedSpec::new(Package::built_in(built_in)?);
        Ok(Self { loaded })
    }

    /// The spec in `folder`, which holds a `spec.toml` and, as a rule, its grammar.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let loaded = LoadedSpec::load(folder.as_ref(), BUILT_INS)?;
        Ok(Self { loaded })
    }

    /// The spec with this pest `grammar`, and with the `keys` that its `spec.toml` would hold.
    ///
    /// ```
    /// let spec = gabarito::Spec::from_str(
    ///     r#"file = { n ~ "\n" }  n = { int }"#,
    ///     r#"rules.n.range = "1..=10""#,
    /// )?;
    /// assert!(spec.validate("10\n".as_bytes())?.is_valid());
    /// assert!(!spec.validate("11\n".as_bytes())?.is_valid());
    /// # Ok::<(), gabarito::Error>(())
    /// ```
    ///
    /// A path among the keys, such as a `solution`, is relative to the current folder.
    pub fn from_str(grammar: &str, keys: &str) -> Result<Self, Error> {
        let loaded = LoadedSpec::new(Package::from_text(grammar, keys, BUILT_INS)?);
        Ok(Self { loaded })
    }

    /// The built-in's name, or the folder's.
    pub fn name(&self) -> &str {
        self.loaded.name()
    }

    /// The `title` in `spec.toml`.
    pub fn title(&self) -> Option<&str> {
        self.loaded.title()
    }

    /// Checks `input` strictly, as a stream. An invalid input is a [`Report`] with faults; an error
    /// means that it could not be checked.
    ///
    /// If the spec has a `validator`, this runs that program on an input that is otherwise valid.
    pub fn validate(&self, input: impl Read) -> Result<Report, Error> {
        self.loaded.require_grammar("validate an input")?;
        let faults = self.loaded.faults_of(input)?;
        Ok(Report { faults })
    }

    /// The exact output for `input`.
    ///
    /// This forgives how an input was saved and spaced, but never a value or a count: those give an
    /// error of kind [`InvalidInput`](crate::ErrorKind::InvalidInput).
    pub fn solve(&self, input: impl Read) -> Result<Vec<u8>, Error> {
        self.loaded
            .answer(&mut Replay::of_stream(input), Wanted::Output)
    }

    /// The tree of `input`, which must be valid to the byte.
    ///
    /// ```
    /// let spec = gabarito::Spec::built_in("optical-mark")?;
    /// let input = "2\n0 255 255 255 255\n200 1 200 200 1\n0\n";
    /// let tree = spec.parse(input.as_bytes())?;
    ///
    /// let row = tree.root().find("row")?.last().unwrap();
    /// let grays: Vec<i64> = row.find("gray")?.map(|gray| gray.int()).collect::<Result<_, _>>()?;
    /// assert_eq!((row.line(), grays), (3, vec![200, 1, 200, 200, 1]));
    /// assert_eq!(tree.to_string(), input);
    /// # Ok::<(), gabarito::Error>(())
    /// ```
    ///
    /// An invalid input is an error of kind [`InvalidInput`](ErrorKind::InvalidInput), with the
    /// faults that [`validate`](Self::validate) reports.
    pub fn parse(&self, input: impl Read) -> Result<Tree, Error> {
        self.loaded.tree(Replay::of_stream(input))
    }

    /// A valid `input` as a `T`, whose fields are named after the grammar's rules.
    ///
    /// ```
    /// #[derive(serde::Deserialize)]
    /// struct File {
    ///     sheet: Vec<Sheet>,
    /// }
    ///
    /// #[derive(serde::Deserialize)]
    /// struct Sheet {
    ///     n: usize,
    ///     row: Vec<[u8; 5]>,
    /// }
    ///
    /// let spec = gabarito::Spec::built_in("optical-mark")?;
    /// let file: File = spec.parse_as("1\n255 0 255 255 255\n0\n".as_bytes())?;
    /// assert_eq!(file.sheet[0].row, [[255, 0, 255, 255, 255]]);
    /// # Ok::<(), gabarito::Error>(())
    /// ```
    ///
    /// | Type | Takes |
    /// | --- | --- |
    /// | A struct | For each field, the children of that rule, or else its nodes at any depth |
    /// | `Vec`, an array or a tuple | A field's nodes if its rule repeats, or else one node's children |
    /// | `Option` | A field whose rule may be absent |
    /// | An enum | The variant named by the rule of the node or of a child that is all of it, or by its text or first word |
    /// | A number, `bool`, `char` or `String` | The node's text |
    ///
    /// A field that names no rule, or a value that does not fit its type, is an error of kind
    /// [`Usage`](ErrorKind::Usage) that names the rule.
    pub fn parse_as<T: DeserializeOwned>(&self, input: impl Read) -> Result<T, Error> {
        self.loaded.require_grammar("parse an input")?;
        self.loaded.read_once(Replay::of_stream(input), |input| {
            parse::whole(self.loaded.format(), input)
        })
    }

    /// Calls `take` with each node of `rule` as a `T`, and holds only one of them at a time.
    ///
    /// Each is handed over as soon as it has been read, so what comes after it may yet be invalid.
    /// Trust what `take` made only if this returns `Ok`.
    pub fn parse_each<T: DeserializeOwned>(
        &self,
        input: impl Read,
        rule: &str,
        take: impl FnMut(T),
    ) -> Result<(), Error> {
        self.loaded.require_grammar("parse an input")?;
        self.loaded.read_once(Replay::of_stream(input), |input| {
            parse::each(self.loaded.format(), input, rule, take)
        })
    }

    /// The valid input that is nearest to `draft`.
    ///
    /// A size follows the list or text that it counts, serial numbers are renewed, and a value
    /// that a key refuses moves to the nearest that it allows.
    ///
    /// ```
    /// let spec = gabarito::Spec::built_in("final-grade")?;
    /// let tree = spec.parse("2\n1 1 1 1 1 1 1 1 1 1\n2 2 2 2 2 2 2 2 2 2\n".as_bytes())?;
    ///
    /// let mut draft = tree.edit();
    /// draft.delete(tree.root().find("student")?.next().unwrap())?;
    /// assert_eq!(spec.repair(&draft)?.to_string(), "1\n1 2 2 2 2 2 2 2 2 2\n");
    /// # Ok::<(), gabarito::Error>(())
    /// ```
    ///
    /// If no valid input is near, that is an error of kind [`InvalidInput`](ErrorKind::InvalidInput).
    pub fn repair(&self, draft: &Draft<'_>) -> Result<Tree, Error> {
        if !self.loaded.format().is_same_as(draft.tree().format()) {
            return Err(Error::usage(Diagnostic::error(
                "the draft is of another spec",
            )));
        }
        let generator = self.loaded.generator();
        let draft = draft.recounted();
        if let Ok(verbatim) = generator.repair(&draft, Fidelity::Verbatim)
            && let Ok(tree) = self.parse(&verbatim[..])
        {
            return Ok(tree);
        }
        let repaired = generator
            .repair(&draft, Fidelity::KeepsLengths)
            .map_err(|obstacle| {
                let message = format!("the edited input cannot be repaired: {obstacle}");
                Error::new(ErrorKind::InvalidInput, [Diagnostic::error(message)])
            })?;
        self.parse(&repaired[..])
    }

    /// A valid input. The same `seed` and `size` give the same bytes on every machine.
    ///
    /// It comes from the spec's `generator`, if it has one, and is none that the solution discards.
    /// It is an error of kind [`Spec`](crate::ErrorKind::Spec) if no valid input can be found.
    pub fn generate(&self, seed: u64, size: Size) -> Result<Vec<u8>, Error> {
        self.loaded.require_grammar("generate inputs")?;
        Ok(self
            .loaded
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
        Inputs::new(
            self.loaded.format().clone(),
            self.loaded.all_programs(),
            size,
        )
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
}

#[doc(hidden)]
impl AsRef<LoadedSpec> for Spec {
    fn as_ref(&self) -> &LoadedSpec {
        &self.loaded
    }
}

/// What [`Spec::validate`] found.
#[derive(Clone, Debug)]
#[must_use = "an input may be invalid"]
pub struct Report {
    faults: Vec<Diagnostic>,
}

impl Report {
    /// Whether the input is right to the byte.
    pub fn is_valid(&self) -> bool {
        self.faults.is_empty()
    }

    /// Up to 20 faults, in the order of the input.
    pub fn faults(&self) -> &[Diagnostic] {
        &self.faults
    }
}
