//! What one row shows of itself: whether anything identifies it, what its label says, and its scores.

use std::collections::HashMap;

use super::label::{Label, Meaning, Style};
use super::roles::ColumnRole;
use super::statistics::Figure;
use crate::grading::sheet::Sheet;
use crate::grading::sheet::row::{Origin, Row, is_figure};
use crate::grading::sheet::title::Words;

/// A way of writing that more rows than this have is no label's.
const MOST_LABELS: usize = 3;
/// So many rows show how a class's ids and names are written.
const SAMPLE: usize = 1000;

/// How well the cells that say who a row is speak for a student.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Identity {
    /// It has an id like the others', an address, or both an id and a name.
    Sure,
    /// The sheet has only names or logins, and this one is written as most are.
    Alike,
    /// It has a name or an id that could be a student's.
    Possible,
    /// It has none, or a text that is plainly neither.
    Missing,
}

/// How a sheet's students are written.
pub(super) struct Habits<'s> {
    pub sheet: &'s Sheet,
    ids: Styles,
    names: Styles,
}

impl<'s> Habits<'s> {
    /// `body` has the rows under the header.
    pub(super) fn new(sheet: &'s Sheet, body: &[Row]) -> Self {
        let body = || {
            body.iter()
                .filter(|row| row.filled().count() > 1)
                .take(SAMPLE)
        };
        Self {
            sheet,
            ids: Styles::new(body().map(|row| sheet.id(row))),
            names: Styles::new(body().map(|row| sheet.name(row))),
        }
    }

    /// Whether the ids are of a kind that no label has. Numbers of rows are often dragged too far,
    /// so they count only where there are no names.
    fn has_real_ids(&self) -> bool {
        self.ids.commonest.is_some_and(Style::is_id) && !(self.is_numbered() && self.has_names())
    }

    fn is_numbered(&self) -> bool {
        self.sheet.columns[self.sheet.id].role == ColumnRole::RowNumber
    }

    fn has_names(&self) -> bool {
        self.names.commonest.is_some()
    }

    pub(super) fn has_real_id(&self, row: &Row) -> bool {
        self.has_real_ids() && self.ids.is_usual(&self.sheet.id(row))
    }

    pub(super) fn has_usual_name(&self, row: &Row) -> bool {
        self.names.is_usual(&self.sheet.name(row))
    }

    pub(super) fn identity(&self, row: &Row) -> Identity {
        let (id, name) = (self.sheet.id(row), self.sheet.name(row));
        let (is_usual_id, is_usual_name) = (self.ids.is_usual(&id), self.names.is_usual(&name));
        if is_usual_id && self.has_real_ids() {
            return Identity::Sure;
        }
        let style = Style::of(&id);
        let has_own_id = !id.is_empty() && !self.sheet.has_names_for_ids() && !self.is_numbered();
        let has_number =
            has_own_id && (style.is_id() || style == Style::Login && id.contains(char::is_numeric));
        let has_scores = self.has_scores(row);
        let signs = [is_usual_id, is_usual_name, has_scores]
            .into_iter()
            .filter(|&sign| sign);
        let mut columns = self.sheet.columns.iter();
        let has_other_id = columns.any(|column| {
            column.role == ColumnRole::Identifier && Style::of(row.text(column.index)).is_id()
        });
        let has_both = has_own_id && !name.is_empty() && signs.count() > 1;
        if has_other_id || has_both || has_number && has_scores && !self.has_names() {
            Identity::Sure
        } else if is_usual_id && !self.has_real_ids() && (is_usual_name || !self.has_names()) {
            Identity::Alike
        } else if has_number || is_usual_name || self.may_be_name(row, &name) {
            Identity::Possible
        } else {
            Identity::Missing
        }
    }

    /// A lone word where the ids are elsewhere is a heading, and so is `Gruppe A` anywhere.
    fn may_be_name(&self, row: &Row, name: &str) -> bool {
        let ends_in_mark = name
            .rsplit_once(' ')
            .is_some_and(|(_, last)| last.len() == 1);
        let is_heading = row.filled().count() == 1 && !self.sheet.has_names_for_ids();
        let is_remark = matches!(
            Style::of(&self.label_text(row)),
            Style::Remark | Style::Date
        );
        !(name.is_empty() || ends_in_mark || is_heading || is_remark)
    }

    /// What the row's label says that it is. `Group 3` with scores may well be who handed them in.
    pub(super) fn label(&self, row: &Row) -> Option<Label> {
        let label = Label::of(&self.label_text(row))?;
        let is_group = label.meaning == Meaning::Section && label.is_whole && self.has_scores(row);
        (!is_group).then_some(label)
    }

    /// What the row calls itself: its id unless that is a number, its name, or its first cell.
    fn label_text(&self, row: &Row) -> String {
        let first = row.filled().next().map_or("", |(_, text)| text);
        let texts = [self.sheet.id(row).into_owned(), self.sheet.name(row)];
        let own = texts.into_iter().find(|text| !is_figure(text));
        own.unwrap_or_else(|| first.to_owned())
    }

    /// Whether the row has the title of the ids or the names, and one more.
    pub(super) fn repeats_header(&self, row: &Row) -> bool {
        let columns = || {
            self.sheet
                .columns
                .iter()
                .filter(|column| !column.title.text.is_empty())
        };
        let is_title = |text: &str| {
            let words = Words::new(text);
            columns().any(|column| column.title.words.key() == words.key())
        };
        let mut people = self
            .sheet
            .personal_cells(row)
            .filter(|text| !is_figure(text));
        people.any(is_title) && row.filled().filter(|(_, text)| is_title(text)).count() > 1
    }

    /// Whether the row has a number or an answer. A spare row may have formulas, which are neither.
    pub(super) fn has_scores(&self, row: &Row) -> bool {
        let is_answer = |text: &str| {
            let letters = text.split([')', '.', ':']).next().unwrap_or_default();
            letters.len() == 1 || letters.bytes().all(|letter| b"ABCDE,; ".contains(&letter))
        };
        let is_named = self.sheet.personal_cells(row).any(|text| !is_figure(text));
        self.sheet.values(row).any(|(column, text)| {
            let is_typed = row
                .cell(column)
                .is_some_and(|cell| cell.origin == Origin::Typed);
            let is_score =
                is_figure(text) || is_answer(text) || Figure::new(column, text).is_some();
            is_score && text != "-" && (is_named || is_typed)
        })
    }
}

impl Sheet {
    /// The cells that don't say who the row is.
    pub(super) fn values<'r>(&'r self, row: &'r Row) -> impl Iterator<Item = (usize, &'r str)> {
        row.filled()
            .filter(|&(column, _)| !self.columns[column].is_personal())
    }

    pub(super) fn figures(&self, row: &Row) -> Vec<Figure> {
        let figure = |(column, text)| Figure::new(column, text);
        self.values(row).filter_map(figure).collect()
    }
}

/// How many of a column's texts are written in each way, known labels apart.
struct Styles {
    counts: HashMap<Style, usize>,
    commonest: Option<Style>,
}

impl Styles {
    fn new(texts: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let is_label = |label: Label| label.is_whole && label.meaning != Meaning::Section;
        let mut counts = HashMap::new();
        for text in texts {
            let text = text.as_ref();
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
        let is_common = self.counts.get(&style) > Some(&MOST_LABELS);
        !text.is_empty() && (self.commonest == Some(style) || is_common)
    }
}
