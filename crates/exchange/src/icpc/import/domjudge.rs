//! What DOMjudge adds to a package: its ini file, and the older layout that has the tests and the
//! jury's programs beside that file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use engine::spec::language::Language;
use run::source_text;
use support::error::Result;
use support::files;
use support::text::quote;

use super::{INI, Package};
use crate::exercise::refusal;

/// The keys that are carried over, or that only name the problem in a contest.
const KEYS: [&str; 8] = [
    "name",
    "timelimit",
    "special_compare",
    "special_compare_args",
    "special_run",
    "probid",
    "externalid",
    "short-name",
];
/// A jury's program says after one of these what it must get.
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

/// The settings that are not empty, of a file that may be missing.
pub(super) fn read_ini(root: &Path) -> Result<BTreeMap<String, String>> {
    let path = root.join(INI);
    let text = if path.is_file() {
        files::read_source(&path)?.text
    } else {
        String::new()
    };
    let mut settings = BTreeMap::new();
    for line in text
        .lines()
        .filter(|line| !line.trim_start().starts_with([';', '#']))
    {
        let Some((key, value)) = line.split_once('=') else {
            continue;
        };
        let value = value.trim();
        let quoted = ['"', '\'']
            .into_iter()
            .find_map(|mark| Some(value.strip_prefix(mark)?.rsplit_once(mark)?.0));
        let value = quoted.unwrap_or_else(|| value.split(';').next().unwrap_or_default().trim());
        if !value.is_empty() {
            settings.insert(key.trim().to_owned(), value.to_owned());
        }
    }
    Ok(settings)
}

impl Package<'_> {
    pub(super) fn unknown_ini_keys(&self) -> impl Iterator<Item = String> {
        self.ini
            .keys()
            .filter(|key| !KEYS.contains(&key.as_str()))
            .cloned()
    }

    /// These keys name programs that DOMjudge keeps on the server.
    pub(super) fn require_own_programs(&self) -> Result<()> {
        for (key, usual) in [("special_compare", "compare"), ("special_run", "run")] {
            if let Some(name) = self.ini.get(key).filter(|name| *name != usual)
                && self.checker()?.is_none()
            {
                let message = format!(
                    "`{key}` names DOMjudge's program {}, which is not in the package",
                    quote(name)
                );
                return Err(refusal(message).note(
                    "put it in output_validators/, with `validation: custom` in problem.yaml; or remove the key, and write an `[output]` that does the same",
                ));
            }
        }
        Ok(())
    }

    /// The inputs at the package's root.
    pub(super) fn flat_inputs(&self) -> Result<Vec<PathBuf>> {
        let mut entries = files::entries(self.root)?;
        entries.retain(|entry| entry.is_file() && files::has_extension(entry, "in"));
        Ok(entries)
    }

    /// The programs at the package's root that state one result, each with the folder for that.
    pub(super) fn flat_submissions(&self) -> Result<Vec<(&'static str, PathBuf)>> {
        let folder_of = |program: &Path| {
            let text = source_text(program);
            let (_, rest) = MARKS.iter().find_map(|mark| text.split_once(mark))?;
            let result = rest.lines().next()?.trim_matches([' ', '\t', '*', '/']);
            let known = RESULTS
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(result));
            known.map(|&(_, folder)| folder)
        };
        let programs = files::entries(self.root)?
            .into_iter()
            .filter(|entry| Language::of(entry).is_some());
        Ok(programs
            .filter_map(|program| Some((folder_of(&program)?, program)))
            .collect())
    }
}
