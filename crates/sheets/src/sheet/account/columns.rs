//! Telling items from totals, maxima, twins and other details.
//!
//! A column's role only decides whether a `*` takes it: a policy may name a column of any role.

use std::collections::HashMap;

use support::text::quote;

use super::content::Contents;
use super::roles::Column;
use super::roles::ColumnRole::{self, Detail, Doubtful, Item, Text, Total};
use super::totals;
use crate::sheet::Sheet;
use crate::sheet::title::{Display, Phrases};

/// These whole titles are no graded work, though they may well hold numbers.
const DETAILS: Phrases = Phrases(
    "section, turma, turno, sala, curso, faltas, absences, ausencias, frequencia, idade, age, ano, \
     year, semestre, periodo, cpf, rg, telefone, phone, timestamp, obs, status, situacao, \
     feedback, comments, conceito",
);
/// A number with six digits is an id, a telephone or a time, and no score.
const LONG_NUMBER: f64 = 100_000.0;
/// After an item's name, or alone, these say that the column has the item's maximum.
const MAXIMA: Phrases = Phrases(
    "max, max points, max score, max grade, maximum, maximum grade, maximum points, maximo, \
     maxima, nota maxima, pontuacao maxima, out of, points possible, possible points, valor",
);

impl Sheet {
    /// Settles what the titles alone say, so that no such column is taken for the ids or the names.
    pub(super) fn read_titles(&mut self) {
        for column in self.columns.iter_mut().filter(|column| column.is_open()) {
            let title = &column.title.text;
            match self.platform {
                Some(platform) if platform.totals.matches(title) => {
                    column.settle(Total, format!("{} works it out", platform.name));
                }
                Some(platform) if platform.doubtful.matches(title) => {
                    column.settle(Doubtful, "it is titled as a category's total is");
                }
                Some(platform) if platform.details.matches(title) => {
                    column.settle(Detail, format!("{} adds it", platform.name));
                }
                _ if column.title.is(DETAILS) => column.settle(Detail, "its title"),
                _ => {}
            }
        }
    }

    /// Gives a role to each column that has none yet, now that the students are known.
    pub(super) fn classify_columns(&mut self) {
        let contents = Contents::new(self, self.rows.iter()).columns;
        for (column, content) in self.columns.iter_mut().zip(contents) {
            let is_percentage = column.title.decoration.display == Display::Percentage;
            column.is_percent = is_percentage && content.highest > 1.0;
            column.content = content;
        }
        self.find_twins();
        self.find_companions();
        self.check_units();
        self.vouch_for_items();
        totals::find(self);
        for column in self.columns.iter_mut().filter(|column| column.is_open()) {
            let evidence = match (column.content.numbers, column.content.texts) {
                (0, 0) => "it is empty",
                (0, _) => "it holds letters",
                _ => "it holds scores",
            };
            column.settle(Item, evidence);
        }
    }

    pub(super) fn open_columns(&self) -> Vec<usize> {
        let open = self.columns.iter().filter(|column| column.is_open());
        open.map(|column| column.index).collect()
    }

    /// Of the columns that show one item in several ways, the most useful stands for it.
    fn find_twins(&mut self) {
        let mut open = self.open_columns();
        open.sort_by_key(|&index| self.columns[index].title.decoration.display);
        let mut firsts = HashMap::new();
        for index in open {
            let Column { title, content, .. } = &self.columns[index];
            let first = *firsts.entry(title.key().to_owned()).or_insert(index);
            let item = &self.columns[first].title;
            // In a language that the profile does not list, the content shows the display.
            let shows_no_points = content.numbers == content.percentages;
            let is_other_display = shows_no_points && title.has_display_word();
            if title.text != item.text
                && (title.decoration.display > item.decoration.display || is_other_display)
            {
                let evidence = format!("it is {} again", quote(&item.name));
                self.columns[index].settle(ColumnRole::Twin { of: first }, evidence);
            }
        }
    }

