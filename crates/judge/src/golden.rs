//! The golden cases under a spec's `data/`:
//! `NAME.in`, its answer `NAME.ans`, and any other right answers,
//! which are `NAME.alt.ans`, `NAME.alt2.ans` and so on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use engine::spec::{Home, case_of_alternative};
use run::LoadedSpec;
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::files;

/// Where an ICPC package keeps inputs that must not validate.
const INVALID_INPUTS: [&str; 2] = ["invalid_input", "invalid_inputs"];
/// Where an ICPC package keeps other files that are no tests.
const NOT_TESTS: [&str; 3] = ["invalid_output", "invalid_answer", "valid_output"];

/// One golden case.
pub(super) struct Golden {
    /// Its `.in` file, from the spec's folder.
    pub path: PathBuf,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub must_be_invalid: bool,
}

impl Golden {
    /// Reads every case, in the order of their paths.
    pub(super) fn all(spec: &LoadedSpec) -> Result<Vec<Self>> {
        let data = GoldenFiles::of(spec)?;
        let mut cases = Vec::new();
        for path in &data.paths {
            if !files::has_extension(path, "in") || is_under(path, &NOT_TESTS) {
                continue;
            }
            let must_be_invalid = is_under(path, &INVALID_INPUTS);
            let answer = path.with_extension("ans");
            cases.push(Self {
                path: path.clone(),
                // Its encoding may be what makes it invalid.
                input: if must_be_invalid {
                    data.bytes(path)?
                } else {
                    data.input(path)?
                },
                answer: data
                    .has(&answer)
                    .then(|| data.answer(&answer))
                    .transpose()?,
                must_be_invalid,
            });
        }
        Ok(cases)
    }
}

/// Whether `path` is in one of these `folders` of `data/`.
fn is_under(path: &Path, folders: &[&str]) -> bool {
    let data = Path::new("data");
    folders.iter().any(|name| path.starts_with(data.join(name)))
}

/// All the right answers to each golden input that has more than one.
pub(super) type SeveralAnswers = BTreeMap<Vec<u8>, Vec<Vec<u8>>>;

pub(super) struct GoldenFiles<'s> {
    spec: &'s LoadedSpec,
    /// The paths are from the spec's folder, and are sorted.
    pub paths: Vec<PathBuf>,
}

impl<'s> GoldenFiles<'s> {
    pub(super) fn of(spec: &'s LoadedSpec) -> Result<Self> {
        let mut paths = Vec::new();
        match &spec.package.home {
            Home::BuiltIn(built_in) => {
                paths.extend(built_in.files().iter().map(|(path, _)| path.to_path_buf()));
            }
            Home::Folder(folder) if folder.join("data").is_dir() => {
                for file in files::files_under(&folder.join("data"))? {
                    paths.extend(file.strip_prefix(folder).map(Path::to_owned));
                }
            }
            Home::Folder(_) | Home::Text(_) => {}
        }
        paths.sort();
        Ok(Self { spec, paths })
    }

    pub(super) fn has(&self, path: &Path) -> bool {
        self.paths.binary_search_by(|own| (**own).cmp(path)).is_ok()
    }

    pub(super) fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        match &self.spec.package.home {
            Home::Folder(folder) => files::read(&folder.join(path)),
            Home::Text(_) => files::read(path),
            Home::BuiltIn(built_in) => {
                let file = built_in.files().into_iter().find(|(own, _)| *own == path);
                Ok(file.map_or(Vec::new(), |(_, content)| content.to_vec()))
            }
        }
    }

    pub(super) fn input(&self, path: &Path) -> Result<Vec<u8>> {
        require_readable(as_test_data(self.bytes(path)?), path)
    }

    pub(super) fn answer(&self, path: &Path) -> Result<Vec<u8>> {
        require_readable(as_answer(self.spec, self.bytes(path)?), path)
    }

    pub(super) fn several_answers(&self) -> Result<SeveralAnswers> {
        let mut by_case: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        for path in &self.paths {
            if let Some(input) = case_of_alternative(path)
                && self.has(&input)
                && !self.has(&path.with_extension("in"))
            {
                by_case.entry(input).or_default().push(path.clone());
            }
        }
        let mut several = SeveralAnswers::new();
        for (input, others) in by_case {
            let first = Some(input.with_extension("ans")).filter(|first| self.has(first));
            let answers = several.entry(self.input(&input)?).or_default();
            for path in first.iter().chain(&others) {
                answers.push(self.answer(path)?);
            }
        }
        Ok(several)
    }
}

/// A file in UTF-16, or with a byte order mark, as PowerShell and Notepad write, stands for its text
/// in UTF-8 with plain line ends. Any other file is meant byte for byte.
pub fn as_test_data(bytes: Vec<u8>) -> Vec<u8> {
    if files::announced_encoding(&bytes).is_none() {
        return bytes;
    }
    files::with_plain_line_ends(files::decode(&bytes).into())
}

/// Taken byte for byte, a file in which every other byte is zero would fail every program.
fn require_readable(data: Vec<u8>, path: &Path) -> Result<Vec<u8>> {
    if data.is_empty() || 2 * memchr::memchr_iter(0, &data).count() < data.len() {
        return Ok(data);
    }
    let fault = Diagnostic::error("half of this file's bytes are zero")
        .in_file(path.display())
        .note("if it is UTF-16 with no byte order mark, save it as UTF-8");
    Err(Error::spec(fault))
}

/// With no solution to dispute it, an answer that was saved on Windows would fail every program.
pub(super) fn as_answer(spec: &LoadedSpec, bytes: Vec<u8>) -> Vec<u8> {
    match spec.solver {
        Some(_) => as_test_data(bytes),
        None => files::with_plain_line_ends(as_test_data(bytes)),
    }
}
