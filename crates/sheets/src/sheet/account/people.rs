//! The columns that say who a student is: by their usual titles, or else by what they hold.

use std::collections::HashSet;

use support::diagnostic::Diagnostic;

use super::label::{Style, Styles};
use super::roles::{Column, ColumnRole};
use crate::sheet::header::{FIRST_NAMES, FULL_NAMES, IDS, LAST_NAMES, LOGINS, NAMES, RARE_IDS};
use crate::sheet::row::Row;
use crate::sheet::title::{Pattern, Phrases};
use crate::sheet::{Setting, Sheet};

/// So many rows show what a column holds.
const SAMPLE: usize = 200;

/// What most of a column's cells are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Nothing,
    RowNumbers,
    /// They are logins, or numbers of three or four digits, which could be something else.
    PossibleIds,
    Ids,
    Addresses,
    Names,
    Scores,
    Other,
}

impl Sheet {
    /// Finds the names, the ids, and whatever else tells apart those in `rows`.
    pub(super) fn find_people(&mut self, rows: &[Row]) -> Result<(), Diagnostic> {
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

        let titles = self.columns.iter().map(|one| (one.index, &one.title));
        let named = self.options.id().map(Pattern::new);
        if let Some((_, columns)) = named.and_then(|name| name.best(titles)) {
            self.id = columns[0];
            self.has_named_id = true;
            self.columns[self.id].settle(ColumnRole::Id, super::AS_ASKED);
            return Ok(());
        }
        let filled = candidates.iter().find(|&&at| self.holds_ids(rows, at));
        let Some(&id) = filled.or(self.name.first()).or(candidates.first()) else {
            let advice = self.options.advise(Setting::Id, &["TITLE".to_owned()]);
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
            _ => Vec::from_iter([first, either, last].into_iter().flatten().copied()),
        };
        for column in titled.concat() {
            self.columns[column].settle(ColumnRole::Name, "its title");
        }
    }

    /// Settles the columns before the first scores by their content, and addresses anywhere. Ids
    /// are put among the `candidates`, after the `usual` ones whose titles are the surest.
    fn find_by_content(&mut self, rows: &[Row], candidates: &mut Vec<usize>, usual: usize) {
        let first_person = self.name.iter().chain(&*candidates).min().copied();
        let first_login = candidates.get(usual).copied();
        let lacks_names = self.name.is_empty();
        let (mut is_leftmost, mut is_leading) = (true, true);
        for column in &mut self.columns {
            let (index, content) = (column.index, holds(rows, column.index));
            let is_first = is_leftmost || Some(index) < first_person;
            let is_unknown =
                column.is_open() && !column.title.words.has_number() && !column.title.is_platforms;
            let is_free = is_unknown || column.role == ColumnRole::Unused;
            // `Número` may be the title of real ids, or only of the rows' numbers.
            let is_numbering = is_free && is_first
                || column.title.words.key() == "numero" && candidates.contains(&index);
            // A last name may follow a first name, which is one word.
            let is_word = |row: &Row| !row.text(index - 1).contains(char::is_whitespace);
            let follows_part = || self.name == [index.wrapping_sub(1)] && rows.iter().any(is_word);
            match content {
                Holds::RowNumbers if is_numbering => {
                    column.settle(ColumnRole::RowNumber, "it numbers the rows");
                }
                Holds::Addresses if is_free => {
                    column.settle(ColumnRole::Identifier, "it holds e-mail addresses");
                    candidates.push(index);
                }
                Holds::Ids | Holds::PossibleIds
                    if is_unknown && (is_first || is_leading && content == Holds::Ids) =>
                {
                    column.settle(ColumnRole::Identifier, "it holds ids");
                    let is_early = first_login.is_none_or(|login| index < login);
                    candidates.insert(if is_early { usual } else { candidates.len() }, index);
                }
                Holds::Names
                    if is_unknown
                        && is_leading
                        && lacks_names
                        && (self.name.is_empty() || follows_part()) =>
                {
                    column.settle(ColumnRole::Name, "it holds names");
                    self.name.push(index);
                }
                Holds::Scores | Holds::RowNumbers if column.is_open() => is_leading = false,
                _ => {}
            }
            is_leftmost &= content == Holds::Nothing;
        }
        if self.name.is_empty() {
            candidates.extend(self.with_role(ColumnRole::RowNumber));
        }
    }

    /// The columns with one of these titles, in their order.
    fn titled(&self, titles: Phrases) -> Vec<usize> {
        let rank = |column: &Column| Some((titles.rank(column.title.words.key())?, column.index));
        let mut ranked: Vec<(usize, usize)> = self.columns.iter().filter_map(rank).collect();
        ranked.retain(|&(_, column)| self.columns[column].role != ColumnRole::Excluded);
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, column)| column).collect()
    }

    /// A platform's optional id may be missing for some students, who all have a login.
    pub(super) fn prefer_complete_ids(&mut self) {
        let is_complete = |column: usize| self.rows.iter().all(|row| !row.text(column).is_empty());
        let has_gaps = self.columns[self.id].role == ColumnRole::Id && !is_complete(self.id);
        let others = Vec::from_iter(self.with_role(ColumnRole::Identifier));
        if has_gaps
            && !self.has_named_id
            && let Some(&complete) = others.iter().find(|&&column| is_complete(column))
        {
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

/// Whether two rows have one number in `column`.
fn repeats(rows: &[Row], column: usize) -> bool {
    let mut seen = HashSet::new();
    let number = |row: &Row| row.text(column).parse::<usize>().ok();
    !rows.iter().filter_map(number).all(|one| seen.insert(one))
}

fn holds(rows: &[Row], column: usize) -> Holds {
    let cells = rows.iter().take(SAMPLE).map(|row| row.text(column));
    let cells: Vec<&str> = cells.filter(|text| !text.is_empty()).collect();
    let most = |test: &dyn Fn(&str) -> bool| {
        2 * cells.iter().filter(|text| test(text)).count() > cells.len()
    };
    let are_different = 2 * cells.iter().collect::<HashSet<_>>().len() > cells.len();
    let digits = |text: &str| text.split(['.', ',']).next().map_or(0, str::len);
    let numbers: Vec<usize> = cells.iter().filter_map(|text| text.parse().ok()).collect();
    let counts = numbers.first().is_some_and(|&first| first <= 2)
        && numbers.iter().all(|&number| number <= 2 * rows.len() + 10);
    let is_long = |text: &str| digits(text) > 4 || text.len() > 8 || text.starts_with("00");
    let is_middling = |text: &str| digits(text) > 2 && !text.ends_with('%');
    let is_name = |text: &str| {
        text.len() > 2 && !text.starts_with(char::is_lowercase) && !text.contains([')', ':'])
    };
    let is_padded = cells.iter().any(|text| text.starts_with("00"));
    match Styles::new(cells.iter()).commonest {
        None => Holds::Nothing,
        Some(Style::Number) if counts && !is_padded => Holds::RowNumbers,
        Some(Style::Number) if !are_different => Holds::Scores,
        _ if !are_different => Holds::Other,
        Some(Style::Email) => Holds::Addresses,
        Some(Style::Code) => Holds::Ids,
        Some(Style::Number) if most(&is_long) => Holds::Ids,
        Some(Style::Number) if most(&is_middling) => Holds::PossibleIds,
        Some(Style::Number | Style::Date) => Holds::Scores,
        Some(Style::Login) if most(&|text| text.is_ascii() && text.len() > 1) => Holds::PossibleIds,
        _ if most(&is_name) => Holds::Names,
        _ => Holds::Other,
    }
}
