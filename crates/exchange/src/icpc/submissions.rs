//! The folders of a package's example programs, and writing a spec's programs into them.

use std::path::{Path, PathBuf};

use engine::spec::SubmissionRule;
use engine::spec::language::Language;
use judge::{Expectation, Submission, Verdict};
use run::Solver;
use serde_json::json;
use support::bundle::Bundle;
use support::cleanup::folder_of;
use support::error::Result;
use support::files;
use support::text::quote;

use super::Version;
use crate::material::Material;
use crate::program::{Program, Start};

const VERDICTS: [&str; 4] = ["AC", "WA", "TLE", "RTE"];
const LEGACY_FOLDERS: [&str; 4] = [
    "accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
];
const LATER_FOLDERS: [&str; 2] = ["rejected", "brute_force"];

/// The verdicts that every test may get, and those of which some test must get one. Empty is any.
pub(super) fn default_rule(folder: &str, version: Version) -> [&'static str; 2] {
    match (folder, version) {
        ("accepted", _) => ["AC", ""],
        ("wrong_answer", _) => ["AC WA", "WA"],
        ("time_limit_exceeded", Version::Legacy) => ["AC WA TLE", "TLE"],
        ("time_limit_exceeded", Version::Current) => ["AC TLE", "TLE"],
        ("run_time_error", Version::Legacy) => ["", "RTE"],
        ("run_time_error", Version::Current) => ["AC RTE", "RTE"],
        ("rejected", _) => ["", "WA TLE RTE"],
        ("brute_force", _) => ["AC TLE RTE", "TLE RTE"],
        _ => ["", ""],
    }
}

pub(super) fn export(
    material: &mut Material<'_>,
    version: Version,
    files: &mut Bundle,
) -> Result<()> {
    let spec = material.spec;
    let home = spec.folder().unwrap_or(Path::new(""));
    let shown = |path: &Path| {
        quote(
            path.strip_prefix(home)
                .unwrap_or(path)
                .display()
                .to_string(),
        )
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
    let root = home.join("submissions");
    let mut homeless = Vec::new();
    if spec.folder().is_some() && root.is_dir() {
        let loose = files::entries(&root)?
            .into_iter()
            .filter(|entry| entry.is_file());
        homeless.extend(loose.map(|file| shown(&file)));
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
        let program = Program::at(path)?;
        if program
            .files
            .iter()
            .all(|file| Language::of(&file.name).is_none())
        {
            foreign.push(shown(path));
            continue;
        }
        let name = add_program(&folder, path, program, files)?;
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
            Version::Legacy => with_other_rules.push(shown(path)),
            // JSON's strings and lists are YAML's too.
            Version::Current => {
                let rule = json!({"permitted": permitted, "required": required});
                yaml += &format!("{}: {rule}\n", json!(format!("{folder}/{name}")));
            }
        }
    }
    if !yaml.is_empty() {
        files.add("submissions/submissions.yaml", yaml);
    }
    material.warn_of(
        "left out, since a package has no folder for their verdicts",
        &homeless,
    );
    material.warn_of(
        "left out, since they are not in C, C++, Python, Java or Rust",
        &foreign,
    );
    material.warn_of(
        "a legacy package holds these to their folder's rule, and not to `[submissions]`",
        &with_other_rules,
    );
    if !files.has("submissions/accepted") {
        material.warn("the package has no accepted submission, which the tools that verify one insist on: add yours to submissions/accepted/");
    }
    Ok(())
}

fn verdicts_of(words: &str) -> Vec<&'static str> {
    let is_named =
        |verdict: &&str| words.is_empty() || words.split(' ').any(|word| word == *verdict);
    VERDICTS.into_iter().filter(is_named).collect()
}

/// What all the `rules` permit, and what of that the narrowest of them requires.
fn joined(rules: &[SubmissionRule]) -> [Vec<&'static str>; 2] {
    let permits = |name: &&str| {
        rules
            .iter()
            .all(|rule| rule.permitted.iter().any(|own| own.name() == *name))
    };
    let narrowest = rules
        .iter()
        .map(|rule| &rule.required)
        .min_by_key(|required| required.len());
    let requires = |name: &&str| {
        narrowest
            .into_iter()
            .flatten()
            .any(|own| own.name() == *name)
    };
    [
        VERDICTS.into_iter().filter(permits).collect(),
        VERDICTS
            .into_iter()
            .filter(permits)
            .filter(requires)
            .collect(),
    ]
}

fn folder_for(program: &Path, expectation: &Expectation, version: Version) -> Option<String> {
    let own = files::name_of(folder_of(program));
    let is_standard = LEGACY_FOLDERS.contains(&&*own)
        || (version == Version::Current && LATER_FOLDERS.contains(&&*own));
    let folder = match expectation {
        Expectation::Verdicts([Verdict::Accepted]) => "accepted",
        _ if is_standard => &own,
        Expectation::Rules(_) if version == Version::Current => return Some(allowed_name(&own)),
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

/// Gives the name that the program has in its `folder`.
fn add_program(
    folder: &str,
    path: &Path,
    mut program: Program,
    files: &mut Bundle,
) -> Result<String> {
    let folder: PathBuf = ["submissions", folder].iter().collect();
    let is_lone_file =
        path.is_file() && program.files.len() == 1 && Language::of(path) != Some(Language::Java);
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
    if let Start::Source {
        language: Language::Python,
        main,
        ..
    } = &program.start
        && !main.ends_with("__main__.py")
    {
        program.rename_main("main.py");
    }
    for file in &program.files {
        files.add_copy(folder.join(&name).join(&file.name), &file.original)?;
    }
    Ok(name)
}
