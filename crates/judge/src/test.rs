//! One test: an input in a file, and its right output.

use std::path::PathBuf;
use std::sync::Arc;

use support::cleanup::Scratch;
use support::error::Result;

use super::compare::Expected;

#[derive(Clone, Debug)]
pub enum TestName {
    /// A golden case's input, from the spec's folder, or a file that the user named.
    File(PathBuf),
    StandardInput,
    /// Counted from 1.
    Generated(u64),
    /// Found against a program that passed all the others. Counted from 1.
    Hunted(u64),
}

pub struct Test {
    pub name: TestName,
    /// A file of its own, which is all that a program may read of the suite.
    pub input: PathBuf,
    /// Of that file.
    pub length: usize,
    pub expected: Arc<Expected>,
}

impl Test {
    /// Whether students may see it.
    pub fn is_sample(&self) -> bool {
        matches!(&self.name, TestName::File(path) if path.starts_with("data/sample"))
    }

    /// As the one at this `position` of those in `folder`.
    pub(super) fn store(
        folder: &Scratch,
        position: usize,
        name: TestName,
        input: &[u8],
        expected: Arc<Expected>,
    ) -> Result<Self> {
        Ok(Self {
            name,
            input: folder.store(format!("{position}.in"), input)?,
            length: input.len(),
            expected,
        })
    }
}
