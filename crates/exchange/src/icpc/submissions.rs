//! The folders of a package's example programs, what each of them must get, and copying programs
//! into them and out of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use engine::spec::SubmissionRule;
use engine::spec::languages::Hook;
use judge::{Expectation, Submission, Verdict};
use run::{Solver, files_of, source_text};
use serde_json::json;
use support::bundle::Bundle;
use support::cleanup::folder_of;
use support::error::Result;
use support::files;
use support::text::{quote, toml_string};

use super::PackageVersion;
use super::yaml::{self, Yaml};
use crate::entries_in;
use crate::exercise::{ImportedExercise, submission_rule};
use crate::export::Export;
use crate::program::{PortableProgram, is_contest_source};

const VERDICTS: [&str; 4] = ["AC", "WA", "TLE", "RTE"];
const RULE_KEYS: [&str; 2] = ["permitted", "required"];
const LEGACY_FOLDERS: [&str; 4] = [
    "accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
];
const LATER_FOLDERS: [&str; 2] = ["rejected", "brute_force"];
/// In DOMjudge's older layout, a program says after one of these marks what it must get.
const MARKS: [&str; 2] = ["@EXPECTED_RESULTS@:", "@EXPECTED_SCORE@:"];
const RESULTS: [(&str, &str); 7] = [
    ("CORRECT", "accepted"),
    ("ACCEPTED", "accepted"),
    ("WRONG-ANSWER", "wrong_answer"),
    ("NO-OUTPUT", "wrong_answer"),
    ("PRESENTATION-ERROR", "wrong_answer"),
    ("TIMELIMIT", "time_limit_exceeded"),
    ("RUN-ERROR", "run_time_error"),
];

/// The verdicts that every test of a program in this `folder` may get, and those of which some test
/// must get one. An empty list stands for any.
pub(crate) fn default_rule(folder: &str, version: PackageVersion) -> [Vec<String>; 2] {
    let lists = match (folder, version) {
        ("accepted", _) => ["AC", ""],
        ("wrong_answer", _) => ["AC WA", "WA"],
        ("time_limit_exceeded", PackageVersion::Legacy) => ["AC WA TLE", "TLE"],
        ("time_limit_exceeded", PackageVersion::Current) => ["AC TLE", "TLE"],
        ("run_time_error", PackageVersion::Legacy) => ["", "RTE"],
        ("run_time_error", PackageVersion::Current) => ["AC RTE", "RTE"],
        ("rejected", _) => ["", "WA TLE RTE"],
        ("brute_force", _) => ["AC TLE RTE", "TLE RTE"],
        _ => ["", ""],
    };
    lists.map(|list| list.split_whitespace().map(str::to_owned).collect())
}

pub(super) fn export(export: &mut Export<'_>, version: PackageVersion) -> Result<()> {
    let spec = export.spec;
    let home = spec.folder().unwrap_or(Path::new(""));
    let shown = |path: &Path| {
        let inside = path.strip_prefix(home).unwrap_or(path);
        quote(inside.display().to_string())
    };
    let mut programs = Submission::listed(spec)?;
    if let Some(Solver::Program(solution)) = &spec.solver
        && !programs
            .iter()
            .any(|(path, _)| files::is_same(path, &solution.file.path))
    {
        let right = Expectation::Verdicts(&[Verdict::Accepted]);
        programs.push((solution.file.path.clone(), Some(right)));
    }
    let mut homeless = Vec::new();
    if spec.folder().is_some() {
        let mut loose = entries_in(&home.join("submissions"))?;
        loose.retain(|entry| entry.is_file());
        homeless.extend(loose.iter().map(|file| shown(file)));
    }
    let mut foreign = Vec::new();
    let mut with_other_rules = Vec::new();
    let mut yaml = String::new();
    for (path, expectation) in &programs {
        let Some(folder) = expectation
            .as_ref()
            .and_then(|own| folder_for(path, own, version))
        else {
            homeless.push(shown(path));
            continue;
        };
        let program = PortableProgram::at(path, &spec.manifest().languages)?;
        let mut names = program.files.iter().map(|file| &file.name);
        if !names.any(|name| is_contest_source(name)) {
            foreign.push(shown(path));
            continue;
        }
        let name = add_program(&folder, path, program, &mut export.files)?;
        let Some(Expectation::Rules(rules)) = expectation else {
            continue;
        };
        let [permitted, required] = joined(rules);
        let [usually_permitted, mut usually_required] =
            default_rule(&folder, version).map(verdicts_of);
        usually_required.retain(|verdict| usually_permitted.contains(verdict));
        if permitted == usually_permitted && required == usually_required {
            continue;
        }
        match version {
            PackageVersion::Legacy => with_other_rules.push(shown(path)),
            // JSON's strings and lists are YAML's too.
            PackageVersion::Current => {
                let rule = json!({"permitted": permitted, "required": required});
                yaml += &format!("{}: {rule}\n", json!(format!("{folder}/{name}")));
            }
        }
    }
    if !yaml.is_empty() {
        export.files.add("submissions/submissions.yaml", yaml);
    }
    export.warn_of(
        "left out, since a package has no folder for their verdicts",
        &homeless,
    );
    export.warn_of(
        "left out, since they are not in C, C++, Python, Java or Rust",
        &foreign,
    );
    export.warn_of(
        "a legacy package holds these to their folder's rule, and not to `[submissions]`",
        &with_other_rules,
    );
    if !export.files.has("submissions/accepted") {
        export.warn("the package has no accepted submission, which the tools that verify one insist on: add yours to submissions/accepted/");
    }
    Ok(())
}

