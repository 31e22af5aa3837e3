//! Which rows go back to Moodle, and with what grade and comment.
//!
//! Uploading a row rewrites its comment, so a row with nothing new in it is left out. Moodle stores a
//! comment as HTML, and gives it back in a worksheet as one line of plain text, in which Gabarito's
//! words must be told from the teacher's.

use std::collections::HashMap;
use std::sync::LazyLock;

use judge::{FinalScore, StandingPhrases};
use regex::Regex;
use support::diagnostic::Diagnostic;
use support::lang::Lang;
use support::number::Number;
use support::text::escape_markup;

use super::rows::Rows;
use super::worksheet::{Field, Participant, Worksheet};
use super::{Handout, one_line};

/// What judging gives one submission.
pub enum GradeEntry {
    Graded {
        score: FinalScore,
        feedback: String,
    },
    /// Nothing that was handed in could be run.
    NoProgram,
    /// The teacher has a question to answer first.
    NeedsReview,
}

/// The worksheet to upload, with each submission's entry in its rows. A row that gets no finished
/// entry stays as it is in the `earlier` filling of the same worksheet.
pub fn fill<'a>(
    sheet: &Worksheet,
    entries: impl Iterator<Item = (&'a Rows, Handout<GradeEntry>)>,
    earlier: Option<&Worksheet>,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<u8> {
    let entries = Vec::from_iter(entries);
    let mut entry_of = vec![&Handout::Absent; sheet.rows.len()];
    for (rows, entry) in &entries {
        rows.all().iter().for_each(|&row| entry_of[row] = entry);
    }
    let earlier_rows = earlier.iter().flat_map(|earlier| &earlier.rows);
    let earlier_of: HashMap<&str, &Participant> =
        earlier_rows.map(|row| (row.number(), row)).collect();

    let mut remarks = Remarks::default();
    let mut upload = Vec::new();
    for (row, entry) in sheet.rows.iter().zip(entry_of) {
        let earlier = earlier_of
            .get(row.number())
            .and_then(|own| carried(own, row));
        let entry = match entry {
            Handout::Finished(entry) => Some(entry),
            Handout::Provisional(entry) if earlier.is_none() => Some(entry),
            _ => None,
        };
        // The teacher may have changed a grade, or added words, in the worksheet that was filled.
        // With no comments, nothing tells such a grade from an earlier run's.
        let is_latest = |own: &&Participant| {
            let is_retyped = sheet.has(Field::Comments) && has_teachers_grade(own);
            (has_feedback(own) || is_retyped) && !has_teachers_grade(row)
        };
        let latest = earlier.as_ref().filter(is_latest);
        let filled = entry.and_then(|entry| remarks.enter(entry, latest.unwrap_or(row)));
        // An earlier run's grade is no longer one for work that turns out not to be gradable.
        let earlier = earlier.filter(|own| entry.is_none() || has_teachers_grade(own));
        // A grade beside a date may have been typed too, and sending it again can spoil no comment.
        let is_bare_grade =
            entry.is_some() && row.cell(Field::Comments).is_empty() && !row.is_locked();
        let typed = (is_marked(row) && (!row.is_on_record() || is_bare_grade)).then(|| row.clone());
        upload.extend(if has_teachers_grade(row) {
            filled.or(typed).or(earlier)
        } else {
            filled.or(earlier).or(typed)
        });
    }
    warnings.extend(remarks.warnings());
    if !sheet.has(Field::Comments) {
        let warning =
            Diagnostic::warning("the worksheet has no column for comments, so it has only grades");
        warnings.push(warning.note("turn on \"Feedback comments\" in the assignment's settings"));
    }
    sheet.to_csv(&upload)
}

/// Gives `row` what was entered in its `earlier` version, unless Moodle has seen a change since.
fn carried(earlier: &Participant, row: &Participant) -> Option<Participant> {
    let is_same = |column| earlier.cell(column) == row.cell(column);
    let is_current = is_same(Field::SubmittedOn)
        && is_same(Field::GradedOn)
        && earlier.maximum == row.maximum
        && !row.is_draft();
    let is_entered = earlier.grade() != row.grade() || !is_same(Field::Comments);
    (is_current && is_entered && is_marked(earlier)).then(|| {
        let mut row = row.clone();
        for column in [Field::Grade, Field::Comments] {
            row.set(column, earlier.cell(column));
        }
        row
    })
}

fn is_marked(row: &Participant) -> bool {
    !row.cell(Field::Grade).is_empty() || !row.cell(Field::Comments).is_empty()
}

fn has_feedback(row: &Participant) -> bool {
    Comment::read(row.cell(Field::Comments), "").share.is_some()
}

/// Whether it has a grade other than the one that Gabarito's comment beside it reports.
fn has_teachers_grade(row: &Participant) -> bool {
    let is_reported = || {
        let share = Comment::read(row.cell(Field::Comments), "").share?;
        // A grade is rounded down to two places.
        let error = &(&share * &row.maximum) - &row.grade()?;
        Some(error.to_f64().abs() < Number::scaled(1, 2).to_f64())
    };
    !row.cell(Field::Grade).is_empty() && is_reported() != Some(true)
}

/// The participants whose rows the teacher should look at, by the reason.
#[derive(Default)]
struct Remarks {
    locked: Vec<String>,
    overruled: Vec<String>,
    without_program: Vec<String>,
    to_review: Vec<String>,
    late: Vec<String>,
}

impl Remarks {
    /// Returns `row` with `entry` in it, or notes why it gets none.
    fn enter(&mut self, entry: &GradeEntry, row: &Participant) -> Option<Participant> {
        let who = row.who();
        match entry {
            _ if row.is_draft() => {}
            _ if row.is_locked() => self.locked.push(who),
            GradeEntry::NoProgram => self.without_program.push(who),
            GradeEntry::NeedsReview if has_teachers_grade(row) => {}
            GradeEntry::NeedsReview => self.to_review.push(who),
            GradeEntry::Graded { score, feedback } => {
                let grade = score.scaled_to(&row.maximum);
                if !has_teachers_grade(row) || row.grade().as_ref() == Some(&grade) {
                    self.late
                        .extend(row.lateness().map(|late| format!("{who} ({late})")));
                    return Some(graded(row, &grade, feedback));
                }
                let own = row.cell(Field::Grade);
                let giver = if score.is_teachers {
                    "your decisions"
                } else {
                    "the tests"
                };
                self.overruled
                    .push(format!("{who} ({own}; {giver} give {grade})"));
                // It may have been typed beside our earlier comment, and not be in Moodle yet.
                let comment = Comment::read(row.cell(Field::Comments), feedback);
                if comment.share.is_some() && comment.teachers_words.is_empty() {
                    return Some(graded(row, &row.grade()?, feedback));
                }
            }
        }
        None
    }

    fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let warnings = [
            (
                &self.locked,
                "Moodle has locked these grades, so they stay",
                "unlock them in the gradebook, and download the worksheet again",
            ),
            (
                &self.overruled,
                "these grades did not come from Gabarito, so they stay",
                "to replace one, empty its cell in the worksheet, or in the filled one if you changed it there; one that you typed beside a comment of yours from Moodle must be entered in Moodle",
            ),
            (
                &self.without_program,
                "no grade is entered for those who handed in no file that is a program",
                "look at their work, and grade it yourself",
            ),
            (
                &self.to_review,
                "no grade is entered for those who need review",
                "answer their questions with `--decisions`; a grade that Moodle already has for one stays until then",
            ),
            (
                &self.late,
                "these were handed in late, and their grades have no penalty",
                "apply yours in the filled worksheet, or in Moodle",
            ),
        ];
        warnings.into_iter().filter_map(|(names, message, advice)| {
            Some(Diagnostic::warning_of(message, names)?.note(advice))
        })
    }
}

