//! Telling students from maxima, averages, sections and notes.
//!
//! Most rows are plainly students: they have an id like the others'. Each of the rest has a label,
//! whose claim is held against the row's numbers and its place. Where they conflict the row is
//! doubtful, and the sheet is refused.

mod label;
mod statistics;
mod surroundings;
mod weigh;

use std::collections::HashMap;

use label::{Label, Meaning, Style};
use statistics::{Figure, Statistics, are_round};
use surroundings::Surroundings;

use super::roles::{ColumnRole, RowRole};
use crate::grading::sheet::header::Header;
use crate::grading::sheet::row::{Row, is_figure};
use crate::grading::sheet::title::{Phrases, Words};
use crate::grading::sheet::{Options, Sheet};

/// A role, and the evidence for it.
pub(super) type Finding = (RowRole, &'static str);

/// Canvas adds a student for the teacher to try the course with.
const TEST_STUDENTS: Phrases = Phrases(
    "student test, test student, aluno teste, aluno testar, testar aluno, estudante teste, \
     estudiante de prueba, de prueba estudiante",
);

/// The role of each of `rows`, of which the one at `header` is the header.
pub(super) fn classify(
    sheet: &Sheet,
    rows: &[Row],
    header: usize,
    options: &Options,
) -> Vec<Finding> {
    let mut class = Class {
        sheet,
        rows,
        header,
        style: commonest_style(sheet, &rows[header + 1..]),
        findings: Vec::new(),
        labels: Vec::new(),
    };
    let titles = Header::new(&rows[header]);
    for (position, row) in rows.iter().enumerate() {
        let finding = if position == header {
            Some((RowRole::Header, "it has a title for the ids or the names"))
        } else {
            let told = class.as_told(row, options);
            told.or_else(|| class.at_a_glance(position, &titles))
        };
        if finding.is_none() {
            class.labels.extend(Label::of(&class.label_text(row)));
        }
        class.findings.push(finding);
    }
    // Students whose names are like labels are found first, since the summaries count them too.
    class.settle(|(role, _)| role == RowRole::Student);
    class.settle(|_| true);
    class.doubt_outer_students(options);
    class.findings.into_iter().flatten().collect()
}

fn commonest_style(sheet: &Sheet, rows: &[Row]) -> Style {
    const SAMPLE: usize = 200;
    let mut counts = HashMap::new();
    for row in rows
        .iter()
        .filter(|row| row.filled().count() > 1)
        .take(SAMPLE)
    {
        let id = sheet.id(row);
        let style = Style::of(&id);
        if !id.is_empty() && (style.is_telling() || Label::of(&id).is_none()) {
            *counts.entry(style).or_insert(0) += 1;
        }
    }
    let commonest = counts
        .into_iter()
        .max_by_key(|&(style, count)| (count, style));
    commonest.map_or(Style::Login, |(style, _)| style)
}

fn is_one_merged_label(row: &Row) -> bool {
    let mut texts: Vec<&str> = row.cells.iter().map(|cell| &*cell.text).collect();
    texts.retain(|text| !text.is_empty());
    texts.len() > 2 && !is_figure(texts[0]) && texts.iter().all(|text| *text == texts[0])
}

struct Class<'a> {
    sheet: &'a Sheet,
    rows: &'a [Row],
    header: usize,
    /// Of most ids.
    style: Style,
    /// By row. `None` until it is settled.
    findings: Vec<Option<Finding>>,
    /// Of the rows that are not plain at a glance.
    labels: Vec<Label>,
}

