//! The report on one program, for the teacher's terminal and for the student's feedback page.

use judge::{Counterexample, Examination, Outcome, Scheme, StudentResult, TestName, TestResult};
use run::LoadedSpec;
use run::wording;
use support::kept::Kept;
use support::lang::Lang;
use support::text::{aligned, escape};

use super::block::{block, block_near};
use super::repeat::JudgeCommand;
use super::words;

pub fn summary(
    lang: Lang,
    result: &StudentResult,
    scheme: Option<&Scheme>,
    command: &JudgeCommand<'_>,
) -> String {
    let program = words::path(&result.student.program);
    let examination = match &result.examination {
        Ok(examination) => examination,
        Err(why) => {
            return format!(
                "{program}: {}: {}\n",
                lang.not_judged(),
                words::not_judged(why)
            );
        }
    };
    let mut text = format!("{program}: {}", headline(lang, examination, scheme));
    text += &build_failure(lang, examination);
    let Some(found) = examination.counterexample() else {
        return text;
    };
    let origin = escape(words::test_name(lang, &found.origin));
    text += &counterexample(
        lang,
        &lang.starting_from(heading(lang, found), origin),
        found,
    );
    let repeating = command.repeating(&result.student, &found.input.bytes());
    text += &format!("\n{}:\n  {repeating}\n", lang.how_to_repeat());
    // Shrinking may have gone from one fault to another, so the teacher is shown where it began.
    if let TestName::Generated(number) = found.origin {
        text += &format!(
            "{}:\n  {}\n",
            lang.how_to_see_test(),
            command.showing(number)
        );
    }
    text
}

/// The page that the student gets.
pub fn feedback_page(
    lang: Lang,
    result: &StudentResult,
    spec: &LoadedSpec,
    scheme: Option<&Scheme>,
) -> String {
    let title = escape(spec.title().unwrap_or(spec.name()));
    let student = &result.student;
    // A download's own label has the name in it already.
    let who = if student.name.is_empty() || !student.id.contains(&student.name) {
        format!("{} {}", student.id, student.name)
    } else {
        student.name.clone()
    };
    format!(
        "{title}\n{}: {}",
        escape(who.trim_end()),
        feedback(lang, result, scheme)
    )
}

/// Of the hidden tests it shows one input, and otherwise only counts.
pub fn feedback(lang: Lang, result: &StudentResult, scheme: Option<&Scheme>) -> String {
    let Ok(examination) = &result.examination else {
        return format!("{}\n{}\n", lang.not_judged(), lang.no_score_yet());
    };
    let mut text = headline(lang, examination, scheme);
    text += &build_failure(lang, examination);
    let Some(found) = examination.counterexample() else {
        return text;
    };
    text += &counterexample(lang, &heading(lang, found), found);
    if let Some(scheme) = scheme {
        text += &format!(
            "\n{}:\n{}",
            lang.every_group(),
            every_group(lang, scheme, examination)
        );
    }
    text + &format!(
        "\n{}:\n{}",
        lang.every_result(),
        every_result(lang, examination)
    )
}

fn headline(lang: Lang, examination: &Examination, scheme: Option<&Scheme>) -> String {
    let verdict = words::verdict(lang, examination.verdict());
    let mut text = lang.tests_passed(
        verdict,
        examination.passed(),
        lang.tests(examination.tests()),
    );
    if let Some(score) = scheme.map(|scheme| scheme.score(examination)) {
        text += ", ";
        text += &lang.points(lang.decimal(score.points), lang.decimal(score.maximum));
    }
    if let Some(choice) = &examination.choice {
        text += &format!("\n{}", words::choice(lang, choice));
    }
    text + "\n"
}

/// Empty if it was built.
fn build_failure(lang: Lang, examination: &Examination) -> String {
    let Outcome::NotBuilt(failure) = &examination.outcome else {
        return String::new();
    };
    let said = wording::build_failure(lang, failure);
    let heading = if examination.has_program() {
        lang.compiler_says()
    } else {
        lang.reason()
    };
    format!("\n{}", block(lang, &heading, &said))
}

fn heading(lang: Lang, found: &Counterexample) -> String {
    if found.is_cut_short {
        return lang.in_time_allowed(lang.smallest_input());
    }
    lang.smallest_input()
}

fn counterexample(lang: Lang, heading: &str, found: &Counterexample) -> String {
    let mut text = format!("\n{heading}:\n");
    for side in sides(lang, found) {
        text += &block_near(lang, &side.heading, &side.text, side.line);
    }
    if !found.stderr.is_empty() {
        text += &block(lang, &lang.standard_error(), &found.stderr);
    }
    text += &format!("  {}\n", words::failure(lang, found));
    if found.is_erratic {
        text += &format!("\n{}\n", lang.erratic());
    }
    text
}

/// One of the texts of a counterexample.
pub(super) struct Side {
    pub heading: String,
    pub text: Vec<u8>,
    /// The one to look at.
    pub line: usize,
}

/// The input, and then the dialogue or the two outputs.
pub(super) fn sides(lang: Lang, found: &Counterexample) -> Vec<Side> {
    let side = |heading, text: &Kept, line| Side {
        heading,
        text: text.bytes().into_owned(),
        line,
    };
    let input = side(lang.input(), &found.input, 1);
    if found.is_dialogue {
        return vec![input, side(lang.dialogue(), &found.actual, 1)];
    }
    let line = found.difference.line();
    vec![
        input,
        side(lang.expected(), &found.expected, line),
        side(lang.actual(), &found.actual, line),
    ]
}

fn every_group(lang: Lang, scheme: &Scheme, examination: &Examination) -> String {
    let mut rows = Vec::new();
    for (name, is_won) in scheme.score(examination).groups {
        let result = if is_won {
            lang.group_passed()
        } else {
            lang.group_failed()
        };
        rows.push(vec![format!("  {}", name.describe(lang)), result]);
    }
    aligned(&rows)
}

fn every_result(lang: Lang, examination: &Examination) -> String {
    let mut counts: Vec<(TestResult, usize)> = Vec::new();
    for &result in &examination.results {
        match counts.iter_mut().find(|(kind, _)| *kind == result) {
            Some((_, count)) => *count += 1,
            None => counts.push((result, 1)),
        }
    }
    let line = |&(result, count): &(TestResult, usize)| {
        format!(
            "  {}: {}\n",
            words::test_result(lang, result),
            lang.tests(count)
        )
    };
    counts.iter().map(line).collect()
}
