//! Keeps counterexamples as golden cases: `data/secret/counterexample-001.in`, and its `.ans`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::class::ClassResults;
use super::counterexample::Counterexample;
use super::error::JudgeError;
use super::golden::Golden;
use crate::engine::Spec;
use crate::support::error::Result;
use crate::support::files::Batch;

/// Where a spec's counterexamples go.
pub(crate) struct SavedCases<'s> {
    spec: &'s Spec,
    folder: PathBuf,
}

impl<'s> SavedCases<'s> {
    /// Fails for a built-in, so that this is known before anyone is judged.
    pub(crate) fn of(spec: &'s Spec) -> Result<Self, JudgeError> {
        let Some(home) = spec.folder() else {
            let spec = spec.name().to_owned();
            return Err(JudgeError::SaveToBuiltIn { spec });
        };
        let folder = home.join("data/secret");
        Ok(Self { spec, folder })
    }

    /// Writes each counterexample that is not yet a golden case, and tells `on_saved` its input's
    /// file.
    pub(crate) fn add(&self, class: &ClassResults, mut on_saved: impl FnMut(&Path)) -> Result<()> {
        let golden = Golden::all(self.spec)?;
        let mut known: HashSet<&[u8]> = golden.iter().map(|case| &case.input[..]).collect();
        for result in &class.students {
            if let Some(found) = result.examination.counterexample()
                && known.insert(&found.input)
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
        batch.add_new(&format!("{stem}.ans"), &found.expected.output)?;
        batch.add_new(&input, &found.input)?;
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
