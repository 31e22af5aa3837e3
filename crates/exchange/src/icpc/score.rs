//! A scoring problem's groups. Any scoring that `[score]` cannot say is refused.

use std::path::{Path, PathBuf};

use support::error::{Error, Result};
use support::files;
use support::number::Number;

use super::yaml::{self, setting};
use super::{PackageVersion, case_name};
use crate::exercise::ImportedGroup;
use crate::{entries_in, files_in, non_negative, refusal};

const DEFAULT_MAX_SCORE: Number = Number::int(100);

/// The scoring of the package at `root`.
pub(super) struct PackageScoring<'a> {
    pub root: &'a Path,
}

impl PackageScoring<'_> {
    /// The groups whose weights are the package's points.
    pub(super) fn groups(&self, version: PackageVersion) -> Result<Vec<ImportedGroup>> {
        let [sample, secret] = ["sample", "secret"].map(|name| self.root.join("data").join(name));
        let mut groups = Vec::new();
        if version == PackageVersion::Current {
            self.add_current(&secret, DEFAULT_MAX_SCORE.into(), "sum", &mut groups)?;
        } else {
            let keys = yaml::read(&sample.join("testdata.yaml"))?;
            let is_scored = yaml::number(&keys["accept_score"]) > Some(Number::ZERO);
            if is_scored && !self.has_flag(&self.root.join("data"), "ignore_sample")? {
                groups = self.legacy(&sample, &[])?;
            }
            groups.extend(self.legacy(&secret, &[])?);
        }
        Ok(groups)
    }

    pub(super) fn unsayable(&self, folder: &Path, how: &str) -> Error {
        refusal(format!(
            "data/{} {how}, which `[score]` cannot say",
            case_name(self.root, folder)
        ))
        .note("to import the tests with no score, remove `type: scoring` from problem.yaml")
    }

    /// The group of the test or the folder at `path`.
    fn group(&self, path: &Path, weight: &Number) -> ImportedGroup {
        ImportedGroup::of(&case_name(self.root, path), weight.clone())
    }

    fn has_flag(&self, folder: &Path, flag: &str) -> Result<bool> {
        let flags = setting(self.root, folder, "grader_flags")?.unwrap_or_default();
        Ok(flags.iter().any(|own| own == flag))
    }

    fn number_of(&self, folder: &Path, key: &str, default: Number) -> Result<Number> {
        let Some(words) = setting(self.root, folder, key)? else {
            return Ok(default);
        };
        non_negative(&words.concat())
            .ok_or_else(|| self.unsayable(folder, &format!("has that `{key}`")))
    }

    /// The groups of `folder` under the legacy default grader. None is run unless its `needs` pass.
    fn legacy(&self, folder: &Path, needs: &[String]) -> Result<Vec<ImportedGroup>> {
        let is = |key: &str, word: &str| {
            Ok::<_, Error>(setting(self.root, folder, key)?.is_some_and(|words| words == [word]))
        };
        if is("grading", "custom")? {
            return Err(self.unsayable(folder, "has a grader of its own"));
        }
        if self.number_of(folder, "reject_score", Number::ZERO)? != Number::ZERO {
            return Err(self.unsayable(folder, "gives points for a test that fails"));
        }
        let accept_score = self.number_of(folder, "accept_score", Number::ONE)?;
        let stops = !is("on_reject", "continue")?;
        let parts = parts_of(folder)?;
        let mut groups: Vec<ImportedGroup> = Vec::new();
        let mut earlier = needs.to_vec();
        for (position, part) in parts.iter().enumerate() {
            let own = if part.is_dir() {
                self.legacy(part, &earlier)?
            } else {
                vec![ImportedGroup {
                    needs: earlier.clone(),
                    ..self.group(part, &accept_score)
                }]
            };
            if stops
                && position + 1 < parts.len()
                && !(part.is_dir() && self.has_flag(part, "always_accept")?)
            {
                if part.is_dir() && self.has_flag(part, "accept_if_any_accepted")? {
                    return Err(
                        self.unsayable(folder, "stops only at a group in which every test fails")
                    );
                }
                earlier = own.iter().map(|group| group.name.clone()).collect();
            }
            groups.extend(own);
        }
        if self.has_flag(folder, "max")? && parts.len() > 1 {
            return Err(self.unsayable(folder, "is worth the most of its parts"));
        }
        if self.has_flag(folder, "min")? {
            let least = self.least(folder, &groups, parts.len())?;
            return Ok(vec![ImportedGroup {
                needs: needs.to_vec(),
                ..least
            }]);
        }
        if self.has_flag(folder, "avg")? {
            for group in &mut groups {
                group.weight = share(&group.weight, parts.len());
            }
        }
        Ok(groups)
    }

    /// The group that is worth the least of so many `parts`, each of which must pass or fail as a whole.
    fn least(
        &self,
        folder: &Path,
        groups: &[ImportedGroup],
        parts: usize,
    ) -> Result<ImportedGroup> {
        match groups.iter().map(|group| &group.weight).min() {
            Some(least) if groups.len() == parts => Ok(self.group(folder, least)),
            _ => Err(self.unsayable(folder, "is worth the least of several sums")),
        }
    }

    /// Adds the groups of `folder` under 2025-09. The arguments are the defaults of its two keys.
    fn add_current(
        &self,
        folder: &Path,
        max_score: Option<Number>,
        aggregation: &str,
        groups: &mut Vec<ImportedGroup>,
    ) -> Result<()> {
        let own = yaml::read(&folder.join("test_group.yaml"))?;
        let max_score = match &own["max_score"] {
            stated if stated.is_badvalue() => max_score,
            stated => yaml::text(stated).as_deref().and_then(non_negative),
        };
        let max_score = || {
            max_score
                .clone()
                .ok_or_else(|| self.unsayable(folder, "has no number as its `max_score`"))
        };
        let parts = parts_of(folder)?;
        let has_groups = parts
            .iter()
            .any(|part| part.join("test_group.yaml").is_file());
        let aggregation = own["score_aggregation"].as_str().unwrap_or(aggregation);
        let first = groups.len();
        match aggregation {
            "sum" | "min" if has_groups => {
                for part in &parts {
                    self.add_current(part, None, "pass-fail", groups)?;
                }
                if aggregation == "min" {
                    let inner = groups.split_off(first);
                    groups.push(self.least(folder, &inner, parts.len())?);
                }
            }
            "sum" => {
                let tests = files_in(folder, "in")?;
                let weight = share(&max_score()?, tests.len());
                groups.extend(tests.iter().map(|test| self.group(test, &weight)));
            }
            "pass-fail" | "min" => groups.push(self.group(folder, &max_score()?)),
            _ => return Err(self.unsayable(folder, "has that `score_aggregation`")),
        }
        let (earlier, added) = groups.split_at_mut(first);
        for required in yaml::words(&own["require_pass"]).unwrap_or_default() {
            let names = earlier.iter().map(|group| &group.name);
            let names: Vec<String> = names
                .filter(|name| Path::new(name).starts_with(&required))
                .cloned()
                .collect();
            for group in added.iter_mut() {
                // The samples are no group, so they join this one.
                group
                    .cases
                    .extend(names.is_empty().then(|| required.clone()));
                group.needs.extend_from_slice(&names);
            }
        }
        Ok(())
    }
}

/// The tests of `folder` and its folders that have any, in the order in which they are run.
fn parts_of(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut parts = Vec::new();
    for entry in entries_in(folder)? {
        if files::has_extension(&entry, "in") || !files_in(&entry, "in")?.is_empty() {
            parts.push(entry);
        }
    }
    Ok(parts)
}

fn share(whole: &Number, parts: usize) -> Number {
    whole
        .divide(&Number::int(parts as i64))
        .unwrap_or(Number::ZERO)
}
