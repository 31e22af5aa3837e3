//! Telling items from totals, maxima, twins and other details, by content first and title second.

mod companions;
mod content;
mod formulas;
mod totals;

use std::collections::HashMap;

use content::Content;
use formulas::Sample;

use super::roles::{Column, ColumnRole};
use crate::grading::sheet::row::Row;
use crate::grading::sheet::title::{Display, Phrases, Title};
use crate::support::number::Number;
use crate::support::text::quote;

/// A score may be this many times its maximum.
const LARGEST_BONUS: f64 = 1.1;

/// Whole titles of what is no graded work, though it may well hold numbers or letters.
const DETAILS: Phrases = Phrases(
    "section, sections, section name, turma, turno, sala, room, grupo, group, groups, equipe, \
     team, curso, course, class, institution, instituicao, department, departamento, timestamp, \
     carimbo de data hora, input path, output path, integration id, end of line indicator, \
     availability, last access, last downloaded from this course, \
     ultimo download realizado neste curso, faltas, absences, ausencias, frequencia, idade, age, \
     sexo, gender, ano, year, semestre, periodo, cpf, rg, telefone, phone, obs, observacao, \
     observacoes, notes, comments, comentarios, feedback, feedback comments, \
     comentarios de feedback, status, sit, situacao, letter, conceito, needs, verdict, reason, \
     right, wrong, blank, double, version, total lateness h m s",
);
/// What holds for so many different students is no coincidence.
const SURE_SUPPORT: usize = 4;

/// Gives a role to each column that has none yet. `id` is the ids' column.
pub(super) fn classify(columns: &mut [Column], id: usize, students: &[Row], maxima: &[Row]) {
    let contents = Content::of_columns(students, columns.len());
    for (column, content) in columns.iter_mut().zip(&contents) {
        column.has_numbers = content.numbers > 0;
    }
    let mut table = Table {
        series: count_series(columns),
        columns,
        contents: &contents,
    };
    table.check_units();
    table.find_companions();
    table.find_details(id, students.len());
    table.find_platform_totals(maxima);
    table.find_totals(&Sample::new(students, contents.len()));
    table.read_numbers_in_titles();
    for (column, content) in columns.iter_mut().zip(&contents) {
        if column.is_open() {
            let evidence = match (content.numbers, content.texts) {
                (0, 0) => "it is empty",
                (0, _) => "it holds letters",
                _ => "it holds scores",
            };
            column.settle(ColumnRole::Item, evidence);
        }
    }
}

struct Table<'a> {
    columns: &'a mut [Column],
    contents: &'a [Content],
    /// How many titles begin with the same words and then a number, as `P1` and `P2` do.
    series: HashMap<String, usize>,
}

/// The words before a name's first number, if it has one.
fn series_of(title: &Title) -> Option<String> {
    let key = title.name_words.key();
    Some(key[..key.find(char::is_numeric)?].to_owned())
}

fn count_series(columns: &[Column]) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for series in columns.iter().filter_map(|column| series_of(&column.title)) {
        *counts.entry(series).or_default() += 1;
    }
    counts
}

impl Table<'_> {
    fn open(&self) -> Vec<usize> {
        let open = self.columns.iter().filter(|column| column.is_open());
        open.map(|column| column.index).collect()
    }

    fn name(&self, column: usize) -> String {
        quote(&self.columns[column].title.name)
    }

    fn is_in_series(&self, column: usize) -> bool {
        series_of(&self.columns[column].title).is_some_and(|series| self.series[&series] > 1)
    }

    /// An export that was never recalculated has parts, and nothing for their unit.
    fn check_units(&mut self) {
        for (part, content) in self.contents.iter().enumerate() {
            if let ColumnRole::Part { unit } = self.columns[part].role
                && content.highest > 0.0
                && self.contents[unit].highest == 0.0
            {
                let evidence = "its parts have scores, and it has none";
                self.columns[unit].settle(ColumnRole::Doubtful, evidence);
            }
        }
    }

    fn find_details(&mut self, id: usize, students: usize) {
        for index in self.open() {
            let title = &self.columns[index].title;
            let content = &self.contents[index];
            let counts = content.counts(students) && !self.is_in_series(index);
            let is_weight = title.is(Phrases("peso, weight")) && content.is_constant();
            let (role, evidence) = if title.is(DETAILS) || is_weight {
                (ColumnRole::Detail, "its title")
            } else if counts && index < id {
                (ColumnRole::RowNumber, "it counts 1, 2, 3")
            } else if counts && students >= SURE_SUPPORT {
                (ColumnRole::Doubtful, "it counts 1, 2, 3, as row numbers do")
            } else if content.has_long_numbers() && !self.is_in_series(index) {
                (ColumnRole::Detail, "its numbers are too long for scores")
            } else if content.numbers == 0 && content.has_long_text && !self.is_in_series(index) {
                (ColumnRole::Text, "it holds words")
            } else {
                continue;
            };
            self.columns[index].settle(role, evidence);
        }
    }

    /// Keeps the `40` of `Prova (40)` only where it may be the maximum, and sees whether a column
    /// that is displayed as a percentage holds percentages.
    fn read_numbers_in_titles(&mut self) {
        let mut namesakes: HashMap<String, usize> = HashMap::new();
        for index in self.open() {
            let name = self.columns[index].title.name_words.key();
            *namesakes.entry(name.to_owned()).or_default() += 1;
        }
        let is_passed = |(column, content): (&Column, &Content)| {
            let number = column.title.decoration.bare_number.as_ref();
            number.is_some_and(|number| content.highest > LARGEST_BONUS * number.to_f64())
        };
        let is_any_passed = self.columns.iter().zip(self.contents.iter()).any(is_passed);
        for (column, content) in self.columns.iter_mut().zip(self.contents) {
            let is_told_apart_by_it = namesakes.get(column.title.name_words.key()) > Some(&1);
            let decoration = &mut column.title.decoration;
            decoration.bare_number.take_if(|number| {
                let number = number.to_f64();
                let is_usual = number <= 100.0 && number % 5.0 == 0.0;
                let is_near = number <= 1000.0 && content.highest > number / 2.0;
                is_told_apart_by_it
                    || content.highest > LARGEST_BONUS * number
                    || !(is_usual || is_near)
            });
            decoration.is_bare_number_in_doubt = is_any_passed;
            let maximum = decoration.maximum.as_ref().map_or(1.0, Number::to_f64);
            column.is_percent =
                decoration.display == Some(Display::Percentage) && content.highest > maximum;
        }
    }
}
