//! Telling the header and the students from titles, maxima, averages and notes.

use super::columns::{IDS, LAST_NAMES, LOGINS, NAMES};
use super::{Column, Pattern, Row, Sheet};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::{counted, folded, quote, suggest};

/// How many rows may come before the header.
pub(super) const HEADER_SEARCH: usize = 50;

const MAXIMA: [&str; 11] = [
    "pointspossible",
    "points",
    "pontos",
    "pontospossiveis",
    "max",
    "maxpoints",
    "maximum",
    "maximo",
    "notamaxima",
    "valor",
    "outof",
];
const SETTINGS: [&str; 6] = [
    "manualposting",
    "muted",
    "date",
    "data",
    "duedate",
    "postagemmanual",
];
/// A word that makes a row's label a summary of the class.
const SUMMARIES: [&str; 21] = [
    "average",
    "averages",
    "avg",
    "mean",
    "median",
    "total",
    "totals",
    "totais",
    "sum",
    "soma",
    "media",
    "medias",
    "mediana",
    "deviation",
    "stdev",
    "desvio",
    "max",
    "min",
    "maximum",
    "minimum",
    "count",
];
/// Canvas adds a student for the teacher to try the course with.
const TEST_STUDENTS: [&str; 4] = ["studenttest", "teststudent", "alunoteste", "testaraluno"];

/// The position of the header: the fullest of the first rows that name an id or a student.
pub(super) fn header(rows: &[Row], id: Option<&str>) -> Option<usize> {
    let names_student = |(column, title): (usize, &str)| {
        id.is_some_and(|id| Pattern::new(id).matches(&Column::new(column, title, None)))
            || [&IDS[..], &LOGINS, &NAMES]
                .concat()
                .contains(&folded(title).as_str())
    };
    let candidates = (0..rows.len().min(HEADER_SEARCH))
        .filter(|&position| rows[position].filled().take(1000).any(names_student));
    // A student may be called `Aluno`, but then has scores in the row.
    let titles = |position: usize| {
        rows[position]
            .filled()
            .filter(|(_, text)| !is_figure(text))
            .count()
    };
    let first = candidates
        .clone()
        .find(|&position| rows[position].filled().count() > 2);
    candidates
        .rev()
        .filter(|&position| {
            first.is_none_or(|first| {
                position <= first || titles(position) > rows[first].filled().count()
            })
        })
        .max_by_key(|&position| rows[position].filled().count())
}

fn is_figure(text: &str) -> bool {
    text.bytes()
        .all(|byte| byte.is_ascii_digit() || b".,-".contains(&byte))
}

impl Sheet {
    pub(super) fn lay_out(
        &mut self,
        mut rows: Vec<Row>,
        id: Option<&str>,
        is_delimited: bool,
    ) -> Result<(), Diagnostic> {
        let position = header(&rows, id).ok_or_else(|| match rows.is_empty() {
            true => Diagnostic::error("the sheet is empty"),
            false => Diagnostic::error(
                "found no header: no column has a title such as `id`, `RA`, `Matrícula`, `email` or `name`",
            )
            .note("give the ids' column one of those titles, or name it in the policy, as in `id = \"Code\"`"),
        })?;
        let header = rows
            .drain(..=position)
            .next_back()
            .expect("the header is among them");
        self.columns = header
            .cells
            .iter()
            .enumerate()
            .map(|(index, cell)| Column::new(index, super::write::unguarded(&cell.text), None))
            .collect();
        let titled = |titles: &[&str]| {
            titles.iter().find_map(|title| {
                self.columns
                    .iter()
                    .position(|column| column.is_titled(title))
            })
        };
        self.name = titled(&NAMES)
            .into_iter()
            .chain(titled(&LAST_NAMES))
            .collect();
        self.id = self.id_column(&rows, id, header.number)?;
        self.columns[self.id].is_extra = true;

        let is_word = |row: &&Row| {
            self.id(row).contains(char::is_alphabetic)
                && !self
                    .id(row)
                    .contains(|character: char| character.is_ascii_digit() || character == '@')
        };
        let has_word_ids = 2 * rows.iter().filter(is_word).count() > rows.len() + 1;
        let last_student = rows
            .iter()
            .rposition(|row| !self.id(row).is_empty() && row.filled().count() > 1);
        for (position, row) in rows.into_iter().enumerate() {
            let (column, label) = row.filled().next().unwrap_or_default();
            let (has_no_id, is_first) = (self.id(&row).is_empty(), self.rows.is_empty());
            let is_nobody = has_no_id
                || (column == self.id
                    && !label.contains(|character: char| {
                        character.is_ascii_digit() || character == '@'
                    }));
            let is_labelled =
                |labels: &[&str]| is_nobody && labels.contains(&folded(label).as_str());
            let is_summary = is_nobody && self.is_summary(&row, column, label);
            let is_note = last_student.is_some_and(|last| position > last)
                && row.filled().count() == 1
                && label.contains(' ')
                && !self.name.contains(&column);
            if has_word_ids
                && column == self.id
                && (is_summary || is_labelled(&MAXIMA) || is_labelled(&SETTINGS))
            {
                // Among user names, `max` may well be a student.
                let is_student =
                    label.len() <= 5 && label.bytes().all(|byte| byte.is_ascii_lowercase());
                let taken = if is_student {
                    "a student"
                } else {
                    "a label, not a student"
                };
                self.warnings.push(self.at(
                    row.number,
                    column,
                    Diagnostic::warning(format!("{} is taken for {taken}", quote(label))),
                ));
                if is_student {
                    self.rows.push(row);
                    continue;
                }
            }
            if is_first && is_labelled(&MAXIMA) {
                self.maxima = Some(row);
            } else if is_note && !is_summary {
                self.warnings.push(self.at(
                    row.number,
                    column,
                    Diagnostic::warning(format!(
                        "{} is taken for a note, not a student",
                        quote(label)
                    )),
                ));
            } else if (is_first && is_labelled(&SETTINGS))
                || is_summary
                || row.cells == header.cells
                || self.is_test_student(&row)
            {
                continue;
            } else if is_first
                && has_no_id
                && self.name(&row).is_empty()
                && row.filled().all(|(_, text)| !is_figure(text))
            {
                self.add_subtitles(&header, &row);
            } else {
                self.rows.push(row);
            }
        }
        if is_delimited {
            self.check_widths(&header);
        }
        if self.rows.is_empty() {
            Err(Diagnostic::error(format!(
                "there is no student under the header in row {}",
                header.number
            )))
        } else {
            Ok(())
        }
    }

