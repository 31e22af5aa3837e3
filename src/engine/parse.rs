//! A valid input as a tree, or as the caller's own types.

use std::io::Read;

use serde::de::DeserializeOwned;

use super::Spec;
use crate::input::read::Detail;
use crate::input::tree::{Draft, Tree};
use crate::input::{Replay, parse};
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, ErrorKind};
use crate::testgen::generate::Fidelity;

impl Spec {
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
        self.tree(Replay::of_stream(input))
    }

    pub(crate) fn tree(&self, input: Replay<'_>) -> Result<Tree, Error> {
        self.require_grammar("parse an input")?;
        self.read_once(input, |input| {
            parse::tree(self.format(), input, Detail::EveryRule)
        })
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
        self.require_grammar("parse an input")?;
        self.read_once(Replay::of_stream(input), |input| {
            parse::whole(self.format(), input)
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
        self.require_grammar("parse an input")?;
        self.read_once(Replay::of_stream(input), |input| {
            parse::each(self.format(), input, rule, take)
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
        if !self.format().is_same_as(draft.tree().format()) {
            return Err(Error::usage(Diagnostic::error(
                "the draft is of another spec",
            )));
        }
        let generator = self.generator();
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
}
