//! The report on one program, for the teacher's terminal and for the student's feedback page.

use super::block::{block, block_near};
use super::repeat::JudgeCommand;
use super::words;
use crate::engine::Spec;
use crate::judge::{
    Counterexample, Examination, GroupName, Outcome, Scheme, Student, StudentResult, Suite,
    TestName,
};
use crate::run::wording;
use crate::support::text::{aligned, counted, escape, quote};

const ERRATIC: &str = "\
The program is erratic: it did something else when given this input again. Look for
a variable with no initial value or an index out of bounds.";

pub(crate) fn summary(
    result: &StudentResult,
    scheme: Option<&Scheme>,
    command: &JudgeCommand<'_>,
) -> String {
    let program = words::path(&result.student.program);
    let mut text = format!("{program}: {}", findings(result, scheme, command));
    if let Some(found) = result
        .examination
        .as_deref()
        .ok()
        .and_then(Examination::counterexample)
    {
        text += &original(found, command);
    }
    text
}

/// Shrinking may have gone from one fault to another, so the teacher is shown where it began.
fn original(found: &Counterexample, command: &JudgeCommand<'_>) -> String {
    match found.origin {
        TestName::Generated(number) => {
            format!(
                "To see the test that it failed first:\n  {}\n",
                command.showing(number)
            )
        }
        _ => String::new(),
    }
}

/// The page that the student gets.
pub(crate) fn feedback(
    result: &StudentResult,
    spec: &Spec,
    suite: &Suite,
    scheme: Option<&Scheme>,
    command: &JudgeCommand<'_>,
) -> String {
    let title = escape(spec.title().unwrap_or(spec.name()));
    let id_and_name = format!("{} {}", result.student.id, result.student.name);
    let who = escape(id_and_name.trim_end());
    let mut text = format!("{title}\n{who}: {}", findings(result, scheme, command));
    if let Ok(examination) = &result.examination {
        if let Some(scheme) = scheme {
            text += &format!("\nEvery group:\n{}", every_group(scheme, examination));
        }
        text += &format!("\nEvery test:\n{}", every_test(suite, examination));
    }
    text
}

fn findings(result: &StudentResult, scheme: Option<&Scheme>, command: &JudgeCommand<'_>) -> String {
    let examination = match &result.examination {
        Ok(examination) => examination,
        Err(why) => return format!("{}: {}\n", words::NOT_JUDGED, words::not_judged(why)),
    };
    let verdict = words::verdict(examination.verdict());
    let tests = counted(examination.tests(), "test");
    let mut text = format!("{verdict}, {} of {tests} passed", examination.passed());
    if let Some(score) = scheme.map(|scheme| scheme.score(examination)) {
        text += &format!(", {} of {} points", score.points, score.maximum);
    }
    if let Some(choice) = &examination.choice {
        text += &format!("\n{}", words::choice(choice));
    }
    format!("{text}\n{}", details(&result.student, examination, command))
}

fn details(student: &Student, examination: &Examination, command: &JudgeCommand<'_>) -> String {
    match &examination.outcome {
        Outcome::Accepted => String::new(),
        Outcome::NotBuilt(failure) => {
            let said = wording::build_failure(failure);
            format!("\n{}", block("the compiler says", &said))
        }
        Outcome::Failed(found) => {
            let command = command.repeating(student, &found.input.bytes());
            format!("{}\nTo repeat it:\n  {command}\n", counterexample(found))
        }
    }
}

fn counterexample(found: &Counterexample) -> String {
    let line = found.difference.line();
    let origin = escape(words::test_name(&found.origin));
    let effort = if found.is_cut_short {
        " in the time allowed"
    } else {
        ""
    };

    let mut text = format!("\nThe smallest failing input found{effort}, starting from {origin}:\n");
    text += &block("input", &found.input.bytes());
    text += &block_near("expected", &found.expected.bytes(), line);
    text += &block_near("actual", &found.actual.bytes(), line);
    if !found.stderr.is_empty() {
        text += &block("standard error", &found.stderr);
    }
    text += &format!("  {}\n", words::failure(found));
    if found.is_erratic {
        text += &format!("\n{ERRATIC}\n");
    }
    text
}

fn every_group(scheme: &Scheme, examination: &Examination) -> String {
    let mut rows = Vec::new();
    for (name, is_won) in scheme.score(examination).groups {
        let name = match name {
            GroupName::Given(name) => name,
            GroupName::Like(answer) => format!("answers like {}", quote(answer.trim_ascii())),
        };
        rows.push(vec![
            name,
            if is_won { "passed" } else { "failed" }.to_owned(),
        ]);
    }
    aligned(&rows)
}

fn every_test(suite: &Suite, examination: &Examination) -> String {
    let mut rows = Vec::new();
    for (name, &result) in suite.names().zip(&examination.results) {
        let result = words::test_result(result).to_owned();
        rows.push(vec![words::test_name(name), result]);
    }
    aligned(&rows)
}
