//! The words and phrases that every report on judging shares.

use std::path::Path;

use judge::{
    Choice, Counterexample, Difference, Hunt, NotJudged, Stage, StudentResult, TestName,
    TestResult, Verdict,
};
use run::{Ending, wording};
use support::lang::Lang;
use support::text::{brief, counted, escape, listed, quote};

/// How many lines of a checker's message are shown.
const CHECKER_LINES: usize = 4;

/// In English, these are also the names that JSON and CSV use.
pub(super) fn verdict(lang: Lang, verdict: Verdict) -> String {
    match verdict {
        Verdict::Accepted => lang.accepted(),
        Verdict::WrongAnswer => lang.wrong_answer(),
        Verdict::PresentationError => lang.presentation_error(),
        Verdict::TimeLimit => lang.time_limit(),
        Verdict::MemoryLimit => lang.memory_limit(),
        Verdict::OutputLimit => lang.output_limit(),
        Verdict::RuntimeError => lang.runtime_error(),
        Verdict::CompileError => lang.compile_error(),
    }
}

pub(super) fn verdict_of(lang: Lang, result: &StudentResult) -> String {
    match result.verdict() {
        Some(got) => verdict(lang, got),
        None => lang.not_judged(),
    }
}

pub(super) fn not_judged(why: &NotJudged) -> String {
    match why {
        NotJudged::Interrupted => "judging was interrupted, so the results are partial".to_owned(),
        NotJudged::Trouble(error) => error.diagnostics()[0].message().to_owned(),
    }
}

/// "judged `main.c`, and not `old.c`".
pub(super) fn choice(lang: Lang, choice: &Choice) -> String {
    let judged = lang.judged_file(path(&choice.file));
    if choice.passed_over.is_empty() {
        return judged;
    }
    let others = choice.passed_over.iter().map(|file| path(file));
    lang.and_not(judged, listed(others, &lang.nor()))
}

/// The difference, with what is known of its cause.
pub(super) fn failure(lang: Lang, found: &Counterexample) -> String {
    let mut text = difference(lang, &found.difference);
    if found.lacked_final_newline {
        text = lang.without_final_newline(text);
    }
    let was_waiting = matches!(
        found.difference,
        Difference::Ending {
            ending: Ending::WallLimit,
            ..
        }
    );
    if found.is_dialogue && was_waiting {
        text = format!("{text}; {}", lang.flush_advice());
    }
    match cause(lang, found) {
        Some(cause) => lang.likely_cause(text, escape(cause)),
        None => text,
    }
}

pub(super) fn cause(lang: Lang, found: &Counterexample) -> Option<String> {
    let causes: Vec<String> = found
        .causes
        .iter()
        .map(|cause| cause.describe(lang))
        .collect();
    (!causes.is_empty()).then(|| causes.join("; "))
}

pub(super) fn test_result(lang: Lang, result: TestResult) -> String {
    match result {
        TestResult::Ran(got) => verdict(lang, got),
        TestResult::NotBuilt => lang.not_run(),
        TestResult::Skipped(Verdict::TimeLimit) => lang.not_run_after_time_outs(),
        TestResult::Skipped(_) => lang.not_run_after_limits(),
    }
}

/// Not yet escaped, since a table does that itself.
pub(super) fn test_name(lang: Lang, name: &TestName) -> String {
    match name {
        TestName::File(path) => path.display().to_string(),
        TestName::StandardInput => "<stdin>".to_owned(),
        TestName::Generated(number) => lang.generated_test(number),
        TestName::Hunted(number) => lang.hunted_test(number),
    }
}

pub fn stage(stage: Stage) -> &'static str {
    match stage {
        Stage::Searching => "searching",
        Stage::Answering => "answering",
        Stage::Judging => "judging",
    }
}

pub fn hunt(hunt: &Hunt) -> String {
    let targets = counted(hunt.targets, "program");
    match (hunt.targets, hunt.tests) {
        (0, _) => "No program passed, so there was no hunt.".to_owned(),
        _ if !hunt.is_finished => "The hunt was interrupted, and added no test.".to_owned(),
        (_, 0) => format!("The hunt found nothing against the {targets} that passed."),
        (_, tests) => format!(
            "The hunt against the {targets} that passed added {} for everyone, in this run only.",
            counted(tests, "test")
        ),
    }
}

/// One line, such as "line 2: expected `7`, found `8`".
pub(super) fn difference(lang: Lang, difference: &Difference) -> String {
    match difference {
        Difference::Token {
            character,
            line,
            expected,
            found,
        } => {
            let token =
                |token: &Option<Vec<u8>>| token.as_ref().map_or(lang.end_of_output(), quote);
            let mut place = lang.line(line);
            if let Some(character) = character {
                place = lang.at_character(place, character);
            }
            lang.differs(place, token(expected), token(found))
        }
        Difference::Spacing {
            line,
            expected,
            found,
        } => {
            let spaced = |text: &Option<Vec<u8>>| match text {
                Some(text) => format!("`{}`", brief(text).replace(' ', "·")),
                None => lang.end_of_output(),
            };
            lang.only_spacing(lang.differs(lang.line(line), spaced(expected), spaced(found)))
        }
        Difference::Checker { said } => rejection(lang, lang.checker_rejects(), said),
        Difference::Interactor { said } => rejection(lang, lang.interactor_rejects(), said),
        Difference::Ending { ending, limits } => {
            lang.the_program(wording::ending(lang, *ending, limits))
        }
    }
}

fn rejection(lang: Lang, opening: String, said: &[u8]) -> String {
    let mut parts = vec![opening];
    parts.extend(lang.clipped_lines(said, CHECKER_LINES));
    parts.join(": ")
}

/// What `check` says of an output.
pub fn checked(found: Option<&Difference>) -> String {
    let verdict = verdict(Lang::En, Verdict::of(found));
    match found {
        Some(found) => format!("{verdict}: {}", difference(Lang::En, found)),
        None => verdict,
    }
}

/// What `--save` says of each new golden case.
pub fn saved(input: &Path) -> String {
    format!("saved {}", path(input))
}

pub(super) fn path(path: &Path) -> String {
    escape(path.display().to_string())
}
