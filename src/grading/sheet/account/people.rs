//! The columns that say who a student is: by their usual titles, or else by what they hold.

use std::collections::HashSet;

use super::label::Style;
use super::roles::ColumnRole;
use crate::grading::sheet::header::{
    FIRST_NAMES, FULL_NAMES, IDS, LAST_NAMES, LOGINS, NAMES, RARE_IDS,
};
use crate::grading::sheet::row::Row;
use crate::grading::sheet::score::approximate;
use crate::grading::sheet::title::{Pattern, Phrases};
use crate::grading::sheet::{Options, Setting, Sheet};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::{quote, suggest};

/// These are titles of a column that numbers the rows. `#`, or no title, has no word at all.
const ROW_NUMBERS: Phrases = Phrases("numero, no, n, nr, num, number, ord, ordem, row, chamada,");
/// So many rows show what a column holds.
const SAMPLE: usize = 200;

/// What most of a column's cells are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Nothing,
    /// They count 1, 2, 3.
    RowNumbers,
    /// They are different numbers of three or four digits, which could be scores.
    ShortNumbers,
    /// They are different long numbers or codes.
    Ids,
    Addresses,
    Logins,
    SingleNames,
    FullNames,
    Scores,
    Other,
}

impl Sheet {
    /// Finds the names, the ids, and whatever else tells apart those in `rows`.
    pub(super) fn find_people(
        &mut self,
        rows: &[Row],
        options: &Options,
    ) -> Result<(), Diagnostic> {
        self.find_titled_names();
        let titled = [IDS, LOGINS, RARE_IDS].map(|titles| self.titled(titles));
        for &column in titled.iter().flatten() {
            self.columns[column].settle(ColumnRole::Identifier, "its title");
        }
        let mut candidates = titled.concat();
        self.find_by_content(rows, &mut candidates, titled[0].len());
        // The numbers of rows serve as ids only if they don't start again in each section.
        let is_numbering = |&column: &usize| self.columns[column].role == ColumnRole::RowNumber;
        candidates.retain(|column| !is_numbering(column) || !repeats(rows, *column));

        if let Some(column) = self.named_id(options)? {
            self.id = column;
            self.has_named_id = true;
            self.columns[column].settle(ColumnRole::Id, super::AS_ASKED);
            return Ok(());
        }
        let filled = candidates
            .iter()
            .find(|&&column| self.holds_ids(rows, column));
        let Some(&id) = filled.or(self.name.first()).or(candidates.first()) else {
            let advice = options.advise(&Setting::Id("TITLE".to_owned()));
            let fault = Diagnostic::error("no column holds ids or names");
            return Err(fault.note(format!("if one does, {advice}")));
        };
        self.id = id;
        if self.columns[id].role == ColumnRole::Identifier {
            self.columns[id].role = ColumnRole::Id;
        }
        Ok(())
    }

    fn find_titled_names(&mut self) {
        let titled = [FULL_NAMES, FIRST_NAMES, NAMES, LAST_NAMES].map(|titles| self.titled(titles));
        let [full, first, either, last] = titled.each_ref().map(|columns| columns.first());
        // Beside `Vorname`, `Name` is the last name. Beside `Sobrenome`, `Nome` is the first.
        self.name = match (full, first, last) {
            (Some(&full), ..) => vec![full],
            (None, Some(&first), Some(&last)) => vec![first, last],
            _ => [first, either, last]
                .into_iter()
                .flatten()
                .copied()
                .collect(),
        };
        for column in titled.concat() {
            self.columns[column].settle(ColumnRole::Name, "its title");
        }
    }

