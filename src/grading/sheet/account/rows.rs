//! Telling students from maxima, averages, sections and notes.
//!
//! A row with an id or a name like the others' is a student. Any other is left out only if it has no
//! scores, if its label is a known one, or if it is exactly the class's mean or sum. What remains is
//! doubtful, and the teacher is asked.

use super::AS_ASKED;
use super::evidence::{Habits, Identity};
use super::label::{Label, Meaning};
use super::roles::{ColumnRole, RowRole};
use super::statistics::{Figure, Statistic, Statistics};
use crate::grading::sheet::Sheet;
use crate::grading::sheet::row::{Row, is_figure};
use crate::support::text::folded;

/// A role, and the evidence for it.
pub(super) type Finding = (RowRole, &'static str);

/// These are the doubts about a row that is more likely a student than not.
pub(super) const PERFECT: &str = "it has no id, comes last, and has round scores that nobody beats";
pub(super) const SET_APART: &str =
    "it has no id, and comes after an empty row or out of alphabetical order";
pub(super) const LIKE_A_NAME: &str = "it could be a name, or a label";

/// So many names are not in alphabetical order by chance.
const FEWEST_IN_ORDER: usize = 5;

const ALIKE: Finding = (RowRole::Student, "it is written like the others");

/// Where a row stands among the students.
struct Around<'s> {
    class: &'s Statistics,
    /// These are of the students right above the row.
    section: &'s Statistics,
    is_above_all: bool,
    /// Whether a student is right above it and another right below.
    is_amid: bool,
    follows_summary: bool,
}

impl Around<'_> {
    fn either(&self, test: impl Fn(&Statistics) -> bool) -> bool {
        test(self.class) || test(self.section)
    }
}

/// The role of each of `rows`, of which the one at `header` is the header.
pub(super) fn classify(sheet: &Sheet, rows: &[Row], header: usize) -> Vec<Finding> {
    let habits = Habits::new(sheet, &rows[header + 1..]);
    let told = [
        (RowRole::Ignored, sheet.called(&sheet.options.ignored_rows)),
        (RowRole::Maxima, sheet.called(&sheet.options.max_rows)),
        (RowRole::Student, sheet.called(&sheet.options.student_rows)),
    ];
    let plain = |(position, row): (usize, &Row)| match told.iter().find(|(_, has)| has(row)) {
        _ if position == header => Some((RowRole::Header, "it has the titles")),
        Some(&(role, _)) => Some((role, AS_ASKED)),
        None if position < header => above_header(&habits, row),
        None => at_a_glance(&habits, row),
    };
    let mut findings: Vec<Option<Finding>> = rows.iter().enumerate().map(plain).collect();

    let students = students_among(&findings);
    if let [others @ .., last] = &students[..]
        && others.len() > 1
        && findings[*last] != Some((RowRole::Student, AS_ASKED))
    {
        let others: Vec<&Row> = others.iter().map(|&at| &rows[at]).collect();
        let doubt = doubt_about_last(&habits, &rows[*last], &others);
        findings[*last] = doubt
            .map(|doubt| (RowRole::Doubtful, doubt))
            .or(findings[*last]);
    }
    // A student whose name is like a label is found first, since the summaries count them too.
    settle(&habits, rows, &mut findings, |role| {
        role == RowRole::Student
    });
    settle(&habits, rows, &mut findings, |_| true);
    findings.into_iter().flatten().collect()
}

fn students_among(findings: &[Option<Finding>]) -> Vec<usize> {
    let is_student = |&at: &usize| matches!(findings[at], Some((RowRole::Student, _)));
    (0..findings.len()).filter(is_student).collect()
}

/// Examines each row that has no role yet, and keeps the findings that `is_wanted` picks.
fn settle(
    habits: &Habits<'_>,
    rows: &[Row],
    findings: &mut [Option<Finding>],
    is_wanted: fn(RowRole) -> bool,
) {
    if findings.iter().all(Option::is_some) {
        return;
    }
    let students = students_among(findings);
    let statistics = |block: &[usize]| Statistics::new(block.iter().map(|&at| &rows[at]));
    let class = statistics(&students);
    let blocks: Vec<&[usize]> = students.chunk_by(|a, b| a + 1 == *b).collect();
    let sections = blocks.iter().filter(|_| blocks.len() > 1);
    let sections: Vec<Statistics> = sections.map(|block| statistics(block)).collect();
    let is_student = |at: usize| students.binary_search(&at).is_ok();
    for (position, row) in rows.iter().enumerate() {
        if findings[position].is_some() {
            continue;
        }
        let above = position.wrapping_sub(1);
        let blocks_above = blocks.partition_point(|block| block[0] < position);
        let around = Around {
            class: &class,
            section: sections.get(blocks_above.wrapping_sub(1)).unwrap_or(&class),
            is_above_all: blocks_above == 0,
            is_amid: is_student(above) && is_student(position + 1),
            follows_summary: matches!(findings.get(above), Some(Some((RowRole::Summary, _)))),
        };
        findings[position] =
            Some(examine(habits, row, &around)).filter(|&(role, _)| is_wanted(role));
    }
}

