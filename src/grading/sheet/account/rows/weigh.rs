//! Holding what a row's label claims against the row's numbers and its place.

use super::label::{Label, Meaning, Style, is_prose};
use super::statistics::{Figure, are_round};
use super::surroundings::Surroundings;
use super::{Class, Finding};
use crate::grading::sheet::account::{ColumnRole, RowRole};
use crate::grading::sheet::row::{Origin, Row, is_figure};

impl Class<'_> {
    pub(super) fn weigh(&self, position: usize, around: &Surroundings<'_>) -> Finding {
        let row = &self.rows[position];
        let text = self.label_text(row);
        let label = Label::of(&text);
        let is_nameless = self.sheet.id(row).is_empty() && self.sheet.name(row).is_empty();
        let has_values = self.values(row).any(|(_, value)| value != text);
        match label {
            Some(label) if position < self.header => self.as_labelled(row, label, around),
            Some(label) if has_values && self.could_be_person(row, label) => {
                self.person_or_label(row, label, around)
            }
            Some(label) if has_values => self.as_labelled(row, label, around),
            Some(label) if is_nameless && label.meaning == Meaning::Setting => {
                (RowRole::Setting, "its label")
            }
            Some(label) if is_nameless && !label.could_be_name => around.aside(),
            _ if is_nameless => self.nameless(row, around),
            _ if has_values => self.unlabelled(row, around),
            _ => self.without_values(row, &text, label, around),
        }
    }

    /// Whether a student could be called so, where the row has it.
    fn could_be_person(&self, row: &Row, label: Label) -> bool {
        let id = self.sheet.id(row);
        if is_figure(&id) || self.sheet.has_names_for_ids() {
            let has_name = !self.sheet.name(row).is_empty();
            return has_name && (label.could_be_name || !id.is_empty() && is_figure(&id));
        }
        let is_alike = Style::of(&id) == self.style;
        let is_login = is_alike && self.style == Style::Login;
        is_login || (label.could_be_name && !self.style.is_telling())
    }

    /// A row such as `Max`, whose label could be a name. Its figures prove the label, or rule it
    /// out, or leave the row in doubt.
    fn person_or_label(&self, row: &Row, label: Label, around: &Surroundings<'_>) -> Finding {
        let is_a_name = label.could_be_name || self.style == Style::Login;
        if self.proves_label(row, label, is_a_name, around) {
            return self.as_labelled(row, label, around);
        }
        let allows_label = self.allows_label(row, label.meaning, around);
        if is_a_name && (!allows_label || around.is_between_students) {
            let evidence = "its numbers or its place don't fit such a label";
            return (RowRole::Student, evidence);
        }
        let suggests_label = match label.meaning {
            Meaning::Setting => around.is_above_all,
            Meaning::Max | Meaning::Points => allows_label,
            meaning => around.agrees(&self.figures(row), meaning),
        };
        if suggests_label && !self.has_usual_id(row) {
            return self.as_labelled(row, label, around);
        }
        let evidence = "it could be a name, or the label of other figures";
        (RowRole::Doubtful, evidence)
    }

    fn proves_label(
        &self,
        row: &Row,
        label: Label,
        is_a_name: bool,
        around: &Surroundings<'_>,
    ) -> bool {
        let figures = self.figures(row);
        match label.meaning {
            Meaning::Key => !label.could_be_name,
            meaning if !around.agrees(&figures, meaning) => false,
            // One student near the mean is no wonder.
            _ if is_a_name => figures.len() > 1 && around.is_surely_summary(&figures),
            // Some student always has the best score.
            meaning => !matches!(meaning, Meaning::Lowest | Meaning::Highest | Meaning::Max),
        }
    }

    /// Whether a row with this `meaning` could have such values.
    fn allows_label(&self, row: &Row, meaning: Meaning, around: &Surroundings<'_>) -> bool {
        let figures = self.figures(row);
        let is_bound = !figures.is_empty() && around.class.is_bounded_by(&figures);
        let is_odd_one = !self.has_usual_id(row);
        let has_words = self
            .values(row)
            .any(|(_, text)| text.contains(char::is_alphabetic));
        match meaning {
            Meaning::Key => figures.is_empty(),
            Meaning::Setting if around.is_above_all && is_odd_one => true,
            _ if has_words => false,
            Meaning::Lowest | Meaning::Highest => around.agrees(&figures, meaning),
            Meaning::Max | Meaning::Points => {
                around.agrees(&figures, meaning)
                    || (is_bound && (is_odd_one || are_round(&figures)))
            }
            Meaning::Sum => is_bound,
            Meaning::Section => false,
            _ => true,
        }
    }

    /// The role that the label claims.
    fn as_labelled(&self, row: &Row, label: Label, around: &Surroundings<'_>) -> Finding {
        let figures = self.figures(row);
        let is_bound = around.class.is_bounded_by(&figures);
        let agrees = around.agrees(&figures, label.meaning);
        let is_summed = around.class.students > 1 && around.agrees(&figures, Meaning::Sum);
        match label.meaning {
            Meaning::Setting => (RowRole::Setting, "its label"),
            Meaning::Key => (RowRole::Key, "its label"),
            Meaning::Section => (RowRole::Section, "its label"),
            Meaning::Points if is_summed && !around.is_above_all => {
                (RowRole::Summary, "it is the sum of the students")
            }
            Meaning::Max if agrees => self.maxima_or_best_scores(&figures, around),
            Meaning::Max | Meaning::Points if is_bound || around.is_above_all => {
                (RowRole::Maxima, "its label")
            }
            Meaning::Max | Meaning::Points => (RowRole::PossibleMaxima, "some score is above it"),
            Meaning::Sum if is_bound && !agrees && are_round(&figures) => (
                RowRole::PossibleMaxima,
                "it is no sum, and no score is above it",
            ),
            _ if agrees => (RowRole::Summary, "its label, which its numbers bear out"),
            _ => (RowRole::Summary, "its label, and no id like the others'"),
        }
    }

    /// A row `Max` that has the best scores, which may be maxima that someone reached.
    fn maxima_or_best_scores(&self, figures: &[Figure], around: &Surroundings<'_>) -> Finding {
        const USUAL: [f64; 8] = [5.0, 10.0, 20.0, 25.0, 30.0, 40.0, 50.0, 100.0];
        let has_row = |meaning| self.labels.iter().any(|label| label.meaning == meaning);
        let is_bound = around.class.is_bounded_by(figures);
        if is_bound && has_row(Meaning::Highest) && !has_row(Meaning::Points) {
            let evidence = "its label, and another row has the best scores";
            return (RowRole::Maxima, evidence);
        }
        if has_row(Meaning::Lowest) || has_row(Meaning::Points) {
            return (RowRole::Summary, "it has the best scores");
        }
        let is_usual = |figure: &Figure| USUAL.contains(&figure.value);
        let are_usual = figures.len() > 1 && figures.iter().all(is_usual);
        let are_like_maxima = are_usual || (around.is_above_all && are_round(figures));
        if are_like_maxima && (is_bound || around.is_above_all) && !has_row(Meaning::Mean) {
            return (RowRole::Maxima, "its label");
        }
        (RowRole::PossibleMaxima, "it has the best scores")
    }

    /// A row with no id and no name.
    fn nameless(&self, row: &Row, around: &Surroundings<'_>) -> Finding {
        let figures = self.figures(row);
        let is_row_number = |column: usize| {
            let column = self.sheet.columns.get(column);
            column.is_some_and(|column| column.role == ColumnRole::RowNumber)
        };
        let mut typed = row.cells.iter().filter(|cell| cell.origin == Origin::Typed);
        let is_spare = typed.all(|cell| is_row_number(cell.column as usize));
        let is_described = self.sheet.personal_cells(row).next().is_some();
        let is_all_text = row
            .filled()
            .all(|(_, text)| !is_figure(text) && text.len() > 1);
        if is_described && (row.filled().count() > 1 || !self.label_text(row).contains(' ')) {
            (RowRole::Student, "it has an address or a login")
        } else if around.is_surely_summary(&figures) {
            (
                RowRole::Summary,
                "it is the mean or the sum of the students",
            )
        } else if is_spare {
            (RowRole::Note, "it has only formulas or a row number")
        } else if is_all_text && around.is_above_all && self.has_subtitles(row) {
            (RowRole::Subtitles, "it has only words, under the header")
        } else if is_all_text && figures.is_empty() && row.filled().count() == 1 {
            around.aside()
        } else {
            (RowRole::Student, "it has scores")
        }
    }

    /// Whether the row's words begin under a title.
    fn has_subtitles(&self, row: &Row) -> bool {
        let first = row.filled().next().map_or(0, |(column, _)| column);
        first > self.sheet.id && !self.sheet.columns[first].is_personal()
    }

    /// A row with values, whose id is missing or unlike the others', and claims nothing.
    fn unlabelled(&self, row: &Row, around: &Surroundings<'_>) -> Finding {
        let id = self.sheet.id(row);
        let style = Style::of(&id);
        if id.is_empty()
            || style.is_telling()
            || id.contains(char::is_numeric) && style != Style::Phrase
        {
            return (RowRole::Student, "it has scores");
        }
        let is_no_id =
            self.style.is_telling() || (self.style, style) == (Style::Login, Style::Phrase);
        let is_summary = around.is_surely_summary(&self.figures(row));
        match (is_no_id, is_summary && !around.is_between_students) {
            (true, true) => (
                RowRole::Summary,
                "it is the mean or the sum of the students",
            ),
            (true, false) => (
                RowRole::Doubtful,
                "it has scores, but no id like the others'",
            ),
            (false, true) => (RowRole::Doubtful, "it is the mean or the sum of the others"),
            (false, false) => (RowRole::Student, "it has scores"),
        }
    }

    /// A row with an id or a name and nothing else: a section, a note, or a student who did nothing.
    fn without_values(
        &self,
        row: &Row,
        text: &str,
        label: Option<Label>,
        around: &Surroundings<'_>,
    ) -> Finding {
        let id = self.sheet.id(row);
        let style = Style::of(&id);
        let is_alike = self.has_usual_id(row);
        let is_section = label.is_some_and(|label| label.meaning == Meaning::Section);
        if is_alike && style.is_telling() && !is_section {
            return (RowRole::Student, "an id like the others'");
        }
        let is_login = is_alike && style == Style::Login;
        let is_label = label.is_some_and(|label| !label.could_be_name) && !is_login;
        let has_names = !self.sheet.name.is_empty() && !self.sheet.has_names_for_ids();
        let is_alone = row.filled().count() == 1;
        let is_no_id = if self.style.is_telling() {
            has_names || !id.contains(char::is_numeric) || style == Style::Phrase
        } else {
            style == Style::Phrase && self.style == Style::Login
        };
        let is_dated_section = style == Style::Date && Label::of(&self.sheet.name(row)).is_some();
        if is_label
            || is_dated_section
            || is_prose(text)
            || (is_alone && !id.is_empty() && !is_alike && is_no_id)
        {
            around.aside()
        } else if id.is_empty() || is_alike {
            (RowRole::Student, "it has an id or a name, but no scores")
        } else {
            (
                RowRole::Doubtful,
                "it has no scores, and no id like the others'",
            )
        }
    }
}
