//! The report on a class: a table of verdicts, then the students grouped by how they fail. Before it
//! comes what a teacher should know before reading the scores. CSV has a row for each student.

use judge::{ClassResults, Hunt, LeftOut, NotJudged, Reason, StudentResult, Verdict};
use sheets::sheet::{self, ColumnKind, CsvStyle};
use support::diagnostic::Diagnostic;
use support::lang::Lang;
use support::text::{aligned, counted, escape};

use super::{bugs, path, program, wordings};

pub fn summary(class: &ClassResults) -> String {
    let (table, totals) = (table(class), totals(class));
    format!("{table}\n{totals}\n{}", bugs::paragraphs(class))
}

/// Makes the table of students. A column that is empty for everyone is left out.
fn table(class: &ClassResults) -> String {
    let header = ["id", "name", "score", "passed", "verdict", "file"].map(str::to_owned);
    let mut rows = vec![header.to_vec()];
    rows.extend(class.students.iter().map(row));
    for column in (0..header.len()).rev() {
        if rows[1..].iter().all(|row| row[column].is_empty()) {
            rows.iter_mut().for_each(|row| drop(row.remove(column)));
        }
    }
    aligned(&rows)
}

fn row(result: &StudentResult) -> Vec<String> {
    let mut verdict = result.verdict_name().to_owned();
    let [mut score, mut passed, mut file] = [const { String::new() }; 3];
    if let Ok(examination) = &result.examination {
        passed = format!("{}/{}", examination.passed(), examination.tests());
        if !examination.score.is_by_test() {
            score = examination.score.points.to_string();
        }
        if let Some(choice) = &examination.choice {
            file = choice.file.display().to_string();
        }
        if examination.is_erratic() {
            verdict += " (erratic)";
        }
    }
    let student = &result.student;
    vec![
        student.id.clone(),
        student.name.clone(),
        score,
        passed,
        verdict,
        file,
    ]
}

/// Counts the verdicts, as in "3 programs: 1 accepted, 2 wrong-answer".
fn totals(class: &ClassResults) -> String {
    let mut counts = Vec::new();
    for (verdict, count) in class.verdict_counts() {
        counts.push(format!("{count} {}", verdict.describe(Lang::En)));
    }
    let not_judged = class.students.len() - class.examined().count();
    if not_judged > 0 {
        counts.push(format!("{not_judged} {}", Lang::En.not_judged()));
    }
    let programs = counted(class.students.len(), "program");
    format!("{programs}: {}", counts.join(", "))
}

/// A sheet that `grade` reads, with the scores under the heading `item`.
pub fn csv(class: &ClassResults, item: &str, style: CsvStyle) -> Vec<u8> {
    let mut header = sheet::score_columns(item);
    header.extend(["verdict", "reason"].map(str::to_owned));
    let any = class.examined().next();
    let maximum = any.map(|(_, examination)| examination.score.maximum.to_string());
    let mut rows = vec![header];
    for result in &class.students {
        let points = result.examined().map(|own| own.score.points.to_string());
        let mut reason = result.message().unwrap_or_default();
        if result.verdict() == Some(Verdict::CompileError) {
            reason = first_error(&reason).to_owned();
        }
        rows.push(vec![
            result.student.id.clone(),
            result.student.name.clone(),
            points.unwrap_or_default(),
            maximum.clone().unwrap_or_default(),
            result.verdict_name().to_owned(),
            reason,
        ]);
    }
    let mut kinds = [ColumnKind::Text; 6];
    kinds[2..4].fill(ColumnKind::Number);
    sheet::to_csv(&rows, &kinds, style)
}

/// The line that best sums up what a compiler said.
fn first_error(said: &str) -> &str {
    // A linker's own line starts with an object file and an offset, and its last says only that it
    // failed.
    let linker = ["undefined reference to", "multiple definition of"];
    let marks = ["error: ", "Error: ", "error[", ": error ", "Fatal: "];
    for line in said.lines() {
        let start = linker.iter().find_map(|phrase| line.find(phrase));
        let is_error = marks.iter().any(|mark| line.contains(mark));
        if let Some(start) = start.or(is_error.then_some(0)) {
            let end = line.find("; /").filter(|&end| end > start);
            return &line[start..end.unwrap_or(line.len())];
        }
    }
    said.lines().next().unwrap_or_default()
}

/// Names the entries that were not judged, on one line for each reason.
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
        let paths: Vec<String> = alike.iter().map(|left_out| path(&left_out.entry)).collect();
        format!("left out ({reason}): {}", paths.join(", "))
    };
    entries
        .chunk_by(|one, other| one.reason == other.reason)
        .map(line)
        .collect()
}

/// Warns of what went wrong in judging, and of verdicts that a key would change.
pub fn warnings(class: &ClassResults) -> Vec<Diagnostic> {
    let mut notices = Vec::new();
    for result in &class.students {
        if let Err(NotJudged::Trouble(error)) = &result.examination {
            let (id, cause) = (&result.student.id, &error.diagnostics()[0]);
            let notice = Diagnostic::warning(format!("{id} has no score: {}", cause.message()));
            notices.push(cause.notes().iter().fold(notice, Diagnostic::note));
        }
    }

    notices.extend(wordings::advice(class));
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

/// Says which file was taken, of each student who has several programs. If they are really several
/// students, this is where it shows.
pub fn choices(class: &ClassResults) -> Vec<String> {
    let mut lines = Vec::new();
    for (student, examination) in class.examined() {
        if let Some(choice) = &examination.choice
            && !choice.passed_over.is_empty()
        {
            let choice = program::describe_choice(Lang::En, choice);
            lines.push(format!("{}: {choice}", escape(&student.id)));
        }
    }
    lines
}

/// Says in a sentence what came of a hunt.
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
