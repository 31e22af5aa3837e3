//! Keeps how each program of a class did, so that judging the class again costs only what has changed.
//!
//! An entry's key is a fingerprint of the spec, of every test with its answer, of the files that were
//! handed in with their names, and of the tools and libraries that are installed for their languages.

use std::hash::Hash;
use std::path::{Path, PathBuf};

use engine::spec::languages::Languages;
use run::{Sources, files_of};
use serde::{Deserialize, Serialize};
use support::digest::fingerprint;
use support::error::Result;
use support::files;
use support::text::shell_word;

use super::keys::{fingerprint_of, installed_packages, is_shipped, stamp_of};
use super::store::{self, Kind};
use crate::examination::Examination;
use crate::problem::Problem;
use crate::suite::Suite;
use crate::verdict::{TestResult, Verdict};

/// Installing a library for C or C++ changes this folder.
const HEADERS: &str = "/usr/include";

#[derive(Serialize, Deserialize)]
struct Entry<E> {
    examination: E,
    /// The key of the program's language.
    language: Option<String>,
}

/// The results on one suite.
pub(crate) struct ResultCache<'a> {
    problem: &'a Problem,
    /// The folder, and the fingerprints of the spec and the suite, unless nothing is to be cached.
    place: Option<(&'a Path, u128, u128)>,
}

impl<'a> ResultCache<'a> {
    pub(crate) fn open(problem: &'a Problem, suite: &Suite) -> Self {
        // A checker or an interactor may read any file, and so may a program that is not confined.
        let has_jury = problem.spec.checker.is_some() || problem.spec.interactor.is_some();
        let folder = problem.options.cache.as_deref();
        let folder = folder.filter(|_| !has_jury && !problem.options.allows_unconfined);
        let place = |folder| Some((folder, fingerprint_of(&problem.spec)?, contents_of(suite)?));
        Self {
            problem,
            place: folder.and_then(place),
        }
    }

    /// The examination of these `sources` in these `circumstances`, from the cache or else by `examine`.
    pub(crate) fn get_or(
        &self,
        sources: &Sources,
        circumstances: impl Hash,
        examine: impl FnOnce() -> Result<Examination>,
    ) -> Result<Examination> {
        let Some((path, before)) = self.place_of(sources, circumstances) else {
            return examine();
        };
        let spec = &self.problem.spec;
        if let Some(Entry::<Examination> {
            mut examination,
            language,
        }) = store::load(&path)
        {
            spec.context()
                .log(format_args!("cached result {}", shell_word(&path)));
            examination.code.language =
                language.and_then(|key| Languages::shipped().get(&key).cloned());
            if let Some(found) = examination.counterexample() {
                self.problem.warn_of_change(&found.difference);
            }
            return Ok(examination);
        }
        let examination = examine()?;
        // Shrinking ends early at a cancellation, and the teacher may have saved a driver meanwhile.
        let is_whole = !self.problem.options.cancel.is_cancelled();
        if is_whole && self.is_lasting(&examination) && fingerprint_of(spec) == Some(before) {
            let language = examination
                .code
                .language
                .as_ref()
                .map(|own| own.key.clone());
            store::save(
                &path,
                &Entry {
                    examination: &examination,
                    language,
                },
            );
        }
        Ok(examination)
    }

    /// Whether an `examination` owes nothing to chance or to a busy machine. A program that runs out of
    /// time on the simplest input is not merely near the limit.
    fn is_lasting(&self, examination: &Examination) -> bool {
        let is_endless = examination.verdict() == Verdict::TimeLimit
            && self.problem.can_generate()
            && examination
                .counterexample()
                .is_some_and(|found| found.is_trivial);
        let was_stopped = examination
            .results
            .contains(&TestResult::Ran(Verdict::TimeLimit));
        !examination.is_erratic() && (is_endless || !was_stopped)
    }

    /// The entry's file, and the fingerprint of the spec.
    fn place_of(&self, sources: &Sources, circumstances: impl Hash) -> Option<(PathBuf, u128)> {
        let (folder, spec, suite) = self.place?;
        let mut installed = vec![PathBuf::from(HEADERS)];
        for candidate in &sources.candidates {
            let language = candidate.language().filter(|own| is_shipped(own))?;
            let tools = self.problem.spec.toolchains.tools_of(language);
            let text = sources.text_of(candidate);
            for folder in installed_packages(&tools) {
                installed.extend(files_named_in(&text, &folder));
                installed.push(folder);
            }
            installed.extend(tools);
        }
        let stamps = Vec::from_iter(installed.iter().map(|path| stamp_of(path)));
        let names = sources.candidates.iter();
        let names = Vec::from_iter(names.map(|own| (&own.name, sources.telling_part(&own.name))));
        let work = (sources.fingerprint(), names);
        let key = fingerprint((
            spec,
            self.problem.spec.name(),
            suite,
            work,
            stamps,
            circumstances,
        ));
        Some((Kind::Result.path(folder, key), spec))
    }
}

impl Drop for ResultCache<'_> {
    fn drop(&mut self) {
        if let Some((folder, ..)) = self.place {
            store::prune(folder);
        }
    }
}

/// The files of the libraries in a `folder` that a `source` names. The teacher may edit one in place.
fn files_named_in(source: &str, folder: &Path) -> Vec<PathBuf> {
    let mut libraries = files::entries(folder).unwrap_or_default();
    libraries.retain(|path| {
        path.file_stem()
            .is_some_and(|own| source.contains(&*own.to_string_lossy()))
    });
    let files = libraries
        .iter()
        .flat_map(|path| files_of(path).unwrap_or_default());
    files.collect()
}

/// A fingerprint of all in a `suite` that a result may rest on.
fn contents_of(suite: &Suite) -> Option<u128> {
    let mut tests = Vec::new();
    for test in &suite.tests {
        tests.push(fingerprint((
            &test.name,
            files::read(&test.input).ok()?,
            &test.expected,
        )));
    }
    Some(fingerprint((tests, &suite.ordinary, suite.faults.len())))
}

#[cfg(test)]
mod tests {
    use support::cleanup::Scratch;

    use super::*;

    #[test]
    fn a_library_is_watched_file_by_file_if_the_source_names_it() {
        let folder = Scratch::new().unwrap();
        let paths = ["course/tools.py", "marks.py", "other.py"]
            .map(|name| folder.store(name, &b""[..]).unwrap());
        assert_eq!(
            files_named_in("import course, marks", folder.path()),
            paths[..2]
        );
    }
}
