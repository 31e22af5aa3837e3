//! The golden cases: the inputs and answers that a spec keeps under `data/`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use run::{LoadedSpec, Solver};
use support::cleanup::Scratch;
use support::error::{Error, Result};
use support::files;

use super::answers::Judge;
use super::compare::Expected;
use super::error::JudgeError;
use super::golden_files::GoldenFiles;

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

/// The solution's output for a golden case, or its own answer if there is no solution.
pub(super) fn expected_for(judge: &Judge<'_>, case: &Golden) -> Result<Arc<Expected>, JudgeError> {
    let faults = judge.spec.faults_of(&case.input[..])?;
    if !faults.is_empty() {
        let home = judge.spec.folder().unwrap_or(Path::new(""));
        return Err(JudgeError::InvalidGoldenCase {
            input: home.join(&case.path),
            faults,
        });
    }
    if judge.is_interactive() {
        return interactive_answer(judge, case).map_err(|error| while_answering(error, case));
    }
    if !judge.can_solve()
        && let Some(answer) = &case.answer
    {
        return Ok(judge.given(&case.input, answer)?);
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

/// Whether `path` is in one of these `folders` of `data/`.
fn is_under(path: &Path, folders: &[&str]) -> bool {
    let data = Path::new("data");
    folders.iter().any(|name| path.starts_with(data.join(name)))
}