    /// Whether a short label has a summary's word in it. In the ids' column, it must have no name beside it.
    fn is_summary(&self, row: &Row, column: usize, label: &str) -> bool {
        let words: Vec<String> = label.split([' ', '_', '-']).map(folded).collect();
        let has_other_name = column == self.id
            && self.name.iter().any(|&name| {
                name != column && !is_figure(row.text(name)) && row.text(name) != label
            });
        words.len() <= 4
            && words.iter().any(|word| {
                SUMMARIES.contains(&word.as_str()) && (words.len() == 1 || word.len() > 3)
            })
            && !has_other_name
    }

    fn is_test_student(&self, row: &Row) -> bool {
        self.maxima.is_some() && TEST_STUDENTS.contains(&folded(&self.name(row)).as_str())
    }

    fn id_column(
        &mut self,
        rows: &[Row],
        named: Option<&str>,
        header_row: u64,
    ) -> Result<usize, Diagnostic> {
        if let Some(column) = named.and_then(|name| {
            self.columns
                .iter()
                .position(|column| Pattern::new(name).matches(column))
        }) {
            return Ok(column);
        }
        // The sheets that `mark` and `judge` write have their own title for it.
        if let Some(name) = named.filter(|_| !self.columns[0].is_titled("id")) {
            let advice = suggest(
                name,
                self.columns
                    .iter()
                    .map(|column| column.title.as_str())
                    .filter(|title| !title.is_empty()),
            );
            return Err(Diagnostic::error(format!(
                "the header in row {header_row} has no column {} for the id",
                quote(name)
            ))
            .note(advice));
        }
        let candidates = IDS.iter().chain(&LOGINS).filter_map(|title| {
            self.columns
                .iter()
                .position(|column| column.is_titled(title))
        });
        // Moodle exports an `ID number` even where nobody has one.
        let is_used = |&column: &usize| {
            rows.iter().any(|row| {
                !row.text(column).is_empty()
                    && (column > 0
                        || row.text(column).contains(char::is_numeric)
                        || rows.iter().take(3).all(|row| !row.text(column).is_empty()))
            })
        };
        match (candidates.clone().find(is_used), &self.name[..]) {
            (Some(column), _) => Ok(column),
            (None, &[name]) => {
                self.warnings.push(self.at(
                    header_row,
                    name,
                    Diagnostic::warning("no column holds ids, so names stand for them"),
                ));
                Ok(name)
            }
            (None, _) => candidates.clone().next().ok_or_else(|| {
                Diagnostic::error("no column holds ids")
                    .note("name one in the policy, as in `id = \"Code\"`")
            }),
        }
    }

    /// SIGAA has a unit's title over its parts, the last of which is the unit's own `Nota`.
    fn add_subtitles(&mut self, header: &Row, subtitles: &Row) {
        for (index, subtitle) in subtitles.filled() {
            let title = header
                .filled()
                .take_while(|(column, _)| *column <= index)
                .last()
                .map_or("", |(_, title)| title);
            let alias = if ["nota", "total", "grade", "score"].contains(&folded(subtitle).as_str())
            {
                title
            } else {
                subtitle
            };
            let blanks = (self.columns.len()..=index).map(|blank| Column::new(blank, "", None));
            self.columns.extend(blanks);
            self.columns[index] = Column::new(index, &format!("{title} {subtitle}"), Some(alias));
        }
    }

    /// In CSV, one delimiter too many or too few moves every later score to the wrong column.
    fn check_widths(&mut self, header: &Row) {
        let width = header.cells.len();
        let titled = header.filled().last().map_or(0, |(column, _)| column + 1);
        let narrowest = self
            .rows
            .iter()
            .map(|row| row.cells.len())
            .min()
            .unwrap_or(0)
            .max(width);
        let (mut faults, mut short) = (
            Vec::new(),
            self.rows.iter().filter(|row| row.cells.len() < titled),
        );
        for row in self.rows.iter().filter(|row| {
            row.cells.len() > narrowest || row.filled().any(|(column, _)| column >= width)
        }) {
            let fault = Diagnostic::error(format!(
                "this row has {}, and the header {width}",
                counted(row.cells.len(), "cell")
            ));
            faults.push(
                self.at(row.number, width, fault)
                    .note("a comma inside a number or a name needs quotes around the cell"),
            );
        }
        if let Some(row) = short.next() {
            let rows = counted(1 + short.count(), "row");
            let warning = Diagnostic::warning(format!(
                "cells are missing at the end of {rows}, and count as blank"
            ));
            self.warnings
                .push(self.at(row.number, row.cells.len(), warning));
        }
        self.faults.extend(faults);
    }
}
