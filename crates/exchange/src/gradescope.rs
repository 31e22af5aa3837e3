//! Gradescope's autograder: a zip of Gabarito itself, the spec, and the tests that were chosen.
//!
//! [`export`] writes the zip, and [`Autograder`] reads it back in Gradescope's container, where it
//! judges with the same [`Session`] as `judge` does. No test is searched for there.
//!
//! The container is x86-64 Linux, with a C library that may be older than the teacher's. So a binary
//! that is not static takes along its loader and its libraries, and `setup.sh` points it at them.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::{env, iter};

use elf::ElfStream;
use elf::abi::{EM_X86_64, PT_INTERP};
use elf::endian::LittleEndian;
use engine::spec::interface::Family;
use engine::spec::languages::{Language, Languages};
use engine::spec::{self, BuiltIn, DEFAULT_GRAMMAR, MANIFEST, Wanted};
use judge::{
    Counterexample, Examination, Expected, Options, Session, SolutionFault, StudentResult,
    TestName, TestResult, Verdict,
};
use run::{LoadedSpec, Solved};
use serde::{Deserialize, Serialize};
use support::bundle::Bundle;
use support::cleanup::folder_of;
use support::error::{Attempt, Result};
use support::files;
use support::lang::Lang;
use support::text::{listed, quote, shell_word, toml_string};

use crate::export::Export;
use crate::program::{folder_of_all, links_to, real_path};
use crate::{refusal, with_slashes};

