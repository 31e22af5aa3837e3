//! Telling the students under the header from subtitles, maxima, averages and notes.

use super::columns::{Column, IDS, LAST_NAMES, LOGINS, NAMES, Pattern};
use super::row::{Row, is_figure};
use super::write::unguarded;
use super::{Sheet, header};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::{folded, quote, suggest};

/// Labels of a row that gives the items' maxima.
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
/// Labels of a row that gives some other fact about the items.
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

/// Whether `text` has a digit or an `@`, as most ids do and labels do not.
fn looks_like_id(text: &str) -> bool {
    text.contains(|character: char| character.is_ascii_digit() || character == '@')
}

/// What a row under the header is taken for.
enum RowKind {
    Student,
    Maxima,
    Subtitles,
    /// Settings, a summary, a note, the header again, or a test student.
    Ignored,
}

/// What the rows around one row tell about it.
struct Context<'h> {
    header: &'h Row,
    /// Whether most ids are words, such as user names.
    has_word_ids: bool,
    is_below_last_student: bool,
}

impl Sheet {
    /// Sets the columns, the students and the maxima from `rows`. Returns the header.
    pub(super) fn lay_out(
        &mut self,
        mut rows: Vec<Row>,
        id: Option<&str>,
    ) -> Result<Row, Diagnostic> {
        let position = header::find(&rows, id).ok_or_else(|| header::missing(&rows))?;
        let header = rows.drain(..=position).next_back();
        let header = header.expect("the header is among them");
        for (index, cell) in header.cells.iter().enumerate() {
            self.columns
                .push(Column::new(index, unguarded(&cell.text), None));
        }
        for titles in [&NAMES[..], &LAST_NAMES] {
            if let Some(column) = titles.iter().find_map(|title| self.titled(title)) {
                self.name.push(column);
            }
        }
        self.id = self.id_column(&rows, id, header.number)?;
        self.columns[self.id].is_extra = true;

        let has_word_ids = self.has_word_ids(&rows);
        let last_student = rows
            .iter()
            .rposition(|row| !self.id(row).is_empty() && row.filled().count() > 1);
        for (position, row) in rows.into_iter().enumerate() {
            let context = Context {
                header: &header,
                has_word_ids,
                is_below_last_student: last_student.is_some_and(|last| position > last),
            };
            match self.classify(&row, &context) {
                RowKind::Student => self.rows.push(row),
                RowKind::Maxima => self.maxima = Some(row),
                RowKind::Subtitles => self.add_subtitles(&header, &row),
                RowKind::Ignored => {}
            }
        }
        Ok(header)
    }

    fn titled(&self, folded_title: &str) -> Option<usize> {
        self.columns
            .iter()
            .position(|column| column.is_titled(folded_title))
    }

    fn has_word_ids(&self, rows: &[Row]) -> bool {
        let ids = rows.iter().map(|row| self.id(row));
        let words = ids.filter(|id| id.contains(char::is_alphabetic) && !looks_like_id(id));
        2 * words.count() > rows.len() + 1
    }

    /// Warns where it has to guess.
    fn classify(&mut self, row: &Row, context: &Context<'_>) -> RowKind {
        let (column, label) = row.filled().next().unwrap_or_default();
        let is_first = self.rows.is_empty();
        let has_no_id = self.id(row).is_empty();
        let is_nobody = has_no_id || (column == self.id && !looks_like_id(label));
        let is_maxima = is_nobody && MAXIMA.contains(&folded(label).as_str());
        let is_settings = is_nobody && SETTINGS.contains(&folded(label).as_str());
        let is_summary = is_nobody && self.is_summary(row, column, label);

        if context.has_word_ids && column == self.id && (is_summary || is_maxima || is_settings) {
            // Among user names, `max` may well be a student.
            if label.len() <= 5 && label.bytes().all(|byte| byte.is_ascii_lowercase()) {
                self.warn_of_guess(row, column, "a student");
                return RowKind::Student;
            }
            self.warn_of_guess(row, column, "a label, not a student");
        }
        if is_first && is_maxima {
            return RowKind::Maxima;
        }
        if is_summary {
            return RowKind::Ignored;
        }
        let is_note = context.is_below_last_student
            && row.filled().count() == 1
            && label.contains(' ')
            && !self.name.contains(&column);
        if is_note {
            self.warn_of_guess(row, column, "a note, not a student");
            return RowKind::Ignored;
        }
        let repeats_header = row.cells == context.header.cells;
        if (is_first && is_settings) || repeats_header || self.is_test_student(row) {
            return RowKind::Ignored;
        }
        let is_subtitles = is_first
            && has_no_id
            && self.name(row).is_empty()
            && row.filled().all(|(_, text)| !is_figure(text));
        if is_subtitles {
            return RowKind::Subtitles;
        }
        RowKind::Student
    }

