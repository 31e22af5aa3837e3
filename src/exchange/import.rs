//! Tells what kind of exercise a path holds, and makes a spec of it.

use std::path::{Path, PathBuf};

use super::exercise::{Case, Exercise, NewSpec, refusal};
use super::{coderunner, icpc, infer, pairs, vpl};
use crate::engine::Spec;
use crate::support::archive;
use crate::support::cleanup::Scratch;
use crate::support::error::Result;
use crate::support::files;
use crate::support::text::quote;

const MAX_FILE_BYTES: u64 = 256 << 20;
/// Of all the inputs that a grammar is drafted from.
const MAX_SAMPLE_BYTES: usize = 64 << 20;

pub(crate) fn import(path: &Path, question: Option<&str>) -> Result<NewSpec> {
    let (root, unpacked) = archive::open_folder(path)?;
    let mut exercise = read(&root, question).map_err(|error| error.in_file(path.display()))?;
    let inputs: Vec<&[u8]> = exercise.cases.iter().map(|case| &case.input[..]).collect();
    if inputs.is_empty() {
        let none = refusal("it has no test that can be imported").in_file(path.display());
        return Err(exercise
            .warnings
            .iter()
            .fold(none, |error, warning| error.note(warning.message())));
    }
    let draft = if fits(&inputs) {
        infer::draft(&inputs)?
    } else {
        None
    };
    if draft.is_none() {
        exercise.warn("no grammar could be drafted, so only these tests will be run");
    }
    let new = NewSpec {
        _unpacked: unpacked,
        ..exercise.into_spec(draft.as_ref())?
    };
    require_sound(&new)
        .map_err(|error| error.note(format!("in the spec that {} would give", path.display())))?;
    Ok(new)
}

fn read(path: &Path, question: Option<&str>) -> Result<Exercise> {
    if path.is_dir() {
        return match path.join(vpl::FILE) {
            _ if icpc::is_package(path) => icpc::import(path),
            cases if cases.is_file() => read(&cases, question),
            _ => pairs::import(path),
        };
    }
    let text = files::decode(&files::read_at_most(
        files::open(path)?,
        path,
        MAX_FILE_BYTES,
    )?);
    if text.trim_start().starts_with('<') {
        return coderunner::import(&text, question);
    }
    vpl::import(&text).ok_or_else(|| {
        refusal("this is not an exercise that can be imported")
            .note("expected a spec, an ICPC package, a VPL cases file, CodeRunner's XML, or a folder of pairs")
    })
}

fn fits(inputs: &[&[u8]]) -> bool {
    inputs.iter().map(|input| input.len()).sum::<usize>() <= MAX_SAMPLE_BYTES
}

/// So that no folder is left behind that cannot be used.
fn require_sound(new: &NewSpec) -> Result<()> {
    let folder = Scratch::new()?;
    new.files.store_in(&folder)?;
    Spec::load(folder.path()).map(drop)
}

/// A spec whose grammar is drafted from the inputs at `paths`, which become its samples.
pub(crate) fn from_samples(paths: &[PathBuf]) -> Result<NewSpec> {
    let mut exercise = Exercise::default();
    for path in paths {
        let input = files::read_at_most(files::open(path)?, path, MAX_SAMPLE_BYTES as u64)?;
        if str::from_utf8(&input).is_err() || input.starts_with("\u{feff}".as_bytes()) {
            let name = quote(path.display().to_string());
            return Err(
                refusal(format!("{name} is not plain UTF-8, as every input must be"))
                    .note("save it as UTF-8 with no byte order mark"),
            );
        }
        let answers = ["ans", "out"].map(|extension| path.with_extension(extension));
        let answer = answers
            .iter()
            .find(|answer| answer.is_file() && !paths.contains(answer));
        exercise.cases.push(Case {
            name: format!("sample/{}", exercise.cases.len() + 1),
            input,
            answer: answer.map(|answer| files::read(answer)).transpose()?,
        });
    }
    let inputs: Vec<&[u8]> = exercise.cases.iter().map(|case| &case.input[..]).collect();
    if !fits(&inputs) {
        return Err(refusal(format!(
            "the samples are larger than the limit of {} MiB",
            MAX_SAMPLE_BYTES >> 20
        )));
    }
    let draft = match infer::draft(&inputs)? {
        Some(draft) => draft,
        None => {
            exercise.warn(
                "the samples share no layout that could be found, so the draft accepts any text",
            );
            infer::any_text()?
        }
    };
    exercise.offer_solution("solution.py");
    Ok(NewSpec {
        tests: None,
        ..exercise.into_spec(Some(&draft))?
    })
}