/// Only a labelled row of figures is left to be examined, since it may have the maxima.
fn above_header(habits: &Habits<'_>, row: &Row) -> Option<Finding> {
    let has_figures = !habits.sheet.figures(row).is_empty();
    if has_figures && habits.label(row).is_some_and(|label| label.is_whole) {
        None
    } else if has_figures && habits.has_real_id(row) {
        Some((
            RowRole::Doubtful,
            "it looks like one, but is above the header",
        ))
    } else {
        Some((RowRole::Heading, "it is above the header"))
    }
}

/// The role of a row that needs no comparing with the others' scores.
fn at_a_glance(habits: &Habits<'_>, row: &Row) -> Option<Finding> {
    let sheet = habits.sheet;
    let is_test_student = sheet.platform.is_some_and(|platform| {
        sheet
            .personal_cells(row)
            .any(|text| platform.test_student.matches(text))
    });
    let mut texts = row
        .cells
        .iter()
        .map(|cell| &*cell.text)
        .filter(|text| !text.is_empty());
    let first = texts.next().unwrap_or_default();
    let is_one_text =
        !is_figure(first) && texts.clone().count() > 1 && texts.all(|text| text == first);
    let identity = habits.identity(row);
    let has_real_id = habits.has_real_id(row);
    match (identity, habits.label(row)) {
        _ if is_test_student => Some((RowRole::TestStudent, "the platform adds it")),
        _ if !has_real_id && habits.repeats_header(row) => {
            Some((RowRole::Header, "it has the header's titles"))
        }
        _ if is_one_text => Some((RowRole::Section, "it has one text all the way across")),
        (_, Some(label)) if label.is_sure() => {
            has_real_id.then_some((RowRole::Doubtful, "it has an id, and a label for a name"))
        }
        (Identity::Sure, _) => Some((RowRole::Student, "it has an id like the others'")),
        (Identity::Alike, None) => Some(ALIKE),
        _ => None,
    }
}

