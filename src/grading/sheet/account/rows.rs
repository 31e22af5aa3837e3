//! Telling students from maxima, averages, sections and notes.
//!
//! A row with an id or a name like the others' is a student. Any other is left out only if it has no
//! scores, if its label is a known one, or if it is exactly the class's mean or sum. What remains is
//! doubtful, and the teacher is asked.

use std::collections::HashMap;

use super::label::{Label, Meaning, Style};
use super::roles::{ColumnRole, RowRole};
use super::statistics::{Figure, Statistic, Statistics};
use crate::grading::sheet::Sheet;
use crate::grading::sheet::row::{Origin, Row, is_figure};
use crate::grading::sheet::title::Words;

/// A role, and the evidence for it.
pub(super) type Finding = (RowRole, &'static str);

/// These are the doubts about a row that is more likely a student than not.
pub(super) const PERFECT: &str = "it has no id, comes last, and has round scores that nobody beats";
pub(super) const LIKE_A_NAME: &str = "it could be a name, or a label";

/// A way of writing that more rows than this have is no label's.
const MOST_LABELS: usize = 3;

/// The role of each of `rows`, of which the one at `header` is the header.
pub(super) fn classify(sheet: &Sheet, rows: &[Row], header: usize) -> Vec<Finding> {
    let body = || {
        rows[header + 1..]
            .iter()
            .filter(|row| row.filled().count() > 1)
    };
    let class = Class {
        sheet,
        ids: Styles::new(body().map(|row| sheet.id(row))),
        names: Styles::new(body().map(|row| sheet.name(row))),
    };
    let told = [
        (RowRole::Ignored, sheet.called(&sheet.options.ignored_rows)),
        (RowRole::Maxima, sheet.called(&sheet.options.max_rows)),
        (RowRole::Student, sheet.called(&sheet.options.student_rows)),
    ];
    let plain = rows.iter().enumerate().map(|(position, row)| {
        if position == header {
            return Some((RowRole::Header, "it has the titles"));
        }
        let told = told.iter().find(|(_, has)| has(row));
        let told = told.map(|&(role, _)| (role, super::AS_ASKED));
        told.or_else(|| class.at_a_glance(row, position < header))
    });
    let mut findings: Vec<Option<Finding>> = plain.collect();
    class.doubt_last(rows, &mut findings);
    if findings.iter().all(Option::is_some) {
        return findings.into_iter().flatten().collect();
    }

    // A student whose name is like a label is found first, since the summaries count them too.
    for keeps_all in [false, true] {
        let students: Vec<usize> = (0..rows.len())
            .filter(|&at| is_student(&findings, at))
            .collect();
        let statistics = |block: &[usize]| Statistics::new(block.iter().map(|&at| &rows[at]));
        let whole = statistics(&students);
        let blocks: Vec<&[usize]> = students.chunk_by(|a, b| a + 1 == *b).collect();
        let by_block = blocks.iter().filter(|_| blocks.len() > 1);
        let by_block: Vec<Statistics> = by_block.map(|block| statistics(block)).collect();
        for (position, row) in rows.iter().enumerate() {
            if findings[position].is_some() {
                continue;
            }
            let blocks_above = blocks.partition_point(|block| block[0] < position);
            let above = position.checked_sub(1).and_then(|above| findings[above]);
            let around = Around {
                class: &whole,
                section: by_block.get(blocks_above.wrapping_sub(1)).unwrap_or(&whole),
                is_above_all: blocks_above == 0,
                is_amid: is_student(&findings, position.wrapping_sub(1))
                    && is_student(&findings, position + 1),
                follows_summary: matches!(above, Some((RowRole::Summary, _))),
            };
            let finding = class.examine(row, &around);
            findings[position] =
                Some(finding).filter(|_| keeps_all || finding.0 == RowRole::Student);
        }
    }
    findings.into_iter().flatten().collect()
}

fn is_student(findings: &[Option<Finding>], position: usize) -> bool {
    matches!(findings.get(position), Some(Some((RowRole::Student, _))))
}

/// How many of a column's texts are written in each way, known labels apart.
struct Styles {
    counts: HashMap<Style, usize>,
    commonest: Option<Style>,
}

impl Styles {
    fn new(texts: impl Iterator<Item = impl AsRef<str>>) -> Self {
        const SAMPLE: usize = 1000;
        let mut counts = HashMap::new();
        for text in texts.take(SAMPLE) {
            let text = text.as_ref();
            let is_label = |label: Label| label.is_whole && label.meaning != Meaning::Section;
            if !text.is_empty() && !Label::of(text).is_some_and(is_label) {
                *counts.entry(Style::of(text)).or_insert(0) += 1;
            }
        }
        let commonest = counts.iter().max_by_key(|&(style, count)| (count, style));
        let commonest = commonest.map(|(&style, _)| style);
        Self { counts, commonest }
    }

    fn is_usual(&self, text: &str) -> bool {
        let style = Style::of(text);
        let is_common =
            self.commonest == Some(style) || self.counts.get(&style) > Some(&MOST_LABELS);
        !text.is_empty() && is_common
    }
}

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

struct Class<'a> {
    sheet: &'a Sheet,
    ids: Styles,
    names: Styles,
}

