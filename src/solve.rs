//! From an input to the right output.

use std::io::Read;

use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::exercise::{self, Wanted};
use crate::mend::{Replay, forgiving};
use crate::spec::{Solution, Spec};
use crate::text::quote;

impl Spec {
    /// The exact output for `input`.
    ///
    /// This forgives how an input was saved and spaced, but never a value or a count: those give an
    /// error of kind [`InvalidInput`](crate::ErrorKind::InvalidInput).
    pub fn solve(&self, input: impl Read) -> Result<Vec<u8>, Error> {
        self.answer(&mut Replay::of_stream(input), Wanted::Output)
    }

    pub(crate) fn answer(&self, input: &mut Replay<'_>, wanted: Wanted) -> Result<Vec<u8>> {
        let Some(Solution::BuiltIn(built_in)) = &self.manifest.solution else {
            return Err(Error::usage(Diagnostic::error(format!("{} has no `solution`", quote(self.name())))));
        };
        Ok(forgiving(self.format(), input, |input| exercise::run(built_in.name, self.format(), input, wanted))?.0)
    }
}
