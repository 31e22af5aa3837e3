//! `test`.

use std::path::{Path, PathBuf};

use similar::TextDiff;

use super::judge::{DEFAULT_SEED, DEFAULT_TESTS, add_generated, warn_if_unconfined};
use super::{Console, SpecArgument, Status};
use crate::judge::{Examiner, Expected, Golden, Judge, Suite, Verdict};
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, Result};
use crate::support::text::{clipped_lines, counted, escape, listed, suggest};
use crate::support::{files, parallel};

/// The folders of `submissions/`, with the verdicts that each allows. ICPC has fewer verdicts than we do.
const FOLDERS: [(&str, &[Verdict]); 9] = {
    use Verdict::*;
    [
        ("accepted", &[Accepted]),
        ("wrong_answer", &[WrongAnswer, PresentationError]),
        ("time_limit_exceeded", &[TimeLimit]),
        ("run_time_error", &[RuntimeError, MemoryLimit]),
        ("presentation_error", &[PresentationError]),
        ("memory_limit_exceeded", &[MemoryLimit]),
        ("output_limit_exceeded", &[OutputLimit]),
        ("compile_error", &[CompileError]),
        (
            "rejected",
            &[
                WrongAnswer,
                PresentationError,
                TimeLimit,
                MemoryLimit,
                OutputLimit,
                RuntimeError,
            ],
        ),
    ]
};
const DIFF_LINES: usize = 60;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    spec: SpecArgument,
    /// Write the changed and missing answers, after showing them
    #[arg(long)]
    accept: bool,
    /// How many tests to generate for the submissions, after the golden cases
    #[arg(long, value_name = "N", default_value_t = DEFAULT_TESTS, value_parser = clap::value_parser!(u64).range(..=1_000_000))]
    tests: u64,
}

pub(super) fn run(arguments: &Arguments, console: &mut Console) -> Result<Status> {
    let spec = arguments.spec.load(console)?;
    let folder = spec.folder().unwrap_or(Path::new(spec.name()));
    let submissions = if spec.folder().is_some() {
        submissions(&folder.join("submissions"))?
    } else {
        Vec::new()
    };
    let (judge, cases) = (Judge::new(&spec), Golden::all(&spec)?);
    if cases.is_empty() && submissions.is_empty() {
        return Err(Error::usage(Diagnostic::error(format!(
            "there is nothing to test: {} has no data/**/*.in and no submissions/",
            folder.display()
        ))));
    }

    let (mut suite, mut problems, mut renewed) = (Suite::new()?, 0, Vec::new());
    for case in &cases {
        let path = folder.join(&case.path);
        let report = spec.validate(&case.input[..])?;
        if report.is_valid() == case.must_be_invalid {
            report
                .faults()
                .iter()
                .for_each(|fault| console.report(&fault.clone().in_file(path.display())));
            console.line(format_args!(
                "{}: {}",
                shown(&path),
                if case.must_be_invalid {
                    "valid, and must not be"
                } else {
                    "invalid"
                }
            ))?;
            problems += 1;
        } else if !case.must_be_invalid {
            renewed.extend(check_answer(&judge, case, &path, &mut suite, console)?);
        }
    }
    if arguments.accept {
        let pending = renewed
            .iter()
            .map(|(path, answer)| files::PendingFile::holding(path, answer))
            .collect::<Result<Vec<_>>>()?;
        pending
            .into_iter()
            .try_for_each(files::PendingFile::commit)?;
    }
    if !renewed.is_empty() {
        let answers = counted(renewed.len(), "answer");
        console.line(if arguments.accept {
            format!("wrote {answers}")
        } else {
            format!("{answers} changed or missing; `--accept` writes what the diff shows")
        })?;
        problems += if arguments.accept { 0 } else { renewed.len() };
    }

    if !submissions.is_empty() {
        add_generated(&mut suite, &judge, arguments.tests, DEFAULT_SEED, console)?;
        problems += check_submissions(&judge, &suite, &submissions, console)?;
    }
    let outcome = if problems == 0 {
        "all right".to_owned()
    } else {
        counted(problems, "problem")
    };
    console.line(format_args!(
        "{} and {}: {outcome}",
        counted(cases.len(), "golden case"),
        counted(submissions.len(), "submission")
    ))?;
    Ok(Status::of(problems == 0))
}