impl Class<'_> {
    fn as_told(&self, row: &Row, options: &Options) -> Option<Finding> {
        let is_among = |names: &[String]| names.iter().any(|name| self.sheet.is_called(row, name));
        if is_among(&options.ignored_rows) {
            Some((RowRole::Ignored, "as asked"))
        } else if is_among(&options.student_rows) {
            Some((RowRole::Student, "as asked"))
        } else {
            None
        }
    }

    /// The role of a row that needs no comparing with the others.
    fn at_a_glance(&self, position: usize, titles: &Header) -> Option<Finding> {
        let row = &self.rows[position];
        let id = self.sheet.id(row);
        let name = self.sheet.name(row);
        let style = Style::of(&id);
        let is_alike = self.has_usual_id(row);
        if position < self.header {
            return self.above_header(row, is_alike);
        }
        if !(is_alike && style.is_telling()) && titles.is_like(row) {
            return Some((RowRole::Header, "it has the header's titles"));
        }
        if self.is_test_student(row, &name) {
            return Some((RowRole::TestStudent, "the platform's own"));
        }
        if is_one_merged_label(row) {
            return Some((RowRole::Section, "it has one text all the way across"));
        }

        let is_label = |text: &str| Label::of(text).is_some_and(|label| !label.could_be_name);
        if id.is_empty() || (is_label(&name) && Style::of(&name) != Style::Code) {
            return None;
        }
        if is_alike && style.is_telling() {
            return Some((RowRole::Student, "an id like the others'"));
        }
        let is_described =
            self.sheet.personal_cells(row).count() > 1 && !self.sheet.has_names_for_ids();
        if is_described && (is_alike || (self.has_values(row) && !is_label(&id))) {
            return Some((RowRole::Student, "a name or an address beside the id"));
        }
        let is_plain = is_alike && self.has_values(row) && Label::of(&id).is_none();
        is_plain.then_some((RowRole::Student, "an id like the others'"))
    }

    fn has_usual_id(&self, row: &Row) -> bool {
        let id = self.sheet.id(row);
        !id.is_empty() && Style::of(&id) == self.style
    }

    fn above_header(&self, row: &Row, is_alike: bool) -> Option<Finding> {
        let figures = self.figures(row).len();
        let has_only_figures = figures > 1 && figures == row.filled().count();
        if has_only_figures && are_round(&self.figures(row)) {
            return Some((RowRole::PossibleMaxima, "it has only round figures"));
        }
        let label = Label::of(&self.label_text(row));
        if figures > 0 && label.is_some_and(|label| label.meaning != Meaning::Section) {
            return None;
        }
        let has_scores = figures > 1 || (figures == 1 && self.style.is_telling());
        if is_alike && has_scores {
            return Some((
                RowRole::Doubtful,
                "it looks like one, but is above the header",
            ));
        }
        Some((RowRole::Heading, "it is above the header"))
    }

    fn is_test_student(&self, row: &Row, name: &str) -> bool {
        let is_random =
            |text: &str| text.len() >= 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let mut cells = self.sheet.personal_cells(row);
        if cells.any(|text| text.ends_with("_previewuser")) {
            return true;
        }
        self.sheet.is_from_canvas
            && (TEST_STUDENTS.has(Words::new(name).key())
                || self.sheet.personal_cells(row).any(is_random) && self.sheet.id(row).is_empty())
    }

    /// What the row calls itself: its id unless that is a number, its name, or its first cell.
    fn label_text(&self, row: &Row) -> String {
        let id = self.sheet.id(row);
        if !is_figure(&id) {
            return id.into_owned();
        }
        let name = self.sheet.name(row);
        if !name.is_empty() {
            return name;
        }
        let first = row.filled().next().map(|(_, text)| text);
        first
            .filter(|text| !is_figure(text))
            .unwrap_or_default()
            .to_owned()
    }

    /// The cells that don't say who the row is.
    fn values<'r>(&'r self, row: &'r Row) -> impl Iterator<Item = (usize, &'r str)> {
        row.filled().filter(|&(column, _)| {
            let column = self.sheet.columns.get(column);
            column.is_none_or(|column| !column.is_personal())
        })
    }

    fn has_values(&self, row: &Row) -> bool {
        self.values(row).next().is_some()
    }

    fn figures(&self, row: &Row) -> Vec<Figure> {
        let values = self.values(row);
        values
            .filter_map(|(column, text)| Figure::new(column, text))
            .collect()
    }

    fn is_student(&self, position: usize) -> bool {
        matches!(
            self.findings.get(position),
            Some(Some((RowRole::Student, _)))
        )
    }

    /// Weighs each row that is not yet settled, and keeps the findings that `is_wanted` picks.
    fn settle(&mut self, is_wanted: impl Fn(Finding) -> bool) {
        let open: Vec<usize> = (0..self.rows.len())
            .filter(|&position| self.findings[position].is_none())
            .collect();
        if open.is_empty() {
            return;
        }
        let students: Vec<usize> = (0..self.rows.len())
            .filter(|&position| self.is_student(position))
            .collect();
        let statistics = |students: &[usize]| {
            Statistics::new(students.iter().map(|&position| &self.rows[position]))
        };
        let whole = statistics(&students);
        let blocks: Vec<&[usize]> = students.chunk_by(|a, b| a + 1 == *b).collect();
        let mut by_block = Vec::new();
        if blocks.len() > 1 {
            by_block.extend(blocks.iter().map(|block| statistics(block)));
        }

        let mut settled = Vec::new();
        for position in open {
            let below = blocks.partition_point(|block| block[0] < position);
            let beside = by_block
                .iter()
                .take(below + 1)
                .skip(below.saturating_sub(1));
            let surroundings = Surroundings {
                class: &whole,
                beside: beside.collect(),
                is_above_all: below == 0,
                is_below_all: below == blocks.len(),
                is_between_students: self.is_student(position.wrapping_sub(1))
                    && self.is_student(position + 1),
            };
            settled.push((position, self.weigh(position, &surroundings)));
        }
        for (position, finding) in settled {
            self.findings[position] = Some(finding).filter(|&finding| is_wanted(finding));
        }
    }

    /// A row with an unknown label looks like one more student, and stands above or below them all.
    fn doubt_outer_students(&mut self, options: &Options) {
        let mut students: Vec<usize> = (0..self.rows.len()).collect();
        students.retain(|&position| self.is_student(position));
        let [first, _, _, .., last] = students[..] else {
            return;
        };
        for position in [first, last] {
            let row = &self.rows[position];
            let others = students.iter().filter(|&&other| other != position);
            let others: Vec<&Row> = others.map(|&other| &self.rows[other]).collect();
            if self.as_told(row, options).is_some() {
                continue;
            }
            if self.alone_has_no_number(row, &others) {
                let evidence = "every other student has a row number";
                self.findings[position] = Some((RowRole::Doubtful, evidence));
            } else if position == last && self.is_empty_with_odd_id(row, &others) {
                let evidence = "it has no scores, and an id of another length than all the others";
                self.findings[position] = Some((RowRole::Doubtful, evidence));
            } else if position == last && self.may_sum_up(row, &others) {
                let evidence = "it is the mean or the sum of the others";
                self.findings[position] = Some((RowRole::Doubtful, evidence));
            }
        }
    }

    /// Only where no id speaks for the row.
    fn alone_has_no_number(&self, row: &Row, others: &[&Row]) -> bool {
        let columns = self.sheet.columns.iter();
        let mut numbers = columns.filter(|column| column.role == ColumnRole::RowNumber);
        let is_blank = |row: &Row, column: usize| row.text(column).is_empty();
        self.sheet.has_names_for_ids()
            && numbers.any(|number| {
                is_blank(row, number.index)
                    && !others.iter().any(|other| is_blank(other, number.index))
            })
    }

    /// As a count of the students, or a term, under the ids.
    fn is_empty_with_odd_id(&self, row: &Row, others: &[&Row]) -> bool {
        let length = |row: &Row| self.sheet.id(row).len();
        let usual = length(others[0]);
        self.style == Style::Number
            && !self.has_values(row)
            && length(row).abs_diff(usual) > 1
            && others.iter().all(|other| length(other) == usual)
            && !self.sheet.name(row).contains(char::is_uppercase)
    }

    /// Whether a row with nothing but an id or a name has a summary's figures.
    fn may_sum_up(&self, row: &Row, others: &[&Row]) -> bool {
        let figures = self.figures(row);
        let details = |row: &Row| self.sheet.personal_cells(row).count();
        let is_bare = if self.style.is_telling() {
            others.iter().all(|other| details(other) > details(row))
        } else {
            details(row) == 1 || self.sheet.has_names_for_ids()
        };
        is_bare
            && figures.len() > 1
            && Statistics::new(others.iter().copied()).is_surely_summed_up_by(&figures)
    }
}
