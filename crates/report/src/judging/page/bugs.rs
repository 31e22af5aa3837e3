//! What the programs of a class have in common: their bugs, and their ways of wording an answer.

use std::collections::BTreeSet;

use judge::{Bug, ClassResults, Student, Wording};
use serde_json::{Value, json};
use support::lang::Lang;
use support::text::escape;

use super::decisions;
use super::figures::figure;
use super::phrases::PagePhrases;
use super::students::People;
use crate::judging::block::excerpt;
use crate::judging::counterexample;

/// The class's bugs, with the commonest first.
pub(super) fn bugs(lang: Lang, class: &ClassResults, people: &People<'_>) -> Vec<Value> {
    class
        .bugs()
        .iter()
        .map(|bug| card(lang, bug, people))
        .collect()
}

fn card(lang: Lang, bug: &Bug<'_>, people: &People<'_>) -> Value {
    let (mut panels, mut errors, mut facts) = (Vec::new(), None, Vec::new());
    if let Some(found) = bug.counterexample() {
        let sides = counterexample::sides(lang, found).into_iter();
        panels.extend(sides.map(|side| panel(lang, &side.heading, &side.text, side.line)));
        if !found.stderr.is_empty() {
            errors = Some(panel(lang, &lang.standard_error(), &found.stderr, 1));
        }
        let (fewest, most) = (bug.failed.start(), bug.failed.end());
        facts.push(lang.tests_failed(match fewest < most {
            true => lang.from_to(fewest, lang.tests(most)),
            false => lang.tests(most),
        }));
    } else if bug.example.has_program() && !bug.example.is_missing() {
        let said = bug.example.message(lang).unwrap_or_default();
        let heading = match bug.example.breaches() {
            [] => lang.compiler_says(),
            _ => lang.reason(),
        };
        errors = Some(panel(lang, &heading, said.as_bytes(), 1));
    }
    let scores = bug
        .members
        .iter()
        .filter_map(|student| people.result_of(student).score());
    let scores = BTreeSet::from_iter(scores.map(|score| score.points));
    if let Some((lowest, highest)) = scores.first().zip(scores.last()) {
        facts.push(lang.their_scores(match lowest < highest {
            true => lang.from_to(figure(lang, lowest), figure(lang, highest)),
            false => figure(lang, lowest),
        }));
    }
    json!({
        "id": bug.id,
        "size": lang.students(bug.members.len()),
        "verdict": bug.verdict().describe(lang),
        "cause": escape(bug.describe(lang)),
        "facts": facts,
        "panels": panels,
        "errors": errors,
        "people": people.links(bug.members.iter().copied()),
        "form": decisions::form(bug.id.as_str(), []),
    })
}

/// An input or an output under its `heading`, cut so that this `line` shows.
pub(super) fn panel(lang: Lang, heading: &str, text: &[u8], line: usize) -> Value {
    json!({"heading": heading, "text": excerpt(lang, text, line).join("\n")})
}

/// The wordings that `lenient` accepted.
pub(super) fn wordings(class: &ClassResults, people: &People<'_>) -> Vec<Value> {
    let row = |(wording, students): (&Wording, Vec<&Student>)| {
        json!({
            "expected": escape(&wording.expected),
            "said": escape(&wording.said),
            "people": people.links(students),
        })
    };
    class.wordings().into_iter().map(row).collect()
}
