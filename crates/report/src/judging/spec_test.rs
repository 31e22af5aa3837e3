//! What `test` says of a spec's golden cases and submissions.

use std::path::Path;
use std::time::Duration;

use engine::spec::IcpcVerdict;
use judge::spec_test::{ChangedAnswer, Summary, TestFinding};
use judge::{Examination, Expectation, Outcome};
use run::wording;
use similar::TextDiff;
use support::diagnostic::Diagnostic;
use support::lang::Lang;
use support::text::{clipped_lines, counted, escape, listed};

use super::block::block;
use super::{path, timing};

const DIFF_LINES: usize = 60;
const DIFF_TIME: Duration = Duration::from_secs(1);
const COMPILER_LINES: usize = 8;

/// The faults to show before a finding's lines.
pub fn faults(finding: &TestFinding<'_>) -> Vec<Diagnostic> {
    match finding {
        TestFinding::Invalid { input, faults } => {
            let placed = |fault: &Diagnostic| fault.clone().in_file(input.display());
            faults.iter().map(placed).collect()
        }
        TestFinding::SolutionFault(fault) => vec![fault.error()],
        _ => Vec::new(),
    }
}

pub fn lines(finding: &TestFinding<'_>) -> Vec<String> {
    match *finding {
        TestFinding::Invalid { input, .. } => vec![about(input, "invalid")],
        TestFinding::WronglyValid { input } => vec![about(input, "valid, and must not be")],
        TestFinding::Unanswered { input } => vec![about(
            input,
            "has no `.ans`, and there is no solution to give one",
        )],
        TestFinding::HangsOnRounding { input } => vec![about(
            input,
            "its answer hangs on rounding, so a right program may fail it",
        )],
        TestFinding::AnswersWritten(count) => vec![format!("wrote {}", counted(count, "answer"))],
        TestFinding::AnswersNotWritten(count) => {
            let answers = counted(count, "answer");
            let advice = "`--accept` writes what the diff shows";
            vec![format!("{answers} changed or missing; {advice}")]
        }
        TestFinding::SolutionFault(fault) => vec![fault.message()],
        TestFinding::SolutionBreaksRule(ref words) => {
            vec![format!("the solution breaks `[code]`: {words}")]
        }
        TestFinding::Unchecked { program } => vec![about(
            program,
            "not held to `[code]`, since its syntax tree cannot be read",
        )],
        TestFinding::RightVerdict { program, verdict } => {
            vec![about(program, &verdict.describe(Lang::En))]
        }
        TestFinding::WrongVerdict {
            program,
            expectation,
            examination,
        } => wrong_verdict(program, expectation, examination),
        TestFinding::Timed(timings) => timing::lines(timings),
    }
}

/// The last line, such as "2 golden cases and 1 submission: all right".
pub fn summary(summary: &Summary) -> String {
    let cases = counted(summary.cases, "golden case");
    let submissions = counted(summary.submissions, "submission");
    let outcome = if summary.passed() {
        "all right".to_owned()
    } else {
        counted(summary.problems, "problem")
    };
    format!("{cases} and {submissions}: {outcome}")
}

fn about(file: &Path, remark: &str) -> String {
    format!("{}: {remark}", path(file))
}

/// The golden input whose answer is the one at `position` of `count` that have changed.
pub fn changed_case(answer: &ChangedAnswer, position: usize, count: usize) -> String {
    let heading = format!("{} of {count}: {}", position + 1, path(&answer.case));
    format!("{heading}\n{}", block(Lang::En, "input", &answer.input))
}

/// How the solution's output differs from the saved answer.
pub fn diff(answer: &ChangedAnswer) -> Vec<String> {
    let old = String::from_utf8_lossy(answer.old.as_deref().unwrap_or_default());
    let new = String::from_utf8_lossy(&answer.new);
    let diff = TextDiff::configure()
        .timeout(DIFF_TIME)
        .diff_lines(&*old, &*new)
        .unified_diff()
        .to_string();

    let missing = if answer.old.is_none() {
        " (missing)"
    } else {
        ""
    };
    let mut lines = vec![
        format!("--- {}{missing}", path(&answer.path())),
        "+++ the solution's output".to_owned(),
    ];
    for mut line in clipped_lines(diff.as_bytes(), DIFF_LINES) {
        // A space at the end of a line would be an invisible change. A lone one is the margin.
        if line.len() > 1 && line.ends_with(' ') {
            line.pop();
            line.push('·');
        }
        lines.push(line);
    }
    lines
}

fn expected(expectation: &Expectation) -> String {
    let rules = match expectation {
        Expectation::Verdicts(allowed) => {
            let allowed = allowed.iter().map(|&verdict| verdict.describe(Lang::En));
            return format!("must be {}", listed(allowed, "or"));
        }
        Expectation::Rules(rules) => rules,
    };
    let names =
        |verdicts: &[IcpcVerdict]| listed(verdicts.iter().map(|verdict| verdict.name()), "or");
    let rules = rules.iter().map(|rule| {
        format!(
            "{} on every test, and {} on some",
            names(&rule.permitted),
            names(&rule.required)
        )
    });
    format!("must get {}", listed(rules, "and"))
}

fn wrong_verdict(
    program: &Path,
    expectation: &Expectation,
    examination: &Examination,
) -> Vec<String> {
    let got = examination.verdict().describe(Lang::En);
    let mut lines = vec![about(
        program,
        &format!("{got}, and {}", expected(expectation)),
    )];
    match &examination.outcome {
        Outcome::Accepted => {}
        Outcome::NotBuilt(failure) => {
            for line in clipped_lines(&wording::build_failure(Lang::En, failure), COMPILER_LINES) {
                lines.push(format!("  {line}"));
            }
        }
        Outcome::BrokeRules(_) => {
            let message = examination.message(Lang::En).unwrap_or_default();
            lines.extend(message.lines().map(|line| format!("  {line}")));
        }
        Outcome::Failed(found) => {
            let test = escape(found.origin.describe(Lang::En));
            let difference = found.difference.describe(Lang::En);
            lines.push(format!("  on {test}, {difference}"));
        }
    }
    lines
}
