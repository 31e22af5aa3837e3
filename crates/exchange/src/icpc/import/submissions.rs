//! A package's example programs, and what each folder of them must get.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use engine::spec::language::Language;
use run::files_of;
use support::error::Result;
use support::files;
use support::text::{quote, toml_string};

use super::Package;
use crate::icpc::submissions::default_rule;
use crate::icpc::yaml::{self, Yaml};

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

fn can_be_run(program: &Path) -> Result<bool> {
    let is_script = files::read_source(program).is_ok_and(|source| source.text.starts_with("#!"));
    Ok(is_script
        || files_of(program)?
            .iter()
            .any(|file| Language::of(file).is_some()))
}

impl Package<'_> {
    pub(super) fn add_submissions(&mut self) -> Result<()> {
        let root = self.root.join("submissions");
        let mut folders: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
        let entries = if root.is_dir() {
            files::entries(&root)?
        } else {
            Vec::new()
        };
        for folder in entries.iter().filter(|entry| entry.is_dir()) {
            folders.insert(files::name_of(folder), files::entries(folder)?);
        }
        for (folder, program) in self.flat_submissions()? {
            folders.entry(folder.to_owned()).or_default().push(program);
        }
        let stated = yaml::read(&root.join("submissions.yaml"))?;
        let exercise = &mut self.exercise;
        exercise.ledger.take(&root.join("submissions.yaml"));
        let mut rules = Vec::new();
        let mut names = Vec::new();
        let mut foreign = Vec::new();
        for (group, programs) in folders {
            rules.push(rule(
                &group,
                default_rule(&group, self.version),
                &stated[&*group],
            ));
            for program in programs {
                let name = format!("{group}/{}", files::name_of(&program));
                if !can_be_run(&program)? {
                    exercise.ledger.take(&program);
                    foreign.push(quote(&name));
                    continue;
                }
                // In a package `.C` is C++, and from a student it is C.
                let mut own_name = name
                    .strip_suffix(".C")
                    .map_or(name.clone(), |stem| format!("{stem}.cpp"));
                while exercise.files.has(format!("submissions/{own_name}")) {
                    own_name.insert_str(group.len() + 1, "other_");
                }
                exercise.copy(&format!("submissions/{own_name}"), &program)?;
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
            if !names.contains(&key)
                || !yaml::other_keys(value, &["permitted", "required"]).is_empty()
            {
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
}

fn has_verdicts(stated: &Yaml) -> bool {
    ["permitted", "required"]
        .iter()
        .any(|&key| !stated[key].is_badvalue())
}
