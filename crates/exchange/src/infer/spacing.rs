//! The white space of a draft: exact if the samples are tidy, and else as loose as they need.

use std::collections::BTreeSet;

use super::column::{alternatives, literal};
use super::layout::Reading;
use super::sample::{Line, Samples};

const MAX_GAPS: usize = 3;

/// Each is a pattern, or the name of one of the `rules`.
pub(super) struct Spacing {
    pub indent: Option<String>,
    pub gap: String,
    pub line_end: String,
    /// What may follow the last line.
    pub tail: Option<String>,
    pub rules: Vec<(&'static str, String)>,
}

impl Spacing {
    /// `worded` are the lines that are not free text.
    pub(super) fn new<'a>(
        samples: &Samples<'_>,
        reading: &Reading<'_>,
        worded: impl Iterator<Item = &'a Line<'a>>,
    ) -> Self {
        let mut rules = Vec::new();
        let mut named = |name: &'static str, pattern: String| {
            rules.push((name, pattern));
            name.to_owned()
        };
        let lines = || samples.files.iter().flatten();
        let mut gaps = BTreeSet::new();
        let mut indents = BTreeSet::new();
        for line in worded.filter(|line| !line.is_blank()) {
            gaps.extend(line.gaps());
            indents.insert(
                &line.whole[..line.whole.len() - line.whole.trim_start_matches([' ', '\t']).len()],
            );
        }
        let trails = lines()
            .map(|line| &line.whole[line.whole.trim_end_matches([' ', '\t']).len()..])
            .collect();

        let gap = match gaps.len() {
            0 | 1 => literal(gaps.first().unwrap_or(&" ")),
            2..=MAX_GAPS => named("gap", alternatives(gaps)),
            _ => named("gap", run_of(&gaps, 1).unwrap_or_default()),
        };
        let mut end = Vec::from_iter(run_of(&trails, 0));
        if samples.texts.iter().any(|text| text.contains("\r\n")) {
            end.push(r#""\r"?"#.to_owned());
        }
        let is_cut = samples
            .texts
            .iter()
            .any(|text| !text.is_empty() && !text.ends_with('\n'));
        end.push(if is_cut { r#"("\n" | EOI)"# } else { r#""\n""# }.to_owned());
        let line_end = if end.len() == 1 && !is_cut {
            end.concat()
        } else {
            named("eol", end.join(" ~ "))
        };
        let blank_lines = reading
            .rests
            .iter()
            .map(|rest| rest.len())
            .max()
            .unwrap_or(0);
        Self {
            indent: run_of(&indents, 0).map(|pattern| named("indent", pattern)),
            tail: (blank_lines > 0).then(|| format!("{line_end}{{,{blank_lines}}}")),
            gap,
            line_end,
            rules,
        }
    }
}

/// At least so many of the characters of the `texts`, up to the longest's length.
fn run_of(texts: &BTreeSet<&str>, least: usize) -> Option<String> {
    let most = texts
        .iter()
        .map(|text| text.len())
        .max()
        .filter(|&most| most > 0)?;
    let characters: BTreeSet<&str> = texts
        .iter()
        .flat_map(|text| text.split_inclusive(|_| true))
        .collect();
    let class = if characters.len() == 1 {
        alternatives(characters)
    } else {
        format!("({})", alternatives(characters))
    };
    Some(match (least, most) {
        (0, 1) => format!("{class}?"),
        (0, _) => format!("{class}{{,{most}}}"),
        _ => format!("{class}{{{least},{most}}}"),
    })
}