fn graded(row: &Participant, grade: &Number, feedback: &str) -> Participant {
    let comment = Comment::read(row.cell(Field::Comments), feedback);
    let mut row = row.clone();
    row.set(Field::Grade, &grade.to_string());
    row.set(Field::Comments, &comment.with(feedback));
    row
}

/// The first line of Gabarito's feedback, in either language.
static HEADLINE: LazyLock<Regex> = LazyLock::new(|| {
    let verdicts = Lang::CODES.iter().flat_map(|&(_, lang)| {
        [
            lang.accepted(),
            lang.wrong_answer(),
            lang.presentation_error(),
            lang.time_limit(),
            lang.memory_limit(),
            lang.output_limit(),
            lang.runtime_error(),
            lang.compile_error(),
            judge::Verdict::RuleViolation.describe(lang),
        ]
    });
    let verdicts = Vec::from_iter(verdicts.map(|verdict| regex::escape(&verdict))).join("|");
    let tests = r"(?:passou em )?(\d+) (?:of|de) (\d+) teste?s?(?: passed)?";
    let points = r"(?:nota )?(\d+(?:[.,]\d+)?) (?:of|de) (\d+(?:[.,]\d+)?)(?: points)?";
    let reviewed = in_any_language(Lang::reviewed);
    pattern(&format!(
        "(?:{verdicts}), {tests}(?:, {points})?|{reviewed}, {points}"
    ))
});