fn verdicts_of(names: Vec<String>) -> Vec<&'static str> {
    let is_named = |verdict: &&str| names.is_empty() || names.iter().any(|name| name == verdict);
    VERDICTS.into_iter().filter(is_named).collect()
}

/// Gives what all the `rules` permit, and what of that the narrowest of them requires.
fn joined(rules: &[SubmissionRule]) -> [Vec<&'static str>; 2] {
    let mut permitted = VERDICTS.to_vec();
    for rule in rules {
        permitted.retain(|name| rule.permitted.iter().any(|own| own.name() == *name));
    }
    let lists = rules.iter().map(|rule| &rule.required[..]);
    let narrowest = lists.min_by_key(|list| list.len()).unwrap_or_default();
    let mut required = permitted.clone();
    required.retain(|name| narrowest.iter().any(|own| own.name() == *name));
    [permitted, required]
}

fn folder_for(
    program: &Path,
    expectation: &Expectation,
    version: PackageVersion,
) -> Option<String> {
    let own = files::name_of(folder_of(program));
    let is_standard = LEGACY_FOLDERS.contains(&&*own)
        || (version == PackageVersion::Current && LATER_FOLDERS.contains(&&*own));
    let folder = match expectation {
        Expectation::Verdicts([Verdict::Accepted]) => "accepted",
        _ if is_standard => &own,
        Expectation::Rules(_) if version == PackageVersion::Current => {
            return Some(allowed_name(&own));
        }
        Expectation::Verdicts(
            [Verdict::PresentationError] | [Verdict::WrongAnswer, Verdict::PresentationError],
        ) => "wrong_answer",
        Expectation::Verdicts([Verdict::TimeLimit]) => "time_limit_exceeded",
        Expectation::Verdicts([Verdict::RuntimeError, ..] | [Verdict::MemoryLimit]) => {
            "run_time_error"
        }
        _ => return None,
    };
    Some(folder.to_owned())
}

fn allowed_name(name: &str) -> String {
    let is_allowed =
        |character: char| character.is_ascii_alphanumeric() || "_.-".contains(character);
    name.replace(|character| !is_allowed(character), "_")
}

/// Adds a program to this `folder` of `submissions/`, and gives the name that it has there.
fn add_program(
    folder: &str,
    path: &Path,
    mut program: PortableProgram,
    files: &mut Bundle,
) -> Result<String> {
    let folder: PathBuf = ["submissions", folder].iter().collect();
    let is_lone_file =
        path.is_file() && program.files.len() == 1 && program.main_in(Hook::Java).is_none();
    let mut name = allowed_name(&files::name_of(path));
    if path.is_file() && !is_lone_file {
        name = name.replace('.', "_");
    }
    while files.has(folder.join(&name)) {
        name.insert_str(0, "own_");
    }
    if is_lone_file {
        files.add_copy(folder.join(&name), path)?;
        return Ok(name);
    }
    // Of several Python files, a judge starts this one.
    if let Some(main) = program.main_in(Hook::Python)
        && !main.ends_with("__main__.py")
    {
        program.rename_main("main.py");
    }
    for file in &program.files {
        files.add_copy(folder.join(&name).join(&file.name), &file.original)?;
    }
    Ok(name)
}

