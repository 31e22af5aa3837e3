//! Tells what kind of exercise a path holds, and makes a spec of it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge::as_test_data;
use run::LoadedSpec;
use support::archive;
use support::cleanup::{Scratch, folder_of};
use support::error::Result;
use support::files;
use support::text::{first_few, quote};

use super::cross_check::cross_check;
use super::exercise::{ImportedCase, ImportedExercise, NewSpec};
use super::ledger::shown;
use super::{coderunner, icpc, infer, pairs, polygon, read_text, refusal, vpl};

/// One of these files is at the root of every package.
const MANIFESTS: [&str; 3] = [icpc::FILE, icpc::INI, polygon::FILE];
const MAX_FILE_BYTES: u64 = 256 << 20;
/// The most bytes of inputs that a grammar is drafted from.
const MAX_SAMPLE_BYTES: usize = 64 << 20;

/// Makes a spec of the exercise at `path`. Of a question bank it takes this `question`.
pub fn import(path: &Path, question: Option<&str>) -> Result<NewSpec> {
    let (root, unpacked) = archive::open_folder(path)?;
    let mut exercise = read(&root, question).map_err(|error| error.in_file(path.display()))?;
    let inputs: Vec<&[u8]> = exercise.cases.iter().map(|case| &case.input[..]).collect();
    if inputs.is_empty() {
        let mut error = refusal("it has no test that can be imported").in_file(path.display());
        for warning in exercise
            .warnings
            .iter()
            .chain(&exercise.ledger.warnings(&exercise.origin)?)
        {
            error = error.note(warning.message());
        }
        return Err(error);
    }
    let draft = if fits(&inputs) && !exercise.has_own_format {
        infer::draft(&inputs)?
    } else {
        None
    };
    if draft.is_none() && !exercise.has_own_format {
        exercise.warn("no grammar could be drafted, so only these tests will be run");
    }
    if let Some(draft) = &draft {
        let usable = cross_check(&mut exercise, &draft.spec)?;
        exercise.keep_validators(&usable)?;
    }
    let changes = exercise.ledger.warnings(&exercise.origin)?;
    exercise.warnings.extend(changes);
    let new = NewSpec {
        _unpacked: unpacked,
        ..exercise.into_spec(draft.as_ref())?
    };
    require_sound(&new)
        .map_err(|error| error.note(format!("in the spec that {} would give", path.display())))?;
    Ok(new)
}

fn read(path: &Path, question: Option<&str>) -> Result<ImportedExercise> {
    if is_manifest(path) && path.is_file() && !is_question_bank(path) {
        return read(folder_of(path), question);
    }
    let mut exercise = match path.is_dir() {
        true => read_folder(path, question)?,
        false => read_file(path, question)?,
    };
    exercise.origin = path.to_owned();
    Ok(exercise)
}

fn is_manifest(path: &Path) -> bool {
    MANIFESTS.iter().any(|name| path.ends_with(name))
}

/// Whether the file is CodeRunner's, to which a teacher may give the name that Polygon's has.
fn is_question_bank(path: &Path) -> bool {
    read_text(path, MAX_FILE_BYTES).is_ok_and(|text| text.contains("<quiz"))
}

fn read_folder(folder: &Path, question: Option<&str>) -> Result<ImportedExercise> {
    // A package that was converted from Polygon's may keep its problem.xml.
    if icpc::is_package(folder) {
        return icpc::import(folder);
    }
    if folder.join(polygon::FILE).is_file() {
        return polygon::import(folder);
    }
    let cases = folder.join(vpl::FILE);
    if cases.is_file() {
        let mut exercise = read_file(&cases, question)?;
        exercise.ledger.take(&cases);
        if folder.join(vpl::STATEMENT).is_file() {
            exercise.copy(vpl::STATEMENT, &folder.join(vpl::STATEMENT))?;
            exercise.set("statement", vpl::STATEMENT);
        }
        return Ok(exercise);
    }
    let mut inner = files::files_under(folder)?;
    inner.retain(|file| is_manifest(file) || file.ends_with(vpl::FILE));
    let inner: BTreeSet<&Path> = inner.iter().map(|file| folder_of(file)).collect();
    match Vec::from_iter(inner)[..] {
        [] => pairs::import(folder),
        [only] => read_folder(only, question),
        ref several => {
            let names = Vec::from_iter(several.iter().map(|own| shown(folder, own)));
            Err(refusal("it holds several exercises")
                .note(format!("import one at a time: {}", first_few(&names))))
        }
    }
}

fn read_file(path: &Path, question: Option<&str>) -> Result<ImportedExercise> {
    let text = read_text(path, MAX_FILE_BYTES)?;
    if text.trim_start().starts_with('<') {
        return coderunner::import(&text, question);
    }
    vpl::import(&text)?.ok_or_else(|| {
        refusal("this is not an exercise that can be imported").note(
            "expected a spec, a package of ICPC, DOMjudge or Polygon, a VPL cases file, CodeRunner's XML, or a folder of pairs",
        )
    })
}

fn fits(inputs: &[&[u8]]) -> bool {
    inputs.iter().map(|input| input.len()).sum::<usize>() <= MAX_SAMPLE_BYTES
}

/// Fails unless the spec loads, so that no folder is left behind that cannot be used.
pub(crate) fn require_sound(new: &NewSpec) -> Result<()> {
    let folder = Scratch::new()?;
    new.files.store_in(&folder)?;
    LoadedSpec::load(folder.path(), &[]).map(drop)
}

/// A spec whose grammar is drafted from the inputs at `paths`, which become its samples.
pub fn from_samples(paths: &[PathBuf]) -> Result<NewSpec> {
    let mut exercise = ImportedExercise::default();
    for path in paths {
        let bytes = files::read_at_most(files::open(path)?, path, MAX_SAMPLE_BYTES as u64)?;
        let input = as_test_data(bytes);
        if str::from_utf8(&input).is_err() {
            let name = quote(path.display().to_string());
            let message = format!("{name} is not UTF-8, as every input must be");
            return Err(refusal(message).note("save it as UTF-8"));
        }
        let beside = ["ans", "out"].map(|extension| path.with_extension(extension));
        let is_answer = |file: &&PathBuf| file.is_file() && !paths.contains(file);
        let answer = beside.iter().find(is_answer).map(|file| files::read(file));
        exercise.cases.push(ImportedCase {
            name: format!("sample/{}", exercise.cases.len() + 1),
            input,
            answers: Vec::from_iter(answer.transpose()?.map(as_test_data)),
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