fn shown(path: &Path) -> String {
    escape(path.display().to_string())
}

/// Adds a valid case to `suite`. If its answer is wrong or missing, shows the diff and returns the right one.
fn check_answer(
    judge: &Judge<'_>,
    case: &Golden,
    path: &Path,
    suite: &mut Suite,
    console: &mut Console,
) -> Result<Option<(PathBuf, Vec<u8>)>> {
    let name = case.path.display().to_string();
    if !judge.can_solve() {
        let given = case.answer.clone().map(|output| Expected {
            output,
            variants: Vec::new(),
        });
        return given
            .map_or(Ok(()), |given| suite.add(name, &case.input, given.into()))
            .map(|()| None);
    }
    let expected = judge.expected(&case.input)?;
    suite.add(name, &case.input, expected.clone())?;
    if let Some(answer) = &case.answer
        && judge
            .check(&suite.tests[suite.tests.len() - 1].input, &expected, answer)?
            .is_none()
    {
        return Ok(None);
    }
    let path = path.with_extension("ans");
    let [old, new] =
        [case.answer.as_deref().unwrap_or_default(), &expected.output].map(String::from_utf8_lossy);
    let diff = TextDiff::configure()
        .timeout(std::time::Duration::from_secs(1))
        .diff_lines(&*old, &*new)
        .unified_diff()
        .to_string();
    console.line(format_args!(
        "--- {}{}\n+++ the solution's output",
        shown(&path),
        if case.answer.is_none() {
            " (missing)"
        } else {
            ""
        }
    ))?;
    // A space at the end of a line would otherwise be an invisible change.
    let visible = |line: &String| {
        if line.len() > 1 && line.ends_with(' ') {
            format!("{}·", &line[..line.len() - 1])
        } else {
            line.clone()
        }
    };
    clipped_lines(diff.as_bytes(), DIFF_LINES)
        .iter()
        .map(visible)
        .try_for_each(|line| console.line(line))?;
    Ok(Some((path, expected.output.clone())))
}

type Submission = (PathBuf, &'static [Verdict]);

fn submissions(root: &Path) -> Result<Vec<Submission>> {
    let mut found = Vec::new();
    for folder in if root.is_dir() {
        files::entries(root)?
    } else {
        Vec::new()
    }
    .iter()
    .filter(|entry| entry.is_dir())
    {
        let name = files::name_of(folder).replace('-', "_");
        let is_named = |(known, verdicts): &&(&str, &[Verdict])| {
            *known == name || verdicts[0].to_string().replace('-', "_") == name
        };
        let (_, allowed) = FOLDERS.iter().find(is_named).ok_or_else(|| {
            Error::spec(
                Diagnostic::error(format!("the folder {} names no verdict", folder.display()))
                    .note(suggest(&name, FOLDERS.map(|(known, _)| known))),
            )
        })?;
        found.extend(
            files::entries(folder)?
                .into_iter()
                .map(|program| (program, *allowed)),
        );
    }
    Ok(found)
}

/// Says how many got another verdict than their folder's.
fn check_submissions(
    judge: &Judge<'_>,
    suite: &Suite,
    submissions: &[Submission],
    console: &mut Console,
) -> Result<usize> {
    if suite.tests.is_empty() {
        return Err(Error::usage(Diagnostic::error(
            "there is no test to run the submissions on",
        )));
    }
    warn_if_unconfined(console);
    let (examiner, mut problems) = (Examiner::new(judge, suite, &[], false), 0);
    parallel::in_order(
        submissions,
        |(program, _)| examiner.examine(program, false),
        |(program, allowed), examination| {
            let examination = examination?;
            if allowed.contains(&examination.verdict) {
                return console.line(format_args!("{}: {}", shown(program), examination.verdict));
            }
            problems += 1;
            let allowed = listed(allowed.iter(), "or");
            console.line(format_args!(
                "{}: {}, and must be {allowed}",
                shown(program),
                examination.verdict
            ))?;
            let on_test = examination.counterexample.map(|found| {
                format!(
                    "on {}, {}",
                    escape(found.origin),
                    found.failure.mismatch.reason
                )
            });
            on_test
                .into_iter()
                .chain(clipped_lines(&examination.compiler, 8))
                .try_for_each(|line| console.line(format_args!("  {line}")))
        },
    )?;
    Ok(problems)
}
