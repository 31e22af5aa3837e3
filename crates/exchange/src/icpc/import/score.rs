//! A scoring problem's groups. Any scoring that `[score]` cannot say is refused.

use std::path::{Path, PathBuf};

use run::source_text;
use support::error::{Error, Result};
use support::files;
use support::number::Number;

use super::{Package, inputs};
use crate::exercise::refusal;
use crate::icpc::{Version, yaml};
use crate::score::Group;

const DEFAULT_MAX_SCORE: Number = Number::int(100);
/// A checker that gives part of a test's score writes one of these files.
const SCORE_FILES: [&str; 2] = ["score.txt", "score_multiplier.txt"];

impl Package<'_> {
    pub(super) fn add_score(&mut self) -> Result<()> {
        if !self.is("scoring") {
            return Ok(());
        }
        let [sample, secret] = ["sample", "secret"].map(|name| self.root.join("data").join(name));
        let checker = self
            .checker()?
            .map(|path| source_text(&path))
            .unwrap_or_default();
        if self.is("score") || SCORE_FILES.iter().any(|name| checker.contains(name)) {
            return Err(self.unsayable(&secret, "has a checker that gives part of a test's score"));
        }
        let mut groups = Vec::new();
        if self.version == Version::Current {
            self.add_current(&secret, DEFAULT_MAX_SCORE.into(), "sum", &mut groups)?;
        } else {
            let is_scored =
                yaml::number(&yaml::read(&sample.join("testdata.yaml"))?["accept_score"])
                    > Some(Number::ZERO);
            if is_scored && !self.has_flag(&self.root.join("data"), "ignore_sample")? {
                groups = self.legacy(&sample, &[])?;
            }
            groups.extend(self.legacy(&secret, &[])?);
        }
        self.exercise.score_by_sum(&groups)
    }

    fn unsayable(&self, folder: &Path, how: &str) -> Error {
        refusal(format!(
            "data/{} {how}, which `[score]` cannot say",
            self.case_name(folder)
        ))
        .note("to import the tests with no score, remove `type: scoring` from problem.yaml")
    }

    fn has_flag(&self, folder: &Path, flag: &str) -> Result<bool> {
        let flags = self.setting(folder, "grader_flags")?.unwrap_or_default();
        Ok(flags.iter().any(|own| own == flag))
    }

    fn number_of(&self, folder: &Path, key: &str, default: Number) -> Result<Number> {
        let Some(words) = self.setting(folder, key)? else {
            return Ok(default);
        };
        let number = Number::parse(&words.concat()).filter(|number| !number.is_negative());
        number.ok_or_else(|| self.unsayable(folder, &format!("has that `{key}`")))
    }

    /// The groups of `folder` under the legacy default grader. None is run unless its `needs` pass.
    fn legacy(&self, folder: &Path, needs: &[String]) -> Result<Vec<Group>> {
        let is = |key: &str, word: &str| {
            Ok::<_, Error>(
                self.setting(folder, key)?
                    .is_some_and(|words| words == [word]),
            )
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
        let mut groups: Vec<Group> = Vec::new();
        let mut earlier = needs.to_vec();
        for (position, part) in parts.iter().enumerate() {
            let mut own = vec![Group {
                needs: earlier.clone(),
                ..Group::of(&self.case_name(part), accept_score.clone())
            }];
            if part.is_dir() {
                own = self.legacy(part, &earlier)?;
            }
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
            return Ok(vec![Group {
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

    /// The least score of so many `parts` is one group's only if each part passes or fails as a whole.
    fn least(&self, folder: &Path, groups: &[Group], parts: usize) -> Result<Group> {
        match groups.iter().map(|group| &group.weight).min() {
            Some(least) if groups.len() == parts => {
                Ok(Group::of(&self.case_name(folder), least.clone()))
            }
            _ => Err(self.unsayable(folder, "is worth the least of several sums")),
        }
    }

    /// Adds the groups of `folder` under 2025-09. The arguments are the defaults of its two keys.
    fn add_current(
        &self,
        folder: &Path,
        max_score: Option<Number>,
        aggregation: &str,
        groups: &mut Vec<Group>,
    ) -> Result<()> {
        let own = yaml::read(&folder.join("test_group.yaml"))?;
        let max_score = match &own["max_score"] {
            stated if stated.is_badvalue() => max_score,
            stated => yaml::number(stated).filter(|number| !number.is_negative()),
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
                let tests = inputs(folder)?;
                let weight = share(&max_score()?, tests.len());
                groups.extend(
                    tests
                        .iter()
                        .map(|test| Group::of(&self.case_name(test), weight.clone())),
                );
            }
            "pass-fail" | "min" => groups.push(Group::of(&self.case_name(folder), max_score()?)),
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
    let entries = if folder.is_dir() {
        files::entries(folder)?
    } else {
        Vec::new()
    };
    for entry in entries {
        if files::has_extension(&entry, "in") || !inputs(&entry)?.is_empty() {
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
