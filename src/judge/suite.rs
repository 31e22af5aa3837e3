//! The tests that every program gets: the golden cases, then generated ones from small to large.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Expected, Judge};
use crate::engine::Spec;
use crate::spec::Home;
use crate::support::cleanup::Scratch;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::text::quote;
use crate::support::{files, parallel};
use crate::testgen::generate::{Plan, Rng, Size};

/// Where an ICPC package keeps inputs that must not validate, and other files that are no tests.
const INVALID_INPUTS: [&str; 2] = ["invalid_input", "invalid_inputs"];
const NOT_TESTS: [&str; 3] = ["invalid_output", "invalid_answer", "valid_output"];

/// A case under the spec's `data/`.
pub(crate) struct Golden {
    /// Its `.in` file, from the spec's folder.
    pub path: PathBuf,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub must_be_invalid: bool,
}

impl Golden {
    pub(crate) fn all(spec: &Spec) -> Result<Vec<Self>> {
        let mut paths: Vec<PathBuf> = match &spec.package.home {
            Home::BuiltIn(built_in) => built_in
                .files()
                .into_iter()
                .map(|(path, _)| path.to_owned())
                .collect(),
            Home::Folder(folder) if folder.join("data").is_dir() => {
                files::files_under(&folder.join("data"))?
                    .iter()
                    .filter_map(|path| Some(path.strip_prefix(folder).ok()?.to_owned()))
                    .collect()
            }
            Home::Folder(_) => Vec::new(),
        };
        paths.sort();
        let read = |path: &Path| match &spec.package.home {
            Home::BuiltIn(built_in) => Ok(built_in
                .files()
                .into_iter()
                .find(|file| file.0 == path)
                .map(|file| file.1.to_vec())
                .unwrap_or_default()),
            Home::Folder(folder) => files::read(&folder.join(path)),
        };
        let is_under = |path: &Path, folders: &[&str]| {
            folders
                .iter()
                .any(|folder| path.starts_with(Path::new("data").join(folder)))
        };
        let case = |path: &PathBuf| {
            let answer = Some(path.with_extension("ans"))
                .filter(|answer| paths.binary_search(answer).is_ok());
            Ok(Self {
                path: path.clone(),
                input: read(path)?,
                answer: answer.as_deref().map(read).transpose()?,
                must_be_invalid: is_under(path, &INVALID_INPUTS),
            })
        };
        paths
            .iter()
            .filter(|path| files::has_extension(path, "in") && !is_under(path, &NOT_TESTS))
            .map(case)
            .collect()
    }
}

pub(crate) struct Test {
    pub name: String,
    /// A file of its own, which is all that a program may read of the suite.
    pub input: PathBuf,
    pub expected: Arc<Expected>,
}

pub(crate) struct Suite {
    pub tests: Vec<Test>,
    folder: Scratch,
}

/// How large generated test number `position` of `count` is. Most bugs show on small inputs, which cost little.
fn plan(position: u64, count: u64) -> Plan {
    match position * 1000 / count {
        _ if position + 1 == count && count > 1 => Size::Max.into(),
        0..20 => Size::Min.into(),
        thousandths @ 20..600 => Plan::within(1 + thousandths / 75),
        thousandths @ 600..880 => Plan::within(8 + (thousandths - 600) / 4),
        thousandths @ 880..980 => Plan::within(128 << ((thousandths - 880) / 10)),
        _ => Size::Max.into(),
    }
}

impl Suite {
    pub(crate) fn new() -> Result<Self> {
        Ok(Self {
            tests: Vec::new(),
            folder: Scratch::new()?,
        })
    }

    pub(crate) fn add(
        &mut self,
        name: String,
        input: &[u8],
        expected: Arc<Expected>,
    ) -> Result<()> {
        let input = self
            .folder
            .store(format!("{}.in", self.tests.len()), input)?;
        self.tests.push(Test {
            name,
            input,
            expected,
        });
        Ok(())
    }

    /// Adds the golden cases. One that is invalid, or whose answer the solution disputes, is the spec's fault.
    pub(crate) fn add_golden(&mut self, judge: &Judge<'_>) -> Result<()> {
        let cases: Vec<Golden> = Golden::all(judge.spec)?
            .into_iter()
            .filter(|case| !case.must_be_invalid)
            .collect();
        let advice = "`gabarito test` checks the golden cases, and `--accept` renews their answers";
        let folder = judge.spec.folder().unwrap_or(Path::new(""));
        let expected = |case: &Golden| {
            let faults = judge.spec.validate(&case.input[..])?.faults().to_vec();
            if !faults.is_empty() {
                return Err(Error::new(ErrorKind::Spec, faults)
                    .in_file(folder.join(&case.path).display())
                    .note("a golden case must be valid"));
            }
            match &case.answer {
                Some(answer) if !judge.can_solve() => Ok(Arc::new(Expected {
                    output: answer.clone(),
                    variants: Vec::new(),
                })),
                _ => judge.expected(&case.input).map_err(|error| {
                    error.note(format!("while answering {}", case.path.display()))
                }),
            }
        };
        parallel::in_order(&cases, expected, |case, expected| {
            let expected = expected?;
            self.add(
                case.path.display().to_string(),
                &case.input,
                expected.clone(),
            )?;
            let input = &self.tests[self.tests.len() - 1].input;
            match case
                .answer
                .as_ref()
                .map(|answer| judge.check(input, &expected, answer))
                .transpose()?
                .flatten()
            {
                Some(mismatch) => {
                    let message = format!(
                        "the solution disagrees with {}",
                        quote(case.path.with_extension("ans").to_string_lossy().as_bytes())
                    );
                    Err(Error::spec(
                        Diagnostic::error(message)
                            .note(mismatch.reason)
                            .note(advice),
                    ))
                }
                None => Ok(()),
            }
        })
    }

    pub(crate) fn add_generated(&mut self, judge: &Judge<'_>, count: u64, seed: u64) -> Result<()> {
        let folder = &self.folder;
        let make = |&position: &u64| -> Result<Test> {
            let input = judge
                .generator
                .generate(Rng::new(seed, position), plan(position, count))?
                .input;
            Ok(Test {
                name: format!("generated test {}", position + 1),
                input: folder.store(format!("g{position}.in"), &input[..])?,
                expected: judge.expected(&input)?,
            })
        };
        parallel::in_order(&(0..count).collect::<Vec<_>>(), make, |_, test| {
            test.map(|test| self.tests.push(test))
        })
    }
}
