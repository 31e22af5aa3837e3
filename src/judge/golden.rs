//! The golden cases: the inputs and answers that a spec keeps under `data/`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::answers::Judge;
use super::compare::Expected;
use super::error::JudgeError;
use crate::engine::{Solver, Spec};
use crate::spec::Home;
use crate::support::cleanup::Scratch;
use crate::support::error::{Error, Result};
use crate::support::files;

/// Where an ICPC package keeps inputs that must not validate.
const INVALID_INPUTS: [&str; 2] = ["invalid_input", "invalid_inputs"];
/// Where it keeps other files that are no tests.
const NOT_TESTS: [&str; 3] = ["invalid_output", "invalid_answer", "valid_output"];

pub(super) struct Golden {
    /// Its `.in` file, from the spec's folder.
    pub path: PathBuf,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub must_be_invalid: bool,
}

impl Golden {
    /// In the order of their paths.
    pub(super) fn all(spec: &Spec) -> Result<Vec<Self>> {
        let home = &spec.package.home;
        let mut paths = list(home)?;
        paths.sort();

        let mut cases = Vec::new();
        for path in &paths {
            if !files::has_extension(path, "in") || is_under(path, &NOT_TESTS) {
                continue;
            }
            let input = read(home, path)?;
            let answer = match paths.binary_search(&path.with_extension("ans")) {
                // With no solution to dispute it, one saved on Windows would fail every program.
                Ok(position) if spec.solver.is_none() => {
                    Some(files::with_plain_line_ends(read(home, &paths[position])?))
                }
                Ok(position) => Some(read(home, &paths[position])?),
                Err(_) => None,
            };
            cases.push(Self {
                path: path.clone(),
                input,
                answer,
                must_be_invalid: is_under(path, &INVALID_INPUTS),
            });
        }
        Ok(cases)
    }
}

/// The solution's output for a golden case, or its own answer if there is no solution.
pub(super) fn expected_for(judge: &Judge<'_>, case: &Golden) -> Result<Arc<Expected>, JudgeError> {
    let report = judge.spec.faults_of(&case.input[..])?;
    if !report.is_valid() {
        let home = judge.spec.folder().unwrap_or(Path::new(""));
        return Err(JudgeError::InvalidGoldenCase {
            input: home.join(&case.path),
            faults: report.faults().to_vec(),
        });
    }
    if judge.is_interactive() {
        return interactive_answer(judge, case).map_err(|error| while_answering(error, case));
    }
    if !judge.can_solve()
        && let Some(answer) = &case.answer
    {
        return Ok(Arc::new(Expected::exactly(answer.clone())));
    }
    judge
        .expected(&case.input)
        .map_err(|error| while_answering(error, case))
}

fn while_answering(error: Error, case: &Golden) -> JudgeError {
    JudgeError::Other(error.note(format!("while answering {}", case.path.display())))
}

/// Whatever the case has for its interactor. That must accept the solution, if there is one.
pub(super) fn interactive_answer(judge: &Judge<'_>, case: &Golden) -> Result<Arc<Expected>> {
    let spec = judge.spec;
    let answer = case.answer.clone().unwrap_or_default();
    if let Some(Solver::Program(solution)) = &spec.solver {
        let folder = Scratch::new()?;
        let input = folder.store("input", &case.input[..])?;
        let run =
            spec.run_solution_with(solution, &input, &answer, spec.manifest().limits.relaxed())?;
        let output = spec.output_of(solution, run)?;
        if answer.is_empty() {
            return Ok(Arc::new(judge.expecting(output)));
        }
    }
    Ok(Arc::new(Expected::exactly(answer)))
}

/// The files that may be cases, from the spec's folder.
fn list(home: &Home) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    match home {
        Home::BuiltIn(built_in) => {
            for (path, _) in built_in.files() {
                paths.push(path.to_owned());
            }
        }
        Home::Folder(folder) if folder.join("data").is_dir() => {
            for file in files::files_under(&folder.join("data"))? {
                if let Ok(path) = file.strip_prefix(folder) {
                    paths.push(path.to_owned());
                }
            }
        }
        Home::Folder(_) => {}
    }
    Ok(paths)
}

fn read(home: &Home, path: &Path) -> Result<Vec<u8>> {
    match home {
        Home::Folder(folder) => files::read(&folder.join(path)),
        Home::BuiltIn(built_in) => {
            let file = built_in.files().into_iter().find(|(own, _)| *own == path);
            Ok(file.map_or(Vec::new(), |(_, content)| content.to_vec()))
        }
    }
}

/// Whether `path` is in one of these `folders` of `data/`.
fn is_under(path: &Path, folders: &[&str]) -> bool {
    let data = Path::new("data");
    folders.iter().any(|name| path.starts_with(data.join(name)))
}