    /// Finds the columns that only say more about another, and those that hold no scores.
    fn find_companions(&mut self) {
        let open = self.open_columns();
        let key = |&index: &usize| (self.columns[index].title.name_words.key().to_owned(), index);
        let by_name: HashMap<String, usize> = open.iter().rev().map(key).collect();
        let mut last_scores = None;
        for index in open {
            let Column { title, content, .. } = &self.columns[index];
            let words = &title.name_words;
            let item =
                |end: &str| words.key()[..words.key().len() - end.len()].trim_end_matches('.');
            let maximum_of = match words.endings().find(|end| MAXIMA.has(end)) {
                _ if MAXIMA.has(words.key()) => last_scores,
                end => end.and_then(|end| by_name.get(item(end)).copied()),
            };
            let is_constant = content.numbers > 0 && content.lowest == content.highest
                || words.key().ends_with("maxpoints");
            let extends_another = words.beginnings().any(|name| by_name.contains_key(name));
            let is_read_only = self.maxima.iter().any(|row| {
                let maximum = row.text(index);
                maximum.starts_with('(') && !maximum.contains(char::is_numeric)
            });
            let is_in_series = title.numbered.is_some() && !extends_another;
            let has_words = content.numbers == 0 && content.has_long_text;
            let (role, evidence) = match maximum_of {
                Some(of) if is_constant => (ColumnRole::Maximum { of }, "it has an item's maximum"),
                Some(_) => (Doubtful, "it is titled as a maximum, but is not one number"),
                None if is_read_only => (Total, "it is marked as read only"),
                None if title.is_platforms => continue,
                None if content.lowest >= LONG_NUMBER && !is_in_series => {
                    (Detail, "its numbers are too long")
                }
                None if has_words && extends_another => (Detail, "it has remarks on an item"),
                None if has_words && !is_in_series => (Text, "it holds words"),
                None if content.texts > content.numbers => continue,
                None => {
                    last_scores = Some(index);
                    continue;
                }
            };
            self.columns[index].settle(role, evidence);
        }
    }

    /// An export that was never recalculated has scores for the parts, and none for their unit.
    fn check_units(&mut self) {
        for part in 0..self.columns.len() {
            if let ColumnRole::Part { unit } = self.columns[part].role
                && self.columns[part].content.highest > 0.0
                && self.columns[unit].content.highest == 0.0
            {
                self.columns[unit].settle(Doubtful, "its parts have scores, and it has none");
                self.columns[unit].is_stale = true;
            }
        }
    }

    /// A platform's own titles show what is graded work. But Moodle titles a total as it does an
    /// item that has no kind, so in a language whose word for a total is not known, those are left
    /// open.
    fn vouch_for_items(&mut self) {
        let Some(platform) = self.platform else {
            return;
        };
        let knows_totals = self.with_role(Total).next().is_some();
        let columns = &mut self.columns;
        let has_kinds = columns.iter().any(|column| column.title.has_kind());
        let first_item = columns.iter().position(|column| column.title.is_platforms);
        for column in &mut columns[..first_item.unwrap_or(0)] {
            if column.is_open() && column.content.numbers == 0 {
                column.settle(Detail, "it comes before the graded work");
            }
        }
        for index in 0..columns.len() {
            let next = columns.get(index + 1).map(|next| next.role);
            let has_maximum = next == Some(ColumnRole::Maximum { of: index });
            let column = &mut columns[index];
            let title = &column.title;
            if !column.is_open() || !(title.is_platforms || has_maximum) {
                continue;
            }
            if knows_totals || title.has_kind() || !title.has_display_word() {
                column.is_vouched_for = true;
                column.settle(Item, format!("{} titles graded work so", platform.name));
            } else if has_kinds && title.numbered.is_none() {
                column.settle(Doubtful, "it has no kind, so it may be a total");
            }
        }
    }
}
