//! Recognising a platform's export by its header. The profiles are in `platforms.toml`.

use std::sync::{LazyLock, OnceLock};

use regex::{Captures, Regex};
use serde::Deserialize;

use super::row::Row;

static PLATFORMS: LazyLock<Vec<Platform>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct Profiles {
        platform: Vec<Platform>,
    }
    let profiles = toml::from_str::<Profiles>(include_str!("platforms.toml"));
    profiles.expect("the profiles are valid").platform
});

/// What one platform's exports look like. The file of profiles explains each field.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Platform {
    pub name: String,
    header: Rule,
    pub(super) item: Rule,
    pub(super) totals: Rule,
    pub(super) doubtful: Rule,
    pub(super) details: Rule,
    pub(super) test_student: Rule,
    pub(super) has_preamble: bool,
    pub(super) has_backslash_quotes: bool,
}

/// A regular expression that is compiled when it is first used. An empty one matches nothing.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub(super) struct Rule {
    pattern: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl Rule {
    /// The groups of a match with all of `text`.
    pub(super) fn captures<'t>(&self, text: &'t str) -> Option<Captures<'t>> {
        self.regex("^(?:", ")$")?.captures(text)
    }

    pub(super) fn matches(&self, text: &str) -> bool {
        let regex = self.regex("^(?:", ")$");
        regex.is_some_and(|regex| regex.is_match(text))
    }

    fn regex(&self, before: &str, after: &str) -> Option<&Regex> {
        let compile = || {
            let regex = Regex::new(&format!("(?i){before}{}{after}", self.pattern));
            regex.expect("the profiles are valid")
        };
        (!self.pattern.is_empty()).then(|| self.compiled.get_or_init(compile))
    }
}

impl Platform {
    /// The platform whose export begins with `rows`, of which the first is the header.
    pub(super) fn recognise(rows: &[Row]) -> Option<&'static Self> {
        const ROWS_SHOWN: usize = 3;
        let line = |texts: &mut dyn Iterator<Item = (usize, &str)>| {
            let cells = texts.map(|(_, text)| Vec::from_iter(text.split_whitespace()).join(" "));
            cells.collect::<Vec<_>>().join("\t")
        };
        let next_rows = || rows.iter().skip(1).take(ROWS_SHOWN);
        let mut top = line(&mut rows.first()?.filled());
        top += "\n";
        top += &line(&mut next_rows().filter_map(|row| row.filled().next()));
        top += "\n";
        top += &line(&mut next_rows().take(1).flat_map(Row::filled));
        let fits = |platform: &&Self| {
            let header = platform.header.regex("", "");
            header.is_some_and(|header| header.is_match(&top))
        };
        PLATFORMS.iter().find(fits)
    }
}

#[cfg(test)]
mod tests {
    use super::PLATFORMS;

    #[test]
    fn every_rule_compiles_and_only_the_header_is_required() {
        for platform in PLATFORMS.iter() {
            assert!(platform.header.regex("", "").is_some(), "{}", platform.name);
            let titles = [&platform.item, &platform.totals, &platform.doubtful];
            for rule in titles
                .into_iter()
                .chain([&platform.details, &platform.test_student])
            {
                assert!(!rule.matches(""), "{}", rule.pattern);
            }
        }
    }
}
