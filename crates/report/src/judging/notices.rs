//! What a teacher should know of a class before reading its scores.

use judge::{ClassResults, Doubt, LeftOut, NotJudged, Reason, Sign, Student};
use support::diagnostic::Diagnostic;
use support::lang::Lang;
use support::text::{counted, escape, listed, quote};

use super::solution::with_text;
use super::words;

/// One line for each reason.
pub fn left_out(entries: &[LeftOut]) -> Vec<String> {
    let mut entries: Vec<&LeftOut> = entries.iter().collect();
    entries.sort_by_key(|left_out| left_out.reason);
    let line = |alike: &[&LeftOut]| {
        let reason = match alike[0].reason {
            Reason::NoProgram => "no program",
            Reason::PlatformText => "the platform's own text",
            Reason::EarlierAttempt => "an earlier attempt",
            Reason::EarlierOutput => "written by an earlier run",
            Reason::Escapes => "it has a path that leads out of its folder",
        };
        let paths: Vec<String> = alike
            .iter()
            .map(|left_out| words::path(&left_out.entry))
            .collect();
        format!("left out ({reason}): {}", paths.join(", "))
    };
    entries
        .chunk_by(|one, other| one.reason == other.reason)
        .map(line)
        .collect()
}

pub fn doubt(doubt: &Doubt<'_>) -> Diagnostic {
    let programs = counted(doubt.students.len(), "program");
    let message = match doubt.sign {
        Sign::Agreement => format!("{programs} agree on an answer that the solution does not give"),
        Sign::StrongOnesFail => {
            format!("{programs} that pass nearly every other test fail this one")
        }
    };
    let diagnostic = Diagnostic::warning(format!(
        "the solution or the bounds may be wrong: {message}"
    ));
    let diagnostic = with_text(
        diagnostic,
        &words::test_name(Lang::En, &doubt.test),
        &doubt.input,
    );
    let diagnostic = with_text(diagnostic, "the solution prints", doubt.expected);
    let passing = counted(doubt.passing, "program");
    diagnostic.note(format!(
        "they are {}; the test is passed by {passing}",
        ids(doubt.students.iter().copied())
    ))
}

/// Of what went wrong in judging, and of verdicts that a key would change.
pub fn of_class(class: &ClassResults) -> Vec<Diagnostic> {
    let mut notices = Vec::new();
    for result in &class.students {
        if let Err(NotJudged::Trouble(error)) = &result.examination {
            let cause = &error.diagnostics()[0];
            let notice = Diagnostic::warning(format!(
                "{} has no score: {}",
                result.student.id,
                cause.message()
            ));
            notices.push(cause.notes().iter().fold(notice, Diagnostic::note));
        }
    }

    let lenient = class
        .examined()
        .filter(|(_, examination)| examination.passes_leniently);
    let lenient: Vec<&Student> = lenient.map(|(student, _)| student).collect();
    if !lenient.is_empty() {
        let verb = if lenient.len() == 1 { "fails" } else { "fail" };
        let message = format!(
            "{} {verb} only for prompts, labels, accents, spacing or the spelling of a number: {}",
            counted(lenient.len(), "program"),
            ids(lenient.into_iter())
        );
        notices.push(
            Diagnostic::warning(message)
                .note("`compare = \"lenient\"` under `[output]` in spec.toml accepts such output"),
        );
    }
    if class.is_partial() {
        let judged = counted(class.examined().count(), "program");
        let message = format!(
            "interrupted: these results are partial, with {judged} of {} judged",
            class.students.len()
        );
        notices.push(Diagnostic::warning(message));
    }
    notices
}

/// Which file was taken, of each student who has several programs. If they are really several
/// students, this is where it shows.
pub fn choices(class: &ClassResults) -> Vec<String> {
    let mut lines = Vec::new();
    for (student, examination) in class.examined() {
        if let Some(choice) = examination
            .choice
            .as_ref()
            .filter(|choice| !choice.passed_over.is_empty())
        {
            lines.push(format!(
                "{}: {}",
                escape(&student.id),
                words::choice(Lang::En, choice)
            ));
        }
    }
    lines
}

fn ids<'a>(students: impl Iterator<Item = &'a Student>) -> String {
    listed(students.map(|student| quote(&student.id)), "and")
}
