//! The report on a class: the questions for the teacher, a table of verdicts, then the students grouped
//! by how they fail. Before it comes what a teacher should know before reading the scores. CSV has a row
//! for each student.

use judge::{ClassResults, GradeChange, Hunt, LeftOut, NotJudged, Reason, StudentResult};
use sheets::sheet::{self, ColumnKind, CsvStyle};
use support::diagnostic::Diagnostic;
use support::lang::Lang;
use support::text::{aligned, counted, escape, first_few, listed};

use super::{bugs, path, program, wordings};

pub fn summary(class: &ClassResults) -> String {
    let (questions, table, totals) = (questions(class), table(class), totals(class));
    let (bugs, wordings) = (bugs::paragraphs(class), wordings::table(class));
    format!("{questions}{table}\n{totals}\n{bugs}{wordings}")
}

/// Asks each open question once, under its id and the names of those who raise it.
fn questions(class: &ClassResults) -> String {
    let questions = class.questions();
    if questions.is_empty() {
        return String::new();
    }
    let count = counted(questions.len(), "question");
    let mut text = format!("{count} for you. {}\n\n", program::HOW_TO_ANSWER);
    for (question, members) in questions {
        let who = listed(members.iter().map(|own| own.student.label()), "and");
        let (id, asked) = (&question.id, question.describe(Lang::En));
        text += &format!("{id}: {}\n  {asked}\n\n", escape(who));
    }
    text
}

/// Makes the table of students. A column that is empty for everyone is left out.
fn table(class: &ClassResults) -> String {
    let has_names = class
        .students
        .iter()
        .any(|own| !own.student.name.is_empty());
    let who = if has_names { "name" } else { "id" };
    let header = [who, "score", "passed", "verdict", "file"].map(str::to_owned);
    // Where each test is a point, the score says no more than `passed`, unless the teacher set one.
    let is_telling = |result: &StudentResult| {
        let is_by_test = result.examined().is_none_or(|own| own.score.is_by_test());
        result
            .score()
            .is_some_and(|score| score.is_teachers || !is_by_test)
    };
    let shows_scores = class.students.iter().any(is_telling);
    let mut rows = vec![header.to_vec()];
    rows.extend(class.students.iter().map(|own| row(own, shows_scores)));
    for column in (0..header.len()).rev() {
        if rows[1..].iter().all(|row| row[column].is_empty()) {
            rows.iter_mut().for_each(|row| drop(row.remove(column)));
        }
    }
    aligned(&rows)
}

fn row(result: &StudentResult, shows_score: bool) -> Vec<String> {
    let mut verdict = result.standing().name().to_owned();
    let [mut passed, mut file] = [const { String::new() }; 2];
    if let Some(examination) = result.examined() {
        passed = format!("{}/{}", examination.passed(), examination.tests());
        if let Some(choice) = &examination.choice {
            file = choice.file.display().to_string();
        }
        if examination.is_erratic() {
            verdict += " (erratic)";
        }
    }
    let score = result.score().filter(|_| shows_score);
    if score.as_ref().is_some_and(|score| score.is_teachers) {
        verdict += " (your score)";
    }
    let score = score.map_or(String::new(), |score| score.points.to_string());
    let who = result.student.label().to_owned();
    vec![who, score, passed, verdict, file]
}

/// Counts the verdicts, as in "3 programs: 1 accepted, 2 wrong-answer".
fn totals(class: &ClassResults) -> String {
    let counts = class.standing_counts().into_iter();
    let counts = Vec::from_iter(counts.map(|(own, count)| format!("{count} {}", own.name())));
    let programs = counted(class.students.len(), "program");
    format!("{programs}: {}", counts.join(", "))
}

/// A sheet that `grade` reads, with the scores under the heading `item`.
pub fn csv(class: &ClassResults, item: &str, style: CsvStyle) -> Vec<u8> {
    let mut header = sheet::score_columns(item);
    header.extend(["verdict", "reason", "scored_by", "bug"].map(str::to_owned));
    let mut rows = vec![header];
    for result in &class.students {
        let score = result.score();
        rows.push(vec![
            result.student.id.clone(),
            result.student.name.clone(),
            score
                .as_ref()
                .map_or(String::new(), |own| own.points.to_string()),
            result.maximum.to_string(),
            result.standing().name().to_owned(),
            result.reason().unwrap_or_default(),
            score.as_ref().map_or("", |own| own.giver()).to_owned(),
            result.bug_id().map_or(String::new(), ToString::to_string),
        ]);
    }
    let mut kinds = [ColumnKind::Text; 8];
    kinds[2..4].fill(ColumnKind::Number);
    sheet::to_csv(&rows, &kinds, style)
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
        let who = result.student.label();
        if let (Err(NotJudged::Trouble(error)), None) = (&result.examination, result.score()) {
            let cause = &error.diagnostics()[0];
            let notice = Diagnostic::warning(format!("{who} has no score: {}", cause.message()));
            notices.push(cause.notes().iter().fold(notice, Diagnostic::note));
        }
        notices.extend(possible_section(result));
    }

    notices.extend(class.lowered_scores());
    notices.extend(wordings::advice(class));
    if class.is_partial() {
        let judged = class.students.iter().filter_map(StudentResult::provisional);
        let judged = counted(judged.count(), "program");
        let message = format!(
            "interrupted: these results are partial, with {judged} of {} judged",
            class.students.len()
        );
        notices.push(Diagnostic::warning(message));
    }
    notices
}

/// Warns of a folder that was judged as one student's, though it may have several students in it.
fn possible_section(result: &StudentResult) -> Option<Diagnostic> {
    let (student, choice) = (&result.student, result.provisional()?.choice.as_ref()?);
    if !student.may_be_section || choice.passed_over.is_empty() {
        return None;
    }
    let others = Vec::from_iter(
        choice
            .passed_over
            .iter()
            .map(|own| format!("`{}`", path(own))),
    );
    let message = format!(
        "`{}` is taken for one student's work, so there is no row for {}",
        path(&student.program),
        first_few(&others)
    );
    let advice =
        "if it has several students in it, give a `--roster`, or a name such as `Section B`";
    Some(Diagnostic::warning(message).note(advice))
}

/// Counts the students whose scores wait for the teacher, where the report does not begin with them.
pub fn waiting(class: &ClassResults) -> Option<Diagnostic> {
    let waiting = class
        .students
        .iter()
        .filter(|own| own.open_question().is_some());
    let names = Vec::from_iter(waiting.map(|own| own.student.label().to_owned()));
    let warning = Diagnostic::warning_of("these need review, and have no score", &names)?;
    Some(warning.note("answer the question in each one's `reason` with a row in `--decisions`"))
}

/// Says whose grade is not what the last run gave.
pub fn changes(changes: &[GradeChange<'_>]) -> String {
    let line = |change: &GradeChange<'_>| {
        let before = change.before.as_deref().unwrap_or("new");
        format!(
            "\n  {}: {before} -> {}",
            escape(change.student.label()),
            change.now
        )
    };
    let (count, lines) = (counted(changes.len(), "grade"), changes.iter().map(line));
    format!(
        "{count} changed since the last run:{}",
        String::from_iter(lines)
    )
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
            lines.push(format!("{}: {choice}", escape(student.label())));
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
