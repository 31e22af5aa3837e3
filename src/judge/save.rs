//! Keeps counterexamples, or a whole suite, as golden cases: `data/secret/counterexample-001.in` or
//! `suite-001.in`, and its `.ans`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::class::ClassResults;
use super::counterexample::Counterexample;
use super::error::JudgeError;
use super::golden::Golden;
use super::suite::Suite;
use crate::engine::Spec;
use crate::support::error::Result;
use crate::support::files::{self, Batch};

const SUITE_PREFIX: &str = "suite-";

/// Where a spec's new golden cases go.
pub(crate) struct SavedCases<'s> {
    spec: &'s Spec,
    folder: PathBuf,
}

impl<'s> SavedCases<'s> {
    /// Fails for a built-in or a read-only spec, so that this is known before anyone is judged.
    pub(crate) fn of(spec: &'s Spec) -> Result<Self, JudgeError> {
        let Some(home) = spec.folder() else {
            let spec = spec.name().to_owned();
            return Err(JudgeError::SaveToBuiltIn { spec });
        };
        let folder = home.join("data/secret");
        Batch::new(&folder)?;
        Ok(Self { spec, folder })
    }

    /// Also fails if a suite is saved already, since that must stay as it is.
    pub(crate) fn for_suite(spec: &'s Spec) -> Result<Self, JudgeError> {
        let saved = Self::of(spec)?;
        let entries = files::entries(&saved.folder).unwrap_or_default();
        if entries
            .iter()
            .any(|path| files::name_of(path).starts_with(SUITE_PREFIX))
        {
            return Err(JudgeError::SuiteAlreadySaved {
                folder: saved.folder,
            });
        }
        Ok(saved)
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Writes all the generated tests or none, and says how many.
    pub(crate) fn add_suite(&self, suite: &Suite) -> Result<usize> {
        let count = suite.generated().count();
        let width = count.to_string().len().max(3);
        let mut batch = Batch::new(&self.folder)?;
        for (number, test) in (1..).zip(suite.generated()) {
            let stem = format!("{SUITE_PREFIX}{number:0width$}");
            batch.add_new(&format!("{stem}.ans"), &test.expected.output)?;
            batch.add_new(&format!("{stem}.in"), &files::read(&test.input)?)?;
        }
        batch.commit()?;
        Ok(count)
    }

    /// Writes each counterexample that is not yet a golden case, and tells `on_saved` its input's
    /// file.
    pub(crate) fn add(&self, class: &ClassResults, mut on_saved: impl FnMut(&Path)) -> Result<()> {
        let golden = Golden::all(self.spec)?;
        let mut known: HashSet<Vec<u8>> = golden.into_iter().map(|case| case.input).collect();
        for (_, examination) in class.examined() {
            if let Some(found) = examination.counterexample()
                && known.insert(found.input.bytes().into_owned())
            {
                on_saved(&self.write(found)?);
            }
        }
        Ok(())
    }

    fn write(&self, found: &Counterexample) -> Result<PathBuf> {
        let stem = self.free_stem();
        let input = format!("{stem}.in");
        let mut batch = Batch::new(&self.folder)?;
        batch.add_new(&format!("{stem}.ans"), &found.expected.bytes())?;
        batch.add_new(&input, &found.input.bytes())?;
        batch.commit()?;
        Ok(self.folder.join(input))
    }

    fn free_stem(&self) -> String {
        let mut number = 1;
        loop {
            let stem = format!("counterexample-{number:03}");
            let exists = |extension| self.folder.join(&stem).with_extension(extension).exists();
            if !exists("in") && !exists("ans") {
                return stem;
            }
            number += 1;
        }
    }
}
