//! Telling students from maxima, averages, sections and notes.
//!
//! A row with an id or a name like the others' is a student. Any other is left out only if it has
//! no scores, if its label is a known one, or if it is exactly the class's mean or sum. What
//! remains is doubtful, and the teacher is asked.

use std::cell::LazyCell;

use support::text::folded;

use super::AS_ASKED;
use super::evidence::{ClassFigures, RowFigures, RowLabel, RowMeaning, StyleCounts, TextStyle};
use crate::sheet::RowRole::{self, Doubtful, Maxima, Note, Student, Summary};
use crate::sheet::row::{Cell, CellOrigin, Row, is_figure};
use crate::sheet::score::approximate;
use crate::sheet::{ColumnRole, FoldedWords, Setting, Sheet};

/// A role, and the evidence for it.
pub(super) type RowFinding = (RowRole, &'static str);

/// These are the doubts about a row that is more likely a student than not.
pub(super) const LIKELY_STUDENTS: [&str; 3] = [
    "it has no id, comes first or last, and has round scores that nobody beats",
    "it has no id, and comes after an empty row or out of alphabetical order",
    "it could be a name, or a label",
];
/// The fewest names that are not in alphabetical order by chance.
const FEWEST_IN_ORDER: usize = 5;

/// The role of each of `rows`, of which the one at `header` is the header.
pub(super) fn classify(sheet: &Sheet, rows: &[Row], header: usize) -> Vec<RowFinding> {
    let body = rows[header + 1..].iter();
    let body = body.filter(|row| row.filled().count() > 1);
    let mut class = RowClassifier {
        sheet,
        ids: StyleCounts::new(body.clone().map(|row| sheet.id(row))),
        names: StyleCounts::new(body.map(|row| sheet.name(row))),
        has_headings: false,
    };
    let told = [
        (RowRole::Ignored, sheet.called(Setting::IgnoreRows)),
        (Maxima, sheet.called(Setting::MaxRows)),
        (Student, sheet.called(Setting::StudentRows)),
    ];
    let plain = |(position, row): (usize, &Row)| match told.iter().find(|(_, has)| has(row)) {
        _ if position == header => Some((RowRole::Header, "it has the titles")),
        Some(&(role, _)) => Some((role, AS_ASKED)),
        None if position < header => class.above_header(row),
        None => class.at_a_glance(row),
    };
    let mut findings: Vec<Option<RowFinding>> = rows.iter().enumerate().map(plain).collect();
    let is_student = |&at: &usize| matches!(findings[at], Some((Student, _)));
    let positions: Vec<usize> = (0..rows.len()).filter(is_student).collect();
    let students: Vec<&Row> = positions.iter().map(|&at| &rows[at]).collect();
    if let [first, _, .., last] = positions[..] {
        for at in [first, last] {
            if findings[at] != Some((Student, AS_ASKED))
                && let Some(doubt) = class.doubt_at_edge(&rows[at], &students)
            {
                findings[at] = Some((Doubtful, doubt));
            }
        }
    }
    let is_lone = |&at: &usize| findings[at].is_none() && rows[at].filled().count() == 1;
    let lone = Vec::from_iter((header..rows.len()).filter(is_lone));
    class.has_headings = lone.len() > 1 && lone.first() < positions.first();

    // Most sheets have no row left to compare with the class.
    let contents = LazyCell::new(|| ClassFigures::new(sheet, students.iter().copied()));
    let finding = |(row, finding): (&Row, Option<RowFinding>)| {
        let above = students.partition_point(|student| student.number < row.number);
        let is_amid = above > 0 && above < students.len();
        finding.unwrap_or_else(|| {
            class.examine(row, &contents.compare(sheet, row), above == 0, is_amid)
        })
    };
    rows.iter().zip(findings).map(finding).collect()
}

/// How a sheet's students are written.
struct RowClassifier<'s> {
    sheet: &'s Sheet,
    ids: StyleCounts,
    names: StyleCounts,
    /// Whether lone texts divide the class, beginning above its first student.
    has_headings: bool,
}