    /// Settles the columns before the first scores by their content, and addresses anywhere. Ids
    /// are put among the `candidates`, after the `usual` ones whose titles are the surest.
    fn find_by_content(&mut self, rows: &[Row], candidates: &mut Vec<usize>, usual: usize) {
        let holds: Vec<Holds> = self
            .columns
            .iter()
            .map(|column| holds(rows, column.index))
            .collect();
        let first_person = self.name.iter().chain(&*candidates).min().copied();
        let first_used = holds.iter().position(|&holds| holds != Holds::Nothing);
        let first_login = candidates.get(usual).copied();
        let has_titled_name = !self.name.is_empty();
        let mut is_leading = true;
        for (index, &content) in holds.iter().enumerate() {
            let column = &mut self.columns[index];
            let is_first = Some(index) < first_person || Some(index) == first_used;
            let is_unknown =
                column.is_open() && !column.title.words.has_number() && !column.title.is_platforms;
            let is_free = is_unknown || column.role == ColumnRole::Unused;
            let is_numbering = column.title.is(ROW_NUMBERS)
                && (is_first || candidates.contains(&index))
                && column.role != ColumnRole::Excluded
                && has_small_numbers(rows, index);
            let follows_part =
                self.name == [index.wrapping_sub(1)] && holds[index - 1] == Holds::SingleNames;
            match content {
                _ if is_numbering => column.settle(ColumnRole::RowNumber, "it numbers the rows"),
                Holds::RowNumbers if is_free && is_first => {
                    column.settle(ColumnRole::RowNumber, "it numbers the rows");
                }
                Holds::Addresses if is_free => {
                    column.settle(ColumnRole::Identifier, "it holds e-mail addresses");
                    candidates.push(index);
                }
                Holds::Ids | Holds::ShortNumbers | Holds::Logins
                    if is_unknown && (is_first || is_leading && content == Holds::Ids) =>
                {
                    column.settle(ColumnRole::Identifier, "it holds ids");
                    let is_early =
                        content == Holds::Ids && first_login.is_none_or(|login| index < login);
                    candidates.insert(if is_early { usual } else { candidates.len() }, index);
                }
                Holds::SingleNames | Holds::FullNames
                    if is_unknown
                        && is_leading
                        && !has_titled_name
                        && (self.name.is_empty() || follows_part) =>
                {
                    column.settle(ColumnRole::Name, "it holds names");
                    self.name.push(index);
                }
                Holds::Scores | Holds::ShortNumbers | Holds::RowNumbers if column.is_open() => {
                    is_leading = false
                }
                _ => {}
            }
        }
        if self.name.is_empty() {
            let numbers = self
                .columns
                .iter()
                .filter(|column| column.role == ColumnRole::RowNumber);
            candidates.extend(numbers.map(|column| column.index));
        }
    }

    /// The columns with one of these titles, in their order.
    fn titled(&self, titles: Phrases) -> Vec<usize> {
        let columns = self
            .columns
            .iter()
            .filter(|column| column.role != ColumnRole::Excluded);
        let ranked = columns
            .filter_map(|column| Some((titles.rank(column.title.words.key())?, column.index)));
        let mut ranked: Vec<(usize, usize)> = ranked.collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, column)| column).collect()
    }

    fn named_id(&self, options: &Options) -> Result<Option<usize>, Diagnostic> {
        let Some(name) = &options.id else {
            return Ok(None);
        };
        let titles = self
            .columns
            .iter()
            .map(|column| (column.index, &column.title));
        if let Some((_, columns)) = Pattern::new(name).best(titles) {
            return Ok(Some(columns[0]));
        }
        if options.is_one_of_several || self.is_gabaritos_own() {
            return Ok(None);
        }
        Err(self.missing_id_column(name))
    }

    /// The sheets that `mark` and `judge` write have their own title for the ids.
    pub(in crate::grading::sheet) fn is_gabaritos_own(&self) -> bool {
        self.columns[0].title.words.key() == "id"
    }

    pub(in crate::grading::sheet) fn missing_id_column(&self, name: &str) -> Diagnostic {
        let titles = self.columns.iter().map(|column| column.title.text.as_str());
        let advice = suggest(name, titles.filter(|title| !title.is_empty()));
        let (name, row) = (quote(name), self.header_row);
        let message = format!("the header in row {row} has no column {name} for the id");
        Diagnostic::error(message).note(advice)
    }

    /// A platform's optional id may be missing for some students, who all have a login.
    pub(super) fn prefer_complete_ids(&mut self) {
        let is_complete = |column: usize| self.rows.iter().all(|row| !row.text(column).is_empty());
        if self.has_named_id || self.columns[self.id].role != ColumnRole::Id || is_complete(self.id)
        {
            return;
        }
        let mut others = self
            .columns
            .iter()
            .filter(|column| column.role == ColumnRole::Identifier);
        if let Some(complete) = others.find(|column| is_complete(column.index)) {
            let complete = complete.index;
            self.columns[self.id].settle(ColumnRole::Identifier, "its title, but some have none");
            self.columns[complete].role = ColumnRole::Id;
            self.id = complete;
        }
    }

    /// Moodle exports an `ID number` even where nobody has one. In the first column, a few words
    /// with no name beside them are only the labels of other rows.
    fn holds_ids(&self, rows: &[Row], column: usize) -> bool {
        let is_nameless = rows.iter().all(|row| self.name(row).is_empty());
        let is_id = |row: &Row| {
            let has_name = is_nameless || !self.name(row).is_empty();
            column > 0 || has_name || row.text(column).contains(char::is_numeric)
        };
        rows.iter()
            .any(|row| !row.text(column).is_empty() && is_id(row))
    }
}