/// A row with an unknown label may look like one more student, and then is mostly the last. This
/// says what sets it apart from the `others`, if anything does.
fn doubt_about_last(habits: &Habits<'_>, row: &Row, others: &[&Row]) -> Option<&'static str> {
    let sheet = habits.sheet;
    let details = |row: &Row| sheet.personal_cells(row).count();
    let lacks_a_detail = others.iter().all(|other| details(other) > details(row));
    let is_alike = habits.identity(row) == Identity::Alike;
    if !is_alike && !lacks_a_detail {
        let is_short = others
            .iter()
            .all(|other| sheet.id(other).len() > sheet.id(row).len() + 1);
        let is_bare = !habits.has_usual_name(row) && !habits.has_scores(row);
        return (is_short && is_bare)
            .then_some("it has no scores, and a shorter id than all the others");
    }

    let figures = sheet.figures(row);
    let class = Statistics::new(others.iter().copied());
    let is_round = |Figure { value, .. }: &Figure| {
        value % 5.0 == 0.0 || *value == figures[0].value && *value > 10.0
    };
    let is_perfect = figures.len() > 1
        && figures.iter().all(is_round)
        && class.is_bounded_by(&figures)
        && !class.is(&figures, Statistic::Lowest);
    let (first, previous) = (others[0].number, others[others.len() - 1].number);
    let follows_gap = row.number > previous + 1 && previous - first + 1 == others.len() as u64;
    let key = |row: &Row| folded(&sheet.id(row));
    let is_out_of_order = others.len() >= FEWEST_IN_ORDER
        && key(row) < key(others[others.len() - 1])
        && others.is_sorted_by_key(|other| key(other));
    let mut numbers = sheet
        .columns
        .iter()
        .filter(|column| column.role == ColumnRole::RowNumber);
    let lacks_number = numbers.any(|column| {
        let is_blank = |row: &Row| row.text(column.index).is_empty();
        is_blank(row) && !others.iter().any(|other| is_blank(other))
    });
    let doubts = [
        (
            class.is_summed_up_by(&figures),
            "it is the mean or the sum of the others",
        ),
        (
            is_alike && lacks_number,
            "every other student has a row number",
        ),
        (is_alike && (follows_gap || is_out_of_order), SET_APART),
        (is_alike && is_perfect, PERFECT),
    ];
    doubts
        .into_iter()
        .find_map(|(holds, doubt)| holds.then_some(doubt))
}

/// The role of a row that is not plainly a student.
fn examine(habits: &Habits<'_>, row: &Row, around: &Around<'_>) -> Finding {
    let sheet = habits.sheet;
    let (identity, label) = (habits.identity(row), habits.label(row));
    let is_alike = identity == Identity::Alike;
    let could_be_name = label.is_none_or(|label| label.could_be_name);
    let figures = sheet.figures(row);
    let is_unnamed = sheet.id(row).is_empty() && !habits.has_usual_name(row);
    if around.is_above_all
        && sheet.platform.is_some_and(|platform| platform.has_preamble)
        && is_unnamed
    {
        let role = if sheet
            .values(row)
            .any(|(_, text)| text.replace(',', ".").parse::<f64>().is_ok())
        {
            RowRole::Maxima
        } else {
            RowRole::Setting
        };
        return (role, "the platform has it before the students");
    }
    if !(habits.has_scores(row) || is_alike && could_be_name) {
        let (column, text) = row.filled().next().unwrap_or_default();
        let is_under_titles = column > sheet.id && sheet.personal_cells(row).next().is_none();
        return if is_under_titles && around.is_above_all && !is_figure(text) {
            (RowRole::Subtitles, "it has only words, under the header")
        } else if identity != Identity::Missing && could_be_name {
            (
                RowRole::Doubtful,
                "it has no scores, and is written unlike the others",
            )
        } else {
            (
                RowRole::Note,
                "it has no scores, and no id like the others'",
            )
        };
    }

    let has_words = sheet
        .values(row)
        .any(|(_, text)| text.contains(char::is_alphabetic));
    let is_statistic = around.either(|class| class.is_any_statistic(&figures));
    let fits = label.is_some_and(|label| match label.meaning {
        Meaning::Key => label.is_whole && figures.is_empty() && (around.is_above_all || !is_alike),
        _ if is_alike && has_words => false,
        Meaning::Setting => around.is_above_all || !is_alike,
        Meaning::Points | Meaning::Max => around.class.is_bounded_by(&figures),
        Meaning::Summary => is_statistic,
        Meaning::Total => is_statistic || around.class.is_bounded_by(&figures),
        Meaning::Section | Meaning::Vague => false,
    });
    let is_summary = around.either(|class| class.is_summed_up_by(&figures))
        || around.follows_summary && is_statistic && figures.len() > 1;
    match label {
        Some(label) if label.is_sure() || label.is_whole && fits && !is_alike => {
            (as_labelled(label, &figures, around), "its label says so")
        }
        _ if is_alike && could_be_name && (around.is_amid || !fits) => ALIKE,
        _ if is_alike && could_be_name => (RowRole::Doubtful, LIKE_A_NAME),
        _ if is_alike => (RowRole::Doubtful, "it has a word that labels have"),
        _ if is_summary && !around.is_amid && !habits.has_usual_name(row) => (
            RowRole::Summary,
            "it is the mean, the sum or another statistic of the students",
        ),
        _ if sheet.id(row).is_empty() => (RowRole::Doubtful, "it has scores, but no id"),
        _ => (
            RowRole::Doubtful,
            "it has scores, but is written unlike the others",
        ),
    }
}

/// `Max` under the class may be only its best scores, and `Points` only its sums.
fn as_labelled(label: Label, figures: &[Figure], around: &Around<'_>) -> RowRole {
    let class = around.class;
    let is_sum = around.either(|class| class.students > 1 && class.is(figures, Statistic::Sum));
    let is_beyond_all = class.is_bounded_by(figures) && !class.is(figures, Statistic::Highest);
    match label.meaning {
        Meaning::Setting => RowRole::Setting,
        Meaning::Key => RowRole::Key,
        Meaning::Points if around.is_above_all || !is_sum => RowRole::Maxima,
        Meaning::Max if around.is_above_all || is_beyond_all => RowRole::Maxima,
        _ => RowRole::Summary,
    }
}