impl RowClassifier<'_> {
    /// Whether the ids are of a kind that no label has. Numbers of rows are often dragged too far,
    /// so they count only where there are no names.
    fn has_real_ids(&self) -> bool {
        let is_numbered = self.sheet.columns[self.sheet.id].role == ColumnRole::RowNumber;
        self.ids.commonest.is_some_and(TextStyle::is_id)
            && !(is_numbered && self.names.commonest.is_some())
    }

    fn has_real_id(&self, row: &Row) -> bool {
        self.has_real_ids() && self.ids.is_usual(&self.sheet.id(row))
    }

    /// Whether the row has an id with a digit, an address, or both an id and a name.
    fn is_identified(&self, row: &Row) -> bool {
        let sheet = self.sheet;
        let is_id = |text: &str| {
            let style = TextStyle::of(text);
            style.is_id() || style == TextStyle::Login && text.contains(char::is_numeric)
        };
        let mut ids = row
            .filled()
            .filter(|&(at, _)| sheet.columns[at].holds_ids());
        let name = sheet.name(row);
        let has_both = |id: &str| match self.ids.is_usual(id) {
            true => !name.is_empty(),
            false => self.names.is_usual(&name) && self.has_scores(row),
        };
        ids.any(|(_, id)| is_id(id) || has_both(id))
    }

    /// Whether only a name or a login says who the row is, and it is written as most are.
    fn is_alike(&self, row: &Row) -> bool {
        let is_named = self.names.commonest.is_none() || self.names.is_usual(&self.sheet.name(row));
        !self.has_real_ids() && is_named && self.ids.is_usual(&self.sheet.id(row))
    }

    /// What the row's label says that it is. `Group 3` with scores may well be who handed them in.
    fn label(&self, row: &Row) -> Option<RowLabel> {
        let label = RowLabel::of(&self.sheet.label(row))?;
        let is_group =
            label.meaning == RowMeaning::Section && label.is_whole && self.has_scores(row);
        (!is_group).then_some(label)
    }

    /// Whether the row has a number or an answer. A spare row may have formulas, which are neither.
    fn has_scores(&self, row: &Row) -> bool {
        let is_named = self.sheet.personal_cells(row).any(|text| !is_figure(text));
        self.sheet.values(row).any(|(column, text)| {
            let start = text.split([')', '.', ':']).next().unwrap_or_default();
            let is_answer = start.len() == 1 || start.chars().all(|sign| "ABCDE,; ".contains(sign));
            let is_typed = |cell: &Cell| cell.origin == CellOrigin::Typed;
            let is_score = is_answer || is_figure(text) || approximate(text).is_some();
            is_score && text != "-" && (is_named || row.cell(column).is_some_and(is_typed))
        })
    }

    /// The role of a row above the header. A labelled row of figures has none yet, since it may
    /// have the maxima.
    fn above_header(&self, row: &Row) -> Option<RowFinding> {
        let mut values = self.sheet.values(row);
        let has_figures = values.any(|(_, text)| approximate(text).is_some());
        if has_figures && self.label(row).is_some_and(|label| label.is_whole) {
            None
        } else if has_figures && self.has_real_id(row) {
            Some((Doubtful, "it looks like one, but is above the header"))
        } else {
            Some((RowRole::Heading, "it is above the header"))
        }
    }

    /// The role of a row that needs no comparing with the others' scores.
    fn at_a_glance(&self, row: &Row) -> Option<RowFinding> {
        let sheet = self.sheet;
        let is_test_student = sheet.platform.is_some_and(|platform| {
            let mut cells = sheet.personal_cells(row);
            cells.any(|text| platform.test_student.matches(text))
        });
        let is_title = |text: &str| {
            let (words, mut columns) = (FoldedWords::new(text), sheet.columns.iter());
            !is_figure(text) && columns.any(|column| column.title.words.key() == words.key())
        };
        let repeats_header = || {
            sheet.personal_cells(row).any(is_title)
                && row.filled().filter(|(_, text)| is_title(text)).count() > 1
        };
        let is_one_text =
            row.cells.len() > 2 && row.cells.iter().all(|cell| cell.text == row.cells[0].text);
        let has_real_id = self.has_real_id(row);
        match self.label(row) {
            _ if is_test_student => Some((RowRole::TestStudent, "the platform adds it")),
            _ if !has_real_id && repeats_header() => Some((RowRole::Header, "it has the titles")),
            _ if !has_real_id && is_one_text => Some((Note, "it has one text all the way across")),
            Some(label) if label.is_sure() => {
                has_real_id.then_some((Doubtful, "it has an id, and a label for a name"))
            }
            _ if has_real_id || self.is_identified(row) => Some((Student, "it has an id")),
            Some(label) if label.is_whole || !label.could_be_name => None,
            _ => self
                .is_alike(row)
                .then_some((Student, "it is written like the others")),
        }
    }

    /// A row with an unknown label may look like one more student, and then is mostly the first or
    /// the last of the `students`. This says what sets it apart, if anything does.
    fn doubt_at_edge(&self, row: &Row, students: &[&Row]) -> Option<&'static str> {
        let sheet = self.sheet;
        let has_odd_name = self.names.commonest.is_some() && !self.names.is_usual(&sheet.name(row));
        let is_bare = !self.has_real_ids() && !self.is_identified(row);
        if !is_bare && !has_odd_name {
            return None;
        }
        let mut others = students.to_vec();
        others.retain(|other| other.number != row.number);
        let (first, previous) = (others.first()?, others.last()?);
        let is_last = row.number > previous.number;
        let own = ClassFigures::new(sheet, others.iter().copied()).compare(sheet, row);
        let is_round = |&score: &f64| score % 5.0 == 0.0 || score == own.numbers[0] && score > 10.0;
        let is_perfect = own.is_unbeaten && !own.is_lowest && own.numbers.iter().all(is_round);
        let is_one_block = previous.number - first.number < others.len() as u64;
        let key = |row: &&Row| folded(&sheet.id(row));
        let is_sorted = others.len() >= FEWEST_IN_ORDER && others.is_sorted_by_key(key);
        let is_apart = is_sorted && key(&row) < key(previous)
            || is_one_block && row.number > previous.number + 1;
        let is_short = sheet.id(row).len() + 1 < sheet.id(previous).len();
        if own.is_summary() && (is_last || own.is_uneven()) {
            Some("it is the mean or the sum of the others")
        } else if is_bare && is_perfect && own.numbers.len() > 1 {
            Some(LIKELY_STUDENTS[0])
        } else if !is_last {
            None
        } else if !is_bare {
            (is_short && !self.has_scores(row)).then_some("it has no scores, and a short id")
        } else {
            is_apart.then_some(LIKELY_STUDENTS[1])
        }
    }

    /// The role of a row that is not plainly a student. It may be above all the students, or amid.
    fn examine(&self, row: &Row, own: &RowFigures, is_above: bool, is_amid: bool) -> RowFinding {
        let sheet = self.sheet;
        let (label, is_alike) = (self.label(row), self.is_alike(row));
        let has_usual_name = self.names.is_usual(&sheet.name(row));
        let could_be_name = label.is_none_or(|label| label.could_be_name);
        let has_preamble = sheet.platform.is_some_and(|platform| platform.has_preamble);
        if has_preamble && is_above && sheet.id(row).is_empty() && !has_usual_name {
            let is_number = |(_, text)| text != "-" && is_figure(text);
            let role = match sheet.values(row).any(is_number) {
                true => Maxima,
                false => RowRole::Setting,
            };
            return (role, "the platform has it before the students");
        }
        if !(self.has_scores(row) || is_alike && could_be_name) {
            return self.without_scores(row, could_be_name, is_above);
        }
        let meaning = label.map(|label| label.meaning);
        let is_statistic = own.is_mean_or_sum || own.is_lowest || own.is_unbeaten;
        let fits = is_statistic || matches!(meaning, Some(RowMeaning::Setting | RowMeaning::Key));
        match label {
            Some(label) if label.is_sure() || label.is_whole && fits && !is_alike => {
                (as_labelled(label, own, is_above), "its label says so")
            }
            _ if is_alike && !could_be_name => (Doubtful, "it has a word that labels have"),
            _ if is_alike && fits && !is_amid => (Doubtful, LIKELY_STUDENTS[2]),
            _ if is_alike => (Student, "it is written like the others"),
            None if is_amid
                && sheet.has_names_for_ids()
                && TextStyle::of(&sheet.id(row)).is_full_name() =>
            {
                (Student, "it is a whole name among the others")
            }
            _ if own.is_summary() && !is_amid && !has_usual_name => {
                (Summary, "it is the mean or the sum of the students")
            }
            _ if sheet.id(row).is_empty() => (Doubtful, "it has scores, but no id"),
            _ => (Doubtful, "it has scores, but is written unlike the others"),
        }
    }

    /// A row with no scores is a note, the header's second line, or perhaps a student who did
    /// nothing.
    fn without_scores(&self, row: &Row, could_be_name: bool, is_above: bool) -> RowFinding {
        let (sheet, name) = (self.sheet, self.sheet.name(row));
        let (column, text) = row.filled().next().unwrap_or_default();
        // A lone text is a heading unless it may be a name, and so is `Gruppe A`.
        let may_be_name = sheet.has_names_for_ids() && (name.contains(' ') || !self.has_headings);
        let is_heading = row.filled().count() == 1 && !may_be_name
            || name.rsplit(' ').next().is_some_and(|last| last.len() < 2)
            || TextStyle::of(&sheet.label(row)) == TextStyle::Remark;
        let is_anonymous = sheet.personal_cells(row).next().is_none();
        if is_above && is_anonymous && column > sheet.id && !is_figure(text) {
            (RowRole::Subtitles, "it has only words, under the header")
        } else if could_be_name && (self.names.is_usual(&name) || !is_heading) {
            (Doubtful, "it has no scores, and no id like the others'")
        } else {
            (Note, "it has no scores, and no id like the others'")
        }
    }
}

/// `Max` under the class may be only its best scores, and `Points` only its sums.
fn as_labelled(label: RowLabel, own: &RowFigures, is_above: bool) -> RowRole {
    match label.meaning {
        RowMeaning::Setting => RowRole::Setting,
        RowMeaning::Key => RowRole::Key,
        RowMeaning::Points if is_above || !own.is_summary() => Maxima,
        RowMeaning::Max if is_above || own.is_unbeaten && !own.is_highest => Maxima,
        _ => Summary,
    }
}
