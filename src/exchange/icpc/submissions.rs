//! A package's example programs, and what each folder of them must get.

use std::path::Path;

use super::Version;
use super::yaml::{self, Yaml};
use crate::exchange::exercise::Exercise;
use crate::exchange::material::program_files;
use crate::run::files_of;
use crate::spec::language::Language;
use crate::support::bundle::Bundle;
use crate::support::error::Result;
use crate::support::files;
use crate::support::text::{quote, toml_string};

/// The verdicts that every test may get, and those of which some test must get one. Empty is any.
fn default_rule(folder: &str, version: Version) -> [&'static str; 2] {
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

/// A line of `[submissions]`. What the package `stated` replaces the `default`.
fn rule(path: &str, default: [&str; 2], stated: &Yaml) -> String {
    let mut keys = Vec::new();
    for (key, default) in ["permitted", "required"].into_iter().zip(default) {
        let default = || default.split_whitespace().map(str::to_owned).collect();
        let verdicts: Vec<String> = yaml::words(&stated[key])
            .unwrap_or_else(default)
            .iter()
            .map(|word| toml_string(word))
            .collect();
        if !verdicts.is_empty() {
            keys.push(format!("{key} = [{}]", verdicts.join(", ")));
        }
    }
    format!("{} = {{ {} }}", toml_string(path), keys.join(", "))
}

pub(super) fn is_in_known_language(program: &Path) -> Result<bool> {
    Ok(files_of(program)?
        .iter()
        .any(|file| Language::of(file).is_some()))
}

/// The program at `path` as a folder's content. Of several Python files, a judge starts `main.py`.
pub(super) fn as_folder(path: &Path) -> Result<Bundle> {
    let sources = program_files(path)?;
    let needs_main = sources.len() > 1 && Language::of(path) == Some(Language::Python);
    let mut files = Bundle::default();
    for (name, original) in &sources {
        let is_main = needs_main && original == path;
        files.add_copy(if is_main { Path::new("main.py") } else { name }, original)?;
    }
    Ok(files)
}

pub(super) fn import(package: &Path, version: Version, exercise: &mut Exercise) -> Result<()> {
    let root = package.join("submissions");
    if !root.is_dir() {
        return Ok(());
    }
    let stated = yaml::read(&root.join("submissions.yaml"))?;
    let mut rules = Vec::new();
    let mut names = Vec::new();
    let mut foreign = Vec::new();
    for folder in files::entries(&root)?.iter().filter(|entry| entry.is_dir()) {
        let group = files::name_of(folder);
        rules.push(rule(
            &group,
            default_rule(&group, version),
            &stated[&*group],
        ));
        for program in files::entries(folder)? {
            let name = format!("{group}/{}", files::name_of(&program));
            let is_script =
                files::read_source(&program).is_ok_and(|source| source.text.starts_with("#!"));
            if !is_script && !is_in_known_language(&program)? {
                foreign.push(quote(&name));
                continue;
            }
            // In a package `.C` is C++, and from a student it is C.
            let own_name = name
                .strip_suffix(".C")
                .map_or(name.clone(), |stem| format!("{stem}.cpp"));
            exercise
                .files
                .add_copy(format!("submissions/{own_name}"), &program)?;
            if has_verdicts(&stated[&*name]) {
                rules.push(rule(&own_name, ["", ""], &stated[&*name]));
            }
            names.extend([own_name, name]);
        }
        names.push(group);
    }
    if let Some(name) = names.iter().find(|name| name.starts_with("accepted/")) {
        exercise.offer_solution(&format!("submissions/{name}"));
    }
    let mut dropped = Vec::new();
    for (key, value) in stated.as_hash().into_iter().flatten() {
        let key = yaml::text(key).unwrap_or_default();
        let is_by_group = value
            .as_hash()
            .is_some_and(|keys| keys.values().any(has_verdicts));
        if is_by_group || (has_verdicts(value) && !names.contains(&key)) {
            dropped.push(quote(key));
        }
    }
    exercise.warn_of(
        "these submissions are left out, for their language",
        &foreign,
    );
    exercise.warn_of(
        "rules of submissions.yaml with a pattern or a test group are dropped",
        &dropped,
    );
    exercise.add_table("[submissions]", rules);
    Ok(())
}

fn has_verdicts(stated: &Yaml) -> bool {
    ["permitted", "required"]
        .iter()
        .any(|&key| !stated[key].is_badvalue())
}