const INDEX: &str = "exercise.json";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const TIME_OUT: TestResult = TestResult::Ran(Verdict::TimeLimit);
const SETUP_START: &str = r#"#!/usr/bin/env bash
# Gradescope runs this once, when it builds the autograder.
set -e
cd "$(dirname "$0")"
export DEBIAN_FRONTEND=noninteractive
apt-get update
# A program in a language that is not installed is not judged.
add() { apt-get install -y --no-install-recommends "$@" || echo "warning: cannot install $*"; }
"#;
const SETUP_END: &str = r#"chmod +x gabarito
if [[ -d lib ]]; then
    chmod +x lib/*
    apt-get install -y patchelf
    patchelf --set-interpreter "$PWD"/lib/ld-* --force-rpath --set-rpath "$PWD/lib" gabarito
fi
./gabarito autograde .
"#;
const RUN: &str = r#"#!/usr/bin/env bash
# Gradescope starts this in /autograder. To try it, start it in any folder with source/ and submission/.
set -e
[[ -d source && -d submission ]] || cd /autograder
mkdir -p results
# Where the kernel cannot confine programs, they run as another user, whom this keeps out.
chmod 700 source results
[[ ! -e submission_metadata.json ]] || chmod 600 submission_metadata.json
exec source/gabarito autograde source submission results/results.json
"#;

/// The file that says where the rest of an autograder is.
#[derive(Serialize, Deserialize)]
struct AutograderIndex {
    /// The version of Gabarito that wrote it.
    version: String,
    /// The spec's folder, from the autograder's.
    spec: String,
    /// The code of the language that students read.
    lang: String,
    /// The tests, in the order in which they are run.
    tests: Vec<IndexedTest>,
    /// The faults of the solution, which shrinking must keep off.
    faults: Vec<SolutionFault>,
    /// The positions of the ordinary tests, which the default score needs.
    ordinary: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct IndexedTest {
    name: TestName,
    /// The path of its input and its answer, with no extension.
    stem: String,
    alternatives: Vec<Vec<u8>>,
    variants: Vec<Vec<u8>>,
}

/// Writes an autograder that runs this `binary`, or else the one that is running.
pub(super) fn export(export: &mut Export<'_>, binary: Option<&Path>) -> Result<()> {
    for (name, path) in binary_files(binary)? {
        export.files.add_script(name, files::read(&path)?);
    }
    let setup = setup_script(export);
    export.files.add_script("setup.sh", setup);
    export.files.add_script("run_autograder", RUN);
    export.add_statement_page("statement.html", "")?;
    let (spec_files, home) = spec_files(export.spec)?;
    export.files.add_all("spec", spec_files);

    let mut tests = Vec::new();
    for (index, test) in export.tests.iter().enumerate() {
        let stem = format!("tests/{}", export.number_of(index));
        export.files.add(format!("{stem}.in"), &test.input[..]);
        export.files.add(format!("{stem}.ans"), &test.answer[..]);
        let name = match &export.suite.tests[test.position].name {
            // The path says whether it is a sample and which groups have it, and may be from Windows.
            TestName::File(path) => TestName::File(with_slashes(path).into()),
            name => name.clone(),
        };
        let indexed = IndexedTest {
            name,
            stem,
            alternatives: test.alternatives.clone(),
            variants: test.variants.clone(),
        };
        tests.push((test.position, indexed));
    }
    tests.sort_by_key(|&(position, _)| position);
    let index = AutograderIndex {
        version: VERSION.to_owned(),
        spec: with_slashes(&Path::new("spec").join(home)),
        lang: export.lang.code().to_owned(),
        tests: tests.into_iter().map(|(_, test)| test).collect(),
        faults: export.suite.faults.clone(),
        ordinary: export.suite.ordinary.clone(),
    };
    let index = serde_json::to_vec(&index).map_err(|cause| refusal(cause.to_string()))?;
    export.files.add(INDEX, index);
    let points = export.points();
    export.note(format!(
        "In Gradescope, set the autograder's points to {points}."
    ));
    Ok(())
}

/// The files that let `binary`, or else the running one, run on any x86-64 Linux, each with its path
/// in the zip.
pub(super) fn binary_files(binary: Option<&Path>) -> Result<Vec<(String, PathBuf)>> {
    let path = match binary {
        Some(path) => path.to_owned(),
        None => env::current_exe().trying_to("find gabarito itself")?,
    };
    let refuse = |fault: &str| {
        let name = binary.map_or("this gabarito".to_owned(), |path| {
            quote(path.display().to_string())
        });
        refusal(format!("Gradescope cannot run {name}, {fault}"))
            .note(
                "export on x86-64 Linux, or add `--binary` with a static gabarito for that system",
            )
            .note("docs/gradescope.md has the command that builds one")
    };
    let elf = ElfStream::<LittleEndian, _>::open_stream(files::open(&path)?).ok();
    let Some(elf) = elf.filter(|elf| elf.ehdr.e_machine == EM_X86_64) else {
        return Err(refuse("which is not built for x86-64 Linux"));
    };
    let mut needed = Vec::new();
    if elf.segments().iter().any(|part| part.p_type == PT_INTERP) {
        let missing = || refuse("since the libraries that it needs are not all here to take along");
        needed = libraries_of(&path).ok_or_else(missing)?;
    }
    needed.push(("gabarito".to_owned(), path));
    Ok(needed)
}

/// The path in the zip and the file of each library that `binary` loads, its loader among them.
fn libraries_of(binary: &Path) -> Option<Vec<(String, PathBuf)>> {
    let mut ldd = Command::new("ldd");
    let listed = ldd.arg(binary.canonicalize().ok()?).env("LC_ALL", "C");
    let listed = listed.output().ok().filter(|own| own.status.success())?;
    let mut libraries = Vec::new();
    // A line is `NAME => PATH (ADDRESS)`, `PATH (ADDRESS)` or `NAME => not found`.
    for line in String::from_utf8_lossy(&listed.stdout).lines() {
        let (line, _) = line.trim().rsplit_once(" (0x")?;
        let (name, path) = line.split_once(" => ").unwrap_or((line, line));
        // The kernel's own library has no file.
        if path.contains('/') {
            let name = files::name_of(Path::new(name));
            libraries.push((format!("lib/{name}"), path.into()));
        }
    }
    Some(libraries)
}

/// Gives the script that installs the languages, and warns of the tools that it does not know.
fn setup_script(export: &mut Export<'_>) -> String {
    let mut script = SETUP_START.to_owned();
    let mut unknown = BTreeSet::new();
    let languages = &export.spec.manifest().languages;
    for language in languages.iter().filter(|own| is_needed(own, export.spec)) {
        if !language.packages.is_empty() {
            // They may be a spec's words.
            let packages = language.packages.iter();
            let packages = packages.map(|name| shell_word(Path::new(name)));
            script += &format!("add {}\n", Vec::from_iter(packages).join(" "));
        }
        let shipped = Languages::shipped().get(&language.key);
        if shipped.map_or(&[][..], |row| &row.packages) == language.packages {
            let usual = shipped.map(|row| tools_of(row)).unwrap_or_default();
            unknown.extend(tools_of(language).difference(&usual).map(quote));
        }
    }
    if !unknown.is_empty() {
        export.warn_with(
            format!("setup.sh does not install {}", listed(unknown, "and")),
            "name the Ubuntu packages as `packages` under `[languages]`, or add a line to setup.sh",
        );
    }
    if languages.iter().any(|own| !own.named_files.is_empty()) {
        // A copy of a compiled tool has lost the permission to run.
        script += "chmod -R +x spec\n";
    }
    script + SETUP_END
}

/// Whether a `language` is for students or for the `spec`'s own programs. A signature takes only a few.
fn is_needed(language: &Language, spec: &LoadedSpec) -> bool {
    let manifest = spec.manifest();
    let Some(interface) = &manifest.interface else {
        return true;
    };
    // A folder may be in any language.
    let may_have = |path: &PathBuf| {
        manifest
            .languages
            .of(path)
            .is_none_or(|own| own.key == language.key)
    };
    Family::of(language).is_some_and(|own| interface.families.contains(&own))
        || spec.own_programs().iter().any(may_have)
}

/// The installed programs that the commands of a `language` start.
fn tools_of(language: &Language) -> BTreeSet<&str> {
    let commands = language.commands.iter();
    let first_words = commands.flat_map(|own| [own.compile.first(), own.run.first()]);
    let tools = first_words.flatten().map(String::as_str);
    tools.filter(|word| !word.contains('{')).collect()
}

/// Gives the files that judging needs of `spec`, and the folder among them that has its manifest.
///
/// Nothing else in the spec's folder is taken, since a class's work may lie there. A program may need
/// files outside that folder, so all keep their places under the nearest folder that holds them all.
fn spec_files(spec: &LoadedSpec) -> Result<(Bundle, PathBuf)> {
    let Some(folder) = spec.folder() else {
        return Ok((spec::files_of(&spec.package)?, PathBuf::new()));
    };
    let (home, manifest) = (real_path(&folder.join("."))?, spec.manifest());
    let neighbours = run::with_neighbours(&spec.own_programs(), &manifest.languages);
    let neighbours = neighbours.unwrap_or_default();
    let mut needed = Vec::from_iter(neighbours.iter().cloned());
    for folder in BTreeSet::from_iter(neighbours.iter().map(|file| folder_of(file))) {
        needed.extend(links_to(&neighbours, folder)?);
    }
    let usual = [DEFAULT_GRAMMAR, "data"].map(|name| home.join(name));
    needed.extend(usual.into_iter().filter(|path| path.exists()));
    needed.extend(tool_files(&manifest.languages, folder)?);

    // A key's path may be written in full or lead through a link, so each is written anew. Going
    // from the end leaves the other places where they were.
    let mut text = manifest.format.manifest.text.clone();
    let mut references = Vec::from_iter(&manifest.references);
    references.sort_by_key(|reference| reference.span.start);
    for reference in references.into_iter().rev() {
        let path = real_path(&home.join(&reference.path))?;
        let (steps_up, rest) = iter::zip(0.., home.ancestors())
            .find_map(|(steps, above)| Some((steps, path.strip_prefix(above).ok()?)))
            .unwrap_or((0, &path));
        let written = "../".repeat(steps_up) + &with_slashes(rest);
        text.replace_range(reference.span.clone(), &toml_string(&written));
        needed.push(path);
    }

    let root = folder_of_all(&home, &needed);
    let inside = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
    let mut bundle = Bundle::default();
    for path in &needed {
        bundle.add_copy(inside(path), path)?;
    }
    bundle.add(inside(&home).join(MANIFEST), text);
    Ok((bundle, inside(&home)))
}

/// The files that the `languages` name by a path from the spec's `folder`. One that is written in
/// full is the container's to have.
///
/// The commands are not written anew, so each file goes where its path says, even through a link.
fn tool_files(languages: &Languages, folder: &Path) -> Result<Vec<PathBuf>> {
    let home = real_path(&folder.join("."))?;
    let written_home = std::path::absolute(folder.join(".")).trying_to("find the spec")?;
    let mut found = Vec::new();
    for language in languages.iter() {
        let named = language.named_files.iter().map(|(_, path)| path);
        let paths = named.chain(&language.readable);
        for written in paths.flat_map(|path| path.strip_prefix(&written_home)) {
            let mut path = home.clone();
            for part in written.components() {
                match part {
                    Component::ParentDir => _ = path.pop(),
                    _ => path.push(part),
                }
            }
            found.push(path);
        }
    }
    Ok(found)
}

/// An exported autograder, in the folder where it has been unpacked.
pub struct Autograder {
    options: Options,
    /// The session that has all the tests.
    pub session: Session,
    /// The language that students read.
    pub lang: Lang,
}

impl Autograder {
    /// Opens the autograder in `folder`, whose spec may name one of the `built_ins`.
    pub fn open(folder: &Path, built_ins: &'static [BuiltIn], options: Options) -> Result<Self> {
        let index = serde_json::from_slice(&files::read(&folder.join(INDEX))?).ok();
        let Some(index) = index.filter(|own: &AutograderIndex| own.version == VERSION) else {
            let message = format!("this autograder was not exported by gabarito {VERSION}");
            return Err(
                refusal(message).note("export it again, with a `--binary` of the same version")
            );
        };
        let mut tests = Vec::new();
        for test in index.tests {
            let read = |extension| files::read(&folder.join(format!("{}.{extension}", test.stem)));
            let expected = Expected {
                variants: test.variants,
                alternatives: Vec::from_iter(test.alternatives.into_iter().map(Expected::exactly)),
                ..Expected::exactly(read("ans")?)
            };
            tests.push((test.name, read("in")?, expected));
        }
        let spec = LoadedSpec::load(&folder.join(index.spec), built_ins)?;
        let session = Session::new(&spec, options.clone());
        let lang = Lang::CODES.iter().find(|(code, _)| *code == index.lang);
        Ok(Self {
            session: session.with_tests(tests, index.faults, index.ordinary)?,
            lang: lang.map_or(Lang::En, |&(_, lang)| lang),
            options,
        })
    }

    /// Fails unless the spec's own programs work on this machine.
    pub fn require_working(&self) -> Result<()> {
        let first = &self.session.prepare()?.tests[0];
        let spec = self.session.spec();
        for jury in spec.checker.iter().chain(&spec.interactor) {
            jury.program.built()?;
        }
        let (input, answer) = (files::read(&first.input)?, &first.expected.output);
        if spec.solver.is_some()
            && spec.interactor.is_none()
            && self.session.check(&input, answer)?.is_some()
        {
            return Err(refusal(
                "the solution's answer to the first test is not the one that was exported",
            ));
        }
        Ok(())
    }

    /// Judges the work in the folder `submission`. An error is never the student's fault.
    pub fn judge(&self, submission: &Path) -> Result<StudentResult> {
        let result = self.session.result_of(submission)?;
        let (spec, suite) = (self.session.spec(), self.session.suite()?);
        let (Some(limits), Some(examination)) = (spec.limits_of_solution(), result.examined())
        else {
            return Ok(result);
        };
        // The limits were chosen on another machine, which may have been faster.
        for (test, own) in iter::zip(&suite.tests, &examination.results) {
            if *own == TIME_OUT
                && let Solved::Overran(_) =
                    spec.solve(&mut files::open(&test.input)?, Wanted::Output, limits)?
            {
                let message = "it ran out of time, but so does the solution on this machine";
                return Err(
                    refusal(message).note("raise `seconds`, or give the autograder more CPU")
                );
            }
        }
        Ok(result)
    }

    /// Judges the `submission` again on only the samples that it fails, if its `examination` has the
    /// failure of a hidden test. A student is not shown one of those while a sample fails.
    pub fn retry_samples(
        &self,
        submission: &Path,
        examination: &Examination,
    ) -> Result<Option<Examination>> {
        let suite = self.session.suite()?;
        let mut failed = Vec::new();
        for (position, test) in suite.tests.iter().enumerate() {
            if test.is_sample() && !examination.results[position].is_passed() {
                let expected = Expected::clone(&test.expected);
                failed.push((test.name.clone(), files::read(&test.input)?, expected));
            }
        }
        let is_hidden =
            |found: &Counterexample| failed.iter().all(|(name, ..)| *name != found.origin);
        if failed.is_empty() || !examination.counterexample().is_some_and(is_hidden) {
            return Ok(None);
        }
        let session = Session::new(self.session.spec(), self.options.clone());
        let session = session.with_tests(failed, suite.faults.clone(), Vec::new())?;
        session.without_score().judge(submission).map(Some)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use run::LoadedSpec;
    use support::cleanup::Scratch;

    #[test]
    fn a_tool_goes_where_its_command_looks_for_it() {
        let manifest = r#"
            [languages.own]
            extensions = "own"
            run = "tools/start.sh ../common/rules.txt {main}"
        "#;
        let folder = Scratch::new().unwrap();
        for (name, text) in [
            ("sum/spec.toml", manifest),
            ("elsewhere/start.sh", "#!/bin/sh\n"),
            ("common/rules.txt", "none\n"),
        ] {
            folder.store(name, text.as_bytes()).unwrap();
        }
        let home = folder.path().join("sum");
        std::os::unix::fs::symlink("../elsewhere", home.join("tools")).unwrap();

        let (files, _) = super::spec_files(&LoadedSpec::load(&home, &[]).unwrap()).unwrap();
        assert!(files.has("sum/tools/start.sh") && files.has("common/rules.txt"));
        assert!(!files.has("elsewhere"));
    }
}
