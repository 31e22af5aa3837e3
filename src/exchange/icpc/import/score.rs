//! A scoring problem's groups, where `[score]` can say the same.

use std::path::Path;

use super::Package;
use crate::exchange::icpc::{Version, yaml};
use crate::support::error::Result;
use crate::support::files;
use crate::support::number::Number;

impl Package<'_> {
    pub(super) fn add_score(&mut self) -> Result<()> {
        if !self.is("scoring") {
            return Ok(());
        }
        let Some(groups) = self.groups()?.filter(|groups| !groups.is_empty()) else {
            self.exercise.warn("the package's scoring is not that of groups that pass or fail, and is dropped: each test is a point");
            return Ok(());
        };
        if self.checker()?.is_some() {
            self.exercise
                .warn("any partial score that the checker gives to a test is ignored");
        }
        let on_reject = self.setting(&self.root.join("data/secret"), "on_reject")?;
        if self.version == Version::Legacy && on_reject.unwrap_or_default() != ["continue"] {
            self.exercise.warn("the package stops at the first group that fails, and a spec scores the later ones too");
        }
        let points: Number = groups.iter().map(|(_, weight)| weight).sum();
        self.exercise.score_by(&points, &groups);
        Ok(())
    }

    /// Whether the score of `group` is the sum of its parts'.
    fn adds_up(&self, group: &Path) -> Result<bool> {
        if self.version == Version::Current {
            let own = yaml::read(&group.join("test_group.yaml"))?;
            return Ok(own["score_aggregation"]
                .as_str()
                .is_none_or(|kind| kind == "sum"));
        }
        let flags = self.setting(group, "grader_flags")?.unwrap_or_default();
        Ok(!flags
            .iter()
            .any(|flag| ["min", "max", "avg"].contains(&flag.as_str())))
    }

    /// `None` unless each folder of `secret/` earns its score just when all its tests pass.
    fn groups(&self) -> Result<Option<Vec<(String, Number)>>> {
        let secret = self.root.join("data/secret");
        if !secret.is_dir() || !self.adds_up(&secret)? {
            return Ok(None);
        }
        let mut groups = Vec::new();
        for entry in files::entries(&secret)? {
            if files::has_extension(&entry, "in") {
                return Ok(None);
            }
            if !entry.is_dir() {
                continue;
            }
            let own = yaml::read(&entry.join("test_group.yaml"))?;
            let score = match self.version {
                Version::Legacy
                    if self
                        .setting(&entry, "grader_flags")?
                        .unwrap_or_default()
                        .contains(&"min".to_owned()) =>
                {
                    let words = self.setting(&entry, "accept_score")?.unwrap_or_default();
                    words
                        .first()
                        .map_or(Some(Number::ONE), |word| Number::parse(word))
                }
                Version::Current
                    if own["require_pass"].is_badvalue()
                        && own["score_aggregation"].as_str() != Some("sum") =>
                {
                    yaml::number(&own["max_score"])
                }
                _ => None,
            };
            match score {
                Some(score) if score > Number::ZERO => {
                    groups.push((format!("secret/{}", files::name_of(&entry)), score))
                }
                Some(_) => {}
                None => return Ok(None),
            }
        }
        Ok(Some(groups))
    }
}