    fn warn_of_guess(&mut self, row: &Row, column: usize, taken_for: &str) {
        let message = format!("{} is taken for {taken_for}", quote(row.text(column)));
        let warning = self.at(row.number, column, Diagnostic::warning(message));
        self.warnings.push(warning);
    }

    /// Whether a short label has a summary's word in it. In the ids' column, it must have no name
    /// beside it.
    fn is_summary(&self, row: &Row, column: usize, label: &str) -> bool {
        let mut names = self.name.iter().map(|&name| row.text(name));
        if column == self.id && names.any(|name| name != label && !is_figure(name)) {
            return false;
        }
        let words: Vec<String> = label.split([' ', '_', '-']).map(folded).collect();
        let is_summary_word = |word: &String| {
            // A word as short as `max` counts only by itself.
            SUMMARIES.contains(&word.as_str()) && (words.len() == 1 || word.len() > 3)
        };
        words.len() <= 4 && words.iter().any(is_summary_word)
    }

    fn is_test_student(&self, row: &Row) -> bool {
        self.maxima.is_some() && TEST_STUDENTS.contains(&folded(&self.name(row)).as_str())
    }

    /// `named` is the title that the policy gives for it.
    fn id_column(
        &mut self,
        rows: &[Row],
        named: Option<&str>,
        header_row: u64,
    ) -> Result<usize, Diagnostic> {
        if let Some(name) = named {
            let pattern = Pattern::new(name);
            if let Some(column) = self.columns.iter().find(|column| pattern.matches(column)) {
                return Ok(column.index);
            }
            // The sheets that `mark` and `judge` write have their own title for it.
            if !self.columns[0].is_titled("id") {
                return Err(self.missing_id_column(name, header_row));
            }
        }
        let titles = IDS.iter().chain(&LOGINS);
        let candidates: Vec<usize> = titles.filter_map(|title| self.titled(title)).collect();
        if let Some(&column) = candidates.iter().find(|&&column| holds_ids(rows, column)) {
            return Ok(column);
        }
        if let [name] = self.name[..] {
            let warning = Diagnostic::warning("no column holds ids, so names stand for them");
            self.warnings.push(self.at(header_row, name, warning));
            return Ok(name);
        }
        candidates.first().copied().ok_or_else(|| {
            Diagnostic::error("no column holds ids")
                .note("name one in the policy, as in `id = \"Code\"`")
        })
    }

    fn missing_id_column(&self, name: &str, header_row: u64) -> Diagnostic {
        let titles = self.columns.iter().map(|column| column.title.as_str());
        let advice = suggest(name, titles.filter(|title| !title.is_empty()));
        let name = quote(name);
        let message = format!("the header in row {header_row} has no column {name} for the id");
        Diagnostic::error(message).note(advice)
    }

    /// SIGAA has a unit's title over its parts, the last of which is the unit's own `Nota`.
    fn add_subtitles(&mut self, header: &Row, subtitles: &Row) {
        for (index, subtitle) in subtitles.filled() {
            let so_far = header.filled().take_while(|(column, _)| *column <= index);
            let title = so_far.last().map_or("", |(_, title)| title);
            let is_total = ["nota", "total", "grade", "score"].contains(&folded(subtitle).as_str());
            let alias = if is_total { title } else { subtitle };
            for blank in self.columns.len()..=index {
                self.columns.push(Column::new(blank, "", None));
            }
            self.columns[index] = Column::new(index, &format!("{title} {subtitle}"), Some(alias));
        }
    }
}

/// Moodle exports an `ID number` even where nobody has one. In the first column, a few cells with
/// no digit may be only the labels of other rows.
fn holds_ids(rows: &[Row], column: usize) -> bool {
    let cells = || rows.iter().map(|row| row.text(column));
    if cells().all(str::is_empty) {
        return false;
    }
    column > 0
        || cells().any(|text| text.contains(char::is_numeric))
        || cells().take(3).all(|text| !text.is_empty())
}