/// Copies the programs of the package at `root`, and writes what they must get as `[submissions]`.
pub(super) fn import(
    exercise: &mut ImportedExercise,
    root: &Path,
    version: PackageVersion,
) -> Result<()> {
    let rules_file = root.join("submissions/submissions.yaml");
    let stated = yaml::read(&rules_file)?;
    exercise.ledger.take(&rules_file);
    let mut rules = Vec::new();
    let mut names = Vec::new();
    let (mut accepted, mut foreign) = (Vec::new(), Vec::new());
    for (folder, programs) in programs_by_folder(root)? {
        let usual = default_rule(&folder, version);
        rules.push(rule(&folder, usual, &stated[&*folder]));
        for program in programs {
            let file = files::name_of(&program);
            let name = format!("{folder}/{file}");
            if !can_be_run(&program)? {
                exercise.ledger.take(&program);
                foreign.push(quote(&name));
                continue;
            }
            // In a package `.C` is C++, and from a student it is C.
            let file = file
                .strip_suffix(".C")
                .map_or(file.clone(), |stem| format!("{stem}.cpp"));
            let own_name = exercise.add_submission(&folder, &file, &program)?;
            let own = &stated[&*name];
            if RULE_KEYS.iter().any(|&key| !own[key].is_badvalue()) {
                rules.push(rule(&own_name, Default::default(), own));
            }
            if folder == "accepted" {
                accepted.push((own_name.clone(), program));
            }
            names.extend([own_name, name]);
        }
        names.push(folder);
    }
    exercise.offer_best_solution(&accepted);
    let mut dropped = Vec::new();
    for (key, value) in stated.as_hash().into_iter().flatten() {
        let key = yaml::text(key).unwrap_or_default();
        if !names.contains(&key) || !yaml::other_keys(value, &RULE_KEYS).is_empty() {
            dropped.push(quote(key));
        }
    }
    exercise.warn_of(
        "these submissions are left out, for their language",
        &foreign,
    );
    exercise.warn_of(
        "of submissions.yaml, only the verdicts of a folder or a program are kept, and not all that it says of",
        &dropped,
    );
    exercise.add_table("[submissions]", rules);
    Ok(())
}

/// The programs of `submissions/`, and those at the package's `root` that state one result.
fn programs_by_folder(root: &Path) -> Result<BTreeMap<String, Vec<PathBuf>>> {
    let mut folders: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for folder in entries_in(&root.join("submissions"))? {
        if folder.is_dir() {
            folders.insert(files::name_of(&folder), files::entries(&folder)?);
        }
    }
    for program in files::entries(root)? {
        if is_contest_source(&program)
            && let Some(folder) = stated_folder(&program)
        {
            folders.entry(folder.to_owned()).or_default().push(program);
        }
    }
    Ok(folders)
}

/// The folder for the result that a `program` states, if it states one.
fn stated_folder(program: &Path) -> Option<&'static str> {
    let text = source_text(program);
    let (_, rest) = MARKS.iter().find_map(|mark| text.split_once(mark))?;
    let result = rest.lines().next()?.trim_matches([' ', '\t', '*', '/']);
    let known = RESULTS
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(result));
    known.map(|&(_, folder)| folder)
}

/// The line of `[submissions]` for `path`. What the package has `stated` replaces the default `verdicts`.
fn rule(path: &str, mut verdicts: [Vec<String>; 2], stated: &Yaml) -> String {
    for (key, verdicts) in RULE_KEYS.into_iter().zip(&mut verdicts) {
        if let Some(own) = yaml::words(&stated[key]) {
            *verdicts = own;
        }
    }
    submission_rule(&toml_string(path), verdicts)
}

fn can_be_run(program: &Path) -> Result<bool> {
    let is_script = files::read_source(program).is_ok_and(|source| source.text.starts_with("#!"));
    Ok(is_script
        || files_of(program)?
            .iter()
            .any(|file| is_contest_source(file)))
}