/// The cells of `column` that begin with a digit, as no label does.
fn numbers_in(rows: &[Row], column: usize) -> impl Iterator<Item = &str> {
    let cells = rows.iter().map(move |row| row.text(column));
    cells.filter(|text| text.starts_with(char::is_numeric))
}

fn has_small_numbers(rows: &[Row], column: usize) -> bool {
    let is_small = |text: &str| {
        text.parse()
            .is_ok_and(|number: usize| number <= 2 * rows.len() + 10)
    };
    numbers_in(rows, column).next().is_some() && numbers_in(rows, column).all(is_small)
}

fn repeats(rows: &[Row], column: usize) -> bool {
    let mut seen = HashSet::new();
    !numbers_in(rows, column).all(|number| seen.insert(number))
}

fn holds(rows: &[Row], column: usize) -> Holds {
    let cells = rows.iter().take(SAMPLE).map(|row| row.text(column));
    let cells: Vec<&str> = cells.filter(|text| !text.is_empty()).collect();
    let most = |test: &dyn Fn(&str) -> bool| {
        2 * cells.iter().filter(|text| test(text)).count() > cells.len()
    };
    let are = |styles: &[Style]| most(&|text| styles.contains(&Style::of(text)));
    let are_different = 2 * cells.iter().collect::<HashSet<_>>().len() > cells.len();
    let is_whole = |text: &str| {
        text.trim_end_matches(".0")
            .bytes()
            .all(|byte| byte.is_ascii_digit())
    };
    let is_long = |text: &str| {
        let digits = text.bytes().filter(u8::is_ascii_digit).count();
        let has_decimals = !is_whole(text) && approximate(text).is_some();
        digits > 4 && !has_decimals || digits > 1 && is_whole(text) && text.starts_with('0')
    };
    let is_name = |text: &str| {
        let is_part = |sign: char| sign.is_alphanumeric() || " ,.'’-\u{a0}\u{3000}".contains(sign);
        text.len() > 1
            && text.starts_with(char::is_alphabetic)
            && text.chars().all(is_part)
            && !text.starts_with(char::is_lowercase)
    };
    let numbers: Vec<usize> = cells.iter().filter_map(|text| text.parse().ok()).collect();
    let counts = numbers.first().is_some_and(|&first| first <= 1)
        && numbers
            .windows(2)
            .all(|pair| pair[1].checked_sub(pair[0]) == Some(1) || pair[1] == 1);
    if cells.is_empty() {
        Holds::Nothing
    } else if are(&[Style::Email]) && are_different {
        Holds::Addresses
    } else if (are(&[Style::Code]) || are(&[Style::Number]) && most(&is_long)) && are_different {
        Holds::Ids
    } else if most(&is_whole) && counts {
        Holds::RowNumbers
    } else if most(&|text| is_whole(text) && text.len() > 2) && are_different {
        Holds::ShortNumbers
    } else if most(&|text| approximate(text).is_some()) {
        Holds::Scores
    } else if most(&is_name) && are_different && !most(&|text| text.contains(char::is_whitespace)) {
        Holds::SingleNames
    } else if most(&is_name) && are_different {
        Holds::FullNames
    } else if are(&[Style::Login]) && are_different {
        Holds::Logins
    } else {
        Holds::Other
    }
}