/// What feedback has after its first line, as far as its end can be told.
static BODY: LazyLock<Regex> = LazyLock::new(|| {
    let to_the_counts = r".* (?:The tests|Resultado dos testes):(?: [^:]+: \d+ teste?s?)+";
    let to_the_end = r" (?:the compiler says|o compilador diz|the reason|motivo):.*";
    let files = r" (?:judged|corrigimos) .*";
    let decided = DECIDED.as_str().trim_start_matches('^');
    pattern(&format!(
        "^(?:.*{decided}|{to_the_counts}|{to_the_end}|{files})"
    ))
});

/// How feedback ends if a decision gave it a score or a comment.
static DECIDED: LazyLock<Regex> = LazyLock::new(|| {
    let score = in_any_language(Lang::score_is_teachers);
    let comment = format!("{}: “[^”]*”", in_any_language(Lang::teachers_comment));
    pattern(&format!("^(?: {score}(?: {comment})?| {comment})"))
});

fn in_any_language(phrase: fn(Lang) -> String) -> String {
    let phrases = Lang::CODES.map(|(_, lang)| regex::escape(&phrase(lang)));
    format!("(?:{})", phrases.join("|"))
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is fixed")
}

/// A comment that a worksheet already has.
struct Comment {
    /// What the teacher wrote, as opposed to Gabarito.
    teachers_words: String,
    /// The share of the maximum that Gabarito's part of it reports, if it has such a part.
    share: Option<Number>,
}

impl Comment {
    /// Reads a `cell`. Where it holds today's `feedback`, that shows exactly which part is ours.
    fn read(cell: &str, feedback: &str) -> Self {
        let text = one_line(&as_text(cell));
        let Some(headline) = HEADLINE.captures(&text) else {
            return Self {
                teachers_words: text,
                share: None,
            };
        };
        let ours = headline.get_match().range();
        let (before, rest) = (&text[..ours.start], &text[ours.end..]);
        let feedback = one_line(feedback);
        let known = text[ours.start..].strip_prefix(&feedback);
        let after = match known.filter(|after| after.len() < rest.len()) {
            // A decision that has been taken back leaves its words after today's.
            Some(after) => &after[DECIDED.find(after).map_or(0, |decided| decided.end())..],
            None => &rest[BODY.find(rest).map_or(0, |body| body.end())..],
        };
        let number = |group| Number::parse(&headline.get(group)?.as_str().replace(',', "."));
        let share = |part, whole| number(part)?.divide(&number(whole)?);
        Self {
            teachers_words: one_line(&format!("{before} {after}")),
            share: share(5, 6).or_else(|| share(3, 4)).or_else(|| share(1, 2)),
        }
    }

    /// The cell that has the teacher's words, and then the new `feedback`.
    fn with(&self, feedback: &str) -> String {
        let ours = format!("<pre>{}</pre>", escape_markup(feedback.trim_end()));
        match &*self.teachers_words {
            "" => ours,
            words => format!("<p>{}</p>{ours}", escape_markup(words)),
        }
    }
}

/// A worksheet that Gabarito filled may be filled again, and its cells are still HTML.
fn as_text(cell: &str) -> String {
    if !cell.contains("<pre>") {
        return cell.to_owned();
    }
    let markup = [
        ("<pre>", " "),
        ("</pre>", " "),
        ("<p>", " "),
        ("</p>", " "),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#92;", "\\"),
        ("&amp;", "&"),
    ];
    let replace = |text: String, (code, plain): (&str, &str)| text.replace(code, plain);
    markup.into_iter().fold(cell.to_owned(), replace)
}