impl Class<'_> {
    /// Whether the ids are of a kind that no label has. Numbers of rows are often dragged too far.
    fn has_real_ids(&self) -> bool {
        self.ids.commonest.is_some_and(Style::is_id) && !(self.is_numbered() && self.has_names())
    }

    fn is_numbered(&self) -> bool {
        self.sheet.columns[self.sheet.id].role == ColumnRole::RowNumber
    }

    fn has_names(&self) -> bool {
        self.names.commonest.is_some()
    }

    /// The role of a row that needs no comparing with the others' scores.
    fn at_a_glance(&self, row: &Row, is_above_header: bool) -> Option<Finding> {
        let (id, name) = (self.sheet.id(row), self.sheet.name(row));
        let has_id = is_id(&id);
        if is_above_header {
            let is_labelled = Label::of(&self.label(row)).is_some_and(|label| label.is_whole);
            return match self.figures(row).len() {
                1.. if is_labelled => None,
                1.. if has_id && self.ids.is_usual(&id) => Some((
                    RowRole::Doubtful,
                    "it looks like one, but is above the header",
                )),
                _ => Some((RowRole::Heading, "it is above the header")),
            };
        }
        if !has_id && self.repeats_header(row) {
            return Some((RowRole::Header, "it has the header's titles"));
        }
        if let Some(platform) = self.sheet.platform
            && self
                .sheet
                .personal_cells(row)
                .any(|text| platform.test_student.matches(text))
        {
            return Some((RowRole::TestStudent, "the platform adds it"));
        }
        if is_one_merged_label(row) {
            return Some((RowRole::Section, "it has one text all the way across"));
        }

        self.by_identity(row, &id, &name)
    }

    /// Whether what says who the row is shows it to be a student.
    fn by_identity(&self, row: &Row, id: &str, name: &str) -> Option<Finding> {
        let label = self.claim(row);
        let has_usual_id = self.ids.is_usual(id);
        let has_usual_name = self.names.is_usual(name);
        let has_own_id = self.has_real_ids() && has_usual_id;
        if label.is_some_and(Label::is_sure) {
            return has_own_id
                .then_some((RowRole::Doubtful, "it has an id, and a label for a name"));
        }
        let others = self.sheet.columns.iter();
        let mut others = others.filter(|column| column.role == ColumnRole::Identifier);
        let has_both = !self.sheet.has_names_for_ids()
            && !self.is_numbered()
            && !id.is_empty()
            && !name.is_empty();
        let signs = [has_usual_id, has_usual_name, self.has_scores(row)];
        let evidence = if has_own_id || is_id(id) && !self.has_names() && self.has_scores(row) {
            "it has an id like the others'"
        } else if others.any(|column| Style::of(row.text(column.index)).is_id()) {
            "it has an id or an address"
        } else if has_both && signs.into_iter().filter(|&sign| sign).count() > 1 {
            "it has an id and a name"
        } else if label.is_none() && self.is_like_the_others(row) {
            "it is written like the others"
        } else {
            return None;
        };
        Some((RowRole::Student, evidence))
    }

    /// What the row's label says that it is. `Group 3` with scores may well be who handed them in.
    fn claim(&self, row: &Row) -> Option<Label> {
        let label = Label::of(&self.label(row))?;
        (label.meaning != Meaning::Section || !self.has_scores(row)).then_some(label)
    }

    /// Where only a name or a login says who a row is, whether this one's is written as most are.
    fn is_like_the_others(&self, row: &Row) -> bool {
        let (id, name) = (self.sheet.id(row), self.sheet.name(row));
        let is_alike = self.ids.is_usual(&id) && (name.is_empty() || self.names.is_usual(&name));
        is_alike && !self.has_real_ids() && (name.is_empty() != self.has_names())
    }

    /// A row with an unknown label may look like one more student, and then is mostly the last.
    fn doubt_last(&self, rows: &[Row], findings: &mut [Option<Finding>]) {
        let students = (0..rows.len()).filter(|&at| is_student(findings, at));
        let students: Vec<usize> = students.collect();
        if let [others @ .., last] = &students[..]
            && others.len() > 1
            && findings[*last] != Some((RowRole::Student, super::AS_ASKED))
            && let Some(doubt) = self.doubt(
                &rows[*last],
                &Vec::from_iter(others.iter().map(|&at| &rows[at])),
            )
        {
            findings[*last] = Some((RowRole::Doubtful, doubt));
        }
    }

    /// What sets the last `row` apart from the `others`, if anything does.
    fn doubt(&self, row: &Row, others: &[&Row]) -> Option<&'static str> {
        let details = |row: &Row| self.sheet.personal_cells(row).count();
        if self.has_real_ids() && others.iter().any(|other| details(other) <= details(row)) {
            let length = |row: &Row| self.sheet.id(row).len();
            let is_short = others.iter().all(|other| length(other) > length(row) + 1);
            let is_bare = !self.names.is_usual(&self.sheet.name(row)) && !self.has_scores(row);
            return (is_short && is_bare)
                .then_some("it has no scores, and a shorter id than all the others");
        }
        let figures = self.figures(row);
        let class = Statistics::new(others.iter().copied());
        let is_round = |figure: &Figure| {
            figure.value % 5.0 == 0.0 || figure.value == figures[0].value && figure.value > 10.0
        };
        let is_perfect = figures.len() > 1
            && figures.iter().all(is_round)
            && class.is_bounded_by(&figures)
            && !class.is(&figures, Statistic::Lowest);
        let lacks_number = self.sheet.columns.iter().any(|column| {
            let is_blank = |row: &Row| row.text(column.index).is_empty();
            column.role == ColumnRole::RowNumber
                && is_blank(row)
                && !others.iter().any(|other| is_blank(other))
        });
        if self.has_real_ids()
            || details(row) > self.sheet.name.len().max(1) + usize::from(self.is_numbered())
        {
            let is_lacking = others.iter().all(|other| details(other) > details(row));
            (is_lacking && class.is_summed_up_by(&figures))
                .then_some("it is the mean or the sum of the others")
        } else if class.is_summed_up_by(&figures) {
            Some("it is the mean or the sum of the others")
        } else if lacks_number {
            Some("every other student has a row number")
        } else {
            is_perfect.then_some(PERFECT)
        }
    }

    /// The role of a row that is not plainly a student.
    fn examine(&self, row: &Row, around: &Around<'_>) -> Finding {
        let text = self.label(row);
        let label = self.claim(row);
        let figures = self.figures(row);
        let is_alike = self.is_like_the_others(row);
        if !self.has_scores(row) && !(is_alike && label.is_some_and(|label| label.could_be_name)) {
            return self.without_scores(row, &text, label, around);
        }
        let has_preamble = self
            .sheet
            .platform
            .is_some_and(|platform| platform.has_preamble);
        if has_preamble
            && around.is_above_all
            && !figures.is_empty()
            && self.sheet.id(row).is_empty()
        {
            return (RowRole::Maxima, "the platform has the maxima there");
        }

        let is_bound = around.class.is_bounded_by(&figures);
        let is_statistic = around.either(|class| class.is_any_statistic(&figures));
        let has_words = self
            .values(row)
            .any(|(_, text)| text.contains(char::is_alphabetic));
        let fits = |label: Label| match label.meaning {
            Meaning::Key if !label.is_whole => false,
            Meaning::Key => figures.is_empty() && (around.is_above_all || !is_alike),
            _ if is_alike && has_words => false,
            Meaning::Setting => around.is_above_all || !is_alike,
            Meaning::Points | Meaning::Max => is_bound,
            Meaning::Summary => is_statistic,
            Meaning::Total => is_bound || is_statistic,
            Meaning::Section | Meaning::Vague => false,
        };
        match label {
            Some(label) if label.is_sure() => self.as_labelled(label, &figures, around),
            Some(label) if label.is_whole && !is_alike && fits(label) => {
                self.as_labelled(label, &figures, around)
            }
            Some(label) if is_alike && label.could_be_name && (around.is_amid || !fits(label)) => {
                (RowRole::Student, "it is written like the others")
            }
            Some(label) if is_alike && label.could_be_name => (RowRole::Doubtful, LIKE_A_NAME),
            _ if is_alike => (RowRole::Doubtful, "it has a word that labels have"),
            _ if !around.is_amid && around.either(|class| class.is_summed_up_by(&figures)) => (
                RowRole::Summary,
                "it is the mean or the sum of the students",
            ),
            _ if around.follows_summary && is_statistic && figures.len() > 1 => {
                (RowRole::Summary, "it is a statistic of the students")
            }
            _ if self.sheet.id(row).is_empty() => (RowRole::Doubtful, "it has scores, but no id"),
            _ => (
                RowRole::Doubtful,
                "it has scores, but is written unlike the others",
            ),
        }
    }

    fn as_labelled(&self, label: Label, figures: &[Figure], around: &Around<'_>) -> Finding {
        let is =
            |statistic| around.either(|class| class.students > 1 && class.is(figures, statistic));
        let is_bound = around.class.is_bounded_by(figures);
        let role = match label.meaning {
            Meaning::Setting => RowRole::Setting,
            Meaning::Key => RowRole::Key,
            Meaning::Points | Meaning::Max if around.is_above_all => RowRole::Maxima,
            Meaning::Points if !is(Statistic::Sum) => RowRole::Maxima,
            Meaning::Max if is_bound && !around.class.is(figures, Statistic::Highest) => {
                RowRole::Maxima
            }
            _ => RowRole::Summary,
        };
        (role, "its label says so")
    }

    /// A row with no scores is a section, a note, the header's second line, or an absent student.
    fn without_scores(
        &self,
        row: &Row,
        text: &str,
        label: Option<Label>,
        around: &Around<'_>,
    ) -> Finding {
        let is_nameless = self.sheet.personal_cells(row).next().is_none();
        let first = row.filled().next().map_or(0, |(column, _)| column);
        let has_preamble = self
            .sheet
            .platform
            .is_some_and(|platform| platform.has_preamble);
        // Nobody is called `Gruppe A` or `Kurs 2`, unless the others are called like that.
        let ends_in_mark = text
            .rsplit_once(' ')
            .is_some_and(|(_, last)| last.len() == 1);
        let is_nameable = !matches!(Style::of(text), Style::Remark | Style::Date)
            && (!ends_in_mark || self.names.is_usual(text));
        let name = self.sheet.name(row);
        let could_be_student = match (self.sheet.has_names_for_ids(), row.filled().count()) {
            (true, _) => !name.is_empty(),
            (false, 1) => {
                self.names.is_usual(&name) || !self.has_names() && is_id(text) && !is_nameless
            }
            (false, _) => !name.is_empty() || is_id(&self.sheet.id(row)) && !self.is_numbered(),
        };
        if around.is_above_all && has_preamble {
            (RowRole::Setting, "the platform has its settings there")
        } else if is_nameless
            && around.is_above_all
            && first > self.sheet.id
            && !is_figure(row.text(first))
        {
            (RowRole::Subtitles, "it has only words, under the header")
        } else if could_be_student && is_nameable && label.is_none_or(|label| label.could_be_name) {
            (
                RowRole::Doubtful,
                "it has no scores, and is written unlike the others",
            )
        } else {
            (
                RowRole::Note,
                "it has no scores, and no id like the others'",
            )
        }
    }

    /// Whether the row has the title of the ids, and one more.
    fn repeats_header(&self, row: &Row) -> bool {
        let is_title = |column: usize| {
            let title = &self.sheet.columns[column].title;
            !title.text.is_empty() && Words::new(row.text(column)).key() == title.words.key()
        };
        let has_title = |text: &str| {
            let words = Words::new(text);
            self.sheet
                .columns
                .iter()
                .any(|column| column.title.words.key() == words.key())
        };
        let mut people = self
            .sheet
            .columns
            .iter()
            .filter(|column| column.is_personal());
        people.any(|column| is_title(column.index))
            && row.filled().filter(|(_, text)| has_title(text)).count() > 1
    }

    /// What the row calls itself: its id unless that is a number, its name, or its first words.
    fn label(&self, row: &Row) -> String {
        let texts = [self.sheet.id(row).into_owned(), self.sheet.name(row)];
        let own = texts.into_iter().find(|text| !is_figure(text));
        own.unwrap_or_else(|| {
            let first = row.filled().next().map_or("", |(_, text)| text);
            first.to_owned()
        })
    }

    /// The cells that don't say who the row is.
    fn values<'r>(&'r self, row: &'r Row) -> impl Iterator<Item = (usize, &'r str)> {
        row.filled()
            .filter(|&(column, _)| !self.sheet.columns[column].is_personal())
    }

    /// Whether the row has a number or an answer. A spare row may have formulas, which are neither.
    fn has_scores(&self, row: &Row) -> bool {
        let is_answer = |text: &str| {
            let letters = text.split([')', '.', ':']).next().unwrap_or_default();
            letters.len() == 1 || letters.bytes().all(|letter| b"ABCDE,; ".contains(&letter))
        };
        let is_typed = |column: usize| {
            row.cell(column)
                .is_some_and(|cell| cell.origin == Origin::Typed)
        };
        let is_named = self.sheet.personal_cells(row).any(|text| !is_figure(text));
        self.values(row).any(|(column, text)| {
            let is_score =
                Figure::new(column, text).is_some() || is_figure(text) || is_answer(text);
            is_score && text != "-" && (is_named || is_typed(column))
        })
    }

    fn figures(&self, row: &Row) -> Vec<Figure> {
        let figure = |(column, text)| Figure::new(column, text);
        self.values(row).filter_map(figure).collect()
    }
}

/// Whether no label is written as `text` is.
fn is_id(text: &str) -> bool {
    let style = Style::of(text);
    style.is_id() || style == Style::Login && text.contains(char::is_numeric)
}

fn is_one_merged_label(row: &Row) -> bool {
    let mut texts = row
        .cells
        .iter()
        .map(|cell| &*cell.text)
        .filter(|text| !text.is_empty());
    let first = texts.next().unwrap_or_default();
    !is_figure(first) && texts.clone().count() > 1 && texts.all(|text| text == first)
}
